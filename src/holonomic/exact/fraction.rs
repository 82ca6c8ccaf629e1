//! Arithmetic on fractions in decimal limbs, with gcds of the shortest operands that will do
//! (Knuth 1969, section 4.5.1). So a short operand takes linear time.

use crate::integer::rational::Fraction;
use crate::ring::{Decimal, Decimals, Ring, Semiring};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// Divides the `numerators` and their nonzero `denominator` by all that they have in common, and
/// makes the denominator positive.
pub fn cancel(numerators: &mut [Decimal], denominator: &mut Decimal) -> Result<()> {
    if denominator.is_negative() {
        (numerators.iter_mut().chain([&mut *denominator])).for_each(Decimal::negate);
    }
    if is_one(denominator) {
        return Ok(());
    }
    let (mut common, mut quotients) = (denominator.clone(), Vec::new());
    for numerator in numerators.iter() {
        let (quotient, rest) = numerator.div_rem(&common);
        if Decimals.is_zero(&rest) {
            quotients.push(Some(quotient));
            continue;
        }
        common = common.gcd(&rest, &progress::advance)?;
        if is_one(&common) {
            return Ok(());
        }
        quotients = vec![None; quotients.len() + 1];
    }
    for (numerator, quotient) in numerators.iter_mut().zip(quotients) {
        *numerator = quotient.unwrap_or_else(|| numerator.div_rem(&common).0);
    }
    *denominator = match *denominator == common {
        true => Decimals.one(),
        false => denominator.div_rem(&common).0,
    };
    Ok(())
}

fn is_one(value: &Decimal) -> bool {
    Decimals.weight(value) == Some(1)
}

fn cancelled(numerator: Decimal, mut denominator: Decimal) -> Result<[Decimal; 2]> {
    let mut numerators = [numerator];
    cancel(&mut numerators, &mut denominator)?;
    let [numerator] = numerators;
    Ok([numerator, denominator])
}

/// `numerator`/`denominator` in lowest terms.
pub fn quotient(numerator: Decimal, denominator: Decimal) -> Result<Fraction> {
    let [p, q] = cancelled(numerator, denominator)?;
    Ok(Fraction::from_lowest_terms(p, q))
}

fn times(a: Decimal, b: &Decimal) -> Decimal {
    if is_one(b) { a } else { Decimals.mul(&a, b) }
}

/// (p/q)·(r/s), for p/q and r/s in lowest terms but for their signs.
pub fn product([p, q]: [Decimal; 2], [r, s]: [Decimal; 2]) -> Result<[Decimal; 2]> {
    let ([p, s], [r, q]) = (cancelled(p, s)?, cancelled(r, q)?);
    Ok([times(p, &r), times(q, &s)])
}

/// p/q + r/s, for p/q and r/s in lowest terms.
pub fn sum([p, q]: [Decimal; 2], [r, s]: [Decimal; 2]) -> Result<[Decimal; 2]> {
    let common = match is_one(&q) || is_one(&s) {
        true => Decimals.one(),
        false => q.gcd(&s, &progress::advance)?,
    };
    let [q, s] = [q, s].map(|part| part.div_rem(&common).0);
    let mut sum = times(p, &s);
    Decimals.add_assign(&mut sum, &times(r, &q));
    let [sum, common] = cancelled(sum, common)?;
    Ok([sum, times(times(q, &s), &common)])
}
