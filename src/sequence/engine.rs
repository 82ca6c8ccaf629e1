//! From a question to a method. This is written once, for exact and for modular answers.

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::definition::{Definition, Start};
use super::fibonacci::FibonacciForm;
use super::source::{Scope, Walk};
use super::stream::Stream;
use super::transfer::Transfer;
use super::{Method, Recurrence};
use crate::integer::norms::float;
use crate::ring::{Ring, Semiring, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, progress};

/// An element of an engine's ring.
pub(super) type Value<E> = <<E as Engine>::Ring as Semiring>::Element;

/// What is asked, by position. Ranges include both ends.
#[derive(Clone, Debug)]
pub(super) enum Question {
    Term(BigInt),
    Terms(BigInt, BigInt),
    Sum(BigInt, BigInt),
}

impl Question {
    /// The distance of the farthest term from the first one.
    pub fn extent(&self) -> &BigUint {
        match self {
            Self::Term(position) => position.magnitude(),
            Self::Terms(first, last) | Self::Sum(first, last) => {
                first.magnitude().max(last.magnitude())
            }
        }
    }
}

/// A sequence in a ring. An implementation is [`Method::Auto`] at positions from 0 on; the other
/// methods, sums and negative positions are built on that here.
pub(super) trait Engine: Sized + Send + Sync + 'static {
    type Ring: Ring;

    fn ring(&self) -> &Self::Ring;
    fn sequence(&self) -> &Recurrence;
    fn modulus(&self) -> Option<&BigUint>;
    /// An engine for another sequence in the same ring.
    fn on(&self, sequence: Recurrence) -> Self;
    /// An integer whose image is `value`.
    fn integer(&self, value: &Value<Self>) -> BigInt;
    /// About the size of the values up to `position`.
    fn bits(&self, position: &BigUint) -> Result<f64>;
    fn jump(&self, position: &BigUint) -> Result<Value<Self>>;
    fn stream(&self, first: &BigUint) -> Result<Stream<Value<Self>>>;
    fn closed_form(&self, form: FibonacciForm, position: &BigUint) -> Result<Value<Self>>;

    /// The answers to `question`: one, unless it asks for a range of terms. The stream goes on
    /// after them, with values that mean nothing.
    fn answers(&self, question: &Question) -> Result<Stream<Value<Self>>> {
        let single = match question {
            Question::Term(position) => self.term(position)?,
            Question::Terms(first, last) => return self.terms(first, last),
            Question::Sum(first, last) => self.sum(first, last)?,
        };
        Ok(Box::new(std::iter::once(Ok(single))))
    }

    fn term(&self, position: &BigInt) -> Result<Value<Self>> {
        let sequence = self.sequence();
        let form = closed_form_of(sequence)?;
        if position.is_negative() {
            return self
                .on(sequence.backwards(self.modulus())?)
                .term(&(-1 - position));
        }
        let position = position.magnitude();
        if let Cow::Owned(early) = sequence.up_to(position) {
            return self.on(early).term(&position.clone().into());
        }
        match (form, sequence.method) {
            (Some(form), _) => self.closed_form(form, position),
            (_, Method::Matrix) => Transfer::new(self)?.term(position),
            (_, Method::Dp) => Ok(self
                .ring()
                .embed(&self.walk_to(position)?.next().unwrap_or_default())),
            _ => self.jump(position),
        }
    }

    fn sum(&self, first: &BigInt, last: &BigInt) -> Result<Value<Self>> {
        if first.is_negative() {
            // A refusal should speak of this sequence, not of its sums.
            self.sequence().invertible(self.modulus())?;
        }
        let (sums, end) = (self.on(self.sequence().running_sums()), last + 1u8);
        // The farther end goes first: if either is refused, that one is.
        let (mut sum, before) = if end.magnitude() >= first.magnitude() {
            (sums.term(&end)?, sums.term(first)?)
        } else {
            let before = sums.term(first)?;
            (sums.term(&end)?, before)
        };
        self.ring().sub_assign(&mut sum, &before);
        Ok(sum)
    }

    fn terms(&self, first: &BigInt, last: &BigInt) -> Result<Stream<Value<Self>>> {
        let form = closed_form_of(self.sequence())?;
        if first.is_negative() {
            return self
                .on(restarted(self, first)?)
                .terms(&BigInt::ZERO, &(last - first));
        }
        if let Cow::Owned(early) = self.sequence().up_to(last.magnitude()) {
            return self.on(early).terms(first, last);
        }
        let first = first.magnitude();
        match (form, self.sequence().method) {
            (Some(form), _) => {
                let engine = self.on(self.sequence().clone());
                let positions = std::iter::successors(Some(first.clone()), |at| Some(at + 1u8));
                Ok(Box::new(
                    positions.map(move |at| engine.closed_form(form, &at)),
                ))
            }
            (_, Method::Matrix) => Transfer::new(self)?.stream(first),
            (_, Method::Dp) => {
                let ring = self.ring().clone();
                Ok(Box::new(
                    self.walk_to(first)?.map(move |term| Ok(ring.embed(&term))),
                ))
            }
            _ => self.stream(first),
        }
    }

    fn scope(&self) -> Scope<'_> {
        Scope {
            modulus: self.modulus(),
            horizon: None,
        }
    }

    /// What the oracle spends on its way to `position`.
    fn walk_cost(&self, position: &BigUint) -> Result<Cost> {
        let (load, bits) = (
            self.sequence().source().workload(self.scope())?,
            self.bits(position)?,
        );
        let steps = float(position);
        // Exact values have half their final size on average, and residues are divided.
        let step = match self.modulus() {
            None => (load.products + 1.0) * cost::product(bits / 2.0, load.coefficient_bits),
            Some(_) => (load.products + 2.0) * cost::product(bits, load.coefficient_bits),
        };
        Ok(Cost {
            bytes: (load.values.min(steps) + 4.0) * cost::bytes(bits),
            seconds: steps * step,
        })
    }

    /// The oracle's walk, with the term at `position` next.
    fn walk_to(&self, position: &BigUint) -> Result<Walk> {
        let cost = self.walk_cost(position)?;
        cost.admit(|| {
            format!(
                "a walk of {} steps",
                format::integer(&position.clone().into())
            )
        })?;
        skipped(
            self.sequence().source().walk(self.scope())?,
            position,
            cost.seconds,
        )
    }
}

/// `terms` without the first `count`, which take about `seconds`.
pub(super) fn skipped<I: Iterator>(mut terms: I, count: &BigUint, seconds: f64) -> Result<I> {
    const BATCH_SECONDS: f64 = 1e-3;
    let too_far = || Error::limit("no walk of 2^64 steps would end; use the default method");
    let count = count.to_u64().ok_or_else(too_far)?;
    let each = seconds / count.max(1) as f64;
    let batch = ((BATCH_SECONDS / each) as usize).max(1);
    progress::track(seconds, || {
        for done in (0..count).step_by(batch) {
            let steps = (count - done).min(batch as u64);
            terms.nth(steps as usize - 1);
            progress::advance(steps as f64 * each)?;
        }
        Ok(terms)
    })
}

/// The closed form, if that is the method.
pub(super) fn closed_form_of(sequence: &Recurrence) -> Result<Option<FibonacciForm>> {
    if sequence.method != Method::ClosedForm {
        return Ok(None);
    }
    let refusal = "the closed-form method is for the game of two players with steps 1,2; use auto, matrix or dp";
    sequence
        .source()
        .closed_form()
        .map(Some)
        .ok_or_else(|| Error::bad_input(refusal))
}

/// The sequence that starts at the negative position `first`.
fn restarted<E: Engine>(engine: &E, first: &BigInt) -> Result<Recurrence> {
    let sequence = engine.sequence();
    let denominator = sequence.invertible(engine.modulus())?.0.denominator.clone();
    let order = denominator.len() - 1;
    let below = first
        .magnitude()
        .to_usize()
        .map_or(order, |below| below.min(order));
    let take = |engine: &E, from: BigInt, count: usize| -> Result<Vec<BigInt>> {
        let terms = engine.terms(&from, &(&from + count))?.take(count);
        terms.map(|term| Ok(engine.integer(&term?))).collect()
    };
    let mut terms = take(
        &engine.on(sequence.backwards(engine.modulus())?),
        -first - below,
        below,
    )?;
    terms.reverse();
    terms.extend(take(engine, BigInt::ZERO, order - below)?);
    Ok(sequence.derived(Arc::new(Definition {
        denominator,
        start: Start::Terms(terms),
    })))
}
