//! Integer polynomials that are kept as products, such as (1 − x)¹⁰⁰⁰⁰⁰·(1 − x⁵).
//!
//! n coefficients of the product take O(n) operations for each term of a short factor, a squaring
//! for each bit of a high exponent, and a product tree over all: O(M(n)·log k) for k factors.

use num_bigint::{BigInt, BigUint};

use super::dense::{Polynomial, mul, trimmed};
use super::sparse::{SparsePolynomial, SparseTerms};
use crate::integer::norms::log2;
use crate::ring::power::power_by;
use crate::ring::{Ring, product_tree};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// So many terms are multiplied into a polynomial in about the time of one transformed product.
const SHORT_TERMS: usize = 32;

/// Factors with their exponents. No factor is divisible by x, unless it is zero.
#[derive(Clone, Debug, Default)]
pub(crate) struct Factored(pub Vec<(SparsePolynomial, usize)>);

impl From<SparsePolynomial> for Factored {
    fn from(factor: SparsePolynomial) -> Self {
        let is_one = factor == SparsePolynomial::constant(1);
        Self(Vec::from_iter((!is_one).then_some((factor, 1))))
    }
}

impl Factored {
    pub fn is_zero(&self) -> bool {
        self.0.iter().any(|(factor, _)| factor.is_zero())
    }

    /// The degree, or `usize::MAX` if it is higher.
    pub fn degree(&self) -> usize {
        self.total(SparsePolynomial::degree)
    }

    /// The terms of all factors, but their constant ones.
    pub fn weight(&self) -> usize {
        self.total(|factor| factor.terms().len().saturating_sub(1))
    }

    fn total(&self, of: impl Fn(&SparsePolynomial) -> usize) -> usize {
        let each = self
            .0
            .iter()
            .map(|(f, exponent)| of(f).saturating_mul(*exponent));
        each.fold(0, usize::saturating_add)
    }

    /// The bits of the largest coefficient in a factor.
    pub fn height(&self) -> u64 {
        let terms = self.0.iter().flat_map(|(factor, _)| factor.terms());
        terms.map(|term| term.1.bits()).max().unwrap_or(0)
    }

    /// Each factor modulo x^`len`, for `len` ≥ 1.
    pub fn truncated(&self, len: usize) -> Self {
        let low = |f: &SparsePolynomial| {
            let terms = f.terms().iter().take_while(|term| term.0 < len);
            terms.cloned().collect::<SparsePolynomial>()
        };
        let factors = self.0.iter().map(|(f, exponent)| (low(f), *exponent));
        let one = SparsePolynomial::constant(1);
        Self(factors.filter(|(f, _)| *f != one).collect())
    }

    /// A bound on the bits of the first `len` coefficients. With |f| for the sum of the magnitudes
    /// in a factor, that of xⁿ is at most Π |f|ᵉ, and at most (Σ e·|f|)ⁿ·Π |f(0)|ᵉ.
    pub fn bits(&self, len: usize) -> f64 {
        let (mut whole, mut constant, mut sum) = (0.0, 0.0, BigUint::from(1u8));
        for (factor, exponent) in self.0.iter().filter(|(factor, _)| !factor.is_zero()) {
            let norm: BigUint = factor.terms().iter().map(|t| t.1.magnitude()).sum();
            sum += &norm * *exponent;
            whole += *exponent as f64 * log2(&BigInt::from(norm));
            constant += *exponent as f64 * log2(&factor.terms()[0].1);
        }
        f64::min(whole, constant + len as f64 * sum.bits() as f64)
    }

    /// The exact product, if the budget allows it.
    pub fn to_sparse(&self) -> Result<SparsePolynomial> {
        if self.0.is_empty() {
            return Ok(SparsePolynomial::constant(1));
        }
        let power = |(factor, exponent): &(SparsePolynomial, usize)| match exponent {
            1 => Ok(factor.clone()),
            _ => factor.power(*exponent),
        };
        product_tree(&self.0, &power, &|a, b, _| a.times(&b))
    }

    /// The product in `ring`, modulo x^`len`. The caller admits the work.
    pub fn expand<R: Ring>(&self, ring: &R, len: usize) -> Result<Polynomial<R>> {
        let one = || vec![ring.one(); len.min(1)];
        let times = |a: &Polynomial<R>, b: &Polynomial<R>| {
            let mut product = mul(ring, a, b)?;
            product.truncate(len);
            Ok(trimmed(ring, product))
        };
        let group = |factors: &&[(SparsePolynomial, usize)]| {
            factors
                .iter()
                .try_fold(one(), |mut product, (factor, exponent)| {
                    progress::checkpoint()?;
                    let terms = SparseTerms::new(ring, factor.terms());
                    if factor.terms().len().saturating_mul(*exponent) <= SHORT_TERMS {
                        (0..*exponent).for_each(|_| terms.multiply(ring, &mut product, len));
                        return Ok(product);
                    }
                    let mut base = vec![ring.zero(); len.min(factor.degree() + 1)];
                    for (i, c) in factor.terms().iter().take_while(|term| term.0 < len) {
                        base[*i] = ring.embed(c);
                    }
                    times(
                        &product,
                        &power_by(one(), &base, &(*exponent).into(), times)?,
                    )
                })
        };
        match &Vec::from_iter(self.0.chunks(SHORT_TERMS))[..] {
            [] => Ok(one()),
            groups => product_tree(groups, &group, &|a, b, _| times(&a, &b)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::integer::norms::height;
    use crate::ring::{Integers, WordResidues};

    #[test]
    fn an_expansion_is_the_start_of_the_exact_product() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (count, highest) in [(0, 1), (1, SHORT_TERMS), (4, 20), (SHORT_TERMS + 9, 2)] {
            for _ in 0..6 {
                let factor = |_| {
                    let rest = (0..rng.usize(..4)).map(|i| (1 + 2 * i, rng.i8(-2..3).into()));
                    let mut terms: Vec<(usize, BigInt)> = rest.collect();
                    terms.push((0, [1, -1, 3][rng.usize(..3)].into()));
                    (terms.into_iter().collect(), rng.usize(1..=highest))
                };
                let product = Factored((0..count).map(factor).collect());
                let mut exact = product.to_sparse().unwrap().to_dense().unwrap();
                assert_eq!(exact.len(), product.degree() + 1);
                let len = rng.usize(1..exact.len() + 9);
                exact.truncate(len);
                assert!(height(&exact) as f64 <= product.bits(len) + 1.001);
                let expanded = product.truncated(len).expand(&Integers, len).unwrap();
                assert_eq!(
                    trimmed(&Integers, expanded),
                    trimmed(&Integers, exact.clone())
                );
                let ring = &WordResidues::new(12);
                let expanded = product.expand(ring, len).unwrap();
                assert_eq!(
                    trimmed(ring, expanded),
                    trimmed(ring, ring.embed_all(&exact))
                );
            }
        }
    }
}
