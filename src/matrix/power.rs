//! Powers of a matrix over a ring.

use num_bigint::BigUint;

use super::dense::Matrix;
use super::sparse::SparseVector;
use crate::ring::power::power;
use crate::ring::{Ring, plain};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// A matrix is held by its nonzero entries while at most one in this many is.
pub(crate) const SPARSE: usize = 32;

enum Power<T> {
    Sparse(Vec<SparseVector<T>>),
    Dense(Vec<T>),
}

/// Tⁿ by squaring. Zero entries cost nothing for as long as most entries are zero.
pub(crate) fn by_squaring<R: Ring>(
    ring: &R,
    base: &Matrix<R::Element>,
    exponent: &BigUint,
) -> Result<Matrix<R::Element>> {
    let size = base.size();
    let is_sparse = |rows: &[SparseVector<_>]| {
        rows.iter().map(SparseVector::weight).sum::<usize>() <= size * size / SPARSE + size
    };
    let sparse_row = |row: &[_]| SparseVector::new(ring, row.iter().cloned());
    let sparse_base: Vec<_> = base.rows().map(sparse_row).collect();
    let unit = |i| {
        let mut row = SparseVector::new(ring, []);
        row.push(ring, i, &ring.one());
        row
    };
    let identity = (0..size).map(unit).collect();
    let result = power(Power::Sparse(identity), exponent, |a, odd| {
        progress::checkpoint()?;
        let a = match a {
            Power::Sparse(rows) if is_sparse(&rows) => {
                let square = sparse_product(ring, &rows, &rows);
                if !odd {
                    return Ok(Power::Sparse(square));
                }
                if is_sparse(&square) {
                    return Ok(Power::Sparse(sparse_product(ring, &square, &sparse_base)));
                }
                dense(ring, Power::Sparse(square))
            }
            other => {
                let entries = dense(ring, other);
                ring.matrix_product(&entries, &entries, size)?
            }
        };
        Ok(Power::Dense(match (odd, is_sparse(&sparse_base)) {
            (false, _) => a,
            (true, true) => plain::matrix_product(ring, base.entries(), &a, size)?,
            (true, false) => ring.matrix_product(base.entries(), &a, size)?,
        }))
    })?;
    Ok(Matrix::from_entries(size, dense(ring, result)))
}

/// The polynomial with these coefficients at T, by Paterson and Stockmeyer's baby and giant steps:
/// about 2√d products of matrices for degree d.
pub(crate) fn evaluate<R: Ring>(
    ring: &R,
    polynomial: &[R::Element],
    base: &Matrix<R::Element>,
) -> Result<Matrix<R::Element>> {
    let (size, area) = (base.size(), base.entries().len());
    let babies = baby_steps(polynomial.len());
    let mut powers = by_squaring(ring, base, &BigUint::ZERO)?.entries().to_vec();
    powers.reserve_exact(babies * area);
    powers.extend_from_slice(base.entries());
    for _ in 1..babies {
        powers.extend(ring.matrix_product(&powers[powers.len() - area..], base.entries(), size)?);
    }
    let giant = powers.split_off(babies * area);
    // With each baby step as one long row, all their combinations are one product too.
    let mut coefficients = polynomial.to_vec();
    coefficients.resize(
        polynomial.len().max(1).next_multiple_of(babies),
        ring.zero(),
    );
    let mut parts = ring.matrix_product(&coefficients, &powers, babies)?;
    let mut sum = parts.split_off(parts.len() - area);
    for part in parts.rchunks(area) {
        sum = ring.matrix_product(&sum, &giant, size)?;
        sum.iter_mut()
            .zip(part)
            .for_each(|(sum, entry)| ring.add_assign(sum, entry));
    }
    Ok(Matrix::from_entries(size, sum))
}

/// The powers that [`evaluate`] keeps, for a polynomial of `len` coefficients.
pub(crate) fn baby_steps(len: usize) -> usize {
    len.isqrt() + 1
}

fn sparse_product<R: Ring>(
    ring: &R,
    a: &[SparseVector<R::Element>],
    b: &[SparseVector<R::Element>],
) -> Vec<SparseVector<R::Element>> {
    let mut sums: Vec<Option<R::Element>> = vec![None; b.len()];
    let row = |row: &SparseVector<R::Element>| {
        let mut touched = Vec::new();
        for (k, x) in row.entries() {
            for (j, y) in b[k].entries() {
                let sum = sums[j].get_or_insert_with(|| {
                    touched.push(j);
                    ring.zero()
                });
                ring.add_product(sum, x, y);
            }
        }
        touched.sort_unstable();
        let mut product = SparseVector::new(ring, []);
        for j in touched {
            sums[j].take().inspect(|sum| product.push(ring, j, sum));
        }
        product
    };
    a.iter().map(row).collect()
}

fn dense<R: Ring>(ring: &R, power: Power<R::Element>) -> Vec<R::Element> {
    let rows = match power {
        Power::Dense(entries) => return entries,
        Power::Sparse(rows) => rows,
    };
    let size = rows.len();
    let mut entries = vec![ring.zero(); size * size];
    for (i, row) in rows.into_iter().enumerate() {
        row.entries()
            .for_each(|(j, entry)| entries[i * size + j] = entry.clone());
    }
    entries
}
