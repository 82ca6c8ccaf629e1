use num_bigint::{BigInt, BigUint};

use super::dominant_root::DominantRoot;
use super::enclosure::FAR_BITS;
use super::proof::Proof;
use super::scaled_term::ScaledTerm;
use super::stepper::{RangeDigits, SHORT_LIMBS};
use super::{Digits, TermDigits};
use crate::ring::tests::test_size;
use crate::ring::{Balls, Integers, Residues, Ring, WITNESS};
use crate::runtime::fuel::Fuel;
use crate::sequence::eval::evaluator::Question;
use crate::{ErrorKind, Game, Method, Player, Recurrence, poly};

fn of_term(sequence: &Recurrence, position: impl Into<BigInt>) -> TermDigits {
    TermDigits::new(sequence.checked(), Question::Term(position.into()))
}

fn of_sum(sequence: &Recurrence, first: i64, last: i64) -> TermDigits {
    TermDigits::new(sequence.checked(), Question::Sum(first.into(), last.into()))
}

/// Compares the intervals' answers with the exact value, which they are not allowed to use.
fn assert_proven(digits: &TermDigits, count: usize) {
    let exact = digits.exact().unwrap();
    let text = exact.abs().to_string();
    let kept = count.min(text.len());
    for count in [0, count] {
        let mut proof = Proof::new(digits.terms().unwrap(), &|_| Ok(None));
        let (negative, prefix) = proof
            .leading(count)
            .unwrap_or_else(|e| panic!("{e}: {digits:?}"));
        let expected = (
            exact.is_negative(),
            text.len().into(),
            &text[..kept.min(count)],
        );
        assert_eq!(
            (negative, prefix.length, &*prefix.digits),
            expected,
            "{digits:?}"
        );
    }
    let last = digits.last_by(count, &|_| Ok(None)).unwrap();
    assert_eq!(last, text[text.len() - kept..], "{digits:?}");
    assert_eq!(super::suffix::of_exact(&exact, count), last);
}

/// A random term and a random sum, up to `reach`, and below 0 too if the sequence goes there.
fn assert_random_queries(rng: &mut fastrand::Rng, sequence: &Recurrence, reach: i64) {
    let lowest = if sequence.term(-1).is_ok() { -reach } else { 0 };
    let (a, count) = (rng.i64(lowest..reach), [1, 5, 30, 200][rng.usize(..4)]);
    let b = [a + rng.i64(0..6), a.abs(), rng.i64(a..reach)][rng.usize(..3)];
    assert_proven(&of_term(sequence, a), count);
    assert_proven(&of_sum(sequence, a, b), count);
}

/// The sum of the series of some fractions.
fn series(fractions: &[(Vec<i64>, Vec<i64>)]) -> Recurrence {
    let wide = |a: &[i64]| Vec::from_iter(a.iter().map(|&c| BigInt::from(c)));
    let times = |a: &[BigInt], b: &[BigInt]| poly::mul(&Integers, a, b).unwrap();
    let (mut top, mut bottom) = (Vec::new(), wide(&[1]));
    for (numerator, denominator) in fractions {
        top = times(&top, &wide(denominator));
        poly::add_assign(&Integers, &mut top, &times(&bottom, &wide(numerator)));
        bottom = times(&bottom, &wide(denominator));
    }
    Recurrence::from_gf(top, bottom).unwrap()
}

/// Σ factor·baseⁿ.
fn powers(terms: &[(i64, i64)]) -> Recurrence {
    let fraction = |&(factor, base): &(i64, i64)| (vec![factor], vec![1, -base]);
    series(&Vec::from_iter(terms.iter().map(fraction)))
}

fn ten(exponent: u32) -> BigUint {
    BigUint::from(10u8).pow(exponent)
}

#[test]
fn random_recurrences_match_their_exact_values() {
    let mut rng = fastrand::Rng::with_seed(11);
    for _ in 0..test_size(150) {
        let (order, size) = (rng.usize(0..14), [1, 1, 3, 1000, i64::MAX][rng.usize(..5)]);
        let len = order + [0, 0, 3][rng.usize(..3)];
        let signature: Vec<i64> = (0..order).map(|_| rng.i64(-size..=size)).collect();
        let init: Vec<i64> = (0..len).map(|_| rng.i64(-2..=2)).collect();
        let reach = [6, 60, 1200][rng.usize(..if size > 1000 { 2 } else { 3 })];
        assert_random_queries(&mut rng, &Recurrence::new(signature, init).unwrap(), reach);
    }
}

#[test]
fn roots_that_cancel_or_repeat_or_are_powers_of_ten_match_too() {
    let mut rng = fastrand::Rng::with_seed(12);
    let denominators: [&[i64]; 16] = [
        &[1, -1],
        &[1, -2, 1],
        &[1, 1, 1],
        &[1, -3],
        &[1, -5],
        &[1, 5],
        &[1, -10],
        &[1, 10],
        &[1, 0, -10],
        &[1, -20, 100],
        &[1, -10, 100],
        &[1, -100],
        &[1, -2, 2],
        &[1, 0, 0, 0, 0, -7],
        &[1, -3, 1],
        &[1, -2, -1, 2, 1],
    ];
    for _ in 0..test_size(250) {
        let count = rng.usize(1..4);
        let fraction = |_| {
            let denominator = denominators[rng.usize(..16)].to_vec();
            let numerator = (1..denominator.len()).map(|_| rng.i64(-1..=1)).collect();
            (numerator, denominator)
        };
        let sequence = series(&Vec::from_iter((0..count).map(fraction)));
        assert_random_queries(&mut rng, &sequence, 2500);
    }
}

#[test]
fn games_of_high_order_match_their_exact_values() {
    for (steps, players) in [([1, 2], 26), ([1, 60], 2), ([6, 15], 3), ([7, 11], 2)] {
        let game = Game::new(0, steps).unwrap().with_players(players).unwrap();
        let wins = game.wins(Player::B).unwrap();
        assert_proven(&of_term(&wins, 6000), 40);
        assert_proven(&of_sum(&wins, 100, 6001), 40);
    }
}

#[test]
fn counts_on_both_sides_of_each_threshold_match() {
    let wins = Game::default().wins(Player::B).unwrap();
    for count in [2000, 2001, 17_000, 19_000, usize::MAX] {
        assert_proven(&of_term(&wins, 120_000), count);
    }
}

#[test]
fn neighbours_of_powers_of_ten_are_proven_at_any_index() {
    let n = ten(100);
    for (terms, extra, first) in [
        (&[(1, 10)][..], 1u8, "10000"),
        (&[(2, 10)], 1, "20000"),
        (&[(1, 10), (1, 1)], 1, "10000"),
        (&[(1, 10), (-1, 1)], 0, "99999"),
        (&[(-3, -10), (1, 9)], 1, "-29999"),
        (&[(5, 10), (5, -10), (-1, 7), (1, -7)], 2, "10000"),
    ] {
        let digits = powers(terms).digits_of_term(n.clone()).unwrap();
        assert_eq!(digits.count().unwrap(), &n + extra);
        assert_eq!(digits.first(5).unwrap(), first);
    }
    let nines = powers(&[(9, 10)])
        .digits_of_sum(ten(50)..=n.clone())
        .unwrap();
    assert_eq!(nines.count().unwrap(), &n + 1u8);
    let weighted = series(&[(vec![0, 10], vec![1, -20, 100]), (vec![-1], vec![1, -1])]);
    assert_eq!(
        weighted.digits_of_term(n.clone()).unwrap().count().unwrap(),
        n + 100u8
    );
}

#[test]
fn what_cancels_at_a_huge_index_leaves_the_rest() {
    let first = |sequence: &Recurrence, n| sequence.digits_of_term(n).unwrap().first(30).unwrap();
    let threes = powers(&[(1, 3)]);
    let halves = powers(&[(1, 3), (1, 5), (-1, -5)]);
    assert_eq!(first(&halves, ten(100)), first(&threes, ten(100)));
    // A root above 3 that shows only where 37 divides n.
    let rare = [vec![1], vec![0; 36], vec![-(1 << 60)]].concat();
    let pulses = series(&[(vec![1], vec![1, -3]), (vec![1], rare)]);
    assert_eq!(first(&pulses, ten(18)), first(&threes, ten(18)));
    // (n − 10¹⁸)·5ⁿ + 3ⁿ.
    let once = [
        (vec![0, 5], vec![1, -10, 25]),
        (vec![-(10i64.pow(18))], vec![1, -5]),
    ];
    let once = series(&[&once[..], &[(vec![1], vec![1, -3])]].concat());
    assert_eq!(first(&once, ten(18)), first(&threes, ten(18)));
    // F(2n) is an odd function.
    let odd = Recurrence::new([3, -1], [0, 1]).unwrap();
    let whole = odd.digits_of_sum(-10i64.pow(18)..=10i64.pow(18)).unwrap();
    assert_eq!(whole.first(5).unwrap(), "0");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
fn what_stays_open_is_refused() {
    // The Lucas number L(4n), less itself as L(2·2n): no rewriting brings the two together.
    let term = |trace: i64, sign: i64, position| {
        let [top, bottom] = [vec![2 * sign, -trace * sign], vec![1, -trace, 1]]
            .map(|a| a.into_iter().map(BigInt::from).collect());
        ScaledTerm::of(top, bottom, position, Default::default()).unwrap()
    };
    let terms = vec![term(7, 1, ten(18)), term(3, -1, ten(18) * 2u8)];
    let refusal = Proof::new(terms, &|_| Ok(None)).leading(1).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Limit);
}

#[test]
fn bad_questions_are_told_apart() {
    let kind = |sequence: Recurrence, index: i64, count: i32| {
        let digits = sequence.digits_of_term(index).unwrap();
        digits.first(count).unwrap_err().kind()
    };
    let (twos, far) = (powers(&[(1, 2)]), 10i64.pow(18));
    assert_eq!(kind(twos.clone(), -far, 1), ErrorKind::NoAnswer);
    assert_eq!(kind(twos.clone(), far, 0), ErrorKind::BadInput);
    assert_eq!(
        kind(twos.clone().with_method(Method::ClosedForm), far, 1),
        ErrorKind::BadInput
    );
    assert_ne!(
        kind(twos.with_method(Method::Dp), far, 1),
        ErrorKind::BadInput
    );
}

#[test]
fn verification_names_the_second_proof() {
    let nines = powers(&[(1, 10), (-1, 1)]).with_verification();
    let sum = nines.digits_of_sum(5u8.into()..=ten(18)).unwrap();
    assert_eq!(sum.first(3).unwrap(), "111");
    let term = nines.digits_of_term(ten(18)).unwrap();
    assert_eq!(term.first(3).unwrap(), "999");
    let routes = Vec::from_iter(nines.verifications().iter().map(ToString::to_string));
    assert_eq!(routes, ["the recurrence of a subsequence, in intervals"]);
}

#[test]
fn each_check_catches_a_fault() {
    let fibonacci = Recurrence::new([1, 1], [0, 1]).unwrap();
    let digits = of_term(&fibonacci, ten(18));
    let verify = |routes, factor: BigInt| {
        let mut terms = digits.terms().unwrap();
        terms[0].series.numerator[1] *= factor;
        let mut proof = Proof::new(terms, &|_| Ok(None));
        let answer = proof.leading(5).unwrap();
        let agrees = |second: &mut Proof<'_>| Ok(second.leading(5)? == answer);
        let outcome = digits.verify(&proof, routes, &Default::default(), agrees);
        outcome.map_err(|error| error.to_string())
    };
    for routes in super::proof::SECOND_PROOFS.chunks(1) {
        assert_eq!(verify(routes, 1.into()), Ok(()));
        assert!(
            verify(routes, 2.into())
                .unwrap_err()
                .contains("its residue")
        );
        // This fault does not show modulo the prime.
        let hidden = BigInt::from(WITNESS.modulus()) + 1u8;
        assert!(verify(routes, hidden).unwrap_err().contains(routes[0].1));
    }
}

#[test]
fn huge_coefficients_stay_within_the_time_limit() {
    let huge = BigInt::from(1) << 3_000_000u32;
    let sequence = Recurrence::new([1, 1], [huge, 1.into()]).unwrap();
    let digits = sequence.digits_of_term(10u64.pow(18)).unwrap();
    crate::ring::tests::assert_too_slow(0.01, || digits.count());
}

/// A recurrence with small coefficients, which may have a preperiod.
fn random_recurrence(rng: &mut fastrand::Rng, order: usize) -> Recurrence {
    let signature = Vec::from_iter((0..order).map(|_| rng.i64(-4..=4)));
    let init = Vec::from_iter((0..order + rng.usize(..2)).map(|_| rng.i64(-9..=9)));
    Recurrence::new(signature, init).unwrap()
}

#[test]
fn the_dominant_root_encloses_exact_terms_near_and_far() {
    let (mut rng, mut tight) = (fastrand::Rng::with_seed(13), 0);
    let (ring, exact) = (Balls::new(80), Balls::new(20_000));
    for order in (1..9).cycle().take(80) {
        let sequence = random_recurrence(&mut rng, order);
        let series = sequence.sequence().minimal().unwrap();
        let Some(term) = ScaledTerm::first_of_range(series, &Default::default(), &ten(1)).unwrap()
        else {
            continue;
        };
        let Some(root) = DominantRoot::find(&term.series, &mut Fuel::new("a test", 0.0)).unwrap()
        else {
            continue;
        };
        for n in [
            0,
            rng.usize(..100),
            rng.usize(..4000),
            rng.usize(12_000..16_000),
        ] {
            let (ball, _) = root.term(&ring, &term.series, &n.into()).unwrap();
            let value = sequence.term_bigint(n + series.preperiod()).unwrap();
            let difference = exact.sub(&ball, &exact.embed(&value));
            assert!(
                !exact.is_smaller(&Default::default(), &difference),
                "{sequence:?} {n}"
            );
            tight += usize::from(crate::ring::Ball::accuracy(&[ball]) > 10.0);
        }
    }
    assert!(tight > 15, "{tight}");
}

#[test]
fn roots_of_one_modulus_are_not_dominant() {
    for (denominator, expected) in [
        (&[1, -1, -1][..], true),
        (&[1, 3, 1], true),
        (&[1, -1, 2], false),
        (&[1, -4, 4], false),
        (&[1, -1, -4, 4], false),
        (&[1, -2, 4, -8], false),
    ] {
        let sequence = series(&[(vec![1], denominator.to_vec())]);
        let series = sequence.sequence().minimal().unwrap();
        let root = DominantRoot::find(series, &mut Fuel::new("a test", 0.0)).unwrap();
        assert_eq!(root.is_some(), expected, "{denominator:?}");
    }
}

#[test]
fn far_terms_by_roots_match_powers_of_x() {
    let (mut rng, mut found) = (fastrand::Rng::with_seed(14), 0);
    let special = [
        powers(&[(1, 3), (1, 5), (-1, -5)]),
        powers(&[(-7, -10), (1, 2)]),
        series(&[(vec![1], vec![1, 6, 9]), (vec![1], vec![1, -2])]),
    ];
    let random = Vec::from_iter([1, 2, 2, 3, 3, 5].map(|order| random_recurrence(&mut rng, order)));
    for sequence in special.iter().chain(&random) {
        // 500 bits are enough for logarithms.
        let is_short = sequence.sequence().minimal().unwrap().degree() <= 2;
        for bits in [FAR_BITS - 1, FAR_BITS]
            .into_iter()
            .chain(is_short.then_some(500))
        {
            let n = (ten(0) << (bits - 1)) + rng.u64(9..);
            let digits = of_term(sequence, n);
            let [by_roots, by_powers] = [true, false].map(|by_roots| {
                let mut proof = Proof::new(digits.terms().unwrap(), &|_| Ok(None));
                proof.by_roots = by_roots;
                (proof.has_digits(9).unwrap(), proof.leading(30).unwrap())
            });
            assert_eq!(by_roots, by_powers, "{sequence:?}");
            let mut term = digits.terms().unwrap().remove(0);
            term.find_dominant_root(&mut Fuel::new("a test", 0.0))
                .unwrap();
            assert!(term.dominant.is_none() || bits >= FAR_BITS);
            found += usize::from(term.dominant.is_some());
        }
    }
    assert!(found >= 6, "{found}");
}

/// Compares a range with its terms one by one, and returns the number that the steps answered.
fn assert_stepped(sequence: &Recurrence, first: BigInt, length: usize, count: usize) -> usize {
    let (position, mut stepped) = (&first - sequence.offset(), 0);
    let range = TermDigits::of_range(sequence.checked(), position.clone(), position + length - 1);
    let all = Vec::from_iter(range);
    assert_eq!(all.len(), length);
    // The last one is out of turn.
    for i in (0..length).chain([length / 2]) {
        let answers = |digits: &Digits| {
            (
                digits.first(count).unwrap(),
                digits.count().unwrap(),
                digits.last(count).unwrap(),
            )
        };
        let ask = |steps: &mut RangeDigits, at: &BigInt| steps.leading(at, count);
        stepped += usize::from(all[i].stepped(ask).unwrap().is_some());
        let found = answers(&Digits::from_source(all[i].clone()));
        if i % 59 == 0 || length < 50 {
            let alone = sequence.digits_of_term(&first + i).unwrap();
            assert_eq!(found, answers(&alone), "{alone:?}");
        }
    }
    stepped
}

#[test]
fn ranges_match_their_terms_on_both_sides_of_the_exact_steps() {
    let mut rng = fastrand::Rng::with_seed(15);
    for order in [1, 2, 3, 6] {
        // These terms gain up to a limb in each step.
        let signature = Vec::from_iter((0..order).map(|_| rng.i64(-(1 << 60)..1 << 60)));
        let sequence = Recurrence::new(signature, 1..=order + 1).unwrap();
        let (length, count) = (SHORT_LIMBS + 150, [1, 9, 40][rng.usize(..3)]);
        let terms = sequence.terms(..length).unwrap();
        let [leading, trailing] = [(); 2].map(|()| {
            sequence
                .digits_of_terms(..length)
                .unwrap()
                .map(Result::unwrap)
        });
        for ((term, leading), trailing) in terms.zip(leading).zip(trailing) {
            let term = term.unwrap();
            let (sign, text) = (
                if term.is_negative() { "-" } else { "" },
                term.abs().to_string(),
            );
            let kept = count.min(text.len());
            assert_eq!(
                leading.first(count).unwrap(),
                [sign, &text[..kept]].concat()
            );
            assert_eq!(leading.count().unwrap(), text.len().into());
            assert_eq!(trailing.last(count).unwrap(), text[text.len() - kept..]);
        }
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
fn far_ranges_step_and_leave_open_terms_to_a_proof() {
    let (mut rng, far) = (fastrand::Rng::with_seed(16), BigInt::from(ten(12)));
    for order in [1, 2, 3, 5] {
        assert_stepped(&random_recurrence(&mut rng, order), far.clone(), 5, 12);
    }
    // Each step loses more than half a digit, so the balls have to start again.
    let widening = series(&[(vec![1], vec![1, -10, 35, -50, 24])]);
    assert!((350..401).contains(&assert_stepped(&widening, far.clone(), 400, 5)));
    assert!(assert_stepped(&powers(&[(1, 10), (-1, 1)]), far.clone(), 12, 5) < 12);
    let fibonacci = Recurrence::new([1, 1], [0, 1]).unwrap();
    assert_eq!(
        assert_stepped(&powers(&[(1, -3), (1, 2)]), ten(50).into(), 9, 20),
        10
    );
    assert_eq!(assert_stepped(&fibonacci, (-20).into(), 40, 3), 41);
    assert_eq!(assert_stepped(&fibonacci, -&far, 6, 3), 0);
    for other in [
        fibonacci.clone().with_method(Method::Dp),
        fibonacci.clone().with_verification(),
    ] {
        assert_eq!(assert_stepped(&other, 5.into(), 40, 3), 41);
    }
    assert_eq!(assert_stepped(&fibonacci.with_verification(), far, 2, 3), 0);
}
