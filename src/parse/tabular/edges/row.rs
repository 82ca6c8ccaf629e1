//! The cells of one row of an edge list, and the labels and attributes in them.

use std::borrow::Cow;

use crate::parse::expr::bounded::Bounded;
use crate::parse::expr::literal;
use crate::parse::tabular::heading::SEPARATORS;
use crate::parse::text::clean::{CELL_ERRORS, Text};
use crate::parse::text::excerpt::quote;
use crate::parse::text::slices::{Place, quoted_length, trim, unquote};
use crate::runtime::error::{Error, Result};

/// A row with more cells than this is cut there.
const MAX_CELLS: usize = 100_000;

/// A line as it was typed, and cleaned without its comment.
#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    pub text: Text<'t>,
    pub clean: &'t str,
}

impl Line<'_> {
    pub fn error(self, at: usize, message: impl Into<String>) -> Error {
        self.text.locate(Error::bad_input_at(at, message))
    }

    pub fn note(self, note: impl std::fmt::Display) -> String {
        format!("line {}: {note}", self.text.start.line)
    }
}

/// The bytes at `place` and their positions, except those of a word in quotes, of a label such as
/// `(0, 1)`, or of NetworkX's attributes.
fn exposed(text: &str, place: Place) -> impl Iterator<Item = (usize, u8)> {
    let (text, mut at, mut starts_word) = (&text[..place.end], place.start, true);
    let mut may_close = true;
    std::iter::from_fn(move || {
        loop {
            let byte = *text.as_bytes().get(at)?;
            let length = match byte {
                b'"' | b'(' | b'{' if starts_word && may_close => {
                    let length = enclosed_length(&text[at..]);
                    may_close = length > 0;
                    length
                }
                _ => 0,
            };
            starts_word = matches!(byte, b' ' | b'\t' | b',' | b';');
            at += length.max(1);
            if length == 0 {
                return Some((at - 1, byte));
            }
        }
    })
}

/// The length of the quotes or brackets that `text` starts with, or 0 if they stay open.
fn enclosed_length(text: &str) -> usize {
    if text.starts_with('"') {
        return quoted_length(text);
    }
    let mut depth = 0;
    let closes = |byte| {
        depth += i64::from(b"({[".contains(&byte)) - i64::from(b")}]".contains(&byte));
        depth == 0
    };
    text.bytes().position(closes).map_or(0, |at| at + 1)
}

/// The parts of `place` between the exposed `separators`, without their outer spaces.
pub(super) fn parts(text: &str, place: Place, separators: &[u8]) -> impl Iterator<Item = Place> {
    let ends = exposed(text, place.clone()).filter(|(_, byte)| separators.contains(byte));
    let ends = ends.map(|(at, _)| at).chain([place.end]);
    ends.scan(place.start, |start, end| {
        Some(trim(text, std::mem::replace(start, end + 1)..end))
    })
}

/// `line` without its comment. A `#` in a label such as `C#` or `Gate #2` starts none.
pub(super) fn uncommented(line: &str) -> &str {
    if !line.starts_with(char::is_alphanumeric) && line.trim_start().starts_with('%') {
        return "";
    }
    if memchr::memchr(b'#', line.as_bytes()).is_none() {
        return line;
    }
    let (mut cell, mut is_delimited) = (0, false);
    for (at, byte) in exposed(line, 0..line.len()) {
        if b",;\t".contains(&byte) {
            (cell, is_delimited) = (at + 1, true);
        }
        if byte != b'#'
            || CELL_ERRORS
                .iter()
                .any(|error| line[at..].starts_with(error))
        {
            continue;
        }
        let (before, after) = (&line[cell..at], &line[at + 1..]);
        let is_apart = before.is_empty() || before.ends_with(' ');
        let is_word = !is_delimited && !after.contains([',', ';']);
        let follows_number = match is_delimited {
            true => is_number(before.trim()),
            false => before.split_whitespace().next_back().is_some_and(is_number),
        };
        if line[..at].trim().is_empty()
            || follows_number
            || (is_apart && (is_word || after.is_empty() || after.starts_with(' ')))
        {
            return &line[..at];
        }
        // Only the first of a row's many marks may be far from the start of its cell.
        cell = at;
    }
    line
}

/// Whether the word is a literal or a quotient, with any sign.
pub(super) fn is_number(word: &str) -> bool {
    let is_literal =
        |part: &str| !part.is_empty() && literal::length(part, true, true) == part.len();
    word.trim_start_matches(['-', '+'])
        .splitn(2, '/')
        .all(is_literal)
}

/// One row, split into cells.
#[derive(Default)]
pub(super) struct Row {
    /// Without the empty ones at the end.
    pub cells: Vec<Place>,
    /// `;`, a tab, `,` or a space. Labels may hold those that come later in this list.
    pub separator: u8,
    /// The first empty cell that is not among `cells`.
    pub gap: Option<usize>,
    /// Whether a separator may also be part of a label, as in `a b,3`.
    pub is_mixed: bool,
}

impl Row {
    /// Splits `place`, by the separator of the `names` if it can. Without those, tabs may align and
    /// separators may differ.
    pub fn split(&mut self, text: &str, place: Place, names: Option<u8>) {
        (self.gap, self.is_mixed) = (None, false);
        if self.split_plain(text, place.clone()).is_some() {
            return;
        }
        let are_named = names.is_some();
        let filled = text[place.clone()].trim_end_matches(SEPARATORS);
        let end = place.start + filled.len();
        let (mut kinds, mut previous) = ([false; 4], 0);
        for (_, byte) in exposed(text, place.start..end) {
            match byte {
                b';' => kinds[0] = true,
                b'\t' => kinds[1] |= previous != b',' && (previous != 0 || are_named),
                b',' => kinds[2] = true,
                b' ' => kinds[3] = true,
                _ => {}
            }
            previous = if b" \t".contains(&byte) {
                previous
            } else {
                byte
            };
        }
        let mut found = b";\t,"
            .iter()
            .zip(kinds)
            .filter_map(|(&kind, is_there)| is_there.then_some(kind));
        let named = found.clone().find(|&kind| Some(kind) == names);
        self.separator = named.or_else(|| found.next()).unwrap_or(b' ');
        let drops_empty = self.separator == b' ' || (self.separator == b'\t' && !are_named);
        self.cells.clear();
        let (separators, all) = match self.separator {
            b' ' => (&b" \t"[..], place.start..end),
            _ => (std::slice::from_ref(&self.separator), place.clone()),
        };
        for cell in parts(text, all, separators).take(MAX_CELLS) {
            if !cell.is_empty() || !drops_empty {
                self.cells.push(cell);
            } else if self.separator != b' ' {
                self.gap.get_or_insert(cell.start);
            }
        }
        while let Some(last) = self
            .cells
            .pop_if(|last| unquote(text, last.clone()).is_empty())
        {
            self.gap = Some(last.start).filter(|_| self.separator != b' ');
        }
        let has_several = kinds.iter().filter(|&&is_there| is_there).count() > 1;
        if has_several && self.cells.len() == 2 && !are_named {
            let words = parts(text, place, b" \t,;").filter(|word| !word.is_empty());
            let words: Vec<Place> = words.take(4).collect();
            if let [_, _, last] = &words[..]
                && (is_number(&text[last.clone()]) || text[last.clone()].starts_with('{'))
            {
                self.is_mixed = !words.iter().all(|word| is_number(&text[word.clone()]));
                self.cells = words;
            }
        }
    }

    /// The same in one pass, if the row has no quotes, brackets or empty cells, and one separator.
    fn split_plain(&mut self, text: &str, place: Place) -> Option<()> {
        self.cells.clear();
        let (mut start, mut separator) = (place.start, None);
        for (at, &byte) in place.clone().zip(&text.as_bytes()[place.clone()]) {
            match byte {
                b'"' | b'\'' | b'(' | b'{' => return None,
                b' ' | b'\t' | b',' | b';' => {
                    let fits = at > start && *separator.get_or_insert(byte) == byte;
                    (fits && self.cells.len() < MAX_CELLS).then(|| self.cells.push(start..at))?;
                    start = at + 1;
                }
                _ => {}
            }
        }
        self.separator = separator?;
        (start < place.end).then(|| self.cells.push(start..place.end))
    }
}

/// The label in the cell at `place`. A whole number that is written as a float loses its point.
pub(super) fn label(text: &str, place: Place) -> Result<Cow<'_, str>> {
    let cell = &text[place.clone()];
    let is_plain = |c: char| c.is_alphanumeric() || c == '_';
    if !cell.is_empty() && cell.chars().all(is_plain) && cell != "NaN" {
        return Ok(cell.into());
    }
    let refuse = |cause: &str| {
        Err(Error::bad_input_at(
            place.start,
            format!("{} {cause}", quote(cell)),
        ))
    };
    let is_quoted = !cell.is_empty() && quoted_length(cell) == cell.len();
    let label = match is_quoted {
        true => cell[1..cell.len() - 1].trim(),
        false => &text[unquote(text, place.clone())],
    };
    if label.is_empty() {
        return Err(Error::bad_input_at(
            place.start,
            "this cell is empty; name a vertex",
        ));
    }
    if label.contains(|c: char| c == '\u{fffd}' || c.is_control()) {
        return refuse("has a control character, or bytes that are not UTF-8, UTF-16 or GBK");
    }
    if cell == "NaN" || CELL_ERRORS.contains(&label) {
        return refuse("stands for a missing value; name a vertex");
    }
    let is_float = label.contains('.') && literal::has_small_exponent(label);
    if is_float && !literal::may_be_thousands(label) {
        let whole = literal::exact(label)
            .ok()
            .and_then(|value| value.into_integer());
        return Ok(whole.map_or(label.into(), |whole| whole.to_string().into()));
    }
    if is_quoted {
        return Ok(match label.contains('"') {
            true => label.replace("\\\"", "\"").replace("\"\"", "\"").into(),
            false => label.into(),
        });
    }
    let count = |marks: [char; 3]| label.matches(marks).count();
    let mut words = label.split(SEPARATORS).filter(|word| !word.is_empty());
    let is_tuple = label.starts_with('(') && label.ends_with(')');
    let is_syntax = label.starts_with(['"', '[', '{'])
        || label.ends_with(':')
        || label.contains("->")
        || label.chars().all(|c| "-<>=→↔—–|~&.…".contains(c))
        || count(['(', '[', '{']) != count([')', ']', '}']);
    let is_several = (label.contains(SEPARATORS) && words.all(is_number))
        || (label.contains(',') && !label.contains(", ") && !is_tuple);
    if is_syntax || is_several {
        return refuse(
            "is no plain label; write an edge as `u v` or `u v weight`, one to a line, and put \
             an unusual label in double quotes",
        );
    }
    Ok(label.into())
}

/// The place of the weight among NetworkX's attributes at `place`, and whether there are others.
pub(super) fn attributes(text: &str, place: Place) -> Result<(Option<Place>, bool)> {
    let malformed = |at| Error::bad_input_at(at, "write the attributes as {} or {'weight': 3}");
    if enclosed_length(&text[place.clone()]) != place.len() || !text[..place.end].ends_with('}') {
        return Err(malformed(place.start));
    }
    let inner = trim(text, place.start + 1..place.end - 1);
    let (mut weight, mut has_others) = (None::<Place>, false);
    let mut ends_weight = true;
    for member in parts(text, inner.clone(), b",").filter(|_| !inner.is_empty()) {
        let colon = text[member.clone()].find(':').map(|at| member.start + at);
        let key = colon.map(|colon| &text[unquote(text, member.start..colon)]);
        match (colon, key, &mut weight) {
            (Some(colon), Some(key), None) if key.eq_ignore_ascii_case("weight") => {
                weight = Some(trim(text, colon + 1..member.end));
                ends_weight = false;
            }
            (_, Some(key), _) if key.eq_ignore_ascii_case("weight") => {
                return Err(malformed(member.start));
            }
            (_, Some(_), _) => (has_others, ends_weight) = (true, true),
            // The rest of a value that holds commas, such as `Fraction(1, 2)`.
            (_, None, Some(weight)) if !ends_weight => weight.end = member.end,
            _ if has_others => {}
            _ => return Err(malformed(member.start)),
        }
    }
    Ok((weight, has_others))
}
