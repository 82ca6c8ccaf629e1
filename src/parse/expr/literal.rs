//! A number written out: digits, with groups, a point and an exponent.

use std::ops::RangeInclusive;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::bounded;
use super::bounded::Bounded;
use crate::integer::rational::Rational;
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

/// The significant figures with which programs print a double.
const PRINTED_FIGURES: RangeInclusive<usize> = 15..=WORD_DIGITS;
/// A printed float x stands for p/q only if q²·max(1, |x|) is at most this.
const SIMPLE: u128 = 10_000_000_000;
/// With more decimal places, a printed float is nearer to 0 than to any such p/q.
const PRINTED_PLACES: u32 = 25;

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

/// The value of a literal that [`length`] has measured, where a fraction may stand: the
/// [`exact`] one, unless it is a [printed float](printed_fraction).
pub(crate) fn value(literal: &str) -> Result<Rational> {
    let Some((above, below)) = printed_fraction(literal) else {
        return exact(literal);
    };
    let part = |part| Rational::from(BigInt::from(part));
    part(below).reciprocal()?.times(&part(above))
}

/// A literal of at most 19 significant figures that has decimal places: its digits as one integer,
/// and how many of them are places.
pub(crate) fn short_decimal(literal: &str) -> Option<(u64, u32)> {
    let (mut figures, mut places, mut has_point) = (0u64, 0i64, false);
    for (at, byte) in literal.bytes().enumerate() {
        match byte {
            b'0'..=b'9' if figures >= 10u64.pow(WORD_DIGITS as u32 - 1) => return None,
            b'0'..=b'9' => {
                figures = figures * 10 + u64::from(byte - b'0');
                places += i64::from(has_point);
            }
            b'.' => has_point = true,
            b'e' | b'E' => {
                places -= i64::from(literal[at + 1..].parse::<i32>().ok()?);
                break;
            }
            _ => {}
        }
    }
    Some((
        figures,
        places.try_into().ok().filter(|&places| places > 0)?,
    ))
}

/// The simple p/q that a literal stands for, if it may be the way a program prints that float.
///
/// They differ by at most a unit of the last place or a step of a double, which is far below
/// 1/(2q²). So p/q is a convergent of the continued fraction (Legendre 1798).
pub(crate) fn printed_fraction(literal: &str) -> Option<(u64, u64)> {
    if literal.len() < *PRINTED_FIGURES.start() {
        return None;
    }
    let (figures, places) = short_decimal(literal)?;
    let count = figures.checked_ilog10()? as usize + 1;
    let is_printed = PRINTED_FIGURES.contains(&count) && places <= PRINTED_PLACES;
    // x = figures/unit, and a step of a double is 2^−shift.
    let (figures, unit) = (u128::from(figures), is_printed.then(|| 10u128.pow(places))?);
    let log = ((figures << u64::BITS) / unit).ilog2();
    let shift = (u64::BITS + f64::MANTISSA_DIGITS - 1).checked_sub(log)?;
    if figures % unit == 0 {
        return None;
    }
    // Each remainder of Euclid's algorithm is |figures·q − unit·p|.
    let ([mut p, mut q, mut error], mut earlier) = ([1, 0, unit], [0, 1, figures]);
    loop {
        let times = earlier[2] / error;
        let next = [
            earlier[0] + times * p,
            earlier[1] + times * q,
            earlier[2] - times * error,
        ];
        (earlier, [p, q, error]) = ([p, q, error], next);
        if q > SIMPLE.isqrt() || q * q * figures.max(unit) > SIMPLE * unit {
            return None;
        }
        if error <= q.max((q * unit) >> shift) {
            return Some((p as u64, q as u64));
        }
    }
}

/// The value of a literal that [`length`] has measured, digit for digit.
pub(crate) fn exact(literal: &str) -> Result<Rational> {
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
    let literal = floats(text).find(|literal| may_be_rounded(literal))?;
    Some(format!(
        "{} is taken as exact, but a program that prints floats may have rounded it; \
         if so, save the numbers as integers",
        quote(literal)
    ))
}

/// The note for the first literal in `text` whose [`value`] is that of a printed float.
pub(crate) fn fraction_note(text: &str) -> Option<String> {
    let (literal, (above, below)) =
        floats(text).find_map(|literal| Some((literal, printed_fraction(literal)?)))?;
    let below = if below == 1 {
        String::new()
    } else {
        format!("/{below}")
    };
    Some(format!(
        "{} looks like a printed float, so it is read as {above}{below}, and others like it in the \
         same way; a decimal of 20 figures or more is exact",
        quote(literal)
    ))
}

/// The literals in `text` that have a point or a signed exponent.
fn floats(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let sign = memchr::memchr3(b'.', b'+', b'-', rest.as_bytes())?;
            let head = rest[..sign].strip_suffix(['e', 'E']);
            if head.is_none() && rest.as_bytes()[sign] != b'.' {
                rest = &rest[sign + 1..];
                continue;
            }
            let digits = |c: char| c.is_ascii_digit();
            let start = head.unwrap_or(&rest[..sign]).trim_end_matches(digits).len();
            let end = start + length(&rest[start..], false, true);
            let literal = &rest[start..end];
            rest = &rest[end.max(sign + 1)..];
            if end > sign {
                return Some(literal);
            }
        }
    })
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
        length => return Err(bounded::too_long(length as f64)),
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
