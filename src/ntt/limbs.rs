//! Sums of products of natural numbers, in decimal or binary limbs.

use std::borrow::Cow;

use super::convolve::{self, Convolution, Observer};
use super::form::{self, Form};
use super::shape::Shape;
use super::{carry, garner};
use crate::runtime::error::Result;
use crate::simd::DECIMAL_LIMB;
use crate::simd::backend::{Backend, Job};
use crate::simd::vector::Vector;

/// What a limb counts up to. Either is the square of a half-limb of at most 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Radix {
    /// 10¹⁸.
    Decimal,
    /// 2⁶⁴.
    Binary,
}

/// A sign, and limbs from the lowest up. The kernel gives no leading zero.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Product {
    pub negative: bool,
    pub limbs: Vec<u64>,
}

impl Radix {
    pub(super) const fn half(self) -> u64 {
        match self {
            Self::Decimal => DECIMAL_LIMB.isqrt(),
            Self::Binary => 1 << 32,
        }
    }

    /// The bits in one limb.
    pub const fn bits(self) -> f64 {
        match self {
            Self::Decimal => 18.0 * std::f64::consts::LOG2_10,
            Self::Binary => 64.0,
        }
    }

    pub const fn largest(self) -> u64 {
        match self {
            Self::Decimal => DECIMAL_LIMB - 1,
            Self::Binary => u64::MAX,
        }
    }

    /// Adds `carry` to `limbs`, and returns what is carried out of them.
    pub fn ripple(self, limbs: &mut [u64], mut carry: i128) -> i128 {
        let radix = i128::from(self.largest()) + 1;
        for limb in limbs {
            if carry == 0 {
                break;
            }
            let sum = carry + i128::from(*limb);
            carry = if (0..radix).contains(&sum) {
                0
            } else {
                sum.div_euclid(radix)
            };
            *limb = (sum - carry * radix) as u64;
        }
        carry
    }

    /// Negates `limbs` modulo the power of the radix that they span.
    pub fn complement(self, limbs: &mut [u64]) {
        let largest = self.largest();
        limbs.iter_mut().for_each(|limb| *limb = largest - *limb);
        self.ripple(limbs, 1);
    }
}

/// The value of each form at `operands`, which are limbs from the lowest up.
pub(crate) fn limb_forms(
    backend: Backend,
    radix: Radix,
    operands: Vec<Cow<'_, [u64]>>,
    forms: &[Form],
    observer: Observer<'_>,
) -> Result<Vec<Product>> {
    backend.run(LimbForms {
        radix,
        operands,
        forms,
        observer,
    })
}

/// The primes for a sum of `products` products of limbs. Two would hold no product at all.
pub(crate) fn primes(radix: Radix, products: f64) -> Option<usize> {
    garner::primes_needed(products.max(1.0), radix.largest())
}

struct LimbForms<'a> {
    radix: Radix,
    operands: Vec<Cow<'a, [u64]>>,
    forms: &'a [Form],
    observer: Observer<'a>,
}

impl Job for LimbForms<'_> {
    type Output = Result<Vec<Product>>;

    fn run<V: Vector>(self) -> Self::Output {
        let Self {
            radix,
            operands,
            forms,
            observer,
        } = self;
        let primes = primes(radix, garner::products_per_coefficient(&operands, forms));
        let shape = Shape::new::<V>(
            form::span(&operands, forms),
            3 * (operands.len() + forms.len()),
        );
        let fields = convolve::fields(primes, &shape)?;
        let job = Convolution {
            shape,
            fields,
            forms,
        };
        job.run(operands, observer, |spectra, buffers| {
            match job.fields.len() {
                3 => carry::products::<V, 3>(&shape, spectra, buffers, radix),
                _ => carry::products::<V, 4>(&shape, spectra, buffers, radix),
            }
        })
    }
}
