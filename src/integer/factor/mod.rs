//! Factoring integers, one split at a time, so that a caller pays only for the parts it needs.
//!
//! In order: trial division, perfect powers, a primality test, Pollard's [`rho`], elliptic curves
//! ([`ecm`]) and the quadratic [`sieve`]. All but the first spend the caller's [`Fuel`].

mod ecm;
mod relations;
mod residues;
mod rho;
mod sieve;

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};
use residues::product_seconds;

use super::primes::{is_prime, is_word_prime, primes_below};
use crate::ring::{Decimal, Montgomery, Residues, WideResidues, cost};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::fuel::Fuel;
use crate::runtime::sort;

/// Trial division removes the primes below 2 to this power.
const TRIAL_BITS: u64 = 12;
/// A refusal quotes a number of up to this length in full, to be given to other programs.
const QUOTED_DIGITS: usize = 2000;

/// A product, as bases with their exponents.
pub(crate) type Powers = Vec<(BigUint, u64)>;

/// What an attempt on a number found.
#[derive(Debug, PartialEq)]
pub(crate) enum SplitOutcome {
    Prime,
    /// A product of smaller numbers, which need be neither prime nor coprime.
    Product(Powers),
    /// The fuel ran out.
    OutOfReach,
}

/// The prime powers of `n` ≥ 1, rising, or else a divisor that is out of reach.
pub(crate) fn factor(n: &BigUint, fuel: &mut Fuel) -> Result<Result<Powers, BigUint>> {
    // One remainder for each of the 564 small primes, and a few long divisions to remove a power.
    let bits = n.bits() as f64;
    let seconds = 564.0 * cost::division(bits, 0.0) + 4.0 * cost::division(bits / 2.0, bits / 2.0);
    Cost::time(seconds).admit(|| format!("trial division of a number of {} bits", n.bits()))?;
    let mut primes = BTreeMap::new();
    let mut pending = trial_division(n.clone());
    while let Some((base, exponent)) = pending.pop() {
        match split(&base, fuel)? {
            SplitOutcome::Prime => *primes.entry(base).or_default() += exponent,
            SplitOutcome::Product(parts) => {
                pending.extend(parts.into_iter().map(|(base, k)| (base, k * exponent)));
            }
            SplitOutcome::OutOfReach => return Ok(Err(base)),
        }
    }
    Ok(Ok(primes.into_iter().collect()))
}

/// The refusal of an `answer` that needs the factors of `n`, a divisor of the `whole`.
pub(crate) fn out_of_reach(answer: &str, n: &BigUint, whole: &str) -> Error {
    let digits = Decimal::from(n.clone()).to_string();
    let len = digits.len();
    let number = if len > QUOTED_DIGITS {
        format!("{}...{}", &digits[..30], &digits[len - 30..])
    } else {
        digits
    };
    Error::limit(format!(
        "{answer} needs the factors of {number} ({len} digits), which divides {whole}, and they \
         are out of reach: the limit is about 57 digits once all smaller factors are removed"
    ))
}

/// `n` ≥ 1 as powers of small primes, and at most one other base, which has no small factor.
pub(crate) fn trial_division(mut n: BigUint) -> Powers {
    let mut powers = Powers::new();
    for p in primes_below(1 << TRIAL_BITS.min(n.bits() / 2 + 1)) {
        if (&n % p).is_zero() {
            powers.push((p.into(), remove(&mut n, &p.into())));
        }
    }
    if !n.is_one() {
        powers.push((n, 1));
    }
    powers
}

/// Divides `n` ≥ 1 by `divisor` ≥ 2 as often as it can, and says how often. The divisor is squared
/// on the way, so that the number of divisions is logarithmic.
pub(crate) fn remove(n: &mut BigUint, divisor: &BigUint) -> u64 {
    if *divisor == BigUint::from(2u8) {
        let twos = n.trailing_zeros().unwrap_or(0);
        *n >>= twos;
        return twos;
    }
    let divide = |n: &mut BigUint| {
        let (quotient, rest) = n.div_rem(divisor);
        rest.is_zero().then(|| *n = quotient).is_some()
    };
    if !divide(n) {
        return 0;
    }
    let pairs = remove(n, &(divisor * divisor));
    1 + 2 * pairs + u64::from(divide(n))
}

/// Splits a base that [`trial_division`] gave, or a divisor of one.
pub(crate) fn split(n: &BigUint, fuel: &mut Fuel) -> Result<SplitOutcome> {
    if n.bits() <= 64 && is_prime(n) {
        return Ok(SplitOutcome::Prime);
    }
    if let Some(power) = perfect_power(n, fuel)? {
        return Ok(SplitOutcome::Product(vec![power]));
    }
    if !fuel.affords(3.0 * n.bits() as f64 * product_seconds(n))? {
        return Ok(SplitOutcome::OutOfReach);
    }
    if is_prime(n) {
        return Ok(SplitOutcome::Prime);
    }
    let divisor = match n.bits().div_ceil(64) {
        ..=2 => search(&Montgomery::<2>::new(n), fuel),
        3 => search(&Montgomery::<3>::new(n), fuel),
        4 => search(&Montgomery::<4>::new(n), fuel),
        5..=6 => search(&Montgomery::<6>::new(n), fuel),
        7..=10 => search(&Montgomery::<10>::new(n), fuel),
        _ => search(&WideResidues::new(n.clone()), fuel),
    }?;
    let Some(divisor) = divisor else {
        return Ok(SplitOutcome::OutOfReach);
    };
    let mut rest = n.clone();
    let exponent = remove(&mut rest, &divisor);
    let mut parts = vec![(divisor, exponent), (rest, 1)];
    parts.retain(|(base, _)| !base.is_one());
    sort::by(&mut parts, Ord::cmp);
    Ok(SplitOutcome::Product(parts))
}

/// A proper divisor of the modulus, which is composite and no perfect power.
fn search<R: Residues>(ring: &R, fuel: &mut Fuel) -> Result<Option<BigUint>> {
    if let Some(divisor) = rho::divisor(ring, fuel)? {
        return Ok(Some(divisor));
    }
    let curve = |stages: &_, seed| ecm::try_curve(ring, stages, seed);
    search_beyond_rho(&ring.modulus(), &curve, fuel)
}

/// The time of the curves grows with the divisor found, and the sieve's with `n`. So where the
/// sieve is affordable, the curves get only a share of its time.
fn search_beyond_rho(
    n: &BigUint,
    curve: ecm::Attempt<'_>,
    fuel: &mut Fuel,
) -> Result<Option<BigUint>> {
    let sieving = sieve::seconds(n).filter(|&seconds| seconds < fuel.left());
    if let Some(seconds) = sieving {
        let share = (seconds / 4.0).min(fuel.left() - seconds);
        if let Some(divisor) = ecm::divisor(n, curve, fuel, share)? {
            return Ok(Some(divisor));
        }
        if let Some(divisor) = sieve::divisor(n, fuel)? {
            return Ok(Some(divisor));
        }
    }
    ecm::divisor(n, curve, fuel, f64::INFINITY)
}

/// `n`, which has no small factor, as a power with a prime exponent.
fn perfect_power(n: &BigUint, fuel: &mut Fuel) -> Result<Option<(BigUint, u64)>> {
    for exponent in primes_below((n.bits() / TRIAL_BITS + 1) as usize) {
        // Modulo a prime q ≡ 1, only one in `exponent` of the units is an `exponent`-th power.
        let is_power_modulo = |q: u64| {
            let cofactor = ((q - 1) / exponent).into();
            (n % q).modpow(&cofactor, &q.into()).bits() <= 1
        };
        let moduli = (1..).map(|k| 2 * k * exponent + 1);
        let mut moduli = moduli.filter(|&q| is_word_prime(q)).take(4);
        if !fuel.affords(n.bits() as f64 * WORD_OP / 5.0)? {
            break;
        }
        if moduli.all(is_power_modulo) && fuel.affords(4.0 * product_seconds(n))? {
            let root = floor_root(n, exponent as u32);
            if root.pow(exponent as u32) == *n {
                return Ok(Some((root, exponent)));
            }
        }
    }
    Ok(None)
}

/// ⌊n^(1/k)⌋ for n ≥ 1, by Newton's method from above, on a first half that is found recursively.
/// num-bigint's takes every step at full length, and would link the system's libm.
fn floor_root(n: &BigUint, k: u32) -> BigUint {
    let low_bits = n.bits().div_ceil(k.into()) / 2;
    if low_bits == 0 {
        return BigUint::one();
    }
    let mut root = (floor_root(&(n >> (low_bits * u64::from(k))), k) + 1u8) << low_bits;
    loop {
        let next = (&root * (k - 1) + n / root.pow(k - 1)) / k;
        if next >= root {
            return root;
        }
        root = next;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::tests::{assert_too_slow, test_size};

    pub(super) fn random_prime(rng: &mut fastrand::Rng, bits: u64) -> BigUint {
        let words = BigUint::new((0..bits.div_ceil(32)).map(|_| rng.u32(..)).collect());
        let top = BigUint::one() << (bits - 1);
        let start = words % &top + top;
        (0u32..).map(|k| &start + k).find(is_prime).unwrap()
    }

    fn assert_factors(primes: impl IntoIterator<Item = (BigUint, u64)>) {
        let mut expected = BTreeMap::new();
        for (p, exponent) in primes {
            *expected.entry(p).or_default() += exponent;
        }
        let n: BigUint = expected.iter().map(|(p, &e)| p.pow(e as u32)).product();
        let found = factor(&n, &mut Fuel::new("a test", 10.0)).unwrap();
        assert_eq!(found, Ok(expected.into_iter().collect()), "{n}");
    }

    #[test]
    fn products_of_random_primes_are_recovered() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..test_size(150) {
            let count = rng.usize(0..5);
            assert_factors((0..count).map(|_| {
                let bits = rng.u64(2..36);
                (random_prime(&mut rng, bits), rng.u64(1..4))
            }));
        }
    }

    #[test]
    #[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
    fn each_width_finds_a_factor_beyond_rho() {
        let mut rng = fastrand::Rng::with_seed(3);
        for bits in [60, 130, 200, 300, 500, 650] {
            assert_factors([38, bits].map(|bits| (random_prime(&mut rng, bits), 1)));
        }
    }

    #[test]
    fn powers_on_both_sides_of_the_trial_bound_are_found() {
        for p in [2u64, 5, 4093, 4099, 1_000_000_007, (1 << 61) - 1] {
            for exponent in [1, 2, 3, 6, 97, 100] {
                assert_factors([(p.into(), exponent)]);
            }
        }
    }

    #[test]
    fn roots_are_rounded_down() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..300 {
            let (root, k) = (
                BigUint::from(rng.u128(..) >> rng.u32(..128)) + 2u8,
                rng.u32(1..40),
            );
            assert_eq!(floor_root(&root.pow(k), k), root);
            assert_eq!(floor_root(&(root.pow(k) - 1u8), k), root - 1u8);
        }
    }

    #[test]
    fn factoring_stays_within_the_time_limit() {
        let mersenne = (BigUint::one() << 9689) - 1u8;
        let semiprime = ((BigUint::one() << 107) - 1u8) * ((BigUint::one() << 127) - 1u8);
        for n in [mersenne, semiprime, BigUint::one() << 10_000_000] {
            assert_too_slow(0.005, || factor(&n, &mut Fuel::new("a test", 10.0)));
        }
    }

    #[test]
    fn the_part_that_is_out_of_reach_is_named() {
        let mut rng = fastrand::Rng::with_seed(4);
        let hard = random_prime(&mut rng, 150) * random_prime(&mut rng, 150);
        let found = factor(&(&hard * 6_000_018u32), &mut Fuel::new("a test", 0.02)).unwrap();
        assert_eq!(found, Err(hard));
    }
}
