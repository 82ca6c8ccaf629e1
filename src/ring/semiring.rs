//! The arithmetic that needs no subtraction, which is all that a power of a matrix needs.

use std::fmt::Debug;

use crate::runtime::error::Result;

/// A commutative semiring. It is a value, so that a ring of residues can carry its modulus.
pub(crate) trait Semiring: Clone + Send + Sync + 'static {
    type Element: Clone + Debug + PartialEq + Send + Sync;

    fn zero(&self) -> Self::Element;
    fn one(&self) -> Self::Element;
    fn is_zero(&self, a: &Self::Element) -> bool;
    fn add_assign(&self, a: &mut Self::Element, b: &Self::Element);
    fn mul(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;

    /// [`Semiring::mul`], which can be cancelled if the elements are long.
    #[inline]
    fn try_mul(&self, a: &Self::Element, b: &Self::Element) -> Result<Self::Element> {
        Ok(self.mul(a, b))
    }

    /// `sum += a · b`.
    fn add_product(&self, sum: &mut Self::Element, a: &Self::Element, b: &Self::Element) {
        self.add_assign(sum, &self.mul(a, b));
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

    /// [`Semiring::dot`] of two slices, as far as both reach.
    #[inline]
    fn long_dot(&self, a: &[Self::Element], b: &[Self::Element]) -> Self::Element {
        self.dot(a.iter().zip(b))
    }

    /// [`Semiring::dot`] of two slices of one length, which is short and known to the compiler.
    #[inline(always)]
    fn short_dot(&self, a: &[Self::Element], b: &[Self::Element]) -> Self::Element {
        self.dot(a.iter().zip(b))
    }

    /// The product of two matrices, given row by row: `a` has `inner` columns, and `b` as many
    /// rows. [`plain::matrix_product`](super::plain::matrix_product) serves any semiring.
    fn matrix_product(
        &self,
        a: &[Self::Element],
        b: &[Self::Element],
        inner: usize,
    ) -> Result<Vec<Self::Element>>;
}
