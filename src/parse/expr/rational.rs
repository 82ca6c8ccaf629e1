//! Exact fractions of bounded size: the values of subexpressions.

use std::f64::consts::{LOG2_10, LOG10_2};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::integer::norms::{float, log2};
use crate::ring::power::element_power;
use crate::ring::{Integers, Semiring};
use crate::runtime::error::{Error, Result};
use crate::runtime::limits::MAX_DIGITS;
use crate::runtime::{format, progress};

/// The bits of the largest number, 10^MAX_DIGITS − 1.
pub(crate) const MAX_BITS: u64 = (MAX_DIGITS as f64 * LOG2_10) as u64 + 1;
/// A subexpression may be larger than the result, as in `10^1000000 - 1` or `a*b/c`.
const WORKING_BITS: u64 = 2 * MAX_BITS;
/// Above this size, num-bigint's quadratic gcd costs more than it saves.
const GCD_BITS: u64 = 1 << 12;

/// A fraction with a positive denominator, which is 1 exactly when the value is an integer.
#[derive(Clone, Debug)]
pub(crate) struct Rational {
    numerator: BigInt,
    denominator: BigInt,
}

impl From<BigInt> for Rational {
    fn from(numerator: BigInt) -> Self {
        let denominator = BigInt::one();
        Self {
            numerator,
            denominator,
        }
    }
}

impl Rational {
    fn new(numerator: BigInt, denominator: BigInt) -> Self {
        if denominator.is_one() {
            return numerator.into();
        }
        let (quotient, remainder) = numerator.div_rem(&denominator);
        if remainder.is_zero() {
            return quotient.into();
        }
        if denominator.bits() > GCD_BITS {
            return Self {
                numerator,
                denominator,
            };
        }
        let common = remainder.gcd(&denominator);
        let (numerator, denominator) = (numerator / &common, denominator / &common);
        Self {
            numerator,
            denominator,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub fn bits(&self) -> u64 {
        self.numerator.bits() + self.denominator.bits()
    }

    pub fn into_integer(self) -> Option<BigInt> {
        self.denominator.is_one().then_some(self.numerator)
    }

    /// The numerator and the denominator.
    pub fn into_parts(self) -> (BigInt, BigInt) {
        (self.numerator, self.denominator)
    }

    pub fn negative(mut self) -> Self {
        self.numerator = -self.numerator;
        self
    }

    pub fn reciprocal(self) -> Result<Self> {
        if self.is_zero() {
            return Err(division_by_zero());
        }
        let numerator = self.denominator * self.numerator.signum();
        let denominator = self.numerator.abs();
        Ok(Self {
            numerator,
            denominator,
        })
    }

    pub fn plus(self, other: &Self) -> Result<Self> {
        if self.denominator == other.denominator {
            return Ok(Self::new(
                self.numerator + &other.numerator,
                self.denominator,
            ));
        }
        let numerator = product(&self.numerator, &other.denominator)?
            + product(&other.numerator, &self.denominator)?;
        Ok(Self::new(
            numerator,
            product(&self.denominator, &other.denominator)?,
        ))
    }

    pub fn times(self, other: &Self) -> Result<Self> {
        let numerator = product(&self.numerator, &other.numerator)?;
        Ok(Self::new(
            numerator,
            product(&self.denominator, &other.denominator)?,
        ))
    }

    pub fn power(self, exponent: &BigInt) -> Result<Self> {
        let base = if exponent.is_negative() {
            self.reciprocal()?
        } else {
            self
        };
        let exponent = exponent.abs();
        let numerator = power(&base.numerator, &exponent)?;
        let denominator = power(&base.denominator, &exponent).map_err(|_| {
            Error::bad_input("this power is a tiny fraction, and the value must be an integer")
        })?;
        Ok(Self {
            numerator,
            denominator,
        })
    }
}

/// `a · b`, unless it is too large.
pub(crate) fn product(a: &BigInt, b: &BigInt) -> Result<BigInt> {
    let bits = a.bits() + b.bits();
    if bits > WORKING_BITS {
        return Err(too_long(bits as f64 * LOG10_2));
    }
    if bits > GCD_BITS {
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
    let bits = log2(base) * float(exponent);
    if bits > WORKING_BITS as f64 {
        return Err(too_long(bits * LOG10_2));
    }
    progress::checkpoint()?;
    element_power(&Integers, base, exponent.magnitude())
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
