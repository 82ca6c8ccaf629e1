//! Trims and splits text by byte ranges, so that an error can still point into the whole.

use std::ops::Range;

/// The bytes that something takes up in a text.
pub(crate) type Place = Range<usize>;

/// The white space of cleaned text.
pub(crate) const BLANKS: [char; 3] = [' ', '\t', '\n'];

/// `place` without its outer white space.
pub(crate) fn trim(text: &str, place: Range<usize>) -> Range<usize> {
    let rest = text[place.clone()].trim_start_matches(BLANKS);
    let start = place.end - rest.len();
    start..start + rest.trim_end_matches(BLANKS).len()
}

/// `place` without its outer spaces, and without one pair of quotes around all of it.
pub(crate) fn unquote(text: &str, place: Range<usize>) -> Range<usize> {
    let place = trim(text, place);
    match text[place.clone()].as_bytes() {
        [open @ (b'"' | b'\''), inner @ .., close] if open == close && !inner.contains(open) => {
            trim(text, place.start + 1..place.end - 1)
        }
        _ => place,
    }
}

/// The parts of `place` between any of the ASCII `separators`.
pub(crate) fn split<const N: usize>(
    text: &str,
    place: Range<usize>,
    separators: [u8; N],
) -> impl Iterator<Item = Range<usize>> {
    let mut next = Some(place.start);
    std::iter::from_fn(move || {
        let start = next?;
        let rest = &text.as_bytes()[start..place.end];
        let length = match separators[..] {
            [only] => memchr::memchr(only, rest),
            _ => rest.iter().position(|byte| separators.contains(byte)),
        };
        next = length.map(|length| start + length + 1);
        Some(start..start + length.unwrap_or(rest.len()))
    })
}

/// The length of the quoted cell that `text` starts with, or 0. A quote within it is `""` or `\"`.
pub(crate) fn quoted_length(text: &str) -> usize {
    let mut at = 1;
    while text.starts_with('"') && at < text.len() {
        match text.as_bytes()[at..] {
            [b'"' | b'\\', b'"', ..] => at += 2,
            [b'"', ..] => return at + 1,
            _ => at += 1,
        }
    }
    0
}

/// The places of the [`cells`] of a `line` of `text`.
pub(crate) fn cell_places(
    text: &str,
    line: Range<usize>,
    separators: &[char],
) -> impl Iterator<Item = Range<usize>> {
    cells(&text[line.clone()], separators).scan(line.start, |next, cell| {
        let start = std::mem::replace(next, *next + cell.len() + 1);
        Some(start..start + cell.len())
    })
}

/// The cells of a line of CSV, with their quotes. The ASCII `separators` do not count in quotes.
pub(crate) fn cells<'t>(line: &'t str, separators: &[char]) -> impl Iterator<Item = &'t str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let text = rest?;
        let indent = text.len()
            - text
                .trim_start_matches(|c| c == ' ' && !separators.contains(&c))
                .len();
        let quoted = indent + quoted_length(&text[indent..]);
        let end = text[quoted..]
            .find(separators)
            .map(|length| quoted + length);
        rest = end.map(|end| &text[end + 1..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}
