//! One number, or a range of them.

use std::fmt;
use std::ops::RangeInclusive;

use num_bigint::BigInt;

use crate::ring::Decimal;

/// A number, or an inclusive range `a..b` with a ≤ b. It prints in that form, in plain digits.
///
/// ```
/// let span = grab7::parse::Input::from("-2..=1e2").index()?;
/// assert_eq!(span.to_string(), "-2..100");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub(crate) first: BigInt,
    /// Present if the span was written as a range.
    pub(crate) last: Option<BigInt>,
}

impl Span {
    /// The number, or the start of the range.
    pub fn first(&self) -> &BigInt {
        &self.first
    }

    /// The number, or the end of the range.
    pub fn last(&self) -> &BigInt {
        self.last.as_ref().unwrap_or(&self.first)
    }

    /// Whether it was written as a range, even of one number.
    pub fn is_range(&self) -> bool {
        self.last.is_some()
    }

    /// `first..=last`, as [`Recurrence::terms`](crate::Recurrence::terms) takes it.
    pub fn to_range(&self) -> RangeInclusive<BigInt> {
        self.first.clone()..=self.last().clone()
    }
}

impl From<BigInt> for Span {
    fn from(first: BigInt) -> Self {
        Self { first, last: None }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Decimal::from(&self.first))?;
        match &self.last {
            Some(last) => write!(f, "..{}", Decimal::from(last)),
            None => Ok(()),
        }
    }
}
