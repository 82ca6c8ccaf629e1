//! Arithmetic on fractions in either radix, with gcds of the shortest operands that will do
//! (Knuth 1969, section 4.5.1). So a short operand takes linear time.

use crate::integer::euclidean::{Euclidean, Parts};
use crate::runtime::error::Result;

/// Divides the `numerators` and their nonzero `denominator` by all that they have in common, and
/// makes the denominator positive.
pub fn cancel<R: Euclidean>(
    ring: R,
    numerators: &mut [R::Element],
    denominator: &mut R::Element,
) -> Result<()> {
    if ring.is_negative(denominator) {
        (numerators.iter_mut().chain([&mut *denominator])).for_each(|x| ring.negate(x));
    }
    if is_one(ring, denominator) {
        return Ok(());
    }
    let (mut common, mut quotients) = (denominator.clone(), Vec::new());
    for numerator in numerators.iter() {
        let (quotient, rest) = ring.div_rem(numerator, &common)?;
        if ring.is_zero(&rest) {
            quotients.push(Some(quotient));
            continue;
        }
        common = ring.gcd(&common, &rest)?;
        if is_one(ring, &common) {
            return Ok(());
        }
        quotients = vec![None; quotients.len() + 1];
    }
    for (numerator, quotient) in numerators.iter_mut().zip(quotients) {
        *numerator = match quotient {
            Some(quotient) => quotient,
            None => ring.div_rem(numerator, &common)?.0,
        };
    }
    *denominator = match *denominator == common {
        true => ring.one(),
        false => ring.div_rem(denominator, &common)?.0,
    };
    Ok(())
}

fn is_one<R: Euclidean>(ring: R, value: &R::Element) -> bool {
    ring.weight(value) == Some(1)
}

/// `numerator`/`denominator` in lowest terms.
pub fn quotient<R: Euclidean>(
    ring: R,
    numerator: R::Element,
    mut denominator: R::Element,
) -> Result<Parts<R>> {
    let mut numerators = [numerator];
    cancel(ring, &mut numerators, &mut denominator)?;
    let [numerator] = numerators;
    Ok([numerator, denominator])
}

fn times<R: Euclidean>(ring: R, a: R::Element, b: &R::Element) -> Result<R::Element> {
    if is_one(ring, b) {
        Ok(a)
    } else {
        ring.try_mul(&a, b)
    }
}

/// (p/q)·(r/s), for p/q and r/s in lowest terms but for their signs.
pub fn product<R: Euclidean>(ring: R, [p, q]: Parts<R>, [r, s]: Parts<R>) -> Result<Parts<R>> {
    let ([p, s], [r, q]) = (quotient(ring, p, s)?, quotient(ring, r, q)?);
    Ok([times(ring, p, &r)?, times(ring, q, &s)?])
}

/// p/q + r/s, for p/q and r/s in lowest terms.
pub fn sum<R: Euclidean>(ring: R, [p, q]: Parts<R>, [r, s]: Parts<R>) -> Result<Parts<R>> {
    let common = match is_one(ring, &q) || is_one(ring, &s) {
        true => ring.one(),
        false => ring.gcd(&q, &s)?,
    };
    let (q, s) = (ring.div_rem(&q, &common)?.0, ring.div_rem(&s, &common)?.0);
    let mut sum = times(ring, p, &s)?;
    ring.add_assign(&mut sum, &times(ring, r, &q)?);
    let [sum, common] = quotient(ring, sum, common)?;
    Ok([sum, times(ring, times(ring, q, &s)?, &common)?])
}
