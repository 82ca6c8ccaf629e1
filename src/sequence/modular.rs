//! The public calls for terms and sums modulo m.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::engine::{Engine, Question};
use super::modular_engine::ModularEngine;
use super::range::Bounded;
use super::stream::Stream;
use super::{Recurrence, checks};
use crate::ring::{Residues, WideResidues, WordResidues};
use crate::runtime::error::{Error, Result};
use crate::runtime::format;

/// A sequence modulo m. Keep it for many questions: it remembers what they have in common.
///
/// ```
/// let wins = grab7::Game::default().wins(grab7::Player::B)?.modulo(1_000_000_007)?;
/// assert_eq!(wins.term(10u64.pow(18))?, 643_362_874u32.into());
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Modular {
    sequence: Recurrence,
    modulus: BigUint,
    engine: Arc<dyn Lifting>,
}

/// An engine whose kind of residue is hidden.
trait Lifting: Debug + Send + Sync {
    fn one(&self, question: &Question) -> Result<BigUint>;
    fn many(&self, question: &Question) -> Result<Stream<BigUint>>;
}

impl<R: Residues + Debug> Lifting for ModularEngine<R> {
    fn one(&self, question: &Question) -> Result<BigUint> {
        let residue = match question {
            // Batches of terms are frequent, and a stream would be a fifth of their time.
            Question::Term(position) if self.sequence().verified.is_none() => {
                self.term(position)?
            }
            _ => checks::only(checks::modular(self, question)?)?,
        };
        Ok(self.ring().lift(&residue))
    }

    fn many(&self, question: &Question) -> Result<Stream<BigUint>> {
        let ring = self.ring().clone();
        Ok(Box::new(
            checks::modular(self, question)?.map(move |residue| Ok(ring.lift(&residue?))),
        ))
    }
}

/// A modulus, which must be 1 or more.
pub(super) fn positive_modulus(modulus: BigInt) -> Result<BigUint> {
    if modulus <= BigInt::ZERO {
        return Err(Error::bad_input(format!(
            "the modulus is {}, and must be 1 or more",
            format::integer(&modulus)
        )));
    }
    Ok(modulus.into_parts().1)
}

impl Recurrence {
    /// This sequence modulo any `modulus` ≥ 1: even, composite or past 64 bits. Constant time.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
    /// assert_eq!(fibonacci.modulo(100)?.term(12)?, 44u8.into());
    /// assert!(fibonacci.modulo(0).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn modulo(&self, modulus: impl Into<BigInt>) -> Result<Modular> {
        let modulus = positive_modulus(modulus.into())?;
        let engine: Arc<dyn Lifting> = match modulus.to_u64() {
            Some(word) => Arc::new(ModularEngine::new(WordResidues::new(word), self.clone())),
            None => Arc::new(ModularEngine::new(
                WideResidues::new(modulus.clone()),
                self.clone(),
            )),
        };
        Ok(Modular {
            sequence: self.clone(),
            modulus,
            engine,
        })
    }

    /// [`Modular::term`] in one call.
    ///
    /// ```
    /// let doubling = grab7::Recurrence::new([2], [1])?;
    /// assert_eq!(doubling.term_mod(-1, 7)?, 4u8.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn term_mod(
        &self,
        index: impl Into<BigInt>,
        modulus: impl Into<BigInt>,
    ) -> Result<BigUint> {
        self.modulo(modulus)?.term(index)
    }
}

impl Modular {
    /// The residue in `0..m` of the term at `index`.
    ///
    /// An index below the offset has a term if the shortest recurrence ends in a unit modulo m.
    /// At order d it takes O(d·log d·log `index`) products of residues, and O(d) memory.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?.modulo(1000)?;
    /// assert_eq!(fibonacci.term(grab7::num_bigint::BigInt::from(10).pow(100) + 1)?, 501u16.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn term(&self, index: impl Into<BigInt>) -> Result<BigUint> {
        self.engine
            .one(&Question::Term(self.sequence.position(&index.into())?))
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
    pub fn terms(&self, range: RangeInclusive<impl Into<BigInt>>) -> Result<ModularTerms> {
        let (first, last) = self.sequence.positions(range)?;
        let stream = self
            .engine
            .many(&Question::Terms(first.clone(), last.clone()))?;
        Ok(ModularTerms(Bounded::new(stream, &first, &last)))
    }

    /// The residue of the sum over `range`, at the cost of the terms at its two ends.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?.modulo(1_000_000_000)?;
    /// assert_eq!(fibonacci.sum(0..=10u64.pow(18))?, 21_484_375u32.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn sum(&self, range: RangeInclusive<impl Into<BigInt>>) -> Result<BigUint> {
        let (first, last) = self.sequence.positions(range)?;
        self.engine.one(&Question::Sum(first, last))
    }

    pub(crate) fn sequence(&self) -> &Recurrence {
        &self.sequence
    }

    pub(crate) fn modulus(&self) -> &BigUint {
        &self.modulus
    }
}

/// The iterator of [`Modular::terms`]. It ends after an error.
///
/// ```
/// let parities = grab7::Recurrence::new([1, 1], [0, 1])?.modulo(2)?;
/// assert_eq!(parities.terms(0..=99)?.count(), 100);
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Debug)]
pub struct ModularTerms(Bounded<BigUint>);

impl Iterator for ModularTerms {
    type Item = Result<BigUint>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}
