//! Many terms of one sequence, from a table of the companion matrix to the powers j·256ᵏ.
//!
//! At order d, a term costs d² products for each byte of its position, where Fiduccia's algorithm
//! takes a squaring for each bit. This is fixed-base windowing (Brickell, Gordon, McCurley and
//! Wilson, 1992).

use super::fiduccia::Fiduccia;
use crate::poly::Polynomial;
use crate::ring::Ring;
use crate::runtime::error::Result;

/// The bytes of a position but the lowest, which is looked up among the first terms.
const PLACES: usize = size_of::<u64>() - 1;
const DIGITS: usize = 256;
/// The matrices in a table.
pub(crate) const MATRICES: usize = PLACES * DIGITS;

/// For each digit and place, the matrix that moves a window of terms that far.
#[derive(Debug)]
pub(crate) struct PowerTable<R: Ring> {
    order: usize,
    /// Row i of the jump by e is xᵉ⁺ⁱ modulo the polynomial.
    jumps: Vec<R::Element>,
    terms: Polynomial<R>,
}

impl<R: Ring> PowerTable<R> {
    pub fn new(fiduccia: &Fiduccia<R>) -> Result<Self> {
        let (quotient, order) = (&fiduccia.quotient, fiduccia.quotient.degree());
        let mut jumps = Vec::with_capacity(MATRICES * order * order);
        let mut base = quotient.x_power(&DIGITS.into())?;
        for _ in 0..PLACES {
            let mut power = quotient.one()?;
            for _ in 0..DIGITS {
                let mut row = power.clone();
                for _ in 0..order {
                    jumps.extend_from_slice(&row);
                    row = quotient.times_x(row)?;
                }
                power = quotient.mul(&power, &base)?;
            }
            base = power;
        }
        Ok(Self {
            order,
            jumps,
            terms: fiduccia.first_terms(DIGITS + 2 * order)?,
        })
    }

    pub fn term(&self, ring: &R, position: u64) -> R::Element {
        // A constant order unrolls the products, which halves their time.
        match self.order {
            0 => ring.zero(),
            2 => self.term_of_order(ring, position, 2),
            3 => self.term_of_order(ring, position, 3),
            4 => self.term_of_order(ring, position, 4),
            order => self.term_of_order(ring, position, order),
        }
    }

    #[inline(always)]
    fn term_of_order(&self, ring: &R, position: u64, order: usize) -> R::Element {
        let [lowest, digits @ .., highest] = position.to_le_bytes().map(usize::from);
        let jump = |place: usize, digit: usize| {
            &self.jumps[(place * DIGITS + digit) * order * order..][..order * order]
        };
        // The upper half is room for the next window.
        let mut both = self.terms[lowest..lowest + 2 * order].to_vec();
        let (mut window, mut next) = both.split_at_mut(order);
        for (place, digit) in digits
            .into_iter()
            .enumerate()
            .filter(|&(_, digit)| digit > 0)
        {
            for (term, row) in next[..order]
                .iter_mut()
                .zip(jump(place, digit).chunks_exact(order))
            {
                *term = ring.short_dot(row, &window[..order]);
            }
            std::mem::swap(&mut window, &mut next);
        }
        ring.short_dot(&jump(PLACES - 1, highest)[..order], &window[..order])
    }
}
