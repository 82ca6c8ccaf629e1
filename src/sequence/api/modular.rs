//! A sequence modulo m, with all of its public methods.

use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::range::{Ends, IndexRange, Indexed, ModularTerms};
use crate::integer::convert::{IntoInteger, positive_modulus};
use crate::runtime::error::Result;
use crate::runtime::format;
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::analysis::period::Period;
use crate::sequence::eval::checked::{Checked, ModularAnswers};
use crate::sequence::eval::evaluator::Question;
use crate::sequence::eval::sequence::Sequence;

/// A sequence modulo m. Keep it for many questions: it remembers what they have in common.
///
/// ```
/// let wins = grab7::Game::default().wins(grab7::Player::B)?.modulo(1_000_000_007)?;
/// assert_eq!(wins.term(10u64.pow(18))?, 643_362_874u32.into());
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone)]
pub struct Modular(Arc<dyn ModularSequence>);

/// What each kind of sequence provides modulo m. Questions are by position.
pub(crate) trait ModularSequence: Indexed + Send + Sync {
    /// The answer to a term or a sum.
    fn one(&self, question: &Question) -> Result<BigUint>;
    /// The answers to a range of terms.
    fn many(&self, question: &Question) -> Result<Stream<BigUint>>;
    fn period(&self) -> Result<Period>;
    /// What it is, in a few words: "a matrix of 4 rows, modulo 7".
    fn describe(&self) -> String;
}

/// A sequence of integers with constant coefficients, modulo m.
struct Reduced {
    sequence: Sequence,
    modulus: BigUint,
    answers: Arc<dyn ModularAnswers>,
}

impl Indexed for Reduced {
    fn offset(&self) -> &BigInt {
        &self.sequence.offset
    }

    fn position(&self, index: &BigInt) -> Result<BigInt> {
        self.sequence.position(index)
    }
}

impl ModularSequence for Reduced {
    fn one(&self, question: &Question) -> Result<BigUint> {
        self.answers.one(question)
    }

    fn many(&self, question: &Question) -> Result<Stream<BigUint>> {
        self.answers.many(question)
    }

    fn period(&self) -> Result<Period> {
        Period::of(&*self.sequence.source, &self.modulus)
    }

    fn describe(&self) -> String {
        let modulus = format::integer(&self.modulus.clone().into());
        format!("{}, modulo {modulus}", self.sequence.source.describe())
    }
}

impl Modular {
    pub(crate) fn new(checked: &Checked, modulus: BigInt) -> Result<Self> {
        let modulus = positive_modulus(modulus)?;
        Ok(Self::of(Reduced {
            sequence: checked.sequence.clone(),
            answers: checked.modulo(&modulus),
            modulus,
        }))
    }

    pub(crate) fn of(sequence: impl ModularSequence + 'static) -> Self {
        Self(Arc::new(sequence))
    }

    /// The residue in `0..m` of the term at `index`.
    ///
    /// An index below the offset has a term if the minimal recurrence ends in a unit modulo m.
    /// At order d it takes O(d·log d·log `index`) products of residues, and O(d) memory.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?.modulo(1000)?;
    /// assert_eq!(fibonacci.term(grab7::num_bigint::BigInt::from(10).pow(100) + 1)?, 501u16.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn term<M>(&self, index: impl IntoInteger<M>) -> Result<BigUint> {
        let position = self.0.position(&index.into_integer())?;
        self.0.one(&Question::Term(position))
    }

    /// The residues at the indices of `range`, lazily: one jump to the first, and then O(log d)
    /// products for each.
    ///
    /// ```
    /// let last_digits = grab7::Recurrence::new([2], [1])?.modulo(10)?;
    /// let cycle = last_digits.terms(1..=5)?.collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(cycle, [2u8, 4, 8, 6, 2].map(Into::into));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn terms<M>(&self, range: impl IndexRange<M>) -> Result<ModularTerms> {
        self.residues(range.ends())
    }

    fn residues(&self, range: Ends) -> Result<ModularTerms> {
        let answer = |question: &Question| self.0.many(question);
        range.terms(&*self.0, &answer).map(ModularTerms)
    }

    /// The residue of the sum over `range`, at the cost of the terms at its two ends.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?.modulo(1_000_000_000)?;
    /// assert_eq!(fibonacci.sum(0..=10u64.pow(18))?, 21_484_375u32.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn sum<M>(&self, range: impl IndexRange<M>) -> Result<BigUint> {
        self.0.one(&range.ends().sum(&*self.0)?)
    }

    /// The least preperiod and period of the residues.
    ///
    /// The cycle is never walked. The cost is that of factoring the modulus, the recurrence's
    /// polynomial modulo each of its primes p, and as much of pᵈ − 1 as the period needs, for each
    /// degree d of a factor. What two or three seconds of work cannot factor is refused with
    /// [`ErrorKind::Limit`](crate::ErrorKind::Limit), and named. A factor above 2⁶⁴ counts as prime
    /// if it passes the Baillie–PSW test.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
    /// let pisano = fibonacci.modulo(1_000_000_007)?.period()?;
    /// assert_eq!(*pisano.length(), 2_000_000_016u32.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn period(&self) -> Result<Period> {
        self.0.period()
    }
}

impl fmt::Debug for Modular {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Modular({})", self.0.describe())
    }
}
