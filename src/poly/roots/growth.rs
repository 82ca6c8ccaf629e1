//! How fast the terms of a recurrence grow: an estimate of ρ, the largest modulus of a root.
//!
//! Each squaring of the roots (Graeffe 1837) costs a product, and halves the gap between the bounds
//! on log ρ that the coefficients give. For a large polynomial ρ is read from the power sums
//! instead: Σ αʲ grows like ρʲ (Bernoulli 1728). The polynomial stays exact and only logarithms are
//! floats, so repeated and clustered roots do no harm.

use num_bigint::BigInt;

use super::bounds::{
    SQUARING_SECONDS_PER_BIT, attains_cauchy_bound, deflate, graeffe_step, log2_lower_bound, terms,
};
use crate::integer::norms::log2;
use crate::poly;
use crate::poly::series::integer_series_seconds;
use crate::poly::{derivative, divide_series};
use crate::ring::Integers;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;

/// The search ends when the upper bound is within this factor of the lower.
const TOLERANCE: f64 = 1.008;
/// Covers the rounding of floats.
const ROUNDING: f64 = 1.0 + 1e-7;
/// Roots are squared for the sake of a proven bound while the polynomial has at most these bits.
const PROOF_BITS: u64 = 1 << 16;
/// Power sums of this many bits show their growth to within the tolerance, if few roots share ρ.
const SAMPLE_BITS: f64 = 1024.0;
/// As [`SAMPLE_BITS`], if all roots have modulus ρ.
const TIED_SAMPLE_BITS: f64 = 4096.0;
/// The bits of all power sums together stay near this, which costs accuracy at a high degree.
const WORK_BITS: f64 = (1u64 << 25) as f64;
/// Squarings that bring any root outside the unit circle into view, at any degree that can be held.
const MAX_SQUARINGS: u32 = 40;

/// log₂ ρ for a monic polynomial, from above and to about 1%; near 0 if no root is outside the
/// unit circle. It sizes work, and no digit rests on it. The cost is admitted.
///
/// The bound is proven if the coefficients after the first have one sign, also after x → −x, or
/// if the polynomial is small. Otherwise it is read from exact power sums of the roots, with a
/// margin that widens past degree 30,000.
pub(crate) fn log2_radius(monic: &[BigInt]) -> Result<f64> {
    // q = ∏(1 − αx), where α runs over the `power`-th powers of the nonzero roots.
    let Some((mut q, stride)) = deflate(&poly::reversed(monic)) else {
        return Ok(0.0);
    };
    let fuel = &mut Fuel::new("estimating the growth rate", f64::INFINITY);
    let mut power = stride as f64;
    let (mut lower, mut upper) = (0.0, f64::INFINITY);
    let mut planned = 0;
    for _ in 0..MAX_SQUARINGS {
        let logs: Vec<_> = terms(&q).map(|(j, c)| (j as f64, log2(c))).collect();
        upper = upper.min(cauchy_bound(&logs) / power);
        lower = log2_lower_bound(&q, 0).max(lower * power) / power;
        if upper <= lower * TOLERANCE || attains_cauchy_bound(&q) {
            break;
        }
        if planned > 0 {
            planned -= 1;
        } else if q.iter().map(|c| c.bits() + 16).sum::<u64>() > PROOF_BITS {
            let (rate, bits) = sample(&q, &logs, upper * power, fuel)?;
            let affordable = TIED_SAMPLE_BITS.min(WORK_BITS / q.len() as f64);
            if 2.0 * bits > affordable {
                upper = upper.min(rate / power);
                break;
            }
            planned = (libm::log2(affordable / bits) as u32).saturating_sub(1);
        }
        let bits: u64 = q.iter().map(BigInt::bits).sum();
        fuel.spend(bits as f64 * SQUARING_SECONDS_PER_BIT)?;
        q = poly::trimmed(&Integers, graeffe_step(&q)?);
        power *= 2.0;
    }
    Ok(upper * ROUNDING)
}

/// log₂ of the r with Σ|qⱼ|/rʲ = 1, which no root exceeds. `logs` holds each (j, log₂|qⱼ|).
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

/// An estimate of log₂ ρ from above, and the bits of the power sums that it was read from.
/// `rate` is an earlier estimate, which prices the first run.
///
/// The mean square of sⱼ/ρʲ over a long run of j is at least 1, whatever the arguments and the
/// multiplicities of the roots. A run is long if it is as long as the degree, or if the
/// coefficients beyond it are too small to move the largest root.
fn sample(q: &[BigInt], logs: &[(f64, f64)], mut rate: f64, fuel: &mut Fuel) -> Result<(f64, f64)> {
    let (derivative, full) = (derivative(&Integers, q), 2 * q.len());
    let mut len = full.min(16);
    loop {
        fuel.spend(integer_series_seconds(q, len, rate * len as f64))?;
        let sums = divide_series(&Integers, &derivative, q, len)?;
        let run = sums.iter().zip(1u32..).skip(len / 2);
        let rates = run.map(|(sum, j)| (sum.bits() + 2) as f64 / f64::from(j));
        rate = rates.fold(0.0, f64::max);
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
    use crate::poly::samples::{integers, product, random};
    use crate::ring::tests::assert_too_slow;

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

    #[test]
    fn an_estimate_stays_within_the_time_limit() {
        let mut monic = random(&mut fastrand::Rng::with_seed(8), 3000, 8);
        monic.push(1.into());
        assert_too_slow(1e-4, || log2_radius(&monic));
    }
}
