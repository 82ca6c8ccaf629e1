//! What the rings ℤ/m have in common.

use num_bigint::BigUint;

use crate::ring::Ring;

/// The integers modulo some m ≥ 1.
pub(crate) trait Residues: Ring {
    fn modulus(&self) -> BigUint;
    /// The representative in `0..m`.
    fn lift(&self, a: &Self::Element) -> BigUint;
    /// The inverse of a unit.
    fn inverse(&self, a: &Self::Element) -> Option<Self::Element>;
}
