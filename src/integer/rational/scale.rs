//! The scale that turns a sequence of fractions into one of integers.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::argument::Rational;
use super::denominator::Denominator;
use crate::integer::gcd::scalar_gcd;
use crate::integer::norms::log2;
use crate::ring::power::element_power;
use crate::ring::{Integers, Semiring, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::progress;

/// How a sequence of fractions a comes from one of integers b: at position k,
/// a(k) = b(k) / (`divisor`·`ratio`ᵏ). Both are 1 or more.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scale {
    pub divisor: BigInt,
    pub ratio: BigInt,
}

impl Default for Scale {
    fn default() -> Self {
        Self::of_ratio(BigInt::one())
    }
}

impl Scale {
    /// With the divisor 1.
    pub fn of_ratio(ratio: BigInt) -> Self {
        let divisor = BigInt::one();
        Self { divisor, ratio }
    }

    /// With the ratio 1.
    pub fn of_divisor(divisor: BigInt) -> Self {
        let ratio = BigInt::one();
        Self { divisor, ratio }
    }

    /// With a divisor that is `factor` times as large.
    pub fn times(&self, factor: &BigInt) -> Self {
        let (divisor, ratio) = (&self.divisor * factor, self.ratio.clone());
        Self { divisor, ratio }
    }

    /// With the least divisor that makes integers of `values`, which need not be in lowest terms.
    pub fn covering(ratio: BigInt, values: &[Rational]) -> Result<Self> {
        let mut scale = Self::of_ratio(ratio);
        for (k, value) in values.iter().enumerate() {
            let denominator = value.denom();
            if denominator.is_one() || value.is_zero() {
                continue;
            }
            progress::checkpoint()?;
            let rest = scale.short_dividend(k, value)?.0 % denominator;
            if !rest.is_zero() {
                scale.divisor *= denominator / scalar_gcd(&rest, denominator);
            }
        }
        Ok(scale)
    }

    /// `divisor`·`ratio`ᵗ·p for the `value` p/q at position `k`, and t ≤ k. No higher power of the
    /// ratio has more in common with q.
    fn short_dividend(&self, k: usize, value: &Rational) -> Result<(BigInt, usize)> {
        let t = k.min(value.denom().bits() as usize - 1);
        let power = element_power(&Integers, &self.ratio, &t.into())?;
        Ok((Integers.mul(&power, &(value.numer() * &self.divisor)), t))
    }

    /// The b for these first values of a, exactly or modulo `modulus`. They must be integers.
    pub fn integers(&self, values: &[Rational], modulus: Option<&BigUint>) -> Result<Vec<BigInt>> {
        let nonzero = || {
            values
                .iter()
                .enumerate()
                .filter(|(_, value)| !value.is_zero())
        };
        let quotient = |dividend: BigInt, value: &Rational| match dividend.div_rem(value.denom()) {
            (quotient, rest) if rest.is_zero() => Ok(quotient),
            _ => Err(Error::mismatch("its common denominator")),
        };
        let mut integers = vec![BigInt::ZERO; values.len()];
        if let Some(modulus) = modulus.cloned().map(BigInt::from) {
            let next = |power: &BigInt| Some(power * &self.ratio % &modulus);
            let powers = std::iter::successors(Some(BigInt::one()), next);
            let powers = Vec::from_iter(powers.take(values.len()));
            for (k, value) in nonzero() {
                let (dividend, t) = self.short_dividend(k, value)?;
                integers[k] = (quotient(dividend, value)? * &powers[k - t]).mod_floor(&modulus);
            }
            return Ok(integers);
        }
        let (first, each) = (log2(&self.divisor), log2(&self.ratio));
        let price = |(k, value): (usize, &Rational)| {
            let bits = first + k as f64 * each + value.numer().bits() as f64;
            Cost {
                bytes: cost::bytes(bits),
                seconds: 2.0 * cost::division(bits, value.denom().bits() as f64),
            }
        };
        let cost: Cost = nonzero().map(price).sum();
        cost.admit(|| format!("clearing the denominators of {} fractions", values.len()))?;
        let (mut factor, mut reached) = (self.divisor.clone(), 0);
        for (k, value) in nonzero() {
            progress::checkpoint()?;
            let step = element_power(&Integers, &self.ratio, &(k - reached).into())?;
            (factor, reached) = (Integers.mul(&factor, &step), k);
            integers[k] = quotient(Integers.mul(&factor, value.numer()), value)?;
        }
        Ok(integers)
    }

    /// The a for these first values of b, not in lowest terms.
    pub fn fractions(&self, integers: &[BigInt]) -> Result<Vec<Rational>> {
        let places = (0..integers.len()).filter(|&k| !integers[k].is_zero());
        let (first, each) = (log2(&self.divisor), log2(&self.ratio));
        Cost::memory(places.map(|k| cost::bytes(first + k as f64 * each)).sum())
            .admit(|| format!("a list of {} fractions", integers.len()))?;
        let (mut factor, mut reached) = (self.divisor.clone(), 0);
        let fraction = |(k, value): (usize, &BigInt)| {
            if value.is_zero() {
                return Ok(Rational::zero());
            }
            let step = element_power(&Integers, &self.ratio, &(k - reached).into())?;
            (factor, reached) = (Integers.mul(&factor, &step), k);
            Ok(Rational::new_raw(value.clone(), factor.clone()))
        };
        integers.iter().enumerate().map(fraction).collect()
    }

    /// The scale of the terms at `stride`·k + `first`.
    pub fn section(&self, stride: usize, first: usize) -> Result<Self> {
        let power = |exponent: usize| element_power(&Integers, &self.ratio, &exponent.into());
        Ok(Self {
            divisor: Integers.mul(&self.divisor, &power(first)?),
            ratio: power(stride)?,
        })
    }

    /// `divisor`·`ratio`^`position`, as bases and exponents.
    pub fn powers(&self, position: &BigUint) -> [(BigInt, BigUint); 2] {
        [
            (self.divisor.clone(), BigUint::one()),
            (self.ratio.clone(), position.clone()),
        ]
    }

    /// `divisor`·`ratio`^`position`, if that fits the budget.
    pub fn at(&self, position: &BigUint) -> Result<Denominator> {
        Denominator::new(&self.powers(position))
    }
}
