//! Rough times of arithmetic, in seconds on one core, for the estimates that admit work.

use super::Decimals;
use super::exact::{Exact, MAX_MATRIX_TERMS, SHARED_DISCOUNT};
use crate::ntt;

/// The bookkeeping of one operation on integers that live on the heap.
const OVERHEAD: f64 = 25e-9;
/// One product of limbs in schoolbook multiplication, or one limb of a sum.
const PER_LIMB: f64 = 1e-9;

/// The limbs of an integer of `bits` bits, in either radix.
pub(crate) fn limbs(bits: f64) -> f64 {
    (bits / ntt::Radix::Decimal.bits()).max(1.0)
}

/// The memory of an integer of `bits` bits.
pub(crate) fn bytes(bits: f64) -> f64 {
    48.0 + 8.0 * limbs(bits)
}

/// Transforms of integers of `bits` bits, the size of the products.
pub(crate) fn transforms(count: f64, bits: f64) -> f64 {
    ntt::seconds(limbs(bits), 3.0 * count)
}

/// `sum += a · b` for integers of these sizes.
pub(crate) fn product(a_bits: f64, b_bits: f64) -> f64 {
    let schoolbook = limbs(a_bits) * limbs(b_bits) * PER_LIMB;
    OVERHEAD + schoolbook.min(2e-6 + transforms(3.0, a_bits + b_bits))
}

/// `sum += a · b` for residues of `bits` bits.
pub(crate) fn residue_product(bits: f64) -> f64 {
    if bits <= 64.0 {
        2e-9
    } else {
        4.0 * product(bits, bits)
    }
}

/// The memory of a residue of `bits` bits.
pub(crate) fn residue_bytes(bits: f64) -> f64 {
    if bits <= 64.0 { 8.0 } else { bytes(bits) }
}

/// A product of two polynomials of `len` residues of `bits` bits.
pub(crate) fn polynomial_product(len: f64, bits: f64) -> f64 {
    let plain = OVERHEAD + len * len * residue_product(bits) / 2.0;
    let kernel = if bits <= 64.0 {
        ntt::seconds(2.0 * len, 3.0 * ((2.0 * bits + 20.0) / 48.0).ceil())
    } else {
        transforms(3.0, 2.0 * len * (2.0 * bits + 64.0)) + 2.0 * len * residue_product(bits)
    };
    plain.min(2e-6 + kernel)
}

/// A product of two dense matrices of `size` rows, of residues of `bits` bits.
pub(crate) fn matrix_product(size: f64, bits: f64) -> f64 {
    if bits > 64.0 {
        return size.powi(3) * product(bits, bits) + size * size * residue_product(bits);
    }
    let slices =
        super::slices::float_products(u64::MAX >> (64 - (bits as u32).max(1)), size as usize);
    200e-9 + f64::from(slices) * size * size * (size * ntt::SECONDS_PER_FLOAT_PRODUCT + 3e-9)
}

/// Whether a matrix product of this many `products` of integers transforms each entry once.
pub(crate) fn shares_transforms(products: f64, bits: f64) -> bool {
    products <= MAX_MATRIX_TERMS as f64
        && limbs(bits) >= (Decimals::KERNEL_LIMBS / SHARED_DISCOUNT) as f64
}
