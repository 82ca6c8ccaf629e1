//! The sequence left·Tⁿ·right of a matrix T.

use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

use super::definition::Definition;
use super::source::{Scope, Source, Walk, Workload};
use crate::matrix::dense::Matrix;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;

/// A matrix with two vectors of its size.
#[derive(Clone, Debug)]
pub(crate) struct System {
    pub matrix: Matrix,
    pub left: Vec<BigInt>,
    pub right: Vec<BigInt>,
}

/// The entries of a transfer matrix of `size` rows, all zero, if the budget has room for them.
pub(crate) fn zero_entries(size: usize) -> Result<Vec<BigInt>> {
    let (bytes, seconds) = ((size * size * size_of::<BigInt>()) as f64, 0.0);
    Cost { bytes, seconds }.admit(|| format!("a transfer matrix of {size} rows"))?;
    Ok(vec![BigInt::ZERO; size * size])
}

impl Source for Arc<System> {
    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        super::wiedemann::definition(self, scope).map(Arc::new)
    }

    fn system(&self, _scope: Scope<'_>) -> Result<Option<Arc<System>>> {
        Ok(Some(Arc::clone(self)))
    }

    fn workload(&self, _scope: Scope<'_>) -> Result<Workload> {
        Ok(Workload::of(self.matrix.entries(), 2 * self.matrix.size()))
    }

    /// Finding the recurrence takes twice as many terms as there are rows.
    fn reach(&self) -> u64 {
        2 * self.matrix.size() as u64
    }

    fn walk(&self, scope: Scope<'_>) -> Result<Walk> {
        let modulus = scope.modulus.cloned().map(BigInt::from);
        let sparse = |row: &[BigInt]| -> Vec<(usize, BigInt)> {
            let entries = row.iter().enumerate().filter(|(_, entry)| !entry.is_zero());
            entries
                .map(|(column, entry)| (column, entry.clone()))
                .collect()
        };
        let rows: Vec<_> = self.matrix.rows().map(sparse).collect();
        let (left, mut state) = (sparse(&self.left), self.right.clone());
        Ok(Box::new(std::iter::repeat_with(move || {
            let apply = |row: &Vec<(usize, BigInt)>| {
                let sum: BigInt = row
                    .iter()
                    .map(|(column, entry)| entry * &state[*column])
                    .sum();
                modulus
                    .as_ref()
                    .map(|modulus| sum.mod_floor(modulus))
                    .unwrap_or(sum)
            };
            let term = apply(&left);
            state = rows.iter().map(apply).collect();
            term
        })))
    }
}
