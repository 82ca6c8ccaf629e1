//! Sums of products of polynomials, modulo a word m, in O(n·log n) for n coefficients.
//!
//! If m has the roots of unity, the transform is made modulo m. Otherwise the integer coefficients
//! are found modulo up to four primes, and reduced from Garner's digits as Σ vₖ·(p₀⋯pₖ₋₁ mod m).
//! Source: Pollard (1971).

use std::ops::Range;

use super::columns::Strip;
use super::convolve::{self, Convolution, Observer, Sink, Spectra};
use super::field::{Field, PRIMES};
use super::form::{self, Form};
use super::garner;
use super::shape::Shape;
use crate::runtime::error::Result;
use crate::simd::vector::{Job, Vector};
use crate::simd::{self, Backend, Divisor};

/// The value of each form at `operands`, which are coefficients in `0..modulus` from the constant
/// term up.
pub fn residue_forms(
    backend: Backend,
    modulus: u128,
    operands: &[&[u64]],
    forms: &[Form],
    observer: Observer<'_>,
) -> Result<Vec<Vec<u64>>> {
    backend.run(ResidueForms {
        backend,
        modulus,
        operands,
        forms,
        observer,
    })
}

struct ResidueForms<'a> {
    backend: Backend,
    modulus: u128,
    operands: &'a [&'a [u64]],
    forms: &'a [Form],
    observer: Observer<'a>,
}

impl Job for ResidueForms<'_> {
    type Output = Result<Vec<Vec<u64>>>;

    fn run<V: Vector>(self) -> Self::Output {
        let Self {
            backend,
            modulus,
            operands,
            forms,
            observer,
        } = self;
        let shape = Shape::new::<V>(
            form::transform_len(operands, forms),
            2 * (operands.len() + forms.len()),
        );
        // A modulus with roots of its own, such as 998244353, needs no other prime.
        let fields = match Field::get(modulus as u64, shape.log_len(), shape.twiddles()) {
            Some(own) => vec![own],
            None => {
                let products = garner::products_per_coefficient(operands, forms);
                convolve::fields(
                    garner::primes_needed(products, (modulus - 1) as u64),
                    &shape,
                )?
            }
        };
        let job = Convolution {
            shape,
            fields,
            forms,
        };
        let borrowed = operands.iter().map(|&words| words.into()).collect();
        let mut results = Vec::new();
        job.run(borrowed, observer, &mut |spectra, buffers| {
            results = match job.fields.len() {
                1 => polynomials::<V, 1>(&job, spectra, buffers, (backend, modulus)),
                2 => polynomials::<V, 2>(&job, spectra, buffers, (backend, modulus)),
                3 => polynomials::<V, 3>(&job, spectra, buffers, (backend, modulus)),
                _ => polynomials::<V, 4>(&job, spectra, buffers, (backend, modulus)),
            }
        })?;
        for (result, form) in results.iter_mut().zip(forms) {
            result.truncate(form::len(form, |i| operands[i].len()));
        }
        Ok(results)
    }
}

fn polynomials<V: Vector, const K: usize>(
    job: &Convolution<'_>,
    spectra: Spectra<'_, V>,
    mut buffers: Vec<Vec<u64>>,
    (backend, modulus): (Backend, u128),
) -> Vec<Vec<u64>> {
    let mut places = [u64::from(modulus > 1); K];
    for k in 1..K {
        places[k] = (u128::from(places[k - 1]) * u128::from(PRIMES[k - 1]) % modulus) as u64;
    }
    spectra.drain(&mut buffers, |strip| Reducer {
        backend,
        is_own_prime: u128::from(job.fields[0].prime) == modulus && K == 1,
        modulus: Divisor::new(modulus as u64),
        places,
        strip,
    });
    buffers
}

struct Reducer<'a, const K: usize> {
    backend: Backend,
    /// Whether the transform was made modulo m itself.
    is_own_prime: bool,
    modulus: Divisor,
    /// The products of the first k primes, reduced.
    places: [u64; K],
    strip: Strip<'a, u64>,
}

impl<V: Vector, const K: usize> Sink<V> for Reducer<'_, K> {
    fn take(&mut self, residues: &mut [Strip<'_, V>], tile: Range<usize>) {
        let residues: &mut [_; K] = residues.try_into().expect("one strip for each prime");
        for (row, words) in self.strip.iter_mut().enumerate() {
            let mut values = residues
                .each_mut()
                .map(|strip| &mut strip[row][tile.clone()]);
            if !self.is_own_prime {
                V::enter(
                    #[inline(always)]
                    || garner::digits(&mut values),
                );
            }
            let summands: [_; K] =
                std::array::from_fn(|k| (self.places[k], bytemuck::cast_slice(values[k])));
            let words = &mut words[tile.start * V::LANES..tile.end * V::LANES];
            simd::combine(self.backend, &self.modulus, &summands, words);
        }
    }
}
