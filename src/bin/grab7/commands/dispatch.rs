//! From the words of the command line to the run of one command.

use std::ffi::OsString;
use std::io::{self, Write};

use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::table::{COMMANDS, DEFAULT, Entry, overview, with_compact_help};
use crate::args::normalize::{Normalized, find, is_flag};
use crate::failure::{Failure, Result};
use crate::output::Output;

/// Runs the command that `words` ask for.
pub fn run(mut words: Vec<OsString>) -> Result<()> {
    if let [help, name] = &words[..]
        && help == "help"
        && COMMANDS.iter().any(|entry| name == entry.name)
    {
        words = vec![name.clone(), "--help".into()];
    }
    let named = take_command(&mut words)?;
    let is_help_or_version = |word: &OsString| {
        ["-h", "--help", "-V", "--version"]
            .iter()
            .any(|flag| word == flag)
    };
    if named.is_none()
        && words
            .first()
            .is_some_and(|word| word == "help" || is_help_or_version(word))
    {
        return overview()
            .try_get_matches_from(words)
            .map(drop)
            .or_else(stop);
    }
    let entry = named.unwrap_or(DEFAULT);
    let definition = with_compact_help(entry.definition()).no_binary_name(true);
    let definition = definition.bin_name(format!("grab7 {}", entry.name));
    let normalized = Normalized::new(words, &definition);
    normalized.check_hyphens(&definition)?;
    let takes_equations_only_by_flag = definition.get_positionals().next().is_none()
        && find(&definition, &"--rec".into()).is_some();
    match definition.try_get_matches_from(normalized.into_words()) {
        Ok(mut matches) => (entry.run)(&mut matches),
        Err(error) if takes_equations_only_by_flag && is_stray_value(&error) => {
            Err(Failure::bad_input(format!(
                "`{}` takes no value without a flag; give equations as --rec \"a(n) = ...\", and a \
                 generating function as --gf \"...\"",
                entry.name
            )))
        }
        Err(error) => stop(with_nearest_flag(error, entry)),
    }
}

fn is_stray_value(error: &clap::Error) -> bool {
    error.kind() == ErrorKind::UnknownArgument
        && matches!(error.get(ContextKind::InvalidArg), Some(ContextValue::String(word)) if !is_flag(&word.into()))
}

/// Removes the command word, which is the first word that belongs to no flag.
fn take_command(words: &mut Vec<OsString>) -> Result<Option<&'static Entry>> {
    let place = match words.first() {
        Some(first) if is_flag(first) => {
            Normalized::new(words.clone(), &DEFAULT.definition()).first_value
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
    // The `start` of `start = 100` is a label. A word such as `1O` or `inf` is a bad number.
    let next = words.get(place + 1).map(|next| next.as_encoded_bytes());
    let is_label = next.is_some_and(|next| next.starts_with(b"="));
    let is_name = word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    if !is_name || is_label || word == "help" {
        return Ok(None);
    }
    let names = Vec::from_iter(COMMANDS.iter().map(|entry| entry.name));
    let advice = match nearest_command(word) {
        Some(name) => format!("did you mean `grab7 {name}`?"),
        None => format!("the commands are {}", names.join(", ")),
    };
    Err(Failure::bad_input(format!(
        "`{word}` is neither a command nor a number; {advice}"
    )))
}

/// The command of which `word` is a misspelling or a prefix.
fn nearest_command(word: &str) -> Option<&'static str> {
    let word = word.to_ascii_lowercase();
    let names = COMMANDS.iter().map(|entry| entry.name).chain(["help"]);
    let edit_distance = |name: &str| match name.starts_with(&word) {
        true => 0,
        false => strsim::damerau_levenshtein(&word, name),
    };
    let nearest = names.min_by_key(|name| edit_distance(name))?;
    (edit_distance(nearest) <= (word.len() / 3).min(2)).then_some(nearest)
}

/// Suggests a flag at edit distance 1. Clap's own measure misses these in short names.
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
        // Std's stdout would not report that it is closed.
        Output::open(None, false)?;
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
