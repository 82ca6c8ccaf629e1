//! Wiedemann's algorithm: the generating function of left·Tⁿ·right from its first terms, modulo
//! any m or over the integers, and proven in each case.
//!
//! For r rows and w nonzero entries it takes O(r·w) products modulo m. Over the integers it takes
//! that for each of O(r) primes. (D. Wiedemann, "Solving sparse linear equations over finite
//! fields", 1986.)

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use super::bounds::hadamard_bits;
use super::charpoly::{characteristic, characteristic_mod, is_cheap_without_division};
use super::krylov::{Found, Krylov};
use super::representation::LinearRepresentation;
use super::sparse::SparseVector;
use crate::integer::crt;
use crate::integer::crt::{IncrementalCrt, PRIME_BITS, fields};
use crate::integer::norms::{height, log2_power_sum};
use crate::poly;
use crate::poly::minimal::{pade, reeds_sloane};
use crate::ring::{Integers, Residues, Ring, WordResidues, cost, residue_bits, with_residues};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::{progress, threads};

/// The sum of a row takes as long as this many products, beyond its own.
const PRODUCTS_PER_ROW: f64 = 6.0;
/// Before a walk of more than these seconds, [`PROBE_TERMS`] are searched for a short recurrence.
const PROBE_SECONDS: f64 = 0.1;
const PROBE_TERMS: usize = 64;
/// One exact product of the matrix and a vector costs less than those modulo this many primes.
const PRIMES_PER_EXACT_STEP: f64 = 32.0;
/// Primes of less work than this get a thread each. Longer ones share out their rows, so that they
/// can be cancelled, and hold one copy of the matrix.
const SHORT_PRIME_SECONDS: std::ops::Range<f64> = 2e-4..0.3;

/// A numerator and a denominator.
type Quotient = [Vec<BigInt>; 2];

/// A generating function for `sequence`, modulo `modulus` if there is one, that is right up to the
/// position `horizon` if there is one. The cost is admitted.
pub(crate) fn generating_function(
    sequence: &LinearRepresentation,
    modulus: Option<&BigUint>,
    horizon: Option<u64>,
) -> Result<Quotient> {
    let rows = sequence.matrix.size();
    Cost::memory(40.0 * sequence.matrix.weight() as f64).admit(|| subject(rows))?;
    let count = horizon.and_then(|last| last.checked_add(1)?.to_usize());
    let search = Search {
        rows,
        sequence: sequence.trimmed(),
        limit: count.unwrap_or(usize::MAX),
    };
    match modulus {
        _ if search.size() == 0 => Ok([vec![], vec![BigInt::one()]]),
        Some(modulus) if !search.prefers_integers(modulus) => {
            with_residues!(modulus, |ring| search.modulo(&ring))
        }
        _ => search.exactly(&Bounds::new(&search.sequence)),
    }
}

fn subject(size: usize) -> String {
    format!("the recurrence of a matrix of {size} rows")
}

/// Bounds in bits on what a representation over the integers can produce.
struct Bounds {
    entry: f64,
    /// On the sum of the magnitudes of `left`, times that of `right`.
    ends: f64,
    /// On what a product with T adds to a vector's largest entry.
    step: f64,
    hadamard: f64,
}

impl Bounds {
    fn new(sequence: &LinearRepresentation) -> Self {
        let rows = || sequence.matrix.rows.iter().map(SparseVector::values);
        let hollow = sequence
            .matrix
            .rows
            .iter()
            .enumerate()
            .map(|(i, row)| row.entries().all(|(j, _)| j != i));
        let total = |values| log2_power_sum(values, 1.0).max(0.0);
        Self {
            entry: rows().map(height).max().unwrap_or(0) as f64,
            ends: total(sequence.left.values()) + total(&sequence.right),
            step: rows().map(total).fold(0.0, f64::max),
            hadamard: hadamard_bits(rows().zip(hollow)),
        }
    }

    /// By how many bits the primes must exceed P and Q, of this `order`, to prove that P/Q is the
    /// series S, given that it is so modulo each prime.
    ///
    /// With S = P₀/Q₀ by Cramer's rule, it is enough that Q·P₀ − P·Q₀ is too small to be a nonzero
    /// multiple of the primes; or else that the first `size + order` terms of Q·S − P are.
    fn margin(&self, size: usize, order: usize) -> f64 {
        let terms = self.step * (size + order) as f64;
        self.hadamard.min(terms) + self.ends + libm::log2(order as f64 + 1.0) + 3.0
    }
}

struct Search {
    /// The rows before the `sequence` was trimmed.
    rows: usize,
    sequence: LinearRepresentation,
    /// No more terms than this are wanted.
    limit: usize,
}

impl Search {
    fn size(&self) -> usize {
        self.sequence.matrix.size()
    }

    fn admit(&self, cost: Cost) -> Result<()> {
        cost.admit(|| subject(self.rows))
    }

    /// The products in `count` steps.
    fn products(&self, count: usize) -> f64 {
        count as f64
            * (self.sequence.matrix.weight() as f64 + PRODUCTS_PER_ROW * self.size() as f64)
    }

    /// The cost of `count` terms and their minimal recurrence, modulo a number of `bits` bits.
    fn modular_cost(&self, bits: u64, count: usize) -> Cost {
        let (terms, held) = (count as f64, 1.5 * self.sequence.matrix.weight() as f64);
        let inverses = if count < self.limit { terms } else { 0.0 };
        let products = self.products(count) + terms * inverses;
        cost::on_residues(
            bits,
            products,
            inverses,
            held + 3.0 * self.size() as f64 + 8.0 * terms,
        )
    }

    /// The cost of `count` exact terms.
    fn walk_cost(&self, bounds: &Bounds, count: usize) -> Cost {
        cost::on_integers(
            bounds.ends + bounds.step * count as f64 / 2.0,
            bounds.entry,
            self.products(count),
            (4 * self.size() + count) as f64,
        )
    }

    /// The cost of the search through primes, if each takes `count` terms.
    fn primes_cost(&self, bounds: &Bounds, count: usize) -> Cost {
        let (order, each) = (count.min(2 * self.size()) / 2, self.modular_cost(64, count));
        let primes = (bounds.margin(self.size(), order) / PRIME_BITS).ceil();
        let words =
            self.sequence.matrix.weight() as f64 * bounds.entry / 64.0 + primes * count as f64;
        Cost {
            bytes: each.bytes * threads::count() as f64 + 16.0 * primes * count as f64,
            seconds: primes * (each.seconds + 4.0 * WORD_OP * words),
        }
    }

    /// Wide residues are slow to invert, and the integers may well be smaller than they.
    fn prefers_integers(&self, modulus: &BigUint) -> bool {
        let (bits, count) = (residue_bits(modulus), self.limit.min(2 * self.size()));
        let by_primes = || self.primes_cost(&Bounds::new(&self.sequence), count);
        bits > 64 && by_primes().seconds < self.modular_cost(bits, count).seconds
    }

    fn modulo<R: Residues>(&self, ring: &R) -> Result<Quotient> {
        let (size, bits) = (self.size(), ring.bits());
        let admit = |count| self.admit(self.modular_cost(bits, count));
        admit(0)?;
        let sequence = &self.sequence.embed(ring);
        let krylov = Krylov { ring, sequence };
        let quotient = if bits > 64 && self.limit > size && is_cheap_without_division(size, bits) {
            let monic = characteristic_mod(ring, &sequence.matrix.to_dense(ring))?;
            with_terms(ring, &krylov.terms(size)?, poly::reversed(&monic))?
        } else {
            let found = krylov.search(self.limit, reeds_sloane::minimal_denominator, admit)?;
            match found.denominator {
                Some(denominator) => with_terms(ring, &found.terms, denominator)?,
                None => [found.terms, Vec::new()],
            }
        };
        let lifted = |a: Vec<R::Element>| a.iter().map(|c| ring.lift(c).into()).collect();
        let [numerator, mut denominator]: Quotient = quotient.map(lifted);
        // Modulo 1, even the constant term is zero.
        denominator.resize(denominator.len().max(1), BigInt::one());
        Ok([numerator, denominator])
    }

    fn exactly(&self, bounds: &Bounds) -> Result<Quotient> {
        let size = self.size();
        if self.limit > size && is_cheap_without_division(size, bounds.entry as u64) {
            self.admit(self.walk_cost(bounds, size))?;
            let monic = characteristic(&self.sequence.matrix.to_dense(&Integers))?;
            return with_terms(
                &Integers,
                &self.exact().terms(size)?,
                poly::reversed(&monic),
            );
        }
        if self.limit <= 2 * self.rows {
            let walk = self.walk_cost(bounds, self.limit);
            let searched = self.primes_cost(bounds, 2 * size);
            if walk.seconds < PROBE_SECONDS
                || (walk.seconds < searched.seconds && !self.has_low_order()?)
            {
                self.admit(walk)?;
                return Ok([self.exact().terms(self.limit)?, vec![BigInt::one()]]);
            }
        }
        self.through_primes(bounds)
    }

    fn exact(&self) -> Krylov<'_, Integers> {
        let (ring, sequence) = (&Integers, &self.sequence);
        Krylov { ring, sequence }
    }

    fn search_modulo(
        &self,
        ring: &WordResidues,
        limit: usize,
        admit: &dyn Fn(usize) -> Result<()>,
    ) -> Result<Found<WordResidues>> {
        let sequence = &self.sequence.embed(ring);
        Krylov { ring, sequence }.search(limit, pade::minimal_denominator, admit)
    }

    fn has_low_order(&self) -> Result<bool> {
        let Some(field) = fields().next() else {
            return Ok(false);
        };
        let limit = PROBE_TERMS.min(self.limit);
        let found = self.search_modulo(&field, limit, &|_| Ok(()))?;
        Ok(found.denominator.is_some())
    }

    /// Lifts the generating function from the primes that show the highest order. That is the
    /// true order for all but finitely many, and no prime shows a higher one.
    fn through_primes(&self, bounds: &Bounds) -> Result<Quotient> {
        let (mut fields, mut batch) = (fields(), 1);
        let (mut lift, mut order) = (IncrementalCrt::new(1), 0);
        let mut first = true;
        loop {
            let primes: Vec<WordResidues> = fields.by_ref().take(batch).collect();
            let images = match primes[..] {
                [] => return Err(crt::out_of_primes()),
                [field] if std::mem::take(&mut first) => {
                    // A short recurrence is proven with few primes, whatever the bounds say.
                    let admit = |count| match count <= PROBE_TERMS {
                        true => self.admit(self.modular_cost(64, count)),
                        false => self.admit(self.primes_cost(bounds, count)),
                    };
                    vec![self.search_modulo(&field, usize::MAX, &admit)]
                }
                _ => threads::map(&primes, |field| {
                    self.search_modulo(field, usize::MAX, &|_| Ok(()))
                }),
            };
            for (field, found) in primes.iter().zip(images) {
                let Found {
                    terms,
                    denominator,
                    holds_for_states,
                } = found?;
                let mut residues = denominator.unwrap_or_default();
                if residues.len() > order + 1 {
                    order = residues.len() - 1;
                    lift = IncrementalCrt::new(2 * order + 1);
                } else if residues.len() <= order {
                    continue;
                }
                residues.extend(poly::mul_low(field, &residues, &terms, order)?);
                lift.push(field, &residues);

                let margin = bounds.margin(self.size(), order);
                let (denominator, numerator) = lift.values().split_at(order + 1);
                if lift.covers(height(lift.values()) + margin.ceil() as u64) {
                    return Ok(
                        [numerator, denominator].map(|a| poly::trimmed(&Integers, a.to_vec()))
                    );
                }
                if holds_for_states
                    && margin > PRIMES_PER_EXACT_STEP * PRIME_BITS
                    && lift.is_settled()
                {
                    self.admit(self.walk_cost(bounds, order) + self.walk_cost(bounds, order))?;
                    if self.exact().states_obey(denominator)? {
                        return with_terms(
                            &Integers,
                            &self.exact().terms(order)?,
                            denominator.to_vec(),
                        );
                    }
                }
                if !holds_for_states {
                    self.admit(self.primes_cost(bounds, terms.len()))?;
                }
                let is_short =
                    SHORT_PRIME_SECONDS.contains(&self.modular_cost(64, terms.len()).seconds);
                batch = if is_short { threads::count() } else { 1 };
            }
            progress::checkpoint()?;
        }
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::matrix::dense::Matrix;
    use crate::matrix::krylov::STRIDED_ROWS;
    use crate::poly::samples::random;
    use crate::sequence::source::{Scope, Source};

    fn system(
        size: usize,
        entry: impl FnMut(usize) -> BigInt,
        [left, right]: [Vec<BigInt>; 2],
    ) -> Arc<LinearRepresentation> {
        let matrix = Matrix::from_entries(size, (0..size * size).map(entry).collect());
        Arc::new(LinearRepresentation::new(matrix, left, right).unwrap())
    }

    /// Compares with plain iteration, far enough for Cayley–Hamilton to do the rest.
    fn assert_right(system: &Arc<LinearRepresentation>, scope: Scope<'_>) {
        let count = scope
            .horizon
            .map_or(2 * system.matrix.size() + 3, |last| last as usize + 1);
        let found = system
            .definition(scope)
            .unwrap()
            .naive(scope)
            .unwrap()
            .take(count);
        assert!(
            found.eq(system.naive(scope).unwrap().take(count)),
            "{system:?} {scope:?}"
        );
    }

    #[test]
    fn any_system_gets_a_true_recurrence_in_any_scope() {
        let mut rng = fastrand::Rng::with_seed(14);
        let words = [1u64, 2, 12, 1 << 20, 1_000_000_000, 998_244_353, u64::MAX].map(BigUint::from);
        let wide = [20, 30, 400].map(|digits| BigUint::from(10u8).pow(digits));
        for size in (1..14).flat_map(|size| [size; 8]).chain([30, 31]) {
            let bits = [1, 2, 2, 70, 1100][rng.usize(..if size < 8 { 5 } else { 4 })];
            let (sparsity, shape, factor) = (rng.u8(1..6), rng.u8(..4), rng.u8(1..3));
            let ends = [(); 2].map(|()| random(&mut rng, size - 1, 1));
            let values = random(&mut rng, size * size, bits);
            let entry = |i: usize| match shape {
                0 => &values[i] * u8::from(i / size < i % size),
                1 => &values[i / size] * &values[size + i % size] + u8::from(i / size == i % size),
                _ => &values[i] * factor * u8::from(rng.u8(..sparsity) == 0),
            };
            let system = system(size, entry, ends);
            for modulus in words.iter().chain(&wide).map(Some).chain([None]) {
                for horizon in [None, Some(rng.u64(..3 * size as u64))] {
                    assert_right(&system, Scope { modulus, horizon });
                }
            }
        }
    }

    #[test]
    fn a_dense_matrix_is_walked_in_strides() {
        let (mut rng, modulus) = (fastrand::Rng::with_seed(20), 1_000_000_000u64);
        for size in [STRIDED_ROWS - 1, STRIDED_ROWS] {
            let ends = [(); 2].map(|()| random(&mut rng, size - 1, 9));
            let dense = system(size, |_| rng.u32(..).into(), ends);
            for horizon in [None, Some(3 * size as u64 / 2)] {
                assert_right(
                    &dense,
                    Scope {
                        modulus: Some(&modulus.into()),
                        horizon,
                    },
                );
            }
        }
    }

    #[test]
    fn a_root_that_the_first_primes_hide_is_found() {
        let hidden: BigInt = fields()
            .take(3)
            .map(|field| BigInt::from(field.word()))
            .product();
        let ones = vec![BigInt::one(); 20];
        let entry = |i: usize| match i {
            0 => &hidden + 1,
            _ => BigInt::from(i.is_multiple_of(21)),
        };
        assert_right(
            &system(20, entry, [ones.clone(), ones.clone()]),
            Scope::default(),
        );
        let late =
            |i: usize| (if i == 1 { hidden.clone() } else { 1.into() }) * u8::from(i % 21 == 1);
        let [mut first, mut last] = [(); 2].map(|()| vec![BigInt::ZERO; 20]);
        (first[0], last[19]) = (1.into(), 1.into());
        assert_right(&system(20, late, [first, last]), Scope::default());
    }

    #[test]
    fn a_large_matrix_of_low_order_is_cheap() {
        let hasty = crate::Budget::new().with_max_time(Some(std::time::Duration::from_secs(1)));
        let ones = || [(); 2].map(|()| vec![BigInt::one(); 600]);
        let all_ones = system(600, |_| BigInt::one(), ones());
        for horizon in [None, Some(500)] {
            let found = hasty.run(|| {
                all_ones.definition(Scope {
                    modulus: None,
                    horizon,
                })
            });
            assert_eq!(found.unwrap().denominator, [1, -600].map(BigInt::from));
        }
        let mut rng = fastrand::Rng::with_seed(15);
        let dense = system(600, |_| rng.u8(..).into(), ones());
        let refused = hasty
            .run(|| dense.definition(Scope::default()))
            .unwrap_err();
        assert_eq!(refused.kind(), crate::ErrorKind::TimeLimit);
    }
}
