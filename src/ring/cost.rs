//! Rough times of arithmetic, in seconds on one core, for the estimates that admit work.

use super::integer::multimodular;
use super::modular::residues::MULTIWORD_BITS;
use super::modular::slices::float_products;
use crate::ntt;
use crate::runtime::cost::{Cost, HEAP_OP, KERNEL_CALL, LANE_OP, WORD_OP};

/// The limbs of an integer of `bits` bits, in either radix.
pub(crate) fn limbs(bits: f64) -> f64 {
    (bits / ntt::Radix::Decimal.bits()).max(1.0)
}

/// The memory of an integer of `bits` bits.
pub(crate) fn bytes(bits: f64) -> f64 {
    48.0 + 8.0 * limbs(bits)
}

/// `count` transforms for integer products of `bits` bits.
pub(crate) fn transforms(count: f64, bits: f64) -> f64 {
    ntt::seconds(limbs(bits), 3.0 * count)
}

/// `sum += a · b` for integers of these sizes.
pub(crate) fn product(a_bits: f64, b_bits: f64) -> f64 {
    let schoolbook = limbs(a_bits) * limbs(b_bits) * WORD_OP;
    HEAP_OP + schoolbook.min(KERNEL_CALL + transforms(3.0, a_bits + b_bits))
}

/// `sum += a · b` for residues of `bits` bits.
pub(crate) fn residue_product(bits: f64) -> f64 {
    match bits as u64 {
        ..=64 => 2.0 * WORD_OP,
        65..=MULTIWORD_BITS => (8.0 + bits / 8.0) * WORD_OP,
        _ => 4.0 * product(bits, bits),
    }
}

/// The memory of a residue of `bits` bits.
pub(crate) fn residue_bytes(bits: f64) -> f64 {
    match bits as u64 {
        ..=64 => 8.0,
        65..=MULTIWORD_BITS => MULTIWORD_BITS as f64 / 8.0,
        _ => bytes(bits),
    }
}

/// A product of two polynomials of `len` residues of `bits` bits.
pub(crate) fn polynomial_product(len: f64, bits: f64) -> f64 {
    let plain = HEAP_OP + len * len * residue_product(bits) / 2.0;
    let transformed = if bits <= 64.0 {
        ntt::seconds(2.0 * len, 3.0 * ((2.0 * bits + 20.0) / 48.0).ceil())
    } else {
        transforms(3.0, 2.0 * len * (2.0 * bits + 64.0)) + 2.0 * len * residue_product(bits)
    };
    plain.min(KERNEL_CALL + transformed)
}

/// A product of two dense matrices of `size` rows, of residues of `bits` bits. The memory is that
/// beside the factors and the result.
pub(crate) fn matrix_product(size: f64, bits: f64) -> Cost {
    let area = size * size;
    if bits > 64.0 {
        let schoolbook = Cost::time(area * size * residue_product(bits) / 4.0);
        let by_primes = multimodular::cost([size as usize; 3], bits, bits);
        let product = std::cmp::min_by(schoolbook, by_primes, |a, b| {
            a.seconds.total_cmp(&b.seconds)
        });
        return product + on_integers(2.0 * bits, bits, 2.0 * area, 2.0 * area);
    }
    let slices = f64::from(float_products(
        u64::MAX >> (64 - (bits as u32).max(1)),
        size as usize,
    ));
    Cost {
        bytes: 8.0 * area * slices.sqrt().ceil(),
        seconds: 200.0 * WORD_OP + slices * area * (size * LANE_OP + 3.0 * WORD_OP),
    }
}

/// A quotient of `quotient_bits` by a divisor of `divisor_bits`. num-bigint divides by Burnikel and
/// Ziegler's recursion on its own products, which take about n^1.5 operations for n limbs.
pub(crate) fn division(quotient_bits: f64, divisor_bits: f64) -> f64 {
    let (a, b) = (limbs(quotient_bits), limbs(divisor_bits));
    HEAP_OP + a.max(b) * (8.0 + a.min(b).min(25.0 * a.min(b).sqrt())) * WORD_OP
}

/// The conversion of an integer of `bits` bits to the other radix.
pub(crate) fn radix_conversion(bits: f64) -> f64 {
    libm::log2(1.0 + limbs(bits) / 32.0) * product(bits, bits)
}

/// `count` products of integers with `a` and `b` bits.
pub(crate) fn products(count: usize, a: u64, b: u64) -> f64 {
    count as f64 * product(a as f64, b as f64)
}

/// The cost of `products` and `inverses` of residues of `bits` bits, with `held` residues in
/// memory. The products are in sums that are reduced once, which halves their time. An inverse is
/// by Euclid.
pub(crate) fn on_residues(bits: u64, products: f64, inverses: f64, held: f64) -> Cost {
    let bits = bits as f64;
    let inverse = if bits <= 64.0 {
        1000.0 * WORD_OP
    } else {
        3.0 * bits * product(bits, 0.0)
    };
    Cost {
        bytes: held * residue_bytes(bits),
        seconds: products * residue_product(bits) / 2.0 + inverses * inverse,
    }
}

/// The cost of `products` of `bits` by `factor_bits` bits, with `held` integers of `bits` in
/// memory.
pub(crate) fn on_integers(bits: f64, factor_bits: f64, products: f64, held: f64) -> Cost {
    Cost {
        bytes: held * bytes(bits),
        seconds: products * product(bits, factor_bits),
    }
}
