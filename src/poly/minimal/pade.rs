//! The shortest recurrence that fits some terms modulo a prime: their Padé approximant.

use crate::poly;
use crate::poly::gcd::half_gcd;
use crate::poly::{Polynomial, monic};
use crate::ring::Residues;
use crate::runtime::error::Result;

/// 1 − c₁x − … − cₗxˡ for a shortest recurrence that gives all `terms` after the first l. It has
/// l + 1 coefficients, of which the last may be zero. Quasi-linear time.
pub(crate) fn minimal_denominator<R: Residues>(
    field: &R,
    terms: &[R::Element],
) -> Result<Polynomial<R>> {
    // f is the characteristic polynomial of a recurrence exactly if f times the reversed terms,
    // modulo xⁿ, has a lower degree than f. Euclid's multipliers are the shortest candidates.
    let mut top = vec![field.zero(); terms.len()];
    top.push(field.one());
    let mut pair = [top, poly::trimmed(field, poly::reversed(terms))];
    let mut multipliers = [[Vec::new(), vec![field.one()]]];
    half_gcd(field, &mut pair, terms.len().div_ceil(2), &mut multipliers)?;
    let rest = pair[1].len();
    if rest >= multipliers[0][1].len() {
        half_gcd(field, &mut pair, rest - 1, &mut multipliers)?;
    }
    Ok(poly::reversed(&monic(field, &multipliers[0][1])?))
}
