//! A sparse matrix from its entries in any order.

use super::sparse::{SparseMatrix, SparseVector};
use crate::ring::Semiring;

/// From a row, a column and a value for each entry. Values at one place are added in the `ring`.
pub(crate) fn from_triples<R: Semiring>(
    ring: &R,
    size: usize,
    triples: &mut dyn Iterator<Item = (u32, u32, R::Element)>,
) -> SparseMatrix<R::Element> {
    let mut rows = vec![Vec::new(); size];
    triples.for_each(|(row, column, value)| rows[row as usize].push((column as usize, value)));
    let merged = |mut row: Vec<(usize, R::Element)>| {
        row.sort_unstable_by_key(|entry| entry.0);
        row.dedup_by(|later, first| {
            let repeats = later.0 == first.0;
            if repeats {
                ring.add_assign(&mut first.1, &later.1);
            }
            repeats
        });
        SparseVector::from_entries(ring, row)
    };
    SparseMatrix {
        rows: rows.into_iter().map(merged).collect(),
    }
}
