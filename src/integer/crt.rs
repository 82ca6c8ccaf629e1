//! Integers and fractions from their residues modulo word-size primes.
//!
//! Each prime p adds one mixed-radix digit: v ← v + M·((r − v)/M mod p), where M is the product of
//! the earlier primes (Garner 1959). Fractions follow by rational reconstruction (Wang 1981). Both
//! take O(k²) a value for k primes.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::norms::height;
use super::primes::word_primes;
use crate::ring::{Residues, Ring, Semiring, WordResidues};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::progress;

/// A value this many bits below the modulus is unlikely to be so small by chance.
const SETTLED_BITS: u64 = 24;

/// The fields of the word-size primes, each of more than [`PRIME_BITS`] bits.
pub(crate) fn fields() -> impl Iterator<Item = WordResidues> {
    word_primes().map(WordResidues::new)
}

/// What each prime of [`fields`] adds to a modulus, at least.
pub(crate) const PRIME_BITS: f64 = 61.9;

/// The integers of least magnitude with the residues seen so far, by the Chinese remainder theorem.
#[derive(Clone, Debug)]
pub(crate) struct IncrementalCrt {
    modulus: BigInt,
    values: Vec<BigInt>,
}

impl IncrementalCrt {
    /// `len` integers of which nothing is known.
    pub fn new(len: usize) -> Self {
        Self {
            modulus: BigInt::one(),
            values: vec![BigInt::ZERO; len],
        }
    }

    /// Takes in the residues modulo one more prime. Missing ones at the end are zero.
    pub fn push(&mut self, field: &WordResidues, residues: &[u64]) {
        let inverse = match self.modulus.is_one() {
            true => Some(1),
            false => field.inverse(&field.embed(&self.modulus)),
        };
        // A prime that was seen before tells nothing new.
        let Some(inverse) = inverse else { return };
        let padded = residues.iter().copied().chain(std::iter::repeat(0));
        for (value, mut gap) in self.values.iter_mut().zip(padded) {
            field.sub_assign(&mut gap, &field.embed(value));
            if gap != 0 {
                *value += &self.modulus * field.signed(field.mul(&gap, &inverse));
            }
        }
        self.modulus *= field.word();
    }

    pub fn values(&self) -> &[BigInt] {
        &self.values
    }

    pub fn into_values(self) -> Vec<BigInt> {
        self.values
    }

    /// Whether an integer of `bits` bits that vanishes modulo all the primes must be zero.
    pub fn covers(&self, bits: u64) -> bool {
        bits < self.modulus.bits()
    }

    /// Whether the values look final. That is a reason to check them, and no proof.
    pub fn is_settled(&self) -> bool {
        self.covers(height(&self.values) + SETTLED_BITS)
    }

    /// Small numerators and their common positive denominator that have these residues, if there
    /// are any. Like settled values, they are yet to be checked.
    pub fn fractions(&self) -> Option<(Vec<BigInt>, BigInt)> {
        let bits = self.modulus.bits().checked_sub(SETTLED_BITS)? / 2;
        let mut denominator = BigInt::one();
        for value in &self.values {
            denominator *= self.denominator_of(self.least(value * &denominator), bits);
            if denominator.bits() > bits {
                return None;
            }
        }
        let scaled = self.values.iter().map(|value| value * &denominator);
        Some((scaled.map(|value| self.least(value)).collect(), denominator))
    }

    /// The representative of `value` with the least magnitude.
    fn least(&self, value: BigInt) -> BigInt {
        let residue = value.mod_floor(&self.modulus);
        let negative = &self.modulus - &residue;
        if negative < residue {
            -negative
        } else {
            residue
        }
    }

    /// The first multiplier in Euclid's algorithm that brings `value` down to `bits` bits.
    fn denominator_of(&self, value: BigInt, bits: u64) -> BigInt {
        let mut above = (self.modulus.clone(), BigInt::zero());
        let mut below = (value.abs(), BigInt::one());
        while below.0.bits() > bits {
            let (quotient, rest) = above.0.div_rem(&below.0);
            let next = (rest, above.1 + quotient * &below.1);
            above = std::mem::replace(&mut below, next);
        }
        below.1
    }
}

/// Admits a multimodular search that has reached its `count`-th prime. Each prime costs `each`,
/// reduces the `inputs`, and lengthens `outputs` integers. The number of primes is not known
/// beforehand, so twice as many are admitted whenever the count doubles.
pub(crate) fn admit_primes(
    count: usize,
    each: Cost,
    inputs: &[&[BigInt]],
    outputs: usize,
    subject: &dyn Fn() -> String,
) -> Result<()> {
    if count.is_power_of_two() {
        let primes = (2 * count - 1) as f64;
        let input_words: u64 = inputs
            .iter()
            .copied()
            .flatten()
            .map(|c| c.bits() / 64)
            .sum();
        let words = input_words as f64 + primes * outputs as f64;
        let cost = Cost {
            bytes: each.bytes + 16.0 * words,
            seconds: primes * (each.seconds + 4.0 * WORD_OP * words),
        };
        cost.admit(subject)?;
    }
    progress::checkpoint()
}

/// The end of a search through all 2⁵⁶ word-size primes, which no budget reaches.
pub(crate) fn out_of_primes() -> Error {
    Error::limit("the numbers are too large to be found modulo primes")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signed_integers_come_back() {
        let values = [BigInt::from(-7).pow(99), 0.into(), BigInt::from(3).pow(150)];
        let mut crt = IncrementalCrt::new(3);
        for (used, field) in fields().take(6).enumerate() {
            assert_eq!(crt.is_settled(), used >= 5);
            crt.push(&field, &field.embed_all(&values));
        }
        assert_eq!(crt.values(), values);
    }

    #[test]
    fn fractions_get_their_least_common_denominator() {
        let mut crt = IncrementalCrt::new(3);
        for field in fields().take(2) {
            let fraction =
                |top, bottom| field.mul(&field.small(top), &field.inverse(&bottom).unwrap());
            crt.push(&field, &[fraction(-5, 6), fraction(7, 1), fraction(1, 10)]);
        }
        let numerators = [-25, 210, 3].map(BigInt::from).to_vec();
        assert_eq!(crt.fractions(), Some((numerators, 30.into())));
    }
}
