//! Quotients of polynomials over the integers.

use num_bigint::BigInt;
use num_traits::Signed;

use super::integer::gcd;
use crate::poly::valuation;
use crate::runtime::error::Result;

/// The quotient without a common factor. The denominator's constant term must not be zero, and
/// comes out positive.
pub(crate) fn lowest_terms(
    mut numerator: Vec<BigInt>,
    mut denominator: Vec<BigInt>,
) -> Result<[Vec<BigInt>; 2]> {
    // Reversed, the denominator is usually monic, and then so is the gcd.
    let shift = valuation(&numerator);
    numerator.reverse();
    numerator.truncate(numerator.len() - shift);
    denominator.reverse();
    let [_, mut numerator, denominator] = gcd(&numerator, &denominator)?;
    numerator.resize(numerator.len() + shift, BigInt::ZERO);
    let negative = denominator.last().is_some_and(BigInt::is_negative);
    Ok([numerator, denominator].map(|falling| {
        let rising = falling.into_iter().rev();
        rising.map(|c| if negative { -c } else { c }).collect()
    }))
}
