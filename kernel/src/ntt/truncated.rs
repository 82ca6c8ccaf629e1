//! The truncated transform: only the first n points of a power of two, and its inverse.
//!
//! A product of n coefficients is determined by n values, so time is (n/2)·log₂ n + O(n)
//! butterflies, with no jump at powers of two. A block with halves a and b splits into a + w·b and
//! a − w·b, and any two of these four give the others. Source: van der Hoeven (2004).
//!
//! A point is one row of a tile: a few vectors, which are all multiplied by the same roots.

use std::cell::Cell;
use std::ops::Range;

use super::butterfly::{Butterflies, fours, parts};
use super::field::Field;
use crate::simd::lanewise::{Lanewise, Many};
use crate::simd::modulus::Modulus;
use crate::simd::vector::Vector;

/// The transforms of one tile.
pub(super) struct Truncated<'a, V> {
    forward: Butterflies<'a, V>,
    inverse: Butterflies<'a, V>,
    /// The rows of the next tile that are still to be prefetched. They lie too far apart for the
    /// hardware to do it, and among the butterflies it costs no time.
    ahead: Cell<&'a [*const V]>,
}

impl<'a, V: Vector> Truncated<'a, V> {
    pub fn new(field: &'a Field, ahead: &'a [*const V]) -> Self {
        let p = V::enter(
            #[inline(always)]
            || Modulus::new(field.prime),
        );
        let butterflies = |twiddles| Butterflies { p, twiddles };
        Self {
            forward: butterflies(&field.forward.twiddles),
            inverse: butterflies(&field.inverse.twiddles),
            ahead: Cell::new(ahead),
        }
    }

    /// Computes the `wanted` points of the transform of `data` as block number `block`.
    ///
    /// The input is the first `given` points; the rest count as zeros, and are not read. All of
    /// `data` may be overwritten.
    pub fn forward(&self, data: &mut [&mut [V]], block: usize, given: usize, wanted: Range<usize>) {
        let (len, half) = (data.len(), data.len() / 2);
        // Skipping a few zeros in one radix-2 layer saves less than a radix-4 step does.
        let in_pairs = parts(len) == 4;
        if wanted == (0..len) && (given > len / 4 * 3 && in_pairs || given == len || len == 1) {
            data[given..].iter_mut().for_each(|x| x.fill(V::zeroed()));
            return self.whole::<true>(data, block);
        }
        let (low, high) = data.split_at_mut(half);
        let (pairs, given) = (given.saturating_sub(half), given.min(half));
        if wanted.end > half {
            self.radix2::<true>(&mut low[..pairs], high, block);
            for (a, b) in low[pairs..given].iter().zip(&mut high[pairs..]) {
                b.copy_from_slice(a);
            }
            let wanted = wanted.start.saturating_sub(half)..wanted.end - half;
            self.forward(high, 2 * block + 1, given, wanted);
        } else {
            self.add_multiple(low, self.forward.twiddles[block], &high[..pairs]);
        }
        if wanted.start < half {
            self.forward(low, 2 * block, given, wanted.start..wanted.end.min(half));
        }
    }

    /// Turns the first `known` points of a transform, more than half of `data`, into as many
    /// coefficients, given that the others are zero. Point i must come divided by 2^[`doublings`].
    pub fn inverse(&self, data: &mut [&mut [V]], known: usize) {
        self.recover(data, 0, known, true);
    }

    /// `data` holds values up to `known`, and coefficients from there on. Those are zeros, and are
    /// not read, at the `top`.
    fn recover(&self, data: &mut [&mut [V]], block: usize, known: usize, top: bool) {
        if known == data.len() {
            return self.whole::<false>(data, block);
        }
        let (half, w) = (data.len() / 2, self.forward.twiddles[block]);
        let (low, high) = data.split_at_mut(half);
        if known <= half {
            // The low block is a + w·b, and all of b is known.
            self.add_multiple(&mut low[known..], w, &high[known..]);
            self.recover(low, 2 * block, known, false);
            return self.add_multiple(&mut low[..known], -w, high);
        }
        // The low block gives (a + w·b)/2. Where b is known, so are a and (a − w·b)/2.
        self.whole::<false>(low, 2 * block);
        let rest = known - half;
        V::enter(
            #[inline(always)]
            || {
                let (p, w) = (self.forward.p.many(), Many::splat(w));
                for (a, b) in low[rest..].iter_mut().zip(&mut high[rest..]) {
                    for (a, b) in fours(a).iter_mut().zip(fours(b)) {
                        let mean = p.reduce(Many(*a));
                        let other = if top { mean } else { mean - p.mul(Many(*b), w) }; // 1.17
                        (Many(*a), Many(*b)) = (mean + other, other); // 1.67
                    }
                }
            },
        );
        self.recover(high, 2 * block + 1, rest, false);
        self.radix2::<false>(&mut low[..rest], high, block);
    }

    /// The transform of a power of two of points.
    fn whole<const FORWARD: bool>(&self, data: &mut [&mut [V]], block: usize) {
        let len = data.len();
        if len == 1 {
            return;
        }
        let parts = parts(len);
        let top_layers = |data: &mut [&mut [V]]| {
            let (low, high) = data.split_at_mut(len / 2);
            match parts {
                2 => self.radix2::<FORWARD>(low, high, block),
                _ => self.radix4::<FORWARD>(low, high, block),
            }
        };
        if FORWARD {
            top_layers(data);
        }
        if len > parts {
            for (i, part) in data.chunks_exact_mut(len / parts).enumerate() {
                self.whole::<FORWARD>(part, parts * block + i);
            }
        }
        if !FORWARD {
            top_layers(data);
        }
    }

    fn radix2<const FORWARD: bool>(
        &self,
        low: &mut [&mut [V]],
        high: &mut [&mut [V]],
        block: usize,
    ) {
        let roots = if FORWARD {
            &self.forward
        } else {
            &self.inverse
        };
        for (a, b) in low.iter_mut().zip(high) {
            roots.radix2::<FORWARD>(a, b, block);
        }
    }

    fn radix4<const FORWARD: bool>(
        &self,
        low: &mut [&mut [V]],
        high: &mut [&mut [V]],
        block: usize,
    ) {
        let roots = if FORWARD {
            &self.forward
        } else {
            &self.inverse
        };
        let quarter = low.len() / 2;
        let ((a, b), (c, d)) = (low.split_at_mut(quarter), high.split_at_mut(quarter));
        V::enter(
            #[inline(always)]
            || {
                let roots = *roots;
                for (((a, b), c), d) in a.iter_mut().zip(b).zip(c).zip(d) {
                    let next = || {
                        let (&row, rest) = self.ahead.get().split_first()?;
                        self.ahead.set(rest);
                        Some(row)
                    };
                    let ahead = [next(), next()].map(|row| row.unwrap_or(a.as_ptr()));
                    roots.quarters::<FORWARD>([a, b, c, d], block, |i| {
                        V::prefetch(ahead[0].wrapping_add(i));
                        V::prefetch(ahead[1].wrapping_add(i));
                    });
                }
            },
        );
    }

    /// `a += w·b`.
    fn add_multiple(&self, a: &mut [&mut [V]], w: f64, b: &[&mut [V]]) {
        V::enter(
            #[inline(always)]
            || {
                let (p, w) = (self.forward.p.many(), Many::splat(w));
                for (a, b) in a.iter_mut().zip(b) {
                    for (a, &b) in fours(a).iter_mut().zip(b.as_chunks().0) {
                        Many(*a) = p.reduce(Many(*a)) + p.mul(Many(b), w); // 1.17
                    }
                }
            },
        );
    }
}

/// How often [`Truncated::inverse`] doubles `point`, when `known` points are given.
pub(super) fn doublings(mut point: usize, mut known: usize) -> u32 {
    let mut joins = 0;
    // The known points are whole blocks of falling sizes, one for each bit of their number.
    while !known.is_power_of_two() {
        let log_size = known.ilog2();
        joins += 1;
        if point < 1 << log_size {
            return joins + log_size;
        }
        point -= 1 << log_size;
        known -= 1 << log_size;
    }
    joins + known.ilog2()
}
