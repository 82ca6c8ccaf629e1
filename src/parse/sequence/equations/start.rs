//! The index at which each sequence starts, and whether its equation has the values it needs.

use num_bigint::BigInt;
use num_traits::Zero;

use super::form::{Form, Summand};
use super::system::System;
use super::weight;
use crate::holonomic::roots_from;
use crate::parse::expr::bounded;
use crate::parse::text::excerpt::quote;
use crate::runtime::error::{At, Error, Result};
use crate::sequence::equations::dependency_order;

impl System<'_> {
    /// Gives a first index to each sequence with no stated value, such as s(n) = a(n) + b(n). It
    /// starts with its range, or else as soon as its terms exist. If they always do, it starts
    /// where it is needed, or at 0.
    pub fn place(&mut self, target: usize) -> Result<()> {
        for sequence in self
            .0
            .iter_mut()
            .filter(|sequence| sequence.first.is_none())
        {
            sequence.first = sequence.equation.from.clone().map(|(from, _)| from);
        }
        let order =
            dependency_order(&self.needs(&|j, _| self.0[j].first.is_none())).map_err(|i| {
                let name = self.0[i].name;
                let (name, example) = (quote(name), quote(&format!("{name}(0) = 1")));
                let message = format!("{name} has no initial value; state one, such as {example}");
                Error::bad_input_at(self.0[i].equation.at, message)
            })?;
        for &i in &order {
            if self.0[i].first.is_none() {
                self.0[i].first = self.ready(i);
            }
        }
        let mut needed: Vec<Option<BigInt>> = vec![None; self.0.len()];
        needed[target] = Some(BigInt::ZERO);
        let (placed, free): (Vec<usize>, _) = order
            .iter()
            .rev()
            .partition(|&&i| self.0[i].first.is_some());
        for i in placed.into_iter().chain(free) {
            self.0[i]
                .first
                .get_or_insert_with(|| needed[i].take().unwrap_or_default());
            let start = self.0[i].start();
            for (j, index) in self.uses(i) {
                needed[j] = needed[j].take().into_iter().chain([index.at(&start)]).min();
            }
        }
        Ok(())
    }

    /// Makes sure that equation `i` has the terms that it needs where it first applies.
    pub fn prepare(&mut self, i: usize) -> Result<()> {
        self.cancel(i)?;
        let start = self.0[i].start();
        let folds = self.uses(i).filter(|(j, _)| self.0[*j].is_fold);
        for (j, needed) in Vec::from_iter(folds.map(|(j, index)| (j, index.at(&start)))) {
            let fold = &mut self.0[j];
            let count =
                bounded::order(&(fold.first() - needed).max(BigInt::ZERO)).at(fold.equation.at)?;
            fold.stated.splice(..0, vec![fold.stated[0].clone(); count]);
            fold.first = Some(fold.first() - count);
        }
        let sequence = &self.0[i];
        if let Some((from, at)) = sequence
            .equation
            .from
            .as_ref()
            .filter(|(from, _)| *from > start)
        {
            let message = format!(
                "the initial value {} is missing, since this range starts at {}; state it",
                sequence.term(&start),
                sequence.term(from)
            );
            return Err(Error::bad_input_at(*at, message));
        }
        for summand in self.rest(i) {
            if let Some((_, shift)) = summand.link() {
                bounded::order(&(-shift).max(BigInt::ZERO)).at(summand.at)?;
            }
        }
        self.rest(i)
            .try_for_each(|summand| self.check_terms(i, summand))
    }

    /// A term may be missing only where its coefficient is 0, as D(−1) is in (n − 1)·D(n − 2).
    fn check_terms(&self, i: usize, summand: &Summand) -> Result<()> {
        for (j, index) in summand.terms() {
            let mut n = self.0[i].start();
            while i == j
                && summand.weight.degree() > 0
                && summand.weight.at(&n).is_ok_and(|w| w.is_zero())
            {
                n += 1;
            }
            if index.at(&n) < self.0[j].first() {
                let (own, needed) = (self.0[i].term(&n), self.0[j].term(&index.at(&n)));
                let message =
                    format!("an initial value is missing: {own} needs {needed}; state one of them");
                return Err(Error::bad_input_at(summand.at, message));
            }
        }
        Ok(())
    }

    /// Divides equation `i` by its leading coefficient, if that leaves polynomials, and hides no
    /// index at which the equation fails.
    fn cancel(&mut self, i: usize) -> Result<()> {
        let (leading, summands) = (self.leading(i), &self.0[i].equation.form.0);
        if leading.degree() == 0
            && summands
                .iter()
                .all(|summand| summand.weight.is_polynomial())
        {
            return Ok(());
        }
        let (inverse, mut cancelled) = (leading.reciprocal()?, Vec::new());
        for summand in summands {
            let Some(weight) = summand.weight.times(&inverse)?.cancelled()? else {
                return Ok(());
            };
            cancelled.push(Summand {
                weight,
                ..summand.clone()
            });
        }
        let below = weight::common_denominator(summands.iter().map(|summand| &summand.weight))?;
        if roots_from(
            &weight::product(&below, &leading.above)?,
            &self.0[i].start(),
        )?
        .is_empty()
        {
            self.0[i].equation.form = Form(cancelled);
        }
        Ok(())
    }
}
