//! Schoolbook arithmetic on decimal limbs: O(n) for a sum, O(m·n) for a product (Knuth 1969,
//! section 4.3.1).

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use super::backend::Backend;
use super::decimal_sum::add_decimal;
use super::divisor::Divisor;
use super::limb::DECIMAL_LIMB as RADIX;
use crate::runtime::threads;

/// A product of limbs is below 2¹²⁰, so this many and a carry fit a `u128`.
pub const MAX_SCHOOLBOOK_LIMBS: usize = 256;
/// The limbs in one thread's task: about 50 µs of work.
const TASK_LIMBS: usize = 1 << 15;

const BY_RADIX: Divisor = Divisor::new(RADIX);

pub fn compare(a: &[u64], b: &[u64]) -> Ordering {
    a.len()
        .cmp(&b.len())
        .then_with(|| a.iter().rev().cmp(b.iter().rev()))
}

/// `a += b`.
pub fn add_assign(a: &mut Vec<u64>, b: &[u64]) {
    let common = a.len().min(b.len());
    let carry = add_decimal(Backend::chosen(), &mut a[..common], &b[..common]);
    a.extend_from_slice(&b[common..]);
    if !carry {
        return;
    }
    match a[common..].iter().position(|&limb| limb < RADIX - 1) {
        Some(nines) => {
            a[common..common + nines].fill(0);
            a[common + nines] += 1;
        }
        None => {
            a[common..].fill(0);
            a.push(1);
        }
    }
}

/// `a -= b`, for a ≥ b. Leading zeros stay.
pub fn sub_assign(a: &mut [u64], b: &[u64]) {
    let mut borrow = false;
    let mut subtract = |a: &mut u64, b: u64| {
        let (difference, borrowed) = a.overflowing_sub(b + u64::from(borrow));
        *a = difference.wrapping_add(select_unpredictable(borrowed, RADIX, 0));
        borrow = borrowed;
        borrowed
    };
    let (low, high) = a.split_at_mut(b.len());
    low.iter_mut().zip(b).for_each(|(a, &b)| _ = subtract(a, b));
    high.iter_mut().all(|a| subtract(a, 0));
}

/// `a · b`, of which the shorter has from 1 to [`MAX_SCHOOLBOOK_LIMBS`] limbs.
pub fn mul(a: &[u64], b: &[u64]) -> Vec<u64> {
    debug_assert!((1..=MAX_SCHOOLBOOK_LIMBS).contains(&a.len().min(b.len())));
    let mut carry = 0;
    let limb = |k: usize| {
        let first = (k + 1).saturating_sub(b.len());
        let pairs = a[first..].iter().zip(b[..=k - first].iter().rev());
        let column: u128 = pairs.map(|(&x, &y)| u128::from(x) * u128::from(y)).sum();
        let limb;
        (carry, limb) = BY_RADIX.div_rem_wide(column + carry);
        limb
    };
    (0..a.len() + b.len()).map(limb).collect()
}

/// `a /= divisor`, rounding down, and the remainder. Leading zeros stay.
pub fn div_rem_assign(a: &mut [u64], divisor: u64) -> u64 {
    let (by, mut rest) = (Divisor::new(divisor), 0);
    for limb in a.iter_mut().rev() {
        (*limb, rest) = by.div_rem(u128::from(rest) * u128::from(RADIX) + u128::from(*limb));
    }
    rest
}

/// The same without the remainder.
pub fn div_assign(a: &mut [u64], divisor: u64) {
    if !RADIX.is_multiple_of(divisor) {
        div_rem_assign(a, divisor);
        return;
    }
    let by = Divisor::new(divisor);
    // If the divisor divides the radix, the remainder passed down by a limb depends on that limb
    // alone, so the limbs can be divided in parallel.
    let above: Vec<u64> = a
        .iter()
        .step_by(TASK_LIMBS)
        .skip(1)
        .copied()
        .chain([0])
        .collect();
    threads::for_each(a.chunks_mut(TASK_LIMBS).zip(above), |(limbs, above)| {
        let (mut rest, share) = (above % divisor, RADIX / divisor);
        for limb in limbs.iter_mut().rev() {
            let (quotient, remainder) = match divisor {
                2 => (*limb / 2, *limb % 2),
                _ => by.div_rem((*limb).into()),
            };
            (*limb, rest) = (quotient + rest * share, remainder);
        }
    });
}
