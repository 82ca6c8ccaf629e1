//! The rows of a large sparse matrix of integers, in 8 bytes an entry.
//!
//! This is the storage of an [automaton](super::automaton), whose edges may number millions and
//! are stepped in many rings. A [`SparseMatrix`](super::sparse::SparseMatrix) holds the elements of
//! one ring, with two allocations for each row, and is what powers are computed in.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::integer::norms::height;

/// An integer below [`LARGE`] in magnitude, or else that plus its place in a table.
pub(crate) type Weight = i32;
/// A column and its weight.
pub(crate) type Edge = (u32, Weight);

pub(super) const LARGE: Weight = 1 << 30;

/// Compressed sparse rows. There are fewer than 2³⁰ entries.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    /// Where each row starts, and where the last one ends.
    starts: Vec<u32>,
    pub(super) columns: Vec<u32>,
    pub(super) weights: Vec<Weight>,
    large: Arc<Vec<BigInt>>,
}

impl Rows {
    pub fn new() -> Self {
        Self {
            starts: vec![0],
            columns: Vec::new(),
            weights: Vec::new(),
            large: Arc::default(),
        }
    }

    /// No rows yet, and weights that mean what they do here.
    pub(super) fn sibling(&self) -> Self {
        Self {
            large: Arc::clone(&self.large),
            ..Self::new()
        }
    }

    /// A [sibling](Self::sibling) with `count` rows, from `entries` in any order, by a counting
    /// sort. A column may repeat in a row.
    pub(super) fn with_entries(
        &self,
        count: usize,
        entries: impl Iterator<Item = (u32, Edge)> + Clone,
    ) -> Self {
        let mut starts = vec![0; count + 2];
        (entries.clone()).for_each(|(row, _)| starts[row as usize + 2] += 1);
        (1..starts.len()).for_each(|i| starts[i] += starts[i - 1]);
        let len = starts.pop().unwrap_or(0) as usize;
        let (mut columns, mut weights) = (vec![0; len], vec![0; len]);
        entries.for_each(|(row, edge)| {
            let next: &mut u32 = &mut starts[row as usize + 1];
            (columns[*next as usize], weights[*next as usize]) = edge;
            *next += 1;
        });
        Self {
            starts,
            columns,
            weights,
            large: Arc::clone(&self.large),
        }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of entries.
    pub fn entries(&self) -> usize {
        self.columns.len()
    }

    /// About the memory, if the last large weight is typical.
    pub fn bytes(&self) -> usize {
        let each = size_of::<BigInt>() + self.large.last().map_or(0, BigInt::bits) as usize / 8;
        4 * self.count() + size_of::<Edge>() * self.entries() + each * self.large.len()
    }

    /// Where a row lies among the entries.
    pub(super) fn span(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = Edge> + Clone {
        let columns = self.columns[self.span(row)].iter().copied();
        columns.zip(self.weights[self.span(row)].iter().copied())
    }

    /// Appends a row, with its columns rising and each once, and empties `edges`.
    pub fn push(&mut self, edges: &mut Vec<Edge>) {
        edges.sort_unstable_by_key(|edge| edge.0);
        for run in edges.chunk_by(|a, b| a.0 == b.0) {
            let weight = match run {
                [(_, weight)] => *weight,
                _ => self.weight(run.iter().map(|edge| self.value(edge.1).into_owned()).sum()),
            };
            if weight != 0 {
                self.columns.push(run[0].0);
                self.weights.push(weight);
            }
        }
        self.starts.push(self.columns.len() as u32);
        edges.clear();
    }

    pub(super) fn weight(&mut self, value: BigInt) -> Weight {
        let small = value
            .to_i32()
            .filter(|small| (-LARGE..LARGE).contains(small));
        small.unwrap_or_else(|| {
            Arc::make_mut(&mut self.large).push(value);
            LARGE + (self.large.len() - 1) as Weight
        })
    }

    pub fn value(&self, weight: Weight) -> Cow<'_, BigInt> {
        match weight < LARGE {
            true => Cow::Owned(weight.into()),
            false => Cow::Borrowed(&self.large[(weight - LARGE) as usize]),
        }
    }

    pub(super) fn product(&mut self, a: Weight, b: Weight) -> Weight {
        match (a, b) {
            (1, other) | (other, 1) => other,
            _ => self.weight(&*self.value(a) * &*self.value(b)),
        }
    }

    /// A bound on the bits of the entries.
    pub fn height(&self) -> u64 {
        let largest = self.weights.iter().map(|weight| weight.unsigned_abs());
        let bits = u32::BITS - largest.max().unwrap_or(0).leading_zeros();
        height(&self.large).max(bits.into())
    }
}
