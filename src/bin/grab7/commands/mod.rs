//! The commands, one to a file. A new one is a struct of arguments that implements
//! [`traits::Run`], and a line in [`table::COMMANDS`].

mod dispatch;
mod table;
mod traits;

mod completions;
mod count;
mod formula;
mod games;
mod guess;
mod man;
mod period;
mod play;
mod power;
mod reach;
mod stones;
mod term;

pub use dispatch::run;
