//! How long a product of matrices and its value will be. These are estimates, and prove nothing.
//!
//! A run grows at k by about the spectral radius of M(k), which is sampled by the power method. What
//! cancels is extrapolated from the first steps.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed};

use super::steps::{self, FractionStepper};
use crate::holonomic::chain::{Chain, Run, Step};
use crate::integer::norms::{float, height, log2};
use crate::poly::evaluate;
use crate::ring::{Decimals, Exact};
use crate::runtime::cost::HEAP_OP;
use crate::runtime::error::Result;

/// The last half of a run has one sample, the quarter before it another, and so on.
const SAMPLES: i32 = 5;
/// The power method takes about this many products of entries, or else a few rounds.
const SAMPLE_PRODUCTS: usize = 1 << 22;
/// Denominators are looked at after this many steps, and after twice as many.
const PROBE_STEPS: u32 = 64;
/// The most time that this may take.
const PROBE_SECONDS: f64 = 2e6 * HEAP_OP;

/// The bits that the first `count` steps add to the entries, and to their common denominator.
pub fn unreduced(step: &Step, count: f64) -> [f64; 2] {
    let mut bits = [0.0; 2];
    for sample in 1..=SAMPLES {
        let end = count * 2f64.powi(1 - sample);
        let start = if sample < SAMPLES { end / 2.0 } else { 0.0 };
        let Some(k) = BigInt::from_f64((start + end) / 2.0) else {
            return [f64::INFINITY; 2];
        };
        let rates = [growth(step, &k), log2(&evaluate(&step.denominator, &k))];
        (bits.iter_mut().zip(rates))
            .for_each(|(bits, rate)| *bits += rate.max(0.0) * (end - start));
    }
    bits
}

/// log₂ of the spectral radius of the matrix at `k`.
fn growth(step: &Step, k: &BigInt) -> f64 {
    let values = step.entries.iter().map(|e| evaluate(&e.polynomial, k));
    let values: Vec<BigInt> = values.collect();
    let top = height(&values) as f64;
    let scaled = |value: &BigInt| libm::exp2(log2(value) - top) * float(&value.signum());
    let values: Vec<f64> = values.iter().map(scaled).collect();
    let rounds = (16 * step.size).min(SAMPLE_PRODUCTS / values.len().max(1));
    let (rounds, mut bits) = (rounds.max(4), 0.0);
    let mut state: Vec<f64> = (0..step.size).map(|i| libm::sqrt(i as f64 + 2.0)).collect();
    for round in 0..2 * rounds {
        let mut next = vec![0.0; step.size];
        for (entry, value) in step.entries.iter().zip(&values) {
            next[entry.row] += value * state[entry.column];
        }
        let norm = next.iter().fold(0.0, |norm, x: &f64| x.abs().max(norm));
        if norm == 0.0 {
            return top;
        }
        bits += libm::log2(norm) * f64::from(round >= rounds);
        state = next.iter().map(|x| x / norm).collect();
    }
    top + bits / rounds as f64
}

/// The bits of a chain's product, as numerators and denominator.
#[derive(Clone, Debug)]
pub struct Size {
    /// What each run adds.
    pub runs: Vec<[f64; 2]>,
    pub unreduced: [f64; 2],
    /// In lowest terms.
    pub reduced: [f64; 2],
}

impl Size {
    /// As if nothing cancelled.
    pub fn of(chain: &Chain) -> Self {
        let bits = |run: &Run| unreduced(&run.step, float(&run.count));
        let runs: Vec<[f64; 2]> = chain.runs.iter().map(bits).collect();
        let start = [height(&chain.start) as f64, log2(&chain.divisor)];
        let unreduced = [0, 1].map(|i| start[i] + runs.iter().map(|run| run[i]).sum::<f64>());
        Self {
            runs,
            unreduced,
            reduced: unreduced,
        }
    }

    /// Allows for what cancels, from the denominators after some steps of the first long run. They
    /// may stay bounded, grow as a power does, or keep a share of the product's.
    pub fn probe(&mut self, chain: &Chain) -> Result<()> {
        let is_long = |run: &Run| run.count >= (2 * PROBE_STEPS).into();
        let Some(at) = chain.runs.iter().position(is_long) else {
            return Ok(());
        };
        let (step, [top, bottom]) = (&chain.runs[at].step, self.unreduced);
        let products = [1, 2].map(|times| unreduced(step, f64::from(times * PROBE_STEPS)));
        let mut early = chain.clone();
        early.runs.truncate(at);
        let bits = [0, 1].map(|i| products[1][i] + Self::of(&early).unreduced[i]);
        let count = float(&early.count()) + f64::from(2 * PROBE_STEPS);
        if bottom < 1.0 || count * steps::cost(step, [bits[0], 0.0]).seconds > PROBE_SECONDS {
            return Ok(());
        }
        let mut stepper = FractionStepper::new(
            Decimals,
            steps::state(&early, 0.0)?,
            vec![chain.runs[at].clone()],
        );
        let mut found = [0.0; 2];
        for bits in &mut found {
            (0..PROBE_STEPS).try_for_each(|_| stepper.step().map(drop))?;
            let lengths = stepper.state.iter().map(|x| Decimals.bits(&x[1]));
            *bits = lengths.max().unwrap_or(0) as f64;
        }
        let bend = products[1][1] - 2.0 * products[0][1];
        let kept = if found[1] < found[0] + 16.0 {
            found[1]
        } else if bend > f64::from(PROBE_STEPS) && found[1] - 2.0 * found[0] < bend / 4.0 {
            found[1] * float(&chain.count()) / count
        } else {
            found[1] * bottom / bits[1].max(1.0)
        };
        if kept < bottom && bottom.is_finite() {
            self.reduced = [(top - bottom + kept).max(0.0), kept];
        }
        Ok(())
    }

    /// About log₂ of the value's magnitude.
    pub fn magnitude(&self) -> f64 {
        self.unreduced[0] - self.unreduced[1]
    }
}
