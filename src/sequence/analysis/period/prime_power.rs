//! The cycle of a sequence modulo a prime power pᵉ.
//!
//! With f the characteristic polynomial, Σ a(n)·x^(−n−1) = v/f for a *state* v, and dropping the
//! first term multiplies v by x modulo f. So the sequence is the orbit of v under x.
//!
//! By Hensel's lemma the ring modulo pᵉ and f is a product, with one *component* for each
//! irreducible g that divides f modulo p. In its own component g is nilpotent, and in the others it
//! is a unit. So a high power of g annihilates just that component, and none has to be computed.
//!
//! Beyond the order of x modulo p, this takes O(log of the period) products modulo f, and a gcd and
//! a power for each power of p at which a new component shows (Ward 1933).

use num_bigint::BigUint;
use num_traits::One;

use crate::integer::factor::{Powers, remove};
use crate::poly;
use crate::poly::factor::finite_field::square_free;
use crate::poly::gcd::{gcd_mod, gcd_mod_seconds};
use crate::poly::order::{Factorization, order_of_x, product, product_seconds};
use crate::poly::quotient::Quotient;
use crate::poly::{Polynomial, div_rem};
use crate::ring::Residues;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::sequence::generating_function::GeneratingFunction;
use crate::sequence::source::Definition;

/// A sequence modulo pᵉ, where `R` is that ring and `F` is the field modulo p.
pub(super) struct LocalSequence<R: Residues, F: Residues> {
    ring: R,
    field: F,
    exponent: u64,
    series: GeneratingFunction<R>,
    /// f without the power of x that stands for the preperiod.
    quotient: Quotient<R>,
    degree: usize,
    /// That polynomial modulo p, without any factor x.
    invertible: Polynomial<F>,
}

impl<R: Residues, F: Residues> LocalSequence<R, F> {
    pub fn new((ring, field): (R, F), exponent: u64, definition: &Definition) -> Result<Self> {
        let series = definition.generating_function(&ring)?;
        let residue = |c| field.embed(&ring.lift(c).into());
        let mut invertible =
            poly::trimmed(&field, series.denominator.iter().map(residue).collect());
        invertible.reverse();
        Ok(Self {
            quotient: Quotient::new(&ring, &poly::reversed(&series.denominator))?,
            degree: series.denominator.len() - 1,
            ring,
            field,
            exponent,
            series,
            invertible,
        })
    }

    /// The preperiod and the period. Roots whose orders divide `likely` need no factoring.
    pub fn cycle(&self, likely: &Powers, fuel: &mut Fuel) -> Result<(u64, Factorization)> {
        let doublings = libm::log2(self.series.order() as f64 * self.exponent as f64 + 2.0);
        self.admit(self.series.order(), 6.0 * doublings, fuel)?;
        // A shift keeps the period, and this one is long enough to annihilate the component of x.
        let nilpotent = (self.degree + 1 - self.invertible.len()) as u64;
        let shift = self.quotient.x_power(&(nilpotent * self.exponent).into())?;
        let state = self.quotient.reduce(self.series.state(&self.ring))?;
        let state = self.quotient.mul(&state, &shift)?;

        let support = self.support(&state, fuel)?;
        let mut period = order_of_x(&self.field, &support, likely, fuel)?;
        let lifts = self.lifts(&state, &product(&period), fuel)?;
        *period.entry(self.field.modulus()).or_default() += lifts;
        Ok((self.preperiod()?, period))
    }

    /// The least n for which xⁿ annihilates the part of the state in the component of x.
    fn preperiod(&self) -> Result<u64> {
        if self.invertible.len() > self.degree {
            // The series is a periodic one plus a polynomial of this length.
            return Ok(self.series.preperiod() as u64);
        }
        let whole = Quotient::new(&self.ring, &self.series.characteristic(&self.ring))?;
        let annihilator = whole.reduce(self.lifted(&self.invertible))?;
        let annihilator = whole.power(&annihilator, &self.exponent.into())?;
        let mut state = whole.mul(&self.series.state(&self.ring), &annihilator)?;
        if self.is_zero(&state) {
            return Ok(0);
        }
        // The last nonzero shift is found a bit at a time, with the powers x^(2^i).
        let (mut powers, mut power) = (Vec::new(), whole.x_power(&BigUint::one())?);
        while !self.is_zero(&whole.mul(&state, &power)?) {
            let square = whole.mul(&power, &power)?;
            powers.push(std::mem::replace(&mut power, square));
        }
        let mut last = 0;
        for (bit, power) in powers.iter().enumerate().rev() {
            let later = whole.mul(&state, power)?;
            if !self.is_zero(&later) {
                (state, last) = (later, last + (1 << bit));
            }
        }
        Ok(last + 1)
    }

    /// The product of those g in whose components `state` is not zero. The order of x modulo it
    /// is the part of the period that is prime to p.
    fn support(&self, state: &[R::Element], fuel: &mut Fuel) -> Result<Polynomial<F>> {
        let (field, mut state) = (&self.field, state.to_vec());
        let mut support = vec![field.one()];
        while let Some(depth) = self.valuation(&state) {
            fuel.charge(2.0 * gcd_mod_seconds(self.degree, field.modulus().bits()))?;
            // A component is not zero if it shows in state/p^depth modulo p.
            let unit = field.modulus().pow(depth as u32);
            let digit = |c| field.embed(&(self.ring.lift(c) / &unit).into());
            let layer = poly::trimmed(field, state.iter().map(digit).collect());
            let absent = gcd_mod(field, &self.invertible, &layer)?;
            let present = div_rem(field, &self.invertible, &absent)?.0;
            let mut found = vec![field.one()];
            for (part, _) in square_free(field, &present)? {
                found = poly::mul(field, &found, &part)?;
            }
            support = poly::mul(field, &support, &found)?;
            if absent.len() == 1 || depth + 1 == self.exponent {
                break;
            }
            let height = self.degree as u64 * self.exponent;
            self.admit(self.degree, 2.0 * libm::log2(height as f64), fuel)?;
            let annihilator = self.quotient.reduce(self.lifted(&found))?;
            let annihilator = self.quotient.power(&annihilator, &height.into())?;
            state = self.quotient.mul(&state, &annihilator)?;
        }
        Ok(support)
    }

    /// The exponent of p in the period, whose other part is `order`.
    ///
    /// In the state's components, y = x^order is 1 plus a nilpotent modulo p. So y^(pʲ) is 1 modulo
    /// p once pʲ reaches the degree, and modulo 4 one step later if p = 2. From there on
    /// (yᵖ − 1)/(y − 1) is p times a unit, so each step gains exactly one power of p.
    fn lifts(&self, state: &[R::Element], order: &BigUint, fuel: &mut Fuel) -> Result<u64> {
        let p = self.field.modulus();
        self.admit(self.degree, (order.bits() + 1) as f64, fuel)?;
        let (mut y, mut steps) = (self.quotient.x_power(order)?, 0);
        loop {
            let mut difference = self.quotient.mul(state, &y)?;
            poly::sub_assign(&self.ring, &mut difference, state);
            let Some(depth) = self.valuation(&difference) else {
                return Ok(steps);
            };
            if p.pow(steps as u32) >= BigUint::from(2 * self.degree) {
                return Ok(steps + self.exponent - depth);
            }
            self.admit(self.degree, p.bits() as f64, fuel)?;
            (y, steps) = (self.quotient.power(&y, &p)?, steps + 1);
        }
    }

    /// The exponent of the highest power of p that divides `a`, unless `a` is zero.
    fn valuation(&self, a: &[R::Element]) -> Option<u64> {
        let p = self.field.modulus();
        let nonzero = a.iter().filter(|c| !self.ring.is_zero(c));
        nonzero.map(|c| remove(&mut self.ring.lift(c), &p)).min()
    }

    fn is_zero(&self, a: &[R::Element]) -> bool {
        a.iter().all(|c| self.ring.is_zero(c))
    }

    fn lifted(&self, a: &[F::Element]) -> Polynomial<R> {
        let lift = |c| self.ring.embed(&self.field.lift(c).into());
        a.iter().map(lift).collect()
    }

    /// Admits this many `products` of polynomials of this `degree`, on top of all earlier work.
    fn admit(&self, degree: usize, products: f64, fuel: &mut Fuel) -> Result<()> {
        let bits = self.ring.modulus().bits();
        let cost = Cost {
            bytes: degree as f64 * (5.0 * bits.max(64) as f64),
            seconds: products * product_seconds(degree, bits),
        };
        cost.admit(|| format!("the period of a recurrence of order {degree}"))?;
        fuel.charge(cost.seconds)
    }
}
