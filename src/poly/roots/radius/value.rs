//! A radius in fixed point with a bound on its error, and its decimal digits.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use crate::integer::gcd::scalar_gcd;
use crate::integer::norms::log2;
use crate::integer::rational::Fraction;
use crate::ring::{Ball, Balls, Decimal, Ring, Semiring};

/// The bits after the point of a [`Radius`].
pub(super) const POINT: u64 = 96;
/// A bound on the relative error that a few hundred roundings to [`POINT`] bits add.
pub(super) const ROUNDING: f64 = 1e-25;
/// The most significant digits that are printed.
const DIGITS: usize = 20;
/// A number with more zeros after the point is written with an exponent.
const MAX_ZEROS: i64 = 4;

/// A real number that is 0, or 1 and more.
#[derive(Clone, Debug)]
pub(crate) struct Radius {
    /// In units of 2^−[`POINT`].
    pub(super) value: BigUint,
    /// A bound on the relative error. Only integers have none.
    pub(super) error: f64,
    /// If one simple root is proven larger than all others, the signs that it may have. No other
    /// real root is within a share of 2^−[`Radius::ALONE_BITS`] of the radius times such a sign.
    pub signs: &'static [i64],
}

impl Radius {
    pub const ALONE_BITS: u32 = 64;

    pub fn exactly(value: BigUint) -> Self {
        Self {
            value: value << POINT,
            error: 0.0,
            signs: &[],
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

    /// Bounds from below and from above, in the units of the value.
    fn bounds(&self) -> [BigUint; 2] {
        let margin = match self.error {
            0.0 => BigUint::ZERO,
            error => (&self.value >> (-libm::log2(error) - 1.0) as u64) + 1u8,
        };
        [&self.value - &margin, &self.value + margin]
    }

    /// Whether it is proven to be less than the other.
    pub fn is_below(&self, other: &Self) -> bool {
        self.bounds()[1] < other.bounds()[0]
    }

    /// Whether both are proven equal, if the difference of their squares has this `degree` at
    /// most. It is an algebraic integer whose conjugates are below 2R², for the larger radius R. So
    /// it is 0, or at least (2R²)^(1 − degree).
    pub fn is_equal(&self, other: &Self, degree: usize) -> bool {
        let ([a, b], [c, d]) = (self.bounds(), other.bounds());
        let (low, high) = (a.min(c).pow(2), b.max(d).pow(2));
        let bits = |square: BigUint| log2(&square.into()) - 2.0 * POINT as f64;
        bits(&high - low) + (degree - 1) as f64 * (bits(high) + 1.0) < -1.0
    }

    /// A point near it.
    pub fn to_ball(&self, ring: &Balls) -> Ball {
        let unit = ring.reciprocal(&(BigUint::one() << POINT));
        ring.mul(&ring.embed(&self.value.clone().into()), &unit)
            .center()
    }

    /// The radius over a positive `divisor`. An exact one is an integer or a fraction; any other
    /// has 15 to [`DIGITS`] digits, off by less than one in the last place.
    pub fn to_text(&self, divisor: &BigInt) -> String {
        let value = BigInt::from(self.value.clone());
        if self.error == 0.0 {
            let (whole, common) = (&value >> POINT, scalar_gcd(&(&value >> POINT), divisor));
            let [top, bottom] = [&whole, divisor].map(|part| Decimal::from(part / &common));
            return Fraction::from_lowest_terms(top, bottom).to_string();
        }
        let guard = DIGITS + 4;
        let places = guard + divisor.bits().div_ceil(3) as usize;
        let all = (value * BigInt::from(10).pow(places as u32) / divisor) >> POINT;
        let all = Decimal::from(all).to_string();
        let top: u128 = all[..guard].parse().unwrap_or_default();
        // Rounding takes half of the last place, and the error may take most of the other half.
        let spare = libm::log10(top as f64 * self.error / 0.4).ceil();
        let count = DIGITS.min(guard - spare as usize);
        significant(&all, count, &-BigInt::from(places))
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
        Self {
            value,
            error,
            signs: &[],
        }
    }
}

/// `digits`·10^`exponent`, rounded to a `count` of digits that is less than they have.
pub(crate) fn significant(digits: &str, count: usize, exponent: &BigInt) -> String {
    let top: u128 = digits[..=count].parse().unwrap_or_default();
    let mut kept = ((top + 5) / 10).to_string();
    // The digits before the point, with one more if the rounding carried.
    let whole = exponent + digits.len() + kept.len() - count;
    kept.truncate(count);
    match whole
        .to_i64()
        .filter(|whole| (-MAX_ZEROS..count as i64).contains(whole))
    {
        Some(whole @ 1..) => format!("{}.{}", &kept[..whole as usize], &kept[whole as usize..]),
        Some(zeros) => format!("0.{}{kept}", "0".repeat(-zeros as usize)),
        None => format!("{}.{}e{}", &kept[..1], &kept[1..], whole - 1),
    }
}

/// The square root of a fixed-point number. Of a long one, only the leading bits matter.
pub(super) fn square_root(value: &BigUint) -> BigUint {
    let dropped = value.bits().saturating_sub(2 * POINT) / 2;
    ((value >> (2 * dropped)) << POINT).sqrt() << dropped
}
