//! Sums of products of natural numbers, in decimal or binary limbs.
//!
//! (Σ aᵢRⁱ)·(Σ bⱼRʲ) = Σ cₖRᵏ, where c is the convolution of a and b. It is found modulo three or
//! four primes and then carried, in O(n·log n) for n limbs. Source: Pollard (1971).

use std::borrow::Cow;

use super::convolve::{self, Convolution, Observer};
use super::form::{self, Form};
use super::radix::{Product, Radix};
use super::shape::Shape;
use super::{carry, garner};
use crate::runtime::error::Result;
use crate::simd::backend::Backend;
use crate::simd::vector::{Job, Vector};

/// The value of each form at `operands`, which are limbs from the lowest up.
pub fn limb_forms(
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

/// The number of primes for a sum of `products` products of limbs: at least three.
pub fn primes(radix: Radix, products: f64) -> Option<usize> {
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
            form::transform_len(&operands, forms),
            3 * (operands.len() + forms.len()),
        );
        let fields = convolve::fields(primes, &shape)?;
        let job = Convolution {
            shape,
            fields,
            forms,
        };
        let mut results = Vec::new();
        job.run(operands, observer, &mut |spectra, buffers| {
            results = match job.fields.len() {
                3 => carry::products::<V, 3>(&shape, spectra, buffers, radix),
                _ => carry::products::<V, 4>(&shape, spectra, buffers, radix),
            }
        })?;
        Ok(results)
    }
}
