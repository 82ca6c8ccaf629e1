//! The flags that count words and tilings.

use clap::Args;
use grab7::parse::Input;
use grab7::{Reason, Shape, Tiling, Words};

use super::input::Argument;
use super::pairing::Flag;
use crate::failure::{Failure, Result};
use crate::output::stderr;

const WORDS: &str = "Sequence, by the strings of n characters";
const TILINGS: &str = "Sequence, by the tilings of a board of n columns";

#[derive(Args)]
pub struct ModelFlags {
    /// A regular expression that each string matches whole; may be repeated
    #[arg(long, value_name = "REGEX", help_heading = WORDS)]
    words: Vec<Argument>,

    /// A regular expression that matches nowhere in a string; may be repeated
    #[arg(long, value_name = "REGEX", help_heading = WORDS)]
    avoid: Vec<Argument>,

    /// Characters and ranges, such as ACGT or 0-9a-f [default: those in --words]
    #[arg(long, value_name = "CHARS", help_heading = WORDS)]
    alphabet: Option<Argument>,

    /// Shapes, such as domino, 2x3, L3, tetrominoes or the picture "##/#."
    #[arg(long, value_name = "SHAPES", help_heading = TILINGS)]
    tiles: Option<Argument>,

    /// The rows of the board
    #[arg(long, value_name = "W", help_heading = TILINGS)]
    width: Option<Argument>,

    /// Do not turn or flip the shapes
    #[arg(long, help_heading = TILINGS)]
    no_turn: bool,
}

impl ModelFlags {
    pub(super) fn flags(&self) -> [Flag; 6] {
        const STRINGS: &[&str] = &["--words", "--avoid", "--alphabet"];
        [
            Flag::new("--words", !self.words.is_empty(), STRINGS),
            Flag::new("--avoid", !self.avoid.is_empty(), STRINGS),
            Flag::new("--alphabet", self.alphabet.is_some(), STRINGS),
            Flag::new("--tiles", self.tiles.is_some(), &["--tiles"]),
            Flag::new("--width", self.width.is_some(), &["--tiles"]),
            Flag::new("--no-turn", self.no_turn, &["--tiles"]),
        ]
    }

    pub(super) fn words(&self) -> Result<Words> {
        let hint = |failure: Failure| {
            failure.hint_for(Reason::NoAlphabet, "give --alphabet, such as 01 or a-z")
        };
        let mut words = match &self.alphabet {
            Some(alphabet) => alphabet.read("--alphabet", |input| {
                let text = input.patterns()?.concat();
                Words::over(&text).inspect(|_| note_alphabet(&text))
            })?,
            None if self.words.is_empty() => {
                return Err(Failure::bad_input(
                    "--avoid needs --alphabet, such as 01 or a-z, or --words that name one",
                ));
            }
            None => Words::new(),
        };
        type Add = fn(Words, &str) -> grab7::Result<Words>;
        let lists: [(_, _, Add); 2] = [
            ("--words", &self.words, Words::matching),
            ("--avoid", &self.avoid, Words::avoiding),
        ];
        for (name, arguments, add) in lists {
            for argument in arguments {
                let read = |input: &mut Input<'_>| {
                    let patterns = input.patterns()?;
                    if self.alphabet.is_none() && name == "--words" {
                        note_classes(&patterns);
                    }
                    patterns
                        .iter()
                        .try_fold(words, |words, text| add(words, text))
                };
                words = argument.read(name, read).map_err(hint)?;
            }
        }
        Ok(words)
    }

    pub(super) fn tiling(&self) -> Result<Tiling> {
        let (Some(tiles), Some(width)) = (&self.tiles, &self.width) else {
            return Err(Failure::bad_input("--tiles needs --width"));
        };
        let shapes = tiles.read("--tiles", |input| {
            Shape::parse_list(&input.patterns()?.join("\n"))
        })?;
        let tiling = Tiling::new(width.number("--width")?, shapes)?;
        match self.no_turn {
            true => (tiling.without_turning()).map_err(|e| Failure::from(e).at("--no-turn")),
            false => Ok(tiling),
        }
    }
}

/// The first mark that stands alone between two letters or digits, and makes no range.
fn separator(text: &str) -> Option<char> {
    let characters = Vec::from_iter(text.chars());
    let is_between = |three: &&[char]| {
        let kinds = three.iter().map(|c| c.is_alphanumeric());
        kinds.eq([true, false, true]) && ",;|/~ ".contains(three[1])
    };
    characters.windows(3).find(is_between).map(|three| three[1])
}

/// Notes an alphabet that may be meant as its size, or that holds what may be punctuation.
fn note_alphabet(text: &str) {
    let is_size = match *text.as_bytes() {
        [b'2'..=b'9'] => true,
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => tens.abs_diff(ones) != 1,
        _ => false,
    };
    let encloses = |&(open, close): &(char, char)| {
        text.starts_with(open) && text.ends_with(close) && text.contains(char::is_alphanumeric)
    };
    let brackets = [('"', '"'), ('\'', '\''), ('{', '}')]
        .into_iter()
        .find(encloses);
    if is_size {
        stderr::note(format_args!(
            "--alphabet: `{text}` is read as the characters, and not as how many there are"
        ));
    } else if let Some(mark) = separator(text).or(brackets.map(|(open, _)| open)) {
        stderr::note(format_args!(
            "--alphabet: `{mark}` is read as one of the characters"
        ));
    }
}

/// Notes a class such as `[a,b]` or `[0|1]`, whose separator joins the alphabet.
fn note_classes(patterns: &[String]) {
    let opened = patterns.iter().flat_map(|text| text.split('[').skip(1));
    if let Some(mark) = opened
        .filter_map(|rest| rest.split_once(']'))
        .find_map(|(class, _)| separator(class))
    {
        stderr::note(format_args!(
            "--words: `{mark}` in square brackets is read as a character; a class takes no separator, as in [ab]"
        ));
    }
}
