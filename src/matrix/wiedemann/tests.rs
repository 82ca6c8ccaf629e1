//! The recurrences of matrices and automata against plain iteration.

use std::sync::Arc;

use super::krylov::{Certificate, STRIDED_ROWS};
use super::*;
use crate::integer::crt::fields;
use crate::matrix::reduction::arranged;
use crate::matrix::rows::LARGE;
use crate::matrix::sparse::PRODUCTS_PER_TASK;
use crate::poly::samples::random;
use crate::ring::WordResidues;
use crate::ring::tests::test_size;
use crate::sequence::source::{Definition, Scope, Source};

fn system(
    size: usize,
    entry: impl FnMut(usize) -> BigInt,
    [left, right]: [Vec<BigInt>; 2],
) -> Arc<LinearRepresentation> {
    let matrix = Matrix::from_entries(size, (0..size * size).map(entry).collect());
    Arc::new(LinearRepresentation::new(matrix, left, right).unwrap())
}

/// Compares with plain iteration, far enough for Cayley–Hamilton to do the rest.
fn assert_right(system: &Arc<LinearRepresentation>, scope: Scope<'_>) {
    let count = scope
        .horizon
        .map_or(2 * system.matrix.size() + 3, |last| last as usize + 1);
    let found = system
        .definition(scope)
        .unwrap()
        .naive(scope)
        .unwrap()
        .take(count);
    assert!(
        found.eq(system.naive(scope).unwrap().take(count)),
        "{system:?} {scope:?}"
    );
}

#[test]
fn any_system_gets_a_true_recurrence_in_any_scope() {
    let mut rng = fastrand::Rng::with_seed(14);
    let words = [1u64, 2, 12, 1 << 20, 1_000_000_000, 998_244_353, u64::MAX].map(BigUint::from);
    let wide = [20, 30, 400].map(|digits| BigUint::from(10u8).pow(digits));
    for size in (1..14)
        .flat_map(|size| vec![size; test_size(8)])
        .chain([30, 31])
    {
        let bits = [1, 2, 2, 70, 1100][rng.usize(..if size < 8 { 5 } else { 4 })];
        let (sparsity, shape, factor) = (rng.u8(1..6), rng.u8(..4), rng.u8(1..3));
        let ends = [(); 2].map(|()| random(&mut rng, size - 1, 1));
        let values = random(&mut rng, size * size, bits);
        let entry = |i: usize| match shape {
            0 => &values[i] * u8::from(i / size < i % size),
            1 => &values[i / size] * &values[size + i % size] + u8::from(i / size == i % size),
            _ => &values[i] * factor * u8::from(rng.u8(..sparsity) == 0),
        };
        let system = system(size, entry, ends);
        for modulus in words.iter().chain(&wide).map(Some).chain([None]) {
            for horizon in [None, Some(rng.u64(..3 * size as u64))] {
                assert_right(&system, Scope { modulus, horizon });
            }
        }
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
fn a_dense_matrix_is_walked_in_strides() {
    let (mut rng, modulus) = (fastrand::Rng::with_seed(20), 1_000_000_000u64);
    for size in [STRIDED_ROWS - 1, STRIDED_ROWS] {
        let ends = [(); 2].map(|()| random(&mut rng, size - 1, 9));
        let dense = system(size, |_| rng.u32(..).into(), ends);
        for horizon in [None, Some(3 * size as u64 / 2)] {
            assert_right(
                &dense,
                Scope {
                    modulus: Some(&modulus.into()),
                    horizon,
                },
            );
        }
    }
}

#[test]
fn a_root_that_the_first_primes_hide_is_found() {
    let hidden: BigInt = fields()
        .take(3)
        .map(|field| BigInt::from(field.word()))
        .product();
    let ones = vec![BigInt::one(); 20];
    let entry = |i: usize| match i {
        0 => &hidden + 1,
        _ => BigInt::from(i.is_multiple_of(21)),
    };
    assert_right(
        &system(20, entry, [ones.clone(), ones.clone()]),
        Scope::default(),
    );
    let late = |i: usize| (if i == 1 { hidden.clone() } else { 1.into() }) * u8::from(i % 21 == 1);
    let [mut first, mut last] = [(); 2].map(|()| vec![BigInt::ZERO; 20]);
    (first[0], last[19]) = (1.into(), 1.into());
    assert_right(&system(20, late, [first, last]), Scope::default());
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
fn a_large_matrix_of_low_order_is_cheap() {
    let hasty = crate::Budget::new().with_max_time(Some(std::time::Duration::from_secs(1)));
    let ones = || [(); 2].map(|()| vec![BigInt::one(); 600]);
    let all_ones = system(600, |_| BigInt::one(), ones());
    for horizon in [None, Some(500)] {
        let found = hasty.run(|| {
            all_ones.definition(Scope {
                modulus: None,
                horizon,
            })
        });
        assert_eq!(found.unwrap().denominator, [1, -600].map(BigInt::from));
    }
    let mut rng = fastrand::Rng::with_seed(15);
    let dense = system(600, |_| rng.u8(..).into(), ones());
    let refused = hasty
        .run(|| dense.definition(Scope::default()))
        .unwrap_err();
    assert_eq!(refused.kind(), crate::ErrorKind::TimeLimit);
}

/// Copies of a few states, so that many are equivalent, with some edges changed.
fn automaton(rng: &mut fastrand::Rng) -> Automaton {
    let (kinds, inner_kinds, copies) = (rng.u32(1..7), rng.u32(..4), rng.u32(1..4));
    let weights = [1, 1, 1, 1, 2, -1, 2000, LARGE - 1, LARGE, i32::MIN];
    let (variety, mut triples) = (rng.usize(1..=weights.len()), Vec::new());
    for kind in 0..kinds + inner_kinds {
        let targets = if kind < kinds {
            kinds + inner_kinds
        } else {
            kind
        };
        for _ in 0..[1, 2, 3, 13][rng.usize(..4)] {
            let (target, weight) = (rng.u32(..targets), weights[rng.usize(..variety)]);
            for copy in 0..copies {
                let weight = BigInt::from(weight) * u8::from(rng.u8(..40) > 0);
                triples.push((
                    kind * copies + copy,
                    target * copies + rng.u32(..copies),
                    weight,
                ));
            }
        }
    }
    let size = (kinds * copies) as usize;
    let right = (0..size).map(|i| (i / copies as usize % 3).pow(2) as i64 - 1);
    let (left, right) = (random(rng, size - 1, 1), right.map(BigInt::from).collect());
    let count = size + (inner_kinds * copies) as usize;
    Automaton::from_triples(count, triples.into_iter(), left, right).unwrap()
}

fn assert_expands_to(
    series: Series,
    automaton: &Automaton,
    modulus: Option<&BigUint>,
    count: usize,
) {
    let [numerator, denominator] = series;
    let found = Definition::with_numerator(numerator, denominator).step_naively(modulus);
    let expected = Arc::new(automaton.clone()).step_naively(modulus);
    assert!(
        found.take(count).eq(expected.take(count)),
        "{automaton:?} {modulus:?}"
    );
}

#[test]
fn reduction_keeps_the_sequence_and_the_bounds_hold() {
    let mut rng = fastrand::Rng::with_seed(16);
    let moduli = [
        2,
        998_244_353,
        1 << 63,
        u128::from(u64::MAX),
        1 << 64,
        1 << 99,
    ]
    .map(BigUint::from);
    for _ in 0..test_size(150) {
        let automaton = automaton(&mut rng);
        let count = 2 * automaton.size() + 3;
        for modulus in [None, Some(&moduli[rng.usize(..moduli.len())])] {
            for horizon in [None, Some(count as u64 - 4)] {
                let found = of_automaton(&automaton, modulus, horizon).unwrap();
                assert_expands_to(found, &automaton, modulus, count - 3 * horizon.iter().len());
            }
        }
        let magnitudes = Magnitudes::new(&automaton, rng.usize(1..5));
        let written = Arc::new(automaton.to_representation().unwrap()).step_naively(None);
        let terms = Arc::new(automaton).step_naively(None).zip(written);
        for (position, (term, same)) in terms.take(count).enumerate() {
            assert_eq!(term, same);
            assert!(term.bits() as f64 <= magnitudes.term(position) + 1.0);
        }
    }
}

/// Without reduction, which would leave these too small to stop early.
fn search(
    size: u32,
    edges: impl FnMut(u32) -> Vec<(u32, u32, i64)>,
    ends: [&dyn Fn(u32) -> u32; 2],
) -> Wiedemann {
    let triples = (0..size)
        .flat_map(edges)
        .map(|(i, j, weight)| (i, j, weight.into()));
    let [left, right] = ends.map(|end| (0..size).map(end).map(BigInt::from).collect());
    let automaton = Automaton::from_triples(size as usize, triples, left, right).unwrap();
    Wiedemann {
        rows: size as usize,
        automaton: arranged(&automaton),
        limit: usize::MAX,
    }
}

#[test]
fn a_short_recurrence_is_proven_early_and_a_false_one_never() {
    let (mut rng, heavy) = (fastrand::Rng::with_seed(17), 1 << 40);
    let (uneven, ones) = (&|i: u32| i * i % 101, &|_| 1);
    let hidden = |class| move |i: u32| u32::from(i % 4 != class);
    let ring = |i| vec![(i, (i + 1) % 60, 1), (i, i, i64::from(i == 59))];
    for (search, proof) in [
        (
            search(
                300,
                |i| vec![(i, rng.u32(..300), heavy), (i, i / 2, 1)],
                [uneven, ones],
            ),
            Certificate::AnnihilatesRight,
        ),
        (
            search(
                300,
                |j| vec![(rng.u32(..300), j, heavy), (j / 2, j, 1)],
                [ones, uneven],
            ),
            Certificate::AnnihilatesLeft,
        ),
        // Each vector has a root that the other hides.
        (
            search(
                300,
                |i| vec![(i, i, heavy + i64::from(i % 4))],
                [&hidden(0), &hidden(1)],
            ),
            Certificate::AnnihilatesRight,
        ),
        // The terms are constant until the walks reach the loop.
        (
            search(60, ring, [&|i| u32::from(i == 0), ones]),
            Certificate::EnoughTerms,
        ),
    ] {
        let (_, image) = search
            .first_image(usize::MAX, Cost::default())
            .unwrap()
            .unwrap();
        assert_eq!(image.proof, proof);
        assert_eq!(
            image.terms < search.size() / 4,
            proof != Certificate::EnoughTerms
        );
        let exact = search.exactly(&search.magnitudes()).unwrap();
        assert_expands_to(exact, &search.automaton, None, 70);
        for modulus in [2u64, 12, 1_000_000_007] {
            let found = search.modulo(&WordResidues::new(modulus)).unwrap();
            assert_expands_to(found, &search.automaton, Some(&modulus.into()), 130);
        }
    }
}

#[test]
fn a_large_graph_is_stepped_on_threads_and_through_primes() {
    let (mut rng, size) = (fastrand::Rng::with_seed(18), PRODUCTS_PER_TASK as u32 / 4);
    let edges = |i| {
        Vec::from_iter(
            (0..i % 20).map(|_| (i, rng.u32(..size), 1 - i64::from(i % 7 == 0) * (1 << 25))),
        )
    };
    let search = Wiedemann {
        limit: 5,
        ..search(size, edges, [&|_| 1, &|i| i])
    };
    let bits = search.magnitudes().term(4).ceil() as u64 + 2;
    let terms = crate::Budget::new()
        .with_threads(2)
        .run(|| search.terms_through_primes(bits));
    assert_expands_to([terms.unwrap(), vec![1.into()]], &search.automaton, None, 5);
}
