//! Polynomials and power series over a ring, as slices that rise from the constant term.

use crate::ring::{Ring, Term};
use crate::runtime::error::Result;

/// The coefficients of a polynomial over `R`, from the constant term up.
pub(crate) type Polynomial<R> = Vec<<R as Ring>::Element>;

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

/// The first `len` coefficients of `a · b`.
pub(crate) fn mul_low<R: Ring>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    len: usize,
) -> Result<Polynomial<R>> {
    let mut product = mul(ring, &a[..a.len().min(len)], &b[..b.len().min(len)])?;
    product.resize(len, ring.zero());
    Ok(product)
}

/// The first `len` coefficients of 1/`a`, whose constant term is 1, by Newton's iteration.
pub(crate) fn inverse_series<R: Ring>(
    ring: &R,
    a: &[R::Element],
    len: usize,
) -> Result<Polynomial<R>> {
    if len <= 1 {
        return Ok(vec![ring.one(); len]);
    }
    let known = len.div_ceil(2);
    let mut inverse = inverse_series(ring, a, known)?;
    // a·inverse = 1 + error·x^known, so inverse·(1 − error·x^known) is right twice as far.
    let error = mul_low(ring, a, &inverse, len)?.split_off(known);
    let correction = mul_low(ring, &inverse, &error, len - known)?;
    inverse.extend(correction.iter().map(|c| ring.neg(c)));
    Ok(inverse)
}

/// The coefficients in the opposite order.
pub(crate) fn reversed<T: Clone>(a: &[T]) -> Vec<T> {
    a.iter().rev().cloned().collect()
}
