//! The value of a word that may be a fraction: `0.1`, `2/3`, `70%`, `1//2`, `Fraction(1, 2)`.

use std::ops::Range;

use num_bigint::BigInt;
use num_integer::Integer;

use crate::integer::rational::Rational;
use crate::parse::expr::bounded::Bounded;
use crate::parse::expr::{literal, number};
use crate::parse::text::markup;
use crate::runtime::error::{Error, ErrorKind, Result};

/// The value of a word that needs no grammar: a literal, a percentage, or a quotient of two
/// integers as Python, Julia or anyone writes it.
pub(crate) fn plain(word: &str) -> Option<Result<Rational>> {
    let signed = |word: &str| match word.strip_prefix('-') {
        Some(size) => literal::value(size).map(|size| -size),
        None => literal::value(word),
    };
    let is_literal =
        |word: &str| literal::has_small_exponent(word.strip_prefix('-').unwrap_or(word));
    if is_literal(word) {
        let short = short_decimal(word).map(Ok);
        return short.or_else(|| Some(signed(word).and_then(number::admitted)));
    }
    let call = markup::quotient_call(word).filter(|(length, _)| *length == word.len());
    let (above, below) = (word.split_once("//").or_else(|| word.split_once('/')))
        .or_else(|| Some((word.strip_suffix('%')?, "100")))
        .or_else(|| call.map(|(_, parts)| parts.into()))
        .filter(|&(above, below)| is_literal(above) && is_literal(below))?;
    if let (Ok(above), Ok(below @ 1..)) = (above.parse::<i64>(), below.parse::<i64>()) {
        let common = above.gcd(&below);
        let (above, below) = ((above / common).into(), (below / common).into());
        return Some(Ok(Rational::new_raw(above, below)));
    }
    let quotient = || number::admitted(signed(above)?.times(&signed(below)?.reciprocal()?)?);
    Some(quotient())
}

/// The value of a literal with decimal places, if machine words can cancel it.
fn short_decimal(word: &str) -> Option<Rational> {
    let (above, below) = literal::printed_fraction(word).or_else(|| {
        let (figures, places) = literal::short_decimal(word)?;
        let unit = 10u64.checked_pow(places)?;
        let common = figures.gcd(&unit);
        Some((figures / common, unit / common))
    })?;
    let size = BigInt::from(above);
    let above = if word.starts_with('-') { -size } else { size };
    Some(Rational::new_raw(above, below.into()))
}

/// The value of the expression at `place`, if `refusal` of it as an integer had no other cause.
pub(crate) fn expression(text: &str, place: Range<usize>, refusal: Error) -> Result<Rational> {
    if refusal.kind() != ErrorKind::BadInput || text[place.clone()].contains("..") {
        return Err(refusal);
    }
    number::fraction(&text[..place.end], place.start)
}
