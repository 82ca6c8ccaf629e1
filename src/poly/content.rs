//! The content and the primitive part of a polynomial over the integers.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::integer::gcd::{scalar_gcd, scalar_gcd_seconds};
use crate::ring::cost;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;

/// The gcd of the coefficients, which is not negative.
pub(crate) fn content(a: &[BigInt]) -> BigInt {
    gcd_of(a.iter())
}

/// The gcd of `values`. The cost is admitted, with that of dividing them by it.
pub(super) fn common_divisor<'a>(
    values: impl Iterator<Item = &'a BigInt> + Clone,
) -> Result<BigInt> {
    let sizes = values.clone().map(BigInt::bits).filter(|&bits| bits > 0);
    if let Some(least @ 65..) = sizes.clone().min() {
        let divisions = sizes.map(|bits| 2.0 * cost::division((bits - least) as f64, least as f64));
        Cost::time(scalar_gcd_seconds(least) + divisions.sum::<f64>())
            .admit(|| format!("a gcd of coefficients of {least} bits"))?;
    }
    Ok(gcd_of(values))
}

/// Starts from the smallest value, which is most often 1.
fn gcd_of<'a>(values: impl Iterator<Item = &'a BigInt> + Clone) -> BigInt {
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
