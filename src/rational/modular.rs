//! A sequence of fractions modulo m.

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::exact::MAX_BATCH;
use super::scaled::Scaled;
use super::unscaled::Unscaled;
use crate::integer::convert::positive_modulus;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::api::modular::ModularSequence;
use crate::sequence::api::range::Indexed;
use crate::sequence::eval::evaluator::Question;
use crate::sequence::{Modular, Period};

struct Residues {
    sequence: Scaled,
    modulus: BigUint,
    /// Set if the modulus is prime to the ratio.
    unscaled: Option<Unscaled>,
}

impl Scaled {
    pub fn modulo(&self, modulus: BigInt) -> Result<Modular> {
        let modulus = positive_modulus(modulus)?;
        Ok(Modular::of(Residues {
            sequence: self.clone(),
            unscaled: self.unscaled(&modulus),
            modulus,
        }))
    }
}

impl Indexed for Residues {
    fn offset(&self) -> &BigInt {
        self.sequence.integers.offset()
    }

    fn position(&self, index: &BigInt) -> Result<BigInt> {
        self.sequence.integers.sequence().position(index)
    }
}

impl ModularSequence for Residues {
    /// There is one if every term from the offset on has a residue.
    fn period(&self) -> Result<Period> {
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

    fn many(&self, question: &Question) -> Result<Stream<BigUint>> {
        let modulus = self.modulus.clone();
        let forwards =
            move |part: &Scaled, first: &_, last: &_| part.residues(first, last, &modulus);
        self.sequence.range(question, MAX_BATCH, forwards)
    }

    fn describe(&self) -> String {
        let source = self.sequence.integers.sequence().source.describe();
        format!(
            "{source}, modulo {}",
            format::integer(&self.modulus.clone().into())
        )
    }
}
