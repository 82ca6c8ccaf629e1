//! The one type that every sequence becomes, and the ways to make one.

use std::sync::{Arc, Mutex, OnceLock};

use num_bigint::BigInt;
use num_traits::One;

use super::Verification;
use super::definition::{Definition, Fraction, Start};
use super::modular_engine::ModularEngine;
use super::opening::Opening;
use super::plan::Plan;
use super::source::Source;
use super::system::System;
use crate::matrix::dense::Matrix;
use crate::ring::WordResidues;
use crate::runtime::error::{Error, Result};
use crate::runtime::limits::{self, integers};

/// A sequence of integers that obeys a linear recurrence with constant coefficients.
///
/// It remembers how it was given, works out its shortest recurrence on first need, and is cheap
/// to clone.
///
/// ```
/// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
/// assert_eq!(fibonacci.term(90)?.to_string(), "2880067194370816120");
/// assert_eq!(fibonacci.term(-4)?.to_string(), "-3");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recurrence {
    offset: BigInt,
    pub(super) method: Method,
    /// The log of second routes, if answers are to be verified.
    pub(super) verified: Option<Arc<Mutex<Vec<Verification>>>>,
    pub(super) shared: Arc<Shared>,
}

/// What clones have in common: the source, and what has been worked out from it so far.
#[derive(Debug)]
pub(super) struct Shared {
    source: Arc<dyn Source>,
    /// [`Source::reach`], which every question needs.
    pub reach: u64,
    pub definition: OnceLock<Arc<Definition>>,
    pub opening: OnceLock<Opening>,
    pub given: OnceLock<Fraction>,
    pub shortest: OnceLock<Fraction>,
    pub plan: OnceLock<Plan>,
    pub sums: OnceLock<Recurrence>,
    pub witness: OnceLock<Box<ModularEngine<WordResidues>>>,
}

/// The route to a term. All routes give the same answer.
///
/// ```
/// use grab7::{Game, Method, Player};
///
/// let wins = Game::default().wins(Player::B)?;
/// for method in [Method::Auto, Method::Matrix, Method::ClosedForm, Method::Dp] {
///     assert_eq!(wins.clone().with_method(method).term(20)?.to_string(), "189");
/// }
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The fastest route: xⁿ modulo the sequence's polynomial, or steps if n is small.
    #[default]
    Auto,
    /// A power of the transfer matrix, or of the companion matrix if there is none.
    Matrix,
    /// (F(n+1) ∓ e)/2, for the two-player game with steps 1 and 2 only.
    ClosedForm,
    /// The linear oracle: one step for each index, on plain num-bigint arithmetic.
    Dp,
}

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
    pub fn new(
        signature: impl IntoIterator<Item = impl Into<BigInt>>,
        init: impl IntoIterator<Item = impl Into<BigInt>>,
    ) -> Result<Self> {
        let lags = integers(signature)?.into_iter().map(|c| -c);
        let denominator: Vec<BigInt> = std::iter::once(BigInt::one()).chain(lags).collect();
        let (order, init) = (denominator.len() - 1, integers(init)?);
        limits::admit_order(order.max(init.len()))?;
        if init.len() < order {
            return Err(Error::bad_input(format!(
                "a recurrence of order {order} needs {order} initial terms or more, and has {}",
                init.len()
            )));
        }
        let start = Start::Terms(init);
        Ok(Self::from_source(Arc::new(Definition {
            denominator,
            start,
        })))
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
    pub fn from_gf(
        numerator: impl IntoIterator<Item = impl Into<BigInt>>,
        denominator: impl IntoIterator<Item = impl Into<BigInt>>,
    ) -> Result<Self> {
        let Fraction {
            numerator,
            denominator,
        } = Fraction::of_series(integers(numerator)?, integers(denominator)?)?;
        let start = Start::Numerator(numerator);
        Ok(Self::from_source(Arc::new(Definition {
            denominator,
            start,
        })))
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
    pub fn from_matrix(
        matrix: Matrix,
        left: impl IntoIterator<Item = impl Into<BigInt>>,
        right: impl IntoIterator<Item = impl Into<BigInt>>,
    ) -> Result<Self> {
        let (left, right, size) = (integers(left)?, integers(right)?, matrix.size());
        for (name, length) in [("left", left.len()), ("right", right.len())] {
            if length != size {
                return Err(Error::bad_input(format!(
                    "the {name} vector has length {length}, and a matrix of {size} rows needs {size}"
                )));
            }
        }
        Ok(Self::from_source(Arc::new(System {
            matrix,
            left,
            right,
        })))
    }

    /// The same terms, with the first one at index `offset`. Constant time.
    ///
    /// ```
    /// let powers = grab7::Recurrence::new([2], [1])?.with_offset(1);
    /// assert_eq!(powers.term(11)?.to_string(), "1024");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn with_offset(mut self, offset: impl Into<BigInt>) -> Self {
        self.offset = offset.into();
        self
    }

    /// The same sequence, with its terms and sums computed by `method`. Constant time.
    ///
    /// ```
    /// let slow = grab7::Recurrence::new([1, 1], [0, 1])?.with_method(grab7::Method::Dp);
    /// assert_eq!(slow.term(10)?.to_string(), "55");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn with_method(mut self, method: Method) -> Self {
        self.method = method;
        self
    }

    /// The index of the first term. Constant time.
    ///
    /// ```
    /// let wins = grab7::Game::default().wins(grab7::Player::B)?;
    /// assert_eq!(*wins.offset(), 7.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn offset(&self) -> &BigInt {
        &self.offset
    }

    pub(crate) fn from_source(source: impl Source + 'static) -> Self {
        Self::sharing(Arc::new(source))
    }

    fn sharing(source: Arc<dyn Source>) -> Self {
        let shared = Shared {
            reach: source.reach(),
            source,
            definition: OnceLock::new(),
            opening: OnceLock::new(),
            given: OnceLock::new(),
            shortest: OnceLock::new(),
            plan: OnceLock::new(),
            sums: OnceLock::new(),
            witness: OnceLock::new(),
        };
        Self {
            offset: BigInt::ZERO,
            method: Method::Auto,
            verified: None,
            shared: Arc::new(shared),
        }
    }

    /// Another sequence, to be computed by the same method.
    pub(super) fn derived(&self, source: impl Source + 'static) -> Self {
        Self::from_source(source).with_method(self.method)
    }

    /// This sequence by `method`, with nothing worked out yet.
    pub(super) fn afresh(&self, method: Method) -> Self {
        Self::sharing(self.shared_source())
            .with_method(method)
            .with_offset(self.offset.clone())
    }

    pub(super) fn shared_source(&self) -> Arc<dyn Source> {
        Arc::clone(&self.shared.source)
    }

    pub(crate) fn source(&self) -> &dyn Source {
        &*self.shared.source
    }

    /// The position of `index`, which is negative below the offset. A game has no such index.
    pub(crate) fn position(&self, index: &BigInt) -> Result<BigInt> {
        if *index < self.offset {
            self.source().admit_below_offset(index, &self.offset)?;
        }
        Ok(index - &self.offset)
    }
}
