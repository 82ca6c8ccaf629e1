//! The `grab7` command: arguments in, one call of the library, an answer out.
//!
//! Imports run down this list:
//!
//! - [`commands`]: what each command does, and which one is meant.
//! - [`args`]: the flags that commands share, and the reading of their values.
//! - [`render`]: answers, explanations and drawings as text.
//! - [`host`]: the allocator, its tuning, and a closed stdout.
//! - [`failure`]: messages and exit codes.
//! - [`output`]: stdout, `-o FILE`, stderr and the progress bar.

mod args;
mod commands;
mod failure;
mod host;
mod output;
mod render;

use std::process::ExitCode;

fn main() -> ExitCode {
    match commands::run(std::env::args_os().skip(1).collect()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
