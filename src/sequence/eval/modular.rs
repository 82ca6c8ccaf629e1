//! The fast routes modulo m. They reduce the input first and never divide, so any m will do.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::evaluator::{Evaluator, only};
use super::route::{self, Arithmetic, Choice, ModularFacts, Route};
use super::sequence::Sequence;
use super::shared::Shared;
use crate::poly::roots::term_size::digits;
use crate::ring::{Residues, cost, with_residues};
use crate::runtime::cache::{kept, once};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::progress;
use crate::sequence::algorithm::blocks::Blocks;
use crate::sequence::algorithm::fiduccia::Fiduccia;
use crate::sequence::algorithm::iterate::{self, Steps, Stream};
use crate::sequence::algorithm::polynomial_table::{LOW_BITS, PolynomialTable};
use crate::sequence::algorithm::power_table::PowerTable;
use crate::sequence::algorithm::{bostan_mori, sliding_sum};
use crate::sequence::generating_function::GeneratingFunction;
use crate::sequence::source::{Definition, Scope};

pub(super) struct ModularEvaluator<R: Residues> {
    ring: R,
    modulus: BigUint,
    sequence: Sequence,
    /// See [`ModularFacts::other_algorithm`].
    pub other_algorithm: bool,
    series: OnceLock<(GeneratingFunction<R>, ModularFacts)>,
    /// The series with its runs as sliding sums, if it has any.
    sparser: OnceLock<GeneratingFunction<R>>,
    fiduccia: OnceLock<Fiduccia<R>>,
    table: OnceLock<PowerTable<R>>,
    polynomials: OnceLock<PolynomialTable<R>>,
    jumps: AtomicUsize,
    halvings: AtomicUsize,
    shared: Shared<Self, R::Element>,
}

impl<R: Residues> ModularEvaluator<R> {
    pub fn new(ring: R, sequence: Sequence) -> Self {
        Self {
            modulus: ring.modulus(),
            ring,
            sequence,
            other_algorithm: false,
            series: OnceLock::new(),
            sparser: OnceLock::new(),
            fiduccia: OnceLock::new(),
            table: OnceLock::new(),
            polynomials: OnceLock::new(),
            jumps: AtomicUsize::new(0),
            halvings: AtomicUsize::new(0),
            shared: Shared::default(),
        }
    }

    fn series(&self) -> Result<&(GeneratingFunction<R>, ModularFacts)> {
        once(&self.series, || {
            let (ring, scope) = (&self.ring, Scope::unbounded(Some(&self.modulus)));
            let definition = self.sequence.source.definition(scope)?;
            let given = ModularFacts {
                modulus_bits: ring.bits() as f64,
                order: definition.order(),
                ..ModularFacts::default()
            };
            admit(given.products(given.order, 1.0), &given, &BigUint::ZERO)?;
            let series = definition.generating_function(ring)?;
            let sparser = sliding_sum::sparser(ring, &series);
            let sparser = sparser.map(|sparser| kept(&self.sparser, || sparser));
            let facts = ModularFacts {
                order: series.order(),
                preperiod: series.preperiod(),
                weight: sparser.unwrap_or(&series).weight(ring),
                stride: series.stride(ring),
                ..given
            };
            Ok((series, facts))
        })
    }

    fn fiduccia(&self) -> Result<&Fiduccia<R>> {
        once(&self.fiduccia, || {
            Fiduccia::after_preperiod(&self.ring, &self.series()?.0)
        })
    }
}

fn admit(cost: Cost, facts: &ModularFacts, position: &BigUint) -> Result<()> {
    cost.admit(|| {
        let index = match position.bits() {
            ..=64 => String::new(),
            bits => format!(" at an index of {} digits", digits(bits as f64)),
        };
        let (order, residues) = (facts.order, digits(facts.modulus_bits));
        format!("a recurrence of order {order}{index}, with residues of {residues} digits,")
    })
}

impl<R: Residues> Evaluator for ModularEvaluator<R> {
    type Ring = R;

    fn ring(&self) -> &R {
        &self.ring
    }

    fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    fn modulus(&self) -> Option<&BigUint> {
        Some(&self.modulus)
    }

    fn on(&self, sequence: Sequence) -> Self {
        Self {
            other_algorithm: self.other_algorithm,
            ..Self::new(self.ring.clone(), sequence)
        }
    }

    fn integer(&self, value: &R::Element) -> BigInt {
        self.ring.lift(value).into()
    }

    fn choose(&self, first: &BigInt, last: Option<&BigInt>) -> Result<Choice> {
        let facts = || {
            Ok(ModularFacts {
                jumps: self.jumps.load(Ordering::Relaxed),
                halvings: self.halvings.load(Ordering::Relaxed),
                has_table: self.table.get().is_some() || self.polynomials.get().is_some(),
                other_algorithm: self.other_algorithm,
                ..self.series()?.1
            })
        };
        route::choose(
            &self.sequence,
            Arithmetic::Modular(&facts),
            (first, last),
            Cost::fits,
        )
    }

    fn state(&self) -> Option<&Shared<Self, R::Element>> {
        Some(&self.shared)
    }

    fn step_cost(&self, _position: &BigUint) -> Result<Cost> {
        let facts = &self.series()?.1;
        Ok(Cost {
            bytes: cost::residue_bytes(facts.modulus_bits),
            seconds: facts.step_seconds(),
        })
    }

    fn stride(&self) -> Result<usize> {
        Ok(self.series()?.1.stride)
    }

    fn multisection(&self, class: usize) -> Result<Arc<Definition>> {
        let (section, _) = self.series()?.0.multisection(&self.ring, &class.into());
        let [numerator, denominator] = [section.numerator, section.denominator]
            .map(|a| a.iter().map(|c| self.integer(c)).collect());
        Ok(Definition::with_numerator(numerator, denominator))
    }

    /// The quotient modulo m needs the dividend modulo m times the divisor.
    fn quotient(
        &self,
        base: Sequence,
        position: &BigInt,
        addend: i64,
        divisor: u32,
    ) -> Result<R::Element> {
        let wider = &self.modulus * divisor;
        let dividend = with_residues!(&wider, |ring| {
            let evaluator = ModularEvaluator::new(ring, base);
            evaluator.integer(&evaluator.term(position)?)
        });
        Ok(self.ring.embed(&((dividend + addend) / divisor)))
    }

    fn fast_term(&self, choice: Choice, position: &BigUint) -> Result<R::Element> {
        let (ring, (series, facts)) = (&self.ring, self.series()?);
        if let (Route::PowerTable, Some(word)) = (choice.route, position.to_u64()) {
            let table = once(&self.table, || PowerTable::new(self.fiduccia()?))?;
            return Ok(table.term(ring, word - facts.preperiod as u64));
        }
        if let Route::Iterate { .. } = choice.route {
            return only(self.fast_terms(choice, position)?);
        }
        admit(choice.estimate.cost, facts, position)?;
        progress::track(choice.estimate.cost.seconds, || {
            if let (Route::PolynomialTable, Some(word)) = (choice.route, position.to_u64()) {
                let table = once(&self.polynomials, || PolynomialTable::new(self.fiduccia()?))?;
                return table.term(ring, word - facts.preperiod as u64);
            }
            if choice.route == Route::BostanMori {
                let saved = position
                    .to_u64()
                    .map_or(0, |_| position.bits().saturating_sub(LOW_BITS));
                self.halvings.fetch_add(saved as usize, Ordering::Relaxed);
                return bostan_mori::term(ring, series, position);
            }
            self.jumps.fetch_add(1, Ordering::Relaxed);
            self.fiduccia()?.term(&(position - facts.preperiod))
        })
    }

    fn fast_terms(&self, choice: Choice, first: &BigUint) -> Result<Stream<R::Element>> {
        let (ring, (series, facts), cost) = (&self.ring, self.series()?, choice.estimate.cost);
        admit(cost, facts, first)?;
        let (start, skipped) = if choice.route == Route::Fiduccia {
            let jump = || self.fiduccia()?.shifted(&(first - facts.preperiod));
            let start = progress::track(cost.seconds, jump)?;
            (
                sliding_sum::sparser(ring, &start).unwrap_or(start),
                &BigUint::ZERO,
            )
        } else {
            (self.sparser.get().unwrap_or(series).clone(), first)
        };
        let mut terms: Stream<R::Element> = match choice.in_blocks {
            true => Box::new(Blocks::new(ring, start)?),
            false => Box::new(Steps::new(ring, start).map(Ok)),
        };
        iterate::skip(&mut terms, skipped, cost.seconds)?;
        Ok(terms)
    }
}
