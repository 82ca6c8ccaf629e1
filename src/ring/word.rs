//! Residues that fit a machine word.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;

use super::{Residues, Ring};

/// The integers modulo any m from 1 to 2⁶⁴ − 1. Elements lie in `0..m`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WordResidues {
    modulus: u64,
    /// The modulus is shifted left by this much to set its top bit.
    shift: u32,
    /// ⌊(2¹²⁸ − 1) / shifted modulus⌋ − 2⁶⁴.
    reciprocal: u64,
}

impl WordResidues {
    /// The modulus must not be 0.
    pub const fn new(modulus: u64) -> Self {
        let shift = modulus.leading_zeros();
        let reciprocal = (u128::MAX / (modulus << shift) as u128) as u64;
        Self {
            modulus,
            shift,
            reciprocal,
        }
    }

    /// The modulus.
    pub const fn word(&self) -> u64 {
        self.modulus
    }

    /// `value` mod m, for `value` < m·2⁶⁴: Möller and Granlund's division by a reciprocal.
    #[inline]
    fn reduce_narrow(&self, value: u128) -> u64 {
        let divisor = self.modulus << self.shift;
        let value = value << self.shift;
        let estimate = (value >> 64) * u128::from(self.reciprocal) + value;
        let quotient = ((estimate >> 64) as u64).wrapping_add(1);
        let mut rest = (value as u64).wrapping_sub(quotient.wrapping_mul(divisor));
        if rest > estimate as u64 {
            rest = rest.wrapping_add(divisor);
        }
        if rest >= divisor {
            rest -= divisor;
        }
        rest >> self.shift
    }

    /// `value` mod m.
    #[inline]
    pub fn reduce(&self, value: u128) -> u64 {
        if ((value >> 64) as u64) < self.modulus {
            return self.reduce_narrow(value);
        }
        self.append(self.reduce_narrow(value >> 64), value as u64)
    }

    /// (`high`·2⁶⁴ + `low`) mod m, for a residue `high`.
    #[inline]
    fn append(&self, high: u64, low: u64) -> u64 {
        self.reduce_narrow(u128::from(high) << 64 | u128::from(low))
    }
}

impl Ring for WordResidues {
    type Element = u64;

    fn zero(&self) -> u64 {
        0
    }

    fn embed(&self, value: &BigInt) -> u64 {
        let digits = value.iter_u64_digits().rev();
        let residue = digits.fold(0, |high, low| self.append(high, low));
        if value.sign() == Sign::Minus {
            self.neg(&residue)
        } else {
            residue
        }
    }

    fn small(&self, value: i64) -> u64 {
        let residue = self.append(0, value.unsigned_abs());
        if value < 0 {
            self.neg(&residue)
        } else {
            residue
        }
    }

    #[inline]
    fn is_zero(&self, a: &u64) -> bool {
        *a == 0
    }

    #[inline]
    fn add_assign(&self, a: &mut u64, b: &u64) {
        self.sub_assign(a, &(self.modulus - b));
    }

    #[inline]
    fn sub_assign(&self, a: &mut u64, b: &u64) {
        let (difference, borrowed) = a.overflowing_sub(*b);
        *a = difference.wrapping_add(std::hint::select_unpredictable(borrowed, self.modulus, 0));
    }

    #[inline]
    fn mul(&self, a: &u64, b: &u64) -> u64 {
        self.reduce_narrow(u128::from(*a) * u128::from(*b))
    }

    #[inline]
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a u64, &'a u64)>) -> u64 {
        let (mut sum, mut overflows) = (0u128, 0u64);
        for (&a, &b) in pairs {
            let (next, overflowed) = sum.overflowing_add(u128::from(a) * u128::from(b));
            sum = next;
            overflows += u64::from(overflowed);
        }
        if overflows == 0 {
            return self.reduce(sum);
        }
        let high = self.reduce(u128::from(overflows) << 64 | sum >> 64);
        self.append(high, sum as u64)
    }
}

impl Residues for WordResidues {
    fn modulus(&self) -> BigUint {
        self.modulus.into()
    }

    fn lift(&self, a: &u64) -> BigUint {
        (*a).into()
    }

    fn inverse(&self, a: &u64) -> Option<u64> {
        let modulus = i128::from(self.modulus);
        let bezout = i128::from(*a).extended_gcd(&modulus);
        (bezout.gcd == 1).then(|| bezout.x.rem_euclid(modulus) as u64)
    }
}
