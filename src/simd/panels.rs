//! The product C = A·B of matrices of floats, blocked for the registers.
//!
//! B is packed into panels of a few columns, and a block of C stays in registers while a whole
//! panel passes. An m×k by k×n product takes m·k·n/lanes multiply-adds of vectors.
//! Source: Goto and van de Geijn (2008).

use super::backend::Backend;
use super::vector::{Job, MAX_LANES, Vector};

/// A block of this many rows and vectors of the product stays in twelve registers.
const BLOCK_ROWS: usize = 6;
const BLOCK_VECTORS: usize = 2;
/// The columns in one panel: whole blocks on any back end.
const PANEL: usize = BLOCK_VECTORS * MAX_LANES;

/// The right factor, cut into panels of a few columns that are each contiguous.
pub(crate) struct Panels {
    backend: Backend,
    inner: usize,
    columns: usize,
    entries: Vec<[f64; PANEL]>,
}

impl Panels {
    /// `entries` are `inner` rows of `columns`.
    pub fn new(
        backend: Backend,
        mut entries: impl Iterator<Item = f64>,
        inner: usize,
        columns: usize,
    ) -> Self {
        let mut panels = vec![[0.0; PANEL]; columns.div_ceil(PANEL) * inner];
        for row in 0..inner {
            for (column, entry) in entries.by_ref().take(columns).enumerate() {
                panels[column / PANEL * inner + row][column % PANEL] = entry;
            }
        }
        Self {
            backend,
            inner,
            columns,
            entries: panels,
        }
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Sets `product` to `left` times this matrix. It is exact while all sums are below 2⁵³.
    pub fn multiply(&self, left: &[f64], product: &mut [f64]) {
        self.backend.run(Multiply {
            right: self,
            left,
            product,
        });
    }
}

struct Multiply<'a> {
    right: &'a Panels,
    left: &'a [f64],
    product: &'a mut [f64],
}

impl Job for Multiply<'_> {
    type Output = ();

    fn run<V: Vector>(self) {
        let Panels {
            inner,
            columns,
            ref entries,
            ..
        } = *self.right;
        let span = BLOCK_VECTORS * V::LANES;
        V::enter(
            #[inline(always)]
            || {
                for first in (0..columns).step_by(span) {
                    let panel = &entries[first / PANEL * inner..][..inner];
                    let blocks = self
                        .left
                        .chunks(BLOCK_ROWS * inner)
                        .zip(self.product.chunks_mut(BLOCK_ROWS * columns));
                    for (left, product) in blocks {
                        let sums = block::<V>(left, panel, first % PANEL);
                        for (row, sums) in product.chunks_exact_mut(columns).zip(&sums) {
                            let count = span.min(columns - first);
                            row[first..first + count]
                                .copy_from_slice(&bytemuck::cast_slice(sums)[..count]);
                        }
                    }
                }
            },
        );
    }
}

/// Up to [`BLOCK_ROWS`] rows times the vectors of `panel` from `column` on.
#[inline(always)]
fn block<V: Vector>(
    left: &[f64],
    panel: &[[f64; PANEL]],
    column: usize,
) -> [[V; BLOCK_VECTORS]; BLOCK_ROWS] {
    // Missing rows repeat the first, and their sums are dropped.
    let mut rows = [&left[..panel.len()]; BLOCK_ROWS];
    for (row, entries) in rows.iter_mut().zip(left.chunks_exact(panel.len())) {
        *row = entries;
    }
    let mut sums = [[V::zeroed(); BLOCK_VECTORS]; BLOCK_ROWS];
    for (k, right) in panel.iter().enumerate() {
        let right = &right[column..column + BLOCK_VECTORS * V::LANES];
        let right: [V; BLOCK_VECTORS] = bytemuck::pod_read_unaligned(bytemuck::cast_slice(right));
        for (sums, row) in sums.iter_mut().zip(rows) {
            for (sum, right) in sums.iter_mut().zip(right) {
                *sum = V::splat(row[k]).mul_add(right, *sum);
            }
        }
    }
    sums
}
