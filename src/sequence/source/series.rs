//! A sequence given by its generating function, which must be a power series over the integers.

use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::signature::Definition;
use crate::poly::{self, valuation};
use crate::ring::{Integers, Semiring};
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, limits};

impl Definition {
    /// Common factors are cancelled only if the series could otherwise be refused in error.
    pub fn from_series(numerator: Vec<BigInt>, denominator: Vec<BigInt>) -> Result<Arc<Self>> {
        let mut numerator = poly::trimmed(&Integers, numerator);
        let mut denominator = poly::trimmed(&Integers, denominator);
        if denominator.is_empty() {
            return Err(Error::bad_input("the generating function divides by zero"));
        }
        let shift = valuation(&denominator);
        if !numerator.is_empty() && valuation(&numerator) < shift {
            return Err(Error::bad_input(format!(
                "the generating function has a pole at 0, so its series starts at x^-{0}; \
                 times x^{0} it would be a power series",
                shift - valuation(&numerator)
            )));
        }
        numerator.drain(..shift.min(numerator.len()));
        denominator.drain(..shift);
        if let Some(power) = first_fraction(&numerator, &denominator) {
            return Err(Error::bad_input(format!(
                "the series has coefficients that are not integers, first that of x^{power}; in \
                 lowest terms its denominator must have the constant term 1 or -1"
            )));
        }
        let order = numerator.len().max(denominator.len() - 1);
        if !denominator[0].is_one() || order > limits::MAX_ORDER {
            [numerator, denominator] = poly::gcd::lowest_terms(numerator, denominator)?;
        }
        // Fatou's lemma: in lowest terms, an integral series has a denominator that starts with 1.
        if !denominator[0].is_one() {
            return Err(Error::bad_input(format!(
                "the series has coefficients that are not integers: in lowest terms its \
                 denominator has the constant term {}, and it must be 1 or -1",
                format::integer(&denominator[0])
            )));
        }
        let definition = Self::with_numerator(numerator, denominator);
        limits::admit_order(definition.order())?;
        Ok(definition)
    }
}

/// The place of a coefficient that is no integer, if it is among the first few. Lowest terms would
/// show that there is one, but later and without its place.
fn first_fraction(numerator: &[BigInt], denominator: &[BigInt]) -> Option<usize> {
    const TRIED: usize = 16;
    if denominator[0].magnitude().is_one() {
        return None;
    }
    let mut series: Vec<BigInt> = Vec::new();
    (valuation(numerator)..).take(TRIED).find(|&power| {
        let earlier = Integers.dot(denominator[1..].iter().zip(series.iter().rev()));
        let (coefficient, rest) =
            (numerator.get(power).unwrap_or(&BigInt::ZERO) - earlier).div_rem(&denominator[0]);
        series.push(coefficient);
        !rest.is_zero()
    })
}
