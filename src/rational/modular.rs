//! A sequence of fractions modulo m, with all of its public methods.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::exact::MAX_BATCH;
use super::scaled::Scaled;
use super::unscaled::Unscaled;
use crate::integer::convert::{IntoInteger, positive_modulus};
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::sequence::api::range::Ends;
use crate::sequence::eval::evaluator::Question;
use crate::sequence::{IndexRange, ModularTerms, Period};

/// A sequence of fractions modulo m. Keep it for many questions: it remembers what they have in
/// common.
///
/// The residue of p/q, in lowest terms, is p·q⁻¹. If q shares a factor with m, that is
/// [`ErrorKind::NoAnswer`](crate::ErrorKind). The costs are those of [`Modular`](crate::Modular).
///
/// ```
/// let halves = grab7::RationalRecurrence::new([(1, 2)], [40])?.modulo(4)?;
/// assert_eq!(halves.term(3)?, 1u8.into());
/// assert!(halves.term(4).is_err());
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone)]
pub struct RationalModular {
    sequence: Scaled,
    modulus: BigUint,
    /// Set if the modulus is prime to the ratio.
    unscaled: Option<Unscaled>,
}

impl RationalModular {
    pub(super) fn new(sequence: &Scaled, modulus: BigInt) -> Result<Self> {
        let modulus = positive_modulus(modulus)?;
        Ok(Self {
            sequence: sequence.clone(),
            unscaled: sequence.unscaled(&modulus),
            modulus,
        })
    }

    /// The residue in `0..m` of the term at `index`.
    pub fn term<M>(&self, index: impl IntoInteger<M>) -> Result<BigUint> {
        let position = self
            .sequence
            .integers
            .sequence()
            .position(&index.into_integer())?;
        self.one(&Question::Term(position))
    }

    /// The residues at the indices of `range`, lazily. They end at the first term that has none.
    pub fn terms<M>(&self, range: impl IndexRange<M>) -> Result<ModularTerms> {
        self.many(range.ends())
    }

    /// The residue of the sum over `range`, which may exist though those of its terms do not.
    pub fn sum<M>(&self, range: impl IndexRange<M>) -> Result<BigUint> {
        self.one(&range.ends().sum(self.sequence.integers.sequence())?)
    }

    /// [`Modular::period`](crate::Modular::period), if every term from the offset on has a residue.
    pub fn period(&self) -> Result<Period> {
        if let Some(period) = self.unscaled.as_ref().and_then(Unscaled::period) {
            return period;
        }
        let least = self.sequence.least()?.0.unscaled(&self.modulus);
        least.as_ref().and_then(Unscaled::period).unwrap_or_else(|| {
            Err(Error::no_answer(format!(
                "there is no period modulo {}: some terms are fractions whose denominators share \
                 a factor with the modulus",
                format::integer(&self.modulus.clone().into())
            )))
        })
    }

    fn one(&self, question: &Question) -> Result<BigUint> {
        match &self.unscaled {
            Some(unscaled) if !question.first().is_negative() => unscaled.one(question),
            _ => self.sequence.residue(question, &self.modulus),
        }
    }

    fn many(&self, range: Ends) -> Result<ModularTerms> {
        let modulus = self.modulus.clone();
        let forwards =
            move |part: &Scaled, first: &_, last: &_| part.residues(first, last, &modulus);
        let answer = |question: &Question| self.sequence.range(question, MAX_BATCH, forwards);
        range
            .terms(self.sequence.integers.sequence(), answer)
            .map(ModularTerms)
    }
}

impl fmt::Debug for RationalModular {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = self.sequence.integers.sequence().source.describe();
        let modulus = format::integer(&self.modulus.clone().into());
        write!(f, "RationalModular({source}, modulo {modulus})")
    }
}
