//! The content and the primitive part of a polynomial over the integers.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::integer::gcd::scalar_gcd;

/// The gcd of the coefficients, which is not negative.
pub(crate) fn content(a: &[BigInt]) -> BigInt {
    common_divisor(a.iter())
}

/// From the smallest value on, which is most often 1.
pub(super) fn common_divisor<'a>(values: impl Iterator<Item = &'a BigInt> + Clone) -> BigInt {
    let nonzero = values.filter(|value| !value.is_zero());
    let smallest = nonzero.clone().min_by_key(|value| value.bits());
    let mut divisor = smallest.map_or(BigInt::ZERO, BigInt::abs);
    for value in nonzero {
        if divisor.is_one() {
            break;
        }
        divisor = scalar_gcd(value, &divisor);
    }
    divisor
}

/// `a` without its content, and with a positive leading coefficient.
pub(crate) fn primitive(a: &[BigInt]) -> Vec<BigInt> {
    let negative = a.last().is_some_and(BigInt::is_negative);
    divided(a, &if negative { -content(a) } else { content(a) })
}

pub(super) fn divided(a: &[BigInt], divisor: &BigInt) -> Vec<BigInt> {
    match divisor.is_one() {
        true => a.to_vec(),
        false => a.iter().map(|c| c / divisor).collect(),
    }
}
