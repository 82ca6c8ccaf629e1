//! Bézout's identity u·a + v·b = d for coprime polynomials over the integers.
//!
//! u/d and v/d come from extended gcds modulo primes, by rational reconstruction (Wang 1981), and
//! are confirmed by multiplying out. That takes about one modular gcd for each 31 bits of d.

use num_bigint::BigInt;
use num_traits::Zero;

use super::euclid::extended_gcd_mod;
use super::integer::{admit_gcds, gcd};
use crate::integer::crt::{IncrementalCrt, fields, out_of_primes};
use crate::poly;
use crate::poly::primitive;
use crate::ring::{Integers, Ring, Term};
use crate::runtime::error::{Error, Result};

/// `(u, v, d)` with u·a + v·b = d, deg u < deg b, deg v < deg a, and the least positive integer d.
/// If `a` or `b` is monic, higher degrees would give no smaller d.
///
/// The two must be nonzero, with no common root. d may be as large as their resultant, and the
/// cost is admitted as the primes are used.
pub(crate) fn bezout(a: &[BigInt], b: &[BigInt]) -> Result<(Vec<BigInt>, Vec<BigInt>, BigInt)> {
    let (Some(a_top), Some(b_top)) = (a.last(), b.last()) else {
        return Err(not_coprime());
    };
    let lucky = fields().filter(|field| field.embed(a_top) != 0 && field.embed(b_top) != 0);
    let (mut crt, mut next_try) = (IncrementalCrt::new(a.len() + b.len()), 0);
    for (used, field) in lucky.enumerate() {
        admit_gcds(used + 1, a, b)?;
        let [g, mut u, v] = extended_gcd_mod(&field, &field.embed_all(a), &field.embed_all(b))?;
        if g.len() > 1 {
            if gcd(a, b)?[0].len() > 1 {
                return Err(not_coprime());
            }
            continue;
        }
        u.resize(b.len(), 0);
        crt.push(&field, &[u, v].concat());
        if used < next_try {
            continue;
        }
        next_try = used + used / 4;
        let Some((mut all, d)) = crt.fractions() else {
            continue;
        };
        all.push(d);
        let mut u = primitive(&all);
        let d = u.pop().unwrap_or_default();
        let v = poly::trimmed(&Integers, u.split_off(b.len()));
        let u = poly::trimmed(&Integers, u);
        let form = vec![Term::new(1, 0, 1), Term::new(1, 2, 3)];
        let sum = Integers
            .polynomial_forms(&[&u, a, &v, b], &[form])?
            .remove(0);
        if sum.first() == Some(&d) && sum[1..].iter().all(BigInt::is_zero) {
            return Ok((u, v, d));
        }
    }
    Err(out_of_primes())
}

fn not_coprime() -> Error {
    Error::check_failed("two polynomials that should be coprime have a common root")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly::content;
    use crate::poly::samples::{integers, product, random};

    #[test]
    fn the_factors_of_grab_7_need_a_half() {
        let (u, v, d) = bezout(&integers(&[-1, -1, 1]), &integers(&[1, 1, 1])).unwrap();
        assert_eq!((u, v), (integers(&[0, 1]), integers(&[2, -1])));
        assert_eq!(d, 2.into());
    }

    #[test]
    fn the_identity_holds_with_no_factor_to_spare() {
        let mut rng = fastrand::Rng::with_seed(5);
        for (m, n) in [(0, 3), (3, 0), (1, 1), (2, 9), (20, 17), (100, 1)] {
            let (a, b) = (random(&mut rng, m, 40), random(&mut rng, n, 9));
            let (u, v, d) = bezout(&a, &b).unwrap();
            let mut sum = product(&[&u, &a]);
            poly::add_assign(&Integers, &mut sum, &product(&[&v, &b]));
            assert_eq!(poly::trimmed(&Integers, sum), std::slice::from_ref(&d));
            assert!(u.len() <= n && v.len() <= m && d > BigInt::ZERO);
            assert_eq!(content(&[u, v, vec![d]].concat()), 1.into());
        }
    }

    #[test]
    fn a_common_root_is_an_error_and_an_unlucky_prime_is_not() {
        assert!(bezout(&integers(&[-1, 0, 1]), &integers(&[1, 1])).is_err());
        let prime = fields().next().unwrap().word() as i64;
        let (_, _, d) = bezout(&integers(&[0, 1]), &integers(&[prime, 1])).unwrap();
        assert_eq!(d, prime.into());
    }
}
