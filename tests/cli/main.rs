//! The command and the library, used as their users use them. One binary holds all topics, since
//! each binary takes time to compile.

mod formula;
mod fractions;
mod games;
mod graphs;
mod guess;
mod habits;
mod holonomic;
mod library;
mod manual;
mod memory;
mod models;
mod output;
mod reach;
mod runner;
mod scripts;
mod subjects;
mod system;
