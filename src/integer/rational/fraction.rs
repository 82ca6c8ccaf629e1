//! The fraction that answers come as.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::argument::{IntoRational, Quotient, Rational};
use super::places::Places;
use crate::integer::convert::{IntoInteger, positive_modulus};
use crate::ring::{Decimal, Decimals, Semiring};
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, progress};

/// A fraction in lowest terms that prints at full speed, as `p/q` or as an integer.
///
/// It compares with any integer on its right. For arithmetic, convert it to a [`Rational`].
///
/// ```
/// use grab7::{Fraction, Rational};
///
/// let third: Fraction = "-2/6".parse()?;
/// assert_eq!(third.to_string(), "-1/3");
/// assert_eq!(third.places(3)?, "-0.333");
/// assert_eq!(third.modulo(7)?, 2u8.into());
/// assert!(third < 0 && third == Fraction::new(1, -3)?);
/// assert_eq!(Rational::from(third).recip().to_string(), "-3");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Fraction {
    numerator: Decimal,
    denominator: Decimal,
}

impl Fraction {
    /// `numerator`/`denominator` in lowest terms. A denominator of zero is bad input.
    pub fn new<M, N>(
        numerator: impl IntoInteger<M>,
        denominator: impl IntoInteger<N>,
    ) -> Result<Self> {
        let parts = (numerator.into_integer(), denominator.into_integer());
        parts.into_rational().map(Self::from)
    }

    /// From coprime parts, of which the denominator is positive.
    pub(crate) fn from_lowest_terms(numerator: Decimal, denominator: Decimal) -> Self {
        Self {
            numerator,
            denominator,
        }
    }

    pub(crate) fn from_parts([numerator, denominator]: [Decimal; 2]) -> Self {
        Self::from_lowest_terms(numerator, denominator)
    }

    pub(crate) fn into_parts(self) -> [Decimal; 2] {
        [self.numerator, self.denominator]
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

    /// The value with `count` ≥ 0 decimal places, rounded to the nearest and ties away from zero.
    /// A zero has no sign, and no places have no point. It takes one division.
    pub fn places<M>(&self, count: impl IntoInteger<M>) -> Result<String> {
        Places::new(count.into_integer())?.of_quotient(&self.numerator, &self.denominator)
    }

    /// p·q⁻¹ modulo any `modulus` ≥ 1, or [`ErrorKind::NoAnswer`](crate::ErrorKind) if q shares a
    /// factor with it.
    pub fn modulo<M>(&self, modulus: impl IntoInteger<M>) -> Result<BigUint> {
        self.residue(&positive_modulus(modulus.into_integer())?)
    }

    pub(crate) fn residue(&self, modulus: &BigUint) -> Result<BigUint> {
        progress::checkpoint()?;
        let wide = BigInt::from(modulus.clone());
        let [top, bottom] = [&self.numerator, &self.denominator]
            .map(|part| part.div_rem(&(&wide).into()).1.to_bigint());
        let inverse = bottom.modinv(&wide).ok_or_else(|| no_residue(modulus))?;
        Ok((top * inverse).mod_floor(&wide).into_parts().1)
    }
}

/// The error for a value whose denominator is no unit modulo `modulus`.
pub(crate) fn no_residue(modulus: &BigUint) -> Error {
    Error::no_answer(format!(
        "there is no residue modulo {}: the value is a fraction whose denominator shares a factor \
         with the modulus",
        format::integer(&modulus.clone().into())
    ))
}

/// Zero.
impl Default for Fraction {
    fn default() -> Self {
        Decimal::default().into()
    }
}

/// From any integer.
impl<T: Into<Decimal>> From<T> for Fraction {
    fn from(integer: T) -> Self {
        Self::from_lowest_terms(integer.into(), 1.into())
    }
}

impl From<&Rational> for Fraction {
    fn from(value: &Rational) -> Self {
        Self::from_lowest_terms(value.numer().into(), value.denom().into())
    }
}

impl From<Rational> for Fraction {
    fn from(value: Rational) -> Self {
        Self::from(&value)
    }
}

impl From<&Fraction> for Rational {
    fn from(value: &Fraction) -> Self {
        Self::new_raw(value.numerator().into(), value.denominator().into())
    }
}

impl From<Fraction> for Rational {
    fn from(value: Fraction) -> Self {
        Self::from(&value)
    }
}

impl IntoRational<Quotient> for &Fraction {
    fn into_rational(self) -> Result<Rational> {
        Ok(self.into())
    }
}

impl IntoRational<Quotient> for Fraction {
    fn into_rational(self) -> Result<Rational> {
        Ok(self.into())
    }
}

/// Reads what [`Display`](fmt::Display) writes, not necessarily in lowest terms.
/// [`parse`](crate::parse) reads decimals and expressions too.
impl FromStr for Fraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
        match (top.parse::<Decimal>(), bottom.parse::<Decimal>()) {
            (Ok(top), Ok(bottom)) => Self::new(top, bottom),
            _ => Err(Error::bad_input(
                "a fraction is an integer, or two integers with / between them",
            )),
        }
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        let cross = |a: &Self, b: &Self| Decimals.mul(&a.numerator, &b.denominator);
        cross(self, other).cmp(&cross(other, self))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Clone + Into<Decimal>> PartialEq<T> for Fraction {
    fn eq(&self, integer: &T) -> bool {
        self.is_integer() && self.numerator == Into::<Decimal>::into(integer.clone())
    }
}

impl<T: Clone + Into<Decimal>> PartialOrd<T> for Fraction {
    fn partial_cmp(&self, integer: &T) -> Option<Ordering> {
        Some(self.cmp(&Self::from(integer.clone())))
    }
}

/// With a precision, as in `{:.3}`, it writes [`Fraction::places`], unless the budget refuses those.
impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Ok(text)) = f.precision().map(|count| self.places(count)) {
            return f.pad_integral(!text.starts_with('-'), "", text.trim_start_matches('-'));
        }
        if self.is_integer() {
            return self.numerator.fmt(f);
        }
        if f.width().is_some() || f.sign_plus() {
            let text = format!("{}/{}", self.numerator.abs(), self.denominator);
            return f.pad_integral(!self.numerator.is_negative(), "", &text);
        }
        write!(f, "{}/{}", self.numerator, self.denominator)
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
