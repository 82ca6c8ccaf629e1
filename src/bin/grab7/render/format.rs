//! Long numbers and lists, abbreviated to their first and last digits or items.

use grab7::Decimal;
use grab7::num_bigint::BigInt;

/// A number with more digits shows only its ends.
pub(super) const MAX_DIGITS: usize = 30;
pub(super) const END_DIGITS: usize = 6;
/// A list with more items shows only its ends.
const MAX_ITEMS: usize = 8;

/// An integer in full, or as `123456...654321 (40 digits)`.
pub fn short(number: &(impl Clone + Into<BigInt>)) -> String {
    shorten(Decimal::from(&number.clone().into()).to_string())
}

/// As [`short`], for an integer or a fraction that is text already.
pub fn shorten(text: String) -> String {
    if let Some((top, bottom)) = text.split_once('/') {
        return format!("{}/{}", shorten(top.into()), shorten(bottom.into()));
    }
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

/// Formats all items, or the first few and the last.
pub(super) fn elided<T>(items: &[T], format: impl Fn(&T) -> String) -> Vec<String> {
    match items {
        [first @ .., last] if items.len() > MAX_ITEMS => {
            let first = first[..MAX_ITEMS / 2].iter().map(&format);
            first.chain(["...".into(), format(last)]).collect()
        }
        _ => items.iter().map(format).collect(),
    }
}

/// `1, 3 or 4`
pub fn alternatives<T>(items: &[T], format: impl Fn(&T) -> String) -> String {
    let mut shown = elided(items, format);
    let last = shown.pop().unwrap_or_default();
    match items.len() {
        ..=1 => last,
        2..=MAX_ITEMS => format!("{} or {last}", shown.join(", ")),
        count => format!("{} or {last}, {count} choices in all", shown.join(", ")),
    }
}
