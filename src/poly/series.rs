//! Power series, truncated to `len` coefficients.
//!
//! An inverse takes O(M(n)) operations by Newton's iteration g ← g·(2 − a·g) (Sieveking 1972,
//! Kung 1974), where M(n) is the cost of a product. A divisor of t terms takes O(t·n) directly.

use num_bigint::BigInt;

use super::dense::{Polynomial, mul};
use crate::integer::norms::height;
use crate::ring::{Integers, Ring, cost, plain};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// Long division serves while the quotient, or the divisor without its zeros, is this short.
pub(super) const LONG_DIVISION_TERMS: usize = 48;
/// Coefficients of a series between two chances to cancel.
const TERMS_PER_CHECKPOINT: usize = 1 << 12;

/// The first `len` coefficients of `a · b`.
pub(crate) fn mul_low<R: Ring>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    len: usize,
) -> Result<Polynomial<R>> {
    let mut product = mul(ring, &a[..a.len().min(len)], &b[..b.len().min(len)])?;
    product.resize(len, ring.zero());
    Ok(product)
}

/// The first `len` coefficients of 1/`a`, whose constant term is 1, by Newton's iteration.
pub(crate) fn inverse_series<R: Ring>(
    ring: &R,
    a: &[R::Element],
    len: usize,
) -> Result<Polynomial<R>> {
    if len <= 1 {
        return Ok(vec![ring.one(); len]);
    }
    let known = len.div_ceil(2);
    let mut inverse = inverse_series(ring, a, known)?;
    // a·inverse = 1 + error·x^known, so inverse·(1 − error·x^known) is right twice as far.
    let error = mul_low(ring, a, &inverse, len)?.split_off(known);
    let correction = mul_low(ring, &inverse, &error, len - known)?;
    inverse.extend(correction.iter().map(|c| ring.neg(c)));
    Ok(inverse)
}

/// The time of [`divide_series`] by the integer series `b`, if the result grows to `bits` bits.
pub(super) fn integer_series_seconds(b: &[BigInt], len: usize, bits: f64) -> f64 {
    let b = &b[..b.len().min(len)];
    match plain::nonzero(&Integers, b).count() {
        terms @ ..=LONG_DIVISION_TERMS => cost::products(len * terms, bits as u64 / 2, height(b)),
        _ => cost::transforms(9.0, 4.0 * len as f64 * (bits + 64.0)),
    }
}

/// The first `len` coefficients of `a`/`b`, where the constant term of `b` is 1.
pub(crate) fn divide_series<R: Ring>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    len: usize,
) -> Result<Polynomial<R>> {
    let lags = (1..b.len().min(len)).filter(|&lag| !ring.is_zero(&b[lag]));
    let lags: Vec<usize> = lags.take(LONG_DIVISION_TERMS + 1).collect();
    if lags.len() > LONG_DIVISION_TERMS {
        return mul_low(ring, a, &inverse_series(ring, b, len)?, len);
    }
    let mut series = a[..a.len().min(len)].to_vec();
    series.resize(len, ring.zero());
    for i in 1..len {
        let reached = lags.iter().take_while(|&&lag| lag <= i);
        let earlier = ring.dot(reached.map(|&lag| (&b[lag], &series[i - lag])));
        ring.sub_assign(&mut series[i], &earlier);
        if i.is_multiple_of(TERMS_PER_CHECKPOINT) {
            progress::checkpoint()?;
        }
    }
    Ok(series)
}
