//! Residues of any size.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{Integers, Residues, Ring};

/// The integers modulo any m ≥ 1. Elements lie in `0..m`.
#[derive(Clone, Debug)]
pub(crate) struct WideResidues {
    modulus: BigInt,
}

impl WideResidues {
    /// The modulus must not be 0.
    pub fn new(modulus: BigUint) -> Self {
        Self {
            modulus: modulus.into(),
        }
    }
}

impl Ring for WideResidues {
    type Element = BigInt;

    fn zero(&self) -> BigInt {
        BigInt::ZERO
    }

    fn embed(&self, value: &BigInt) -> BigInt {
        value.mod_floor(&self.modulus)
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

    fn sub_assign(&self, a: &mut BigInt, b: &BigInt) {
        *a -= b;
        if a.is_negative() {
            *a += &self.modulus;
        }
    }

    fn mul(&self, a: &BigInt, b: &BigInt) -> BigInt {
        self.embed(&Integers.mul(a, b))
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a BigInt, &'a BigInt)>) -> BigInt {
        self.embed(&Integers.dot(pairs))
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
