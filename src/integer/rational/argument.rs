//! The fractions that public functions take.

use std::marker::PhantomData;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::integer::convert::{IntoInteger, Sealed, collect};
use crate::integer::gcd::scalar_gcd;
use crate::ring::cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::progress;

/// A fraction in binary limbs, with all of its arithmetic. It is to [`Fraction`](crate::Fraction)
/// what `BigInt` is to [`Decimal`](crate::Decimal): coefficients come as this, and terms as that.
pub type Rational = num_rational::Ratio<BigInt>;

/// A rational argument: an integer, a pair `(p, q)` for p/q, a [`Rational`] or a
/// [`Fraction`](crate::Fraction), or a reference to one of these.
///
/// The parameter `M` only tells the cases apart, and is always inferred. Only this crate can
/// implement the trait.
pub trait IntoRational<M>: Sealed<M> {
    /// The value. A denominator of zero is bad input.
    fn into_rational(self) -> Result<Rational>;
}

/// Marks the arguments that are integers.
pub struct Whole<M>(PhantomData<M>);
/// Marks the others.
pub enum Quotient {}

impl<T, M> Sealed<Whole<M>> for T {}
impl<T> Sealed<Quotient> for T {}

impl<M, T: IntoInteger<M>> IntoRational<Whole<M>> for T {
    fn into_rational(self) -> Result<Rational> {
        Ok(self.into_integer().into())
    }
}

impl<T: Into<BigInt>> IntoRational<Quotient> for (T, T) {
    fn into_rational(self) -> Result<Rational> {
        quotient(self.0.into(), self.1.into())
    }
}

impl<T: Clone + Into<BigInt>> IntoRational<Quotient> for &(T, T) {
    fn into_rational(self) -> Result<Rational> {
        self.clone().into_rational()
    }
}

impl IntoRational<Quotient> for Rational {
    fn into_rational(self) -> Result<Rational> {
        match self.denom().is_positive() {
            true => Ok(self),
            false => self.into_raw().into_rational(),
        }
    }
}

impl IntoRational<Quotient> for &Rational {
    fn into_rational(self) -> Result<Rational> {
        self.clone().into_rational()
    }
}

fn quotient(numerator: BigInt, denominator: BigInt) -> Result<Rational> {
    if denominator.is_zero() {
        return Err(Error::bad_input("a fraction has the denominator 0"));
    }
    let common = scalar_gcd(&numerator, &denominator) * denominator.signum();
    Ok(Rational::new_raw(numerator / &common, denominator / common))
}

/// A caller's list of fractions. See [`collect`].
pub(crate) fn rationals<M>(
    values: impl IntoIterator<Item = impl IntoRational<M>>,
) -> Result<Vec<Rational>> {
    let mut values = values.into_iter().map(IntoRational::into_rational);
    collect(&mut values, "fractions")
}

/// The least common multiple of the denominators.
pub(crate) fn common_denominator(values: &[Rational]) -> Result<BigInt> {
    let mut common = BigInt::one();
    for denominator in values.iter().map(Rational::denom) {
        if !denominator.is_one() && !(&common % denominator).is_zero() {
            progress::checkpoint()?;
            common *= denominator / scalar_gcd(&common, denominator);
        }
    }
    Ok(common)
}

/// The numerators of `values` over their [`common_denominator`], and that denominator.
pub(crate) fn over_common_denominator(values: &[Rational]) -> Result<(Vec<BigInt>, BigInt)> {
    let (common, count) = (common_denominator(values)?, values.len() as f64);
    cost::on_integers(common.bits() as f64, 0.0, 10.0 * count, count)
        .admit(|| format!("a common denominator of {} fractions", values.len()))?;
    let numerator = |value: &Rational| match value.is_zero() {
        true => BigInt::ZERO,
        false => &common / value.denom() * value.numer(),
    };
    Ok((values.iter().map(numerator).collect(), common))
}
