//! The route on both sides of each threshold, and every check against an injected fault.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::checked::{Checked, far_terms};
use super::evaluator::{Evaluator, Question, only};
use super::exact::ExactEvaluator;
use super::modular::ModularEvaluator;
use super::route::{
    self, Arithmetic, BLOCK_WEIGHT, BOSTAN_MORI_ORDER, Route, SPLIT_BITS, TABLE_AFTER,
};
use super::sequence::{Method, Sequence};
use super::verify::Log;
use crate::integer::primes::is_word_prime;
use crate::ntt::Radix;
use crate::poly::samples::integers;
use crate::ring::{CHECK_PRIMES, Decimals, Integers, Semiring, WordResidues};
use crate::runtime::cost::Cost;
use crate::runtime::error::{ErrorKind, Result};
use crate::sequence::generating_function::GeneratingFunction;
use crate::sequence::source::{Definition, Naive, Scope, Shift, Source, Workload};
use crate::{Game, Player};

const STEPS: Route = Route::Iterate { minimal: false };

fn given(signature: &[i64], init: &[i64]) -> Arc<Definition> {
    Definition::from_signature(integers(signature), integers(init)).unwrap()
}

fn fibonacci() -> Arc<Definition> {
    given(&[1, 1], &[0, 1])
}

fn auto(source: impl Source + 'static) -> Sequence {
    Sequence::new(Arc::new(source), Method::Auto)
}

fn exact_route(sequence: &Sequence, position: i64, fits: fn(Cost) -> bool) -> Route {
    let (arithmetic, position) = (Arithmetic::Exact(Radix::Decimal), position.into());
    route::choose(sequence, arithmetic, (&position, None), fits)
        .unwrap()
        .route
}

#[test]
fn exact_routes_on_both_sides_of_each_threshold() {
    let grab7 = Game::default().wins(Player::B).unwrap().sequence().clone();
    let split = (SPLIT_BITS / libm::log2(1.618_034)) as i64;
    // 2ⁿ, with the unused factor 1 + x + … + x⁹.
    let doubling = auto(given(
        &[1, 1, 1, 1, 1, 1, 1, 1, 1, 2],
        &[1, 2, 4, 8, 16, 32, 64, 128, 256, 512],
    ));
    let mut late = vec![1; 5000];
    late[4999] = 7;
    let late = auto(Definition::with_numerator(
        integers(&late),
        integers(&[1, -1, -1]),
    ));
    for (sequence, position, route) in [
        (&grab7, 3, Route::Truncation),
        (&grab7, 4, STEPS),
        (&grab7, 100, STEPS),
        (&grab7, 1000, Route::Fiduccia),
        (&grab7, split - 100, Route::Fiduccia),
        (&grab7, split + 1, Route::PartialFractions),
        (&grab7.uncached(Method::Dp), 100, Route::Naive),
        (&grab7.uncached(Method::Matrix), 100, Route::MatrixPower),
        (&grab7.uncached(Method::ClosedForm), 100, Route::ClosedForm),
        (&auto(fibonacci()), -1, Route::Reversal),
        (&auto(fibonacci()), 1 << 20, Route::Fiduccia),
        (
            &auto(given(&[2, -1], &[0, 1])),
            1 << 20,
            Route::QuasiPolynomial,
        ),
        (&auto(given(&[0, 3], &[1, 1])), 1 << 20, Route::Multisection),
        (&doubling, 1 << 20, Route::Fiduccia),
        (&late, 4997, STEPS),
        (&late, 1 << 20, Route::Fiduccia),
    ] {
        assert_eq!(
            exact_route(sequence, position, |_| true),
            route,
            "{position}"
        );
    }
    let tight = |cost: Cost| cost.bytes < 1e5;
    assert_eq!(
        exact_route(&doubling, 200_000, tight),
        Route::Iterate { minimal: true }
    );
    assert_eq!(exact_route(&doubling, 1 << 30, tight), Route::Fiduccia);
}

#[test]
fn modular_routes_on_both_sides_of_each_threshold() {
    let modular = |definition| ModularEvaluator::new(WordResidues::new(1009), auto(definition));
    let dense = |order| modular(given(&vec![1; order], &vec![1; order]));
    let far = BigInt::from(1u64 << 40);
    let term = |of: &ModularEvaluator<_>, at: &BigInt| of.choose(at, None).unwrap().route;
    for (order, routes) in [
        (BOSTAN_MORI_ORDER - 1, [Route::Fiduccia, Route::BostanMori]),
        (BOSTAN_MORI_ORDER, [Route::BostanMori, Route::Fiduccia]),
    ] {
        let mut evaluator = dense(order);
        assert_eq!(term(&evaluator, &far), routes[0]);
        evaluator.other_algorithm = true;
        assert_eq!(term(&evaluator, &far), routes[1]);
    }
    let spaced = modular(given(&[0, 1].repeat(24), &[1; 48]));
    assert_eq!(term(&spaced, &far), Route::Multisection);
    let late = modular(given(&[2], &[5, 7, 9]));
    assert_eq!(
        [1, 2].map(|at| term(&late, &at.into())),
        [Route::BostanMori, Route::Fiduccia]
    );
    for _ in 0..TABLE_AFTER {
        assert_eq!(term(&late, &far), Route::Fiduccia);
        late.term(&far).unwrap();
    }
    assert_eq!(term(&late, &far), Route::PowerTable);
    assert_eq!(term(&late, &(&far << 24)), Route::Fiduccia);
    for (order, first, expected) in [
        (BLOCK_WEIGHT - 1, BLOCK_WEIGHT - 2, (STEPS, false)),
        (BLOCK_WEIGHT, BLOCK_WEIGHT, (Route::Fiduccia, true)),
    ] {
        let choice = dense(order).choose(&first.into(), Some(&far)).unwrap();
        assert_eq!((choice.route, choice.in_blocks), expected);
    }
}

#[test]
fn the_moduli_of_the_checks_are_prime() {
    assert!(CHECK_PRIMES.into_iter().all(is_word_prime));
}

fn verifying(source: impl Source + 'static) -> Checked {
    let mut checked = Checked::new(Arc::new(source));
    checked.log = Some(Log::default());
    checked
}

fn is_caught<T>(answer: Result<T>) -> bool {
    answer.is_err_and(|error| error.kind() == ErrorKind::CheckFailed)
}

fn residue(checked: &Checked, question: &Question) -> Result<BigUint> {
    checked.modulo(&1_000_003u32.into()).one(question)
}

#[test]
fn a_wrong_digit_is_caught_by_the_witness_or_by_the_second_route() {
    let (position, prime) = (BigInt::from(600_000), BigInt::from(CHECK_PRIMES[0]));
    for (fault, verify, caught) in [
        (BigInt::ZERO, true, false),
        (1.into(), false, true),
        (BigInt::from(10).pow(12_345), false, true),
        (prime.clone(), false, false),
        (prime, true, true),
    ] {
        let mut checked = verifying(fibonacci());
        checked.log.take_if(|_| !verify);
        let (ring, sequence) = (Decimals, checked.sequence.clone());
        let evaluator = ExactEvaluator { ring, sequence };
        let mut answer = evaluator.term(&position).unwrap();
        Decimals.add_assign(&mut answer, &fault.into());
        let (question, answers) = (
            Question::Term(position.clone()),
            Box::new([Ok(answer)].into_iter()),
        );
        assert_eq!(
            is_caught(checked.check(&evaluator, &question, answers).and_then(only)),
            caught
        );
    }
}

#[test]
fn a_wrong_minimal_recurrence_is_caught_because_the_witness_starts_from_the_source() {
    let checked = Checked::new(Arc::new(fibonacci()));
    let wrong = GeneratingFunction::new(&Integers, integers(&[0, 1]), integers(&[1, -1, -2]));
    checked.sequence.known.minimal.set(wrong).unwrap();
    let far = BigInt::from(100_000);
    for question in [
        Question::Term(far.clone()),
        Question::Terms(far.clone(), far),
    ] {
        assert!(is_caught(checked.exact(Decimals, &question).and_then(only)));
        assert!(is_caught(checked.exact(Integers, &question).and_then(only)));
    }
}

/// Fibonacci numbers, for which the Lucas numbers' recurrence is derived in error.
struct Misderived;

impl Source for Misderived {
    fn describe(&self) -> String {
        "a fault".into()
    }

    fn definition(&self, _scope: Scope<'_>) -> Result<Arc<Definition>> {
        Ok(given(&[1, 1], &[2, 1]))
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        fibonacci().naive(scope)
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        fibonacci().workload(scope)
    }
}

#[test]
fn verification_catches_a_wrong_derivation_and_a_wrong_jump_over_dropped_terms() {
    let shift = |dropped: u64, far_terms| Shift {
        whole: fibonacci(),
        dropped: dropped.into(),
        far_terms,
    };
    let faulty = |dropped| shift(dropped, |_, _, count, _| Ok(vec![1.into(); count]));
    for position in [50, -50, 1 << 60, -1 << 60].map(|at: i64| BigInt::from(at)) {
        for question in [
            Question::Term(position.clone()),
            Question::Sum(position.clone(), position + 9),
        ] {
            for checked in [
                verifying(Misderived),
                verifying(faulty(9)),
                verifying(faulty(2000)),
                verifying(faulty(1 << 50)),
            ] {
                assert!(is_caught(residue(&checked, &question)), "{question:?}");
                assert!(checked.log.unwrap().entries().is_empty());
            }
            for dropped in [9, 2000, 1 << 50] {
                residue(&verifying(shift(dropped, far_terms)), &question).unwrap();
            }
        }
    }
    let near = Question::Term(50.into());
    assert!(is_caught(
        verifying(Misderived).exact(Integers, &near).and_then(only)
    ));
    assert!(is_caught(
        verifying(faulty(2000))
            .exact(Integers, &near)
            .and_then(only)
    ));
}

#[test]
fn verification_takes_the_plainest_affordable_route() {
    let route = |mut checked: Checked, method, question: &Question| {
        checked.sequence.method = method;
        residue(&checked, question).unwrap();
        checked.log.unwrap().entries()[0].to_string()
    };
    let far = BigInt::from(1u64 << 60);
    let (near, range) = (
        Question::Term(9.into()),
        Question::Terms(far.clone(), &far + 5),
    );
    let (whole, dropped) = (fibonacci(), far.clone());
    let (far, long) = (Question::Term(far), given(&[1; 2001], &[1; 2001]));
    let shifted = Shift {
        whole,
        dropped,
        far_terms,
    };
    for (checked, method, question, expected) in [
        (verifying(fibonacci()), Method::Auto, &near, "the linear DP"),
        (
            verifying(shifted),
            Method::Auto,
            &near,
            "a power of the matrix",
        ),
        (
            verifying(fibonacci()),
            Method::Auto,
            &far,
            "a power of the matrix",
        ),
        (
            verifying(fibonacci()),
            Method::Matrix,
            &far,
            "the recurrence",
        ),
        (
            verifying(long.clone()),
            Method::Auto,
            &far,
            "a second algorithm",
        ),
        (verifying(long), Method::Auto, &range, "separate jumps"),
    ] {
        assert!(
            route(checked, method, question).starts_with(expected),
            "{expected}"
        );
    }
}
