//! The pass over rows: finish the transforms, multiply, and begin the inverse, all in the cache.
//!
//! After the columns, row r is block r of the transform, and its c columns take (c/2)·log₂ c more
//! butterflies. Their roots are made as they are needed, from a table of only c/2: for j < 2ᵏ,
//! w\[r·2ᵏ + j\] = w\[r·2ᵏ\]·w\[j\]. Source: Bailey (1990).

use super::butterfly::{Butterflies, batch, parts};
use super::field::{Field, Roots};
use super::pointwise::Program;
use super::shape::Shape;
use super::truncated;
use crate::runtime::cost::CACHE_LINE;
use crate::simd::modulus::{Modulus, tight};
use crate::simd::vector::{Square, Vector};

/// One direction of the transform of one row.
pub(super) struct Row<'a, V> {
    /// The layers between vectors, in which the whole row is block 1.
    butterflies: Butterflies<'a, V>,
    table: &'a [f64],
    /// The lane roots of the first square.
    first_square: Square<V>,
}

impl<'a, V: Vector> Row<'a, V> {
    /// The vectors of scratch that [`Row::new`] needs.
    pub fn scratch_len(shape: &Shape) -> usize {
        shape.vectors / V::LANES
    }

    #[inline(never)]
    pub fn new(
        shape: &Shape,
        prime: u64,
        roots: &'a Roots,
        row: usize,
        scratch: &'a mut [V],
    ) -> Self {
        let (table, first) = (
            &roots.twiddles[..],
            roots.twiddle(row * shape.columns / 2, prime),
        );
        V::enter(
            #[inline(always)]
            || {
                let (p, mut root) = (Modulus::new(prime), V::splat(first));
                let mut lanes = p.mul(root, V::from_fn(|lane| table[lane * V::LANES / 2]));
                let mut first_square = [lanes; _];
                // w[2j]² = w[j], so each layer's first root is the square of the next layer's.
                for blocks in (0..V::LANES.ilog2()).rev().map(|depth| 1 << depth) {
                    for j in 0..blocks {
                        first_square[blocks + j] = p.mul(lanes, V::splat(table[j]));
                    }
                    lanes = p.mul(lanes, lanes);
                }
                for blocks in (0..shape.columns.ilog2() - 1).rev().map(|depth| 1 << depth) {
                    root = p.mul(root, root);
                    if blocks < V::LANES {
                        let roots = p.mul(root, V::load(table));
                        bytemuck::cast_slice_mut(scratch)[blocks..2 * blocks]
                            .copy_from_slice(&roots.lanes()[..blocks]);
                    } else if blocks < shape.vectors {
                        let layer = &mut scratch[blocks / V::LANES..2 * blocks / V::LANES];
                        for (roots, table) in layer.iter_mut().zip(table.chunks_exact(V::LANES)) {
                            *roots = p.mul(root, V::load(table));
                        }
                    }
                }
                let twiddles = bytemuck::cast_slice(scratch);
                Self {
                    butterflies: Butterflies { p, twiddles },
                    table,
                    first_square,
                }
            },
        )
    }

    /// Transforms this row of two tables. `roots` is scratch for a [`batch`].
    pub fn transform<const FORWARD: bool>(&self, mut rows: [&mut [V]; 2], roots: &mut [V]) {
        let (len, batch) = (rows[0].len(), rows[0].len().min(batch::<V>()));
        if FORWARD {
            rows.iter_mut()
                .for_each(|row| self.butterflies.transform::<true>(row, 1));
        }
        for (first, block) in (0..len).step_by(batch).zip(len / batch..) {
            self.lane_roots(first, &mut roots[..batch]);
            for data in rows.iter_mut().map(|row| &mut row[first..][..batch]) {
                self.squares::<FORWARD>(data, block, roots, data.as_ptr());
            }
        }
        if !FORWARD {
            rows.iter_mut()
                .for_each(|row| self.butterflies.transform::<false>(row, 1));
        }
    }

    /// Fills `roots` with what [`Butterflies::squares`] needs for the squares from vector `first` on.
    #[inline(never)]
    fn lane_roots(&self, first: usize, roots: &mut [V]) {
        V::enter(
            #[inline(always)]
            || {
                // Going by the first square of the batch reads only a few lines of the table.
                let (p, mut base) = (self.butterflies.p, self.first_square);
                if first > 0 {
                    self.move_roots(p, &self.first_square, first, &mut base);
                }
                for (i, roots) in roots.chunks_exact_mut(V::LANES).enumerate() {
                    self.move_roots(p, &base, i * V::LANES, roots);
                }
            },
        );
    }

    /// The lane roots of the square that lies `vectors` after the one with the roots `from`.
    #[inline(always)]
    fn move_roots(&self, p: Modulus<V>, from: &[V], vectors: usize, to: &mut [V]) {
        for depth in 0..V::LANES.ilog2() {
            let root = V::splat(self.table[vectors << depth]);
            for j in 1 << depth..2 << depth {
                to[j] = p.mul(from[j], root);
            }
        }
    }

    /// The layers inside the squares of `data`, which is block number `block`. Forward, as many
    /// vectors at `ahead` are prefetched.
    #[inline(never)]
    fn squares<const FORWARD: bool>(
        &self,
        data: &mut [V],
        block: usize,
        roots: &[V],
        ahead: *const V,
    ) {
        V::enter(
            #[inline(always)]
            || {
                let (butterflies, first) = (self.butterflies, block * (data.len() / V::LANES));
                butterflies.squares::<FORWARD>(data, first, roots, |i| {
                    if FORWARD {
                        let lines = (0..V::LANES).step_by(CACHE_LINE.div_ceil(size_of::<V>()));
                        lines.for_each(|j| V::prefetch(ahead.wrapping_add(i * V::LANES + j)));
                    }
                });
            },
        );
    }
}

/// The tight factor that makes up for all the doublings of the inverse, in `row`.
pub(super) fn scale(shape: &Shape, field: &Field, row: usize) -> f64 {
    let doublings = shape.columns.ilog2() + truncated::doublings(row, shape.rows);
    tight(field.inverse_of_two_to(doublings), field.prime)
}

/// The work on one row of all tables.
pub(super) struct Products<'a, V> {
    shape: &'a Shape,
    program: &'a Program,
    forward: Row<'a, V>,
    inverse: Row<'a, V>,
    scale: f64,
    scratch: &'a mut [V],
}

impl<V: Vector> Products<'_, V> {
    /// The vectors of scratch that [`Products::run`] needs.
    pub fn scratch_len(shape: &Shape, results: usize) -> usize {
        2 * Row::<V>::scratch_len(shape) + batch::<V>() + Program::scratch_len(results)
    }

    /// `tables` begins with `row` of each operand, and is left with that row of each result.
    pub fn run(
        (shape, field, program): (&Shape, &Field, &Program),
        row: usize,
        tables: &mut [&mut [V]],
        scratch: &mut [V],
    ) {
        let (forward, scratch) = scratch.split_at_mut(Row::<V>::scratch_len(shape));
        let (inverse, scratch) = scratch.split_at_mut(Row::<V>::scratch_len(shape));
        let mut products = Products {
            shape,
            program,
            forward: Row::new(shape, field.prime, &field.forward, row, forward),
            inverse: Row::new(shape, field.prime, &field.inverse, row, inverse),
            scale: scale(shape, field, row),
            scratch,
        };
        products.block(tables, 1);
    }

    /// Finishes each part of `block` before it begins the next, so that most layers and all
    /// products find their values in the L1 cache.
    fn block(&mut self, tables: &mut [&mut [V]], block: usize) {
        let (operands, results) = (self.program.operands, self.program.results());
        let (len, depth) = (self.shape.vectors >> block.ilog2(), block.ilog2());
        let first = (block - (1 << depth)) * len;
        let (forward, inverse) = (&self.forward, &self.inverse);
        if len <= batch::<V>() {
            let (roots, scratch) = self.scratch.split_at_mut(batch::<V>());
            let (roots, part) = (&mut roots[..len], first..first + len);
            forward.lane_roots(first, roots);
            for table in &mut tables[..operands] {
                // A row past the end of this task would be taken from another thread's cache.
                let next_row = table
                    .get(self.shape.stride + first)
                    .unwrap_or(&table[first]);
                let next_row = std::ptr::from_ref(next_row);
                let data = &mut table[part.clone()];
                forward.butterflies.transform::<true>(data, block);
                forward.squares::<true>(data, block, roots, next_row);
            }
            let p = &forward.butterflies.p;
            (self.program).run(p, roots, self.scale, tables, part.clone(), scratch);
            inverse.lane_roots(first, roots);
            for table in &mut tables[..results] {
                let data = &mut table[part.clone()];
                inverse.squares::<false>(data, block, roots, data.as_ptr());
                inverse.butterflies.transform::<false>(data, block);
            }
            return;
        }
        let parts = parts(len / V::LANES);
        for table in &mut tables[..operands] {
            forward
                .butterflies
                .top::<true>(&mut table[first..][..len], block);
        }
        for part in 0..parts {
            self.block(tables, parts * block + part);
        }
        for table in &mut tables[..results] {
            self.inverse
                .butterflies
                .top::<false>(&mut table[first..][..len], block);
        }
    }
}
