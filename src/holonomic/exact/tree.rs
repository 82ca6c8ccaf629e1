//! M(n−1)···M(1)·M(0) by binary splitting (Chudnovsky and Chudnovsky 1988), in decimal limbs.
//!
//! For matrices of d rows and a product of s limbs it takes O(d²·M(s)·log s). Steps are first
//! multiplied in machine words, then by columns, and from [`LONG_LIMBS`] on by the NTT, which
//! transforms each entry once. Zero entries cost nothing, so a vector at the start and a single row
//! at the end save most of the work at the top.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::holonomic::chain::{Chain, Step};
use crate::holonomic::rule::evaluate;
use crate::ntt::{self, Form, Observer, Term};
use crate::ring::{Decimal, Decimals, ProductSum, Semiring, cost};
use crate::runtime::cost::{Cost, LANE_OP, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::{progress, threads};

/// A leaf multiplies one factor after another, up to this length.
const LEAF_LIMBS: f64 = 12.0;
/// Matrices with entries of this length are multiplied by the NTT.
pub const LONG_LIMBS: usize = 48;
/// Beside such entries, those below this length are still multiplied by columns.
const SHORT_LIMBS: usize = 16;
/// One thread takes a whole product up to this length. Longer ones are shared, to save memory.
const TASK_LIMBS: usize = 1 << 16;
/// The parts of a product for each thread, so that all end together.
const TASKS_PER_THREAD: usize = 8;
/// A product of words stays below this many bits.
const WORD_BITS: u32 = i128::BITS - 1;

/// A matrix of integers over a denominator.
#[derive(Clone, Debug, Default)]
pub struct Matrix {
    pub columns: usize,
    /// Row by row, and then the denominator.
    pub entries: Vec<Decimal>,
}

/// For each entry of a product of matrices, the places of the pairs whose products add up to it.
pub fn pairs(
    size: usize,
    columns: usize,
) -> impl Iterator<Item = impl Iterator<Item = (usize, usize)>> {
    let places = (0..size).flat_map(move |i| (0..columns).map(move |j| (i * size, j, size)));
    let all = places.chain([(size * size, size * columns, 1)]);
    all.map(move |(row, j, count)| (0..count).map(move |k| (row + k, k * columns + j)))
}

impl Matrix {
    /// The column with which `chain` starts.
    pub fn start(chain: &Chain) -> Self {
        let entries = chain.start.iter().chain([&chain.divisor]);
        let (columns, entries) = (1, entries.map(Decimal::from).collect());
        Self { columns, entries }
    }

    /// An integer, as a matrix of one row.
    pub fn scalar(value: Decimal) -> Self {
        let (columns, entries) = (1, vec![value, Decimals.one()]);
        Self { columns, entries }
    }

    /// The length of the longest entry.
    pub fn limbs(&self) -> usize {
        let lengths = self.entries.iter().map(Decimal::limb_count);
        lengths.max().unwrap_or(0)
    }

    /// Becomes `left`·`right`, by columns.
    fn assign_product(&mut self, left: &Self, right: &Self, sum: &mut ProductSum) {
        self.columns = right.columns;
        self.entries.resize(right.entries.len(), Decimal::default());
        let (size, columns) = (left.columns, right.columns);
        let rows = left.entries.chunks_exact(size).take(size);
        for (results, row) in self.entries.chunks_exact_mut(columns).zip(rows) {
            for (j, result) in results.iter_mut().enumerate() {
                for (k, a) in row.iter().enumerate() {
                    sum.add(a, &right.entries[k * columns + j]);
                }
                sum.finish(result);
            }
        }
        sum.add(&left.entries[size * size], &right.entries[size * columns]);
        sum.finish(&mut self.entries[size * columns]);
    }

    /// This square matrix times `right`.
    pub fn times(self, right: Self, sum: &mut ProductSum, observer: Observer<'_>) -> Result<Self> {
        // A single product shares no transforms.
        let long = LONG_LIMBS * if self.columns == 1 { 2 } else { 1 };
        if self.limbs().min(right.limbs()) < long {
            let mut product = Self::default();
            product.assign_product(&self, &right, sum);
            return Ok(product);
        }
        let (size, columns, split) = (self.columns, right.columns, self.entries.len());
        let mut all = self.entries;
        all.extend(right.entries);
        // Equal entries, as a denominator has on the diagonal, become one operand.
        let (mut operands, mut places) = (Vec::<usize>::new(), vec![None; all.len()]);
        let mut operand = |at: usize| {
            *places[at].get_or_insert_with(|| {
                let equal = operands.iter().position(|&other| all[other] == all[at]);
                equal.unwrap_or_else(|| {
                    operands.push(at);
                    operands.len() - 1
                })
            })
        };
        let (mut forms, mut parts) = (Vec::<Form>::new(), Vec::new());
        for pairs in pairs(size, columns) {
            let mut form = Form::new();
            for (a, b) in pairs.map(|(a, b)| (a, split + b)) {
                match all[a].limb_count().min(all[b].limb_count()) {
                    ..SHORT_LIMBS => sum.add(&all[a], &all[b]),
                    _ => form.push(Term::new(1, operand(a), operand(b))),
                }
            }
            let known = forms.iter().position(|other| *other == form);
            let place = (!form.is_empty()).then(|| known.unwrap_or(forms.len()));
            forms.extend((place == Some(forms.len())).then_some(form));
            parts.push((sum.of(std::iter::empty()), place));
        }
        let operands = operands
            .iter()
            .map(|&at| Cow::Owned(std::mem::take(&mut all[at])));
        let operands: Vec<_> = operands.collect();
        drop(all);
        let mut values = match forms.is_empty() {
            true => Vec::new(),
            false => Decimal::long_forms(operands, &forms, observer)?,
        };
        let mut entries = Vec::with_capacity(parts.len());
        for (at, (short, place)) in parts.iter().enumerate() {
            let mut value = match *place {
                Some(i) if parts[at + 1..].iter().any(|part| part.1 == *place) => values[i].clone(),
                Some(i) => std::mem::take(&mut values[i]),
                None => Decimal::default(),
            };
            Decimals.add_assign(&mut value, short);
            entries.push(value);
        }
        Ok(Self { columns, entries })
    }
}

/// The buffers of one thread.
#[derive(Default)]
pub struct Workspace {
    sum: ProductSum,
    words: [Vec<i128>; 2],
    matrices: [Matrix; 3],
}

/// The matrices of a run, ready to be multiplied.
pub struct Factors<'a> {
    step: &'a Step,
    /// The polynomials of the entries and of the denominator, from the top down, if all of their
    /// values fit a word.
    words: Option<Vec<Vec<i128>>>,
    /// One step lengthens a product by at most this many bits, and on average by these limbs.
    most_bits: u64,
    pub limbs_per_step: f64,
    /// The time of one step's share of the products by columns.
    short_seconds: f64,
}

impl<'a> Factors<'a> {
    /// For `count` steps, whose product has about so many `bits`.
    pub fn new(step: &'a Step, count: u64, bits: [f64; 2]) -> Self {
        let bound = |polynomial: &[BigInt]| {
            let magnitudes: Vec<BigInt> = polynomial.iter().map(BigInt::abs).collect();
            evaluate(&magnitudes, &count.into())
        };
        let row = |row| step.row(row).iter().map(|e| bound(&e.polynomial)).sum();
        let norms = (0..step.size).map(row).chain([bound(&step.denominator)]);
        let most_bits = norms.map(|norm: BigInt| norm.bits()).max().unwrap_or(0);
        let polynomials = step.entries.iter().map(|entry| &entry.polynomial);
        let words = (polynomials.chain([&step.denominator]))
            .map(|polynomial| polynomial.iter().rev().map(BigInt::to_i128).collect());
        let words: Option<_> = words.collect();
        Self {
            step,
            words: words.filter(|_| most_bits <= WORD_BITS.into()),
            most_bits,
            limbs_per_step: cost::limbs(bits[0].max(bits[1]).max(count as f64)) / count as f64,
            short_seconds: short_seconds(step, count as f64, bits) / count as f64,
        }
    }

    /// The product of the first steps of `range`, as many as fit a word, and at least one.
    fn next(&self, range: &mut Range<u64>, words: &mut [Vec<i128>; 2], product: &mut Matrix) {
        let (size, entries) = (self.step.size, &self.step.entries);
        let area = size * size;
        product.columns = size;
        product.entries.resize(area + 1, Decimal::default());
        let Some(polynomials) = &self.words else {
            let k = BigInt::from(range.next().unwrap_or_default());
            product.entries.iter_mut().for_each(|entry| entry.assign(0));
            let places = entries
                .iter()
                .map(|e| (e.row * size + e.column, &e.polynomial));
            for (at, polynomial) in places.chain([(area, &self.step.denominator)]) {
                product.entries[at] = evaluate(polynomial, &k).into();
            }
            return;
        };
        words.iter_mut().for_each(|all| all.resize(area, 0));
        let [mut old, mut new] = words.each_mut().map(|all| &mut all[..area]);
        old.fill(0);
        old.iter_mut().step_by(size + 1).for_each(|word| *word = 1);
        let mut denominator = 1;
        for k in range {
            let at = |polynomial: &[i128]| {
                let (top, rest) = polynomial.split_first().unwrap_or((&0, &[]));
                rest.iter()
                    .fold(*top, |high, low| high * i128::from(k) + low)
            };
            for (entry, polynomial) in entries.iter().zip(polynomials) {
                let (value, row) = (at(polynomial), &old[entry.column * size..][..size]);
                for (sum, word) in new[entry.row * size..].iter_mut().zip(row) {
                    *sum += value * word;
                }
            }
            denominator *= at(&polynomials[entries.len()]);
            (old, new) = (new, old);
            let mut all = i128::unsigned_abs(denominator);
            for (word, spent) in old.iter().zip(new.iter_mut()) {
                (all, *spent) = (all | word.unsigned_abs(), 0);
            }
            if u64::from(u128::BITS - all.leading_zeros()) + self.most_bits > WORD_BITS.into() {
                break;
            }
        }
        (product.entries.iter_mut().zip(&*old)).for_each(|(entry, &word)| entry.assign(word));
        product.entries[area].assign(denominator);
        old.fill(0);
    }

    /// The product of the steps in the nonempty `range`, on this thread.
    pub fn product(
        &self,
        mut range: Range<u64>,
        space: &mut Workspace,
        observer: Observer<'_>,
    ) -> Result<Matrix> {
        let count = range.end - range.start;
        let limbs = count as f64 * self.limbs_per_step;
        if count > 1 && limbs > LEAF_LIMBS {
            let middle = range.start + count / 2;
            let right = self.product(range.start..middle, space, observer)?;
            let left = self.product(middle..range.end, space, observer)?;
            if (16 * LONG_LIMBS..32 * LONG_LIMBS).contains(&(limbs as usize)) {
                observer(count as f64 * self.short_seconds)?;
            }
            return left.times(right, &mut space.sum, observer);
        }
        let [product, factor, next] = &mut space.matrices;
        self.next(&mut range, &mut space.words, product);
        while !range.is_empty() {
            self.next(&mut range, &mut space.words, factor);
            next.assign_product(factor, product, &mut space.sum);
            std::mem::swap(product, next);
        }
        Ok(product.clone())
    }

    /// The `state` after the steps in the nonempty `range`, on all threads. If only one `row` is
    /// wanted, the others are 0.
    pub fn apply(&self, range: Range<u64>, state: Matrix, row: Option<usize>) -> Result<Matrix> {
        let count = range.end - range.start;
        let limbs = (count as f64 * self.limbs_per_step) as usize;
        let threads = threads::threads_for(4.0 * count as f64 * self.short_seconds);
        let tasks = (TASKS_PER_THREAD * threads).min(limbs / LONG_LIMBS);
        let tasks = tasks.max(4 * limbs / TASK_LIMBS).next_power_of_two();
        let mut parts = shared(split(range, tasks as u64), threads, &|range, observer| {
            self.product(range, &mut Workspace::default(), observer)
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

/// `range` in about equal parts, of which none is empty.
pub fn split(range: Range<u64>, parts: u64) -> Vec<Range<u64>> {
    let count = range.end - range.start;
    let parts = parts.clamp(1, count);
    let end = |i: u64| range.start + (u128::from(count) * u128::from(i) / u128::from(parts)) as u64;
    (0..parts).map(|i| end(i)..end(i + 1)).collect()
}

/// The `work` on each of `tasks`, on one thread or on all. Progress is only heard of on this one,
/// so the observer counts it once for each.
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
pub fn merge(mut parts: Vec<Matrix>) -> Result<Matrix> {
    while parts.len() > 1 {
        let limbs = parts.iter().map(Matrix::limbs).max().unwrap_or(0);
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

/// The time for `count` steps up to products of [`LONG_LIMBS`], if the whole has so many `bits`.
pub fn short_seconds(step: &Step, count: f64, bits: [f64; 2]) -> f64 {
    let (size, limbs) = (step.size as f64, cost::limbs(bits[0]));
    let coefficients: usize = step.entries.iter().map(|e| e.polynomial.len()).sum();
    let words = 2.0 * (step.entries.len() as f64 * size + size * size + coefficients as f64);
    let reach = limbs.min(LONG_LIMBS as f64);
    let columns = limbs * size * size * (reach * size + 60.0) + 100.0 * cost::limbs(bits[1]);
    (count * words + columns) * WORD_OP
}

/// The time of the transforms that multiply many short factors to a product of `bits` bits, with
/// `size` rows.
pub fn long_seconds(size: f64, bits: f64) -> f64 {
    let limbs = cost::limbs(bits);
    let levels = libm::log2(limbs / LONG_LIMBS as f64).max(0.0);
    let middle = libm::sqrt(limbs * LONG_LIMBS as f64);
    let level = ntt::seconds(middle, 9.0) / middle + 12.0 * size * LANE_OP;
    size * size * limbs * levels * level
}

/// The cost of [`Factors::apply`] for `count` steps, whose product has so many `bits`.
pub fn cost(step: &Step, count: f64, bits: [f64; 2]) -> Cost {
    let size = step.size as f64;
    let matrix = size * size * cost::bytes(bits[0]) + cost::bytes(bits[1]);
    let long = long_seconds(size, bits[0]) + long_seconds(1.0, bits[1]);
    Cost {
        bytes: 2.5 * matrix + 5.0 * cost::bytes(bits[0].max(bits[1])),
        seconds: short_seconds(step, count, bits) + long,
    }
}
