//! Tⁿ by repeated squaring, in any semiring: log n products of matrices.
//!
//! Zero entries cost nothing for as long as most entries are zero.

use num_bigint::BigUint;

use super::dense::Matrix;
use super::sparse::SparseMatrix;
use crate::integer::norms::float;
use crate::ring::{Semiring, choose_matrix_product, cost, plain};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// A pattern of nonzero entries that is still sparse after this many squarings stays so.
const FILLING_SQUARINGS: u64 = 12;

/// Whether a matrix of `size` rows is best multiplied by its `weight` nonzero entries.
pub(super) fn is_sparse(size: usize, weight: usize) -> bool {
    weight <= size * size / 32 + size
}

pub(crate) fn power<R: Semiring>(
    ring: &R,
    base: &SparseMatrix<R::Element>,
    exponent: &BigUint,
) -> Result<Matrix<R::Element>> {
    let size = base.size();
    // For each bit of the exponent from the top: square, and multiply by the base if it is set.
    let steps = (0..exponent.bits()).rev().flat_map(|bit| {
        [true, false]
            .into_iter()
            .take(1 + usize::from(exponent.bit(bit)))
    });
    let mut steps = steps.peekable();
    let mut sparse = SparseMatrix::identity(ring, size);
    while let Some(squares) = steps.next_if(|_| is_sparse(size, sparse.weight())) {
        progress::checkpoint()?;
        sparse = sparse.product(ring, if squares { &sparse } else { base });
    }
    let mut power = sparse.to_dense(ring).into_entries();
    drop(sparse);
    let factor = steps.peek().map(|_| base.to_dense(ring).into_entries());
    let (factor, has_sparse_base) = (factor.unwrap_or_default(), is_sparse(size, base.weight()));
    for squares in steps {
        progress::checkpoint()?;
        power = match (squares, has_sparse_base) {
            (true, _) => ring.matrix_product(&power, &power, size)?,
            (false, true) => plain::matrix_product(ring, &factor, &power, size)?,
            (false, false) => ring.matrix_product(&factor, &power, size)?,
        };
    }
    Ok(Matrix::from_entries(size, power))
}

fn products(exponent: &BigUint) -> f64 {
    (exponent.bits() + exponent.count_ones()).saturating_sub(2) as f64
}

/// The cost on residues of `bits` bits.
pub(super) fn modular_cost<T>(base: &SparseMatrix<T>, exponent: &BigUint, bits: f64) -> Cost {
    let (size, fill) = (base.size() as f64, fill(base, exponent));
    let product = match fill < size {
        true => Cost::time(size * (fill * fill + 10.0) * 2.0 * cost::residue_product(bits)),
        false => cost::matrix_product(size, bits),
    };
    Cost {
        // The base, a power and its square, and the answer.
        bytes: size * (size * 64.0 + 5.0 * fill * cost::residue_bytes(bits)) + product.bytes,
        seconds: products(exponent) * product.seconds,
    }
}

/// The cost if the entries reach `bits` bits. The last squaring is half of the work on entries
/// that grow exponentially, and a small part on others.
pub(super) fn exact_cost<T>(base: &SparseMatrix<T>, exponent: &BigUint, bits: f64) -> Cost {
    let (size, fill, steps) = (base.size() as f64, fill(base, exponent), products(exponent));
    let (entries, products, shape) = (size * fill, size * fill * fill, [base.size(); 3]);
    let product = |a_bits: f64, b_bits: f64| match fill < size {
        true => Cost::time(products * cost::product(a_bits, b_bits)),
        false => choose_matrix_product(shape, products, a_bits, b_bits).1,
    };
    let mut last = product(bits / 2.0, bits / 2.0);
    if exponent.bit(0) {
        let step = product(bits / float(exponent), bits);
        (last.bytes, last.seconds) = (last.bytes.max(step.bytes), last.seconds + step.seconds);
    }
    Cost {
        bytes: held_bytes(base, exponent, bits) + last.bytes,
        seconds: match bits >= float(exponent) / 1e6 {
            true => steps.min(2.0) * last.seconds + steps * entries * 10.0 * WORD_OP,
            false => steps * last.seconds / 2.0,
        },
    }
}

/// The memory of the last two powers, and of what the allocator cannot reuse of the earlier ones.
pub(super) fn held_bytes<T>(base: &SparseMatrix<T>, exponent: &BigUint, bits: f64) -> f64 {
    let size = base.size() as f64;
    size * (size * 160.0 + 2.5 * fill(base, exponent) * cost::bytes(bits))
}

/// The nonzero entries in a row of the powers that squaring reaches: all, unless they stay sparse.
fn fill<T>(base: &SparseMatrix<T>, exponent: &BigUint) -> f64 {
    let size = base.size();
    let mut rows: Vec<Vec<u32>> = base.rows.iter().map(|row| row.places().to_vec()).collect();
    let (mut most, mut seen) = (1.0, vec![usize::MAX; size]);
    for squarings in 0..=exponent.bits().min(FILLING_SQUARINGS) {
        let weight: usize = rows.iter().map(Vec::len).sum();
        if !is_sparse(size, weight) {
            return size as f64;
        }
        most = f64::max(most, weight as f64 / size as f64);
        let squared = |(i, row): (usize, &Vec<u32>)| {
            let mark = squarings as usize * size + i;
            let reached = row.iter().flat_map(|&k| &rows[k as usize]).copied();
            let is_new = |&j: &u32| std::mem::replace(&mut seen[j as usize], mark) != mark;
            reached.filter(is_new).collect()
        };
        rows = rows.iter().enumerate().map(squared).collect();
    }
    most
}
