//! [`Holonomic`], with all of its public methods.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;

use super::checked::Checked;
use super::modular::Reduced;
use super::rule::{Link, Rule};
use super::system::System;
use crate::integer::convert::{IntoInteger, integers};
use crate::integer::rational::{Fraction, Rational};
use crate::runtime::error::{Error, Result};
use crate::sequence::api::modular::Modular;
use crate::sequence::api::range::{IndexRange, Indexed};
use crate::sequence::eval::evaluator::Question;
use crate::sequence::eval::sequence::Method;
use crate::sequence::eval::verify::{Log, Verification};

/// A sequence of fractions that obeys a linear recurrence whose coefficients are polynomials in n.
#[derive(Clone)]
pub struct Holonomic(Checked);

impl fmt::Debug for Holonomic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Holonomic(from index {})", self.offset())
    }
}

impl Holonomic {
    /// p₀(n)·a(n) + p₁(n)·a(n−1) + … = 0, starting at a(0) with `init`.
    pub fn new<M, N>(
        coefficients: impl IntoIterator<Item = impl IntoIterator<Item = impl IntoInteger<M>>>,
        init: impl IntoIterator<Item = impl IntoInteger<N>>,
    ) -> Result<Self> {
        let coefficients = coefficients.into_iter().map(integers);
        let init = integers(init)?.into_iter().map(Rational::from).collect();
        Self::from_coefficients(BigInt::ZERO, coefficients.collect::<Result<_>>()?, init)
    }

    /// Σ `coefficients`ᵢ(n)·a(n−i) = 0, with `stated` values from the index `first` on.
    pub(crate) fn from_coefficients(
        first: BigInt,
        coefficients: Vec<Vec<BigInt>>,
        stated: Vec<Rational>,
    ) -> Result<Self> {
        let order = coefficients.len().saturating_sub(1);
        if stated.len() < order {
            return Err(Error::bad_input(format!(
                "a recurrence of order {order} needs as many initial values, and has {}",
                stated.len()
            )));
        }
        let mut coefficients = coefficients.into_iter();
        let leading = coefficients.next().unwrap_or_default();
        let link = |(polynomial, lag): (Vec<BigInt>, usize)| Link {
            sequence: 0,
            lag,
            coefficient: polynomial.iter().map(|c| -c).collect(),
        };
        let rule = Rule {
            name: "a".into(),
            first,
            stated,
            leading,
            links: coefficients.zip(1..).map(link).collect(),
        };
        Self::from_equations(vec![rule], 0)
    }

    /// The sequence of the rule number `target`.
    pub(crate) fn from_equations(rules: Vec<Rule>, target: usize) -> Result<Self> {
        Ok(Self(Checked {
            system: Arc::new(System::new(rules, target)?),
            method: Method::Auto,
            log: None,
        }))
    }

    /// The same terms, with the first one at index `offset`.
    #[must_use]
    pub fn with_offset<M>(mut self, offset: impl IntoInteger<M>) -> Self {
        Arc::make_mut(&mut self.0.system).offset = offset.into_integer();
        self
    }

    /// The same sequence, with its terms and sums computed by `method`.
    #[must_use]
    pub fn with_method(mut self, method: Method) -> Self {
        self.0.method = method;
        self
    }

    /// The same sequence, with each term and sum also computed by an independent route.
    #[must_use]
    pub fn with_verification(mut self) -> Self {
        self.0.log = Some(Log::default());
        self
    }

    /// The routes that have confirmed answers, each once.
    pub fn verifications(&self) -> Vec<Verification> {
        self.0.log.as_ref().map(Log::entries).unwrap_or_default()
    }

    /// The index of the first term.
    pub fn offset(&self) -> &BigInt {
        &self.0.system.offset
    }

    /// The term at `index`.
    pub fn term<M>(&self, index: impl IntoInteger<M>) -> Result<Fraction> {
        self.value(&Question::Term(
            self.0.system.position(&index.into_integer())?,
        ))
    }

    /// The terms at the indices of `range`.
    pub fn terms<M, R: IndexRange<M>>(
        &self,
        range: R,
    ) -> Result<impl Iterator<Item = Result<Fraction>> + use<M, R>> {
        let answers = |question: &Question| self.0.answers(question);
        let mut terms = range.ends().terms(&*self.0.system, answers)?;
        Ok(std::iter::from_fn(move || terms.next()))
    }

    /// The sum of the terms at the indices of `range`.
    pub fn sum<M>(&self, range: impl IndexRange<M>) -> Result<Fraction> {
        self.value(&range.ends().sum(&*self.0.system)?)
    }

    fn value(&self, question: &Question) -> Result<Fraction> {
        self.0.value(question)
    }
}

impl Holonomic {
    /// This sequence modulo `modulus`, which is 1 or more.
    ///
    /// An answer is the residue p·q⁻¹ of the exact value p/q, also where the equation divides by a
    /// factor of the modulus on the way. There is none if q shares a factor with it. Modulo a large
    /// prime, the term at n takes about √n products of residues.
    ///
    /// ```
    /// let factorial = grab7::Holonomic::new([[1, 0], [0, -1]], [1])?.modulo(1_000_000_007)?;
    /// assert_eq!(factorial.term(1_000_000_006)?, 1_000_000_006u32.into());
    ///
    /// let catalan = grab7::Holonomic::new([[1, 1], [2, -4]], [1])?.modulo(1000)?;
    /// assert_eq!(catalan.term(10)?, 796u16.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn modulo<M>(&self, modulus: impl IntoInteger<M>) -> Result<Modular> {
        Reduced::new(self.0.clone(), modulus.into_integer()).map(Modular::of)
    }
}
