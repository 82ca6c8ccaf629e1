//! Long integers modulo a word: Σ limbᵢ·(Bⁱ mod m) for the radix B, at one product a limb.

use crate::ring::{Exact, Ring, Semiring, WordResidues};
use crate::runtime::threads;

/// The products that are summed between two reductions.
const RUN_LEN: usize = 64;
/// The limbs in one thread's task.
const TASK_LEN: usize = 1 << 16;

/// The map from `R` onto the residues modulo a word.
pub(crate) struct Reducer<R> {
    ring: R,
    residues: WordResidues,
    /// Bⁱ mod m for i up to [`RUN_LEN`].
    places: [u64; RUN_LEN + 1],
}

impl<R: Exact> Reducer<R> {
    pub fn new(ring: &R, residues: WordResidues) -> Self {
        let mut places = [residues.one(); RUN_LEN + 1];
        places[1] = residues.reduce(u128::from(R::RADIX.largest()) + 1);
        for i in 2..=RUN_LEN {
            places[i] = residues.mul(&places[i / 2], &places[i - i / 2]);
        }
        Self {
            ring: ring.clone(),
            residues,
            places,
        }
    }

    pub fn residue(&self, a: &R::Element) -> u64 {
        let (residues, run_place) = (&self.residues, self.places[RUN_LEN]);
        let task = |limbs: &&[u64]| {
            let run = |limbs: &[u64]| residues.dot(limbs.iter().zip(&self.places));
            self.evaluate(limbs.chunks(RUN_LEN).map(run), run_place)
        };
        let (negative, limbs) = self.ring.limbs(a);
        let magnitude = if limbs.len() <= TASK_LEN {
            task(&&limbs[..])
        } else {
            let parts = threads::map(&limbs.chunks(TASK_LEN).collect::<Vec<_>>(), task);
            let squarings = (TASK_LEN / RUN_LEN).ilog2();
            let place = (0..squarings).fold(run_place, |x, _| residues.mul(&x, &x));
            self.evaluate(parts.into_iter(), place)
        };
        if negative {
            residues.neg(&magnitude)
        } else {
            magnitude
        }
    }

    /// The polynomial with these coefficients, from the constant term up, at `x`. Horner's rule would
    /// read the limbs in an order that the CPU does not prefetch.
    fn evaluate(&self, coefficients: impl Iterator<Item = u64>, x: u64) -> u64 {
        let (residues, mut place) = (&self.residues, x);
        let add = |sum: u64, coefficient: u64| {
            let term = u128::from(coefficient) * u128::from(place);
            place = residues.mul(&place, &x);
            residues.reduce(term + u128::from(sum))
        };
        coefficients.reduce(add).unwrap_or(0)
    }
}
