//! Sums of products of polynomials, modulo a word m, in O(n·log n) for n coefficients.
//!
//! If m has the roots of unity, the transform is made modulo m. Otherwise the integer coefficients
//! are found modulo up to four primes, and reduced from Garner's digits as Σ vₖ·(p₀⋯pₖ₋₁ mod m).
//! Source: Pollard (1971).

use std::ops::Range;

use super::columns::Strip;
use super::convolve::{self, Convolution, Observer, Sink, Spectra};
use super::field::{self, Field, PRIMES};
use super::form::{self, Form};
use super::garner::{self, Garner};
use super::shape::Shape;
use crate::runtime::error::Result;
use crate::simd::backend::Backend;
use crate::simd::modulus::{MAX_MODULUS, Modulus};
use crate::simd::vector::{Job, Vector};

/// The value of each form at `operands`, which are coefficients in `0..modulus` from the constant
/// term up.
pub(crate) fn residue_forms(
    backend: Backend,
    modulus: u128,
    operands: &[&[u64]],
    forms: &[Form],
    observer: Observer<'_>,
) -> Result<Vec<Vec<u64>>> {
    backend.run(ResidueForms {
        modulus,
        operands,
        forms,
        observer,
    })
}

struct ResidueForms<'a> {
    modulus: u128,
    operands: &'a [&'a [u64]],
    forms: &'a [Form],
    observer: Observer<'a>,
}

impl Job for ResidueForms<'_> {
    type Output = Result<Vec<Vec<u64>>>;

    fn run<V: Vector>(self) -> Self::Output {
        let Self {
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
                1 => polynomials::<V, 1>(&job, spectra, buffers, modulus),
                2 => polynomials::<V, 2>(&job, spectra, buffers, modulus),
                3 => polynomials::<V, 3>(&job, spectra, buffers, modulus),
                _ => polynomials::<V, 4>(&job, spectra, buffers, modulus),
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
    modulus: u128,
) -> Vec<Vec<u64>> {
    let mut places = [u64::from(modulus > 1); K];
    for k in 1..K {
        places[k] = (u128::from(places[k - 1]) * u128::from(PRIMES[k - 1]) % modulus) as u64;
    }
    spectra.drain(&mut buffers, |strip| Reducer {
        first_prime: job.fields[0].prime,
        modulus,
        places,
        strip,
    });
    buffers
}

struct Reducer<'a, const K: usize> {
    first_prime: u64,
    modulus: u128,
    /// The products of the first k primes, reduced.
    places: [u64; K],
    strip: Strip<'a, u64>,
}

impl<V: Vector, const K: usize> Sink<V> for Reducer<'_, K> {
    fn take(&mut self, residues: &mut [Strip<'_, V>], tile: Range<usize>) {
        let modulus = self.modulus;
        let narrow = modulus.min(MAX_MODULUS.into()) as u64;
        V::enter(
            #[inline(always)]
            || {
                let m = Modulus::new(narrow);
                let places = self
                    .places
                    .map(|place| field::tight(place.min(narrow), narrow));
                let garner = Garner::<V, K>::new(self.first_prime);
                for (row, words) in self.strip.iter_mut().enumerate() {
                    let values: [&[V]; K] =
                        std::array::from_fn(|k| &residues[k][row][tile.clone()]);
                    let words = words[tile.start * V::LANES..].chunks_exact_mut(V::LANES);
                    for (i, words) in words.take(tile.len()).enumerate() {
                        let digits = garner.digits(std::array::from_fn(|k| values[k][i]));
                        if modulus > MAX_MODULUS.into() {
                            combine_wide(&digits, &self.places, modulus, words);
                            continue;
                        }
                        // The sum stays below (2 + 3·0.6)·MAX_MODULUS, as `div_rem_floor` needs.
                        let mut sum = digits[0];
                        for k in 1..K {
                            sum = sum + m.mul(digits[k], V::splat(places[k]));
                        }
                        V::store_halves(m.div_rem_floor(sum).1, V::zeroed(), 1, words);
                    }
                }
            },
        );
    }
}

/// Σ digit · place for each lane, for a modulus above [`MAX_MODULUS`].
#[inline(always)]
fn combine_wide<V: Vector>(digits: &[V], places: &[u64], modulus: u128, words: &mut [u64]) {
    for (lane, word) in words.iter_mut().enumerate() {
        // This multiple of the modulus keeps the sum positive, whatever the digits.
        let mut sum = (modulus as i128) << 52;
        for (digit, &place) in digits.iter().zip(places) {
            sum += i128::from(digit.lanes()[lane] as i64) * i128::from(place);
        }
        *word = match modulus.is_power_of_two() {
            true => sum as u128 & (modulus - 1),
            false => sum as u128 % modulus,
        } as u64;
    }
}
