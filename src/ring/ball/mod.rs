//! Ball arithmetic: real numbers as a decimal midpoint and a radius, with unbounded exponents.
//!
//! Every operation returns a ball that holds all results of its operands' points, at the cost of
//! the same operation on the midpoints (van der Hoeven 2009). The bounds are integers, so they
//! rest on no rounding mode. B is the radix of a decimal limb.

mod functions;

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::{Decimal, Decimals, Form, LIMB_DIGITS, Ring, Term, plain};
use crate::ring::Semiring;
use crate::runtime::cost::WORD_OP;
use crate::runtime::error::Result;

/// A radius keeps this many limbs, so that rounding it up by a unit or two hardly widens it.
const RADIUS_LIMBS: usize = 2;
/// Polynomials this short are multiplied ball by ball, which loses the fewest digits.
const PLAIN_LENGTH: usize = 4;
/// From this precision on even they use one NTT product, which is faster and loses a few digits.
const AMPLE_LIMBS: usize = 1000;

/// The real numbers within `radius`·B^`exponent` of `midpoint`·B^`exponent`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ball {
    midpoint: Decimal,
    radius: Decimal,
    exponent: BigInt,
}

/// The integers ±k·10^`zeros` for k from `low` to `high`, and those between them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Interval {
    pub negative: bool,
    pub low: Decimal,
    pub high: Decimal,
    pub zeros: BigUint,
}

impl Interval {
    /// Whether all of these integers have `count` digits or more.
    pub fn has_digits(&self, count: usize) -> bool {
        &self.zeros + self.low.digit_count() >= count.into()
    }
}

impl From<Decimal> for Ball {
    fn from(midpoint: Decimal) -> Self {
        Self {
            midpoint,
            ..Self::default()
        }
    }
}

/// The real numbers, as balls whose midpoints are cut to a precision.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Balls {
    limbs: usize,
}

impl Ball {
    /// The ball times B^`limbs`.
    pub fn shifted(mut self, limbs: &BigInt) -> Self {
        self.exponent += limbs;
        self
    }

    /// The integers in the ball, unless they differ in sign.
    pub fn integers(&self) -> Option<Interval> {
        let [mut low, mut high] = [self.midpoint.abs(), self.midpoint.abs()];
        Decimals.sub_assign(&mut low, &self.radius);
        Decimals.add_assign(&mut high, &self.radius);
        let zeros = if self.exponent.is_negative() {
            let fraction = limbs(&-&self.exponent);
            // A cut goes towards zero, and the low end must go up.
            let rise = !low.is_negative() && !low.ends_in_zero_limbs(fraction);
            (low, high) = (low.shifted_down(fraction), high.shifted_down(fraction));
            Decimals.add_assign(&mut low, &Decimals.small(rise.into()));
            BigUint::ZERO
        } else {
            self.exponent.magnitude() * LIMB_DIGITS
        };
        let zero = Decimals.is_zero(&high);
        (zero || !(low.is_negative() || Decimals.is_zero(&low))).then(|| Interval {
            negative: self.midpoint.is_negative() && !zero,
            low,
            high,
            zeros: if zero { BigUint::ZERO } else { zeros },
        })
    }

    /// The sign of all numbers in the ball, if they have one.
    pub fn sign(&self) -> Option<Ordering> {
        let is_known = self.midpoint.abs() > self.radius || self.is_zero();
        is_known.then(|| self.midpoint.cmp(&Decimals.zero()))
    }

    /// The number of digits by which the largest of `balls` exceeds the largest radius.
    pub fn accuracy(balls: &[Self]) -> f64 {
        let largest = |part: fn(&Self) -> &Decimal| {
            let present = balls.iter().filter(|ball| !Decimals.is_zero(part(ball)));
            let digits = |ball: &Self| &ball.exponent * LIMB_DIGITS + part(ball).digit_count();
            present.map(digits).max()
        };
        match (largest(|ball| &ball.midpoint), largest(|ball| &ball.radius)) {
            (_, None) => f64::INFINITY,
            (None, _) => 0.0,
            (Some(midpoint), Some(radius)) => (midpoint - radius).to_f64().unwrap_or(0.0).max(0.0),
        }
    }

    fn is_zero(&self) -> bool {
        Decimals.is_zero(&self.midpoint) && Decimals.is_zero(&self.radius)
    }

    /// How many low limbs can be dropped, because they exceed the `precision` or are far below the
    /// radius. A negative count is the room that is left.
    fn surplus(&self, precision: usize) -> i64 {
        let beyond = self.midpoint.limb_count() as i64 - precision as i64;
        match self.radius.limb_count() {
            0 => beyond,
            radius => beyond.max(radius as i64 - RADIUS_LIMBS as i64),
        }
    }

    /// The midpoint and the radius of a ball around this one, in units of B^`exponent`.
    fn in_units(&self, exponent: &BigInt) -> [Decimal; 2] {
        let shift = exponent - &self.exponent;
        if shift.is_positive() {
            self.cut(limbs(&shift))
        } else if self.is_zero() {
            Default::default()
        } else {
            [&self.midpoint, &self.radius].map(|part| part.shifted_up(limbs(&-&shift)))
        }
    }

    /// The midpoint and the radius without their lowest limbs. Each cut adds a unit to the radius.
    fn cut(&self, limbs: usize) -> [Decimal; 2] {
        let parts = [&self.midpoint, &self.radius];
        let cuts = parts.iter().filter(|part| !part.ends_in_zero_limbs(limbs));
        let slack = Decimals.small(cuts.count() as i64);
        let [midpoint, mut radius] = parts.map(|part| part.shifted_down(limbs));
        Decimals.add_assign(&mut radius, &slack);
        [midpoint, radius]
    }
}

impl Balls {
    /// The ring that keeps at least `digits` digits.
    pub fn new(digits: usize) -> Self {
        // The top limb may hold a single digit.
        let limbs = digits.div_ceil(LIMB_DIGITS) + 1;
        Self { limbs }
    }

    /// The digits that a midpoint has on average.
    pub fn digits(&self) -> f64 {
        (self.limbs as f64 - 0.5) * LIMB_DIGITS as f64
    }

    /// The time of a product and a sum.
    pub fn product_seconds(&self) -> f64 {
        let limbs = self.limbs as f64;
        (1000.0 + limbs * (2.0 * limbs).min(120.0)) * WORD_OP
    }

    /// `value`, cut to this precision.
    pub fn of_decimal(&self, value: Decimal) -> Ball {
        self.rounded(value, Decimals.zero(), BigInt::ZERO)
    }

    /// 1/`n`, for n ≥ 1.
    pub fn reciprocal(&self, n: &BigUint) -> Ball {
        if n.bits() == 1 {
            return self.one();
        }
        // A limb holds more than 59 bits.
        let places = self.limbs + n.bits().div_ceil(59) as usize;
        let (quotient, _) = Decimals.one().shifted_up(places).div_rem(&n.clone().into());
        self.rounded(quotient, Decimals.one(), -BigInt::from(places))
    }

    fn rounded(&self, midpoint: Decimal, radius: Decimal, exponent: BigInt) -> Ball {
        let mut ball = Ball {
            midpoint,
            radius,
            exponent,
        };
        let surplus = ball.surplus(self.limbs);
        if surplus > 0 {
            [ball.midpoint, ball.radius] = ball.cut(surplus as usize);
            ball.exponent += surplus;
        }
        ball
    }

    /// The exponent at which to add `balls`: the least of theirs, raised until no ball has a
    /// [`surplus`](Ball::surplus).
    fn common_exponent<'a>(&self, balls: impl Iterator<Item = &'a Ball> + Clone) -> BigInt {
        let balls = balls.filter(|ball| !ball.is_zero());
        let finest = balls.clone().map(|ball| &ball.exponent).min().cloned();
        let floors = balls.map(|ball| &ball.exponent + ball.surplus(self.limbs));
        floors.chain(finest).max().unwrap_or_default()
    }

    /// `a` plus or minus `b`, as `combine` does to their midpoints.
    fn sum(&self, a: &Ball, b: &Ball, combine: fn(&Decimals, &mut Decimal, &Decimal)) -> Ball {
        let exponent = self.common_exponent([a, b].into_iter());
        let ([mut midpoint, mut radius], other) = (a.in_units(&exponent), b.in_units(&exponent));
        combine(&Decimals, &mut midpoint, &other[0]);
        Decimals.add_assign(&mut radius, &other[1]);
        self.rounded(midpoint, radius, exponent)
    }

    fn block(&self, coefficients: &[Ball]) -> PolynomialBall {
        let exponent = self.common_exponent(coefficients.iter());
        let (mut radius, mut norm) = (Decimals.zero(), Decimals.zero());
        let midpoint = |ball: &Ball| {
            let [midpoint, own] = ball.in_units(&exponent);
            Decimals.add_assign(&mut norm, &midpoint.abs());
            radius = own.max(std::mem::take(&mut radius));
            midpoint
        };
        PolynomialBall {
            midpoints: coefficients.iter().map(midpoint).collect(),
            radius,
            norm,
            exponent,
        }
    }
}

/// A polynomial of balls with one radius and one exponent, so that the NTT can multiply it.
struct PolynomialBall {
    midpoints: Vec<Decimal>,
    radius: Decimal,
    /// The sum of the midpoints' absolute values.
    norm: Decimal,
    exponent: BigInt,
}

/// The radius of a sum of up to `count` products, whose factors have the given radii and whose
/// midpoints have absolute values that add up to the norms: (a + α)(b + β) − ab = α(b + β) + aβ.
fn product_radius(radii: [&Decimal; 2], norms: [&Decimal; 2], count: usize) -> Decimal {
    let mut bound = norms[1].clone();
    Decimals.add_product(&mut bound, radii[1], &Decimals.small(count as i64));
    Decimals.dot([(radii[0], &bound), (norms[0], radii[1])].into_iter())
}

impl Semiring for Balls {
    type Element = Ball;

    fn zero(&self) -> Ball {
        Ball::default()
    }

    fn one(&self) -> Ball {
        self.small(1)
    }

    /// Whether the ball is the point 0.
    fn is_zero(&self, a: &Ball) -> bool {
        a.is_zero()
    }

    fn add_assign(&self, a: &mut Ball, b: &Ball) {
        *a = self.sum(a, b, Decimals::add_assign);
    }

    fn mul(&self, a: &Ball, b: &Ball) -> Ball {
        let radius = product_radius(
            [&a.radius, &b.radius],
            [&a.midpoint.abs(), &b.midpoint.abs()],
            1,
        );
        let midpoint = Decimals.mul(&a.midpoint, &b.midpoint);
        self.rounded(midpoint, radius, &a.exponent + &b.exponent)
    }

    fn matrix_product(&self, a: &[Ball], b: &[Ball], inner: usize) -> Result<Vec<Ball>> {
        plain::matrix_product(self, a, b, inner)
    }
}

impl Ring for Balls {
    const ON_KERNEL: bool = true;
    const ROUNDS: bool = true;

    fn embed(&self, value: &BigInt) -> Ball {
        self.of_decimal(value.into())
    }

    fn sub_assign(&self, a: &mut Ball, b: &Ball) {
        *a = self.sum(a, b, Decimals::sub_assign);
    }

    fn polynomial_forms(&self, operands: &[&[Ball]], forms: &[Form]) -> Result<Vec<Vec<Ball>>> {
        let aligned = |operand: &&[Ball]| {
            let gap = |ball: &Ball| &ball.exponent - &operand[0].exponent;
            operand.iter().all(|ball| gap(ball).bits() <= 1)
        };
        let ample = self.limbs >= AMPLE_LIMBS && operands.iter().all(aligned);
        if !ample && operands.iter().all(|operand| operand.len() <= PLAIN_LENGTH) {
            return plain::polynomial_forms(self, operands, forms);
        }
        let blocks: Vec<PolynomialBall> =
            operands.iter().map(|operand| self.block(operand)).collect();
        let midpoints: Vec<&[Decimal]> = blocks.iter().map(|block| &block.midpoints[..]).collect();
        // The terms of a form have different exponents, so they are multiplied separately.
        let alone = |term: &Term| vec![*term];
        let terms: Vec<Form> = forms.iter().flatten().map(alone).collect();
        let mut products = Decimals.polynomial_forms(&midpoints, &terms)?.into_iter();
        let value = |form: &Form| {
            let mut sum: Vec<Ball> = Vec::new();
            for (term, product) in form.iter().zip(&mut products) {
                let (a, b) = (&blocks[term.left], &blocks[term.right]);
                let count = a.midpoints.len().min(b.midpoints.len());
                let radius = product_radius([&a.radius, &b.radius], [&a.norm, &b.norm], count);
                let radius = Decimals.mul(&radius, &Decimals.small(i64::from(term.weight).abs()));
                let exponent = &a.exponent + &b.exponent;
                for (i, midpoint) in product.into_iter().enumerate() {
                    let ball = self.rounded(midpoint, radius.clone(), exponent.clone());
                    match sum.get_mut(i) {
                        Some(slot) => self.add_assign(slot, &ball),
                        None => sum.push(ball),
                    }
                }
            }
            sum
        };
        Ok(forms.iter().map(value).collect())
    }

    fn forms(&self, operands: Vec<Ball>, forms: &[Form]) -> Result<Vec<Ball>> {
        Ok(plain::forms(self, &operands, forms))
    }
}

/// A shift of 0 or more limbs. It saturates, as no number has `usize::MAX` limbs.
fn limbs(shift: &BigInt) -> usize {
    shift.to_usize().unwrap_or(usize::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::Integers;

    /// A ball, and an integer in it that is often on its edge.
    fn random_pair(rng: &mut fastrand::Rng) -> (Ball, BigInt) {
        let radix = BigInt::from(10).pow(LIMB_DIGITS as u32);
        let mut number = |limbs: usize| {
            let top = 10u64.pow(LIMB_DIGITS as u32);
            (0..rng.usize(..=limbs)).fold(BigInt::ZERO, |high, _| {
                high * &radix + [0, 1, top - 1, rng.u64(..top)][rng.usize(..4)]
            })
        };
        let (midpoint, radius) = (number(5), number(2));
        let (midpoint, exponent) = (if rng.bool() { midpoint } else { -midpoint }, rng.u32(..7));
        let point = (&midpoint + &radius * rng.i8(-1..=1)) * radix.pow(exponent);
        let ball = Ball {
            midpoint: midpoint.into(),
            radius: radius.into(),
            exponent: exponent.into(),
        };
        (ball, point)
    }

    fn holds(ball: &Ball, point: &BigInt) -> bool {
        let [midpoint, radius] = ball.in_units(&BigInt::ZERO).map(|part| part.to_bigint());
        (midpoint - point).abs() <= radius
    }

    #[test]
    fn sums_and_products_hold_those_of_their_points() {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..3000 {
            let ring = Balls::new(rng.usize(1..100));
            let ((a, x), (b, y)) = (random_pair(&mut rng), random_pair(&mut rng));
            assert!(holds(&ring.mul(&a, &b), &(&x * &y)));
            assert!(holds(&ring.sum(&a, &b, Decimals::add_assign), &(&x + &y)));
            assert!(holds(&ring.sum(&a, &b, Decimals::sub_assign), &(&x - &y)));
        }
    }

    #[test]
    fn forms_of_polynomials_hold_those_of_their_points() {
        let mut rng = fastrand::Rng::with_seed(8);
        let forms = [
            vec![Term::new(-3, 0, 1), Term::new(2, 1, 1).times_x()],
            vec![Term::new(1, 0, 0)],
        ];
        for _ in 0..300 {
            let ring = Balls::new(rng.usize(1..200));
            let [(a, x), (b, y)]: [(Vec<_>, Vec<_>); 2] = [(); 2].map(|()| {
                let len = rng.usize(..2 * PLAIN_LENGTH);
                (0..len).map(|_| random_pair(&mut rng)).unzip()
            });
            let balls = ring.polynomial_forms(&[&a, &b], &forms).unwrap();
            let points = Integers.polynomial_forms(&[&x, &y], &forms).unwrap();
            for (balls, points) in balls.iter().zip(&points) {
                assert_eq!(balls.len(), points.len());
                assert!(balls.iter().zip(points).all(|(a, x)| holds(a, x)));
            }
        }
    }

    #[test]
    fn an_exact_quotient_is_the_only_integer_in_its_ball() {
        let ring = Balls::new(60);
        let divisor = BigInt::from(7).pow(50);
        for quotient in [0, 1, -1, 10i64.pow(18), 1 - 10i64.pow(18)] {
            let dividend = ring.embed(&(&divisor * quotient));
            let ball = ring.mul(&dividend, &ring.reciprocal(divisor.magnitude()));
            let interval = ball.integers().unwrap();
            assert_eq!(interval.negative, quotient < 0);
            assert_eq!(interval.low, Decimals.small(quotient.abs()));
            assert_eq!(interval.high, interval.low);
        }
    }
}
