//! The largest modulus of a root, with a proven error.
//!
//! The polynomials here are denominators D(y) = ∏(1 − αy), whose reciprocal roots α are algebraic
//! integers. So the largest |α|, the radius, is 1 or more, and fixed point holds it well.

mod graeffe;
mod positive;
mod sparse;
mod value;

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;
pub(crate) use value::{Radius, significant};

use super::bounds::{attains_cauchy_bound, deflate, terms};
use crate::runtime::error::Result;

/// Up to this degree Graeffe's method takes a second or so, however the roots lie.
const GRAEFFE_SURE_DEGREE: usize = 2_000;

impl Radius {
    /// The radius of a trimmed `denominator` by the routes whose cost grows with the number of
    /// nonzero terms, not with the degree. Nothing if none of them applies.
    pub fn of_sparse(denominator: &[BigInt]) -> Result<Option<Self>> {
        deflated(denominator, |short| match positive::radius(short)? {
            None if short.len() > GRAEFFE_SURE_DEGREE => sparse::radius(short),
            found => Ok(found),
        })
    }

    /// The radius of any trimmed `denominator`, or nothing if the proof is past its fixed budget.
    pub fn of(denominator: &[BigInt]) -> Result<Option<Self>> {
        match Self::of_sparse(denominator)? {
            None => deflated(denominator, graeffe::radius),
            found => Ok(found),
        }
    }
}

/// Applies `route` to the E with D(y) = E(yᵍ) for the largest g.
fn deflated(
    denominator: &[BigInt],
    route: fn(&[BigInt]) -> Result<Option<Radius>>,
) -> Result<Option<Radius>> {
    let Some((short, stride)) = deflate(denominator) else {
        return Ok(Some(Radius::exactly(BigUint::ZERO)));
    };
    let radius = match &short[..] {
        [_, root] => Some(Radius::exactly(root.magnitude().clone())),
        _ => route(&short)?,
    };
    // If 1 − g(y) has no stride, |g(y)| < g(|y|) off the positive axis, so its root there is alone.
    let signed = |mut radius: Radius| {
        radius.signs = match stride {
            2.. => &[],
            _ if terms(&short).all(|(_, c)| c.is_negative()) => &[1],
            _ if attains_cauchy_bound(&short) => &[-1],
            _ => radius.signs,
        };
        radius
    };
    Ok(radius.map(|radius| signed(radius.root(stride))))
}

#[cfg(test)]
mod tests {
    use num_traits::{One, ToPrimitive};

    use super::*;
    use crate::poly;
    use crate::ring::Integers;
    use crate::ring::tests::assert_too_slow;

    fn polynomial(terms: &[(usize, i64)]) -> Vec<BigInt> {
        let mut all = vec![BigInt::one()];
        for &(k, c) in terms {
            all.resize(all.len().max(k + 1), BigInt::ZERO);
            all[k] += c;
        }
        all
    }

    fn decimal(denominator: &[BigInt]) -> String {
        Radius::of(denominator).unwrap().unwrap().to_text(&1.into())
    }

    fn assert_overlap(a: &Radius, b: &Radius) {
        let gap = BigInt::from(a.value.clone()) - BigInt::from(b.value.clone());
        let relative = gap.to_f64().unwrap() / a.value.to_f64().unwrap();
        assert!(relative.abs() <= a.error + b.error, "{a:?} {b:?}");
    }

    #[test]
    fn known_radii_print_right() {
        let of = |terms: &[(usize, i64)]| decimal(&polynomial(terms));
        assert_eq!(of(&[]), "0");
        assert_eq!(of(&[(1, 48)]), "48");
        assert_eq!(of(&[(1, -1), (2, -1)]), "1.6180339887498948482");
        assert_eq!(of(&[(1, -1), (2, 2)]), "1.4142135623730950488");
        assert_eq!(of(&[(3, 2)]), "1.2599210498948731648");
        assert_eq!(of(&[(1, -1), (2, 100)]), "10.000000000000000000");
        let huge = [1.into(), 1.into(), 2 * BigInt::from(10).pow(2000)];
        assert_eq!(decimal(&huge), "1.4142135623730950488e1000");
    }

    #[test]
    fn planted_roots_may_repeat_tie_and_cluster() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..40 {
            let size = 1i64 << rng.u32(2..30);
            let (mut product, mut largest) = (polynomial(&[]), 0);
            for _ in 0..rng.usize(1..6) {
                let (re, im) = (size - rng.i64(0..3), rng.i64(0..3));
                let sign = if rng.bool() { 2 } else { -2 };
                let pair = polynomial(&[(1, sign * re), (2, re * re + im * im)]);
                for _ in 0..rng.usize(1..4) {
                    product = poly::mul(&Integers, &product, &pair).unwrap();
                }
                largest = largest.max(re * re + im * im);
            }
            let planted = Radius::exactly((largest as u64).into()).root(2);
            assert_overlap(&graeffe::radius(&product).unwrap().unwrap(), &planted);
        }
    }

    #[test]
    fn the_sparse_routes_agree_with_graeffe() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut searched = 0;
        for _ in 0..20 {
            let mut term = || (rng.usize(1..150), rng.i64(1..4));
            let [a, b, c] = [term(), term(), term()];
            let plain = polynomial(&[a, b, c].map(|(k, c)| (k, -c)));
            let found = positive::radius(&plain).unwrap().unwrap();
            assert_overlap(&found, &graeffe::radius(&plain).unwrap().unwrap());
            let mixed = polynomial(&[a, (b.0, -b.1), (151, c.1)]);
            if let Some(found) = sparse::radius(&mixed).unwrap() {
                assert_overlap(&found, &graeffe::radius(&mixed).unwrap().unwrap());
                searched += 1;
            }
        }
        assert!(searched >= 10);
    }

    #[test]
    fn a_high_degree_gets_fifteen_digits() {
        let mixed = decimal(&polynomial(&[(1, -1), (GRAEFFE_SURE_DEGREE + 1, 1)]));
        assert!(mixed.starts_with("1.00") && mixed.len() > 15, "{mixed}");
    }

    #[test]
    fn each_route_stays_within_the_time_limit() {
        let mixed = polynomial(&[(1, -1), (700, 2), (1500, 1)]);
        assert_too_slow(1e-4, || graeffe::radius(&mixed));
        assert_too_slow(1e-4, || sparse::radius(&mixed));
        let all: Vec<_> = (1..1000).map(|k| (k, -1)).collect();
        assert_too_slow(1e-4, || positive::radius(&polynomial(&all)));
    }
}
