//! The min-plus semiring: the sum of two totals is the lesser, and their product is their sum.
//!
//! A product of matrices first takes the least entry out of each row on the left and each column on
//! the right. In the powers of a strongly connected graph what remains is bounded, however large
//! the totals grow, and so it fits the lanes of a vector. For r rows that takes r³/lanes steps.

use std::fmt::Debug;
use std::marker::PhantomData;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Semiring, cost, plain};
use crate::runtime::cost::{Cost, HEAP_OP, LANE_OP, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::{progress, threads};
use crate::simd::min_plus::{Floats, Halves, Packing};
use crate::simd::{Backend, Panels};

/// The rows of the left matrix in one thread's task.
const TASK_ROWS: usize = 24;

/// An integer or ∞. The caller picks a type that holds every total that will arise.
pub(crate) trait Total: Clone + Debug + Ord + Send + Sync + 'static {
    /// The greatest value.
    const INFINITY: Self;
    /// Totals may have this many bits beside their sign, so that the difference of two fits too.
    const BITS: u64;

    fn from_bigint(value: &BigInt) -> Self;
    fn to_bigint(&self) -> Option<BigInt>;
    fn from_word(value: u64) -> Self;
    fn plus(&self, other: &Self) -> Self;
    /// For finite values.
    fn minus(&self, other: &Self) -> Self;
    /// A finite value that is not negative, or `u64::MAX` if it is larger.
    fn to_word(&self) -> u64;
    /// The memory of a total of `bits` bits, and the time of a sum and a comparison.
    fn cost(bits: f64) -> Cost;

    #[inline]
    fn is_finite(&self) -> bool {
        *self != Self::INFINITY
    }
}

macro_rules! machine_total {
    ($($type:ty),*) => {$(
        impl Total for $type {
            const INFINITY: Self = Self::MAX;
            const BITS: u64 = Self::BITS as u64 - 3;

            fn from_bigint(value: &BigInt) -> Self {
                value.try_into().unwrap_or(Self::INFINITY)
            }

            fn to_bigint(&self) -> Option<BigInt> {
                self.is_finite().then(|| (*self).into())
            }

            #[inline]
            fn from_word(value: u64) -> Self {
                value as Self
            }

            #[inline]
            fn plus(&self, other: &Self) -> Self {
                if self.is_finite() && other.is_finite() { self + other } else { Self::INFINITY }
            }

            #[inline]
            fn minus(&self, other: &Self) -> Self {
                self - other
            }

            #[inline]
            fn to_word(&self) -> u64 {
                u64::try_from(*self).unwrap_or(u64::MAX)
            }

            fn cost(_bits: f64) -> Cost {
                let bytes = size_of::<Self>() as f64;
                Cost { bytes, seconds: bytes / 5.0 * WORD_OP }
            }
        }
    )*};
}

machine_total!(i64, i128);

/// A total of any size.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Long {
    Finite(BigInt),
    Infinite,
}

impl Long {
    fn combine(&self, other: &Self, operation: fn(&BigInt, &BigInt) -> BigInt) -> Self {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => Self::Finite(operation(a, b)),
            _ => Self::Infinite,
        }
    }
}

impl Total for Long {
    const INFINITY: Self = Self::Infinite;
    const BITS: u64 = u64::MAX;

    fn from_bigint(value: &BigInt) -> Self {
        Self::Finite(value.clone())
    }

    fn to_bigint(&self) -> Option<BigInt> {
        match self {
            Self::Finite(value) => Some(value.clone()),
            Self::Infinite => None,
        }
    }

    fn from_word(value: u64) -> Self {
        Self::Finite(value.into())
    }

    fn plus(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a + b)
    }

    fn minus(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a - b)
    }

    fn to_word(&self) -> u64 {
        match self {
            Self::Finite(value) => value.to_u64().unwrap_or(u64::MAX),
            Self::Infinite => u64::MAX,
        }
    }

    fn cost(bits: f64) -> Cost {
        Cost {
            bytes: cost::bytes(bits),
            seconds: 2.0 * HEAP_OP + cost::limbs(bits) * WORD_OP,
        }
    }
}

/// The semiring of totals of the type `T`. Its zero is ∞, and its one is 0.
#[derive(Clone, Debug)]
pub(crate) struct MinPlus<T>(PhantomData<T>);

impl<T: Total> MinPlus<T> {
    pub const RING: Self = Self(PhantomData);

    /// The cost of a product of two dense matrices of `size` rows, whose entries have `bits` bits
    /// and differ from each other by numbers of `spread_bits`.
    pub fn product_cost(size: f64, bits: f64, spread_bits: f64) -> Cost {
        let fits = |limit: u64| spread_bits < f64::from(limit.ilog2());
        let step = match () {
            _ if fits(Halves::LIMIT) => LANE_OP,
            _ if fits(Floats::LIMIT) => 2.0 * LANE_OP,
            _ => T::cost(bits).seconds,
        };
        Cost {
            bytes: 16.0 * size * size,
            seconds: 20.0 * HEAP_OP + size * size * (size * step + 4.0 * T::cost(bits).seconds),
        }
    }
}

impl<T: Total> Semiring for MinPlus<T> {
    type Element = T;

    fn zero(&self) -> T {
        T::INFINITY
    }

    fn one(&self) -> T {
        T::from_word(0)
    }

    #[inline]
    fn is_zero(&self, a: &T) -> bool {
        !a.is_finite()
    }

    fn add_assign(&self, a: &mut T, b: &T) {
        if b < a {
            a.clone_from(b);
        }
    }

    #[inline]
    fn mul(&self, a: &T, b: &T) -> T {
        a.plus(b)
    }

    #[inline]
    fn add_product(&self, least: &mut T, a: &T, b: &T) {
        *least = a.plus(b).min(std::mem::replace(least, T::INFINITY));
    }

    fn matrix_product(&self, a: &[T], b: &[T], inner: usize) -> Result<Vec<T>> {
        Factors::new(a, b, inner).product(Backend::chosen())
    }
}

/// What an entry has beyond the least of its row or column, if it is finite.
#[inline]
fn excess<T: Total>(entry: &T, least: &T) -> Option<u64> {
    entry.is_finite().then(|| entry.minus(least).to_word())
}

struct Factors<'a, T> {
    a: &'a [T],
    b: &'a [T],
    /// The least entry in each row of `a`, and in each column of `b`.
    row_least: Vec<T>,
    column_least: Vec<T>,
    /// With those taken out, no finite sum is greater.
    largest_sum: u64,
}

impl<'a, T: Total> Factors<'a, T> {
    fn new(a: &'a [T], b: &'a [T], inner: usize) -> Self {
        let columns = b.len() / inner;
        let (mut row_least, mut row_spread) = (Vec::new(), 0);
        for row in a.chunks(inner) {
            let least = row.iter().fold(&row[0], |least, entry| least.min(entry));
            let excesses = row.iter().map(|entry| excess(entry, least).unwrap_or(0));
            row_spread = excesses.fold(row_spread, u64::max);
            row_least.push(least.clone());
        }
        let (mut column_least, mut column_spread) = (vec![T::INFINITY; columns], 0);
        for row in b.chunks(columns) {
            let pairs = column_least.iter_mut().zip(row);
            pairs.for_each(|(least, entry)| MinPlus::RING.add_assign(least, entry));
        }
        for row in b.chunks(columns) {
            let pairs = row.iter().zip(&column_least);
            let excesses = pairs.map(|(entry, least)| excess(entry, least).unwrap_or(0));
            column_spread = excesses.fold(column_spread, u64::max);
        }
        Self {
            a,
            b,
            row_least,
            column_least,
            largest_sum: row_spread.saturating_add(column_spread),
        }
    }

    fn product(&self, backend: Backend) -> Result<Vec<T>> {
        match self.largest_sum {
            ..Halves::LIMIT => self.in_lanes::<Halves>(backend),
            sum if sum < Floats::LIMIT => self.in_lanes::<Floats>(backend),
            _ => {
                let inner = self.a.len() / self.row_least.len();
                let product = plain::matrix_product(&MinPlus::RING, self.a, self.b, inner)?;
                let steps = (product.len() * inner) as f64;
                progress::advance(steps * T::cost(0.0).seconds).map(|()| product)
            }
        }
    }

    fn in_lanes<P: Packing>(&self, backend: Backend) -> Result<Vec<T>> {
        let columns = self.column_least.len();
        let (inner, lanes) = (self.b.len() / columns, columns.div_ceil(P::COUNT));
        let mut packed = Vec::with_capacity(inner * lanes);
        for row in self.b.chunks(columns) {
            let pairs = row.chunks(P::COUNT).zip(self.column_least.chunks(P::COUNT));
            packed.extend(pairs.map(|(entries, least)| {
                let last = entries.len() - 1;
                P::pack([0, last].map(|j| excess(&entries[j], &least[j])))
            }));
        }
        let panels = Panels::new(backend, packed.into_iter(), inner, lanes);

        let mut product = vec![T::INFINITY; self.row_least.len() * columns];
        let task = |(task, product): (usize, &mut [T])| {
            let row_least = &self.row_least[task * TASK_ROWS..][..product.len() / columns];
            let rows = self.a[task * TASK_ROWS * inner..].chunks(inner);
            let mut left = Vec::with_capacity(row_least.len() * inner);
            for (row, least) in rows.zip(row_least) {
                left.extend(row.iter().map(|entry| P::pack([excess(entry, least); 2])));
            }
            let mut sums = vec![0.0; row_least.len() * lanes];
            P::multiply(&left, &panels, &mut sums);
            let rows = product.chunks_mut(columns).zip(sums.chunks(lanes));
            for ((row, sums), least) in rows.zip(row_least) {
                for (j, (entry, other)) in row.iter_mut().zip(&self.column_least).enumerate() {
                    if let Some(sum) = P::unpack(sums[j / P::COUNT], j % P::COUNT) {
                        *entry = least.plus(other).plus(&T::from_word(sum));
                    }
                }
            }
        };
        let seconds = (self.a.len() * lanes) as f64 * 2.0 * LANE_OP;
        let tasks = product.chunks_mut(TASK_ROWS * columns).enumerate();
        match threads::threads_for(seconds) {
            1 => tasks.for_each(task),
            _ => threads::for_each(tasks, task),
        }
        progress::advance(seconds).map(|()| product)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Compares with the definition, for entries from `least` on whose largest sum is as given.
    fn assert_product<T: Total>(rng: &mut fastrand::Rng, least: BigInt, largest_sum: u64) {
        let [rows, inner, columns] = [1..2 * TASK_ROWS, 2..9, 1..40].map(|range| rng.usize(range));
        let spreads = [largest_sum / 2, largest_sum - largest_sum / 2];
        let [a, b] = [(rows, spreads[0]), (columns, spreads[1])].map(|(count, spread)| {
            let entry = |_| {
                let excess = [0, spread, spread, rng.u64(..=spread)][rng.usize(..4)];
                rng.bool().then(|| &least + excess)
            };
            Vec::from_iter((0..count * inner).map(entry))
        });
        let entry = |at: usize| {
            let (i, j) = (at / columns, at % columns);
            let sum = |k: usize| Some(a[i * inner + k].clone()? + b[k * columns + j].clone()?);
            (0..inner).filter_map(sum).min()
        };
        let expected = Vec::from_iter((0..rows * columns).map(entry));
        let total = |entry: &Option<BigInt>| entry.as_ref().map_or(T::INFINITY, T::from_bigint);
        let [a, b] = [&a, &b].map(|factor| Vec::from_iter(factor.iter().map(total)));
        for backend in Backend::available() {
            let product = Factors::new(&a, &b, inner).product(backend).unwrap();
            let found = Vec::from_iter(product.iter().map(T::to_bigint));
            assert_eq!(found, expected, "{backend:?} {largest_sum}");
        }
    }

    #[test]
    fn every_back_end_gives_the_least_sums_on_both_sides_of_each_limit() {
        let mut rng = fastrand::Rng::with_seed(1);
        let limits = [1, Halves::LIMIT, Floats::LIMIT, 1 << 58].repeat(3);
        for sum in limits.iter().flat_map(|limit| limit - 1..=limit + 1) {
            assert_product::<i64>(&mut rng, (-1i64 << 59).into(), sum);
            assert_product::<i128>(&mut rng, (1i128 << 100).into(), sum);
            assert_product::<Long>(&mut rng, BigInt::from(-7).pow(99), sum);
        }
        assert_product::<i128>(&mut rng, 5.into(), u64::MAX);
    }
}
