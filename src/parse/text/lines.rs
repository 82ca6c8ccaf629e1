//! Decoded input, a line at a time, in bounded memory.

use std::io::Read;
use std::ops::Range;

use super::clean::{Comments, Text};
use super::decode::Decoder;
use super::tally::admit_bytes;
use super::{clean, decode, markup};
use crate::runtime::error::{Error, Position, Result};
use crate::runtime::limits::MAX_DIGITS;
use crate::runtime::progress;

/// The most bytes of input, except for a stream of indices.
pub(crate) const MAX_INPUT: u64 = 1 << 30;
/// The most bytes that must be seen at once: a line of indices, or one entry of a list.
const MAX_LINE: usize = 1 << 26;
/// The most words of a text that is held whole: four for each entry of the largest matrix.
const MAX_WORDS: usize = 1 << 24;
/// A line of a list is handed out in pieces once it is this long.
const PIECE: usize = 1 << 15;

/// How much [`LineReader::advance`] takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    /// A whole line, of an input that may go on for ever.
    Line,
    /// A whole line, of an input that has a limit.
    Row,
    /// A line, or as much of a long one as has come, cut after a separator.
    Piece,
}

/// An input, and the line or piece of it that is being read.
pub(crate) struct LineReader<'a> {
    decoder: Decoder<'a>,
    bytes_read: u64,
    /// Whether the text was given as a string, rather than read.
    pub is_argument: bool,
    pub comments: Comments,
    buffer: String,
    buffer_is_clean: bool,
    current: Range<usize>,
    /// The current text after cleaning, unless that was sure to change nothing.
    cleaned: Option<String>,
    /// The cleaned text that is left of a second reading, and the byte at which it starts.
    rewritten: Option<(String, usize)>,
    /// Where the text after the current one starts.
    next: usize,
    /// The number of the current line, from 1.
    pub number: u64,
    /// The column at which the current text starts, from 1.
    column: u64,
    /// Whether the current text was typed with a no-break or thin space, which may group thousands.
    pub has_group_spaces: bool,
    /// Whether the current text reaches the end of its line.
    pub ends_line: bool,
}

impl<'a> LineReader<'a> {
    pub fn from_reader(reader: Box<dyn Read + 'a>) -> Self {
        Self::new(Some(reader), String::new())
    }

    pub fn from_argument(text: &str) -> Self {
        let mut buffer = text.to_string();
        decode::unify_line_ends(&mut buffer, 0);
        Self::new(None, buffer)
    }

    fn new(reader: Option<Box<dyn Read + 'a>>, buffer: String) -> Self {
        Self {
            is_argument: reader.is_none(),
            decoder: Decoder::new(reader),
            bytes_read: 0,
            comments: Comments::Anywhere,
            buffer_is_clean: clean::is_clean(&buffer),
            buffer,
            current: 0..0,
            cleaned: None,
            rewritten: None,
            next: 0,
            number: 0,
            column: 1,
            has_group_spaces: false,
            ends_line: true,
        }
    }

    /// Whether the current text starts its line.
    pub fn starts_line(&self) -> bool {
        self.column == 1
    }

    /// The current text, cleaned.
    #[inline]
    pub fn clean(&self) -> &str {
        match &self.cleaned {
            Some(cleaned) => cleaned,
            None => &self.buffer[self.current.clone()],
        }
    }

    /// The current text.
    pub fn text(&self) -> Text<'_> {
        let typed = &self.buffer[self.current.clone()];
        let is_all = self.is_argument && typed.len() == self.buffer.len() && !typed.contains('\n');
        let start = Position::new(self.number, self.column);
        Text {
            typed,
            start,
            names_line: !is_all,
            comments: self.comments,
        }
    }

    /// Gives its position to an error at a byte of the current text.
    pub fn locate(&self, error: Error) -> Error {
        self.text().locate(error)
    }

    /// A note on the current line, unless one like it was given: lines are often all alike.
    pub fn once(&self, was_given: &mut bool, note: Option<String>) -> Option<String> {
        let note = note.filter(|_| !std::mem::replace(was_given, true))?;
        Some(format!("line {}: {note}", self.number))
    }

    /// Moves on to the next line or piece, if there is one.
    pub fn advance(&mut self, unit: Unit) -> Result<bool> {
        let column = match self.ends_line {
            true => 1,
            false => self.column + self.buffer[self.current.clone()].chars().count() as u64,
        };
        let (mut searched, mut may_cut) = (0, unit == Unit::Piece);
        let (length, ends_line) = loop {
            let unread = &self.buffer[self.next..];
            if let Some(i) = memchr::memchr(b'\n', &unread.as_bytes()[searched..]) {
                break (searched + i, true);
            }
            if self.decoder.has_ended() {
                if unread.is_empty() {
                    return Ok(false);
                }
                break (unread.len(), true);
            }
            if may_cut && unread.len() >= PIECE {
                // A comment runs to the end of its line, so that must be seen whole.
                let fresh = if searched < PIECE { 0 } else { searched };
                may_cut = !unread[fresh..].contains('#') && !unread[fresh..].contains('＃');
                if let Some(cut) = last_cut(unread, fresh).filter(|_| may_cut) {
                    break (cut, false);
                }
            }
            searched = unread.len();
            if searched > MAX_LINE {
                return Err(line_too_long(self.number + u64::from(self.ends_line)));
            }
            self.fill(unit != Unit::Line)?;
        };
        self.number += u64::from(self.ends_line);
        (self.column, self.ends_line) = (column, ends_line);
        self.current = self.next..self.next + length;
        self.next = (self.current.end + usize::from(ends_line)).min(self.buffer.len());
        (self.cleaned, self.has_group_spaces) = (None, false);
        if !self.buffer_is_clean && !clean::is_clean(self.clean()) {
            self.has_group_spaces = self.clean().contains(['\u{a0}', '\u{202f}', '\u{2009}']);
            self.cleaned = Some(self.text().clean().into_owned());
        }
        if let Some((text, at)) = &mut self.rewritten {
            let line = text[*at..].split('\n').next().unwrap_or_default();
            *at = text.len().min(*at + line.len() + 1);
            self.cleaned = Some(line.into());
        }
        Ok(true)
    }

    /// Takes the markup of Markdown and LaTeX off the current text, and tells whether it had any.
    #[inline]
    pub fn strip_markup(&mut self) -> bool {
        let plain = self.cleaned.as_deref().and_then(markup::strip);
        plain.map(|plain| self.cleaned = Some(plain)).is_some()
    }

    /// The start of a text of which nothing has been taken yet: all of it, unless it is long.
    pub fn head(&mut self) -> Result<&str> {
        while self.buffer.len() < PIECE && !self.decoder.has_ended() {
            self.fill(true)?;
        }
        Ok(&self.buffer)
    }

    /// Goes back to the start of a text that was first taken by [`Self::rest`]. If it is
    /// `rewritten`, that stands for its cleaned form.
    pub fn rewind(&mut self, rewritten: Option<String>) {
        (self.next, self.number, self.column, self.ends_line) = (0, 0, 1, true);
        self.rewritten = rewritten.map(|text| (text, 0));
    }

    /// All that is left.
    pub fn rest(&mut self) -> Result<Text<'_>> {
        self.number += u64::from(self.ends_line);
        // Endless input is refused long before it has filled a gibibyte.
        let (mut words, mut last_break) = (0, 0);
        while !self.decoder.has_ended() {
            let known = self.buffer.len() - self.next;
            self.fill(true)?;
            let fresh = count_word_ends(&self.buffer.as_bytes()[known.saturating_sub(1)..]);
            words += fresh;
            if fresh > 0 {
                last_break = self.buffer.len();
            }
            if self.buffer.len() - last_break > MAX_LINE {
                let above = self.buffer[..last_break].matches('\n').count();
                return Err(line_too_long(self.number + above as u64));
            }
            if words > MAX_WORDS {
                return Err(Error::limit(format!(
                    "the input has more than {MAX_WORDS} words, which is the limit; \
                     no matrix or recurrence within the limits needs so many"
                )));
            }
        }
        self.current = self.next..self.buffer.len();
        self.next = self.buffer.len();
        if !self.buffer_is_clean {
            admit_bytes(self.current.len())?;
        }
        Ok(self.text())
    }

    /// Drops the text that was handed out, and reads more.
    fn fill(&mut self, bounded: bool) -> Result<()> {
        progress::checkpoint()?;
        if self.next > 0 {
            self.buffer.drain(..self.next);
            self.buffer_is_clean = clean::is_clean(&self.buffer);
            (self.current, self.next) = (0..0, 0);
        }
        let known = self.buffer.len();
        if known > 32 * PIECE && self.buffer.capacity() - known < 8 * PIECE {
            admit_bytes(known / 2)?;
            self.buffer.reserve_exact(known / 2);
        }
        self.decoder.read_into(&mut self.buffer)?;
        self.bytes_read += (self.buffer.len() - known) as u64;
        self.buffer_is_clean &= clean::is_clean(&self.buffer[known..]);
        if bounded && self.bytes_read > MAX_INPUT {
            return Err(too_large("the input goes on past 1 GiB"));
        }
        Ok(())
    }
}

/// The refusal of more than [`MAX_INPUT`].
pub(crate) fn too_large(finding: &str) -> Error {
    Error::limit(format!(
        "{finding}, and the limit is 1 GiB; write runs as a..b and large numbers as expressions"
    ))
}

fn line_too_long(line: u64) -> Error {
    Error::limit(format!(
        "line {line} goes on for more than {} MiB, which is the limit; \
         put each number, of at most {MAX_DIGITS} digits, on a line of its own",
        MAX_LINE >> 20
    ))
}

/// The place after the last separator past byte `from`, but not inside a short quoted cell, nor
/// between a JSON key and its value, nor in `Fraction(1, 2)`.
fn last_cut(text: &str, from: usize) -> Option<usize> {
    let separates = |&(at, c): &(usize, char)| {
        let before = &text[..from + at];
        let is_in_call = || {
            let call = before.strip_suffix(',').unwrap_or(before);
            let name = call.trim_end_matches(|c: char| c == '-' || c.is_ascii_digit());
            name.strip_suffix('(')
                .is_some_and(|name| name.ends_with(char::is_alphabetic))
        };
        matches!(clean::to_ascii(c), ' ' | '\t' | ',' | ';')
            && !before.ends_with("\":")
            && !is_in_call()
    };
    let (at, c) = text[from..].char_indices().rev().find(separates)?;
    let cut = from + at + c.len_utf8();
    let quotes = memchr::memchr_iter(b'"', &text.as_bytes()[..cut]);
    match quotes.enumerate().last() {
        Some((before, open)) if before % 2 == 0 && open > 0 => Some(open),
        _ => Some(cut),
    }
}

fn count_word_ends(bytes: &[u8]) -> usize {
    let separates = |b: u8| (b <= b' ') | (b == b',') | (b == b';');
    let pairs = bytes.iter().zip(bytes.iter().skip(1));
    pairs
        .map(|(&a, &b)| usize::from(!separates(a) & separates(b)))
        .sum()
}
