//! An error with its place, and how the place is shown.

use unicode_width::UnicodeWidthStr;

use crate::runtime::error::Error;

/// The characters shown on each side of the mark.
const CONTEXT: usize = 36;
/// The most characters of a word that a message repeats.
const QUOTED: usize = 32;

/// An error at a byte of the cleaned text, which [`Text::locate`](super::text::Text::locate) shows.
#[derive(Debug)]
pub(super) struct Fault {
    pub at: Option<usize>,
    pub error: Error,
}

pub(super) type Parsed<T> = Result<T, Fault>;

impl Fault {
    /// Bad input at byte `at`.
    pub fn new(at: usize, message: impl Into<String>) -> Self {
        Self::from(Error::bad_input(message)).or_at(at)
    }

    /// The same fault, at `at` unless it has a place.
    pub fn or_at(mut self, at: usize) -> Self {
        self.at.get_or_insert(at);
        self
    }

    /// The same fault, with `context` before its message.
    pub fn within(mut self, context: impl std::fmt::Display) -> Self {
        self.error = Error::new(self.error.kind(), format!("{context}: {}", self.error));
        self
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { at: None, error }
    }
}

/// Gives a place to an error that has none.
pub(super) trait At<T> {
    fn at(self, at: usize) -> Parsed<T>;
}

impl<T, E: Into<Fault>> At<T> for Result<T, E> {
    fn at(self, at: usize) -> Parsed<T> {
        self.map_err(|error| error.into().or_at(at))
    }
}

/// A piece of the input in backticks, cut short and safe to print.
pub(super) fn quote(word: &str) -> String {
    format!("`{}`", beginning(word, QUOTED))
}

/// Two lines: the text around a place, and a mark under the first character of `after`.
pub(super) fn excerpt(before: &str, after: &str) -> String {
    let before = match before.char_indices().rev().nth(CONTEXT) {
        Some((cut, _)) if cut > 0 => format!("...{}", escape(&before[cut..])),
        _ => escape(before),
    };
    let (after, indent) = (beginning(after, CONTEXT), " ".repeat(before.width()));
    format!("  {before}{after}\n  {indent}^")
}

fn beginning(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((cut, _)) => format!("{}...", escape(&text[..cut])),
        None => escape(text),
    }
}

/// Spells out whatever a terminal would obey or hide rather than show.
pub(super) fn escape(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            '\t' => shown.push(' '),
            '\0'..' ' | '\x7f' => shown.push_str(&format!("\\x{:02x}", u32::from(c))),
            '\u{80}'..='\u{9f}'
            | '\u{61c}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{feff}' => shown.extend(c.escape_unicode()),
            _ => shown.push(c),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_allows_for_wide_and_escaped_characters() {
        assert_eq!(excerpt("输入\x1b", "x"), "  输入\\x1bx\n          ^");
    }

    #[test]
    fn a_long_line_is_cut_on_both_sides() {
        let shown = excerpt(&"1".repeat(999), &format!("x{}", "2".repeat(999)));
        let (line, mark) = shown.split_once('\n').unwrap();
        assert!(line.len() <= 82 && line.starts_with("  ...") && line.ends_with("..."));
        assert_eq!(line.find('x'), mark.find('^'));
    }
}
