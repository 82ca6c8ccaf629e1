//! Alphabets, as characters and ranges: `ACGT`, `0-9a-f`.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use crate::model::fault::{fault, printable};
use crate::runtime::error::{Error, Result};

pub(super) fn parse(text: &str) -> Result<ClassUnicode> {
    let refuse = |byte, message: &str| Err(fault("the alphabet", text, byte, message));
    let is_separator = |c: char| [',', '，', '、'].contains(&c) || c.is_whitespace();
    // At either end, these stand for themselves.
    let is_plain_at_an_end = |c: char| c == '-' || is_separator(c);
    let start = text.len() - text.trim_start_matches(is_plain_at_an_end).len();
    let middle = start..text.trim_end_matches(is_plain_at_an_end).len();
    if let Some(inside) = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        && inside.contains(char::is_alphanumeric)
    {
        return refuse(
            0,
            "write it without the brackets, or side by side if they belong to it",
        );
    }
    let (mut ranges, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let byte = text.len() - rest.len();
        rest = &rest[first.len_utf8()..];
        let last = rest.strip_prefix('-').and_then(|rest| rest.chars().next());
        // A space may start a range, as in ` -~`.
        let may_span = middle.contains(&byte) || byte == 0 && first == ' ' && start == 2;
        match last.filter(|_| may_span && byte + first.len_utf8() < middle.end) {
            Some(last) if last < first => {
                return refuse(
                    byte,
                    "this range runs backwards; a plain `-` goes first or last",
                );
            }
            Some(last) => {
                rest = &rest[1 + last.len_utf8()..];
                ranges.push(ClassUnicodeRange::new(first, last));
            }
            None if is_separator(first) && middle.contains(&byte) => {
                let shown = printable([first]);
                return refuse(
                    byte,
                    &format!(
                        "characters take no separator, as in `01` or `0-9a-f`; if `{shown}` is one of them, put it first or last"
                    ),
                );
            }
            None if first.is_alphanumeric() && starts_other_range(rest) => {
                return refuse(
                    byte + first.len_utf8(),
                    "a range takes a plain `-`, as in `0-9`; if this is no range, put its marks last",
                );
            }
            None if first == '\\' && rest.starts_with(['d', 'w', 's']) => {
                return refuse(
                    byte,
                    "it takes characters and ranges, such as `0-9`, and no classes",
                );
            }
            None => ranges.push(ClassUnicodeRange::new(first, first)),
        }
    }
    if ranges.is_empty() {
        return Err(Error::bad_input("the alphabet is empty"));
    }
    Ok(ClassUnicode::new(ranges))
}

/// Whether `text` is the rest of a range that is written as in `0..9` or `a–z`.
fn starts_other_range(text: &str) -> bool {
    let marks = ["..", "..=", "...", "…", "–", "—", "−", "－", "～"];
    let mut ends = marks.iter().filter_map(|mark| text.strip_prefix(mark));
    ends.any(|end| end.starts_with(char::is_alphanumeric))
}

pub(super) fn contains(class: &ClassUnicode, c: char) -> bool {
    let ranges = class.ranges();
    let found = ranges.get(ranges.partition_point(|range| range.end() < c));
    found.is_some_and(|range| range.start() <= c)
}

/// The first character and the length of each piece of the `alphabet`, when it is cut before each
/// of the code points in `cuts`.
pub(super) fn pieces(alphabet: &ClassUnicode, mut cuts: Vec<u32>) -> Vec<(char, u32)> {
    // A range may span the surrogates, which are no characters.
    cuts.extend([0xD800, 0xE000]);
    let ends = |range: &ClassUnicodeRange| [range.start().into(), u32::from(range.end()) + 1];
    cuts.extend(alphabet.iter().flat_map(ends));
    cuts.sort_unstable();
    cuts.dedup();
    let piece = |ends: &[u32]| Some((char::from_u32(ends[0])?, ends[1] - ends[0]));
    let pieces = cuts.windows(2).filter_map(piece);
    pieces.filter(|piece| contains(alphabet, piece.0)).collect()
}
