//! The two radixes of limbs, and the signed integers that the kernel returns.

use crate::simd::DECIMAL_LIMB;

/// The radix of limbs. Either is the square of a number up to 2³².
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Radix {
    /// 10¹⁸.
    Decimal,
    /// 2⁶⁴.
    Binary,
}

/// A sign, and limbs from the lowest up. The kernel gives no leading zero.
#[derive(Debug, PartialEq, Eq)]
pub struct Product {
    pub negative: bool,
    pub limbs: Vec<u64>,
}

impl Radix {
    /// The radix of a half-limb, √R.
    pub(super) const fn half(self) -> u64 {
        match self {
            Self::Decimal => DECIMAL_LIMB.isqrt(),
            Self::Binary => 1 << 32,
        }
    }

    /// The bits in one limb.
    pub const fn bits(self) -> f64 {
        match self {
            Self::Decimal => 18.0 * std::f64::consts::LOG2_10,
            Self::Binary => 64.0,
        }
    }

    pub const fn largest(self) -> u64 {
        match self {
            Self::Decimal => DECIMAL_LIMB - 1,
            Self::Binary => u64::MAX,
        }
    }

    /// Adds `carry` to `limbs`, and returns what is carried out of them.
    pub fn ripple(self, limbs: &mut [u64], mut carry: i128) -> i128 {
        let radix = i128::from(self.largest()) + 1;
        for limb in limbs {
            if carry == 0 {
                break;
            }
            let sum = carry + i128::from(*limb);
            carry = if (0..radix).contains(&sum) {
                0
            } else {
                sum.div_euclid(radix)
            };
            *limb = (sum - carry * radix) as u64;
        }
        carry
    }

    /// Negates `limbs` modulo the power of the radix that they span.
    pub fn complement(self, limbs: &mut [u64]) {
        let largest = self.largest();
        limbs.iter_mut().for_each(|limb| *limb = largest - *limb);
        self.ripple(limbs, 1);
    }
}
