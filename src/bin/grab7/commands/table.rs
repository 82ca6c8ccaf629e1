//! The table of commands, and the overview that `grab7 --help` prints.

use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::traits::{Describe, Run};
use super::{
    completions, count, formula, games, guess, man, period, play, power, reach, stones, term,
};
use crate::args::CommonFlags;
use crate::failure::{Failure, Result};

/// In the order of `--help`.
pub const COMMANDS: &[Entry] = &[
    Entry::computing::<count::Count>("count"),
    Entry::computing::<term::Term>("term"),
    Entry::computing::<power::Power>("power"),
    Entry::computing::<formula::FormulaCommand>("formula"),
    Entry::computing::<period::Period>("period"),
    Entry::computing::<reach::Reach>("reach"),
    Entry::computing::<guess::Guess>("guess"),
    Entry::computing::<play::Play>("play"),
    Entry::computing::<games::Games>("games"),
    Entry::computing::<stones::Stones>("stones"),
    Entry::describing::<completions::Completions>("completions"),
    Entry::describing::<man::ManualPage>("man"),
];

/// The command that runs if none is named.
pub const DEFAULT: &Entry = &COMMANDS[0];

const ABOUT: &str = "Count games and linear recurrences exactly, at any size";

const INTRODUCTION: &str = "\
Count games and linear recurrences exactly, at any size.

In Grab 7, A says a number M. B and A then take turns to lower it by 1 or 2, and whoever
says 7 wins. With no command word, grab7 runs `count`: in how many ways can B win?

A number may be an expression, such as 1e9+7 or 2**61-1. A value written @FILE is read
from that file, and @- from stdin. `grab7 help COMMAND` lists a command's flags.";

const EXAMPLES: &str = "
    grab7 100
    echo 10 | grab7
    grab7 1e6 -o digits.txt
    grab7 1e18 --mod 1e9+7
    grab7 term 0..10 --signature 1,1 --init 0,1
    grab7 term 8 --tiles domino --width 8
    grab7 guess 1,3,11,41,153,571,2131";

const EXIT_CODES: &str = "\
Exit codes:
  0  answered
  1  no such answer, a failed check, or failed I/O
  2  bad input
  3  past a limit";

/// A command, whose definition is built only when it is needed.
pub struct Entry {
    pub name: &'static str,
    define: fn(Command) -> Command,
    pub run: fn(&mut ArgMatches) -> Result<()>,
}

impl Entry {
    const fn computing<T: Run>(name: &'static str) -> Self {
        Self {
            name,
            define: |command| {
                let command = CommonFlags::augment_args(T::augment_args(command));
                (T::HIDDEN.iter())
                    .fold(command, |all, id| all.mut_arg(id, |flag| flag.hide(true)))
                    .after_help(examples(T::EXAMPLES))
            },
            run: |matches| {
                let (common, arguments): (CommonFlags, T) = (take(matches)?, take(matches)?);
                common.run(|out| arguments.run(out))
            },
        }
    }

    const fn describing<T: Describe>(name: &'static str) -> Self {
        Self {
            name,
            define: |command| T::augment_args(command).after_help(examples(T::EXAMPLES)),
            run: |matches| {
                let arguments: T = take(matches)?;
                CommonFlags::default().run(|out| arguments.describe(tree(), out))
            },
        }
    }

    pub fn definition(&self) -> Command {
        (self.define)(Command::new(self.name))
    }
}

/// All commands as one clap tree, for the overview, the completions and the manual.
pub fn tree() -> Command {
    DEFAULT
        .definition()
        .name("grab7")
        .bin_name("grab7")
        .no_binary_name(true)
        .version(env!("CARGO_PKG_VERSION"))
        .about(ABOUT)
        .long_about(INTRODUCTION)
        .after_help(format!("{}\n\n{EXIT_CODES}", examples(EXAMPLES)))
        .args_conflicts_with_subcommands(true)
        .subcommands(COMMANDS.iter().map(Entry::definition))
}

/// The `command` with one help for `-h` and `--help`: its whole description, and a line for each flag.
pub fn with_compact_help(command: Command) -> Command {
    match command.get_long_about().cloned() {
        Some(about) => command.about(about).long_about(None),
        None => command,
    }
}

/// What `grab7 --help` shows. It leaves the flags to the help of each command.
pub fn overview() -> Command {
    with_compact_help(tree())
        .mut_args(|flag| flag.hide(true))
        .override_usage("grab7 M [FLAGS]\n       grab7 COMMAND [VALUES] [FLAGS]")
}

fn take<T: FromArgMatches>(matches: &mut ArgMatches) -> Result<T> {
    T::from_arg_matches_mut(matches).map_err(Failure::Usage)
}

/// The closing section of a `--help`.
fn examples(lines: &str) -> String {
    let lines = lines.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.fold("Examples:".into(), |text, line| text + "\n  " + line)
}
