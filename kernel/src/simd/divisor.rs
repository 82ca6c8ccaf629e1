//! Division by an invariant word, through its reciprocal: two products and no hardware division
//! (Möller and Granlund 2011).

use std::hint::select_unpredictable;

/// A word, prepared for many divisions. 0 stands for 2⁶⁴, and has only remainders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Divisor {
    pub value: u64,
    /// The value is shifted left by this much to set its top bit.
    shift: u32,
    /// ⌊(2¹²⁸ − 1) / shifted value⌋ − 2⁶⁴.
    reciprocal: u64,
    /// ⌊(2⁶⁴ − 1) / value⌋.
    short_reciprocal: u64,
    /// Whether the value is a power of two, so that a remainder is a mask.
    pub wraps: bool,
}

impl Divisor {
    pub const fn new(value: u64) -> Self {
        let shift = value.leading_zeros();
        let (reciprocal, short_reciprocal) = match value {
            0 => (0, 0),
            _ => (
                (u128::MAX / (value << shift) as u128) as u64,
                u64::MAX / value,
            ),
        };
        Self {
            value,
            shift,
            reciprocal,
            short_reciprocal,
            wraps: value.count_ones() <= 1,
        }
    }

    /// The largest remainder.
    #[inline]
    pub const fn largest(&self) -> u64 {
        self.value.wrapping_sub(1)
    }

    /// The quotient, which must fit a word, and the remainder.
    #[inline]
    pub fn div_rem(&self, dividend: u128) -> (u64, u64) {
        let (divisor, dividend) = (self.value << self.shift, dividend << (self.shift % 64));
        let estimate = (dividend >> 64) * u128::from(self.reciprocal) + dividend;
        let quotient = ((estimate >> 64) as u64).wrapping_add(1);
        let rest = (dividend as u64).wrapping_sub(quotient.wrapping_mul(divisor));
        let over = rest > estimate as u64;
        let quotient = quotient.wrapping_sub(over.into());
        let rest = rest.wrapping_add(select_unpredictable(over, divisor, 0));
        if rest >= divisor {
            return (quotient + 1, (rest - divisor) >> self.shift);
        }
        (quotient, rest >> self.shift)
    }

    /// The remainder of a single word. The estimated quotient is at most 1 too low.
    #[inline]
    pub fn rem_word(&self, dividend: u64) -> u64 {
        let quotient = ((u128::from(dividend) * u128::from(self.short_reciprocal)) >> 64) as u64;
        let rest = dividend - quotient * self.value;
        rest.min(rest.wrapping_sub(self.value))
    }

    /// The remainder of any dividend.
    #[inline]
    pub fn rem(&self, dividend: u128) -> u64 {
        if self.wraps {
            return dividend as u64 & self.largest();
        }
        u64::try_from(dividend).map_or_else(
            |_| self.div_rem_wide(dividend).1,
            |word| self.rem_word(word),
        )
    }

    /// The quotient and the remainder of any dividend.
    #[inline]
    pub fn div_rem_wide(&self, dividend: u128) -> (u128, u64) {
        let (high, rest) = match (dividend >> 64) as u64 {
            top if top < self.value => (0, top),
            top => self.div_rem(top.into()),
        };
        let (low, rest) = self.div_rem(u128::from(rest) << 64 | u128::from(dividend as u64));
        (u128::from(high) << 64 | u128::from(low), rest)
    }
}
