//! A sequence whose kind is known only when its text has been read.

use num_bigint::{BigInt, BigUint};

use crate::holonomic::Holonomic;
use crate::integer::convert::IntoInteger;
use crate::integer::rational::{Fraction, IntoRational, Rational};
use crate::rational::RationalRecurrence;
use crate::runtime::error::{Error, Result};
use crate::sequence::{
    Digits, Formula, IndexRange, Method, Modular, Recurrence, Terms, Verification,
};

/// A sequence of any of the three kinds, with the methods that they share. Parsing gives the
/// simplest kind that holds it.
///
/// ```
/// let halves: grab7::AnySequence = "a(n) = a(n-1)/2 + 3; a(0) = 1".parse()?;
/// assert_eq!(halves.term(3)?.to_string(), "43/8");
/// let factorials: grab7::AnySequence = "a(n) = n*a(n-1); a(0) = 1".parse()?;
/// assert_eq!(factorials.reach(1_000_000)?, 10.into());
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AnySequence {
    /// Integers, with constant coefficients.
    Integer(Recurrence),
    /// Fractions, with constant coefficients.
    Rational(RationalRecurrence),
    /// Coefficients that depend on n.
    Holonomic(Holonomic),
}

/// What [equations](crate::parse::Input::any_equations) define.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DefinedSequence {
    /// The sequence, before any `modulus` is applied.
    pub sequence: AnySequence,
    /// Its name in the equations.
    pub name: String,
    /// The m of a `(…) mod m` around each right side. The equations then define the residues of
    /// `sequence` modulo m.
    pub modulus: Option<BigInt>,
}

/// The same `$body` for whichever `$sequence` there is.
macro_rules! each {
    ($self:expr, |$sequence:ident| $body:expr) => {
        match $self {
            AnySequence::Integer($sequence) => $body,
            AnySequence::Rational($sequence) => $body,
            AnySequence::Holonomic($sequence) => $body,
        }
    };
}

/// The same for a method that integers have only as fractions.
macro_rules! as_fractions {
    ($self:expr, |$sequence:ident| $body:expr) => {
        match $self {
            AnySequence::Integer(integers) => {
                let $sequence = RationalRecurrence::from(integers.clone());
                $body
            }
            AnySequence::Rational($sequence) => $body,
            AnySequence::Holonomic($sequence) => $body,
        }
    };
}

/// `into`, for a `$body` in which it may convert a type to itself.
fn fraction(value: impl Into<Fraction>) -> Fraction {
    value.into()
}

impl From<Recurrence> for AnySequence {
    fn from(sequence: Recurrence) -> Self {
        Self::Integer(sequence)
    }
}

impl From<RationalRecurrence> for AnySequence {
    fn from(sequence: RationalRecurrence) -> Self {
        Self::Rational(sequence)
    }
}

impl From<Holonomic> for AnySequence {
    fn from(sequence: Holonomic) -> Self {
        Self::Holonomic(sequence)
    }
}

impl AnySequence {
    /// The `sequence` as a [`Recurrence`] if it was given in integers alone, and else as it is.
    pub fn simplest(sequence: RationalRecurrence) -> Self {
        (sequence.to_integer()).map_or(Self::Rational(sequence), Self::Integer)
    }

    /// The same sequence, with fractions for its terms below the offset if it needs them.
    #[must_use]
    pub fn with_fractions(self) -> Self {
        match self {
            Self::Integer(integers) => Self::Rational(integers.into()),
            other => other,
        }
    }

    /// See [`Recurrence::with_offset`].
    #[must_use]
    pub fn with_offset<M>(self, offset: impl IntoInteger<M>) -> Self {
        each!(self, |sequence| sequence.with_offset(offset).into())
    }

    /// See [`Recurrence::with_method`].
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        each!(self, |sequence| sequence.with_method(method).into())
    }

    /// See [`Recurrence::with_verification`].
    #[must_use]
    pub fn with_verification(self) -> Self {
        each!(self, |sequence| sequence.with_verification().into())
    }

    /// See [`Recurrence::verifications`].
    pub fn verifications(&self) -> Vec<Verification> {
        each!(self, |sequence| sequence.verifications())
    }

    /// The index of the first term.
    pub fn offset(&self) -> &BigInt {
        each!(self, |sequence| sequence.offset())
    }

    /// See [`RationalRecurrence::term`].
    pub fn term<M>(&self, index: impl IntoInteger<M>) -> Result<Fraction> {
        each!(self, |sequence| sequence.term(index).map(fraction))
    }

    /// See [`RationalRecurrence::terms`].
    pub fn terms<M>(&self, range: impl IndexRange<M>) -> Result<Terms<Fraction>> {
        match self {
            Self::Integer(sequence) => Ok(sequence.terms(range)?.converted(Fraction::from)),
            Self::Rational(sequence) => sequence.terms(range),
            Self::Holonomic(sequence) => sequence.terms(range),
        }
    }

    /// [`AnySequence::terms`] in binary limbs. The steps are taken in those, so no term is converted.
    ///
    /// ```
    /// let harmonic: grab7::AnySequence = "H(n) = H(n-1) + 1/n; H(0) = 0".parse()?;
    /// let terms = harmonic.terms_rational(3..=4)?.collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!((&terms[1] - &terms[0]).to_string(), "1/4");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn terms_rational<M>(&self, range: impl IndexRange<M>) -> Result<Terms<Rational>> {
        let parts = match self {
            Self::Integer(sequence) => {
                return Ok(sequence.terms_bigint(range)?.converted(Rational::from));
            }
            Self::Rational(sequence) => sequence.binary_parts(range.ends())?,
            Self::Holonomic(sequence) => sequence.binary_parts(range.ends())?,
        };
        Ok(parts.converted(|[p, q]| Rational::new_raw(p, q)))
    }

    /// See [`RationalRecurrence::sum`].
    pub fn sum<M>(&self, range: impl IndexRange<M>) -> Result<Fraction> {
        each!(self, |sequence| sequence.sum(range).map(fraction))
    }

    /// See [`RationalRecurrence::modulo`].
    pub fn modulo<M>(&self, modulus: impl IntoInteger<M>) -> Result<Modular> {
        each!(self, |sequence| sequence.modulo(modulus))
    }

    /// [`Modular::term`] in one call.
    pub fn term_mod<M, N>(
        &self,
        index: impl IntoInteger<M>,
        modulus: impl IntoInteger<N>,
    ) -> Result<BigUint> {
        self.modulo(modulus)?.term(index)
    }

    /// See [`RationalRecurrence::digits_of_term`].
    pub fn digits_of_term<M>(&self, index: impl IntoInteger<M>) -> Result<Digits> {
        each!(self, |sequence| sequence.digits_of_term(index))
    }

    /// See [`RationalRecurrence::digits_of_terms`].
    pub fn digits_of_terms<M>(&self, range: impl IndexRange<M>) -> Result<Terms<Digits>> {
        each!(self, |sequence| sequence.digits_of_terms(range))
    }

    /// See [`RationalRecurrence::digits_of_sum`].
    pub fn digits_of_sum<M>(&self, range: impl IndexRange<M>) -> Result<Digits> {
        each!(self, |sequence| sequence.digits_of_sum(range))
    }

    /// See [`RationalRecurrence::places_of_term`].
    pub fn places_of_term<M, N>(
        &self,
        index: impl IntoInteger<M>,
        count: impl IntoInteger<N>,
    ) -> Result<String> {
        as_fractions!(self, |sequence| sequence.places_of_term(index, count))
    }

    /// See [`RationalRecurrence::places_of_terms`].
    pub fn places_of_terms<M, N>(
        &self,
        range: impl IndexRange<M>,
        count: impl IntoInteger<N>,
    ) -> Result<Terms<String>> {
        as_fractions!(self, |sequence| sequence.places_of_terms(range, count))
    }

    /// See [`RationalRecurrence::places_of_sum`].
    pub fn places_of_sum<M, N>(
        &self,
        range: impl IndexRange<M>,
        count: impl IntoInteger<N>,
    ) -> Result<String> {
        as_fractions!(self, |sequence| sequence.places_of_sum(range, count))
    }

    /// See [`Recurrence::reach`].
    pub fn reach<M>(&self, bound: impl IntoRational<M>) -> Result<BigInt> {
        each!(self, |sequence| sequence.reach(bound))
    }

    /// See [`Recurrence::formula`]. Coefficients that depend on n are bad input.
    pub fn formula(&self) -> Result<Formula<Rational>> {
        match self {
            Self::Integer(sequence) => RationalRecurrence::from(sequence.clone()).formula(),
            Self::Rational(sequence) => sequence.formula(),
            Self::Holonomic(_) => Err(Error::bad_input(
                "a formula needs constant coefficients, and these depend on n",
            )),
        }
    }
}
