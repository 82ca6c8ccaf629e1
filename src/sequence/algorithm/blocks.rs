//! The division of P by Q, n ≥ d terms at a time at order d: a block is P·(1/Q) modulo xⁿ.
//!
//! Two products of polynomials give a block, so a term costs O(log d) operations (Shoup 1991).

use crate::poly::{self, Polynomial};
use crate::ring::Ring;
use crate::runtime::error::Result;
use crate::sequence::generating_function::GeneratingFunction;

/// A shorter block spends much of its time on setting up its products.
pub(crate) const MIN_LEN: usize = 768;

pub(crate) struct Blocks<R: Ring> {
    ring: R,
    /// The terms from the start of the block on.
    series: GeneratingFunction<R>,
    /// 1/Q modulo xⁿ.
    inverse: Polynomial<R>,
    block: Polynomial<R>,
    used: usize,
}

impl<R: Ring> Blocks<R> {
    /// The first block is made at once, so that skipping its terms cannot skip an error.
    pub fn new(ring: &R, series: GeneratingFunction<R>) -> Result<Self> {
        let inverse = poly::inverse_series(ring, &series.denominator, series.order().max(MIN_LEN))?;
        Ok(Self {
            ring: ring.clone(),
            block: poly::mul_low(ring, &series.numerator, &inverse, inverse.len())?,
            series,
            inverse,
            used: 0,
        })
    }

    fn next_term(&mut self) -> Result<R::Element> {
        let (ring, len) = (&self.ring, self.block.len());
        if self.used == len {
            self.series = self.series.after(ring, &self.block)?;
            self.block = poly::mul_low(ring, &self.series.numerator, &self.inverse, len)?;
            self.used = 0;
        }
        self.used += 1;
        Ok(self.block[self.used - 1].clone())
    }
}

impl<R: Ring> Iterator for Blocks<R> {
    type Item = Result<R::Element>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_term())
    }
}
