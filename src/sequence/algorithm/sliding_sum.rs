//! A run of equal coefficients as a sliding sum: (1 − x)·(xᵃ + … + xᵇ) = xᵃ − xᵇ⁺¹.
//!
//! Times (1 − xˢ)ᵏ, a denominator is sparse if its coefficients lie s apart and follow a few
//! polynomials of degree below k. That of a game with a run of steps does, with k the number of
//! players. A step then costs as much for a long run as for a short one. Finding k takes k passes
//! over the coefficients, and only a look at a few of them if there is no run.

use crate::poly::sparse::SparseTerms;
use crate::ring::{Ring, plain};
use crate::sequence::generating_function::GeneratingFunction;

/// The highest k that is tried: the most players in a game.
const MAX_DIFFERENCES: usize = 26;
/// A recurrence with fewer nonzero coefficients has too little to gain.
pub(crate) const RUN_WEIGHT: usize = 8;

/// The same series with at most half as many nonzero coefficients in its denominator, if runs
/// allow that.
pub(crate) fn sparser<R: Ring>(
    ring: &R,
    series: &GeneratingFunction<R>,
) -> Option<GeneratingFunction<R>> {
    let weight = Some(series.weight(ring)).filter(|&weight| weight >= RUN_WEIGHT)?;
    let mut lags = plain::nonzero(ring, &series.denominator).map(|(lag, _)| lag);
    let middle = lags.nth(weight / 2)?;
    // A run may end at the middle coefficient, or at the next.
    let (next, after) = (lags.next()?, lags.next()?);
    let spacing = (next - middle).min(after - next);

    // In a run, a difference of some order vanishes.
    let sample = series.denominator[middle..].iter().step_by(spacing);
    let mut sample: Vec<_> = sample.take(2 * MAX_DIFFERENCES).cloned().collect();
    let zeros = |a: &[R::Element]| a.len() - plain::nonzero(ring, a).count();
    let (len, difference) = (sample.len(), |s| [(0, 1.into()), (s, (-1).into())]);
    let adjacent = SparseTerms::new(ring, &difference(1));
    (1..=MAX_DIFFERENCES.min(len)).find(|&k| {
        adjacent.multiply(ring, &mut sample, len);
        zeros(&sample[k..]) > 0
    })?;

    let difference = SparseTerms::new(ring, &difference(spacing));
    let (mut product, mut best, mut bound) = (series.denominator.clone(), None, weight / 2 + 1);
    for k in 1..=MAX_DIFFERENCES {
        // A multiple of (1 − xˢ)ᵏ has k + 1 terms or more. Its order should not double, either.
        if k >= bound || k * spacing > series.degree() {
            break;
        }
        difference.multiply(ring, &mut product, usize::MAX);
        let weight = plain::nonzero(ring, &product[1..]).count();
        if weight < bound {
            (best, bound) = (Some((k, product.clone())), weight);
        }
    }
    let ((k, denominator), mut numerator) = (best?, series.numerator.clone());
    (0..k).for_each(|_| difference.multiply(ring, &mut numerator, usize::MAX));
    Some(GeneratingFunction::new(ring, numerator, denominator))
}
