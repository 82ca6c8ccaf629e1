//! The integers in binary limbs, as `BigInt`.

use std::borrow::Cow;

use num_bigint::{BigInt, Sign};
use num_traits::{ToPrimitive, Zero};

use super::exact::{Exact, SignedLimbs};
use super::{kronecker, matrix};
use crate::ntt::{Product, Radix};
use crate::ring::integer::kernel;
use crate::ring::{Form, Ring, Semiring};
use crate::runtime::error::Result;
use crate::runtime::memory;
use crate::runtime::progress::{POLL, unpolled};

/// The ring of `BigInt`s. Its large products use the NTT.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Integers;

impl Semiring for Integers {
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
    }

    fn mul(&self, a: &BigInt, b: &BigInt) -> BigInt {
        if a.bits().min(b.bits()).div_ceil(64) < Self::KERNEL_LIMBS as u64 {
            return a * b;
        }
        unpolled(|observer| kernel::product(self, a, b, observer))
    }

    fn try_mul(&self, a: &BigInt, b: &BigInt) -> Result<BigInt> {
        kernel::observed(self, a, b, POLL)
    }

    fn matrix_product(&self, a: &[BigInt], b: &[BigInt], inner: usize) -> Result<Vec<BigInt>> {
        matrix::product(self, a, b, inner)
    }
}

impl Ring for Integers {
    const ON_KERNEL: bool = true;

    fn embed(&self, value: &BigInt) -> BigInt {
        value.clone()
    }

    fn sub_assign(&self, a: &mut BigInt, b: &BigInt) {
        *a -= b;
    }

    fn weight(&self, a: &BigInt) -> Option<i32> {
        a.to_i32()
            .filter(|weight| u64::from(weight.unsigned_abs()) <= kernel::MAX_WEIGHT)
    }

    fn forms(&self, operands: Vec<BigInt>, forms: &[Form]) -> Result<Vec<BigInt>> {
        kernel::forms(self, operands, forms)
    }

    fn polynomial_forms(&self, operands: &[&[BigInt]], forms: &[Form]) -> Result<Vec<Vec<BigInt>>> {
        kronecker::polynomial_forms(self, operands, forms)
    }
}

impl Exact for Integers {
    const RADIX: Radix = Radix::Binary;
    /// Measured against num-bigint's Karatsuba on a product of equal lengths.
    const KERNEL_LIMBS: usize = 176;

    fn limbs<'a>(&self, a: &'a BigInt) -> SignedLimbs<'a> {
        let mut limbs = memory::zeroed(a.iter_u64_digits().len());
        limbs
            .iter_mut()
            .zip(a.iter_u64_digits())
            .for_each(|(limb, digit)| *limb = digit);
        (a.sign() == Sign::Minus, Cow::Owned(limbs))
    }

    fn bits(&self, a: &BigInt) -> u64 {
        a.bits()
    }

    fn limb_count(&self, a: &BigInt) -> usize {
        a.iter_u64_digits().len()
    }

    fn shifted(&self, a: &BigInt, limbs: isize) -> BigInt {
        let bits = 64 * limbs.unsigned_abs() as u64;
        if limbs < 0 { a >> bits } else { a << bits }
    }

    fn assemble(
        &self,
        Product {
            negative,
            mut limbs,
        }: Product,
    ) -> BigInt {
        // num-bigint takes 32-bit digits, the low one first.
        if cfg!(target_endian = "big") {
            limbs
                .iter_mut()
                .for_each(|limb| *limb = limb.rotate_left(32));
        }
        BigInt::from_slice(
            if negative { Sign::Minus } else { Sign::Plus },
            bytemuck::cast_slice(&limbs),
        )
    }

    fn to_bigint(&self, a: &BigInt) -> BigInt {
        a.clone()
    }

    fn divide(&self, a: BigInt, divisor: &BigInt) -> BigInt {
        let (sign, magnitude) = a.into_parts();
        let magnitude = match divisor.trailing_zeros() {
            Some(twos) if twos + 1 == divisor.bits() => magnitude >> twos,
            _ => magnitude / divisor.magnitude(),
        };
        BigInt::from_biguint(sign, magnitude)
    }
}
