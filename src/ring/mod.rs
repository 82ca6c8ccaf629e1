//! The ring trait, and the rings that answers are computed in.

mod ball;
mod binary;
pub(crate) mod cost;
mod decimal;
mod dispatch;
mod divisor;
mod exact;
mod kronecker;
mod montgomery;
pub(crate) mod plain;
pub(crate) mod power;
mod reducer;
mod slices;
#[cfg(test)]
pub(crate) mod tests;
mod wide;
mod witness;
mod word;

use std::fmt::Debug;

pub(crate) use ball::{Ball, Balls, Interval};
pub(crate) use binary::Integers;
pub use decimal::Decimal;
pub(crate) use decimal::{Decimals, LIMB_DIGITS};
pub(crate) use dispatch::with_residues;
pub(crate) use exact::Exact;
pub(crate) use montgomery::Montgomery;
use num_bigint::{BigInt, BigUint};
pub(crate) use reducer::Reducer;
pub(crate) use wide::WideResidues;
pub(crate) use witness::{CHECK_PRIMES, WITNESS};
pub(crate) use word::WordResidues;

pub(crate) use crate::ntt::{Form, Term};
use crate::runtime::error::Result;

/// A commutative ring, as a value: a ring of residues carries its modulus.
///
/// The first methods define the ring. The bulk methods at the end have plain defaults, and a ring
/// overrides them to reach the kernel; they fail only when the work is cancelled.
pub(crate) trait Ring: Clone + Send + Sync + 'static {
    type Element: Clone + Debug + PartialEq + Send + Sync;

    /// Whether long products of polynomials take quasi-linear time.
    const ON_KERNEL: bool = false;
    /// Whether operations round, so that an error grows with each step that builds on it.
    const ROUNDS: bool = false;

    fn zero(&self) -> Self::Element;
    /// The image of an integer.
    fn embed(&self, value: &BigInt) -> Self::Element;
    fn is_zero(&self, a: &Self::Element) -> bool;
    fn add_assign(&self, a: &mut Self::Element, b: &Self::Element);
    fn sub_assign(&self, a: &mut Self::Element, b: &Self::Element);
    fn mul(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;

    fn one(&self) -> Self::Element {
        self.small(1)
    }

    fn small(&self, value: i64) -> Self::Element {
        self.embed(&value.into())
    }

    fn embed_all(&self, values: &[BigInt]) -> Vec<Self::Element> {
        values.iter().map(|value| self.embed(value)).collect()
    }

    fn neg(&self, a: &Self::Element) -> Self::Element {
        let mut negative = self.zero();
        self.sub_assign(&mut negative, a);
        negative
    }

    /// `a` as the weight of a [`Term`], if it is small and this ring's forms gain by sharing work.
    fn weight(&self, _a: &Self::Element) -> Option<i32> {
        None
    }

    /// `sum += a · b`.
    fn add_product(&self, sum: &mut Self::Element, a: &Self::Element, b: &Self::Element) {
        self.add_assign(sum, &self.mul(a, b));
    }

    /// [`Ring::dot`] of two slices of one length, which is short and known to the compiler.
    #[inline(always)]
    fn short_dot(&self, a: &[Self::Element], b: &[Self::Element]) -> Self::Element {
        self.dot(a.iter().zip(b))
    }

    /// The sum of the products of the pairs.
    fn dot<'a>(
        &self,
        pairs: impl Iterator<Item = (&'a Self::Element, &'a Self::Element)>,
    ) -> Self::Element
    where
        Self::Element: 'a,
    {
        let mut sum = self.zero();
        pairs.for_each(|(a, b)| self.add_product(&mut sum, a, b));
        sum
    }

    /// The value of each form at the operands, whose memory the results may take.
    fn forms(&self, operands: Vec<Self::Element>, forms: &[Form]) -> Result<Vec<Self::Element>> {
        Ok(plain::forms(self, &operands, forms))
    }

    /// The value of each form at polynomials, whose coefficients rise from the constant term.
    /// A result is as long as its longest term, leading zeros included.
    fn polynomial_forms(
        &self,
        operands: &[&[Self::Element]],
        forms: &[Form],
    ) -> Result<Vec<Vec<Self::Element>>> {
        plain::polynomial_forms(self, operands, forms)
    }

    /// The product of two matrices, given row by row: `a` has `inner` columns, and `b` as many rows.
    fn matrix_product(
        &self,
        a: &[Self::Element],
        b: &[Self::Element],
        inner: usize,
    ) -> Result<Vec<Self::Element>> {
        plain::matrix_product(self, a, b, inner)
    }
}

/// The integers modulo some m ≥ 1.
pub(crate) trait Residues: Ring {
    fn modulus(&self) -> BigUint;
    /// The representative in `0..m`.
    fn lift(&self, a: &Self::Element) -> BigUint;
    /// The inverse of a unit.
    fn inverse(&self, a: &Self::Element) -> Option<Self::Element>;
}
