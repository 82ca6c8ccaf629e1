//! The sum of products of words below 2³², which the compiler turns into vector instructions.

use super::backend::Backend;
use super::vector::{Job, Vector};

/// Σ aᵢ·bᵢ over the low halves of fewer than 2³² pairs.
pub fn dot_of_halves(backend: Backend, a: &[u64], b: &[u64]) -> u128 {
    backend.run(Dot(a, b))
}

struct Dot<'a>(&'a [u64], &'a [u64]);

impl Job for Dot<'_> {
    type Output = u128;

    fn run<V: Vector>(self) -> u128 {
        V::enter(
            #[inline(always)]
            || {
                // The sum modulo 2⁶⁴, and the sum of the high halves, determine the whole.
                let (mut wrapped, mut high) = (0u64, 0u64);
                for (&a, &b) in self.0.iter().zip(self.1) {
                    let product = u64::from(a as u32) * u64::from(b as u32);
                    wrapped = wrapped.wrapping_add(product);
                    high = high.wrapping_add(product >> 32);
                }
                (u128::from(high) << 32) + u128::from(wrapped.wrapping_sub(high << 32))
            },
        )
    }
}
