//! The passes over columns: from words into a table, and from a table back to coefficients.
//!
//! For c columns, f(x) = Σ xʲ·fⱼ(xᶜ), and column j holds fⱼ. Its truncated transform over r rows
//! takes O(r·log r) products, and leaves in each row f modulo some xᶜ − θᶜ. Source: Bailey (1990).
//!
//! A tile has neighbouring columns in its lanes, and a table neighbouring rows, so each pass
//! transposes.

use super::butterfly::Butterflies;
use super::field::{self, Field};
use super::shape::Shape;
use super::truncated::{self, Inverse};
use crate::runtime::strip::Strip;
use crate::simd::vector::{MAX_LANES, Vector, prefetch, rows_of, rows_of_mut, transposed};

/// Rows lie too far apart for the hardware prefetcher, so they are prefetched this many ahead.
const ROWS_AHEAD: usize = 4;

/// Reads the columns of `words` from `first` on, as many as `strip` has, and transforms them.
pub(super) fn forward<V: Vector>(
    shape: &Shape,
    field: &Field,
    words: &[u64],
    first: usize,
    strip: &mut Strip<'_, V>,
    tile: &mut [V],
) {
    let (width, tile) = (shape.width, &mut tile[..shape.tile_len()]);
    let given = words.len().div_ceil(shape.columns) * width;
    for column in (0..shape.strip_columns()).step_by(shape.tile_columns()) {
        V::enter(
            #[inline(always)]
            || {
                let roots = Butterflies::new(field.prime, &field.forward, width);
                let words = words.get(first + column..).unwrap_or_default();
                load(shape, field, words, &mut tile[..given]);
                truncated::forward(&roots, tile, 0, given, shape.rows * width);
                for (group, rows) in tile
                    .chunks_exact(V::LANES * width)
                    .take(shape.groups)
                    .enumerate()
                {
                    let squares = &mut strip.row(group)[column..][..V::LANES * width];
                    let rows = rows_of(rows, width);
                    for (i, square) in (0..width).zip(squares.chunks_exact_mut(V::LANES)) {
                        square.copy_from_slice(&transposed(|lane| rows[lane][i])[..V::LANES]);
                    }
                }
            },
        );
    }
}

/// Fills a tile with the residues of the first few words of each row, and zeros past their end.
#[inline(always)]
fn load<V: Vector>(shape: &Shape, field: &Field, words: &[u64], tile: &mut [V]) {
    let p = crate::simd::modulus::Modulus::new(field.prime);
    let two_to_32 = V::splat(field::tight((1 << 32) % field.prime, field.prime));
    let span = shape.tile_columns();
    for (row, vectors) in tile.chunks_exact_mut(shape.width).enumerate() {
        let ahead = (row + ROWS_AHEAD) * shape.columns;
        prefetch::<V, _>(words.get(ahead..ahead + span).unwrap_or_default());
        let rest = words.get(row * shape.columns..).unwrap_or_default();
        let whole = (rest.len() / V::LANES).min(shape.width);
        for (vector, words) in vectors.iter_mut().zip(rest.chunks_exact(V::LANES)) {
            let (low, high) = V::load_halves(words);
            *vector = p.mul(high, two_to_32) + low;
        }
        if let [partial, zeros @ ..] = &mut vectors[whole..] {
            let (mut padded, rest) = ([0; MAX_LANES], &rest[whole * V::LANES..]);
            padded[..rest.len()].copy_from_slice(rest);
            let (low, high) = V::load_halves(&padded);
            *partial = p.mul(high, two_to_32) + low;
            zeros.fill(V::zeroed());
        }
    }
}

/// Fills `tile` with the coefficients of `table` in the tile that starts at `column`.
pub(super) fn inverse<V: Vector>(
    shape: &Shape,
    field: &Field,
    table: &[V],
    column: usize,
    tile: &mut [V],
) {
    let (width, span) = (shape.width, shape.tile_columns());
    V::enter(
        #[inline(always)]
        || {
            for (group, rows) in tile
                .chunks_exact_mut(V::LANES * width)
                .take(shape.groups)
                .enumerate()
            {
                let start = group * shape.stride + column;
                let ahead = start + 2 * shape.stride;
                prefetch::<V, _>(table.get(ahead..ahead + span).unwrap_or_default());
                let rows = rows_of_mut(rows, width);
                let squares = table[start..start + span].chunks_exact(V::LANES);
                for (i, square) in (0..width).zip(squares) {
                    let square = transposed(|lane| square[lane]);
                    for lane in 0..V::LANES {
                        rows[lane][i] = square[lane];
                    }
                }
            }
            let forward = Butterflies::new(field.prime, &field.forward, width);
            let inverse = Butterflies::new(field.prime, &field.inverse, width);
            Inverse { forward, inverse }.run(tile, shape.rows * width);
        },
    );
}
