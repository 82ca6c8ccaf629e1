//! Sums of decimal limbs, in one linear pass that the compiler turns into vectors.
//!
//! With R = 10¹⁸ and sᵢ = aᵢ + bᵢ, limb i is (sᵢ mod R) + ⌊sᵢ₋₁/R⌋, so no limb waits for another.
//! In the rare case that this gives R, a second pass propagates the carries.

use super::backend::Backend;
use super::limb::DECIMAL_LIMB;
use super::vector::{Job, Vector};

/// `a += b`, for equal lengths. Returns the carry.
pub fn add_decimal(backend: Backend, a: &mut [u64], b: &[u64]) -> bool {
    debug_assert_eq!(a.len(), b.len());
    backend.run(Sum { a, b })
}

struct Sum<'a> {
    a: &'a mut [u64],
    b: &'a [u64],
}

impl Job for Sum<'_> {
    type Output = bool;

    fn run<V: Vector>(self) -> bool {
        V::enter(
            #[inline(always)]
            || add(self.a, self.b),
        )
    }
}

#[inline(always)]
fn add(a: &mut [u64], b: &[u64]) -> bool {
    // SSE2 cannot compare 64-bit lanes, so this reads the sign of a difference.
    let reaches_radix = |value: u64| (DECIMAL_LIMB - 1).wrapping_sub(value) >> 63;
    let (mut carry, mut overfull) = (0, 0);
    for (a, &b) in a.iter_mut().zip(b) {
        let sum = *a + b;
        let over = reaches_radix(sum);
        *a = sum - (DECIMAL_LIMB & over.wrapping_neg()) + carry;
        overfull |= reaches_radix(*a);
        carry = over;
    }
    if overfull != 0 {
        let propagate = |carry: u64, limb: &mut u64| {
            let sum = *limb + carry;
            *limb = sum % DECIMAL_LIMB;
            sum / DECIMAL_LIMB
        };
        carry |= a.iter_mut().fold(0, propagate);
    }
    carry != 0
}
