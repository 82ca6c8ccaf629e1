//! Bounds on determinants.

use num_bigint::BigInt;
use num_traits::Zero;

use super::dense::Matrix;
use crate::integer::norms::log2_power_sum;

/// Bits that bound det(1 − xT) and all its minors on the unit circle, and so the Euclidean length
/// of their coefficients: Hadamard's bound. Each of the `rows` of T comes with whether its entry on
/// the diagonal is zero.
pub(crate) fn hadamard_bits<'a>(rows: impl Iterator<Item = (&'a [BigInt], bool)>) -> f64 {
    let row_bits = |(row, hollow)| match log2_power_sum(row, 2.0) / 2.0 {
        length if length > 60.0 => length,
        length if hollow => libm::log2(libm::hypot(libm::exp2(length), 1.0)),
        length => libm::log2(libm::exp2(length) + 1.0),
    };
    // The extra bit covers the rounding of floats.
    rows.map(row_bits).sum::<f64>() + 1.0
}

/// [`hadamard_bits`] of a dense matrix.
pub(crate) fn determinant_bits(matrix: &Matrix) -> f64 {
    hadamard_bits(
        matrix
            .rows()
            .enumerate()
            .map(|(i, row)| (row, row[i].is_zero())),
    )
}
