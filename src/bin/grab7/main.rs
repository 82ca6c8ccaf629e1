//! The `grab7` command: arguments in, one call of the library, an answer out.

#[cfg(target_os = "linux")]
mod allocator;
mod answers;
mod command_line;
mod commands;
mod drawing;
mod explain;
mod failure;
mod flags;
mod input;
mod output;
mod stderr;
mod words;

use std::process::ExitCode;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator::new();

fn main() -> ExitCode {
    match command_line::run(std::env::args_os().skip(1).collect()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
