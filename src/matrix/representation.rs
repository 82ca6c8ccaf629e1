//! The linear representation of a sequence: a(n) = left·Tⁿ·right, for a transfer matrix T.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use super::dense::Matrix;
use super::sparse::{SparseMatrix, SparseVector};
use crate::ring::{Integers, Ring};
use crate::runtime::error::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct LinearRepresentation<T = BigInt> {
    pub matrix: SparseMatrix<T>,
    pub left: SparseVector<T>,
    pub right: Vec<T>,
}

impl LinearRepresentation {
    /// From a user's matrix and vectors.
    pub fn new(matrix: Matrix, left: Vec<BigInt>, right: Vec<BigInt>) -> Result<Self> {
        let size = matrix.size();
        for (name, length) in [("left", left.len()), ("right", right.len())] {
            if length != size {
                return Err(Error::bad_input(format!(
                    "the {name} vector has length {length}, and a matrix of {size} rows needs {size}"
                )));
            }
        }
        Ok(Self {
            matrix: SparseMatrix::new(&Integers, size, matrix.into_entries()),
            left: SparseVector::new(&Integers, left),
            right,
        })
    }

    pub fn embed<R: Ring>(&self, ring: &R) -> LinearRepresentation<R::Element> {
        LinearRepresentation {
            matrix: self.matrix.embed(ring),
            left: self.left.embed(ring),
            right: ring.embed_all(&self.right),
        }
    }

    /// The same sequence with only the states that lie on a path from `left` to `right`.
    pub fn trimmed(&self) -> Self {
        let (rows, size) = (&self.matrix.rows, self.matrix.size());
        let mut sources: Vec<Vec<u32>> = vec![Vec::new(); size];
        for (i, row) in (0..).zip(rows) {
            row.places()
                .iter()
                .for_each(|&j| sources[j as usize].push(i));
        }
        let ends = (0..).zip(&self.right).filter(|(_, end)| !end.is_zero());
        let after = reachable(size, self.left.places().to_vec(), |i| rows[i].places());
        let before = reachable(size, ends.map(|(i, _)| i).collect(), |i| &sources[i]);
        drop(sources);
        let mut kept: Vec<usize> = (0..size).filter(|&i| after[i] && before[i]).collect();
        // Short loops run several times as fast if their lengths can be predicted.
        kept.sort_unstable_by_key(|&i| rows[i].weight());
        let mut places = vec![None; size];
        (0..)
            .zip(&kept)
            .for_each(|(place, &i)| places[i] = Some(place));
        let renumbered = |row: &SparseVector<BigInt>| {
            let entries = row
                .entries()
                .filter_map(|(j, value)| Some((places[j]?, value.clone())));
            let mut entries: Vec<(usize, BigInt)> = entries.collect();
            entries.sort_unstable_by_key(|entry| entry.0);
            SparseVector::from_entries(&Integers, entries)
        };
        Self {
            matrix: SparseMatrix {
                rows: kept.iter().map(|&i| renumbered(&rows[i])).collect(),
            },
            left: renumbered(&self.left),
            right: kept.iter().map(|&i| self.right[i].clone()).collect(),
        }
    }

    /// The oracle: T times a vector for each term, on plain num-bigint arithmetic.
    pub fn step_naively(
        self: Arc<Self>,
        modulus: Option<&BigUint>,
    ) -> impl Iterator<Item = BigInt> + use<> {
        let (modulus, mut state) = (modulus.cloned().map(BigInt::from), self.right.clone());
        std::iter::repeat_with(move || {
            let apply = |row: &SparseVector<BigInt>| {
                let sum: BigInt = row.entries().map(|(j, entry)| entry * &state[j]).sum();
                modulus.as_ref().map(|m| sum.mod_floor(m)).unwrap_or(sum)
            };
            let term = apply(&self.left);
            state = self.matrix.rows.iter().map(apply).collect();
            term
        })
    }
}

/// For each of `size` nodes, whether a path from one of the `open` nodes leads to it.
fn reachable<'a>(size: usize, mut open: Vec<u32>, next: impl Fn(usize) -> &'a [u32]) -> Vec<bool> {
    let mut seen = vec![false; size];
    while let Some(node) = open.pop().map(|node| node as usize) {
        if !std::mem::replace(&mut seen[node], true) {
            open.extend(next(node).iter().filter(|&&next| !seen[next as usize]));
        }
    }
    seen
}
