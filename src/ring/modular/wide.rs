//! Residues of any size. A long value is reduced by Barrett's method (1986): the quotient is about
//! value·⌊2ᵏ/m⌋/2ᵏ, so a reduction costs two products.

use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::ring::{Form, Integers, Residues, Ring, Semiring};
use crate::runtime::cache::kept;
use crate::runtime::error::Result;

/// From this size on, a quotient is estimated by NTT products. Measured against
/// num-bigint's division of twice as many bits.
pub(crate) const BARRETT_BITS: u64 = 12_000;

/// The integers modulo any m ≥ 1. Elements lie in `0..m`.
#[derive(Clone, Debug)]
pub(crate) struct WideResidues {
    modulus: BigInt,
    /// ⌊2^`max_bits` / m⌋.
    reciprocal: Arc<OnceLock<BigInt>>,
}

impl WideResidues {
    /// The modulus must not be 0.
    pub fn new(modulus: BigUint) -> Self {
        Self {
            modulus: modulus.into(),
            reciprocal: Arc::default(),
        }
    }

    /// The bits of the longest sum of products of residues.
    fn max_bits(&self) -> u64 {
        2 * self.modulus.bits() + 64
    }

    fn reduced(&self, values: Vec<BigInt>) -> Vec<BigInt> {
        values.into_iter().map(|value| self.embed(&value)).collect()
    }
}

impl Semiring for WideResidues {
    type Element = BigInt;

    fn zero(&self) -> BigInt {
        BigInt::ZERO
    }

    fn one(&self) -> BigInt {
        self.small(1)
    }

    fn is_zero(&self, a: &BigInt) -> bool {
        a.is_zero()
    }

    fn add_assign(&self, a: &mut BigInt, b: &BigInt) {
        *a += b;
        if *a >= self.modulus {
            *a -= &self.modulus;
        }
    }

    fn mul(&self, a: &BigInt, b: &BigInt) -> BigInt {
        self.embed(&Integers.mul(a, b))
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a BigInt, &'a BigInt)>) -> BigInt {
        self.embed(&Integers.dot(pairs))
    }

    fn matrix_product(&self, a: &[BigInt], b: &[BigInt], inner: usize) -> Result<Vec<BigInt>> {
        Ok(self.reduced(Integers.matrix_product(a, b, inner)?))
    }
}

impl Ring for WideResidues {
    const ON_KERNEL: bool = true;

    fn embed(&self, value: &BigInt) -> BigInt {
        let bits = self.modulus.bits();
        if bits < BARRETT_BITS
            || !(bits + BARRETT_BITS / 2..=self.max_bits()).contains(&value.bits())
        {
            return value.mod_floor(&self.modulus);
        }
        // Barrett's estimate is off by a few units at most, which the short division corrects.
        let reciprocal = kept(&self.reciprocal, || {
            (BigInt::one() << self.max_bits()) / &self.modulus
        });
        let quotient = Integers.mul(&(value >> bits), reciprocal) >> (self.max_bits() - bits);
        (value - Integers.mul(&quotient, &self.modulus)).mod_floor(&self.modulus)
    }

    fn sub_assign(&self, a: &mut BigInt, b: &BigInt) {
        *a -= b;
        if a.is_negative() {
            *a += &self.modulus;
        }
    }

    fn forms(&self, operands: Vec<BigInt>, forms: &[Form]) -> Result<Vec<BigInt>> {
        Ok(self.reduced(Integers.forms(operands, forms)?))
    }

    fn polynomial_forms(&self, operands: &[&[BigInt]], forms: &[Form]) -> Result<Vec<Vec<BigInt>>> {
        let results = Integers.polynomial_forms(operands, forms)?;
        Ok(results
            .into_iter()
            .map(|result| self.reduced(result))
            .collect())
    }
}

impl Residues for WideResidues {
    fn modulus(&self) -> BigUint {
        self.modulus.magnitude().clone()
    }

    fn lift(&self, a: &BigInt) -> BigUint {
        a.magnitude().clone()
    }

    fn inverse(&self, a: &BigInt) -> Option<BigInt> {
        a.modinv(&self.modulus)
    }
}
