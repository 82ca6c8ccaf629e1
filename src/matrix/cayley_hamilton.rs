//! Tⁿ modulo any m as g(T), where g is xⁿ modulo the characteristic polynomial.
//!
//! For r rows, g is evaluated by baby and giant steps in 2√r products of matrices, whatever n is.
//! (M. Paterson and L. Stockmeyer, 1973.)

use num_bigint::BigUint;

use super::charpoly::characteristic_mod;
use super::dense::Matrix;
use super::sparse::SparseMatrix;
use crate::poly::quotient::Quotient;
use crate::poly::{self};
use crate::ring::{Residues, cost};
use crate::runtime::cost::{Cost, KERNEL_CALL};
use crate::runtime::error::Result;

pub(super) fn power<R: Residues>(
    ring: &R,
    base: &Matrix<R::Element>,
    exponent: &BigUint,
) -> Result<Matrix<R::Element>> {
    let mut polynomial =
        Quotient::new(ring, &characteristic_mod(ring, base)?)?.x_power(exponent)?;
    let (size, area) = (base.size(), base.entries().len());
    let babies = baby_steps(size);
    let mut powers = SparseMatrix::identity(ring, size)
        .to_dense(ring)
        .into_entries();
    powers.reserve_exact(babies * area);
    powers.extend_from_slice(base.entries());
    for _ in 1..babies {
        powers.extend(ring.matrix_product(&powers[powers.len() - area..], base.entries(), size)?);
    }
    let giant = powers.split_off(babies * area);
    // With each baby step as one long row, all their combinations are one product too.
    polynomial.resize(size.next_multiple_of(babies), ring.zero());
    let mut parts = ring.matrix_product(&polynomial, &powers, babies)?;
    let mut sum = parts.split_off(parts.len() - area);
    for part in parts.rchunks(area) {
        sum = ring.matrix_product(&sum, &giant, size)?;
        poly::add_assign(ring, &mut sum, part);
    }
    Ok(Matrix::from_entries(size, sum))
}

fn baby_steps(size: usize) -> usize {
    size.isqrt() + 1
}

pub(super) fn cost(size: usize, exponent: &BigUint, bits: f64) -> Cost {
    let (babies, size) = (baby_steps(size) as f64, size as f64);
    let polynomial = 3.0 * exponent.bits() as f64 * cost::polynomial_product(size, bits);
    let hessenberg = 5.0 * KERNEL_CALL + size.powi(3) * cost::residue_product(bits);
    let product = cost::matrix_product(size, bits);
    Cost {
        bytes: size * size * (48.0 + 2.0 * babies * cost::residue_bytes(bits))
            + babies * (product.bytes + 24.0 * size * size),
        seconds: polynomial + hessenberg + (2.0 * babies + 2.0) * product.seconds,
    }
}
