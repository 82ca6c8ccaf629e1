//! Radix conversion between decimal and binary limbs, by divide and conquer.
//!
//! With B the source radix, n = low + high·Bᵏ is evaluated in the target ring, for k = 32, 64, ….
//! That takes O(M(n)·log n) for n digits (Brent and Zimmermann 2010, section 1.7).

use num_bigint::{BigInt, Sign};

use super::{Decimal, LIMB_DIGITS, RADIX};
use crate::ntt::Observer;
use crate::ring::integer::kernel;
use crate::ring::{Decimals, Exact, Integers, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::format;
use crate::runtime::progress::{POLL, unpolled};
use crate::simd::Divisor;

/// Up to this many limbs are converted one by one.
const LEAF_LIMBS: usize = 32;
/// The memory of the last product, in lengths of the result: its operands, their transforms, and
/// the sum.
const COPIES: f64 = 10.0;

impl Decimal {
    /// The same integer in binary, in O(n log² n) time for n digits.
    ///
    /// ```
    /// assert_eq!(grab7::count(100)?.to_bigint(), 9_870_137_109_934_111_583u64.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn to_bigint(&self) -> BigInt {
        unpolled(|observer| self.binary(observer))
    }

    /// [`Decimal::to_bigint`] under the [`Budget`](crate::Budget), which may refuse or cancel it.
    pub fn try_to_bigint(&self) -> Result<BigInt> {
        admit(self.limbs.len())?;
        self.binary(POLL)
    }

    /// [`Decimal::from`] under the [`Budget`](crate::Budget), which may refuse or cancel it.
    pub fn try_from_bigint(value: &BigInt) -> Result<Self> {
        admit(value.iter_u64_digits().len())?;
        Self::from_binary(value, POLL)
    }

    fn binary(&self, observer: Observer<'_>) -> Result<BigInt> {
        let leaf = |limbs: &[u64]| {
            limbs
                .iter()
                .rev()
                .fold(BigInt::ZERO, |high, &low| high * RADIX + low)
        };
        let magnitude = rebase(&Integers, &self.limbs, leaf, observer)?;
        Ok(if self.negative { -magnitude } else { magnitude })
    }

    fn from_binary(value: &BigInt, observer: Observer<'_>) -> Result<Self> {
        let words = value.magnitude().to_u64_digits();
        let magnitude = rebase(&Decimals, &words, from_few_words, observer)?;
        Ok(Self::new(value.sign() == Sign::Minus, magnitude.limbs))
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
        unpolled(|observer| Self::from_binary(value, observer))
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

/// Refuses the conversion of so many `limbs`, if it is past the budget.
fn admit(limbs: usize) -> Result<()> {
    if limbs <= LEAF_LIMBS {
        return Ok(());
    }
    let bits = 64.0 * limbs as f64;
    let cost = Cost {
        bytes: COPIES * cost::bytes(bits),
        seconds: cost::radix_conversion(bits),
    };
    cost.admit(|| format!("converting an integer of {}", format::bytes(bits / 8.0)))
}

/// The value in `ring` of limbs in another radix, given `leaf`, which converts a few of them.
fn rebase<R: Exact>(
    ring: &R,
    limbs: &[u64],
    leaf: impl Fn(&[u64]) -> R::Element,
    observer: Observer<'_>,
) -> Result<R::Element> {
    if limbs.len() <= LEAF_LIMBS {
        return Ok(leaf(limbs));
    }
    let mut one_past = [0; LEAF_LIMBS + 1];
    one_past[LEAF_LIMBS] = 1;
    let mut place = leaf(&one_past);
    let mut parts = Vec::new();
    for limbs in limbs.chunks(LEAF_LIMBS) {
        observer(0.0)?;
        parts.push(leaf(limbs));
    }
    loop {
        let mut halves = std::mem::take(&mut parts).into_iter();
        while let Some(mut low) = halves.next() {
            if let Some(high) = halves.next() {
                observer(0.0)?;
                ring.add_assign(&mut low, &kernel::observed(ring, &high, &place, observer)?);
            }
            parts.push(low);
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        place = kernel::observed(ring, &place, &place, observer)?;
    }
}
