//! Grab 7 through the public API: every method, in every kind of answer.

use grab7::num_bigint::{BigInt, BigUint};
use grab7::{Budget, Decimal, ErrorKind, Game, Method, Player, Winner};

const FAST: [Method; 3] = [Method::Auto, Method::Matrix, Method::ClosedForm];

fn winners() -> [Winner; 3] {
    [Player::A.into(), Player::B.into(), Winner::Any]
}

#[test]
fn all_four_methods_agree_on_every_small_start() {
    let last = if cfg!(debug_assertions) { 2000 } else { 10_000 };
    let wins = Game::default().wins(Player::B).unwrap();
    let oracle = wins
        .clone()
        .with_method(Method::Dp)
        .terms(7..=last)
        .unwrap();
    let routes = FAST.map(|method| wins.clone().with_method(method));
    let mut compared = 0;
    for (start, expected) in (7..).zip(oracle) {
        let expected = expected.unwrap();
        for route in &routes {
            assert_eq!(route.term(start).unwrap(), expected, "M = {start}");
        }
        compared += 1;
    }
    assert_eq!(compared, last - 6);
}

#[test]
fn large_counts_agree_in_both_radixes_and_on_any_threads() {
    // Both are long enough for the transform.
    let first = if cfg!(debug_assertions) {
        50_000
    } else {
        100_000
    };
    for (winner, start) in winners().into_iter().zip(first..) {
        let wins = Game::default().wins(winner).unwrap();
        let expected = wins
            .clone()
            .with_method(Method::Dp)
            .term_bigint(start)
            .unwrap();
        for method in FAST {
            let wins = wins.clone().with_method(method);
            assert_eq!(wins.term(start).unwrap().to_string(), expected.to_string());
            assert_eq!(wins.term_bigint(start).unwrap(), expected);
        }
    }
    let on = |threads| {
        Budget::new()
            .with_threads(threads)
            .run(|| grab7::count(20_000_000).unwrap())
    };
    let count = on(1);
    assert!(count == on(2) && count == on(7));
    let last_digits = Game::default()
        .wins(Player::B)
        .unwrap()
        .term_mod(20_000_000, 10u64.pow(18));
    assert!(
        count
            .to_string()
            .ends_with(&format!("{:018}", last_digits.unwrap()))
    );
}

#[test]
fn random_rules_and_moduli_match_the_oracle() {
    let mut rng = fastrand::Rng::with_seed(7);
    for round in 0..if cfg!(debug_assertions) { 24 } else { 120 } {
        let steps: Vec<u8> = (0..rng.usize(1..5)).map(|_| rng.u8(1..12)).collect();
        let (game, methods) = match round % 4 {
            0 => (Game::new(rng.i8(..), [1, 2]).unwrap(), &FAST[..]),
            _ => (
                Game::new(rng.i8(..), steps)
                    .unwrap()
                    .with_players(rng.usize(2..5))
                    .unwrap(),
                &FAST[..2],
            ),
        };
        let wins = game.wins(winners()[rng.usize(..3)]).unwrap();
        let first: BigInt = wins.offset() + (rng.u32(..1500) >> rng.u8(..8));
        let range = first.clone()..=&first + rng.u8(..30);
        let oracle = wins.clone().with_method(Method::Dp);
        let terms: Vec<BigInt> = oracle
            .terms(range.clone())
            .unwrap()
            .map(|term| term.unwrap().into())
            .collect();
        let (sum, modulus) = (
            terms.iter().sum::<BigInt>(),
            (rng.u128(..) >> rng.u8(1..128)) + 1,
        );
        let residue = |value: &BigInt| -> BigUint { value.magnitude() % modulus };
        for &method in methods {
            let wins = wins.clone().with_method(method);
            assert_eq!(
                wins.term_bigint(first.clone()).unwrap(),
                terms[0],
                "{game:?} by {method:?}"
            );
            assert_eq!(wins.sum(range.clone()).unwrap().to_bigint(), sum);
            let residues = wins.modulo(modulus).unwrap();
            assert!(
                residues
                    .terms(range.clone())
                    .unwrap()
                    .map(Result::unwrap)
                    .eq(terms.iter().map(residue))
            );
            assert_eq!(residues.sum(range.clone()).unwrap(), residue(&sum));
        }
    }
}

#[test]
fn long_steps_and_many_players_need_no_matrix() {
    let wins = Game::new(0, [1, 1000])
        .unwrap()
        .with_players(26)
        .unwrap()
        .wins(Player::B)
        .unwrap();
    assert_eq!(
        wins.term(30_000).unwrap(),
        wins.clone().with_method(Method::Dp).term(30_000).unwrap()
    );
    assert_eq!(
        wins.with_method(Method::Matrix)
            .term(30_000)
            .unwrap_err()
            .kind(),
        ErrorKind::Limit
    );

    let unplayable = Game::new(7, [1, 2, 10u64.pow(11)])
        .unwrap()
        .wins(Player::B)
        .unwrap();
    assert_eq!(
        unplayable.term(1_000_000).unwrap(),
        grab7::count(1_000_000).unwrap()
    );
}

#[test]
fn progress_rises_to_the_end() {
    let seen = std::sync::Arc::new(std::sync::Mutex::new(Vec::new()));
    let log = seen.clone();
    let watched = Budget::new().with_progress(move |progress| {
        log.lock().unwrap().push(progress.fraction);
        std::ops::ControlFlow::Continue(())
    });
    watched.run(|| grab7::count(20_000_000)).unwrap();
    let mut fractions = seen.lock().unwrap().clone();
    fractions.retain(|&fraction| fraction > 0.0);
    assert!(fractions.len() > 10 && fractions.is_sorted());
    assert!(fractions.last() > Some(&0.8));
}

#[test]
fn a_conversion_can_be_refused_or_cancelled() {
    let count = grab7::count(1_000_000).unwrap();
    let binary = count.try_to_bigint().unwrap();
    assert_eq!(Decimal::try_from_bigint(&binary).unwrap(), count);
    let impatient = Budget::new().with_progress(|_| std::ops::ControlFlow::Break(()));
    let small = Budget::new().with_max_memory(100_000);
    for (budget, kind) in [
        (impatient, ErrorKind::Cancelled),
        (small, ErrorKind::MemoryLimit),
    ] {
        budget.run(|| {
            assert_eq!(count.try_to_bigint().unwrap_err().kind(), kind);
            assert_eq!(Decimal::try_from_bigint(&binary).unwrap_err().kind(), kind);
            assert_eq!(count.to_bigint(), binary);
        });
    }
}

/// A private field can take these traits away unseen, and callers depend on them.
const _: () = {
    const fn crosses_threads<T: Send + Sync + 'static>() {}
    use grab7::*;
    crosses_threads::<(Budget, Decimal, Error, Matrix, parse::Span)>();
    crosses_threads::<(Game, BestPlay, Lines, LineIter, Line, Stones)>();
    crosses_threads::<(Recurrence, Terms, Modular, ModularTerms, Verification)>();
    crosses_threads::<(Digits, Formula, ClosedForm, Guess, Period)>();
    crosses_threads::<(AnySequence, RationalRecurrence, Holonomic, Terms<Digits>)>();
    crosses_threads::<(Fraction, Power, RationalGuess, HolonomicGuess, Asymptotic)>();
    crosses_threads::<(Graph, Walks, BestWalks, Words, Tiling, TransferMatrix)>();
};
