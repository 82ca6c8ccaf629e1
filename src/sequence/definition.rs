//! A sequence as polynomials: the form that every source is brought to.
//!
//! Here and below, a *position* counts from the sequence's first term, which has position 0; an
//! *index* is the user's, the position plus the offset.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::poly;
use crate::poly::Polynomial;
use crate::ring::{Integers, Ring, plain};
use crate::runtime::error::Result;

/// A recurrence with its start, as given.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    /// 1 − c₁x − c₂x² − …, for the signature c.
    pub denominator: Vec<BigInt>,
    pub start: Start,
}

/// What fixes the first terms.
#[derive(Clone, Debug)]
pub(crate) enum Start {
    /// The terms themselves, at least as many as the denominator's degree.
    Terms(Vec<BigInt>),
    /// The numerator of the generating function, which may be far smaller than the terms.
    Numerator(Vec<BigInt>),
}

/// A generating function by position. Both polynomials are trimmed, except that the denominator
/// keeps its constant term, which is 1.
#[derive(Clone, Debug)]
pub(crate) struct Fraction<R: Ring = Integers> {
    pub numerator: Polynomial<R>,
    pub denominator: Polynomial<R>,
}

impl Definition {
    /// The order as given: extra initial terms and trailing zeros count.
    pub fn order(&self) -> usize {
        let (Start::Terms(start) | Start::Numerator(start)) = &self.start;
        start.len().max(self.denominator.len() - 1)
    }

    /// The generating function, with each input mapped into `ring` first.
    pub fn fraction<R: Ring>(&self, ring: &R) -> Result<Fraction<R>> {
        let denominator = ring.embed_all(&self.denominator);
        let numerator = match &self.start {
            Start::Numerator(numerator) => ring.embed_all(numerator),
            Start::Terms(terms) => {
                poly::mul_low(ring, &ring.embed_all(terms), &denominator, terms.len())?
            }
        };
        Ok(Fraction::new(ring, numerator, denominator))
    }
}

impl<R: Ring> Fraction<R> {
    /// The denominator's constant term must be 1.
    pub fn new(ring: &R, numerator: Polynomial<R>, denominator: Polynomial<R>) -> Self {
        let mut denominator = poly::trimmed(ring, denominator);
        // Modulo 1, even the constant term is zero.
        denominator.resize(denominator.len().max(1), ring.one());
        Self {
            numerator: poly::trimmed(ring, numerator),
            denominator,
        }
    }

    /// The order of the recurrence that gives every term: a late start counts.
    pub fn order(&self) -> usize {
        self.numerator.len().max(self.denominator.len() - 1)
    }

    /// The terms at the start that the denominator's own recurrence does not govern.
    pub fn lead(&self) -> usize {
        self.order() + 1 - self.denominator.len()
    }

    /// The numerator turned around, as the characteristic polynomial is the denominator's.
    pub fn state(&self, ring: &R) -> Polynomial<R> {
        let mut state = self.numerator.clone();
        state.resize(self.order(), ring.zero());
        state.reverse();
        state
    }

    /// If the lags have a common factor k, every k-th term makes a recurrence of its own, a k-th as
    /// long. This gives the one through `position`, and the place of that term in it.
    pub fn section(&self, ring: &R, position: &BigUint) -> Option<(Self, BigUint)> {
        let mut stride = 0;
        for (lag, _) in plain::nonzero(ring, &self.denominator) {
            stride = lag.gcd(&stride);
            if stride == 1 {
                return None;
            }
        }
        let (place, first) = (stride > 1).then(|| position.div_rem(&stride.into()))?;
        let every =
            |a: &[R::Element], first| a.iter().skip(first).step_by(stride).cloned().collect();
        Some((
            Self::new(
                ring,
                every(&self.numerator, first.to_usize()?),
                every(&self.denominator, 0),
            ),
            place,
        ))
    }

    /// The first `count` terms.
    pub fn terms(&self, ring: &R, count: usize) -> Result<Polynomial<R>> {
        poly::divide_series(ring, &self.numerator, &self.denominator, count)
    }

    /// The monic characteristic polynomial of degree [`Fraction::order`].
    pub fn characteristic(&self, ring: &R) -> Polynomial<R> {
        let mut padded = self.denominator.clone();
        padded.resize(self.order() + 1, ring.zero());
        padded.reverse();
        padded
    }
}
