//! What the rings ℤ/m have in common.

use num_bigint::BigUint;

use crate::ring::Ring;

/// The most bits in a residue that is not on the heap.
pub(crate) const MULTIWORD_BITS: u64 = 256;

/// The bits of the largest residue, m − 1, which decide the ring and its cost.
pub(crate) fn residue_bits(modulus: &BigUint) -> u64 {
    modulus.bits() - u64::from(modulus.count_ones() == 1)
}

/// The integers modulo some m ≥ 1.
pub(crate) trait Residues: Ring {
    fn modulus(&self) -> BigUint;
    /// See [`residue_bits`].
    fn bits(&self) -> u64 {
        residue_bits(&self.modulus())
    }
    /// The representative in `0..m`.
    fn lift(&self, a: &Self::Element) -> BigUint;
    /// The inverse of a unit.
    fn inverse(&self, a: &Self::Element) -> Option<Self::Element>;
}
