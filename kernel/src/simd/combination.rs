//! Σ placeₖ·xₖ modulo a word, for rows xₖ of integers in floats: the way from the digits or slices of
//! a product to its residues.
//!
//! It takes two products in lanes for each term, or one of words if the modulus is too wide for them.

use super::backend::{Backend, rounding};
use super::divisor::Divisor;
use super::lanewise::{Lanewise, Many};
use super::modulus::{MAX_MODULUS, Modulus, tight};
use super::vector::{Job, Vector};

/// A residue, and the row of integers that it multiplies. Modulo m, they are at most 2⁵³ and m·2⁵⁰.
pub type Summand<'a> = (u64, &'a [f64]);

/// Sets `words` to the residues of the sums of up to 64 `summands`.
pub fn combine(backend: Backend, modulus: &Divisor, summands: &[Summand], words: &mut [u64]) {
    let mut done = 0;
    if modulus.largest() < MAX_MODULUS {
        rounding::to_nearest(|| done = backend.run(InLanes(modulus.value, summands, words)));
    }
    // This multiple of the modulus outweighs any negative sum.
    let offset = (i128::from(modulus.largest()) + 1) << 60;
    for (i, word) in words.iter_mut().enumerate().skip(done) {
        let term = |&(place, row): &Summand| i128::from(row[i] as i64) * i128::from(place);
        *word = modulus.rem((offset + summands.iter().map(term).sum::<i128>()) as u128);
    }
}

struct InLanes<'a>(u64, &'a [Summand<'a>], &'a mut [u64]);

impl Job for InLanes<'_> {
    /// The words that are done: all that fill four vectors.
    type Output = usize;

    fn run<V: Vector>(self) -> usize {
        let (Self(modulus, summands, words), run) = (self, 4 * V::LANES);
        V::enter(
            #[inline(always)]
            || {
                let m = Modulus::<Many<V, 4>>::new(modulus);
                for (i, words) in words.chunks_exact_mut(run).enumerate() {
                    let mut sum = Many::splat(0.0);
                    for &(place, row) in summands {
                        let x = bytemuck::cast_slice(&row[i * run..][..run]);
                        // Three roundings move a quotient of 2⁵⁰ by less than a half.
                        let x = m.mul(Many(bytemuck::pod_read_unaligned(x)), Many::splat(1.0));
                        sum = m.reduce(sum) + m.mul(x, Many::splat(tight(place, modulus)));
                    }
                    let Many(residues) = m.div_rem_floor(sum).1;
                    for j in 0..4 {
                        V::store_halves(residues[j], V::zeroed(), 1, &mut words[j * V::LANES..]);
                    }
                }
            },
        );
        words.len() / run * run
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn combinations_match_plain_remainders_on_both_sides_of_the_lanes_limit() {
        let mut rng = fastrand::Rng::with_seed(1);
        let moduli = [1, 2, 7, 8, 9, 998_244_353, MAX_MODULUS, MAX_MODULUS + 1];
        for modulus in moduli
            .map(i128::from)
            .into_iter()
            .chain([(1 << 64) - 1, 1 << 64])
        {
            let most = (modulus << 50).min(1 << 53) as i64;
            let mut row = || [most, -most, rng.i64(-most..most)].map(|x| x as f64)[rng.usize(..3)];
            let rows = [(); 5].map(|()| [(); 70].map(|()| row()));
            let places = [
                0,
                1 % modulus,
                modulus / 2,
                modulus - 1,
                rng.i128(0..modulus),
            ];
            let term = |k: usize, i: usize| places[k] * rows[k][i] as i128;
            let sum = |i| (0..5).map(|k| term(k, i)).sum::<i128>().rem_euclid(modulus) as u64;
            let summands = Vec::from_iter((0..5).map(|k| (places[k] as u64, &rows[k][..])));
            for backend in Backend::available() {
                let mut words = [0; 70];
                combine(
                    backend,
                    &Divisor::new(modulus as u64),
                    &summands,
                    &mut words,
                );
                assert_eq!(words, std::array::from_fn(sum), "{backend:?} {modulus}");
            }
        }
    }
}
