//! Paragraphs and tables of plain text, with long things shortened.

use std::io::{self, Write};

use grab7::Decimal;
use grab7::num_bigint::BigInt;

use crate::output::Output;
use crate::stderr;

const LINE_WIDTH: usize = 88;
/// A number with more digits shows only its ends.
pub(super) const MAX_DIGITS: usize = 30;
pub(super) const END_DIGITS: usize = 6;
/// A list with more items shows only its ends.
const MAX_ITEMS: usize = 8;

/// An explanation, gathered whole so that a failure leaves no half of it behind.
#[derive(Default)]
pub struct Page(String);

impl Page {
    /// Adds a paragraph, wrapped.
    pub(super) fn say(&mut self, text: impl AsRef<str>) {
        self.0.push('\n');
        let mut column = 0;
        for word in text.as_ref().split(' ') {
            if column > 0 {
                let fits = column + 1 + word.len() <= LINE_WIDTH;
                self.0.push(if fits { ' ' } else { '\n' });
                column = if fits { column + 1 } else { 0 };
            }
            self.0.push_str(word);
            column += word.len();
        }
        self.0.push('\n');
    }

    /// Adds indented lines as they are.
    pub(super) fn show(&mut self, lines: impl IntoIterator<Item = String>) {
        self.0.push('\n');
        for line in lines {
            self.0.extend(["    ", line.trim_end(), "\n"]);
        }
    }

    /// Adds a table whose cells keep to the right.
    pub(super) fn table(&mut self, rows: &[Vec<String>]) {
        let width = |column| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(String::len)
                .max()
        };
        let widths: Vec<usize> = (0..).map_while(width).collect();
        self.show(rows.iter().map(|row| {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("{cell:>width$}"));
            cells.collect::<Vec<_>>().join("  ")
        }));
    }

    /// Prints the page after the answer; beside JSON, which it would spoil, on stderr.
    pub fn print(&self, out: &mut Output) -> io::Result<()> {
        if !out.is_json() {
            return out.write_all(self.0.as_bytes());
        }
        out.flush()?;
        stderr::line(self.0.trim_end());
        Ok(())
    }
}

/// The row that stands for those left out.
pub(super) fn gap() -> Vec<String> {
    vec!["...".into()]
}

/// An integer, or its ends and its length.
pub fn short(number: &(impl Clone + Into<BigInt>)) -> String {
    shorten(Decimal::from(&number.clone().into()).to_string())
}

/// The text of an integer, or its ends and its length.
pub fn shorten(text: String) -> String {
    let digits = text.trim_start_matches('-').len();
    if digits <= MAX_DIGITS {
        return text;
    }
    let (first, last) = (text.len() - digits + END_DIGITS, text.len() - END_DIGITS);
    ends(&text[..first], &text[last..], &digits.to_string())
}

pub(super) fn ends(first: &str, last: &str, digits: &str) -> String {
    format!("{first}...{last} ({digits} digits)")
}

/// The `words` of all items, or of the first few and the last.
pub(super) fn some_of<T>(items: &[T], words: impl Fn(&T) -> String) -> Vec<String> {
    match items {
        [first @ .., last] if items.len() > MAX_ITEMS => {
            let first = first[..MAX_ITEMS / 2].iter().map(&words);
            first.chain(gap()).chain([words(last)]).collect()
        }
        _ => items.iter().map(words).collect(),
    }
}

/// `1, 3 or 4`
pub fn alternatives<T>(items: &[T], words: impl Fn(&T) -> String) -> String {
    let mut shown = some_of(items, words);
    let last = shown.pop().unwrap_or_default();
    match items.len() {
        ..=1 => last,
        2..=MAX_ITEMS => format!("{} or {last}", shown.join(", ")),
        count => format!("{} or {last}, {count} choices in all", shown.join(", ")),
    }
}
