//! Fiduccia's algorithm: a far term from xⁿ modulo the characteristic polynomial f.
//!
//! If xⁿ ≡ Σ uᵢxⁱ, then a(n) = Σ uᵢ·a(i). That takes log n squarings of polynomials of degree d.
//! Over the integers their size doubles each time, so all cost as much as two of the last.
//! (C. M. Fiduccia, "An efficient formula for linear recurrences", 1985.)

use num_bigint::BigUint;

use crate::poly::quotient::{Quotient, form_weight, square_form};
use crate::poly::{self, Polynomial};
use crate::ring::{Ring, Term};
use crate::runtime::error::Result;
use crate::sequence::generating_function::GeneratingFunction;

/// Up to this order, the last squaring is replaced by one sum of products.
pub(crate) const SHORTCUT_ORDER: usize = 16;

/// A sequence with no preperiod: its term at n is the top coefficient of xⁿ·`state` modulo f.
#[derive(Clone, Debug)]
pub(crate) struct Fiduccia<R: Ring> {
    ring: R,
    /// The reciprocal polynomial of f.
    denominator: Polynomial<R>,
    pub quotient: Quotient<R>,
    pub state: Polynomial<R>,
}

impl<R: Ring> Fiduccia<R> {
    /// `monic` is f, and `state` is any polynomial.
    pub fn new(ring: &R, monic: &[R::Element], state: Polynomial<R>) -> Result<Self> {
        let quotient = Quotient::new(ring, monic)?;
        Ok(Self {
            ring: ring.clone(),
            denominator: poly::reversed(monic),
            state: quotient.reduce(state)?,
            quotient,
        })
    }

    /// The terms of `series` that follow its preperiod.
    pub fn after_preperiod(ring: &R, series: &GeneratingFunction<R>) -> Result<Self> {
        let monic = poly::reversed(&series.denominator);
        Self::new(ring, &monic, series.state(ring))
    }

    /// The generating function of the terms from `position` on.
    pub fn shifted(&self, position: &BigUint) -> Result<GeneratingFunction<R>> {
        let power = self.quotient.x_power(position)?;
        Ok(self.series(self.quotient.mul(&power, &self.state)?))
    }

    fn series(&self, mut state: Polynomial<R>) -> GeneratingFunction<R> {
        state.reverse();
        GeneratingFunction::new(&self.ring, state, self.denominator.clone())
    }

    /// The first `count` terms.
    pub fn first_terms(&self, count: usize) -> Result<Polynomial<R>> {
        self.series(self.state.clone()).terms(&self.ring, count)
    }

    /// The term at `position`.
    ///
    /// With xᵏ = Σ uᵢxⁱ, the term at 2k + r is Σ uᵢuⱼ·a(i + j + r). So the last squaring, which is
    /// half of the work on growing numbers, need give one number only.
    pub fn term(&self, position: &BigUint) -> Result<R::Element> {
        let (ring, order) = (&self.ring, self.quotient.degree());
        let terms = &self.hankel_terms(position)?;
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
        let operands = half.into_iter().chain(rows).collect();
        Ok(ring.forms(operands, &[form])?.remove(0))
    }

    /// The weight of the last form of [`Fiduccia::term`], if the a(i + j + r) can be its weights.
    pub fn last_form_weight(&self, position: &BigUint) -> Option<f64> {
        let terms = self.hankel_terms(position).ok()?;
        let form = square_form(self.quotient.degree(), |k| self.ring.weight(&terms[k]))?;
        Some(form_weight(&form))
    }

    /// The a(i + j + r) of [`Fiduccia::term`], by i + j.
    fn hankel_terms(&self, position: &BigUint) -> Result<Polynomial<R>> {
        let mut terms = self.first_terms(2 * self.quotient.degree())?;
        terms.drain(..terms.len().min(position.bit(0).into()));
        Ok(terms)
    }
}
