//! The cycle of a sequence modulo a prime power pᵉ.
//!
//! With f the characteristic polynomial, Σ a(n)·x^(−n−1) = v/f for a *state* v, and dropping the
//! first term multiplies v by x modulo f. So the sequence is the orbit of v under x.
//!
//! By Hensel's lemma the ring modulo pᵉ and f is a product, with one *component* for each
//! irreducible g that divides f modulo p. In its own component g is nilpotent, and in the others it
//! is a unit. So a high power of g erases just that component, and none has to be computed.

use num_bigint::BigUint;
use num_traits::One;

use crate::integer::factor::{Powers, remove};
use crate::poly;
use crate::poly::factor::finite_field::square_free;
use crate::poly::gcd::gcd_mod;
use crate::poly::order::{Factored, order_of_x, product, product_seconds};
use crate::poly::quotient::Quotient;
use crate::poly::{Polynomial, div_rem};
use crate::ring::Residues;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::sequence::generating_function::GeneratingFunction;
use crate::sequence::source::Definition;

/// A sequence modulo pᵉ, where `R` is that ring and `F` is the field modulo p.
pub(super) struct PrimePower<R: Residues, F: Residues> {
    ring: R,
    field: F,
    exponent: u64,
    fraction: GeneratingFunction<R>,
    /// f without the power of x that a late start brings.
    quotient: Quotient<R>,
    degree: usize,
    /// That polynomial modulo p, without any factor x.
    invertible: Polynomial<F>,
}

impl<R: Residues, F: Residues> PrimePower<R, F> {
    pub fn new((ring, field): (R, F), exponent: u64, definition: &Definition) -> Result<Self> {
        let fraction = definition.generating_function(&ring)?;
        let residue = |c| field.embed(&ring.lift(c).into());
        let mut invertible =
            poly::trimmed(&field, fraction.denominator.iter().map(residue).collect());
        invertible.reverse();
        Ok(Self {
            quotient: Quotient::new(&ring, &poly::reversed(&fraction.denominator))?,
            degree: fraction.denominator.len() - 1,
            ring,
            field,
            exponent,
            fraction,
            invertible,
        })
    }

    /// The preperiod and the period. The orders of many roots are `likely` to divide that number.
    pub fn shape(&self, likely: &Powers, fuel: &mut Fuel) -> Result<(u64, Factored)> {
        let doublings = libm::log2(self.fraction.order() as f64 * self.exponent as f64 + 2.0);
        self.admit(self.fraction.order(), 6.0 * doublings)?;
        // A shift keeps the period, and this one is long enough to erase the component of x.
        let nilpotent = (self.degree + 1 - self.invertible.len()) as u64;
        let shift = self.quotient.x_power(&(nilpotent * self.exponent).into())?;
        let state = self.quotient.reduce(self.fraction.state(&self.ring))?;
        let state = self.quotient.mul(&state, &shift)?;

        let mut period = order_of_x(&self.field, &self.support(&state)?, likely, fuel)?;
        let lifts = self.lifts(&state, &product(&period))?;
        *period.entry(self.field.modulus()).or_default() += lifts;
        Ok((self.preperiod()?, period))
    }

    /// The least n for which xⁿ erases the part of the state in the component of x.
    fn preperiod(&self) -> Result<u64> {
        if self.invertible.len() > self.degree {
            // The series is a periodic one plus a polynomial of this length.
            return Ok(self.fraction.preperiod() as u64);
        }
        let whole = Quotient::new(&self.ring, &self.fraction.characteristic(&self.ring))?;
        let eraser = whole.reduce(self.lifted(&self.invertible))?;
        let eraser = whole.power(&eraser, &self.exponent.into())?;
        let mut state = whole.mul(&self.fraction.state(&self.ring), &eraser)?;
        if self.is_zero(&state) {
            return Ok(0);
        }
        // The last nonzero shift is found a bit at a time, with the powers x^(2^i).
        let (mut leaps, mut leap) = (Vec::new(), whole.x_power(&BigUint::one())?);
        while !self.is_zero(&whole.mul(&state, &leap)?) {
            let square = whole.mul(&leap, &leap)?;
            leaps.push(std::mem::replace(&mut leap, square));
        }
        let mut last = 0;
        for (bit, leap) in leaps.iter().enumerate().rev() {
            let later = whole.mul(&state, leap)?;
            if !self.is_zero(&later) {
                (state, last) = (later, last + (1 << bit));
            }
        }
        Ok(last + 1)
    }

    /// The product of those g in whose components `state` is not zero. The order of x modulo it
    /// is the part of the period that is prime to p.
    fn support(&self, state: &[R::Element]) -> Result<Polynomial<F>> {
        let (field, mut state) = (&self.field, state.to_vec());
        let mut support = vec![field.one()];
        while let Some(depth) = self.valuation(&state) {
            // A component that shows in the lowest layer of digits in base p is not zero.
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
            let eraser = self.quotient.reduce(self.lifted(&found))?;
            let eraser = self.quotient.power(&eraser, &height.into())?;
            state = self.quotient.mul(&state, &eraser)?;
        }
        Ok(support)
    }

    /// The exponent of p in the period, whose other part is `order`.
    ///
    /// In the state's components, y = x^order is 1 plus a nilpotent modulo p. So y^(pʲ) is 1 modulo
    /// p once pʲ reaches the degree, and modulo 4 one step later if p = 2. From there on
    /// (yᵖ − 1)/(y − 1) is p times a unit, so each step gains exactly one power of p.
    fn lifts(&self, state: &[R::Element], order: &BigUint) -> Result<u64> {
        let p = self.field.modulus();
        self.admit(self.degree, (order.bits() + 2 * p.bits()) as f64)?;
        let (mut y, mut steps) = (self.quotient.x_power(order)?, 0);
        loop {
            let mut gap = self.quotient.mul(state, &y)?;
            poly::sub_assign(&self.ring, &mut gap, state);
            let Some(depth) = self.valuation(&gap) else {
                return Ok(steps);
            };
            if p.pow(steps as u32) >= BigUint::from(2 * self.degree) {
                return Ok(steps + self.exponent - depth);
            }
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

    /// Admits this many `products` of polynomials of this `degree`.
    fn admit(&self, degree: usize, products: f64) -> Result<()> {
        let bits = self.ring.modulus().bits();
        let cost = Cost {
            bytes: degree as f64 * (5.0 * bits.max(64) as f64),
            seconds: products * product_seconds(degree, bits),
        };
        cost.admit(|| format!("the period of a recurrence of order {degree}"))
    }
}
