//! Arithmetic modulo a monic polynomial.

use num_bigint::BigUint;

use super::poly::{self, Poly};
use super::power::power;
use crate::ring::Ring;
use crate::runtime::error::Result;

/// R\[x\]/(f) for a monic f of degree d. Its elements have exactly d coefficients.
#[derive(Clone, Debug)]
pub(crate) struct Quotient<R: Ring> {
    ring: R,
    degree: usize,
    /// The nonzero coefficients of xᵈ − f, with their exponents.
    tail: Vec<(usize, R::Element)>,
}

impl<R: Ring> Quotient<R> {
    /// The last coefficient of `monic` is taken to be 1.
    pub fn new(ring: &R, monic: &[R::Element]) -> Result<Self> {
        let degree = monic.len() - 1;
        let lower = monic[..degree].iter().enumerate();
        let tail = lower
            .filter(|(_, c)| !ring.is_zero(c))
            .map(|(i, c)| (i, ring.neg(c)))
            .collect();
        Ok(Self {
            ring: ring.clone(),
            degree,
            tail,
        })
    }

    /// The remainder of a polynomial of any length.
    pub fn reduce(&self, mut a: Poly<R>) -> Result<Poly<R>> {
        while a.len() > self.degree {
            let Some(top) = a.pop() else { break };
            let base = a.len() - self.degree;
            for (i, c) in &self.tail {
                self.ring.add_product(&mut a[base + i], c, &top);
            }
        }
        a.resize(self.degree, self.ring.zero());
        Ok(a)
    }

    pub fn one(&self) -> Result<Poly<R>> {
        self.reduce(vec![self.ring.one()])
    }

    pub fn mul(&self, a: &[R::Element], b: &[R::Element]) -> Result<Poly<R>> {
        self.reduce(poly::mul(&self.ring, a, b)?)
    }

    /// baseⁿ.
    pub fn power(&self, base: &[R::Element], exponent: &BigUint) -> Result<Poly<R>> {
        power(self.one()?, exponent, |a, odd| {
            let square = self.mul(&a, &a)?;
            if odd {
                self.mul(&square, base)
            } else {
                Ok(square)
            }
        })
    }

    /// xⁿ.
    pub fn x_power(&self, exponent: &BigUint) -> Result<Poly<R>> {
        power(self.one()?, exponent, |a, odd| {
            let mut square = poly::mul(&self.ring, &a, &a)?;
            if odd {
                square.insert(0, self.ring.zero());
            }
            self.reduce(square)
        })
    }
}
