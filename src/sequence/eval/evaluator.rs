//! Follows a route. What is the same for exact and for modular answers is written once, here.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::matrix_power::MatrixPower;
use super::route::{self, Choice, Route};
use super::sequence::{Method, Sequence};
use super::shared::{Pass, Relation, Shared};
use crate::integer::norms::float;
use crate::ring::{Ring, Semiring, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result, unless_refused};
use crate::runtime::format;
use crate::runtime::progress::Ticker;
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

    pub fn last(&self) -> &BigInt {
        let (Self::Term(last) | Self::Terms(_, last) | Self::Sum(_, last)) = self;
        last
    }

    /// The distance of the farthest term from position 0.
    pub fn extent(&self) -> &BigUint {
        self.last().magnitude().max(self.first().magnitude())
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
    /// [`route::choose`] for this ring.
    fn choose(&self, first: &BigInt, last: Option<&BigInt>) -> Result<Choice>;
    /// What earlier questions have left for later ones.
    fn state(&self) -> Option<&Shared<Self, Value<Self>>>;
    /// The time to step to the term at `position` from the one before, and its memory.
    fn step_cost(&self, position: &BigUint) -> Result<Cost>;
    /// The common factor k of the lags.
    fn stride(&self) -> Result<usize>;
    /// The sequence of every k-th term, from the position `class` < k on.
    fn multisection(&self, class: usize) -> Result<Arc<Definition>>;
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
            Question::Sum(first, last) if last < first => self.ring().zero(),
            Question::Sum(first, last) => self.sum(first, last)?,
        };
        Ok(Box::new(std::iter::once(Ok(single))))
    }

    /// Another method must do all of its own work.
    fn shared(&self) -> Option<&Shared<Self, Value<Self>>> {
        (self.sequence().method == Method::Auto).then(|| self.state())?
    }

    /// An evaluator of the sequence that `make` derives from this one.
    fn related(
        &self,
        relation: Relation,
        make: impl FnOnce() -> Result<Sequence>,
    ) -> Result<Arc<Self>> {
        let make = || Ok(self.on(make()?));
        match self.shared() {
            Some(shared) => shared.related(relation, make),
            None => make().map(Arc::new),
        }
    }

    fn term(&self, position: &BigInt) -> Result<Value<Self>> {
        let shared = self.shared().zip(position.to_u128());
        if let Some(known) = shared.and_then(|(shared, position)| shared.lookup(position)) {
            return Ok(known);
        }
        let (sequence, modulus, n) = (self.sequence(), self.modulus(), position.magnitude());
        let choice = self.choose(position, None)?;
        match choice.route {
            Route::Reversal => self
                .related(Relation::Reversal, || Ok(sequence.reversed(modulus)?.0))?
                .term(&(-1 - position)),
            Route::Contraction => only(self.dilated(position, None)?),
            Route::Truncation => self.truncated_term(position),
            Route::Multisection => {
                let (place, class) = n.div_rem(&self.stride()?.into());
                let class = class.to_usize().unwrap_or(0);
                let section = || Ok(sequence.derived(self.multisection(class)?));
                self.related(Relation::Multisection(class), section)?
                    .term(&place.into())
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
            // A term from this table is as cheap as one from a pass.
            Route::PowerTable => self.fast_term(choice, n),
            _ => {
                let term = self.fast_term(choice, n)?;
                if let Some((shared, position)) = shared
                    && let Some(singles) = shared.note(position, choice.estimate.cost.seconds)
                    && let Some(pass) = unless_refused(self.pass(&singles, position))?.flatten()
                {
                    shared.keep(pass);
                }
                Ok(term)
            }
        }
    }

    /// The terms around `position`, if the `singles` have paid for them.
    fn pass(&self, singles: &[(u128, f64)], position: u128) -> Result<Option<Pass<Value<Self>>>> {
        let price = |first: u128, last: u128| {
            let start = self
                .choose(&first.into(), Some(&last.into()))?
                .estimate
                .cost;
            Ok([
                start,
                self.step_cost(&last.into())? * (last - first + 1) as f64,
            ])
        };
        let price = |first, last| unless_refused(price(first, last));
        let Some((first, last, cost)) = route::pass(singles, position, price, Cost::fits)? else {
            return Ok(None);
        };
        cost.admit(String::new)?;
        let len = (last - first + 1) as usize;
        let (mut terms, mut ticker) = (
            Vec::with_capacity(len),
            Ticker::new(cost.seconds / len as f64),
        );
        for term in self.terms(&first.into(), &last.into())?.take(len) {
            terms.push(term?);
            ticker.tick()?;
        }
        Ok(Some(Pass {
            first,
            terms,
            bytes: cost.bytes,
        }))
    }

    /// Questions share one truncation, whose horizon at least doubles when one passes it.
    fn truncated_term(&self, position: &BigInt) -> Result<Value<Self>> {
        let (sequence, n) = (self.sequence(), position.magnitude());
        if let Some((shared, needed)) = self.shared().zip(sequence.horizon(n)) {
            let horizon = match shared.horizon.load(Ordering::Relaxed) {
                known if known >= needed => known,
                known => known
                    .saturating_mul(2)
                    .clamp(needed, sequence.full_horizon - 1),
            };
            let truncated = || Ok(sequence.truncated(&horizon.into()).into_owned());
            let term = self
                .related(Relation::Truncation(horizon), truncated)?
                .term(position);
            let term = if horizon == needed {
                Some(term?)
            } else {
                unless_refused(term)?
            };
            if let Some(term) = term {
                shared.horizon.store(horizon, Ordering::Relaxed);
                return Ok(term);
            }
        }
        self.on(sequence.truncated(n).into_owned()).term(position)
    }

    /// The term at `first` of a stretched sequence, or the terms from there to `last`.
    fn dilated(&self, first: &BigInt, last: Option<&BigInt>) -> Result<Stream<Value<Self>>> {
        let sequence = self.sequence();
        let dilation = sequence.dilation.as_deref();
        let dilation = dilation.ok_or_else(|| Error::mismatch("the route"))?;
        let base = || Ok(Sequence::new(Arc::clone(&dilation.base), sequence.method));
        let base = self.related(Relation::Contraction, base)?;
        let (factor, is_filled) = (BigInt::from(dilation.factor.clone()), dilation.is_filled);
        let (place, zero) = (first.div_ceil(&factor), self.ring().zero());
        // The distance to the next multiple.
        let mut gap = &place * &factor - first;
        let mut terms = match last {
            _ if !is_filled && first + &gap > *last.unwrap_or(first) => {
                return Ok(Box::new(std::iter::repeat(zero).map(Ok)));
            }
            Some(last) => base.terms(&place, &last.div_ceil(&factor))?,
            None => base.answers(&Question::Term(place))?,
        };
        let mut next = None;
        Ok(Box::new(std::iter::from_fn(move || {
            let is_multiple = gap.is_zero();
            gap = if is_multiple { &factor - 1 } else { &gap - 1 };
            if !is_multiple && !is_filled {
                return Some(Ok(zero.clone()));
            }
            let term = next.take().map(Ok).or_else(|| terms.next())?;
            Some(term.inspect(|term| next = (!is_multiple).then(|| term.clone())))
        })))
    }

    fn terms(&self, first: &BigInt, last: &BigInt) -> Result<Stream<Value<Self>>> {
        let (sequence, modulus, n) = (self.sequence(), self.modulus(), first.magnitude());
        let choice = self.choose(first, Some(last))?;
        match choice.route {
            Route::Reversal => {
                let restarted = sequence.derived(self.restarted(first)?);
                self.on(restarted).terms(&BigInt::ZERO, &(last - first))
            }
            Route::Contraction => self.dilated(first, Some(last)),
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
        let sums = self.sequence().prefix_sums(first, self.modulus())?;
        let sums = self.related(Relation::Sums, || Ok(sums))?;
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
