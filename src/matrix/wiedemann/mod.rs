//! Wiedemann's algorithm: the generating function of left·Tⁿ·right from its first terms, modulo
//! any m or over the integers, and proven in each case.
//!
//! For r rows and w nonzero entries it takes O(r·w) products modulo m, and as a rule O(d·w) if the
//! order d is far lower. Over the integers it takes that for each of O(r), or O(d),
//! primes. (D. Wiedemann, "Solving sparse linear equations over finite fields", 1986.)
//!
//! This file chooses the route. [`krylov`] works in one ring, and [`primes`] lifts to the integers.

mod cost;
mod krylov;
mod magnitudes;
mod primes;
#[cfg(test)]
mod tests;

use cost::{Wiedemann, subject};
use krylov::{Krylov, Minimal};
use magnitudes::Magnitudes;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};
use primes::Series;

use super::automaton::Automaton;
use super::charpoly::{characteristic, characteristic_mod, is_cheap_without_division};
use super::dense::Matrix;
use super::reduction::reduced;
use super::representation::LinearRepresentation;
use super::stepper::Stepper;
use crate::integer::crt::PRIME_BITS;
use crate::integer::primes::is_word_prime;
use crate::poly;
use crate::poly::minimal::{pade, reeds_sloane};
use crate::ring::{Integers, Residues, Ring, with_residues};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;

/// What the reduction of an automaton holds at its peak.
const BYTES_PER_EDGE: f64 = 40.0;
const BYTES_PER_STATE: f64 = 200.0;
/// States are merged if more terms than this are wanted.
const MERGING_TERMS: usize = 128;
/// Before a walk of more than these seconds, a short recurrence is sought.
const PROBE_SECONDS: f64 = 0.1;

/// [`of_automaton`] for a matrix that is written out.
pub(crate) fn generating_function(
    sequence: &LinearRepresentation,
    modulus: Option<&BigUint>,
    horizon: Option<u64>,
) -> Result<Series> {
    let bytes = BYTES_PER_EDGE * sequence.matrix.weight() as f64;
    Cost::memory(bytes).admit(|| subject(sequence.matrix.size()))?;
    of_automaton(&Automaton::from_representation(sequence), modulus, horizon)
}

/// A generating function for the sequence, modulo `modulus` if there is one, that is right up to
/// the position `horizon` if there is one. The cost is admitted.
pub(crate) fn of_automaton(
    automaton: &Automaton,
    modulus: Option<&BigUint>,
    horizon: Option<u64>,
) -> Result<Series> {
    let (rows, edges) = (automaton.size(), automaton.rows.entries() as f64);
    let bytes = BYTES_PER_EDGE * edges + BYTES_PER_STATE * rows as f64;
    Cost::memory(bytes).admit(|| subject(rows))?;
    let count = horizon.and_then(|last| last.checked_add(1)?.to_usize());
    let limit = count.unwrap_or(usize::MAX);
    let search = Wiedemann {
        rows,
        automaton: reduced(automaton, limit > MERGING_TERMS)?,
        limit,
    };
    match modulus {
        _ if search.size() == 0 => Ok([vec![], vec![BigInt::one()]]),
        Some(modulus) if !search.prefers_integers(modulus) => {
            with_residues!(modulus, |ring| search.modulo(&ring))
        }
        _ => search.exactly(&search.magnitudes()),
    }
}

impl Wiedemann {
    /// T, if its characteristic polynomial is best found without division.
    fn small_matrix<R: Ring>(&self, ring: &R, bits: u64) -> Option<Matrix<R::Element>> {
        let (size, automaton) = (self.size(), &self.automaton);
        (self.limit > size
            && !automaton.has_inner_states()
            && is_cheap_without_division(size, bits))
        .then(|| Matrix::from_entries(size, Stepper::new(ring, automaton).to_dense()))
    }

    fn modulo<R: Residues>(&self, ring: &R) -> Result<Series> {
        let bits = ring.bits();
        let is_prime = ring.modulus().to_u64().is_some_and(is_word_prime);
        let cost = |count| self.modular_cost(bits, is_prime, count);
        self.admit(cost(0))?;
        let krylov = Krylov::new(ring, &self.automaton);
        let small = (bits > 64).then(|| self.small_matrix(ring, bits));
        let series = if let Some(matrix) = small.flatten() {
            let monic = characteristic_mod(ring, &matrix)?;
            with_terms(ring, &krylov.terms(self.size())?, poly::reversed(&monic))?
        } else {
            let minimal: Minimal<R> = match is_prime {
                true => pade::minimal_denominator,
                false => reeds_sloane::minimal_denominator,
            };
            let admit = |count| self.admit_steps(count, cost(count), cost(self.most_terms()));
            let found = krylov.search(self.limit, minimal, &admit)?;
            match found.recurrence {
                Some((denominator, _)) => with_terms(ring, &found.terms, denominator)?,
                None => [found.terms, Vec::new()],
            }
        };
        let lifted = |a: Vec<R::Element>| a.iter().map(|c| ring.lift(c).into()).collect();
        let [numerator, mut denominator]: Series = series.map(lifted);
        // Modulo 1, even the constant term is zero.
        denominator.resize(denominator.len().max(1), BigInt::one());
        Ok([numerator, denominator])
    }

    fn exactly(&self, magnitudes: &Magnitudes) -> Result<Series> {
        let exact_terms = |count| Krylov::new(&Integers, &self.automaton).terms(count);
        if let Some(matrix) = self.small_matrix(&Integers, magnitudes.entry as u64) {
            self.admit(self.walk_cost(magnitudes, self.size()))?;
            let monic = characteristic(&matrix)?;
            return with_terms(
                &Integers,
                &exact_terms(self.size())?,
                poly::reversed(&monic),
            );
        }
        let longest = self.longest_cost(magnitudes);
        if self.limit > 2 * self.rows {
            let first = self.first_image(usize::MAX, longest)?;
            return self.through_primes(magnitudes, first);
        }
        let bits = magnitudes.term(self.limit - 1) + 2.0;
        let on_integers = self.walk_cost(magnitudes, self.limit);
        let by_primes = self.primes_cost(magnitudes, bits, self.limit);
        let walks_on_integers = on_integers.seconds < by_primes.seconds && on_integers.fits();
        let walk = if walks_on_integers {
            on_integers
        } else {
            by_primes
        };
        if walk.seconds >= PROBE_SECONDS {
            // The look for a recurrence adds at most an eighth to the walk.
            let share = bits / PRIME_BITS / 8.0;
            let first = match longest.seconds < walk.seconds {
                true => self.first_image(usize::MAX, longest)?,
                false => self.first_image((share * self.limit as f64) as usize, walk)?,
            };
            if (first.as_ref()).is_some_and(|(_, image)| {
                self.lifting_cost(magnitudes, image).seconds < walk.seconds
            }) {
                return self.through_primes(magnitudes, first);
            }
        }
        self.admit(walk)?;
        let terms = match walks_on_integers {
            true => exact_terms(self.limit)?,
            false => self.terms_through_primes(bits.ceil() as u64)?,
        };
        Ok([terms, vec![BigInt::one()]])
    }
}

/// The series with these first `terms`, for a `denominator` of order + 1 coefficients.
fn with_terms<R: Ring>(
    ring: &R,
    terms: &[R::Element],
    denominator: Vec<R::Element>,
) -> Result<[Vec<R::Element>; 2]> {
    let numerator = poly::mul_low(ring, terms, &denominator, denominator.len() - 1)?;
    Ok([numerator, denominator].map(|a| poly::trimmed(ring, a)))
}
