//! Any question to [`Power`](super::Power) as a signed sum of terms Mⁿ·C, with n ≥ 0.
//!
//! A row vector is a column to the transpose, and a negative power is one of the inverse. The top
//! right block of [T V; 0 I]ⁿ is F(n) = (I + T + … + Tⁿ⁻¹)·V, so the sum from Tᵃ to Tᵇ is
//! F(b + 1) − F(a).

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};

use crate::integer::gcd::scalar_gcd;
use crate::integer::rational::{Rational, common_denominator};
use crate::matrix::action::Action;
use crate::matrix::dense::Matrix;
use crate::matrix::inverse;
use crate::matrix::sparse::{SparseMatrix, SparseVector};
use crate::ring::{Integers, cost};
use crate::runtime::error::Result;

/// T^`first` + … + T^`last`, times at most one vector.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub matrix: &'a Matrix<Rational>,
    pub first: &'a BigInt,
    pub last: &'a BigInt,
    pub vector: Option<&'a [Rational]>,
    /// Whether the vector stands on the left.
    pub is_transposed: bool,
}

/// The terms of a problem that are powers of T, or those that are powers of its inverse.
pub(super) struct Part<'a> {
    pub base: Cow<'a, Matrix<Rational>>,
    /// Each n, with whether its term is subtracted.
    pub exponents: Vec<(BigUint, bool)>,
}

impl<'a> Problem<'a> {
    pub fn is_sum(&self) -> bool {
        self.first != self.last
    }

    /// Whether the input alone shows that the answer holds only integers.
    pub fn has_integer_values(&self) -> bool {
        let mut given = self
            .matrix
            .entries()
            .iter()
            .chain(self.vector.unwrap_or_default());
        !self.first.is_negative() && given.all(Rational::is_integer)
    }

    /// The number of values in the answer.
    pub fn len(&self) -> usize {
        self.vector.map_or(self.matrix.entries().len(), <[_]>::len)
    }

    /// The parts, for a `matrix` that stands for T. It is inverted only if need be.
    pub fn parts(
        &self,
        matrix: &'a Matrix<Rational>,
        invert: &dyn Fn(&Matrix<Rational>) -> Result<Matrix<Rational>>,
    ) -> Result<Vec<Part<'a>>> {
        let part = |base, low: BigInt, high: BigInt| {
            let mut exponents = match self.is_sum() {
                true => vec![
                    (high.into_parts().1 + 1u8, false),
                    (low.into_parts().1, true),
                ],
                false => vec![(high.into_parts().1, false)],
            };
            exponents.retain(|(n, is_subtracted)| !(*is_subtracted && n.is_zero()));
            Part { base, exponents }
        };
        let mut parts = Vec::new();
        if self.first.is_negative() {
            let low = (-self.last).max(BigInt::one());
            parts.push(part(Cow::Owned(invert(matrix)?), low, -self.first));
        }
        if !self.last.is_negative() {
            let low = self.first.clone().max(BigInt::ZERO);
            parts.push(part(Cow::Borrowed(matrix), low, self.last.clone()));
        }
        Ok(parts)
    }

    /// M and C for T = `base`, with each entry x as `entry`(x), and each x in V as `in_v`(x).
    pub fn action(
        &self,
        base: &Matrix<Rational>,
        entry: &dyn Fn(&Rational) -> BigInt,
        in_v: &dyn Fn(&Rational) -> BigInt,
    ) -> Action {
        let (size, one) = (base.size(), Rational::one());
        let nonzero = |image: &dyn Fn(&Rational) -> BigInt, x: &Rational| match x.is_zero() {
            true => BigInt::ZERO,
            false => image(x),
        };
        let row = |i: usize| {
            let at = |j: usize| if self.is_transposed { (j, i) } else { (i, j) };
            let of_v = self.is_sum().then(|| match self.vector {
                Some(vector) => (size, nonzero(in_v, &vector[i])),
                None => (size + i, in_v(&one)),
            });
            let of_t = (0..size).map(|j| (j, nonzero(entry, &base[at(j)])));
            SparseVector::from_entries(&Integers, of_t.chain(of_v))
        };
        let mut rows = Vec::from_iter((0..size).map(row));
        let columns = if self.is_sum() {
            let unit = |j| SparseVector::from_entries(&Integers, [(size + j, entry(&one))]);
            rows.extend((0..self.len() / size).map(unit));
            Some(rows[size..].to_vec())
        } else {
            let column = |vector: &[Rational]| {
                SparseVector::new(&Integers, vector.iter().map(|x| nonzero(in_v, x)))
            };
            self.vector.map(|vector| vec![column(vector)])
        };
        Action {
            matrix: SparseMatrix { rows },
            columns,
            height: size,
        }
    }
}

/// The least common denominator of the entries, if the entries times it fit the budget.
pub(super) fn denominator(matrix: &Matrix<Rational>) -> Result<BigInt> {
    let common = common_denominator(matrix.entries())?;
    let count = matrix.entries().iter().filter(|x| !x.is_zero()).count() as f64;
    cost::on_integers(common.bits() as f64, 0.0, 10.0 * count, 2.0 * count)
        .admit(|| format!("a common denominator of {} rows", matrix.size()))?;
    Ok(common)
}

/// `value` times a `multiple` of its denominator.
pub(super) fn scaled(value: &Rational, multiple: &BigInt) -> BigInt {
    multiple / value.denom() * value.numer()
}

/// The inverse over the rationals. Its entries share their least common denominator, and so need
/// not be in lowest terms.
pub(super) fn rational_inverse(matrix: &Matrix<Rational>) -> Result<Matrix<Rational>> {
    let scale = denominator(matrix)?;
    let (adjugate, determinant) = inverse::adjugate(&matrix.map(|x| scaled(x, &scale)), false)?;
    let numerators = adjugate.map(|entry| entry * &scale);
    let gcd = |common: BigInt, entry: &BigInt| match (entry % &common).is_zero() {
        true => common,
        false => scalar_gcd(&common, entry),
    };
    let common = numerators.entries().iter().fold(determinant.abs(), gcd) * determinant.signum();
    let denominator = determinant / &common;
    Ok(numerators.map(|entry| Rational::new_raw(entry / &common, denominator.clone())))
}
