//! The coefficients of a quotient of two products, as integers over a scale.

use num_bigint::BigInt;
use num_traits::{One, Signed};

use crate::integer::rational::Scale;
use crate::parse::expr::bounded;
use crate::poly::factored::Factored;
use crate::poly::sparse::{self, SparsePolynomial};
use crate::rational::RationalRecurrence;
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::sequence::Recurrence;
use crate::sequence::source::Product;

/// If so many first coefficients are integers, all may be.
const TRIED_TERMS: usize = 16;

/// x^`zeros`·`numerator`/`denominator`, as integers over a scale. They are expanded at once only if
/// that is needed to tell whether the series has integer coefficients.
pub(super) fn series(
    zeros: usize,
    numerator: Factored,
    denominator: Factored,
    allows_fractions: bool,
) -> Result<(Recurrence, Scale)> {
    let is_unit = |(factor, _): &(SparsePolynomial, _)| factor.terms()[0].1.magnitude().is_one();
    if !numerator.is_zero() && denominator.0.iter().all(is_unit) {
        return scaled(zeros, numerator, denominator);
    }
    let integers = || {
        let top = numerator.to_sparse()?;
        sparse::admit(zeros, 0.0)?;
        let series = Recurrence::from_gf(
            top.raised(zeros).to_dense()?,
            denominator.to_sparse()?.to_dense()?,
        )?;
        Ok((series, Scale::default()))
    };
    if numerator.is_zero() || !allows_fractions {
        return integers();
    }
    let [top, bottom] = [&numerator, &denominator].map(|product| product.truncated(TRIED_TERMS));
    let opening = scaled(0, top, bottom)
        .map(|(integers, scale)| RationalRecurrence::from_scaled(integers, scale));
    let has_fraction = opening.and_then(|opening| {
        Ok(opening
            .terms(..TRIED_TERMS)?
            .flatten()
            .any(|term| !term.is_integer()))
    });
    match has_fraction {
        Ok(true) => scaled(zeros, numerator, denominator),
        _ => integers().or_else(|error: Error| match error.kind() {
            ErrorKind::Cancelled => Err(error),
            _ => scaled(zeros, numerator.clone(), denominator.clone()),
        }),
    }
}

/// The series F, kept as a product: divisor·F(ratio·x), in which each factor below starts with 1.
fn scaled(
    zeros: usize,
    mut numerator: Factored,
    mut denominator: Factored,
) -> Result<(Recurrence, Scale)> {
    let (mut divisor, mut ratio) = (BigInt::one(), BigInt::one());
    for (factor, exponent) in denominator
        .0
        .iter()
        .filter(|(factor, _)| !factor.terms()[0].1.is_one())
    {
        let constant = &factor.terms()[0].1;
        for (power, c) in &factor.terms()[1..] {
            bounded::cover(
                &mut ratio,
                *power,
                bounded::fraction(c.clone(), constant.abs())?.denom(),
            )?;
        }
        divisor = bounded::product(&divisor, &bounded::power(constant, &(*exponent).into())?)?;
    }
    let substituted = |factor: &SparsePolynomial, constant: &BigInt| {
        let term = |(power, c): &(usize, BigInt)| {
            Ok((
                *power,
                bounded::product(c, &bounded::power(&ratio, &(*power).into())?)? / constant,
            ))
        };
        factor
            .terms()
            .iter()
            .map(term)
            .collect::<Result<SparsePolynomial>>()
    };
    for (product, is_below) in [(&mut numerator, false), (&mut denominator, true)] {
        for (factor, _) in &mut product.0 {
            let constant = if is_below {
                factor.terms()[0].1.clone()
            } else {
                BigInt::one()
            };
            if !(constant.is_one() && ratio.is_one()) {
                *factor = substituted(factor, &constant)?;
            }
        }
    }
    let gain = bounded::power(&ratio, &zeros.into())? * divisor.signum();
    numerator
        .0
        .extend(Factored::from(SparsePolynomial::constant(gain)).0);
    let (integers, divisor) = (
        Recurrence::from_source(Product {
            zeros,
            numerator,
            denominator,
        }),
        divisor.abs(),
    );
    Ok((integers, Scale { divisor, ratio }))
}
