//! The length, the first digits and the last digits of a value that is too large to write down.

mod dominant_root;
mod enclosure;
mod prefix;
mod proof;
mod scaled_term;
mod stepper;
mod subsequence;
mod suffix;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::{Arc, Mutex};

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};
use prefix::Prefix;
use proof::{Proof, Shortcut};
use scaled_term::ScaledTerm;
use stepper::Stepper;
use suffix::Suffixes;

use crate::integer::convert::IntoInteger;
use crate::ring::{Decimal, Decimals, Residues, Ring, Semiring, WITNESS};
use crate::runtime::error::{Error, Result};
use crate::runtime::{budget, format};
use crate::sequence::eval::checked::Checked;
use crate::sequence::eval::evaluator::{Question, only};
use crate::sequence::eval::sequence::Method;
use crate::sequence::eval::verify::Log;

/// An exact value that takes no longer than this is not worth enclosing.
const CHEAP_SECONDS: f64 = 1e-3;
/// Under a chosen method, or with verification, the exact value is preferred up to this time.
const PREFERRED_SECONDS: f64 = 5.0;
/// The `in_thirds` of [`Proof::second`], and the name of that route. The first affordable one is taken.
const SECOND_PROOFS: [(bool, &str); 2] = [
    (true, "the recurrence of a subsequence"),
    (false, "a second proof at a higher precision"),
];

/// The decimal digits of a term or a sum, of any size. Each answer is proven or refused.
///
/// The value is enclosed in a decimal interval, whose precision rises until only one answer is
/// left. Leading terms that cancel are removed exactly, and so is a leading power of ten, as in
/// 10ⁿ − 1. What a few more seconds of work leave open is refused with
/// [`ErrorKind::Limit`](crate::ErrorKind::Limit). The exact value is used wherever it is cheaper.
///
/// Under [`Method::Dp`] every answer is read from the exact value. The other methods compute it if
/// that takes seconds, and the residue for the last digits; intervals always use the recurrence.
///
/// For order d, index n and k digits, the time is that of log n products of numbers with
/// d·(k + log d·log n) digits. If one real root is larger than all others and n has 39 digits or
/// more, it is that of the root's logarithm to k + log n digits.
///
/// ```
/// let wins = grab7::Game::default().wins(grab7::Player::B)?;
/// let digits = wins.digits_of_term(10u64.pow(18))?;
/// assert_eq!(digits.count()?, 208_987_640_249_978_732u64.into());
/// assert_eq!(digits.first(12)?, "732539841088");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone)]
pub struct Digits {
    checked: Checked,
    /// A term or a sum.
    question: Question,
    /// Set if it is a term of a range.
    stepper: Option<Arc<Mutex<Stepper>>>,
}

impl fmt::Debug for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Digits({:?} of {})",
            self.question,
            self.checked.sequence.source.describe()
        )
    }
}

impl Digits {
    pub(crate) fn new(checked: &Checked, question: Question) -> Self {
        let checked = checked.clone();
        Self {
            checked,
            question,
            stepper: None,
        }
    }

    /// The terms at the positions from `first` to `last`.
    pub(crate) fn of_range(
        checked: &Checked,
        first: BigInt,
        last: BigInt,
    ) -> impl Iterator<Item = Self> + use<> {
        let stepper = Arc::new(Mutex::new(Stepper::new(checked, last.clone())));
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

    /// The number of digits of the absolute value; 1 for zero.
    pub fn count(&self) -> Result<BigUint> {
        Ok(self.leading(0)?.1.length)
    }

    /// The first `count` ≥ 1 digits, cut and not rounded, or all if there are fewer. A minus sign
    /// stays in front, and is not counted.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
    /// assert_eq!(fibonacci.digits_of_term(-1_000_000_000)?.first(5)?, "-79523");
    /// assert_eq!(fibonacci.digits_of_term(10)?.first(5)?, "55");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn first<M>(&self, count: impl IntoInteger<M>) -> Result<String> {
        let (negative, Prefix { mut digits, .. }) = self.leading(wanted(count.into_integer())?)?;
        if negative {
            digits.insert(0, '-');
        }
        Ok(digits)
    }

    /// The last `count` ≥ 1 digits of the absolute value, zeros included, or all if there are
    /// fewer. They are a residue, but the sign and the length have to be proven as well.
    ///
    /// ```
    /// let powers = grab7::Recurrence::new([-5], [1])?;
    /// assert_eq!(powers.digits_of_term(10u64.pow(18) + 1)?.last(3)?, "125");
    /// assert_eq!(powers.digits_of_term(8)?.last(4)?, "0625");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn last<M>(&self, count: impl IntoInteger<M>) -> Result<String> {
        self.trailing(wanted(count.into_integer())?)
    }

    /// What the range's steps answer. If they are in use, as on another thread, they are left alone.
    fn stepped<T>(
        &self,
        ask: impl FnOnce(&mut Stepper, &BigInt) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let stepper = self
            .stepper
            .as_ref()
            .and_then(|shared| shared.try_lock().ok());
        stepper.map_or(Ok(None), |mut stepper| {
            ask(&mut stepper, self.question.first())
        })
    }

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
            let prefix = Prefix::of(&exact, &BigUint::ZERO, count);
            return Ok((exact.is_negative(), prefix));
        }
        self.proven(&|seconds| self.exact_within(seconds), |proof| {
            proof.leading(count)
        })
    }

    fn last_by(&self, count: usize, shortcut: Shortcut<'_>) -> Result<String> {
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
        Ok(suffixes.of(&self.residue(&suffixes.modulus)?, negative))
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

    /// Compares the terms of a `proof` with the sequence modulo a prime, and asks whether a second
    /// proof `agrees`. Both checks start again from the source.
    fn verify(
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
        let (rewritten, divisor) = proof.residue(&WITNESS)?;
        let residue = WITNESS.embed(&anew.residue(&WITNESS.modulus())?.into());
        if rewritten != WITNESS.mul(&residue, &divisor) {
            return Err(Error::mismatch("its residue modulo a prime"));
        }
        let terms = anew.terms()?;
        for &(in_thirds, route) in routes {
            if let Some(mut second) = Proof::second(&terms, in_thirds)? {
                if !agrees(&mut second)? {
                    return Err(Error::mismatch(route));
                }
                log.record(route, "in intervals");
                break;
            }
        }
        Ok(())
    }

    /// The exact value, if it is so cheap or the method is such that no interval is tried.
    fn exact_if_preferred(&self) -> Result<Option<Decimal>> {
        match self.checked.sequence.method {
            Method::Auto if self.checked.log.is_none() => self.exact_within(CHEAP_SECONDS),
            Method::Dp => self.exact().map(Some),
            _ => self.exact_within(PREFERRED_SECONDS),
        }
    }

    fn exact_within(&self, seconds: f64) -> Result<Option<Decimal>> {
        budget::within(seconds, || self.exact())
    }

    fn exact(&self) -> Result<Decimal> {
        only(self.checked.exact(Decimals, &self.question)?)
    }

    fn residue(&self, modulus: &BigUint) -> Result<BigUint> {
        self.checked.modulo(modulus).one(&self.question)
    }

    fn terms(&self) -> Result<Vec<ScaledTerm>> {
        ScaledTerm::summands(&self.checked.sequence, &self.question)
    }
}

fn wanted(count: BigInt) -> Result<usize> {
    if !count.is_positive() {
        return Err(Error::bad_input(format!(
            "the number of digits must be 1 or more, and is {}",
            format::integer(&count)
        )));
    }
    Ok(count.to_usize().unwrap_or(usize::MAX))
}
