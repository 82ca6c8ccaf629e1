//! Tells flags from values among the words of a command line.
//!
//! Clap takes `-2..37` for a flag; if told to allow hyphens, it takes the flags after it for values.
//! So the words are first rewritten as `--flag=value… -- value…`, which has only one reading.

use std::ffi::OsString;

use clap::{Arg, Command};

use crate::failure::{Failure, Result};

/// The words as flags, each joined to its value, and the values that belong to no flag.
pub struct Normalized {
    flags: Vec<OsString>,
    values: Vec<OsString>,
    /// The position of the first of `values` among the words, unless it came after `--`.
    pub first_value: Option<usize>,
}

impl Normalized {
    pub fn new(words: Vec<OsString>, definition: &Command) -> Self {
        let (mut flags, mut values, mut first_value) = (Vec::new(), Vec::new(), None);
        let mut words = words.into_iter().enumerate().peekable();
        while let Some((place, mut word)) = words.next() {
            if word == "--" {
                values.extend(words.by_ref().map(|(_, word)| word));
            } else if is_flag(&word) {
                // A flag's value may start with one hyphen, as in `--gf -x/(1-x)`, unless it is a flag.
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

    /// Refuses a long flag that has one hyphen, or the dashes of a word processor. Clap would read
    /// `-offset` as `-o ffset`, and write a file of that name.
    pub fn check_hyphens(&self, definition: &Command) -> Result<()> {
        for word in self.flags.iter().chain(&self.values) {
            let word = word
                .to_str()
                .and_then(|word| word.split('=').next())
                .unwrap_or("");
            let name = word.trim_start_matches(['-', '–', '—', '−', '－']);
            let is_misspelled = name != word && word.strip_prefix("--") != Some(name);
            if is_misspelled && find(definition, &format!("--{name}").into()).is_some() {
                return Err(Failure::bad_input(format!(
                    "`{word}` does not start with two plain hyphens; did you mean `--{name}`?"
                )));
            }
        }
        Ok(())
    }

    /// The flags, then `--` and the values.
    pub fn into_words(self) -> impl Iterator<Item = OsString> {
        let divider = (!self.values.is_empty()).then(|| "--".into());
        self.flags.into_iter().chain(divider).chain(self.values)
    }
}

/// A flag has a letter after its hyphens. `-2..37` and `-(3)` have none.
pub fn is_flag(word: &OsString) -> bool {
    matches!(word.as_encoded_bytes(), [b'-', b'-', letter, ..] | [b'-', letter, ..] if letter.is_ascii_alphabetic())
}

/// The flag that `word` is, or ends in if it is several short ones such as `-qo`.
pub fn find<'a>(definition: &'a Command, word: &OsString) -> Option<&'a Arg> {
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
