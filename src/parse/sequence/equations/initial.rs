//! The stated values of a text, from its chains, lists and runs, and from the caller.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::expander::Expander;
use super::statement::{Equalities, Statements};
use super::system::System;
use super::values::{Range, Values};
use crate::integer::rational::Rational;
use crate::parse::expr::bounded;
use crate::parse::expr::syntax::{Expr, Kind};
use crate::parse::text::excerpt::quote;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::{format, sort};

/// What the caller says beside the text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Options<'a> {
    /// The sequence that is asked for.
    pub name: Option<&'a str>,
    /// Its first values, and the index of the first.
    pub init: Option<&'a [Rational]>,
    pub offset: Option<&'a BigInt>,
    /// Whether coefficients that depend on n are refused.
    pub is_constant: bool,
}

/// The lowest index at which the equations look at the sequence of a `run` such as
/// `a(n) = 0 for n < 0`.
fn lowest_needed(
    system: &System<'_>,
    run: &Equalities<'_>,
    expander: &Expander<'_>,
) -> Option<BigInt> {
    let is_own =
        |j: usize| matches!(run.sides[0].kind, Kind::Term(name, _) if name == system.0[j].name);
    let needed = |i: usize| {
        let start = expander.stated.ends(system.0[i].name)?[1] + 1;
        let own = system.uses(i).filter(|(j, _)| is_own(*j));
        own.map(|(_, index)| index.at(&start)).min()
    };
    (0..system.0.len()).filter_map(needed).min()
}

impl<'t> Expander<'t> {
    /// States all values, and returns the sequence that is asked for, if anything names one. Values
    /// with no indices belong to that, or else to the first in the equations.
    pub fn state_all<'a>(
        &mut self,
        statements: &Statements<'t>,
        options: Options<'a>,
        notes: &mut Vec<String>,
    ) -> Result<Option<&'a str>>
    where
        't: 'a,
    {
        let mut terms = Vec::new();
        for side in statements.equations.iter().flat_map(|chain| &chain.sides) {
            side.gather_terms(&mut terms);
        }
        terms.retain(|term| self.function(term.0).is_none());
        let names = Vec::from_iter(terms.iter().map(|term| self.unglued(term.0)));
        let given = options.name.map(str::trim);
        let mut unknowns = statements.unknowns.iter().copied();
        let mut asked = (given.map(|name| name.strip_suffix("(n)").unwrap_or(name)))
            .or_else(|| unknowns.find(|unknown| names.contains(unknown)));
        let offset = options.offset.cloned().unwrap_or_default();
        let owner = names
            .iter()
            .find(|&&name| asked.is_none_or(|asked| asked == name));
        if let (Some((values, at)), Some(&name)) =
            (self.first_values(statements, options, notes)?, owner)
        {
            let mut places = statements.values.iter().flat_map(|values| &values.places);
            if let Some(place) = places.find(|place| place.name == name) {
                let message = format!(
                    "{} has a list of first values too; give one or the other",
                    quote(name)
                );
                return Err(Error::bad_input_at(place.at, message));
            }
            self.state_list(name, &offset, values.into_iter(), at)?;
            asked = Some(name);
        }
        self.state_written(&statements.values, &statements.runs, &offset)?;
        Ok(asked)
    }

    /// The first values that have no indices, from the text or the caller, and their place.
    fn first_values(
        &mut self,
        statements: &Statements<'t>,
        options: Options<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Option<(Vec<Rational>, usize)>> {
        let Some(list) = &statements.list else {
            return Ok(options.init.map(|init| (init.to_vec(), usize::MAX)));
        };
        if options.init.is_some() {
            let message = "the first values are given twice; keep one list";
            return Err(Error::bad_input_at(list[0].at, message));
        }
        if options.offset.is_none() {
            let note = "the first values have no indices, and start at 0; an offset moves them";
            notes.push(note.into());
        }
        let values: Result<_> = list.iter().map(|value| self.constant(value)).collect();
        Ok(Some((values?, list[0].at)))
    }

    /// Hands each sequence its values. One of the `runs` that has no start goes down as far as the
    /// equations look.
    pub fn fill(
        &mut self,
        system: &mut System<'t>,
        target: usize,
        runs: &[Equalities<'t>],
        offset: Option<&BigInt>,
    ) -> Result<()> {
        let is_open = |run: &Equalities<'_>| matches!(run.range, Some(Range { lowest: None, .. }));
        for run in runs.iter().filter(|run| is_open(run)) {
            let needed = lowest_needed(system, run, self).into_iter();
            self.state_run(
                run,
                &needed.fold(offset.cloned().unwrap_or_default(), BigInt::min),
            )?;
        }
        for sequence in system.0.iter_mut().filter(|sequence| !sequence.is_fold) {
            let (first, stated) = self.stated.run(sequence.name)?.unzip();
            (sequence.first, sequence.stated) = (first, stated.unwrap_or_default());
        }
        let own = &mut system.0[target];
        match (&own.first, offset) {
            (None, _) => own.first = offset.cloned(),
            (Some(first), Some(offset)) if first != offset && !runs.iter().any(is_open) => {
                return Err(Error::bad_input(format!(
                    "the offset is {}, but the stated values start at {}; leave the offset out",
                    format::integer(offset),
                    own.term(first)
                )));
            }
            _ => {}
        }
        Ok(())
    }

    /// Values that refer to others come last, in the order of the text.
    fn state_written(
        &mut self,
        values: &[Values<'t>],
        runs: &[Equalities<'t>],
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
        sort::by_key(&mut all, |&(refers, at, _)| (refers, at));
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
            let count = bounded::order(&(&place.last - &place.first + 1))?;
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

    fn state_list(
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
    fn state_run(&mut self, run: &Equalities<'t>, lowest: &BigInt) -> Result<()> {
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
        for i in 0..bounded::order(&(last - first + 1)).at(*at)? {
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
