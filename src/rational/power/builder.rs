//! The public question about powers of a matrix.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};

use super::problem::{Problem, rational_inverse};
use crate::integer::convert::{IntoInteger, positive_modulus};
use crate::integer::rational::{Fraction, IntoRational, Places, Rational, rationals};
use crate::matrix::dense::Matrix;
use crate::rational::recurrence::RationalRecurrence;
use crate::ring::cost;
use crate::runtime::budget;
use crate::runtime::cost::{Cost, KERNEL_CALL};
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::sequence::IndexRange;

/// A value near a tie is rounded from the exact power if that takes at most this long, or less
/// than treating each such value as a sequence.
const EXACT_SECONDS: f64 = 0.1;

/// A power Tⁿ of a matrix of fractions, or a sum of powers, with a vector on either side.
///
/// An answer is a list of rows: those of the matrix; one row if there is one vector; or one row of
/// one value if there are both. A vector makes it cheaper, by up to a factor of the matrix's size.
/// An exponent may be negative unless the determinant is 0.
///
/// ```
/// use grab7::{Matrix, Power};
///
/// let weather = Matrix::from_rationals([[(7, 10), (3, 10)], [(4, 10), (6, 10)]])?;
/// assert_eq!(Power::new(weather.clone(), 2).exact()?[0][0].to_string(), "61/100");
/// let forever = Power::new(weather, 10u64.pow(18)).with_left([1, 0])?;
/// assert_eq!(forever.places(6)?, [["0.571429", "0.428571"]]);
/// let doubling = Power::sum(Matrix::new([[2]])?, 0..10)?;
/// assert_eq!(doubling.modulo(1000)?, [[23u8.into()]]);
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Power {
    matrix: Matrix<Rational>,
    first: BigInt,
    last: BigInt,
    left: Option<Vec<Rational>>,
    right: Option<Vec<Rational>>,
}

/// Asking.
impl Power {
    /// The `matrix`, of integers or of fractions, to the power `exponent`.
    pub fn new<M>(matrix: impl Into<Matrix<Rational>>, exponent: impl IntoInteger<M>) -> Self {
        let exponent = exponent.into_integer();
        Self {
            matrix: matrix.into(),
            first: exponent.clone(),
            last: exponent,
            left: None,
            right: None,
        }
    }

    /// The sum of the powers for one or more `exponents`. A range without a start begins at 0.
    pub fn sum<M>(
        matrix: impl Into<Matrix<Rational>>,
        exponents: impl IndexRange<M>,
    ) -> Result<Self> {
        let sum = exponents.ends().sum(&BigInt::ZERO)?;
        if sum.last() < sum.first() {
            return Err(Error::bad_input("the range of exponents is empty"));
        }
        Ok(Self {
            last: sum.last().clone(),
            ..Self::new(matrix, sum.first())
        })
    }

    /// The row `vector` times this.
    pub fn with_left<M>(
        mut self,
        vector: impl IntoIterator<Item = impl IntoRational<M>>,
    ) -> Result<Self> {
        self.left = Some(self.fitting("left", rationals(vector)?)?);
        Ok(self)
    }

    /// This times the column `vector`.
    pub fn with_right<M>(
        mut self,
        vector: impl IntoIterator<Item = impl IntoRational<M>>,
    ) -> Result<Self> {
        self.right = Some(self.fitting("right", rationals(vector)?)?);
        Ok(self)
    }

    fn fitting(&self, side: &str, vector: Vec<Rational>) -> Result<Vec<Rational>> {
        let (size, length) = (self.matrix.size(), vector.len());
        match length == size {
            true => Ok(vector),
            false => Err(Error::bad_input(format!(
                "the {side} vector has length {length}, and a matrix of {size} rows needs {size}"
            ))),
        }
    }
}

/// Answers.
impl Power {
    /// The exact values, which have been checked modulo a 62-bit prime.
    pub fn exact(&self) -> Result<Vec<Vec<Fraction>>> {
        Ok(self.rows(match self.scalar(None)? {
            Some(sequence) if self.first == self.last => vec![sequence.term(&self.first)?],
            Some(sequence) => vec![sequence.sum(&self.first..=&self.last)?],
            None => self.problem().fractions()?,
        }))
    }

    /// The residues of the exact values modulo any `modulus` ≥ 1. There are none if a denominator
    /// shares a factor with it. If a divisor on the way does, the exact values must fit the budget.
    pub fn modulo<M>(&self, modulus: impl IntoInteger<M>) -> Result<Vec<Vec<BigUint>>> {
        self.residues(&positive_modulus(modulus.into_integer())?)
    }

    /// The values to `count` decimal places, rounded to the nearest and ties away from zero. They
    /// are proven at any exponent, or else refused.
    pub fn places<M>(&self, count: impl IntoInteger<M>) -> Result<Vec<Vec<String>>> {
        self.texts(Places::new(count.into_integer())?)
    }

    fn residues(&self, modulus: &BigUint) -> Result<Vec<Vec<BigUint>>> {
        let sequence = self.scalar(Some(modulus))?;
        Ok(
            self.rows(match sequence.map(|all| all.modulo(modulus)).transpose()? {
                Some(sequence) if self.first == self.last => vec![sequence.term(&self.first)?],
                Some(sequence) => vec![sequence.sum(&self.first..=&self.last)?],
                None => self.problem().residues(modulus)?,
            }),
        )
    }

    fn texts(&self, places: Places) -> Result<Vec<Vec<String>>> {
        let of_sequence = |sequence: RationalRecurrence| match self.first == self.last {
            true => sequence.places_of_term(&self.first, places.0),
            false => sequence.places_of_sum(&self.first..=&self.last, places.0),
        };
        if let Some(sequence) = self.scalar(None)? {
            return Ok(self.rows(vec![of_sequence(sequence)?]));
        }
        let (problem, size) = (self.problem(), self.matrix.size());
        if problem.has_integer_values() {
            let (values, over) = problem.quotients()?;
            let text = |value| places.of_quotient(value, &over.value);
            return Ok(self.rows(values.iter().map(text).collect::<Result<_>>()?));
        }
        let each = self.recurrence_cost();
        let mut texts = match problem.places(places) {
            // The vector may avoid the part of the matrix that grows.
            Err(error)
                if matches!(error.kind(), ErrorKind::MemoryLimit | ErrorKind::TimeLimit)
                    && problem.vector.is_some()
                    && each.seconds <= EXACT_SECONDS =>
            {
                vec![None; size]
            }
            texts => texts?,
        };
        let open = texts.iter().filter(|text| text.is_none()).count();
        let recurrences = Cost::time(open as f64 * each.seconds);
        let mut exact = None;
        if open > 0 {
            exact = budget::within(EXACT_SECONDS.max(recurrences.seconds), || {
                problem.quotients()
            })?;
        }
        if exact.is_none() {
            recurrences.admit(|| format!("rounding {open} values that lie very near a tie"))?;
        }
        let unit = |i: usize| Vec::from_iter((0..size).map(|j| BigInt::from(i == j).into()));
        for (at, text) in texts
            .iter_mut()
            .enumerate()
            .filter(|(_, text)| text.is_none())
        {
            *text = Some(match (&exact, &self.left, &self.right) {
                (Some((values, over)), ..) => places.of_quotient(&values[at], &over.value)?,
                (_, Some(left), _) => of_sequence(self.sequence(left, &unit(at))?)?,
                (_, _, Some(right)) => of_sequence(self.sequence(&unit(at), right)?)?,
                _ => of_sequence(self.sequence(&unit(at / size), &unit(at % size))?)?,
            });
        }
        Ok(self.rows(texts.into_iter().flatten().collect()))
    }

    /// About what one entry takes as a sequence: 2r steps, modulo each of some r primes.
    fn recurrence_cost(&self) -> Cost {
        let nonzero = self.matrix.entries().iter().filter(|x| !x.is_zero());
        let bits = nonzero.map(|x| (x.numer().bits() + x.denom().bits()) as f64);
        let size = self.matrix.size() as f64;
        let steps = cost::on_residues(64, size * size * bits.sum::<f64>() / 32.0, 0.0, 0.0);
        steps + Cost::time(size * (size + 500.0) * KERNEL_CALL)
    }

    fn problem(&self) -> Problem<'_> {
        Problem {
            matrix: &self.matrix,
            first: &self.first,
            last: &self.last,
            vector: self.left.as_deref().or(self.right.as_deref()),
            is_transposed: self.left.is_some(),
        }
    }

    /// With both vectors, the sequence left·Tⁿ·right.
    fn scalar(&self, modulus: Option<&BigUint>) -> Result<Option<RationalRecurrence>> {
        let (Some(left), Some(right)) = (&self.left, &self.right) else {
            return Ok(None);
        };
        // A sequence may run backwards though its matrix has no inverse.
        if self.first.is_negative() {
            let has_residues = |modulus| {
                let (first, last) = (&-BigInt::one(), &-BigInt::one());
                let inverse = Problem {
                    first,
                    last,
                    vector: None,
                    ..self.problem()
                };
                inverse.residues(modulus).is_ok()
            };
            if !modulus.is_some_and(has_residues) {
                rational_inverse(&self.matrix)?;
            }
        }
        self.sequence(left, right).map(Some)
    }

    fn sequence(&self, left: &[Rational], right: &[Rational]) -> Result<RationalRecurrence> {
        RationalRecurrence::from_matrix(self.matrix.clone(), left, right)
    }

    fn rows<T>(&self, values: Vec<T>) -> Vec<Vec<T>> {
        let (size, count) = (
            self.matrix.size(),
            values.len().div_ceil(self.matrix.size()),
        );
        let mut values = values.into_iter();
        (0..count)
            .map(|_| values.by_ref().take(size).collect())
            .collect()
    }
}
