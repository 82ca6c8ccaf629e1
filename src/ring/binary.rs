//! The integers in binary limbs, as `BigInt`.

use num_bigint::BigInt;
use num_traits::Zero;

use super::Ring;

/// The ring of `BigInt`s. Its large products run on the kernel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Integers;

impl Ring for Integers {
    type Element = BigInt;

    fn zero(&self) -> BigInt {
        BigInt::ZERO
    }

    fn embed(&self, value: &BigInt) -> BigInt {
        value.clone()
    }

    fn is_zero(&self, a: &BigInt) -> bool {
        a.is_zero()
    }

    fn add_assign(&self, a: &mut BigInt, b: &BigInt) {
        *a += b;
    }

    fn sub_assign(&self, a: &mut BigInt, b: &BigInt) {
        *a -= b;
    }

    fn mul(&self, a: &BigInt, b: &BigInt) -> BigInt {
        a * b
    }
}
