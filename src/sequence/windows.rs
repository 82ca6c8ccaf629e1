//! Many terms of one sequence: a table of powers of x, so that a term costs a product for each
//! byte of its position instead of one for each bit.

use super::orbit::Orbit;
use crate::algebra::poly::Poly;
use crate::ring::Ring;
use crate::runtime::error::Result;

const PLACES: usize = size_of::<u64>();
const DIGITS: usize = 256;
/// The products that making the table takes.
pub(super) const ENTRIES: usize = PLACES * DIGITS;

/// x^(digit·256^place) for each digit and place of a 64-bit position.
#[derive(Debug)]
pub(super) struct Windows<R: Ring> {
    powers: Vec<Poly<R>>,
    /// Enough terms to read off a product that has been shifted by the lowest digit.
    terms: Poly<R>,
}

impl<R: Ring> Windows<R> {
    pub fn new(orbit: &Orbit<R>) -> Result<Self> {
        let quotient = &orbit.quotient;
        let mut powers = Vec::with_capacity(ENTRIES);
        let mut base = quotient.x_power(&DIGITS.into())?;
        for _ in 1..PLACES {
            let mut power = quotient.one()?;
            for _ in 0..DIGITS {
                let next = quotient.mul(&power, &base)?;
                powers.push(std::mem::replace(&mut power, next));
            }
            base = power;
        }
        Ok(Self {
            powers,
            terms: orbit.first_terms(DIGITS + quotient.degree())?,
        })
    }

    pub fn term(&self, ring: &R, orbit: &Orbit<R>, position: u64) -> Result<R::Element> {
        let [lowest, second, higher @ ..] = position.to_le_bytes().map(usize::from);
        let mut power = self.powers[second].clone();
        for (place, digit) in (1..).zip(higher).filter(|&(_, digit)| digit > 0) {
            power = orbit
                .quotient
                .mul(&power, &self.powers[place * DIGITS + digit])?;
        }
        Ok(ring.dot(power.iter().zip(&self.terms[lowest..])))
    }
}
