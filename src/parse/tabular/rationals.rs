//! Lists and matrices that may hold fractions, and cost no more than integers if they hold none.

use num_bigint::BigInt;
use num_traits::One;

use crate::integer::rational::Rational;
use crate::matrix::dense::Matrix;

/// A list of fractions in lowest terms, from
/// [`Input::rational_list`](crate::parse::Input::rational_list).
///
/// ```
/// use grab7::parse::Input;
///
/// let list = Input::from("0.25, 2/3").rational_list()?;
/// assert_eq!(Vec::from_iter(list.into_iter().map(|x| x.to_string())), ["1/4", "2/3"]);
/// let list = Input::from("4/2, 3.0").rational_list()?;
/// assert_eq!(list.into_integers(), Ok(vec![2.into(), 3.into()]));
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RationalList {
    pub(crate) numerators: Vec<BigInt>,
    /// One for each numerator, or none if all would be 1.
    pub(crate) denominators: Vec<BigInt>,
}

impl RationalList {
    /// The number of entries.
    pub fn len(&self) -> usize {
        self.numerators.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.numerators.is_empty()
    }

    /// Whether all entries are integers.
    pub fn are_integers(&self) -> bool {
        self.denominators.is_empty()
    }

    /// The entries, at no cost, if all are integers, or else the list itself.
    pub fn into_integers(self) -> Result<Vec<BigInt>, Self> {
        match self.are_integers() {
            true => Ok(self.numerators),
            false => Err(self),
        }
    }

    /// Entry `i`, if it is an integer.
    pub(crate) fn integer(&self, i: usize) -> Option<&BigInt> {
        let is_whole = self.denominators.get(i).is_none_or(BigInt::is_one);
        is_whole.then(|| &self.numerators[i])
    }

    pub(crate) fn swap(&mut self, i: usize, j: usize) {
        self.numerators.swap(i, j);
        if !self.are_integers() {
            self.denominators.swap(i, j);
        }
    }

    pub(crate) fn are_equal(&self, i: usize, j: usize) -> bool {
        self.numerators[i] == self.numerators[j]
            && self.denominators.get(i) == self.denominators.get(j)
    }
}

impl From<Vec<BigInt>> for RationalList {
    fn from(numerators: Vec<BigInt>) -> Self {
        Self {
            numerators,
            denominators: Vec::new(),
        }
    }
}

impl IntoIterator for RationalList {
    type Item = Rational;
    type IntoIter = RationalListIter;

    fn into_iter(self) -> RationalListIter {
        RationalListIter {
            numerators: self.numerators.into_iter(),
            denominators: self.denominators.into_iter(),
        }
    }
}

/// The entries of a [`RationalList`].
#[derive(Clone, Debug)]
pub struct RationalListIter {
    numerators: std::vec::IntoIter<BigInt>,
    denominators: std::vec::IntoIter<BigInt>,
}

impl Iterator for RationalListIter {
    type Item = Rational;

    fn next(&mut self) -> Option<Rational> {
        let denominator = self.denominators.next().unwrap_or_else(BigInt::one);
        Some(Rational::new_raw(self.numerators.next()?, denominator))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.numerators.size_hint()
    }
}

impl ExactSizeIterator for RationalListIter {}

/// A square matrix of fractions in lowest terms, from
/// [`Input::rational_matrix`](crate::parse::Input::rational_matrix).
///
/// ```
/// let chain = grab7::parse::Input::from("0.7,0.3;0.4,0.6").rational_matrix()?;
/// assert_eq!(chain.into_rationals().to_string(), "7/10 3/10\n2/5 3/5");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RationalMatrix {
    pub(crate) size: usize,
    /// Row by row.
    pub(crate) entries: RationalList,
}

impl RationalMatrix {
    /// The number of rows.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether all entries are integers.
    pub fn are_integers(&self) -> bool {
        self.entries.are_integers()
    }

    /// The matrix, at no cost, if all entries are integers, or else itself.
    pub fn into_integers(self) -> Result<Matrix, Self> {
        match self.are_integers() {
            true => Ok(Matrix::from_entries(self.size, self.entries.numerators)),
            false => Err(self),
        }
    }

    /// The matrix, with each entry as a fraction.
    pub fn into_rationals(self) -> Matrix<Rational> {
        Matrix::from_entries(self.size, self.entries.into_iter().collect())
    }
}
