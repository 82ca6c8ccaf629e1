//! What the kernel asks of a CPU: a vector of `f64` lanes, each of which holds an integer.

use std::ops::{Add, Mul, Sub};

use bytemuck::Pod;

use super::limb::{self, LimbText};
use crate::runtime::cost::CACHE_LINE;

/// No back end has more lanes.
pub(crate) const MAX_LANES: usize = 8;

/// 2⁵²: the low bits of its sum with a smaller natural number are that number.
#[cfg(target_arch = "x86_64")]
pub(crate) const INTEGER_BIAS: f64 = (1u64 << 52) as f64;

/// A `LANES`×`LANES` matrix, in the first `LANES` vectors.
pub(crate) type Square<V> = [V; MAX_LANES];

/// A vector of `LANES` floats.
///
/// A back end's type is private to it, and reaches generic code only once the CPU is known to
/// have its instructions. That is why these methods are safe to call.
pub(crate) trait Vector:
    Pod + Send + Sync + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    const LANES: usize;

    /// Runs `work` with this back end's instructions enabled. Every function that computes on
    /// vectors is inlined into a closure that is given to this.
    fn enter<T>(work: impl FnOnce() -> T) -> T;

    fn splat(value: f64) -> Self;

    /// `self · b + c`. It need not be fused.
    fn mul_add(self, b: Self, c: Self) -> Self;

    /// `c − self · b`. It need not be fused.
    fn neg_mul_add(self, b: Self, c: Self) -> Self;

    /// `a·b − q·m` with no rounding, for integers with |a·b| < 2¹⁰³ and a result below 2⁵².
    ///
    /// With a fused multiply-add, a·b is `high + low` exactly, and `high − q·m` is an integer
    /// below 2⁵³, so nothing is lost. A back end that does not fuse must replace this method.
    #[inline(always)]
    fn difference_of_products(a: Self, b: Self, q: Self, m: Self) -> Self {
        let high = a * b;
        let minus_low = a.neg_mul_add(b, high);
        q.neg_mul_add(m, high) - minus_low
    }

    /// The low and the high 32 bits of the first `LANES` words.
    fn load_halves(words: &[u64]) -> (Self, Self);

    /// Writes `low + high · radix` to the first `LANES` words, for naturals `low` < 2⁵²,
    /// `high` < 2³² and 1 ≤ `radix` ≤ 2³².
    fn store_halves(low: Self, high: Self, radix: u64, words: &mut [u64]);

    /// Exchanges lane i of vector j with lane j of vector i.
    fn transpose(square: &mut Square<Self>);

    /// [`limb::to_ascii`], which a back end may do in vectors.
    fn to_ascii(limbs: &[u64], text: &mut [LimbText]) {
        limb::to_ascii(limbs, text);
    }

    /// A hint that this memory is wanted soon.
    #[inline(always)]
    fn prefetch<T>(_at: *const T) {}

    fn from_fn(mut lane: impl FnMut(usize) -> f64) -> Self {
        let mut vector = [Self::zeroed()];
        let lanes: &mut [f64] = bytemuck::cast_slice_mut(&mut vector);
        lanes
            .iter_mut()
            .enumerate()
            .for_each(|(i, slot)| *slot = lane(i));
        vector[0]
    }

    #[inline(always)]
    fn lanes(&self) -> &[f64] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }
}

/// Work that is written for any vector type.
pub(crate) trait Job {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

/// The transpose of the square whose vector i is `vector(i)`.
#[inline(always)]
pub(crate) fn transposed<V: Vector>(vector: impl Fn(usize) -> V) -> Square<V> {
    let mut square = [V::zeroed(); MAX_LANES];
    for (i, slot) in square.iter_mut().enumerate().take(V::LANES) {
        *slot = vector(i);
    }
    V::transpose(&mut square);
    square
}

/// The first `LANES` rows of `width` vectors. Slicing them first saves bounds checks in a loop.
#[inline(always)]
pub(crate) fn rows_of<V: Vector>(mut vectors: &[V], width: usize) -> [&[V]; MAX_LANES] {
    let mut rows: [&[V]; MAX_LANES] = Default::default();
    for row in rows.iter_mut().take(V::LANES) {
        (*row, vectors) = vectors.split_at(width);
    }
    rows
}

/// [`rows_of`], mutable.
#[inline(always)]
pub(crate) fn rows_of_mut<V: Vector>(mut vectors: &mut [V], width: usize) -> [&mut [V]; MAX_LANES] {
    let mut rows: [&mut [V]; MAX_LANES] = Default::default();
    for row in rows.iter_mut().take(V::LANES) {
        (*row, vectors) = vectors.split_at_mut(width);
    }
    rows
}

/// Prefetches every cache line of `data`.
#[inline(always)]
pub(crate) fn prefetch<V: Vector, T>(data: &[T]) {
    for line in data.chunks(CACHE_LINE.div_ceil(size_of::<T>())) {
        V::prefetch(line.as_ptr());
    }
}
