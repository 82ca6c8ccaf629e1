//! Lowest terms over a denominator that is a product of powers of short numbers.
//!
//! Each of its primes divides the product q of those numbers. So N and D are coprime once
//! gcd(q, N mod q, D mod q) = 1, which takes linear time, and no gcd of long numbers is needed. A
//! long common factor is a power of such a gcd, and takes a few long divisions.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use super::fraction::Fraction;
use crate::integer::euclidean::{Euclidean, Parts};
use crate::integer::gcd::scalar_gcd;
use crate::integer::norms::{float, log2};
use crate::ring::power::element_power;
use crate::ring::{Decimal, Decimals, Reducer, Ring, Semiring, WITNESS, WordResidues, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, progress};

/// A short q is raised to a power of at most this many bits, which is still one decimal limb. A few
/// common factors then go in one division.
const WORD_BITS: u64 = 59;

#[derive(Clone, Debug)]
pub(crate) struct Denominator<R: Euclidean = Decimals> {
    pub value: R::Element,
    /// q.
    primes: BigInt,
}

impl Denominator {
    /// Refuses a fraction over the product of these powers, if that alone is too long.
    pub fn admit(powers: &[(BigInt, BigUint)]) -> Result<()> {
        let growing = powers.iter().filter(|(base, _)| !base.is_one());
        let bits: f64 = growing.map(|(base, n)| log2(base) * float(n)).sum();
        let cost = Cost {
            bytes: 6.0 * cost::bytes(bits),
            seconds: cost::transforms(4.0, bits),
        };
        cost.admit(|| {
            let digits = format::roughly((bits * std::f64::consts::LOG10_2).ceil());
            format!("a fraction whose denominator has {digits} digits")
        })
    }

    /// The product of these powers of positive bases, in one chain of squarings.
    pub fn new(powers: &[(BigInt, BigUint)]) -> Result<Self> {
        Self::admit(powers)?;
        let powers = Vec::from_iter(powers.iter().filter(|(base, _)| !base.is_one()));
        let mut value = Decimals.one();
        for bit in (0..powers.iter().map(|(_, n)| n.bits()).max().unwrap_or(0)).rev() {
            progress::checkpoint()?;
            value = Decimals.try_mul(&value, &value)?;
            for (base, _) in powers.iter().filter(|(_, n)| n.bit(bit)) {
                value = Decimals.try_mul(&value, &base.into())?;
            }
        }
        check(&value, &powers)?;
        let primes: BigInt = powers.iter().map(|(base, _)| base).product();
        let primes = primes.pow((WORD_BITS / primes.bits()).max(1) as u32);
        Ok(Self { value, primes })
    }

    /// `numerator` over this denominator, in lowest terms.
    pub fn fraction(&self, numerator: Decimal) -> Result<Fraction> {
        self.clone().into_fraction(numerator)
    }

    /// The same without a copy.
    pub fn into_fraction(self, numerator: Decimal) -> Result<Fraction> {
        self.into_parts(Decimals, numerator)
            .map(Fraction::from_parts)
    }

    /// The same denominator in the radix of a `ring`.
    pub fn converted<R: Euclidean>(self, ring: R) -> Result<Denominator<R>> {
        let (value, primes) = (ring.of_decimal(self.value)?, self.primes);
        Ok(Denominator { value, primes })
    }
}

impl<R: Euclidean> Denominator<R> {
    /// [`Denominator::into_fraction`] in either radix.
    pub fn into_parts(self, ring: R, mut numerator: R::Element) -> Result<Parts<R>> {
        if ring.is_zero(&numerator) {
            return Ok([numerator, ring.one()]);
        }
        let (mut denominator, mut common) = (self.value, self.primes);
        for round in 0.. {
            for part in [&numerator, &denominator] {
                if !common.is_one() {
                    common = scalar_gcd(&common, &remainder(ring, part, &common)?);
                }
            }
            if common.is_one() {
                break;
            }
            let mut factor = ring.embed(&common);
            if round > 0 {
                let power = highest_power(ring, &numerator, &factor)?;
                let rest = ring.div_rem(&denominator, &power)?.1;
                factor = match ring.is_zero(&rest) {
                    true => power,
                    false => highest_power(ring, &rest, &factor)?,
                };
            }
            for part in [&mut numerator, &mut denominator] {
                *part = exact_quotient(ring, part, &factor)?;
            }
        }
        Ok([numerator, denominator])
    }
}

/// `n` modulo `modulus` > 1, up to its sign.
fn remainder<R: Euclidean>(ring: R, n: &R::Element, modulus: &BigInt) -> Result<BigInt> {
    /// From this length on, a table of the radix's powers pays.
    const LONG_BITS: u64 = 6000;
    Ok(
        match modulus.to_u64().filter(|_| ring.bits(n) >= LONG_BITS) {
            Some(word) => Reducer::new(&ring, WordResidues::new(word))
                .residue(n)
                .into(),
            None => ring.to_bigint(&ring.div_rem(n, &ring.embed(modulus))?.1),
        },
    )
}

/// Compares `value` with the product of the `powers`, modulo a prime.
fn check(value: &Decimal, powers: &[&(BigInt, BigUint)]) -> Result<()> {
    let mut expected = 1;
    for (base, n) in powers {
        let power = element_power(&WITNESS, &WITNESS.embed(base), n)?;
        expected = WITNESS.mul(&expected, &power);
    }
    match Reducer::new(&Decimals, WITNESS).residue(value) == expected {
        true => Ok(()),
        false => Err(Error::mismatch("its residue modulo a prime")),
    }
}

fn exact_quotient<R: Euclidean>(
    ring: R,
    n: &R::Element,
    divisor: &R::Element,
) -> Result<R::Element> {
    let (quotient, rest) = ring.div_rem(n, divisor)?;
    match ring.is_zero(&rest) {
        true => Ok(quotient),
        false => Err(Error::mismatch("the factor that it cancels")),
    }
}

/// The highest power of `base` > 1 that divides `n` ≠ 0. A remainder that is not zero has the same,
/// so after the first of those the numbers halve in length.
fn highest_power<R: Euclidean>(ring: R, n: &R::Element, base: &R::Element) -> Result<R::Element> {
    /// Each try reads all of `n`, so there are this many squarings between two.
    const SQUARINGS_PER_TRY: usize = 3;
    let mut squares = vec![base.clone()];
    let mut rest = loop {
        progress::checkpoint()?;
        let top = &squares[squares.len() - 1];
        // A bound on the bits may be a decimal digit too high.
        if 2 * ring.bits(top) > ring.bits(n) + 10 {
            break n.clone();
        }
        if squares.len().is_multiple_of(SQUARINGS_PER_TRY) {
            let rest = ring.div_rem(n, top)?.1;
            if !ring.is_zero(&rest) {
                break rest;
            }
        }
        squares.push(ring.try_mul(top, top)?);
    };
    let mut factors = Vec::new();
    for square in squares.iter().rev() {
        progress::checkpoint()?;
        let (quotient, left) = ring.div_rem(&rest, square)?;
        rest = match ring.is_zero(&left) {
            true => {
                factors.push(square);
                quotient
            }
            false => left,
        };
    }
    let mut rising = factors.into_iter().rev();
    rising.try_fold(ring.one(), |power, factor| ring.try_mul(&power, factor))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::tests::assert_withheld;

    #[test]
    fn a_wrong_power_or_common_factor_is_withheld() {
        let powers = [&(2.into(), 3u8.into()), &(5.into(), 1u8.into())];
        assert!(check(&40.into(), &powers).is_ok());
        assert_withheld(check(&20.into(), &powers));
        assert_withheld(exact_quotient(Decimals, &40.into(), &3.into()));
    }
}
