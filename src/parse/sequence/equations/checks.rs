//! What a text says twice: values that a range covers, second formulas, and square brackets.

use std::cell::RefCell;
use std::collections::HashMap;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::expand::may_be_floor;
use super::forcing;
use super::form::{Factor, Form, Summand};
use super::stated::shown;
use super::system::{Equation, NamedSequence, System};
use super::weight::Affine;
use crate::any_sequence::AnySequence;
use crate::integer::rational::Rational;
use crate::parse::expr::bounded::Bounded;
use crate::parse::text::excerpt::quote;
use crate::runtime::cost::{Cost, HEAP_OP};
use crate::runtime::error::{At, Error, Result};
use crate::runtime::progress;

/// The time of one multiply-add on small fractions.
const SECONDS_PER_PRODUCT: f64 = 20.0 * HEAP_OP;

impl System<'_> {
    /// Where the range of equation `i` covers stated values, they must obey it.
    pub fn check_range(&self, i: usize) -> Result<()> {
        let (sequence, start) = (&self.0[i], self.0[i].start());
        let Some((from, at)) = &sequence.equation.from else {
            return Ok(());
        };
        let lowest = self
            .ready(i)
            .into_iter()
            .fold(sequence.first().max(from.clone()), BigInt::max);
        let count = usize::try_from(&start - &lowest).unwrap_or(0);
        let seconds = count as f64 * sequence.equation.form.0.len() as f64 * SECONDS_PER_PRODUCT;
        Cost::time(seconds).admit(|| "checking the stated values".into())?;
        let solved = RefCell::new(HashMap::new());
        let lookup = |j: usize, index: &BigInt| {
            let position = (index - self.0[j].first()).max(BigInt::ZERO).to_usize();
            if let Some(stated) = position.and_then(|position| self.0[j].stated.get(position)) {
                return Ok(stated.clone());
            }
            if !solved.borrow().contains_key(&j) {
                solved.borrow_mut().insert(j, self.sequence(j)?);
            }
            Ok(Rational::from(&solved.borrow()[&j].term(index)?))
        };
        for (k, value) in sequence.stated[sequence.stated.len() - count..]
            .iter()
            .enumerate()
        {
            progress::checkpoint()?;
            let n = &lowest + k;
            let excess = sequence.equation.form.at(&n, &lookup)?;
            if !excess.is_zero() {
                let due = self
                    .leading(i)
                    .at(&n)?
                    .reciprocal()
                    .and_then(|inverse| value.plus(&-excess.times(&inverse)?));
                let message = format!(
                    "{} has two values: it is stated as {}, and this range gives it {} by the \
                     equation; start the range after the stated values",
                    sequence.term(&n),
                    shown(value),
                    due.map_or("another".into(), |due| shown(&due)),
                );
                return Err(Error::bad_input_at(*at, message));
            }
        }
        Ok(())
    }

    /// Square brackets in equation `i` must hold integers, so that it is all one whether they
    /// round. If the first values of a rule with integer links are integers, all are.
    pub fn check_wholes(&self, i: usize) -> Result<()> {
        for (form, at) in &self.0[i].equation.wholes {
            let (links, others): (Vec<Summand>, _) =
                form.0.iter().cloned().partition(|s| s.link().is_some());
            let is_plain = |s: &Summand| {
                s.weight.is_polynomial()
                    && !s.has(Factor::is_sequence)
                    && !s.has(Factor::is_hypergeometric)
            };
            let mut is_whole = others.iter().all(is_plain)
                && links.iter().all(|link| link.weight.below == [1.into()]);
            if is_whole && !others.is_empty() {
                let rule = forcing::rule(&Form(others), &self.0[i].start(), 0).at(*at)?;
                let coefficients = rule.links.iter().map(|link| &link.coefficient);
                is_whole = rule
                    .stated
                    .iter()
                    .chain(coefficients)
                    .all(Rational::is_integer);
            }
            if !is_whole {
                return Err(may_be_floor(*at));
            }
        }
        Ok(())
    }

    /// Whether `equation` holds from n = `from` on, wherever its terms exist. The difference of its
    /// sides must have constant coefficients for this to be known, and then it is 0 if its
    /// generating function is.
    pub fn proves(&mut self, mut equation: Equation, from: BigInt) -> Result<Option<bool>> {
        let difference = self.0.len();
        let own = Form::of_factor(Factor::Term(difference, Affine::new(1, 0)), equation.at);
        (equation.form, equation.from) = (own.plus(equation.form)?, None);
        self.0.push(NamedSequence {
            equation,
            ..NamedSequence::default()
        });
        self.0[difference].first = self.ready(difference).max(Some(from));
        self.prepare(difference)?;
        self.check_wholes(difference)?;
        Ok(match self.sequence(difference)?.with_fractions() {
            AnySequence::Rational(fractions) => {
                Some(fractions.scaled().0.generating_function()?.0.is_empty())
            }
            _ => None,
        })
    }

    /// A second `equation` for sequence `i` must agree with the first.
    pub fn check_second(&mut self, i: usize, mut equation: Equation) -> Result<()> {
        let (at, name) = (equation.at, self.0[i].name);
        let from = equation
            .from
            .take()
            .map_or(self.0[i].start(), |(from, _)| from);
        let verdict = match self.proves(equation, from)? {
            Some(true) => return Ok(()),
            Some(false) => "disagrees with the first",
            None => "cannot be proven to agree with the first",
        };
        let message = format!(
            "{} has a second equation here, which {verdict}; give each sequence one",
            quote(name)
        );
        Err(Error::bad_input_at(at, message))
    }
}
