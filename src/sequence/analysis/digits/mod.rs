//! The length, the first digits and the last digits of a value that is too large to write down,
//! and the decimal places of such a fraction.

pub(crate) mod dominant_root;
mod enclosure;
mod prefix;
pub(crate) mod proof;
mod rounding;
pub(crate) mod scaled_term;
mod source;
mod stepper;
pub(crate) mod subsequence;
pub(crate) mod suffix;
mod term;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};
pub(crate) use prefix::Prefix;
pub(crate) use source::DigitSource;
pub(crate) use term::TermDigits;

use crate::integer::convert::IntoInteger;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::sequence::eval::checked::Checked;
use crate::sequence::eval::evaluator::Question;

/// The decimal digits of a term or a sum, of any size. Each answer is proven or refused.
///
/// The value is enclosed in a decimal interval, whose precision rises until only one answer is
/// left. Leading terms that cancel are removed exactly, and so is a leading power of ten, as in
/// 10ⁿ − 1. What a few more seconds of work leave open is refused with
/// [`ErrorKind::Limit`](crate::ErrorKind::Limit). The exact value is used wherever it is cheaper.
///
/// Under [`Method::Dp`](crate::Method) every answer is read from the exact value. The others compute it if
/// that takes seconds, and the residue for the last digits; intervals always use the recurrence.
///
/// For order d, index n and k digits, the time is that of log n products of numbers with
/// d·(k + log d·log n) digits. If one real root is larger than all others and n has 39 digits or
/// more, it is that of the root's logarithm to k + log n digits.
///
/// ```
/// let wins = grab7::Game::default().wins(grab7::Player::B)?;
/// let digits = wins.digits_of_term(10u64.pow(18))?;
/// assert_eq!(digits.count()?, 208_987_640_249_978_732u64.into());
/// assert_eq!(digits.first(12)?, "732539841088");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Digits(Arc<dyn DigitSource>);

impl Digits {
    pub(crate) fn from_source(source: impl DigitSource + 'static) -> Self {
        Self(Arc::new(source))
    }

    pub(crate) fn new(checked: &Checked, question: Question) -> Self {
        Self::from_source(TermDigits::new(checked, question))
    }

    /// The terms at the positions from `first` to `last`.
    pub(crate) fn of_range(
        checked: &Checked,
        first: BigInt,
        last: BigInt,
    ) -> impl Iterator<Item = Self> + use<> {
        TermDigits::of_range(checked, first, last).map(Self::from_source)
    }

    /// The number of digits of the absolute value; 1 for zero.
    pub fn count(&self) -> Result<BigUint> {
        Ok(self.0.leading(0)?.1.length)
    }

    /// The first `count` ≥ 1 digits, cut and not rounded, or all if there are fewer. A minus sign
    /// stays in front, and is not counted.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
    /// assert_eq!(fibonacci.digits_of_term(-1_000_000_000)?.first(5)?, "-79523");
    /// assert_eq!(fibonacci.digits_of_term(10)?.first(5)?, "55");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn first<M>(&self, count: impl IntoInteger<M>) -> Result<String> {
        let (negative, Prefix { mut digits, .. }) =
            self.0.leading(wanted(count.into_integer())?)?;
        if negative {
            digits.insert(0, '-');
        }
        Ok(digits)
    }

    /// The last `count` ≥ 1 digits of the absolute value, zeros included, or all if there are
    /// fewer. They are a residue, but the sign and the length have to be proven as well.
    ///
    /// ```
    /// let powers = grab7::Recurrence::new([-5], [1])?;
    /// assert_eq!(powers.digits_of_term(10u64.pow(18) + 1)?.last(3)?, "125");
    /// assert_eq!(powers.digits_of_term(8)?.last(4)?, "0625");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn last<M>(&self, count: impl IntoInteger<M>) -> Result<String> {
        self.0.trailing(wanted(count.into_integer())?)
    }
}

fn wanted(count: BigInt) -> Result<usize> {
    if !count.is_positive() {
        return Err(Error::bad_input(format!(
            "the number of digits must be 1 or more, and is {}",
            format::integer(&count)
        )));
    }
    Ok(count.to_usize().unwrap_or(usize::MAX))
}
