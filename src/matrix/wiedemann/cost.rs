//! The price of each route to the recurrence of an automaton.

use num_bigint::BigUint;

use super::krylov::Certificate;
use super::magnitudes::Magnitudes;
use crate::integer::crt::PRIME_BITS;
use crate::matrix::automaton::Automaton;
use crate::poly::gcd::gcd_mod_cost;
use crate::ring::{cost, residue_bits};
use crate::runtime::cost::{Cost, OWN_THREAD_FROM, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::threads;

/// The bounds on exact terms take in one more power of T for each so many terms, up to the most.
const TERMS_PER_POWER: usize = 64;
const MOST_POWERS: usize = 16;
/// The sum of a row takes as long as this many products, beyond its own.
const PRODUCTS_PER_ROW: f64 = 3.0;
/// If the whole search is past the budget, a short recurrence is still sought for so many terms,
/// and up to half as many as there are rows if those take at most so long.
const PROBE_TERMS: usize = 64;
const HOPEFUL_SECONDS: f64 = 4.0;

pub(super) fn subject(size: usize) -> String {
    format!("the recurrence of a matrix of {size} rows")
}

/// One search for a generating function.
pub(super) struct Wiedemann {
    /// The rows before the `automaton` was reduced.
    pub rows: usize,
    pub automaton: Automaton,
    /// No more terms than this are wanted.
    pub limit: usize,
}

/// A proven generating function modulo a prime.
pub(super) struct Image {
    /// The order + 1 coefficients of the denominator, and then the numerator.
    pub residues: Vec<u64>,
    pub order: usize,
    pub proof: Certificate,
    /// The terms that showed it.
    pub terms: usize,
}

impl Wiedemann {
    pub fn size(&self) -> usize {
        self.automaton.size()
    }

    /// The most terms that any route takes.
    pub fn most_terms(&self) -> usize {
        self.limit.min(2 * self.size())
    }

    pub fn magnitudes(&self) -> Magnitudes {
        let powers = self.most_terms() / TERMS_PER_POWER;
        let is_dense =
            self.automaton.rows.entries() > TERMS_PER_POWER * self.automaton.rows.count();
        Magnitudes::new(
            &self.automaton,
            if is_dense { 1 } else { powers.min(MOST_POWERS) },
        )
    }

    pub fn admit(&self, cost: Cost) -> Result<()> {
        cost.admit(|| subject(self.rows))
    }

    /// Admits `count` steps at the cost `so_far` while a short recurrence may yet show, and else
    /// the `whole` search.
    pub fn admit_steps(&self, count: usize, so_far: Cost, whole: Cost) -> Result<()> {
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
    pub fn modular_cost(&self, bits: u64, is_prime: bool, count: usize) -> Cost {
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
    pub fn walk_cost(&self, magnitudes: &Magnitudes, count: usize) -> Cost {
        let held = 4 * self.automaton.rows.count() + count;
        let bits = magnitudes.term(count / 2);
        cost::on_integers(bits, magnitudes.entry, self.products(count), held as f64)
    }

    /// The cost of `count` terms modulo primes of `bits` bits in all.
    pub fn primes_cost(&self, magnitudes: &Magnitudes, bits: f64, count: usize) -> Cost {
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
    pub fn longest_cost(&self, magnitudes: &Magnitudes) -> Cost {
        let margin = magnitudes.margin(self.size(), self.size());
        self.primes_cost(magnitudes, margin, 2 * self.size())
    }

    pub fn margin(&self, magnitudes: &Magnitudes, order: usize, proof: Certificate) -> f64 {
        let is_by_terms = proof == Certificate::EnoughTerms;
        magnitudes.margin(if is_by_terms { self.size() } else { 0 }, order)
    }

    /// The cost of the exact recurrence that has this `image`.
    pub fn lifting_cost(&self, magnitudes: &Magnitudes, image: &Image) -> Cost {
        let margin = self.margin(magnitudes, image.order, image.proof);
        self.primes_cost(magnitudes, margin, image.terms)
    }

    /// Wide residues are slow to invert, and the integers may well be smaller than they.
    pub fn prefers_integers(&self, modulus: &BigUint) -> bool {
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
    pub fn batch(&self, count: usize) -> usize {
        let each = self.modular_cost(64, true, count);
        let threads = || Some(threads::count()).filter(|&n| (each * n as f64).fits());
        let is_long = each.seconds >= OWN_THREAD_FROM;
        is_long.then(threads).flatten().unwrap_or(1)
    }
}
