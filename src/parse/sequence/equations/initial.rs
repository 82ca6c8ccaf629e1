//! The stated values of a text, from its chains, lists and runs, and from the caller.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::expand::Expander;
use super::start::order;
use super::statement::Chain;
use super::values::{Range, Values};
use crate::integer::rational::Rational;
use crate::parse::expr::syntax::{Expr, Kind};
use crate::runtime::error::{At, Error, Result};
use crate::runtime::format;

impl<'t> Expander<'t> {
    /// States `values`, and the `runs`: equations whose range has an end. One with no start starts
    /// at the `offset`. Those that refer to other values come last, in the order of the text.
    pub fn state_all(
        &mut self,
        values: &[Values<'t>],
        runs: &[Chain<'t>],
        offset: &BigInt,
    ) -> Result<()> {
        let refers = |node: &Expr<'_>| node.holds(&|part| matches!(part.kind, Kind::Term(..)));
        let values_in_order = values
            .iter()
            .map(|v| (v.values.iter().any(refers), v.places[0].at, Ok(v)));
        let runs = runs
            .iter()
            .map(|run| (refers(&run.sides[1]), run.sides[1].at, Err(run)));
        let mut all = Vec::from_iter(values_in_order.chain(runs));
        all.sort_by_key(|&(refers, at, _)| (refers, at));
        all.into_iter().try_for_each(|(_, at, statement)| {
            match statement {
                Ok(values) => self.state_values(values),
                Err(run) => self.state_run(run, offset),
            }
            .at(at)
        })
    }

    fn state_values(&mut self, Values { places, values }: &Values<'t>) -> Result<()> {
        let count: BigInt = places
            .iter()
            .map(|place| &place.last - &place.first + 1)
            .sum();
        if values.len() > 1 && count.to_usize() != Some(values.len()) {
            let count = format::integer(&count);
            return Err(Error::bad_input(format!(
                "these are {count} terms, and they are given {} values",
                values.len()
            )));
        }
        let values: Result<Vec<Rational>> =
            values.iter().map(|value| self.constant(value)).collect();
        let values = values?;
        let mut values = values.iter().cycle();
        for place in places {
            let count = order(&(&place.last - &place.first + 1))?;
            self.state_list(
                place.name,
                &place.first,
                values.by_ref().take(count).cloned(),
                place.at,
            )
            .at(place.at)?;
        }
        Ok(())
    }

    pub fn state_list(
        &mut self,
        name: &'t str,
        first: &BigInt,
        values: impl Iterator<Item = Rational>,
        at: usize,
    ) -> Result<()> {
        values
            .enumerate()
            .try_for_each(|(i, value)| self.stated.insert(name, first + i, value, at))
    }

    /// States the values of `a(n) = 2^n for n = 0..4`. If its range has no start, it starts at
    /// `lowest`, or else at its end.
    pub fn state_run(&mut self, run: &Chain<'t>, lowest: &BigInt) -> Result<()> {
        let Some(Range {
            variable,
            lowest: start,
            highest: Some(last),
            at,
        }) = &run.range
        else {
            return Ok(());
        };
        let first = start.as_ref().unwrap_or(lowest.min(last));
        if last < first {
            return Err(Error::bad_input_at(
                *at,
                "this range is empty; put the smaller end first",
            ));
        }
        let (terms, value) = run.sides.split_at(run.sides.len() - 1);
        for i in 0..order(&(last - first + 1)).at(*at)? {
            for term in terms {
                let Kind::Term(name, index) = &term.kind else {
                    let message = "a range with an end states values, so a term alone belongs here, \
                                   as in a(n) = 2^n for n = 0..4";
                    return Err(Error::bad_input_at(term.at, message));
                };
                let (index, value) = self.instance([index, &value[0]], variable, first + i)?;
                self.stated
                    .insert(name, index, value, term.at)
                    .at(term.at)?;
            }
        }
        Ok(())
    }
}
