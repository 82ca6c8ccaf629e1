//! Square-free decomposition over the integers: a = ∏ gₘᵐ, from gcd(a, a′) = ∏ gₘᵐ⁻¹.
//!
//! All gcds after the first cost about as much together as that one (Yun 1976).

use num_bigint::BigInt;

use super::integer::gcd;
use crate::poly;
use crate::poly::{derivative, primitive};
use crate::ring::Integers;
use crate::runtime::error::Result;

/// The pairs (g, m), by rising m, such that `a` is a constant times the product of the gᵐ. Each g
/// is square-free, primitive, not constant, coprime to the others, and leads with a positive sign.
pub(crate) fn square_free(a: &[BigInt]) -> Result<Vec<(Vec<BigInt>, usize)>> {
    let a = primitive(a);
    let [_, mut left, mut weighted] = gcd(&a, &derivative(&Integers, &a))?;
    let (mut parts, mut multiplicity) = (Vec::new(), 0);
    while left.len() > 1 {
        // weighted/left is the sum of (m − multiplicity)·g′/g over the parts that are left.
        multiplicity += 1;
        poly::sub_assign(&Integers, &mut weighted, &derivative(&Integers, &left));
        let part;
        [part, left, weighted] = gcd(&left, &poly::trimmed(&Integers, weighted))?;
        if part.len() > 1 {
            parts.push((part, multiplicity));
        }
    }
    Ok(parts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly::samples::{integers, product};

    #[test]
    fn parts_are_sorted_by_multiplicity() {
        let [f, g, h] = [&[-1, -1, 1][..], &[3, 2], &[0, 1, 0, 1]].map(integers);
        let a = product(&[&integers(&[-6]), &f, &g, &g, &h, &h, &h, &h, &h]);
        assert_eq!(square_free(&a).unwrap(), [(f, 1), (g, 2), (h, 5)]);
        assert!(square_free(&integers(&[7])).unwrap().is_empty());
    }
}
