//! The sequences of a text, each with its stated values and its equation.

use num_bigint::BigInt;
use num_integer::Integer;

use super::form::{Form, Summand};
use super::stated::term;
use super::weight::{Affine, Weight};
use crate::integer::rational::Rational;
use crate::runtime::error::Result;

/// `form` = 0.
#[derive(Clone, Default)]
pub(super) struct Equation {
    pub form: Form,
    /// The lowest n that the stated range covers, and the place of that range.
    pub from: Option<(BigInt, usize)>,
    /// What stands in square brackets, and so must be an integer; and the place of each.
    pub wholes: Vec<(Form, usize)>,
    pub at: usize,
}

impl Equation {
    /// The same equation, written for n + `distance`.
    pub fn shifted(self, distance: &BigInt) -> Result<Self> {
        let whole = |(form, at): (Form, usize)| Ok((form.shifted(distance)?, at));
        Ok(Self {
            form: self.form.shifted(distance)?,
            from: self.from.map(|(from, at)| (from - distance, at)),
            wholes: self.wholes.into_iter().map(whole).collect::<Result<_>>()?,
            at: self.at,
        })
    }
}

#[derive(Clone, Default)]
pub(super) struct NamedSequence<'t> {
    pub name: &'t str,
    /// Its first index, once that is known.
    pub first: Option<BigInt>,
    pub stated: Vec<Rational>,
    /// Whether it stands for a sum or a product up to n. Before its first index that is empty, and
    /// has the same value.
    pub is_fold: bool,
    /// The equation for its term at n.
    pub equation: Equation,
}

impl NamedSequence<'_> {
    pub fn first(&self) -> BigInt {
        self.first.clone().unwrap_or_default()
    }

    /// The first index at which the equation applies.
    pub fn start(&self) -> BigInt {
        self.first() + self.stated.len()
    }

    /// `a(5)`, for a message.
    pub fn term(&self, index: &BigInt) -> String {
        match self.is_fold {
            true => "this sum or product".into(),
            false => term(self.name, index),
        }
    }
}

/// Sequences by their numbers.
pub(super) struct System<'t>(pub Vec<NamedSequence<'t>>);

impl System<'_> {
    /// The coefficient of the term that equation `i` defines.
    pub fn leading(&self, i: usize) -> Weight {
        let leading = self.0[i].equation.form.weight_of(i);
        leading.cloned().unwrap_or_else(|| Weight::integer(0))
    }

    /// The other summands of equation `i`.
    pub fn rest(&self, i: usize) -> impl Iterator<Item = &Summand> {
        let summands = self.0[i].equation.form.0.iter();
        summands.filter(move |summand| summand.link() != Some((i, &BigInt::ZERO)))
    }

    /// The sequence and the index of each term in them.
    pub fn uses(&self, i: usize) -> impl Iterator<Item = (usize, &Affine)> {
        self.rest(i).flat_map(Summand::terms)
    }

    /// For each sequence, those that it uses and that are `chosen`.
    pub fn needs(&self, chosen: &dyn Fn(usize, &Affine) -> bool) -> Vec<Vec<usize>> {
        let needs = |i| {
            self.uses(i)
                .filter(|(j, index)| chosen(*j, index))
                .map(|(j, _)| j)
                .collect()
        };
        (0..self.0.len()).map(needs).collect()
    }

    /// The lowest n at which all terms in equation `i` exist, unless they always do.
    pub fn ready(&self, i: usize) -> Option<BigInt> {
        let ready = |(j, index): (usize, &Affine)| {
            let first = self.0[j].first.as_ref().filter(|_| !self.0[j].is_fold)?;
            Some((first - &index.shift).div_ceil(&index.slope))
        };
        self.uses(i).filter_map(ready).max()
    }
}

/// Marks the `node` and all that it `needs`, directly or not.
pub(super) fn reached(needs: &[Vec<usize>], node: usize) -> Vec<bool> {
    let (mut is_reached, mut waiting) = (vec![false; needs.len()], vec![node]);
    while let Some(i) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[i], true) {
            waiting.extend(&needs[i]);
        }
    }
    is_reached
}

/// For each node, those that need it.
pub(super) fn users(needs: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut users = vec![Vec::new(); needs.len()];
    for (i, needed) in needs.iter().enumerate() {
        needed.iter().for_each(|&j| users[j].push(i));
    }
    users
}
