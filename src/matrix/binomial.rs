//! Exact powers of a matrix whose eigenvalues are 0 or roots of unity, at any exponent.
//!
//! If p is a common order of those roots, N = Tᵖ − I is nilpotent on the image of Tˢ, for s at least
//! the number of rows. So Tˢ⁺ᵠᵖ = Σ C(q, j)·Tˢ·Nʲ, and the sum ends with the first product that is
//! seen to be zero. It takes as many products of matrices as the longest Jordan block has rows.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::dense::Matrix;
use super::sparse::SparseMatrix;
use super::squaring;
use crate::integer::norms::height;
use crate::ring::{Exact, Integers, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::progress;

/// Tⁿ for an `exponent` above the number of rows, unless `period` turns out to be wrong. `admit` is
/// asked before each step, with the cost of all steps so far.
pub(super) fn power<R: Exact>(
    ring: &R,
    base: &SparseMatrix<BigInt>,
    exponent: &BigUint,
    period: &BigUint,
    admit: &dyn Fn(Cost) -> Result<()>,
) -> Result<Option<Matrix<R::Element>>> {
    let size = base.size();
    let (periods, rest) = (exponent - size).div_rem(period);
    let sparse = |entries: Vec<BigInt>| SparseMatrix::new(&Integers, size, entries);
    let mut term = sparse(squaring::power(&Integers, base, &(rest + size))?.into_entries());
    let mut step = squaring::power(&Integers, base, period)?.into_entries();
    step.iter_mut()
        .step_by(size + 1)
        .for_each(|entry| *entry -= 1);
    let step = sparse(step);

    let (mut binomial, mut factor) = (ring.one(), ring.embed(&periods.into()));
    let (mut sum, mut seconds) = (vec![ring.zero(); size * size], 0.0);
    for j in 1..=size {
        let bits = term
            .rows
            .iter()
            .map(|row| height(row.values()))
            .max()
            .unwrap_or(0) as f64;
        let places = term.rows.iter().flat_map(|row| row.places());
        let products: usize = places.map(|&k| step.rows[k as usize].weight()).sum();
        seconds += products as f64 * cost::product(bits, bits)
            + term.weight() as f64 * cost::product(ring.bits(&binomial) as f64, bits);
        admit(Cost::time(seconds))?;
        for (sums, row) in sum.chunks_mut(size).zip(&term.rows) {
            progress::checkpoint()?;
            for (column, entry) in row.entries() {
                ring.add_product(&mut sums[column], &ring.embed(entry), &binomial);
            }
        }
        term = term.product(&Integers, &step);
        if term.weight() == 0 {
            return Ok(Some(Matrix::from_entries(size, sum)));
        }
        binomial = ring.divide(ring.mul(&binomial, &factor), &j.into());
        ring.sub_assign(&mut factor, &ring.one());
    }
    Ok(None)
}
