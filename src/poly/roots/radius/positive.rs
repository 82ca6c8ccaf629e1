//! The radius of 1 − g(y) when no coefficient of g is negative, as in every game.
//!
//! Then |g(y)| ≤ g(|y|), so the positive solution of g(y) = 1 is a root of least modulus (Cauchy
//! 1829). Bisection finds it in about 80 evaluations of g, of O(t·log n) products for t terms.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use super::value::{POINT, ROUNDING, Radius};
use crate::poly::roots::bounds::{attains_cauchy_bound, terms};
use crate::ring::cost;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::progress;

/// Bisection takes a step for each bit of the coefficients, so longer ones go elsewhere.
const MAX_BITS: u64 = 512;
/// The bits of the root that are found.
const ACCURACY: u64 = 72;

/// Nothing unless D(y) or D(−y) has that shape.
pub(super) fn radius(denominator: &[BigInt]) -> Result<Option<Radius>> {
    let terms: Vec<_> = terms(denominator)
        .map(|(k, c)| (k, c.magnitude()))
        .collect();
    let norm: BigUint = terms.iter().map(|term| term.1).sum();
    if !attains_cauchy_bound(denominator) || norm.bits() > MAX_BITS {
        return Ok(None);
    }
    // yᵏ comes out low by less than k < 2³² units, so g comes out low by less than 2^−POINT. As
    // g(ty) ≤ t·g(y) for t ≤ 1, that moves the root by no larger a share.
    let point = norm.bits() + 32 + POINT;
    let gap = denominator.len() / terms.len();
    let products = (ACCURACY + norm.bits()) as usize * terms.len() * (2 + 2 * gap.ilog2() as usize);
    Cost::time(cost::products(products, point, point))
        .admit(|| "proving the growth rate".into())?;
    let one = BigUint::one() << point;
    let reaches_one = |y: &BigUint| {
        let (mut sum, mut power, mut exponent) = (BigUint::ZERO, one.clone(), 0);
        for &(k, c) in &terms {
            power = times_power(power, y, k - exponent, point);
            (sum, exponent) = (sum + c * &power, k);
            if sum >= one || power.is_zero() {
                break;
            }
        }
        sum >= one
    };
    let (mut low, mut high) = (BigUint::ZERO, one.clone());
    while &high - &low > &high >> ACCURACY {
        progress::checkpoint()?;
        let middle = (&low + &high) >> 1;
        match reaches_one(&middle) {
            true => high = middle,
            false => low = middle,
        }
    }
    Ok(Some(Radius {
        value: (one << POINT) / high,
        error: 0.5f64.powi(ACCURACY as i32) + ROUNDING,
        signs: &[],
    }))
}

/// `value`·yᵏ in fixed point, rounded down at each product.
fn times_power(mut value: BigUint, y: &BigUint, mut k: usize, point: u64) -> BigUint {
    let mut square = y.clone();
    while k > 1 {
        if k % 2 == 1 {
            value = (value * &square) >> point;
        }
        (square, k) = ((&square * &square) >> point, k / 2);
    }
    (value * square) >> point
}
