//! Division, gcds and sums of products, against num-bigint.

use fastrand::Rng;
use num_bigint::BigInt;
use num_integer::Integer;

use super::gcd::LEHMER_LIMBS;
use super::product_sum::ProductSum;
use super::{Decimal, RADIX};

/// A number of up to `limbs` limbs, many of which are extreme.
fn draw(rng: &mut Rng, limbs: usize) -> Decimal {
    let (negative, kinds) = (rng.bool(), rng.usize(1..=4));
    let limb = |_| [RADIX - 1, rng.u64(..RADIX), 0, 1][rng.usize(..kinds)];
    Decimal::new(negative, (0..limbs).map(limb).collect())
}

#[test]
fn quotients_and_remainders_agree_with_bigint() {
    let (mut rng, sizes) = (Rng::with_seed(1), [0, 1, 2, 3, 10, 11, 12, 13, 40, 300]);
    for (k, m) in sizes.into_iter().flat_map(|k| sizes.map(|m| (k, m))) {
        for _ in 0..6 {
            let [q, b, r] = [k, m, rng.usize(..=m)].map(|len| draw(&mut rng, len).to_bigint());
            for a in [&q * &b, &q * &b + r].iter().filter(|_| b.bits() > 0) {
                let (quotient, rest) = Decimal::from(a).div_rem(&(&b).into());
                assert_eq!((quotient.to_bigint(), rest.to_bigint()), a.div_rem(&b));
            }
        }
    }
}

#[test]
fn the_half_gcd_agrees_with_the_binary_gcd() {
    let (mut rng, edge) = (Rng::with_seed(2), 4 * LEHMER_LIMBS);
    for len in [0, 1, 2, 3, 4, edge - 9, edge - 8, edge, 400].repeat(8) {
        let sizes = [
            len,
            [len, rng.usize(..=len)][rng.usize(..2)],
            rng.usize(..=len),
        ];
        let [a, b, common] = sizes.map(|len| draw(&mut rng, len).to_bigint());
        for (a, b) in [
            (&a * &common, &b * &common),
            (&a + &common, a.clone()),
            (a, b),
        ] {
            let found = Decimal::from(&a).gcd(&(&b).into(), &|_| Ok(()));
            assert_eq!(found.unwrap(), a.gcd(&b), "{a} {b}");
        }
    }
}

#[test]
fn sums_of_products_agree_with_bigint_up_to_full_columns() {
    let (mut rng, mut sum) = (Rng::with_seed(3), ProductSum::default());
    for (count, len) in [(0, 0), (3, 1), (2, 3), (2, 80), (2, 81), (170, 1), (2, 128)].repeat(20) {
        let mut pair = || [len, len + rng.usize(..3)].map(|len| draw(&mut rng, len));
        let mut pairs = vec![pair(); count];
        pairs
            .iter_mut()
            .skip(1)
            .step_by(2)
            .take(len % 2)
            .for_each(|slot| *slot = pair());
        let expected: BigInt = pairs
            .iter()
            .map(|[a, b]| a.to_bigint() * b.to_bigint())
            .sum();
        assert_eq!(sum.of(pairs.iter().map(|[a, b]| (a, b))), expected);
    }
    let mut value = Decimal::from(7);
    for word in [
        0,
        -1,
        RADIX.into(),
        i128::from(RADIX).pow(2),
        i128::MIN,
        i128::MAX,
    ] {
        value.assign(word);
        assert_eq!(value, Decimal::from(word));
    }
}
