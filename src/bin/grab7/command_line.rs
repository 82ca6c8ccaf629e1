//! From the words of the command line to the run of one command.
//!
//! Clap takes `-2..37` for a flag, or else, if told to allow hyphens, takes the flags after it for
//! values. So the words are sorted first, by the same definitions, into a form with no doubt.

use std::ffi::OsString;
use std::io::{self, Write};

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command};

use crate::commands::{self, COMMANDS, Entry};
use crate::failure::{Failure, Result};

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
    // Clap would read `-offset` as `-o ffset`, and write a file of that name.
    for flag in sorted
        .flags
        .iter()
        .filter_map(|flag| flag.to_str()?.split('=').next())
    {
        if flag.len() > 2 && find(&definition, &format!("-{flag}").into()).is_some() {
            let message = format!("`{flag}` lacks a hyphen; did you mean `-{flag}`?");
            return Err(Failure::bad_input(message));
        }
    }
    match definition.try_get_matches_from(sorted.into_words()) {
        Ok(mut matches) => (entry.run)(&mut matches),
        Err(error) => stop(error),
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

/// The words as flags, each joined to its value, and the values that belong to no flag.
struct Sorted {
    flags: Vec<OsString>,
    values: Vec<OsString>,
    /// Where the first of `values` stood, unless it came after `--`.
    first_value: Option<usize>,
}

impl Sorted {
    fn new(words: Vec<OsString>, definition: &Command) -> Self {
        let (mut flags, mut values, mut first_value) = (Vec::new(), Vec::new(), None);
        let mut words = words.into_iter().enumerate().peekable();
        while let Some((place, mut word)) = words.next() {
            if word == "--" {
                values.extend(words.by_ref().map(|(_, word)| word));
            } else if is_flag(&word) {
                // One hyphen starts a value here, as in `--gf -x/(1-x)`, unless it is just a flag.
                let is_value = |(_, next): &(usize, OsString)| {
                    !next.as_encoded_bytes().starts_with(b"--") && find(definition, next).is_none()
                };
                if find(definition, &word).is_some_and(|flag| flag.get_action().takes_values())
                    && let Some((_, value)) = words.next_if(is_value)
                {
                    word.push("=");
                    word.push(value);
                }
                flags.push(word);
            } else {
                first_value.get_or_insert(place);
                values.push(word);
            }
        }
        Self {
            flags,
            values,
            first_value,
        }
    }

    fn into_words(self) -> impl Iterator<Item = OsString> {
        let divider = (!self.values.is_empty()).then(|| "--".into());
        self.flags.into_iter().chain(divider).chain(self.values)
    }
}

/// A flag has a letter after its hyphens. `-2..37` and `-(3)` have none.
fn is_flag(word: &OsString) -> bool {
    matches!(word.as_encoded_bytes(), [b'-', b'-', letter, ..] | [b'-', letter, ..] if letter.is_ascii_alphabetic())
}

/// The flag that `word` is, or ends in if it is several short ones such as `-qo`.
fn find<'a>(definition: &'a Command, word: &OsString) -> Option<&'a Arg> {
    let word = word.to_str()?;
    if let Some(name) = word.strip_prefix("--") {
        return definition
            .get_arguments()
            .find(|flag| flag.get_long() == Some(name));
    }
    let short = |letter| {
        definition
            .get_arguments()
            .find(|flag| flag.get_short() == Some(letter))
    };
    let mut letters = word.strip_prefix('-')?.chars();
    let last = short(letters.next_back()?)?;
    let is_switch = |letter| short(letter).is_some_and(|flag| !flag.get_action().takes_values());
    letters.all(is_switch).then_some(last)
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

    fn sorted(line: &str) -> String {
        let words = line.split(' ').map(OsString::from).collect();
        let term = tree().find_subcommand("term").unwrap().clone();
        let words: Vec<_> = Sorted::new(words, &term).into_words().collect();
        words.join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn the_definitions_are_consistent() {
        tree().debug_assert();
    }

    #[test]
    fn a_leading_minus_is_a_sign() {
        assert_eq!(
            sorted("-2..37 --signature -1,1 -(3) --json"),
            "--signature=-1,1 --json -- -2..37 -(3)"
        );
        assert_eq!(
            sorted("--gf -x/(1-x) 5 -qo file"),
            "--gf=-x/(1-x) -qo=file -- 5"
        );
        assert_eq!(sorted("--mod --json -- --sum"), "--mod --json -- --sum");
        assert_eq!(sorted("-oo 5 --mod -q"), "-oo --mod -q -- 5");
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
