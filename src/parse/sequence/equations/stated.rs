//! The values that a system states.

use std::collections::{BTreeMap, HashMap};

use num_bigint::BigInt;

use crate::integer::rational::Rational;
use crate::parse::expr::bounded::Bounded;
use crate::parse::text::excerpt::quote;
use crate::parse::text::tally::MemoryTally;
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, sort};

/// For each name, the value at each index and the place where it is stated.
#[derive(Default)]
pub(super) struct Stated<'t> {
    values: HashMap<&'t str, BTreeMap<BigInt, (Rational, usize)>>,
    tally: MemoryTally,
}

/// `a(5)`, for a message.
pub(super) fn term(name: &str, index: &BigInt) -> String {
    quote(&format!("{name}({})", format::integer(index)))
}

/// A value, for a message.
pub(super) fn shown(value: &Rational) -> String {
    match value.is_integer() {
        true => format::integer(value.numer()),
        false => format!(
            "{}/{}",
            format::integer(value.numer()),
            format::integer(value.denom())
        ),
    }
}

impl<'t> Stated<'t> {
    /// States the term of `name` at `index`, which may have that `value` already.
    pub fn insert(
        &mut self,
        name: &'t str,
        index: BigInt,
        value: Rational,
        at: usize,
    ) -> Result<()> {
        self.tally
            .add(192 + (value.bits() + index.bits()) as usize / 8)?;
        if let Some(other) = self.get(name, &index).filter(|&other| *other != value) {
            return Err(Error::bad_input(format!(
                "{} has two values, {} and {}; keep one",
                term(name, &index),
                shown(other),
                shown(&value)
            )));
        }
        self.values
            .entry(name)
            .or_default()
            .insert(index, (value, at));
        Ok(())
    }

    pub fn get(&self, name: &str, index: &BigInt) -> Option<&Rational> {
        Some(&self.values.get(name)?.get(index)?.0)
    }

    /// The lowest and the highest index at which `name` has a value.
    pub fn ends(&self, name: &str) -> Option<[&BigInt; 2]> {
        let values = self.values.get(name)?;
        Some([values.first_key_value()?.0, values.last_key_value()?.0])
    }

    /// Each name, with the place of its first value, in the order of the text.
    pub fn names(&self) -> Vec<(usize, &'t str)> {
        let first =
            |values: &BTreeMap<_, (Rational, usize)>| values.values().map(|value| value.1).min();
        let mut names: Vec<_> = self
            .values
            .iter()
            .filter_map(|(&name, values)| Some((first(values)?, name)))
            .collect();
        sort::by(&mut names, Ord::cmp);
        names
    }

    /// The lowest index of a name and the values from there on, which must have no gap.
    pub fn run(&self, name: &str) -> Result<Option<(BigInt, Vec<Rational>)>> {
        let Some((values, (first, _))) = self
            .values
            .get(name)
            .and_then(|v| Some((v, v.first_key_value()?)))
        else {
            return Ok(None);
        };
        let mut run = Vec::new();
        for (index, (value, at)) in values {
            let due = first + run.len();
            if *index != due {
                let message = format!(
                    "the initial value {} is missing before this one; an equation applies only \
                     after the last stated value, so state all up to there",
                    term(name, &due)
                );
                return Err(Error::bad_input_at(*at, message));
            }
            run.push(value.clone());
        }
        Ok(Some((first.clone(), run)))
    }
}
