//! Follows a route. What is the same for exact and for modular answers is written once, here.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::matrix_power::MatrixPower;
use super::route::{Choice, Route};
use super::sequence::Sequence;
use crate::integer::norms::float;
use crate::ring::{Ring, Semiring, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::sequence::algorithm::iterate::{self, Stream};
use crate::sequence::source::{Definition, Naive, Scope};

/// An element of an evaluator's ring.
pub(super) type Value<E> = <<E as Evaluator>::Ring as Semiring>::Element;

/// What is asked, by position. Ranges include both ends, and a sum may be empty.
#[derive(Clone, Debug)]
pub(crate) enum Question {
    Term(BigInt),
    Terms(BigInt, BigInt),
    Sum(BigInt, BigInt),
}

impl Question {
    pub fn first(&self) -> &BigInt {
        let (Self::Term(first) | Self::Terms(first, _) | Self::Sum(first, _)) = self;
        first
    }

    /// The distance of the farthest term from position 0.
    pub fn extent(&self) -> &BigUint {
        let (Self::Term(last) | Self::Terms(_, last) | Self::Sum(_, last)) = self;
        last.magnitude().max(self.first().magnitude())
    }

    pub fn shifted(&self, distance: &BigInt) -> Self {
        match self {
            Self::Term(position) => Self::Term(position + distance),
            Self::Terms(first, last) => Self::Terms(first + distance, last + distance),
            Self::Sum(first, last) => Self::Sum(first + distance, last + distance),
        }
    }
}

/// The one answer to a question that is no range.
pub(crate) fn only<T>(mut answers: Stream<T>) -> Result<T> {
    let missing = || Err(Error::mismatch("the question"));
    answers.next().unwrap_or_else(missing)
}

/// A sequence in a ring.
pub(super) trait Evaluator: Sized + Send + Sync + 'static {
    type Ring: Ring;

    fn ring(&self) -> &Self::Ring;
    fn sequence(&self) -> &Sequence;
    fn modulus(&self) -> Option<&BigUint>;
    /// An evaluator of another sequence in the same ring.
    fn on(&self, sequence: Sequence) -> Self;
    /// An integer whose image is `value`.
    fn integer(&self, value: &Value<Self>) -> BigInt;
    /// [`route::choose`](super::route::choose) for this ring.
    fn choose(&self, first: &BigInt, last: Option<&BigInt>) -> Result<Choice>;
    /// The sequence of every k-th term, and the place of `position` in it.
    fn multisection(&self, position: &BigUint) -> Result<(Arc<Definition>, BigUint)>;
    /// The term (`base`(`position`) + `addend`)/`divisor`.
    fn quotient(
        &self,
        base: Sequence,
        position: &BigInt,
        addend: i64,
        divisor: u32,
    ) -> Result<Value<Self>>;
    /// Follows one of the routes that work on the generating function.
    fn fast_term(&self, choice: Choice, position: &BigUint) -> Result<Value<Self>>;
    fn fast_terms(&self, choice: Choice, first: &BigUint) -> Result<Stream<Value<Self>>>;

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
        let (sequence, modulus, n) = (self.sequence(), self.modulus(), position.magnitude());
        let choice = self.choose(position, None)?;
        match choice.route {
            Route::Reversal => self
                .on(sequence.reversed(modulus)?.0)
                .term(&(-1 - position)),
            Route::Truncation => self.on(sequence.truncated(n).into_owned()).term(position),
            Route::Multisection => {
                let (section, place) = self.multisection(n)?;
                self.on(sequence.derived(section)).term(&place.into())
            }
            Route::ClosedForm => {
                let form = sequence.closed_form()?;
                let phase = (n % form.periodic.len()).to_usize().unwrap_or(0);
                let base = Sequence::new(form.base, Default::default());
                self.quotient(base, position, form.periodic[phase], form.divisor)
            }
            Route::MatrixPower => MatrixPower::new(sequence, modulus)?.term(self.ring(), n),
            Route::Naive => {
                let term = naive_from(sequence, modulus, n)?.next();
                Ok(self.ring().embed(&term.unwrap_or_default()))
            }
            _ => self.fast_term(choice, n),
        }
    }

    fn terms(&self, first: &BigInt, last: &BigInt) -> Result<Stream<Value<Self>>> {
        let (sequence, modulus, n) = (self.sequence(), self.modulus(), first.magnitude());
        let choice = self.choose(first, Some(last))?;
        match choice.route {
            Route::Reversal => {
                let restarted = sequence.derived(self.restarted(first)?);
                self.on(restarted).terms(&BigInt::ZERO, &(last - first))
            }
            Route::Truncation => {
                let early = sequence.truncated(last.magnitude()).into_owned();
                self.on(early).terms(first, last)
            }
            Route::ClosedForm => {
                let evaluator = self.on(sequence.clone());
                let positions = std::iter::successors(Some(first.clone()), |at| Some(at + 1u8));
                Ok(Box::new(positions.map(move |at| evaluator.term(&at))))
            }
            Route::MatrixPower => MatrixPower::new(sequence, modulus)?.terms(self.ring(), n),
            Route::Naive => {
                let (ring, terms) = (self.ring().clone(), naive_from(sequence, modulus, n)?);
                Ok(Box::new(terms.map(move |term| Ok(ring.embed(&term)))))
            }
            _ => self.fast_terms(choice, n),
        }
    }

    fn sum(&self, first: &BigInt, last: &BigInt) -> Result<Value<Self>> {
        let sums = self.on(self.sequence().prefix_sums(first, self.modulus())?);
        let end = last + 1u8;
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

    /// The `count` terms from `first` on, as integers.
    fn integers(&self, first: &BigInt, count: usize) -> Result<Vec<BigInt>> {
        let terms = self.terms(first, &(first + count))?.take(count);
        terms.map(|term| Ok(self.integer(&term?))).collect()
    }

    /// The sequence that starts at the negative position `first`.
    fn restarted(&self, first: &BigInt) -> Result<Arc<Definition>> {
        let (backwards, series) = self.sequence().reversed(self.modulus())?;
        let degree = series.degree();
        let below = first.magnitude().to_usize().unwrap_or(degree).min(degree);
        let mut terms = self.on(backwards).integers(&(-first - below), below)?;
        terms.reverse();
        terms.extend(self.integers(&BigInt::ZERO, degree - below)?);
        Ok(Definition::with_terms(terms, series.denominator.clone()))
    }
}

/// What the oracle spends on its way to `position`.
pub(super) fn naive_cost(
    sequence: &Sequence,
    modulus: Option<&BigUint>,
    position: &BigUint,
) -> Result<Cost> {
    let load = sequence.source.workload(Scope::unbounded(modulus))?;
    // Exact values have half their final size on average, and residues are divided.
    let (bits, mean, extra) = match modulus {
        None => (sequence.bits(position)?, 0.5, 1.0),
        Some(modulus) => (modulus.bits() as f64, 1.0, 2.0),
    };
    let steps = float(position);
    Ok(Cost {
        bytes: (load.values.min(steps) + 4.0) * cost::bytes(bits),
        seconds: steps
            * (load.products + extra)
            * cost::product(mean * bits, load.coefficient_bits),
    })
}

/// The oracle, with the term at `position` next.
fn naive_from(sequence: &Sequence, modulus: Option<&BigUint>, position: &BigUint) -> Result<Naive> {
    let cost = naive_cost(sequence, modulus, position)?;
    let steps = || format::integer(&position.clone().into());
    cost.admit(|| format!("a walk of {} steps", steps()))?;
    let mut terms = sequence.source.naive(Scope::unbounded(modulus))?;
    iterate::skip(&mut terms, position, cost.seconds)?;
    Ok(terms)
}
