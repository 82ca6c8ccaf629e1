//! The cyclotomic factors of a polynomial of high degree and few terms, one Φₖ at a time.
//!
//! A gcd would fill in the zeros. Here floats rule out nearly every k, and the rest are tested
//! exactly, on the terms alone (after Filaseta and Schinzel 2004). Degree n with t terms takes
//! O(n·t).

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::binomials::{INDEX_PER_DEGREE, binomials_of};
use crate::integer::primes::{is_word_prime, primes_below};
use crate::runtime::error::Result;
use crate::runtime::{progress, threads};

/// With more terms than this, or than the square root of the degree, a gcd is faster.
const MAX_TERMS: usize = 128;
/// A polynomial that is tiny at more roots of unity than this is left to the gcd.
const MAX_CANDIDATES: usize = 256;
/// Over 100 times what rounding can add to a sum of [`MAX_TERMS`], relative to their magnitudes.
const TOLERANCE: f64 = 1e-11;
/// The values of k in one thread's task, and the tasks between two chances to cancel.
const TASK_LEN: usize = 1 << 12;
const TASKS_PER_CHECKPOINT: usize = 32;

/// The pairs (k, m), by rising k, such that Φₖ divides `a` exactly m > 0 times. `None` if `a` has
/// too many terms, or terms too large, for this method.
pub(super) fn cyclotomic_factors(a: &[BigInt]) -> Result<Option<Vec<(usize, usize)>>> {
    let nonzero = a.iter().enumerate().filter(|(_, c)| !c.is_zero());
    let terms: Vec<(usize, &BigInt)> = nonzero.take(MAX_TERMS + 1).collect();
    if terms.len() > MAX_TERMS.min(a.len().isqrt()) || terms.iter().any(|(_, c)| c.bits() > 1000) {
        return Ok(None);
    }
    let floats: Vec<(usize, f64)> = terms
        .iter()
        .map(|&(e, c)| (e, c.to_f64().unwrap_or(0.0)))
        .collect();
    let noise = TOLERANCE * floats.iter().map(|(_, c)| c.abs()).sum::<f64>();
    let is_candidate = |&k: &usize| {
        let part = |wave: fn(f64) -> f64| {
            let each = floats
                .iter()
                .map(|&(e, c)| c * wave(TAU * (e % k) as f64 / k as f64));
            each.sum::<f64>().abs()
        };
        part(libm::cos) <= noise && part(libm::sin) <= noise
    };
    let mut candidates = Vec::new();
    for batch in indices_up_to_degree(a.len() - 1).chunks(TASK_LEN * TASKS_PER_CHECKPOINT) {
        progress::checkpoint()?;
        let sift = |task: &&[usize]| {
            task.iter()
                .copied()
                .filter(is_candidate)
                .collect::<Vec<_>>()
        };
        candidates.extend(threads::map(&batch.chunks(TASK_LEN).collect::<Vec<_>>(), sift).concat());
        if candidates.len() > MAX_CANDIDATES {
            return Ok(None);
        }
    }
    let counted = candidates.into_iter().map(|k| (k, multiplicity(&terms, k)));
    Ok(Some(counted.filter(|&(_, m)| m > 0).collect()))
}

/// The k with φ(k) ≤ `degree`, rising.
fn indices_up_to_degree(degree: usize) -> Vec<usize> {
    let mut totients: Vec<u32> = (0..=(INDEX_PER_DEGREE * degree) as u32).collect();
    for prime in primes_below(degree + 2) {
        let multiples = totients.iter_mut().step_by(prime as usize);
        multiples.for_each(|totient| *totient -= *totient / prime as u32);
    }
    (1..totients.len())
        .filter(|&k| totients[k] as usize <= degree)
        .collect()
}

/// The multiplicity of Φₖ in the sum a of `terms`: the least j for which Φₖ does not divide
/// (x·d/dx)ʲ a. It is less than the number of terms.
fn multiplicity(terms: &[(usize, &BigInt)], k: usize) -> usize {
    // The product of the x^(k/p) − 1, over the primes p of k, vanishes at exactly those k-th
    // roots of unity that are not primitive.
    let shifts = binomials_of(k)
        .into_keys()
        .filter(|&d| is_word_prime((k / d) as u64));
    let shifts: Vec<usize> = shifts.collect();
    let divides = |&j: &u32| {
        let mut folded: BTreeMap<usize, BigInt> = BTreeMap::new();
        for &(e, c) in terms {
            *folded.entry(e % k).or_default() += c * BigInt::from(e).pow(j);
        }
        for shift in &shifts {
            for (e, c) in folded.clone() {
                *folded.entry((e + shift) % k).or_default() -= c;
            }
        }
        folded.values().all(BigInt::is_zero)
    };
    (0..terms.len() as u32).take_while(divides).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly::cyclotomic;
    use crate::poly::samples::{integers, product};

    #[test]
    fn the_factors_are_those_that_gcds_find() {
        let mut rng = fastrand::Rng::with_seed(19);
        let mut compared = 0;
        for _ in 0..60 {
            let mut draw = |terms: usize| {
                let mut sparse = vec![0; rng.usize(20..200)];
                for _ in 1..terms {
                    let place = rng.usize(..sparse.len()) * rng.usize(..2);
                    sparse[place] = [-1, 1][rng.usize(..2)];
                }
                sparse.push(1);
                integers(&sparse)
            };
            let (repeated, other) = (draw(2), draw(4));
            let a = product(&[&repeated, &repeated, &other]);
            if let Some(factors) = cyclotomic_factors(&a).unwrap() {
                assert_eq!(factors, cyclotomic::split_by_gcds(&a).unwrap().factors);
                compared += 1;
            }
        }
        assert!(compared > 40);
    }

    #[test]
    fn a_near_miss_is_no_factor() {
        let mut a = vec![BigInt::ZERO; 101];
        (a[0], a[50], a[100]) = (BigInt::from(1) << 90, -(BigInt::from(1) << 90u8), 1.into());
        assert_eq!(cyclotomic_factors(&a).unwrap(), Some(vec![]));
    }
}
