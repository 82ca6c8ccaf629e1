//! The fast routes over the integers. A jump works on the minimal recurrence.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::evaluator::Evaluator;
use super::route::{self, Arithmetic, Choice, Route};
use super::sequence::Sequence;
use crate::poly::roots::term_size;
use crate::ring::{Exact, Integers, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::sequence::algorithm::iterate::Stream;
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

fn summands(sequence: &Sequence, route: Route) -> Result<&PartialFractions> {
    if route == Route::PartialFractions
        && let Some(split) = sequence.split()?
    {
        return Ok(split);
    }
    sequence.whole()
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
        route::choose(
            &self.sequence,
            Arithmetic::Exact(R::RADIX),
            (first, last),
            Cost::fits,
        )
    }

    fn multisection(&self, position: &BigUint) -> Result<(Arc<Definition>, BigUint)> {
        let (section, place) = self.sequence.minimal()?.multisection(&Integers, position);
        Ok((
            Definition::with_numerator(section.numerator, section.denominator),
            place,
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
        if let Route::Iterate { minimal } = choice.route {
            let mut terms =
                sequence
                    .iteration(minimal)?
                    .terms(ring, position, estimate.cost.seconds)?;
            return Ok(terms.next().unwrap_or_else(|| ring.zero()));
        }
        let summands = summands(sequence, choice.route)?;
        estimate.during(|| summands.term(ring, position))
    }

    fn fast_terms(&self, choice: Choice, first: &BigUint) -> Result<Stream<R::Element>> {
        let (ring, sequence, estimate) = (&self.ring, &self.sequence, choice.estimate);
        admit(sequence, choice, first)?;
        if let Route::Iterate { minimal } = choice.route {
            let iteration = sequence.iteration(minimal)?;
            return self.within_budget(iteration.terms(ring, first, estimate.cost.seconds)?);
        }
        let summands = summands(sequence, choice.route)?;
        self.within_budget(estimate.during(|| summands.terms(ring, first))?)
    }
}
