//! The length, the first digits and the last digits of a value that is too large to write down.

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::Recurrence;
use crate::ring::Decimal;
use crate::runtime::error::{Error, Result};

/// The decimal digits of a term or a sum.
#[derive(Clone, Debug)]
pub struct Digits(Decimal);

impl Recurrence {
    /// The digits of the term at `index`.
    pub fn digits_of_term(&self, index: impl Into<BigInt>) -> Result<Digits> {
        self.term(index).map(Digits)
    }

    /// The digits of the sum of the terms at the indices of `range`.
    pub fn digits_of_sum(&self, range: RangeInclusive<impl Into<BigInt>>) -> Result<Digits> {
        self.sum(range).map(Digits)
    }
}

impl Digits {
    /// The number of digits of the absolute value; 1 for zero.
    pub fn count(&self) -> Result<BigUint> {
        Ok(self.0.digit_count().into())
    }

    /// The sign and the first `count` digits.
    pub fn first(&self, count: impl Into<BigInt>) -> Result<String> {
        let mut text = self.0.to_string();
        text.truncate(wanted(count)?.saturating_add(self.0.is_negative().into()));
        Ok(text)
    }

    /// The last `count` digits.
    pub fn last(&self, count: impl Into<BigInt>) -> Result<String> {
        let text = self.0.to_string();
        let digits = text.trim_start_matches('-');
        Ok(digits[digits.len().saturating_sub(wanted(count)?)..].into())
    }
}

fn wanted(count: impl Into<BigInt>) -> Result<usize> {
    let count = count.into();
    if !count.is_positive() {
        return Err(Error::bad_input("the number of digits must be 1 or more"));
    }
    Ok(count.to_usize().unwrap_or(usize::MAX))
}
