//! Transforms of a power of two of points, in radix 4, on vectors whose lanes are independent.
//!
//! A butterfly (a, b) → (a + w·b, a − w·b) reduces a polynomial modulo x²ᵐ − w² to its remainders
//! modulo xᵐ − w and xᵐ + w. So n points take (n/2)·log₂ n modular products, in place.
//! Sources: Cooley and Tukey (1965); for the inverse, Gentleman and Sande (1966).
//!
//! A *point* is `width` consecutive vectors, which are all multiplied by the same roots. Both
//! directions take and give loose values. A figure after a line bounds its results, in multiples of
//! p.

use super::field::Roots;
use crate::runtime::cost::L1_CACHE;
use crate::simd::modulus::{Factor, Modulus};
use crate::simd::vector::Vector;

/// A block of up to this size is transformed layer by layer, inside the L1 cache. A larger one
/// gets two layers, and then each quarter is transformed recursively.
const LEAF_BYTES: usize = L1_CACHE / 2;

/// One direction of the transform modulo one prime.
#[derive(Clone, Copy)]
pub(super) struct Butterflies<'a, V> {
    pub p: Modulus<V>,
    twiddles: &'a [f64],
    pub width: usize,
}

impl<'a, V: Vector> Butterflies<'a, V> {
    #[inline(always)]
    pub fn new(prime: u64, roots: &'a Roots, width: usize) -> Self {
        Self {
            p: Modulus::new(prime),
            twiddles: &roots.twiddles,
            width,
        }
    }

    #[inline(always)]
    pub fn twiddle(&self, block: usize) -> V {
        V::splat(self.twiddles[block])
    }

    /// Transforms `data`, a power of two of points, as block number `block`.
    pub fn forward(&self, data: &mut [V], block: usize) {
        V::enter(
            #[inline(always)]
            || {
                let (len, points) = (data.len(), data.len() / self.width);
                if points.ilog2() % 2 == 1 {
                    let (low, high) = data.split_at_mut(len / 2);
                    self.split(low, high, block);
                    self.forward(low, 2 * block);
                    self.forward(high, 2 * block + 1);
                } else if size_of_val(data) > LEAF_BYTES && points > 4 {
                    self.layers::<true>(data, len / 4, block);
                    for (i, quarter) in data.chunks_exact_mut(len / 4).enumerate() {
                        self.forward(quarter, 4 * block + i);
                    }
                } else {
                    for depth in (0..points.ilog2()).step_by(2) {
                        self.layers::<true>(data, len >> (depth + 2), block << depth);
                    }
                }
            },
        );
    }

    /// Undoes [`Butterflies::forward`], and multiplies by the number of points. The roots must be
    /// the inverse ones.
    pub fn inverse(&self, data: &mut [V], block: usize) {
        V::enter(
            #[inline(always)]
            || {
                let (len, points) = (data.len(), data.len() / self.width);
                if points.ilog2() % 2 == 1 {
                    let (low, high) = data.split_at_mut(len / 2);
                    self.inverse(low, 2 * block);
                    self.inverse(high, 2 * block + 1);
                    self.join(low, high, block);
                } else if size_of_val(data) > LEAF_BYTES && points > 4 {
                    for (i, quarter) in data.chunks_exact_mut(len / 4).enumerate() {
                        self.inverse(quarter, 4 * block + i);
                    }
                    self.layers::<false>(data, len / 4, block);
                } else {
                    for depth in (0..points.ilog2()).step_by(2).rev() {
                        self.layers::<false>(data, len >> (depth + 2), block << depth);
                    }
                }
            },
        );
    }

    /// One forward layer: (a, b) becomes (a + w·b, a − w·b).
    #[inline(always)]
    pub fn split(&self, low: &mut [V], high: &mut [V], block: usize) {
        let (p, w) = (self.p, self.twiddle(block));
        for (a, b) in low.iter_mut().zip(high) {
            let (x, y) = (p.reduce(*a), p.mul(*b, w)); // 0.5, 0.67
            (*a, *b) = (x + y, x - y);
        }
    }

    /// One inverse layer: (a, b) becomes (a + b, w·(a − b)).
    #[inline(always)]
    pub fn join(&self, low: &mut [V], high: &mut [V], block: usize) {
        let (p, w) = (self.p, self.twiddle(block));
        for (a, b) in low.iter_mut().zip(high) {
            (*a, *b) = (p.reduce(*a + *b), p.mul(*a - *b, w)); // 0.5, 0.83
        }
    }

    /// Two layers on consecutive blocks of four times `quarter` vectors, from number `first` on.
    #[inline(always)]
    fn layers<const FORWARD: bool>(&self, data: &mut [V], quarter: usize, first: usize) {
        if cfg!(debug_assertions) {
            return self.layers_outlined::<FORWARD>(data, quarter, first);
        }
        // Constant sizes unroll the innermost loop, which would otherwise be mostly overhead.
        match quarter {
            1 => self.layers_of::<FORWARD>(data, 1, first),
            4 => self.layers_of::<FORWARD>(data, 4, first),
            _ => self.layers_of::<FORWARD>(data, quarter, first),
        }
    }

    /// A debug build has this one copy of the loop instead of six. Those compile slowly, and
    /// unoptimised they take 180 KiB of stack at each level of the recursion.
    #[inline(never)]
    fn layers_outlined<const FORWARD: bool>(&self, data: &mut [V], quarter: usize, first: usize) {
        V::enter(
            #[inline(always)]
            || self.layers_of::<FORWARD>(data, quarter, first),
        );
    }

    #[inline(always)]
    fn layers_of<const FORWARD: bool>(&self, data: &mut [V], quarter: usize, first: usize) {
        let p = self.p;
        let outer = &self.twiddles[first..];
        let (inner, _) = self.twiddles[2 * first..].as_chunks::<2>();
        debug_assert!(inner.len() * 4 * quarter >= data.len());
        for ((block, &w), &[w0, w1]) in data.chunks_exact_mut(4 * quarter).zip(outer).zip(inner) {
            let w = [
                p.factor(V::splat(w)),
                p.factor(V::splat(w0)),
                p.factor(V::splat(w1)),
            ];
            let [a, b, c, d] = quarters(block, quarter);
            for i in 0..quarter {
                let x = [a[i], b[i], c[i], d[i]];
                [a[i], b[i], c[i], d[i]] = if FORWARD {
                    forward4(p, x, w)
                } else {
                    inverse4(p, x, w)
                };
            }
        }
    }
}

#[inline(always)]
fn forward4<V: Vector>(p: Modulus<V>, [a, b, c, d]: [V; 4], [w, w0, w1]: [Factor<V>; 3]) -> [V; 4] {
    let (d, c, a) = (p.mul_by(d, w), p.mul_by(c, w), p.reduce(a)); // 0.67, 0.67, 0.5
    let (sum, difference) = (p.mul_by(b + d, w0), p.mul_by(b - d, w1)); // 0.73
    let (low, high) = (a + c, a - c); // 1.17
    [low + sum, low - sum, high + difference, high - difference] // 1.9
}

#[inline(always)]
fn inverse4<V: Vector>(p: Modulus<V>, [a, b, c, d]: [V; 4], [w, w0, w1]: [Factor<V>; 3]) -> [V; 4] {
    let (x, y) = (p.mul_by(a - b, w0), p.mul_by(c - d, w1)); // 0.83
    let (low, high) = (a + b, c + d); // 4
    let (c, d) = (p.mul_by(low - high, w), p.mul_by(x - y, w)); // 1.16, 0.64
    [p.reduce(low + high), x + y, c, d] // 0.5, 1.66
}

#[inline(always)]
pub(super) fn quarters<V>(block: &mut [V], quarter: usize) -> [&mut [V]; 4] {
    let (a, rest) = block.split_at_mut(quarter);
    let (b, rest) = rest.split_at_mut(quarter);
    let (c, rest) = rest.split_at_mut(quarter);
    [a, b, c, &mut rest[..quarter]]
}
