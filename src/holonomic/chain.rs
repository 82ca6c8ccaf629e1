//! A term or a sum as a product of matrices that vary with the step: M(n−1)···M(1)·M(0)·start.

use num_bigint::{BigInt, BigUint};

use crate::poly::shifted;

/// A nonzero entry of a matrix of polynomials.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub row: usize,
    pub column: usize,
    pub polynomial: Vec<BigInt>,
}

/// state ← M(k)·state/`denominator`(k), for the matrix M of `size` rows with these `entries`. They
/// are sorted by rows, and no place has two.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Step {
    pub size: usize,
    pub entries: Vec<Entry>,
    pub denominator: Vec<BigInt>,
}

/// The `step` for k = 0, 1, …, `count` − 1. Its denominator is 0 at none of them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    pub step: Step,
    pub count: BigUint,
}

/// The entry number `output` of the state after all `runs`, from `start`/`divisor`. The divisor is
/// positive, no run is empty, and all have the size of the start.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chain {
    pub start: Vec<BigInt>,
    pub divisor: BigInt,
    pub runs: Vec<Run>,
    pub output: usize,
}

impl Chain {
    /// The number of steps.
    pub fn count(&self) -> BigUint {
        self.runs.iter().map(|run| &run.count).sum()
    }
}

impl Step {
    /// The step at `distance` + k.
    pub fn shifted(&self, distance: &BigInt) -> Self {
        let entry = |entry: &Entry| Entry {
            polynomial: shifted(&entry.polynomial, distance),
            ..*entry
        };
        Self {
            size: self.size,
            entries: self.entries.iter().map(entry).collect(),
            denominator: shifted(&self.denominator, distance),
        }
    }

    /// The entries of one `row`.
    pub fn row(&self, row: usize) -> &[Entry] {
        let start = |row| self.entries.partition_point(|entry| entry.row < row);
        &self.entries[start(row)..start(row + 1)]
    }

    /// With one more state, to which each new entry 0 is added if it `counts`. Else it becomes 0.
    pub(super) fn with_sum(mut self, counts: bool) -> Self {
        let row = self.size;
        if counts {
            let term = self.row(0).to_vec().into_iter();
            self.entries
                .extend(term.map(|entry| Entry { row, ..entry }));
            self.entries.push(Entry {
                row,
                column: row,
                polynomial: self.denominator.clone(),
            });
        }
        self.size += 1;
        self
    }
}
