//! A number written out: digits, with groups, a point and an exponent.

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::rational;
use super::rational::Rational;
use crate::parse::text::excerpt::quote;
use crate::ring::Decimal;
use crate::runtime::error::{Error, Result};
use crate::runtime::limits::MAX_DIGITS;

/// This many digits always fit a `u64`.
pub(crate) const WORD_DIGITS: usize = 19;
/// `%g` and spreadsheets round to this many significant digits.
const ROUNDED_FIGURES: usize = 6;
/// From this exponent on, a spreadsheet rounds to as few digits as its column shows.
const ROUNDED_EXPONENT: i64 = 11;
/// A double holds every integer up to this one, 2^53.
const EXACT_DOUBLES: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// The length of the literal that `text` starts with, or 0.
///
/// With `commas`, it may have thousands groups. With `bare_point`, it may end in a point, as
/// NumPy's `1.` does; without, that point ends a sentence.
pub(crate) fn length(text: &str, commas: bool, bare_point: bool) -> usize {
    let bytes = text.as_bytes();
    let is = |at: usize, any: &[u8]| bytes.get(at).is_some_and(|b| any.contains(b));
    let digits = |at: usize| {
        bytes
            .iter()
            .skip(at)
            .take_while(|b| b.is_ascii_digit())
            .count()
    };
    let mut end = digits(0);
    if commas && (1..=3).contains(&end) && !is(0, b"0") {
        while is(end, b",") && digits(end + 1) == 3 {
            end += 4;
        }
    }
    while end > 0 && is(end, b"_") && digits(end + 1) > 0 {
        end += 1 + digits(end + 1);
    }
    if is(end, b".") {
        let fraction = digits(end + 1);
        if fraction > 0 || (bare_point && end > 0 && !is(end + 1, b".")) {
            end += 1 + fraction;
        }
    }
    if end > 0 && is(end, b"eE") {
        let first = end + 1 + usize::from(is(end + 1, b"+-"));
        if digits(first) > 0 {
            end = first + digits(first);
        }
    }
    end
}

/// Whether `text` is one literal, with no exponent that could make it far longer than it looks.
pub(crate) fn has_small_exponent(text: &str) -> bool {
    let exponent = text.bytes().rposition(|b| b == b'e' || b == b'E');
    !text.is_empty()
        && length(text, false, true) == text.len()
        && exponent.is_none_or(|at| text.len() - at <= "e+99".len())
}

/// The value of a literal that [`length`] has measured.
pub(crate) fn value(literal: &str) -> Result<Rational> {
    if literal.bytes().all(|b| b.is_ascii_digit()) {
        return integer(literal.as_bytes()).map(Rational::from);
    }
    let (mantissa, written) = literal.split_once(['e', 'E']).unwrap_or((literal, "0"));
    let fraction = mantissa
        .split_once('.')
        .map_or(0, |(_, fraction)| fraction.len());
    let mut digits: Vec<u8> = mantissa.bytes().filter(u8::is_ascii_digit).collect();
    let zeros = digits.iter().rev().take_while(|&&b| b == b'0').count();
    digits.truncate(digits.len() - zeros);
    let figures = integer(&digits)?;
    if figures.is_zero() {
        return Ok(figures.into());
    }
    let size = integer(written.trim_start_matches(['+', '-']).as_bytes())?;
    let exponent = if written.starts_with('-') {
        -size
    } else {
        size
    };
    // Only programs write the plus. If they print more figures than people choose, and fewer than
    // the number has, the rest was rounded away.
    let enough = if exponent >= ROUNDED_EXPONENT.into() {
        3
    } else {
        ROUNDED_FIGURES
    };
    if written.starts_with('+')
        && fraction > 0
        && digits.len() >= enough
        && exponent > fraction.into()
    {
        return Err(Error::bad_input(format!(
            "{} looks rounded by a spreadsheet, which has dropped its last digits; \
             write all of them, or {} if it is exact",
            quote(literal),
            quote(&literal.replace("E+", "e").replace("e+", "e")),
        )));
    }
    let shift = exponent + zeros - fraction;
    if let Some(scale) = shift.to_u32().and_then(|shift| 10u64.checked_pow(shift)) {
        return Ok((figures * scale).into());
    }
    Rational::from(BigInt::from(10))
        .power(&shift)?
        .times(&figures.into())
}

/// The note for the first literal in `text` that a program may have rounded.
pub(crate) fn float_note(text: &str) -> Option<String> {
    let mut rest = text;
    while let Some(sign) = memchr::memchr2(b'.', b'+', rest.as_bytes()) {
        let head = rest[..sign]
            .strip_suffix(['e', 'E'])
            .unwrap_or(&rest[..sign]);
        let start = head.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let end = start + length(&rest[start..], false, true);
        if end > sign && may_be_rounded(&rest[start..end]) {
            return Some(format!(
                "{} is taken as exact, but a program that prints floats may have rounded it; \
                 if so, save the numbers as integers",
                quote(&rest[start..end])
            ));
        }
        rest = &rest[end.max(sign + 1)..];
    }
    None
}

/// Whether a literal is written as programs print floats, and its last digits may be lost: in the
/// printing, if the exponent has to supply them, or before it, if a double cannot hold them.
fn may_be_rounded(literal: &str) -> bool {
    let (mantissa, written) = literal.split_once(['e', 'E']).unwrap_or((literal, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (exponent, has_plus) = (written.parse().unwrap_or(0), written.starts_with('+'));
    // People write 1e18 and 1.5e18, but not 1.0e18, and not all the digits of a double.
    let is_printed = has_plus || fraction == "0" || mantissa.len() >= f64::DIGITS as usize;
    let is_large = || {
        whole.len().saturating_add(exponent) > f64::DIGITS as usize
            && literal
                .parse()
                .is_ok_and(|value: f64| value >= EXACT_DOUBLES)
    };
    (has_plus && exponent > fraction.len()) || (is_printed && is_large())
}

/// The value of these ASCII digits.
pub(crate) fn integer(digits: &[u8]) -> Result<BigInt> {
    let digits = &digits[digits.iter().take_while(|&&b| b == b'0').count()..];
    let word = |digits: &[u8]| digits.iter().fold(0, |n, b| n * 10 + u64::from(b - b'0'));
    Ok(match digits.len() {
        0..=WORD_DIGITS => word(digits).into(),
        length if length <= 2 * WORD_DIGITS => {
            let (high, low) = digits.split_at(length - WORD_DIGITS);
            (u128::from(word(high)) * 10u128.pow(WORD_DIGITS as u32) + u128::from(word(low))).into()
        }
        length if length <= MAX_DIGITS => Decimal::from_digits(digits).to_bigint(),
        length => return Err(rational::too_long(length as f64)),
    })
}

/// Whether a word is up to three digits and `.000`: a whole number to some, thousands to others.
pub(crate) fn may_be_thousands(word: &str) -> bool {
    let whole = word.trim_start_matches(['+', '-']).strip_suffix(".000");
    whole.is_some_and(may_lead_groups)
}

/// Whether thousands groups could follow these digits.
pub(crate) fn may_lead_groups(digits: &str) -> bool {
    matches!(digits.as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3 && rest.iter().all(u8::is_ascii_digit))
}

/// The refusal of a word that [`may_be_thousands`].
pub(crate) fn ambiguous_point(word: &str) -> String {
    let whole = word.trim_end_matches(".000");
    format!("the point in `{word}` may mark decimals or thousands; write {whole} or {whole}000")
}
