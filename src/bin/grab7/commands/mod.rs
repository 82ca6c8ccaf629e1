//! The commands, one to a file. A new one is a struct of arguments that implements [`Run`], and a
//! line in [`COMMANDS`].

mod completions;
mod count;
mod formula;
mod games;
mod guess;
mod man;
mod period;
mod play;
mod power;
mod stones;
mod term;

use std::ffi::OsString;

use clap::{ArgMatches, Args, Command, FromArgMatches};

use crate::failure::{Failure, Result};
use crate::flags::Common;
use crate::output::Output;

/// In the order of `--help`. The first needs no command word.
pub const COMMANDS: &[Entry] = &[
    Entry::new::<count::Count>("count"),
    Entry::new::<term::Term>("term"),
    Entry::new::<power::Power>("power"),
    Entry::new::<formula::FormulaCommand>("formula"),
    Entry::new::<period::Period>("period"),
    Entry::new::<guess::Guess>("guess"),
    Entry::new::<play::Play>("play"),
    Entry::new::<games::Games>("games"),
    Entry::new::<stones::Stones>("stones"),
    Entry::new::<completions::Completions>("completions"),
    Entry::new::<man::ManualPage>("man"),
];

/// A command's arguments. Their doc comment is its description in `--help`.
trait Run: Args + FromArgMatches {
    /// The examples that end `--help`, one to a line. A test runs each.
    const EXAMPLES: &str;
    /// Whether it takes the [`Common`] flags.
    const COMPUTES: bool = true;

    fn run(self, out: &mut Output) -> Result<()>;
}

/// A command, whose definition is built only when it is needed.
pub struct Entry {
    pub name: &'static str,
    define: fn(Command) -> Command,
    pub run: fn(&mut ArgMatches) -> Result<()>,
}

impl Entry {
    const fn new<T: Run>(name: &'static str) -> Self {
        Self {
            name,
            define: define::<T>,
            run: run::<T>,
        }
    }

    pub fn definition(&self) -> Command {
        (self.define)(Command::new(self.name))
    }
}

fn define<T: Run>(command: Command) -> Command {
    let command = T::augment_args(command).after_help(examples(T::EXAMPLES));
    if T::COMPUTES {
        Common::augment_args(command)
    } else {
        command
    }
}

fn run<T: Run>(matches: &mut ArgMatches) -> Result<()> {
    let common = if T::COMPUTES {
        Common::from_arg_matches_mut(matches).map_err(Failure::Usage)?
    } else {
        Common::default()
    };
    let arguments = T::from_arg_matches_mut(matches).map_err(Failure::Usage)?;
    common.run(|out| arguments.run(out))
}

/// Runs `count` as clap would for these indices alone.
pub fn count_with_no_flags(indices: Vec<OsString>) -> Result<()> {
    Common::default().run(|out| count::Count::of(indices).run(out))
}

/// The closing section of a `--help`.
pub fn examples(lines: &str) -> String {
    let lines = lines.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.fold("Examples:".into(), |text, line| text + "\n  " + line)
}
