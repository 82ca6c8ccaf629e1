//! How fast the denominators of a recurrence's terms grow.
//!
//! For a(n) = Σ cᵢ·a(n − i), the exponent of a prime p in the denominator rises with the *slope*
//! σ = max −vₚ(cᵢ)/i, that of the Newton polygon (Dumas 1906). So the least r that makes integers
//! of all cᵢ·rⁱ is Π p^⌈σ⌉. If some σ is no integer, r is too large by a fixed factor each step;
//! in the subsequence of every s-th term, the slope is s·σ.
//!
//! Nothing is factored: past the small primes, any coprime base serves (Bach, Driscoll and Shallit
//! 1993). The time is that of a few divisions of each coefficient by each element of the base.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use crate::integer::factor::{remove, trial_division};
use crate::integer::gcd::scalar_gcd;
use crate::integer::primes::is_word_prime;
use crate::integer::rational::{Rational, common_denominator};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// The least ratio r for the coefficients c₀ = 1, c₁, …, which need not be in lowest terms, and the
/// least s that makes all slopes whole, or `u64::MAX` if that is less.
pub(super) fn least_ratio(coefficients: &[Rational]) -> Result<(BigInt, u64)> {
    let lags = || (0u64..).zip(coefficients).filter(|(_, c)| !c.is_zero());
    let common = common_denominator(coefficients)?;
    let parts = lags().flat_map(|(_, c)| [c.numer(), c.denom()]);
    let (mut ratio, mut stride) = (BigInt::one(), 1u64);
    for base in coprime_base(&common, &Vec::from_iter(parts))? {
        progress::checkpoint()?;
        let (mut rise, mut run) = (0, 1);
        for (lag, c) in lags().filter(|(_, c)| !c.denom().is_one()) {
            let is_steeper = |exponent: u64| exponent * run > rise * lag;
            if !is_steeper(c.denom().bits() - 1) {
                continue;
            }
            let exponent = valuation(c.denom(), &base).saturating_sub(valuation(c.numer(), &base));
            if is_steeper(exponent) {
                (rise, run) = (exponent, lag);
            }
        }
        ratio *= BigInt::from(base).pow(rise.div_ceil(run) as u32);
        let own = run / rise.gcd(&run);
        stride = stride.saturating_mul(own / own.gcd(&stride));
    }
    Ok((ratio, stride))
}

/// The exponent of `base` > 1 in `n` ≠ 0.
pub(super) fn valuation(n: &BigInt, base: &BigUint) -> u64 {
    remove(&mut n.magnitude().clone(), base)
}

/// Coprime numbers above 1 whose powers multiply to `n` ≥ 1. For each of them, each of the `others`
/// is a power of it times a number that is prime to it. None of those is zero.
pub(super) fn coprime_base(n: &BigInt, others: &[&BigInt]) -> Result<Vec<BigUint>> {
    let parts = trial_division(n.magnitude().clone()).into_iter();
    let (mut base, mut open): (Vec<BigUint>, Vec<BigUint>) = parts
        .map(|(part, _)| part)
        .partition(|part| part.to_u64().is_some_and(is_word_prime));
    while let Some(mut part) = open.pop() {
        progress::checkpoint()?;
        base.iter().for_each(|known| _ = remove(&mut part, known));
        if part.is_one() {
            continue;
        }
        let shared = |other: &&BigInt| {
            let mut rest = other.magnitude().clone();
            remove(&mut rest, &part);
            Some(scalar_gcd(&rest.into(), &part.clone().into())).filter(|gcd| !gcd.is_one())
        };
        match others.iter().chain([&n]).find_map(shared) {
            Some(gcd) => open.extend([part / gcd.magnitude(), gcd.into_parts().1]),
            None => base.push(part),
        }
    }
    Ok(base)
}
