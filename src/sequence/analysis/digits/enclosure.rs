//! A ball around a term: Fiduccia's algorithm (1985) in the ring of balls.
//!
//! It takes log n squarings modulo a polynomial of degree d, and each loses about log d digits.
//! At a far position, a [dominant root](super::dominant_root) takes their place.

use std::f64::consts::LOG10_2;

use num_bigint::BigUint;
use num_traits::One;

use super::dominant_root::{self, DominantRoot};
use super::scaled_term::ScaledTerm;
use crate::poly::quotient::{Quotient, ROUNDED_DEGREE};
use crate::poly::{Polynomial, dilated};
use crate::ring::power::element_power;
use crate::ring::{Ball, Balls, LIMB_DIGITS, Semiring};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::format;
use crate::runtime::fuel::Fuel;
use crate::sequence::algorithm::fiduccia::Fiduccia;
use crate::sequence::algorithm::iterate::Steps;
use crate::sequence::generating_function::GeneratingFunction;

/// The squarings from which the loss of all is estimated.
const TRIAL_SQUARINGS: u64 = 12;
/// From a position of this many bits on, a dominant root is looked for. The other roots then add
/// nothing at any precision that can be held.
pub(super) const FAR_BITS: u64 = 128;
/// The search for it takes about this many squarings of the roots.
const USUAL_ROOT_SQUARINGS: f64 = 12.0;

impl ScaledTerm {
    /// A ball around the value, computed with this many `digits`, and how many digits of xⁿ were
    /// right. If those were enough and the ball is still wide, something cancels.
    pub fn enclose(&self, digits: f64) -> Result<(Ball, f64)> {
        let ring = Balls::new(digits as usize);
        let factor = self.inverse_scale(&ring)?;
        let divided = |ball: &Ball| ring.mul(ball, &factor);
        if let Some(root) = &self.dominant {
            let ball = divided(&root.term(&ring, &self.series, &self.position)?.0);
            let accuracy = Ball::accuracy(std::slice::from_ref(&ball));
            return Ok((ball, accuracy));
        }
        let (series, root) = self.balanced(&ring)?;
        let weights = x_power(&ring, &series, &self.position)?;
        let terms = series.terms(&ring, weights.len())?;
        let term = ring.dot(weights.iter().zip(&terms));
        let scale = element_power(&ring, &root, &self.position)?;
        Ok((divided(&ring.mul(&term, &scale)), Ball::accuracy(&weights)))
    }

    /// Balls around this term and the ones after it, which start with about so many right `digits`.
    pub fn enclose_range(
        mut self,
        digits: f64,
    ) -> Result<Box<dyn Iterator<Item = Ball> + Send + Sync>> {
        let fuel = &mut Fuel::new("proving the digits", 0.0);
        fuel.charge(2.0 * self.conversion_seconds())?;
        self.find_dominant_root(fuel)?;
        let digits = digits + self.loss()?;
        self.cost(digits).admit(|| self.describe(digits))?;
        let ring = Balls::new(digits as usize);
        // Most of the digits were there only to be lost in the jump.
        let coarse = Balls::new((digits - self.squarings() as f64 * LOG10_2) as usize);
        let (factor, step) = (
            self.inverse_scale(&ring)?,
            coarse.reciprocal(self.scale.ratio.magnitude()),
        );
        let geometric = move |first: Ball, ratio: Ball| {
            let (first, ratio) = (coarse.mul(&first, &factor), coarse.mul(&ratio, &step));
            std::iter::successors(Some(first), move |ball| Some(coarse.mul(ball, &ratio)))
        };
        if let Some(root) = &self.dominant {
            let (first, root) = root.term(&ring, &self.series, &self.position)?;
            return Ok(Box::new(geometric(first, root)));
        }
        let (series, root) = self.balanced(&ring)?;
        let later = Fiduccia::after_preperiod(&ring, &series)?.shifted(&self.position)?;
        let scales = geometric(element_power(&ring, &root, &self.position)?, root);
        let terms = Steps::new(&coarse, later).zip(scales);
        Ok(Box::new(
            terms.map(move |(term, scale)| coarse.mul(&term, &scale)),
        ))
    }

    fn inverse_scale(&self, ring: &Balls) -> Result<Ball> {
        let divisor = ring.reciprocal(self.scale.divisor.magnitude());
        if self.scale.ratio.is_one() {
            return Ok(divisor);
        }
        let step = ring.reciprocal(self.scale.ratio.magnitude());
        Ok(ring.mul(&divisor, &ring.power(&step, &self.position)?))
    }

    /// Looks for a dominant root, if the position is far and that is cheaper than the squarings.
    /// It returns whether a search was made and failed.
    pub fn find_dominant_root(&mut self, fuel: &mut Fuel) -> Result<bool> {
        let search = USUAL_ROOT_SQUARINGS * dominant_root::squaring_seconds(self.order());
        let is_due =
            self.dominant.is_none() && self.order() > 0 && self.position.bits() >= FAR_BITS;
        if !is_due || search > self.cost(self.squarings() as f64).seconds {
            return Ok(false);
        }
        fuel.charge(self.conversion_seconds())?;
        self.dominant = DominantRoot::find(&self.series, fuel)?;
        Ok(self.dominant.is_none())
    }

    /// A ball around a number of the same sign as the value and no larger, if there is a dominant
    /// root: since |α| ≥ 1, the same formula at a nearer position of the same parity gives one.
    pub fn nearer_zero(&self) -> Result<Option<Ball>> {
        let mut near = self.clone();
        near.position = (BigUint::from(1u8) << (FAR_BITS - 1)) + u8::from(self.position.bit(0));
        let ball = |_| Ok(near.enclose(near.loss()?)?.0);
        self.dominant.as_ref().map(ball).transpose()
    }

    /// About how many digits [`ScaledTerm::enclose`] loses. Each squaring loses about the same number,
    /// so a few of them tell.
    pub fn loss(&self) -> Result<f64> {
        let squarings = self.squarings();
        if self.dominant.is_some() {
            let guard = dominant_root::guard_digits(self.order());
            return Ok(self.position.bits() as f64 * LOG10_2 + guard as f64);
        }
        if self.order() <= ROUNDED_DEGREE {
            return Ok(squarings as f64);
        }
        let tried = squarings.min(TRIAL_SQUARINGS);
        let exponent = &self.position >> (squarings - tried);
        // A guess for roots that lie well apart.
        let mut digits = 40.0 + 3.0 * tried as f64 * libm::log10(self.order() as f64);
        loop {
            self.cost(digits).admit(|| self.describe(digits))?;
            let ring = Balls::new(digits as usize);
            let weights = x_power(&ring, &self.balanced(&ring)?.0, &exponent)?;
            let accuracy = Ball::accuracy(&weights);
            if accuracy > 0.0 {
                let lost = (ring.digits() - accuracy).max(0.0) / tried.max(1) as f64;
                return Ok(lost.max(LOG10_2) * squarings as f64);
            }
            digits *= 2.0;
        }
    }

    /// The cost of [`ScaledTerm::enclose`].
    pub fn cost(&self, digits: f64) -> Cost {
        let (order, limbs) = (self.order() as f64, digits / LIMB_DIGITS as f64 + 2.0);
        let (ring, squarings) = (Balls::new(digits as usize), (self.squarings() + 4) as f64);
        let [squaring, logarithms] = ring.power_products(&self.position);
        let mut products = if self.dominant.is_some() {
            10.0 * (order + 4.0) + squaring.min(logarithms)
        } else if self.order() <= ROUNDED_DEGREE {
            squarings * order * (order + 1.0) / 2.0
        } else {
            squarings * 6.0 * order
        };
        if !self.scale.ratio.is_one() {
            products += squaring.min(logarithms);
        }
        Cost {
            bytes: order * (1200.0 + 400.0 * limbs),
            seconds: products * ring.product_seconds(),
        }
    }

    /// The subject of a refusal to work with this many `digits`.
    pub fn describe(&self, digits: f64) -> String {
        let (digits, order) = (format::roughly(digits.ceil()), self.order());
        format!("a proof in intervals of {digits} digits, for a recurrence of order {order},")
    }

    /// The squarings that come after xᵏ has outgrown the order.
    fn squarings(&self) -> u64 {
        let free = self.order().max(1).ilog2().into();
        self.position.bits().saturating_sub(free)
    }

    /// The sequence a(n)/rⁿ, and r, which is near the largest root. Polynomials in x then have
    /// coefficients of like size, and lose little by sharing one exponent in a product.
    fn balanced(&self, ring: &Balls) -> Result<(GeneratingFunction<Balls>, Ball)> {
        let (mut root, mut inverse) = (ring.one(), ring.one());
        if self.order() > ROUNDED_DEGREE {
            inverse = Ball::near(-self.growth()? * LOG10_2);
            root = ring.inverse(&inverse)?;
        }
        let [top, bottom] =
            [&self.series.numerator, &self.series.denominator].map(|a| dilated(ring, a, &inverse));
        Ok((GeneratingFunction::new(ring, top, bottom), root))
    }
}

fn x_power(
    ring: &Balls,
    series: &GeneratingFunction<Balls>,
    exponent: &BigUint,
) -> Result<Polynomial<Balls>> {
    Quotient::new(ring, &series.characteristic(ring))?.x_power(exponent)
}
