use std::collections::HashMap;

use num_bigint::{BigInt, BigUint};

use crate::ring::tests::test_size;
use crate::runtime::fuel::Fuel;
use crate::{ErrorKind, Game, Matrix, Player, Recurrence};

/// The preperiod and the period, from the first window of `order` terms that comes again.
fn by_oracle(sequence: &Recurrence, order: usize, modulus: u64) -> Option<(u64, BigUint)> {
    let modulus = BigUint::from(modulus);
    let scope = crate::sequence::source::Scope {
        modulus: Some(&modulus),
        horizon: None,
    };
    let mut terms = sequence.sequence().source.naive(scope).unwrap();
    let mut window: Vec<BigInt> = terms.by_ref().take(order).collect();
    let mut seen = HashMap::new();
    for (position, term) in (0..5000u64).zip(terms) {
        if let Some(first) = seen.insert(window.clone(), position) {
            return Some((first, (position - first).into()));
        }
        window.push(term);
        window.remove(0);
    }
    None
}

fn period(sequence: &Recurrence, modulus: impl Into<BigInt>) -> (u64, BigUint) {
    let period = sequence.modulo(modulus).unwrap().period().unwrap();
    (period.preperiod(), period.length().clone())
}

fn fibonacci() -> Recurrence {
    Recurrence::new([1, 1], [0, 1]).unwrap()
}

fn power(base: u32, exponent: u32) -> BigUint {
    BigUint::from(base).pow(exponent)
}

#[test]
fn periods_match_the_oracle() {
    let mut rng = fastrand::Rng::with_seed(9);
    let mut compared = 0;
    for _ in 0..test_size(1500) {
        let modulus = [rng.u64(1..40), 1 << rng.u32(1..9), 3u64.pow(rng.u32(1..6))][rng.usize(..3)];
        let order = rng.usize(0..5);
        let len = order + rng.usize(0..3);
        let mut number = |_| rng.i64(-4..=4) * [1, 1, 1, 2, 3, 4, 9][rng.usize(..7)];
        let signature: Vec<i64> = (0..order).map(&mut number).collect();
        let init: Vec<i64> = (0..len).map(&mut number).collect();
        let sequence = Recurrence::new(signature.clone(), init.clone()).unwrap();
        if let Some(expected) = by_oracle(&sequence, len, modulus) {
            let found = period(&sequence, modulus);
            assert_eq!(found, expected, "{signature:?} {init:?} {modulus}");
            compared += 1;
        }
    }
    assert!(compared > test_size(1200));
}

#[test]
fn games_and_matrices_match_the_oracle() {
    let mut rng = fastrand::Rng::with_seed(10);
    for _ in 0..60 {
        let modulus = rng.u64(1..=6);
        let game = Game::new(0, [rng.u8(1..=2), rng.u8(1..=2)]).unwrap();
        let rows = [(); 3].map(|()| [(); 3].map(|()| rng.i8(-3..=3)));
        let matrix = Recurrence::from_matrix(Matrix::new(rows).unwrap(), [1, 0, 2], [1, 1, 1]);
        for sequence in [game.wins(Player::B).unwrap(), matrix.unwrap()] {
            assert_eq!(
                Some(period(&sequence, modulus)),
                by_oracle(&sequence, 5, modulus)
            );
        }
    }
}

#[test]
fn a_root_that_shows_only_in_the_last_digit_counts() {
    // 1 + 7³⁰·3ⁿ, where 3 has order 6 modulo 7.
    let unit = BigInt::from(power(7, 30));
    let sequence = Recurrence::new([4, -3], [&unit + 1, &unit * 3 + 1]).unwrap();
    for (exponent, length) in [(30, 1u8), (31, 6), (32, 42)] {
        assert_eq!(period(&sequence, power(7, exponent)), (0, length.into()));
    }
}

#[test]
fn high_prime_powers_follow_the_known_laws() {
    for e in [63, 64, 65] {
        assert_eq!(
            period(&fibonacci(), power(2, e)),
            (0, power(2, e - 1) * 3u8)
        );
    }
    assert_eq!(
        period(&fibonacci(), power(10, 1000)),
        (0, power(10, 999) * 15u8)
    );
    let doubling = Recurrence::new([2], [1]).unwrap();
    assert_eq!(
        period(&doubling, power(10, 1000)),
        (1000, power(5, 999) * 4u8)
    );
    // 1093 is a Wieferich prime: its square adds nothing to the order of 2.
    assert_eq!(period(&doubling, 1093 * 1093), (0, 364u32.into()));
    let mersenne = power(2, 127) - 1u8;
    assert_eq!(period(&doubling, mersenne.pow(2)), (0, mersenne * 127u8));
}

#[test]
fn only_what_the_period_needs_is_factored() {
    let doubling = Recurrence::new([2], [1]).unwrap();
    assert_eq!(period(&doubling, power(2, 1279) - 1u8), (0, 1279u32.into()));
    let pulses = Recurrence::from_gf(
        [1],
        (0..=2003).map(|i| i32::from(i == 0) - i32::from(i == 2003)),
    );
    assert_eq!(period(&pulses.unwrap(), 1_000_000_007), (0, 2003u32.into()));
}

#[test]
fn a_number_out_of_reach_is_named() {
    let hard = (power(2, 107) - 1u8) * (power(2, 127) - 1u8);
    let (sequence, fuel) = (fibonacci(), &mut Fuel::new("a test", 0.02));
    let modulus = &hard * 10u8;
    let error = super::Period::within(&*sequence.sequence().source, &modulus, fuel).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().contains(&hard.to_string()));
}

#[test]
fn the_time_limit_holds_for_all_prime_powers_together() {
    let pulses = (0..=300).map(|i| i32::from(i == 0) - i32::from(i == 300));
    let sequence = Recurrence::from_gf([1], pulses).unwrap();
    let primes = crate::integer::primes::primes_below(1000).into_iter();
    let modular = sequence.modulo(primes.map(BigUint::from).product::<BigUint>());
    crate::ring::tests::assert_too_slow(0.1, || modular?.period());
}
