//! Fiduccia's jump: a term far along, from xⁿ modulo the characteristic polynomial.

use num_bigint::BigUint;

use super::definition::Fraction;
use crate::poly;
use crate::poly::Polynomial;
use crate::poly::quotient::{Quotient, form_weight, square_form};
use crate::ring::{Ring, Term};
use crate::runtime::error::Result;

/// Up to this order, the last squaring is replaced by one sum of products.
pub(super) const SHORTCUT_ORDER: usize = 16;

/// A sequence with no late start: its term at n is the top coefficient of xⁿ·`state` modulo f.
#[derive(Clone, Debug)]
pub(super) struct Orbit<R: Ring> {
    ring: R,
    /// f, reversed.
    denominator: Polynomial<R>,
    pub quotient: Quotient<R>,
    pub state: Polynomial<R>,
}

impl<R: Ring> Orbit<R> {
    /// `state` is any polynomial, and `monic` is f.
    pub fn new(ring: &R, monic: &[R::Element], state: Polynomial<R>) -> Result<Self> {
        let quotient = Quotient::new(ring, monic)?;
        let state = quotient.reduce(state)?;
        Ok(Self {
            ring: ring.clone(),
            denominator: poly::reversed(monic),
            quotient,
            state,
        })
    }

    /// The terms of `fraction` from its [`Fraction::lead`] on.
    pub fn after_lead(ring: &R, fraction: &Fraction<R>) -> Result<Self> {
        Self::new(
            ring,
            &poly::reversed(&fraction.denominator),
            fraction.state(ring),
        )
    }

    /// The generating function of the terms from `position` on.
    pub fn from(&self, position: &BigUint) -> Result<Fraction<R>> {
        let state = self
            .quotient
            .mul(&self.quotient.x_power(position)?, &self.state)?;
        Ok(self.fraction(state))
    }

    fn fraction(&self, mut state: Polynomial<R>) -> Fraction<R> {
        state.reverse();
        Fraction::new(&self.ring, state, self.denominator.clone())
    }

    /// The first `count` terms.
    pub fn first_terms(&self, count: usize) -> Result<Polynomial<R>> {
        self.fraction(self.state.clone()).terms(&self.ring, count)
    }

    /// The term at `position`.
    ///
    /// With xᵏ = Σ uᵢxⁱ, the term at 2k + r is Σ uᵢuⱼ·a(i + j + r). So the last squaring, which is
    /// half of the work on growing numbers, need give one number only.
    pub fn term(&self, position: &BigUint) -> Result<R::Element> {
        let (ring, order) = (&self.ring, self.quotient.degree());
        let terms = &self.landing_terms(position)?;
        let half = self.quotient.x_power(&(position >> 1))?;
        if order > SHORTCUT_ORDER {
            return Ok(ring.dot(poly::mul(ring, &half, &half)?.iter().zip(terms)));
        }
        if let Some(form) = square_form(order, |k| ring.weight(&terms[k])) {
            return Ok(ring.forms(half, &[form])?.remove(0));
        }
        let rows: Polynomial<R> = (0..order)
            .map(|i| ring.dot(half.iter().zip(&terms[i..])))
            .collect();
        let form = (0..order).map(|i| Term::new(1, i, order + i)).collect();
        Ok(ring
            .forms(half.into_iter().chain(rows).collect(), &[form])?
            .remove(0))
    }

    /// The weight of the last form of [`Orbit::term`], if the terms are small enough to make one.
    pub fn landing_weight(&self, position: &BigUint) -> Option<f64> {
        let terms = self.landing_terms(position).ok()?;
        square_form(self.quotient.degree(), |k| self.ring.weight(&terms[k]))
            .as_ref()
            .map(form_weight)
    }

    /// The a(i + j + r) of [`Orbit::term`].
    fn landing_terms(&self, position: &BigUint) -> Result<Polynomial<R>> {
        let mut terms = self.first_terms(2 * self.quotient.degree())?;
        terms.drain(..terms.len().min(position.bit(0).into()));
        Ok(terms)
    }
}
