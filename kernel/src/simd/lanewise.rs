//! Arithmetic that treats each lane alike, on one vector or on several at once.

use std::ops::{Add, Mul, Sub};

/// Floats that are computed on side by side.
pub trait Lanewise: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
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
}

/// `N` vectors whose instructions alternate. A modular product is a long chain of instructions that
/// wait for each other, and the CPU does not look far enough ahead to overlap many by itself.
#[derive(Clone, Copy)]
pub struct Many<V, const N: usize>(pub [V; N]);

/// Defines a method of [`Many`] that calls the same method on each vector.
macro_rules! on_each {
    ($method:ident($($other:ident),*)) => {
        #[inline(always)]
        fn $method(mut self, $($other: Self),*) -> Self {
            for i in 0..N {
                self.0[i] = self.0[i].$method($($other.0[i]),*);
            }
            self
        }
    };
}

impl<V: Lanewise, const N: usize> Add for Many<V, N> {
    type Output = Self;
    on_each!(add(b));
}

impl<V: Lanewise, const N: usize> Sub for Many<V, N> {
    type Output = Self;
    on_each!(sub(b));
}

impl<V: Lanewise, const N: usize> Mul for Many<V, N> {
    type Output = Self;
    on_each!(mul(b));
}

impl<V: Lanewise, const N: usize> Lanewise for Many<V, N> {
    on_each!(mul_add(b, c));
    on_each!(neg_mul_add(b, c));

    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self([V::splat(value); N])
    }

    #[inline(always)]
    fn difference_of_products(mut a: Self, b: Self, q: Self, m: Self) -> Self {
        for i in 0..N {
            a.0[i] = V::difference_of_products(a.0[i], b.0[i], q.0[i], m.0[i]);
        }
        a
    }
}

/// Runs `begin` and then `end` for each of `rounds`, but begins a round before it ends the one
/// before. Then the CPU has work that does not wait for a result.
#[inline(always)]
pub(crate) fn overlapped<D: ?Sized, T>(
    data: &mut D,
    rounds: usize,
    mut begin: impl FnMut(&mut D, usize) -> T,
    mut end: impl FnMut(&mut D, usize, T),
) {
    let mut held = begin(data, 0);
    for i in 1..rounds {
        let next = begin(data, i);
        end(data, i - 1, held);
        held = next;
    }
    end(data, rounds - 1, held);
}
