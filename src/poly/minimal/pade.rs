//! The minimal recurrence of n terms modulo a prime, as their Padé approximant.
//!
//! The extended Euclidean algorithm on xⁿ and the reversed terms, stopped halfway, gives it in
//! O(M(n)·log n) (Brent, Gustavson and Yun 1980).

use crate::poly;
use crate::poly::gcd::half_gcd;
use crate::poly::{Polynomial, monic};
use crate::ring::Residues;
use crate::runtime::error::Result;

/// 1 − c₁x − … − cₗxˡ for a minimal recurrence that gives all `terms` after the first l. It has
/// l + 1 coefficients, of which the last may be zero.
pub(crate) fn minimal_denominator<R: Residues>(
    field: &R,
    terms: &[R::Element],
) -> Result<Polynomial<R>> {
    // f is the characteristic polynomial of a recurrence exactly if f times the reversed terms,
    // modulo xⁿ, has a lower degree than f. Euclid's cofactors are the candidates of least degree.
    let mut top = vec![field.zero(); terms.len()];
    top.push(field.one());
    let mut pair = [top, poly::trimmed(field, poly::reversed(terms))];
    let mut cofactors = [[Vec::new(), vec![field.one()]]];
    half_gcd(field, &mut pair, terms.len().div_ceil(2), &mut cofactors)?;
    let rest = pair[1].len();
    if rest >= cofactors[0][1].len() {
        half_gcd(field, &mut pair, rest - 1, &mut cofactors)?;
    }
    Ok(poly::reversed(&monic(field, &cofactors[0][1])?))
}
