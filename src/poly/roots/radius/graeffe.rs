//! The radius by root squaring (Graeffe 1837), in fixed point with a running bound on the error.
//!
//! After j squarings, the crudest bounds on the radius are 2ʲ times as sharp, so about 80 products
//! of polynomials suffice. No root is told from another: repeated, clustered and complex ones need
//! no care.

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use super::value::{POINT, Radius, square_root};
use crate::integer::norms::log2;
use crate::poly;
use crate::poly::roots::bounds::{SQUARING_SECONDS_PER_BIT, graeffe_step, log2_lower_bound};
use crate::ring::{Integers, Semiring};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;

/// The precision of the first attempt; each later one has twice as much.
const FIRST_PRECISION: u64 = 512;
/// The most bits of coefficients in one squaring.
const MAX_STEP_BITS: u64 = 1 << 28;
/// The fixed budget: squarings of 2³¹ bits of coefficients in all.
const FUEL_SECONDS: f64 = (1u64 << 31) as f64 * SQUARING_SECONDS_PER_BIT;
/// The radius is found to this many bits.
const ACCURACY: i32 = 72;
/// The bits of the error that are carried along; those below are dropped with the noise.
const ERROR_BITS: u64 = 24;
/// A root that leads by 2⁻⁸ after so many squarings led by more than 2⁻⁶¹ at first.
const LEAD_SQUARINGS: usize = 52;
/// The power sums that [`Iterate::excess`] looks at.
const POWER_SUMS: usize = 32;

/// Nothing if the proof takes more than its fixed budget.
pub(super) fn radius(denominator: &[BigInt]) -> Result<Option<Radius>> {
    let degree = denominator.len() - 1;
    let shift = log2_lower_bound(denominator, 0).max(0.0) as u64;
    let mut precision = FIRST_PRECISION;
    let mut fuel = Fuel::new("proving the growth rate", FUEL_SECONDS);
    'attempts: loop {
        // T(y) = D(y/2^shift). Coefficient k loses k·shift bits, so many round to 0.
        let scaled = denominator.iter().zip(0..).map(|(c, k)| (c, k * shift));
        let size = |(c, cut): (&BigInt, u64)| (c.bits() + precision).saturating_sub(cut);
        if scaled.clone().map(size).sum::<u64>() > MAX_STEP_BITS {
            return Ok(None);
        }
        let coefficients = scaled.map(|(c, cut)| toward_zero(&(c << precision), cut));
        let mut iterate = Iterate {
            coefficients: poly::trimmed(&Integers, coefficients.collect()),
            point: precision,
            error: denominator.len().into(),
        };
        precision *= 2;
        let (mut scales, mut has_leader) = (Vec::new(), false);
        while !iterate.has_converged(degree, scales.len()) {
            scales.push(iterate.rescale());
            let bits = iterate.coefficients.len() as u64 * iterate.norm().bits();
            if bits > MAX_STEP_BITS || !fuel.affords(bits as f64 * SQUARING_SECONDS_PER_BIT)? {
                return Ok(None);
            }
            Cost::memory(4.0 * bits as f64)
                .admit(|| format!("the growth rate at order {degree}"))?;
            if !iterate.step()? {
                continue 'attempts;
            }
            has_leader |= scales.len() <= LEAD_SQUARINGS && iterate.has_leader();
        }
        let unwind = |inner, scale| (square_root(&inner) << POINT) / scale;
        let value = scales.iter().rev().fold(BigUint::one() << POINT, unwind);
        return Ok(Some(Radius {
            value: value << shift,
            error: 0.5f64.powi(ACCURACY),
            signs: if has_leader { &[1, -1] } else { &[] },
        }));
    }
}

/// A polynomial T with constant term 1, known up to an error.
struct Iterate {
    /// In units of 2^−`point`.
    coefficients: Vec<BigInt>,
    point: u64,
    /// A bound on the sum of the errors of all coefficients, dropped ones too, in the same units.
    error: BigUint,
}

impl Iterate {
    /// ‖T‖, the sum of the coefficients' magnitudes.
    fn norm(&self) -> BigUint {
        self.coefficients.iter().map(BigInt::magnitude).sum()
    }

    /// Whether the radius a of T, after this many squarings, is so near 1 that its root is 1 to
    /// [`ACCURACY`] bits. Cauchy's bound is a ≤ ‖T‖, and 3/2 ≤ ‖T‖ ≤ (1 + a)ⁿ gives a ≥ 1/(4n).
    fn has_converged(&self, degree: usize, squarings: usize) -> bool {
        let norm = self.norm();
        let above = (&norm + &self.error).bits().saturating_sub(self.point);
        let spread = (above as f64).max(libm::log2(4.0 * degree as f64));
        norm >= &self.error + (BigUint::from(3u8) << (self.point - 1))
            && spread <= 2f64.powi(squarings as i32 - ACCURACY)
    }

    /// Whether one α is above 1 + 2⁻⁸ in modulus, and all others below 1. By Rouché's theorem that
    /// is so if the linear term outweighs all the rest by 1 + 2⁻⁷.
    fn has_leader(&self) -> bool {
        self.coefficients.get(1).is_some_and(|linear| {
            let rest = self.norm() - linear.magnitude() + 2u8 * &self.error;
            *linear.magnitude() > &rest + (&rest >> 7)
        })
    }

    /// Replaces T(y) by T(y)·T(−y) as a polynomial in y². False if the error has swamped it.
    fn step(&mut self) -> Result<bool> {
        let error = (2u8 * self.norm() + &self.error) * &self.error;
        let dropped = self.point.max(error.bits().saturating_sub(ERROR_BITS));
        // A radius that was scaled below 1 by mistake ends here too, as each step costs a bit.
        let Some(point @ 64..) = (2 * self.point).checked_sub(dropped) else {
            return Ok(false);
        };
        let square = graeffe_step(&self.coefficients)?;
        let rounded = square.iter().map(|c| toward_zero(c, dropped));
        self.error = (error >> dropped) + 1u8 + square.len();
        (self.coefficients, self.point) = (poly::trimmed(&Integers, rounded.collect()), point);
        Ok(true)
    }

    /// Replaces T(y) by T(σy), for a σ ≤ 1 that leaves the radius a little above 1: any more would
    /// swell the norm, and with it the error. Returns σ, with [`POINT`] bits after the point.
    fn rescale(&mut self) -> BigUint {
        let excess = self.excess().min(64.0);
        if excess < 0.02 {
            return BigUint::one() << POINT;
        }
        let mantissa = (65536.0 * libm::exp2(0.01 - excess.fract())) as u32;
        let exponent = 16 + excess as u64;
        // σᵏ is off by k < 2³² units at most, so a coefficient is off by less than 2 in the end.
        let point = self.norm().bits() + 32;
        let mut power = BigInt::one() << point;
        for c in &mut self.coefficients {
            *c = toward_zero(&Integers.mul(c, &power), point);
            power = (power * mantissa) >> exponent;
        }
        self.error += 2 * self.coefficients.len();
        self.coefficients = poly::trimmed(&Integers, std::mem::take(&mut self.coefficients));
        BigUint::from(mantissa) << (POINT - exponent)
    }

    /// About a lower bound on log₂ of the radius: a k-th power sum is at most n·aᵏ. Only speed
    /// depends on it.
    fn excess(&self) -> f64 {
        let point = self.point.min(FIRST_PRECISION);
        let leading = self.coefficients.iter().skip(1).take(POWER_SUMS);
        let c: Vec<BigInt> = leading.map(|c| c >> (self.point - point)).collect();
        let mut sums: Vec<BigInt> = Vec::new();
        for (own, k) in c.iter().zip(1u32..) {
            let earlier = Integers.dot(c.iter().zip(sums.iter().rev())) >> point;
            sums.push(-(earlier + own * k));
        }
        let unit = point as f64 + libm::log2(self.coefficients.len() as f64);
        let bounds = sums
            .iter()
            .zip(1..)
            .map(|(s, k)| (log2(s) - unit) / k as f64);
        bounds.fold(log2_lower_bound(&self.coefficients, self.point), f64::max)
    }
}

/// `value`/2^`bits`, rounded towards zero, so that small negative values vanish too.
fn toward_zero(value: &BigInt, bits: u64) -> BigInt {
    BigInt::from_biguint(value.sign(), value.magnitude() >> bits)
}
