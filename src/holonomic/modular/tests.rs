use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::p_adic;
use super::plan::{FEW_STEPS, PrimePower, StepShape};
use super::steps::{ResidueMatrix, ResidueStepper};
use super::walk::{Batch, Readings};
use crate::holonomic::chain::{Chain, Entry, Run, Step};
use crate::holonomic::rule::{Link, Rule};
use crate::holonomic::system::System;
use crate::poly::evaluate;
use crate::poly::samples::{integers, random};
use crate::ring::tests::test_size;
use crate::ring::{Ring, WordResidues};
use crate::{Budget, ErrorKind, Holonomic, Method};

const FACTORIAL: &[&[i64]] = &[&[1], &[0, -1]];
const DERANGEMENTS: &[&[i64]] = &[&[1], &[1, -1], &[1, -1]];
const CATALAN: &[&[i64]] = &[&[1, 1], &[2, -4]];
const MOTZKIN: &[&[i64]] = &[&[2, 1], &[-1, -2], &[3, -3]];
const APERY: &[&[i64]] = &[&[0, 0, 0, 1], &[5, -27, 51, -34], &[-1, 3, -3, 1]];
/// The harmonic numbers, and the sums of 1/n!.
const HARMONIC: &[&[i64]] = &[&[0, 1], &[1, -2], &[-1, 1]];
const EXPONENTIAL: &[&[i64]] = &[&[0, 1], &[-1, -1], &[1]];

fn sequence(fit: &[&[i64]], init: &[i64]) -> Holonomic {
    Holonomic::new(fit.iter().copied(), init).unwrap()
}

fn power(base: u128, exponent: u64) -> PrimePower {
    PrimePower::new(base.into(), exponent)
}

fn random_chain(rng: &mut fastrand::Rng, size: usize, degree: usize, count: u64) -> Chain {
    let mut entries = Vec::new();
    for (row, column) in (0..size * size).map(|at| (at / size, at % size)) {
        let degree = if row == column {
            degree
        } else {
            rng.usize(..=degree)
        };
        let polynomial = random(rng, degree, 70);
        entries.extend((row == column || rng.u8(..4) > 0).then_some(Entry {
            row,
            column,
            polynomial,
        }));
    }
    let denominator = vec![1.into()];
    let (step, count) = (
        Step {
            size,
            entries,
            denominator,
        },
        count.into(),
    );
    Chain {
        start: random(rng, size - 1, 10),
        divisor: 1.into(),
        runs: vec![Run { step, count }],
        output: size - 1,
    }
}

/// Each output of a `chain` of one run, as a numerator and a denominator, exactly or modulo m.
fn iterated(chain: &Chain, modulus: Option<&BigInt>) -> Vec<[BigInt; 2]> {
    let (Run { step, count }, mut state) = (&chain.runs[0], chain.start.clone());
    let mut outputs = vec![[state[chain.output].clone(), chain.divisor.clone()]];
    let reduced = |x: BigInt| modulus.map_or(x.clone(), |m| x % m);
    for k in (0..usize::try_from(count).unwrap()).map(BigInt::from) {
        let product = |entry: &Entry| evaluate(&entry.polynomial, &k) * &state[entry.column];
        let row = |row| reduced(step.row(row).iter().map(product).sum());
        state = (0..step.size).map(row).collect();
        let denominator = &outputs[outputs.len() - 1][1] * evaluate(&step.denominator, &k);
        outputs.push([state[chain.output].clone(), reduced(denominator)]);
    }
    outputs
}

fn residue([p, q]: &[BigInt; 2], modulus: &BigUint) -> Option<BigUint> {
    let (mut p, mut q, modulus) = (p.clone(), q.clone(), BigInt::from(modulus.clone()));
    loop {
        let common = (&p % &modulus).gcd(&(&q % &modulus)).gcd(&modulus);
        if common == 1.into() || modulus == 1.into() {
            let inverse = q.mod_floor(&modulus).modinv(&modulus)?;
            return (p * inverse).mod_floor(&modulus).to_biguint();
        }
        (p, q) = (p / &common, q / &common);
    }
}

fn read(
    target: &PrimePower,
    attempt: u32,
    chain: &Chain,
    first: usize,
    count: usize,
) -> Option<Readings> {
    let first = &first.into();
    let batch = Batch {
        chain,
        first,
        count,
    };
    p_adic::walk(target, attempt, chain).read(batch).unwrap()
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
fn steps_samples_and_periods_agree_with_plain_steps() {
    let (mut rng, mut routes) = (fastrand::Rng::with_seed(1), Vec::new());
    let moduli = [
        power(998_244_353, 1),
        power((1 << 61) - 1, 1),
        power((1 << 89) - 1, 1),
        power((1 << 127) - 1, 3),
        power(1009, 1),
        power(211, 2),
        power(2, 64),
        power(3, 1),
        power(3, 5),
        power(5, 40),
    ];
    for target in &moduli {
        // Only many joined steps are worth a power.
        let count: usize = if target.value == 3u8.into() {
            60_000
        } else {
            6000
        };
        for (size, degree) in [(1, 1), (1, 3), (2, 0), (2, 1), (3, 2)] {
            let mut chain = random_chain(&mut rng, size, degree, count as u64);
            // A denominator that varies, and is a unit.
            let base = BigInt::from(target.base.clone());
            chain.runs[0].step.denominator = [vec![7.into()], vec![base; degree.min(1)]].concat();
            let expected = iterated(&chain, Some(&target.value.clone().into()));
            let edge = FEW_STEPS as usize;
            for first in [
                0,
                1,
                edge - 1,
                edge,
                rng.usize(..2048),
                4096,
                rng.usize(count * 3 / 4..count - 2),
            ] {
                let expected = expected[first..first + 3].iter();
                let expected = expected
                    .map(|value| residue(value, &target.value))
                    .collect();
                assert_eq!(
                    read(target, 0, &chain, first, 3),
                    Some(expected),
                    "{target:?}"
                );
                let shape = StepShape::of(&chain.runs[0].step);
                let ((levels, is_power), _) = shape.plan(&first.into(), 1, target);
                let samples = shape.direct(first as f64, 1, target).0.is_some();
                routes.push((levels > 0, is_power, samples && levels == 0));
            }
        }
    }
    routes.sort_unstable();
    routes.dedup();
    // Steps, samples, a power, and joined steps with and without a power.
    assert_eq!(routes.len(), 5, "{routes:?}");
}

#[test]
fn any_block_is_sampled_right() {
    let (mut rng, prime) = (fastrand::Rng::with_seed(2), 1_000_003);
    let ring = WordResidues::new(prime);
    let mut chain = random_chain(&mut rng, 2, 2, 4000);
    chain.runs[0].step.denominator = integers(&[1, 3]);
    let expected = iterated(&chain, Some(&prime.into()));
    // Fewer blocks than samples, one extension, and many.
    for (block, blocks) in [
        (1, 9),
        (8, 5),
        (8, 17),
        (8, 18),
        (4, 45),
        (4, 46),
        (4, 999),
        (32, 120),
    ] {
        let (entries, denominator) = (ring.embed_all(&chain.start), 1);
        let mut state = ResidueMatrix {
            entries,
            denominator,
        };
        let stepper = ResidueStepper::new(&ring, &chain.runs[0].step);
        super::sampling::apply(&stepper, &mut state, block, blocks).unwrap();
        let expected = ring.embed_all(&expected[block * blocks]);
        assert_eq!([state.entries[1], state.denominator][..], expected);
    }
}

#[test]
fn a_division_by_the_prime_gives_the_exact_residue_or_no_reading() {
    let (mut rng, mut outcomes) = (fastrand::Rng::with_seed(3), [0; 3]);
    for round in 0..120 {
        let mut chain = random_chain(&mut rng, 1 + round % 3, 1 + round % 2, 70);
        let (base, scale) = (
            [2, 3, 7, 31][round % 4],
            [1, 1, 6, 49 * 31 * 8][rng.usize(..4)],
        );
        let step = &mut chain.runs[0].step;
        for entry in &mut step.entries {
            let factor = [1, scale, scale * scale][rng.usize(..3)];
            (entry.polynomial.iter_mut()).for_each(|c| *c = (&*c % 9 + 10) * factor);
        }
        step.denominator = integers(&[rng.i64(1..9), rng.i64(0..3)]);
        chain.divisor = rng.u8(1..20).into();
        let target = power(base, rng.u64(1..12));
        let expected = Vec::from_iter(
            iterated(&chain, None)
                .iter()
                .map(|x| residue(x, &target.value)),
        );
        for (attempt, first) in [0, 1, 1, 1, 2, 3, 4].map(|attempt| (attempt, rng.usize(..60))) {
            let Some(readings) = read(&target, attempt, &chain, first, 11) else {
                outcomes[2] += 1;
                continue;
            };
            assert_eq!(
                readings,
                expected[first..first + 11],
                "{chain:?} {target:?}"
            );
            (readings.iter()).for_each(|reading| outcomes[usize::from(reading.is_none())] += 1);
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn counting_sequences_lose_few_digits() {
    for (fit, init) in [(CATALAN, &[1][..]), (MOTZKIN, &[1, 1]), (APERY, &[1, 5])] {
        let own = sequence(fit, init);
        let stated = Vec::from_iter(init.iter().map(|&a| BigInt::from(a).into()));
        let link = |(p, lag): (&&[i64], usize)| Link {
            sequence: 0,
            lag,
            coefficient: p.iter().map(|&c| (-c).into()).collect(),
        };
        let rule = Rule {
            name: "a".into(),
            first: 0.into(),
            stated,
            leading: integers(fit[0]),
            links: fit[1..].iter().zip(1..).map(link).collect(),
        };
        let chain = System::new(vec![rule], 0).unwrap().state(&3000.into());
        for target in [power(2, 64), power(5, 3), power(1009, 1)] {
            let expected = own.term(3000).unwrap().residue(&target.value).ok();
            let first = 3001 - init.len();
            let reading = (1..5).find_map(|attempt| read(&target, attempt, &chain, first, 1));
            assert_eq!(reading, Some(vec![expected]), "{fit:?} {target:?}");
        }
    }
}

#[test]
fn terms_ranges_and_sums_are_the_residues_of_the_exact_values() {
    let mut rng = fastrand::Rng::with_seed(4);
    let (wide, far) = (BigUint::from(10u8).pow(90), test_size(300) as i32);
    let moduli = [1u128, 97, 1000, 1009 * 1013, 1 << 64, 1_000_000_007].map(BigUint::from);
    let all = [
        (FACTORIAL, &[1][..]),
        (CATALAN, &[1]),
        (MOTZKIN, &[1, 1]),
        (HARMONIC, &[0, 1]),
        (EXPONENTIAL, &[1, 2]),
    ];
    for (fit, init) in all {
        let own = sequence(fit, init).with_offset(-2);
        for modulus in moduli.iter().chain([&wide]) {
            let exact =
                |value: crate::Result<crate::Fraction>| value.unwrap().residue(modulus).ok();
            for method in [Method::Auto, Method::Dp] {
                let own_method = own.clone().with_method(method).with_verification();
                let residues = own_method.modulo(modulus).unwrap();
                for (first, last) in [(-2, 40), (rng.i32(0..far), far), (90, 100)] {
                    assert_eq!(residues.term(last).ok(), exact(own.term(last)));
                    assert_eq!(
                        residues.sum(first..=last).ok(),
                        exact(own.sum(first..=last))
                    );
                    let found = residues.terms(first..=last).into_iter().flatten().flatten();
                    let expected = own.terms(first..=last).unwrap().map_while(exact);
                    assert!(found.eq(expected), "{fit:?} {modulus}");
                }
                assert!(!own_method.verifications().is_empty());
            }
        }
    }
}

#[test]
fn far_terms_have_their_known_residues() {
    let far = |fit, init, index: u64, modulus: u128| {
        let residue = sequence(fit, init).modulo(modulus).unwrap().term(index);
        u128::try_from(residue.unwrap()).unwrap()
    };
    let (p, e18) = (10_000_019, 10u64.pow(18));
    // Wilson's theorem.
    assert_eq!(far(FACTORIAL, &[1], p - 1, p.into()), u128::from(p - 1));
    assert_eq!(far(FACTORIAL, &[1], e18, 1 << 64), 0);
    // D(n) ≡ (−1)ⁿ modulo any divisor of n.
    assert_eq!(far(DERANGEMENTS, &[1, 0], e18, e18.into()), 1);
    assert_eq!(
        far(DERANGEMENTS, &[1, 0], p.pow(2), p.into()),
        u128::from(p - 1)
    );
    // Lucas's theorem gives C(2n, n) ≡ 2·6 for n = p + 2, and Gessel's A(n) ≡ A(1)·A(2).
    assert_eq!(far(CATALAN, &[1], p + 2, p.into()), 4);
    assert_eq!(far(APERY, &[1, 5], 100_003 + 2, 100_003), 5 * 73);
}

#[test]
fn hopeless_work_is_refused_and_long_work_can_be_cancelled() {
    let catalan = sequence(CATALAN, &[1]);
    for modulus in [1000, (1u128 << 89) - 1] {
        let refused = catalan
            .modulo(modulus)
            .unwrap()
            .term(10u128.pow(25))
            .unwrap_err();
        assert_eq!(refused.kind(), ErrorKind::TimeLimit);
    }
    let impatient = Budget::new().with_progress(|_| ControlFlow::Break(()));
    for (modulus, index) in [((1u64 << 61) - 1, 10u64.pow(11)), (10_007, 10u64.pow(9))] {
        let stopped = impatient.run(|| catalan.modulo(modulus)?.term(index));
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    }
}
