//! The terms that were given outright, and the steps that follow them.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{CheckedSub, ToPrimitive};

use super::definition::{Definition, Fraction, Start};
use super::engine::skipped;
use super::source::Scope;
use super::stream::Steps;
use super::{Recurrence, once};
use crate::integer::norms::height;
use crate::poly;
use crate::ring::{Integers, Ring};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;

/// Some first terms, and the generating function of the rest. At a high order, a term just past
/// them is small and near, however fast the sequence grows.
#[derive(Debug)]
pub(super) struct Opening {
    terms: Vec<BigInt>,
    pub rest: Fraction,
}

impl Recurrence {
    fn definition(&self) -> Result<&Arc<Definition>> {
        once(&self.shared.definition, || {
            self.source().definition(Scope::default())
        })
    }

    /// The generating function as given, not reduced.
    pub(super) fn given(&self) -> Result<&Fraction> {
        once(&self.shared.given, || {
            self.definition()?.fraction(&Integers)
        })
    }

    pub(super) fn opening(&self) -> Result<&Opening> {
        once(&self.shared.opening, || {
            let Definition {
                denominator,
                start: Start::Terms(terms),
            } = &**self.definition()?
            else {
                return Ok(Opening::of(self.given()?));
            };
            let product = poly::mul(&Integers, terms, denominator)?;
            let numerator = product.into_iter().skip(terms.len()).map(|c| -c).collect();
            Ok(Opening {
                terms: terms.clone(),
                rest: Fraction::new(&Integers, numerator, denominator.clone()),
            })
        })
    }
}

impl Opening {
    /// No terms but those of `fraction`.
    pub fn of(fraction: &Fraction) -> Self {
        Self {
            terms: Vec::new(),
            rest: fraction.clone(),
        }
    }

    fn steps_to(&self, position: &BigUint) -> BigUint {
        position
            .checked_sub(&self.terms.len().into())
            .unwrap_or_default()
    }

    /// A bound on the size of the terms up to `position`, as if no signs cancelled.
    pub fn crude_bits(&self, position: &BigUint) -> f64 {
        let given = height(&self.terms);
        self.rest
            .crude_bits(&self.steps_to(position))
            .max(given as f64)
    }

    /// What [`Opening::steps`] costs if the term at `position` has `bits` bits.
    pub fn cost(&self, position: &BigUint, bits: f64) -> Cost {
        self.rest.steps_cost(&self.steps_to(position), bits)
    }

    /// The terms from `position` on, which takes about `seconds` to reach.
    pub fn steps<R: Ring>(
        &self,
        ring: &R,
        position: &BigUint,
        seconds: f64,
    ) -> Result<impl Iterator<Item = R::Element> + use<R>> {
        let given = position
            .to_usize()
            .and_then(|first| self.terms.get(first..));
        let (numerator, denominator) = (
            ring.embed_all(&self.rest.numerator),
            ring.embed_all(&self.rest.denominator),
        );
        let rest = skipped(
            Steps::new(
                ring,
                Fraction {
                    numerator,
                    denominator,
                },
            ),
            &self.steps_to(position),
            seconds,
        )?;
        Ok(ring
            .embed_all(given.unwrap_or_default())
            .into_iter()
            .chain(rest))
    }
}
