//! A sequence of fractions modulo an m that is prime to its ratio r, as a source of residues.
//!
//! With g the part of the divisor whose primes divide m, g·a(k) = b(k)·r⁻ᵏ·(divisor/g)⁻¹ modulo g·m.
//! That obeys a recurrence there, so it costs what an integer sequence does. The term a(k) has a
//! residue if g divides it.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::integer::gcd::scalar_gcd;
use crate::integer::rational::{Scale, no_residue};
use crate::matrix::representation::LinearRepresentation;
use crate::matrix::sparse::SparseVector;
use crate::ring::Integers;
use crate::runtime::error::Result;
use crate::sequence::Period;
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::eval::checked::{Checked, ModularAnswers};
use crate::sequence::eval::evaluator::Question;
use crate::sequence::source::{Definition, Naive, Scope, Source, Start, Workload};

/// The residues at positions from 0 on.
#[derive(Clone)]
pub(super) struct Unscaled {
    source: Arc<dyn Source>,
    answers: Arc<dyn ModularAnswers>,
    modulus: BigUint,
    /// g.
    shared: BigUint,
}

impl Unscaled {
    /// For the integers `scaled`, if the ratio is a unit.
    pub fn new(scaled: &Checked, scale: &Scale, modulus: &BigUint) -> Option<Self> {
        let narrow = BigInt::from(modulus.clone());
        (&scale.ratio % &narrow).modinv(&narrow)?;
        let (mut unit, mut common) = (scale.divisor.clone(), narrow.clone());
        while !common.is_one() {
            common = scalar_gcd(&unit, &(&common * &common));
            unit /= &common;
        }
        let shared = &scale.divisor / &unit;
        let wide = narrow * &shared;
        let inverse = |n: &BigInt| (n % &wide).modinv(&wide);
        let mut residues = scaled.clone();
        if !(unit.is_one() && scale.ratio.is_one()) {
            residues = scaled.sibling(Geometric {
                source: Arc::clone(&scaled.sequence.source),
                first: inverse(&unit)?,
                step: inverse(&scale.ratio)?,
                modulus: wide.clone(),
            });
        }
        Some(Self {
            answers: residues.modulo(wide.magnitude()),
            source: residues.sequence.source,
            modulus: modulus.clone(),
            shared: shared.into_parts().1,
        })
    }

    pub fn one(&self, question: &Question) -> Result<BigUint> {
        self.divided(self.answers.one(question)?)
    }

    pub fn many(&self, question: &Question) -> Result<Stream<BigUint>> {
        let (own, residues) = (self.clone(), self.answers.many(question)?);
        Ok(Box::new(residues.map(move |residue| own.divided(residue?))))
    }

    /// The period, if g is 1.
    pub fn period(&self) -> Option<Result<Period>> {
        self.shared
            .is_one()
            .then(|| Period::of(&*self.source, &self.modulus))
    }

    fn divided(&self, residue: BigUint) -> Result<BigUint> {
        if self.shared.is_one() {
            return Ok(residue);
        }
        match residue.div_rem(&self.shared) {
            (quotient, rest) if rest.is_zero() => Ok(quotient),
            _ => Err(no_residue(&self.modulus)),
        }
    }
}

/// The terms of `source` times `first`·`step`ᵏ. It is only asked modulo `modulus`.
struct Geometric {
    source: Arc<dyn Source>,
    first: BigInt,
    step: BigInt,
    modulus: BigInt,
}

impl Geometric {
    /// The k-th of `values` times `first`·stepᵏ.
    fn times<I: Iterator<Item = BigInt>>(
        &self,
        first: &BigInt,
        values: I,
    ) -> impl Iterator<Item = BigInt> + use<I> {
        let (step, modulus) = (self.step.clone(), self.modulus.clone());
        values.scan(first.clone(), move |factor, value| {
            let product = (value * &*factor).mod_floor(&modulus);
            *factor = &*factor * &step % &modulus;
            Some(product)
        })
    }
}

impl Source for Geometric {
    fn describe(&self) -> String {
        self.source.describe()
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let Definition { denominator, start } =
            Arc::unwrap_or_clone(self.source.definition(scope)?);
        let times = |values: Vec<BigInt>| self.times(&self.first, values.into_iter()).collect();
        let start = match start {
            Start::Terms(terms) => Start::Terms(times(terms)),
            Start::Numerator(top) => Start::Numerator(times(top)),
        };
        let lags = self.times(&self.step, denominator.into_iter().skip(1));
        let denominator = std::iter::once(BigInt::one()).chain(lags).collect();
        Ok(Arc::new(Definition { denominator, start }))
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        Ok(Box::new(self.times(&self.first, self.source.naive(scope)?)))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        self.source.workload(scope)
    }

    fn representation(&self, scope: Scope<'_>) -> Result<Option<Arc<LinearRepresentation>>> {
        let times = |row: &mut SparseVector<BigInt>, factor: &BigInt| {
            let entries = row
                .entries()
                .map(|(i, entry)| (i, entry * factor % &self.modulus));
            *row = SparseVector::from_entries(&Integers, entries);
        };
        Ok(self.source.representation(scope)?.map(|scaled| {
            let mut residues = Arc::unwrap_or_clone(scaled);
            times(&mut residues.left, &self.first);
            residues
                .matrix
                .rows
                .iter_mut()
                .for_each(|row| times(row, &self.step));
            Arc::new(residues)
        }))
    }

    fn full_horizon(&self) -> u64 {
        self.source.full_horizon()
    }
}

impl Checked {
    /// Another sequence, with the method and the verification of this one.
    pub(super) fn sibling(&self, source: impl Source + 'static) -> Self {
        let mut sibling = Self::new(Arc::new(source));
        (sibling.sequence.method, sibling.log) = (self.sequence.method, self.log.clone());
        sibling
    }
}
