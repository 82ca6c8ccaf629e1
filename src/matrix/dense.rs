//! The public square matrix of integers.

use std::ops::Index;

use num_bigint::BigInt;

use crate::integer::convert::IntoInteger;
use crate::integer::rational::{IntoRational, Rational};
use crate::runtime::error::{Error, Result};
use crate::runtime::limits;

/// A square matrix, of integers unless it is one of fractions or the result of a power.
///
/// ```
/// let matrix = grab7::Matrix::new([[1, 1], [1, 0]])?;
/// assert_eq!(matrix.to_string(), "1 1\n1 0");
/// assert_eq!(matrix[(1, 0)], matrix[0][1]);
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Matrix<T = BigInt> {
    size: usize,
    entries: Vec<T>,
}

impl Matrix {
    /// The matrix with these rows: from 1 to 2,000 of them, each as long as there are rows.
    /// Linear time.
    ///
    /// ```
    /// assert!(grab7::Matrix::new([[1, 2], [3, 4]]).is_ok());
    /// assert!(grab7::Matrix::new([vec![1, 2], vec![3]]).is_err());
    /// ```
    pub fn new<M>(
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl IntoInteger<M>>>,
    ) -> Result<Self> {
        let integer = |entry| Ok(IntoInteger::into_integer(entry));
        Self::from_rows(rows.into_iter().map(|row| row.into_iter().map(integer)))
    }
}

impl Matrix<Rational> {
    /// [`Matrix::new`] for entries that may be fractions.
    ///
    /// ```
    /// let halves = grab7::Matrix::from_rationals([[(1, 2), (1, 2)], [(0, 1), (2, 2)]])?;
    /// assert_eq!(halves.to_string(), "1/2 1/2\n0 1");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn from_rationals<M>(
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl IntoRational<M>>>,
    ) -> Result<Self> {
        let rows = rows.into_iter();
        Self::from_rows(rows.map(|row| row.into_iter().map(IntoRational::into_rational)))
    }
}

impl From<Matrix> for Matrix<Rational> {
    fn from(integers: Matrix) -> Self {
        let entries = integers.entries.into_iter().map(Rational::from);
        Self::from_entries(integers.size, entries.collect())
    }
}

impl<T> Matrix<T> {
    fn from_rows(rows: impl Iterator<Item = impl Iterator<Item = Result<T>>>) -> Result<Self> {
        let (mut entries, mut lengths) = (Vec::new(), Vec::new());
        for row in rows {
            limits::admit_rows(lengths.len() + 1)?;
            let before = entries.len();
            for entry in row.take(limits::MAX_ROWS + 1) {
                entries.push(entry?);
            }
            lengths.push(entries.len() - before);
        }
        let size = lengths.len();
        if size == 0 {
            return Err(Error::bad_input(
                "the matrix is empty; give at least one row",
            ));
        }
        if let Some(row) = lengths.iter().position(|&length| length != size) {
            return Err(Error::bad_input(format!(
                "row {} has length {}, and a square matrix of {size} rows needs {size}",
                row + 1,
                lengths[row]
            )));
        }
        Ok(Self { size, entries })
    }

    /// The number of rows.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The rows, from the top.
    ///
    /// ```
    /// let matrix = grab7::Matrix::new([[1, 2], [3, 4]])?;
    /// assert_eq!(matrix.rows().last(), Some(&[3.into(), 4.into()][..]));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[T]> {
        self.entries.chunks(self.size)
    }

    /// `entries` holds `size` rows of `size`, one after the other, and `size` is not 0.
    pub(crate) fn from_entries(size: usize, entries: Vec<T>) -> Self {
        debug_assert!(size > 0 && entries.len() == size * size);
        Self { size, entries }
    }

    pub(crate) fn entries(&self) -> &[T] {
        &self.entries
    }

    pub(crate) fn into_entries(self) -> Vec<T> {
        self.entries
    }

    pub(crate) fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Matrix<U> {
        Matrix::from_entries(self.size, self.entries.iter().map(convert).collect())
    }
}

/// A row, counted from 0. It panics past the last, as a slice does.
impl<T> Index<usize> for Matrix<T> {
    type Output = [T];

    fn index(&self, row: usize) -> &[T] {
        &self.entries[row.saturating_mul(self.size)..][..self.size]
    }
}

/// The entry in a row and a column.
impl<T> Index<(usize, usize)> for Matrix<T> {
    type Output = T;

    fn index(&self, (row, column): (usize, usize)) -> &T {
        &self[row][column]
    }
}

impl<T: std::fmt::Display> std::fmt::Display for Matrix<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (i, entry) in self.entries.iter().enumerate() {
            match i {
                0 => {}
                _ if i % self.size == 0 => f.write_str("\n")?,
                _ => f.write_str(" ")?,
            }
            entry.fmt(f)?;
        }
        Ok(())
    }
}
