//! One step after another, on fractions in lowest terms: the route of ranges and of high orders.
//!
//! A step is state ← M(k)·state/q(k). Each entry of M takes one product of a long number with a
//! short one, and each sum of two long fractions a gcd. So n steps take O(n²·log n) for integers.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::fraction;
use crate::holonomic::chain::{Chain, Entry, Run, Step};
use crate::integer::euclidean::{Euclidean, Parts};
use crate::integer::norms::float;
use crate::poly::evaluate;
use crate::ring::{Decimal, Decimals, cost};
use crate::runtime::cost::{Cost, HEAP_OP};
use crate::runtime::error::Result;
use crate::runtime::progress::Ticker;

/// Most entries only move from step to step, so they are shared.
pub type State<R = Decimals> = Vec<Arc<Parts<R>>>;

/// The cost of one `step` on entries whose numerators and denominators have so many `bits`.
pub fn cost(step: &Step, bits: [f64; 2]) -> Cost {
    let sums = (0..step.size).map(|row| step.row(row));
    let sums = sums.filter(|row| moved(step, row).is_none());
    let longest = bits[0].max(bits[1]);
    let entry = |entry: &Entry| {
        let factor = 20.0 * entry.polynomial.len() as f64;
        8.0 * cost::product(longest, factor) + factor * HEAP_OP
    };
    // Only a sum of two long fractions takes a long gcd, and an entry that never changes is short.
    let varies = |entry: &&Entry| moved(step, step.row(entry.column)) != Some(entry.column);
    let gcd = Decimal::gcd_seconds(longest, bits[1]) * f64::from(bits[1] > 64.0);
    let row = |row: &[Entry]| {
        let gcds = row.iter().filter(varies).skip(1).count();
        row.iter().map(entry).sum::<f64>() + gcds as f64 * gcd
    };
    Cost {
        bytes: (step.size + 6) as f64 * (cost::bytes(bits[0]) + cost::bytes(bits[1])),
        seconds: step.size as f64 * HEAP_OP + sums.map(row).sum::<f64>(),
    }
}

/// The column that a `row` of `step` only copies, if it does.
fn moved(step: &Step, row: &[Entry]) -> Option<usize> {
    match row {
        [only] if only.polynomial == step.denominator => Some(only.column),
        _ => None,
    }
}

/// The state after all runs of `chain`, which take about `seconds`.
pub fn state(chain: &Chain, seconds: f64) -> Result<State> {
    let entry =
        |value: &BigInt| fraction::quotient(Decimals, value.into(), (&chain.divisor).into());
    let start = chain.start.iter().map(|value| entry(value).map(Arc::new));
    let mut stepper =
        FractionStepper::new(Decimals, start.collect::<Result<_>>()?, chain.runs.clone());
    let mut ticker = Ticker::new(seconds / float(&chain.count()).max(1.0));
    while stepper.step()? {
        ticker.tick()?;
    }
    Ok(stepper.state)
}

/// A state on its way through some runs.
pub struct FractionStepper<R: Euclidean> {
    ring: R,
    pub state: State<R>,
    /// Those that are left, from the last back.
    runs: Vec<Run>,
    /// The steps taken in the current run.
    taken: u64,
}

impl<R: Euclidean> FractionStepper<R> {
    pub fn new(ring: R, state: State<R>, mut runs: Vec<Run>) -> Self {
        runs.reverse();
        let taken = 0;
        Self {
            ring,
            state,
            runs,
            taken,
        }
    }

    /// Takes a step, if one is left.
    pub fn step(&mut self) -> Result<bool> {
        let Some(Run { step, count }) = self.runs.last() else {
            return Ok(false);
        };
        let (ring, k) = (self.ring, BigInt::from(self.taken));
        let at = |polynomial: &[BigInt]| ring.embed(&evaluate(polynomial, &k));
        let value = |row: &[Entry]| {
            if let Some(column) = moved(step, row) {
                return Ok(Arc::clone(&self.state[column]));
            }
            let mut sum = None;
            for entry in row {
                let old = (*self.state[entry.column]).clone();
                let term = fraction::product(ring, old, [at(&entry.polynomial), ring.one()])?;
                sum = Some(match sum {
                    Some(sum) => fraction::sum(ring, sum, term)?,
                    None => term,
                });
            }
            let sum = sum.unwrap_or_else(|| [ring.zero(), ring.one()]);
            fraction::product(ring, sum, [ring.one(), at(&step.denominator)]).map(Arc::new)
        };
        let next = (0..step.size).map(|row| value(step.row(row)));
        self.state = next.collect::<Result<_>>()?;
        self.taken += 1;
        if *count == BigUint::from(self.taken) {
            (_, self.taken) = (self.runs.pop(), 0);
        }
        Ok(true)
    }
}
