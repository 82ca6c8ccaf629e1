//! The one type that every sequence becomes, with all of its public methods.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::modular::Modular;
use super::range::{Ends, IndexRange, Terms};
use crate::integer::convert::{IntoInteger, integers};
use crate::integer::rational::{IntoRational, Scale};
use crate::matrix::dense::Matrix;
use crate::matrix::representation::LinearRepresentation;
use crate::matrix::sparse::SparseMatrix;
use crate::ring::{Decimal, Decimals, Integers};
use crate::runtime::error::Result;
use crate::sequence::analysis::digits::Digits;
use crate::sequence::analysis::formula::{Formula, first_terms};
use crate::sequence::analysis::reach;
use crate::sequence::eval::checked::{Checked, far_terms};
use crate::sequence::eval::evaluator::{Question, only};
use crate::sequence::eval::sequence::{Method, Sequence};
use crate::sequence::eval::verify::{Log, Verification};
use crate::sequence::source::equations::{self, Rule};
use crate::sequence::source::{Definition, Scope, Shift, Source, Trace};

/// A sequence of integers that obeys a linear recurrence with constant coefficients.
///
/// It remembers how it was given, works out its minimal recurrence on first need, and is cheap
/// to clone.
///
/// ```
/// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
/// assert_eq!(fibonacci.term(90)?.to_string(), "2880067194370816120");
/// assert_eq!(fibonacci.term(-4)?, -3);
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone)]
pub struct Recurrence(Checked);

/// Making one.
impl Recurrence {
    /// a(n) = c₁·a(n−1) + c₂·a(n−2) + … for the `signature` c, starting at a(0) with `init`.
    ///
    /// With more initial terms than the order, all stand and the recurrence takes over after the
    /// last. The order is at most 1,000,000. Linear time.
    ///
    /// ```
    /// let late = grab7::Recurrence::new([2], [5, 1])?;
    /// assert_eq!(late.term(0)?.to_string(), "5");
    /// assert_eq!(late.term(4)?.to_string(), "8");
    /// assert!(grab7::Recurrence::new([1, 1], [0]).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn new<M, N>(
        signature: impl IntoIterator<Item = impl IntoInteger<M>>,
        init: impl IntoIterator<Item = impl IntoInteger<N>>,
    ) -> Result<Self> {
        Definition::from_signature(integers(signature)?, integers(init)?).map(Self::from_definition)
    }

    /// The coefficients of the series `numerator`/`denominator`, both from the constant term up.
    ///
    /// The series must have integer coefficients. Linear time if the denominator starts with 1,
    /// else that of a polynomial gcd.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::from_gf([0, 1], [1, -1, -1])?;
    /// assert_eq!(fibonacci.term(10)?.to_string(), "55");
    /// assert!(grab7::Recurrence::from_gf([1], [2, -1]).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn from_gf<M, N>(
        numerator: impl IntoIterator<Item = impl IntoInteger<M>>,
        denominator: impl IntoIterator<Item = impl IntoInteger<N>>,
    ) -> Result<Self> {
        Definition::from_series(integers(numerator)?, integers(denominator)?)
            .map(Self::from_definition)
    }

    /// a(n) = `left`·Tⁿ·`right` for the `matrix` T. Linear time: the recurrence is found on first
    /// need, from products of T with a vector, so that zero entries cost nothing.
    ///
    /// ```
    /// let matrix = grab7::Matrix::new([[1, 1], [1, 0]])?;
    /// let corner = grab7::Recurrence::from_matrix(matrix, [1, 0], [0, 1])?;
    /// assert_eq!(corner.term(10)?.to_string(), "55");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn from_matrix<M, N>(
        matrix: Matrix,
        left: impl IntoIterator<Item = impl IntoInteger<M>>,
        right: impl IntoIterator<Item = impl IntoInteger<N>>,
    ) -> Result<Self> {
        LinearRepresentation::new(matrix, integers(left)?, integers(right)?)
            .map(Self::from_representation)
    }

    /// The same terms, with the first one at index `offset`.
    ///
    /// ```
    /// let powers = grab7::Recurrence::new([2], [1])?.with_offset(1);
    /// assert_eq!(powers.term(11)?.to_string(), "1024");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn with_offset<M>(mut self, offset: impl IntoInteger<M>) -> Self {
        self.0.sequence.offset = offset.into_integer();
        self
    }

    /// The same sequence, with its terms and sums computed by `method`.
    ///
    /// ```
    /// let slow = grab7::Recurrence::new([1, 1], [0, 1])?.with_method(grab7::Method::Dp);
    /// assert_eq!(slow.term(10)?.to_string(), "55");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn with_method(mut self, method: Method) -> Self {
        self.0.sequence.method = method;
        self
    }

    /// The same sequence, with each term and sum also computed by an independent route. A
    /// mismatch is an [`ErrorKind::CheckFailed`](crate::ErrorKind).
    ///
    /// The route is the linear DP where that takes a second, exactly or modulo primes; else the
    /// matrix; else a second algorithm on the recurrence. This comes on top of the check modulo a
    /// 62-bit prime that every exact answer passes anyway.
    ///
    /// ```
    /// let wins = grab7::Game::default().wins(grab7::Player::B)?.with_verification();
    /// assert_eq!(wins.term_mod(10u64.pow(18), 1_000_000_007)?, 643_362_874u32.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn with_verification(mut self) -> Self {
        self.0.log = Some(Log::default());
        self
    }

    pub(crate) fn from_checked(checked: Checked) -> Self {
        Self(checked)
    }

    pub(crate) fn from_source(source: impl Source + 'static) -> Self {
        Self(Checked::new(Arc::new(source)))
    }

    pub(crate) fn from_definition(definition: Arc<Definition>) -> Self {
        Self::from_source(definition)
    }

    pub(crate) fn from_representation(representation: LinearRepresentation) -> Self {
        Self::from_source(Arc::new(representation))
    }

    /// a(n) = tr(Tⁿ) for the `matrix` T.
    pub(crate) fn from_trace(matrix: SparseMatrix<BigInt>) -> Self {
        Self::from_source(Trace(Arc::new(matrix)))
    }

    /// See [`equations::source`].
    pub(crate) fn from_equations(rules: Vec<Rule>, target: usize) -> Result<Self> {
        let offset = rules[target].first.clone();
        Ok(Self(Checked::new(equations::source(rules, target)?)).with_offset(offset))
    }

    /// This sequence, whose offset is 0, without `dropped` ≥ 0 terms. The offset stays 0.
    pub(crate) fn without_first(self, dropped: BigInt) -> Result<Self> {
        if dropped.is_zero() {
            return Ok(self);
        }
        let whole = self.sequence().source.definition(Scope::default())?;
        Ok(Self::from_source(Shift {
            whole,
            dropped,
            far_terms,
        }))
    }
}

/// Terms and sums.
impl Recurrence {
    /// The term at `index`, ready to print. It has been checked modulo a 62-bit prime.
    ///
    /// An index below the offset has a term if the minimal recurrence ends in ±1. For an answer
    /// of n digits and a minimal recurrence of order d, it takes O(d·n·log n) time and O(d·n)
    /// memory. Periodic and polynomial parts cost nothing.
    ///
    /// ```
    /// let squares = grab7::Recurrence::new([3, -3, 1], [0, 1, 4])?;
    /// assert_eq!(squares.term(10u128.pow(30))?.digit_count(), 61);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn term<M>(&self, index: impl IntoInteger<M>) -> Result<Decimal> {
        self.decimal(&self.at(&index.into_integer())?)
    }

    /// [`Recurrence::term`] in binary limbs, for further arithmetic, at the same cost.
    ///
    /// ```
    /// let wins = grab7::Game::default().wins(grab7::Player::B)?;
    /// let count = wins.term_bigint(100)?;
    /// assert_eq!(count.to_biguint(), Some(9_870_137_109_934_111_583u64.into()));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn term_bigint<M>(&self, index: impl IntoInteger<M>) -> Result<BigInt> {
        self.binary(&self.at(&index.into_integer())?)
    }

    /// [`Modular::term`] in one call.
    ///
    /// ```
    /// let doubling = grab7::Recurrence::new([2], [1])?;
    /// assert_eq!(doubling.term_mod(-1, 7)?, 4u8.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn term_mod<M, N>(
        &self,
        index: impl IntoInteger<M>,
        modulus: impl IntoInteger<N>,
    ) -> Result<BigUint> {
        self.modulo(modulus)?.term(index)
    }

    /// The terms at the indices of `range`, lazily: one jump to the first, and then a few
    /// additions for each. Every term is checked, and judged against the budget as it comes.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
    /// let terms = fibonacci.terms(-2..=3)?.collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(format!("{terms:?}"), "[-1, 1, 0, 1, 1, 2]");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn terms<M>(&self, range: impl IndexRange<M>) -> Result<Terms> {
        self.decimals(range.ends())
    }

    /// [`Recurrence::terms`] in binary limbs.
    pub fn terms_bigint<M>(&self, range: impl IndexRange<M>) -> Result<Terms<BigInt>> {
        self.binaries(range.ends())
    }

    /// The sum of the terms at the indices of `range`, at the cost of the terms at its two ends.
    ///
    /// ```
    /// let naturals = grab7::Recurrence::new([2, -1], [0, 1])?;
    /// assert_eq!(naturals.sum(1..=1_000_000_000)?.to_string(), "500000000500000000");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn sum<M>(&self, range: impl IndexRange<M>) -> Result<Decimal> {
        self.decimal(&range.ends().sum(self.sequence())?)
    }

    /// [`Recurrence::sum`] in binary limbs.
    pub fn sum_bigint<M>(&self, range: impl IndexRange<M>) -> Result<BigInt> {
        self.binary(&range.ends().sum(self.sequence())?)
    }

    /// This sequence modulo any `modulus` ≥ 1: even, composite or past 64 bits.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
    /// assert_eq!(fibonacci.modulo(100)?.term(12)?, 44u8.into());
    /// assert!(fibonacci.modulo(0).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn modulo<M>(&self, modulus: impl IntoInteger<M>) -> Result<Modular> {
        Modular::new(&self.0, modulus.into_integer())
    }

    /// The digits of the term at `index`. [`Digits`] works when it is asked.
    ///
    /// ```
    /// let nines = grab7::Recurrence::new([11, -10], [0, 9])?; // 10ⁿ − 1
    /// assert_eq!(nines.digits_of_term(10u64.pow(18))?.count()?, 10u64.pow(18).into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn digits_of_term<M>(&self, index: impl IntoInteger<M>) -> Result<Digits> {
        Ok(Digits::new(&self.0, self.at(&index.into_integer())?))
    }

    /// The digits of each term at the indices of `range`. If they are asked in order, each costs
    /// one step of the recurrence, however long the terms are.
    ///
    /// ```
    /// let powers = grab7::Recurrence::new([2], [1])?;
    /// let firsts = powers.digits_of_terms(1_000_000_000..)?.map(|digits| digits?.first(2));
    /// assert_eq!(firsts.take(3).collect::<Result<Vec<_>, _>>()?, ["46", "92", "18"]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn digits_of_terms<M>(&self, range: impl IndexRange<M>) -> Result<Terms<Digits>> {
        self.digits_in(range.ends())
    }

    /// The digits of the sum of the terms at the indices of `range`.
    /// [`Digits`] works when it is asked.
    ///
    /// ```
    /// let powers = grab7::Recurrence::new([10], [1])?;
    /// assert_eq!(powers.digits_of_sum(2..=10u64.pow(18))?.last(5)?, "11100");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn digits_of_sum<M>(&self, range: impl IndexRange<M>) -> Result<Digits> {
        Ok(Digits::new(&self.0, range.ends().sum(self.sequence())?))
    }

    fn at(&self, index: &BigInt) -> Result<Question> {
        self.sequence().position(index).map(Question::Term)
    }

    fn decimal(&self, question: &Question) -> Result<Decimal> {
        only(self.0.exact(Decimals, question)?)
    }

    fn binary(&self, question: &Question) -> Result<BigInt> {
        only(self.0.exact(Integers, question)?)
    }

    fn decimals(&self, range: Ends) -> Result<Terms> {
        range.terms(self.sequence(), &|range| self.0.exact(Decimals, range))
    }

    fn binaries(&self, range: Ends) -> Result<Terms<BigInt>> {
        range.terms(self.sequence(), &|range| self.0.exact(Integers, range))
    }

    fn digits_in(&self, range: Ends) -> Result<Terms<Digits>> {
        range.terms(self.sequence(), &|range| {
            let (first, last) = (range.first().clone(), range.last().clone());
            Ok(Box::new(Digits::of_range(&self.0, first, last).map(Ok)))
        })
    }
}

/// The sequence as a whole.
impl Recurrence {
    /// The index of the first term.
    ///
    /// ```
    /// let wins = grab7::Game::default().wins(grab7::Player::B)?;
    /// assert_eq!(*wins.offset(), 7.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn offset(&self) -> &BigInt {
        &self.sequence().offset
    }

    /// The signature and the initial terms of the minimal recurrence, as [`Recurrence::new`] takes
    /// them. It costs a polynomial gcd, and factors nothing.
    ///
    /// ```
    /// let (signature, init) = grab7::Recurrence::new([5, -6], [3, 6])?.minimal_recurrence()?;
    /// assert_eq!((signature, init), (vec![2.into()], vec![3.into()]));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn minimal_recurrence(&self) -> Result<(Vec<BigInt>, Vec<BigInt>)> {
        let signature = self.sequence().minimal()?.signature();
        let init = first_terms(self.sequence(), signature.len())?;
        Ok((signature, init))
    }

    /// The numerator and the denominator of Σ a(offset + n)·xⁿ in lowest terms, as
    /// [`Recurrence::from_gf`] takes them. It costs a polynomial gcd, and factors nothing.
    ///
    /// ```
    /// let (numerator, denominator) = grab7::Recurrence::new([2], [3])?.generating_function()?;
    /// assert_eq!((numerator, denominator), (vec![3.into()], vec![1.into(), (-2).into()]));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn generating_function(&self) -> Result<(Vec<BigInt>, Vec<BigInt>)> {
        let minimal = self.sequence().minimal()?.clone();
        Ok((minimal.numerator, minimal.denominator))
    }

    /// The minimal recurrence, its factored polynomial, the generating function, the growth rate
    /// and a closed form, which is proven against the terms in exact arithmetic.
    ///
    /// Order 200 takes a second or less as a rule. Factoring, and the closed form after it, each
    /// have a budget of order 2,000 and 8·10⁹ word operations, the same on every machine. Past it
    /// the formula holds all the rest, and says why those are missing.
    ///
    /// ```
    /// let formula = grab7::Recurrence::new([5, -6], [1, 2])?.formula()?;
    /// assert_eq!(formula.order(), 1);
    /// assert_eq!(formula.closed_form()?.to_string(), "2^n");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn formula(&self) -> Result<Formula> {
        Formula::new(self.sequence())
    }

    /// The least index, from the offset on, whose term is `bound` or more in absolute value.
    ///
    /// It is proven, or refused with [`ErrorKind::Limit`](crate::ErrorKind::Limit). A sequence that
    /// provably never gets there gives [`ErrorKind::NoAnswer`](crate::ErrorKind::NoAnswer).
    ///
    /// ```
    /// let wins = grab7::Game::default().wins(grab7::Player::B)?;
    /// assert_eq!(wins.reach(i64::MAX)?, 100.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn reach<M>(&self, bound: impl IntoRational<M>) -> Result<BigInt> {
        reach::first_index(&self.0, &Scale::default(), &bound.into_rational()?)
    }

    /// The routes that have confirmed answers since [`Recurrence::with_verification`], on this
    /// value and on those made from it, each once.
    ///
    /// ```
    /// let powers = grab7::Recurrence::new([2], [1])?.with_verification();
    /// assert!(powers.verifications().is_empty());
    /// powers.term(10)?;
    /// assert_eq!(powers.verifications().len(), 1);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn verifications(&self) -> Vec<Verification> {
        self.0.log.as_ref().map(Log::entries).unwrap_or_default()
    }

    /// Whether [`Method::Dp`] starts from terms that a fast route gave. It does so only for a
    /// parsed generating function whose offset drops more than 1,024 terms.
    pub fn dp_starts_from_a_jump(&self) -> bool {
        self.sequence().source.unshifted().is_some()
    }

    pub(crate) fn checked(&self) -> &Checked {
        &self.0
    }

    pub(crate) fn sequence(&self) -> &Sequence {
        &self.0.sequence
    }
}
