//! The route on both sides of each threshold, and every check against an injected fault.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::checked::{Checked, far_terms};
use super::evaluator::{Evaluator, Question, only};
use super::exact::ExactEvaluator;
use super::modular::ModularEvaluator;
use super::route::{
    self, Arithmetic, BLOCK_WEIGHT, BOSTAN_MORI_ORDER, PASS_AFTER, Route, SPLIT_BITS, TABLE_AFTER,
    TABLE_HALVINGS,
};
use super::sequence::{Method, Sequence};
use super::verify::Log;
use crate::integer::primes::is_word_prime;
use crate::ntt::Radix;
use crate::poly::samples::integers;
use crate::ring::{CHECK_PRIMES, Decimals, Integers, Ring, Semiring, WordResidues};
use crate::runtime::cost::Cost;
use crate::runtime::error::{ErrorKind, Result};
use crate::sequence::algorithm::fiduccia::SHORTCUT_ORDER;
use crate::sequence::algorithm::polynomial_table::LOW_BITS;
use crate::sequence::algorithm::sliding_sum::RUN_WEIGHT;
use crate::sequence::generating_function::GeneratingFunction;
use crate::sequence::source::{Definition, Naive, Scope, Shift, Source, Workload};
use crate::{Game, Player, Winner};

const STEPS: Route = Route::Iterate { minimal: false };

fn given(signature: &[i64], init: &[i64]) -> Arc<Definition> {
    Definition::from_signature(integers(signature), integers(init)).unwrap()
}

fn fibonacci() -> Arc<Definition> {
    given(&[1, 1], &[0, 1])
}

/// A dense recurrence that grows no faster than 3ⁿ.
fn without_runs(order: usize) -> Arc<Definition> {
    let mut rng = fastrand::Rng::with_seed(1);
    let signature: Vec<i64> = (0..order).map(|_| [-2, -1, 1, 2][rng.usize(..4)]).collect();
    given(&signature, &vec![1; order])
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
    let tight = |cost: Cost| cost.bytes < 1.2e5;
    assert_eq!(
        exact_route(&doubling, 200_000, tight),
        Route::Iterate { minimal: true }
    );
    assert_eq!(exact_route(&doubling, 1 << 30, tight), Route::Fiduccia);
}

#[test]
fn modular_routes_on_both_sides_of_each_threshold() {
    let modular = |definition| ModularEvaluator::new(WordResidues::new(1009), auto(definition));
    let dense = |order| modular(without_runs(order));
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
    for multiple in 1..=TABLE_AFTER {
        assert_eq!(term(&late, &far), Route::Fiduccia);
        late.term(&(&far * multiple)).unwrap();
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

/// The oracle's first `count` terms.
fn walked(sequence: &Sequence, count: usize, modulus: Option<&BigUint>) -> Vec<BigInt> {
    let terms = sequence.source.naive(Scope::unbounded(modulus));
    terms.unwrap().take(count).collect()
}

fn exactly(sequence: &Sequence) -> ExactEvaluator<Integers> {
    let (ring, sequence) = (Integers, sequence.clone());
    ExactEvaluator { ring, sequence }
}

/// Asserts the routes to the term at `last` and to the range from `first`, and their answers.
fn assert_routes(evaluator: &impl Evaluator, [first, last]: [usize; 2], routes: [Route; 2]) {
    let (sequence, [from, to]) = (evaluator.sequence(), [first, last].map(BigInt::from));
    let chosen = [
        evaluator.choose(&to, None),
        evaluator.choose(&from, Some(&to)),
    ];
    assert_eq!(
        chosen.map(|choice| choice.unwrap().route),
        routes,
        "{first}..={last}"
    );
    let expected = walked(sequence, last + 1, evaluator.modulus());
    assert_eq!(
        evaluator.integer(&evaluator.term(&to).unwrap()),
        expected[last]
    );
    assert_eq!(
        evaluator.integers(&from, last + 1 - first).unwrap(),
        expected[first..]
    );
    let sum = evaluator.ring().embed(&expected[first..].iter().sum());
    assert_eq!(evaluator.sum(&from, &to).unwrap(), sum);
}

fn game(steps: impl IntoIterator<Item = u64>, players: usize, winner: Winner) -> Sequence {
    let game = Game::new(0, steps).unwrap().with_players(players).unwrap();
    game.wins(winner).unwrap().sequence().clone()
}

#[test]
fn a_high_order_is_halved_over_the_integers() {
    for (order, route) in [(SHORTCUT_ORDER, Route::Fiduccia), (200, Route::BostanMori)] {
        assert_eq!(
            exact_route(&auto(without_runs(order)), 50_000, |_| true),
            route
        );
    }
    let mut rng = fastrand::Rng::with_seed(2);
    for order in [70, 200] {
        let (sequence, last) = (auto(without_runs(order)), rng.usize(1500..2500));
        assert_routes(
            &exactly(&sequence),
            [order, last],
            [Route::BostanMori, STEPS],
        );
        assert_eq!(exact_route(&sequence, order as i64 + 3, |_| true), STEPS);
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
fn runs_of_steps_are_sliding_sums() {
    let (run, b) = (RUN_WEIGHT as u64, Winner::from(Player::B));
    for (sequence, weight) in [
        (game(1..run, 2, Winner::Any), RUN_WEIGHT - 1),
        (game(1..=run, 2, Winner::Any), 2),
        (game((3..60).chain(70..99), 2, Winner::Any), 5),
        (game((1..99).step_by(2), 2, Winner::Any), 3),
        (game(1..70, 2, b), 3),
        (game(5..70, 4, b), 9),
        (auto(given(&[-7; 50], &[3; 60])), 2),
        (auto(without_runs(50)), 50),
    ] {
        assert_eq!(
            sequence.iteration(false).unwrap().rest.weight(&Integers),
            weight
        );
        let (expected, first) = (walked(&sequence, 600, None), BigInt::from(300));
        assert_eq!(
            exactly(&sequence).integers(&first, 300).unwrap(),
            expected[300..]
        );
        let (first, expected) = (
            BigInt::from(9000),
            walked(&sequence, 9200, Some(&1000u32.into())),
        );
        let modular = ModularEvaluator::new(WordResidues::new(1000), sequence);
        assert_eq!(
            modular.choose(&first, Some(&first)).unwrap().in_blocks,
            weight >= BLOCK_WEIGHT
        );
        assert_eq!(modular.integers(&first, 200).unwrap(), expected[9000..]);
    }
    let modular = ModularEvaluator::new(WordResidues::new(1009), game(1..90, 2, Winner::Any));
    assert_routes(&modular, [300, 400], [STEPS, STEPS]);
    assert_routes(
        &modular,
        [70_000, 70_009],
        [Route::BostanMori, Route::Fiduccia],
    );
}

#[test]
fn a_common_factor_of_the_steps_is_divided_out() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let (factor, first) = (rng.u64(2..9), rng.usize(..150));
        let steps = [rng.u64(1..4) * factor, rng.u64(1..6) * factor];
        let ends = [first, first + rng.usize(..20)];
        let (sequence, routes) = (game(steps, 3, Player::B.into()), [Route::Contraction; 2]);
        assert_routes(&exactly(&sequence), ends, routes);
        assert_routes(
            &ModularEvaluator::new(WordResidues::new(10), sequence),
            ends,
            routes,
        );
        // Only the steps that can be taken need have the factor.
        let sequence = game([steps[0], steps[1], 1009], 2, Winner::Any);
        assert_routes(&exactly(&sequence), ends, [Route::Truncation; 2]);
    }
    let unit = 10u64.pow(15);
    let huge = exactly(&game([unit, 2 * unit, u64::MAX], 2, Player::B.into()));
    assert_eq!(huge.term(&(10 * unit).into()).unwrap(), 45.into());
    assert_eq!(
        huge.sum(&1.into(), &(3 * unit + 5).into()).unwrap(),
        3.into()
    );
}

fn parsed(function: &str) -> Sequence {
    let series = crate::parse::Input::from(function)
        .generating_function(None)
        .unwrap();
    series.sequence().clone()
}

#[test]
fn a_product_is_stepped_through_and_expanded_only_as_far_as_needed() {
    let coins: String = (1..=30).map(|coin| format!("(1-x^{coin})")).collect();
    let coins = parsed(&format!("1/({coins})"));
    assert_eq!(walked(&coins, 31, None)[30], 5604.into());
    assert_routes(&exactly(&coins), [30, 464], [Route::Truncation; 2]);
    assert_routes(&exactly(&coins), [0, 465], [Route::Cascade; 2]);
    assert_routes(&exactly(&parsed("1/(1-x-x^2)")), [0, 50], [STEPS; 2]);

    // Coefficients of 10¹² bits, if they were all worked out.
    let power = parsed("1/(1-x)^1000000000000");
    assert_eq!(
        exactly(&power).term(&2.into()).unwrap(),
        500_000_000_000_500_000_000_000u128.into()
    );
    // Modulo p, (1 − x)ᵖ = 1 − xᵖ.
    let modular = ModularEvaluator::new(WordResidues::new(65_537), parsed("1/(1-x)^65537"));
    let residues = [0, 1].map(|rest| modular.term(&((65_537u64 << 40) + rest).into()).unwrap());
    assert_eq!(residues, [1, 0]);

    let mut rng = fastrand::Rng::with_seed(4);
    let factors = [
        "(x-1)",
        "(1+2x^3)",
        "(1-x^7)",
        "(1-x-x^4)",
        "(3x^2-1+x^9)",
        "(1+x^20)",
    ];
    for _ in 0..40 {
        let mut product = || -> String {
            let power = |_| format!("{}^{}", factors[rng.usize(..6)], rng.usize(..4));
            (0..3).map(power).collect()
        };
        let text = format!("x^2(2-x){}/({})", product(), product());
        // A constant term of 2 has the parser expand the function at once.
        let expected = walked(&parsed(&format!("2{text}/2")), 150, None);
        let (sequence, last) = (parsed(&text), rng.usize(..150));
        assert_eq!(walked(&sequence, 150, None), expected, "{text}");
        assert_eq!(
            exactly(&sequence).integers(&0.into(), last).unwrap(),
            expected[..last]
        );
        let modular = ModularEvaluator::new(WordResidues::new(rng.u64(1..4).pow(9)), sequence);
        assert_eq!(
            modular.term(&last.into()).unwrap(),
            modular.ring().embed(&expected[last])
        );
    }
}

#[test]
fn a_pass_is_made_once_the_terms_in_it_have_paid_for_it() {
    let price = |first, last| Ok(Some([20.0, (last - first) as f64].map(Cost::time)));
    let pass = |singles: &[(u128, f64)]| {
        let pass = route::pass(singles, 1000, price, |_| true).unwrap();
        pass.map(|(first, last, _)| (first, last))
    };
    let each = |count, seconds: f64| vec![(1001, seconds / PASS_AFTER as f64); count];
    assert_eq!(pass(&each(PASS_AFTER, 51.0)), None);
    assert_eq!(pass(&each(PASS_AFTER, 52.0)), Some((984, 1016)));
    assert_eq!(pass(&each(PASS_AFTER, 3100.0)), Some((0, 3048)));
    assert_eq!(pass(&each(PASS_AFTER - 1, 3100.0)), None);
    let with_outlier = [each(PASS_AFTER, 52.0), vec![(1 << 90, 1e9)]].concat();
    assert_eq!(pass(&with_outlier), Some((984, 1016)));
}

#[test]
fn many_terms_come_from_passes_in_any_order() {
    fn assert_shared(evaluator: &impl Evaluator, positions: &[usize]) {
        let expected = walked(evaluator.sequence(), 1500, evaluator.modulus());
        let mut looked_up = 0;
        for &at in positions {
            looked_up += usize::from(evaluator.shared().unwrap().lookup(at as u128).is_some());
            assert_eq!(
                evaluator.integer(&evaluator.term(&at.into()).unwrap()),
                expected[at]
            );
        }
        assert!(looked_up > positions.len() / 2, "{looked_up}");
    }
    let mut positions: Vec<usize> = (0..1500).collect();
    for round in 0..3 {
        let long = || auto(without_runs(BOSTAN_MORI_ORDER));
        assert_shared(
            &ModularEvaluator::new(WordResidues::new(1009), long()),
            &positions,
        );
        assert_shared(&exactly(&long()), &positions);
        // The first 200 of these share truncations.
        assert_shared(
            &exactly(&game([1, 7, 30, 100], 2, Player::B.into())),
            &positions,
        );
        match round {
            0 => positions.reverse(),
            _ => fastrand::Rng::with_seed(5).shuffle(&mut positions),
        }
    }
}

#[test]
fn many_far_terms_at_a_high_order_come_from_a_table() {
    let sequence = auto(Definition::with_terms(
        integers(&[5; 60]),
        without_runs(BOSTAN_MORI_ORDER).denominator.clone(),
    ));
    let fresh = || ModularEvaluator::new(WordResidues::new(1 << 30), sequence.clone());
    let (kept, mut rng) = (fresh(), fastrand::Rng::with_seed(6));
    for _ in 0..TABLE_HALVINGS.div_ceil(64 - LOW_BITS as usize) {
        let far = rng.u64(1 << 63..).into();
        assert_eq!(kept.choose(&far, None).unwrap().route, Route::BostanMori);
        kept.term(&far).unwrap();
    }
    for shift in (0..56).step_by(5) {
        let at = (rng.u64(1 << 63..) >> shift).into();
        assert_eq!(
            kept.choose(&at, None).unwrap().route,
            Route::PolynomialTable
        );
        assert_eq!(kept.term(&at).unwrap(), fresh().term(&at).unwrap());
    }
    assert_eq!(
        kept.choose(&(1u128 << 64).into(), None).unwrap().route,
        Route::BostanMori
    );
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
            // Running backwards takes the exact terms, which a far shift does not have.
            let far = if *question.first() < BigInt::ZERO {
                5000
            } else {
                1 << 50
            };
            for dropped in [9, 2000, far] {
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
