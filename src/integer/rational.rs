//! Exact fractions: [`Rational`] to compute with, and [`Fraction`] to print.

use std::fmt;

use num_bigint::BigInt;

use crate::ring::Decimal;

/// A fraction in binary limbs, with all of its arithmetic. It is to [`Fraction`] what `BigInt` is
/// to [`Decimal`].
pub type Rational = num_rational::Ratio<BigInt>;

/// A fraction in lowest terms that prints at full speed, as `p/q` or as an integer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Fraction {
    numerator: Decimal,
    denominator: Decimal,
}

impl Fraction {
    /// From coprime parts, of which the denominator is positive.
    pub(crate) fn from_lowest_terms(numerator: Decimal, denominator: Decimal) -> Self {
        Self {
            numerator,
            denominator,
        }
    }

    /// The numerator, which carries the sign.
    pub fn numerator(&self) -> &Decimal {
        &self.numerator
    }

    /// The denominator, which is 1 or more.
    pub fn denominator(&self) -> &Decimal {
        &self.denominator
    }

    /// Whether the denominator is 1.
    pub fn is_integer(&self) -> bool {
        self.denominator == 1
    }
}

impl From<Decimal> for Fraction {
    fn from(integer: Decimal) -> Self {
        Self::from_lowest_terms(integer, 1.into())
    }
}

impl From<&Rational> for Fraction {
    fn from(value: &Rational) -> Self {
        Self::from_lowest_terms(value.numer().into(), value.denom().into())
    }
}

impl From<&Fraction> for Rational {
    fn from(value: &Fraction) -> Self {
        Self::new_raw(value.numerator().into(), value.denominator().into())
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_integer() {
            return self.numerator.fmt(f);
        }
        write!(f, "{}/{}", self.numerator, self.denominator)
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// How a sequence of fractions a comes from one of integers b: at position k,
/// a(k) = b(k) / (`divisor`·`ratio`ᵏ). Both are 1 or more.
#[allow(dead_code)]
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scale {
    pub divisor: BigInt,
    pub ratio: BigInt,
}

impl Default for Scale {
    fn default() -> Self {
        let (divisor, ratio) = (1.into(), 1.into());
        Self { divisor, ratio }
    }
}
