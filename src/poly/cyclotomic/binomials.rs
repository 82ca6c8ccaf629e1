//! Products of cyclotomic polynomials, written as ∏(xᵈ − 1)ᵉ by Möbius inversion:
//! Φₖ = ∏(x^(k/s) − 1)^μ(s) over the square-free divisors s of k.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::One;

use crate::integer::primes::is_word_prime;
use crate::poly::{self, exact_div};
use crate::ring::Integers;
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{Error, Result};

/// k < 6·φ(k) for every k below 2·10⁸, and so for every Φₖ of a degree that can be held.
pub(super) const INDEX_PER_DEGREE: usize = 6;

/// The product of the (xᵈ − 1)ᵉ over its entries d → e. Each product of cyclotomic polynomials
/// has exactly one such form, with exponents of either sign.
pub(super) type Binomials = BTreeMap<usize, i64>;

/// Φₖ.
pub(super) fn binomials_of(k: usize) -> Binomials {
    let mut binomials = Binomials::from([(k, 1)]);
    for prime in divisors(k).filter(|&d| is_word_prime(d as u64)) {
        let divided: Vec<_> = binomials.iter().map(|(d, e)| (d / prime, -e)).collect();
        binomials.extend(divided);
    }
    binomials
}

/// The nonzero exponents of the Φₖ.
pub(super) fn multiplicities(binomials: &Binomials) -> BTreeMap<usize, i64> {
    let mut exponents = BTreeMap::new();
    for (&d, &e) in binomials {
        divisors(d).for_each(|k| *exponents.entry(k).or_default() += e);
    }
    exponents.retain(|_, m| *m != 0);
    exponents
}

pub(super) fn divisors(n: usize) -> impl Iterator<Item = usize> {
    let small = (1..=n.isqrt()).filter(move |&d| n.is_multiple_of(d));
    small.flat_map(move |d| std::iter::once(d).chain((d * d != n).then_some(n / d)))
}

pub(super) fn expand(binomials: &Binomials) -> Result<Vec<BigInt>> {
    let side = |sign: i64| {
        let powers = binomials.iter().filter(|(_, e)| e.signum() == sign);
        let powers: Vec<_> = powers
            .map(|(&d, e)| (d, e.unsigned_abs() as usize))
            .collect();
        product(&powers)
    };
    let quotient = exact_div(&side(1)?, &side(-1)?)?;
    quotient.ok_or_else(|| Error::check_failed("a product of cyclotomic factors is no polynomial"))
}

/// The product of the (xᵈ − 1)ᵉ over the pairs (d, e).
fn product(powers: &[(usize, usize)]) -> Result<Vec<BigInt>> {
    match *powers {
        [] => Ok(vec![BigInt::one()]),
        [(d, e)] => {
            let bytes = 32.0 * (d * e) as f64 + (e as f64).powi(2) / 8.0;
            let seconds = 2.0 * WORD_OP * bytes;
            Cost { bytes, seconds }.admit(|| format!("the polynomial (x^{d} - 1)^{e}"))?;
            let mut power = vec![BigInt::ZERO; d * e + 1];
            power[d * e] = BigInt::one();
            for i in (0..e).rev() {
                power[d * i] = -(&power[d * (i + 1)] * (i + 1) / (e - i));
            }
            Ok(power)
        }
        _ => {
            let (low, high) = powers.split_at(powers.len() / 2);
            poly::mul(&Integers, &product(low)?, &product(high)?)
        }
    }
}
