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
pub(super) const MAX_BITS: u64 = (MAX_DIGITS as f64 * LOG2_10) as u64 + 1;
/// A subexpression may be larger than the result, as in `10^1000000 - 1` or `a*b/c`.
const WORKING_BITS: u64 = 2 * MAX_BITS;
/// Above this size, num-bigint's quadratic gcd costs more than it saves.
const GCD_BITS: u64 = 1 << 12;

/// A fraction with a positive denominator, which is 1 exactly when the value is an integer.
#[derive(Clone, Debug)]
pub(super) struct Rational {
    top: BigInt,
    bottom: BigInt,
}

impl From<BigInt> for Rational {
    fn from(top: BigInt) -> Self {
        let bottom = BigInt::one();
        Self { top, bottom }
    }
}

impl Rational {
    fn new(top: BigInt, bottom: BigInt) -> Self {
        if bottom.is_one() {
            return top.into();
        }
        let (quotient, remainder) = top.div_rem(&bottom);
        if remainder.is_zero() {
            return quotient.into();
        }
        if bottom.bits() > GCD_BITS {
            return Self { top, bottom };
        }
        let common = remainder.gcd(&bottom);
        let (top, bottom) = (top / &common, bottom / &common);
        Self { top, bottom }
    }

    pub fn is_zero(&self) -> bool {
        self.top.is_zero()
    }

    pub fn bits(&self) -> u64 {
        self.top.bits() + self.bottom.bits()
    }

    pub fn into_integer(self) -> Option<BigInt> {
        self.bottom.is_one().then_some(self.top)
    }

    /// The numerator and the denominator.
    pub fn into_parts(self) -> (BigInt, BigInt) {
        (self.top, self.bottom)
    }

    pub fn negative(mut self) -> Self {
        self.top = -self.top;
        self
    }

    pub fn reciprocal(self) -> Result<Self> {
        if self.is_zero() {
            return Err(Error::bad_input("this divides by zero"));
        }
        let top = self.bottom * self.top.signum();
        let bottom = self.top.abs();
        Ok(Self { top, bottom })
    }

    pub fn plus(self, other: &Self) -> Result<Self> {
        if self.bottom == other.bottom {
            return Ok(Self::new(self.top + &other.top, self.bottom));
        }
        let top = product(&self.top, &other.bottom)? + product(&other.top, &self.bottom)?;
        Ok(Self::new(top, product(&self.bottom, &other.bottom)?))
    }

    pub fn times(self, other: &Self) -> Result<Self> {
        let top = product(&self.top, &other.top)?;
        Ok(Self::new(top, product(&self.bottom, &other.bottom)?))
    }

    pub fn power(self, exponent: &BigInt) -> Result<Self> {
        let base = if exponent.is_negative() {
            self.reciprocal()?
        } else {
            self
        };
        let exponent = exponent.abs();
        let top = power(&base.top, &exponent)?;
        let bottom = power(&base.bottom, &exponent).map_err(|_| {
            Error::bad_input("this power is a tiny fraction, and the value must be an integer")
        })?;
        Ok(Self { top, bottom })
    }
}

/// `a · b`, unless it is too large.
pub(super) fn product(a: &BigInt, b: &BigInt) -> Result<BigInt> {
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
pub(super) fn power(base: &BigInt, exponent: &BigInt) -> Result<BigInt> {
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
pub(super) fn admit_digits(value: &BigInt) -> Result<()> {
    let bound = || power(&BigInt::from(10), &MAX_DIGITS.into());
    if value.bits() > MAX_BITS || (value.bits() == MAX_BITS && value.abs() >= bound()?) {
        return Err(too_long(
            (log2(value) * LOG10_2).floor().max(MAX_DIGITS as f64) + 1.0,
        ));
    }
    Ok(())
}

/// The refusal of a number of so many `digits`.
pub(super) fn too_long(digits: f64) -> Error {
    let about = if digits.is_finite() { "about " } else { "" };
    Error::limit(format!(
        "this number has {about}{} digits, and the limit is {MAX_DIGITS}; use a smaller one",
        format::roughly(digits)
    ))
}
