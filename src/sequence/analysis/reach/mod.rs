//! The first position whose term reaches a bound in absolute value, or a proof that none does.
//!
//! A near one is found by exact steps. For a far one, the sequence is cut into residue
//! [`classes`], and a [`search`] in balls leaps over the blocks of terms that stay below the bound.

mod classes;
mod search;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use classes::{Classes, Cut, Horizon};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed};

use crate::integer::norms::float;
use crate::integer::rational::{Rational, Scale};
use crate::poly::roots::term_size::power_bits;
use crate::ring::power::element_power;
use crate::ring::{Integers, Semiring, cost};
use crate::runtime::cost::{Cost, HEAP_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::fuel::Fuel;
use crate::runtime::{budget, format};
use crate::sequence::eval::checked::Checked;
use crate::sequence::eval::evaluator::{Question, only};
use crate::sequence::eval::sequence::Sequence;

/// The steps of the first round. Each later round is as long as all before it.
const FIRST_STEPS: usize = 64;
/// What the search may spend beyond its estimate, since no theorem bounds its length.
const FUEL_SECONDS: f64 = 4.0;
/// An exact term is used to settle or to check the search if it takes no longer than this.
const EXACT_SECONDS: f64 = 1.0;

/// The question whether |b(n)|/(divisor·ratioⁿ) ≥ bound, for the integers b of `checked`.
struct Reach<'a> {
    checked: &'a Checked,
    scale: &'a Scale,
    bound: &'a Rational,
}

/// How far the exact steps have come.
#[derive(Default)]
struct Rounds {
    next: usize,
    /// The size of the longest number so far.
    bits: u64,
}

impl Rounds {
    /// The last position of the next round.
    fn last(&self) -> usize {
        FIRST_STEPS.max(2 * self.next) - 1
    }

    /// The time of the next round.
    fn seconds(&self, sequence: &Sequence) -> Result<f64> {
        Ok((self.last() + 1 - self.next) as f64 * step_seconds(sequence, 2.0 * self.bits as f64)?)
    }
}

/// The time of a step to a term of `bits` bits, with its check.
fn step_seconds(sequence: &Sequence, bits: f64) -> Result<f64> {
    Ok(sequence.iteration(false)?.step_seconds(bits) + 10.0 * HEAP_OP)
}

/// The least index, from the offset on, whose term is `bound` or more in absolute value.
pub(crate) fn first_index(checked: &Checked, scale: &Scale, bound: &Rational) -> Result<BigInt> {
    let (offset, reach) = (
        &checked.sequence.offset,
        Reach {
            checked,
            scale,
            bound,
        },
    );
    if !bound.is_positive() {
        return Ok(offset.clone());
    }
    match reach.first_position()? {
        Some(position) => Ok(offset + BigInt::from(position)),
        None => Err(never_reached(offset)),
    }
}

/// The error for a sequence that is proven to stay below the bound.
pub(crate) fn never_reached(offset: &BigInt) -> Error {
    let offset = format::integer(offset);
    Error::no_answer(format!("no term from index {offset} on reaches the bound"))
}

impl Reach<'_> {
    fn first_position(&self) -> Result<Option<BigUint>> {
        let sequence = &self.checked.sequence;
        let fuel = &mut Fuel::new("the search for the index", FUEL_SECONDS);
        let mut steps = Rounds::default();
        // A large model takes its first steps without its recurrence.
        let is_early = |steps: &Rounds| sequence.horizon(&steps.last().into()).is_some();
        while steps.next == 0 || is_early(&steps) || steps.next < sequence.minimal()?.preperiod() {
            if let found @ Some(_) = self.round(&mut steps, fuel)? {
                return Ok(found);
            }
        }

        let cut = Cut::new(sequence.minimal()?, &self.scale.ratio)?;
        let step = step_seconds(sequence, self.bound.numer().bits() as f64)?;
        let all_steps = self.fewest_steps()? * step;
        let seconds = cut.seconds().min(all_steps);
        Cost::time(seconds).admit(|| "the search for the index".into())?;
        fuel.top_up(FUEL_SECONDS + 10.0 * seconds);
        while steps.seconds(sequence)?.max(all_steps) < cut.seconds() {
            if let found @ Some(_) = self.round(&mut steps, fuel)? {
                return Ok(found);
            }
        }

        let classes = Classes::new(&cut, self.checked, self.scale, self.bound)?;
        let horizon = classes.horizon(fuel)?;
        // Terms that tend to the bound need ever more digits in balls, and steps cost less.
        let Some(end) = horizon.as_ref().and_then(|horizon| horizon.near_limit) else {
            return self.by_search(&classes, horizon, fuel);
        };
        while steps.next < end {
            if let found @ Some(_) = self.round(&mut steps, fuel)? {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Takes the next round of exact `steps`.
    fn round(&self, steps: &mut Rounds, fuel: &mut Fuel) -> Result<Option<BigUint>> {
        let (sequence, first, last) = (&self.checked.sequence, steps.next, steps.last());
        let near = match sequence.truncated(&last.into()) {
            Cow::Owned(truncated) => Checked::new(truncated.source),
            Cow::Borrowed(_) => self.checked.clone(),
        };
        fuel.spend(steps.seconds(&near.sequence)?)?;
        let mut least = self.least(&first.into())?;
        let terms = near.exact(Integers, &Question::Terms(first.into(), last.into()))?;
        for (position, term) in (first..=last).zip(terms) {
            let term = term?;
            if self.reaches(&term, &least) {
                return Ok(Some(position.into()));
            }
            steps.bits = steps.bits.max(term.bits());
            if !self.scale.ratio.is_one() {
                least *= &self.scale.ratio;
                steps.bits = steps.bits.max(least.bits());
            }
        }
        steps.next = last + 1;
        Ok(None)
    }

    /// About a lower bound on the answer, from the growth of the integers b.
    fn fewest_steps(&self) -> Result<f64> {
        let needed = self.bound.numer().bits() as f64 - self.bound.denom().bits() as f64;
        let mut position = BigUint::from(FIRST_STEPS);
        while position.bits() < 64 && self.checked.sequence.bits(&(&position << 1u8))? < needed {
            position <<= 1u8;
        }
        Ok(float(&position))
    }

    /// The search's answer, held against the exact terms on both sides of it where they are cheap.
    fn by_search(
        &self,
        classes: &Classes,
        horizon: Option<Horizon>,
        fuel: &mut Fuel,
    ) -> Result<Option<BigUint>> {
        let horizon = horizon.map(|horizon| horizon.t);
        let exactly = |position: &BigUint| self.exactly(position);
        let found = search::first_position(classes, horizon, &exactly, fuel)?;
        if let Some(position) = &found
            && (position.bits() == 0
                || exactly(position)? == Some(false)
                || exactly(&(position - 1u8))? == Some(true))
        {
            return Err(Error::mismatch("the exact terms beside it"));
        }
        Ok(found)
    }

    /// Whether the term at `position` reaches the bound, if its exact value is cheap.
    fn exactly(&self, position: &BigUint) -> Result<Option<bool>> {
        budget::within(EXACT_SECONDS, || {
            let question = Question::Term(position.clone().into());
            let term = only(self.checked.exact(Integers, &question)?)?;
            Ok(self.reaches(&term, &self.least(position)?))
        })
    }

    /// The bound's numerator, scaled as the term at `position` is.
    fn least(&self, position: &BigUint) -> Result<BigInt> {
        let Scale { divisor, ratio } = self.scale;
        let bits = power_bits(ratio.magnitude(), position);
        cost::on_integers(bits, bits, 2.0, 8.0).admit(|| "the scaled bound".into())?;
        let power = element_power(&Integers, ratio, position)?;
        Ok(Integers.mul(&power, &(divisor * self.bound.numer())))
    }

    fn reaches(&self, term: &BigInt, least: &BigInt) -> bool {
        let denominator = self.bound.denom();
        term.bits() + denominator.bits() >= least.bits()
            && Integers.mul(term, denominator).magnitude() >= least.magnitude()
    }
}
