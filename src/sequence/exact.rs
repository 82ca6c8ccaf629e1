//! Exact terms and sums.

use std::ops::RangeInclusive;

use num_bigint::BigInt;

use super::Recurrence;
use super::source::Scope;
use crate::algebra::quotient::Quotient;
use crate::ring::{Decimal, Integers, Ring};
use crate::runtime::error::{Error, Result};

impl Recurrence {
    /// The term at `index`.
    pub fn term(&self, index: impl Into<BigInt>) -> Result<Decimal> {
        self.term_bigint(index).map(Decimal::from)
    }

    /// The term at `index`, in binary.
    pub fn term_bigint(&self, index: impl Into<BigInt>) -> Result<BigInt> {
        self.term_in(&Integers, &index.into())
    }

    pub(super) fn term_in<R: Ring>(&self, ring: &R, index: &BigInt) -> Result<R::Element> {
        let position = self.position(index)?.to_biguint();
        let position = position.ok_or_else(|| Error::no_answer("the index is below the offset"))?;
        let fraction = self.source().definition(Scope::default())?.fraction(ring)?;
        let weights = Quotient::new(ring, &fraction.characteristic(ring))?.x_power(&position)?;
        Ok(ring.dot(weights.iter().zip(&fraction.terms(ring, weights.len())?)))
    }

    /// The terms at the indices of `range`.
    pub fn terms(&self, range: RangeInclusive<impl Into<BigInt>>) -> Result<Terms> {
        let (first, last) = range.into_inner();
        Ok(Terms(self.clone(), first.into(), last.into()))
    }

    /// The sum of the terms at the indices of `range`.
    pub fn sum(&self, range: RangeInclusive<impl Into<BigInt>>) -> Result<Decimal> {
        let terms = self.terms(range)?.map(|term| Ok(term?.to_bigint()));
        terms.sum::<Result<BigInt>>().map(Decimal::from)
    }
}

/// Consecutive exact terms.
#[derive(Debug)]
pub struct Terms(Recurrence, BigInt, BigInt);

impl Iterator for Terms {
    type Item = Result<Decimal>;

    fn next(&mut self) -> Option<Self::Item> {
        self.1 += 1;
        (&self.1 - 1 <= self.2).then(|| self.0.term(&self.1 - 1))
    }
}
