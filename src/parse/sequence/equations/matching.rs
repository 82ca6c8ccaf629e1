//! Which term each equation defines, and equations that tie sequences together at one index.
//!
//! An equation defines the sequence that is its left side, or else that of its latest term. Where
//! two claim the same, equations and sequences are matched by augmenting paths (Kuhn 1955). A cycle
//! of terms at one index is then brought to triangular form by Gaussian elimination.

use std::cmp::Reverse;
use std::collections::{HashSet, VecDeque};

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::expander::Unsolved;
use super::form::{SECONDS_PER_SUMMAND, Summand};
use super::system::{Equation, System, reached, users};
use crate::parse::text::excerpt::quote;
use crate::runtime::cost::Cost;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::{progress, sort};
use crate::sequence::equations::dependency_order;

impl Unsolved {
    /// The sequences that it could define, the likeliest first, and whether each has a latest term.
    fn candidates(&self) -> Vec<(usize, bool)> {
        let link = |summand: &Summand| {
            summand
                .link()
                .map(|(i, shift)| (Reverse(shift.clone()), summand.at, i))
        };
        let mut links = Vec::from_iter(self.equation.form.0.iter().filter_map(link));
        sort::by(&mut links, Ord::cmp);
        let mut seen = HashSet::new();
        let firsts = links.iter().filter(|link| seen.insert(link.2));
        let mut candidates = Vec::from_iter(firsts.map(|link| (link.2, link.0 == links[0].0)));
        sort::by_key(&mut candidates, |&(i, _)| Some(i) != self.subject);
        candidates
    }

    /// The equation, written for the latest term of `sequence` at n.
    pub fn solved_for(self, sequence: usize, text: &str) -> Result<Equation> {
        let own = || {
            self.mentions
                .iter()
                .filter(|mention| mention.sequence == sequence)
        };
        let shift = own()
            .map(|mention| &mention.shift)
            .max()
            .cloned()
            .unwrap_or_default();
        let places = Vec::from_iter(
            own()
                .filter(|mention| mention.shift == shift)
                .map(|mention| mention.at),
        );
        let (at, summands) = (places[places.len() - 1], &self.equation.form.0);
        let is_alone = summands
            .iter()
            .filter(|summand| summand.terms().next().is_some())
            .count()
            < 2;
        if places.len() > 1 && (is_alone || places.iter().any(|&at| lacks_braces(&text[at..]))) {
            let message = "this term depends on itself at the same index; refer to an earlier one, \
                           such as a(n-1) or a_{n-1}";
            return Err(Error::bad_input_at(at, message));
        }
        if !summands
            .iter()
            .any(|summand| summand.link() == Some((sequence, &shift)))
        {
            return Err(
                match summands.iter().find(|summand| {
                    summand
                        .terms()
                        .any(|(i, index)| i == sequence && index.shift == shift)
                }) {
                    Some(summand) => not_linear(summand),
                    None => Error::bad_input_at(
                        at,
                        "this term cancels, or has the coefficient 0; give it 1",
                    ),
                },
            );
        }
        Equation {
            at: places[0],
            ..self.equation
        }
        .shifted(&-shift)
    }
}

/// Whether `text` starts as `a_n-1` does, which may be meant as `a_{n-1}`.
fn lacks_braces(text: &str) -> bool {
    let index = text
        .trim_start_matches(char::is_alphanumeric)
        .strip_prefix('_');
    let after = index.map(|index| index.trim_start_matches(char::is_alphabetic).trim_start());
    let number = after.and_then(|after| after.strip_prefix(['+', '-']));
    number.is_some_and(|number| {
        number
            .trim_start()
            .starts_with(|c: char| c.is_ascii_digit())
    })
}

/// For each equation, the likeliest of `count` sequences for it to define, and the one that
/// it does. An equation that is one too many defines none.
pub(super) fn matched(unsolved: &[Unsolved], count: usize) -> Result<Vec<(usize, Option<usize>)>> {
    let candidates = Vec::from_iter(unsolved.iter().map(Unsolved::candidates));
    let mut likeliest = Vec::new();
    for (given, candidates) in unsolved.iter().zip(&candidates) {
        let summands = &given.equation.form.0;
        let refusal = || match summands
            .iter()
            .find(|summand| summand.terms().next().is_some())
        {
            Some(summand) => not_linear(summand),
            None => Error::bad_input_at(
                given.equation.at,
                "this defines no term; write as in a(n) = 2a(n-1)",
            ),
        };
        likeliest.push(
            given
                .subject
                .or(candidates.first().map(|c| c.0))
                .ok_or_else(refusal)?,
        );
    }
    if HashSet::<usize>::from_iter(likeliest.clone()).len() == unsolved.len() {
        return Ok(likeliest.into_iter().map(|i| (i, Some(i))).collect());
    }
    let (mut defined, mut owners) = (vec![None; unsolved.len()], vec![None; count]);
    for (latest_only, root) in [true, false]
        .into_iter()
        .flat_map(|only| (0..unsolved.len()).map(move |root| (only, root)))
    {
        progress::checkpoint()?;
        let mut claimants = vec![None; count];
        let mut queue = VecDeque::from_iter(defined[root].is_none().then_some(root));
        while let Some(claimant) = queue.pop_front() {
            for &(sequence, is_latest) in &candidates[claimant] {
                if (latest_only && !is_latest) || claimants[sequence].is_some() {
                    continue;
                }
                claimants[sequence] = Some(claimant);
                if let Some(owner) = owners[sequence] {
                    queue.push_back(owner);
                    continue;
                }
                // Each equation on the path takes the sequence that it has claimed.
                let mut free = Some(sequence);
                while let Some((sequence, claimant)) = free.and_then(|i| Some((i, claimants[i]?))) {
                    owners[sequence] = Some(claimant);
                    free = defined[claimant].replace(sequence);
                }
                queue.clear();
                break;
            }
        }
    }
    Ok(likeliest.into_iter().zip(defined).collect())
}

fn not_linear(summand: &Summand) -> Error {
    let message = match &summand.factors[..] {
        _ if summand.terms().any(|(_, index)| index.slope != 1.into()) => {
            "this index must be n plus or minus a constant, since its sequence is being defined"
        }
        _ if summand.link().is_some() => {
            "this index is later than the one that the equation defines, and depends on it; \
             write each equation for the same index"
        }
        factors
            if factors
                .iter()
                .filter(|(f, _)| f.is_sequence())
                .map(|f| f.1)
                .sum::<i64>()
                > 1 =>
        {
            "this is not linear; a sequence that is being defined may only be multiplied by \
             rational functions of n"
        }
        _ => {
            "this coefficient is no rational function of n, as it must be for a sequence that is being defined"
        }
    };
    Error::bad_input_at(summand.at, message)
}

impl System<'_> {
    /// Refuses all but multiples of terms up to n, of any sequence that depends on the one defined.
    pub fn check_linear(&self) -> Result<()> {
        let users = users(&self.needs(&|_, _| true));
        for i in 0..self.0.len() {
            let mut depends = None;
            for summand in self
                .rest(i)
                .filter(|s| s.link().is_none_or(|(_, shift)| shift.is_positive()))
            {
                if summand
                    .terms()
                    .any(|(j, _)| depends.get_or_insert_with(|| reached(&users, i))[j])
                {
                    return Err(not_linear(summand));
                }
            }
        }
        Ok(())
    }

    /// Solves the equations that define terms of one index by each other.
    pub fn untie(&mut self) -> Result<()> {
        loop {
            let needs = self.needs(&|_, index| index.shift.is_zero());
            let Err(node) = dependency_order(&needs) else {
                return Ok(());
            };
            let (needed, needing) = (reached(&needs, node), reached(&users(&needs), node));
            self.eliminate(
                (0..needs.len())
                    .filter(|&i| needed[i] && needing[i])
                    .collect(),
            )?;
        }
    }

    /// A sequence that starts early is solved in terms of those that are still stated there.
    fn eliminate(&mut self, mut group: Vec<usize>) -> Result<()> {
        sort::by_key(&mut group, |&i| {
            self.0[i].first.is_some().then(|| self.0[i].start())
        });
        let mut pool = Vec::from_iter(group.iter().map(|&i| (i, self.0[i].equation.clone())));
        for i in group {
            let sequence = &mut self.0[i];
            let looks_back = |equation: &Equation| {
                let mut terms = equation.form.0.iter().flat_map(Summand::terms);
                sequence.first.is_none() && terms.any(|(_, index)| index.shift < BigInt::ZERO)
            };
            let pivots = pool
                .iter()
                .enumerate()
                .filter_map(|(place, (owner, equation))| {
                    Some((
                        looks_back(equation),
                        *owner != i,
                        place,
                        equation.form.weight_of(i)?,
                    ))
                });
            let Some((.., place, pivot)) = pivots.min() else {
                let message = format!(
                    "the equations tie {} to itself at the same index, and have no unique solution",
                    quote(sequence.name)
                );
                return Err(Error::bad_input_at(sequence.equation.at, message));
            };
            let (inverse, (_, pivot)) = (pivot.reciprocal()?.negative(), pool.swap_remove(place));
            let users = pool
                .iter()
                .filter(|(_, equation)| equation.form.weight_of(i).is_some())
                .count();
            Cost::time(
                (users * pool.len() * pivot.form.0.len()) as f64 / 3.0 * SECONDS_PER_SUMMAND,
            )
            .admit(|| "solving the equations at one index".into())?;
            for (_, equation) in &mut pool {
                if let Some(weight) = equation.form.weight_of(i) {
                    let multiple = pivot.form.scaled(weight.times(&inverse)?).at(pivot.at)?;
                    equation.form = std::mem::take(&mut equation.form).plus(multiple)?;
                    equation.from = equation.from.take().max(pivot.from.clone());
                }
            }
            sequence.equation = pivot;
        }
        Ok(())
    }
}
