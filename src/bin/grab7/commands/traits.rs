//! The two kinds of command. Each is a struct of arguments, whose doc comment is its `--help`.

use clap::{Args, Command};

use crate::failure::Result;
use crate::output::Output;

/// A command that computes. It takes the common flags, and runs under their budget.
pub trait Run: Args {
    /// The examples that end `--help`, one to a line. A test runs each.
    const EXAMPLES: &str;
    /// The shared flags that it accepts, but has no use for. `--help` leaves them out.
    const HIDDEN: &[&str] = &[];

    fn run(self, out: &mut Output) -> Result<()>;
}

/// A command that describes the others, from the `tree` of all their definitions.
pub trait Describe: Args {
    /// As [`Run::EXAMPLES`].
    const EXAMPLES: &str;

    fn describe(self, tree: Command, out: &mut Output) -> Result<()>;
}
