//! Rough prices of single operations, from which the costs of linear algebra are built.

use crate::runtime::budget::Cost;

/// What one product in a sum takes, and what one element holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Price {
    pub product: f64,
    pub inverse: f64,
    pub bytes: f64,
}

impl Price {
    /// Residues modulo a number of `bits` bits.
    pub fn of_residues(bits: u64) -> Self {
        if bits <= 64 {
            return Self {
                product: 1e-9,
                inverse: 1e-6,
                bytes: 8.0,
            };
        }
        let integers = Self::of_integers(bits as f64, bits as f64);
        Self {
            product: 2.0 * integers.product,
            ..integers
        }
    }

    /// Integers of `bits` bits, multiplied by others of `factor_bits`. The inverse is Euclid's.
    pub fn of_integers(bits: f64, factor_bits: f64) -> Self {
        let (a, b) = (bits / 64.0 + 1.0, factor_bits / 64.0 + 1.0);
        Self {
            product: 30e-9 + f64::min(1e-9 * a * b, 100e-9 * (a + b)),
            inverse: bits * (100e-9 + 2e-9 * a),
            bytes: 48.0 + 8.0 * a,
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
