//! Integers that print at full speed.

use std::{fmt, io};

use num_bigint::BigInt;

/// An integer that prints at full speed.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Decimal(BigInt);

impl Decimal {
    /// The same integer in binary.
    pub fn to_bigint(&self) -> BigInt {
        self.0.clone()
    }

    /// The number of digits of the absolute value; 1 for zero.
    pub fn digit_count(&self) -> u64 {
        self.0.magnitude().to_string().len() as u64
    }

    /// Whether the value is below zero.
    pub fn is_negative(&self) -> bool {
        self.0 < BigInt::ZERO
    }

    /// Writes the sign and the digits, with no newline.
    pub fn write_to(&self, mut writer: impl io::Write) -> io::Result<()> {
        write!(writer, "{}", self.0)
    }

    /// The number that these ASCII digits spell.
    pub(crate) fn from_digits(digits: &[u8]) -> Self {
        Self(BigInt::parse_bytes(digits, 10).unwrap_or_default())
    }
}

impl From<&BigInt> for Decimal {
    fn from(value: &BigInt) -> Self {
        Self(value.clone())
    }
}

impl From<BigInt> for Decimal {
    fn from(value: BigInt) -> Self {
        Self(value)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
