//! Every source, method and ring against plain iteration, on both sides of each threshold.

use fastrand::Rng;
use num_bigint::BigInt;
use num_integer::Integer;

use super::algorithm::fiduccia::SHORTCUT_ORDER;
use super::eval::route::{BLOCK_WEIGHT, BOSTAN_MORI_ORDER, TABLE_AFTER};
use super::source::Scope;
use super::{Method, Recurrence};
use crate::matrix::dense::Matrix;
use crate::poly;
use crate::poly::quotient::{BARRETT_TERMS, FOLDED_DEGREE};
use crate::poly::samples::{moduli, values};
use crate::ring::Integers;
use crate::ring::tests::test_size;
use crate::runtime::budget::Budget;
use crate::runtime::error::ErrorKind;

const METHODS: [Method; 3] = [Method::Auto, Method::Matrix, Method::Dp];

fn walked(sequence: &Recurrence, count: usize, modulus: Option<&BigInt>) -> Vec<BigInt> {
    let scope = Scope {
        modulus: modulus.map(BigInt::magnitude),
        horizon: None,
    };
    sequence
        .sequence()
        .source
        .naive(scope)
        .unwrap()
        .take(count)
        .collect()
}

/// A sequence from any source. Its denominator often has repeated, cyclotomic or unused factors.
fn random_sequence(rng: &mut Rng) -> Recurrence {
    let factors: [&[i64]; 8] = [
        &[1, -1],
        &[1, 1],
        &[1, 1, 1],
        &[1, 0, 1],
        &[1, -2],
        &[1, -1, -1],
        &[1, 0, 0, -3],
        &[1, 0],
    ];
    let mut denominator = vec![BigInt::from(1)];
    for _ in 0..rng.usize(..5) {
        let factor: Vec<BigInt> = factors[rng.usize(..factors.len())]
            .iter()
            .map(|&c| c.into())
            .collect();
        denominator = poly::mul(&Integers, &denominator, &factor).unwrap();
    }
    let (len, largest) = (
        denominator.len() - 1 + rng.usize(..4),
        [0, 1, 3, i64::MAX][rng.usize(..4)],
    );
    let size = rng.usize(1..6);
    let sequence = match rng.u8(..3) {
        0 => Recurrence::new(
            denominator[1..].iter().map(|c| -c),
            values(rng, len, largest),
        ),
        1 => Recurrence::from_gf(values(rng, len, largest), denominator),
        _ => {
            let matrix = Matrix::from_entries(size, values(rng, size * size, 1));
            Recurrence::from_matrix(matrix, values(rng, size, 1), values(rng, size, largest))
        }
    };
    sequence.unwrap()
}

/// Checks a term, a range and a sum at `first..=last`, where `expected` starts at index 0.
fn assert_answers(
    sequence: &Recurrence,
    expected: &[BigInt],
    first: usize,
    last: usize,
    modulus: Option<&BigInt>,
) {
    let mut expected = expected[first..=last].to_vec();
    expected.extend([expected[last - first].clone(), expected.iter().sum()]);
    let got: Vec<BigInt> = if let Some(modulus) = modulus {
        expected
            .iter_mut()
            .for_each(|term| *term = term.mod_floor(modulus));
        let residues = sequence.modulo(modulus.clone()).unwrap();
        let all = residues
            .terms(first..=last)
            .unwrap()
            .chain([residues.term(last), residues.sum(first..=last)]);
        all.map(|residue| residue.unwrap().into()).collect()
    } else {
        assert_eq!(sequence.term_bigint(first).unwrap(), expected[0]);
        let all = sequence
            .terms(first..=last)
            .unwrap()
            .chain([sequence.term(last), sequence.sum(first..=last)]);
        all.map(|term| term.unwrap().into()).collect()
    };
    assert!(
        got == expected,
        "{first}..={last} modulo {modulus:?} of {sequence:?}"
    );
}

#[test]
fn sources_and_methods_match_plain_iteration() {
    let (mut rng, moduli) = (Rng::with_seed(1), moduli());
    for _ in 0..test_size(150) {
        let sequence = random_sequence(&mut rng);
        let expected = walked(&sequence, 700, None);
        for method in METHODS {
            let sequence = sequence.clone().with_method(method);
            for first in [rng.usize(..8), rng.usize(..680)] {
                for modulus in [None, rng.choice(&moduli)] {
                    assert_answers(
                        &sequence,
                        &expected,
                        first,
                        first + rng.usize(..20),
                        modulus,
                    );
                }
            }
        }
    }
}

#[test]
fn large_terms_are_split_into_partial_fractions() {
    let mut rng = Rng::with_seed(2);
    let mut split = 0;
    for _ in 0..test_size(25) {
        let sequence = random_sequence(&mut rng);
        split += usize::from(sequence.sequence().split().unwrap().is_some());
        let first = rng.usize(20_000..26_000);
        assert_answers(
            &sequence,
            &walked(&sequence, first + 4, None),
            first,
            first + 3,
            None,
        );
    }
    assert!(split > 0);
    // A long period beside Fibonacci numbers divides by more than a word.
    let mut cycle = vec![BigInt::ZERO; 152];
    (cycle[0], cycle[151]) = (1.into(), (-1).into());
    let denominator = poly::mul(&Integers, &cycle, &[1, -1, -1].map(BigInt::from)).unwrap();
    let sequence = Recurrence::from_gf([1], denominator).unwrap();
    assert!(sequence.sequence().split().unwrap().unwrap().divisor.bits() > 64);
    assert_answers(
        &sequence,
        &walked(&sequence, 40_002, None),
        40_000,
        40_001,
        None,
    );
}

#[test]
fn exact_orders_on_both_sides_of_each_threshold() {
    let mut rng = Rng::with_seed(3);
    for order in [
        1,
        FOLDED_DEGREE,
        FOLDED_DEGREE + 1,
        SHORTCUT_ORDER,
        SHORTCUT_ORDER + 1,
        40,
    ] {
        for (largest, first) in [(1, 15_000), (1 << 40, 900)] {
            let sequence =
                Recurrence::new(values(&mut rng, order, largest), values(&mut rng, order, 9))
                    .unwrap();
            assert_answers(
                &sequence,
                &walked(&sequence, first + 3, None),
                first,
                first + 2,
                None,
            );
        }
    }
}

#[test]
fn modular_orders_on_both_sides_of_each_threshold() {
    let (mut rng, moduli) = (Rng::with_seed(4), moduli());
    for order in [
        BOSTAN_MORI_ORDER - 1,
        BOSTAN_MORI_ORDER,
        BLOCK_WEIGHT - 1,
        BLOCK_WEIGHT,
        BARRETT_TERMS - 1,
        BARRETT_TERMS,
        300,
    ] {
        let (extra, modulus) = (rng.usize(..2) * 150, &moduli[rng.usize(2..moduli.len())]);
        let init = values(&mut rng, order + extra, i64::MAX);
        let sequence = Recurrence::new(values(&mut rng, order, i64::MAX), init).unwrap();
        let expected = walked(&sequence, 9 * order, Some(modulus));
        for first in [0, order - 1, order + extra + 1, 5 * order] {
            for last in [first, first + 3 * order] {
                assert_answers(&sequence, &expected, first, last, Some(modulus));
            }
        }
    }
}

#[test]
fn a_term_near_the_start_is_cheap_at_any_order() {
    let mut rng = Rng::with_seed(9);
    let sequence = Recurrence::new(
        values(&mut rng, 20_000, 1 << 30),
        values(&mut rng, 20_000, 1 << 30),
    )
    .unwrap();
    let (expected, small) = (
        walked(&sequence, 20_006, None),
        Budget::new().with_max_time(Some(std::time::Duration::from_secs(1))),
    );
    small.run(|| assert_answers(&sequence, &expected, 19_998, 20_005, None));
}

#[test]
fn lags_with_a_common_factor_shorten_a_modular_jump() {
    let (mut rng, modulus) = (Rng::with_seed(10), BigInt::from(1 << 20));
    let mut signature = vec![BigInt::ZERO; 105];
    (signature[14], signature[104]) = (3.into(), (-5).into());
    let sequence = Recurrence::new(signature, values(&mut rng, 140, 99)).unwrap();
    let expected = walked(&sequence, 2000, Some(&modulus));
    for first in [0, 139, 1000, 1991] {
        assert_answers(&sequence, &expected, first, first + 7, Some(&modulus));
    }
}

#[test]
fn a_table_of_powers_changes_no_answer() {
    let mut rng = Rng::with_seed(5);
    for modulus in moduli() {
        let sequence = random_sequence(&mut rng);
        let kept = sequence.modulo(modulus.clone()).unwrap();
        for _ in 0..2 * TABLE_AFTER {
            let index = rng.u64(..) >> rng.u8(..64);
            assert_eq!(
                kept.term(index).unwrap(),
                sequence.term_mod(index, modulus.clone()).unwrap()
            );
        }
    }
}

#[test]
fn negative_indices_continue_the_sequence() {
    let (mut rng, moduli) = (Rng::with_seed(6), moduli());
    for round in 0..40 {
        let (order, modulus) = (
            rng.usize(1..7),
            (round % 2 == 1).then(|| &moduli[rng.usize(..moduli.len())]),
        );
        let mut signature = values(&mut rng, order, 2);
        signature[order - 1] = if modulus.is_some() {
            -7
        } else {
            [1, -1][rng.usize(..2)]
        }
        .into();
        let expected = walked(
            &Recurrence::new(signature.clone(), values(&mut rng, order, 5)).unwrap(),
            400,
            None,
        );
        let later = Recurrence::new(signature, expected[300..300 + order].to_vec())
            .unwrap()
            .with_offset(300);
        for method in METHODS {
            for (first, last) in [(rng.usize(..250), 260), (298, 299), (297, 320)] {
                assert_answers(
                    &later.clone().with_method(method),
                    &expected,
                    first,
                    last,
                    modulus,
                );
            }
        }
    }
}

#[test]
fn only_the_minimal_recurrence_decides_whether_it_runs_backwards() {
    let ones = Recurrence::new([3, -2], [1, 1]).unwrap();
    assert_eq!(ones.term_bigint(-5).unwrap(), 1.into());
    assert_eq!(ones.term_mod(-5, 4).unwrap(), 1u8.into());
    for refused in [Recurrence::new([2], [4]), Recurrence::new([1], [5, 1])] {
        let refused = refused.unwrap();
        assert_eq!(refused.term(-1).unwrap_err().kind(), ErrorKind::NoAnswer);
        assert_eq!(refused.sum(-1..=3).unwrap_err().kind(), ErrorKind::NoAnswer);
        assert_eq!(
            refused.term_mod(-1, 4).unwrap_err().kind(),
            ErrorKind::NoAnswer
        );
    }
}

#[test]
fn periodic_and_polynomial_sequences_reach_any_index() {
    let huge = BigInt::from(10).pow(100);
    let cubes_with_an_unused_root =
        Recurrence::new([6, -14, 16, -9, 2], [0, 1, 8, 27, 64]).unwrap();
    assert_eq!(
        cubes_with_an_unused_root.term_bigint(-&huge).unwrap(),
        -huge.pow(3)
    );
    assert_eq!(
        cubes_with_an_unused_root
            .sum(0..=1u64 << 40)
            .unwrap()
            .to_bigint(),
        (BigInt::from((1u128 << 79) + (1 << 39))).pow(2)
    );
    let zero_at_odd_indices = Recurrence::new([0, 1, 0, 1], [1, 0, 1, 0]).unwrap();
    assert_eq!(
        zero_at_odd_indices.term_bigint(&huge + 1).unwrap(),
        BigInt::ZERO
    );
    // Partitions into parts of 2, 3, 5, 7 and 11 have a period far beyond their order.
    let factor = |part: usize| {
        [
            vec![1.into()],
            vec![BigInt::ZERO; part - 1],
            vec![(-1).into()],
        ]
        .concat()
    };
    let denominator = [2, 3, 5, 7, 11]
        .map(factor)
        .into_iter()
        .reduce(|a, b| poly::mul(&Integers, &a, &b).unwrap());
    let partitions = Recurrence::from_gf([1], denominator.unwrap()).unwrap();
    assert_answers(
        &partitions,
        &walked(&partitions, 30_001, None),
        29_990,
        30_000,
        None,
    );
    let modulus = BigInt::from(10).pow(500);
    assert_eq!(
        partitions.term_bigint(huge.clone()).unwrap(),
        partitions.term_mod(huge, modulus).unwrap().into()
    );
}

#[test]
fn oversized_work_is_refused_before_it_starts() {
    let fibonacci = Recurrence::new([1, 1], [0, 1]).unwrap();
    assert_eq!(
        Recurrence::new([1], 0..u64::MAX).unwrap_err().kind(),
        ErrorKind::MemoryLimit
    );
    let huge = BigInt::from(1) << 3_000_000u32;
    for method in METHODS {
        let sequence = fibonacci.clone().with_method(method);
        for index in [BigInt::from(1u64 << 60), -huge.clone()] {
            assert_eq!(
                sequence.term(index).unwrap_err().kind(),
                ErrorKind::MemoryLimit
            );
        }
    }
    let long = Recurrence::new(vec![-1; 100_000], vec![-1; 100_000]).unwrap();
    assert_eq!(
        long.term_mod(huge.clone(), 1_000_000_007)
            .unwrap_err()
            .kind(),
        ErrorKind::TimeLimit
    );
    assert_eq!(
        long.term_mod(10_000_000, huge).unwrap_err().kind(),
        ErrorKind::MemoryLimit
    );
    let growing = Recurrence::new([BigInt::from(1) << 1_000_000u32], [1]).unwrap();
    let small = Budget::new().with_max_memory(1 << 20);
    // The iterator keeps the budget that it was made under.
    let mut endless = small.run(|| growing.terms(..)).unwrap();
    let refusal = endless.by_ref().take(20).find_map(Result::err);
    assert_eq!(refusal.unwrap().kind(), ErrorKind::MemoryLimit);
    assert!(endless.next().is_none());
}

fn assert_minimal(sequence: crate::Result<Recurrence>, numerator: &[i64], denominator: &[i64]) {
    let expected = [numerator, denominator].map(poly::samples::integers);
    assert_eq!(
        sequence.unwrap().generating_function().unwrap(),
        expected.into()
    );
}

#[test]
fn unused_roots_are_dropped() {
    assert_minimal(Recurrence::new([3, -2], [1, 1]), &[1], &[1, -1]);
    assert_minimal(
        Recurrence::new([3, -2], [0, 0, 5, 10]),
        &[0, 0, 5],
        &[1, -2],
    );
    assert_minimal(Recurrence::new([1, 1, 0], [0, 1, 1]), &[0, 1], &[1, -1, -1]);
    assert_minimal(Recurrence::new([4, 7], [0, 0]), &[], &[1]);
}

#[test]
fn a_generating_function_may_hide_its_form() {
    assert_minimal(
        Recurrence::from_gf([0, 0, 6], [0, -2, 2]),
        &[0, -3],
        &[1, -1],
    );
    assert_minimal(Recurrence::from_gf([2, -1], [2, -3, 1, 0]), &[1], &[1, -1]);
    assert_minimal(Recurrence::from_gf([0], [0, 5, 1]), &[], &[1]);
}

#[test]
fn a_series_that_is_not_integral_is_bad_input() {
    let refused = [
        ([1, 0], [2, -1]),
        ([2, 0], [2, -1]),
        ([1, 1], [0, 1]),
        ([0, 0], [0, 0]),
    ];
    for (numerator, denominator) in refused {
        let error = Recurrence::from_gf(numerator, denominator).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadInput);
    }
    let late = std::iter::repeat_n(0, crate::runtime::limits::MAX_ORDER).chain([1]);
    assert_eq!(
        Recurrence::from_gf(late, [1]).unwrap_err().kind(),
        ErrorKind::Limit
    );
}

#[test]
fn a_recurrence_parses_back_from_its_text() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..200 {
        let sequence = random_sequence(&mut rng).with_offset(rng.i32(-3..4));
        let again: Recurrence = sequence.to_string().parse().unwrap();
        assert_eq!(again.offset(), sequence.offset(), "{sequence}");
        assert_eq!(
            walked(&again, 30, None),
            walked(&sequence, 30, None),
            "{sequence}"
        );
    }
}

#[test]
fn ranges_may_be_half_open_endless_or_empty() {
    let wins = crate::Game::default().wins(crate::Winner::Any).unwrap();
    let listed = |terms: crate::Result<super::Terms>| {
        let terms = terms.unwrap().take(5).map(|term| term.unwrap().to_string());
        terms.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(listed(wins.terms(..)), "1 1 2 3 5");
    assert_eq!(listed(wins.terms(9..)), "2 3 5 8 13");
    assert_eq!(listed(wins.terms(8..11)), "1 2 3");
    assert_eq!(listed(wins.terms(..=8)), "1 1");
    assert_eq!(listed(wins.terms(..7)), "");
    assert_eq!(
        [7, 8, 12].map(|end| wins.sum(..end).unwrap().to_string()),
        ["0", "1", "12"]
    );
    assert_eq!(wins.digits_of_sum(9..9).unwrap().first(3).unwrap(), "0");
    let (high, low) = (9, 8);
    for refused in [wins.sum(7..), wins.sum(high..low), wins.sum(6..9)] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::BadInput);
    }
}
