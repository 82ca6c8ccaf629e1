//! Between a sequence of fractions and the integers that it is scaled to: if term k is multiplied
//! by ρᵏ, so is each root by ρ.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::integer::gcd::scalar_gcd;
use crate::integer::rational::Rational;
use crate::poly::{content, dilated, reversed};
use crate::ring::{Integers, plain};

/// If each coefficient is longer, no common factor is looked for.
const MAX_CONTENT_BITS: u64 = 1 << 16;

/// In lowest terms, by a gcd that is fast for long numbers too.
pub(super) fn fraction(numerator: &BigInt, denominator: &BigInt) -> Rational {
    if denominator.is_one() {
        return numerator.clone().into();
    }
    let common = scalar_gcd(numerator, denominator) * denominator.signum();
    Rational::new_raw(numerator / &common, denominator / &common)
}

/// Each value at position k, over `divisor`·`ratio`ᵏ.
pub(super) fn fractions(values: &[BigInt], divisor: &BigInt, ratio: &BigInt) -> Vec<Rational> {
    let mut below = divisor.clone();
    let next = |value| {
        let quotient = fraction(value, &below);
        below *= ratio;
        quotient
    };
    values.iter().map(next).collect()
}

/// Each value that is not zero, with its position k, over `ratio`ᵏ.
pub(super) fn nonzero_fractions(values: &[BigInt], ratio: &BigInt) -> Vec<(usize, Rational)> {
    let (mut below, mut reached) = (BigInt::one(), 0);
    let next = |(k, value): (usize, &BigInt)| {
        below *= ratio.pow((k - std::mem::replace(&mut reached, k)) as u32);
        (k, fraction(value, &below))
    };
    plain::nonzero(&Integers, values).map(next).collect()
}

/// The monic polynomial whose roots are those of a monic `f`, over `ratio`.
pub(super) fn monic(f: &[BigInt], ratio: &BigInt) -> Vec<Rational> {
    let mut coefficients = fractions(&reversed(f), &BigInt::one(), ratio);
    coefficients.reverse();
    coefficients
}

/// `divisor`ᵈ·f(x/`divisor`), for d + 1 coefficients.
pub(super) fn compress(f: &[BigInt], divisor: &BigInt) -> Vec<BigInt> {
    let mut coefficients = dilated(&Integers, &reversed(f), divisor);
    coefficients.reverse();
    coefficients
}

/// A common factor of a nonzero `f`, which is its content unless that takes long, with the sign of
/// `like`; and `f` divided by it.
pub(super) fn split_content(f: &[BigInt], like: Option<&BigInt>) -> (BigInt, Vec<BigInt>) {
    let sign = if like.is_some_and(BigInt::is_negative) {
        -1
    } else {
        1
    };
    let mut nonzero = f.iter().filter(|c| !c.is_zero());
    let is_slow = nonzero.clone().count() > 1 && nonzero.all(|c| c.bits() > MAX_CONTENT_BITS);
    let common = if is_slow { BigInt::one() } else { content(f) } * sign;
    let rest = f.iter().map(|c| c / &common).collect();
    (common, rest)
}

/// About the room that these coefficients take in print, in bits.
pub(super) fn length(a: &[BigInt]) -> u64 {
    let terms = a.iter().filter(|c| !c.is_zero());
    terms.map(|c| c.bits() + 16).sum()
}

/// The bits of the numerator and the denominator.
pub(super) fn size(value: &Rational) -> u64 {
    value.numer().bits() + value.denom().bits()
}
