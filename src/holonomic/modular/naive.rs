//! The oracle: one step after another on plain num-bigint arithmetic, modulo the whole modulus.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::plan::StepShape;
use super::walk::{Batch, Readings, Walk, pieces};
use crate::integer::norms::float;
use crate::poly::evaluate;
use crate::ring::cost;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::progress::Ticker;

pub(super) struct Naive {
    modulus: BigInt,
    /// The steps taken, the state and its denominator.
    latest: Option<(BigUint, Vec<BigInt>, BigInt)>,
}

impl Naive {
    pub fn new(modulus: &BigUint) -> Self {
        let (modulus, latest) = (modulus.clone().into(), None);
        Self { modulus, latest }
    }

    fn step_seconds(&self, batch: Batch<'_>) -> f64 {
        let shapes = batch.chain.runs.iter().map(|run| StepShape::of(&run.step));
        let products = shapes.map(|shape| (shape.entries + 1) * (shape.degree + 3));
        let bits = self.modulus.bits() as f64;
        products.max().unwrap_or(0) as f64 * cost::product(bits, 64.0)
    }
}

impl Walk for Naive {
    fn cost(&self, batch: Batch<'_>) -> Cost {
        let latest = self.latest.iter().find(|latest| latest.0 <= *batch.first);
        let steps = float(batch.first) - latest.map_or(0.0, |latest| float(&latest.0));
        let (count, held) = (
            batch.count as f64,
            2 * batch.chain.start.len() + batch.count,
        );
        Cost::time((steps + count) * self.step_seconds(batch))
            + cost::on_residues(self.modulus.bits(), 0.0, count, held as f64)
    }

    fn read(&mut self, batch: Batch<'_>) -> Result<Option<Readings>> {
        let (chain, mut ticker) = (batch.chain, Ticker::new(self.step_seconds(batch)));
        let latest = self.latest.take().filter(|latest| latest.0 <= *batch.first);
        let (mut at, mut state, mut denominator) =
            latest.unwrap_or_else(|| (BigUint::ZERO, chain.start.clone(), chain.divisor.clone()));
        let (modulus, mut readings) = (&self.modulus, Vec::new());
        for to in (0..batch.count).map(|i| batch.first + i) {
            for (run, before, count) in pieces(chain, &at, &to) {
                let (step, mut k) = (&chain.runs[run].step, BigInt::from(before));
                let end = &k + BigInt::from(count);
                while k < end {
                    let mut next = vec![BigInt::ZERO; state.len()];
                    for entry in &step.entries {
                        next[entry.row] += evaluate(&entry.polynomial, &k) * &state[entry.column];
                    }
                    next.iter_mut().for_each(|value| *value %= modulus);
                    denominator = denominator * evaluate(&step.denominator, &k) % modulus;
                    (state, k) = (next, k + 1u8);
                    ticker.tick()?;
                }
            }
            at = to;
            let Some(inverse) = denominator.mod_floor(modulus).modinv(modulus) else {
                break;
            };
            let residue = (inverse * &state[chain.output]).mod_floor(modulus);
            readings.push(Some(residue.into_parts().1));
        }
        self.latest = Some((at, state, denominator));
        Ok((readings.len() == batch.count).then_some(readings))
    }
}
