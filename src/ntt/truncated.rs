//! The truncated transform: only the first n points of a power of two, and its inverse.
//!
//! A product of n coefficients is determined by n values, so time is (n/2)·log₂ n + O(n)
//! butterflies, with no jump at powers of two. A block with halves a and b splits into a + w·b and
//! a − w·b, and any two of these four give the others. Source: van der Hoeven (2004).

use super::butterfly::Butterflies;
use crate::simd::vector::Vector;

/// Computes the first `wanted` vectors of the transform of `data` as block number `block`.
///
/// The input is the first `given` vectors; the rest count as zeros, and are not read. All of `data`
/// may be overwritten.
pub(super) fn forward<V: Vector>(
    roots: &Butterflies<'_, V>,
    data: &mut [V],
    block: usize,
    given: usize,
    wanted: usize,
) {
    let (len, half) = (data.len(), data.len() / 2);
    // Skipping zeros in one radix-2 layer saves less than a radix-4 step does.
    let in_pairs = (len / roots.width).ilog2().is_multiple_of(2);
    if wanted == len && (given == len || given > half && in_pairs || len == roots.width) {
        data[given..].fill(V::zeroed());
        return roots.forward(data, block);
    }
    let (low, high) = data.split_at_mut(half);
    let (pairs, given) = (given.saturating_sub(half), given.min(half));
    V::enter(
        #[inline(always)]
        || {
            if wanted > half {
                roots.split(&mut low[..pairs], high, block);
                high[pairs..given].copy_from_slice(&low[pairs..given]);
            } else {
                add_multiple(roots, low, roots.twiddle(block), &high[..pairs]);
            }
        },
    );
    forward(roots, low, 2 * block, given, wanted.min(half));
    if wanted > half {
        forward(roots, high, 2 * block + 1, given, wanted - half);
    }
}

/// The roots of both directions, which the truncated inverse needs.
pub(super) struct Inverse<'a, V> {
    pub forward: Butterflies<'a, V>,
    pub inverse: Butterflies<'a, V>,
}

impl<V: Vector> Inverse<'_, V> {
    /// Turns the first `known` vectors of a transform, more than half of `data`, into as many
    /// coefficients, given that the others are zero. Point i must come divided by 2^[`doublings`].
    pub fn run(&self, data: &mut [V], known: usize) {
        self.recover::<true>(data, 0, known);
    }

    /// `data` holds values up to `known`, and coefficients from there on. Those are zeros, and are
    /// not read, at the `TOP`.
    fn recover<const TOP: bool>(&self, data: &mut [V], block: usize, known: usize) {
        if known == data.len() {
            return self.inverse.inverse(data, block);
        }
        let half = data.len() / 2;
        let (low, high) = data.split_at_mut(half);
        V::enter(
            #[inline(always)]
            || {
                let (p, w) = (self.forward.p, self.forward.twiddle(block));
                if known <= half {
                    // The low block is a + w·b, and all of b is known.
                    add_multiple(&self.forward, &mut low[known..], w, &high[known..]);
                    self.recover::<false>(low, 2 * block, known);
                    return add_multiple(&self.forward, &mut low[..known], V::zeroed() - w, high);
                }
                // The low block gives (a + w·b)/2. Where b is known, so are a and (a − w·b)/2.
                self.inverse.inverse(low, 2 * block);
                let rest = known - half;
                for (a, b) in low[rest..].iter_mut().zip(&mut high[rest..]) {
                    let mean = p.reduce(*a);
                    *b = if TOP { mean } else { mean - p.mul(*b, w) }; // 1.17
                    *a = mean + *b; // 1.67
                }
                self.recover::<false>(high, 2 * block + 1, rest);
                self.inverse.join(&mut low[..rest], high, block);
            },
        );
    }
}

/// How often [`Inverse::run`] doubles `point`, when `known` points are given.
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

/// `a += w·b`.
#[inline(always)]
fn add_multiple<V: Vector>(roots: &Butterflies<'_, V>, a: &mut [V], w: V, b: &[V]) {
    for (a, &b) in a.iter_mut().zip(b) {
        *a = roots.p.reduce(*a) + roots.p.mul(b, w); // 1.17
    }
}
