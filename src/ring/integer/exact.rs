//! What the integers in binary and in decimal limbs have in common.

use std::borrow::Cow;

use num_bigint::BigInt;

use crate::ntt::{Product, Radix};
use crate::ring::Ring;

/// Whether an integer is negative, and its limbs from the lowest up.
pub(crate) type SignedLimbs<'a> = (bool, Cow<'a, [u64]>);

/// The integers, held in limbs of some radix.
pub(crate) trait Exact: Ring {
    const RADIX: Radix;
    /// A product whose shorter factor has this many limbs uses the NTT.
    const KERNEL_LIMBS: usize;

    fn limbs<'a>(&self, a: &'a Self::Element) -> SignedLimbs<'a>;
    /// A close upper bound on the bits of |`a`|.
    fn bits(&self, a: &Self::Element) -> u64;
    fn limb_count(&self, a: &Self::Element) -> usize;
    /// `a` times the radix to the power `limbs`, rounded either way.
    fn shifted(&self, a: &Self::Element, limbs: isize) -> Self::Element;
    /// The integer with these limbs, which may have leading zeros.
    fn assemble(&self, product: Product) -> Self::Element;
    fn to_bigint(&self, a: &Self::Element) -> BigInt;
    /// `a / divisor`, rounded towards zero, for a positive divisor.
    fn divide(&self, a: Self::Element, divisor: &BigInt) -> Self::Element;

    /// [`Exact::limbs`] of an owned value, without a copy if the ring can avoid one.
    fn disassemble(&self, a: Self::Element) -> SignedLimbs<'static> {
        let (negative, limbs) = self.limbs(&a);
        (negative, Cow::Owned(limbs.into_owned()))
    }
}
