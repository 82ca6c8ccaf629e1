//! The public calls for exact terms and sums.

use std::ops::RangeInclusive;

use num_bigint::BigInt;

use super::engine::Question;
use super::exact_engine::ExactEngine;
use super::range::Bounded;
use super::{Recurrence, checks};
use crate::ring::{Decimal, Decimals, Exact, Integers};
use crate::runtime::error::Result;

impl Recurrence {
    /// The term at `index`, ready to print. It has been checked modulo a 62-bit prime.
    ///
    /// An index below the offset has a term if the shortest recurrence ends in ±1. For an answer
    /// of n digits and a shortest recurrence of order d, it takes O(d·n·log n) time and O(d·n)
    /// memory. Periodic and polynomial parts cost nothing.
    ///
    /// ```
    /// let squares = grab7::Recurrence::new([3, -3, 1], [0, 1, 4])?;
    /// assert_eq!(squares.term(10u128.pow(30))?.digit_count(), 61);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn term(&self, index: impl Into<BigInt>) -> Result<Decimal> {
        self.answer(Decimals, &Question::Term(self.position(&index.into())?))
    }

    /// [`Recurrence::term`] in binary limbs, for further arithmetic, at the same cost.
    ///
    /// ```
    /// let wins = grab7::Game::default().wins(grab7::Player::B)?;
    /// let count = wins.term_bigint(100)?;
    /// assert_eq!(count.to_biguint(), Some(9_870_137_109_934_111_583u64.into()));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn term_bigint(&self, index: impl Into<BigInt>) -> Result<BigInt> {
        self.answer(Integers, &Question::Term(self.position(&index.into())?))
    }

    /// The terms at the indices of `range`, lazily: one jump to the first, and then a few
    /// additions for each. Every term is checked, and judged against the budget as it comes.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
    /// let terms = fibonacci.terms(-2..=3)?.collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(format!("{terms:?}"), "[-1, 1, 0, 1, 1, 2]");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn terms(&self, range: RangeInclusive<impl Into<BigInt>>) -> Result<Terms> {
        let (first, last) = self.positions(range)?;
        let question = Question::Terms(first.clone(), last.clone());
        let stream = checks::exact(&ExactEngine::new(Decimals, self.clone()), &question)?;
        Ok(Terms(Bounded::new(stream, &first, &last)))
    }

    /// The sum of the terms at the indices of `range`, at the cost of the terms at its two ends.
    ///
    /// ```
    /// let naturals = grab7::Recurrence::new([2, -1], [0, 1])?;
    /// assert_eq!(naturals.sum(1..=1_000_000_000)?.to_string(), "500000000500000000");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn sum(&self, range: RangeInclusive<impl Into<BigInt>>) -> Result<Decimal> {
        let (first, last) = self.positions(range)?;
        self.answer(Decimals, &Question::Sum(first, last))
    }

    fn answer<R: Exact>(&self, ring: R, question: &Question) -> Result<R::Element> {
        checks::only(checks::exact(
            &ExactEngine::new(ring, self.clone()),
            question,
        )?)
    }
}

/// The iterator of [`Recurrence::terms`]. It ends after an error.
///
/// ```
/// let mut powers = grab7::Recurrence::new([2], [1])?.terms(10..=u64::MAX)?;
/// assert_eq!(powers.next().transpose()?.map(|term| term.to_string()), Some("1024".into()));
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Debug)]
pub struct Terms(Bounded<Decimal>);

impl Iterator for Terms {
    type Item = Result<Decimal>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}
