//! The digits of consecutive terms, each from the terms before it.
//!
//! Short terms are stepped exactly, and long ones in balls, so a step takes O(d) short products at
//! order d. The last digits of a long term are stepped as residues. A term that its ball leaves
//! open gets no answer here, and is proven on its own.

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::prefix::Prefix;
use super::scaled_term::ScaledTerm;
use super::source::DigitSource;
use super::suffix::{self, Suffixes};
use crate::ring::{Ball, Decimal, Decimals, LIMB_DIGITS, cost};
use crate::runtime::error::{Result, unless_refused};
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::eval::checked::Checked;
use crate::sequence::eval::evaluator::Question;
use crate::sequence::eval::sequence::Method;

/// Up to this length an exact step is faster than one in balls.
pub(super) const SHORT_LIMBS: usize = 500;
/// Up to this length an exact step is faster than a proof.
const LONG_LIMBS: usize = 50_000;
/// Steps widen a ball, and this many digits are there to be lost.
const GUARD_DIGITS: usize = 120;
/// The steps start again after this many open terms.
const MAX_OPEN: usize = 4;
/// If that comes sooner than this, the balls did not widen: the terms cancel or lie on a border.
const MIN_STEPS: usize = 64;

enum SteppedTerm {
    Exact(Decimal),
    Enclosed(Ball),
}

/// A stream of terms, which starts again when a position is not the next one.
struct Cursor<T> {
    position: BigInt,
    current: Option<T>,
    rest: Option<Stream<T>>,
}

impl<T: 'static> Cursor<T> {
    fn new() -> Self {
        Self {
            position: BigInt::ZERO,
            current: None,
            rest: None,
        }
    }

    /// The term at `position`, unless the stream has ended or was refused. A single term may fit
    /// the limits where the range does not, or else will say why not.
    fn seek(
        &mut self,
        position: &BigInt,
        start: impl FnOnce() -> Result<Option<Stream<T>>>,
    ) -> Result<Option<&T>> {
        if self.rest.is_none() || self.position != *position {
            self.position += 1u8;
            let rest = self.rest.take().filter(|_| self.position == *position);
            self.position.clone_from(position);
            let mut rest = match rest {
                None => unless_refused(start())?.flatten(),
                rest => rest,
            };
            let next = rest.as_mut().and_then(Iterator::next);
            self.current = unless_refused(next.transpose())?.flatten();
            let rest = rest.filter(|_| self.current.is_some());
            self.rest = Some(rest.unwrap_or_else(|| Box::new(std::iter::from_fn(|| None))));
        }
        Ok(self.current.as_ref())
    }
}

/// What the terms of one range share.
pub(super) struct RangeDigits {
    checked: Checked,
    last: BigInt,
    values: Cursor<SteppedTerm>,
    /// The leading digits that the balls were made for.
    digits: usize,
    /// The length up to which terms are stepped exactly.
    exact_limbs: usize,
    /// The questions since the steps started, and how many of them stayed open.
    asked: usize,
    open: usize,
    residues: Option<(Suffixes, Cursor<BigUint>)>,
}

impl RangeDigits {
    /// For a range that ends at the position `last`.
    pub fn new(checked: &Checked, last: BigInt) -> Self {
        Self {
            checked: checked.clone(),
            last,
            values: Cursor::new(),
            digits: 0,
            exact_limbs: SHORT_LIMBS,
            asked: 0,
            open: 0,
            residues: None,
        }
    }

    /// Whether the term at `position` is negative, and its length and first `count` digits.
    pub fn leading(&mut self, position: &BigInt, count: usize) -> Result<Option<(bool, Prefix)>> {
        if count > self.digits {
            (self.digits, self.values.rest) = (count, None);
        }
        let answer = match self.value(position, count)? {
            Some(SteppedTerm::Exact(term)) => Some(term.leading(count)?),
            Some(SteppedTerm::Enclosed(ball)) => Prefix::of_ball(ball, count),
            None => None,
        };
        Ok(self.tally(answer))
    }

    /// The last `count` digits of the term at `position`.
    pub fn trailing(&mut self, position: &BigInt, count: usize) -> Result<Option<String>> {
        let bounds = match self.value(position, count)? {
            Some(SteppedTerm::Exact(term)) => {
                let digits = suffix::of_exact(term, count);
                return Ok(self.tally(Some(digits)));
            }
            Some(SteppedTerm::Enclosed(ball)) => ball.integers(),
            None => None,
        };
        let Some(bounds) = self.tally(bounds.filter(|bounds| bounds.has_digits(count))) else {
            return Ok(None);
        };
        let (suffixes, residues) = match &mut self.residues {
            Some(known) if known.0.count == count => known,
            other => other.insert((Suffixes::new(count)?, Cursor::new())),
        };
        let question = || Question::Terms(position.clone(), self.last.clone());
        let start = || {
            self.checked
                .modulo(&suffixes.modulus)
                .many(&question())
                .map(Some)
        };
        let residue = residues.seek(position, start)?;
        residue
            .map(|residue| suffixes.of(residue, bounds.negative))
            .transpose()
    }

    fn tally<T>(&mut self, answer: Option<T>) -> Option<T> {
        self.asked += 1;
        self.open += usize::from(answer.is_none());
        if self.open == MAX_OPEN {
            if self.asked < MIN_STEPS {
                self.exact_limbs = LONG_LIMBS;
            }
            (self.asked, self.open, self.values.rest) = (0, 0, None);
        }
        answer
    }

    fn value(&mut self, position: &BigInt, count: usize) -> Result<Option<&SteppedTerm>> {
        // A step in balls slows down with their digits, and several times as much as an exact one.
        let limbs = self.exact_limbs + 4 * (count / LIMB_DIGITS);
        let start = || values(&self.checked, (position, &self.last), limbs, self.digits);
        self.values.seek(position, start)
    }
}

/// The terms from `first` to `last`: exactly while they have at most so many `limbs`, or else in
/// balls with so many leading `digits`.
fn values(
    checked: &Checked,
    (first, last): (&BigInt, &BigInt),
    limbs: usize,
    digits: usize,
) -> Result<Option<Stream<SteppedTerm>>> {
    let question = Question::Terms(first.clone(), last.clone());
    let sequence = checked.sequence.truncated(question.extent());
    let is_within = |position: &BigInt, limbs: usize| -> Result<bool> {
        let bits = match position.is_negative() {
            true => sequence.reversed(None)?.0.bits(position.magnitude())?,
            false => sequence.bits(position.magnitude())?,
        };
        Ok(cost::limbs(bits) <= limbs as f64)
    };
    let exact = |limbs: usize| -> Result<Option<Stream<SteppedTerm>>> {
        let terms = checked.exact(Decimals, &question)?;
        let short =
            terms.take_while(move |term| !matches!(term, Ok(term) if term.limb_count() > limbs));
        Ok(Some(Box::new(
            short.map(|term| term.map(SteppedTerm::Exact)),
        )))
    };
    // Balls step by one method only, forwards only, and have no second route.
    let (is_plain, long) = (
        sequence.method == Method::Auto && checked.log.is_none(),
        limbs.max(LONG_LIMBS),
    );
    if sequence.method == Method::Dp
        || !is_plain && is_within(first, long)? && is_within(last, long)?
    {
        return exact(usize::MAX);
    }
    let limbs = if first.is_negative() { long } else { limbs };
    if is_plain && is_within(first, limbs)? {
        return exact(limbs);
    }
    if !is_plain || first.is_negative() {
        return Ok(None);
    }
    let Some(term) =
        ScaledTerm::first_of_range(sequence.minimal()?, &Default::default(), first.magnitude())?
    else {
        return Ok(None);
    };
    let balls = term.enclose_range(digits as f64 + GUARD_DIGITS as f64)?;
    Ok(Some(Box::new(
        balls.map(|ball| Ok(SteppedTerm::Enclosed(ball))),
    )))
}
