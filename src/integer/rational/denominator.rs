//! Lowest terms over a denominator that is a product of powers of short numbers.
//!
//! Each of its primes divides the product q of those numbers. So N and D are coprime once
//! gcd(q, N mod q, D mod q) = 1, which takes linear time, and no gcd of long numbers is needed. A
//! long common factor is a power of such a gcd, and takes a few long divisions.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use super::fraction::Fraction;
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
pub(crate) struct Denominator {
    pub value: Decimal,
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
        let (mut value, mut expected) = (Decimals.one(), 1);
        for bit in (0..powers.iter().map(|(_, n)| n.bits()).max().unwrap_or(0)).rev() {
            progress::checkpoint()?;
            value = Decimals.try_mul(&value, &value)?;
            for (base, _) in powers.iter().filter(|(_, n)| n.bit(bit)) {
                value = Decimals.try_mul(&value, &base.into())?;
            }
        }
        for (base, n) in &powers {
            let power = element_power(&WITNESS, &WITNESS.embed(base), n)?;
            expected = WITNESS.mul(&expected, &power);
        }
        if Reducer::new(&Decimals, WITNESS).residue(&value) != expected {
            return Err(Error::mismatch("its residue modulo a prime"));
        }
        let primes: BigInt = powers.iter().map(|(base, _)| base).product();
        let primes = primes.pow((WORD_BITS / primes.bits()).max(1) as u32);
        Ok(Self { value, primes })
    }

    /// `numerator` over this denominator, in lowest terms.
    pub fn fraction(&self, numerator: Decimal) -> Result<Fraction> {
        self.clone().into_fraction(numerator)
    }

    /// The same without a copy.
    pub fn into_fraction(self, mut numerator: Decimal) -> Result<Fraction> {
        if Decimals.is_zero(&numerator) {
            return Ok(Fraction::default());
        }
        let (mut denominator, mut common) = (self.value, self.primes);
        for round in 0.. {
            for part in [&numerator, &denominator] {
                if !common.is_one() {
                    common = scalar_gcd(&common, &remainder(part, &common));
                }
            }
            if common.is_one() {
                break;
            }
            let mut factor = Decimal::from(&common);
            if round > 0 {
                let power = highest_power(&numerator, &factor)?;
                let rest = denominator.div_rem(&power).1;
                factor = match Decimals.is_zero(&rest) {
                    true => power,
                    false => highest_power(&rest, &factor)?,
                };
            }
            for part in [&mut numerator, &mut denominator] {
                *part = exact_quotient(part, &factor)?;
            }
        }
        Ok(Fraction::from_lowest_terms(numerator, denominator))
    }
}

/// `n` modulo `modulus` > 1, up to its sign.
fn remainder(n: &Decimal, modulus: &BigInt) -> BigInt {
    /// From this length on, a table of the radix's powers pays.
    const LONG_LIMBS: usize = 100;
    match modulus.to_u64().filter(|_| n.limb_count() >= LONG_LIMBS) {
        Some(word) => Reducer::new(&Decimals, WordResidues::new(word))
            .residue(n)
            .into(),
        None => n.div_rem(&modulus.into()).1.to_bigint(),
    }
}

fn exact_quotient(n: &Decimal, divisor: &Decimal) -> Result<Decimal> {
    let (quotient, rest) = n.div_rem(divisor);
    match Decimals.is_zero(&rest) {
        true => Ok(quotient),
        false => Err(Error::mismatch("the factor that it cancels")),
    }
}

/// The highest power of `base` > 1 that divides `n` ≠ 0. A remainder that is not zero has the same,
/// so after the first of those the numbers halve in length.
fn highest_power(n: &Decimal, base: &Decimal) -> Result<Decimal> {
    /// Each try reads all of `n`, so there are this many squarings between two.
    const SQUARINGS_PER_TRY: usize = 3;
    let mut squares = vec![base.clone()];
    let mut rest = loop {
        progress::checkpoint()?;
        let top = &squares[squares.len() - 1];
        if 2 * top.digit_count() - 1 > n.digit_count() {
            break n.clone();
        }
        if squares.len().is_multiple_of(SQUARINGS_PER_TRY) {
            let rest = n.div_rem(top).1;
            if !Decimals.is_zero(&rest) {
                break rest;
            }
        }
        squares.push(Decimals.mul(top, top));
    };
    let mut factors = Vec::new();
    for square in squares.iter().rev() {
        progress::checkpoint()?;
        let (quotient, left) = rest.div_rem(square);
        rest = match Decimals.is_zero(&left) {
            true => {
                factors.push(square);
                quotient
            }
            false => left,
        };
    }
    let rising = factors.into_iter().rev();
    Ok(rising.fold(Decimals.one(), |power, factor| Decimals.mul(&power, factor)))
}
