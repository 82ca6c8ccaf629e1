//! The butterflies, in radix 2 and 4: on whole vectors, whose lanes never mix.
//!
//! A butterfly (a, b) → (a + w·b, a − w·b) reduces a polynomial modulo x²ᵐ − w² to its remainders
//! modulo xᵐ − w and xᵐ + w. So n points take (n/2)·log₂ n modular products, in place.
//! Sources: Cooley and Tukey (1965); for the inverse, Gentleman and Sande (1966).
//!
//! Both directions take and give loose values, and an inverse layer doubles them. A root is at most
//! 0.55p, and so is a product of two. A figure after a line bounds its results, in multiples of p.

use crate::runtime::cost::L1_CACHE;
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
        let (a, b) = (
            &mut a.as_chunks_mut().0[..len],
            &mut b.as_chunks_mut().0[..len],
        );
        let (c, d) = (
            &mut c.as_chunks_mut().0[..len],
            &mut d.as_chunks_mut().0[..len],
        );
        let mut held = Many(d[0]);
        if FORWARD {
            held = p.mul_by(held, roots[0]);
        }
        for i in 0..len {
            (0..N).for_each(|j| each(N * i + j));
            let last = if FORWARD { held } else { Many(d[i]) };
            if FORWARD && i + 1 < len {
                held = p.mul_by(Many(d[i + 1]), roots[0]);
            }
            let results = butterfly4_but_one::<_, FORWARD>(
                p,
                [Many(a[i]), Many(b[i]), Many(c[i]), last],
                #[inline(always)]
                |value, root| p.mul_by(value, roots[root]),
            );
            if FORWARD {
                Many(d[i]) = results[3];
            } else {
                if i > 0 {
                    Many(d[i - 1]) = p.mul_by(held, roots[0]);
                }
                held = results[3];
            }
            [Many(a[i]), Many(b[i]), Many(c[i]), _] = results;
        }
        if !FORWARD {
            Many(d[len - 1]) = p.mul_by(held, roots[0]);
        }
    }

    /// All layers inside the *squares* of `data`, which are the blocks from number `first` on: as
    /// many vectors as they have lanes. Halfway each is transposed, so lane j of the transform holds
    /// the points of vector j. They come out at most 2.07p, and the inverse takes loose ones.
    ///
    /// `lane_roots` has a square for each: lane j of its entry 1 is the root of vector j, and entry i
    /// has the halves 2i and 2i + 1. `each` is called with the number of each square.
    #[inline(always)]
    pub fn squares<const FORWARD: bool>(
        &self,
        data: &mut [V],
        first: usize,
        lane_roots: &[V],
        each: impl Fn(usize),
    ) {
        let (p, count) = (self.p, data.len() / V::LANES);
        let lane_roots = &lane_roots[..data.len()];
        let mut layers = [&self.twiddles[..0]; 3];
        for depth in 0..V::LANES.ilog2() as usize {
            layers[depth] = &self.twiddles[first << depth..][..count << depth];
        }
        // In one loop, the chain of dependent instructions would be too long for the CPU.
        if !FORWARD {
            square_layers::<V, FORWARD, true>(
                p,
                data,
                #[inline(always)]
                |i, root| lane_roots[i * V::LANES + root],
                |_| (),
            );
        }
        square_layers::<V, FORWARD, false>(
            p,
            data,
            #[inline(always)]
            |i, root| {
                let depth = root.ilog2();
                V::splat(layers[depth as usize][(i << depth) + root - (1 << depth)])
            },
            each,
        );
        if FORWARD {
            square_layers::<V, FORWARD, true>(
                p,
                data,
                #[inline(always)]
                |i, root| lane_roots[i * V::LANES + root],
                |_| (),
            );
        }
    }
}

/// The layers among the vectors of each square of `data`, or if `ACROSS` among their lanes. `root`
/// gives the roots of each square.
#[inline(always)]
fn square_layers<V: Vector, const FORWARD: bool, const ACROSS: bool>(
    p: Modulus<V>,
    data: &mut [V],
    root: impl Fn(usize, usize) -> V,
    each: impl Fn(usize),
) {
    let count = data.len() / V::LANES;
    overlapped(
        data,
        count,
        #[inline(always)]
        |data, i| {
            each(i);
            let mut x = [V::zeroed(); _];
            x[..V::LANES].copy_from_slice(&data[i * V::LANES..][..V::LANES]);
            if !FORWARD {
                inner_part::<V, FORWARD>(
                    p,
                    &mut x,
                    #[inline(always)]
                    |j| root(i, j),
                );
                return x;
            }
            if ACROSS {
                V::transpose(&mut x);
            }
            outer_part::<V, FORWARD>(p, &mut x, root(i, 1));
            x
        },
        #[inline(always)]
        |data, i, mut x| {
            if FORWARD {
                inner_part::<V, FORWARD>(
                    p,
                    &mut x,
                    #[inline(always)]
                    |j| root(i, j),
                );
            } else {
                outer_part::<V, FORWARD>(p, &mut x, root(i, 1));
                if ACROSS {
                    V::transpose(&mut x);
                }
            }
            data[i * V::LANES..][..V::LANES].copy_from_slice(&x[..V::LANES]);
        },
    );
}

/// Runs `begin` and then `end` for each of `rounds`, but begins a round before it ends the one
/// before. Then the CPU has work that does not wait for a result.
#[inline(always)]
pub(super) fn overlapped<D: ?Sized, T>(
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
fn butterfly2<V: Lanewise, const FORWARD: bool>(p: Modulus<V>, [a, b]: [V; 2], w: V) -> [V; 2] {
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
fn butterfly4_but_one<V: Lanewise, const FORWARD: bool>(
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

/// The first products among the vectors of a square, or in the inverse the last, with its root `w`.
#[inline(always)]
fn outer_part<V: Vector, const FORWARD: bool>(p: Modulus<V>, x: &mut Square<V>, w: V) {
    if V::LANES == 4 {
        x[3] = p.mul(x[3], w);
    } else if let (8, [low, high]) = (V::LANES, x.as_chunks_mut().0) {
        let (p4, w, a, b) = (p.many(), Many([w; 4]), Many(*low), Many(*high));
        if FORWARD {
            let b = p4.mul(b, w);
            (Many(*low), Many(*high)) = (a + b, a - b); // 2.76
        } else {
            (Many(*low), Many(*high)) = (a + b, p4.mul(a - b, w)); // 1, 3.48, 2.46, 1.32; 0.82
            Many([low[1], low[2]]) = p.many().reduce(Many([low[1], low[2]]));
        }
    }
}

/// The rest of the layers among the vectors of a square, with `w(i)` the root of block i. Forward,
/// values of up to 2.07p stay so.
#[inline(always)]
fn inner_part<V: Vector, const FORWARD: bool>(
    p: Modulus<V>,
    x: &mut Square<V>,
    w: impl Fn(usize) -> V,
) {
    if V::LANES == 2 {
        [x[0], x[1]] = butterfly2::<V, FORWARD>(p, [x[0], x[1]], w(1));
        return;
    }
    if V::LANES == 4 {
        [x[0], x[1], x[2], x[3]] = butterfly4_but_one::<V, FORWARD>(
            p,
            [x[0], x[1], x[2], x[3]],
            #[inline(always)]
            |value, root| p.mul(value, w(root + 1)),
        );
        return;
    }
    // Both halves at once. Forward they reach 0.5 + 0.751 + 0.819.
    let (p, roots) = (p.many(), [[w(2), w(3)], [w(4), w(6)], [w(5), w(7)]]);
    let mut d = Many([x[3], x[7]]);
    if FORWARD {
        d = p.mul(d, Many(roots[0]));
    }
    [
        Many([x[0], x[4]]),
        Many([x[1], x[5]]),
        Many([x[2], x[6]]),
        d,
    ] = butterfly4_but_one::<_, FORWARD>(
        p,
        [
            Many([x[0], x[4]]),
            Many([x[1], x[5]]),
            Many([x[2], x[6]]),
            d,
        ],
        #[inline(always)]
        |value, root| p.mul(value, Many(roots[root])),
    );
    if !FORWARD {
        d = p.mul(d, Many(roots[0]));
    }
    Many([x[3], x[7]]) = d;
}
