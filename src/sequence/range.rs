//! The ends of a range of indices, and the stream that stops at the last.

use std::fmt;
use std::ops::RangeInclusive;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Recurrence;
use super::stream::Stream;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;

impl Recurrence {
    /// The positions of both ends.
    pub(crate) fn positions(
        &self,
        range: RangeInclusive<impl Into<BigInt>>,
    ) -> Result<(BigInt, BigInt)> {
        let (first, last) = range.into_inner();
        let (first, last) = (first.into(), last.into());
        if first > last {
            let (first, last) = (format::integer(&first), format::integer(&last));
            return Err(Error::bad_input(format!(
                "the range {first}..{last} runs backwards; put the lower end first"
            )));
        }
        Ok((self.position(&first)?, self.position(&last)?))
    }
}

/// A stream cut to a range. It ends after an error.
pub(super) struct Bounded<T> {
    stream: Stream<T>,
    /// A longer range is never read to its end.
    left: u128,
}

impl<T> Bounded<T> {
    pub fn new(stream: Stream<T>, first: &BigInt, last: &BigInt) -> Self {
        Self {
            stream,
            left: (last - first + 1u8).to_u128().unwrap_or(u128::MAX),
        }
    }

    pub fn next(&mut self) -> Option<Result<T>> {
        self.left = self.left.checked_sub(1)?;
        Some(self.stream.next()?.inspect_err(|_| self.left = 0))
    }
}

impl<T> fmt::Debug for Bounded<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} left", self.left)
    }
}
