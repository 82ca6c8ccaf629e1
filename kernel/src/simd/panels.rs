//! The product C = A·B of matrices of floats, blocked for the registers.
//!
//! B is packed into panels of a few columns, and a block of C stays in registers while a whole
//! panel passes. An m×k by k×n product takes m·k·n/lanes multiply-adds of vectors.
//! The same loop serves the [`min_plus`](super::min_plus) product.
//! Source: Goto and van de Geijn (2008).

use std::marker::PhantomData;

use super::backend::Backend;
use super::vector::{Job, MAX_LANES, Vector};

/// A block of this many rows and vectors of the product stays in twelve registers.
const BLOCK_ROWS: usize = 6;
const BLOCK_VECTORS: usize = 2;
/// The columns in one panel: whole blocks on any back end.
const PANEL: usize = BLOCK_VECTORS * MAX_LANES;
/// A panel is fetched this many rows ahead, since a large factor does not stay in the cache.
const AHEAD: usize = 16;

/// What a sum of products means.
pub(super) trait Arithmetic {
    /// The sum of no products.
    const ZERO: f64;

    fn add_product<V: Vector>(sum: V, a: V, b: V) -> V;
}

struct Ordinary;

impl Arithmetic for Ordinary {
    const ZERO: f64 = 0.0;

    #[inline(always)]
    fn add_product<V: Vector>(sum: V, a: V, b: V) -> V {
        a.mul_add(b, sum)
    }
}

/// Aligned, so that no vector lies in two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct PanelRow([f64; PANEL]);

/// The right factor, cut into panels of a few columns that are each contiguous.
pub struct Panels {
    backend: Backend,
    inner: usize,
    columns: usize,
    entries: Vec<PanelRow>,
}

impl Panels {
    /// `entries` are `inner` rows of `columns`.
    pub fn new(
        backend: Backend,
        mut entries: impl Iterator<Item = f64>,
        inner: usize,
        columns: usize,
    ) -> Self {
        let mut panels = vec![PanelRow([0.0; PANEL]); columns.div_ceil(PANEL) * inner];
        for row in 0..inner {
            let mut left = columns;
            for panel in panels.iter_mut().skip(row).step_by(inner) {
                let count = left.min(PANEL);
                for (slot, entry) in panel.0[..count].iter_mut().zip(&mut entries) {
                    *slot = entry;
                }
                left -= count;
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
        self.multiply_in::<Ordinary>(left, product);
    }

    /// The same in another arithmetic.
    pub(super) fn multiply_in<A: Arithmetic>(&self, left: &[f64], product: &mut [f64]) {
        self.backend.run(Multiply::<A> {
            right: self,
            left,
            product,
            arithmetic: PhantomData,
        });
    }
}

struct Multiply<'a, A> {
    right: &'a Panels,
    left: &'a [f64],
    product: &'a mut [f64],
    arithmetic: PhantomData<A>,
}

impl<A: Arithmetic> Job for Multiply<'_, A> {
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
                        let sums = block::<V, A>(left, panel, first % PANEL);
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
fn block<V: Vector, A: Arithmetic>(
    left: &[f64],
    panel: &[PanelRow],
    column: usize,
) -> [[V; BLOCK_VECTORS]; BLOCK_ROWS] {
    // Missing rows repeat the last, and their sums are dropped.
    let len = panel.len();
    let row = |i: usize| &left[(i * len).min(left.len() - len)..][..len];
    let rows: [&[f64]; BLOCK_ROWS] = [row(0), row(1), row(2), row(3), row(4), row(5)];
    let mut sums = [[V::splat(A::ZERO); BLOCK_VECTORS]; BLOCK_ROWS];
    for (k, right) in (0..len).zip(panel) {
        let right = &right.0[column..column + BLOCK_VECTORS * V::LANES];
        for vector in 0..BLOCK_VECTORS {
            V::prefetch(
                right
                    .as_ptr()
                    .wrapping_add(AHEAD * PANEL + vector * V::LANES),
            );
        }
        let right: [V; BLOCK_VECTORS] = bytemuck::pod_read_unaligned(bytemuck::cast_slice(right));
        for (sums, row) in sums.iter_mut().zip(&rows) {
            for (sum, &right) in sums.iter_mut().zip(&right) {
                *sum = A::add_product(*sum, V::splat(row[k]), right);
            }
        }
    }
    sums
}
