//! The state of a chain in balls, in time O(n) for n steps and in little memory.
//!
//! Short products are exact, and are then multiplied as balls in a balanced tree. A product of
//! matrices with mixed signs loses some digits, so the tree loses O(log n) where steps lose O(n).

use std::f64::consts::LOG2_10;
use std::ops::Range;

use num_bigint::BigInt;

use crate::holonomic::chain::{Chain, Run, Step};
use crate::holonomic::exact::matrix::{FractionMatrix, pairs};
use crate::holonomic::exact::tree::{self, RunMatrices};
use crate::holonomic::exact::{count, size};
use crate::integer::norms::float;
use crate::ntt::Observer;
use crate::poly::evaluate;
use crate::ring::{Ball, Balls, LIMB_DIGITS, Ring, Semiring, cost};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::progress::{self, Ticker};
use crate::runtime::threads;
use crate::simd::vector::MAX_LANES;

/// So few steps are always taken one by one.
const FEW_STEPS: f64 = 4.0;
/// The length of an exact product, and how many are made at a time.
const BLOCK_LIMBS: usize = 64;
const BLOCKS: usize = 64;
/// The parts of a run for each thread.
const TASKS_PER_THREAD: usize = 16;

/// A state over a denominator.
#[derive(Clone)]
pub struct Enclosure {
    pub ring: Balls,
    pub digits: usize,
    /// The numerators, and then the denominator.
    entries: Vec<Ball>,
    output: usize,
}

/// The cost of a `run` at a precision of `digits`, by steps or by the tree. If the tree is cheaper,
/// the bits of the run's product come with it.
fn plan(run: &Run, digits: usize) -> (Cost, Option<[f64; 2]>) {
    let (size, count) = (run.step.size as f64, float(&run.count));
    let (product, ball) = (
        Balls::new(digits).product_seconds(),
        cost::bytes(digits as f64 * LOG2_10),
    );
    let short = Balls::new(digits.min(BLOCK_LIMBS * LIMB_DIGITS));
    let products = (run.step.entries.len() + 1) as f64;
    let steps = Cost {
        bytes: 3.0 * size * ball,
        seconds: count * products * (Balls::new(0).product_seconds() + 2.0 * ball * WORD_OP),
    };
    if count <= FEW_STEPS {
        return (steps, None);
    }
    let bits = size::unreduced(&run.step, count);
    let blocks = cost::limbs(bits[0].max(bits[1])) / BLOCK_LIMBS as f64;
    // Each level of the tree that is shorter than the precision costs as much as the first.
    let levels = 1.0 + libm::log2(digits as f64 / short.digits()).max(0.0);
    let merges = (blocks * levels + MAX_LANES as f64) * size * short.product_seconds();
    let tree = Cost {
        bytes: size * size * (8.0 * ball + 4.0 * (BLOCKS * BLOCK_LIMBS) as f64 * 8.0),
        seconds: tree::short_seconds(&run.step, count, bits, BLOCK_LIMBS)
            + (size * size + 1.0) * (merges + product),
    };
    match tree.seconds < steps.seconds {
        true => (tree, Some(bits)),
        false => (steps, None),
    }
}

/// The cost of `runs` at a precision of `digits`.
pub fn cost(runs: &[Run], digits: usize) -> Cost {
    runs.iter().map(|run| plan(run, digits).0).sum()
}

impl Enclosure {
    /// The state after all runs of `chain`.
    pub fn new(chain: &Chain, digits: usize) -> Result<Self> {
        let ring = Balls::new(digits);
        let start = chain.start.iter().chain([&chain.divisor]);
        let start = Self {
            ring,
            digits,
            entries: start.map(|value| ring.embed(value)).collect(),
            output: chain.output,
        };
        start.after(&chain.runs)
    }

    /// The state after some more `runs`. Their cost is admitted.
    pub fn after(&self, runs: &[Run]) -> Result<Self> {
        let (mut state, total) = (self.clone(), cost(runs, self.digits));
        total.admit(|| format!("a product of intervals of {} digits", self.digits))?;
        progress::track(total.seconds, || {
            for run in runs {
                let (Cost { seconds, .. }, bits) = plan(run, self.digits);
                let count = count(run)?;
                if let Some(bits) = bits {
                    let product =
                        self.product(&RunMatrices::new(&run.step, count, bits), count, seconds)?;
                    state.entries = self.times(&product, &state.entries, 1);
                    continue;
                }
                let mut ticker = Ticker::new(seconds / count as f64);
                for k in 0..count {
                    state.step(&run.step, &k.into());
                    ticker.tick()?;
                }
            }
            Ok(state)
        })
    }

    /// The numerator and the denominator of the output.
    pub fn quotient(&self) -> [&Ball; 2] {
        [self.output, self.entries.len() - 1].map(|at| &self.entries[at])
    }

    /// The output.
    pub fn value(&self) -> Result<Ball> {
        match self.quotient() {
            [numerator, one] if *one == self.ring.one() => Ok(numerator.clone()),
            [numerator, divisor] => Ok(self.ring.mul(numerator, &self.ring.inverse(divisor)?)),
        }
    }

    fn times(&self, left: &[Ball], right: &[Ball], columns: usize) -> Vec<Ball> {
        let entries = pairs(self.entries.len() - 1, columns).map(|pairs| {
            let pairs = pairs.map(|(a, b)| [&left[a], &right[b]]);
            let nonzero = pairs.filter(|pair| !pair.iter().any(|ball| self.ring.is_zero(ball)));
            let products = nonzero.map(|[a, b]| self.ring.mul(a, b));
            products.reduce(|a, b| self.ring.add(&a, &b))
        });
        entries.map(Option::unwrap_or_default).collect()
    }

    /// Takes the `step` number `k`.
    fn step(&mut self, step: &Step, k: &BigInt) {
        let (ring, old) = (self.ring, &self.entries);
        let product = |p: &[BigInt], ball| ring.mul(&ring.embed(&evaluate(p, k)), ball);
        let row = |row| {
            let products = step
                .row(row)
                .iter()
                .map(|e| product(&e.polynomial, &old[e.column]));
            products.reduce(|a, b| ring.add(&a, &b)).unwrap_or_default()
        };
        let denominator = product(&step.denominator, &old[step.size]);
        self.entries = (0..step.size).map(row).chain([denominator]).collect();
    }

    /// The product of `count` steps, which takes about `seconds`.
    fn product(&self, factors: &RunMatrices<'_>, count: u64, seconds: f64) -> Result<Vec<Ball>> {
        let threads = threads::threads_for(seconds);
        let tasks = tree::split(0..count, (TASKS_PER_THREAD * (threads - 1) + 1) as u64);
        let parts = tree::shared(tasks, threads, &|range, observer| {
            self.part(factors, range, &|steps| {
                observer(steps * seconds / count as f64)
            })
        })?;
        Ok(self.merge(parts))
    }

    /// The product of the steps in `range`. The `observer` hears how many have been taken.
    fn part(
        &self,
        factors: &RunMatrices<'_>,
        range: Range<u64>,
        observer: Observer<'_>,
    ) -> Result<Vec<Ball>> {
        let count = (range.end - range.start) as f64;
        if count > BLOCKS as f64 && count * factors.limbs_per_step > (BLOCKS * BLOCK_LIMBS) as f64 {
            let halves = tree::split(range, 2).into_iter();
            let halves = halves.map(|half| self.part(factors, half, observer));
            return Ok(self.merge(halves.collect::<Result<_>>()?));
        }
        observer(count)?;
        let balls = |block: FractionMatrix| {
            block
                .entries
                .into_iter()
                .map(|x| self.ring.of_decimal(x))
                .collect()
        };
        Ok(self.merge(
            factors
                .blocks(range, BLOCK_LIMBS)
                .into_iter()
                .map(balls)
                .collect(),
        ))
    }

    /// The product of one or more `parts`, from the last to the first.
    fn merge(&self, mut parts: Vec<Vec<Ball>>) -> Vec<Ball> {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let later = self.merge(parts.split_off(parts.len() / 2));
        self.times(&later, &self.merge(parts), self.entries.len() - 1)
    }
}
