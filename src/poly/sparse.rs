//! Integer polynomials that store their nonzero terms only, such as 1 − x − x^1000000.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use super::{Polynomial, exact_div};
use crate::poly;
use crate::ring::power::power_by;
use crate::ring::{Integers, Ring, Semiring};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::limits::MAX_ORDER;
use crate::runtime::{format, limits};

/// The highest degree on the way to a result, which may still cancel down to [`MAX_ORDER`].
pub(crate) const MAX_DEGREE: usize = 4 * MAX_ORDER;
/// With more pairs of terms than this for each coefficient of a product, a transform is faster.
const PAIRS_PER_COEFFICIENT: f64 = 4.0;
/// The memory of a term, apart from the bits of its coefficient.
const TERM_BYTES: f64 = 48.0;
/// The peak memory of a dense product, as a multiple of its result.
const TRANSFORM_OVERHEAD: f64 = 8.0;
const SECONDS_PER_BYTE: f64 = 4.0 * WORD_OP;

/// Exponents and coefficients. The exponents rise, and no coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SparsePolynomial(Vec<(usize, BigInt)>);

impl FromIterator<(usize, BigInt)> for SparsePolynomial {
    /// The sum of the terms, in any order.
    fn from_iter<I: IntoIterator<Item = (usize, BigInt)>>(terms: I) -> Self {
        Self::sum(terms.into_iter().collect())
    }
}

impl SparsePolynomial {
    /// Compiled once, and not for each iterator.
    fn sum(mut terms: Vec<(usize, BigInt)>) -> Self {
        terms.sort_by_key(|term| term.0);
        terms.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 += &next.1;
            }
            same
        });
        terms.retain(|term| !term.1.is_zero());
        terms.shrink_to_fit();
        Self(terms)
    }

    pub fn constant(value: impl Into<BigInt>) -> Self {
        Self::from_iter([(0, value.into())])
    }

    pub fn terms(&self) -> &[(usize, BigInt)] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The degree; 0 for the zero polynomial.
    pub fn degree(&self) -> usize {
        self.0.last().map_or(0, |term| term.0)
    }

    /// All coefficients, from the constant term up.
    pub fn to_dense(&self) -> Result<Vec<BigInt>> {
        let length = self.0.last().map_or(0, |term| term.0 + 1);
        admit(
            self.degree(),
            length as f64 * size_of::<BigInt>() as f64 + self.bits() / 8.0,
        )?;
        let mut dense = vec![BigInt::ZERO; length];
        self.0.iter().for_each(|(i, c)| dense[*i] = c.clone());
        Ok(dense)
    }

    /// `self · x^count`.
    pub fn raised(mut self, count: usize) -> Self {
        self.0.iter_mut().for_each(|term| term.0 += count);
        self
    }

    /// `self / x^count`, without the terms that would have negative exponents.
    pub fn lowered(mut self, count: usize) -> Self {
        self.0.retain(|term| term.0 >= count);
        self.0.iter_mut().for_each(|term| term.0 -= count);
        self
    }

    pub fn negative(mut self) -> Self {
        self.0
            .iter_mut()
            .for_each(|term| term.1 = -std::mem::take(&mut term.1));
        self
    }

    pub fn plus(self, other: Self) -> Self {
        self.0.into_iter().chain(other.0).collect()
    }

    /// The product, if the budget allows it.
    pub fn times(&self, other: &Self) -> Result<Self> {
        let degree = self.degree() + other.degree();
        let (m, n) = (self.0.len() as f64, other.0.len() as f64);
        if m * n <= PAIRS_PER_COEFFICIENT * (degree + 1) as f64 {
            let bits = n * self.bits() + m * other.bits();
            admit(degree, 2.0 * m * n * TERM_BYTES + bits / 8.0)?;
            let pairs = self
                .0
                .iter()
                .flat_map(|a| other.0.iter().map(move |b| (a, b)));
            let product =
                |((i, a), (j, b)): (&(usize, _), &(usize, _))| (i + j, Integers.mul(a, b));
            return Ok(pairs.map(product).collect());
        }
        let bits = self.log_norm() + other.log_norm();
        admit(degree, dense_bytes((degree + 1) as f64, bits))?;
        let a = self.to_dense()?;
        let product = match std::ptr::eq(self, other) {
            true => poly::mul(&Integers, &a, &a)?,
            false => poly::mul(&Integers, &a, &other.to_dense()?)?,
        };
        Ok(product.into_iter().enumerate().collect())
    }

    /// A power, which is refused before the first squaring if the last is too large.
    pub fn power(&self, exponent: usize) -> Result<Self> {
        let degree = self.degree().saturating_mul(exponent);
        // A term of the power is fixed by how often it takes each term of the base but one.
        let choices = libm::pow(exponent as f64 + 1.0, self.0.len() as f64 - 1.0);
        let terms = choices.min(degree as f64 + 1.0);
        admit(
            degree,
            dense_bytes(terms, exponent as f64 * self.log_norm()),
        )?;
        power_by(Self::constant(1), self, &exponent.into(), Self::times)
    }

    /// The quotient by a `divisor` that is known to divide.
    pub fn divided(self, divisor: &Self) -> Result<Self> {
        if self.is_zero() || *divisor == Self::constant(1) {
            return Ok(self);
        }
        let quotient = exact_div(&self.to_dense()?, &divisor.to_dense()?)?;
        let remains = || Error::check_failed("an exact division of polynomials left a remainder");
        let quotient = quotient.ok_or_else(remains)?;
        Ok(quotient.into_iter().enumerate().collect())
    }

    fn bits(&self) -> f64 {
        self.0.iter().map(|term| term.1.bits()).sum::<u64>() as f64
    }

    /// log₂ of the sum of the coefficients' magnitudes, rounded up. Over a product, it adds up to a
    /// bound on the bits of each coefficient.
    fn log_norm(&self) -> f64 {
        let norm: BigUint = self.0.iter().map(|term| term.1.magnitude()).sum();
        (norm.max(BigUint::one()) - 1u32).bits() as f64
    }
}

/// The terms of a sparse polynomial in a ring. Most coefficients are ±1, and take no product.
pub(crate) struct SparseTerms<R: Ring>(Vec<(usize, Coefficient<R::Element>)>);

enum Coefficient<T> {
    One,
    MinusOne,
    Other(T),
}

impl<R: Ring> SparseTerms<R> {
    /// The exponents must rise.
    pub fn new(ring: &R, terms: &[(usize, BigInt)]) -> Self {
        let coefficient = |c: &BigInt| match i8::try_from(c) {
            Ok(1) => Coefficient::One,
            Ok(-1) => Coefficient::MinusOne,
            _ => Coefficient::Other(ring.embed(c)),
        };
        Self(terms.iter().map(|(i, c)| (*i, coefficient(c))).collect())
    }

    /// `a` times the coefficient of the last term.
    pub fn times_last(&self, ring: &R, a: R::Element) -> R::Element {
        self.0
            .last()
            .map_or_else(|| ring.zero(), |last| last.1.times(ring, a))
    }

    /// `sum += c·value(i)` for each term c·xⁱ, until there is no value.
    #[inline]
    pub fn add_products<'a>(
        &self,
        ring: &R,
        sum: &mut R::Element,
        value: impl Fn(usize) -> Option<&'a R::Element>,
    ) {
        add_products(ring, &self.0, sum, value);
    }

    /// Multiplies `a` in place, modulo x^`len`. The first term must be the constant one.
    pub fn multiply(&self, ring: &R, a: &mut Polynomial<R>, len: usize) {
        let ([(_, constant), rest @ ..], Some((degree, _))) = (&self.0[..], self.0.last()) else {
            return a.clear();
        };
        a.resize(len.min(a.len().saturating_add(*degree)), ring.zero());
        for k in (0..a.len()).rev() {
            let mut sum = constant.times(ring, std::mem::replace(&mut a[k], ring.zero()));
            add_products(ring, rest, &mut sum, |i| a.get(k.checked_sub(i)?));
            a[k] = sum;
        }
    }
}

impl<T> Coefficient<T> {
    #[inline]
    fn times(&self, ring: &impl Ring<Element = T>, a: T) -> T {
        match self {
            Self::One => a,
            Self::MinusOne => ring.neg(&a),
            Self::Other(c) => ring.mul(c, &a),
        }
    }
}

#[inline]
fn add_products<'a, R: Ring>(
    ring: &R,
    terms: &[(usize, Coefficient<R::Element>)],
    sum: &mut R::Element,
    value: impl Fn(usize) -> Option<&'a R::Element>,
) {
    for (c, value) in terms.iter().map_while(|(i, c)| Some((c, value(*i)?))) {
        match c {
            Coefficient::One => ring.add_assign(sum, value),
            Coefficient::MinusOne => ring.sub_assign(sum, value),
            Coefficient::Other(c) => ring.add_product(sum, c, value),
        }
    }
}

/// The peak memory of a product with so many `terms` of `bits` bits.
pub(crate) fn dense_bytes(terms: f64, bits: f64) -> f64 {
    terms * (3.0 * TERM_BYTES + TRANSFORM_OVERHEAD * bits / 8.0)
}

/// Admits an expansion up to `degree` that works through `bytes`.
pub(crate) fn admit(degree: usize, bytes: f64) -> Result<()> {
    if degree > MAX_DEGREE {
        return Err(limits::order_too_high(format::roughly(degree as f64)));
    }
    let seconds = bytes * SECONDS_PER_BYTE;
    Cost { bytes, seconds }.admit(|| format!("expanding a polynomial of degree {degree}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random(rng: &mut fastrand::Rng, terms: usize, degree: usize) -> SparsePolynomial {
        let rest = (0..terms).map(|_| (rng.usize(1..=degree), rng.i64(..).into()));
        rest.chain([(0, BigInt::one())]).collect()
    }

    #[test]
    fn sparse_and_dense_products_follow_the_definition_and_divide_back() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (terms, degree) in [(0, 1), (3, 4), (5, 3000), (8, 12), (60, 40), (60, 900)] {
            let [a, b] = [(); 2].map(|()| random(&mut rng, terms, degree));
            let pairs =
                a.0.iter()
                    .flat_map(|(i, c)| b.0.iter().map(move |(j, d)| (i + j, c * d)));
            let product = a.times(&b).unwrap();
            assert_eq!(product, pairs.collect());
            assert_eq!(product.divided(&b).unwrap(), a);
            assert_eq!(
                a.power(3).unwrap(),
                a.times(&a.clone()).unwrap().times(&a).unwrap()
            );
        }
    }
}
