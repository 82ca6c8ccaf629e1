//! The state of a chain in balls, in time O(n) for n steps and in little memory.
//!
//! Short products are exact, and are then multiplied as balls in a balanced tree. A product of
//! matrices with mixed signs loses some digits, so the tree loses O(log n) where steps lose O(n).

use std::f64::consts::LOG2_10;
use std::ops::Range;

use crate::holonomic::chain::{Chain, Run};
use crate::holonomic::exact::matrix::{Matrix, pairs};
use crate::holonomic::exact::tree::{self, Factors};
use crate::holonomic::exact::{count, size};
use crate::integer::norms::float;
use crate::ntt::Observer;
use crate::ring::{Ball, Balls, Ring, Semiring, cost};
use crate::runtime::cost::{Cost, KERNEL_CALL};
use crate::runtime::error::Result;
use crate::runtime::{progress, threads};

/// The length of a product of fewer steps is not estimated.
const FEW_STEPS: f64 = 8.0;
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

/// The bits that a `run` adds.
fn bits(run: &Run) -> [f64; 2] {
    match float(&run.count) {
        ..FEW_STEPS => [0.0; 2],
        count => size::unreduced(&run.step, count),
    }
}

/// The cost of `runs` at a precision of `digits`.
pub fn cost(runs: &[Run], digits: usize) -> Cost {
    let (product, mut total) = (Balls::new(digits).product_seconds(), Cost::default());
    for run in runs {
        let (size, bits) = (run.step.size as f64, bits(run));
        let blocks = cost::limbs(bits[0].max(bits[1])) / BLOCK_LIMBS as f64;
        let held = (libm::log2(blocks + 2.0) + 2.0 * BLOCKS as f64) * size * size;
        let exact = tree::short_seconds(&run.step, float(&run.count), bits, BLOCK_LIMBS);
        let balls = (blocks * size + 1.0) * (size * size + 1.0) * product;
        total.bytes = held.min((blocks + 4.0) * size * size) * cost::bytes(digits as f64 * LOG2_10);
        total.seconds += 2.0 * KERNEL_CALL + exact + balls;
    }
    total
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
                let product = self.product(run)?;
                state.entries = self.times(&product, &state.entries, 1);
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

    fn product(&self, run: &Run) -> Result<Vec<Ball>> {
        let count = count(run)?;
        let factors = Factors::new(&run.step, count, bits(run));
        let seconds = cost(std::slice::from_ref(run), self.digits).seconds;
        let threads = threads::threads_for(seconds);
        let tasks = tree::split(0..count, (TASKS_PER_THREAD * (threads - 1) + 1) as u64);
        let parts = tree::shared(tasks, threads, &|range, observer| {
            self.part(&factors, range, &|steps| {
                observer(steps * seconds / count as f64)
            })
        })?;
        Ok(self.merge(parts))
    }

    /// The product of the steps in `range`. The `observer` hears how many have been taken.
    fn part(
        &self,
        factors: &Factors<'_>,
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
        let balls = |block: Matrix| {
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
