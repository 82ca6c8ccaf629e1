//! The characteristic polynomial det(x − T) of a matrix, modulo any m and over the integers.
//!
//! A similar Hessenberg matrix gives it in O(n³) products (Cohen 1993, algorithm 2.2.9), and exactly
//! through enough primes. A small matrix of long entries takes O(n⁴) without division (Berkowitz 1984).

use num_bigint::BigInt;

use super::bounds::determinant_bits;
use super::dense::Matrix;
use super::inverse::{RowStep, find_pivot};
use super::sparse::{SparseVector, map_rows};
use crate::integer::crt::{IncrementalCrt, PRIME_BITS, fields};
use crate::integer::norms::height;
use crate::poly;
use crate::poly::Polynomial;
use crate::ring::{Integers, Residues, Ring, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::progress;

/// Whether n⁴/4 products cost less than the inverses, or the primes, that entries of `bits` bits
/// would need: those take quadratic time in the bits.
pub(crate) fn is_cheap_without_division(size: usize, bits: u64) -> bool {
    size <= 4 || (size as u64).pow(3) <= bits / 8
}

/// The polynomial modulo any m. The cost, about n³ products, is admitted.
pub(crate) fn characteristic_mod<R: Residues>(
    ring: &R,
    matrix: &Matrix<R::Element>,
) -> Result<Polynomial<R>> {
    let (n, bits) = (matrix.size() as f64, ring.bits());
    if is_cheap_without_division(matrix.size(), bits) {
        admit(
            cost::on_residues(bits, n.powi(4) / 4.0, 0.0, 8.0 * n),
            matrix.size(),
        )?;
        return berkowitz(ring, matrix);
    }
    admit(
        cost::on_residues(bits, n * n * n, n, 2.0 * n * n),
        matrix.size(),
    )?;
    hessenberg(ring, matrix)
}

/// The polynomial over the integers, from as many primes as Hadamard's bound asks for. The cost
/// is admitted.
pub(crate) fn characteristic(matrix: &Matrix) -> Result<Vec<BigInt>> {
    let (size, n) = (matrix.size(), matrix.size() as f64);
    let (bits, entry_bits) = (determinant_bits(matrix), height(matrix.entries()));
    if is_cheap_without_division(size, entry_bits) {
        admit(
            cost::on_integers(bits, entry_bits as f64, n.powi(4) / 4.0, 8.0 * n),
            size,
        )?;
        return berkowitz(&Integers, matrix);
    }
    let primes = ((bits + 1.0) / PRIME_BITS).ceil();
    let products = primes * n * (n * n + 4.0 * (primes + n * entry_bits as f64 / 64.0));
    admit(
        cost::on_residues(64, products, primes * n, n * (3.0 * n + primes)),
        size,
    )?;
    let mut lift = IncrementalCrt::new(size + 1);
    for field in fields().take(primes as usize) {
        lift.push(
            &field,
            &hessenberg(&field, &matrix.map(|entry| field.embed(entry)))?,
        );
    }
    Ok(lift.into_values())
}

fn admit(cost: Cost, size: usize) -> Result<()> {
    cost.admit(|| format!("the characteristic polynomial of a matrix of {size} rows"))
}

/// Berkowitz's method, which never divides: each leading block's polynomial from the one before.
fn berkowitz<R: Ring>(ring: &R, matrix: &Matrix<R::Element>) -> Result<Polynomial<R>> {
    let rows: Vec<&[R::Element]> = matrix.rows().collect();
    let mut falling = vec![ring.one()];
    for k in 0..rows.len() {
        // The Schur complement 1 − x·t − x²·row·(1 − x·block)⁻¹·column, as a series.
        let mut complement = vec![ring.one(), ring.neg(&rows[k][k])];
        let mut column: Polynomial<R> = rows[..k].iter().map(|row| row[k].clone()).collect();
        for left in (0..k).rev() {
            progress::checkpoint()?;
            let times = |row: &&[R::Element]| ring.dot(row.iter().zip(&column));
            complement.push(ring.neg(&times(&rows[k])));
            if left > 0 {
                column = rows[..k].iter().map(times).collect();
            }
        }
        falling = poly::mul_low(ring, &falling, &complement, k + 2)?;
    }
    falling.reverse();
    Ok(falling)
}

/// Solves T·L = L·H column by column, for a unit lower triangular L and a Hessenberg matrix H,
/// and expands det(x − H) along each column as it comes. In this order all the work is in sums of
/// products, which need one reduction each, and skip zeros.
fn hessenberg<R: Residues>(ring: &R, matrix: &Matrix<R::Element>) -> Result<Polynomial<R>> {
    let size = matrix.size();
    let mut rows: Vec<Polynomial<R>> = matrix.rows().map(<[_]>::to_vec).collect();
    let mut lower: Vec<Polynomial<R>> = vec![Vec::new(); size];
    let mut expansion = Expansion::new(ring);
    // The next column of L, from the diagonal down.
    let mut next = vec![ring.one()];
    for j in 0..size {
        progress::checkpoint()?;
        next.resize(size - j, ring.zero());
        lower[j..]
            .iter_mut()
            .zip(&next)
            .for_each(|(row, entry)| row.push(entry.clone()));
        let basis = SparseVector::new(ring, next);
        let mut column = map_rows(&rows, size * basis.weight(), |row| {
            basis.dot(ring, 0, &row[j..])
        });

        let mut upper = SparseVector::new(ring, []);
        next = column.split_off(j + 1);
        for (i, entry) in column.iter_mut().enumerate() {
            ring.sub_assign(entry, &upper.dot(ring, 0, &lower[i]));
            upper.push(ring, i, entry);
        }
        let products = next.len() * upper.weight();
        let spanned = map_rows(&lower[j + 1..], products, |row| upper.dot(ring, 0, row));
        poly::sub_assign(ring, &mut next, &spanned);

        let inverse = find_pivot(ring, &mut next, |step| {
            step.apply(ring, &mut lower[j + 1..]);
            step.apply(ring, &mut rows[j + 1..]);
            rows.iter_mut()
                .for_each(|row| undo_on_columns(ring, &step, &mut row[j + 1..]));
        });
        expansion.push(ring, &column, next.first());
        next = inverse.map_or(vec![ring.one()], |inverse| {
            poly::scale(ring, &next, &inverse)
        });
    }
    Ok(expansion
        .by_degree
        .iter_mut()
        .filter_map(Vec::pop)
        .collect())
}

/// The step on columns that makes a step on rows a similarity.
fn undo_on_columns<R: Ring>(ring: &R, step: &RowStep<R::Element>, row: &mut [R::Element]) {
    match step {
        RowStep::Swap(column) => row.swap(0, *column),
        RowStep::Subtract(column, times) => {
            let (left, right) = row.split_at_mut(*column);
            ring.add_product(&mut left[0], times, &right[0]);
        }
    }
}

/// The characteristic polynomials of the leading blocks of a Hessenberg matrix.
struct Expansion<R: Ring> {
    /// Row k holds the coefficient of xᵏ for the blocks of size k and up.
    by_degree: Vec<Polynomial<R>>,
    /// For each row, the product of the entries below the diagonal from there on.
    chains: Polynomial<R>,
}

impl<R: Ring> Expansion<R> {
    fn new(ring: &R) -> Self {
        Self {
            by_degree: vec![vec![ring.one()]],
            chains: vec![ring.one()],
        }
    }

    /// Takes in a column down to the diagonal, and the entry below that.
    fn push(&mut self, ring: &R, column: &[R::Element], below: Option<&R::Element>) {
        let weights = column
            .iter()
            .zip(&self.chains)
            .map(|(h, chain)| ring.mul(h, chain));
        let weights = SparseVector::new(ring, weights);
        let mut shifted = ring.zero();
        for (degree, row) in self.by_degree.iter_mut().enumerate() {
            let mut entry = std::mem::replace(&mut shifted, row[row.len() - 1].clone());
            ring.sub_assign(&mut entry, &weights.dot(ring, degree, row));
            row.push(entry);
        }
        self.by_degree.push(vec![shifted]);
        if let Some(below) = below {
            self.chains = poly::scale(ring, &self.chains, below);
            self.chains.push(ring.one());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly::samples::{integers, random};
    use crate::ring::tests::test_size;
    use crate::ring::{WideResidues, WordResidues};

    #[test]
    fn the_matrix_of_grab_7_has_its_known_polynomial() {
        let matrix = Matrix::new([[0, 1, 0, 1], [1, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0]]).unwrap();
        assert_eq!(
            characteristic(&matrix).unwrap(),
            integers(&[-1, -2, -1, 0, 1])
        );
    }

    #[test]
    fn every_route_agrees_with_the_one_without_division() {
        let mut rng = fastrand::Rng::with_seed(13);
        for size in (1..12)
            .flat_map(|size| vec![size; test_size(12)])
            .chain([30])
        {
            let (bits, sparsity) = ([3, 3, 90, 1100][rng.usize(..4) % (34 - size)], rng.u8(1..5));
            let factor = [1, 2, 6][rng.usize(..3)];
            let entries = random(&mut rng, size * size - 1, bits).into_iter();
            let entries = entries.map(|entry| entry * factor * u8::from(rng.u8(..sparsity) == 0));
            let matrix = Matrix::from_entries(size, entries.collect());
            let exact = berkowitz(&Integers, &matrix).unwrap();
            assert_eq!(characteristic(&matrix).unwrap(), exact);
            for modulus in [1, 2, 12, 30, 1 << 40, 998_244_353, u64::MAX] {
                let ring = WordResidues::new(modulus);
                let found = characteristic_mod(&ring, &matrix.map(|entry| ring.embed(entry)));
                assert_eq!(found.unwrap(), ring.embed_all(&exact));
            }
            let ring = WideResidues::new(10u128.pow(30).into());
            let found = characteristic_mod(&ring, &matrix.map(|entry| ring.embed(entry)));
            assert_eq!(found.unwrap(), ring.embed_all(&exact));
        }
    }
}
