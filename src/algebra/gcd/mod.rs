//! Division and greatest common divisors of polynomials, modulo a prime and over the integers.
//!
//! Arguments must be trimmed, and results are.

mod bezout;
mod division;
mod euclid;
mod integer;
mod scalar;
mod square_free;

pub(crate) use bezout::bezout;
pub(crate) use division::{div_rem, divide_series, exact_div, monic, subtract_multiple};
pub(crate) use euclid::{descend, extended_gcd_mod, gcd_mod, gcd_mod_cost};
pub(crate) use integer::{content, gcd, out_of_primes, primitive};
pub(crate) use square_free::{derivative, square_free};

/// Polynomials for the tests of this layer and those above.
#[cfg(test)]
pub(crate) mod samples {
    use num_bigint::BigInt;

    use crate::algebra::poly;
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
        let times = |all: Vec<BigInt>, next: &&[BigInt]| poly::mul(&Integers, &all, next).unwrap();
        factors.iter().fold(integers(&[1]), times)
    }
}
