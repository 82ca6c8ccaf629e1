//! Powering, written once.

use num_bigint::BigUint;

use super::Semiring;
use crate::runtime::error::Result;

/// baseⁿ, from the top bit of n down. `step(a, odd)` gives a², times the base if `odd`.
///
/// The two are one step so that a base with small entries, such as x or a transfer matrix, can be
/// folded into the squaring at no cost.
pub(crate) fn power<T>(
    one: T,
    exponent: &BigUint,
    mut step: impl FnMut(T, bool) -> Result<T>,
) -> Result<T> {
    (0..exponent.bits())
        .rev()
        .try_fold(one, |a, bit| step(a, exponent.bit(bit)))
}

/// A power of a ring's element.
pub(crate) fn element_power<R: Semiring>(
    ring: &R,
    base: &R::Element,
    exponent: &BigUint,
) -> Result<R::Element> {
    power(ring.one(), exponent, |a, odd| {
        let square = ring.mul(&a, &a);
        Ok(if odd { ring.mul(&square, base) } else { square })
    })
}
