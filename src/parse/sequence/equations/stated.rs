//! The values that a system states one by one.

use std::collections::{BTreeMap, HashMap};

use num_bigint::BigInt;

use super::statement::Chain;
use crate::integer::rational::Rational;
use crate::parse::expr::number;
use crate::parse::expr::syntax::{Expr, Kind};
use crate::parse::text::excerpt::quote;
use crate::parse::text::tally::MemoryTally;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::format;

/// For each name, the value at each index and the place where it is stated.
#[derive(Default)]
pub(super) struct Stated<'t>(HashMap<&'t str, BTreeMap<BigInt, (BigInt, usize)>>);

/// `a(5)`, for a message.
pub(super) fn term(name: &str, index: &BigInt) -> String {
    quote(&format!("{name}({})", format::integer(index)))
}

impl<'t> Stated<'t> {
    pub fn new(chains: &[Chain<'t>]) -> Result<Self> {
        let (mut stated, mut tally) = (Self::default(), MemoryTally::default());
        for chain in chains {
            let (terms, last) = (&chain[..chain.len() - 1], &chain[chain.len() - 1]);
            let mut places = Vec::new();
            for node in terms {
                let Kind::Term(name, index) = &node.kind else {
                    let message = "a term belongs here, as in a(0) = 1 or a(n) = 2a(n-1); \
                                   put `;` between equations";
                    return Err(Error::bad_input_at(node.at, message));
                };
                places.push((*name, number::integer(index)?, node.at));
            }
            let value =
                number::whole(number::evaluate(last, &|leaf| stated.constant(leaf))?, last)?;
            for (name, index, at) in places {
                tally
                    .add(160 + (value.bits() + index.bits()) as usize / 8)
                    .at(at)?;
                if let Some(other) = stated.get(name, &index).filter(|&other| *other != value) {
                    let message = format!(
                        "{} has two values, {} and {}; keep one",
                        term(name, &index),
                        format::integer(other),
                        format::integer(&value)
                    );
                    return Err(Error::bad_input_at(at, message));
                }
                stated
                    .0
                    .entry(name)
                    .or_default()
                    .insert(index, (value.clone(), at));
            }
        }
        Ok(stated)
    }

    pub fn get(&self, name: &str, index: &BigInt) -> Option<&BigInt> {
        Some(&self.0.get(name)?.get(index)?.0)
    }

    /// The value of a term with a fixed index, such as the `a(0)` of `a(1) = a(0) + 1`.
    pub fn constant(&self, leaf: &Expr<'_>) -> Result<Rational> {
        let Kind::Term(name, index) = &leaf.kind else {
            return Err(Error::bad_input_at(
                leaf.at,
                "an initial value must be a constant; write an integer",
            ));
        };
        let index = number::integer(index)?;
        let missing = || {
            Error::bad_input_at(
                leaf.at,
                format!("{} has no value yet; state it first", term(name, &index)),
            )
        };
        Ok(self.get(name, &index).ok_or_else(missing)?.clone().into())
    }

    /// Each name, with the place of its first value, in the order of the text.
    pub fn names(&self) -> Vec<(usize, &'t str)> {
        let first =
            |values: &BTreeMap<_, (BigInt, usize)>| values.values().map(|value| value.1).min();
        let mut names: Vec<_> = self
            .0
            .iter()
            .filter_map(|(&name, values)| Some((first(values)?, name)))
            .collect();
        names.sort_unstable();
        names
    }

    /// The lowest index of a name and the values from there on, which must have no gap.
    pub fn run(&self, name: &str) -> Result<Option<(BigInt, Vec<BigInt>)>> {
        let Some((values, (first, _))) = self
            .0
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
