//! Polynomials, terms and moduli for the tests of this layer and those above.

use std::iter::Sum;

use num_bigint::BigInt;
use num_traits::Num;

use super::dense;
use crate::ring::Integers;

pub fn integers(values: &[i64]) -> Vec<BigInt> {
    values.iter().map(|&value| value.into()).collect()
}

/// A polynomial of exactly this degree, with coefficients of up to `bits` bits.
pub fn random(rng: &mut fastrand::Rng, degree: usize, bits: u32) -> Vec<BigInt> {
    let mut draw = || {
        let words = (0..=bits / 64).map(|_| rng.u64(..));
        let wide = words.fold(BigInt::ZERO, |high, low| (high << 64) + low);
        (wide >> (63 - bits % 64)) - (BigInt::from(1) << bits)
    };
    let mut coefficients: Vec<BigInt> = (0..=degree).map(|_| draw()).collect();
    if coefficients[degree] == BigInt::ZERO {
        coefficients[degree] += 1;
    }
    coefficients
}

pub fn product(factors: &[&[BigInt]]) -> Vec<BigInt> {
    let times = |all: Vec<BigInt>, next: &&[BigInt]| dense::mul(&Integers, &all, next).unwrap();
    factors.iter().fold(integers(&[1]), times)
}

/// The first `terms` of a recurrence, continued to `count` by plain arithmetic.
pub fn iterate<T: Clone + Num + Sum>(signature: &[T], mut terms: Vec<T>, count: usize) -> Vec<T> {
    while terms.len() < count {
        let pairs = signature.iter().zip(terms.iter().rev());
        terms.push(pairs.map(|(c, a)| c.clone() * a.clone()).sum());
    }
    terms
}

/// `len` integers of magnitude up to `largest`.
pub fn values(rng: &mut fastrand::Rng, len: usize, largest: i64) -> Vec<BigInt> {
    Vec::from_iter((0..len).map(|_| rng.i64(-largest..=largest).into()))
}

/// Moduli for each ring of residues.
pub fn moduli() -> Vec<BigInt> {
    let words = [1, 2, 12, 998_244_353, 1_000_000_007, u64::MAX].map(BigInt::from);
    let ten = BigInt::from(10);
    let wide = [BigInt::from(1) << 64, ten.pow(40) + 1, ten.pow(90)];
    words.into_iter().chain(wide).collect()
}
