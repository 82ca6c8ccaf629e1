//! Sums of products of polynomials, modulo a word m, in O(n·log n) for n coefficients.
//!
//! If m has the roots of unity, the transform is made modulo m. Otherwise the integer coefficients
//! are found modulo up to four primes, and reduced from Garner's digits as Σ vₖ·(p₀⋯pₖ₋₁ mod m).
//! Source: Pollard (1971).

use super::convolve::{self, Convolution, Observer, Sink, Spectra};
use super::field::{self, Field, PRIMES};
use super::form::{self, Form};
use super::garner;
use super::shape::Shape;
use crate::runtime::error::Result;
use crate::runtime::strip::Strip;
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
                1 => polynomials::<V, 1>(&shape, spectra, buffers, modulus),
                2 => polynomials::<V, 2>(&shape, spectra, buffers, modulus),
                3 => polynomials::<V, 3>(&shape, spectra, buffers, modulus),
                _ => polynomials::<V, 4>(&shape, spectra, buffers, modulus),
            }
        })?;
        for (result, form) in results.iter_mut().zip(forms) {
            result.truncate(form::len(form, |i| operands[i].len()));
        }
        Ok(results)
    }
}

fn polynomials<V: Vector, const K: usize>(
    shape: &Shape,
    spectra: Spectra<'_, V>,
    mut buffers: Vec<Vec<u64>>,
    modulus: u128,
) -> Vec<Vec<u64>> {
    let mut places = [u64::from(modulus > 1); K];
    for k in 1..K {
        places[k] = (u128::from(places[k - 1]) * u128::from(PRIMES[k - 1]) % modulus) as u64;
    }
    spectra.drain(&mut buffers, |strip| Reducer {
        shape,
        modulus,
        places,
        strip,
    });
    buffers
}

struct Reducer<'a, const K: usize> {
    shape: &'a Shape,
    modulus: u128,
    /// The products of the first k primes, reduced.
    places: [u64; K],
    strip: Strip<'a, u64>,
}

impl<V: Vector, const K: usize> Sink<V> for Reducer<'_, K> {
    fn take(&mut self, column: usize, tiles: &[&[V]]) {
        let (width, modulus) = (self.shape.width, self.modulus);
        let narrow = modulus.min(MAX_MODULUS.into()) as u64;
        V::enter(
            #[inline(always)]
            || {
                let m = Modulus::new(narrow);
                let places = self
                    .places
                    .map(|place| field::tight(place.min(narrow), narrow));
                for row in 0..self.shape.rows {
                    let words = self.strip.row(row)[column..].chunks_exact_mut(V::LANES);
                    for (i, words) in words.take(width).enumerate() {
                        let mut digits = [V::zeroed(); K];
                        for k in 0..K {
                            digits[k] = tiles[k][row * width + i];
                        }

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
