use num_bigint::{BigInt, BigUint};

use super::{Denominator, Fraction, IntoRational, Places, Rational};
use crate::ring::Integers;
use crate::ring::{Balls, Ring, Semiring};

#[test]
fn short_and_long_common_factors_cancel() {
    let mut rng = fastrand::Rng::with_seed(1);
    let large = BigInt::from(u64::MAX) * 11u8 + 2u8;
    let factors = [2.into(), 3.into(), 5.into(), 1009.into(), large];
    for reach in [3, 70, 400].repeat(40) {
        let mut product = |reach| -> BigInt {
            let power = |factor: &BigInt| factor.pow(rng.u32(..reach) * rng.u32(..2));
            factors.iter().map(power).product()
        };
        let (divisor, ratio, common) = (product(4), product(3), product(reach));
        let (exponent, numerator) = (rng.u32(..reach), common * rng.i64(-99..99));
        let expected = (numerator.clone(), &divisor * ratio.pow(exponent)).into_rational();
        let powers = [(divisor, BigUint::from(1u8)), (ratio, exponent.into())];
        let (denominator, expected) = (Denominator::new(&powers).unwrap(), expected.unwrap());
        let found = denominator.fraction((&numerator).into());
        assert_eq!(found.unwrap(), Fraction::from(&expected));
        let binary = denominator.converted(Integers).unwrap();
        let parts = binary.into_parts(Integers, numerator).unwrap();
        assert_eq!(expected.into_raw(), parts.into());
    }
}

#[test]
fn places_round_ties_away_from_zero_and_drop_the_sign_of_zero() {
    for (text, count, expected) in [
        ("1/8", 2, "0.13"),
        ("-1/8", 2, "-0.13"),
        ("-1/2", 0, "-1"),
        ("-1/3", 0, "0"),
        ("-1/300", 2, "0.00"),
        ("-19999/2000", 3, "-10.000"),
        ("7", 18, "7.000000000000000000"),
        ("2/3", 19, "0.6666666666666666667"),
    ] {
        let value: Fraction = text.parse().unwrap();
        assert_eq!(value.places(count).unwrap(), expected);
        let (ring, value) = (Balls::new(60), Rational::from(value));
        let inverse = ring.reciprocal(value.denom().magnitude());
        let enclosed = Places(count).of_ball(&ring.mul(&ring.embed(value.numer()), &inverse));
        let is_tie = (value * BigInt::from(10).pow(count as u32)).denom() == &2.into();
        assert_eq!(enclosed.as_deref(), (!is_tie).then_some(expected), "{text}");
    }
}

#[test]
fn fractions_parse_print_and_compare() {
    let parse = |text: &str| text.parse::<Fraction>().ok();
    assert_eq!(parse("6/-4").unwrap().to_string(), "-3/2");
    assert_eq!(
        format!("{:>5}|{:+}", parse("-1/2").unwrap(), parse("1/3").unwrap()),
        " -1/2|+1/3"
    );
    assert_eq!(parse("0/5"), Some(Fraction::default()));
    assert!(
        ["1/0", "1/", "/2", "1/2/3", "0.5"]
            .map(parse)
            .iter()
            .all(Option::is_none)
    );
    assert!(
        ["-1", "-2/3", "0", "3/5", "2/3", "1"]
            .map(parse)
            .is_sorted_by(|a, b| a < b)
    );
}

#[test]
fn a_long_list_of_residues_can_be_cancelled_at_each() {
    crate::ring::tests::assert_polls(|| Fraction::from(3).modulo(7));
}
