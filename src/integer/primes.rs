//! Primality tests, lists of primes, and square roots modulo a prime.
//!
//! Below 2⁶⁴ the Miller–Rabin test to the first twelve prime bases is a proof (Sorenson and Webster
//! 2017). Above, it is the Baillie–PSW test (Baillie and Wagstaff 1980). Both take O(log n)
//! products.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::ring::power::{element_power, power, power_by};
use crate::ring::{Ring, Semiring, WideResidues, WordResidues};

/// No composite below 2⁶⁴ is a strong probable prime to all of these bases.
const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// The largest primes below 2⁶², as their distances from it.
const WORD_PRIME_GAPS: [u64; 10] = [57, 87, 117, 143, 153, 167, 171, 195, 203, 273];

/// Whether `n` is prime: proven below 2⁶⁴, and above it by the Baillie–PSW test, which no known
/// composite passes. About 5·log₂ n products modulo n.
pub(crate) fn is_prime(n: &BigUint) -> bool {
    match n.to_u64() {
        Some(word) => is_word_prime(word),
        None => BASES.iter().all(|&p| n % p != BigUint::ZERO) && passes_baillie_psw(n),
    }
}

/// Whether `n` is prime.
pub(crate) fn is_word_prime(n: u64) -> bool {
    if let Some(&p) = BASES.iter().find(|&&p| n.is_multiple_of(p)) {
        return n == p;
    }
    if n < 41 * 41 {
        return n > 1;
    }
    let (ring, wide) = (WordResidues::new(n), BigUint::from(n));
    BASES
        .iter()
        .all(|base| is_strong_probable_prime(&ring, &wide, base))
}

/// The primes below `bound`, rising.
pub(crate) fn primes_below(bound: usize) -> Vec<u64> {
    match bound {
        ..=2 => Vec::new(),
        _ => primes_in(0..bound as u64, &primes_below((bound - 1).isqrt() + 1)),
    }
}

/// The primes in `range`, rising, by the sieve of Eratosthenes. `small` has all primes up to the
/// square root of its end.
pub(crate) fn primes_in(range: Range<u64>, small: &[u64]) -> Vec<u64> {
    // Entry i stands for first + 2i.
    let first = range.start.max(3) | 1;
    let mut is_prime = vec![true; range.end.saturating_sub(first).div_ceil(2) as usize];
    for &p in small.iter().skip(1).take_while(|&p| p * p < range.end) {
        let multiple = (first.div_ceil(p).max(p) | 1) * p;
        let entries = is_prime.iter_mut().skip((multiple - first) as usize / 2);
        entries.step_by(p as usize).for_each(|entry| *entry = false);
    }
    // Each candidate is written and only a prime is kept, since a branch could not be predicted.
    let mut count = usize::from(range.contains(&2));
    let mut primes = vec![2; count + is_prime.iter().filter(|&&flag| flag).count() + 1];
    for (i, &flag) in is_prime.iter().enumerate() {
        primes[count] = first + 2 * i as u64;
        count += usize::from(flag);
    }
    primes.truncate(count);
    primes
}

/// The primes below 2⁶², falling. The first ten cost nothing.
pub(crate) fn word_primes() -> impl Iterator<Item = u64> {
    let known = WORD_PRIME_GAPS.map(|gap| (1 << 62) - gap);
    let rest = (0..known[known.len() - 1]).rev();
    known.into_iter().chain(rest.filter(|&n| is_word_prime(n)))
}

/// A square root of `a` modulo a prime `p`, if there is one, by Tonelli (1891) and Shanks (1973).
pub(crate) fn square_root(a: u64, p: u64) -> Option<u64> {
    if a == 0 || p == 2 {
        return Some(a);
    }
    let ring = WordResidues::new(p);
    let power = |base: u64, exponent: u64| element_power(&ring, &base, &exponent.into()).ok();
    if power(a, p / 2)? != 1 {
        return None;
    }
    let twos = (p - 1).trailing_zeros();
    let odd = (p - 1) >> twos;
    let non_square = (2..p).find(|&z| power(z, p / 2) != Some(1))?;
    // root² = a·error throughout. Before each round the error's order divides 2^level, and the
    // unit's is twice that.
    let (mut root, mut error) = (power(a, odd.div_ceil(2))?, power(a, odd)?);
    let mut unit = power(non_square, odd)?;
    for level in (1..twos).rev() {
        let square = ring.mul(&unit, &unit);
        if power(error, 1 << (level - 1))? != 1 {
            (root, error) = (ring.mul(&root, &unit), ring.mul(&error, &square));
        }
        unit = square;
    }
    Some(root)
}

/// For an odd `n` with no factor among the [`BASES`].
fn passes_baillie_psw(n: &BigUint) -> bool {
    let ring = WideResidues::new(n.clone());
    is_strong_probable_prime(&ring, n, &ring.small(2)) && is_strong_lucas_probable_prime(&ring, n)
}

/// The Miller–Rabin test. With n − 1 = odd·2ˢ, a prime has base^odd = 1, or base^(odd·2ʲ) = −1
/// for some j < s, since ±1 are the only square roots of 1 in a field.
fn is_strong_probable_prime<R: Ring>(ring: &R, n: &BigUint, base: &R::Element) -> bool {
    let (odd, twos) = odd_part(n - 1u8);
    let Ok(mut value) = power_by(ring.one(), base, &odd, |a, b| Ok(ring.mul(a, b))) else {
        return false;
    };
    if value == ring.one() {
        return true;
    }
    let minus_one = ring.small(-1);
    (0..twos).any(|_| {
        let square = ring.mul(&value, &value);
        std::mem::replace(&mut value, square) == minus_one
    })
}

/// The strong Lucas test with Selfridge's parameters: D is the first of 5, −7, 9, … that is no
/// square modulo n, and x² = x − Q for Q = (1 − D)/4. Then xᵏ = Uₖ·x − Q·Uₖ₋₁ has trace Vₖ, and
/// with n + 1 = odd·2ˢ, a prime has U = 0 at k = odd, or V = 0 at one of its first s doublings.
fn is_strong_lucas_probable_prime<R: Ring>(ring: &R, n: &BigUint) -> bool {
    // A square has no such D.
    if n.sqrt().pow(2) == *n {
        return false;
    }
    let candidates = (5i64..).step_by(2).map(|d| if d % 4 == 1 { d } else { -d });
    let mut symbols = candidates.map(|d| (d, jacobi(d, n)));
    let Some((discriminant, -1)) = symbols.find(|&(_, symbol)| symbol != 1) else {
        return false;
    };
    let minus_q = ring.small((discriminant - 1) / 4);
    let step = |(a, b): (R::Element, R::Element), odd: bool| {
        let top = ring.mul(&b, &b);
        let (mut low, mut high) = (ring.mul(&a, &a), top.clone());
        ring.add_product(&mut low, &minus_q, &top);
        let cross = ring.mul(&a, &b);
        ring.add_assign(&mut high, &cross);
        ring.add_assign(&mut high, &cross);
        if !odd {
            return (low, high);
        }
        ring.add_assign(&mut low, &high);
        (ring.mul(&minus_q, &high), low)
    };
    let (odd, twos) = odd_part(n + 1u8);
    let one = (ring.one(), ring.zero());
    let Ok(mut value) = power(one, &odd, |value, odd| Ok(step(value, odd))) else {
        return false;
    };
    ring.is_zero(&value.1)
        || (0..twos).any(|_| {
            let mut trace = value.1.clone();
            ring.add_product(&mut trace, &ring.small(2), &value.0);
            value = step(value.clone(), false);
            ring.is_zero(&trace)
        })
}

/// The odd part of `n` ≥ 1, and the exponent of 2.
fn odd_part(n: BigUint) -> (BigUint, u64) {
    let twos = n.trailing_zeros().unwrap_or(0);
    (n >> twos, twos)
}

/// The Jacobi symbol (`d`/`n`) for d ≡ 1 mod 4, where reciprocity makes it (n/|d|).
fn jacobi(d: i64, n: &BigUint) -> i8 {
    let mut bottom = d.unsigned_abs();
    let (mut top, mut symbol) = ((n % bottom).to_u64().unwrap_or(0), 1);
    while top != 0 {
        let twos = top.trailing_zeros();
        top >>= twos;
        if twos % 2 == 1 && matches!(bottom % 8, 3 | 5) {
            symbol = -symbol;
        }
        if top % 4 == 3 && bottom % 4 == 3 {
            symbol = -symbol;
        }
        (top, bottom) = (bottom % top, top);
    }
    if bottom == 1 { symbol } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tests_agree_with_the_sieve() {
        let primes = primes_below(30_000);
        assert_eq!(primes.len(), 3245);
        let tested = (0..30_000).filter(|&n| is_word_prime(n));
        assert!(tested.eq(primes.iter().copied()));
        let parts = (0..30_000)
            .step_by(75)
            .map(|at| primes_in(at..at + 75, &primes));
        assert_eq!(parts.flatten().collect::<Vec<_>>(), primes);
        for n in (1001..30_000u64).filter(|n| BASES.iter().all(|p| n % p != 0)) {
            let prime = primes.binary_search(&n).is_ok();
            assert_eq!(passes_baillie_psw(&n.into()), prime, "{n}");
        }
    }

    #[test]
    fn the_lucas_test_has_the_known_pseudoprimes() {
        let passes = |&n: &u64| is_strong_lucas_probable_prime(&WordResidues::new(n), &n.into());
        let composites = (101..20_000).step_by(2).filter(|&n| !is_word_prime(n));
        let found: Vec<u64> = composites.filter(passes).collect();
        assert_eq!(found, [5459, 5777, 10877, 16109, 18971]);
    }

    #[test]
    fn strong_pseudoprimes_are_composite() {
        assert!(!is_word_prime(3_215_031_751));
        assert!(!is_word_prime(3_825_123_056_546_413_051));
        assert!(!is_prime(&318_665_857_834_031_151_167_461u128.into()));
    }

    #[test]
    fn mersenne_numbers_are_told_apart() {
        let prime = |&e: &u32| is_prime(&((BigUint::from(1u8) << e) - 1u8));
        let exponents: Vec<u32> = (50..130).filter(prime).collect();
        assert_eq!(exponents, [61, 89, 107, 127]);
    }

    #[test]
    fn exactly_the_squares_have_roots() {
        for p in primes_below(300) {
            let roots = (0..p).filter_map(|a| Some((a, square_root(a, p)?)));
            let right = roots.inspect(|(a, root)| assert_eq!(root * root % p, *a));
            assert_eq!(right.count() as u64, p / 2 + 1);
        }
    }

    #[test]
    fn the_known_word_primes_are_the_largest() {
        let searched = (0..1 << 62).rev().filter(|&n| is_word_prime(n));
        assert!(word_primes().take(15).eq(searched.take(15)));
    }
}
