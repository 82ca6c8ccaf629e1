//! A sequence continued backwards: Σ a(−1−n)·xⁿ = −F(1/x)/x for its generating function F.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed};

use super::signature::Definition;
use crate::poly;
use crate::ring::Integers;
use crate::sequence::generating_function::GeneratingFunction;

/// The terms at −1, −2, …, exactly or modulo `modulus`, if the recurrence of `series` ends in a
/// unit.
pub(crate) fn reversed(
    series: &GeneratingFunction,
    modulus: Option<&BigUint>,
) -> Option<Arc<Definition>> {
    let monic = series.characteristic(&Integers);
    let inverse = match modulus.cloned().map(BigInt::from) {
        None => Some(monic[0].clone()).filter(|last| last.abs().is_one()),
        Some(modulus) => monic[0].mod_floor(&modulus).modinv(&modulus),
    }?;
    let mut denominator = poly::scale(&Integers, &monic, &inverse);
    denominator[0] = BigInt::one();
    let numerator = poly::scale(&Integers, &series.state(&Integers), &-inverse);
    Some(Definition::with_numerator(numerator, denominator))
}
