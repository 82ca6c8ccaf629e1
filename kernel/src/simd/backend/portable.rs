//! Plain Rust, for any CPU. It needs no fused multiply-add.
//!
//! Its methods are not `inline(always)`, which would have each copy of their loops unrolled anew.

use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};

use crate::simd::lanewise::Lanewise;
use crate::simd::vector::{Square, Vector};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Lanes<const N: usize>([f64; N]);

// SAFETY: the type is a transparent wrapper of floats, for which all bits are valid.
#[allow(unsafe_code)]
unsafe impl<const N: usize> Zeroable for Lanes<N> {}
// SAFETY: as above, and it has no padding.
#[allow(unsafe_code)]
unsafe impl<const N: usize> Pod for Lanes<N> {}

impl<const N: usize> Lanes<N> {
    #[inline]
    fn each(lane: impl Fn(usize) -> f64) -> Self {
        let mut lanes = [0.0; N];
        for (i, slot) in lanes.iter_mut().enumerate() {
            *slot = lane(i);
        }
        Self(lanes)
    }
}

impl<const N: usize> Add for Lanes<N> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::each(|i| self.0[i] + other.0[i])
    }
}

impl<const N: usize> Sub for Lanes<N> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::each(|i| self.0[i] - other.0[i])
    }
}

impl<const N: usize> Mul for Lanes<N> {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::each(|i| self.0[i] * other.0[i])
    }
}

impl<const N: usize> Lanewise for Lanes<N> {
    #[inline]
    fn splat(value: f64) -> Self {
        Self([value; N])
    }

    #[inline]
    fn mul_add(self, b: Self, c: Self) -> Self {
        self * b + c
    }

    #[inline]
    fn neg_mul_add(self, b: Self, c: Self) -> Self {
        c - self * b
    }

    /// The result fits an `i64`, so arithmetic modulo 2⁶⁴ finds it.
    #[inline]
    fn difference_of_products(a: Self, b: Self, q: Self, m: Self) -> Self {
        Self::each(|i| {
            let product = |x: Self, y: Self| (x.0[i] as i64).wrapping_mul(y.0[i] as i64);
            product(a, b).wrapping_sub(product(q, m)) as f64
        })
    }
}

impl<const N: usize> Vector for Lanes<N> {
    const LANES: usize = N;

    #[inline]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline]
    fn load_halves(words: &[u64]) -> (Self, Self) {
        let half = |shift: u32| Self::each(|i| f64::from((words[i] >> shift) as u32));
        (half(0), half(32))
    }

    #[inline]
    fn store_halves(low: Self, high: Self, radix: u64, words: &mut [u64]) {
        for (i, word) in words[..N].iter_mut().enumerate() {
            *word = low.0[i] as i64 as u64 + high.0[i] as i64 as u64 * radix;
        }
    }

    #[inline]
    fn transpose(square: &mut Square<Self>) {
        let before = *square;
        for (j, vector) in square.iter_mut().enumerate().take(N) {
            *vector = Self::each(|i| before[i].0[j]);
        }
    }

    #[inline]
    fn after(self, previous: Self) -> Self {
        Self::each(|i| [previous.0, self.0].as_flattened()[N - 1 + i])
    }

    #[inline]
    fn unzip(self, next: Self) -> (Self, Self) {
        let from = |first| Self::each(|i| [self.0, next.0].as_flattened()[first + 2 * i]);
        (from(0), from(1))
    }

    #[inline]
    fn min_plus(self, a: Self, b: Self) -> Self {
        let sum = a + b;
        Self::each(|i| match sum.0[i] < self.0[i] {
            true => sum.0[i],
            false => self.0[i],
        })
    }

    #[inline]
    fn min_plus_halves(self, a: Self, b: Self) -> Self {
        let halves = |vector: Self, i: usize| bytemuck::cast::<f64, [u32; 2]>(vector.0[i]);
        Self::each(|i| {
            let (least, a, b) = (halves(self, i), halves(a, i), halves(b, i));
            bytemuck::cast([least[0].min(a[0] + b[0]), least[1].min(a[1] + b[1])])
        })
    }
}
