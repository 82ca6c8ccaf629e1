//! Commutative rings.

use num_bigint::BigInt;

use super::Semiring;
use crate::ntt::Form;
use crate::runtime::error::Result;

/// A [`Semiring`] with subtraction.
///
/// A [`Form`] is a sum of weighted products, such as 2ab − c². A ring takes several at once, so
/// that it can transform each operand only once. [`plain`](super::plain) evaluates them in any
/// ring.
pub(crate) trait Ring: Semiring {
    /// Whether long products of polynomials use the NTT, and so take quasi-linear time.
    const ON_KERNEL: bool = false;
    /// Whether operations round, so that an error grows with each step that builds on it.
    const ROUNDS: bool = false;

    /// The image of an integer.
    fn embed(&self, value: &BigInt) -> Self::Element;
    fn sub_assign(&self, a: &mut Self::Element, b: &Self::Element);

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

    /// `a` as the weight of a [`Term`](crate::ntt::Term), if it is small and this ring's forms
    /// share their transforms.
    fn weight(&self, _a: &Self::Element) -> Option<i32> {
        None
    }

    /// The value of each form at the operands, whose memory the results may take.
    fn forms(&self, operands: Vec<Self::Element>, forms: &[Form]) -> Result<Vec<Self::Element>>;

    /// The value of each form at polynomials, whose coefficients rise from the constant term.
    /// A result is as long as its longest term, leading zeros included.
    fn polynomial_forms(
        &self,
        operands: &[&[Self::Element]],
        forms: &[Form],
    ) -> Result<Vec<Vec<Self::Element>>>;

    /// The series P/Q after one step of the Bostan–Mori algorithm for each of `odd`, if this ring
    /// has a faster way than forms. A step keeps the odd coefficients, or else the even ones.
    fn halved(
        &self,
        _fraction: [&[Self::Element]; 2],
        _odd: &[bool],
    ) -> Result<Option<Vec<Vec<Self::Element>>>> {
        Ok(None)
    }
}
