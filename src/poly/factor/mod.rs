//! Factoring monic polynomials over the integers.
//!
//! Gcds take out the cyclotomic and the repeated factors. The rest is factored modulo a prime and
//! lifted (Zassenhaus 1969), and recombined by lattice reduction, in polynomial time (van Hoeij
//! 2002).

pub(crate) mod finite_field;
mod hensel;
mod knapsack;
mod lattice;

use finite_field::{distinct_degree, equal_degree};
use num_bigint::BigInt;
use num_traits::One;

use super::cyclotomic::CyclotomicSplit;
use super::gcd::{gcd_mod, square_free};
use super::{cyclotomic, derivative};
use crate::integer::crt::fields;
use crate::integer::norms::height;
use crate::ring::{Ring, WordResidues};
use crate::runtime::cost::WORD_OP;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::runtime::sort;

/// The fixed budget of one factorization.
const FUEL_SECONDS: f64 = 8e9 * WORD_OP;
/// The most primes that are compared for the fewest factors.
const PRIMES: usize = 5;
/// This many factors modulo a prime are recombined in less time than another prime takes.
const FEW_FACTORS: usize = 24;
/// With longer coefficients lifting is slow, so more primes are tried in case one shows
/// irreducibility.
const SHORT_BITS: u64 = 4096;

/// An irreducible monic polynomial with its exponent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Factor {
    pub polynomial: Vec<BigInt>,
    pub exponent: usize,
    /// The k for which it is Φₖ.
    pub period: Option<usize>,
}

impl Factor {
    /// The cyclotomic factors of a split polynomial.
    pub fn cyclotomic(split: &CyclotomicSplit) -> Result<Vec<Self>> {
        let factor = |&(k, exponent): &(usize, usize)| {
            Ok(Self {
                polynomial: cyclotomic::polynomial(k)?,
                exponent,
                period: Some(k),
            })
        };
        split.factors.iter().map(factor).collect()
    }
}

/// The factors of a split polynomial: by degree and then by coefficients, the cyclotomic ones last.
/// Past the fixed [`Fuel`], the error is of the kind `Limit`.
pub(crate) fn factor(split: &CyclotomicSplit) -> Result<Vec<Factor>> {
    let mut fuel = Fuel::new("factoring the characteristic polynomial", FUEL_SECONDS);
    let mut factors = Vec::new();
    for (part, exponent) in square_free(&split.rest)? {
        let found = irreducibles(&part, &mut fuel)?.into_iter();
        factors.extend(found.map(|polynomial| Factor {
            polynomial,
            exponent,
            period: None,
        }));
    }
    sort::by_key(&mut factors, |f| (f.polynomial.len(), f.polynomial.clone()));
    factors.extend(Factor::cyclotomic(split)?);
    Ok(factors)
}

/// The factors of a monic, square-free `f`.
fn irreducibles(f: &[BigInt], fuel: &mut Fuel) -> Result<Vec<Vec<BigInt>>> {
    debug_assert!(f.last().is_some_and(BigInt::is_one));
    let (field, parts) = best_prime(f, fuel)?;
    if count(&parts) == 1 {
        return Ok(vec![f.to_vec()]);
    }
    let mut factors = Vec::new();
    for (product, degree) in parts {
        factors.extend(equal_degree(&field, &product, degree)?);
    }
    knapsack::recombine(f, hensel::Lifted::new(f, &field, &factors)?, fuel)
}

/// Products of the factors of equal degree modulo a prime, with those degrees.
type DistinctDegree = Vec<(Vec<u64>, usize)>;

fn count(parts: &DistinctDegree) -> usize {
    let each = parts.iter().map(|(all, degree)| (all.len() - 1) / degree);
    each.sum()
}

/// A prime modulo which `f` is square-free and has few factors.
fn best_prime(f: &[BigInt], fuel: &mut Fuel) -> Result<(WordResidues, DistinctDegree)> {
    let (len, bits) = (f.len() as f64, height(f));
    let enough = if bits > SHORT_BITS { 1 } else { FEW_FACTORS };
    let mut tried = Vec::new();
    for field in fields() {
        // This also covers the equal-degree split and the start of the lifting.
        fuel.spend(WORD_OP * (len * (len * 400.0 + bits as f64 / 16.0)))?;
        let image = field.embed_all(f);
        if gcd_mod(&field, &image, &derivative(&field, &image))?.len() == 1 {
            let parts = distinct_degree(&field, &image)?;
            let is_enough = count(&parts) <= enough;
            tried.push((field, parts));
            if is_enough || tried.len() == PRIMES {
                break;
            }
        }
    }
    let best = tried.into_iter().min_by_key(|(_, parts)| count(parts));
    best.ok_or_else(|| fuel.exhausted())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly;
    use crate::poly::samples::{integers, product, random};
    use crate::ring::Integers;
    use crate::ring::tests::{assert_too_slow, test_size};

    fn assert_factors(mut planted: Vec<Vec<BigInt>>) {
        let whole = product(&planted.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let found = factor(&cyclotomic::split(&whole).unwrap())
            .unwrap()
            .into_iter();
        let mut found: Vec<_> = found.flat_map(|f| vec![f.polynomial; f.exponent]).collect();
        found.sort();
        planted.sort();
        assert_eq!(found, planted);
    }

    /// Irreducible by Eisenstein's criterion at 2.
    fn eisenstein(rng: &mut fastrand::Rng, degree: usize, bits: u32) -> Vec<BigInt> {
        let mut f = poly::scale(&Integers, &random(rng, degree, bits), &2.into());
        (f[0], f[degree]) = (2 * &f[0] + 2, 1.into());
        f
    }

    /// The polynomial of ±√a ± √b ± …, irreducible and of degree 2 at most modulo any prime.
    fn swinnerton_dyer(primes: &[i64]) -> Vec<BigInt> {
        primes.iter().fold(integers(&[0, 1]), |f, &p| {
            // f(x + √p) = a + b·√p by Horner's rule, and its norm is a² − p·b².
            let (mut a, mut b) = (Vec::new(), Vec::new());
            for c in f.iter().rev() {
                let mut next_a = [vec![c.clone()], a.clone()].concat();
                poly::add_assign(
                    &Integers,
                    &mut next_a,
                    &poly::scale(&Integers, &b, &p.into()),
                );
                b.insert(0, BigInt::ZERO);
                poly::add_assign(&Integers, &mut b, &a);
                a = next_a;
            }
            let mut norm = product(&[&a, &a]);
            poly::sub_assign(&Integers, &mut norm, &product(&[&b, &b, &[p.into()]]));
            poly::trimmed(&Integers, norm)
        })
    }

    #[test]
    fn planted_irreducibles_come_back() {
        let mut rng = fastrand::Rng::with_seed(4);
        for round in 0..test_size(60) {
            let mut planted = Vec::new();
            for _ in 0..rng.usize(1..6) {
                let degree = rng.usize(1..12);
                let f = eisenstein(&mut rng, degree, [1, 8, 29, 100][round % 4]);
                planted.extend(vec![f; rng.usize(1..=3)]);
            }
            planted.push(cyclotomic::polynomial(rng.usize(1..30)).unwrap());
            assert_factors(planted);
        }
        let long = SHORT_BITS as u32;
        assert_factors(vec![
            eisenstein(&mut rng, 2, long),
            eisenstein(&mut rng, 3, 9),
        ]);
    }

    #[test]
    fn many_modular_factors_recombine() {
        assert_factors(vec![swinnerton_dyer(&[2, 3, 5, 7, 11, 13])]);
        let pair = [[2, 3, 5, 7, 11], [2, 3, 5, 7, 13]];
        assert_factors(pair.map(|primes| swinnerton_dyer(&primes)).into());
        assert_factors((0..30).map(|k| integers(&[-2 - 4 * k, 0, 1])).collect());
    }

    #[test]
    fn factoring_stays_within_the_time_limit() {
        let f = eisenstein(&mut fastrand::Rng::with_seed(5), 500, 4);
        let split = cyclotomic::split(&f).unwrap();
        assert_too_slow(0.05, || factor(&split));
    }
}
