//! A radius in fixed point with a bound on its error, and its decimal digits.

use num_bigint::BigUint;
use num_traits::One;

use crate::integer::norms::log2;
use crate::ring::Decimal;

/// The bits after the point of a [`Radius`].
pub(super) const POINT: u64 = 96;
/// A bound on the relative error that a few hundred roundings to [`POINT`] bits add.
pub(super) const ROUNDING: f64 = 1e-25;
/// The most significant digits that are printed.
const DIGITS: usize = 20;
/// A real number that is 0, or 1 and more.
#[derive(Clone, Debug)]
pub(crate) struct Radius {
    /// In units of 2^−[`POINT`].
    pub(super) value: BigUint,
    /// A bound on the relative error. Only integers have none.
    pub(super) error: f64,
}

impl Radius {
    pub fn exactly(value: BigUint) -> Self {
        Self {
            value: value << POINT,
            error: 0.0,
        }
    }

    /// Its logarithm, roughly; 0 for 0.
    pub fn log2(&self) -> f64 {
        (log2(&self.value.clone().into()) - POINT as f64).max(0.0)
    }

    /// The larger of the two.
    pub fn max(self, other: Self) -> Self {
        let (small, mut large) = match self.value < other.value {
            true => (self, other),
            false => (other, self),
        };
        // No error comes near 2⁻⁴⁰, so outside that margin the smaller one's error is irrelevant.
        if &small.value + (&small.value >> 40) >= large.value {
            large.error = large.error.max(small.error);
        }
        large
    }

    /// An integer in full; else 15 to [`DIGITS`] digits, off by less than one in the last place.
    pub fn to_decimal(&self) -> String {
        let digits_of = |value: BigUint| Decimal::from(value >> POINT).to_string();
        if self.error == 0.0 {
            return digits_of(self.value.clone());
        }
        let guard = DIGITS + 4;
        let all = digits_of(&self.value * 10u128.pow(guard as u32));
        let top: u128 = all[..guard].parse().unwrap_or_default();
        // Rounding takes half of the last place, and the error may take most of the other half.
        let spare = libm::log10(top as f64 * self.error / 0.4).ceil();
        let dropped = (spare as usize).max(guard - DIGITS);
        let mut digits = ((top / 10u128.pow(dropped as u32 - 1) + 5) / 10).to_string();
        let whole = all.len() + digits.len() + dropped - 2 * guard;
        digits.truncate(guard - dropped);
        if whole < digits.len() {
            format!("{}.{}", &digits[..whole], &digits[whole..])
        } else {
            format!("{}.{}e{}", &digits[..1], &digits[1..], whole - 1)
        }
    }

    /// The `degree`-th root, as a product of repeated square roots, one for each bit of 1/degree.
    pub(super) fn root(self, degree: usize) -> Self {
        if degree == 1 || self.value == BigUint::one() << POINT && self.error == 0.0 {
            return self;
        }
        let (mut value, mut factor, mut rest) = (BigUint::one() << POINT, self.value, 1);
        for _ in 0..POINT + 32 {
            (factor, rest) = (square_root(&factor), 2 * rest);
            if rest >= degree {
                (value, rest) = ((value * &factor) >> POINT, rest - degree);
            }
        }
        let error = self.error / (degree as f64 - 0.5) + ROUNDING;
        Self { value, error }
    }
}

/// The square root of a fixed-point number. Of a long one, only the leading bits matter.
pub(super) fn square_root(value: &BigUint) -> BigUint {
    let dropped = value.bits().saturating_sub(2 * POINT) / 2;
    ((value >> (2 * dropped)) << POINT).sqrt() << dropped
}
