//! Exact terms, ranges and sums in lowest terms: the integer engine's answer over a power.
//!
//! The scale is made as small as it can be first, so that only a short factor cancels. The time is
//! then that of the numerator and of the denominator as integers. Each fraction is compared with
//! the sequence modulo a prime, straight from its source.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use super::scaled::{Scaled, Summand};
use super::slopes::{coprime_base, valuation};
use crate::integer::euclidean::{Euclidean, Parts};
use crate::integer::rational::{Denominator, Fraction, Scale};
use crate::ring::{Decimal, Decimals, Exact, Reducer, Ring, Semiring, WordResidues};
use crate::runtime::error::{Error, Result};
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::eval::evaluator::{Question, only};

/// The answers of a range that runs backwards are held in batches of about this many bits.
const BATCH_BITS: f64 = 1e8;
/// The most answers in such a batch.
pub(super) const MAX_BATCH: usize = 4096;

impl Scaled {
    /// A term or a sum.
    pub fn fraction(&self, question: &Question) -> Result<Fraction> {
        let (numerator, denominator) = self.quotient(question)?;
        let fraction = denominator.into_fraction(numerator)?;
        self.check(question, fraction.numerator(), fraction.denominator())?;
        Ok(fraction)
    }

    /// The same before it is cancelled and checked.
    pub fn quotient(&self, question: &Question) -> Result<(Decimal, Denominator)> {
        let mut summands = self.summands(question)?;
        for summand in &mut summands {
            (summand.sequence, summand.position) = summand.sequence.simplest(&summand.position)?;
        }
        let (common, cofactors) = common_multiple(&summands)?;
        Denominator::admit(&common)?;
        let mut numerator = Decimals.zero();
        for (summand, cofactor) in summands.iter().zip(cofactors) {
            let question = Question::Term(summand.position.clone().into());
            let mut term = only(summand.sequence.checked().exact(Decimals, &question)?)?;
            if !cofactor.is_empty() && !Decimals.is_zero(&term) {
                term = Decimals.try_mul(&term, &Denominator::new(&cofactor)?.value)?;
            }
            match summand.is_negated {
                true => Decimals.sub_assign(&mut numerator, &term),
                false if Decimals.is_zero(&numerator) => numerator = term,
                false => Decimals.add_assign(&mut numerator, &term),
            }
        }
        Ok((numerator, Denominator::new(&common)?))
    }

    /// Compares a quotient with a term or a sum modulo a prime.
    pub fn check(&self, question: &Question, top: &Decimal, bottom: &Decimal) -> Result<()> {
        let (field, expected) = self.witness_residue(question)?;
        agree(
            field,
            &Reducer::new(&Decimals, field),
            [top, bottom],
            expected,
        )
    }

    /// A prime field, and the residue there of a term or a sum.
    pub fn witness_residue(&self, question: &Question) -> Result<(WordResidues, u64)> {
        let (parts, mut sum) = (self.parts(question)?, 0);
        let prime = parts.first().map_or(self, |part| part.0).witness()?.0;
        let field = WordResidues::new(prime);
        for (part, question) in parts {
            let residue = match part.witness()? {
                (own, residues) if *own == prime => residues.one(&question)?,
                _ => part.residue(&question, &prime.into())?,
            };
            field.add_assign(&mut sum, &field.embed(&residue.into()));
        }
        Ok((field, sum))
    }

    /// The terms of a range, in the radix of a `ring`.
    pub fn fractions<R: Euclidean>(
        &self,
        ring: R,
        question: &Question,
    ) -> Result<Stream<Parts<R>>> {
        self.range(
            question,
            self.batch(question, 0.0)?,
            move |own, first, last| own.checked_fractions(ring, first, last),
        )
    }

    /// How many answers of a range are held, if each has so many `more_bits` than its term.
    pub fn batch(&self, question: &Question, more_bits: f64) -> Result<usize> {
        if *question.first() >= BigInt::ZERO {
            return Ok(1);
        }
        let (reversed, far) = (self.reversed()?, question.first().magnitude());
        let bits = reversed.scale_bits(far) + reversed.checked().sequence.bits(far)?;
        Ok(((BATCH_BITS / (bits + more_bits)) as usize).clamp(1, MAX_BATCH))
    }

    pub fn checked_fractions<R: Euclidean>(
        &self,
        ring: R,
        first: &BigUint,
        last: &BigUint,
    ) -> Result<Stream<Parts<R>>> {
        let fractions = self.forwards(ring, first, last)?;
        let (prime, witness) = self.witness()?;
        let mut residues = witness.many(&terms(first, last))?;
        let field = WordResidues::new(*prime);
        let reducer = Reducer::new(&ring, field);
        Ok(Box::new(fractions.map(move |fraction| {
            let (fraction, residue) = (fraction?, residues.next().transpose()?);
            let residue = residue.and_then(|residue| residue.to_u64());
            agree(
                field,
                &reducer,
                fraction.each_ref(),
                residue.unwrap_or_default(),
            )?;
            Ok(fraction)
        })))
    }

    fn forwards<R: Euclidean>(
        &self,
        ring: R,
        first: &BigUint,
        last: &BigUint,
    ) -> Result<Stream<Parts<R>>> {
        if let Some(sections) = self.split(first, last)? {
            let count = sections.len();
            let start = |(j, (section, place)): (usize, &(Self, BigUint))| {
                section.forwards(ring, place, &(place + (last - first - j) / count))
            };
            let mut streams = sections
                .iter()
                .enumerate()
                .map(start)
                .collect::<Result<Vec<_>>>()?;
            return Ok(Box::new(
                (0..count).cycle().map_while(move |j| streams[j].next()),
            ));
        }
        Denominator::admit(&self.scale.powers(first))?;
        let numerators = self.checked().exact(ring, &terms(first, last))?;
        let (ratio, mut next) = (
            ring.embed(&self.scale.ratio),
            self.scale.at(first)?.converted(ring)?,
        );
        Ok(Box::new(numerators.map(move |numerator| {
            let later = ring.mul(&next.value, &ratio);
            let fraction = next.clone().into_parts(ring, numerator?);
            next.value = later;
            fraction
        })))
    }
}

pub(super) fn terms(first: &BigUint, last: &BigUint) -> Question {
    Question::Terms(first.clone().into(), last.clone().into())
}

fn agree<R: Exact>(
    field: WordResidues,
    reducer: &Reducer<R>,
    parts: [&R::Element; 2],
    expected: u64,
) -> Result<()> {
    let [top, bottom] = parts.map(|part| reducer.residue(part));
    match top == field.mul(&bottom, &expected) {
        true => Ok(()),
        false => Err(Error::mismatch("its residue modulo a prime")),
    }
}

/// Bases and their exponents.
type Powers = Vec<(BigInt, BigUint)>;

/// The least common multiple of the summands' scales, and what each of those lacks of it.
fn common_multiple(summands: &[Summand]) -> Result<(Powers, Vec<Powers>)> {
    if let [only] = summands {
        return Ok((
            only.sequence.scale.powers(&only.position).into(),
            vec![vec![]],
        ));
    }
    let scales = summands.iter().map(|summand| &summand.sequence.scale);
    let numbers = Vec::from_iter(scales.flat_map(|scale| [&scale.divisor, &scale.ratio]));
    let product = numbers
        .iter()
        .fold(BigInt::one(), |product, &n| product * n);
    let (mut common, mut cofactors) = (Powers::new(), vec![Powers::new(); summands.len()]);
    for base in coprime_base(&product, &numbers)? {
        let exponent = |summand: &Summand| {
            let Scale { divisor, ratio } = &summand.sequence.scale;
            &summand.position * valuation(ratio, &base) + valuation(divisor, &base)
        };
        let exponents = Vec::from_iter(summands.iter().map(exponent));
        let highest = exponents.iter().max().cloned().unwrap_or_default();
        for (cofactor, own) in cofactors.iter_mut().zip(exponents) {
            cofactor.extend((own < highest).then(|| (base.clone().into(), &highest - own)));
        }
        common.push((base.into(), highest));
    }
    Ok((common, cofactors))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RationalRecurrence;
    use crate::ring::tests::assert_withheld;

    #[test]
    fn a_wrong_quotient_is_withheld() {
        let powers = RationalRecurrence::new([(2, 3)], [1]).unwrap();
        let check = |top: i32| (powers.0).check(&Question::Term(3.into()), &top.into(), &27.into());
        assert!(check(8).is_ok());
        assert_withheld(check(7));
    }
}
