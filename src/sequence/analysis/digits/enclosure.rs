//! A ball around a term: Fiduccia's algorithm (1985) in the ring of balls.
//!
//! It takes log n squarings modulo a polynomial of degree d, and each loses about log d digits.

use std::f64::consts::LOG10_2;

use num_bigint::{BigInt, BigUint};
use num_traits::FromPrimitive;

use super::scaled_term::ScaledTerm;
use crate::poly::Polynomial;
use crate::poly::quotient::{Quotient, ROUNDED_DEGREE};
use crate::ring::power::element_power;
use crate::ring::{Ball, Balls, LIMB_DIGITS, Ring, Semiring};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::format;
use crate::sequence::generating_function::GeneratingFunction;

/// The squarings from which the loss of all is estimated.
const TRIAL_SQUARINGS: u64 = 12;

/// A ball around a term, and how many digits of xⁿ were right. If those were enough and the ball is
/// still wide, something cancels.
pub(super) struct Enclosure {
    pub ball: Ball,
    pub accuracy: f64,
}

impl ScaledTerm {
    /// The value, computed with this many `digits`.
    pub fn enclose(&self, digits: f64) -> Result<Enclosure> {
        let ring = Balls::new(digits as usize);
        let (series, root) = self.balanced(&ring)?;
        let weights = x_power(&ring, &series, &self.position)?;
        let terms = series.terms(&ring, weights.len())?;
        let term = ring.dot(weights.iter().zip(&terms));
        let scale = element_power(&ring, &root, &self.position)?;
        let scale = ring.mul(&scale, &ring.reciprocal(self.divisor.magnitude()));
        Ok(Enclosure {
            ball: ring.mul(&term, &scale),
            accuracy: Ball::accuracy(&weights),
        })
    }

    /// About how many digits [`ScaledTerm::enclose`] loses. Each squaring loses about the same number,
    /// so a few of them tell.
    pub fn loss(&self) -> Result<f64> {
        let squarings = self.squarings();
        if self.order() <= ROUNDED_DEGREE {
            return Ok(squarings as f64);
        }
        let tried = squarings.min(TRIAL_SQUARINGS);
        let exponent = &self.position >> (squarings - tried);
        // A guess for roots that lie well apart.
        let mut digits = 40.0 + 3.0 * tried as f64 * libm::log10(self.order() as f64);
        loop {
            self.cost(digits).admit(|| self.describe(digits))?;
            let ring = Balls::new(digits as usize);
            let weights = x_power(&ring, &self.balanced(&ring)?.0, &exponent)?;
            let accuracy = Ball::accuracy(&weights);
            if accuracy > 0.0 {
                let lost = (ring.digits() - accuracy).max(0.0) / tried.max(1) as f64;
                return Ok(lost.max(LOG10_2) * squarings as f64);
            }
            digits *= 2.0;
        }
    }

    /// The cost of [`ScaledTerm::enclose`].
    pub fn cost(&self, digits: f64) -> Cost {
        let (order, limbs) = (self.order() as f64, digits / LIMB_DIGITS as f64 + 2.0);
        let product = WORD_OP * (1000.0 + limbs * (2.0 * limbs).min(120.0));
        let products = if self.order() <= ROUNDED_DEGREE {
            order * (order + 1.0) / 2.0
        } else {
            6.0 * order
        };
        Cost {
            bytes: order * (1200.0 + 400.0 * limbs),
            seconds: (self.squarings() + 4) as f64 * products * product,
        }
    }

    /// The subject of a refusal to work with this many `digits`.
    pub fn describe(&self, digits: f64) -> String {
        let (digits, order) = (format::roughly(digits.ceil()), self.order());
        format!("a proof in intervals of {digits} digits, for a recurrence of order {order},")
    }

    /// The squarings that come after xᵏ has outgrown the order.
    fn squarings(&self) -> u64 {
        let free = self.order().max(1).ilog2().into();
        self.position.bits().saturating_sub(free)
    }

    /// The sequence a(n)/rⁿ, and r, which is near the largest root. Polynomials in x then have
    /// coefficients of like size, and lose little by sharing one exponent in a product.
    fn balanced(&self, ring: &Balls) -> Result<(GeneratingFunction<Balls>, Ball)> {
        let (mut root, mut inverse) = (ring.one(), ring.one());
        if self.order() > ROUNDED_DEGREE {
            let log = -self.growth()? * LOG10_2 / LIMB_DIGITS as f64;
            let exponent = log.floor() - 1.0;
            let mantissa = libm::pow(10.0, (log - exponent) * LIMB_DIGITS as f64);
            let mantissa = BigInt::from_f64(mantissa).unwrap_or(1.into());
            let exponent = BigInt::from(exponent as i64);
            root = ring.reciprocal(mantissa.magnitude()).shifted(&-&exponent);
            inverse = ring.embed(&mantissa).shifted(&exponent);
        }
        let scaled = |coefficients: &[BigInt]| {
            let powers = std::iter::successors(Some(ring.one()), |a| Some(ring.mul(a, &inverse)));
            let pairs = coefficients.iter().zip(powers);
            pairs
                .map(|(c, power)| ring.mul(&ring.embed(c), &power))
                .collect()
        };
        let (top, bottom) = (&self.series.numerator, &self.series.denominator);
        Ok((
            GeneratingFunction::new(ring, scaled(top), scaled(bottom)),
            root,
        ))
    }
}

fn x_power(
    ring: &Balls,
    series: &GeneratingFunction<Balls>,
    exponent: &BigUint,
) -> Result<Polynomial<Balls>> {
    Quotient::new(ring, &series.characteristic(ring))?.x_power(exponent)
}
