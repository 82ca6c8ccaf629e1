//! Terms, ranges and sums modulo m, and their verification.

use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::plan::PrimePower;
use super::residues::{ExactValues, Walks, prime_powers};
use super::walk::{Batch, Readings};
use crate::holonomic::chain::Chain;
use crate::holonomic::checked::Checked;
use crate::holonomic::system::is_naive;
use crate::integer::convert::positive_modulus;
use crate::integer::rational::no_residue;
use crate::runtime::budget::within;
use crate::runtime::cache::{Cache, once};
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::analysis::period::Period;
use crate::sequence::api::modular::ModularSequence;
use crate::sequence::api::range::Indexed;
use crate::sequence::eval::evaluator::Question;
use crate::sequence::eval::verify::AFFORDABLE_SECONDS;

/// The terms of a range are computed in batches, which double from the one length to the other.
const BATCH_LENS: [usize; 2] = [16, 4096];

/// The residues of a sequence. It keeps its walks for the next question, and its clones share them.
#[derive(Clone)]
pub(crate) struct Reduced {
    checked: Checked,
    modulus: BigUint,
    powers: Arc<OnceLock<Vec<PrimePower>>>,
    /// The walks of the terms, and of the latest sums.
    memory: Arc<Cache<[Option<Memory>; 2]>>,
}

struct Memory {
    /// The position at which the sums start.
    first: Option<BigInt>,
    walks: Walks,
    /// The second routes: the oracle, and walks that stop at other places.
    oracle: Walks,
    split: Walks,
}

impl Indexed for Reduced {
    fn offset(&self) -> &BigInt {
        self.checked.system.offset()
    }

    fn position(&self, index: &BigInt) -> Result<BigInt> {
        self.checked.system.position(index)
    }
}

impl ModularSequence for Reduced {
    fn one(&self, question: &Question) -> Result<BigUint> {
        let chain = self.checked.system.chain(question)?;
        let reading = self.read(question, &chain, 1)?.pop().flatten();
        reading.ok_or_else(|| no_residue(&self.modulus))
    }

    fn many(&self, question: &Question) -> Result<Stream<BigUint>> {
        let (mut next, last) = (question.first().clone(), question.extent().clone().into());
        let gap = self.checked.system.first_gap(&next, &last)?;
        let (end, gap) = gap.map_or((last + 1u8, None), |(at, error)| (at, Some(Err(error))));
        let (own, mut len, mut readings) = (self.clone(), BATCH_LENS[0], Vec::new().into_iter());
        let mut term = move || {
            if readings.len() == 0 {
                if next == end {
                    return Ok(None);
                }
                let count = match next < own.checked.system.head().len().into() {
                    true => 1,
                    false => (&end - &next).to_usize().map_or(len, |left| left.min(len)),
                };
                let last = &next + (count - 1);
                let chain = own.checked.system.chain(&Question::Term(last.clone()))?;
                readings =
                    (own.read(&Question::Terms(next.clone(), last), &chain, count)?).into_iter();
                (next, len) = (&next + count, BATCH_LENS[1].min(2 * len));
            }
            readings.next().flatten().map(Some).ok_or_else(|| {
                let index = format::integer(&(own.offset() + &next - readings.len() - 1u8));
                no_residue(&own.modulus).within(format_args!("index {index}"))
            })
        };
        let first = term()?.map(Ok);
        let later = std::iter::from_fn(move || term().transpose());
        Ok(Box::new(first.into_iter().chain(later).chain(gap)))
    }

    fn period(&self) -> Result<Period> {
        Err(Error::bad_input(
            "a period needs constant coefficients, and these depend on n",
        ))
    }

    fn describe(&self) -> String {
        let modulus = format::integer(&self.modulus.clone().into());
        format!("coefficients that depend on n, modulo {modulus}")
    }
}

impl Reduced {
    pub fn new(checked: Checked, modulus: BigInt) -> Result<Self> {
        Ok(Self {
            checked,
            modulus: positive_modulus(modulus)?,
            powers: Arc::default(),
            memory: Arc::default(),
        })
    }

    /// The last `count` outputs of the `chain`, which answer the `question`.
    fn read(&self, question: &Question, chain: &Chain, count: usize) -> Result<Readings> {
        let first = &(chain.count() + 1u8 - count);
        let batch = Batch {
            chain,
            first,
            count,
        };
        let sums_from = matches!(question, Question::Sum(..)).then(|| question.first().clone());
        // A chain with no runs starts from its own value.
        let slot = (!chain.runs.is_empty()).then_some(usize::from(sums_from.is_some()));
        let mut memory = match slot.and_then(|slot| self.memory.write()?[slot].take()) {
            Some(memory) if memory.first == sums_from => memory,
            _ => self.memory(sums_from, chain)?,
        };
        let exact = ExactValues {
            checked: &self.checked,
            question,
        };
        let (readings, is_exact) = memory.walks.read(batch, Some(exact))?;
        // The exact values come verified.
        if let Some(log) = self.checked.log.as_ref().filter(|_| !is_exact) {
            let (route, expected) = self.second_route(&mut memory, batch, question)?;
            if expected != readings {
                return Err(Error::mismatch(route));
            }
            log.record(route, "with the same modulus");
        }
        if let Some(slot) = slot
            && let Some(mut slots) = self.memory.write()
        {
            slots[slot] = Some(memory);
        }
        Ok(readings)
    }

    fn memory(&self, first: Option<BigInt>, chain: &Chain) -> Result<Memory> {
        let powers = once(&self.powers, || prime_powers(&self.modulus))?;
        let walks = || Walks::new(&self.modulus, powers, chain);
        Ok(Memory {
            first,
            walks: match is_naive(self.checked.method)? {
                true => Walks::naive(&self.modulus),
                false => walks(),
            },
            oracle: Walks::naive(&self.modulus),
            split: walks(),
        })
    }

    /// The readings by the plainest affordable route other than the first.
    fn second_route(
        &self,
        memory: &mut Memory,
        batch: Batch<'_>,
        question: &Question,
    ) -> Result<(&'static str, Readings)> {
        let by_oracle = || Ok(memory.oracle.read(batch, None)?.0);
        if !is_naive(self.checked.method)?
            && let Some(readings) = within(AFFORDABLE_SECONDS, by_oracle)?
            && !readings.is_empty()
        {
            return Ok(("the linear DP", readings));
        }
        let checked = &Checked {
            log: None,
            method: Default::default(),
            ..self.checked.clone()
        };
        let exact = ExactValues { checked, question };
        if let Some(readings) = within(AFFORDABLE_SECONDS, || exact.read(&self.modulus))? {
            return Ok(("the exact value", readings));
        }
        // After a stop on the way, all blocks and samples differ from those of the first route.
        if !memory.split.has_moved {
            let (first, count) = (&(batch.first / 3u8), 1);
            memory.split.read(
                Batch {
                    first,
                    count,
                    ..batch
                },
                None,
            )?;
        }
        Ok((
            "a second product, in other blocks",
            memory.split.read(batch, None)?.0,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Holonomic;
    use crate::ring::tests::assert_withheld;

    #[test]
    fn a_residue_that_the_oracle_denies_is_withheld() {
        let factorials = Holonomic::new([[1, 0], [0, -1]], [1]).unwrap();
        let reduced = Reduced::new(factorials.with_verification().0, 1009.into()).unwrap();
        assert!(reduced.one(&Question::Term(500.into())).is_ok());
        let other = Walks::naive(&1013u32.into());
        reduced.memory.write().unwrap()[0].as_mut().unwrap().oracle = other;
        assert_withheld(reduced.one(&Question::Term(600.into())));
    }
}
