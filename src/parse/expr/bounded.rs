//! Arithmetic on integers and fractions of bounded size: the values of subexpressions.

use std::f64::consts::{LOG2_10, LOG10_2};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::integer::gcd::{scalar_gcd, scalar_gcd_seconds};
use crate::integer::norms::{float, log2};
use crate::integer::rational::Rational;
use crate::ring::power::element_power;
use crate::ring::{Integers, Semiring};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::limits::{MAX_DIGITS, MAX_ORDER, order_too_high};
use crate::runtime::{format, progress};

/// The bits of the largest number, 10^MAX_DIGITS − 1.
pub(crate) const MAX_BITS: u64 = (MAX_DIGITS as f64 * LOG2_10) as u64 + 1;
/// A subexpression may be larger than the result, as in `10^1000000 - 1` or `a*b/c`.
const WORKING_BITS: u64 = 2 * MAX_BITS;
/// Work on longer numbers than this is priced, and can be cancelled.
const LONG_BITS: u64 = 1 << 12;

/// `numerator`/`denominator` in lowest terms. The denominator must be positive.
pub(crate) fn fraction(numerator: BigInt, denominator: BigInt) -> Result<Rational> {
    if denominator.is_one() {
        return Ok(numerator.into());
    }
    let (quotient, remainder) = numerator.div_rem(&denominator);
    if remainder.is_zero() {
        return Ok(quotient.into());
    }
    let common = gcd(&remainder, &denominator)?;
    Ok(Rational::new_raw(numerator / &common, denominator / common))
}

/// The gcd, unless it takes too long.
pub(crate) fn gcd(a: &BigInt, b: &BigInt) -> Result<BigInt> {
    if let (Some(a), Some(b)) = (a.magnitude().to_u64(), b.magnitude().to_u64()) {
        return Ok(a.gcd(&b).into());
    }
    let bits = a.bits().min(b.bits());
    if bits > LONG_BITS {
        Cost::time(scalar_gcd_seconds(bits))
            .admit(|| "bringing a fraction to lowest terms".into())?;
    }
    Ok(scalar_gcd(a, b))
}

/// The arithmetic of [`Rational`], refused where a value would grow too long.
pub(crate) trait Bounded: Sized {
    fn bits(&self) -> u64;
    fn into_integer(self) -> Option<BigInt>;
    fn reciprocal(&self) -> Result<Self>;
    fn plus(&self, other: &Self) -> Result<Self>;
    fn times(&self, other: &Self) -> Result<Self>;
    fn power(&self, exponent: &BigInt) -> Result<Self>;
}

impl Bounded for Rational {
    fn bits(&self) -> u64 {
        self.numer().bits() + self.denom().bits()
    }

    fn into_integer(self) -> Option<BigInt> {
        self.is_integer().then(|| self.into_raw().0)
    }

    fn reciprocal(&self) -> Result<Self> {
        if self.is_zero() {
            return Err(division_by_zero());
        }
        Ok(self.recip())
    }

    fn plus(&self, other: &Self) -> Result<Self> {
        if self.denom() == other.denom() {
            return fraction(self.numer() + other.numer(), self.denom().clone());
        }
        let numerator =
            product(self.numer(), other.denom())? + product(other.numer(), self.denom())?;
        fraction(numerator, product(self.denom(), other.denom())?)
    }

    fn times(&self, other: &Self) -> Result<Self> {
        let numerator = product(self.numer(), other.numer())?;
        fraction(numerator, product(self.denom(), other.denom())?)
    }

    fn power(&self, exponent: &BigInt) -> Result<Self> {
        if exponent.is_negative() {
            return self.reciprocal()?.power(&-exponent);
        }
        let numerator = power(self.numer(), exponent)?;
        let denominator = power(self.denom(), exponent).map_err(|_| {
            Error::bad_input("this power is no integer, and too small to write as a fraction")
        })?;
        Ok(Self::new_raw(numerator, denominator))
    }
}

/// `a · b`, unless it is too large.
pub(crate) fn product(a: &BigInt, b: &BigInt) -> Result<BigInt> {
    let bits = a.bits() + b.bits();
    admit_bits(bits as f64)?;
    if bits > LONG_BITS {
        progress::checkpoint()?;
    }
    Ok(Integers.mul(a, b))
}

/// `base` to an `exponent` ≥ 0, unless it is too large.
pub(crate) fn power(base: &BigInt, exponent: &BigInt) -> Result<BigInt> {
    if exponent.is_zero() {
        return Ok(BigInt::one());
    }
    if base.bits() <= 1 {
        return Ok(if exponent.is_odd() {
            base.clone()
        } else {
            base.abs()
        });
    }
    admit_bits(log2(base) * float(exponent))?;
    progress::checkpoint()?;
    element_power(&Integers, base, exponent.magnitude())
}

/// Refuses a value on the way to a result, if it has so many `bits`.
pub(crate) fn admit_bits(bits: f64) -> Result<()> {
    if bits > WORKING_BITS as f64 {
        return Err(too_long(bits * LOG10_2));
    }
    Ok(())
}

/// Multiplies `ratio` by what it lacks for `denominator` to divide its power `exponent` ≥ 1.
pub(crate) fn cover(ratio: &mut BigInt, exponent: usize, denominator: &BigInt) -> Result<()> {
    // No higher power has more in common with the denominator.
    let power = power(ratio, &(exponent as u64).min(denominator.bits()).into())?;
    *ratio *= denominator / gcd(denominator, &power)?;
    Ok(())
}

/// Refuses an integer of more than [`MAX_DIGITS`].
pub(crate) fn admit_digits(value: &BigInt) -> Result<()> {
    let bound = || power(&BigInt::from(10), &MAX_DIGITS.into());
    if value.bits() > MAX_BITS || (value.bits() == MAX_BITS && value.abs() >= bound()?) {
        return Err(too_long(
            (log2(value) * LOG10_2).floor().max(MAX_DIGITS as f64) + 1.0,
        ));
    }
    Ok(())
}

/// A lag, a period or a number of values, unless it is too high an order.
pub(crate) fn order(value: &BigInt) -> Result<usize> {
    let order = value.to_usize().filter(|&order| order <= MAX_ORDER);
    order.ok_or_else(|| order_too_high(format::integer(value)))
}

/// The refusal of a number of so many `digits`.
pub(crate) fn too_long(digits: f64) -> Error {
    let about = if digits.is_finite() { "about " } else { "" };
    Error::limit(format!(
        "this number has {about}{} digits, and the limit is {MAX_DIGITS}; use a smaller one",
        format::roughly(digits)
    ))
}

pub(crate) fn division_by_zero() -> Error {
    Error::bad_input("this divides by zero")
}
