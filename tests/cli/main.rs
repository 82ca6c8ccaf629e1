//! The command and the library, used as their users use them. One binary holds all topics, since
//! each binary takes time to compile.

mod games;
mod guess;
mod library;
mod manual;
mod output;
mod runner;
mod scripts;
mod subjects;
mod system;
