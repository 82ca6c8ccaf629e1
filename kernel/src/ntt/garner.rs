//! The Chinese remainder theorem, and the bound that makes the kernel exact.
//!
//! y = v₀ + v₁p₀ + v₂p₀p₁ + …, where vᵢ = (…((rᵢ − v₀)/p₀ − v₁)/p₁ …) mod pᵢ for the residues rᵢ.
//! With k primes that is k(k − 1)/2 products for each coefficient. Source: Garner (1959).
//!
//! **The exactness bound.** Let P be the product of the primes in use. Garner's digits give some
//! y ≡ x (mod P) with |y| < 0.501·P. If |x| ≤ 0.49·P then |y − x| < P, so y = x, sign and all. A
//! coefficient x of a form is a sum, over its terms, of the weight times as many products of two
//! words as the shorter operand is long. So the kernel is exact whenever
//!
//! > Σ |weight| · min(lengths) · (largest word)² ≤ 0.49·P,
//!
//! and [`primes_needed`] picks the fewest primes for which that holds.

use super::butterfly::fours;
use super::field::{self, PRIMES};
use super::form::Form;
use crate::simd::lanewise::{Lanewise, Many};
use crate::simd::modulus::{Modulus, tight};
use crate::simd::vector::Vector;

/// `INVERSES[i][j]` is 1/pⱼ modulo pᵢ, for j < i.
const INVERSES: [[u64; PRIMES.len()]; PRIMES.len()] = {
    let mut table = [[0; PRIMES.len()]; PRIMES.len()];
    let mut cell = 0;
    while cell < PRIMES.len() * PRIMES.len() {
        let (i, j) = (cell / PRIMES.len(), cell % PRIMES.len());
        table[i][j] = field::power(PRIMES[j], PRIMES[i] - 2, PRIMES[i]);
        cell += 1;
    }
    table
};

/// Σ |weight| · min(lengths), for the heaviest form.
pub(super) fn products_per_coefficient(operands: &[impl AsRef<[u64]>], forms: &[Form]) -> f64 {
    let products = |form: &Form| -> f64 {
        let shorter = |left: usize, right: usize| {
            operands[left]
                .as_ref()
                .len()
                .min(operands[right].as_ref().len())
        };
        form.iter()
            .map(|t| f64::from(t.weight).abs() * shorter(t.left, t.right) as f64)
            .sum()
    };
    forms.iter().map(products).fold(0.0, f64::max)
}

/// The most products of words up to `largest` that a coefficient may sum, with `primes` primes.
pub fn capacity(primes: usize, largest: u64) -> f64 {
    // The gap between 0.49 and 0.499 is far above the rounding errors of both sides of the bound.
    0.49 * PRIMES[..primes].iter().map(|&p| p as f64).product::<f64>() / (largest as f64).powi(2)
}

/// The fewest primes that recover a sum of `products` products of words up to `largest`.
pub fn primes_needed(products: f64, largest: u64) -> Option<usize> {
    (1..=PRIMES.len()).find(|&primes| products <= capacity(primes, largest))
}

/// Turns `rows` of loose residues modulo the first `K` primes into the digits of
/// y = v₀ + v₁p₀ + v₂p₀p₁ + …. The top digit is tight. Of the others, digit 0 is loose and the rest
/// are below 0.84 of their prime.
#[inline(always)]
pub(super) fn digits<V: Vector, const K: usize>(rows: &mut [&mut [V]; K]) {
    let rows = rows.each_mut().map(|row| fours(row));
    for at in 0..rows[0].len() {
        let mut values: [_; K] = std::array::from_fn(|k| Many(rows[k][at]));
        // Written out, since the compiler leaves loops of this size rolled.
        divide_out(&mut values, 1, 0);
        divide_out(&mut values, 2, 0);
        divide_out(&mut values, 3, 0);
        divide_out(&mut values, 2, 1);
        divide_out(&mut values, 3, 1);
        divide_out(&mut values, 3, 2);
        values[K - 1] = Modulus::new(PRIMES[K - 1]).reduce(values[K - 1]);
        for k in 0..K {
            Many(rows[k][at]) = values[k];
        }
    }
}

/// vᵢ ← (vᵢ − vⱼ)/pⱼ modulo pᵢ, if prime i is in use.
#[inline(always)]
fn divide_out<V: Lanewise>(values: &mut [V], i: usize, j: usize) {
    if i < values.len() {
        let inverse = V::splat(tight(INVERSES[i][j], PRIMES[i]));
        values[i] = Modulus::new(PRIMES[i]).mul(values[i] - values[j], inverse);
    }
}
