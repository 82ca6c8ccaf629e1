//! Natural numbers of a few words, the lowest first.

use num_bigint::BigUint;

/// The low and high words of a·b + c + d.
#[inline(always)]
pub(super) fn multiply_add(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    let value = u128::from(a) * u128::from(b) + u128::from(c) + u128::from(d);
    (value as u64, (value >> 64) as u64)
}

/// `a += b`, and the carry.
#[inline(always)]
pub(super) fn add<const N: usize>(a: &mut [u64; N], b: &[u64; N]) -> bool {
    let mut carry = false;
    for i in 0..N {
        let (sum, first) = a[i].overflowing_add(b[i]);
        let (sum, second) = sum.overflowing_add(carry.into());
        (a[i], carry) = (sum, first | second);
    }
    carry
}

/// `a -= b`, and the borrow.
#[inline(always)]
pub(super) fn subtract<const N: usize>(a: &mut [u64; N], b: &[u64; N]) -> bool {
    let mut borrow = false;
    for i in 0..N {
        let (difference, first) = a[i].overflowing_sub(b[i]);
        let (difference, second) = difference.overflowing_sub(borrow.into());
        (a[i], borrow) = (difference, first | second);
    }
    borrow
}

pub(super) fn to_words<const N: usize>(value: &BigUint) -> [u64; N] {
    let mut words = value.iter_u64_digits();
    std::array::from_fn(|_| words.next().unwrap_or(0))
}

pub(super) fn from_words<const N: usize>(words: &[u64; N]) -> BigUint {
    let halves = words.map(|word| [word as u32, (word >> 32) as u32]);
    BigUint::from_slice(halves.as_flattened())
}
