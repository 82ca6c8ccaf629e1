//! A number or range that stands alone: an argument, or a line of a stream.

use std::ops::Range;

use super::cell::{self, unquote};
use super::fault::{At, Fault, Parsed, quote};
use super::heading::{self, Titles};
use super::lines::{Lines, Unit};
use super::literal;
use super::number::Written;
use super::span::Span;
use crate::runtime::error::Result;

/// All of `text` as a number, or a range if that is allowed.
pub(super) fn single(text: &str, may_be_range: bool) -> Parsed<Span> {
    let place = content(text);
    let word = &text[place.clone()];
    if literal::may_be_thousands(word) {
        return Err(Fault::new(place.start, literal::ambiguous_point(word)));
    }
    Written::read(&text[..place.end], place.start, may_be_range)?.span()
}

/// The note for an index that was read from `text`, if it could have been meant as several.
pub(super) fn comma_note(text: &str, span: &Span) -> Option<String> {
    let word = &text[content(text)];
    let (shown, read) = word
        .contains(',')
        .then(|| (quote(word), quote(&span.to_string())))?;
    Some(format!(
        "{shown} is read as the one index {read}; put spaces between several"
    ))
}

/// The part of `text` that is left without its label, quotes and trailing empty cells.
fn content(text: &str) -> Range<usize> {
    let text = text.trim_end_matches([' ', '\t', '\n', ',', ';']);
    let start = text.len() - text.trim_start_matches([' ', '\t', '\n']).len();
    let inner = unquote(text, start..text.len());
    let label = heading::label_length(&text[inner.clone()]);
    unquote(text, inner.start + label..inner.end)
}

/// The state of a stream of indices.
#[derive(Default)]
pub(super) struct Indices {
    titles: Titles,
    /// What is left of a line of several plain indices.
    several: Range<usize>,
    has_noted: bool,
}

impl Indices {
    pub fn next(&mut self, lines: &mut Lines<'_>, notes: &mut Vec<String>) -> Result<Option<Span>> {
        loop {
            if let Some(word) = self.next_word(lines) {
                let span = Written::read(&lines.clean()[..word.end], word.start, false);
                return span
                    .and_then(|w| w.span())
                    .map(Some)
                    .map_err(|f| lines.locate(f));
            }
            if !lines.advance(Unit::Line)? {
                return self.titles.finish().map(|()| None);
            }
            let line = lines.clean();
            if self.titles.passed && !line.is_empty() && line.bytes().all(|b| b.is_ascii_digit()) {
                let value = literal::integer(line.as_bytes()).at(0);
                return Ok(Some(value.map_err(|fault| lines.locate(fault))?.into()));
            }
            if heading::is_blank(line) || self.titles.skip(lines, notes) {
                continue;
            }
            let place = content(line);
            if are_several(line, place.clone()).map_err(|fault| lines.locate(fault))? {
                let words = &line[place.clone()];
                // `10 -2` may be a difference, and no-break spaces often part thousands.
                let has_sign = words[1..].contains(['+', '-']);
                if has_sign || lines.has_group_spaces {
                    let note = format!("{} is read as several indices", quote(words));
                    self.note(note, lines, notes);
                }
                self.several = place;
                continue;
            }
            let span = single(line, true).map_err(|fault| lines.locate(fault))?;
            if let Some(note) = comma_note(line, &span) {
                self.note(note, lines, notes);
            }
            return Ok(Some(span));
        }
    }

    fn next_word(&mut self, lines: &Lines<'_>) -> Option<Range<usize>> {
        if self.several.is_empty() {
            return None;
        }
        let word = words(lines.clean(), self.several.clone()).next()?;
        self.several.start = word.end;
        Some(word)
    }

    /// One note is enough for a file whose lines are all alike.
    fn note(&mut self, note: String, lines: &Lines<'_>, notes: &mut Vec<String>) {
        if !std::mem::replace(&mut self.has_noted, true) {
            notes.push(format!("line {}: {note}", lines.number));
        }
    }
}

/// Whether `place` holds two or more plain integers, and nothing else.
fn are_several(line: &str, place: Range<usize>) -> Parsed<bool> {
    let is_plain = |word: Range<usize>| {
        let digits = line[word.clone()]
            .strip_prefix(['+', '-'])
            .unwrap_or(&line[word]);
        !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit())
    };
    let all = || words(line, place.clone());
    if all().nth(1).is_none() || !all().all(is_plain) {
        return Ok(false);
    }
    all()
        .skip(1)
        .try_for_each(|word| cell::refuse_group(line, word))?;
    Ok(true)
}

fn words(line: &str, place: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = place.start;
    let ranges = line[place].split([' ', '\t']).map(move |word| {
        let range = start..start + word.len();
        start = range.end + 1;
        range
    });
    ranges.filter(|range| !range.is_empty())
}
