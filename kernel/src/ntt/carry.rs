//! From coefficients to limbs: Σ cᵢ·Rⁱ in radix R, in linear time.
//!
//! A coefficient comes as Garner's digits, c = Σ vₖ·Pₖ with Pₖ = p₀⋯pₖ₋₁. Each Pₖ is written in
//! *half-limbs*, digits in radix √R, so that every product of digits is exact in floats.
//!
//! Neighbouring coefficients are carried side by side, one in each lane. That works because the
//! carry out of a limb hardly depends on the carry into it; the rare rest is added one limb at a
//! time. The carry out of each row of a strip, its *spill*, is added to the limbs after it last.

use std::ops::Range;

use super::butterfly::fours;
use super::columns::Strip;
use super::convolve::{Sink, Spectra};
use super::field::PRIMES;
use super::garner;
use super::radix::{Product, Radix};
use super::shape::Shape;
use crate::simd::lanewise::Many;
use crate::simd::modulus::{Modulus, ROUNDER};
use crate::simd::vector::Vector;

/// The half-limbs in the product of the first i primes, in either radix.
const DIGITS: [usize; PRIMES.len()] = [0, 2, 4, 5];
/// The same after a product with [`PIECE`].
const SHIFTED_DIGITS: [usize; PRIMES.len()] = [0, 3, 4, 6];
/// A half-limb is cut here, so that the product of either piece with a half-limb is exact.
const PIECE: i128 = 1 << 16;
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
    let carriers = spectra.drain(&mut buffers, |strip| Carrier::<K> {
        shape,
        radix,
        places: &places,
        strip,
        spills: vec![[0.0; SPILL]; shape.rows],
    });
    let spills: Vec<_> = carriers.into_iter().map(|carrier| carrier.spills).collect();
    let spills = spills.chunks(shape.strips);
    buffers
        .into_iter()
        .zip(spills)
        .map(|(limbs, spills)| add_spills(shape, radix, limbs, spills))
        .collect()
}

/// A product P of primes in signed half-limbs, each at most half of the radix. Then the same for
/// P·[`PIECE`], with each divided by `PIECE`.
type Place<T> = [[T; WINDOW]; 2];

/// The products of the first i primes.
fn places(radix: Radix) -> [Place<f64>; PRIMES.len()] {
    let base = i128::from(radix.half());
    let times = |digits: [i128; WINDOW], factor: i128| {
        let mut carry = 0;
        digits.map(|digit| {
            let value = digit * factor + carry;
            carry = (value + base / 2).div_euclid(base);
            value - carry * base
        })
    };
    let mut digits = [0; WINDOW];
    digits[0] = 1;
    PRIMES.map(|prime| {
        let shifted = times(digits, PIECE).map(|digit| digit as f64 / PIECE as f64);
        let place = [digits.map(|digit| digit as f64), shifted];
        digits = times(digits, prime.into());
        place
    })
}

struct Carrier<'a, const K: usize> {
    shape: &'a Shape,
    radix: Radix,
    places: &'a [Place<f64>; PRIMES.len()],
    strip: Strip<'a, u64>,
    /// For each row, the half-limbs that are still to be added from the next column on.
    spills: Vec<[f64; SPILL]>,
}

impl<V: Vector, const K: usize> Sink<V> for Carrier<'_, K> {
    #[expect(clippy::needless_range_loop, reason = "they index a row of each prime")]
    fn take(&mut self, residues: &mut [Strip<'_, V>], tile: Range<usize>) {
        let (radix, half, columns) = (self.radix, self.radix.half(), self.shape.columns);
        let residues: &mut [_; K] = residues.try_into().expect("one strip for each prime");
        V::enter(
            #[inline(always)]
            || {
                let base = Modulus::new(half);
                let mut places = [[[V::zeroed(); WINDOW]; 2]; K];
                for (vectors, digits) in places.iter_mut().zip(self.places) {
                    for (vector, &digit) in vectors
                        .as_flattened_mut()
                        .iter_mut()
                        .zip(digits.as_flattened())
                    {
                        *vector = V::splat(digit);
                    }
                }
                for (row, (words, spill)) in self.strip.iter_mut().zip(&mut self.spills).enumerate()
                {
                    let words = &mut words[tile.start * V::LANES..tile.end * V::LANES];
                    let mut values = residues
                        .each_mut()
                        .map(|strip| &mut strip[row][tile.clone()]);
                    // In a single loop, the chain of dependent instructions would be too long for
                    // the CPU to overlap two iterations.
                    garner::digits(&mut values);
                    let mut before = [V::zeroed(); SPILL];
                    (0..SPILL).for_each(|j| before[j] = V::splat(spill[j]));
                    for i in 0..tile.len() {
                        V::prefetch(words.as_ptr().wrapping_add(2 * columns + i * V::LANES));
                        let digits = std::array::from_fn(|k| values[k][i]);
                        (values[0][i], values[1][i]) =
                            half_limbs(base, &places, digits, &mut before);
                    }
                    let (mut carries, mut any_left) = (V::zeroed(), V::zeroed());
                    let [lows, highs, ..] = &mut values[..] else {
                        return;
                    };
                    let halves = fours(lows).iter_mut().zip(fours(highs));
                    for (words, (lows, highs)) in words.chunks_exact_mut(4 * V::LANES).zip(halves) {
                        let [low, high, left] =
                            limbs(base.many(), Many(*lows), Many(*highs), &mut carries);
                        for i in 0..4 {
                            V::store_halves(low.0[i], high.0[i], half, &mut words[i * V::LANES..]);
                            any_left = left.0[i].mul_add(left.0[i], any_left);
                        }
                        Many(*lows) = left;
                    }
                    *spill = before.map(|vector| vector.lanes()[V::LANES - 1]);
                    spill[0] += carries.lanes()[V::LANES - 1];
                    if any_left
                        .lanes()
                        .iter()
                        .fold(0, |bits, lane| bits | lane.to_bits())
                        != 0
                    {
                        spill[0] += add_carries(radix, words, bytemuck::cast_slice(lows));
                    }
                }
            },
        );
    }
}

/// The sums of the low and of the high half-limbs that reach the limb of each coefficient, which is
/// given by its Garner `digits`. The last lanes of `spill` hold what earlier coefficients add.
///
/// Each digit but v₀ is cut into three pieces, at the half-limb and at [`PIECE`]. With these primes,
/// all their products and sums stay below 3p, and so below 2⁵¹.
#[inline(always)]
fn half_limbs<V: Vector, const K: usize>(
    base: Modulus<V>,
    places: &[Place<V>; K],
    digits: [V; K],
    spill: &mut [V; SPILL],
) -> (V, V) {
    // The compiler drops an addition of −0.0, but not one of +0.0.
    let mut window = [V::splat(-0.0); WINDOW];
    window[0] = digits[0];
    for k in 1..K {
        let (top, rest) = base.div_rem_nearest(digits[k]);
        let rounder = V::splat(ROUNDER * PIECE as f64);
        let middle = (rest + rounder) - rounder;
        let (low, [place, shifted]) = (rest - middle, &places[k]);
        for j in 0..DIGITS[k] {
            window[j] = low.mul_add(place[j], window[j]);
            window[j + 1] = top.mul_add(place[j], window[j + 1]);
        }
        for j in 0..SHIFTED_DIGITS[k] {
            window[j] = middle.mul_add(shifted[j], window[j]);
        }
    }
    for j in (0..DIGITS[K - 1] - 1).rev() {
        window[j] = window[j] + window[j + 2].after(spill[j]);
        spill[j] = window[j + 2];
    }
    (window[0], window[1])
}

/// The two halves of each limb, and a carry that is left to add to the next: −1, 1, or nearly
/// always 0. The last lane of `carries` holds the carry from the limb before.
#[inline(always)]
fn limbs<V: Vector>(
    base: Modulus<Many<V, 4>>,
    low: Many<V, 4>,
    high: Many<V, 4>,
    carries: &mut V,
) -> [Many<V, 4>; 3] {
    let (Many([a, b, c, d]), high) = base.div_rem_pair(high, low);
    let moved = Many([a.after(*carries), b.after(a), c.after(b), d.after(c)]);
    let (middle, low) = base.div_rem_floor(low + moved);
    let (left, high) = base.div_rem_floor(high + middle);
    *carries = d;
    [low, high, left]
}

/// Adds each of `carries` to the limb after its own, and returns the carry out of the last.
#[cold]
fn add_carries(radix: Radix, limbs: &mut [u64], carries: &[f64]) -> f64 {
    let add = |carry, (limb, &own)| radix.ripple(limb, carry) + i128::from(own as i8);
    limbs.chunks_mut(1).zip(carries).fold(0, add) as f64
}

/// Adds the spills of each strip to the limbs that follow it, from the lowest up.
fn add_spills(
    shape: &Shape,
    radix: Radix,
    mut limbs: Vec<u64>,
    spills: &[Vec<[f64; SPILL]>],
) -> Product {
    let (span, half) = (shape.columns / shape.strips, i128::from(radix.half()));
    let mut carry = 0;
    for (i, segment) in limbs[span..].chunks_mut(span).enumerate() {
        let spill = spills[i % shape.strips][i / shape.strips];
        let [a, b, c, d] = spill.map(|digit| i128::from(digit as i64));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sums_of_half_limbs_are_exact() {
        for radix in [Radix::Decimal, Radix::Binary] {
            let (half, prime) = (radix.half() as f64, PRIMES[0] as f64);
            let mut sums = [2.0 * prime, 0.0];
            for (k, [place, shifted]) in places(radix).iter().enumerate().skip(1) {
                let mut rest = place[DIGITS[k]..]
                    .iter()
                    .chain(&shifted[SHIFTED_DIGITS[k]..]);
                assert!(rest.all(|&digit| digit == 0.0));
                for j in 0..WINDOW {
                    sums[j % 2] += 0.51 * (place[j].abs() * PIECE as f64 + shifted[j].abs() * half);
                    sums[1 - j % 2] += place[j].abs() * 0.85 * prime / half;
                }
            }
            assert!(sums.iter().all(|&sum| sum < 3.0 * prime), "{sums:?}");
        }
    }
}
