//! The shortest recurrence of a sequence over the integers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::Recurrence;
use super::definition::Fraction;
use crate::poly;
use crate::poly::gcd;
use crate::ring::{Integers, Semiring};
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, limits};

impl Recurrence {
    /// The generating function by position, in lowest terms. It is computed once.
    pub(crate) fn shortest(&self) -> Result<&Fraction> {
        super::once(&self.shared.shortest, || {
            self.given()?.clone().in_lowest_terms()
        })
    }
}

impl Fraction {
    /// The same series with no common factor; the zero sequence is 0/1.
    pub(crate) fn in_lowest_terms(self) -> Result<Self> {
        let [numerator, denominator] = cancel(self.numerator, self.denominator)?;
        Ok(Self {
            numerator,
            denominator,
        })
    }

    /// `numerator`/`denominator`, which must be a power series over the integers, of an order
    /// within the limit. Common factors are cancelled only as far as it takes to see that.
    pub(super) fn of_series(numerator: Vec<BigInt>, denominator: Vec<BigInt>) -> Result<Self> {
        let mut numerator = poly::trimmed(&Integers, numerator);
        let mut denominator = poly::trimmed(&Integers, denominator);
        if denominator.is_empty() {
            return Err(Error::bad_input("the generating function divides by zero"));
        }
        let shift = low_zeros(&denominator);
        if !numerator.is_empty() && low_zeros(&numerator) < shift {
            return Err(Error::bad_input(format!(
                "the generating function has a pole at 0, so its series starts at x^-{0}; \
                 times x^{0} it would be a power series",
                shift - low_zeros(&numerator)
            )));
        }
        numerator.drain(..shift.min(numerator.len()));
        denominator.drain(..shift);
        if let Some(power) = early_fraction(&numerator, &denominator) {
            return Err(Error::bad_input(format!(
                "the series has coefficients that are not integers, first that of x^{power}; in \
                 lowest terms its denominator must have the constant term 1 or -1"
            )));
        }
        let order = numerator.len().max(denominator.len() - 1);
        if !denominator[0].is_one() || order > limits::MAX_ORDER {
            [numerator, denominator] = cancel(numerator, denominator)?;
        }
        // Fatou's lemma: in lowest terms, an integral series has a denominator that starts with 1.
        if !denominator[0].is_one() {
            return Err(Error::bad_input(format!(
                "the series has coefficients that are not integers: in lowest terms its \
                 denominator has the constant term {}, and it must be 1 or -1",
                format::integer(&denominator[0])
            )));
        }
        let fraction = Self {
            numerator,
            denominator,
        };
        limits::admit_order(fraction.order())?;
        Ok(fraction)
    }
}

/// The place of a coefficient that is no integer, if it is among the first few. Lowest terms would
/// show that there is one, but later and without its place.
fn early_fraction(numerator: &[BigInt], denominator: &[BigInt]) -> Option<usize> {
    const TRIED: usize = 16;
    if denominator[0].magnitude().is_one() {
        return None;
    }
    let mut series: Vec<BigInt> = Vec::new();
    (low_zeros(numerator)..).take(TRIED).find(|&power| {
        let earlier = Integers.dot(denominator[1..].iter().zip(series.iter().rev()));
        let (coefficient, rest) =
            (numerator.get(power).unwrap_or(&BigInt::ZERO) - earlier).div_rem(&denominator[0]);
        series.push(coefficient);
        !rest.is_zero()
    })
}

fn low_zeros(a: &[BigInt]) -> usize {
    a.iter().take_while(|c| c.is_zero()).count()
}

/// Lowest terms, in which the denominator's constant term is positive. It must not be zero.
fn cancel(mut numerator: Vec<BigInt>, mut denominator: Vec<BigInt>) -> Result<[Vec<BigInt>; 2]> {
    // Reversed, the denominator is usually monic, and then so is the gcd.
    let shift = low_zeros(&numerator);
    numerator.reverse();
    numerator.truncate(numerator.len() - shift);
    denominator.reverse();
    let [_, mut numerator, denominator] = gcd::gcd(&numerator, &denominator)?;
    numerator.resize(numerator.len() + shift, BigInt::ZERO);
    let negative = denominator.last().is_some_and(BigInt::is_negative);
    Ok([numerator, denominator].map(|falling| {
        let rising = falling.into_iter().rev();
        rising.map(|c| if negative { -c } else { c }).collect()
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;
    use crate::poly::samples::integers;

    fn assert_shortest(sequence: Result<Recurrence>, numerator: &[i64], denominator: &[i64]) {
        let sequence = sequence.unwrap();
        let shortest = sequence.shortest().unwrap();
        assert_eq!(shortest.numerator, integers(numerator));
        assert_eq!(shortest.denominator, integers(denominator));
    }

    #[test]
    fn unused_roots_are_dropped() {
        assert_shortest(Recurrence::new([3, -2], [1, 1]), &[1], &[1, -1]);
        assert_shortest(
            Recurrence::new([3, -2], [0, 0, 5, 10]),
            &[0, 0, 5],
            &[1, -2],
        );
        assert_shortest(Recurrence::new([1, 1, 0], [0, 1, 1]), &[0, 1], &[1, -1, -1]);
        assert_shortest(Recurrence::new([4, 7], [0, 0]), &[], &[1]);
    }

    #[test]
    fn a_generating_function_may_hide_its_form() {
        assert_shortest(
            Recurrence::from_gf([0, 0, 6], [0, -2, 2]),
            &[0, -3],
            &[1, -1],
        );
        assert_shortest(Recurrence::from_gf([2, -1], [2, -3, 1, 0]), &[1], &[1, -1]);
        assert_shortest(Recurrence::from_gf([0], [0, 5, 1]), &[], &[1]);
    }

    #[test]
    fn a_series_that_is_not_integral_is_bad_input() {
        let refused = [
            ([1, 0], [2, -1]),
            ([2, 0], [2, -1]),
            ([1, 1], [0, 1]),
            ([0, 0], [0, 0]),
        ];
        for (numerator, denominator) in refused {
            let error = Recurrence::from_gf(numerator, denominator).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::BadInput);
        }
        let late = std::iter::repeat_n(0, limits::MAX_ORDER).chain([1]);
        assert_eq!(
            Recurrence::from_gf(late, [1]).unwrap_err().kind(),
            ErrorKind::Limit
        );
    }
}
