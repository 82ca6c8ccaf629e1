//! Dense polynomials over a ring, as slices that rise from the constant term.

use crate::ring::{Ring, Semiring, Term};
use crate::runtime::error::Result;

/// The coefficients of a polynomial over `R`, from the constant term up.
pub(crate) type Polynomial<R> = Vec<<R as Semiring>::Element>;

/// Drops leading zeros, so that the zero polynomial is empty.
pub(crate) fn trimmed<R: Ring>(ring: &R, mut a: Polynomial<R>) -> Polynomial<R> {
    while a.pop_if(|top| ring.is_zero(top)).is_some() {}
    a
}

/// `a += b`.
pub(crate) fn add_assign<R: Ring>(ring: &R, a: &mut Polynomial<R>, b: &[R::Element]) {
    a.resize(a.len().max(b.len()), ring.zero());
    a.iter_mut().zip(b).for_each(|(a, b)| ring.add_assign(a, b));
}

/// `a -= b`.
pub(crate) fn sub_assign<R: Ring>(ring: &R, a: &mut Polynomial<R>, b: &[R::Element]) {
    a.resize(a.len().max(b.len()), ring.zero());
    a.iter_mut().zip(b).for_each(|(a, b)| ring.sub_assign(a, b));
}

/// `factor · a`.
pub(crate) fn scale<R: Ring>(ring: &R, a: &[R::Element], factor: &R::Element) -> Polynomial<R> {
    a.iter().map(|c| ring.mul(c, factor)).collect()
}

/// `a · b`, untrimmed. A square is recognised, and transformed once.
pub(crate) fn mul<R: Ring>(ring: &R, a: &[R::Element], b: &[R::Element]) -> Result<Polynomial<R>> {
    let operands: &[&[R::Element]] = if std::ptr::eq(a, b) { &[a] } else { &[a, b] };
    let product = vec![Term::new(1, 0, operands.len() - 1)];
    Ok(ring.polynomial_forms(operands, &[product])?.remove(0))
}

/// The coefficients in the opposite order.
pub(crate) fn reversed<T: Clone>(a: &[T]) -> Vec<T> {
    a.iter().rev().cloned().collect()
}

/// The derivative.
pub(crate) fn derivative<R: Ring>(ring: &R, a: &[R::Element]) -> Polynomial<R> {
    let terms = a.iter().zip(0..).skip(1);
    let lowered = terms.map(|(c, exponent)| ring.mul(c, &ring.small(exponent)));
    trimmed(ring, lowered.collect())
}

/// The exponent of the highest power of x that divides `a`.
pub(crate) fn valuation(a: &[num_bigint::BigInt]) -> usize {
    a.iter().take_while(|c| c.bits() == 0).count()
}
