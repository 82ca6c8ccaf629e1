//! Residues of any size. A long value is reduced by Barrett's method (1986): the quotient is about
//! value·⌊2ᵏ/m⌋/2ᵏ, so a reduction costs two products.

use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::ntt::Observer;
use crate::ring::{BARRETT_BITS, Form, Integers, Reciprocal, Residues, Ring, Semiring};
use crate::runtime::cache::once;
use crate::runtime::error::Result;
use crate::runtime::progress::{POLL, unpolled};

/// The integers modulo any m ≥ 1. Elements lie in `0..m`.
#[derive(Clone, Debug)]
pub(crate) struct WideResidues {
    modulus: BigInt,
    reciprocal: Arc<OnceLock<Reciprocal<Integers>>>,
}

impl WideResidues {
    /// The modulus must not be 0.
    pub fn new(modulus: BigUint) -> Self {
        Self {
            modulus: modulus.into(),
            reciprocal: Arc::default(),
        }
    }

    fn remainder(&self, value: &BigInt, observer: Observer<'_>) -> Result<BigInt> {
        observer(0.0)?;
        // The longest sum of products of residues has so many more bits than the modulus.
        let (bits, places) = (self.modulus.bits(), self.modulus.bits() + 64);
        if bits < BARRETT_BITS || !(bits + BARRETT_BITS / 2..=bits + places).contains(&value.bits())
        {
            return Ok(value.mod_floor(&self.modulus));
        }
        let limbs = places.div_ceil(64) as usize;
        let reciprocal = || Reciprocal::new(&Integers, &self.modulus, limbs, observer);
        let reciprocal = once(&self.reciprocal, reciprocal)?;
        Ok(reciprocal.divide(value, &self.modulus, observer)?.1)
    }

    fn reduced(&self, values: Vec<BigInt>) -> Result<Vec<BigInt>> {
        values
            .into_iter()
            .map(|value| self.remainder(&value, POLL))
            .collect()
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

    fn try_mul(&self, a: &BigInt, b: &BigInt) -> Result<BigInt> {
        self.remainder(&Integers.try_mul(a, b)?, POLL)
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a BigInt, &'a BigInt)>) -> BigInt {
        self.embed(&Integers.dot(pairs))
    }

    fn matrix_product(&self, a: &[BigInt], b: &[BigInt], inner: usize) -> Result<Vec<BigInt>> {
        self.reduced(Integers.matrix_product(a, b, inner)?)
    }
}

impl Ring for WideResidues {
    const ON_KERNEL: bool = true;

    fn embed(&self, value: &BigInt) -> BigInt {
        unpolled(|observer| self.remainder(value, observer))
    }

    fn sub_assign(&self, a: &mut BigInt, b: &BigInt) {
        *a -= b;
        if a.is_negative() {
            *a += &self.modulus;
        }
    }

    fn forms(&self, operands: Vec<BigInt>, forms: &[Form]) -> Result<Vec<BigInt>> {
        self.reduced(Integers.forms(operands, forms)?)
    }

    fn polynomial_forms(&self, operands: &[&[BigInt]], forms: &[Form]) -> Result<Vec<Vec<BigInt>>> {
        let results = Integers.polynomial_forms(operands, forms)?;
        results
            .into_iter()
            .map(|result| self.reduced(result))
            .collect()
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
