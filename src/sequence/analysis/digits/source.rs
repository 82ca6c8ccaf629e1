//! What has digits.

use std::fmt::Debug;

use num_bigint::BigUint;

use super::prefix::Prefix;
use super::suffix;
use crate::ring::Decimal;
use crate::runtime::error::Result;

/// An integer that need not be written down to give its ends.
pub(crate) trait DigitSource: Debug + Send + Sync {
    /// Whether it is negative, and its length and first `count` ≥ 0 digits.
    fn leading(&self, count: usize) -> Result<(bool, Prefix)>;
    /// The last `count` ≥ 1 digits of its absolute value, or all that it has.
    fn trailing(&self, count: usize) -> Result<String>;
}

impl DigitSource for Decimal {
    fn leading(&self, count: usize) -> Result<(bool, Prefix)> {
        Ok((self.is_negative(), Prefix::of(self, &BigUint::ZERO, count)))
    }

    fn trailing(&self, count: usize) -> Result<String> {
        Ok(suffix::of_exact(self, count))
    }
}
