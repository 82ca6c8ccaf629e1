//! The passes over columns, in place: from words into a table, and from a table to coefficients.
//!
//! For c columns, f(x) = Σ xʲ·fⱼ(xᶜ), and column j holds fⱼ. Its truncated transform over r rows
//! takes O(r·log r) products, and leaves in row i the remainder of f for block i: f modulo
//! xᶜ − w\[i\]². Source: Bailey (1990).

use std::ops::Range;

use super::field::Field;
use super::shape::Shape;
use super::truncated::Truncated;
use crate::simd::modulus::{Modulus, tight};
use crate::simd::vector::{MAX_LANES, Vector};

/// Words are prefetched once more, this many rows ahead. Their rows have no gaps and so fall into
/// the same sets of the L2 cache, which does not keep a whole tile of them.
const ROWS_AHEAD: usize = 4;

/// The same few columns of every row of a table.
pub(super) type Strip<'a, T> = Vec<&'a mut [T]>;

/// Cuts the start of each of `rows` into `count` strips of `width`, for threads to fill.
pub(super) fn strips<'a, T>(
    rows: impl ExactSizeIterator<Item = &'a mut [T]>,
    width: usize,
    count: usize,
) -> Vec<Strip<'a, T>> {
    let mut strips: Vec<_> = (0..count).map(|_| Vec::with_capacity(rows.len())).collect();
    for row in rows {
        for (strip, part) in strips.iter_mut().zip(row.chunks_exact_mut(width)) {
            strip.push(part);
        }
    }
    strips
}

/// The strips of a table with these `rows`.
pub(super) fn of<'a, V>(
    shape: &Shape,
    rows: impl ExactSizeIterator<Item = &'a mut [V]>,
) -> Vec<Strip<'a, V>> {
    strips(rows, shape.vectors / shape.strips, shape.strips)
}

/// These `vectors` of each row of `strip`, and more rows from `spare` up to `len`.
pub(super) fn tile<'a, V>(
    strip: &'a mut [&mut [V]],
    vectors: Range<usize>,
    spare: &'a mut [V],
    len: usize,
) -> Strip<'a, V> {
    let mut tile = Vec::with_capacity(len);
    tile.extend(strip.iter_mut().map(|row| &mut row[vectors.clone()]));
    tile.extend(spare.chunks_exact_mut(vectors.len()).take(len - tile.len()));
    tile
}

/// Where the rows of the tile at `vector` begin, if `strip` has that tile.
pub(super) fn addresses<V>(strip: &[&mut [V]], vector: usize) -> Vec<*const V> {
    match vector < strip[0].len() {
        true => strip.iter().map(|row| &raw const row[vector]).collect(),
        false => Vec::new(),
    }
}

/// Fills `strip`, which is number `index`, with the transforms of its columns of `words`.
pub(super) fn forward<V: Vector>(
    shape: &Shape,
    field: &Field,
    words: &[u64],
    index: usize,
    strip: &mut [&mut [V]],
    spare: &mut [V],
) {
    let given = words.len().div_ceil(shape.columns);
    let first = index * shape.columns / shape.strips;
    for vectors in shape.tiles() {
        let words = words
            .get(first + vectors.start * V::LANES..)
            .unwrap_or_default();
        let mut ahead = addresses(strip, vectors.end);
        let next = words.get(vectors.len() * V::LANES..).unwrap_or_default();
        // The top rows of words are read first, so they come last, when nothing evicts them.
        ahead.extend(
            next.chunks(shape.columns)
                .rev()
                .map(|row| row.as_ptr().cast()),
        );
        let mut tile = tile(strip, vectors, spare, shape.rows.next_power_of_two());
        V::enter(
            #[inline(always)]
            || load(shape, field, words, &mut tile[..given]),
        );
        Truncated::new(field, &ahead).forward(&mut tile, 0, given, 0..shape.rows);
    }
}

/// Fills a tile with the residues of the first few words of each row, and zeros past their end.
#[inline(always)]
fn load<V: Vector>(shape: &Shape, field: &Field, words: &[u64], tile: &mut [&mut [V]]) {
    let p = Modulus::new(field.prime);
    let two_to_32 = V::splat(tight((1 << 32) % field.prime, field.prime));
    for (row, vectors) in tile.iter_mut().enumerate() {
        let rest = words.get(row * shape.columns..).unwrap_or_default();
        let whole = (rest.len() / V::LANES).min(vectors.len());
        for (vector, words) in vectors.iter_mut().zip(rest.chunks_exact(V::LANES)) {
            V::prefetch(words.as_ptr().wrapping_add(ROWS_AHEAD * shape.columns));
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

/// Turns these `vectors` of `strip` into coefficients, while the tile `ahead` is prefetched.
pub(super) fn inverse<V: Vector>(
    field: &Field,
    strip: &mut [&mut [V]],
    vectors: Range<usize>,
    spare: &mut [V],
    ahead: &[*const V],
) {
    let rows = strip.len();
    let mut tile = tile(strip, vectors, spare, rows.next_power_of_two());
    Truncated::new(field, ahead).inverse(&mut tile, rows);
}
