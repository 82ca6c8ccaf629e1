//! The command and the library, used as their users use them. One binary holds all topics, since
//! each binary takes time to compile.

mod games;
mod guess;
mod habits;
mod library;
mod manual;
mod memory;
mod output;
mod runner;
mod scripts;
mod subjects;
mod system;
