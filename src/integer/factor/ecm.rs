//! The elliptic curve method (Lenstra 1987), on Montgomery curves with two stages (Montgomery
//! 1987).
//!
//! Modulo a prime p, a curve is a group of random order near p. If that order has only small prime
//! factors, a multiple of any point by all small primes is the identity, whose Z is 0 modulo p.
//! Finding p takes about exp(√(2·ln p·ln ln p)) products.

use num_bigint::BigUint;

use super::residues::{product_seconds, proper_divisor};
use crate::integer::primes::primes_below;
use crate::ring::{Residues, Semiring};
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::runtime::threads;

/// Bounds for the first stage, each with its number of curves. They aim at factors of 10 digits
/// and up, to 25 for the last, which runs while fuel lasts.
const LEVELS: [(u64, usize); 7] = [
    (200, 8),
    (700, 16),
    (2_000, 24),
    (5_000, 40),
    (11_000, 80),
    (25_000, 136),
    (50_000, usize::MAX),
];
/// The second stage allows one more prime, up to this multiple of the first bound.
const SECOND_STAGE_RATIO: u64 = 100;
/// Curves that are tried together, on all threads.
const BATCH: usize = 4;

/// [`try_curve`] in some ring.
pub(super) type Attempt<'a> = &'a (dyn Fn(&Stages, i64) -> Option<BigUint> + Sync);

/// A proper divisor of `n`, found in at most `seconds` of the fuel.
pub(super) fn divisor(
    n: &BigUint,
    curve: Attempt<'_>,
    fuel: &mut Fuel,
    mut seconds: f64,
) -> Result<Option<BigUint>> {
    let product = product_seconds(n);
    let mut seeds = 6..;
    for (bound, curves) in LEVELS {
        // The first stage has 1.44·bound bits at 10 products each, and the second is half as long.
        let batch_seconds = (BATCH as u64 * (22 * bound + 4000)) as f64 * product;
        let mut stages = None;
        for _ in 0..curves / BATCH {
            seconds -= batch_seconds;
            if seconds < 0.0 || !fuel.affords(batch_seconds)? {
                return Ok(None);
            }
            let stages = &*stages.get_or_insert_with(|| Stages::new(bound));
            let batch: Vec<i64> = seeds.by_ref().take(BATCH).collect();
            let outcomes = threads::map(&batch, |&seed| curve(stages, seed));
            if let Some(divisor) = outcomes.into_iter().flatten().next() {
                return Ok(Some(divisor));
            }
        }
    }
    Ok(None)
}

/// What all curves of one level share.
pub(super) struct Stages {
    /// The product of the prime powers up to the first bound.
    multiplier: BigUint,
    /// The length of a giant step: twice an odd number.
    stride: u64,
    /// Entry i holds each j for which (i + 1)·stride ± (2j + 1) is a prime of the second stage.
    pairs: Vec<Vec<u16>>,
}

impl Stages {
    fn new(bound: u64) -> Self {
        let stride = if bound < 5000 { 210 } else { 2310 };
        let second_bound = bound * SECOND_STAGE_RATIO;
        let mut multiplier = BigUint::from(1u8);
        let mut pairs = vec![Vec::new(); (second_bound / stride + 1) as usize];
        for p in primes_below(second_bound as usize) {
            if p <= bound {
                multiplier *= p.pow(bound.ilog(p));
            } else {
                let giant = (p + stride / 2) / stride;
                pairs[giant as usize - 1].push((p.abs_diff(giant * stride) / 2) as u16);
            }
        }
        for babies in &mut pairs {
            babies.sort_unstable();
            babies.dedup();
        }
        Self {
            multiplier,
            stride,
            pairs,
        }
    }
}

/// A proper divisor of the modulus, if the curve with this `seed` finds one.
pub(super) fn try_curve<R: Residues>(ring: &R, stages: &Stages, seed: i64) -> Option<BigUint> {
    let (Ok(residue) | Err(residue)) = run_stages(ring, stages, seed);
    proper_divisor(ring, &residue)
}

/// A residue that may share a factor with the modulus: an error if a division by it failed.
fn run_stages<R: Residues>(ring: &R, stages: &Stages, seed: i64) -> Result<R::Element, R::Element> {
    let (curve, start) = Curve::suyama(ring, seed)?;
    let x = curve.affine(&[curve.multiple(&start, &stages.multiplier)])?;
    let point = (x[0].clone(), ring.one());

    // P and −P have one x, so x(i·P) = x(j·P) modulo p once the order of P divides i ± j.
    let twice = curve.double(&point);
    let thrice = curve.sum(&twice, &point, &point);
    let odd_count = stages.stride.div_ceil(4) as usize;
    let babies = curve.affine(&curve.progression([point, thrice], &twice, odd_count))?;
    let giant_step = curve.multiple(&x[0], &stages.stride.into());
    let first = [giant_step.clone(), curve.double(&giant_step)];
    let giants = curve.affine(&curve.progression(first, &giant_step, stages.pairs.len()))?;
    let mut product = ring.one();
    for (giant, pairs) in giants.iter().zip(&stages.pairs) {
        for &j in pairs {
            product = ring.mul(&product, &curve.minus(giant, &babies[usize::from(j)]));
        }
    }
    Ok(product)
}

/// X and Z, for x = X/Z.
type Point<R> = (<R as Semiring>::Element, <R as Semiring>::Element);

/// By² = x³ + Ax² + x.
struct Curve<'a, R: Residues> {
    ring: &'a R,
    /// (A + 2)/4.
    a24: R::Element,
}

impl<'a, R: Residues> Curve<'a, R> {
    /// A curve of Suyama's family, whose orders are multiples of 12, and the x of a point on it.
    fn suyama(ring: &'a R, seed: i64) -> Result<(Self, R::Element), R::Element> {
        let product = |factors: &[i64]| {
            let factors = factors.iter().map(|&factor| ring.small(factor));
            factors.fold(ring.one(), |a, b| ring.mul(&a, &b))
        };
        let ratio = |top: &[i64], bottom: &[i64]| {
            let bottom = product(bottom);
            let inverse = ring.inverse(&bottom).ok_or(bottom)?;
            Ok(ring.mul(&product(top), &inverse))
        };
        let (u, v) = (seed * seed - 5, 4 * seed);
        let a24 = ratio(&[v - u, v - u, v - u, 3 * u + v], &[16, u, u, u, v])?;
        Ok((Self { ring, a24 }, ratio(&[u, u, u], &[v, v, v])?))
    }

    #[inline]
    fn plus(&self, a: &R::Element, b: &R::Element) -> R::Element {
        let mut sum = a.clone();
        self.ring.add_assign(&mut sum, b);
        sum
    }

    #[inline]
    fn minus(&self, a: &R::Element, b: &R::Element) -> R::Element {
        let mut difference = a.clone();
        self.ring.sub_assign(&mut difference, b);
        difference
    }

    fn double(&self, (x, z): &Point<R>) -> Point<R> {
        let ring = self.ring;
        let (sum, difference) = (self.plus(x, z), self.minus(x, z));
        let (high, low) = (ring.mul(&sum, &sum), ring.mul(&difference, &difference));
        let cross = self.minus(&high, &low);
        let rest = self.plus(&low, &ring.mul(&self.a24, &cross));
        (ring.mul(&high, &low), ring.mul(&cross, &rest))
    }

    /// The (X, Z) for which P + Q = (X·Z′, Z·X′), where P − Q = (X′, Z′).
    fn unscaled_sum(&self, p: &Point<R>, q: &Point<R>) -> Point<R> {
        let ring = self.ring;
        let a = ring.mul(&self.minus(&p.0, &p.1), &self.plus(&q.0, &q.1));
        let b = ring.mul(&self.plus(&p.0, &p.1), &self.minus(&q.0, &q.1));
        let (x, z) = (self.plus(&a, &b), self.minus(&a, &b));
        (ring.mul(&x, &x), ring.mul(&z, &z))
    }

    /// P + Q, given P − Q.
    fn sum(&self, p: &Point<R>, q: &Point<R>, gap: &Point<R>) -> Point<R> {
        let (x, z) = self.unscaled_sum(p, q);
        (self.ring.mul(&x, &gap.1), self.ring.mul(&z, &gap.0))
    }

    /// k·P for k ≥ 1, by Montgomery's ladder, whose two points always differ by P.
    fn multiple(&self, x: &R::Element, k: &BigUint) -> Point<R> {
        let point = (x.clone(), self.ring.one());
        let (mut high, mut low) = (self.double(&point), point);
        for bit in (0..k.bits() - 1).rev() {
            let (top, bottom) = self.unscaled_sum(&low, &high);
            let middle = (top, self.ring.mul(&bottom, x));
            (low, high) = if k.bit(bit) {
                (middle, self.double(&high))
            } else {
                (self.double(&low), middle)
            };
        }
        low
    }

    /// `count` points that are each a `step` from the one before, starting with `first`.
    fn progression(&self, first: [Point<R>; 2], step: &Point<R>, count: usize) -> Vec<Point<R>> {
        let mut points = Vec::from(first);
        for i in 2..count {
            points.push(self.sum(&points[i - 1], step, &points[i - 2]));
        }
        points
    }

    /// X/Z of each point, with one inversion for all (Montgomery's trick).
    fn affine(&self, points: &[Point<R>]) -> Result<Vec<R::Element>, R::Element> {
        let ring = self.ring;
        let mut product = ring.one();
        let mut values = Vec::with_capacity(points.len());
        for (x, z) in points {
            values.push(ring.mul(x, &product));
            product = ring.mul(&product, z);
        }
        let mut inverse = ring.inverse(&product).ok_or(product)?;
        for (value, (_, z)) in values.iter_mut().zip(points).rev() {
            *value = ring.mul(value, &inverse);
            inverse = ring.mul(&inverse, z);
        }
        Ok(values)
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::random_prime;
    use super::*;
    use crate::ring::Montgomery;

    #[test]
    #[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
    fn the_second_stage_finds_what_the_first_misses() {
        let mut rng = fastrand::Rng::with_seed(5);
        let ring =
            Montgomery::<3>::new(&(random_prime(&mut rng, 42) * random_prime(&mut rng, 130)));
        let successes = |stages: &Stages| {
            let succeeds = |&seed: &i64| try_curve(&ring, stages, seed).is_some();
            (6..36).filter(succeeds).count()
        };
        for bound in [2000, 5000] {
            let mut stages = Stages::new(bound);
            let both = successes(&stages);
            stages.pairs.clear();
            assert!(both > 2 * successes(&stages), "{bound}");
        }
    }
}
