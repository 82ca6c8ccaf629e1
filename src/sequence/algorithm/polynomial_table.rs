//! Many terms of one sequence of high order, from a table of x to the powers j·256ᵏ modulo the
//! characteristic polynomial.
//!
//! A term costs a product modulo that polynomial for each byte of its position but the lowest two,
//! where the Bostan–Mori algorithm takes a step for each bit. This is fixed-base windowing
//! (Brickell, Gordon, McCurley and Wilson, 1992).

use super::fiduccia::Fiduccia;
use crate::poly::quotient::Quotient;
use crate::poly::{self, Polynomial};
use crate::ring::Ring;
use crate::runtime::error::Result;
use crate::runtime::progress;

/// The low bits of a position are looked up among the first terms.
pub(crate) const LOW_BITS: u64 = 16;
const PLACES: usize = (u64::BITS as usize - LOW_BITS as usize) / 8;
const DIGITS: usize = 256;
/// The polynomials in a table.
pub(crate) const POLYNOMIALS: usize = PLACES * DIGITS;

pub(crate) struct PolynomialTable<R: Ring> {
    quotient: Quotient<R>,
    /// By place, and then by digit.
    powers: Vec<Polynomial<R>>,
    terms: Polynomial<R>,
}

impl<R: Ring> PolynomialTable<R> {
    pub fn new(fiduccia: &Fiduccia<R>) -> Result<Self> {
        let quotient = fiduccia.quotient.clone();
        let mut powers = Vec::with_capacity(POLYNOMIALS);
        let mut base = quotient.x_power(&(1u64 << LOW_BITS).into())?;
        for _ in 0..PLACES {
            let mut power = quotient.one()?;
            for _ in 0..DIGITS {
                // A clone has none of the spare room of a product.
                powers.push(power.clone());
                power = quotient.mul(&power, &base)?;
                progress::checkpoint()?;
            }
            base = power;
        }
        Ok(Self {
            terms: fiduccia.first_terms((1 << LOW_BITS) + 2 * quotient.degree())?,
            quotient,
            powers,
        })
    }

    /// If xᵉ ≡ Σ uᵢxⁱ, then a(e + r) = Σ uᵢ·a(i + r). So the last product needs no reduction.
    pub fn term(&self, ring: &R, position: u64) -> Result<R::Element> {
        let digits = (position >> LOW_BITS).to_le_bytes().map(usize::from);
        let mut power = vec![ring.one()];
        for (place, digit) in digits.into_iter().enumerate().filter(|digit| digit.1 > 0) {
            let reduced = match power.len() > self.quotient.degree() {
                true => self.quotient.reduce(power)?,
                false => power,
            };
            power = poly::mul(ring, &reduced, &self.powers[place * DIGITS + digit])?;
        }
        let low = (position % (1 << LOW_BITS)) as usize;
        Ok(ring.dot(power.iter().zip(&self.terms[low..])))
    }
}
