//! A sequence whose equation depends on n, but which has constant coefficients after all, as
//! n·a(n) = (n + 1)·a(n − 1) has.
//!
//! A short recurrence is guessed from the first terms, and proven by putting its solution into the
//! equation.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::form::{Factor, Form, Summand};
use super::system::{Equation, System};
use super::weight::{self, Affine, Weight};
use crate::holonomic::{RationalGuess, roots_from};
use crate::integer::rational::{Rational, over_common_denominator};
use crate::parse::expr::bounded::Bounded;
use crate::poly::minimal::integer::{Fit, minimal_recurrence};
use crate::runtime::error::{Error, Result};

/// The highest order that is tried.
const MAX_GUESSED: usize = 12;
/// The search ends at a term of so many bits.
const MAX_BITS: u64 = 1 << 12;

impl System<'_> {
    /// Gives the sequence `i` an equation with constant coefficients, if it has a short one.
    pub fn simplify(&mut self, i: usize) -> Result<()> {
        let (given, start) = (self.0[i].clone(), self.0[i].start());
        let is_simple = |summand: &Summand| {
            summand.weight.degree() <= MAX_GUESSED
                && !summand.has(Factor::is_hypergeometric)
                && summand
                    .terms()
                    .all(|(j, index)| j == i && -&index.shift <= MAX_GUESSED.into())
        };
        let summands = &given.equation.form.0;
        if given.stated.len() > MAX_GUESSED
            || !summands.iter().all(is_simple)
            || self.varying(i).is_none()
        {
            return Ok(());
        }
        let Ok(terms) = self.first_terms(i) else {
            return Ok(());
        };
        // Most sequences are ruled out modulo one prime.
        if let Fit::TooLong(_) =
            minimal_recurrence(&over_common_denominator(&terms)?.0, MAX_GUESSED)?
        {
            return Ok(());
        }
        let below = weight::common_denominator(summands.iter().map(|summand| &summand.weight))?;
        if !roots_from(&weight::product(&below, &self.leading(i).above)?, &start)?.is_empty() {
            return Ok(());
        }
        let (guess, at) = (RationalGuess::new(&terms)?, given.equation.at);
        let term =
            |lag: usize| Form::of_factor(Factor::Term(i, Affine::new(1, -BigInt::from(lag))), at);
        let mut form = term(0).negative();
        for (c, lag) in guess.signature().iter().zip(1..) {
            form = form.plus(term(lag).scaled(c.clone().into())?)?;
        }
        (self.0[i].equation.form, self.0[i].stated) = (form, guess.init().to_vec());
        let mut form = given.equation.form.scaled(below.into())?;
        for Summand { weight, .. } in &mut form.0 {
            *weight = weight.cancelled()?.unwrap_or_else(|| weight.clone());
        }
        if self.proves(
            Equation {
                form,
                at,
                ..Equation::default()
            },
            start,
        )? != Some(true)
        {
            self.0[i] = given;
        }
        Ok(())
    }

    /// Enough terms of sequence `i` to confirm a guess, unless they are long or undetermined.
    fn first_terms(&self, i: usize) -> Result<Vec<Rational>> {
        let (sequence, out_of_reach) = (&self.0[i], || Error::limit("the terms are too long"));
        let (mut terms, rest) = (
            sequence.stated.clone(),
            Form(self.rest(i).cloned().collect()),
        );
        let leading: Weight = self.leading(i).negative();
        while terms.len() < 2 * MAX_GUESSED + 4 {
            let earlier = |_, index: &BigInt| {
                let position = (index - sequence.first()).to_usize();
                position
                    .and_then(|position| terms.get(position).cloned())
                    .ok_or_else(out_of_reach)
            };
            let n = sequence.first() + terms.len();
            let term = rest
                .at(&n, &earlier)?
                .times(&leading.at(&n)?.reciprocal()?)?;
            if term.bits() > MAX_BITS {
                return Err(out_of_reach());
            }
            terms.push(term);
        }
        Ok(terms)
    }
}
