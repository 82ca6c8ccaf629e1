//! The self-initialising quadratic sieve (Pomerance 1982, Contini 1997).
//!
//! For b² ≡ n mod a, (ax + b)² ≡ a·g(x) mod n with g(x) = ((ax + b)² − n)/a, which is near √n. A
//! sieve finds the x where g has only small prime factors, linear algebra multiplies some of these
//! to a square, and from u² ≡ v² follows the divisor gcd(u − v, n).
//! The time is about exp(√(ln n·ln ln n)), whatever the size of the factors.

use std::collections::{BTreeSet, HashMap, HashSet};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::relations::{Relation, divisor_from_squares};
use crate::integer::primes::{primes_below, square_root};
use crate::ring::{Residues, WordResidues};
use crate::runtime::cost::WORD_OP;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::runtime::threads;

/// The sizes in bits that the sieve takes. Below them the curves are as fast.
const BITS: std::ops::RangeInclusive<u64> = 100..=200;
/// x runs over this many values around 0, a byte for each.
const WIDTH: usize = 1 << 16;
/// The smallest primes cost the most to sieve with and add the least, so they are skipped.
const SKIPPED_PRIMES: usize = 20;
/// A relation may hold one prime up to this multiple of the largest in the base.
const LARGE_PRIME_RATIO: u64 = 100;
/// Each relation beyond the size of the base halves the chance of finding no divisor.
const SPARE_RELATIONS: usize = 48;
/// Leading coefficients that are tried together, on all threads.
const BATCH: usize = 4;

/// The usual time for `n`, if it has a size that the sieve takes.
pub(super) fn seconds(n: &BigUint) -> Option<f64> {
    let doublings = (n.bits() as f64 - 180.0) / 10.0;
    BITS.contains(&n.bits())
        .then(|| WORD_OP * (1e7 + 9e8 * libm::exp2(doublings)))
}

/// A proper divisor of a composite `n` that is no perfect power.
pub(super) fn divisor(n: &BigUint, fuel: &mut Fuel) -> Result<Option<BigUint>> {
    let base = FactorBase::new(n);
    let (mut complete, mut partial) = (Vec::new(), HashMap::<u64, Relation>::new());
    let mut choices = base.leading_coefficients();
    while complete.len() < base.primes.len() + SPARE_RELATIONS {
        let batch: Vec<Vec<usize>> = choices.by_ref().take(BATCH).collect();
        let polynomials: usize = batch.iter().map(|factors| 1 << (factors.len() - 1)).sum();
        let seconds = polynomials as f64 * WORD_OP * (70_000 + 15 * base.primes.len()) as f64;
        if batch.is_empty() || !fuel.affords(seconds)? {
            return Ok(None);
        }
        let found = threads::map(&batch, |factors| base.relations(factors));
        for (relation, large) in found.into_iter().flatten() {
            if large == 1 {
                complete.push(relation);
            } else if let Some(partner) = partial.get(&large) {
                complete.push(relation.joined(partner, large));
            } else {
                partial.insert(large, relation);
            }
        }
    }
    Ok(divisor_from_squares(n, &base.primes, &complete))
}

/// The primes that can divide a value of g.
struct FactorBase {
    /// The number, times a small multiplier that makes it a square modulo many small primes.
    n: BigInt,
    primes: Vec<u32>,
    /// A square root of `n` modulo each prime.
    roots: Vec<u32>,
}

impl FactorBase {
    fn new(n: &BigUint) -> Self {
        let size = (2600.0 * libm::exp2((n.bits() as f64 - 180.0) / 20.0)) as usize;
        let n = n * multiplier(n);
        let with_root = |p: u64| Some((p as u32, square_root(residue(&n, p), p)? as u32));
        let candidates = primes_below(32 * size).into_iter();
        let (primes, roots) = candidates.filter_map(with_root).take(size).unzip();
        let n = n.into();
        Self { n, primes, roots }
    }

    /// Distinct sets of primes, by their indices, each with a product a near √(8n)/[`WIDTH`], which
    /// keeps g smallest.
    fn leading_coefficients(&self) -> impl Iterator<Item = Vec<usize>> {
        let target = (8.0 * self.n.to_f64().unwrap_or(f64::MAX)).sqrt() / WIDTH as f64;
        let index_of = |value: f64| self.primes.partition_point(|&p| f64::from(p) < value);
        let largest = f64::from(self.primes[self.primes.len() / 2]).min(2500.0);
        let count = (libm::log2(target) / libm::log2(largest)).ceil();
        let middle = index_of(libm::pow(target, 1.0 / count));
        let mut rng = fastrand::Rng::with_seed(1);
        let draw = move |_| {
            let mut factors = BTreeSet::new();
            while factors.len() + 1 < count as usize {
                factors.insert(middle * 2 / 3 + rng.usize(..middle * 2 / 3));
            }
            let product: f64 = factors.iter().map(|&i| f64::from(self.primes[i])).product();
            let last = index_of(target / product);
            let usable = |&i: &usize| self.roots.get(i).is_some_and(|&root| root != 0);
            let fit = last > 0 && factors.insert(last) && factors.iter().all(usable);
            fit.then(|| Vec::from_iter(factors))
        };
        let mut seen = HashSet::new();
        let drawn = (0..1 << 20).filter_map(draw);
        drawn.filter(move |factors| seen.insert(factors.clone()))
    }

    /// The relations from every b for one a, each with its prime outside the base, or 1.
    fn relations(&self, factors: &[usize]) -> Vec<(Relation, u64)> {
        let mut family = Family::new(self, factors);
        let largest = self.primes.last().map_or(1, |&p| u64::from(p));
        let bound = largest * LARGE_PRIME_RATIO;
        // A value has up to √(n/8)·WIDTH in size. The slack is for the primes that are skipped.
        let slack = u64::from(bound.ilog2()) + 17;
        let threshold = (self.n.bits() / 2 + u64::from(WIDTH.ilog2()) - 1 - slack) as u8;
        let logarithm = |&p: &u32| libm::log2(f64::from(p)).round() as u8;
        let mut logarithms: Vec<u8> = self.primes.iter().map(logarithm).collect();
        factors.iter().for_each(|&i| logarithms[i] = 0);

        let mut found = Vec::new();
        let mut sums = vec![0u8; WIDTH];
        for polynomial in 0..1usize << (factors.len() - 1) {
            if polynomial > 0 {
                family.flip(&self.primes, polynomial.trailing_zeros() as usize);
            }
            // A sum that reaches the threshold sets its top bit.
            sums.fill(128 - threshold);
            for i in SKIPPED_PRIMES..self.primes.len() {
                let starts = family.starts.each_ref().map(|starts| starts[i] as usize);
                mark(&mut sums, starts, self.primes[i] as usize, logarithms[i]);
            }
            for (chunk, sums) in sums.chunks_exact(64).enumerate() {
                if sums.iter().fold(0, |all, sum| all | sum) >= 128 {
                    let places = (0..64).filter(|&i| sums[i] >= 128);
                    let values = places.map(|i| family.factored(self, (64 * chunk + i) as u32));
                    found.extend(values.flatten().filter(|&(_, large)| large < bound));
                }
            }
        }
        found
    }
}

/// Adds `logarithm` at each multiple of `p` past both starts.
#[inline(always)]
fn mark(sums: &mut [u8], [first, second]: [usize; 2], p: usize, logarithm: u8) {
    let (mut low, mut high) = (first.min(second), first.max(second));
    while high < sums.len() {
        sums[high] = sums[high].wrapping_add(logarithm);
        sums[low] = sums[low].wrapping_add(logarithm);
        (low, high) = (low + p, high + p);
    }
    if let Some(sum) = sums.get_mut(low) {
        *sum = sum.wrapping_add(logarithm);
    }
}

/// The polynomials of one a. Their b is a sum of ± one part for each prime of a, and the signs
/// follow a Gray code, so that moving the roots to the next polynomial is one addition a prime.
struct Family<'a> {
    factors: &'a [usize],
    a: BigInt,
    b: BigInt,
    /// Each part with its present sign.
    parts: Vec<BigInt>,
    /// 2·|part|/a modulo each prime.
    moves: Vec<Vec<u32>>,
    /// The two roots of g modulo each prime, as places in the sieve.
    starts: [Vec<u32>; 2],
}

impl<'a> Family<'a> {
    fn new(base: &FactorBase, factors: &'a [usize]) -> Self {
        let inverse = |value: &BigUint, p: u64| {
            let inverse = WordResidues::new(p).inverse(&residue(value, p));
            inverse.unwrap_or(0)
        };
        let a: BigUint = factors.iter().map(|&i| base.primes[i]).product();
        let part = |&i: &usize| {
            let q = u64::from(base.primes[i]);
            let others = &a / q;
            &others * (u64::from(base.roots[i]) * inverse(&others, q) % q)
        };
        let parts: Vec<BigUint> = factors.iter().map(part).collect();
        let b: BigUint = parts.iter().sum();
        let (mut moves, mut starts) = (vec![Vec::new(); parts.len()], [Vec::new(), Vec::new()]);
        for (&p, &root) in base.primes.iter().zip(&base.roots) {
            let (p, root) = (u64::from(p), u64::from(root));
            let (inverse, b) = (inverse(&a, p), residue(&b, p));
            for (moves, part) in moves.iter_mut().zip(&parts) {
                moves.push((2 * residue(part, p) * inverse % p) as u32);
            }
            for (starts, root) in starts.iter_mut().zip([root, p - root]) {
                starts.push((((root + p - b) * inverse + WIDTH as u64 / 2) % p) as u32);
            }
        }
        Self {
            factors,
            a: a.into(),
            b: b.into(),
            parts: parts.into_iter().map(BigInt::from).collect(),
            moves,
            starts,
        }
    }

    /// Changes the sign of one part of b.
    fn flip(&mut self, primes: &[u32], part: usize) {
        let rising = self.parts[part].is_positive();
        self.parts[part] *= -1;
        self.b += &self.parts[part] * 2;
        for starts in &mut self.starts {
            for ((start, &step), &p) in starts.iter_mut().zip(&self.moves[part]).zip(primes) {
                let moved = start.wrapping_add(if rising { step } else { p.wrapping_sub(step) });
                *start = moved.min(moved.wrapping_sub(p));
            }
        }
    }

    /// The relation at a `place` of the sieve, with the rest of its value if that fits a word.
    fn factored(&self, base: &FactorBase, place: u32) -> Option<(Relation, u64)> {
        let root = &self.a * (i64::from(place) - WIDTH as i64 / 2) + &self.b;
        let value = (&root * &root - &base.n).div_floor(&self.a);
        let mut rest = value.magnitude().to_u128().filter(|rest| !rest.is_zero())?;
        let mut primes = self.factors.to_vec();
        let hit = |&i: &usize| {
            let offset = place % base.primes[i];
            offset == self.starts[0][i] || offset == self.starts[1][i]
        };
        let hits = (0..base.primes.len()).filter(hit);
        for i in hits.chain(self.factors.iter().copied()) {
            while rest.is_multiple_of(base.primes[i].into()) {
                rest /= u128::from(base.primes[i]);
                primes.push(i);
            }
        }
        let relation = Relation {
            root: root.into_parts().1,
            negative: value.is_negative(),
            primes,
            cofactor: BigUint::one(),
        };
        Some((relation, rest.try_into().ok()?))
    }
}

/// The k for which small primes take the most bits off the values of k·n (Knuth and Schroeppel).
fn multiplier(n: &BigUint) -> u64 {
    let residues: Vec<(u64, u64)> = primes_below(300)
        .into_iter()
        .map(|p| (p, residue(n, if p == 2 { 8 } else { p })))
        .collect();
    let gain = |k: u64| {
        let share = |&(p, n): &(u64, u64)| {
            let exponent = match (p, k * n % 8) {
                (2, 1) => 2.0,
                (2, 5) => 1.0,
                (2, _) => 0.5,
                _ if k.is_multiple_of(p) => 1.0 / p as f64,
                _ => square_root(k * n % p, p).map_or(0.0, |_| 2.0 / (p - 1) as f64),
            };
            exponent * libm::log(p as f64)
        };
        residues.iter().map(share).sum::<f64>() - libm::log(k as f64) / 2.0
    };
    let square_free = (1..48).step_by(2).filter(|k| k % 9 != 0 && k % 25 != 0);
    let gains = square_free.map(|k| (gain(k), k));
    gains
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(1, |best| best.1)
}

fn residue(value: &BigUint, p: u64) -> u64 {
    (value % p).to_u64().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::super::tests::random_prime;
    use super::*;

    #[test]
    #[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
    fn balanced_products_are_split() {
        let mut rng = fastrand::Rng::with_seed(6);
        for bits in [50, 51, 53, 56, 60, 65, 70] {
            let [p, q] = [bits, bits + 1].map(|bits| random_prime(&mut rng, bits));
            let found = divisor(&(&p * &q), &mut Fuel::new("a test", 1.0)).unwrap();
            assert!(found == Some(p) || found == Some(q), "{bits}");
        }
    }
}
