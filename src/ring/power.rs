//! Binary exponentiation from the top bit down: x²ᵏ = (xᵏ)² and x²ᵏ⁺¹ = (xᵏ)²·x.
//!
//! xⁿ takes log₂ n squarings, and at most as many products by x (Knuth 1969, section 4.6.3).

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

/// baseⁿ for any associative `mul`.
pub(crate) fn power_by<T>(
    one: T,
    base: &T,
    exponent: &BigUint,
    mul: impl Fn(&T, &T) -> Result<T>,
) -> Result<T> {
    power(one, exponent, |a, odd| {
        let square = mul(&a, &a)?;
        if odd { mul(&square, base) } else { Ok(square) }
    })
}

/// A power of a ring's element.
pub(crate) fn element_power<R: Semiring>(
    ring: &R,
    base: &R::Element,
    exponent: &BigUint,
) -> Result<R::Element> {
    power_by(ring.one(), base, exponent, |a, b| ring.try_mul(a, b))
}
