//! M(n−1)···M(1)·M(0) by binary splitting (Chudnovsky and Chudnovsky 1988), in decimal limbs.
//!
//! For matrices of d rows and a product of s limbs it takes O(d²·M(s)·log s). Short blocks of steps
//! are multiplied in [`lanes`], and the blocks by the NTT. A vector at the start and a single row at
//! the end save most of the work at the top.

use std::cell::Cell;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::lanes::{self, Polynomials};
use super::matrix::FractionMatrix;
use crate::holonomic::chain::Step;
use crate::ntt::{self, Observer};
use crate::ring::{Decimal, ProductSum, cost, product_tree};
use crate::runtime::cost::{Cost, HEAP_OP, HUGE_PAGE, LANE_OP, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::{progress, threads};
use crate::simd::Backend;
use crate::simd::vector::MAX_LANES;

/// The longest product in a lane, with [`MAX_LANES`]. With fewer, the NTT wins as much sooner.
const BLOCK_LIMBS: usize = 250;
/// One thread takes a whole product up to this length. Longer ones are shared, to save memory.
const TASK_LIMBS: usize = 1 << 16;
/// The parts of a product for each thread, so that all end together.
const TASKS_PER_THREAD: usize = 8;

/// The matrices of a run, ready to be multiplied.
pub struct RunMatrices<'a> {
    step: &'a Step,
    polynomials: Polynomials,
    pub limbs_per_step: f64,
    /// The time of one step's share of the blocks.
    short_seconds: f64,
}

impl<'a> RunMatrices<'a> {
    /// For `count` steps, whose product has about so many `bits`.
    pub fn new(step: &'a Step, count: u64, bits: [f64; 2]) -> Self {
        Self {
            step,
            polynomials: Polynomials::new(step, count),
            limbs_per_step: cost::limbs(bits[0].max(bits[1]).max(count as f64)) / count as f64,
            short_seconds: short_seconds(step, count as f64, bits, BLOCK_LIMBS) / count as f64,
        }
    }

    /// The products of consecutive blocks of `range`, each of up to about so many `limbs`.
    pub fn blocks(&self, range: Range<u64>, limbs: usize) -> Vec<FractionMatrix> {
        let steps = ((limbs as f64 / self.limbs_per_step) as u64).min(range.end - range.start);
        let (backend, steps) = (
            Backend::chosen(),
            steps.clamp(1, self.polynomials.most_steps),
        );
        if range.end <= lanes::MAX_STEP {
            return self.polynomials.blocks(backend, range, steps);
        }
        let (step, count) = (
            self.step.shifted(&range.start.into()),
            range.end - range.start,
        );
        Polynomials::new(&step, count).blocks(backend, 0..count, steps)
    }

    /// The product of the steps in the nonempty `range`, on this thread.
    fn product(&self, range: Range<u64>, observer: Observer<'_>) -> Result<FractionMatrix> {
        observer((range.end - range.start) as f64 * self.short_seconds)?;
        let limbs = BLOCK_LIMBS * Backend::chosen().lanes() / MAX_LANES;
        let blocks = Vec::from_iter(self.blocks(range, limbs).into_iter().map(Cell::new));
        let times = |right, left: FractionMatrix, _: &_| {
            left.times(right, &mut ProductSum::default(), observer)
        };
        product_tree(&blocks, &|block| Ok(block.take()), &times)
    }

    /// The `state` after the steps in the nonempty `range`, on all threads. If only one `row` is
    /// wanted, the others are 0.
    pub fn apply(
        &self,
        range: Range<u64>,
        state: FractionMatrix,
        row: Option<usize>,
    ) -> Result<FractionMatrix> {
        let count = range.end - range.start;
        let limbs = (count as f64 * self.limbs_per_step) as usize;
        let threads = threads::threads_for(4.0 * count as f64 * self.short_seconds);
        let tasks = (TASKS_PER_THREAD * threads).min(limbs / (MAX_LANES * BLOCK_LIMBS));
        let tasks = tasks.max(4 * limbs / TASK_LIMBS).next_power_of_two();
        let mut parts = shared(split(range, tasks as u64), threads, &|range, observer| {
            self.product(range, observer)
        })?;
        if let Some((last, row)) = parts.last_mut().zip(row) {
            let rows = last.entries.chunks_exact_mut(self.step.size).enumerate();
            let others = rows.take(self.step.size).filter(|(at, _)| *at != row);
            others.for_each(|(_, entries)| entries.fill(Decimal::default()));
        }
        let sum = &mut ProductSum::default();
        if state.limbs() > limbs / 8 {
            return merge(parts)?.times(state, sum, &progress::advance);
        }
        parts[0] = std::mem::take(&mut parts[0]).times(state, sum, &progress::advance)?;
        merge(parts)
    }
}

/// `range` in about equal parts, of which none is empty and only the last may not fill the lanes.
pub fn split(range: Range<u64>, parts: u64) -> Vec<Range<u64>> {
    let units = (range.end - range.start).div_ceil(MAX_LANES as u64);
    let parts = parts.clamp(1, units);
    let unit = |i: u64| (u128::from(units) * u128::from(i) / u128::from(parts)) as u64;
    let end = |i: u64| range.end.min(range.start + unit(i) * MAX_LANES as u64);
    (0..parts).map(|i| end(i)..end(i + 1)).collect()
}

/// The `work` on each of `tasks`, on one thread or on all. Only this thread reports progress,
/// so its observer multiplies that by the number of threads.
pub fn shared<T: Send, U: Send>(
    tasks: Vec<T>,
    threads: usize,
    work: &(dyn Fn(T, Observer<'_>) -> Result<U> + Sync),
) -> Result<Vec<U>> {
    let threads = threads.min(tasks.len());
    let work = |task| work(task, &|seconds| progress::advance(seconds * threads as f64));
    if threads <= 1 {
        return tasks.into_iter().map(work).collect();
    }
    let (mut results, failure) = (Vec::new(), Mutex::new(None));
    results.resize_with(tasks.len(), || None);
    let failure_slot = || failure.lock().unwrap_or_else(PoisonError::into_inner);
    threads::for_each(tasks.into_iter().zip(&mut results), |(task, result)| {
        if failure_slot().is_none() {
            *result = work(task).map_err(|e| *failure_slot() = Some(e)).ok();
        }
    });
    let failure = failure_slot().take();
    failure.map_or_else(|| Ok(results.into_iter().flatten().collect()), Err)
}

/// The product of one or more `parts`, from the last to the first.
pub fn merge(mut parts: Vec<FractionMatrix>) -> Result<FractionMatrix> {
    while parts.len() > 1 {
        let limbs = parts.iter().map(FractionMatrix::limbs).max().unwrap_or(0);
        let entries: usize = parts.iter().map(|part| part.entries.len()).sum();
        let threads = threads::threads_for(ntt::seconds(limbs as f64, 9.0 * entries as f64));
        let is_shared = parts.len() >= 2 * threads && 2 * limbs <= TASK_LIMBS;
        let mut rest = parts.into_iter();
        let pairs = std::iter::from_fn(|| Some((rest.next()?, rest.next()))).collect();
        let threads = if is_shared { threads } else { 1 };
        parts = shared(pairs, threads, &|(right, left), observer| match left {
            Some(left) => left.times(right, &mut ProductSum::default(), observer),
            None => Ok(right),
        })?;
    }
    Ok(parts.remove(0))
}

/// The time for `count` steps in blocks of so many `limbs`, if the whole has so many `bits`.
pub fn short_seconds(step: &Step, count: f64, bits: [f64; 2], limbs: usize) -> f64 {
    let (size, [top, bottom]) = (step.size as f64, bits.map(cost::limbs));
    let coefficients: usize = step.entries.iter().map(|e| e.polynomial.len()).sum();
    let each = 2.0 * coefficients as f64 + (size + 4.0) * size * size / 2.0;
    let products = 4.0 * top.min(limbs as f64) * LANE_OP;
    let entry = |size: f64| size * products + 30.0 * WORD_OP;
    let merges = count.min(MAX_LANES as f64) * size * size * (4.0 * size * WORD_OP + 4.0 * HEAP_OP);
    count * each * WORD_OP + merges + top * size * size * entry(size) + bottom * entry(1.0)
}

/// The time of the transforms that multiply many blocks to a product of `bits` bits, with `size` rows.
pub fn long_seconds(size: f64, bits: f64) -> f64 {
    let limbs = cost::limbs(bits);
    let levels = libm::log2(limbs / BLOCK_LIMBS as f64).max(0.0);
    let middle = libm::sqrt(limbs * BLOCK_LIMBS as f64);
    let level = ntt::seconds(middle, 9.0) / middle + 12.0 * size * LANE_OP + 10.0 * WORD_OP;
    size * size * limbs * levels * level
}

/// So many `bytes`, and the scratch that each thread keeps from its own products.
pub fn with_scratch(bytes: f64) -> f64 {
    bytes + bytes.min((2 * HUGE_PAGE * threads::count()) as f64)
}

/// The cost of [`RunMatrices::apply`] for `count` steps, whose product has so many `bits`.
pub fn cost(step: &Step, count: f64, bits: [f64; 2]) -> Cost {
    let size = step.size as f64;
    let matrix = size * size * cost::bytes(bits[0]) + cost::bytes(bits[1]);
    // The lanes hold a few blocks, in digits of a third of a limb.
    let lanes = cost::limbs(bits[0]).min((MAX_LANES * BLOCK_LIMBS) as f64) * 100.0 + 1000.0;
    let long = long_seconds(size, bits[0]) + long_seconds(1.0, bits[1]);
    Cost {
        bytes: with_scratch(2.5 * matrix + 6.0 * cost::bytes(bits[0].max(bits[1])))
            + size * size * lanes,
        seconds: short_seconds(step, count, bits, BLOCK_LIMBS) + long,
    }
}
