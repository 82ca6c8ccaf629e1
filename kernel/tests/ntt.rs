//! One suite for every back end that the CPU has, against num-bigint and schoolbook sums.

use fastrand::Rng;
use grab7_kernel::ntt::field::PRIMES;
use grab7_kernel::ntt::*;
use grab7_kernel::runtime::budget::Budget;
use grab7_kernel::runtime::error::{Error, ErrorKind, Result};
use grab7_kernel::simd::{Backend, DECIMAL_LIMB, LimbText, add_decimal, modulus, to_ascii};
use num_bigint::BigInt;

const RADIXES: [Radix; 2] = [Radix::Decimal, Radix::Binary];

fn unobserved(_: f64) -> Result<()> {
    Ok(())
}

fn slices(operands: &[Vec<u64>]) -> Vec<&[u64]> {
    operands.iter().map(Vec::as_slice).collect()
}

fn value(radix: Radix, limbs: &[u64]) -> BigInt {
    if limbs.len() <= 1 {
        return limbs.iter().sum::<u64>().into();
    }
    let (low, high) = limbs.split_at(limbs.len() / 2);
    let place = (BigInt::from(radix.largest()) + 1u8).pow(low.len() as u32);
    value(radix, low) + value(radix, high) * place
}

/// Random words, or runs of the largest and of zeros, which carry far.
fn words(rng: &mut Rng, len: usize, largest: u64) -> Vec<u64> {
    let (style, run) = (rng.u8(..4), rng.usize(1..=len.max(1)));
    let word = |i: usize| match style {
        0 => largest,
        1 => largest * (i / run % 2) as u64,
        _ => rng.u64(..=largest),
    };
    (0..len).map(word).collect()
}

fn random_job(rng: &mut Rng, longest: usize, largest: u64) -> (Vec<Vec<u64>>, Vec<Form>) {
    let count = rng.usize(1..=4);
    let operand = |rng: &mut Rng| {
        let len = rng.usize(..=longest) >> (rng.u8(..3) / 2 * rng.u8(..8));
        words(rng, len, largest)
    };
    let operands = (0..count).map(|_| operand(rng)).collect();
    let term = |rng: &mut Rng| {
        let weight = [1, -1, rng.i32(-8..=8), rng.i32(..)][rng.usize(..4)];
        Term::new(weight, rng.usize(..count), rng.usize(..count))
    };
    let form = |rng: &mut Rng| (0..rng.usize(..=5)).map(|_| term(rng)).collect();
    (operands, (0..rng.usize(1..=3)).map(|_| form(rng)).collect())
}

fn assert_limb_forms(radix: Radix, operands: &[Vec<u64>], forms: &[Form]) {
    let values: Vec<BigInt> = operands.iter().map(|limbs| value(radix, limbs)).collect();
    let sum = |form: &Form| {
        form.iter()
            .map(|t| t.weight * &values[t.left] * &values[t.right])
            .sum()
    };
    let expected: Vec<BigInt> = forms.iter().map(sum).collect();
    let run = |backend| {
        limb_forms(
            backend,
            radix,
            operands.iter().map(|limbs| limbs.clone().into()).collect(),
            forms,
            &unobserved,
        )
        .unwrap()
    };
    let mut results = Backend::available().map(|backend| (backend, run(backend)));
    let (_, first) = results.next().unwrap();
    for (product, expected) in first.iter().zip(&expected) {
        assert!(product.limbs.iter().all(|&limb| limb <= radix.largest()));
        assert_ne!(product.limbs.last(), Some(&0));
        assert_eq!(product.negative, *expected < BigInt::ZERO);
        assert!(
            value(radix, &product.limbs).magnitude() == expected.magnitude(),
            "{forms:?}"
        );
    }
    results.for_each(|(backend, other)| assert!(other == first, "{backend:?} differs"));
}

fn assert_residue_forms(modulus: u64, operands: &[Vec<u64>], forms: &[Form]) {
    let m = u128::from(modulus);
    let schoolbook = |form: &Form| {
        let mut sum = vec![0; form::len(form, |i| operands[i].len())];
        for term in form {
            let weight = i128::from(term.weight).rem_euclid(m as i128) as u128;
            for (i, &a) in operands[term.left].iter().enumerate() {
                let a = u128::from(a) * weight % m;
                for (j, &b) in operands[term.right].iter().enumerate() {
                    let slot = &mut sum[i + j + usize::from(term.shifted)];
                    *slot = ((u128::from(*slot) + a * u128::from(b)) % m) as u64;
                }
            }
        }
        sum
    };
    let expected: Vec<Vec<u64>> = forms.iter().map(schoolbook).collect();
    for backend in Backend::available() {
        let got = residue_forms(
            backend,
            modulus.into(),
            &slices(operands),
            forms,
            &unobserved,
        );
        assert!(
            got.unwrap() == expected,
            "{backend:?} modulo {modulus}: {forms:?}"
        );
    }
}

#[test]
fn limb_forms_match_num_bigint() {
    let mut rng = Rng::with_seed(1);
    for longest in [3, 20, 100, 700].repeat(12) {
        for radix in RADIXES {
            let (operands, forms) = random_job(&mut rng, longest, radix.largest());
            assert_limb_forms(radix, &operands, &forms);
        }
    }
}

#[test]
fn every_truncation_is_exact() {
    let mut rng = Rng::with_seed(2);
    for len in (1..1100).step_by(13) {
        let operands = [
            words(&mut rng, len, u64::MAX),
            words(&mut rng, len + 3, u64::MAX),
        ];
        assert_limb_forms(Radix::Binary, &operands, &[vec![Term::new(1, 0, 1)]]);
    }
}

#[test]
fn forced_threads_change_nothing() {
    let mut rng = Rng::with_seed(3);
    for (threads, radix) in [
        (2, Radix::Decimal),
        (3, Radix::Binary),
        (16, Radix::Decimal),
    ] {
        let operands = [
            vec![radix.largest(); 9000],
            words(&mut rng, 7001, radix.largest()),
        ];
        let forms = [
            vec![Term::new(1, 0, 0)],
            vec![Term::new(1, 1, 1), Term::new(-3, 0, 1)],
        ];
        Budget::new()
            .with_threads(threads)
            .run(|| assert_limb_forms(radix, &operands, &forms));
    }
}

#[test]
fn the_longest_rows_are_exact() {
    let (prime, mut rng) = (PRIMES[0], Rng::with_seed(12));
    for len in [0, 1].map(|more| (1 << shape::LONG_LOG_LEN) + more) {
        // A product with 1 + x adds neighbours.
        let words = Vec::from_iter((1..len).map(|_| rng.u64(..prime)));
        let (operands, forms) = ([&words[..], &[1, 1]], [vec![Term::new(1, 0, 1)]]);
        let got = residue_forms(
            Backend::chosen(),
            prime.into(),
            &operands,
            &forms,
            &unobserved,
        );
        let padded = [&[0], &words[..], &[0]].concat();
        let expected = padded.windows(2).map(|pair| (pair[0] + pair[1]) % prime);
        assert!(expected.eq(got.unwrap().remove(0)), "{len}");
    }
}

#[test]
fn each_layout_is_exact_at_both_ends() {
    let mut rng = Rng::with_seed(11);
    // Past these lengths a table has a second row, longer rows, more rows, primes that share
    // threads, and rows of several batches.
    for len in [6, 10, 14, 15, 16].map(|log| 1 << log) {
        for len in [len, len + 1] {
            let operands = [len - 39, 40].map(|len| words(&mut rng, len, u64::MAX));
            let product =
                || assert_limb_forms(Radix::Binary, &operands, &[vec![Term::new(1, 0, 1)]]);
            Budget::new().with_threads(2).run(product);
        }
    }
}

#[test]
fn a_difference_may_cancel_to_almost_nothing() {
    for radix in RADIXES {
        let full = vec![radix.largest(); 600];
        let mut less = full.clone();
        less[0] -= 1;
        let difference = |a, b| vec![Term::new(1, a, a), Term::new(-1, b, b)];
        assert_limb_forms(
            radix,
            &[full, less],
            &[difference(0, 1), difference(1, 0), difference(0, 0)],
        );
    }
}

/// All nines or all ones put the middle coefficient at the bound itself, and one more unit of
/// weight takes another prime.
#[test]
fn limbs_are_exact_on_both_sides_of_the_bound() {
    for radix in RADIXES {
        for len in [1, 257] {
            let weight = (garner::capacity(3, radix.largest()) / len as f64) as i32;
            assert_eq!(primes(radix, f64::from(weight) * len as f64), Some(3));
            assert_eq!(primes(radix, f64::from(weight + 1) * len as f64), Some(4));
            for weight in [weight, -weight, weight + 1, 3 * weight, i32::MAX, i32::MIN] {
                assert_limb_forms(
                    radix,
                    &[vec![radix.largest(); len]],
                    &[vec![Term::new(weight, 0, 0)]],
                );
            }
        }
        assert_eq!(
            primes(radix, 2.0 * garner::capacity(4, radix.largest())),
            None
        );
    }
}

#[test]
fn residues_are_exact_on_both_sides_of_the_bound() {
    for (primes, modulus) in [(1, 100_000), (2, 1 << 40), (3, u64::MAX)] {
        let weight = (garner::capacity(primes, modulus - 1) / 100.0) as i32;
        assert_eq!(
            garner::primes_needed(f64::from(weight) * 100.0, modulus - 1),
            Some(primes)
        );
        for weight in [weight, -weight, weight + 1, 3 * weight] {
            assert_residue_forms(
                modulus,
                &[vec![modulus - 1; 100]],
                &[vec![Term::new(weight, 0, 0)]],
            );
        }
    }
}

#[test]
fn residue_forms_match_schoolbook() {
    let mut rng = Rng::with_seed(4);
    let edge = modulus::MAX_MODULUS;
    let with_roots = [257, 65_537, 998_244_353, PRIMES[1], (1 << 32) + 1];
    let without = [
        1,
        2,
        3,
        1_000_000_007,
        1 << 32,
        edge,
        edge + 1,
        1 << 63,
        u64::MAX,
    ];
    for modulus in with_roots.into_iter().chain(without) {
        for longest in [5, 60, 150, 400] {
            let (operands, mut forms) = random_job(&mut rng, longest, modulus - 1);
            forms
                .iter_mut()
                .flatten()
                .for_each(|term| term.shifted = rng.bool());
            assert_residue_forms(modulus, &operands, &forms);
        }
    }
}

/// One step of the Bostan–Mori algorithm: the even or odd half of P(x)·Q(−x), and Q(x)·Q(−x).
fn plain_step(modulus: u64, [p, q]: &[Vec<u64>; 2], odd: bool) -> [Vec<u64>; 2] {
    let len = p.len().max(q.len());
    let nonzero = || q.iter().enumerate().filter(|(_, b)| **b != 0);
    let half = |a: &[u64], parity: usize| {
        let mut product = vec![0; 2 * len];
        for (j, &b) in nonzero() {
            let b = if j % 2 == 1 { modulus - b } else { b };
            for (slot, &a) in product[j..].iter_mut().zip(a) {
                *slot = (*slot + field::mul(a, b, modulus)) % modulus;
            }
        }
        product.into_iter().skip(parity).step_by(2).collect()
    };
    [half(p, odd.into()), half(q, 0)]
}

#[test]
fn steps_in_the_transform_match_plain_steps() {
    let mut rng = Rng::with_seed(7);
    // A few terms in Q keep the plain steps quick at a length that threads share.
    let short = [1, 2, 63, 64, 65, 129, 200, 300, 450, 512, 513].map(|len| (len, len, 4));
    for (len, terms, steps) in
        short
            .into_iter()
            .chain([(1500, 4, 3), (20_000, 3, 2), (70_000, 2, 2)])
    {
        let modulus = [998_244_353, PRIMES[0]][rng.usize(..2)];
        let (mut q, short) = (vec![0; len], rng.usize(..len));
        for value in words(&mut rng, terms, modulus - 1) {
            q[rng.usize(..len)] = value;
        }
        (q[0], q[len - 1]) = (1, modulus - 1);
        let start = [words(&mut rng, len - short / 4, modulus - 1), q];
        let odd: Vec<bool> = (0..steps).map(|step| (step + len) % 3 != 0).collect();
        let step = |fraction, &odd| plain_step(modulus, &fraction, odd);
        let expected = odd.iter().fold(start.clone(), step);
        for (backend, threads) in Backend::available().zip([3, 1, 2].into_iter().cycle()) {
            let run = || halved(backend, modulus, [&start[0], &start[1]], &odd, &unobserved);
            let got = Budget::new().with_threads(threads).run(run);
            assert!(got.unwrap().unwrap() == expected, "{backend:?} at {len}");
        }
    }
}

#[test]
fn steps_in_the_transform_need_roots_for_twice_the_length() {
    for (modulus, len, has_roots) in [
        (257, 128, true),
        (257, 129, false),
        (1_000_000_007, 2, false),
    ] {
        let ones = vec![1; len];
        let expected = plain_step(modulus, &[ones.clone(), ones.clone()], true);
        for backend in Backend::available() {
            let got = halved(backend, modulus, [&ones, &ones], &[true], &unobserved);
            assert_eq!(got.unwrap(), has_roots.then(|| expected.to_vec()));
        }
    }
}

#[test]
fn an_observer_can_end_a_job() {
    let forms = [vec![Term::new(1, 0, 0)]];
    let ended = limb_forms(
        Backend::chosen(),
        Radix::Binary,
        vec![vec![1; 100].into()],
        &forms,
        &|_| Err(Error::limit("stop")),
    );
    assert_eq!(ended.unwrap_err().kind(), ErrorKind::Limit);
}

/// Limbs that end in a run of zeros or nines, where a quotient by a power of ten changes.
fn boundary_limbs(rng: &mut Rng, len: usize) -> Vec<u64> {
    let limb = |_| {
        let unit = 10u64.pow(rng.u32(..=18));
        let round = rng.u64(..DECIMAL_LIMB) / unit * unit;
        round + [0, unit - 1, rng.u64(..unit)][rng.usize(..3)]
    };
    (0..len).map(limb).collect()
}

#[test]
fn text_matches_std() {
    let mut rng = Rng::with_seed(5);
    for len in (0..70).chain([20_000]) {
        let limbs = boundary_limbs(&mut rng, len);
        let expected: String = limbs
            .iter()
            .rev()
            .map(|limb| format!("{limb:018}"))
            .collect();
        for backend in Backend::available() {
            let mut text = vec![LimbText::default(); len];
            to_ascii(backend, &limbs, &mut text);
            assert!(text.as_flattened() == expected.as_bytes(), "{backend:?}");
        }
    }
}

#[test]
fn sums_carry_through_nines() {
    let mut rng = Rng::with_seed(6);
    for len in (0..70).cycle().take(700) {
        let a = boundary_limbs(&mut rng, len);
        // Before its carry, a limb of the sum is the radix, one less, or random.
        let rare = rng.u8(1..40);
        let other = |&a: &u64| match rng.u8(..=rare) {
            0 => (DECIMAL_LIMB - a) % DECIMAL_LIMB,
            1 | 2 => DECIMAL_LIMB - 1 - a,
            _ => rng.u64(..DECIMAL_LIMB),
        };
        let b: Vec<u64> = a.iter().map(other).collect();
        let expected = value(Radix::Decimal, &a) + value(Radix::Decimal, &b);
        for backend in Backend::available() {
            let mut sum = a.clone();
            let carry = add_decimal(backend, &mut sum, &b);
            sum.push(carry.into());
            assert!(sum.iter().all(|&limb| limb < DECIMAL_LIMB));
            assert_eq!(value(Radix::Decimal, &sum), expected, "{backend:?}");
        }
    }
}
