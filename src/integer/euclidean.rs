//! What fractions need of the integers, in either radix.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use super::gcd::scalar_gcd;
use crate::ring::{BARRETT_BITS, Decimal, Decimals, Exact, Integers, Reciprocal, Semiring};
use crate::runtime::error::Result;
use crate::runtime::progress::{self, POLL};

/// From this size on, a gcd can be cancelled.
const LONG_GCD_BITS: u64 = 1 << 20;

/// A numerator and a denominator.
pub(crate) type Parts<R> = [<R as Semiring>::Element; 2];

pub(crate) trait Euclidean: Exact + Copy {
    fn is_negative(&self, a: &Self::Element) -> bool;
    /// Changes the sign, and copies no limbs.
    fn negate(&self, a: &mut Self::Element);
    /// q and r with `a` = q·b + r and |r| < b, for a positive `b`.
    fn div_rem(
        &self,
        a: &Self::Element,
        b: &Self::Element,
    ) -> Result<(Self::Element, Self::Element)>;
    fn gcd(&self, a: &Self::Element, b: &Self::Element) -> Result<Self::Element>;
    fn of_decimal(&self, a: Decimal) -> Result<Self::Element>;
}

impl Euclidean for Decimals {
    fn is_negative(&self, a: &Decimal) -> bool {
        a.is_negative()
    }

    fn negate(&self, a: &mut Decimal) {
        a.negate();
    }

    fn div_rem(&self, a: &Decimal, b: &Decimal) -> Result<(Decimal, Decimal)> {
        Ok(a.div_rem(b))
    }

    fn gcd(&self, a: &Decimal, b: &Decimal) -> Result<Decimal> {
        a.gcd(b, &progress::advance)
    }

    fn of_decimal(&self, a: Decimal) -> Result<Decimal> {
        Ok(a)
    }
}

impl Euclidean for Integers {
    fn is_negative(&self, a: &BigInt) -> bool {
        a.is_negative()
    }

    fn negate(&self, a: &mut BigInt) {
        *a = -std::mem::take(a);
    }

    fn div_rem(&self, a: &BigInt, b: &BigInt) -> Result<(BigInt, BigInt)> {
        let places = a.bits().saturating_sub(b.bits());
        match places.min(b.bits()) < BARRETT_BITS {
            true => Ok(a.div_rem(b)),
            false => Reciprocal::new(self, b, places as usize / 64 + 1, POLL)?.divide(a, b, POLL),
        }
    }

    fn gcd(&self, a: &BigInt, b: &BigInt) -> Result<BigInt> {
        if a.bits().min(b.bits()) < LONG_GCD_BITS {
            return Ok(scalar_gcd(a, b));
        }
        let [a, b] = [a, b].map(Decimal::try_from_bigint);
        Decimals.gcd(&a?, &b?)?.try_to_bigint()
    }

    fn of_decimal(&self, a: Decimal) -> Result<BigInt> {
        a.try_to_bigint()
    }
}
