use num_traits::{Signed, Zero};

use super::*;
use crate::poly::samples::{integers, iterate};
use crate::ring::tests::{assert_withheld, test_size};
use crate::{ErrorKind, Recurrence};

fn scale(divisor: i64, ratio: i64) -> Scale {
    let (divisor, ratio) = (divisor.into(), ratio.into());
    Scale { divisor, ratio }
}

fn reach(signature: &[i64], init: &[i64], scale: &Scale, bound: &Rational) -> Result<BigInt> {
    let sequence = Recurrence::new(signature, init).unwrap();
    first_index(sequence.checked(), scale, bound)
}

fn ten_to(exponent: u32) -> BigInt {
    BigInt::from(10).pow(exponent)
}

#[test]
fn steps_and_leaps_agree_with_plain_fractions() {
    const COUNT: usize = 150;
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut found, mut never) = (0, 0);
    for _ in 0..test_size(300) {
        let (order, scale) = (rng.usize(1..5), scale(rng.i64(1..4), rng.i64(1..4)));
        let [signature, init] =
            [(); 2].map(|()| Vec::from_iter((0..order).map(|_| rng.i64(-3..4))));
        let b = iterate(&integers(&signature), integers(&init), COUNT);
        let size = |n: usize| Rational::new(b[n].abs(), &scale.divisor * scale.ratio.pow(n as u32));
        let mut bound = size(rng.usize(1..COUNT));
        if bound.is_zero() || rng.bool() {
            bound += Rational::new(1.into(), ten_to(rng.u32(..40)));
        }
        let expected = (0..COUNT).find(|&n| size(n) >= bound);

        let sequence = Recurrence::new(&signature, &init).unwrap();
        let (checked, scale, bound) = (sequence.checked(), &scale, &bound);
        let minimal = checked.sequence.minimal().unwrap();
        if let Some(expected) = expected {
            assert_eq!(first_index(checked, scale, bound).unwrap(), expected.into());
        }
        if expected.is_some_and(|n| n <= minimal.preperiod()) {
            continue;
        }
        let plan = Cut::new(minimal, &scale.ratio).unwrap();
        let reach = Reach {
            checked,
            scale,
            bound,
        };
        let classes = Classes::new(&plan, checked, scale, bound).unwrap();
        let fuel = &mut Fuel::new("", 0.05);
        let horizon = classes.horizon(fuel).unwrap();
        match (reach.by_search(&classes, horizon, fuel), expected) {
            (Ok(Some(position)), Some(n)) if position == n.into() => found += 1,
            (Ok(Some(position)), None) if position >= COUNT.into() => {}
            (Ok(None), None) => never += 1,
            (Err(error), None) if error.kind() == ErrorKind::Limit => {}
            other => panic!("{signature:?} {init:?} {scale:?} {bound}: {other:?}"),
        }
    }
    assert!(
        found > test_size(50) && never > test_size(10),
        "{found} {never}"
    );
}

#[test]
fn far_indices_are_exact_at_a_tie() {
    let (squares, one) = ([3, -3, 1], Scale::default());
    for (excess, root) in [(0, ten_to(50)), (1, ten_to(50) + 1)] {
        let bound = Rational::from(ten_to(100) + excess);
        assert_eq!(reach(&squares, &[0, 1, 4], &one, &bound).unwrap(), root);
    }
    let bound = ten_to(9999).into();
    assert_eq!(reach(&[1, 1], &[0, 1], &one, &bound).unwrap(), 47847.into());
    // ⌈ln 2 / ln(1 + 10⁻⁹)⌉
    let (slow, two) = (scale(1, 1_000_000_000), Rational::from(BigInt::from(2)));
    let doubled = reach(&[1_000_000_001], &[1], &slow, &two).unwrap();
    assert_eq!(doubled, 693_147_181.into());
}

#[test]
fn a_limit_is_never_reached() {
    let one = Rational::from(BigInt::from(1));
    // 1 − 2⁻ⁿ, and 1 − (2⁻ⁿ + 4⁻ⁿ)/2.
    let cases: [(&[i64], &[i64], _); 2] = [
        (&[3, -2], &[0, 1], scale(1, 2)),
        (&[7, -14, 8], &[0, 5, 27], scale(2, 4)),
    ];
    for (signature, init, scale) in cases {
        let refusal = reach(signature, init, &scale, &one).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::NoAnswer);
    }
}

#[test]
fn a_turning_term_reaches_only_what_is_within_its_amplitude() {
    // cos(nθ) − 1 for cos θ = 3/5, which comes arbitrarily near to −2.
    let turning = |hundredths: i64| {
        let bound = Rational::new(hundredths.into(), 100.into());
        reach(&[11, -55, 125], &[0, -2, -32], &scale(1, 5), &bound)
    };
    assert_eq!(turning(199).unwrap(), 17.into());
    assert_eq!(turning(201).unwrap_err().kind(), ErrorKind::NoAnswer);
}

#[test]
fn an_index_that_is_too_early_or_too_late_is_withheld() {
    let (fibonacci, scale) = (Recurrence::new([1, 1], [0, 1]).unwrap(), &scale(1, 1));
    let (checked, bound) = (fibonacci.checked(), &Rational::from(ten_to(40)));
    let cut = Cut::new(checked.sequence.minimal().unwrap(), &scale.ratio).unwrap();
    let search = |exponent| {
        let classes = Classes::new(&cut, checked, scale, &ten_to(exponent).into()).unwrap();
        let reach = Reach {
            checked,
            scale,
            bound,
        };
        reach.by_search(&classes, None, &mut Fuel::new("a test", 1.0))
    };
    assert_eq!(search(40).unwrap(), Some(194u8.into()));
    assert_withheld(search(39));
    assert_withheld(search(41));
}
