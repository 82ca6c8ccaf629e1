//! The choice of a route to the residues of a batch.
//!
//! Each prime power of the modulus has its own walk, which carries more digits whenever a division
//! has used them up, and the Chinese remainder theorem joins their readings. The exact value is
//! taken instead wherever it costs less than the next walk.

use num_bigint::BigUint;
use num_traits::Zero;

use super::naive::Naive;
use super::p_adic;
use super::plan::PrimePower;
use super::walk::{Batch, Readings, Walk};
use crate::holonomic::chain::Chain;
use crate::holonomic::checked::Checked;
use crate::integer::factor::{factor, trial_division};
use crate::integer::rational::Fraction;
use crate::ring::{MULTIWORD_BITS, cost};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{ErrorKind, Result};
use crate::runtime::fuel::Fuel;
use crate::runtime::progress;
use crate::sequence::eval::evaluator::Question;

/// Enough to factor any word. A longer factor is treated as a prime.
const FACTORING_SECONDS: f64 = 1e7 * WORD_OP;

/// The exact values of a batch.
#[derive(Clone, Copy)]
pub(super) struct ExactValues<'a> {
    pub checked: &'a Checked,
    pub question: &'a Question,
}

impl ExactValues<'_> {
    fn is_cheaper_than(self, cost: Cost) -> bool {
        let own = self.checked.cost(self.question);
        own.is_ok_and(|own| own.seconds < cost.seconds && own.fits())
    }

    pub fn read(self, modulus: &BigUint) -> Result<Readings> {
        (self.checked.cost(self.question)?)
            .admit(|| "the exact value, which the residue needs,".into())?;
        let residue = |value: Result<Fraction>| match value?.residue(modulus) {
            Err(error) if error.kind() == ErrorKind::NoAnswer => Ok(None),
            residue => residue.map(Some),
        };
        self.checked.answers(self.question)?.map(residue).collect()
    }
}

/// The walks along one chain.
pub(super) struct Walks {
    modulus: BigUint,
    parts: Vec<Component>,
    /// For each part, the residue that is 1 modulo it, and 0 modulo the others.
    idempotents: Vec<BigUint>,
    pub has_moved: bool,
}

struct Component {
    /// The oracle has none, and so no further attempt.
    target: Option<PrimePower>,
    attempt: u32,
    walk: Box<dyn Walk>,
}

/// Coprime powers whose product is the `modulus`.
pub(super) fn prime_powers(modulus: &BigUint) -> Result<Vec<PrimePower>> {
    let mut fuel = Fuel::new("factoring the modulus", FACTORING_SECONDS);
    let powers = factor(modulus, &mut fuel)?.unwrap_or_else(|_| trial_division(modulus.clone()));
    Ok((powers
        .into_iter()
        .map(|(base, exponent)| PrimePower::new(base, exponent)))
    .collect())
}

impl Walks {
    pub fn new(modulus: &BigUint, powers: &[PrimePower], chain: &Chain) -> Self {
        let part = |target: &PrimePower| Component {
            walk: p_adic::walk(target, 0, chain),
            target: Some(target.clone()),
            attempt: 0,
        };
        Self::of(modulus, powers.iter().map(part).collect())
    }

    pub fn naive(modulus: &BigUint) -> Self {
        let part = Component {
            walk: Box::new(Naive::new(modulus)),
            target: None,
            attempt: 0,
        };
        Self::of(modulus, vec![part])
    }

    fn of(modulus: &BigUint, parts: Vec<Component>) -> Self {
        Self {
            modulus: modulus.clone(),
            parts,
            idempotents: Vec::new(),
            has_moved: false,
        }
    }

    /// The readings, and whether they came from the `exact` values. The cost is admitted. Without
    /// those, the oracle has no readings after a division by a factor of the modulus.
    pub fn read(
        &mut self,
        batch: Batch<'_>,
        exact: Option<ExactValues<'_>>,
    ) -> Result<(Readings, bool)> {
        self.has_moved = true;
        let outcome = self.by_parts(batch, exact);
        let Some(exact) = exact else {
            return Ok((outcome?.unwrap_or_default(), false));
        };
        match outcome {
            Ok(Some(readings)) => Ok((readings, false)),
            Ok(None) => Ok((exact.read(&self.modulus)?, true)),
            Err(error) if error.is_refusal() => match exact.read(&self.modulus) {
                Err(second) if second.is_refusal() => Err(error),
                readings => Ok((readings?, true)),
            },
            Err(error) => Err(error),
        }
    }

    /// Gives nothing if the exact values are the better route, or the only one left.
    fn by_parts(
        &mut self,
        batch: Batch<'_>,
        exact: Option<ExactValues<'_>>,
    ) -> Result<Option<Readings>> {
        let (bits, mut all) = (self.modulus.bits(), Vec::new());
        let unjoined = self.parts.len().saturating_sub(self.idempotents.len() + 1);
        while all.len() < self.parts.len() {
            let costs = self.parts[all.len()..]
                .iter()
                .map(|part| part.walk.cost(batch));
            let cost = costs.sum::<Cost>() + cost::on_residues(bits, 0.0, unjoined as f64, 0.0);
            let part = &mut self.parts[all.len()];
            if let Some(exact) = exact
                && part.target.is_some()
                && (part.attempt > 0 || bits > MULTIWORD_BITS)
                && exact.is_cheaper_than(cost)
            {
                return Ok(None);
            }
            cost.admit(|| match part.attempt {
                0 => "the residue".into(),
                _ => "the equation divides by a factor of the modulus, and so the residue".into(),
            })?;
            match (
                progress::track(cost.seconds, || part.walk.read(batch))?,
                &part.target,
            ) {
                (Some(readings), _) => all.push(readings),
                (None, None) => return Ok(None),
                (None, Some(target)) => {
                    part.attempt += 1;
                    part.walk = p_adic::walk(target, part.attempt, batch.chain);
                }
            }
        }
        Ok(Some(self.joined(all, batch.count)))
    }

    fn joined(&mut self, mut all: Vec<Readings>, count: usize) -> Readings {
        if all.len() == 1 {
            return all.swap_remove(0);
        }
        let targets = self.parts.iter().flat_map(|part| &part.target);
        for target in targets.skip(self.idempotents.len()) {
            let others = &self.modulus / &target.value;
            let inverse = (&others % &target.value).modinv(&target.value);
            self.idempotents.push(others * inverse.unwrap_or_default());
        }
        let join = |i: usize| {
            let mut sum = BigUint::zero();
            for (readings, idempotent) in all.iter().zip(&self.idempotents) {
                sum += readings[i].as_ref()? * idempotent;
            }
            Some(sum % &self.modulus)
        };
        (0..count).map(join).collect()
    }
}
