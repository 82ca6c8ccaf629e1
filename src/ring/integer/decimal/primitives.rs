//! Conversions and comparisons between [`Decimal`] and the other integer types.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint};

use super::{Decimal, RADIX};
use crate::runtime::error::{Error, Result};

impl Decimal {
    fn from_magnitude(negative: bool, magnitude: u128) -> Self {
        let radix = u128::from(RADIX);
        let limbs = [
            magnitude % radix,
            magnitude / radix % radix,
            magnitude / radix / radix,
        ];
        Self::new(negative, limbs.map(|limb| limb as u64).into())
    }

    /// The absolute value, if it is below 2¹²⁸.
    fn magnitude(&self) -> Option<u128> {
        let append =
            |high: u128, &low: &u64| high.checked_mul(RADIX.into())?.checked_add(low.into());
        self.limbs.iter().rev().try_fold(0, append)
    }

    fn out_of_range(&self, name: &str) -> Error {
        let (sign, digits) = (
            if self.negative { "negative " } else { "" },
            self.digit_count(),
        );
        Error::bad_input(format!(
            "a {sign}{digits}-digit integer does not fit in {name}"
        ))
    }
}

macro_rules! machine_integers {
    ($($int:ident)*) => {$(
        impl From<$int> for Decimal {
            #[inline]
            fn from(value: $int) -> Self {
                Self::from_magnitude(value < <$int>::default(), value.abs_diff(0) as u128)
            }
        }

        impl TryFrom<&Decimal> for $int {
            type Error = Error;

            #[inline]
            fn try_from(value: &Decimal) -> Result<Self> {
                let narrow = |magnitude| match value.negative {
                    true => 0i128.checked_sub_unsigned(magnitude)?.try_into().ok(),
                    false => Self::try_from(magnitude).ok(),
                };
                let narrowed = value.magnitude().and_then(narrow);
                narrowed.ok_or_else(|| value.out_of_range(stringify!($int)))
            }
        }

        impl TryFrom<Decimal> for $int {
            type Error = Error;

            #[inline]
            fn try_from(value: Decimal) -> Result<Self> {
                Self::try_from(&value)
            }
        }
    )*};
}

machine_integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl From<BigUint> for Decimal {
    fn from(value: BigUint) -> Self {
        BigInt::from(value).into()
    }
}

impl TryFrom<&Decimal> for BigUint {
    type Error = Error;

    fn try_from(value: &Decimal) -> Result<Self> {
        Self::try_from(value.to_bigint()).map_err(|_| value.out_of_range("BigUint"))
    }
}

impl TryFrom<Decimal> for BigUint {
    type Error = Error;

    fn try_from(value: Decimal) -> Result<Self> {
        Self::try_from(&value)
    }
}

// None compares from the left. With a second `PartialEq` on `i32`, a caller's `x == y.into()` and
// `list == []` could no longer be inferred, even where no `Decimal` is involved.
macro_rules! comparisons {
    ($($int:ident)*) => {$(
        impl PartialEq<$int> for Decimal {
            #[inline]
            fn eq(&self, other: &$int) -> bool {
                self.partial_cmp(other) == Some(Ordering::Equal)
            }
        }

        impl PartialOrd<$int> for Decimal {
            #[inline]
            fn partial_cmp(&self, other: &$int) -> Option<Ordering> {
                Some(self.cmp(&Self::from(other.to_owned())))
            }
        }
    )*};
}

comparisons!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize BigInt BigUint);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conversions_and_comparisons_agree_with_bigint_at_the_ends_of_each_type() {
        macro_rules! check {
            ($($int:ident)*) => {$(
                for end in [$int::MIN, 0, $int::MAX] {
                    for offset in [-1, 0, 1] {
                        let value = BigInt::from(end) + offset;
                        let decimal = Decimal::from(&value);
                        assert_eq!(decimal.partial_cmp(&end), Some(offset.cmp(&0)));
                        assert_eq!(decimal == end, offset == 0);
                        assert_eq!($int::try_from(&decimal).ok(), $int::try_from(&value).ok());
                        assert_eq!(decimal, value);
                        assert_eq!(BigUint::try_from(decimal).ok(), value.to_biguint());
                    }
                }
            )*};
        }
        check!(u8 u64 u128 i32 i64 i128);
        let value = Decimal::from(55);
        assert!(value > 54 && value == 55 && value < 56);
    }
}
