//! A sum of terms x, rounded to K decimal places.
//!
//! A ball around x·10ᴷ gives the answer unless it holds a tie. No precision helps if the terms tend
//! to that tie, as 1/2 + 3⁻ⁿ does. Then the limit is subtracted exactly, and the sign of what is
//! left decides: a ball shows that at any size, as its precision is relative.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use super::proof::{MANY_DIGITS, Proof};
use super::scaled_term::ScaledTerm;
use crate::integer::rational::{Places, Scale};
use crate::ring::power::element_power;
use crate::ring::{Ball, Decimal, Decimals, Integers, Semiring};
use crate::runtime::error::Result;

/// A constant explains a tie if it lies within 2 to the minus this of it.
const NEAR_BITS: u64 = 20;
/// A value may have this many more digits than were planned for.
const SPARE_DIGITS: f64 = 8.0;

/// What a ball shows.
enum Rounding {
    Rounded(Decimal),
    /// The value has about this many digits before the point.
    Longer(f64),
}

impl Proof<'_> {
    /// The integer nearest to the sum times 10^`places`, with ties away from zero.
    pub fn rounded(&mut self, places: Places) -> Result<Decimal> {
        self.places = places.0;
        let mut count = places.0.min(MANY_DIGITS) as f64;
        loop {
            match self.decide(count as usize, |proof, ball| proof.read(ball, count))? {
                Rounding::Rounded(integer) => return Ok(integer),
                Rounding::Longer(digits) => count = digits,
            }
            Places::admit_digits(count)?;
        }
    }

    /// What a `ball` shows that was made for so many digits, `count`.
    fn read(&mut self, ball: &Ball, count: f64) -> Result<Option<Rounding>> {
        let ends = match Places::ends(ball) {
            Some([low, high]) if low == high => return Ok(Some(Rounding::Rounded(low))),
            ends => ends,
        };
        let digits = ball.log10();
        if digits > count + SPARE_DIGITS {
            // A ball around zero may be far larger than its value.
            let is_known = ball.sign().is_some() || digits < MANY_DIGITS as f64;
            return Ok(is_known.then_some(Rounding::Longer(digits)));
        }
        let Some([low, high]) = ends else {
            return Ok(None);
        };
        let mut next = Decimals.one();
        Decimals.add_assign(&mut next, &low);
        let side = if next == high {
            self.side_of_tie(&low)?
        } else {
            None
        };
        Ok(side.map(|side| match side {
            Ordering::Less => Rounding::Rounded(low),
            Ordering::Equal if low.is_negative() => Rounding::Rounded(low),
            _ => Rounding::Rounded(high),
        }))
    }

    /// How the value compares with `low` + 1/2, if constants in the terms add up to about that.
    fn side_of_tie(&mut self, low: &Decimal) -> Result<Option<Ordering>> {
        let unit = element_power(&Integers, &10.into(), &self.places.into())? * 2u8;
        let (mut top, mut bottom) = (-(low.to_bigint() * 2u8 + 1u8), unit.clone());
        let mut terms = self.terms.clone();
        for term in &mut terms {
            let (numerator, denominator) = term.take_constant()?.into_raw();
            top = Integers.mul(&top, &denominator) + Integers.mul(&numerator, &bottom);
            bottom = Integers.mul(&bottom, &denominator);
        }
        if top.bits() > 0 && top.bits() + unit.bits() + NEAR_BITS > bottom.bits() {
            return Ok(None);
        }
        terms.push(ScaledTerm::power(
            top,
            BigInt::one(),
            BigUint::ZERO,
            Scale::of_divisor(bottom),
        )?);
        self.sign_of(terms)
    }
}
