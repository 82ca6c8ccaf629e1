//! Consecutive terms of a generating function, by steps or by blocks.

use std::collections::VecDeque;

use super::definition::Fraction;
use crate::poly;
use crate::poly::Polynomial;
use crate::ring::{Ring, plain};
use crate::runtime::error::Result;

/// Terms without end. After an error, it must not be asked again.
pub(super) type Stream<T> = Box<dyn Iterator<Item = Result<T>> + Send + Sync>;

/// Long division of the series, a term at a time: one product for each nonzero coefficient.
pub(super) struct Steps<R: Ring> {
    ring: R,
    /// The signature's nonzero coefficients, with their places.
    signature: Vec<(usize, R::Element)>,
    /// The numerator of the terms to come.
    numerator: VecDeque<R::Element>,
}

impl<R: Ring> Steps<R> {
    pub fn new(ring: &R, fraction: Fraction<R>) -> Self {
        let lags = plain::nonzero(ring, &fraction.denominator[1..]);
        let signature = lags.map(|(i, c)| (i, ring.neg(c))).collect();
        let order = fraction.order();
        let mut numerator = VecDeque::from(fraction.numerator);
        numerator.resize(order, ring.zero());
        Self {
            ring: ring.clone(),
            signature,
            numerator,
        }
    }
}

impl<R: Ring> Iterator for Steps<R> {
    type Item = R::Element;

    fn next(&mut self) -> Option<R::Element> {
        self.numerator.push_back(self.ring.zero());
        let term = self.numerator.pop_front()?;
        for (i, c) in &self.signature {
            self.ring.add_product(&mut self.numerator[*i], c, &term);
        }
        Some(term)
    }
}

/// The same division, as many terms at a time as the order: two fast products for each block.
pub(super) struct Blocks<R: Ring> {
    ring: R,
    fraction: Fraction<R>,
    /// A block's worth of 1/denominator.
    inverse: Polynomial<R>,
    block: Polynomial<R>,
    used: usize,
}

impl<R: Ring> Blocks<R> {
    pub fn new(ring: &R, fraction: Fraction<R>) -> Result<Self> {
        let inverse = poly::inverse_series(ring, &fraction.denominator, fraction.order().max(1))?;
        let mut blocks = Self {
            ring: ring.clone(),
            fraction,
            inverse,
            block: Vec::new(),
            used: 0,
        };
        // The first block is made here, so that skipping its terms cannot skip an error.
        blocks.refill().map(|()| blocks)
    }

    fn refill(&mut self) -> Result<()> {
        let Self {
            ring,
            fraction,
            inverse,
            block,
            ..
        } = self;
        if !block.is_empty() {
            // The block's product with the denominator is the numerator, and an excess to cancel.
            let excess = poly::mul(ring, block, &fraction.denominator)?.split_off(block.len());
            fraction.numerator = excess.iter().map(|c| ring.neg(c)).collect();
        }
        *block = poly::mul_low(ring, &fraction.numerator, inverse, inverse.len())?;
        self.used = 0;
        Ok(())
    }
}

impl<R: Ring> Iterator for Blocks<R> {
    type Item = Result<R::Element>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.used == self.block.len()
            && let Err(error) = self.refill()
        {
            return Some(Err(error));
        }
        self.used += 1;
        Some(Ok(self.block[self.used - 1].clone()))
    }
}
