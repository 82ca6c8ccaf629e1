//! Commas inside the cells of a table, which mark decimals or thousands.
//!
//! `0,5` can only be a half, and `1,250,000` only has thousands. `1,250` takes its meaning from the
//! other cells.

use std::ops::Range;

use crate::parse::expr::literal;
use crate::parse::text::excerpt::quote;
use crate::parse::text::slices::{cell_places, split, unquote};
use crate::runtime::error::{Error, Result};

/// What one cell shows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sign {
    /// `0,5`
    DecimalComma,
    /// `0.5` or `1,250,000`
    DecimalPoint,
    /// `1,250`
    Either,
}

/// What the cell shows, if it is a number with a comma or a point.
pub(crate) fn sign(cell: &str) -> Option<Sign> {
    let size = cell.trim_start_matches(['-', '+']).trim_end_matches('%');
    let whole = size.bytes().take_while(u8::is_ascii_digit).count();
    let is_literal = |text: &str| literal::length(text, true, true) == text.len();
    match size.as_bytes()[whole..] {
        [b',', _, _, _] if is_literal(size) => Some(Sign::Either),
        [b',' | b'.', ..] if is_literal(size) => Some(Sign::DecimalPoint),
        [b',', b'0'..=b'9', ..] if whole > 0 && is_literal(&size.replacen(',', ".", 1)) => {
            Some(Sign::DecimalComma)
        }
        _ => None,
    }
}

/// What the cells so far have shown.
#[derive(Default)]
pub(crate) struct Commas {
    settled: Option<Sign>,
}

impl Commas {
    /// Takes the `sign` of the cell at byte `at`, and refuses one that contradicts the others.
    pub fn observe(&mut self, sign: Sign, at: usize) -> Result<()> {
        if sign != Sign::Either && *self.settled.get_or_insert(sign) != sign {
            let message = "some cells have a decimal comma, and others a point or thousands \
                           groups; write all numbers in one way, with no groups";
            return Err(Error::bad_input_at(at, message));
        }
        Ok(())
    }

    /// Whether commas mark decimals, if a cell has settled that.
    pub fn mark_decimals(&self) -> Option<bool> {
        self.settled.map(|sign| sign == Sign::DecimalComma)
    }
}

/// The refusal of a `cell` like `1,250` at byte `at`, which no other settles.
pub(crate) fn doubt(cell: &str, at: usize) -> Error {
    let message = format!(
        "the comma in {} may mark decimals or thousands; write {} or {}",
        quote(cell),
        cell.replace(',', "."),
        cell.replace(',', "")
    );
    Error::bad_input_at(at, message)
}

/// Whether a text that starts with `head` may be one that [`rewrite`] changes, by a quick test.
pub(crate) fn may_rewrite(head: &str) -> bool {
    head.contains([';', '\t', '"']) && has_inner_comma(head)
}

fn has_inner_comma(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    memchr::memchr_iter(b',', bytes).any(|at| at > 0 && is_digit(at - 1) && is_digit(at + 1))
}

/// The text with `.` for each decimal comma, or `_` for each that groups thousands, and a note that
/// says which. It is `None` unless the text is a table with such commas: in cells that semicolons
/// or tabs separate, or in quoted ones. Every byte keeps its place.
pub(crate) fn rewrite(text: &str) -> Result<Option<(String, String)>> {
    let lines = || split(text, 0..text.len(), [b'\n']);
    let separates = |line: Range<usize>| {
        let line = text[line].trim_matches([' ', '\t', ';']);
        line.contains([';', '\t'])
    };
    let separators = match lines().any(separates) {
        true => [';', '\t'],
        false => [',', ' '],
    };
    let cells = || {
        let cells = lines().flat_map(|line| cell_places(text, line, &separators));
        cells.map(|cell| unquote(text, cell))
    };
    let is_quoted = |cell: &Range<usize>| text[..cell.start].trim_end().ends_with('"');
    let (mut commas, mut conflict) = (Commas::default(), Ok(()));
    let (mut first, mut first_bare) = (None, None);
    for cell in cells() {
        let word = &text[cell.clone()];
        match sign(word) {
            Some(sign) => conflict = conflict.and(commas.observe(sign, cell.start)),
            None if has_inner_comma(word) && !is_quoted(&cell) => return Ok(None),
            None => continue,
        }
        if word.contains(',') {
            first.get_or_insert(word);
            first_bare = first_bare.or(Some(cell).filter(|cell| !is_quoted(cell)));
        }
    }
    conflict?;
    let (mark, meaning) = match (commas.mark_decimals(), first_bare) {
        (Some(true), _) => (".", "decimals"),
        (Some(false), Some(_)) => ("_", "thousands"),
        (None, Some(cell)) => return Err(doubt(&text[cell.clone()], cell.start)),
        (_, None) => return Ok(None),
    };
    let mut plain = text.to_string();
    for cell in cells().filter(|cell| sign(&text[cell.clone()]).is_some()) {
        plain.replace_range(cell.clone(), &text[cell].replace(',', mark));
    }
    Ok(Some((plain, note(first.unwrap_or_default(), meaning))))
}

/// The note that commas such as the one in `cell` have this `meaning`.
pub(crate) fn note(cell: &str, meaning: &str) -> String {
    format!(
        "commas, as in {}, are read as marking {meaning}",
        quote(cell)
    )
}
