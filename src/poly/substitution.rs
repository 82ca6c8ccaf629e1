//! A polynomial over the integers at another argument: a number, c·x, c + x or a root of x.

use std::collections::VecDeque;

use num_bigint::BigInt;
use num_traits::{One, Zero};

use crate::ring::power::element_power;
use crate::ring::{Integers, Ring, Semiring};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// a(`n`), by Horner's rule in place, for the oracles and for loops over n. A ring's products
/// allocate, which measured 1.2 to 1.35 times as slow.
pub(crate) fn evaluate(a: &[BigInt], n: &BigInt) -> BigInt {
    a.iter()
        .rev()
        .fold(BigInt::ZERO, |high, low| high * n + low)
}

/// a(`x`) in `ring`, by Horner's rule, which passes a run of zeros in one power.
pub(crate) fn evaluate_in<R: Ring>(ring: &R, a: &[BigInt], x: &R::Element) -> Result<R::Element> {
    let (mut sum, mut reached) = (ring.zero(), a.len());
    let falling = a.iter().enumerate().rev();
    for (k, c) in falling.filter(|(k, c)| *k == 0 || !c.is_zero()) {
        sum = match reached - k {
            1 => ring.mul(&sum, x),
            gap => ring.mul(&sum, &element_power(ring, x, &gap.into())?),
        };
        ring.add_assign(&mut sum, &ring.embed(c));
        reached = k;
    }
    Ok(sum)
}

/// a(`distance` + x), by Taylor's shift in d²/2 products.
pub(crate) fn shifted(a: &[BigInt], distance: &BigInt) -> Vec<BigInt> {
    let mut result = a.to_vec();
    for lowest in (0..result.len()).take_while(|_| !distance.is_zero()) {
        for i in (lowest + 1..result.len()).rev() {
            let product = &result[i] * distance;
            result[i - 1] += product;
        }
    }
    result
}

/// a(`factor`·x) in `ring`.
pub(crate) fn dilated<R: Ring>(ring: &R, a: &[BigInt], factor: &R::Element) -> Vec<R::Element> {
    let powers = std::iter::successors(Some(ring.one()), |power| Some(ring.mul(power, factor)));
    let scaled = |(c, power)| ring.mul(&ring.embed(c), &power);
    a.iter().zip(powers).map(scaled).collect()
}

/// ∏(1 − αᵏx) for `q` = ∏(1 − αx) and the `power` k. The series x·q′/q holds the negated power sums
/// of the α, and Newton's identities give a polynomial back from every k-th.
pub(crate) fn with_roots_raised(q: &[BigInt], power: usize) -> Result<Vec<BigInt>> {
    let (degree, mut recent) = (q.len() - 1, VecDeque::new());
    let (mut sums, mut raised) = (Vec::new(), vec![BigInt::one()]);
    let lags = Vec::from_iter((1..=degree).filter(|&lag| !q[lag].is_zero()));
    for j in 1..=power * degree {
        let pairs = lags
            .iter()
            .map_while(|&lag| Some((&q[lag], recent.get(lag - 1)?)));
        let earlier = Integers.dot(pairs);
        recent.push_front(q.get(j).map_or(BigInt::ZERO, |c| c * j) - earlier);
        recent.truncate(degree);
        if j.is_multiple_of(power) {
            progress::checkpoint()?;
            sums.push(recent[0].clone());
            raised.push(Integers.dot(sums.iter().zip(raised.iter().rev())) / sums.len());
        }
    }
    Ok(raised)
}
