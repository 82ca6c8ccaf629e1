//! Powers of matrices against repeated products.

use fastrand::Rng;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::action::{Action, Route};
use super::dense::Matrix;
use super::fixed_point::FixedPoint;
use super::sparse::{SparseMatrix, SparseVector};
use super::{binomial, cayley_hamilton, frobenius, power, squaring};
use crate::ErrorKind;
use crate::poly::samples::{moduli, values};
use crate::ring::tests::test_size;
use crate::ring::{Integers, Ring, Semiring, WordResidues, plain};

#[test]
fn matrix_powers_match_repeated_products() {
    let (mut rng, moduli) = (Rng::with_seed(7), moduli());
    for (size, density, exponent) in [
        (1, 1, 90),
        (2, 1, 9000),
        (4, 2, 3000),
        (9, 1, 200),
        (40, 1, 5),
        (70, 50, 45),
    ] {
        let mut entries = values(&mut rng, size * size, 2);
        entries
            .iter_mut()
            .filter(|_| rng.usize(..density) > 0)
            .for_each(|entry| *entry = BigInt::ZERO);
        let matrix = Matrix::from_entries(size, entries);
        let mut expected = matrix.map(|_| BigInt::ZERO).entries().to_vec();
        expected
            .iter_mut()
            .step_by(size + 1)
            .for_each(|entry| *entry = 1.into());
        for n in 0..=exponent {
            if n < 3 || n == exponent {
                assert!(matrix.power_bigint(n).unwrap().entries() == expected);
                assert!(
                    matrix
                        .power(n)
                        .unwrap()
                        .map(|entry| entry.to_bigint())
                        .entries()
                        == expected
                );
                let modulus = rng.choice(&moduli).unwrap();
                let residues: Vec<BigUint> = expected
                    .iter()
                    .map(|entry| entry.mod_floor(modulus).into_parts().1)
                    .collect();
                assert!(matrix.power_mod(n, modulus.clone()).unwrap().entries() == residues);
            }
            expected = plain::matrix_product(&Integers, matrix.entries(), &expected, size).unwrap();
        }
    }
}

#[test]
fn cayley_hamilton_matches_squaring() {
    let mut rng = Rng::with_seed(8);
    for (size, modulus) in [(1, 7), (3, 12), (17, 1 << 40), (30, 998_244_353), (30, 1)] {
        let (matrix, ring) = (
            Matrix::from_entries(size, values(&mut rng, size * size, 1 << 50)),
            WordResidues::new(modulus),
        );
        let exponent = BigUint::from(rng.u128(..)).pow(3);
        let base = matrix.map(|entry| ring.embed(entry));
        let sparse = SparseMatrix::new(&ring, size, base.entries().to_vec());
        assert_eq!(
            cayley_hamilton::power(&ring, &base, &exponent).unwrap(),
            squaring::power(&ring, &sparse, &exponent).unwrap()
        );
    }
}

#[test]
fn a_wrong_entry_fails_the_self_check() {
    let base = SparseMatrix::new(&Integers, 2, [1, 1, 1, 0].map(BigInt::from));
    for (corner, outcome) in [(34, None), (35, Some(ErrorKind::CheckFailed))] {
        let claimed = Matrix::new([[89, 55], [55, corner]]).unwrap();
        let checked = power::check(&Integers, &claimed, &base, &10.into());
        assert_eq!(checked.err().map(|error| error.kind()), outcome);
    }
}

/// A matrix that is dense, triangular, of low rank, or made of equal blocks.
fn structured(rng: &mut Rng, size: usize) -> SparseMatrix<BigInt> {
    let (random, shape, block) = (values(rng, size * size, 3), rng.u8(..5), rng.usize(1..4));
    let entry = |(i, j): (usize, usize)| match shape {
        0 => random[i * size + j].clone(),
        1 => &random[i * size + j] * u8::from(i < j) + u8::from(i == j && i % 2 == 0),
        2 => &random[i] * &random[j] + &random[size - 1 - i] * u8::from(j % 2 == 0),
        3 => &random[i % block * size + j % block] * u8::from(i / block == j / block),
        _ => &random[i] * &random[j] + u8::from(i == j),
    };
    SparseMatrix::new(
        &Integers,
        size,
        (0..size * size).map(|at| entry((at / size, at % size))),
    )
}

#[test]
fn the_frobenius_form_matches_squaring_and_never_fails_modulo_a_large_prime() {
    let (mut rng, mut failures) = (Rng::with_seed(9), 0);
    for size in (1..14)
        .flat_map(|size| vec![size; test_size(12)])
        .chain([40; 5])
    {
        let matrix = structured(&mut rng, size);
        for modulus in [1, 2, 3, 12, 0, 998_244_353, u64::MAX - 58] {
            let (ring, exponent) = (
                WordResidues::new(modulus),
                (rng.u64(..) >> rng.u8(..64)).into(),
            );
            let base = matrix.embed(&ring);
            match frobenius::power(&ring, &base, &exponent).unwrap() {
                Some(found) => assert_eq!(found, squaring::power(&ring, &base, &exponent).unwrap()),
                None if modulus < 100 => failures += 1,
                None => panic!("{matrix:?} modulo {modulus}"),
            }
        }
    }
    assert!(failures > 0);
}

#[test]
fn each_modular_algorithm_has_its_range() {
    use power::Shortcut::{CayleyHamilton, Frobenius};
    let (dense, identity) = (
        SparseMatrix::new(&Integers, 200, vec![1.into(); 40_000]),
        SparseMatrix::identity(&Integers, 200),
    );
    let order = |base, exponent: u64| {
        let shortcuts = power::shortcuts(base, &exponent.into(), 30.0).0;
        Vec::from_iter(shortcuts.iter().map(|next| next.0))
    };
    assert_eq!(order(&dense, u64::MAX), [Frobenius, CayleyHamilton]);
    assert_eq!(order(&dense, 4), []);
    assert_eq!(order(&identity, u64::MAX), []);
}

#[test]
fn powers_that_grow_like_a_polynomial_reach_any_exponent() {
    let (mut rng, admit) = (Rng::with_seed(10), |_| Ok(()));
    for size in (1..8).flat_map(|size| [size; 6]) {
        // Above the diagonal anything, and on it rotations of order 4, or 0, 1 or −1.
        let mut entries = values(&mut rng, size * size, 1);
        (0..size).for_each(|i| entries[i * size..][..i].fill(BigInt::ZERO));
        if size > 1 && rng.bool() {
            [entries[0], entries[1], entries[size], entries[size + 1]] =
                [0, 1, -1, 0].map(BigInt::from);
        }
        let (matrix, exponent) = (
            Matrix::from_entries(size, entries.clone()),
            BigUint::from(rng.u128(..) >> rng.u8(..110)) + 8u8,
        );
        let base = SparseMatrix::new(&Integers, size, entries);
        let squared = squaring::power(&Integers, &base, &exponent).unwrap();
        let summed = binomial::power(&Integers, &base, &exponent, &4u8.into(), &admit).unwrap();
        assert_eq!(summed.as_ref(), Some(&squared));
        assert_eq!(matrix.power_bigint(exponent).unwrap(), squared);
    }
    let doubling = SparseMatrix::new(&Integers, 1, [2.into()]);
    assert_eq!(
        binomial::power(&Integers, &doubling, &9u8.into(), &1u8.into(), &admit).unwrap(),
        None
    );
    let far = BigInt::from(10).pow(30_000);
    let hasty = crate::Budget::new().with_max_time(Some(std::time::Duration::from_secs(1)));
    let shear = hasty.run(|| Matrix::new([[1, 1], [0, 1]]).unwrap().power_bigint(-&far));
    assert_eq!(shear.unwrap()[(0, 1)], -far);
}

#[test]
fn the_self_check_shortens_an_exponent_only_by_a_period_that_holds() {
    let far = -BigInt::from(10).pow(100);
    let shortened = |entries: [i8; 4], period: u8| {
        let base = SparseMatrix::new(&Integers, 2, entries.map(BigInt::from));
        power::witness_exponent(&base, &far, &period.into()).unwrap()
    };
    let short = shortened([-1, 1, 0, -1], 2);
    assert!(short.bits() < 64 && short < BigInt::ZERO && short.is_even());
    assert_eq!(shortened([-1, 1, 0, -1], 1), far);
    assert_eq!(shortened([1, 1, 1, 0], 2), far);
}

#[test]
fn a_forgotten_modulus_is_refused_from_a_trace() {
    let mut rng = Rng::with_seed(11);
    let matrix = Matrix::from_entries(300, values(&mut rng, 300 * 300, 1 << 30));
    // Its minimal polynomial would pass this limit.
    let hasty = crate::Budget::new().with_max_time(Some(std::time::Duration::from_millis(100)));
    let refusal = hasty.run(|| matrix.power(1u64 << 60)).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::MemoryLimit);
}

/// Tⁿ·V by plain products, for V given row by row.
fn stepped(matrix: &SparseMatrix<BigInt>, mut image: Vec<BigInt>, exponent: u32) -> Vec<BigInt> {
    let dense = matrix.to_dense(&Integers);
    for _ in 0..exponent {
        image = plain::matrix_product(&Integers, dense.entries(), &image, dense.size()).unwrap();
    }
    image
}

fn action(matrix: SparseMatrix<BigInt>, v: &[BigInt]) -> Action {
    let (height, width) = (matrix.size(), v.len() / matrix.size());
    let column = |j: usize| SparseVector::new(&Integers, v[j..].iter().step_by(width).cloned());
    let columns = Some((0..width).map(column).collect());
    Action {
        matrix,
        columns,
        height,
    }
}

#[test]
fn every_route_to_a_power_times_columns_matches_plain_products() {
    let mut rng = Rng::with_seed(12);
    for size in (1..9).flat_map(|size| [size; 8]) {
        let (mut matrix, width) = (structured(&mut rng, size), rng.usize(1..3));
        // Absorbing states.
        for i in rng.usize(1..=size)..size {
            matrix.rows[i] = SparseVector::from_entries(&Integers, [(i, rng.i8(-2..3).into())]);
        }
        let (v, exponent) = (values(&mut rng, size * width, 2), rng.u32(..40));
        let expected = stepped(&matrix, v.clone(), exponent);
        let (action, denominator) = (action(matrix, &v), BigInt::from(rng.u8(1..7)));
        for route in [Route::Steps, Route::Polynomial, Route::WholePower].map(Some) {
            let (found, powers) = action
                .integers(&exponent.into(), &denominator, route)
                .unwrap();
            let power = |(base, n): &(BigInt, BigUint)| base.pow(n.try_into().unwrap());
            let over: BigInt = powers.iter().map(power).product();
            for (found, expected) in found.iter().zip(&expected) {
                assert_eq!(
                    found.to_bigint() * denominator.pow(exponent),
                    expected * &over
                );
            }
            for ring in [1, 2, 12, 998_244_353].map(WordResidues::new) {
                let found = action.residues(&ring, &exponent.into(), route).unwrap();
                assert_eq!(found, ring.embed_all(&expected), "{route:?}");
            }
        }
    }
}

#[test]
fn a_vector_takes_steps_or_its_polynomial_and_fails_the_self_check_if_wrong() {
    let (size, one) = (500, Integers.one());
    let shift = (0..size).map(|i| [(i, one.clone()), (i + 1, one.clone())]);
    let rows = shift
        .map(|row| SparseVector::from_entries(&Integers, row.into_iter().filter(|x| x.0 < size)));
    let sparse = action(
        SparseMatrix {
            rows: rows.collect(),
        },
        &vec![one.clone(); size],
    );
    assert_eq!(sparse.modular_route(&100u8.into(), 30).0, Route::Steps);
    assert_eq!(
        sparse.modular_route(&u64::MAX.into(), 30).0,
        Route::Polynomial
    );
    let doubling = action(SparseMatrix::new(&Integers, 1, [2.into()]), &[3.into()]);
    for (claimed, is_right) in [(96, true), (97, false)] {
        assert_eq!(
            doubling
                .check(&5u8.into(), &[claimed.into()], &one, 0)
                .is_ok(),
            is_right
        );
    }
}

#[test]
fn an_enclosure_holds_the_true_power_at_a_low_precision() {
    let (mut rng, mut enclosed) = (Rng::with_seed(13), 0);
    for size in (1..6).flat_map(|size| [size; 40]) {
        // Rows of magnitudes that sum to about the denominator, so that many powers converge.
        let (mut entries, signs) = (values(&mut rng, size * size, 9), rng.bool());
        let denominator = BigInt::from(9 * size);
        for row in entries.chunks_mut(size).filter(|_| !signs) {
            row.iter_mut()
                .for_each(|x| *x = x.magnitude().clone().into());
            row[0] = &denominator - row[1..].iter().sum::<BigInt>();
        }
        let width = rng.usize(1..3).min(size);
        let (v, precision) = (values(&mut rng, size * width, 9), rng.u64(20..40));
        let exponent = [rng.u32(..5), rng.u32(..600)][rng.usize(..2)];
        let fixed = |x: &BigInt| (x << precision).div_floor(&denominator);
        let rounded = SparseMatrix::new(&Integers, size, entries.iter().map(fixed));
        let fixed_point = FixedPoint {
            action: &action(rounded, &Vec::from_iter(v.iter().map(fixed))),
            precision,
            sums_columns: rng.bool(),
        };
        let Some(found) = fixed_point.power(&exponent.into()).unwrap() else {
            continue;
        };
        let expected = stepped(&SparseMatrix::new(&Integers, size, entries), v, exponent);
        let over = denominator.pow(exponent + 1);
        for (midpoint, exact) in found.midpoints.iter().zip(expected) {
            let error = midpoint * &over - (exact << precision);
            assert!(*error.magnitude() <= &found.radius * over.magnitude());
        }
        enclosed += 1;
    }
    assert!(enclosed > 150);
}
