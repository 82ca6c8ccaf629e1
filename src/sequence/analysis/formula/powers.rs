//! Finds a power of an irrational root α in its coefficient, so that α²·αⁿ is written αⁿ⁺².

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::scaling::{fraction, size, split_content};
use super::summand::RootSum;
use super::term::MAX_SHIFT;
use crate::integer::norms::height;
use crate::integer::rational::Rational;
use crate::poly;
use crate::ring::Integers;

/// The powers that are tried on each side, past the degree.
const REACH: i32 = 6;
/// Longer coefficients and higher degrees are written as they are.
const MAX_BITS: u64 = 128;
const MAX_DEGREE: usize = 64;

/// (u + v·√d)/`below` as αʲ·(u′ + v′·√d)/below′, for α = (a + b·√d)/q with `root` \[a, b, q\].
/// j makes u′ or v′ zero if it can, and else it may be the `origin`.
pub(super) fn of_quadratic(
    weights: &[Vec<BigInt>; 2],
    below: &BigInt,
    root: &[BigInt],
    d: &BigInt,
    origin: &BigInt,
) -> Option<(i32, [Vec<BigInt>; 2], BigInt)> {
    let all = [
        &weights[0][..],
        &weights[1],
        root,
        &[below.clone(), d.clone()],
    ]
    .concat();
    if weights.iter().any(|weight| weight.len() > 1) || height(&all) > MAX_BITS {
        return None;
    }
    let (a, b, q) = (&root[0], &root[1], &root[2]);
    let (power, inverse) = (root.to_vec(), vec![a * q, -b * q, a * a - b * b * d]);
    let over_power = |j: i32| {
        let [u, v] = [0, 1].map(|i| weights[i].first().cloned().unwrap_or_default());
        let by = if j < 0 { &power } else { &inverse };
        let (u, v, below) = (0..j.abs()).fold((u, v, below.clone()), |(u, v, below), _| {
            (
                &u * &by[0] + &v * &by[1] * d,
                u * &by[1] + v * &by[0],
                below * &by[2],
            )
        });
        (j, [fraction(&u, &below), fraction(&v, &below)])
    };
    let near = origin
        .to_i32()
        .filter(|j| (-MAX_SHIFT..=MAX_SHIFT).contains(j));
    let tried = near.into_iter().chain(-REACH..=REACH).map(over_power);
    let is_pure = |weight: &[Rational; 2]| weight.iter().any(Rational::is_zero);
    let fit = tried.filter(|(j, weight)| is_pure(weight) || *j == 0 || Some(*j) == near);
    let (j, weight) = fit.min_by_key(|(j, weight)| match is_pure(weight) {
        true => (false, j.abs_diff(near.unwrap_or(0)).into()),
        false => (true, weight.iter().map(size).sum::<u64>()),
    })?;
    let below = weight[0].denom().lcm(weight[1].denom());
    let weights = weight.map(|c| poly::trimmed(&Integers, vec![(c * &below).to_integer()]));
    Some((j, weights, below))
}

/// The numerators of a `sum` as c·αʲ times others: j, those, and c.
pub(super) fn of_root(sum: &RootSum) -> (i32, Vec<Vec<BigInt>>, Rational) {
    if let Some((shift, factor)) = monomial(sum) {
        return (shift, vec![vec![BigInt::one()]], factor);
    }
    let zeros = sum
        .numerators
        .iter()
        .map(|a| poly::valuation(a))
        .min()
        .unwrap_or(0);
    let rest = sum.numerators.iter().map(|a| a[zeros..].to_vec());
    (zeros as i32, rest.collect(), Rational::one())
}

/// The j and c for which the one numerator is c·αʲ.
fn monomial(sum: &RootSum) -> Option<(i32, Rational)> {
    let (f, [numerator]) = (&sum.polynomial, &sum.numerators[..]) else {
        return None;
    };
    if numerator.len() > MAX_DEGREE || height(f).max(height(numerator)) > MAX_BITS {
        return None;
    }
    let times_root = |a: &mut Vec<BigInt>| {
        a.insert(0, BigInt::ZERO);
        let excess = poly::scale(&Integers, f, &a[f.len() - 1]);
        poly::sub_assign(&Integers, a, &excess);
        a.pop();
    };
    let split = |a: &[BigInt]| split_content(a, a.iter().find(|c| !c.is_zero()));
    let (content, direction) = split(numerator);
    let (mut product, mut power) = (numerator.clone(), vec![BigInt::ZERO; numerator.len()]);
    power[0] = BigInt::one();
    for j in 0..=numerator.len() as i32 + REACH {
        let (own, own_direction) = split(&power);
        if own_direction == direction {
            return Some((j, fraction(&content, &own)));
        }
        if product[1..].iter().all(BigInt::is_zero) {
            return Some((-j, product.swap_remove(0).into()));
        }
        times_root(&mut power);
        times_root(&mut product);
    }
    None
}
