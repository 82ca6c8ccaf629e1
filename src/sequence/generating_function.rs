//! The rational generating function Σ a(n)·xⁿ = P(x)/Q(x): the form that every source is brought
//! to, and that every algorithm starts from.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::poly::{self, Polynomial};
use crate::ring::{Integers, Ring, plain};
use crate::runtime::error::Result;

/// P/Q with Q(0) = 1, not necessarily in lowest terms. Neither has leading zeros.
#[derive(Clone, Debug)]
pub(crate) struct GeneratingFunction<R: Ring = Integers> {
    pub numerator: Polynomial<R>,
    pub denominator: Polynomial<R>,
}

impl<R: Ring> GeneratingFunction<R> {
    /// The denominator's constant term must be 1.
    pub fn new(ring: &R, numerator: Polynomial<R>, denominator: Polynomial<R>) -> Self {
        let mut denominator = poly::trimmed(ring, denominator);
        // Modulo 1, even the constant term is zero.
        denominator.resize(denominator.len().max(1), ring.one());
        Self {
            numerator: poly::trimmed(ring, numerator),
            denominator,
        }
    }

    /// The degree of Q.
    pub fn degree(&self) -> usize {
        self.denominator.len() - 1
    }

    /// The order of the recurrence that gives every term: the degree plus the preperiod.
    pub fn order(&self) -> usize {
        self.numerator.len().max(self.degree())
    }

    /// The length of the polynomial part of P/Q. The terms after it obey Q's recurrence alone.
    pub fn preperiod(&self) -> usize {
        self.order() - self.degree()
    }

    /// The characteristic polynomial xᵈ·Q(1/x), for the order d.
    pub fn characteristic(&self, ring: &R) -> Polynomial<R> {
        reciprocal(ring, &self.denominator, self.order() + 1)
    }

    /// The reciprocal polynomial xᵈ⁻¹·P(1/x), for the order d.
    pub fn state(&self, ring: &R) -> Polynomial<R> {
        reciprocal(ring, &self.numerator, self.order())
    }

    /// The number of nonzero coefficients in the recurrence.
    pub fn weight(&self, ring: &R) -> usize {
        plain::nonzero(ring, &self.denominator[1..]).count()
    }

    /// The first `count` terms.
    pub fn terms(&self, ring: &R, count: usize) -> Result<Polynomial<R>> {
        poly::divide_series(ring, &self.numerator, &self.denominator, count)
    }

    /// The terms that follow the k first ones, `head`: (P − head·Q)/xᵏ over Q.
    pub fn after(&self, ring: &R, head: &[R::Element]) -> Result<Self> {
        let recent = &head[head.len().saturating_sub(self.degree())..];
        let product = poly::mul(ring, recent, &self.denominator)?;
        let mut numerator = self.numerator.get(head.len()..).unwrap_or(&[]).to_vec();
        poly::sub_assign(ring, &mut numerator, &product[recent.len()..]);
        Ok(Self::new(ring, numerator, self.denominator.clone()))
    }

    /// The largest k for which Q is a polynomial in xᵏ, or 0 if Q is constant.
    pub fn stride(&self, ring: &R) -> usize {
        let mut stride = 0;
        for (lag, _) in plain::nonzero(ring, &self.denominator) {
            stride = lag.gcd(&stride);
            if stride == 1 {
                break;
            }
        }
        stride
    }

    /// With `position` = q·k + r for the [stride](Self::stride) k: the sequence a(n·k + r), whose
    /// order is a k-th of this one's, and q.
    pub fn multisection(&self, ring: &R, position: &BigUint) -> (Self, BigUint) {
        let stride = self.stride(ring).max(1);
        let (quotient, class) = position.div_rem(&stride.into());
        let every =
            |a: &[R::Element], first| a.iter().skip(first).step_by(stride).cloned().collect();
        let numerator = every(&self.numerator, class.to_usize().unwrap_or(0));
        let denominator = every(&self.denominator, 0);
        (Self::new(ring, numerator, denominator), quotient)
    }
}

impl GeneratingFunction {
    pub fn embed<R: Ring>(&self, ring: &R) -> GeneratingFunction<R> {
        let [numerator, denominator] = [&self.numerator, &self.denominator];
        GeneratingFunction::new(ring, ring.embed_all(numerator), ring.embed_all(denominator))
    }

    /// The same series with no common factor, which gives the minimal recurrence. Zero is 0/1.
    pub fn in_lowest_terms(self) -> Result<Self> {
        let [numerator, denominator] = poly::gcd::lowest_terms(self.numerator, self.denominator)?;
        Ok(Self::new(&Integers, numerator, denominator))
    }

    /// The c of a(n) = c₁·a(n−1) + c₂·a(n−2) + …, with a trailing zero for each term of the
    /// preperiod.
    pub fn signature(&self) -> Vec<BigInt> {
        let mut signature: Vec<BigInt> = self.denominator[1..].iter().map(|c| -c).collect();
        signature.resize(self.order(), BigInt::ZERO);
        signature
    }
}

/// x^(`len` − 1)·a(1/x).
fn reciprocal<R: Ring>(ring: &R, a: &[R::Element], len: usize) -> Polynomial<R> {
    let mut padded = a.to_vec();
    padded.resize(len, ring.zero());
    padded.reverse();
    padded
}
