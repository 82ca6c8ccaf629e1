//! Trims and splits text by byte ranges, so that an error can still point into the whole.

use std::ops::Range;

/// The white space of normalised text.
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
