//! A number or range that stands alone: an argument, or a line of a stream.

use std::ops::Range;

use super::heading::Titles;
use super::{cell, fraction, groups, heading};
use crate::integer::rational::Rational;
use crate::parse::expr::span::Span;
use crate::parse::expr::{literal, number};
use crate::parse::text::excerpt::quote;
use crate::parse::text::lines::{LineReader, Unit};
use crate::parse::text::slices::{split, unquote};
use crate::parse::text::{label, markup};
use crate::runtime::error::{At, Error, Result};

/// All of `text` as a number, or a range if that is allowed.
pub(crate) fn single(text: &str, may_be_range: bool) -> Result<Span> {
    let place = unambiguous_content(text)?;
    number::span(&text[..place.end], place.start, may_be_range)
}

/// All of `text` as a number that may be a fraction.
pub(crate) fn rational(text: &str) -> Result<Rational> {
    let place = unambiguous_content(text)?;
    if let Some(value) = fraction::plain(&text[place.clone()]) {
        return value.at(place.start);
    }
    match number::span(&text[..place.end], place.start, false) {
        Ok(span) => Ok(span.first.into()),
        Err(error) => fraction::expression(text, place, error),
    }
}

/// The [`content`], unless its point may mark thousands.
fn unambiguous_content(text: &str) -> Result<Range<usize>> {
    let place = content(text);
    let word = &text[place.clone()];
    if literal::may_be_thousands(word) {
        return Err(Error::bad_input_at(
            place.start,
            literal::ambiguous_point(word),
        ));
    }
    Ok(place)
}

/// The note for an index that was read from `text`, if it could have been meant as several.
pub(crate) fn comma_note(text: &str, span: &Span) -> Option<String> {
    let word = &text[content(text)];
    let (shown, read) = word
        .contains(',')
        .then(|| (quote(word), quote(&span.to_string())))?;
    Some(format!(
        "{shown} is read as the one index {read}; put spaces between several"
    ))
}

/// The part of `text` that is left without its label, quotes, cast and trailing empty cells.
fn content(text: &str) -> Range<usize> {
    let text = text.trim_end_matches([' ', '\t', '\n', ',', ';']);
    let inner = unquote(text, 0..text.len());
    let label = label::length(&text[inner.clone()]);
    let label = markup::position(&text[inner.clone()]).map_or(label, |(_, start)| start);
    markup::uncast(text, unquote(text, inner.start + label..inner.end))
}

/// The state of a stream of indices.
#[derive(Default)]
pub(crate) struct Indices {
    titles: Titles,
    /// What is left of a line of several plain indices.
    several: Range<usize>,
    has_noted_separator: bool,
    has_noted_float: bool,
}

impl Indices {
    pub fn next(
        &mut self,
        lines: &mut LineReader<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Span>> {
        loop {
            if let Some(word) = self.next_word(lines) {
                return number::span(&lines.clean()[..word.end], word.start, false)
                    .map(Some)
                    .map_err(|f| lines.locate(f));
            }
            if !lines.advance(Unit::Line)? {
                return self.titles.finish().map(|()| None);
            }
            let line = lines.clean();
            if self.titles.passed && !line.is_empty() && line.bytes().all(|b| b.is_ascii_digit()) {
                let value = literal::integer(line.as_bytes()).at(0);
                return Ok(Some(value.map_err(|error| lines.locate(error))?.into()));
            }
            if heading::is_blank(line) || self.titles.skip(lines, notes)? {
                continue;
            }
            let place = content(line);
            if are_several(line, place.clone()).map_err(|error| lines.locate(error))? {
                // `10 -2` may be a difference, and the space in `1 200` may group thousands.
                let typed = &line[place.clone()];
                let mut later = words(line, place.clone()).skip(1);
                let is_grouped = later.all(|word| groups::grouped(line, word).is_some());
                if typed[1..].contains(['+', '-']) || lines.has_group_spaces || is_grouped {
                    let note = format!("{} is read as several indices", quote(typed));
                    notes.extend(lines.once(&mut self.has_noted_separator, Some(note)));
                }
                self.several = place;
                continue;
            }
            let span = single(line, true).map_err(|error| lines.locate(error))?;
            let (comma, float) = (comma_note(line, &span), literal::float_note(line));
            notes.extend(lines.once(&mut self.has_noted_separator, comma));
            notes.extend(lines.once(&mut self.has_noted_float, float));
            return Ok(Some(span));
        }
    }

    fn next_word(&mut self, lines: &LineReader<'_>) -> Option<Range<usize>> {
        if self.several.is_empty() {
            return None;
        }
        let word = words(lines.clean(), self.several.clone()).next()?;
        self.several.start = word.end;
        Some(word)
    }
}

/// Whether `place` holds two or more plain integers, and nothing else.
fn are_several(line: &str, place: Range<usize>) -> Result<bool> {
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
    split(line, place, *b" \t").filter(|word| !word.is_empty())
}
