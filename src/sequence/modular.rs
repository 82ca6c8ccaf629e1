//! Terms and sums modulo m.

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::Recurrence;
use crate::ring::{Residues, WideResidues};
use crate::runtime::error::{Error, Result};

/// A sequence modulo m.
#[derive(Clone, Debug)]
pub struct Modular {
    sequence: Recurrence,
    modulus: BigUint,
}

impl Recurrence {
    /// This sequence modulo any `modulus` ≥ 1.
    pub fn modulo(&self, modulus: impl Into<BigInt>) -> Result<Modular> {
        let modulus = modulus.into();
        if !modulus.is_positive() {
            return Err(Error::bad_input("the modulus must be 1 or more"));
        }
        Ok(Modular {
            sequence: self.clone(),
            modulus: modulus.into_parts().1,
        })
    }

    /// The term at `index`, modulo `modulus`.
    pub fn term_mod(
        &self,
        index: impl Into<BigInt>,
        modulus: impl Into<BigInt>,
    ) -> Result<BigUint> {
        self.modulo(modulus)?.term(index)
    }
}

impl Modular {
    /// The residue at `index`.
    pub fn term(&self, index: impl Into<BigInt>) -> Result<BigUint> {
        let ring = WideResidues::new(self.modulus.clone());
        Ok(ring.lift(&self.sequence.term_in(&ring, &index.into())?))
    }

    /// The residues at the indices of `range`.
    pub fn terms(&self, range: RangeInclusive<impl Into<BigInt>>) -> Result<ModularTerms> {
        let (first, last) = range.into_inner();
        Ok(ModularTerms(self.clone(), first.into(), last.into()))
    }

    /// The residue of the sum over `range`.
    pub fn sum(&self, range: RangeInclusive<impl Into<BigInt>>) -> Result<BigUint> {
        Ok(self.terms(range)?.sum::<Result<BigUint>>()? % &self.modulus)
    }

    pub(crate) fn sequence(&self) -> &Recurrence {
        &self.sequence
    }

    pub(crate) fn modulus(&self) -> &BigUint {
        &self.modulus
    }
}

/// Consecutive residues.
#[derive(Debug)]
pub struct ModularTerms(Modular, BigInt, BigInt);

impl Iterator for ModularTerms {
    type Item = Result<BigUint>;

    fn next(&mut self) -> Option<Self::Item> {
        self.1 += 1;
        (&self.1 - 1 <= self.2).then(|| self.0.term(&self.1 - 1))
    }
}
