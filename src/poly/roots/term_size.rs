//! The size of the coefficient of xⁿ in P/Q, with Q(0) = 1, for the estimates that admit work.
//!
//! It is about ρⁿ·C(n + m, m), where 1/ρ is the least modulus of a root of Q, and m + 1 is the
//! highest multiplicity of a root of unity.

use std::f64::consts::{E, LOG10_2};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::growth::log2_radius;
use crate::integer::norms::{float, height};
use crate::poly::cyclotomic::{self, CyclotomicSplit};
use crate::poly::dense::reversed;
use crate::ring::{Integers, plain};
use crate::runtime::error::Result;
use crate::runtime::format;

/// Up to this size a crude bound serves, and the roots are not looked at.
pub(crate) const CRUDE_BITS: f64 = 2048.0;

/// The bits of `base` to the power `exponent`.
pub(crate) fn power_bits(base: &BigUint, exponent: &BigUint) -> f64 {
    match base.to_u64() {
        Some(0 | 1) => 1.0,
        Some(word) => libm::log2(word as f64) * float(exponent),
        None => base.bits() as f64 * float(exponent),
    }
}

/// A bound on the bits of the coefficients up to `position`, as if no signs cancelled.
pub(crate) fn crude_bits(numerator: &[BigInt], denominator: &[BigInt], position: &BigUint) -> f64 {
    let norm = |a: &[BigInt]| a.iter().map(BigInt::magnitude).sum::<BigUint>();
    power_bits(&norm(&denominator[1..]), position) + norm(numerator).bits() as f64
}

/// The decimal digits in `bits` bits, for a message.
pub(crate) fn digits(bits: f64) -> String {
    format::roughly((bits * LOG10_2).ceil())
}

#[derive(Debug)]
pub(crate) struct TermSize {
    /// log₂ ρ.
    growth: f64,
    start_bits: f64,
    /// Of the reciprocal polynomial of Q.
    pub roots_of_unity: CyclotomicSplit,
}

impl TermSize {
    /// For a quotient in lowest terms.
    pub fn new(numerator: &[BigInt], denominator: &[BigInt]) -> Result<Self> {
        let monic = reversed(denominator);
        let roots_of_unity = cyclotomic::split(&monic)?;
        // If ρ > 1 it is the radius of both, and is found sooner from the sparser.
        let weight = |a: &[BigInt]| plain::nonzero(&Integers, a).count();
        let sparser = std::cmp::min_by_key(&roots_of_unity.rest, &monic, |a| weight(a));
        Ok(Self {
            growth: log2_radius(sparser)?,
            start_bits: crude_bits(numerator, denominator, &BigUint::ZERO)
                + height(denominator) as f64,
            roots_of_unity,
        })
    }

    pub fn bits(&self, position: &BigUint) -> f64 {
        let exponential = match self.growth > 0.0 {
            true => self.growth * float(position),
            false => 0.0,
        };
        self.polynomial_bits(position) + exponential
    }

    /// The same without the factor ρⁿ. C(n + m, m) is below (e·(n + m)/m)ᵐ.
    pub fn polynomial_bits(&self, position: &BigUint) -> f64 {
        let multiplicities = self.roots_of_unity.factors.iter().map(|factor| factor.1);
        let degree = multiplicities.max().unwrap_or(1) - 1;
        let each = (position + degree).bits() as f64 - libm::log2(degree.max(1) as f64 / E);
        self.start_bits + degree as f64 * each
    }

    /// The digits at `position` for a message, even if their `bits` overflow a float.
    pub fn digits(&self, position: &BigUint, bits: f64) -> String {
        const SCALE: u32 = 40;
        if bits.is_finite() {
            return format!("about {}", digits(bits));
        }
        let each = self.growth * LOG10_2 * (1u64 << SCALE) as f64;
        format::integer(&((position * each as u64) >> SCALE).into())
    }
}
