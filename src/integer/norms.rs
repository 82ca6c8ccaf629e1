//! The sizes of integers and of lists of them, in bits.

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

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
