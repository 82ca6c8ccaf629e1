//! [`Holonomic`], with all of its public methods.

use std::fmt;
use std::sync::{Arc, Mutex};

use num_bigint::{BigInt, BigUint};

use super::approximate::{Reader, SharedReader, first_position};
use super::checked::Checked;
use super::modular::Reduced;
use super::rule::{Link, Rule};
use super::system::{System, is_naive};
use crate::integer::convert::{IntoInteger, integers};
use crate::integer::rational::{Fraction, IntoRational, Places, Rational, rationals};
use crate::ring::Integers;
use crate::runtime::error::{Error, Result};
use crate::runtime::limits::{MAX_ORDER, admit_order};
use crate::sequence::analysis::digits::Digits;
use crate::sequence::api::modular::Modular;
use crate::sequence::api::range::{Ends, IndexRange, Indexed, Terms};
use crate::sequence::eval::evaluator::Question;
use crate::sequence::eval::sequence::Method;
use crate::sequence::eval::verify::{Log, Verification};

/// A sequence of fractions that obeys a linear recurrence whose coefficients are polynomials in n.
///
/// It runs forwards only. A term whose leading coefficient is 0 has no value, nor have those that
/// depend on it: they give [`ErrorKind::NoAnswer`](crate::ErrorKind::NoAnswer). It is cheap to clone.
///
/// ```
/// // (n + 1)·a(n) + (2 − 4n)·a(n−1) = 0
/// let catalan = grab7::Holonomic::new([[1, 1], [2, -4]], [1])?;
/// assert_eq!(catalan.term(10)?.to_string(), "16796");
/// assert_eq!(catalan.digits_of_term(100_000)?.first(5)?, "17805");
/// assert_eq!(catalan.reach(1_000_000)?, 14.into());
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone)]
pub struct Holonomic(pub(super) Checked);

impl fmt::Debug for Holonomic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Holonomic(from index {})", self.offset())
    }
}

/// Making one.
impl Holonomic {
    /// p₀(n)·a(n) + p₁(n)·a(n−1) + … = 0 for the `coefficients` p, each from its constant term up,
    /// starting at a(0) with `init`. The equation applies after the last initial value.
    pub fn new<M, N>(
        coefficients: impl IntoIterator<Item = impl IntoIterator<Item = impl IntoInteger<M>>>,
        init: impl IntoIterator<Item = impl IntoRational<N>>,
    ) -> Result<Self> {
        Self::starting_at(0, coefficients, init)
    }

    /// [`Holonomic::new`], starting at a(`offset`). The n of the coefficients is still the index.
    ///
    /// ```
    /// let reciprocals = grab7::Holonomic::starting_at(2, [[0, 1], [1, -1]], [(1, 2)])?;
    /// assert_eq!(reciprocals.term(7)?.to_string(), "1/7");
    /// assert_eq!(reciprocals.sum(..=4)?.to_string(), "13/12");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn starting_at<L, M, N>(
        offset: impl IntoInteger<L>,
        coefficients: impl IntoIterator<Item = impl IntoIterator<Item = impl IntoInteger<M>>>,
        init: impl IntoIterator<Item = impl IntoRational<N>>,
    ) -> Result<Self> {
        let coefficients = coefficients.into_iter().take(MAX_ORDER + 2).map(integers);
        let coefficients = coefficients.collect::<Result<_>>()?;
        Self::from_coefficients(offset.into_integer(), coefficients, rationals(init)?)
    }

    /// Σ `coefficients`ᵢ(n)·a(n−i) = 0, with `stated` values from the index `first` on.
    pub(crate) fn from_coefficients(
        first: BigInt,
        coefficients: Vec<Vec<BigInt>>,
        stated: Vec<Rational>,
    ) -> Result<Self> {
        let order = coefficients.len().saturating_sub(1);
        admit_order(order)?;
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

    /// The same sequence, with its terms and sums computed by `method`. Under any but
    /// [`Method::Auto`] and [`Method::Dp`], questions are bad input.
    #[must_use]
    pub fn with_method(mut self, method: Method) -> Self {
        self.0.method = method;
        self
    }

    /// The same sequence, with each term and sum also computed by the linear DP: exactly where that
    /// takes a second, and else modulo two more primes.
    #[must_use]
    pub fn with_verification(mut self) -> Self {
        self.0.log = Some(Log::default());
        self
    }
}

/// Terms and sums.
impl Holonomic {
    /// The term at `index`, in lowest terms. It has been checked modulo a 62-bit prime.
    ///
    /// For order d it takes O(d²·s·log² s) time, where s is the length of the product of the
    /// coefficients up to the index, and O(d²·s) memory at the most.
    pub fn term<M>(&self, index: impl IntoInteger<M>) -> Result<Fraction> {
        self.0.value(&self.at(index.into_integer())?)
    }

    /// The terms at the indices of `range`, lazily: one jump to the first, and then a step for each.
    pub fn terms<M>(&self, range: impl IndexRange<M>) -> Result<Terms<Fraction>> {
        self.fractions(range.ends())
    }

    /// The sum of the terms at the indices of `range`, at a few times the cost of the last.
    pub fn sum<M>(&self, range: impl IndexRange<M>) -> Result<Fraction> {
        self.0.value(&range.ends().sum(&*self.0.system)?)
    }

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

    /// [`Modular::term`] in one call.
    pub fn term_mod<M, N>(
        &self,
        index: impl IntoInteger<M>,
        modulus: impl IntoInteger<N>,
    ) -> Result<BigUint> {
        self.modulo(modulus)?.term(index)
    }

    /// The term at `index` with `count` decimal places, rounded to the nearest and ties away from
    /// zero. A long term is not written down: the time is then linear in the index.
    ///
    /// ```
    /// let terms = grab7::Holonomic::new([[0, 1], [-1, 0]], [1])?; // 1/n!
    /// assert_eq!(terms.places_of_term(3, 4)?, "0.1667");
    /// assert_eq!(terms.places_of_sum(..=100_000, 10)?, "2.7182818285");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn places_of_term<M, N>(
        &self,
        index: impl IntoInteger<M>,
        count: impl IntoInteger<N>,
    ) -> Result<String> {
        self.places(&self.at(index.into_integer())?, count.into_integer())
    }

    /// [`Holonomic::places_of_term`] for each index of `range`, lazily.
    pub fn places_of_terms<M, N>(
        &self,
        range: impl IndexRange<M>,
        count: impl IntoInteger<N>,
    ) -> Result<Terms<String>> {
        self.texts(range.ends(), count.into_integer())
    }

    /// [`Holonomic::places_of_term`] for the sum of the terms at the indices of `range`.
    pub fn places_of_sum<M, N>(
        &self,
        range: impl IndexRange<M>,
        count: impl IntoInteger<N>,
    ) -> Result<String> {
        self.places(&range.ends().sum(&*self.0.system)?, count.into_integer())
    }

    /// The digits of the term at `index`, which must be an integer. [`Digits`] works when it is asked.
    ///
    /// The term is not written down if the equations never divide, or if it is a product of linear
    /// factors. The time is then linear in the index.
    pub fn digits_of_term<M>(&self, index: impl IntoInteger<M>) -> Result<Digits> {
        self.digits(self.at(index.into_integer())?)
    }

    /// The digits of each term at the indices of `range`. If they are asked in order, each costs
    /// one step.
    pub fn digits_of_terms<M>(&self, range: impl IndexRange<M>) -> Result<Terms<Digits>> {
        self.digits_in(range.ends())
    }

    /// The digits of the sum of the terms at the indices of `range`.
    pub fn digits_of_sum<M>(&self, range: impl IndexRange<M>) -> Result<Digits> {
        self.digits(range.ends().sum(&*self.0.system)?)
    }

    fn at(&self, index: BigInt) -> Result<Question> {
        self.0.system.position(&index).map(Question::Term)
    }

    fn fractions(&self, range: Ends) -> Result<Terms<Fraction>> {
        range.terms(&*self.0.system, &|range| self.0.answers(range))
    }

    pub(crate) fn binary_parts(&self, range: Ends) -> Result<Terms<[BigInt; 2]>> {
        range.terms(&*self.0.system, &|range| self.0.parts(Integers, range))
    }

    fn places(&self, question: &Question, count: BigInt) -> Result<String> {
        Reader::new(&self.0, None).places(question, Places::new(count)?)
    }

    fn texts(&self, range: Ends, count: BigInt) -> Result<Terms<String>> {
        let places = Places::new(count)?;
        range.terms(&*self.0.system, &|range| {
            let mut reader = self.reader(range)?;
            Ok(Box::new(
                terms_of(range).map(move |term| reader.places(&term, places)),
            ))
        })
    }

    fn digits(&self, question: Question) -> Result<Digits> {
        let reader = Arc::new(Mutex::new(self.reader(&question)?));
        Ok(Digits::from_source(SharedReader(
            question,
            self.0.clone(),
            reader,
        )))
    }

    fn digits_in(&self, range: Ends) -> Result<Terms<Digits>> {
        range.terms(&*self.0.system, &|range| {
            let reader = Arc::new(Mutex::new(self.reader(range)?));
            let checked = self.0.clone();
            let source = move |term| SharedReader(term, checked.clone(), Arc::clone(&reader));
            Ok(Box::new(
                terms_of(range).map(source).map(Digits::from_source).map(Ok),
            ))
        })
    }

    fn reader(&self, question: &Question) -> Result<Reader> {
        is_naive(self.0.method)?;
        let is_range = matches!(question, Question::Terms(..));
        let last = is_range.then(|| question.extent().clone().into());
        Ok(Reader::new(&self.0, last))
    }
}

/// The terms from the first of a `range` on.
fn terms_of(range: &Question) -> impl Iterator<Item = Question> + use<> {
    std::iter::successors(Some(range.first().clone()), |at| Some(at + 1u8)).map(Question::Term)
}

/// The sequence as a whole.
impl Holonomic {
    /// The index of the first term.
    pub fn offset(&self) -> &BigInt {
        &self.0.system.offset
    }

    /// The least index, from the offset on, whose term is `bound` or more in absolute value.
    ///
    /// It is proven, in time linear in the index, or refused with
    /// [`ErrorKind::Limit`](crate::ErrorKind::Limit). A sequence that provably never gets there
    /// gives [`ErrorKind::NoAnswer`](crate::ErrorKind::NoAnswer).
    pub fn reach<M>(&self, bound: impl IntoRational<M>) -> Result<BigInt> {
        Ok(first_position(&self.0, &bound.into_rational()?)? + self.offset())
    }

    /// The routes that have confirmed answers since [`Holonomic::with_verification`], each once.
    pub fn verifications(&self) -> Vec<Verification> {
        self.0.log.as_ref().map(Log::entries).unwrap_or_default()
    }
}
