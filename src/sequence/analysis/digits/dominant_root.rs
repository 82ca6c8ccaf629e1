//! A far term from the dominant root: a(n) = αⁿ·(P(α)/f′(α) + ε), where f is the characteristic
//! polynomial, of degree d, and P the state.
//!
//! Squaring the roots k times (Graeffe 1837) gives F = xᵈ + F₁xᵈ⁻¹ + F₂xᵈ⁻² + …, whose roots are
//! the N-th powers, for N = 2ᵏ. Let s = |F₁|. If |Fⱼ| < sʲ/100ʲ⁻¹ for all j ≥ 2, then by Pellet's
//! theorem (1881) one root has |α|ᴺ > 0.8·s, so it is real and simple, and all others have
//! |β|ᴺ < s/10. Cauchy's integral over the circle of radius |α|/2^(1/N), which is at least |α|/4N
//! from every root, then gives |ε| ≤ ‖P‖₁·(4N)ᵈ/2^(n/N).
//!
//! The search takes O(k·d²) short products. A term takes O(d) long ones, and one power of α.

use num_bigint::{BigInt, BigUint};

use crate::integer::norms::height;
use crate::ring::power::element_power;
use crate::ring::{Ball, Balls, Integers, LIMB_DIGITS, Ring, Semiring, Term, plain};
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::fuel::Fuel;
use crate::sequence::generating_function::GeneratingFunction;

/// Roots that so many squarings do not separate count as equally large.
const MAX_SQUARINGS: u32 = 32;

/// The one root of the largest modulus, with what proves it so.
#[derive(Clone, Debug)]
pub(crate) struct DominantRoot {
    /// α to about 14 digits.
    guess: Ball,
    /// k and F₁.
    squarings: u32,
    trace: Ball,
}

/// The digits that cancellation may cost at this `degree`.
pub(crate) fn guard_digits(degree: usize) -> usize {
    3 * LIMB_DIGITS + degree / 4
}

/// The time of one squaring of the roots.
pub(super) fn squaring_seconds(degree: usize) -> f64 {
    (degree + 1).pow(2) as f64 * Balls::new(guard_digits(degree)).product_seconds()
}

impl DominantRoot {
    /// That of a `series` which is not zero and has no preperiod, if one can be proven.
    pub fn find(series: &GeneratingFunction, fuel: &mut Fuel) -> Result<Option<Self>> {
        let ring = Balls::new(guard_digits(series.degree()));
        let q = ring.embed_all(&series.denominator);
        let mut squared = q.clone();
        for squarings in 0..=MAX_SQUARINGS {
            fuel.charge(squaring_seconds(series.degree()))?;
            // A whole limb in place of the factor 100 makes s^(1/N) a good guess as well.
            let (trace, mut bound) = (&squared[1], squared[1].clone());
            let is_separated = squared[2..].iter().all(|c| {
                bound = ring.mul(&bound, trace).shifted(&(-1).into());
                ring.is_smaller(c, &bound)
            });
            if is_separated {
                let size = Ball::near(trace.log10() / (1u64 << squarings) as f64);
                for guess in [size.clone(), ring.neg(&size)] {
                    let trace = trace.clone();
                    let root = Self {
                        guess,
                        squarings,
                        trace,
                    };
                    match root.around(&ring, &q, &root.guess) {
                        Err(error) if error.kind() == ErrorKind::Limit => {}
                        ball => return ball.map(|_| Some(root)),
                    }
                }
                break;
            }
            // q(y)·q(−y) ball by ball, as the coefficients differ too much to share an exponent.
            let [even, odd] =
                [0, 1].map(|i| Vec::from_iter(squared[i..].iter().step_by(2).cloned()));
            let form = vec![Term::new(1, 0, 0), Term::new(-1, 1, 1).times_x()];
            squared = plain::polynomial_forms(&ring, &[&even, &odd], &[form])?.remove(0);
        }
        Ok(None)
    }

    /// Balls around the term of `series` at `position` and around α. The first, times αʲ, holds
    /// the term j places later, since the bound on ε only falls.
    pub fn term(
        &self,
        ring: &Balls,
        series: &GeneratingFunction,
        position: &BigUint,
    ) -> Result<(Ball, Ball)> {
        let (q, degree) = (ring.embed_all(&series.denominator), series.degree());
        let point = ring.newton(&self.guess, &|coarse, x| {
            let coarse = Balls::new(coarse.digits() as usize + guard_digits(degree));
            Ok(coarse.sub(x, &newton_step(&coarse, &q, x)?))
        })?;
        let root = self.around(ring, &q, &point.center())?;
        let state = ring.embed_all(&series.state(&Integers));
        let [value, _] = horner(ring, state.iter().rev(), &root);
        let [_, slope] = horner(ring, q.iter(), &root);
        let mut factor = ring.mul(&value, &ring.inverse(&slope)?);

        // A limb has between 59 and 60 bits, and ‖P‖₁ ≤ 2^(height + d).
        let above = height(&series.numerator) + degree as u64 * u64::from(self.squarings + 3);
        let limbs = above.div_ceil(59) - BigInt::from((position >> self.squarings) / 60u8);
        ring.add_assign(&mut factor, &ring.one().around_zero().shifted(&limbs));
        Ok((ring.mul(&factor, &ring.power(&root, position)?), root))
    }

    /// A ball around α, from a `point` near it. Some root lies within d·|f/f′| of any point, and
    /// only α has an N-th power above s/8.
    fn around(&self, ring: &Balls, q: &[Ball], point: &Ball) -> Result<Ball> {
        let distance = ring.mul(&newton_step(ring, q, point)?, &ring.small(q.len() as i64));
        let root = ring.add(point, &distance.around_zero());
        let coarse = Balls::new(2 * LIMB_DIGITS);
        let power = element_power(&coarse, &root, &(1u64 << self.squarings).into())?;
        match coarse.is_smaller(&self.trace, &coarse.mul(&power, &coarse.small(8))) {
            true => Ok(root),
            false => Err(Error::limit(
                "the largest root could not be told from the others",
            )),
        }
    }
}

/// f(x)/f′(x), where the denominator `q` holds the coefficients of f from the top down.
fn newton_step(ring: &Balls, q: &[Ball], x: &Ball) -> Result<Ball> {
    let [value, slope] = horner(ring, q.iter(), x);
    Ok(ring.mul(&value, &ring.inverse(&slope)?))
}

/// The value and the derivative at `x` of a polynomial that is given from the top down.
fn horner<'a>(ring: &Balls, coefficients: impl Iterator<Item = &'a Ball>, x: &Ball) -> [Ball; 2] {
    coefficients.fold(Default::default(), |[value, slope], c| {
        [
            ring.add(&ring.mul(&value, x), c),
            ring.add(&ring.mul(&slope, x), &value),
        ]
    })
}
