//! The sizes of integers, of lists of them and of determinants, in bits.

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::matrix::Matrix;

/// log₂ of the magnitude, also past the range of floats; −∞ for zero.
pub(crate) fn log2(value: &BigInt) -> f64 {
    match value.bits().checked_sub(1000) {
        None => value.magnitude().to_f64().map_or(0.0, libm::log2),
        Some(dropped) => dropped as f64 + log2(&(value >> (dropped + 2))) + 2.0,
    }
}

/// The nearest float, which may be infinite.
pub(crate) fn float(value: &impl ToPrimitive) -> f64 {
    value.to_f64().unwrap_or(f64::INFINITY)
}

/// The bits of the largest magnitude.
pub(crate) fn height(values: &[BigInt]) -> u64 {
    values.iter().map(BigInt::bits).max().unwrap_or(0)
}

/// log₂ of the sum of the `power`-th powers of the magnitudes; −∞ if all are zero.
pub(crate) fn log2_power_sum(values: &[BigInt], power: f64) -> f64 {
    let top = height(values) as f64;
    let nonzero = values.iter().filter(|value| !value.is_zero());
    let scaled: f64 = nonzero
        .map(|value| libm::exp2((log2(value) - top) * power))
        .sum();
    libm::log2(scaled) + top * power
}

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
