//! Inverses, exponentials, logarithms and far powers of balls (Brent 1976).
//!
//! At p bits, eˣ = (e^(x/2ˢ))^(2ˢ) takes √p terms of the series and √p squarings. 1/x and ln x come
//! from Newton's iteration. Floats only give its first guess: each result is a ball whose radius
//! holds a bound on the remainder.

use std::f64::consts::{LN_10, LOG2_10, LOG10_2};

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, Signed};

use super::{Ball, Balls, limbs};
use crate::ring::power::element_power;
use crate::ring::{Decimal, Decimals, LIMB_DIGITS, Ring, Semiring};
use crate::runtime::error::{Error, Result};
use crate::runtime::progress;

const DIGITS: f64 = LIMB_DIGITS as f64;
/// Half of the radix.
const HALF: i64 = 5 * 10i64.pow(LIMB_DIGITS as u32 - 1);

impl Ball {
    /// A point near 10^`log10`.
    pub fn near(log10: f64) -> Self {
        let limbs = (log10 / DIGITS).floor();
        Self::from_float(libm::pow(10.0, log10 - limbs * DIGITS)).shifted(&(limbs as i64).into())
    }

    fn from_float(value: f64) -> Self {
        let units = BigInt::from_f64(value * libm::pow(10.0, DIGITS)).unwrap_or_default();
        Self {
            midpoint: units.into(),
            exponent: (-1).into(),
            ..Self::default()
        }
    }

    /// About log₁₀ of the largest absolute value; −∞ for the point 0.
    pub fn log10(&self) -> f64 {
        let largest = self.around_zero().radius;
        let unread = largest.limb_count().saturating_sub(2);
        let top = u128::try_from(&largest.shifted_down(unread)).unwrap_or_default();
        let limbs = num_traits::ToPrimitive::to_f64(&(&self.exponent + unread));
        libm::log10(top as f64) + limbs.unwrap_or_default() * DIGITS
    }

    /// The midpoint, as a point.
    pub fn center(self) -> Self {
        let radius = Decimals.zero();
        Self { radius, ..self }
    }

    /// All numbers whose absolute value is at most the largest in this ball.
    pub fn around_zero(&self) -> Self {
        let mut radius = self.midpoint.abs();
        Decimals.add_assign(&mut radius, &self.radius);
        Self {
            midpoint: Decimals.zero(),
            radius,
            exponent: self.exponent.clone(),
        }
    }

    /// The largest absolute value, as a point.
    pub fn magnitude(&self) -> Self {
        Self {
            midpoint: self.around_zero().radius,
            radius: Decimals.zero(),
            exponent: self.exponent.clone(),
        }
    }

    /// The ball times 10^`digits`, exactly.
    pub fn times_power_of_ten(&self, digits: usize) -> Self {
        let unit = 10u64.pow((digits % LIMB_DIGITS) as u32).into();
        Self {
            midpoint: Decimals.mul(&self.midpoint, &unit),
            radius: Decimals.mul(&self.radius, &unit),
            exponent: &self.exponent + digits / LIMB_DIGITS,
        }
    }

    /// The integers nearest to the two ends, with ties away from zero. There are none if
    /// the radius reaches before the point. The caller admits their length.
    pub fn rounded_ends(&self) -> Option<[Decimal; 2]> {
        if !self.exponent.is_negative() {
            let point = || self.in_units(&BigInt::ZERO);
            let [point, _] = Decimals.is_zero(&self.radius).then(point)?;
            return Some([point.clone(), point]);
        }
        let mut ends = [self.midpoint.clone(), self.midpoint.clone()];
        Decimals.sub_assign(&mut ends[0], &self.radius);
        Decimals.add_assign(&mut ends[1], &self.radius);
        let unread = limbs(&-&self.exponent) - 1;
        Some(ends.map(|end| {
            let half = Decimals.small(if end.is_negative() { -HALF } else { HALF });
            let mut top = end.shifted_down(unread);
            Decimals.add_assign(&mut top, &half);
            top.shifted_down(1)
        }))
    }

    fn abs(&self) -> Self {
        Self {
            midpoint: self.midpoint.abs(),
            ..self.clone()
        }
    }
}

impl Balls {
    pub fn add(&self, a: &Ball, b: &Ball) -> Ball {
        self.sum(a, b, Decimals::add_assign)
    }

    pub fn sub(&self, a: &Ball, b: &Ball) -> Ball {
        self.sum(a, b, Decimals::sub_assign)
    }

    /// Whether |x| < |y| for all x in `a` and y in `b`.
    pub fn is_smaller(&self, a: &Ball, b: &Ball) -> bool {
        let gap = self.sub(&b.abs(), &a.abs());
        gap.midpoint > gap.radius
    }

    /// Newton's iteration, from a `guess` of about 12 digits to this precision. `step` makes a
    /// ball with twice the digits of a point, in the ring that it is given.
    pub fn newton(
        &self,
        guess: &Ball,
        step: &dyn Fn(&Self, &Ball) -> Result<Ball>,
    ) -> Result<Ball> {
        progress::checkpoint()?;
        // A ring of 3 limbs may hold only 37 digits.
        let point = match self.limbs {
            ..=3 => step(self, &step(self, guess)?.center())?,
            limbs => Self {
                limbs: (limbs / 2 + 2).min(limbs - 1),
            }
            .newton(guess, step)?,
        };
        step(self, &point.center())
    }

    /// 1/`x`. With t = 1 − x·y it is y·(1 + t + t²/(1 − t)).
    pub fn inverse(&self, x: &Ball) -> Result<Ball> {
        let scale = -(&x.exponent + x.midpoint.limb_count());
        let x = x.clone().shifted(&scale);
        let mut guess = Ball::near(-x.clone().center().log10().max(-DIGITS));
        if x.midpoint.is_negative() {
            guess = self.neg(&guess);
        }
        let inverse = self.newton(&guess, &|ring, y| {
            let t = ring.sub(&ring.one(), &ring.mul(&ring.add(&x, &ring.zero()), y));
            Ok(ring.add(y, &ring.mul(y, &ring.first_order(&t)?)))
        });
        Ok(inverse?.shifted(&scale))
    }

    /// ln `x`, for x > 0. With t = x·e⁻ʸ − 1 it is y + ln(1 + t).
    fn ln(&self, x: &Ball) -> Result<Ball> {
        self.newton(&Ball::from_float(x.log10() * LN_10), &|ring, y| {
            let product = ring.mul(&ring.add(x, &ring.zero()), &ring.exp(&ring.neg(y))?);
            Ok(ring.add(y, &ring.first_order(&ring.sub(&product, &ring.one()))?))
        })
    }

    /// t ± 2t², which holds t/(1 − t) and ln(1 + t). It fails unless |t| < 1/2.
    fn first_order(&self, t: &Ball) -> Result<Ball> {
        let bound = self.below_half(t)?;
        Ok(self.add(t, &self.mul(&bound, &self.add(&bound, &bound))))
    }

    /// [`Ball::around_zero`], if |t| < 1/2.
    fn below_half(&self, t: &Ball) -> Result<Ball> {
        let coarse = Self::new(LIMB_DIGITS);
        match coarse.is_smaller(&coarse.add(t, t), &coarse.one()) {
            true => Ok(coarse.add(&t.around_zero(), &coarse.zero())),
            false => Err(Error::limit("an interval is too wide to prove the digits")),
        }
    }

    fn exp(&self, x: &Ball) -> Result<Ball> {
        // Halving leaves |r| < 2^−`gain`, so each term of the series gains that many bits.
        let gain = (self.digits() * LOG2_10).sqrt();
        let halvings = (gain + (x.log10() * LOG2_10).max(0.0)).ceil();
        let ring = Self::new((self.digits() + halvings * LOG10_2) as usize);
        let halvings = halvings as usize;
        let half = ring.small(HALF).shifted(&(-1).into());
        let r = ring.mul(x, &element_power(&ring, &half, &halvings.into())?);
        // K!·eʳ = Σ rᵏ·K!/k! by Horner's rule. The terms past K add up to less than |r|·rᴷ.
        let (mut sum, mut factorial) =
            (ring.add(&ring.one(), &ring.below_half(&r)?), Decimals.one());
        for k in (1..=(ring.digits() * LOG2_10 / gain) as i64 + 1).rev() {
            progress::checkpoint()?;
            factorial = Decimals.mul(&factorial, &Decimals.small(k));
            let coefficient = ring.of_decimal(factorial.clone());
            sum = ring.add(&ring.mul(&sum, &r), &coefficient);
        }
        sum = ring.mul(&sum, &ring.reciprocal(factorial.to_bigint().magnitude()));
        element_power(&ring, &sum, &(BigUint::from(1u8) << halvings))
    }

    /// The products that [`Balls::power`] takes by squaring, and by logarithms.
    pub fn power_products(&self, exponent: &BigUint) -> [f64; 2] {
        let logarithms = 400.0 + 9.0 * (self.digits() * LOG2_10).sqrt();
        [1.5 * exponent.bits() as f64, logarithms]
    }

    /// xⁿ, for an `x` that does not hold 0. It loses about as many digits as n has.
    ///
    /// By logarithms, |x|ⁿ = Bᵏ·exp(n·ln|x| − k·ln B), for the k that leaves a small argument.
    pub fn power(&self, x: &Ball, n: &BigUint) -> Result<Ball> {
        let [squaring, logarithms] = self.power_products(n);
        if squaring <= logarithms {
            return element_power(self, x, n);
        }
        let ln_power = self.mul(&self.ln(&x.abs())?, &self.embed(&n.clone().into()));
        let ln_radix = self.mul(&self.ln(&self.small(10))?, &self.small(LIMB_DIGITS as i64));
        let [k, _] = self
            .mul(&ln_power, &self.inverse(&ln_radix)?)
            .in_units(&BigInt::ZERO);
        let limbs = k.to_bigint();
        let k = self.of_decimal(k);
        let rest = self.sub(&ln_power, &self.mul(&k, &ln_radix));
        let left = (self.digits() - n.bits() as f64 * LOG10_2).max(0.0) + DIGITS;
        let power = Self::new(left as usize).exp(&rest)?.shifted(&limbs);
        Ok(match x.midpoint.is_negative() && n.bit(0) {
            true => self.neg(&power),
            false => power,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inverse_is_tight_and_refuses_zero() {
        let mut rng = fastrand::Rng::with_seed(9);
        for _ in 0..100 {
            let digits = rng.usize(1..400);
            let (ring, exact) = (Balls::new(digits), Balls::new(2000));
            let x = exact.embed(&BigInt::from(rng.i64(..) | 1).pow(rng.u32(..9)));
            let x = x.shifted(&rng.i64(..).into());
            let product = exact.mul(&x, &ring.inverse(&x).unwrap());
            assert!(!exact.is_smaller(&exact.zero(), &exact.sub(&product, &exact.one())));
            assert!(Ball::accuracy(&[product]) >= digits as f64 - 3.0);
            assert!(ring.inverse(&x.around_zero()).is_err());
        }
    }

    #[test]
    fn powers_by_logarithms_match_squaring() {
        let (mut rng, mut routes) = (fastrand::Rng::with_seed(10), [0, 0]);
        for bits in (330..530).step_by(14) {
            let n = (BigUint::from(rng.u64(..)) << (bits - 64)) + rng.u64(..);
            let (ring, finer) = (Balls::new(bits * 3 / 10 + 70), Balls::new(bits / 2 + 70));
            let x = finer.embed(&BigInt::from(rng.i32(..) | 1).pow(rng.u32(..4)));
            let x = x.shifted(&rng.i8(-2..3).into());
            let found = ring.power(&x, &n).unwrap();
            let difference = finer.sub(&found, &element_power(&finer, &x, &n).unwrap());
            assert!(!finer.is_smaller(&finer.zero(), &difference));
            assert!(Ball::accuracy(&[found]) > 50.0);
            let [squaring, logarithms] = ring.power_products(&n);
            routes[usize::from(squaring > logarithms)] += 1;
        }
        assert!(routes[0] > 2 && routes[1] > 2, "{routes:?}");
    }
}
