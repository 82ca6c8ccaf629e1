//! What the coefficients of q(y) = ∏(1 − αy) say about ρ, the largest |α|.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::integer::norms::log2;
use crate::ring::{Integers, Ring, Term};
use crate::runtime::cost::WORD_OP;
use crate::runtime::error::Result;

/// The time of [`graeffe_step`], for each bit of the length times the longest coefficient.
pub(super) const SQUARING_SECONDS_PER_BIT: f64 = 3.0 * WORD_OP;

/// The nonzero coefficients after the constant term, with their exponents.
pub(super) fn terms(q: &[BigInt]) -> impl Iterator<Item = (usize, &BigInt)> + Clone {
    q.iter().enumerate().skip(1).filter(|(_, c)| !c.is_zero())
}

/// The E and the largest g with q(y) = E(yᵍ). For a constant q there is none.
pub(super) fn deflate(q: &[BigInt]) -> Option<(Vec<BigInt>, usize)> {
    let (stride, degree) = terms(q).fold((0, 0), |(stride, _), (k, _)| (k.gcd(&stride), k));
    (stride > 0).then(|| {
        (
            q[..=degree].iter().step_by(stride).cloned().collect(),
            stride,
        )
    })
}

/// Whether q(y) or q(−y) is 1 − g(y), with no negative coefficient in g. Then ρ is Cauchy's bound:
/// the r with Σ|qₖ|/rᵏ = 1.
pub(super) fn attains_cauchy_bound(q: &[BigInt]) -> bool {
    terms(q).all(|(_, c)| c.is_negative()) || terms(q).all(|(k, c)| c.is_negative() == (k % 2 == 0))
}

/// A lower bound on log₂ ρ, from |qₖ| ≤ C(n, k)·ρᵏ ≤ (e·n·ρ/k)ᵏ. The unit of `q` is 2^−`point`.
pub(super) fn log2_lower_bound(q: &[BigInt], point: u64) -> f64 {
    let spread = std::f64::consts::E * (q.len() - 1) as f64;
    let bound = |(k, c)| (log2(c) - point as f64) / k as f64 - libm::log2(spread / k as f64);
    terms(q).map(bound).fold(f64::MIN, f64::max)
}

/// Graeffe's step, which squares each α: q(y)·q(−y) as a polynomial in y², untrimmed.
pub(super) fn graeffe_step(q: &[BigInt]) -> Result<Vec<BigInt>> {
    let [even, odd] = [0, 1].map(|from| Vec::from_iter(q.iter().skip(from).step_by(2).cloned()));
    let form = vec![Term::new(1, 0, 0), Term::new(-1, 1, 1).times_x()];
    Ok(Integers
        .polynomial_forms(&[&even, &odd], &[form])?
        .remove(0))
}
