//! Division of polynomials: with remainder modulo m, and exact over the integers.
//!
//! The reversed quotient is the power series rev(a)/rev(b), so a division takes O(M(n)) (Strassen
//! 1973). An integer quotient is found modulo primes. Short quotients are found by long division.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::content::common_divisor;
use super::dense::{Polynomial, mul, scale, sub_assign, trimmed};
use super::series::{LONG_DIVISION_TERMS, divide_series, mul_low};
use crate::integer::crt::{IncrementalCrt, admit_primes, fields};
use crate::integer::norms::height;
use crate::ring::plain::subtract_multiple;
use crate::ring::{Integers, Residues, Ring, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::fuel::Fuel;

const TASK: &str = "a division of polynomials";

/// The inverse of the leading coefficient, which a nonzero polynomial has modulo a prime.
pub(super) fn leading_inverse<R: Residues>(ring: &R, a: &[R::Element]) -> Result<R::Element> {
    let inverse = match a.last() {
        Some(leading) if *leading == ring.one() => Some(leading.clone()),
        leading => leading.and_then(|leading| ring.inverse(leading)),
    };
    inverse.ok_or_else(|| Error::check_failed("a divisor's leading coefficient has no inverse"))
}

/// `a` divided by its leading coefficient. Zero stays zero.
pub(crate) fn monic<R: Residues>(ring: &R, a: &[R::Element]) -> Result<Polynomial<R>> {
    if a.is_empty() {
        return Ok(Vec::new());
    }
    Ok(scale(ring, a, &leading_inverse(ring, a)?))
}

/// The quotient and the remainder of `a` by `b`, whose leading coefficient must be a unit.
pub(crate) fn div_rem<R: Residues>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
) -> Result<(Polynomial<R>, Polynomial<R>)> {
    let inverse = leading_inverse(ring, b)?;
    let degree = b.len() - 1;
    let len = a.len().saturating_sub(degree);
    if len <= LONG_DIVISION_TERMS {
        let mut rest = a.to_vec();
        let mut quotient = vec![ring.zero(); len];
        for (i, digit) in quotient.iter_mut().enumerate().rev() {
            *digit = ring.mul(&rest[i + degree], &inverse);
            subtract_multiple(ring, &mut rest[i..], digit, &b[..degree]);
        }
        rest.truncate(degree);
        return Ok((quotient, trimmed(ring, rest)));
    }
    let top = |c: &[R::Element]| -> Polynomial<R> {
        let falling = c.iter().rev().take(len);
        falling.map(|c| ring.mul(c, &inverse)).collect()
    };
    let mut quotient = divide_series(ring, &top(a), &top(b), len)?;
    quotient.reverse();
    let mut rest = a[..degree].to_vec();
    sub_assign(ring, &mut rest, &mul_low(ring, &quotient, b, degree)?);
    Ok((quotient, trimmed(ring, rest)))
}

/// `a`/`b` if that is a polynomial over the integers. The cost is admitted.
pub(crate) fn exact_div(a: &[BigInt], b: &[BigInt]) -> Result<Option<Vec<BigInt>>> {
    if b.is_empty() || a.len() < b.len() {
        return Ok((a.is_empty() && !b.is_empty()).then(Vec::new));
    }
    let len = a.len() + 1 - b.len();
    if len <= LONG_DIVISION_TERMS || b.len() == 1 {
        return long_division(a, b);
    }
    let content = [common_divisor(b.iter())?];
    if !content[0].is_one() {
        return match (long_division(a, &content)?, long_division(b, &content)?) {
            (Some(a), Some(b)) => exact_div(&a, &b),
            _ => Ok(None),
        };
    }
    // A long division that fails may swell without bound, and residues do not. By Gauss's lemma,
    // either the quotient is integral or some prime shows a remainder.
    let mut crt = IncrementalCrt::new(len);
    let each = Cost::time(4.0 * cost::polynomial_product(a.len() as f64, 64.0));
    for (used, field) in (1..).zip(fields().filter(|field| field.embed(&b[b.len() - 1]) != 0)) {
        admit_primes(used, each, &[a, b], len, &|| TASK.into())?;
        let (quotient, rest) = div_rem(&field, &field.embed_all(a), &field.embed_all(b))?;
        if !rest.is_empty() {
            break;
        }
        crt.push(&field, &quotient);
        let product_bits = height(crt.values()) + height(b) + u64::from(b.len().ilog2()) + 1;
        if crt.covers(product_bits.max(height(a)) + 1)
            || (crt.is_settled() && mul(&Integers, crt.values(), b)? == a)
        {
            return Ok(Some(crt.into_values()));
        }
    }
    Ok(None)
}

fn long_division(a: &[BigInt], b: &[BigInt]) -> Result<Option<Vec<BigInt>>> {
    let (leading, lower) = (&b[b.len() - 1], &b[..b.len() - 1]);
    if lower.is_empty() && leading.is_one() {
        return Ok(Some(a.to_vec()));
    }
    let mean_bits = b.iter().map(BigInt::bits).sum::<u64>() / b.len() as u64;
    let (mut rest, mut fuel) = (a.to_vec(), Fuel::new(TASK, f64::INFINITY));
    for i in (lower.len()..a.len()).rev() {
        let (below, digits) = rest.split_at_mut(i);
        let bits = digits[0].bits().saturating_sub(leading.bits());
        let division = cost::division(bits as f64, leading.bits() as f64);
        fuel.spend(division + cost::products(lower.len(), bits, mean_bits))?;
        if !leading.is_one() {
            let left;
            (digits[0], left) = digits[0].div_rem(leading);
            if !left.is_zero() {
                return Ok(None);
            }
        }
        subtract_multiple(&Integers, &mut below[i - lower.len()..], &digits[0], lower);
    }
    let divides = rest.drain(..lower.len()).all(|c| c.is_zero());
    Ok(divides.then_some(rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly;
    use crate::poly::samples::{integers, product, random};
    use crate::ring::WordResidues;
    use crate::ring::tests::assert_too_slow;

    const DEGREES: [usize; 6] = [0, 1, 47, 48, 49, 130];

    #[test]
    fn quotient_and_remainder_rebuild_the_dividend() {
        let (mut rng, field) = (
            fastrand::Rng::with_seed(1),
            WordResidues::new(1_000_000_007),
        );
        for (m, n) in DEGREES.into_iter().flat_map(|m| DEGREES.map(|n| (m, n))) {
            let a = field.embed_all(&random(&mut rng, m + n, 20));
            let b = field.embed_all(&random(&mut rng, n, 20));
            let (quotient, rest) = div_rem(&field, &a, &b).unwrap();
            let mut rebuilt = poly::mul(&field, &quotient, &b).unwrap();
            poly::add_assign(&field, &mut rebuilt, &rest);
            assert!(rest.len() < b.len());
            assert_eq!(rebuilt, a);
        }
    }

    #[test]
    fn exact_division_undoes_a_product_and_nothing_else() {
        let mut rng = fastrand::Rng::with_seed(2);
        for (m, n) in DEGREES.into_iter().flat_map(|m| DEGREES.map(|n| (m, n))) {
            let bits = [3, 200][rng.usize(..2)];
            let (quotient, b) = (random(&mut rng, m, 100), random(&mut rng, n + 1, bits));
            let mut a = product(&[&quotient, &b]);
            let oversized = product(&[&b, &integers(&[1_000_003])]);
            assert_eq!(exact_div(&a, &b).unwrap(), Some(quotient));
            assert_eq!(exact_div(&a, &oversized).unwrap(), None);
            a[0] += 1;
            assert_eq!(exact_div(&a, &b).unwrap(), None);
        }
    }

    #[test]
    fn exact_division_stays_within_the_time_limit() {
        let mut rng = fastrand::Rng::with_seed(3);
        for degree in [LONG_DIVISION_TERMS - 1, LONG_DIVISION_TERMS] {
            let (quotient, mut b) = (random(&mut rng, degree, 4000), random(&mut rng, 20, 4000));
            b.push(BigInt::one());
            let a = product(&[&quotient, &b]);
            assert_too_slow(0.001, || exact_div(&a, &b));
        }
    }
}
