mod evaluate;
mod fractions;

use num_bigint::BigInt;

use super::Notation;
use super::closed_form::{NEAR_ZERO, Tail};
use super::root_sum::{ADJUGATE_DEGREE, SMALL_DEGREE};
use super::roots::MAX_FACTORED_DEGREE;
use crate::parse::Input;
use crate::poly::cyclotomic;
use crate::poly::samples::{integers, product, random};
use crate::ring::tests::test_size;
use crate::runtime::fuel::Fuel;
use crate::sequence::source::Scope;
use crate::{ErrorKind, Recurrence, poly};

fn of(signature: &[i64], init: &[i64], offset: i64) -> super::Formula {
    let sequence = Recurrence::new(integers(signature), integers(init)).unwrap();
    sequence.with_offset(offset).formula().unwrap()
}

fn terms(sequence: &Recurrence, count: usize) -> Vec<BigInt> {
    let oracle = sequence.sequence().source.naive(Scope::default()).unwrap();
    oracle.take(count).collect()
}

/// Repeated factors of every kind, a preperiod at times, and offsets around [`NEAR_ZERO`].
fn random_sequence(rng: &mut fastrand::Rng) -> Recurrence {
    let mut monic = integers(&[1]);
    for _ in 0..rng.usize(0..4) {
        let degree = [1, 1, 2, ADJUGATE_DEGREE, SMALL_DEGREE][rng.usize(0..5)] + rng.usize(0..2);
        let factor = match rng.u8(0..5) {
            0 | 1 => cyclotomic::polynomial(rng.usize(1..20)).unwrap(),
            2 => integers(&[[-1, -1, 1], [1, -3, 1], [-1, 4, 1]][rng.usize(0..3)]),
            _ => [random(rng, degree - 1, 2), integers(&[1])].concat(),
        };
        for _ in 0..rng.usize(1..=3) {
            monic = product(&[&monic, &factor]);
        }
    }
    let signature = poly::reversed(&monic).into_iter().skip(1).map(|c| -c);
    let length = monic.len() - 1 + rng.usize(0..3);
    let sequence = Recurrence::new(signature, (0..length).map(|_| rng.i64(-5..=5))).unwrap();
    sequence.with_offset(rng.i64(-2..=NEAR_ZERO as i64 + 2))
}

#[test]
fn random_formulas_reproduce_their_terms() {
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..test_size(150) {
        let sequence = random_sequence(&mut rng);
        let formula = sequence.formula().unwrap();
        let count = 3 * formula.order() + 40;
        let expected = terms(&sequence, count);
        let again = Recurrence::new(formula.signature().to_vec(), formula.init().to_vec()).unwrap();
        assert_eq!(terms(&again, count), expected);

        let powers = formula
            .factors()
            .unwrap()
            .iter()
            .flat_map(|(f, e)| vec![&f[..]; *e]);
        let characteristic = formula
            .analysis
            .series
            .characteristic(&crate::ring::Integers);
        assert_eq!(product(&powers.collect::<Vec<_>>()), characteristic);

        if *sequence.offset() >= BigInt::ZERO {
            let (text, offset) = (
                formula.generating_function(Notation::Plain),
                sequence.offset(),
            );
            let read = Input::from(text.as_str())
                .generating_function(Some(offset.clone()))
                .unwrap();
            assert_eq!(terms(&read, count), expected, "{text}");
        }

        let form = formula.closed_form().unwrap();
        let steps = |to: &BigInt, from: &BigInt| usize::try_from(to - from).unwrap();
        let (preperiod, shift) = (
            steps(&form.start, sequence.offset()),
            steps(&form.start, &form.origin),
        );
        assert!(preperiod <= formula.order());
        for summands in std::iter::once(&form.summands).chain(&form.golden) {
            let common: BigInt = summands
                .iter()
                .map(|summand| &summand.denominator)
                .product();
            let values = summands.iter().map(|summand| {
                let values = summand.values(shift + count).unwrap();
                poly::scale(
                    &crate::ring::Integers,
                    &values,
                    &(&common / &summand.denominator),
                )
            });
            let values: Vec<_> = values.collect();
            for (term, m) in expected[preperiod..].iter().zip(shift..) {
                assert_eq!(values.iter().map(|v| &v[m]).sum::<BigInt>(), term * &common);
            }
        }
    }
}

#[test]
fn the_proof_catches_a_fault_in_either_form() {
    let check = |form: &super::ClosedForm, denominator: &[i64], terms: &[i64]| {
        let (denominator, terms) = (integers(denominator), integers(terms));
        let tail = Tail {
            start: BigInt::ZERO,
            denominator: &denominator,
            init: &terms[..denominator.len() - 1],
            scale: Default::default(),
            bits_per_term: 1.0,
        };
        let oracle = |count| Ok(terms[..count].to_vec());
        let checked = form.check(&tail, oracle, &mut Fuel::new("a test", 8.0));
        checked.map_err(|error| error.kind())
    };
    let fibonacci = [0, 1, 1, 2, 3, 5];
    let form = of(&[1, 1], &[0, 1], 0).closed_form().unwrap().clone();
    assert_eq!(check(&form, &[1, -1, -1], &fibonacci), Ok(()));
    let mut faulty = [form.clone(), form];
    faulty[0].summands[0].denominator += 1;
    faulty[1].golden.as_mut().unwrap()[0].denominator += 1;
    for form in &faulty {
        assert_eq!(
            check(form, &[1, -1, -1], &fibonacci),
            Err(ErrorKind::CheckFailed)
        );
    }
    // This cubic agrees with 2ⁿ on four terms, and the check looks at five.
    let cubic = of(&[4, -6, 4, -1], &[1, 2, 4, 8], 0);
    let checked = check(
        cubic.closed_form().unwrap(),
        &[1, -2],
        &[1, 2, 4, 8, 16, 32],
    );
    assert_eq!(checked, Err(ErrorKind::CheckFailed));
}

#[test]
fn each_kind_of_root_is_written_for_sympy() {
    let written = |signature, init, offset| {
        of(signature, init, offset)
            .closed_form()
            .unwrap()
            .to_string()
    };
    assert_eq!(written(&[1, 1], &[0, 0], 0), "0");
    assert_eq!(written(&[3, -3, 1], &[1, 3, 6], 1), "n*(n + 1)/2");
    assert_eq!(written(&[-2], &[3], -5), "3*(-2)^(n + 5)");
    assert_eq!(written(&[2, -2], &[2, 2], 0), "(1 + I)^n + (1 - I)^n");
    assert_eq!(
        written(&[0, 0, 1], &[0, 5, 0], 9),
        "Piecewise((5, Eq(Mod(n, 3), 1)), (0, True))"
    );
    assert_eq!(
        written(&[0, 1, 1], &[3, 0, 2], 0),
        "RootSum(x^3 - x - 1, Lambda(x, x^n))"
    );
    let tribonacci = "RootSum(x^3 - x^2 - x - 1, Lambda(x, x^n/(3*x^2 - 2*x - 1)))";
    assert_eq!(written(&[1, 1, 1], &[0, 0, 1], 0), tribonacci);
}

#[test]
fn fibonacci_and_lucas_numbers_are_named() {
    let first = |signature, init| {
        let formula = of(signature, init, 0);
        formula
            .closed_form()
            .unwrap()
            .equations(Notation::Plain, 'n')
            .remove(0)
    };
    assert_eq!(first(&[1, 1], &[3, 9]), "a(n) = 3L(n + 1) for n >= 0");
    assert_eq!(first(&[3, -1], &[1, 2]), "a(n) = F(2n + 1) for n >= 0");
    assert_eq!(
        first(&[1, 1], &[1, 4]),
        "a(n) = F(n + 1) + 3F(n) for n >= 0"
    );
    assert_eq!(
        first(&[2, 2, -1], &[0, 1, 1]),
        "a(n) = (L(2n) - 2(-1)^n)/5 for n >= 0"
    );
}

#[test]
fn past_the_budget_the_rest_is_still_known() {
    let shifts = |order: usize| {
        let lags = [vec![0; order - 1], vec![1]].concat();
        of(&lags, &lags, 0)
    };
    let (inside, past) = (shifts(MAX_FACTORED_DEGREE), shifts(MAX_FACTORED_DEGREE + 1));
    assert_eq!(inside.factors().unwrap().len(), 20);
    assert!(inside.closed_form().is_ok());
    assert_eq!(past.closed_form().unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(past.characteristic(Notation::Plain), "x^2001 - 1");
    assert_eq!(
        past.generating_function(Notation::Plain),
        "x^2000/(1 - x^2001)"
    );
    assert_eq!(past.growth().unwrap(), "1");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
fn long_coefficients_exhaust_the_fuel_and_leave_the_growth() {
    let root = BigInt::from(10).pow(3000);
    let signature = [vec![root], vec![BigInt::from(1); 99]].concat();
    let formula = Recurrence::new(signature, 1..=100)
        .unwrap()
        .formula()
        .unwrap();
    assert_eq!(formula.closed_form().unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(formula.growth().unwrap(), "1.0000000000000000000e3000");
}

#[test]
fn the_oracle_stays_within_the_time_limit() {
    let dense = Recurrence::from_gf([1], [1; 3000]).unwrap();
    crate::ring::tests::assert_too_slow(0.01, || super::first_terms(dense.sequence(), 3000));
}
