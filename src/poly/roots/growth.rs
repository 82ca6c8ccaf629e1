//! How fast the terms of a recurrence grow: the largest modulus ρ of its polynomial's roots.
//!
//! Only logarithms are floats. The polynomial stays exact, so repeated and clustered roots, which
//! defeat floating point, do no harm.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::integer::norms::log2;
use crate::poly;
use crate::poly::{derivative, divide_series};
use crate::ring::{Integers, Ring, Term};
use crate::runtime::error::Result;

/// The search ends when the upper bound is within this factor of the lower.
const TOLERANCE: f64 = 1.008;
/// Covers the rounding of floats.
const ROUNDING: f64 = 1.0 + 1e-7;
/// Roots are squared for the sake of a proven bound while the polynomial has at most these bits.
const PROOF_BITS: u64 = 1 << 16;
/// Power sums of this many bits show their growth to within the tolerance, if few roots tie.
const SAMPLE_BITS: f64 = 1024.0;
/// As [`SAMPLE_BITS`], if all roots tie.
const TIED_SAMPLE_BITS: f64 = 4096.0;
/// The bits of all power sums together stay near this, which costs accuracy at a high degree.
const WORK_BITS: f64 = (1u64 << 25) as f64;
/// Squarings that bring any root outside the unit circle into view, at any degree that can be held.
const MAX_SQUARINGS: u32 = 40;

/// log₂ ρ for a monic polynomial, from above and to about 1%; near 0 if no root is outside the
/// unit circle. It sizes work, and no digit rests on it.
///
/// The bound is proven if the coefficients after the first have one sign, also after x → −x, or
/// if the polynomial is small. Otherwise it is read from exact power sums of the roots, with a
/// margin that widens past degree 30,000.
pub(crate) fn log2_radius(monic: &[BigInt]) -> Result<f64> {
    let exponents = (1..monic.len()).filter(|&j| !monic[monic.len() - 1 - j].is_zero());
    let (stride, degree) = exponents.fold((0, 0), |(stride, _), j| (j.gcd(&stride), j));
    if degree == 0 {
        return Ok(0.0);
    }
    // q = ∏(1 − αx), where α runs over the `power`-th powers of the nonzero roots.
    let falling = monic.iter().rev().take(degree + 1).step_by(stride);
    let mut q: Vec<BigInt> = falling.cloned().collect();
    let mut power = stride as f64;
    let (mut lower, mut upper) = (0.0, f64::INFINITY);
    let mut planned = 0;
    for _ in 0..MAX_SQUARINGS {
        let logs = logarithms(&q);
        upper = upper.min(cauchy_bound(&logs) / power);
        lower = binomial_bound(&logs, q.len() - 1).max(lower * power) / power;
        if upper <= lower * TOLERANCE || attains_cauchy_bound(&q) {
            break;
        }
        if planned > 0 {
            planned -= 1;
        } else if q.iter().map(|c| c.bits() + 16).sum::<u64>() > PROOF_BITS {
            let (rate, bits) = sample(&q, &logs)?;
            let affordable = TIED_SAMPLE_BITS.min(WORK_BITS / q.len() as f64);
            if 2.0 * bits > affordable {
                upper = upper.min(rate / power);
                break;
            }
            planned = (libm::log2(affordable / bits) as u32).saturating_sub(1);
        }
        q = with_squared_roots(&q)?;
        power *= 2.0;
    }
    Ok(upper * ROUNDING)
}

/// (j, log₂|qⱼ|) for the nonzero coefficients after the first.
fn logarithms(q: &[BigInt]) -> Vec<(f64, f64)> {
    let nonzero = q.iter().enumerate().skip(1).filter(|(_, c)| !c.is_zero());
    nonzero.map(|(j, c)| (j as f64, log2(c))).collect()
}

/// log₂ of the r with Σ|qⱼ|/rʲ = 1, which no root exceeds.
fn cauchy_bound(logs: &[(f64, f64)]) -> f64 {
    // The logarithm of the sum is convex and falling, so Newton's method climbs to its zero.
    let mut rate = logs.iter().map(|(j, log)| log / j).fold(0.0, f64::max);
    loop {
        let (mut sum, mut slope) = (0.0, 0.0);
        for (j, log) in logs.iter().filter(|(j, log)| log - j * rate > -80.0) {
            let term = libm::exp2(log - j * rate);
            sum += term;
            slope += j * term;
        }
        let step = libm::log2(sum) * sum / slope;
        if step.is_nan() || step <= rate * 1e-10 {
            return rate;
        }
        rate += step;
    }
}

/// A lower bound of log₂ ρ, from |qⱼ| ≤ C(n, j)·ρʲ ≤ (e·n·ρ/j)ʲ.
fn binomial_bound(logs: &[(f64, f64)], degree: usize) -> f64 {
    let spread = std::f64::consts::E * degree as f64;
    let bounds = logs.iter().map(|(j, log)| log / j - libm::log2(spread / j));
    bounds.fold(0.0, f64::max)
}

/// Whether Cauchy's r, or −r, is itself a root.
fn attains_cauchy_bound(q: &[BigInt]) -> bool {
    let signs = || q.iter().enumerate().skip(1).filter(|(_, c)| !c.is_zero());
    signs().all(|(_, c)| c.is_negative()) || signs().all(|(j, c)| c.is_negative() == (j % 2 == 0))
}

/// Graeffe's step: q(x)·q(−x), as a polynomial in x².
fn with_squared_roots(q: &[BigInt]) -> Result<Vec<BigInt>> {
    let [even, odd] = [q, &q[1..]].map(|part| part.iter().step_by(2).cloned().collect::<Vec<_>>());
    let form = vec![Term::new(1, 0, 0), Term::new(-1, 1, 1).times_x()];
    let squared = Integers
        .polynomial_forms(&[&even, &odd], &[form])?
        .remove(0);
    Ok(poly::trimmed(&Integers, squared))
}

/// An estimate of log₂ ρ from above, and the bits of the power sums that it was read from.
///
/// The mean square of sⱼ/ρʲ over a long run of j is at least 1, whatever the ties and the
/// multiplicities. A run is long if it is as long as the degree, or if the coefficients beyond
/// it are too small to move the largest root.
fn sample(q: &[BigInt], logs: &[(f64, f64)]) -> Result<(f64, f64)> {
    let (slope, full) = (derivative(&Integers, q), 2 * q.len());
    let mut len = full.min(16);
    loop {
        let sums = divide_series(&Integers, &slope, q, len)?;
        let run = sums.iter().zip(1u32..).skip(len / 2);
        let rates = run.map(|(sum, j)| (sum.bits() + 2) as f64 / f64::from(j));
        let rate = rates.fold(0.0, f64::max);
        let bits = rate * len as f64;
        let mut beyond = logs.iter().filter(|(j, _)| 2.0 * j > len as f64);
        if len == full || (bits >= SAMPLE_BITS && beyond.all(|(j, log)| log + 64.0 < j * rate)) {
            return Ok((rate, bits));
        }
        // Only the run of full length can end the search while the sums are small.
        len = if 4 * len > full { full } else { 2 * len };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly::samples::{integers, product};

    fn assert_close(monic: &[BigInt], truth: f64) {
        let found = log2_radius(monic).unwrap();
        assert!(
            truth <= found && found <= 1.02 * truth,
            "{found} for {truth}"
        );
    }

    #[test]
    fn planted_roots_are_bounded_closely() {
        let mut rng = fastrand::Rng::with_seed(7);
        for factors in [1, 1, 2, 2, 3, 5, 8, 20, 60] {
            let (mut monic, mut truth) = (integers(&[0, 1]), 0.0f64);
            for _ in 0..factors {
                let (re, im) = (rng.i64(-9..10), rng.i64(2..10));
                let (factor, square) = match rng.u8(..3) {
                    0 => (integers(&[im * re.signum(), 1]), (im * re.signum()).pow(2)),
                    _ => (
                        integers(&[re * re + im * im, -2 * re, 1]),
                        re * re + im * im,
                    ),
                };
                for _ in 0..rng.usize(1..3) {
                    monic = product(&[&monic, &factor]);
                }
                truth = truth.max(libm::log2(square as f64) / 2.0);
            }
            assert_close(&monic, truth);
        }
    }

    #[test]
    fn slow_growth_is_measured_relative_to_its_logarithm() {
        let lehmer = integers(&[1, 1, 0, -1, -1, -1, -1, -1, 0, 1, 1]);
        assert_close(&lehmer, libm::log2(1.176_280_818));
        let mut steps = vec![0; 301];
        (steps[0], steps[299], steps[300]) = (-1, -1, 1);
        let truth = log2_radius(&integers(&steps)).unwrap() / ROUNDING;
        assert!((libm::exp2(truth * 299.0) * (libm::exp2(truth) - 1.0) - 1.0).abs() < 1e-6);
        assert_close(&product(&[&integers(&steps), &integers(&[1, 1, 1])]), truth);
    }

    #[test]
    fn clusters_and_huge_coefficients_do_no_harm() {
        let root = integers(&[-2, 1]);
        assert_close(&product(&[&root[..]; 200]), 1.0);
        let (mut before, mut path) = (integers(&[1]), integers(&[0, 1]));
        for _ in 1..300 {
            let mut next = [integers(&[0]), path.clone()].concat();
            poly::sub_assign(&Integers, &mut next, &before);
            before = std::mem::replace(&mut path, next);
        }
        assert_close(
            &path,
            libm::log2(2.0 * libm::cos(std::f64::consts::PI / 301.0)),
        );
        assert_close(&[BigInt::from(1) << 200_000, 5.into(), 1.into()], 100_000.0);
    }

    #[test]
    fn roots_on_the_unit_circle_do_not_grow() {
        for monic in [&[1][..], &[0, 0, 1], &[-1, 1], &[1, 1, 1], &[1, -2, 1]] {
            assert!(log2_radius(&integers(monic)).unwrap() < 1e-9);
        }
    }
}
