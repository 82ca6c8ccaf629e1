//! Exact terms and generating functions, from their images modulo primes.
//!
//! Each prime takes one [Krylov](super::krylov) search. The images are joined by the Chinese
//! remainder theorem, until the primes exceed the result by the margin that
//! [`Magnitudes`] proves to be enough.

use num_bigint::BigInt;

use super::cost::{Image, Wiedemann};
use super::krylov::{Certificate, Found, Krylov};
use super::magnitudes::Magnitudes;
use crate::integer::crt::{self, IncrementalCrt, PRIME_BITS, fields};
use crate::integer::norms::height;
use crate::matrix::reduction::arranged;
use crate::poly;
use crate::poly::minimal::pade;
use crate::ring::{Integers, Ring, WordResidues};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::{progress, threads};

/// An image is taken for the true one, though its order is lower, once it has been outvoted by
/// this many primes.
const OUTVOTING_PRIMES: i64 = 4;

/// A numerator and a denominator.
pub(super) type Series = [Vec<BigInt>; 2];

impl Wiedemann {
    /// All terms that are wanted, which have fewer than `bits` bits. Only the vectors modulo one
    /// prime are held for each thread, however long the terms are.
    pub fn terms_through_primes(&self, bits: u64) -> Result<Vec<BigInt>> {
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
    pub fn first_image(&self, limit: usize, whole: Cost) -> Result<Option<(WordResidues, Image)>> {
        let field = fields().next().ok_or_else(crt::out_of_primes)?;
        let admit = |count| self.admit_steps(count, self.modular_cost(64, true, count), whole);
        Ok(self
            .image(&field, limit, &admit)?
            .map(|image| (field, image)))
    }

    /// Lifts the generating function from the primes that show the highest order. All but finitely
    /// many show the same.
    pub fn through_primes(
        &self,
        magnitudes: &Magnitudes,
        first: Option<(WordResidues, Image)>,
    ) -> Result<Series> {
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
                    transposed = (proof == Certificate::AnnihilatesLeft)
                        .then(|| arranged(&self.automaton.transposed()));
                }
                votes += 1;
                lift.push(&field, &image.residues);
                let margin = self.margin(magnitudes, order, proof);
                if lift.covers(height(lift.values()) + margin.ceil() as u64) {
                    let (denominator, numerator) = lift.values().split_at(order + 1);
                    let series = [numerator, denominator];
                    return Ok(series.map(|a| poly::trimmed(&Integers, a.to_vec())));
                }
            }
            progress::checkpoint()?;
            // Once the denominator looks final, a prime has only to confirm that it annihilates.
            let settled =
                kind.filter(|kind| kind.1 != Certificate::EnoughTerms && lift.is_settled());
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
