//! [`Decimal`]s as a ring.

use std::borrow::Cow;
use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Decimal, RADIX};
use crate::ntt::{Product, Radix};
use crate::ring::integer::exact::{Exact, SignedLimbs};
use crate::ring::integer::{kernel, kronecker, matrix};
use crate::ring::{Form, Ring, Semiring};
use crate::runtime::error::Result;
use crate::runtime::progress::{POLL, unpolled};
use crate::simd::schoolbook;

/// The ring of [`Decimal`]s.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decimals;

impl Decimal {
    /// `self += b`, as if `b` had the given sign.
    fn add_signed(&mut self, negative: bool, b: &[u64]) {
        if self.negative == negative {
            return schoolbook::add_assign(&mut self.limbs, b);
        }
        let mut own = std::mem::take(&mut self.limbs);
        *self = if schoolbook::compare(&own, b) == Ordering::Less {
            let mut other = b.to_vec();
            schoolbook::sub_assign(&mut other, &own);
            Self::new(negative, other)
        } else {
            schoolbook::sub_assign(&mut own, b);
            Self::new(self.negative, own)
        };
    }
}

impl Semiring for Decimals {
    type Element = Decimal;

    fn zero(&self) -> Decimal {
        Decimal::default()
    }

    fn one(&self) -> Decimal {
        self.small(1)
    }

    fn is_zero(&self, a: &Decimal) -> bool {
        a.limbs.is_empty()
    }

    fn add_assign(&self, a: &mut Decimal, b: &Decimal) {
        a.add_signed(b.negative, &b.limbs);
    }

    fn mul(&self, a: &Decimal, b: &Decimal) -> Decimal {
        match a.limbs.len().min(b.limbs.len()) {
            0 => self.zero(),
            shorter if shorter < Self::KERNEL_LIMBS => Decimal::new(
                a.negative != b.negative,
                schoolbook::mul(&a.limbs, &b.limbs),
            ),
            _ => unpolled(|observer| kernel::product(self, a, b, observer)),
        }
    }

    fn add_product(&self, sum: &mut Decimal, a: &Decimal, b: &Decimal) {
        match (&a.limbs[..], &b.limbs[..]) {
            // The coefficients of most recurrences are tiny, and a product costs three additions.
            (&[times @ ..=3], other) | (other, &[times @ ..=3]) => {
                (0..times).for_each(|_| sum.add_signed(a.negative != b.negative, other));
            }
            _ => self.add_assign(sum, &self.mul(a, b)),
        }
    }

    fn try_mul(&self, a: &Decimal, b: &Decimal) -> Result<Decimal> {
        kernel::observed(self, a, b, POLL)
    }

    fn matrix_product(&self, a: &[Decimal], b: &[Decimal], inner: usize) -> Result<Vec<Decimal>> {
        matrix::product(self, a, b, inner)
    }
}

impl Ring for Decimals {
    const ON_KERNEL: bool = true;

    fn embed(&self, value: &BigInt) -> Decimal {
        value.into()
    }

    fn small(&self, value: i64) -> Decimal {
        let magnitude = value.unsigned_abs();
        Decimal::new(value < 0, vec![magnitude % RADIX, magnitude / RADIX])
    }

    fn sub_assign(&self, a: &mut Decimal, b: &Decimal) {
        a.add_signed(!b.negative, &b.limbs);
    }

    fn weight(&self, a: &Decimal) -> Option<i32> {
        match a.limbs[..] {
            [] => Some(0),
            [limb @ ..=kernel::MAX_WEIGHT] => Some(limb as i32 * if a.negative { -1 } else { 1 }),
            _ => None,
        }
    }

    fn forms(&self, operands: Vec<Decimal>, forms: &[Form]) -> Result<Vec<Decimal>> {
        kernel::forms(self, operands, forms)
    }

    fn polynomial_forms(
        &self,
        operands: &[&[Decimal]],
        forms: &[Form],
    ) -> Result<Vec<Vec<Decimal>>> {
        kronecker::polynomial_forms(self, operands, forms)
    }
}

impl Exact for Decimals {
    const RADIX: Radix = Radix::Decimal;
    /// Measured against schoolbook on a product of equal lengths.
    const KERNEL_LIMBS: usize = 128;

    fn limbs<'a>(&self, a: &'a Decimal) -> SignedLimbs<'a> {
        (a.negative, Cow::Borrowed(&a.limbs))
    }

    fn disassemble(&self, a: Decimal) -> SignedLimbs<'static> {
        (a.negative, Cow::Owned(a.limbs))
    }

    fn bits(&self, a: &Decimal) -> u64 {
        (a.digit_count() as f64 * std::f64::consts::LOG2_10) as u64 + 1
    }

    fn limb_count(&self, a: &Decimal) -> usize {
        a.limb_count()
    }

    fn shifted(&self, a: &Decimal, limbs: isize) -> Decimal {
        match usize::try_from(limbs) {
            Ok(count) => a.shifted_up(count),
            Err(_) => a.shifted_down(limbs.unsigned_abs()),
        }
    }

    fn assemble(&self, product: Product) -> Decimal {
        Decimal::new(product.negative, product.limbs)
    }

    fn to_bigint(&self, a: &Decimal) -> BigInt {
        a.to_bigint()
    }

    fn divide(&self, mut a: Decimal, divisor: &BigInt) -> Decimal {
        match divisor.to_u64() {
            Some(1) => a,
            Some(word) => {
                schoolbook::div_assign(&mut a.limbs, word);
                Decimal::new(a.negative, a.limbs)
            }
            None => a.div_rem(&divisor.into()).0,
        }
    }
}

const _: () = assert!(Decimals::KERNEL_LIMBS <= schoolbook::MAX_SCHOOLBOOK_LIMBS);
