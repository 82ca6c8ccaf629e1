//! Row operations modulo any m, and the inverse of a matrix.
//!
//! Elimination takes [T | 1] to [1 | T⁻¹] in O(n³) products. Over the integers, det T·T⁻¹ is lifted
//! from enough primes (von zur Gathen and Gerhard 1999, section 5.5).

use num_bigint::BigInt;

use super::bounds::determinant_bits;
use super::dense::Matrix;
use super::elimination::{Elimination, Row};
use super::sparse::SparseMatrix;
use crate::integer::crt::{IncrementalCrt, PRIME_BITS, fields, out_of_primes};
use crate::integer::norms::height;
use crate::poly;
use crate::poly::Polynomial;
use crate::ring::plain::subtract_multiple;
use crate::ring::{Residues, Ring, Semiring, cost};
use crate::runtime::error::{Error, Reason, Result};
use crate::runtime::{progress, threads};

/// Matrices of this many rows are eliminated on all threads.
const THREADED_ROWS: usize = 256;

/// An operation on rows, which are counted from the pivot's.
pub(super) enum RowStep<T> {
    /// Exchanges this row and the pivot's.
    Swap(usize),
    /// Subtracts a multiple of the pivot's row from this one.
    Subtract(usize, T),
}

/// Brings a unit to the top of `column`, and returns its inverse. If there is none, Euclid's
/// algorithm leaves the gcd on top and zeros below. `mirror` is told each step.
pub(super) fn find_pivot<R: Residues>(
    ring: &R,
    column: &mut [R::Element],
    mut mirror: impl FnMut(RowStep<R::Element>),
) -> Option<R::Element> {
    for row in 0..column.len() {
        if ring.is_zero(&column[row]) {
            continue;
        }
        if let Some(inverse) = ring.inverse(&column[row]) {
            column.swap(0, row);
            mirror(RowStep::Swap(row));
            return Some(inverse);
        }
        while row > 0 && !ring.is_zero(&column[row]) {
            if !ring.is_zero(&column[0]) {
                let quotient = ring.lift(&column[row]) / ring.lift(&column[0]);
                let quotient = ring.embed(&quotient.into());
                let multiple = ring.mul(&quotient, &column[0]);
                ring.sub_assign(&mut column[row], &multiple);
                mirror(RowStep::Subtract(row, quotient));
            }
            if !ring.is_zero(&column[row]) {
                column.swap(0, row);
                mirror(RowStep::Swap(row));
            }
        }
    }
    ring.inverse(column.first()?)
}

impl<T> RowStep<T> {
    /// Takes this step on `rows`, of which the first is the pivot's.
    pub(super) fn apply<R: Ring<Element = T>>(&self, ring: &R, rows: &mut [Vec<T>]) {
        match self {
            Self::Swap(row) => rows.swap(0, *row),
            Self::Subtract(row, times) => {
                let (above, below) = rows.split_at_mut(*row);
                subtract_multiple(ring, &mut below[0], times, &above[0]);
            }
        }
    }
}

/// The inverse modulo any m, if the determinant is a unit. The cost, n³ products, is admitted.
pub(crate) fn inverse_mod<R: Residues>(
    ring: &R,
    matrix: &Matrix<R::Element>,
) -> Result<Option<Matrix<R::Element>>> {
    let n = matrix.size() as f64;
    let cost = cost::on_residues(ring.bits(), 3.0 * n * n * n, n, 3.0 * n * n);
    cost.admit(|| format!("inverting a matrix of {n} rows"))?;
    let inverse = with_determinant(ring, matrix)?;
    Ok(inverse.map(|(entries, _)| Matrix::from_entries(matrix.size(), entries)))
}

/// The inverse over the integers, for which the determinant must be ±1.
pub(crate) fn unimodular_inverse(matrix: &Matrix) -> Result<Matrix> {
    let (adjugate, determinant) = adjugate(matrix, true)?;
    Ok(adjugate.map(|entry| entry * &determinant))
}

/// The inverse times the determinant, and the determinant, which must not be 0. With `needs_unit`
/// it must be ±1. The cost is admitted as it shows.
pub(crate) fn adjugate(matrix: &Matrix, needs_unit: bool) -> Result<(Matrix, BigInt)> {
    let (size, n) = (matrix.size(), matrix.size() as f64);
    let most_primes = 2.0 + determinant_bits(matrix) / PRIME_BITS;
    let entry_bits = height(matrix.entries());
    let mut lift = IncrementalCrt::new(0);
    for (used, field) in (1usize..).zip(fields()) {
        if used.is_power_of_two() {
            let primes = most_primes.min((2 * used - 1) as f64);
            let products = primes * n * n * (3.0 * n + 4.0 * (primes + entry_bits as f64 / 64.0));
            let cost = cost::on_residues(64, products, primes * n, (primes + 12.0) * n * n);
            cost.admit(|| format!("inverting a matrix of {size} rows"))?;
        }
        let image = matrix.map(|entry| field.embed(entry));
        let Some((inverse, determinant)) = with_determinant(&field, &image)? else {
            // No determinant but 0 is a multiple of so many primes.
            match () {
                _ if needs_unit => return Err(none_because("is not 1 or -1")),
                _ if lift.values().is_empty() && used as f64 >= most_primes - 1.0 => {
                    return Err(none_because("is 0"));
                }
                _ => continue,
            }
        };
        if needs_unit && field.mul(&determinant, &determinant) != 1 {
            return Err(none_because("is not 1 or -1").because(Reason::Fractions));
        }
        if lift.values().is_empty() {
            lift = IncrementalCrt::new(size * size + 1);
        }
        let mut residues = poly::scale(&field, &inverse, &determinant);
        residues.push(determinant);
        lift.push(&field, &residues);
        // Its product with the matrix is diagonal modulo the primes, and too small to differ.
        if lift.covers(height(lift.values()) + entry_bits + u64::from(size.ilog2()) + 3) {
            let mut entries = lift.into_values();
            let determinant = entries.pop().unwrap_or_default();
            return Ok((Matrix::from_entries(size, entries), determinant));
        }
    }
    Err(out_of_primes())
}

/// The error for a determinant of which `fault` is true.
pub(super) fn none_because(fault: &str) -> Error {
    Error::no_answer(format!(
        "the matrix has no negative power: its determinant {fault}"
    ))
}

/// The entries of the inverse, and the determinant.
fn with_determinant<R: Residues>(
    ring: &R,
    matrix: &Matrix<R::Element>,
) -> Result<Option<(Polynomial<R>, R::Element)>> {
    let size = matrix.size();
    let mut transpose = Elimination::new(ring, size);
    for j in 0..size {
        progress::checkpoint()?;
        match transpose.push(&Vec::from_iter(matrix.rows().map(|row| row[j].clone()))) {
            Row::Added => {}
            // Modulo 1, zero is a unit.
            Row::Dependent(_) if ring.bits() > 0 => return Ok(None),
            _ => return gauss_jordan(ring, matrix),
        }
    }
    let identity = SparseMatrix::identity(ring, size).to_dense(ring);
    let inverse = transpose.solve_transposed(identity.into_entries())?;
    Ok(Some((inverse, transpose.determinant())))
}

/// The same by scalar row operations, which can make a pivot where no entry is a unit.
fn gauss_jordan<R: Residues>(
    ring: &R,
    matrix: &Matrix<R::Element>,
) -> Result<Option<(Polynomial<R>, R::Element)>> {
    let size = matrix.size();
    let augmented = |(i, row): (usize, &[R::Element])| {
        let unit = (0..size).map(|j| ring.small((i == j).into()));
        row.iter().cloned().chain(unit).collect()
    };
    let mut rows: Vec<Polynomial<R>> = matrix.rows().enumerate().map(augmented).collect();
    let mut determinant = ring.one();
    for j in 0..size {
        progress::checkpoint()?;
        let mut column: Polynomial<R> = rows[j..].iter().map(|row| row[j].clone()).collect();
        let mirror = |step: RowStep<R::Element>| {
            if matches!(step, RowStep::Swap(1..)) {
                determinant = ring.neg(&determinant);
            }
            step.apply(ring, &mut rows[j..]);
        };
        let Some(inverse) = find_pivot(ring, &mut column, mirror) else {
            return Ok(None);
        };
        determinant = ring.mul(&determinant, &column[0]);
        let mut pivot = poly::scale(ring, &std::mem::take(&mut rows[j]), &inverse);
        pivot = poly::trimmed(ring, pivot);
        let clear = |row: &mut Polynomial<R>| {
            if let (Some(times), Some(pivot)) = (row.get(j).cloned(), pivot.get(j..)) {
                subtract_multiple(ring, &mut row[j..], &times, pivot);
            }
        };
        match size >= THREADED_ROWS {
            true => threads::for_each(rows.chunks_mut(16), |rows| rows.iter_mut().for_each(clear)),
            false => rows.iter_mut().for_each(clear),
        }
        pivot.resize(2 * size, ring.zero());
        rows[j] = pivot;
    }
    let entries = rows.into_iter().flat_map(|mut row| row.split_off(size));
    Ok(Some((entries.collect(), determinant)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::charpoly::characteristic;
    use crate::ring::tests::test_size;
    use crate::ring::{Integers, WordResidues};

    fn assert_inverse<R: Ring>(ring: &R, a: &Matrix<R::Element>, b: &Matrix<R::Element>) {
        for (i, row) in a.rows().enumerate() {
            for j in 0..a.size() {
                let column = b.entries()[j..].iter().step_by(a.size());
                assert_eq!(
                    ring.dot(row.iter().zip(column)),
                    ring.small((i == j).into())
                );
            }
        }
    }

    #[test]
    fn there_is_an_inverse_exactly_if_the_determinant_is_a_unit() {
        let mut rng = fastrand::Rng::with_seed(11);
        for modulus in [1, 2, 6, 30, 64, 1_000_000_000, u64::MAX] {
            let ring = WordResidues::new(modulus);
            for size in (1..7).flat_map(|size| vec![size; test_size(30)]) {
                let entries = (0..size * size).map(|_| rng.i64(-10..16).into());
                let matrix: Matrix = Matrix::from_entries(size, entries.collect());
                let determinant = ring.embed(&characteristic(&matrix).unwrap()[0]);
                let image = matrix.map(|entry| ring.embed(entry));
                let found = inverse_mod(&ring, &image).unwrap();
                assert_eq!(found.is_some(), ring.inverse(&determinant).is_some());
                found.inspect(|found| assert_inverse(&ring, &image, found));
                for route in [with_determinant, gauss_jordan] {
                    let found = route(&ring, &image).unwrap();
                    let sign = ring.small(if size % 2 == 0 { 1 } else { -1 });
                    found.inspect(|found| assert_eq!(found.1, ring.mul(&sign, &determinant)));
                }
            }
        }
        let (ring, size) = (WordResidues::new(998_244_353), THREADED_ROWS);
        let large = Matrix::from_entries(size, (0..size * size).map(|_| rng.u64(..99)).collect());
        let inverse = inverse_mod(&ring, &large).unwrap().unwrap();
        assert_inverse(&ring, &large, &inverse);
        assert_eq!(
            gauss_jordan(&ring, &large).unwrap().unwrap().0,
            inverse.entries()
        );
    }

    #[test]
    fn only_a_unimodular_matrix_has_an_integer_inverse() {
        let mut rng = fastrand::Rng::with_seed(12);
        let unit = |i: usize| (0..5).map(|j| BigInt::from(i == j)).collect();
        let mut rows: Vec<Vec<BigInt>> = (0..5).map(unit).collect();
        for _ in 0..40 {
            RowStep::Subtract(rng.usize(1..5), rng.i32(..).into()).apply(&Integers, &mut rows);
            RowStep::Swap(rng.usize(..5)).apply(&Integers, &mut rows);
        }
        let matrix = Matrix::new(rows).unwrap();
        assert_inverse(&Integers, &matrix, &unimodular_inverse(&matrix).unwrap());
        for entry in [0, 2, fields().next().unwrap().word() + 1] {
            let error = unimodular_inverse(&Matrix::new([[entry]]).unwrap()).unwrap_err();
            assert_eq!(error.reason(), (entry > 0).then_some(Reason::Fractions));
        }
    }

    #[test]
    fn a_determinant_that_the_first_primes_divide_is_not_zero() {
        let hidden: BigInt = fields().take(3).map(|field| field.word()).product();
        let matrix = Matrix::new([[0.into(), hidden.clone()], [1.into(), 5.into()]]).unwrap();
        let expected = Matrix::new([[5.into(), -&hidden], [(-1).into(), 0.into()]]).unwrap();
        assert_eq!(adjugate(&matrix, false).unwrap(), (expected, -&hidden));
        let singular = matrix.map(|_| hidden.clone());
        assert!(adjugate(&singular, false).is_err());
    }
}
