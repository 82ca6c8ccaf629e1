//! Each route against the definition, on random equations.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::checked::Checks;
use super::exact::prime_powers::PrimePowers;
use super::exact::{Plan, Route, denominators};
use super::linear_factors::split;
use super::{Holonomic, Link, Rule};
use crate::poly::evaluate;
use crate::poly::samples::{integers, product};
use crate::ring::tests::integer;
use crate::ring::{CHECK_PRIMES, Decimals, Integers};
use crate::sequence::eval::evaluator::Question;
use crate::{AnySequence, Budget, ErrorKind, Fraction, Method, Rational, Result};

/// Up to three small equations, which often have gaps. The last is the target, and starts at 0.
pub(super) fn random_rules(rng: &mut Rng, bits: u64) -> Vec<Rule> {
    let polynomial = |rng: &mut Rng| -> Vec<BigInt> {
        let mut all = Vec::from_iter((0..rng.usize(..3)).map(|_| rng.i8(-9..9).into()));
        all.push(integer(rng, bits).abs() + 1);
        let sign = if rng.u8(..4) == 0 { -1 } else { 1 };
        all.into_iter().map(|c| c * sign).collect()
    };
    let count = rng.usize(1..=3);
    let rule = |number: usize| {
        let first = if number + 1 == count {
            0
        } else {
            rng.i8(-2..=0)
        };
        let link = |rng: &mut Rng| {
            let sequence = rng.usize(..count);
            Link {
                sequence,
                lag: rng.usize(usize::from(sequence >= number)..=2),
                coefficient: polynomial(rng),
            }
        };
        let value = |rng: &mut Rng| Rational::new(rng.i8(-5..5).into(), rng.i8(1..3).into());
        Rule {
            name: format!("u{number}"),
            first: first.into(),
            stated: (0..rng.i8(2..5) - first).map(|_| value(rng)).collect(),
            leading: if rng.bool() {
                integers(&[1])
            } else {
                polynomial(rng)
            },
            links: (0..rng.usize(1..=3)).map(|_| link(rng)).collect(),
        }
    };
    (0..count).map(rule).collect()
}

pub(super) fn sequence(rules: &[Rule]) -> Holonomic {
    Holonomic::from_equations(rules.to_vec(), rules.len() - 1).unwrap()
}

/// The first terms of the last of `rules`, by the definition and on num-rational's arithmetic.
fn plain_terms(rules: &[Rule], count: i64) -> Vec<Option<Rational>> {
    const BEFORE: i64 = 4;
    let mut table = vec![Vec::<Option<Rational>>::new(); rules.len()];
    for n in -BEFORE..count {
        for (number, rule) in rules.iter().enumerate() {
            let at = |polynomial: &[BigInt]| Rational::from(evaluate(polynomial, &n.into()));
            let term = |link: &Link| match at(&link.coefficient) {
                zero if zero.is_zero() => Some(zero),
                c => Some(c * table[link.sequence][(n + BEFORE) as usize - link.lag].as_ref()?),
            };
            let value = match usize::try_from(n - &rule.first) {
                Ok(position) if position < rule.stated.len() => Some(rule.stated[position].clone()),
                Ok(_) if !at(&rule.leading).is_zero() => {
                    let sum: Option<Rational> = rule.links.iter().map(term).sum();
                    sum.map(|sum| sum / at(&rule.leading))
                }
                _ => None,
            };
            table[number].push(value);
        }
    }
    table[rules.len() - 1].split_off(BEFORE as usize)
}

/// The value, or `None` for a gap.
fn determined(answer: Result<Fraction>) -> Option<Fraction> {
    let gap = |error: &crate::Error| assert_eq!(error.kind(), ErrorKind::NoAnswer, "{error}");
    answer.inspect_err(gap).ok()
}

/// The answer to `question` by each route that has one, with pieces of so many bits for the tree.
fn by_each_route(sequence: &Holonomic, question: &Question, piece: f64) -> Vec<Fraction> {
    let mut plan = Plan::new(sequence.0.system.chain(question).unwrap(), false).unwrap();
    let powers = PrimePowers::of(&plan.chain).unwrap();
    let routes = [Route::Steps, Route::Tree(f64::INFINITY), Route::Tree(piece)];
    let routes = routes.into_iter().chain(powers.map(Route::PrimePowers));
    let value = |route| {
        plan.route = route;
        plan.value().unwrap()
    };
    routes.map(value).collect()
}

#[test]
fn terms_ranges_sums_and_gaps_agree_with_the_definition() {
    let (mut rng, mut gaps, mut recoveries) = (Rng::with_seed(1), 0, 0);
    for round in 0..150 {
        let rules = random_rules(&mut rng, 1);
        let exact = plain_terms(&rules, 16);
        let terms: Vec<_> = exact
            .iter()
            .map(|x| x.as_ref().map(Fraction::from))
            .collect();
        let method = [Method::Auto, Method::Dp][usize::from(round % 3 == 0)];
        let sequence = sequence(&rules).with_method(method).with_offset(5);
        let (first, last) = (rng.usize(..8), rng.usize(7..16));
        assert_eq!(
            determined(sequence.term(last + 5)),
            terms[last],
            "{rules:?}"
        );
        let sum: Option<Rational> = exact[first..=last].iter().cloned().sum();
        let sum = sum.as_ref().map(Fraction::from);
        assert_eq!(determined(sequence.sum(first + 5..=last + 5)), sum);
        let found = match sequence.terms(first + 5..=last + 5) {
            Ok(range) => range.map(determined).collect(),
            Err(error) => vec![determined(Err(error))],
        };
        let expected = terms[first..=last].split_inclusive(Option::is_none).next();
        assert_eq!(Some(&found[..]), expected, "{rules:?}");
        let binary = AnySequence::from(sequence.clone()).terms_rational(first + 5..=last + 5);
        let as_fraction = |term: Result<Rational>| determined(term.map(Fraction::from));
        match binary {
            Ok(range) => assert_eq!(Vec::from_iter(range.map(as_fraction)), found, "{rules:?}"),
            Err(error) => assert_eq!(found, [determined(Err(error))]),
        }
        let questions = [
            Question::Term(last.into()),
            Question::Sum(first.into(), last.into()),
        ];
        for (question, expected) in questions.iter().zip([&terms[last], &sum]) {
            let Some(expected) = expected else { continue };
            let all = by_each_route(&sequence, question, 10.0);
            assert!(all.iter().all(|value| value == expected), "{rules:?}");
        }
        gaps += usize::from(sum.is_none());
        recoveries += usize::from(sum.is_none() && terms[last].is_some());
    }
    assert!(gaps > 10 && recoveries > 1, "{gaps} {recoveries}");
}

#[test]
fn long_products_agree_with_the_oracle_on_any_number_of_threads() {
    let mut rng = Rng::with_seed(2);

    for (bits, last) in [(3, 900), (50, 150), (300, 40)].repeat(3) {
        let mut rules = random_rules(&mut rng, bits);
        for rule in &mut rules {
            rule.leading = integers([&[1][..], &[101, 3]][usize::from(rng.u8(..3) == 0)]);
        }
        let sequence = sequence(&rules);
        let expected = Fraction::from(&sequence.0.system.naive().nth(last).unwrap());
        let budget = Budget::new().with_threads(rng.usize(1..=3));
        let all = budget.run(|| by_each_route(&sequence, &Question::Term(last.into()), 4000.0));
        assert!(all.iter().all(|value| *value == expected), "{rules:?}");
    }
}

#[test]
fn long_products_of_linear_denominators_are_taken_apart() {
    let coefficients = [[0, 0, 0, -1], [-5, 27, -51, 34], [1, -3, 3, -1]];
    let apery = Holonomic::new(coefficients, [1, 5]).unwrap();
    for (last, is_long) in [(100, false), (10_001, true)] {
        let chain = apery.0.system.state(&last.into());
        let mut step = chain.runs[0].step.clone();
        let is_apart = |step: &_| denominators(step, &(0..last), 36.0).unwrap().is_some();
        assert_eq!(is_apart(&step), is_long);
        step.denominator = integers([1, 0, 1].as_slice());
        assert!(!is_apart(&step));
        let expected = Fraction::from(&apery.0.system.naive().nth(last as usize).unwrap());
        let all = by_each_route(&apery, &Question::Term(last.into()), 200_000.0);
        assert!(all.iter().all(|value| *value == expected));
    }
}

#[test]
fn products_of_linear_factors_agree_with_the_definition() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100 {
        let mut side = || {
            let mut factors = vec![integers(&[[1, -1, 10, 12, 1_000_003][rng.usize(..5)]])];
            factors.resize_with(rng.usize(1..4), || {
                integers(&[rng.i64(-40..9), rng.i64(1..7)])
            });
            product(&Vec::from_iter(factors.iter().map(Vec::as_slice)))
        };
        let (leading, coefficient, lag) = (side(), side(), rng.usize(1..4));
        let value = |_| Rational::new(rng.i8(..).into(), rng.i8(1..).into());
        let rules = [Rule {
            name: "a".into(),
            first: 0.into(),
            stated: (0..lag).map(value).collect(),
            leading,
            links: vec![Link {
                sequence: 0,
                lag,
                coefficient,
            }],
        }];
        let (sequence, last) = (sequence(&rules), rng.usize(8..30));
        let question = Question::Term(last.into());
        let Some(term) = &plain_terms(&rules, 30)[last] else {
            continue;
        };
        let all = by_each_route(&sequence, &question, 50.0);
        assert!(
            all.iter().all(|value| *value == Fraction::from(term)),
            "{rules:?}"
        );
        let chain = sequence.0.system.chain(&question).unwrap();
        if chain.runs.len() == 1 {
            let powers = PrimePowers::of(&chain).unwrap().unwrap();
            assert_eq!(powers.is_integer().unwrap(), Some(term.is_integer()));
        }
    }
}

#[test]
fn each_route_is_chosen_where_it_is_best_and_passes_the_self_check() {
    let catalan = Holonomic::new([[1, 1], [2, -4]], [1]).unwrap();
    let derangements = Holonomic::new([[1, 0], [1, -1], [1, -1]], [1, 0]).unwrap();
    let mut sparse = vec![[0, 0]; 200];
    (sparse[0], sparse[1], sparse[199]) = ([1, 0], [-1, 0], [0, -1]);
    let sparse = Holonomic::new(sparse, [1; 199]).unwrap();
    let route = |sequence: &Holonomic, index: u32| {
        assert!(sequence.term(index).unwrap().is_integer());
        let chain = sequence.0.system.state(&index.into());
        Plan::new(chain, false).unwrap().route
    };
    assert!(matches!(route(&catalan, 150_000), Route::PrimePowers(_)));
    assert!(matches!(route(&derangements, 5000), Route::Tree(_)));
    assert!(matches!(route(&sparse, 1000), Route::Steps));
}

#[test]
fn the_self_check_withholds_a_wrong_answer() {
    let prime = CHECK_PRIMES[0] as i64;
    // The second divides by the witness's prime, which must then give way to another.
    for leading in [1, prime] {
        let sequence = Holonomic::new([[leading, 0], [0, -1]], [1]).unwrap();
        let checks = || Checks::new(Decimals, &sequence.0, &Question::Term(9.into())).unwrap();
        assert!(
            checks()
                .check(sequence.term(9).unwrap().into_parts())
                .is_ok()
        );
        let wrong = checks().check(sequence.term(8).unwrap().into_parts());
        assert_eq!(wrong.unwrap_err().kind(), ErrorKind::CheckFailed);
    }
    // An error that the prime cannot see is left to verification.
    let factorial = Holonomic::new([[1, 0], [0, -1]], [1]).unwrap();
    let unseen = |sequence: &Holonomic| {
        let mut checks = Checks::new(Integers, &sequence.0, &Question::Term(3.into())).unwrap();
        checks.check([(prime + 6).into(), 1.into()]).is_ok()
    };
    assert!(unseen(&factorial) && !unseen(&factorial.with_verification()));
}

#[test]
fn a_far_gap_is_found_without_stepping_to_it() {
    let far = 10i64.pow(15);
    let halves = Holonomic::new([[-far, 1], [0, 0], [1, 0]], [1, 1]).unwrap();
    let error = halves.term(far + 2_000_000).unwrap_err();
    assert!(error.to_string().contains(&format!("a({far})")), "{error}");
    let other_parity = halves.term(far + 2_000_001).unwrap_err();
    assert_eq!(other_parity.kind(), ErrorKind::MemoryLimit);
    let binomials = Holonomic::new([[0, 1], [-1001, 1]], [1]).unwrap();
    assert_eq!(binomials.term(far).unwrap(), 0);
}

#[test]
fn the_index_that_reaches_a_bound_agrees_with_the_definition() {
    let (mut rng, mut never) = (Rng::with_seed(4), 0);
    for _ in 0..60 {
        let rules = random_rules(&mut rng, 1);
        let terms: Vec<_> = plain_terms(&rules, 24)
            .into_iter()
            .map_while(|x| x)
            .collect();
        let sizes: Vec<Rational> = terms.iter().map(Rational::abs).collect();
        let bound = &sizes[rng.usize(..sizes.len())] + Rational::new(rng.u8(..2).into(), 7.into());
        let expected = sizes
            .iter()
            .position(|size| *size >= bound)
            .map(BigInt::from);
        let hasty = Budget::new().with_max_time(Some(std::time::Duration::from_millis(5)));
        match hasty.run(|| sequence(&rules).reach(&bound)) {
            Ok(index) if expected.is_none() => assert!(index >= sizes.len().into()),
            found => {
                never += usize::from(
                    found
                        .as_ref()
                        .is_err_and(|e| e.kind() == ErrorKind::NoAnswer),
                );
                assert_eq!(found.ok(), expected, "{rules:?} {bound}");
            }
        }
    }
    assert!(never > 1, "{never}");
}

#[test]
fn long_work_shows_progress_and_can_be_cancelled() {
    let derangements = Holonomic::new([[1, 0], [1, -1], [1, -1]], [1, 0]).unwrap();
    let factorial = Holonomic::new([[1, 0], [0, -1]], [1]).unwrap();
    for sequence in [derangements, factorial] {
        let reached = Arc::new(Mutex::new(0.0));
        let seen = Arc::clone(&reached);
        let halfway = Budget::new()
            .with_threads(1)
            .with_progress(move |progress| {
                *seen.lock().unwrap() = progress.fraction;
                match progress.fraction < 0.3 {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            });
        let stopped = halfway.run(|| sequence.term(30_000)).unwrap_err();
        assert_eq!(stopped.kind(), ErrorKind::Cancelled);
        assert!(*reached.lock().unwrap() < 0.9);
    }
}

#[test]
fn linear_factors_are_found_beside_others() {
    let mut rng = Rng::with_seed(5);
    for bits in [2, 10, 200].repeat(10) {
        let mut planted = vec![integers(&[0, 1]), integers(&[-3, 2]), integers(&[-3, 2])];
        planted.push(vec![integer(&mut rng, bits), 1.into()]);
        planted.push(vec![1.into(), integer(&mut rng, bits).abs() + 1]);
        let others = [
            integers(&[-2, 0, 1]),
            integers(&[-6]),
            integers(&[1, 1, 0, 3]),
        ];
        let all = Vec::from_iter(planted.iter().chain(&others).map(Vec::as_slice));
        let mut found = split(&product(&all)).unwrap();
        found.sort();
        planted.sort();
        assert_eq!(found, planted);
    }
}
