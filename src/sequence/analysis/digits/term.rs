//! The digits of a term or a sum of a recurrence: from its exact value, its range, or a proof.

use std::fmt;
use std::sync::{Arc, Mutex};

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use super::prefix::Prefix;
use super::proof::{Proof, SECOND_PROOFS, Shortcut, exact_preferred_up_to};
use super::scaled_term::ScaledTerm;
use super::source::DigitSource;
use super::stepper::RangeDigits;
use super::suffix::{self, Suffixes};
use crate::ring::{Decimal, Decimals, Exact, Residues, Ring, WITNESS};
use crate::runtime::budget;
use crate::runtime::error::Result;
use crate::sequence::eval::checked::Checked;
use crate::sequence::eval::evaluator::{Question, only};
use crate::sequence::eval::verify::Log;

/// A term or a sum of a recurrence, over a divisor that divides it.
#[derive(Clone)]
pub(crate) struct TermDigits {
    checked: Checked,
    /// A term or a sum.
    question: Question,
    pub divisor: BigInt,
    /// Set if it is a term of a range.
    stepper: Option<Arc<Mutex<RangeDigits>>>,
}

impl fmt::Debug for TermDigits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:?} of {}",
            self.question,
            self.checked.sequence.source.describe()
        )
    }
}

impl TermDigits {
    pub fn new(checked: &Checked, question: Question) -> Self {
        let checked = checked.clone();
        Self {
            checked,
            question,
            divisor: BigInt::one(),
            stepper: None,
        }
    }

    /// The terms at the positions from `first` to `last`.
    pub fn of_range(
        checked: &Checked,
        first: BigInt,
        last: BigInt,
    ) -> impl Iterator<Item = Self> + use<> {
        let stepper = Arc::new(Mutex::new(RangeDigits::new(checked, last.clone())));
        let (checked, positions) = (
            checked.clone(),
            std::iter::successors(Some(first), |at| Some(at + 1u8)),
        );
        positions
            .take_while(move |at| *at <= last)
            .map(move |at| Self {
                stepper: Some(Arc::clone(&stepper)),
                ..Self::new(&checked, Question::Term(at))
            })
    }

    /// What the range's steps answer. If they are in use, as on another thread, they are left alone.
    pub(super) fn stepped<T>(
        &self,
        ask: impl FnOnce(&mut RangeDigits, &BigInt) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let stepper = self
            .stepper
            .as_ref()
            .and_then(|shared| shared.try_lock().ok());
        stepper.map_or(Ok(None), |mut stepper| {
            ask(&mut stepper, self.question.first())
        })
    }

    pub(super) fn last_by(&self, count: usize, shortcut: Shortcut<'_>) -> Result<String> {
        // A residue of this many digits costs about as much as an interval.
        let residue = Proof::new(self.terms()?, shortcut).cost(count as f64);
        if let Some(exact) = shortcut(3.0 * residue.seconds)? {
            return Ok(suffix::of_exact(&exact, count));
        }
        let (negative, long) = self.proven(shortcut, |proof| proof.has_digits(count))?;
        if !long {
            return Ok(self
                .proven(shortcut, |proof| proof.leading(count))?
                .1
                .digits);
        }
        residue.admit(|| suffix::describe(count))?;
        let suffixes = Suffixes::new(count)?;
        suffixes.of(&self.residue(&suffixes.modulus)?, negative)
    }

    /// The `question`'s answer from intervals, or from the exact value if that turns out cheaper.
    fn proven<T: PartialEq>(
        &self,
        shortcut: Shortcut<'_>,
        question: impl Fn(&mut Proof<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut proof = Proof::new(self.terms()?, shortcut);
        let answer = question(&mut proof)?;
        // The exact value has been verified on its way.
        if let Some(log) = self.checked.log.as_ref().filter(|_| !proof.was_exact) {
            self.verify(&proof, &SECOND_PROOFS, log, |second| {
                Ok(question(second)? == answer)
            })?;
        }
        Ok(answer)
    }

    /// [`Proof::verify`], from the source.
    pub(super) fn verify(
        &self,
        proof: &Proof<'_>,
        routes: &[(bool, &'static str)],
        log: &Log,
        agrees: impl Fn(&mut Proof<'_>) -> Result<bool>,
    ) -> Result<()> {
        let mut anew = self.clone();
        anew.checked.sequence = self.checked.sequence.uncached(self.checked.sequence.method);
        // The residue is verified in its turn, but by routes that say nothing of the digits.
        anew.checked.log = Some(Log::default());
        let residue = WITNESS.embed(&anew.residue(&WITNESS.modulus())?.into());
        proof.verify((WITNESS, residue), &anew.terms()?, routes, log, &agrees)
    }

    /// The exact value, if it is so cheap or the method is such that no interval is tried.
    fn exact_if_preferred(&self) -> Result<Option<Decimal>> {
        match exact_preferred_up_to(&self.checked) {
            Some(seconds) => self.exact_within(seconds),
            None => self.exact().map(Some),
        }
    }

    fn exact_within(&self, seconds: f64) -> Result<Option<Decimal>> {
        budget::within(seconds, || self.exact())
    }

    pub(super) fn exact(&self) -> Result<Decimal> {
        let dividend = only(self.checked.exact(Decimals, &self.question)?)?;
        Ok(Decimals.divide(dividend, &self.divisor))
    }

    fn residue(&self, modulus: &BigUint) -> Result<BigUint> {
        let divisor = self.divisor.magnitude();
        Ok(self
            .checked
            .modulo(&(modulus * divisor))
            .one(&self.question)?
            / divisor)
    }

    pub(super) fn terms(&self) -> Result<Vec<ScaledTerm>> {
        ScaledTerm::summands(&self.checked.sequence, &self.divisor, &self.question)
    }
}

impl DigitSource for TermDigits {
    fn trailing(&self, count: usize) -> Result<String> {
        if let Some(digits) = self.stepped(|steps, at| steps.trailing(at, count))? {
            return Ok(digits);
        }
        if let Some(exact) = self.exact_if_preferred()? {
            return Ok(suffix::of_exact(&exact, count));
        }
        self.last_by(count, &|seconds| self.exact_within(seconds))
    }

    fn leading(&self, count: usize) -> Result<(bool, Prefix)> {
        if let Some(answer) = self.stepped(|steps, at| steps.leading(at, count))? {
            return Ok(answer);
        }
        if let Some(exact) = self.exact_if_preferred()? {
            return exact.leading(count);
        }
        self.proven(&|seconds| self.exact_within(seconds), |proof| {
            proof.leading(count)
        })
    }
}
