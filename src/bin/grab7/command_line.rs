//! From the words of the command line to the run of one command.

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::commands::{self, COMMANDS, Entry};
use crate::failure::{Failure, Result};
use crate::words::{Sorted, find, is_flag};

const DEFAULT: &Entry = &COMMANDS[0];

const ABOUT: &str = "Count games and linear recurrences exactly, at any size";

const INTRODUCTION: &str = "\
Count games and linear recurrences exactly, at any size.

In Grab 7, A says a number M. B and A then take turns to lower it by 1 or 2, and whoever
says 7 wins. With no command word, grab7 runs `count`: in how many ways can B win?

A number may be an expression, such as 1e9+7 or 2**61-1. A value written @FILE is read
from that file, and @- from stdin.";

const EXAMPLES: &str = "
    grab7 100
    echo 10 | grab7
    grab7 1e6 -o digits.txt
    grab7 1e18 --mod 1e9+7
    grab7 term 0..10 --signature 1,1 --init 0,1
    grab7 help term";

const EXIT_CODES: &str = "\
Exit codes:
  0  answered
  1  no such answer, a failed check, or failed I/O
  2  bad input
  3  past a limit";

/// Runs the command that `words` ask for.
pub fn run(mut words: Vec<OsString>) -> Result<()> {
    // Clap's definitions and code pages cost about a tenth of a run such as `grab7 10000`.
    let is_number = |word: &OsString| matches!(word.as_encoded_bytes(), [b'0'..=b'9', ..]);
    let first = usize::from(words.first().is_some_and(|word| word == DEFAULT.name));
    if words[first..].iter().all(is_number) {
        return commands::count_with_no_flags(words.split_off(first));
    }
    let named = take_command(&mut words)?;
    let asks_about_all = |word: &OsString| {
        ["-h", "--help", "-V", "--version"]
            .iter()
            .any(|flag| word == flag)
    };
    if named.is_none()
        && words
            .first()
            .is_some_and(|word| word == "help" || asks_about_all(word))
    {
        return tree().try_get_matches_from(words).map(drop).or_else(stop);
    }
    let entry = named.unwrap_or(DEFAULT);
    let definition = entry.definition().no_binary_name(true);
    let definition = definition.bin_name(format!("grab7 {}", entry.name));
    let sorted = Sorted::new(words, &definition);
    sorted.check_hyphens(&definition)?;
    match definition.try_get_matches_from(sorted.into_words()) {
        Ok(mut matches) => (entry.run)(&mut matches),
        Err(error) => stop(with_nearest_flag(error, entry)),
    }
}

/// All definitions as one, for the overview, the completions and the manual.
pub fn tree() -> Command {
    DEFAULT
        .definition()
        .name("grab7")
        .bin_name("grab7")
        .no_binary_name(true)
        .version(env!("CARGO_PKG_VERSION"))
        .about(ABOUT)
        .long_about(INTRODUCTION)
        .after_help(format!("{}\n\n{EXIT_CODES}", commands::examples(EXAMPLES)))
        .args_conflicts_with_subcommands(true)
        .subcommands(COMMANDS.iter().map(Entry::definition))
}

/// Removes the command word, which is the first word that belongs to no flag.
fn take_command(words: &mut Vec<OsString>) -> Result<Option<&'static Entry>> {
    let place = match words.first() {
        Some(first) if is_flag(first) => {
            Sorted::new(words.clone(), &DEFAULT.definition()).first_value
        }
        _ => Some(0),
    };
    let Some((place, word)) = place.and_then(|place| Some((place, words.get(place)?.to_str()?)))
    else {
        return Ok(None);
    };
    if let Some(entry) = COMMANDS.iter().find(|entry| entry.name == word) {
        words.remove(place);
        return Ok(Some(entry));
    }
    match nearest_command(word) {
        Some(name) => Err(Failure::bad_input(format!(
            "`{word}` is no command and no number; did you mean `grab7 {name}`?"
        ))),
        None => Ok(None),
    }
}

/// The command of which `word` is a misspelling or the start. Any other word is a bad number.
fn nearest_command(word: &str) -> Option<&'static str> {
    if word.len() < 4 || word == "help" || !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let word = word.to_ascii_lowercase();
    let names = COMMANDS.iter().map(|entry| entry.name).chain(["help"]);
    let slips = |name: &str| match name.starts_with(&word) {
        true => 0,
        false => strsim::damerau_levenshtein(&word, name),
    };
    let nearest = names.min_by_key(|name| slips(name))?;
    (slips(nearest) <= (word.len() / 3).min(2)).then_some(nearest)
}

/// Suggests a flag that is one slip away. Clap's own measure misses these in short names.
fn with_nearest_flag(mut error: clap::Error, entry: &Entry) -> clap::Error {
    if error.kind() == ErrorKind::UnknownArgument
        && let Some(ContextValue::String(flag)) = error.get(ContextKind::InvalidArg)
        && let Some(typed) = flag.strip_prefix("--")
    {
        let definition = entry.definition();
        let mut names = definition
            .get_arguments()
            .filter_map(|flag| flag.get_long());
        if let Some(name) = names.find(|name| strsim::damerau_levenshtein(typed, name) == 1) {
            error.insert(
                ContextKind::SuggestedArg,
                ContextValue::String(format!("--{name}")),
            );
        }
    }
    error
}

/// Ends a run that clap has stopped, for `--help` or for a mistake.
fn stop(mut error: clap::Error) -> Result<()> {
    if !error.use_stderr() {
        return Ok(error.print().and_then(|()| io::stdout().flush())?);
    }
    if error.kind() == ErrorKind::UnknownArgument {
        // Clap's advice to put `--` first would only turn the flag into a bad number.
        error.remove(ContextKind::Suggested);
        if let Some(ContextValue::String(flag)) = error.get(ContextKind::InvalidArg) {
            let flag = OsString::from(flag);
            let takes_it = |entry: &&Entry| find(&entry.definition(), &flag).is_some();
            let names: Vec<_> = COMMANDS
                .iter()
                .filter(takes_it)
                .map(|entry| entry.name)
                .collect();
            if !names.is_empty() {
                let tip = format!("'{}' is a flag of: {}", flag.display(), names.join(", "));
                error.remove(ContextKind::SuggestedArg);
                error.insert(
                    ContextKind::Suggested,
                    ContextValue::StyledStrs(vec![tip.into()]),
                );
            }
        }
    }
    Err(Failure::Usage(error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definitions_are_consistent() {
        tree().debug_assert();
    }

    #[test]
    fn only_near_misses_are_taken_for_commands() {
        assert_eq!(nearest_command("cuont"), Some("count"));
        assert_eq!(nearest_command("Terms"), Some("term"));
        assert_eq!(nearest_command("comp"), Some("completions"));
        for word in ["abc", "1O", "x", "ten", "help"] {
            assert_eq!(nearest_command(word), None, "{word}");
        }
    }
}
