//! The integers in limbs of 10¹⁸. An answer that is computed in them needs no conversion to print.

mod convert;
mod division;
mod gcd;
mod primitives;
pub(crate) mod product_sum;
pub(crate) mod ring;
mod shift;
#[cfg(test)]
mod tests;
mod text;

use std::cmp::Ordering;

use crate::simd::{DECIMAL_LIMB as RADIX, LIMB_DIGITS, schoolbook};

/// An integer that prints at full speed.
///
/// Printing a huge `BigInt` takes longer than computing it. This type holds decimal limbs instead,
/// in 0.44 bytes a digit. For arithmetic, convert it or ask for a `BigInt` in the first place.
///
/// It converts to and from every machine integer, `BigInt` and `BigUint`, and compares with them.
/// In a comparison the `Decimal` goes on the left.
///
/// ```
/// use grab7::{Decimal, num_bigint::BigInt};
///
/// let count = grab7::count(20)?;
/// assert_eq!(count, 189);
/// assert!(count > 100 && count < u64::MAX);
/// assert_eq!(count, "189".parse::<Decimal>()?);
/// assert_eq!(u64::try_from(&count)?, 189);
/// assert_eq!(Decimal::from(BigInt::from(&count) * 2), Decimal::from(378));
/// assert_eq!(format!("{count:>5}"), "  189");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// Never set for zero.
    negative: bool,
    /// From the lowest up, with no leading zero.
    limbs: Vec<u64>,
}

impl Decimal {
    fn new(negative: bool, mut limbs: Vec<u64>) -> Self {
        while limbs.pop_if(|top| *top == 0).is_some() {}
        Self {
            negative: negative && !limbs.is_empty(),
            limbs,
        }
    }

    /// The number of digits of the absolute value; 1 for zero.
    ///
    /// ```
    /// assert_eq!(grab7::count(1_000_000)?.digit_count(), 208_986);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn digit_count(&self) -> u64 {
        let full_limbs = self.limbs.len().saturating_sub(1) as u64;
        full_limbs * LIMB_DIGITS as u64
            + self
                .limbs
                .last()
                .map_or(1, |top| u64::from(top.ilog10()) + 1)
    }

    /// Whether the value is below zero.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
    /// assert!(fibonacci.term(-2)?.is_negative());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn is_negative(&self) -> bool {
        self.negative
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_magnitude = || schoolbook::compare(&self.limbs, &other.limbs);
        other.negative.cmp(&self.negative).then_with(|| {
            if self.negative {
                by_magnitude().reverse()
            } else {
                by_magnitude()
            }
        })
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
