//! Rough prices of single operations, from which the costs of linear algebra are built.

use crate::ring::cost;
use crate::runtime::budget::Cost;

/// What one product in a sum takes, and what one element holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Price {
    pub product: f64,
    pub inverse: f64,
    pub bytes: f64,
}

impl Price {
    /// Residues modulo a number of `bits` bits. A sum is reduced once, which halves a product.
    pub fn of_residues(bits: u64) -> Self {
        let bits = bits as f64;
        Self {
            product: cost::residue_product(bits) / 2.0,
            inverse: if bits <= 64.0 {
                1e-6
            } else {
                Self::of_integers(bits, 0.0).inverse
            },
            bytes: cost::residue_bytes(bits),
        }
    }

    /// Integers of `bits` bits, multiplied by others of `factor_bits`. The inverse is Euclid's.
    pub fn of_integers(bits: f64, factor_bits: f64) -> Self {
        Self {
            product: cost::product(bits, factor_bits),
            inverse: 3.0 * bits * cost::product(bits, 0.0),
            bytes: cost::bytes(bits),
        }
    }

    /// The cost of so many products and inverses, with so many elements held.
    pub fn times(self, products: f64, inverses: f64, elements: f64) -> Cost {
        Cost {
            bytes: elements * self.bytes,
            seconds: products * self.product + inverses * self.inverse,
        }
    }
}
