//! The recurrence applied term by term, as the long division of P by Q.
//!
//! A term costs one product for each nonzero coefficient of Q, and d terms are held at order d.

use std::collections::VecDeque;

use num_bigint::{BigInt, BigUint};
use num_traits::{CheckedSub, ToPrimitive};

use super::cascade::Cascade;
use crate::integer::norms::{float, height};
use crate::poly::factored::Factored;
use crate::poly::roots::term_size;
use crate::ring::{Integers, Ring, cost, plain};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::progress;
use crate::sequence::generating_function::GeneratingFunction;

/// Terms without end. After an error, it must not be asked again.
pub(crate) type Stream<T> = Box<dyn Iterator<Item = Result<T>> + Send + Sync>;

pub(crate) struct Steps<R: Ring> {
    ring: R,
    /// The signature's nonzero coefficients, with their places.
    signature: Vec<(usize, R::Element)>,
    /// The numerator of the terms to come.
    numerator: VecDeque<R::Element>,
}

impl<R: Ring> Steps<R> {
    pub fn new(ring: &R, series: GeneratingFunction<R>) -> Self {
        let lags = plain::nonzero(ring, &series.denominator[1..]);
        let signature = lags.map(|(i, c)| (i, ring.neg(c))).collect();
        let order = series.order();
        let mut numerator = VecDeque::from(series.numerator);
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

/// Where exact steps start: some first terms, and the generating function of the rest. At a high
/// order, a term just past the `head` is small and near, however fast the sequence grows.
#[derive(Clone, Copy)]
pub(crate) struct Iteration<'a> {
    pub head: &'a [BigInt],
    pub rest: &'a GeneratingFunction,
    /// The denominator of the rest, if the steps go through its factors.
    pub factors: Option<&'a Factored>,
}

impl Iteration<'_> {
    fn steps_to(&self, position: &BigUint) -> BigUint {
        let steps = position.checked_sub(&self.head.len().into());
        steps.unwrap_or_default()
    }

    /// A bound on the bits of the terms up to `position`, as if no signs cancelled.
    pub fn crude_bits(&self, position: &BigUint) -> f64 {
        let (rest, steps) = (self.rest, self.steps_to(position));
        term_size::crude_bits(&rest.numerator, &rest.denominator, &steps)
            .max(height(self.head) as f64)
    }

    /// The products in a step, the bits of their coefficients, and the most terms that are held.
    fn load(&self) -> [f64; 3] {
        let (rest, factors) = (self.rest, self.factors);
        [
            factors.map_or_else(|| rest.weight(&Integers), Factored::weight) as f64,
            factors.map_or_else(|| height(&rest.denominator), Factored::height) as f64,
            factors.map_or(rest.degree(), Factored::degree) as f64 + 1.0,
        ]
    }

    /// The time of a step to a term of `bits` bits. It is finite, so that no steps cost nothing.
    pub fn step_seconds(&self, bits: f64) -> f64 {
        let [weight, height, _] = self.load();
        (weight * cost::product(bits, height) + 10.0 * WORD_OP).min(f64::MAX)
    }

    /// The cost of reaching `position`, if the term there has `bits` bits.
    pub fn cost(&self, position: &BigUint, bits: f64) -> Cost {
        let (order, steps) = (self.rest.order() as f64, float(&self.steps_to(position)));
        let [weight, _, values] = self.load();
        let held = values.min(steps * weight) + 2.0;
        // A stage of a cascade takes as much room as a few small numbers.
        let stages = self.factors.map_or(0.0, |_| 4.0 * weight);
        Cost {
            bytes: held * cost::bytes(bits) + (order + stages) * cost::bytes(0.0),
            seconds: steps * self.step_seconds(bits / 2.0)
                + (order + stages) * cost::product(0.0, 0.0),
        }
    }

    /// The terms from `position` on, which takes about `seconds` to reach.
    pub fn terms<R: Ring>(
        &self,
        ring: &R,
        position: &BigUint,
        seconds: f64,
    ) -> Result<impl Iterator<Item = R::Element> + use<R>> {
        let head = position.to_usize().and_then(|first| self.head.get(first..));
        let mut rest: Box<dyn Iterator<Item = R::Element> + Send + Sync> = match self.factors {
            Some(factors) => Box::new(Cascade::new(
                ring,
                ring.embed_all(&self.rest.numerator),
                factors,
            )),
            None => Box::new(Steps::new(ring, self.rest.embed(ring))),
        };
        skip(&mut rest, &self.steps_to(position), seconds)?;
        Ok(ring.embed_all(head.unwrap_or(&[])).into_iter().chain(rest))
    }
}

/// Drops `count` of the `terms`, which take about `seconds`, and reports the progress.
pub(crate) fn skip(terms: &mut impl Iterator, count: &BigUint, seconds: f64) -> Result<()> {
    const BATCH_SECONDS: f64 = 1e-3;
    let too_far = || Error::limit("no walk of 2^64 steps would end; use the default method");
    let count = count.to_u64().ok_or_else(too_far)?;
    let each = seconds / count.max(1) as f64;
    let batch = ((BATCH_SECONDS / each) as usize).max(1);
    progress::track(seconds, || {
        (0..count).step_by(batch).try_for_each(|done| {
            let steps = (count - done).min(batch as u64);
            terms.nth(steps as usize - 1);
            progress::advance(steps as f64 * each)
        })
    })
}
