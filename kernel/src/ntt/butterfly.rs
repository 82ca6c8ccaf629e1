//! The butterflies, in radix 2 and 4: on whole vectors, whose lanes never mix.
//!
//! A butterfly (a, b) → (a + w·b, a − w·b) reduces a polynomial modulo x²ᵐ − w² to its remainders
//! modulo xᵐ − w and xᵐ + w. So n points take (n/2)·log₂ n modular products, in place.
//! Sources: Cooley and Tukey (1965); for the inverse, Gentleman and Sande (1966).
//!
//! Both directions take and give loose values, and an inverse layer doubles them. A root is at most
//! 0.55p, and so is a product of two. A figure after a line bounds its results, in multiples of p.

use crate::runtime::cost::L1_CACHE;
use crate::simd::lanewise::{Lanewise, Many, overlapped};
use crate::simd::modulus::{Factor, Modulus};
use crate::simd::vector::Vector;

/// One direction of the transform modulo one prime.
#[derive(Clone, Copy)]
pub(super) struct Butterflies<'a, V> {
    pub p: Modulus<V>,
    /// The root of each block. The halves of block j are blocks 2j and 2j + 1.
    pub twiddles: &'a [f64],
}

impl<V: Vector> Butterflies<'_, V> {
    /// The layers from block number `block`, a power of two of vectors, down to its squares. The
    /// inverse needs the inverse roots.
    pub fn transform<const FORWARD: bool>(&self, data: &mut [V], block: usize) {
        let (len, parts) = (data.len(), parts(data.len() / V::LANES));
        if len <= batch::<V>() && parts == 4 {
            // In the cache, a few long loops are faster than many short ones.
            let passes = (len / V::LANES).ilog2() / 2;
            for pass in 0..passes {
                let depth = 2 * if FORWARD { pass } else { passes - 1 - pass };
                self.radix4::<FORWARD>(data, len >> (depth + 2), block << depth);
            }
            return;
        }
        if FORWARD {
            self.top::<true>(data, block);
        }
        for (i, part) in data.chunks_mut(len >> parts.ilog2()).enumerate() {
            self.transform::<FORWARD>(part, parts * block + i);
        }
        if !FORWARD {
            self.top::<false>(data, block);
        }
    }

    /// The one or two layers between a block and its [`parts`].
    pub fn top<const FORWARD: bool>(&self, data: &mut [V], block: usize) {
        if parts(data.len() / V::LANES) == 4 {
            return self.radix4::<FORWARD>(data, data.len() / 4, block);
        }
        let (low, high) = data.split_at_mut(data.len() / 2);
        self.radix2::<FORWARD>(low, high, block);
    }

    /// One layer: (a, b) becomes (a + w·b, a − w·b), or in the inverse (a + b, w·(a − b)).
    #[inline(never)]
    pub fn radix2<const FORWARD: bool>(&self, low: &mut [V], high: &mut [V], block: usize) {
        V::enter(
            #[inline(always)]
            || {
                let (p, w) = (self.p.many(), Many::splat(self.twiddles[block]));
                for (a, b) in fours(low).iter_mut().zip(fours(high)) {
                    [Many(*a), Many(*b)] = butterfly2::<_, FORWARD>(p, [Many(*a), Many(*b)], w);
                }
            },
        );
    }

    /// Two layers on consecutive blocks of four times `quarter` vectors, from number `block` on.
    #[inline(never)]
    fn radix4<const FORWARD: bool>(&self, mut data: &mut [V], quarter: usize, mut block: usize) {
        V::enter(
            #[inline(always)]
            || {
                let this = *self;
                while let Some(whole) = data.split_off_mut(..4 * quarter) {
                    let (low, high) = whole.split_at_mut(2 * quarter);
                    let ((a, b), (c, d)) = (low.split_at_mut(quarter), high.split_at_mut(quarter));
                    this.quarters::<FORWARD>([a, b, c, d], block, |_| ());
                    block += 1;
                }
            },
        );
    }

    /// Two layers on the quarters of a block. `each` is called with the position of each butterfly.
    #[inline(always)]
    pub fn quarters<const FORWARD: bool>(
        &self,
        quarters: [&mut [V]; 4],
        block: usize,
        each: impl Fn(usize),
    ) {
        // Two butterflies at a time would not fit 16 registers.
        if const { V::REGISTERS < 32 } {
            self.quarters_by::<FORWARD, 1>(quarters, block, each);
        } else {
            self.quarters_by::<FORWARD, 2>(quarters, block, each);
        }
    }

    /// The product of d with the block's root is taken one round early, or in the inverse one round
    /// late. Then no product of a round waits for another.
    #[inline(always)]
    fn quarters_by<const FORWARD: bool, const N: usize>(
        &self,
        [a, b, c, d]: [&mut [V]; 4],
        block: usize,
        each: impl Fn(usize),
    ) {
        let (p, w) = (self.p.many::<N>(), self.twiddles);
        let roots = [
            p.factor(Many::splat(w[block])),
            p.factor(Many::splat(w[2 * block])),
            p.factor(Many::splat(w[2 * block + 1])),
        ];
        let len = a.len() / N;
        let mut quarters = [a, b, c, d].map(|x| &mut x.as_chunks_mut().0[..len]);
        overlapped(
            &mut quarters,
            len,
            #[inline(always)]
            |quarters, i| {
                (0..N).for_each(|j| each(N * i + j));
                match FORWARD {
                    true => p.mul_by(Many(quarters[3][i]), roots[0]),
                    false => {
                        rest_of_round::<_, N, FORWARD>(p, &roots, quarters, i, Many(quarters[3][i]))
                    }
                }
            },
            #[inline(always)]
            |quarters, i, d| {
                Many(quarters[3][i]) = match FORWARD {
                    true => rest_of_round::<_, N, FORWARD>(p, &roots, quarters, i, d),
                    false => p.mul_by(d, roots[0]),
                };
            },
        );
    }
}

/// [`butterfly4_but_one`] on `d` and on place `i` of the first three quarters. It returns the last.
#[inline(always)]
fn rest_of_round<V: Vector, const N: usize, const FORWARD: bool>(
    p: Modulus<Many<V, N>>,
    roots: &[Factor<Many<V, N>>; 3],
    [a, b, c, _]: &mut [&mut [[V; N]]; 4],
    i: usize,
    mut d: Many<V, N>,
) -> Many<V, N> {
    [Many(a[i]), Many(b[i]), Many(c[i]), d] = butterfly4_but_one::<_, FORWARD>(
        p,
        [Many(a[i]), Many(b[i]), Many(c[i]), d],
        #[inline(always)]
        |value, root| p.mul_by(value, roots[root]),
    );
    d
}

/// The most vectors of a table that are worked on together: those of two tables and their roots fit
/// the L1 cache.
pub(super) const fn batch<V>() -> usize {
    L1_CACHE / 4 / size_of::<V>()
}

/// How many parts a block of `len` points is split into: four, unless that would leave one layer.
pub(super) fn parts(len: usize) -> usize {
    4 >> (len.ilog2() % 2)
}

/// A multiple of four vectors, four at a time.
#[inline(always)]
pub(super) fn fours<V>(vectors: &mut [V]) -> &mut [[V; 4]] {
    debug_assert!(vectors.len().is_multiple_of(4));
    vectors.as_chunks_mut().0
}

#[inline(always)]
pub(super) fn butterfly2<V: Lanewise, const FORWARD: bool>(
    p: Modulus<V>,
    [a, b]: [V; 2],
    w: V,
) -> [V; 2] {
    if FORWARD {
        let (a, b) = (p.reduce(a), p.mul(b, w)); // 0.5, 0.69
        [a + b, a - b]
    } else {
        [p.reduce(a + b), p.mul(a - b, w)] // 0.5, 0.87
    }
}

/// Two layers but for one product, that of d and root 0: the first, or in the inverse the last.
/// `times` multiplies by root 0, the block's, or by root 1 or 2, those of its halves.
#[inline(always)]
pub(super) fn butterfly4_but_one<V: Lanewise, const FORWARD: bool>(
    p: Modulus<V>,
    [a, b, c, d]: [V; 4],
    times: impl Fn(V, usize) -> V,
) -> [V; 4] {
    if FORWARD {
        // d is at most 0.69.
        let (sum, difference) = (times(b + d, 1), times(b - d, 2)); // 0.75
        let (c, a) = (times(c, 0), p.reduce(a)); // 0.69, 0.5
        let (low, high) = (a + c, a - c); // 1.19
        [low + sum, low - sum, high + difference, high - difference] // 1.94
    } else {
        let (x, y) = (times(a - b, 1), times(c - d, 2)); // 0.87
        let (low, high) = (a + b, c + d); // 4
        // The last becomes 0.66.
        [p.reduce(low + high), x + y, times(low - high, 0), x - y] // 0.5, 1.74, 1.23, 1.74
    }
}
