//! The linear representation of a sequence: a(n) = left·Tⁿ·right, for a transfer matrix T.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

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
