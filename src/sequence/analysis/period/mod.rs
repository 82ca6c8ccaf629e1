//! The least preperiod and period of a sequence modulo m: the maximum, and the least common
//! multiple, of those modulo each prime power in m (Ward 1933).

mod prime_power;
#[cfg(test)]
mod tests;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use prime_power::LocalSequence;

use crate::integer::factor::{Powers, factor, out_of_reach, trial_division};
use crate::poly;
use crate::poly::cyclotomic;
use crate::poly::order::{Factorization, product};
use crate::ring::{Integers, WideResidues, WordResidues};
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::sequence::source::{Definition, Scope, Source};

/// The estimated time that all factoring for one period may take.
const FUEL_SECONDS: f64 = 2.5;

/// How a sequence repeats: its residues modulo m, or the values of a game under best play.
///
/// ```
/// let doubling = grab7::Recurrence::new([2], [1])?;
/// let period = doubling.modulo(100)?.period()?; // 1, 2, then 4, 8, …, 76, 52 for ever
/// assert_eq!(period.preperiod(), 2);
/// assert_eq!(*period.length(), 20u8.into());
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    preperiod: u64,
    length: BigUint,
}

impl Period {
    pub(crate) fn new(preperiod: u64, length: BigUint) -> Self {
        Self { preperiod, length }
    }

    /// The number of terms, from the offset on, that come before the cycle.
    pub fn preperiod(&self) -> u64 {
        self.preperiod
    }

    /// The least period: the number of terms in the cycle.
    pub fn length(&self) -> &BigUint {
        &self.length
    }

    pub(crate) fn of(source: &dyn Source, modulus: &BigUint) -> Result<Self> {
        let fuel = &mut Fuel::new("finding the period", FUEL_SECONDS);
        Self::within(source, modulus, fuel)
    }

    fn within(source: &dyn Source, modulus: &BigUint, fuel: &mut Fuel) -> Result<Self> {
        let definition = source.definition(Scope::unbounded(Some(modulus)))?;
        let primes = factor(modulus, fuel)?;
        let primes = primes.map_err(|part| out_of_reach("the period", &part, "the modulus"))?;
        let likely = cyclotomic_period(&definition, modulus)?;
        let (mut preperiod, mut length) = (0, Factorization::new());
        for (p, exponent) in primes {
            let power = p.pow(exponent as u32);
            let (own_preperiod, cycle) =
                if let (Some(p), Some(power)) = (p.to_u64(), power.to_u64()) {
                    let rings = (WordResidues::new(power), WordResidues::new(p));
                    LocalSequence::new(rings, exponent, &definition)?.cycle(&likely, fuel)?
                } else if let Some(p) = p.to_u64() {
                    let rings = (WideResidues::new(power), WordResidues::new(p));
                    LocalSequence::new(rings, exponent, &definition)?.cycle(&likely, fuel)?
                } else {
                    let rings = (WideResidues::new(power), WideResidues::new(p));
                    LocalSequence::new(rings, exponent, &definition)?.cycle(&likely, fuel)?
                };
            preperiod = own_preperiod.max(preperiod);
            raise_to_multiple(&mut length, cycle);
        }
        let length = product(&length);
        Ok(Period { preperiod, length })
    }
}

/// The least common multiple of the orders of the roots of unity among the recurrence's roots.
/// Modulo p they may lie in fields of a far higher degree than factoring can reach.
fn cyclotomic_period(definition: &Definition, modulus: &BigUint) -> Result<Powers> {
    // The source may have reduced its coefficients, and the residues nearest 0 undo that best.
    let modulus = BigInt::from(modulus.clone());
    let smallest = |c: &BigInt| {
        let reduced = c * 2 > modulus && *c < modulus && modulus.bits() > 2;
        if reduced { c - &modulus } else { c.clone() }
    };
    let denominator = definition.denominator.iter().map(smallest).collect();
    let monic = poly::reversed(&poly::trimmed(&Integers, denominator));
    let mut period = Factorization::new();
    for (order, _) in cyclotomic::split(&monic)?.factors {
        raise_to_multiple(&mut period, trial_division(order.into()));
    }
    Ok(period.into_iter().collect())
}

/// Takes the least common multiple.
fn raise_to_multiple(n: &mut Factorization, powers: impl IntoIterator<Item = (BigUint, u64)>) {
    for (prime, exponent) in powers {
        let known = n.entry(prime).or_default();
        *known = exponent.max(*known);
    }
}
