//! Decimal places from an enclosure in fixed point, whose precision rises until it is narrow.

use std::f64::consts::LOG2_10;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Signed;

use super::problem::{Problem, rational_inverse};
use crate::integer::norms::height;
use crate::integer::rational::{Places, Rational};
use crate::matrix::fixed_point::FixedPoint;
use crate::ring::power::element_power;
use crate::ring::{Integers, Semiring, cost};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// An enclosure is this many bits narrower than the last place, so that a value which it cannot
/// round is as a rule a tie, or tends to one.
const GUARD_BITS: u64 = 40;
/// The bits beyond those that the first try is expected to lose.
const SPARE_BITS: u64 = 16;

/// Values in units of 2^−`precision`, none further than `radius` from its midpoint.
struct Values {
    midpoints: Vec<BigInt>,
    radius: BigUint,
    precision: u64,
}

impl Problem<'_> {
    /// The text of each value, or `None` if it is too near a tie.
    pub fn places(&self, places: Places) -> Result<Vec<Option<String>>> {
        let wanted = (places.0 as f64 * LOG2_10) as u64 + 1 + GUARD_BITS;
        let values = self.enclose(wanted)?;
        let bits = height(&values.midpoints) as f64;
        let (count, each) = (
            self.len() as f64,
            cost::radix_conversion(bits) / cost::product(bits, bits),
        );
        cost::on_integers(bits, bits, count * (2.0 + each), 3.0 * count)
            .admit(|| format!("{} values of {} places", self.len(), places.0))?;
        let unit = element_power(&Integers, &10.into(), &places.0.into())?;
        let radius = Integers.mul(&values.radius.into(), &unit);
        // To the nearest, and ties away from zero. It never falls as its argument rises.
        let rounded = |x: BigInt| x.signum() * (((x.abs() >> (values.precision - 1)) + 1u8) >> 1u8);
        let text = |midpoint: &BigInt| {
            progress::checkpoint()?;
            let midpoint = Integers.mul(midpoint, &unit);
            let (low, high) = (rounded(&midpoint - &radius), rounded(midpoint + &radius));
            Ok((low == high).then(|| places.text(&low.into())))
        };
        values.midpoints.iter().map(text).collect()
    }

    /// The values to within 2^−`wanted`.
    fn enclose(&self, wanted: u64) -> Result<Values> {
        let parts = self.parts(self.matrix, &rational_inverse)?;
        let exponent_bits = self.first.bits().max(self.last.bits());
        let size_bits = u64::from(self.matrix.size().ilog2()) + 1;
        let magnitude = |x: &Rational| (x.numer().bits() + 1).saturating_sub(x.denom().bits());
        let vector_bits = self.vector.into_iter().flatten().map(magnitude).max();
        let vector_bits = size_bits + vector_bits.unwrap_or(0);
        // In a sum V is a block of M. It is made so small that all n of it hardly add to the norm.
        let shift = if self.is_sum() {
            exponent_bits + vector_bits
        } else {
            0
        };
        let mut precision = wanted + shift + exponent_bits + size_bits + vector_bits + SPARE_BITS;
        'tries: loop {
            let fixed = |x: &Rational, bits: u64| (x.numer() << bits).div_floor(x.denom());
            let mut sum = Values {
                midpoints: vec![BigInt::ZERO; self.len()],
                radius: BigUint::ZERO,
                precision: precision - shift,
            };
            let count = self
                .matrix
                .entries()
                .iter()
                .filter(|x| x.numer().bits() > 0)
                .count();
            let held = (count + 2 * self.len()) as f64;
            cost::on_integers(precision as f64, 64.0, 10.0 * held, held).admit(|| {
                format!(
                    "a matrix of {} rows to {precision} bits",
                    self.matrix.size()
                )
            })?;
            for part in &parts {
                let (entry, in_v) = (|x: &_| fixed(x, precision), |x: &_| fixed(x, sum.precision));
                let fixed_point = FixedPoint {
                    action: &self.action(&part.base, &entry, &in_v),
                    precision,
                    sums_columns: self.is_transposed,
                };
                for (n, is_subtracted) in &part.exponents {
                    let Some(term) = fixed_point.power(n)? else {
                        precision *= 2;
                        continue 'tries;
                    };
                    sum.radius += term.radius;
                    for (sum, midpoint) in sum.midpoints.iter_mut().zip(term.midpoints) {
                        *sum += if *is_subtracted { -midpoint } else { midpoint };
                    }
                }
            }
            match (sum.radius.bits() + wanted).checked_sub(sum.precision) {
                None | Some(0) => return Ok(sum),
                Some(missing) => precision += missing + SPARE_BITS,
            }
        }
    }
}
