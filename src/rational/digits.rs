//! The digits of a term or a sum of fractions, if it is an integer.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed};

use super::scaled::Scaled;
use crate::integer::rational::Scale;
use crate::runtime::error::{Error, ErrorKind, Reason, Result};
use crate::sequence::Digits;
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::analysis::digits::TermDigits;
use crate::sequence::eval::evaluator::Question;

/// The error for the digits of a value that is no integer.
pub(crate) fn no_digits() -> Error {
    Error::no_answer("the value is not an integer, so it has no length and no first or last digits")
        .because(Reason::Fractions)
}

impl Scaled {
    /// Whether the integer engine has all terms from `first` on.
    fn is_integer_from(&self, first: &BigInt) -> Result<bool> {
        let is_whole = |sequence: &Self| sequence.scale == Scale::default();
        Ok(is_whole(self) && (!first.is_negative() || is_whole(self.reversed()?)))
    }

    /// Those of a term or a sum.
    pub fn digits(&self, question: &Question) -> Result<Digits> {
        if self.is_integer_from(question.first())? {
            return Ok(Digits::new(self.checked(), question.clone()));
        }
        if let [(part, question)] = &self.parts(question)?[..] {
            let (simpler, question) = part.simplified(question)?;
            let Scale { divisor, ratio } = &simpler.scale;
            if ratio.is_one() {
                let mut digits = TermDigits::new(simpler.checked(), question.clone());
                digits.divisor.clone_from(divisor);
                return match simpler.residue(&question, divisor.magnitude()) {
                    Err(error) if error.kind() == ErrorKind::NoAnswer => Err(no_digits()),
                    outcome => outcome.map(|_: BigUint| Digits::from_source(digits)),
                };
            }
            if simpler.surely_shares_a_factor(&question, ratio.magnitude())? {
                return Err(no_digits());
            }
        }
        let value = Some(self.fraction(question)?).filter(|value| value.is_integer());
        Ok(Digits::from_source(
            value.ok_or_else(no_digits)?.numerator().clone(),
        ))
    }

    /// Those of the terms of a `range`.
    pub fn digits_of_range(&self, range: &Question) -> Result<Stream<Digits>> {
        let (first, last) = (range.first().clone(), range.last().clone());
        let whole = match first.is_negative() {
            true => self.clone(),
            false => self.simplified(range)?.0,
        };
        if whole.is_integer_from(&first)? {
            return Ok(Box::new(
                Digits::of_range(whole.checked(), first, last).map(Ok),
            ));
        }
        let positions = std::iter::successors(Some(first), |at| Some(at + 1u8));
        let positions = positions.take_while(move |at| *at <= last);
        Ok(Box::new(
            positions.map(move |at| whole.digits(&Question::Term(at))),
        ))
    }
}
