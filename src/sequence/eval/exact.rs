//! The fast routes over the integers. Fiduccia's algorithm works on the minimal recurrence.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::evaluator::Evaluator;
use super::route::{self, Arithmetic, Choice, Route};
use super::sequence::Sequence;
use super::shared::Shared;
use crate::poly::roots::term_size;
use crate::ring::{Exact, Integers, cost};
use crate::runtime::cache::kept;
use crate::runtime::cost::{Cost, HEAP_OP, WORD_OP};
use crate::runtime::error::Result;
use crate::sequence::algorithm::bostan_mori;
use crate::sequence::algorithm::iterate::{Iteration, Stream};
use crate::sequence::algorithm::partial_fractions::PartialFractions;
use crate::sequence::source::Definition;

pub(super) struct ExactEvaluator<R> {
    pub ring: R,
    pub sequence: Sequence,
}

fn admit(sequence: &Sequence, choice: Choice, position: &BigUint) -> Result<()> {
    choice.estimate.cost.admit(|| {
        let digits = match (sequence.term_size(), sequence.bits(position)) {
            (Ok(size), Ok(bits)) => size.digits(position, bits),
            _ => "so many".into(),
        };
        format!("an answer of {digits} digits")
    })
}

/// Refuses a far term that is seen to be too long before its recurrence has been found.
fn admit_early(sequence: &Sequence, position: &BigInt) -> Result<()> {
    /// No term at a lower position is that long.
    const FAR: u32 = 1 << 24;
    /// Any route holds the answer, its two factors and their transforms.
    const COPIES: f64 = 4.0;
    if *position < FAR.into() || sequence.known.minimal.get().is_some() {
        return Ok(());
    }
    let bits = sequence.source.least_bits(position.magnitude())?;
    let cost = Cost {
        bytes: COPIES * cost::bytes(bits),
        seconds: cost::product(bits / 2.0, bits / 2.0),
    };
    cost.admit(|| format!("an answer of at least {} digits", term_size::digits(bits)))
}

fn summands(sequence: &Sequence, route: Route) -> Result<&PartialFractions> {
    if route == Route::PartialFractions
        && let Some(split) = sequence.split()?
    {
        return Ok(split);
    }
    sequence.whole()
}

/// Where the steps of `route` start, if it takes steps.
fn iteration(sequence: &Sequence, route: Route) -> Result<Option<Iteration<'_>>> {
    match route {
        Route::Iterate { minimal } => sequence.iteration(minimal).map(Some),
        Route::Cascade => sequence.cascade(),
        _ => Ok(None),
    }
}

impl<R: Exact> ExactEvaluator<R> {
    /// The terms of a range grow, so the memory is admitted again each time they gain a quarter.
    fn within_budget(
        &self,
        terms: impl Iterator<Item = R::Element> + Send + Sync + 'static,
    ) -> Result<Stream<R::Element>> {
        let held = self.sequence.iteration(false)?.rest.degree() as f64 + 3.0;
        let (ring, mut admitted) = (self.ring.clone(), 64);
        Ok(Box::new(terms.map(move |term| {
            let bits = ring.bits(&term);
            if bits > admitted {
                admitted = bits + bits / 4;
                let digits = || term_size::digits(bits as f64);
                Cost::memory(held * cost::bytes(bits as f64) / 4.0)
                    .admit(|| format!("going on with answers of {} digits", digits()))?;
            }
            Ok(term)
        })))
    }
}

impl<R: Exact> Evaluator for ExactEvaluator<R> {
    type Ring = R;

    fn ring(&self) -> &R {
        &self.ring
    }

    fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    fn modulus(&self) -> Option<&BigUint> {
        None
    }

    fn on(&self, sequence: Sequence) -> Self {
        let ring = self.ring.clone();
        Self { ring, sequence }
    }

    fn integer(&self, value: &R::Element) -> BigInt {
        self.ring.to_bigint(value)
    }

    fn choose(&self, first: &BigInt, last: Option<&BigInt>) -> Result<Choice> {
        admit_early(&self.sequence, first)?;
        route::choose(
            &self.sequence,
            Arithmetic::Exact(R::RADIX),
            (first, last),
            Cost::fits,
        )
    }

    /// An evaluator lasts for one question, so the sequence keeps this.
    fn state(&self) -> Option<&Shared<Self, R::Element>> {
        let empty = || Box::new(Shared::<Self, R::Element>::default()) as _;
        kept(&self.sequence.known.shared[R::RADIX as usize], empty).downcast_ref()
    }

    fn step_cost(&self, position: &BigUint) -> Result<Cost> {
        let bits = self.sequence.bits(position)?;
        let ways = route::iterations(&self.sequence, false)?;
        let step = ways
            .iter()
            .map(|(_, by)| by.step_seconds(bits))
            .fold(f64::MAX, f64::min);
        // A term that is kept takes fresh memory.
        let bytes = cost::bytes(bits);
        Ok(Cost {
            bytes,
            seconds: step + HEAP_OP + bytes * WORD_OP / 2.0,
        })
    }

    fn stride(&self) -> Result<usize> {
        Ok(self.sequence.minimal()?.stride(&Integers))
    }

    fn multisection(&self, class: usize) -> Result<Arc<Definition>> {
        let (section, _) = self
            .sequence
            .minimal()?
            .multisection(&Integers, &class.into());
        Ok(Definition::with_numerator(
            section.numerator,
            section.denominator,
        ))
    }

    fn quotient(
        &self,
        base: Sequence,
        position: &BigInt,
        addend: i64,
        divisor: u32,
    ) -> Result<R::Element> {
        let mut sum = self.on(base).term(position)?;
        self.ring.add_assign(&mut sum, &self.ring.small(addend));
        Ok(self.ring.divide(sum, &divisor.into()))
    }

    fn fast_term(&self, choice: Choice, position: &BigUint) -> Result<R::Element> {
        let (ring, sequence, estimate) = (&self.ring, &self.sequence, choice.estimate);
        admit(sequence, choice, position)?;
        if let Some(iteration) = iteration(sequence, choice.route)? {
            let mut terms = iteration.terms(ring, position, estimate.cost.seconds)?;
            return Ok(terms.next().unwrap_or_else(|| ring.zero()));
        }
        if choice.route == Route::BostanMori {
            let series = sequence.as_given()?.embed(ring);
            return estimate.during(|| bostan_mori::term(ring, &series, position));
        }
        let summands = summands(sequence, choice.route)?;
        estimate.during(|| summands.term(ring, position))
    }

    fn fast_terms(&self, choice: Choice, first: &BigUint) -> Result<Stream<R::Element>> {
        let (ring, sequence, estimate) = (&self.ring, &self.sequence, choice.estimate);
        admit(sequence, choice, first)?;
        if let Some(iteration) = iteration(sequence, choice.route)? {
            return self.within_budget(iteration.terms(ring, first, estimate.cost.seconds)?);
        }
        let summands = summands(sequence, choice.route)?;
        self.within_budget(estimate.during(|| summands.terms(ring, first))?)
    }
}
