//! The command, run as its users run it. One binary holds all topics, since each takes time to link.

mod games;
mod guess;
mod manual;
mod runner;
mod scripts;
