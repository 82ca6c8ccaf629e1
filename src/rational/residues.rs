//! The residue p·q⁻¹ of a term or a sum p/q, modulo any m.
//!
//! If m is prime to the ratio, that is [`Scaled::unscaled`]. If it is not, even at the least scale, the
//! denominators hold ever higher powers of a prime of m. Then the numerator modulo a short power
//! proves that a far term has no residue, and a near one is computed exactly.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::exact::terms;
use super::scaled::Scaled;
use crate::integer::gcd::scalar_gcd;
use crate::integer::rational::no_residue;
use crate::runtime::error::{ErrorKind, Result};
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::eval::checked::Checked;
use crate::sequence::eval::evaluator::Question;

/// The power of a prime that a numerator is expected to stay below, beyond the length of its
/// position.
const PROBE_EXPONENT: u64 = 256;

impl Scaled {
    /// A term or a sum.
    pub fn residue(&self, question: &Question, modulus: &BigUint) -> Result<BigUint> {
        let parts = self.parts(question)?;
        let (mut sum, mut missing) = (BigUint::ZERO, 0);
        for (part, question) in &parts {
            match part.residue_forwards(question, modulus) {
                Ok(residue) => sum += residue,
                Err(error) if error.kind() == ErrorKind::NoAnswer => missing += 1,
                Err(error) => return Err(error),
            }
        }
        match missing {
            0 => Ok(sum % modulus),
            1 => Err(no_residue(modulus)),
            // Two denominators may cancel.
            _ => self.fraction(question)?.residue(modulus),
        }
    }

    fn residue_forwards(&self, question: &Question, modulus: &BigUint) -> Result<BigUint> {
        if let Some(unscaled) = self.unscaled(modulus) {
            return unscaled.one(question);
        }
        let (simpler, question) = &self.simplified(question)?;
        match simpler.unscaled(modulus) {
            Some(unscaled) => unscaled.one(question),
            None if simpler.surely_shares_a_factor(question, modulus)? => Err(no_residue(modulus)),
            None => simpler.fraction(question)?.residue(modulus),
        }
    }

    /// Whether a short computation proves that the denominator of a term or a sum, without negative
    /// positions, shares a factor with `modulus`.
    pub fn surely_shares_a_factor(&self, question: &Question, modulus: &BigUint) -> Result<bool> {
        let ratio = self.scale.ratio.magnitude();
        let (sequence, position) = match question {
            Question::Sum(_, last) => (self.sums(), last.magnitude() + 1u8),
            _ => (self, question.first().magnitude().clone()),
        };
        let highest = PROBE_EXPONENT + position.bits();
        let exponent = position.to_u64().unwrap_or(highest).min(highest);
        // It divides the scale at that position.
        let common = scalar_gcd(&self.scale.ratio, &modulus.clone().into());
        let probe = common.magnitude().pow(exponent as u32);
        let mut unlogged = Checked::clone(sequence.checked());
        unlogged.log = None;
        let residues = unlogged.modulo(&probe);
        let at = |position: &BigUint| residues.one(&Question::Term(position.clone().into()));
        let mut before = BigUint::ZERO;
        if let Question::Sum(first, _) = question {
            let first = first.magnitude();
            before = at(first)? * ratio.modpow(&(&position - first), &probe) % &probe;
        }
        Ok(at(&position)? != before)
    }

    /// The terms from `first` to `last`.
    pub fn residues(
        &self,
        first: &BigUint,
        last: &BigUint,
        modulus: &BigUint,
    ) -> Result<Stream<BigUint>> {
        let question = terms(first, last);
        let unscaled = match self.unscaled(modulus) {
            None => self.simplified(&question)?.0.unscaled(modulus),
            unscaled => unscaled,
        };
        if let Some(unscaled) = unscaled {
            return unscaled.many(&question);
        }
        // Such a range soon comes to a term without a residue.
        let (own, modulus) = (self.clone(), modulus.clone());
        let positions =
            std::iter::successors(Some(BigInt::from(first.clone())), |at| Some(at + 1u8));
        Ok(Box::new(
            positions.map(move |at| own.residue(&Question::Term(at), &modulus)),
        ))
    }
}
