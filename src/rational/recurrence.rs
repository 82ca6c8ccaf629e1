//! A sequence of fractions, with all of its public methods.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};

use super::coefficients::Coefficients;
use super::scaled::Scaled;
use crate::integer::convert::IntoInteger;
use crate::integer::rational::{
    Fraction, IntoRational, Places, Rational, Scale, over_common_denominator, rationals,
};
use crate::matrix::dense::Matrix;
use crate::ring::{Decimals, Integers};
use crate::runtime::error::Result;
use crate::runtime::{format, limits};
use crate::sequence::analysis::formula::Formula;
use crate::sequence::analysis::reach;
use crate::sequence::api::range::{Ends, Terms};
use crate::sequence::eval::evaluator::Question;
use crate::sequence::eval::sequence::Sequence;
use crate::sequence::{Digits, IndexRange, Method, Modular, Recurrence, Verification};

/// A sequence of fractions that obeys a linear recurrence with constant coefficients.
///
/// It is a [`Recurrence`] of integers over a geometric scale, and has that type's speed, methods
/// and checks. An index below the offset has a term unless the minimal recurrence ends in 0. It is
/// cheap to clone.
///
/// ```
/// // a(n) = (a(n-1) + a(n-2))/2
/// let means = grab7::RationalRecurrence::new([(1, 2), (1, 2)], [0, 1])?;
/// assert_eq!(means.term(5)?.to_string(), "11/16");
/// assert_eq!(means.places_of_term(10u64.pow(18), 5)?, "0.66667");
/// assert_eq!(means.term_mod(5, 7)?, 2u8.into());
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone)]
pub struct RationalRecurrence(pub(super) Scaled);

/// The same terms, which now may be fractions below the offset.
impl From<Recurrence> for RationalRecurrence {
    fn from(integers: Recurrence) -> Self {
        Self::from_scaled(integers, Scale::default())
    }
}

/// Making one.
impl RationalRecurrence {
    /// [`Recurrence::new`] with fractions.
    pub fn new<M, N>(
        signature: impl IntoIterator<Item = impl IntoRational<M>>,
        init: impl IntoIterator<Item = impl IntoRational<N>>,
    ) -> Result<Self> {
        Self::from_signature(rationals(signature)?, rationals(init)?)
    }

    /// [`Recurrence::from_gf`] with fractions, and for any power series.
    ///
    /// ```
    /// let halves = grab7::RationalRecurrence::from_gf([1], [2, -1])?;
    /// assert_eq!(halves.term(3)?.to_string(), "1/16");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn from_gf<M, N>(
        numerator: impl IntoIterator<Item = impl IntoRational<M>>,
        denominator: impl IntoIterator<Item = impl IntoRational<N>>,
    ) -> Result<Self> {
        Self::from_series(rationals(numerator)?, rationals(denominator)?)
    }

    /// a(n) = `left`·Tⁿ·`right` for the `matrix` T, of integers or of fractions.
    pub fn from_matrix<M, N>(
        matrix: impl Into<Matrix<Rational>>,
        left: impl IntoIterator<Item = impl IntoRational<M>>,
        right: impl IntoIterator<Item = impl IntoRational<N>>,
    ) -> Result<Self> {
        Self::from_representation(matrix.into(), rationals(left)?, rationals(right)?)
    }

    /// The same terms, with the first one at index `offset`.
    #[must_use]
    pub fn with_offset<M>(self, offset: impl IntoInteger<M>) -> Self {
        Self::from_scaled(self.0.integers.with_offset(offset), self.0.scale)
    }

    /// See [`Recurrence::with_method`]. Decimal places are read from the exact value under
    /// [`Method::Dp`], and under the others if that takes seconds.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self::from_scaled(self.0.integers.with_method(method), self.0.scale)
    }

    /// See [`Recurrence::with_verification`].
    #[must_use]
    pub fn with_verification(self) -> Self {
        Self::from_scaled(self.0.integers.with_verification(), self.0.scale)
    }

    /// The terms of `integers` over the `scale`, which counts from their offset.
    pub(crate) fn from_scaled(integers: Recurrence, scale: Scale) -> Self {
        Self(Scaled::new(integers, scale))
    }

    fn from_coefficients(source: Coefficients) -> Self {
        let scale = source.scale.clone();
        Self::from_scaled(Recurrence::from_source(source), scale)
    }

    fn from_signature(signature: Vec<Rational>, init: Vec<Rational>) -> Result<Self> {
        let is_whole = signature.iter().chain(&init).all(Rational::is_integer);
        if is_whole || init.len() < signature.len() {
            return Recurrence::new(numerators(signature), numerators(init)).map(Self::from);
        }
        limits::admit_order(init.len())?;
        let lags = signature.into_iter().map(|c| -c);
        let denominator = std::iter::once(Rational::one()).chain(lags).collect();
        Coefficients::new(init, true, denominator).map(Self::from_coefficients)
    }

    fn from_series(mut numerator: Vec<Rational>, mut denominator: Vec<Rational>) -> Result<Self> {
        for part in [&mut numerator, &mut denominator] {
            while part.pop_if(|top| top.is_zero()).is_some() {}
        }
        let shift = denominator.iter().take_while(|c| c.is_zero()).count();
        let first = denominator.get(shift).cloned().unwrap_or_default();
        let is_series = !first.is_zero() && numerator.iter().take(shift).all(Zero::is_zero);
        let is_whole = numerator
            .iter()
            .chain(&denominator)
            .all(Rational::is_integer);
        if !is_series || is_whole && first.abs().is_one() {
            return Recurrence::from_gf(numerators(numerator), numerators(denominator))
                .map(Self::from);
        }
        let (top, bottom) = (first.denom() * first.numer().signum(), first.numer().abs());
        let [numerator, mut denominator] = [numerator, denominator].map(|part| {
            let over_first = |c: Rational| match c.is_zero() {
                true => c,
                false => Rational::new_raw(c.numer() * &top, c.denom() * &bottom),
            };
            Vec::from_iter(part.into_iter().skip(shift).map(over_first))
        });
        denominator[0] = Rational::one();
        limits::admit_order(numerator.len().max(denominator.len() - 1))?;
        Coefficients::new(numerator, false, denominator).map(Self::from_coefficients)
    }

    fn from_representation(
        matrix: Matrix<Rational>,
        left: Vec<Rational>,
        right: Vec<Rational>,
    ) -> Result<Self> {
        let (entries, ratio) = over_common_denominator(matrix.entries())?;
        let matrix = Matrix::from_entries(matrix.size(), entries);
        let (left, right) = (
            over_common_denominator(&left)?,
            over_common_denominator(&right)?,
        );
        let divisor = left.1 * right.1;
        let integers = Recurrence::from_matrix(matrix, left.0, right.0)?;
        Ok(Self::from_scaled(integers, Scale { divisor, ratio }))
    }
}

fn numerators(values: Vec<Rational>) -> impl Iterator<Item = BigInt> {
    values.into_iter().map(|value| value.into_raw().0)
}

/// Terms and sums.
impl RationalRecurrence {
    /// The term at `index`, in lowest terms. It has been checked modulo a 62-bit prime.
    ///
    /// It takes about as long as its numerator and its denominator would as terms of a
    /// [`Recurrence`]. Denominators that cancel for good cost nothing.
    pub fn term<M>(&self, index: impl IntoInteger<M>) -> Result<Fraction> {
        self.0.fraction(&self.at(&index.into_integer())?)
    }

    /// The terms at the indices of `range`, lazily: a jump to the first, and then steps.
    pub fn terms<M>(&self, range: impl IndexRange<M>) -> Result<Terms<Fraction>> {
        self.fractions(range.ends())
    }

    /// The sum of the terms at the indices of `range`, at the cost of the terms at its two ends.
    ///
    /// ```
    /// let halves = grab7::RationalRecurrence::new([(1, 2)], [1])?;
    /// assert_eq!(halves.sum(-1..=3)?.to_string(), "31/8");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn sum<M>(&self, range: impl IndexRange<M>) -> Result<Fraction> {
        self.0.fraction(&range.ends().sum(self.sequence())?)
    }

    /// This sequence modulo any `modulus` ≥ 1.
    ///
    /// The residue of p/q, in lowest terms, is p·q⁻¹. If q shares a factor with the modulus, that is
    /// [`ErrorKind::NoAnswer`](crate::ErrorKind). A sum may have a residue though its terms have none.
    ///
    /// ```
    /// let halves = grab7::RationalRecurrence::new([(1, 2)], [40])?.modulo(4)?;
    /// assert_eq!(halves.term(3)?, 1u8.into());
    /// assert!(halves.term(4).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn modulo<M>(&self, modulus: impl IntoInteger<M>) -> Result<Modular> {
        self.0.modulo(modulus.into_integer())
    }

    /// [`Modular::term`] in one call.
    pub fn term_mod<M, N>(
        &self,
        index: impl IntoInteger<M>,
        modulus: impl IntoInteger<N>,
    ) -> Result<BigUint> {
        self.modulo(modulus)?.term(index)
    }

    /// The term at `index` with `count` decimal places, as [`Fraction::places`] writes it.
    ///
    /// The index may be of any size. The value is enclosed in an interval, as for [`Digits`], and
    /// each answer is proven or refused. Where the terms tend to a tie, the sign of their distance
    /// from it decides.
    ///
    /// ```
    /// let below_half = grab7::RationalRecurrence::new([(4, 3), (-1, 3)], [(0, 1), (1, 3)])?;
    /// assert_eq!(below_half.places_of_term(10u64.pow(18), 3)?, "0.500");
    /// assert_eq!(below_half.places_of_term(10u64.pow(18), 0)?, "0");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn places_of_term<M, N>(
        &self,
        index: impl IntoInteger<M>,
        count: impl IntoInteger<N>,
    ) -> Result<String> {
        let places = Places::new(count.into_integer())?;
        self.0.places(&self.at(&index.into_integer())?, places)
    }

    /// The same for the terms at the indices of `range`, lazily: a jump to the first, and then
    /// steps.
    pub fn places_of_terms<M, N>(
        &self,
        range: impl IndexRange<M>,
        count: impl IntoInteger<N>,
    ) -> Result<Terms<String>> {
        self.texts(range.ends(), count.into_integer())
    }

    /// The same for the sum of the terms at the indices of `range`.
    pub fn places_of_sum<M, N>(
        &self,
        range: impl IndexRange<M>,
        count: impl IntoInteger<N>,
    ) -> Result<String> {
        let places = Places::new(count.into_integer())?;
        self.0.places(&range.ends().sum(self.sequence())?, places)
    }

    /// The digits of the term at `index`, or [`ErrorKind::NoAnswer`](crate::ErrorKind) if it is no
    /// integer.
    pub fn digits_of_term<M>(&self, index: impl IntoInteger<M>) -> Result<Digits> {
        self.0.digits(&self.at(&index.into_integer())?)
    }

    /// The same for each term at the indices of `range`.
    pub fn digits_of_terms<M>(&self, range: impl IndexRange<M>) -> Result<Terms<Digits>> {
        self.digits_in(range.ends())
    }

    /// The same for the sum of the terms at the indices of `range`.
    pub fn digits_of_sum<M>(&self, range: impl IndexRange<M>) -> Result<Digits> {
        self.0.digits(&range.ends().sum(self.sequence())?)
    }

    fn at(&self, index: &BigInt) -> Result<Question> {
        self.sequence().position(index).map(Question::Term)
    }

    fn fractions(&self, range: Ends) -> Result<Terms<Fraction>> {
        let parts = range.terms(self.sequence(), &|range| self.0.fractions(Decimals, range))?;
        Ok(parts.converted(Fraction::from_parts))
    }

    pub(crate) fn binary_parts(&self, range: Ends) -> Result<Terms<[BigInt; 2]>> {
        range.terms(self.sequence(), &|range| self.0.fractions(Integers, range))
    }

    fn texts(&self, range: Ends, count: BigInt) -> Result<Terms<String>> {
        let places = Places::new(count)?;
        range.terms(self.sequence(), &|range| {
            self.0.places_of_range(range, places)
        })
    }

    fn digits_in(&self, range: Ends) -> Result<Terms<Digits>> {
        range.terms(self.sequence(), &|range| self.0.digits_of_range(range))
    }
}

/// The sequence as a whole.
impl RationalRecurrence {
    /// The index of the first term.
    pub fn offset(&self) -> &BigInt {
        self.0.integers.offset()
    }

    /// See [`Recurrence::formula`].
    pub fn formula(&self) -> Result<Formula<Rational>> {
        Formula::scaled(self.sequence(), &self.0.scale)
    }

    /// See [`Recurrence::reach`].
    pub fn reach<M>(&self, bound: impl IntoRational<M>) -> Result<BigInt> {
        reach::first_index(self.0.checked(), &self.0.scale, &bound.into_rational()?)
    }

    /// See [`Recurrence::verifications`].
    pub fn verifications(&self) -> Vec<Verification> {
        self.0.integers.verifications()
    }

    /// The same sequence, if it was given in integers alone.
    pub fn to_integer(&self) -> Option<Recurrence> {
        let (integers, scale) = self.scaled();
        (*scale == Scale::default()).then(|| integers.clone())
    }

    /// The integers and the scale that the terms are the quotients of.
    pub(crate) fn scaled(&self) -> (&Recurrence, &Scale) {
        (&self.0.integers, &self.0.scale)
    }

    fn sequence(&self) -> &Sequence {
        self.0.integers.sequence()
    }
}

impl fmt::Debug for RationalRecurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (source, offset) = (
            self.sequence().source.describe(),
            format::integer(self.offset()),
        );
        write!(f, "RationalRecurrence({source}, from index {offset})")
    }
}
