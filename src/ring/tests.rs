//! One suite for every ring: each operation commutes with the map from num-bigint's integers.

use fastrand::Rng;
use num_bigint::{BigInt, BigUint, Sign};

use super::integer::kronecker;
use super::integer::matrix::{self, Algorithm};
use super::modular::{multiword, word};
use super::*;
use crate::ntt::form;
use crate::runtime::budget::Budget;

/// A number of random cases, or another size of a test: a fifth of `full` in a debug build.
pub(crate) fn test_size(full: usize) -> usize {
    if cfg!(debug_assertions) {
        full / 5
    } else {
        full
    }
}

/// An integer of about `bits` bits: random, all ones, all nines, a power of ten, or zero.
pub(crate) fn integer(rng: &mut Rng, bits: u64) -> BigInt {
    let ten_to = || BigInt::from(10).pow((bits as f64 * std::f64::consts::LOG10_2) as u32);
    let size = match rng.u8(..8) {
        0 => (BigInt::from(1) << bits) - 1,
        1 => ten_to() - 1,
        2 => ten_to(),
        3 => BigInt::ZERO,
        _ => {
            let bytes: Vec<u8> = (0..bits.div_ceil(8)).map(|_| rng.u8(..)).collect();
            BigInt::from_bytes_le(Sign::Plus, &bytes) >> (bits.next_multiple_of(8) - bits)
        }
    };
    if rng.bool() { -size } else { size }
}

/// Asserts that `work` is refused under a time limit of `seconds`.
#[track_caller]
pub(crate) fn assert_too_slow<T>(seconds: f64, work: impl FnOnce() -> crate::Result<T>) {
    let budget = Budget::new().with_max_time(Some(std::time::Duration::from_secs_f64(seconds)));
    let refusal = budget.run(work).err().map(|error| error.kind());
    assert_eq!(refusal, Some(crate::ErrorKind::TimeLimit));
}

/// Asserts that a self-check has withheld the `answer`.
#[track_caller]
pub(crate) fn assert_withheld<T>(answer: crate::Result<T>) {
    let fault = answer.err().map(|error| error.kind());
    assert_eq!(fault, Some(crate::ErrorKind::CheckFailed));
}

/// Asserts that `work` asks whether it is cancelled, and then ends.
#[track_caller]
pub(crate) fn assert_polls<T>(work: impl FnOnce() -> crate::Result<T>) {
    let budget = Budget::new().with_progress(|_| std::ops::ControlFlow::Break(()));
    let stop = budget.run(work).err().map(|error| error.kind());
    assert_eq!(stop, Some(crate::ErrorKind::Cancelled));
}

#[test]
fn long_powers_and_remainders_can_be_cancelled() {
    use super::power::element_power;

    let (exponent, wide) = (&100_000u32.into(), WideResidues::new(u128::MAX.into()));
    assert_polls(|| element_power(&Integers, &3.into(), exponent));
    assert_polls(|| element_power(&Decimals, &3.into(), exponent));
    assert_polls(|| element_power(&wide, &3.into(), exponent));
    assert_polls(|| wide.forms(vec![3.into()], &[vec![Term::new(1, 0, 0)]]));
}

fn integers(rng: &mut Rng, len: usize, bits: u64) -> Vec<BigInt> {
    (0..len).map(|_| integer(rng, bits)).collect()
}

fn random_forms(rng: &mut Rng, operands: usize) -> Vec<Form> {
    let mut term = || {
        Term::new(
            [1, -1, rng.i32(-99..99)][rng.usize(..3)],
            rng.usize(..operands),
            rng.usize(..operands),
        )
    };
    (1..=3)
        .map(|terms| (0..terms).map(|_| term()).collect())
        .collect()
}

fn scalars_commute<R: Ring>(ring: &R, rng: &mut Rng, bits: u64) {
    let other = [2, 70, bits, bits][rng.usize(..4)];
    let values = [integer(rng, bits), integer(rng, other), integer(rng, bits)];
    let ([x, y, z], [a, b, c]) = (&values, &values.each_ref().map(|value| ring.embed(value)));
    let mut sum = c.clone();
    ring.add_assign(&mut sum, a);
    assert_eq!(sum, ring.embed(&(z + x)));
    ring.sub_assign(&mut sum, b);
    assert_eq!(sum, ring.embed(&(z + x - y)));
    ring.add_product(&mut sum, a, b);
    assert_eq!(sum, ring.embed(&(z + x - y + x * y)));
    ring.add_assign(&mut sum, &ring.embed(&-(z + x - y + x * y)));
    assert!(ring.is_zero(&sum) && sum == ring.zero());
    assert_eq!(ring.mul(a, a), ring.embed(&(x * x)));
    assert_eq!(ring.small(i64::MIN), ring.embed(&i64::MIN.into()));
    assert_eq!(
        ring.dot([(a, b), (c, c)].repeat(3).into_iter()),
        ring.embed(&(3 * (x * y + z * z)))
    );
    let forms = random_forms(rng, 3);
    let value = |form: &Form| {
        form.iter()
            .map(|t| t.weight * &values[t.left] * &values[t.right])
            .sum()
    };
    let expected: Vec<BigInt> = forms.iter().map(value).collect();
    assert_eq!(
        ring.forms(ring.embed_all(&values), &forms).unwrap(),
        ring.embed_all(&expected)
    );
}

fn polynomials_commute<R: Ring>(ring: &R, rng: &mut Rng, len: usize, bits: u64) {
    let mut values = [
        integers(rng, len, bits),
        integers(rng, len + 5, bits / 2),
        integers(rng, 4 * len, bits),
    ];
    values[2]
        .iter_mut()
        .filter(|_| rng.u8(..8) > 0)
        .for_each(|c| *c = BigInt::ZERO);
    let mut forms = random_forms(rng, 3);
    forms
        .iter_mut()
        .flatten()
        .for_each(|term| term.shifted = rng.bool());
    let operands = values.each_ref().map(|a| ring.embed_all(a));
    let results = ring
        .polynomial_forms(&operands.each_ref().map(Vec::as_slice), &forms)
        .unwrap();
    for (form, result) in forms.iter().zip(results) {
        let mut expected = vec![BigInt::ZERO; form::len(form, |i| values[i].len())];
        for term in form {
            for (i, x) in plain::nonzero(&Integers, &values[term.left]) {
                for (j, y) in plain::nonzero(&Integers, &values[term.right]) {
                    expected[i + j + usize::from(term.shifted)] += term.weight * x * y;
                }
            }
        }
        assert_eq!(result, ring.embed_all(&expected));
    }
}

fn matrices_commute<R: Ring>(
    ring: &R,
    rng: &mut Rng,
    [rows, inner, columns]: [usize; 3],
    bits: u64,
) {
    let (a, b) = (
        integers(rng, rows * inner, bits),
        integers(rng, inner * columns, bits),
    );
    let entry = |at: usize| {
        (0..inner)
            .map(|k| &a[at / columns * inner + k] * &b[k * columns + at % columns])
            .sum()
    };
    let expected: Vec<BigInt> = (0..rows * columns).map(entry).collect();
    let product = ring
        .matrix_product(&ring.embed_all(&a), &ring.embed_all(&b), inner)
        .unwrap();
    assert_eq!(product, ring.embed_all(&expected));
}

fn integer_suite<R: Exact>(ring: &R) {
    let mut rng = Rng::with_seed(1);
    let edge = (R::KERNEL_LIMBS as f64 * R::RADIX.bits()) as u64;
    for bits in [
        1,
        59,
        60,
        64,
        200,
        edge / 2 - 64,
        edge / 2 + 64,
        edge - 64,
        edge + 64,
        5 * edge,
    ] {
        (0..8).for_each(|_| scalars_commute(ring, &mut rng, bits));
        matrices_commute(ring, &mut rng, [2, 3, 4], bits);
        let (value, word) = (integer(&mut rng, bits), WordResidues::new(rng.u64(1..)));
        let element = ring.embed(&value);
        assert_eq!(ring.to_bigint(&element), value);
        assert!((value.bits()..value.bits() + 6).contains(&ring.bits(&element)));
        assert_eq!(
            Reducer::new(ring, word).residue(&element),
            word.embed(&value)
        );
        for divisor in [1, 2, 3, 40, 1 << 20, u128::from(u64::MAX), u128::MAX].map(BigInt::from) {
            assert_eq!(
                ring.divide(element.clone(), &divisor),
                ring.embed(&(&value / &divisor))
            );
        }
    }
    for len in [
        0,
        1,
        kronecker::KRONECKER_LEN - 1,
        kronecker::KRONECKER_LEN + 4,
        50,
    ] {
        for bits in [1, 26, 28, 30, 64, 500] {
            polynomials_commute(ring, &mut rng, len, bits);
        }
    }
    matrices_commute(ring, &mut rng, [50, 40, 40], 10);
    // The longest small factor whose sums are exact, and one bit more.
    for (bits, is_by_digits) in [(28, true), (29, false)] {
        let chosen = matrix::choose([31; 3], 31e3, f64::from(bits), 3000.0).0;
        assert_eq!(chosen == Algorithm::Digits, is_by_digits);
        let largest = vec![ring.small(1 - (1 << bits)); 31];
        let small = [largest, ring.embed_all(&integers(&mut rng, 62, 20))].concat();
        let long = ring.embed_all(&integers(&mut rng, 31 * 3, 3000));
        let [found, expected] = [chosen, Algorithm::Schoolbook]
            .map(|by| matrix::product_by(by, ring, &small, &long, 31, 3040).unwrap());
        assert!(found == expected);
    }
    for (shape, bits) in [
        ([1, 1, 1], 1),
        ([7, 9, 8], 59),
        ([50, 3, 2], 700),
        ([2, 2, 3], test_size(40_000) as u64),
    ] {
        let [a, b] =
            [0, 2].map(|side| ring.embed_all(&integers(&mut rng, shape[side] * shape[1], bits)));
        // Equal entries of the largest magnitude bring every sum to its bound.
        let full = vec![ring.embed(&(1 - (BigInt::from(1) << bits))); shape[1] * shape[1]];
        for (a, b) in [(&a, &b), (&full, &full), (&a, &full)] {
            let bound = 2 * bits + u64::from(shape[1].ilog2()) + 3;
            let [expected, others @ ..] = [
                Algorithm::Schoolbook,
                Algorithm::Multimodular,
                Algorithm::Transforms,
            ]
            .map(|algorithm| matrix::product_by(algorithm, ring, a, b, shape[1], bound).unwrap());
            assert!(
                others.iter().all(|found| *found == expected),
                "{shape:?} {bits}"
            );
        }
    }
}

#[test]
fn binary_integers() {
    integer_suite(&Integers);
}

#[test]
fn decimal_integers() {
    integer_suite(&Decimals);
    let mut rng = Rng::with_seed(2);
    let values = integers(&mut rng, 40, 3000);
    for (x, y) in values.iter().zip(&values[1..]) {
        assert_eq!(Decimal::from(x).to_string(), x.to_string());
        assert_eq!(Decimal::from(x).cmp(&Decimal::from(y)), x.cmp(y));
    }
}

#[test]
fn long_decimals_are_halved_and_reduced_on_threads() {
    let (mut rng, word) = (Rng::with_seed(3), WordResidues::new(1_000_000_007));
    let digits: Vec<u8> = (0..2_500_000).map(|_| rng.u8(b'0'..=b'9')).collect();
    let value = Decimal::from_digits(&digits);
    let expected = digits.iter().fold(0, |high, digit| {
        (high * 10 + u64::from(digit - b'0')) % word.word()
    });
    Budget::new().with_threads(3).run(|| {
        assert_eq!(Reducer::new(&Decimals, word).residue(&value), expected);
        for divisor in [2, 25] {
            let multiple = Decimals.mul(&value, &Decimals.small(divisor));
            assert!(Decimals.divide(multiple, &divisor.into()) == value);
        }
    });
}

#[test]
fn word_residues() {
    let mut rng = Rng::with_seed(4);
    for modulus in [
        0,
        1,
        2,
        7,
        998_244_353,
        1_000_000_007,
        1 << 32,
        10u64.pow(18),
        1 << 63,
        u64::MAX,
    ] {
        let ring = WordResidues::new(modulus);
        (0..50).for_each(|_| scalars_commute(&ring, &mut rng, 130));
        for len in [0, 3, word::KERNEL_LEN - 6, word::KERNEL_LEN] {
            polynomials_commute(&ring, &mut rng, len, 128);
        }
        for shape in [
            [1, 1, 1],
            [3, word::SLICED_INNER - 1, 5],
            [9, word::SLICED_INNER, 21],
            [31, 64, 17],
        ] {
            matrices_commute(&ring, &mut rng, shape, 70);
        }
    }
}

/// Residues near m/2 make every slice, and so every sum of floats, as large as it gets.
#[test]
fn sliced_matrix_products_are_exact_at_their_bound() {
    for bits in 2..=64 {
        let ring = WordResidues::new(u64::MAX >> (64 - bits));
        for (x, inner) in [
            (ring.word() / 2, 128),
            (ring.word() / 2 + 1, 512),
            (ring.word() / 3, 64),
        ] {
            let product = ring
                .matrix_product(&vec![x; 8 * inner], &vec![x; 8 * inner], inner)
                .unwrap();
            assert_eq!(
                product,
                [ring.mul(&ring.mul(&x, &x), &ring.small(inner as i64)); 64]
            );
        }
    }
    Budget::new().with_threads(3).run(|| {
        matrices_commute(
            &WordResidues::new(1 << 40),
            &mut Rng::with_seed(5),
            [110; 3],
            40,
        )
    });
}

#[test]
fn each_product_of_integer_matrices_has_its_range() {
    for (size, bits, algorithm) in [
        (4, 20.0, Algorithm::Schoolbook),
        (50, 20.0, Algorithm::Words),
        (50, 30.0, Algorithm::Multimodular),
        (50, 12_000.0, Algorithm::Multimodular),
        (200, 300.0, Algorithm::Multimodular),
        (50, 60_000.0, Algorithm::Transforms),
        (4, 1e6, Algorithm::Transforms),
    ] {
        let chosen = matrix::choose([size; 3], size.pow(3) as f64, bits, bits).0;
        assert_eq!(chosen, algorithm, "{size} {bits}");
    }
}

#[test]
fn multiword_residues() {
    let mut rng = Rng::with_seed(7);
    for bits in [65, 127, 128, 129, 192, 193, 255, 256] {
        let power = BigUint::from(1u8) << bits;
        let random = integer(&mut rng, bits - 1).into_parts().1 + (&power >> 1) + 1u8;
        for modulus in [&power - 1u8, (&power >> 1) + 1u8, random, power] {
            let ring = MultiwordResidues::new(&modulus);
            (0..40).for_each(|_| scalars_commute(&ring, &mut rng, bits + 3));
            for length in (0..700).step_by(31) {
                let value = integer(&mut rng, length);
                let residue = num_integer::Integer::mod_floor(&value, &modulus.clone().into());
                assert_eq!(BigInt::from(ring.lift(&ring.embed(&value))), residue);
            }
            let minus_ones = vec![ring.small(-1); 1000];
            assert_eq!(
                ring.dot(minus_ones.iter().zip(&minus_ones)),
                ring.small(1000)
            );
            matrices_commute(&ring, &mut rng, [2, 5, 3], bits);
        }
    }
    let ring = MultiwordResidues::new(&BigUint::from(10u8).pow(50));
    for side in [0, 1] {
        polynomials_commute(&ring, &mut rng, multiword::LIFTED_LEN - 6 + 6 * side, 170);
        matrices_commute(
            &ring,
            &mut rng,
            [multiword::LIFTED_INNER - 1 + side; 3],
            170,
        );
    }
}

#[test]
fn wide_residues() {
    let mut rng = Rng::with_seed(6);
    for bits in [1, 65, 300, super::BARRETT_BITS - 2, super::BARRETT_BITS + 2] {
        let ring = WideResidues::new((BigUint::from(1u8) << bits) - 1u8);
        (0..8).for_each(|_| scalars_commute(&ring, &mut rng, bits + 3));
        let value = integer(&mut rng, 2 * bits);
        assert_eq!(
            ring.embed(&value),
            num_integer::Integer::mod_floor(&value, &ring.modulus().into())
        );
        polynomials_commute(&ring, &mut rng, 14, bits.min(400));
        matrices_commute(&ring, &mut rng, [2, 2, 3], bits);
    }
}

#[test]
fn short_sums_of_the_largest_residues_do_not_overflow() {
    for modulus in [2, 1 << 63, 1 << 31, (1 << 31) + 1, 1 << 32, u64::MAX] {
        let ring = WordResidues::new(modulus);
        for len in (0..=6).chain([word::VECTOR_LEN - 1, word::VECTOR_LEN, 1001]) {
            let minus_ones = vec![modulus - 1; len];
            let sum = ring.short_dot(&minus_ones, &minus_ones);
            assert_eq!(sum, len as u64 % modulus, "{len} modulo {modulus}");
            assert_eq!(ring.long_dot(&minus_ones, &minus_ones), sum);
        }
    }
}
