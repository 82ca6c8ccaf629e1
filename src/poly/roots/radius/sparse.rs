//! The radius of a polynomial of high degree and few terms, whose roots crowd the unit circle.
//!
//! With y = eᶻ, the nearest root is the leftmost zero of F(z) = Σ cₖ·eᵏᶻ. Squares of the plane are
//! shown to be free of zeros or quartered, the leftmost first, until a tiny one holds a zero
//! (Weyl 1924). Each square takes one sine and one exponential a term.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::{PI, SQRT_2};

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, One, ToPrimitive};

use super::value::{POINT, Radius};
use crate::poly::roots::bounds::terms;
use crate::runtime::cost::WORD_OP;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;

/// Coordinates are integers in this unit, so that k times an angle wraps round exactly.
const UNIT: f64 = PI / (1u64 << 63) as f64;
/// Half the side of the smallest square: about the noise of `f64`.
const FINEST: i64 = 32;
/// The most terms that the polynomial may have.
const MAX_TERMS: usize = 1_000;
const SECONDS_PER_TERM: f64 = 40.0 * WORD_OP;
/// The fixed budget: 10⁸ terms are evaluated.
const FUEL_SECONDS: f64 = 1e8 * SECONDS_PER_TERM;
/// The squares that are paid for at once.
const BATCH: usize = 256;
/// The most squares that may wait.
const MAX_SQUARES: usize = 1 << 20;
/// The error that still leaves 14 digits after the point.
const MAX_ERROR: f64 = 3.9e-15;

/// Nothing if the search is too long, or `f64` too coarse for the zero.
pub(super) fn radius(denominator: &[BigInt]) -> Result<Option<Radius>> {
    let floats = terms(denominator).map(|(k, c)| Some((k as i64, f64::from(c.to_i32()?))));
    let terms: Option<Vec<_>> = floats.take(MAX_TERMS + 1).collect();
    let Some(terms) = terms.filter(|terms| terms.len() <= MAX_TERMS) else {
        return Ok(None);
    };
    // The first square has real parts from −π to 0, and conjugates spare the lower half plane.
    let beyond = terms
        .iter()
        .map(|&(k, c)| c.abs() * libm::exp(-PI * k as f64));
    if beyond.sum::<f64>() > 0.5 {
        return Ok(None);
    }
    // Each is its left edge, half its side, and the angle of its centre.
    let mut squares = BinaryHeap::from([Reverse((i64::MIN, 1i64 << 62, 1i64 << 62))]);
    let mut fuel = Fuel::new("proving the growth rate", FUEL_SECONDS);
    for round in 0.. {
        let Some(Reverse((left, half, angle))) = squares.pop() else {
            break;
        };
        if round % BATCH == 0 && !fuel.affords((BATCH * terms.len()) as f64 * SECONDS_PER_TERM)? {
            break;
        }
        let taylor = Taylor::new(&terms, left + half, angle, half as f64 * UNIT);
        if taylor.excludes_zero() {
            continue;
        }
        if half <= FINEST {
            return Ok(taylor.enclosure(-(left + half) as f64 * UNIT));
        }
        if squares.len() > MAX_SQUARES {
            break;
        }
        for left in [left, left + half] {
            let angles = [angle - half / 2, angle + half / 2];
            squares.extend(angles.map(|angle| Reverse((left, half / 2, angle))));
        }
    }
    Ok(None)
}

/// F in a square: at distance w from the centre it is F₀ + F₁·w, up to `noise` + `curvature`·|w|².
struct Taylor {
    half: f64,
    /// |F₀|.
    value: f64,
    /// |F₁|.
    slope: f64,
    noise: f64,
    curvature: f64,
}

impl Taylor {
    /// It holds to a distance of 10⁻¹² at least. It trusts `exp` and `sin_cos` to two ulps.
    fn new(terms: &[(i64, f64)], real: i64, angle: i64, half: f64) -> Self {
        let reach = half.max(1e-12);
        let (mut value, mut slope) = ([1.0, 0.0], [0.0, 0.0]);
        let (mut noise, mut curvature) = (0.0, 0.0);
        for &(whole, c) in terms {
            let k = whole as f64;
            let exponent = k * (real as f64 * UNIT);
            let largest = c.abs() * libm::exp(exponent + k * reach) * (1.0 + 1e-6);
            if k * reach > 1.0 {
                // The term turns too fast for a tangent to help.
                noise += largest;
                continue;
            }
            let size = c * libm::exp(exponent);
            let (sin, cos) = libm::sincos(whole.wrapping_mul(angle) as f64 * UNIT);
            value = [value[0] + size * cos, value[1] + size * sin];
            slope = [slope[0] + k * size * cos, slope[1] + k * size * sin];
            // In ulps: the exponent, the angle, the functions and products, and then the sum.
            let ulps = largest * (2.0 * exponent.abs() + 10.0) + value[0].abs() + value[1].abs();
            // The slope's own rounding, over the distance, is less than this again.
            noise += (ulps + largest * k * reach * 2e3) * f64::EPSILON;
            curvature += largest * k * k / 2.0;
        }
        Self {
            half,
            value: libm::hypot(value[0], value[1]),
            slope: libm::hypot(slope[0], slope[1]),
            noise,
            curvature,
        }
    }

    fn excludes_zero(&self) -> bool {
        let corner = self.half * SQRT_2;
        self.value > 1.001 * (self.noise + (self.slope + self.curvature * corner) * corner)
    }

    /// The radius, if this is the leftmost square not excluded, and its centre is at −`depth`.
    /// By Rouché's theorem a zero lies within any distance at which F₁·w outweighs all the rest.
    fn enclosure(&self, depth: f64) -> Option<Radius> {
        let rest = self.value + self.noise;
        let distance = 1.1 * rest / self.slope;
        let holds_zero = self.curvature * distance * distance < 0.05 * rest;
        // The logarithm of the radius lies from depth − distance to depth + half.
        let middle = depth + (self.half - distance) / 2.0;
        let error = (self.half + distance) / 2.0 + 6.0 * f64::EPSILON * depth;
        let above_one = BigUint::from_f64(libm::expm1(middle).max(0.0) * 2f64.powi(POINT as i32))?;
        let value = above_one + (BigUint::one() << POINT);
        (holds_zero && error * libm::exp(middle) <= MAX_ERROR).then_some(Radius {
            value,
            error,
            signs: &[],
        })
    }
}
