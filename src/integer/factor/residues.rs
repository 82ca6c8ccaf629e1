//! What Pollard's rho and the elliptic curves share: residues modulo the number to be split.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use crate::ring::Residues;
use crate::runtime::cost::WORD_OP;

/// The time of a product modulo `n`, with its share of additions, in the ring that `split` picks.
pub(super) fn product_seconds(n: &BigUint) -> f64 {
    WORD_OP
        * match n.bits().div_ceil(64) {
            ..=2 => 12.0,
            3 => 24.0,
            4 => 38.0,
            5..=6 => 85.0,
            7..=10 => 250.0,
            words => 1200.0 + 6.0 * libm::pow(words as f64, 1.8),
        }
}

/// The common divisor of `a` and the modulus, if it is proper.
pub(super) fn proper_divisor<R: Residues>(ring: &R, a: &R::Element) -> Option<BigUint> {
    let divisor = ring.lift(a).gcd(&ring.modulus());
    (!divisor.is_one() && !ring.is_zero(a)).then_some(divisor)
}
