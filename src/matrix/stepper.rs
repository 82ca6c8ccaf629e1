//! The product of an automaton's matrix T with a vector, in any ring: one addition, or one
//! multiply-add, for each edge.

use std::any::Any;
use std::ops::RangeInclusive;

use super::automaton::Automaton;
use super::rows::LARGE;
use super::sparse::{PRODUCTS_PER_TASK, WORDS_PER_BIGINT, is_wide};
use crate::ring::{Ring, Semiring, WordResidues};
use crate::runtime::threads;

/// A sparse matrix of so many rows has its columns in 16 bits too, and its vectors padded, so that
/// no column needs a check. That measured 1.4 times as fast at 5,000 rows.
const PADDED_ROWS: RangeInclusive<usize> = 1 << 11..=1 << 16;
const PADDED_DEGREE: usize = 16;

/// Sets each of the results to the sum of a vector's entries at the next few columns, which may be
/// given in 16 bits as well.
type Sums<R, T> = fn(&R, &[u32], Option<&[u16]>, &[T], &mut [T]);

/// Consecutive rows of one length.
struct RowGroup {
    rows: usize,
    len: usize,
    first_edge: usize,
    /// Where its weights are among the `values`, unless all are 1.
    first_value: Option<usize>,
}

/// Consecutive rows that need none of each other's results.
struct Level {
    first_row: usize,
    runs: Vec<RowGroup>,
    edges: usize,
}

pub(super) struct Stepper<'a, R: Ring> {
    ring: &'a R,
    automaton: &'a Automaton,
    values: Vec<R::Element>,
    /// The states of T, and then the inner ones.
    levels: Vec<Level>,
    sums: Sums<R, R::Element>,
    /// The columns in 16 bits, if the size is among [`PADDED_ROWS`].
    short_columns: Option<Vec<u16>>,
}

impl<'a, R: Ring> Stepper<'a, R> {
    /// The `automaton` is [arranged](super::reduction::arranged).
    pub fn new(ring: &'a R, automaton: &'a Automaton) -> Self {
        let (rows, size) = (&automaton.rows, automaton.size());
        let (mut values, mut levels) = (Vec::new(), Vec::<Level>::new());
        for i in 0..rows.count() {
            let span = rows.span(i);
            let (len, needed) = (span.len(), rows.columns[span.clone()].last());
            let waits = |level: &Level| needed.is_some_and(|&j| j as usize >= level.first_row);
            if i == 0 || i == size || i > size && levels.last().is_some_and(waits) {
                levels.push(Level {
                    first_row: i,
                    runs: Vec::new(),
                    edges: 0,
                });
            }
            let Some(level) = levels.last_mut() else {
                break;
            };
            let adds = rows.row(i).all(|edge| edge.1 == 1);
            match level.runs.last_mut() {
                Some(run)
                    if (run.len, run.first_value.is_none()) == (len, adds)
                        && run.rows * len * Self::WORDS < PRODUCTS_PER_TASK =>
                {
                    run.rows += 1;
                }
                _ => level.runs.push(RowGroup {
                    rows: 1,
                    len,
                    first_edge: span.start,
                    first_value: (!adds).then_some(values.len()),
                }),
            }
            level.edges += len;
            if !adds {
                values.extend(rows.row(i).map(|(_, weight)| match weight < LARGE {
                    true => ring.small(weight.into()),
                    false => ring.embed(&rows.value(weight)),
                }));
            }
        }
        let of_words: &dyn Any = &(sums_of_words as Sums<WordResidues, u64>);
        let of_words = of_words.downcast_ref().copied();
        let is_padded = of_words.is_some()
            && !automaton.has_inner_states()
            && PADDED_ROWS.contains(&size)
            && rows.entries() <= PADDED_DEGREE * size;
        Self {
            ring,
            automaton,
            values,
            levels,
            sums: of_words.unwrap_or(sums),
            short_columns: is_padded.then(|| rows.columns.iter().map(|&j| j as u16).collect()),
        }
    }

    /// The length of the vectors that it works on. The states of T come first.
    pub fn room(&self) -> usize {
        match self.short_columns {
            Some(_) => *PADDED_ROWS.end(),
            None => self.automaton.rows.count(),
        }
    }

    /// The time of a product, in those of words.
    const WORDS: usize = if is_wide::<R::Element>() {
        WORDS_PER_BIGINT
    } else {
        1
    };

    /// Replaces `vector` by T·`vector`. Both it and `spare` are [`Self::room`] long.
    pub fn step(&self, vector: &mut Vec<R::Element>, spare: &mut Vec<R::Element>) {
        for level in &self.levels[1..] {
            let (known, results) = vector.split_at_mut(level.first_row);
            self.evaluate(level, known, results);
        }
        self.evaluate(&self.levels[0], vector, spare);
        std::mem::swap(vector, spare);
    }

    fn evaluate(&self, level: &Level, vector: &[R::Element], mut results: &mut [R::Element]) {
        let tasks = level.runs.iter().map(move |run| {
            let (own, rest) = std::mem::take(&mut results).split_at_mut(run.rows);
            results = rest;
            (run, own)
        });
        let work = |(run, results): (&RowGroup, &mut [R::Element])| self.run(run, vector, results);
        match level.edges * Self::WORDS < 2 * PRODUCTS_PER_TASK {
            true => tasks.for_each(work),
            false => threads::for_each(tasks, work),
        }
    }

    fn run(&self, run: &RowGroup, vector: &[R::Element], results: &mut [R::Element]) {
        let (ring, len) = (self.ring, run.len);
        let span = run.first_edge..run.first_edge + run.rows * len;
        let columns = &self.automaton.rows.columns[span.clone()];
        let short = self.short_columns.as_ref().map(|columns| &columns[span]);
        let values = match run.first_value {
            _ if len == 0 => return results.fill(ring.zero()),
            None => return (self.sums)(ring, columns, short, vector, results),
            Some(first) => self.values[first..].chunks_exact(len),
        };
        for ((result, columns), values) in (results.iter_mut().zip(columns.chunks(len))).zip(values)
        {
            let first = columns[0] as usize;
            *result = match columns[len - 1] as usize == first + len - 1 {
                true => ring.long_dot(values, &vector[first..]),
                false => {
                    ring.dot((values.iter()).zip(columns.iter().map(|&j| &vector[j as usize])))
                }
            };
        }
    }

    /// All entries of T, row by row. There must be no inner states.
    pub fn to_dense(&self) -> Vec<R::Element> {
        let (rows, size) = (&self.automaton.rows, self.automaton.size());
        let mut entries = vec![self.ring.zero(); size * size];
        for (i, entries) in entries.chunks_mut(size).enumerate() {
            for (j, weight) in rows.row(i) {
                entries[j as usize] = self.ring.embed(&rows.value(weight));
            }
        }
        entries
    }
}

fn sums<R: Ring>(
    ring: &R,
    columns: &[u32],
    _: Option<&[u16]>,
    vector: &[R::Element],
    results: &mut [R::Element],
) {
    let rows = columns.chunks_exact(columns.len() / results.len());
    for (result, row) in results.iter_mut().zip(rows) {
        result.clone_from(&vector[row[0] as usize]);
        for &j in &row[1..] {
            ring.add_assign(result, &vector[j as usize]);
        }
    }
}

/// [`sums`] with a loop for each short length, and one reduction for each row.
fn sums_of_words(
    ring: &WordResidues,
    columns: &[u32],
    short: Option<&[u16]>,
    vector: &[u64],
    results: &mut [u64],
) {
    match short {
        Some(columns) => sums_by_length(ring, columns, vector, results),
        None => sums_by_length(ring, columns, vector, results),
    }
}

fn sums_by_length<C: Copy + Into<u32>>(
    ring: &WordResidues,
    columns: &[C],
    vector: &[u64],
    results: &mut [u64],
) {
    macro_rules! by_length {
        ($($len:literal)*) => {
            match columns.len() / results.len() {
                $($len => sums_of_length::<$len, C>(*ring, columns, vector, results),)*
                _ => sums_of_length::<0, C>(*ring, columns, vector, results),
            }
        };
    }
    by_length!(1 2 3 4 5 6 7 8 9 10);
}

/// A `LEN` of 0 stands for any length.
fn sums_of_length<const LEN: usize, C: Copy + Into<u32>>(
    ring: WordResidues,
    columns: &[C],
    vector: &[u64],
    results: &mut [u64],
) {
    let len = if LEN > 0 {
        LEN
    } else {
        columns.len() / results.len()
    };
    let fits = ring
        .word()
        .wrapping_sub(1)
        .checked_mul(len as u64)
        .is_some();
    let is_padded = size_of::<C>() == size_of::<u16>();
    let vector = if is_padded {
        &vector[..1 << u16::BITS]
    } else {
        vector
    };
    let mut rest = columns;
    // Three loops, so that none asks for each row which it is.
    macro_rules! each_row {
        (|$sum:ident: $type:ty, $entry:ident| $add:expr, $reduced:expr) => {
            for result in results {
                let row;
                (row, rest) = rest.split_at(len);
                let mut $sum = <$type>::from(vector[row[0].into() as usize]);
                for &j in &row[1..] {
                    let $entry = vector[j.into() as usize];
                    $add;
                }
                *result = $reduced;
            }
        };
    }
    if len > 2 && fits {
        each_row!(|sum: u64, entry| sum += entry, ring.reduce(sum.into()));
    } else if LEN == 0 {
        each_row!(
            |sum: u128, entry| sum += u128::from(entry),
            ring.reduce(sum)
        );
    } else {
        each_row!(|sum: u64, entry| ring.add_assign(&mut sum, &entry), sum);
    }
}
