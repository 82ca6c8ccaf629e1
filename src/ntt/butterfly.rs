//! The butterflies, in radix 2 and 4: on whole vectors, whose lanes never mix.
//!
//! A butterfly (a, b) → (a + w·b, a − w·b) reduces a polynomial modulo x²ᵐ − w² to its remainders
//! modulo xᵐ − w and xᵐ + w. So n points take (n/2)·log₂ n modular products, in place.
//! Sources: Cooley and Tukey (1965); for the inverse, Gentleman and Sande (1966).
//!
//! Both directions take and give loose values, and an inverse layer doubles them. A root is at most
//! 0.55p, and so is a product of two. A figure after a line bounds its results, in multiples of p.

use crate::simd::lanewise::{Lanewise, Many};
use crate::simd::modulus::Modulus;
use crate::simd::vector::{Square, Vector};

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
        if len == V::LANES {
            return;
        }
        if FORWARD {
            self.top::<true>(data, block);
        }
        if len == 16 * V::LANES {
            self.radix4::<FORWARD>(data, V::LANES, 4 * block);
        } else if len > 4 * V::LANES {
            for (i, part) in data.chunks_mut(len >> parts.ilog2()).enumerate() {
                self.transform::<FORWARD>(part, parts * block + i);
            }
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
        [a, b, c, d]: [&mut [V]; 4],
        block: usize,
        each: impl Fn(usize),
    ) {
        let (p, w) = (self.p.many::<2>(), self.twiddles);
        let roots = [
            p.factor(Many::splat(w[block])),
            p.factor(Many::splat(w[2 * block])),
            p.factor(Many::splat(w[2 * block + 1])),
        ];
        let len = a.len();
        let [a, b, c, d] = [a, b, c, d].map(|x| x[..len].as_chunks_mut().0);
        for i in 0..len / 2 {
            each(2 * i);
            each(2 * i + 1);
            [Many(a[i]), Many(b[i]), Many(c[i]), Many(d[i])] = butterfly4::<_, FORWARD>(
                p,
                [Many(a[i]), Many(b[i]), Many(c[i]), Many(d[i])],
                #[inline(always)]
                |value, root| p.mul_by(value, roots[root]),
            );
        }
    }

    /// All layers of block number `block`, a *square*: as many vectors as they have lanes. Halfway
    /// it is transposed, so lane j of the transform holds the points of vector j. They come out at
    /// most 2.07p, and the inverse takes loose ones.
    ///
    /// Lane j of `lane_roots[1]` is the root of vector j, and entry i has the halves 2i and 2i + 1.
    #[inline(always)]
    pub fn square<const FORWARD: bool>(&self, square: &mut [V], block: usize, lane_roots: &[V]) {
        let [mut x, mut roots] = [[V::zeroed(); _]; 2];
        x[..V::LANES].copy_from_slice(square);
        for depth in 0..V::LANES.ilog2() {
            let layer = &self.twiddles[block << depth..][..1 << depth];
            for j in 0..1 << depth {
                roots[(1 << depth) + j] = V::splat(layer[j]);
            }
        }
        among_vectors::<V, FORWARD>(self.p, &mut x, if FORWARD { &roots } else { lane_roots });
        V::transpose(&mut x);
        among_vectors::<V, FORWARD>(self.p, &mut x, if FORWARD { lane_roots } else { &roots });
        square.copy_from_slice(&x[..V::LANES]);
    }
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
fn butterfly2<V: Lanewise, const FORWARD: bool>(p: Modulus<V>, [a, b]: [V; 2], w: V) -> [V; 2] {
    if FORWARD {
        let (a, b) = (p.reduce(a), p.mul(b, w)); // 0.5, 0.69
        [a + b, a - b]
    } else {
        [p.reduce(a + b), p.mul(a - b, w)] // 0.5, 0.87
    }
}

/// `times` multiplies by root 0, the block's, or by root 1 or 2, those of its halves.
#[inline(always)]
fn butterfly4<V: Lanewise, const FORWARD: bool>(
    p: Modulus<V>,
    [a, b, c, d]: [V; 4],
    times: impl Fn(V, usize) -> V,
) -> [V; 4] {
    if FORWARD {
        let (d, c, a) = (times(d, 0), times(c, 0), p.reduce(a)); // 0.69, 0.69, 0.5
        let (sum, difference) = (times(b + d, 1), times(b - d, 2)); // 0.75
        let (low, high) = (a + c, a - c); // 1.19
        [low + sum, low - sum, high + difference, high - difference] // 1.94
    } else {
        let (x, y) = (times(a - b, 1), times(c - d, 2)); // 0.87
        let (low, high) = (a + b, c + d); // 4
        let (c, d) = (times(low - high, 0), times(x - y, 0)); // 1.23, 0.66
        [p.reduce(low + high), x + y, c, d] // 0.5, 1.74
    }
}

/// The layers among the vectors of a square, with `w[i]` the root of block i. Forward, values of up
/// to 2.07p stay so.
#[inline(always)]
fn among_vectors<V: Vector, const FORWARD: bool>(p: Modulus<V>, x: &mut Square<V>, w: &[V]) {
    if V::LANES == 2 {
        [x[0], x[1]] = butterfly2::<V, FORWARD>(p, [x[0], x[1]], w[1]);
        return;
    }
    if V::LANES == 4 {
        [x[0], x[1], x[2], x[3]] = butterfly4::<V, FORWARD>(
            p,
            [x[0], x[1], x[2], x[3]],
            #[inline(always)]
            |value, root| p.mul(value, w[root + 1]),
        );
        return;
    }
    let top = Many([w[1]; 4]);
    if FORWARD {
        let [low, high] = x.as_chunks_mut().0 else {
            return;
        };
        let (a, b) = (Many(*low), p.many().mul(Many(*high), top));
        (Many(*low), Many(*high)) = (a + b, a - b); // 2.76
    }
    // Both halves at once. Forward they reach 0.5 + 0.751 + 0.819.
    let roots = [[w[2], w[3]], [w[4], w[6]], [w[5], w[7]]];
    let [a, b, c, d] = butterfly4::<_, FORWARD>(
        p.many(),
        [
            Many([x[0], x[4]]),
            Many([x[1], x[5]]),
            Many([x[2], x[6]]),
            Many([x[3], x[7]]),
        ],
        #[inline(always)]
        |value, root| p.many().mul(value, Many(roots[root])),
    );
    let mut low = Many([a.0[0], b.0[0], c.0[0], d.0[0]]);
    let mut high = Many([a.0[1], b.0[1], c.0[1], d.0[1]]);
    if !FORWARD {
        (low, high) = (low + high, p.many().mul(low - high, top)); // 1, 3.48, 2.46, 1.32; 0.82
        Many([low.0[1], low.0[2]]) = p.many().reduce(Many([low.0[1], low.0[2]]));
    }
    x[..4].copy_from_slice(&low.0);
    x[4..].copy_from_slice(&high.0);
}
