//! Steps of the Bostan–Mori algorithm that stay in the transform, for a modulus with its own roots.
//!
//! A step turns P/Q into the series of its even or of its odd coefficients:
//!
//! > Q′(x²) = Q(x)·Q(−x), and P′(x²) = (P(x)·Q(−x) ± P(−x)·Q(x)) / (2 or 2x).
//!
//! So 2n values of P and Q give the first n values of P′ and Q′. These are kept, and only the other
//! n are made from the coefficients: four transforms of length n, the order, for each step.
//! Source: Bostan and Mori (2021).

use super::butterfly::{batch, fours};
use super::columns::{self, Strip};
use super::convolve::Observer;
use super::field::Field;
use super::rows::{self, Row};
use super::shape::{Shape, seconds};
use super::truncated::Truncated;
use crate::runtime::error::Result;
use crate::runtime::memory;
use crate::simd::backend::Backend;
use crate::simd::lanewise::{Lanewise, Many};
use crate::simd::modulus::{Modulus, tight};
use crate::simd::vector::{Job, Vector};

/// The transforms in one step.
const TRANSFORMS: usize = 4;

/// P and Q after one step for each of `odd`, which says whether to keep the odd coefficients. Both
/// are as long as the longer of `fraction`. `None` if `modulus` lacks the roots of unity.
pub fn halved(
    backend: Backend,
    modulus: u64,
    fraction: [&[u64]; 2],
    odd: &[bool],
    observer: Observer<'_>,
) -> Result<Option<Vec<Vec<u64>>>> {
    debug_assert!(!odd.is_empty());
    backend.run(Halving {
        modulus,
        fraction,
        odd,
        observer,
    })
}

struct Halving<'a> {
    modulus: u64,
    fraction: [&'a [u64]; 2],
    odd: &'a [bool],
    observer: Observer<'a>,
}

impl Job for Halving<'_> {
    type Output = Result<Option<Vec<Vec<u64>>>>;

    fn run<V: Vector>(self) -> Self::Output {
        let len = self.fraction[0].len().max(self.fraction[1].len());
        let half = Shape::new::<V>(len, TRANSFORMS);
        let whole = Shape {
            rows: 2 * half.rows,
            ..half
        };
        let twiddles = whole.twiddles().max(whole.columns);
        let Some(field) = &Field::get(self.modulus, whole.log_len(), twiddles) else {
            return Ok(None);
        };
        let spare = whole.spare_len() + half.rows * half.width;
        let per_thread = spare.max(Row::<V>::scratch_len(&half) + batch::<V>());
        let scratch_len = 2 * whole.table_len() + half.threads * per_thread;
        memory::with_scratch(scratch_len, |scratch: &mut [V]| {
            let (tables, scratch) = scratch.split_at_mut(2 * whole.table_len());
            let rows = tables.chunks_exact_mut(whole.stride);
            let mut rows: Vec<_> = rows.map(|row| &mut row[..whole.vectors]).collect();
            let (p, q) = rows.split_at_mut(whole.rows);
            let tasks = [p, q]
                .into_iter()
                .zip(self.fraction)
                .flat_map(|(rows, words)| {
                    let strips = strips(&whole, rows).into_iter().enumerate();
                    strips.map(move |strip| (words, strip))
                });
            whole.share(scratch, tasks, |spare, (words, (i, mut strip))| {
                columns::forward(&whole, field, words, i, &mut strip, spare);
            });
            for (i, &odd) in self.odd.iter().enumerate() {
                let kept = if i == 0 { 0 } else { half.rows };
                let step = Step {
                    shape: &half,
                    field,
                    odd,
                    kept,
                };
                rows = step.run(rows, i + 1 == self.odd.len(), scratch);
                (self.observer)(seconds(len as f64, TRANSFORMS as f64))?;
            }
            let mut results = vec![vec![0; half.rows * half.columns]; 2];
            let tasks = rows.chunks(half.rows).skip(1).step_by(2).zip(&mut results);
            half.share(scratch, tasks, |_, (rows, words)| {
                store(field.prime, rows, words)
            });
            results.iter_mut().for_each(|words| words.truncate(len));
            Ok(Some(results))
        })
    }
}

fn strips<'a, V>(shape: &Shape, rows: &'a mut [&mut [V]]) -> Vec<Strip<'a, V>> {
    columns::of(shape, rows.iter_mut().map(|row| &mut **row))
}

/// Writes the loose values in `rows` to `words`, in `0..prime`.
fn store<V: Vector>(prime: u64, rows: &[&mut [V]], words: &mut [u64]) {
    V::enter(
        #[inline(always)]
        || {
            let (p, values) = (Modulus::new(prime), rows.iter().flat_map(|row| &**row));
            for (&value, words) in values.zip(words.chunks_exact_mut(V::LANES)) {
                V::store_halves(p.div_rem_floor(value).1, V::zeroed(), 1, words);
            }
        },
    );
}

struct Step<'a> {
    /// The shape of n values.
    shape: &'a Shape,
    field: &'a Field,
    odd: bool,
    /// So many rows are values already. The others have had only their columns transformed.
    kept: usize,
}

impl Step<'_> {
    /// Turns the `rows` of P and then Q into those of P′ and Q′. After the `last` step, the second
    /// half of each holds its coefficients.
    fn run<'a, V: Vector>(
        &self,
        mut rows: Vec<&'a mut [V]>,
        last: bool,
        scratch: &mut [V],
    ) -> Vec<&'a mut [V]> {
        let Self { shape, field, .. } = *self;
        let (p, q) = rows.as_chunks_mut().0.split_at_mut(shape.rows);
        let tasks = p.iter_mut().zip(q).enumerate();
        shape.share(scratch, tasks, |scratch, (row, (p, q))| {
            self.row(row, [p, q], scratch)
        });
        let mut sorted = Vec::with_capacity(rows.len());
        for first in [0, 1, 2 * shape.rows, 2 * shape.rows + 1] {
            sorted.extend(
                rows[first..]
                    .iter_mut()
                    .step_by(2)
                    .take(shape.rows)
                    .map(std::mem::take),
            );
        }
        let halves = sorted.chunks_mut(shape.rows).skip(1).step_by(2);
        let tasks = halves.flat_map(|rows| strips(shape, rows));
        shape.share(scratch, tasks, |spare, mut strip| {
            let (n, len) = (shape.rows, shape.rows.next_power_of_two());
            for vectors in shape.tiles() {
                let ahead = columns::addresses(&strip, vectors.end);
                let mut tile = columns::tile(&mut strip, vectors, spare, 2 * len);
                let transform = Truncated::new(field, &ahead);
                transform.inverse(&mut tile[..len], n);
                if !last {
                    transform.forward(&mut tile, 0, n, n..2 * n);
                    let (table, made) = tile.split_at_mut(n);
                    table
                        .iter_mut()
                        .zip(made)
                        .for_each(|(to, from)| to.copy_from_slice(from));
                }
            }
        });
        sorted
    }

    /// Turns rows 2·`row` and 2·`row` + 1 of P and Q into `row` of P′ and Q′: the first becomes
    /// its values, and the second its inverse transform.
    fn row<V: Vector>(&self, row: usize, [p, q]: [&mut [&mut [V]; 2]; 2], scratch: &mut [V]) {
        let Self { shape, field, .. } = *self;
        let (roots, scratch) = scratch.split_at_mut(batch::<V>());
        for i in (0..2).filter(|i| 2 * row + i >= self.kept) {
            let forward = Row::new(shape, field.prime, &field.forward, 2 * row + i, scratch);
            forward.transform::<true>([p[i], q[i]], roots);
        }
        let scale = rows::scale(shape, field, row);
        let first = field.inverse.twiddle(row * shape.columns, field.prime);
        V::enter(
            #[inline(always)]
            || {
                let (m, table) = (Modulus::new(field.prime), &field.inverse.twiddles);
                let (sign, pairs) = (
                    V::splat(if self.odd { -1.0 } else { 1.0 }),
                    shape.vectors / 2,
                );
                for i in 0..2 {
                    for j in (0..pairs).step_by(4) {
                        let [p_at, p_opposite] = opposites(&p[i][2 * j..][..8]);
                        let [q_at, q_opposite] = opposites(&q[i][2 * j..][..8]);
                        let (m, to) = (m.many(), (i * pairs + j) / 4);
                        let first = m.mul(p_at, q_opposite);
                        Many(fours(p[0])[to]) = first + m.mul(p_opposite, q_at) * Many([sign; 4]); // 2.42
                        Many(fours(q[0])[to]) = m.mul(q_at, q_opposite);
                    }
                }
                // Point i of the new row is at x² for x = w[i], whose inverse is in the other table.
                let half = V::splat(tight(field.inverse_of_two_to(1), field.prime));
                let lanes = m.mul(V::splat(first), V::from_fn(|lane| table[lane * V::LANES]));
                let (factor, m) = (Many([m.mul(lanes, half); 4]), m.many());
                let (half, scale) = (m.factor(Many([half; 4])), m.factor(Many::splat(scale)));
                for (is_p, [values, scaled]) in [(true, &mut *p), (false, &mut *q)] {
                    for square in values.chunks_exact_mut(V::LANES) {
                        regroup(square);
                    }
                    let (values, scaled) = (fours(values), fours(scaled));
                    if is_p && self.odd {
                        for (j, values) in values.iter_mut().enumerate() {
                            let mut inverses = [V::zeroed(); 4];
                            for (k, inverse) in inverses.iter_mut().enumerate() {
                                let (square, vector) =
                                    ((4 * j + k) / V::LANES, (4 * j + k) % V::LANES);
                                *inverse = V::splat(table[square * V::LANES * V::LANES + vector]);
                            }
                            Many(*values) = m.mul(Many(*values), m.mul(factor, Many(inverses)));
                        }
                    } else if is_p {
                        for values in values.iter_mut() {
                            Many(*values) = m.mul_by(Many(*values), half);
                        }
                    }
                    for (values, scaled) in values.iter().zip(scaled) {
                        Many(*scaled) = m.mul_by(Many(*values), scale);
                    }
                }
            },
        );
        let inverse = Row::new(shape, field.prime, &field.inverse, row, scratch);
        inverse.transform::<false>([p[1], q[1]], roots);
    }
}

/// The values at x and at −x, from four pairs of them.
#[inline(always)]
fn opposites<V: Copy>(x: &[V]) -> [Many<V, 4>; 2] {
    [
        Many([x[0], x[2], x[4], x[6]]),
        Many([x[1], x[3], x[5], x[7]]),
    ]
}

/// Two squares have each shrunk to half of `square`. This moves the points of two neighbouring
/// lanes into one lane, which is the order of a transform.
#[inline(always)]
fn regroup<V: Vector>(square: &mut [V]) {
    for (k, other) in (V::LANES / 2..V::LANES).enumerate() {
        (square[k], square[other]) = square[k].unzip(square[other]);
    }
}
