//! Powers, their sums and their products with vectors, against plain products of fractions.

use fastrand::Rng;
use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::Power;
use crate::ring::tests::test_size;
use crate::{ErrorKind, Fraction, Matrix, Rational, Result};

type Rows = Vec<Vec<Rational>>;

fn product(a: &Rows, b: &Rows) -> Rows {
    let entry = |row: &Vec<Rational>, j: usize| row.iter().zip(b).map(|(x, b)| x * &b[j]).sum();
    let row = |row| (0..b[0].len()).map(|j| entry(row, j)).collect();
    a.iter().map(row).collect()
}

fn identity(size: usize) -> Rows {
    let row = |i| (0..size).map(|j| BigInt::from(i == j).into()).collect();
    (0..size).map(row).collect()
}

/// By Gauss and Jordan.
fn inverse(matrix: &Rows) -> Option<Rows> {
    let size = matrix.len();
    let joined = matrix.iter().zip(identity(size));
    let mut rows = Vec::from_iter(joined.map(|(row, unit)| [row.clone(), unit].concat()));
    for j in 0..size {
        let found = (j..size).find(|&i| !rows[i][j].is_zero())?;
        rows.swap(j, found);
        let pivot = Vec::from_iter(rows[j].iter().map(|x| x / &rows[j][j]));
        for row in &mut rows {
            let times = row[j].clone();
            row.iter_mut()
                .zip(&pivot)
                .for_each(|(x, y)| *x -= &times * y);
        }
        rows[j] = pivot;
    }
    Some(rows.iter().map(|row| row[size..].to_vec()).collect())
}

fn sum_of_powers(matrix: &Rows, first: i32, last: i32) -> Option<Rows> {
    let base = if first < 0 {
        inverse(matrix)?
    } else {
        matrix.clone()
    };
    let mut power =
        (0..first.abs()).fold(identity(matrix.len()), |power, _| product(&power, &base));
    let mut sum = power.clone();
    for _ in first..last {
        power = product(&power, matrix);
        sum.iter_mut()
            .flatten()
            .zip(power.iter().flatten())
            .for_each(|(x, y)| *x += y);
    }
    Some(sum)
}

fn each<T>(rows: &Rows, value: impl Fn(Fraction) -> Result<T>) -> Result<Vec<Vec<T>>, ErrorKind> {
    let row = |row: &Vec<Rational>| row.iter().map(|x| value(x.into())).collect::<Result<_>>();
    rows.iter()
        .map(row)
        .collect::<Result<_>>()
        .map_err(|error| error.kind())
}

#[test]
fn every_form_of_answer_matches_plain_fractions() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..test_size(300) {
        let (size, most, zeros) = (rng.usize(1..4), [1, 2, 6][rng.usize(..3)], rng.u8(..3));
        let mut table = |rows: usize, columns: usize| -> Rows {
            let mut entry = || {
                let numerator = if rng.u8(..4) < zeros {
                    0
                } else {
                    rng.i8(-3..4)
                };
                Rational::new(numerator.into(), rng.u8(1..=most).into())
            };
            (0..rows)
                .map(|_| (0..columns).map(|_| entry()).collect())
                .collect()
        };
        let (rows, left, right) = (table(size, size), table(1, size), table(size, 1));
        let first = [rng.i32(0..2), rng.i32(-9..14)][rng.usize(..2)];
        let last = first + [0, rng.i32(0..14)][rng.usize(..2)];
        let mut power = Power::sum(Matrix::from_rationals(&rows).unwrap(), first..=last).unwrap();
        let mut expected = sum_of_powers(&rows, first, last);
        if rng.bool() {
            power = power.with_left(&left[0]).unwrap();
            expected = expected.map(|sum| product(&left, &sum));
        }
        if rng.bool() {
            power = power.with_right(right.concat()).unwrap();
            expected = expected.map(|sum| vec![product(&sum, &right).concat()]);
        }
        let Some(expected) = expected else {
            assert_eq!(power.exact().unwrap_err().kind(), ErrorKind::NoAnswer);
            assert_eq!(power.modulo(7).unwrap_err().kind(), ErrorKind::NoAnswer);
            assert_eq!(power.places(2).unwrap_err().kind(), ErrorKind::NoAnswer);
            continue;
        };
        let kind = |error: crate::Error| error.kind();
        assert_eq!(
            power.exact().map_err(kind),
            each(&expected, Ok),
            "{power:?}"
        );
        for modulus in [1u128, 2, 9, 1_000_000_007, (1 << 127) - 1] {
            let residues = each(&expected, |x| x.modulo(modulus));
            assert_eq!(
                power.modulo(modulus).map_err(kind),
                residues,
                "{power:?} {modulus}"
            );
        }
        for count in [0, 1, 30] {
            let texts = each(&expected, |x| x.places(count));
            assert_eq!(
                power.places(count).map_err(kind),
                texts,
                "{power:?} {count}"
            );
        }
    }
}

fn matrix(text: &str) -> Matrix<Rational> {
    let row = |row: &str| Vec::from_iter(row.split(',').map(|x| x.parse::<Fraction>().unwrap()));
    Matrix::from_rationals(text.split(';').map(row)).unwrap()
}

const FAR: u64 = 10u64.pow(18);

#[test]
fn chains_of_every_kind_have_places_at_a_far_step() {
    for (chain, step, count, expected) in [
        ("7/10,3/10;2/5,3/5", FAR, 4, "0.5714 0.4286 0.5714 0.4286"),
        // Periodic, with the period 3.
        ("0,1,0;0,0,1;1,0,0", FAR, 0, "0 1 0 0 0 1 1 0 0"),
        // Two absorbing states.
        (
            "1,0,0;1/6,1/2,1/3;0,0,1",
            FAR,
            2,
            "1.00 0.00 0.00 0.33 0.00 0.67 0.00 0.00 1.00",
        ),
        // It has not converged: 1/e is left.
        (
            "999999999999999999/1000000000000000000",
            FAR,
            9,
            "0.367879441",
        ),
        // Exact ties, and limits that are ties from either side.
        ("1/2,1/2;1/2,1/2", FAR, 0, "1 1 1 1"),
        ("3/5,2/5;2/5,3/5", FAR, 0, "1 0 0 1"),
        ("2/5,3/5;3/5,2/5", FAR + 1, 0, "0 1 1 0"),
    ] {
        let texts = Power::new(matrix(chain), step).places(count).unwrap();
        assert_eq!(texts.concat().join(" "), expected, "{chain}");
    }
    let visits = Power::sum(matrix("1/2,1/2;0,1"), ..FAR).unwrap();
    let visits = visits.with_left([1, 0]).unwrap().places(1).unwrap();
    assert_eq!(visits, [["2.0", "999999999999999998.0"]]);
}

#[test]
fn a_value_that_stays_short_is_exact_at_a_far_step() {
    let text = |power: Power| {
        Vec::from_iter(
            power
                .exact()
                .unwrap()
                .concat()
                .iter()
                .map(Fraction::to_string),
        )
    };
    assert_eq!(
        text(Power::new(matrix("0,2;1/2,0"), FAR + 1)),
        ["0", "2", "1/2", "0"]
    );
    let stationary = Power::new(matrix("7/10,3/10;2/5,3/5"), FAR).with_left([(4, 7), (3, 7)]);
    assert_eq!(text(stationary.unwrap()), ["4/7", "3/7"]);
    let exponent = BigInt::one() << 5000u32;
    let sheared = Power::new(matrix("1,1/2;0,1"), &exponent).with_right([0, 2]);
    assert_eq!(text(sheared.unwrap()), [exponent.to_string(), "2".into()]);
}

#[test]
fn what_is_too_long_is_refused_unless_the_vector_avoids_it() {
    let power = Power::new(matrix("2,0;0,1/2"), FAR);
    assert_eq!(power.exact().unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert_eq!(power.places(3).unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert_eq!(power.modulo(4).unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert_eq!(
        power.with_left([0, 1]).unwrap().places(1).unwrap(),
        [["0.0", "0.0"]]
    );
}
