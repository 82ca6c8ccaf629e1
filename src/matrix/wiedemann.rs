//! Wiedemann's algorithm: the generating function of left·Tⁿ·right from its first terms, modulo
//! any m or over the integers, and proven in each case.
//!
//! For r rows and w nonzero entries it takes O(r·w) products modulo m, and as a rule O(d·w) if the
//! order d is far lower. Over the integers it takes that for each of O(r), or O(d), primes. (D. Wiedemann,
//! "Solving sparse linear equations over finite fields", 1986.)

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use super::automaton::Automaton;
use super::charpoly::{characteristic, characteristic_mod, is_cheap_without_division};
use super::dense::Matrix;
use super::krylov::{Found, Krylov, Minimal, Proof};
use super::magnitudes::Magnitudes;
use super::reduction::{arranged, reduced};
use super::representation::LinearRepresentation;
use super::stepper::Stepper;
use crate::integer::crt;
use crate::integer::crt::{IncrementalCrt, PRIME_BITS, fields};
use crate::integer::norms::height;
use crate::integer::primes::is_word_prime;
use crate::poly;
use crate::poly::gcd::gcd_mod_cost;
use crate::poly::minimal::{pade, reeds_sloane};
use crate::ring::{Integers, Residues, Ring, WordResidues, cost, residue_bits, with_residues};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::{progress, threads};

/// The sum of a row takes as long as this many products, beyond its own.
const PRODUCTS_PER_ROW: f64 = 3.0;
/// What the reduction of an automaton holds at its peak.
const BYTES_PER_EDGE: f64 = 40.0;
const BYTES_PER_STATE: f64 = 200.0;
/// States are merged if more terms than this are wanted.
const MERGING_TERMS: usize = 128;
/// The bounds on exact terms take in one more power of T for each so many terms, up to the most.
const TERMS_PER_POWER: usize = 64;
const MOST_POWERS: usize = 16;
/// Before a walk of more than these seconds, a short recurrence is sought.
const PROBE_SECONDS: f64 = 0.1;
/// If the whole search is past the budget, a short recurrence is still sought for so many terms,
/// and up to half as many as there are rows if those take at most so long.
const PROBE_TERMS: usize = 64;
const HOPEFUL_SECONDS: f64 = 4.0;
/// Primes of at least this much work get a thread each.
const THREADED_PRIME_SECONDS: f64 = 2e-4;
/// An image is taken for the true one, though its order is lower, once it has been outvoted by
/// this many primes.
const OUTVOTING_PRIMES: i64 = 4;

/// A numerator and a denominator.
type Quotient = [Vec<BigInt>; 2];

/// [`of_automaton`] for a matrix that is written out.
pub(crate) fn generating_function(
    sequence: &LinearRepresentation,
    modulus: Option<&BigUint>,
    horizon: Option<u64>,
) -> Result<Quotient> {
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
) -> Result<Quotient> {
    let (rows, edges) = (automaton.size(), automaton.rows.entries() as f64);
    let bytes = BYTES_PER_EDGE * edges + BYTES_PER_STATE * rows as f64;
    Cost::memory(bytes).admit(|| subject(rows))?;
    let count = horizon.and_then(|last| last.checked_add(1)?.to_usize());
    let limit = count.unwrap_or(usize::MAX);
    let search = Search {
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

fn subject(size: usize) -> String {
    format!("the recurrence of a matrix of {size} rows")
}

struct Search {
    /// The rows before the `automaton` was reduced.
    rows: usize,
    automaton: Automaton,
    /// No more terms than this are wanted.
    limit: usize,
}

/// A proven generating function modulo a prime.
struct Image {
    /// The order + 1 coefficients of the denominator, and then the numerator.
    residues: Vec<u64>,
    order: usize,
    proof: Proof,
    /// The terms that showed it.
    terms: usize,
}

/// The costs.
impl Search {
    fn size(&self) -> usize {
        self.automaton.size()
    }

    /// The most terms that any route takes.
    fn most_terms(&self) -> usize {
        self.limit.min(2 * self.size())
    }

    fn magnitudes(&self) -> Magnitudes {
        let powers = self.most_terms() / TERMS_PER_POWER;
        let is_dense =
            self.automaton.rows.entries() > TERMS_PER_POWER * self.automaton.rows.count();
        Magnitudes::new(
            &self.automaton,
            if is_dense { 1 } else { powers.min(MOST_POWERS) },
        )
    }

    fn admit(&self, cost: Cost) -> Result<()> {
        cost.admit(|| subject(self.rows))
    }

    /// Admits `count` steps at the cost `so_far` while a short recurrence may yet show, and else
    /// the `whole` search.
    fn admit_steps(&self, count: usize, so_far: Cost, whole: Cost) -> Result<()> {
        let is_hopeful = 2 * count <= self.size() && so_far.seconds <= HOPEFUL_SECONDS;
        match count <= PROBE_TERMS || is_hopeful {
            true => self
                .admit(so_far)
                .or_else(|refusal| self.admit(whole).and(Err(refusal))),
            false => self.admit(whole),
        }
    }

    /// The products in `count` steps.
    fn products(&self, count: usize) -> f64 {
        let rows = &self.automaton.rows;
        count as f64 * (rows.entries() as f64 + PRODUCTS_PER_ROW * rows.count() as f64)
    }

    /// The cost of `count` terms and their minimal recurrence, modulo a number of `bits` bits.
    fn modular_cost(&self, bits: u64, is_prime: bool, count: usize) -> Cost {
        let (rows, terms) = (&self.automaton.rows, count as f64);
        let held = (rows.entries() + 4 * rows.count()) as f64 + terms;
        let fit = match is_prime {
            _ if count >= self.limit => Cost::default(),
            true => gcd_mod_cost(count),
            false => cost::on_residues(bits, terms * terms, terms, 8.0 * terms),
        };
        cost::on_residues(bits, self.products(count), 0.0, held) + fit
    }

    /// The cost of `count` exact terms by steps on integers.
    fn walk_cost(&self, magnitudes: &Magnitudes, count: usize) -> Cost {
        let held = 4 * self.automaton.rows.count() + count;
        let bits = magnitudes.term(count / 2);
        cost::on_integers(bits, magnitudes.entry, self.products(count), held as f64)
    }

    /// The cost of `count` terms modulo primes of `bits` bits in all.
    fn primes_cost(&self, magnitudes: &Magnitudes, bits: f64, count: usize) -> Cost {
        let (primes, each) = (
            (bits / PRIME_BITS).ceil(),
            self.modular_cost(64, true, count),
        );
        let weights = self.automaton.rows.entries() as f64 * magnitudes.entry / 64.0;
        Cost {
            bytes: each.bytes + 16.0 * primes * count as f64,
            seconds: primes * (each.seconds + 4.0 * WORD_OP * (weights + primes * count as f64)),
        }
    }

    /// The cost of an exact recurrence that is as long as it can be.
    fn longest_cost(&self, magnitudes: &Magnitudes) -> Cost {
        let margin = magnitudes.margin(self.size(), self.size());
        self.primes_cost(magnitudes, margin, 2 * self.size())
    }

    fn margin(&self, magnitudes: &Magnitudes, order: usize, proof: Proof) -> f64 {
        let is_by_terms = proof == Proof::EnoughTerms;
        magnitudes.margin(if is_by_terms { self.size() } else { 0 }, order)
    }

    /// The cost of the exact recurrence that has this `image`.
    fn lifting_cost(&self, magnitudes: &Magnitudes, image: &Image) -> Cost {
        let margin = self.margin(magnitudes, image.order, image.proof);
        self.primes_cost(magnitudes, margin, image.terms)
    }

    /// Wide residues are slow to invert, and the integers may well be smaller than they.
    fn prefers_integers(&self, modulus: &BigUint) -> bool {
        let (bits, count) = (residue_bits(modulus), self.most_terms());
        let by_primes = || {
            let magnitudes = self.magnitudes();
            self.primes_cost(
                &magnitudes,
                magnitudes.margin(self.size(), count / 2),
                count,
            )
        };
        bits > 64 && by_primes().seconds < self.modular_cost(bits, false, count).seconds
    }

    /// How many primes are taken at once, if each takes `count` terms.
    fn batch(&self, count: usize) -> usize {
        let each = self.modular_cost(64, true, count);
        let threads = || Some(threads::count()).filter(|&n| (each * n as f64).fits());
        let is_long = each.seconds >= THREADED_PRIME_SECONDS;
        is_long.then(threads).flatten().unwrap_or(1)
    }
}

/// The routes.
impl Search {
    /// T, if its characteristic polynomial is best found without division.
    fn small_matrix<R: Ring>(&self, ring: &R, bits: u64) -> Option<Matrix<R::Element>> {
        let (size, automaton) = (self.size(), &self.automaton);
        (self.limit > size
            && !automaton.has_inner_states()
            && is_cheap_without_division(size, bits))
        .then(|| Matrix::from_entries(size, Stepper::new(ring, automaton).to_dense()))
    }

    fn modulo<R: Residues>(&self, ring: &R) -> Result<Quotient> {
        let bits = ring.bits();
        let is_prime = ring.modulus().to_u64().is_some_and(is_word_prime);
        let cost = |count| self.modular_cost(bits, is_prime, count);
        self.admit(cost(0))?;
        let krylov = Krylov::new(ring, &self.automaton);
        let small = (bits > 64).then(|| self.small_matrix(ring, bits));
        let quotient = if let Some(matrix) = small.flatten() {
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
        let [numerator, mut denominator]: Quotient = quotient.map(lifted);
        // Modulo 1, even the constant term is zero.
        denominator.resize(denominator.len().max(1), BigInt::one());
        Ok([numerator, denominator])
    }

    fn exactly(&self, magnitudes: &Magnitudes) -> Result<Quotient> {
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

    /// All terms that are wanted, which have fewer than `bits` bits. Only the vectors modulo one
    /// prime are held for each thread, however long the terms are.
    fn terms_through_primes(&self, bits: u64) -> Result<Vec<BigInt>> {
        let count = (bits as f64 / PRIME_BITS) as usize + 1;
        let primes: Vec<WordResidues> = fields().take(count).collect();
        let mut lift = IncrementalCrt::new(self.limit);
        for primes in primes.chunks(self.batch(self.limit)) {
            let terms = |field: &_| Krylov::new(field, &self.automaton).terms(self.limit);
            for (field, terms) in primes.iter().zip(threads::map(primes, terms)) {
                lift.push(field, &terms?);
            }
        }
        Ok(lift.into_values())
    }

    fn image(
        &self,
        field: &WordResidues,
        limit: usize,
        admit: &dyn Fn(usize) -> Result<()>,
    ) -> Result<Option<Image>> {
        let krylov = Krylov::new(field, &self.automaton);
        let Found { terms, recurrence } = krylov.search(limit, pade::minimal_denominator, admit)?;
        let image = recurrence.map(|(mut residues, proof)| {
            let order = residues.len() - 1;
            residues.extend(poly::mul_low(field, &residues, &terms, order)?);
            Ok(Image {
                residues,
                order,
                proof,
                terms: terms.len(),
            })
        });
        image.transpose()
    }

    /// The image modulo the first prime, if `limit` terms prove one, as a part of the `whole` work.
    fn first_image(&self, limit: usize, whole: Cost) -> Result<Option<(WordResidues, Image)>> {
        let field = fields().next().ok_or_else(crt::out_of_primes)?;
        let admit = |count| self.admit_steps(count, self.modular_cost(64, true, count), whole);
        Ok(self
            .image(&field, limit, &admit)?
            .map(|image| (field, image)))
    }

    /// Lifts the generating function from the primes that show the highest order. All but finitely
    /// many show the same.
    fn through_primes(
        &self,
        magnitudes: &Magnitudes,
        first: Option<(WordResidues, Image)>,
    ) -> Result<Quotient> {
        let (mut fields, mut images) = (fields().skip(1), Vec::from_iter(first));
        let (mut lift, mut votes, mut batch) = (IncrementalCrt::new(1), 0, 1);
        let (mut kind, mut transposed) = (None, None);
        loop {
            for (field, image) in images {
                let Image { order, proof, .. } = image;
                if kind != Some((order, proof)) {
                    votes -= 1;
                    if kind.is_some_and(|(highest, _)| order <= highest)
                        && votes > -OUTVOTING_PRIMES
                    {
                        continue;
                    }
                    self.admit(self.lifting_cost(magnitudes, &image))?;
                    (kind, votes) = (Some((order, proof)), 0);
                    (lift, batch) = (IncrementalCrt::new(2 * order + 1), self.batch(image.terms));
                    transposed = (proof == Proof::AnnihilatesLeft)
                        .then(|| arranged(&self.automaton.transposed()));
                }
                votes += 1;
                lift.push(&field, &image.residues);
                let margin = self.margin(magnitudes, order, proof);
                if lift.covers(height(lift.values()) + margin.ceil() as u64) {
                    let (denominator, numerator) = lift.values().split_at(order + 1);
                    let quotient = [numerator, denominator];
                    return Ok(quotient.map(|a| poly::trimmed(&Integers, a.to_vec())));
                }
            }
            progress::checkpoint()?;
            // Once the denominator looks final, a prime has only to confirm that it annihilates.
            let settled = kind.filter(|kind| kind.1 != Proof::EnoughTerms && lift.is_settled());
            let image = |field: &WordResidues| {
                if let Some((order, proof)) = settled
                    && let mut residues = field.embed_all(&lift.values()[..=order])
                    && let krylov =
                        Krylov::new(field, transposed.as_ref().unwrap_or(&self.automaton))
                    && let Some(numerator) = krylov.numerator(&residues)?
                {
                    residues.extend(numerator);
                    return Ok(Some(Image {
                        residues,
                        order,
                        proof,
                        terms: 2 * order,
                    }));
                }
                self.image(field, usize::MAX, &|_| Ok(()))
            };
            let primes: Vec<WordResidues> = fields.by_ref().take(batch).collect();
            images = Vec::new();
            for (field, image) in primes.iter().zip(threads::map(&primes, image)) {
                images.extend(image?.map(|image| (*field, image)));
            }
            if images.is_empty() {
                return Err(crt::out_of_primes());
            }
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
    use crate::matrix::krylov::STRIDED_ROWS;
    use crate::matrix::rows::LARGE;
    use crate::matrix::sparse::PRODUCTS_PER_TASK;
    use crate::poly::samples::random;
    use crate::sequence::source::{Definition, Scope, Source};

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

    /// Copies of a few states, so that many are equivalent, with some edges changed.
    fn automaton(rng: &mut fastrand::Rng) -> Automaton {
        let (kinds, inner_kinds, copies) = (rng.u32(1..7), rng.u32(..4), rng.u32(1..4));
        let weights = [1, 1, 1, 1, 2, -1, 2000, LARGE - 1, LARGE, i32::MIN];
        let (variety, mut triples) = (rng.usize(1..=weights.len()), Vec::new());
        for kind in 0..kinds + inner_kinds {
            let targets = if kind < kinds {
                kinds + inner_kinds
            } else {
                kind
            };
            for _ in 0..[1, 2, 3, 13][rng.usize(..4)] {
                let (target, weight) = (rng.u32(..targets), weights[rng.usize(..variety)]);
                for copy in 0..copies {
                    let weight = BigInt::from(weight) * u8::from(rng.u8(..40) > 0);
                    triples.push((
                        kind * copies + copy,
                        target * copies + rng.u32(..copies),
                        weight,
                    ));
                }
            }
        }
        let size = (kinds * copies) as usize;
        let right = (0..size).map(|i| (i / copies as usize % 3).pow(2) as i64 - 1);
        let (left, right) = (random(rng, size - 1, 1), right.map(BigInt::from).collect());
        let count = size + (inner_kinds * copies) as usize;
        Automaton::from_triples(count, triples.into_iter(), left, right).unwrap()
    }

    fn assert_expands_to(
        quotient: Quotient,
        automaton: &Automaton,
        modulus: Option<&BigUint>,
        count: usize,
    ) {
        let [numerator, denominator] = quotient;
        let found = Definition::with_numerator(numerator, denominator).step_naively(modulus);
        let expected = Arc::new(automaton.clone()).step_naively(modulus);
        assert!(
            found.take(count).eq(expected.take(count)),
            "{automaton:?} {modulus:?}"
        );
    }

    #[test]
    fn reduction_keeps_the_sequence_and_the_bounds_hold() {
        let mut rng = fastrand::Rng::with_seed(16);
        let moduli = [
            2,
            998_244_353,
            1 << 63,
            u128::from(u64::MAX),
            1 << 64,
            1 << 99,
        ]
        .map(BigUint::from);
        for _ in 0..150 {
            let automaton = automaton(&mut rng);
            let count = 2 * automaton.size() + 3;
            for modulus in [None, Some(&moduli[rng.usize(..moduli.len())])] {
                for horizon in [None, Some(count as u64 - 4)] {
                    let found = of_automaton(&automaton, modulus, horizon).unwrap();
                    assert_expands_to(found, &automaton, modulus, count - 3 * horizon.iter().len());
                }
            }
            let magnitudes = Magnitudes::new(&automaton, rng.usize(1..5));
            let written = Arc::new(automaton.to_representation().unwrap()).step_naively(None);
            let terms = Arc::new(automaton).step_naively(None).zip(written);
            for (position, (term, same)) in terms.take(count).enumerate() {
                assert_eq!(term, same);
                assert!(term.bits() as f64 <= magnitudes.term(position) + 1.0);
            }
        }
    }

    /// Without reduction, which would leave these too small to stop early.
    fn search(
        size: u32,
        edges: impl FnMut(u32) -> Vec<(u32, u32, i64)>,
        ends: [&dyn Fn(u32) -> u32; 2],
    ) -> Search {
        let triples = (0..size)
            .flat_map(edges)
            .map(|(i, j, weight)| (i, j, weight.into()));
        let [left, right] = ends.map(|end| (0..size).map(end).map(BigInt::from).collect());
        let automaton = Automaton::from_triples(size as usize, triples, left, right).unwrap();
        Search {
            rows: size as usize,
            automaton: arranged(&automaton),
            limit: usize::MAX,
        }
    }

    #[test]
    fn a_short_recurrence_is_proven_early_and_a_false_one_never() {
        let (mut rng, heavy) = (fastrand::Rng::with_seed(17), 1 << 40);
        let (uneven, ones) = (&|i: u32| i * i % 101, &|_| 1);
        let hidden = |class| move |i: u32| u32::from(i % 4 != class);
        let ring = |i| vec![(i, (i + 1) % 60, 1), (i, i, i64::from(i == 59))];
        for (search, proof) in [
            (
                search(
                    300,
                    |i| vec![(i, rng.u32(..300), heavy), (i, i / 2, 1)],
                    [uneven, ones],
                ),
                Proof::AnnihilatesRight,
            ),
            (
                search(
                    300,
                    |j| vec![(rng.u32(..300), j, heavy), (j / 2, j, 1)],
                    [ones, uneven],
                ),
                Proof::AnnihilatesLeft,
            ),
            // Each vector has a root that the other hides.
            (
                search(
                    300,
                    |i| vec![(i, i, heavy + i64::from(i % 4))],
                    [&hidden(0), &hidden(1)],
                ),
                Proof::AnnihilatesRight,
            ),
            // The terms are constant until the walks reach the loop.
            (
                search(60, ring, [&|i| u32::from(i == 0), ones]),
                Proof::EnoughTerms,
            ),
        ] {
            let (_, image) = search
                .first_image(usize::MAX, Cost::default())
                .unwrap()
                .unwrap();
            assert_eq!(image.proof, proof);
            assert_eq!(image.terms < search.size() / 4, proof != Proof::EnoughTerms);
            let exact = search.exactly(&search.magnitudes()).unwrap();
            assert_expands_to(exact, &search.automaton, None, 70);
            for modulus in [2u64, 12, 1_000_000_007] {
                let found = search.modulo(&WordResidues::new(modulus)).unwrap();
                assert_expands_to(found, &search.automaton, Some(&modulus.into()), 130);
            }
        }
    }

    #[test]
    fn a_large_graph_is_stepped_on_threads_and_through_primes() {
        let (mut rng, size) = (fastrand::Rng::with_seed(18), PRODUCTS_PER_TASK as u32 / 4);
        let edges = |i| {
            Vec::from_iter(
                (0..i % 20).map(|_| (i, rng.u32(..size), 1 - i64::from(i % 7 == 0) * (1 << 25))),
            )
        };
        let search = Search {
            limit: 5,
            ..search(size, edges, [&|_| 1, &|i| i])
        };
        let bits = search.magnitudes().term(4).ceil() as u64 + 2;
        let terms = crate::Budget::new()
            .with_threads(2)
            .run(|| search.terms_through_primes(bits));
        assert_expands_to([terms.unwrap(), vec![1.into()]], &search.automaton, None, 5);
    }
}
