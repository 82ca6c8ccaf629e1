//! Radix conversion between decimal and binary limbs, by divide and conquer.
//!
//! With B the source radix, n = low + high·Bᵏ is evaluated in the target ring, for k = 32, 64, ….
//! That takes O(M(n)·log n) for n digits (Brent and Zimmermann 2010, section 1.7).

use num_bigint::{BigInt, Sign};

use super::{Decimal, LIMB_DIGITS, RADIX};
use crate::ring::modular::divisor::Divisor;
use crate::ring::{Decimals, Integers, Ring};

/// Up to this many limbs are converted one by one.
const LEAF_LIMBS: usize = 32;

impl Decimal {
    /// The same integer in binary, in O(n log² n) time for n digits.
    ///
    /// ```
    /// assert_eq!(grab7::count(100)?.to_bigint(), 9_870_137_109_934_111_583u64.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn to_bigint(&self) -> BigInt {
        let leaf = |limbs: &[u64]| {
            limbs
                .iter()
                .rev()
                .fold(BigInt::ZERO, |high, &low| high * RADIX + low)
        };
        let magnitude = rebase(&Integers, &self.limbs, leaf);
        if self.negative { -magnitude } else { magnitude }
    }

    /// The number that these ASCII digits stand for.
    pub(crate) fn from_digits(digits: &[u8]) -> Self {
        let limb = |digits: &[u8]| {
            digits
                .iter()
                .fold(0, |high, &digit| high * 10 + u64::from(digit - b'0'))
        };
        Self::new(false, digits.rchunks(LIMB_DIGITS).map(limb).collect())
    }
}

/// O(n log² n) time for n digits.
impl From<&BigInt> for Decimal {
    fn from(value: &BigInt) -> Self {
        let words = value.magnitude().to_u64_digits();
        Self::new(
            value.sign() == Sign::Minus,
            rebase(&Decimals, &words, from_few_words).limbs,
        )
    }
}

/// O(n log² n) time for n digits.
impl From<BigInt> for Decimal {
    fn from(value: BigInt) -> Self {
        Self::from(&value)
    }
}

/// O(n log² n) time for n digits.
impl From<&Decimal> for BigInt {
    fn from(value: &Decimal) -> Self {
        value.to_bigint()
    }
}

/// O(n log² n) time for n digits.
impl From<Decimal> for BigInt {
    fn from(value: Decimal) -> Self {
        value.to_bigint()
    }
}

fn from_few_words(words: &[u64]) -> Decimal {
    const BY_RADIX: Divisor = Divisor::new(RADIX);
    let mut limbs = Vec::with_capacity(words.len() + words.len() / 8 + 1);
    for &word in words.iter().rev() {
        let mut carry = word;
        for limb in &mut limbs {
            (carry, *limb) = BY_RADIX.div_rem(u128::from(*limb) << 64 | u128::from(carry));
        }
        while carry > 0 {
            limbs.push(carry % RADIX);
            carry /= RADIX;
        }
    }
    Decimal::new(false, limbs)
}

/// The value in `ring` of limbs in another radix, given `leaf`, which converts a few of them.
fn rebase<R: Ring>(ring: &R, limbs: &[u64], leaf: impl Fn(&[u64]) -> R::Element) -> R::Element {
    if limbs.len() <= LEAF_LIMBS {
        return leaf(limbs);
    }
    let mut one_past = [0; LEAF_LIMBS + 1];
    one_past[LEAF_LIMBS] = 1;
    let mut place = leaf(&one_past);
    let mut parts: Vec<R::Element> = limbs.chunks(LEAF_LIMBS).map(leaf).collect();
    loop {
        let mut halves = parts.into_iter();
        let pair = || {
            let mut low = halves.next()?;
            halves
                .next()
                .inspect(|high| ring.add_product(&mut low, high, &place));
            Some(low)
        };
        parts = std::iter::from_fn(pair).collect();
        if parts.len() == 1 {
            return parts.remove(0);
        }
        place = ring.mul(&place, &place);
    }
}
