//! The last layers of a transform, whose butterflies lie within a vector.
//!
//! A *square* is as many vectors as they have lanes. The layers among its vectors are done, then it
//! is transposed, and the layers among its lanes are done in the same way. So lane j of the
//! transform holds the points of vector j. The bounds are as in `butterfly`.

use super::butterfly::{Butterflies, butterfly2, butterfly4_but_one};
use crate::simd::lanewise::{Many, overlapped};
use crate::simd::modulus::Modulus;
use crate::simd::vector::{Square, Vector};

impl<V: Vector> Butterflies<'_, V> {
    /// All layers inside the squares of `data`, which are the blocks from number `first` on. They
    /// come out at most 2.07p, and the inverse takes loose ones.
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
        for (depth, layer) in (0..V::LANES.ilog2()).zip(&mut layers) {
            *layer = &self.twiddles[first << depth..][..count << depth];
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
