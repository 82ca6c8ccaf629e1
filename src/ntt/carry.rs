//! From coefficients to limbs: Σ cᵢ·Rⁱ in radix R, in linear time.
//!
//! A coefficient comes as Garner's digits, c = Σ vₖ·Pₖ with Pₖ = p₀⋯pₖ₋₁. Each Pₖ is written in
//! *half-limbs*, digits in radix √R, so that every product of digits is exact in floats.
//!
//! The rows of a table are carried side by side, one in each lane. The carry out of each row of a
//! strip, its *spill*, is added to the limbs that follow it afterwards.

use super::convolve::{Sink, Spectra};
use super::field::PRIMES;
use super::radix::{Product, Radix};
use super::shape::Shape;
use crate::runtime::strip::Strip;
use crate::simd::modulus::Modulus;
use crate::simd::vector::{MAX_LANES, Vector, prefetch, rows_of, transposed};

/// The half-limbs in the product of the first i primes, in either radix.
const DIGITS: [usize; PRIMES.len()] = [0, 2, 4, 5];
/// The half-limbs that one coefficient reaches.
const WINDOW: usize = 6;
/// The half-limbs above a coefficient's own limb.
const SPILL: usize = WINDOW - 2;

/// The results in `radix`, for `K` primes.
pub(super) fn products<V: Vector, const K: usize>(
    shape: &Shape,
    spectra: Spectra<'_, V>,
    mut buffers: Vec<Vec<u64>>,
    radix: Radix,
) -> Vec<Product> {
    let places = places(radix);
    let carriers = spectra.drain(&mut buffers, |strip| Carrier::<V, K> {
        shape,
        radix,
        places: &places,
        strip,
        spills: vec![[V::zeroed(); SPILL]; shape.groups],
    });
    let spills: Vec<_> = carriers.into_iter().map(|carrier| carrier.spills).collect();
    let spills = spills.chunks(shape.columns / shape.strip_columns());
    buffers
        .into_iter()
        .zip(spills)
        .map(|(limbs, spills)| add_spills(shape, radix, limbs, spills))
        .collect()
}

/// The products of the first i primes, in signed digits of at most half of a half-limb.
fn places(radix: Radix) -> [[f64; WINDOW]; PRIMES.len()] {
    let base = i128::from(radix.half());
    let mut digits = [0; WINDOW];
    digits[0] = 1;
    PRIMES.map(|prime| {
        let (place, mut carry) = (digits.map(|digit: i128| digit as f64), 0);
        for digit in &mut digits {
            let value = *digit * i128::from(prime) + carry;
            carry = (value + base / 2).div_euclid(base);
            *digit = value - carry * base;
        }
        place
    })
}

struct Carrier<'a, V, const K: usize> {
    shape: &'a Shape,
    radix: Radix,
    places: &'a [[f64; WINDOW]; PRIMES.len()],
    strip: Strip<'a, u64>,
    /// For each group, what is still to be added from the next column on.
    spills: Vec<[V; SPILL]>,
}

impl<V: Vector, const K: usize> Sink<V> for Carrier<'_, V, K> {
    fn take(&mut self, column: usize, tiles: &[&[V]]) {
        let (width, span, half) = (
            self.shape.width,
            self.shape.tile_columns(),
            self.radix.half(),
        );
        V::enter(
            #[inline(always)]
            || {
                let base = Modulus::new(half);
                let mut places = [[V::zeroed(); WINDOW]; K];
                for (vectors, digits) in places.iter_mut().zip(self.places) {
                    for (vector, &digit) in vectors.iter_mut().zip(digits) {
                        *vector = V::splat(digit);
                    }
                }
                // At eight lanes these do not fit the registers, so they are zeroed only once.
                let mut squares = [[V::zeroed(); MAX_LANES]; K];
                let [mut low, mut high] = [[V::zeroed(); MAX_LANES]; 2];
                for (group, saved) in self.spills.iter_mut().enumerate() {
                    let (row, mut spill) = (group * V::LANES, *saved);
                    for ahead in (row + V::LANES..self.shape.rows).take(V::LANES) {
                        prefetch::<V, _>(&self.strip.row(ahead)[column..column + span]);
                    }
                    let mut rows = [Default::default(); K];
                    for k in 0..K {
                        rows[k] = rows_of(&tiles[k][row * width..], width);
                    }
                    #[expect(clippy::needless_range_loop, reason = "it indexes each row")]
                    for i in 0..width {
                        for k in 0..K {
                            squares[k] = transposed(|lane| rows[k][lane][i]);
                        }
                        for j in 0..V::LANES {
                            let mut digits = [V::zeroed(); K];
                            for k in 0..K {
                                digits[k] = squares[k][j];
                            }
                            (low[j], high[j]) = next_limb(base, &places, digits, &mut spill);
                        }
                        V::transpose(&mut low);
                        V::transpose(&mut high);
                        for lane in 0..V::LANES {
                            let words = &mut self.strip.row(row + lane)[column + i * V::LANES..];
                            V::store_halves(low[lane], high[lane], half, words);
                        }
                    }
                    *saved = spill;
                }
            },
        );
    }
}

/// Adds a coefficient, given by its Garner `digits`, to `spill`, and takes a limb off the bottom.
///
/// A half-limb sums v₀ and at most 1, 2 and 3 quotients from v₁, v₂ and v₃, each at most |vₖ|/2.
/// That is below 4p, and so below 2⁵¹.
#[inline(always)]
fn next_limb<V: Vector, const K: usize>(
    base: Modulus<V>,
    places: &[[V; WINDOW]; K],
    digits: [V; K],
    spill: &mut [V; SPILL],
) -> (V, V) {
    // The compiler drops an addition of −0.0, but not one of +0.0.
    let mut window = [V::splat(-0.0); WINDOW];
    window[0] = digits[0];
    for k in 1..K {
        for j in 0..DIGITS[k] {
            let (quotient, remainder) = base.div_rem_product(digits[k], places[k][j]);
            window[j] = window[j] + remainder;
            window[j + 1] = window[j + 1] + quotient;
        }
    }
    let (carry, low) = base.div_rem_floor(window[0] + spill[0]);
    let (carry, high) = base.div_rem_floor(window[1] + spill[1] + carry);
    *spill = [
        window[2] + spill[2] + carry,
        window[3] + spill[3],
        window[4],
        window[5],
    ];
    (low, high)
}

/// Adds the spills of each strip to the limbs that follow it, from the lowest up.
fn add_spills<V: Vector>(
    shape: &Shape,
    radix: Radix,
    mut limbs: Vec<u64>,
    spills: &[Vec<[V; SPILL]>],
) -> Product {
    let (span, half) = (shape.strip_columns(), i128::from(radix.half()));
    let mut carry = 0;
    for (i, segment) in limbs[span..].chunks_mut(span).enumerate() {
        let row = i / spills.len();
        let Some(spill) = spills[i % spills.len()].get(row / V::LANES) else {
            carry = radix.ripple(segment, carry);
            continue;
        };
        let [a, b, c, d] = spill
            .each_ref()
            .map(|digit| i128::from(digit.lanes()[row % V::LANES] as i64));
        carry = radix.ripple(&mut segment[..1], carry + a + b * half);
        carry = radix.ripple(&mut segment[1..], carry + c + d * half);
    }
    let negative = carry < 0;
    if negative {
        radix.complement(&mut limbs);
    }
    while limbs.pop_if(|top| *top == 0).is_some() {}
    Product { negative, limbs }
}
