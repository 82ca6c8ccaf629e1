use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::RationalRecurrence;
use crate::integer::rational::{Places, Rational, Scale};
use crate::matrix::dense::Matrix;
use crate::poly::samples::iterate;
use crate::ring::tests::test_size;
use crate::sequence::analysis::digits::proof::Proof;
use crate::sequence::analysis::digits::scaled_term::ScaledTerm;
use crate::{AnySequence, Budget, ErrorKind, Fraction, Method, Recurrence, Result};

const FAR: u64 = 10u64.pow(18);

fn q(numerator: i64, denominator: i64) -> Rational {
    Rational::new(numerator.into(), denominator.into())
}

/// A sequence with its terms by plain iteration.
struct Sample {
    sequence: RationalRecurrence,
    /// The index of the first of `terms`.
    first: i64,
    terms: Vec<Rational>,
}

impl Sample {
    /// The terms up to `reach`, and as far back if the signature allows it.
    fn new(signature: &[Rational], init: &[Rational], reach: usize) -> Self {
        let (order, mut terms) = (signature.len(), iterate(signature, init.to_vec(), reach));
        let runs_backwards = init.len() == order && !signature[order - 1].is_zero();
        let below = if runs_backwards { reach / 4 } else { 0 };
        for _ in 0..below {
            let later = signature.iter().zip(terms[..order - 1].iter().rev());
            let rest = &terms[order - 1] - later.map(|(c, a)| c * a).sum::<Rational>();
            terms.insert(0, rest / &signature[order - 1]);
        }
        let sequence = RationalRecurrence::new(signature, init).unwrap();
        Self {
            sequence,
            first: -(below as i64),
            terms,
        }
    }

    /// Many coefficients are zero or whole, so that slopes are fractions. Some denominators have
    /// no small factor. With a `large` one the scale is long after a few terms.
    fn random(rng: &mut fastrand::Rng, large: i64, reach: usize) -> Self {
        let bottoms = [1, 1, 1, 2, 2, 3, 4, 6, 10, large, large * 4099];
        let order = rng.usize(1..5);
        let extra = usize::from(rng.u8(..5) == 0);
        let mut value = |_| {
            q(
                rng.i64(-4..=4) * rng.i64(0..4).min(1),
                bottoms[rng.usize(..bottoms.len())],
            )
        };
        let signature = Vec::from_iter((0..order).map(&mut value));
        Self::new(
            &signature,
            &Vec::from_iter((0..order + extra).map(value)),
            reach,
        )
    }

    fn range(&self, rng: &mut fastrand::Rng) -> (i64, i64, &[Rational]) {
        let [a, b] = [(); 2].map(|()| rng.usize(..self.terms.len()));
        let (a, b) = (
            a.min(b),
            a.max(b).min([a.min(b) + 3, usize::MAX][rng.usize(..2)]),
        );
        (
            self.first + a as i64,
            self.first + b as i64,
            &self.terms[a..=b],
        )
    }
}

/// Σ factor·rootⁿ.
fn powers(parts: &[(Rational, Rational)]) -> (Vec<Rational>, Vec<Rational>) {
    let mut denominator = vec![Rational::one()];
    for (_, root) in parts {
        denominator.push(Rational::zero());
        for i in (1..denominator.len()).rev() {
            denominator[i] = &denominator[i] - root * &denominator[i - 1];
        }
    }
    let term = |n| {
        parts
            .iter()
            .map(|(factor, root)| factor * root.pow(n))
            .sum()
    };
    let signature = denominator[1..].iter().map(|c| -c).collect();
    (signature, (0..parts.len() as i32).map(term).collect())
}

fn sum_of_powers(parts: &[(Rational, Rational)]) -> RationalRecurrence {
    let (signature, init) = powers(parts);
    RationalRecurrence::new(signature, init).unwrap()
}

fn residue(value: &Rational, modulus: u64) -> Result<BigUint, ErrorKind> {
    let modulus = BigInt::from(modulus);
    let inverse = value.denom().modinv(&modulus).ok_or(ErrorKind::NoAnswer)?;
    Ok((value.numer() * inverse).mod_floor(&modulus).into_parts().1)
}

fn places(value: &Rational, count: usize) -> String {
    let rounded = (value * BigInt::from(10).pow(count as u32))
        .round()
        .to_integer();
    let digits = format!("{:0>1$}", rounded.magnitude().to_string(), count + 1);
    let (whole, rest) = digits.split_at(digits.len() - count);
    let sign = if rounded.is_negative() { "-" } else { "" };
    format!("{sign}{whole}{}{rest}", if count > 0 { "." } else { "" })
}

fn kind<T>(outcome: Result<T>) -> Result<T, ErrorKind> {
    outcome.map_err(|error| error.kind())
}

fn assert_all_answers(rng: &mut fastrand::Rng, sample: &Sample) {
    let (a, b, terms) = sample.range(rng);
    let (sequence, sum) = (&sample.sequence, terms.iter().sum::<Rational>());
    let last = &terms[terms.len() - 1];
    let context = format!(
        "{:?} from {}, at {a}..={b}",
        &sample.terms[..6],
        sample.first
    );
    assert_eq!(sequence.term(b).unwrap(), Fraction::from(last), "{context}");
    assert_eq!(
        sequence.sum(a..=b).unwrap(),
        Fraction::from(&sum),
        "{context}"
    );
    let binary = AnySequence::from(sequence.clone()).terms_rational(a..=b);
    let binary = binary.unwrap().map(|term| term.unwrap().into_raw());
    assert!(
        binary.eq(terms.iter().cloned().map(Rational::into_raw)),
        "{context}"
    );
    let all: Result<Vec<_>> = sequence.terms(a..=b).unwrap().collect();
    assert_eq!(
        all.unwrap(),
        Vec::from_iter(terms.iter().map(Fraction::from)),
        "{context}"
    );

    for modulus in [1, 4, 9, 35, 4099, 1_000_000_007] {
        let residues = sequence.modulo(modulus).unwrap();
        assert_eq!(
            kind(residues.term(b)),
            residue(last, modulus),
            "{context} {modulus}"
        );
        assert_eq!(
            kind(residues.sum(a..=b)),
            residue(&sum, modulus),
            "{context} {modulus}"
        );
        let mut expected = Vec::from_iter(terms.iter().map(|term| residue(term, modulus)));
        expected.truncate(
            expected
                .iter()
                .position(Result::is_err)
                .map_or(usize::MAX, |at| at + 1),
        );
        let found = residues.terms(a..=b).map(|all| all.map(kind).collect());
        assert_eq!(
            found.unwrap_or_else(|error| vec![Err(error.kind())]),
            expected,
            "{context} {modulus}"
        );
    }

    let count = [0, 1, 3, 18, 40][rng.usize(..5)];
    assert_eq!(
        sequence.places_of_term(b, count).unwrap(),
        places(last, count),
        "{context}"
    );
    assert_eq!(
        sequence.places_of_sum(a..=b, count).unwrap(),
        places(&sum, count),
        "{context}"
    );
    let all: Result<Vec<_>> = sequence.places_of_terms(a..=b, count).unwrap().collect();
    assert_eq!(
        all.unwrap(),
        Vec::from_iter(terms.iter().map(|term| places(term, count))),
        "{context}"
    );

    for (digits, value) in [
        (sequence.digits_of_term(b), last),
        (sequence.digits_of_sum(a..=b), &sum),
    ] {
        let expected = value
            .is_integer()
            .then(|| value.to_string())
            .ok_or(ErrorKind::NoAnswer);
        assert_eq!(
            kind(digits.and_then(|digits| digits.first(100_000))),
            expected,
            "{context}"
        );
    }
}

#[test]
fn every_answer_and_method_matches_plain_iteration() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..test_size(150) {
        let mut sample = Sample::random(&mut rng, 4111, 24);
        let method = [Method::Auto, Method::Dp, Method::Matrix][round % 3];
        sample.sequence = sample.sequence.with_method(method);
        if round % 5 == 0 {
            sample.sequence = sample.sequence.with_verification();
        }
        assert_all_answers(&mut rng, &sample);
    }
}

#[test]
fn long_scales_match_plain_iteration() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..test_size(25) {
        let sample = Sample::random(&mut rng, 1_000_003 * 1_000_033 * 1009, 80);
        assert_all_answers(&mut rng, &sample);
    }
    // A slope of 1/3, roots that cancel at odd indices, and a root that is not there.
    let tiny = Rational::new(BigInt::one(), BigInt::from(6).pow(70));
    let one = Rational::one;
    for (signature, init) in [
        (
            vec![one(), q(0, 1), tiny.clone()],
            vec![one(), q(1, 5), q(-2, 1)],
        ),
        powers(&[(one(), tiny.clone()), (one(), -&tiny), (q(1, 2), q(3, 1))]),
        powers(&[
            (q(0, 1), tiny.clone()),
            (q(1, 2), one()),
            (q(1, 2), q(-3, 1)),
        ]),
    ] {
        let sample = Sample::new(&signature, &init, 60);
        (0..4).for_each(|_| assert_all_answers(&mut rng, &sample));
    }
}

#[test]
fn a_series_and_a_matrix_match_plain_iteration() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..test_size(30) {
        let mut values =
            |count| Vec::from_iter((0..count).map(|_| q(rng.i64(-3..4), rng.i64(1..5))));
        let (top, mut bottom, entries, left, mut state) =
            (values(4), values(3), values(9), values(3), values(3));
        bottom[0] += q(1, 7);
        let matrix = Matrix::from_entries(3, entries.clone());
        let walks = RationalRecurrence::from_matrix(matrix, &left, &state).unwrap();
        let (mut coefficients, mut weights) = (Vec::<Rational>::new(), Vec::new());
        let dot =
            |a: &[Rational], b: &[Rational]| a.iter().zip(b).map(|(a, b)| a * b).sum::<Rational>();
        for n in 0..20 {
            let earlier: Rational = bottom[1..]
                .iter()
                .zip(coefficients.iter().rev())
                .map(|(c, a)| c * a)
                .sum();
            coefficients.push((top.get(n).cloned().unwrap_or_default() - earlier) / &bottom[0]);
            weights.push(dot(&left, &state));
            state = entries.chunks(3).map(|row| dot(row, &state)).collect();
        }
        let series = RationalRecurrence::from_gf(top, bottom).unwrap();
        for (sequence, terms) in [(series, coefficients), (walks, weights)] {
            let sequence = sequence.with_method([Method::Auto, Method::Matrix][rng.usize(..2)]);
            assert_all_answers(
                &mut rng,
                &Sample {
                    sequence,
                    first: 0,
                    terms,
                },
            );
        }
    }
}

#[test]
fn the_ratio_is_the_least() {
    let ratio = |signature: &[Rational]| {
        let sequence = RationalRecurrence::new(signature, signature).unwrap();
        sequence.scaled().1.ratio.clone()
    };
    assert_eq!(ratio(&[q(1, 2), q(1, 4), q(1, 8)]), 2.into());
    assert_eq!(ratio(&[q(1, 3), q(0, 1), q(1, 16)]), 12.into());
    let (p, r) = (1_000_003, 1_000_033);
    assert_eq!(ratio(&[q(1, p), q(1, p * p * r)]), (p * r).into());
}

#[test]
fn what_cancels_for_good_is_answered_at_any_index() {
    let text = |outcome: Result<Fraction>| outcome.unwrap().to_string();
    let constant = RationalRecurrence::new([(3, 2), (-1, 2)], [(1, 3), (1, 3)]).unwrap();
    assert_eq!(text(constant.term(FAR)), "1/3");
    assert_eq!(text(constant.sum(1..=3 * FAR)), FAR.to_string());
    assert_eq!(constant.term_mod(FAR, 4).unwrap(), 3u8.into());
    assert_eq!(
        constant.modulo(4).unwrap().period().unwrap().length(),
        &BigUint::one()
    );

    let odd = sum_of_powers(&[(q(1, 1), q(1, 2)), (q(1, 1), q(-1, 2)), (q(5, 1), q(1, 1))]);
    assert_eq!(text(odd.term(FAR + 1)), "5");
    assert_eq!(odd.term_mod(FAR + 1, 4).unwrap(), 1u8.into());
    assert_eq!(kind(odd.term(FAR)), Err(ErrorKind::MemoryLimit));
    assert_eq!(kind(odd.term_mod(FAR, 4)), Err(ErrorKind::NoAnswer));
    assert_eq!(
        kind(odd.modulo(6).unwrap().sum(3..FAR)),
        Err(ErrorKind::NoAnswer)
    );
    assert_eq!(
        kind(odd.modulo(6).unwrap().period()),
        Err(ErrorKind::NoAnswer)
    );

    let halves = RationalRecurrence::new([1, 1], [(0, 1), (1, 2)]).unwrap();
    let digits = halves.digits_of_term(3 * FAR).unwrap();
    let whole = Recurrence::new([4, 1], [0, 1])
        .unwrap()
        .digits_of_term(FAR)
        .unwrap();
    assert_eq!(digits.first(20).unwrap(), whole.first(20).unwrap());
    assert_eq!(digits.last(20).unwrap(), whole.last(20).unwrap());
    assert_eq!(
        kind(halves.digits_of_term(FAR)).err(),
        Some(ErrorKind::NoAnswer)
    );
}

#[test]
fn periods_match_the_residues() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..40 {
        let (sample, modulus) = (Sample::random(&mut rng, 11, 12), [2, 3, 7][rng.usize(..3)]);
        let residues = sample.sequence.modulo(modulus).unwrap();
        let all: Result<Vec<_>> = residues.terms(0..5000).and_then(Iterator::collect);
        let period = kind(residues.period())
            .map(|period| (period.preperiod() as usize, period.length().clone()));
        let expected = kind(all).map(|all| {
            let length = (1..)
                .find(|&length| all[10..20] == all[10 + length..20 + length])
                .unwrap();
            let start = (0..)
                .find(|&at| all[at..20] == all[at + length..20 + length])
                .unwrap();
            (start, length.into())
        });
        assert_eq!(period, expected, "{:?}", sample.terms);
    }
}

/// What the intervals give, which may not use the exact value.
fn proven(sequence: &RationalRecurrence, position: usize, count: usize) -> String {
    let (integers, scale): (_, &Scale) = sequence.scaled();
    let term = ScaledTerm::at(integers.sequence(), scale, &position.into()).unwrap();
    let rounded = Proof::new(vec![term], &|_| Ok(None)).rounded(Places(count));
    Places(count).text(&rounded.unwrap())
}

#[test]
fn intervals_round_as_the_exact_value_does() {
    let mut rng = fastrand::Rng::with_seed(5);
    for round in 0..150 {
        let mut sequence = Sample::random(&mut rng, 7, 6).sequence;
        if round % 2 == 0 {
            // A limit that is a tie, or two of them in turn, and something that fades.
            let mut part = |bottom, root| (q(rng.i64(-9..9), bottom), root);
            let parts = [
                part(4, q(1, 1)),
                part(2, q(-1, 1)),
                part(1, q(-2, 3)),
                part(3, q(1, 5)),
            ];
            sequence = sum_of_powers(&parts);
        }
        let position = [rng.usize(..30), rng.usize(3000..3100)][rng.usize(..2)];
        let count = [0, 1, 1, 2, 30, 2100][rng.usize(..6)];
        let exact = sequence.term(position).unwrap();
        assert_eq!(
            proven(&sequence, position, count),
            exact.places(count).unwrap(),
            "round {round}"
        );
    }
}

#[test]
fn limits_that_are_ties_round_by_the_side_they_come_from() {
    for n in [BigInt::from(FAR), BigInt::from(10).pow(100)] {
        let rounded = |sequence: &RationalRecurrence, count| {
            let all = sequence.places_of_terms(n.clone()..&n + 4, count).unwrap();
            all.collect::<Result<Vec<_>>>().unwrap().join(" ")
        };
        let swings = sum_of_powers(&[(q(-1, 8), q(1, 1)), (q(1, 1), q(-1, 3))]);
        assert_eq!(rounded(&swings, 2), "-0.12 -0.13 -0.12 -0.13");
        assert_eq!(rounded(&swings.clone().with_verification(), 0), "0 0 0 0");
        // 1/2, 3/2, −1/2, −3/2 in turn, and 3⁻ⁿ.
        let top = [q(3, 2), q(4, 3), q(1, 2), q(-1, 6)];
        let cycle = RationalRecurrence::from_gf(top, [q(1, 1), q(-1, 3), q(1, 1), q(-1, 3)]);
        let cycle = cycle.unwrap();
        let near = cycle
            .places_of_terms(400..404, 0)
            .unwrap()
            .collect::<Result<Vec<_>>>();
        assert_eq!(rounded(&cycle, 0), near.unwrap().join(" "));

        let quarters = sum_of_powers(&[(q(1, 2), q(1, 2))]);
        assert_eq!(
            quarters.places_of_sum(BigInt::one()..n.clone(), 0).unwrap(),
            "0"
        );
        let steady = sum_of_powers(&[(q(1, 2), q(1, 1)), (q(-1, 1), q(1, 3))]);
        let sum = steady
            .places_of_sum(BigInt::from(FAR / 2)..=n.clone(), 0)
            .unwrap();
        assert_eq!(sum, ((&n - FAR / 2) / 2u8).to_string());
    }
}

#[test]
fn a_range_of_places_steps_in_balls() {
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..8 {
        let sequence = Sample::random(&mut rng, 1_000_003, 6).sequence;
        let texts = sequence.places_of_terms(300..900, 9).unwrap();
        for (text, term) in texts.zip(sequence.terms(300..).unwrap()) {
            assert_eq!(text.unwrap(), term.unwrap().places(9).unwrap());
        }
    }
}

#[test]
fn bad_input_and_oversized_answers_are_told_apart() {
    let error = |outcome: Result<RationalRecurrence>| outcome.unwrap_err().kind();
    assert_eq!(
        error(RationalRecurrence::new([(1, 0)], [1])),
        ErrorKind::BadInput
    );
    assert_eq!(
        error(RationalRecurrence::new([(1, 2), (1, 2)], [1])),
        ErrorKind::BadInput
    );
    assert_eq!(
        error(RationalRecurrence::from_gf([(1, 2)], [0, 2])),
        ErrorKind::BadInput
    );
    assert_eq!(
        error(RationalRecurrence::from_gf([(1, 2)], [0])),
        ErrorKind::BadInput
    );

    let growing = RationalRecurrence::new([(3, 2)], [1]).unwrap();
    assert_eq!(
        kind(growing.places_of_term(FAR, 2)),
        Err(ErrorKind::MemoryLimit)
    );
    assert_eq!(
        kind(growing.places_of_term(1, FAR)),
        Err(ErrorKind::MemoryLimit)
    );
    assert_eq!(
        kind(growing.places_of_term(1, -1)),
        Err(ErrorKind::BadInput)
    );
    assert_eq!(growing.places_of_term(-(FAR as i64), 2).unwrap(), "0.00");
    let small = Budget::new().with_max_memory(1 << 20);
    assert_eq!(
        kind(small.run(|| growing.term(100_000_000))),
        Err(ErrorKind::MemoryLimit)
    );
    let late = RationalRecurrence::new([(1, 2)], [3, 1]).unwrap();
    assert_eq!(kind(late.term(-1)), Err(ErrorKind::NoAnswer));
}
