//! A system of equations and initial values, checked and handed on as one recurrence.

mod linear;
mod solved;
mod stated;
mod statement;

use std::collections::HashMap;

use num_bigint::BigInt;
use num_traits::One;
use solved::Solved;
use stated::{Stated, term};
use statement::Statements;

use crate::parse::text::excerpt::quote;
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{At, Error, Result};
use crate::runtime::{format, limits, progress};
use crate::sequence::equations::{Link, Rule};
use crate::sequence::{Recurrence, equations};

/// The time of one multiply-add on small big integers.
const SECONDS_PER_PRODUCT: f64 = 50.0 * WORD_OP;

/// A sequence, while its first index is being found.
struct Sequence<'a, 't> {
    equation: Solved<'a, 't>,
    links: Vec<(Link, usize)>,
    stated: Vec<BigInt>,
    first: Option<BigInt>,
}

/// The sequence `name`, or else the first, with its name.
pub(crate) fn read(
    text: &str,
    name: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<(Recurrence, String)> {
    let statements = statement::read(text)?;
    // An unknown function fails in many ways, none of which names the cause.
    solve(&statements, name, notes).map_err(|error| statements.unknown_function().unwrap_or(error))
}

fn solve(
    statements: &Statements<'_>,
    name: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<(Recurrence, String)> {
    let stated = Stated::new(&statements.values)?;
    let (mut solved, mut numbers) = (Vec::new(), HashMap::new());
    for (chain, bound) in &statements.equations {
        for left in &chain[..chain.len() - 1] {
            let equation = Solved::new([left, &chain[chain.len() - 1]], bound.as_ref(), &stated)?;
            if numbers.insert(equation.name, solved.len()).is_some() {
                let message = format!(
                    "{} has a second equation here; give each sequence one, and put `;` between them",
                    quote(equation.name)
                );
                return Err(Error::bad_input_at(equation.at, message));
            }
            solved.push(equation);
        }
    }
    let valued = stated.names();
    if let Some(&(at, name)) = valued.iter().find(|(_, name)| !numbers.contains_key(name)) {
        return Err(solved::undefined(name, at));
    }
    let target = target(&solved, name)?;
    if let Some(&(at, other)) = valued.first().filter(|_| name.is_none())
        && at < solved[0].at
        && other != solved[0].name
    {
        notes.push(format!(
            "the answer is about {}, which has the first equation",
            quote(solved[0].name)
        ));
    }

    let mut sequences = Vec::new();
    for mut equation in solved {
        let (first, stated) = stated.run(equation.name)?.unzip();
        let first = first.or_else(|| Some(equation.from.clone()?.0));
        let (links, stated) = (equation.links(&numbers)?, stated.unwrap_or_default());
        sequences.push(Sequence {
            equation,
            links,
            stated,
            first,
        });
    }
    ordered(&sequences, |link| link.lag == 0)
        .map_err(|i| solved::cycle(sequences[i].equation.at))?;
    place_unstated(&mut sequences, target)?;
    for sequence in &sequences {
        sequence.check_start(&sequences)?;
        sequence.check_range(&sequences)?;
    }
    let name = sequences[target].equation.name.to_string();
    Ok((Recurrence::from_equations(rules(sequences)?, target)?, name))
}

fn target(solved: &[Solved<'_, '_>], name: Option<&str>) -> Result<usize> {
    if solved.is_empty() {
        return Err(Error::bad_input(
            "there is no equation; write as in a(n) = 2a(n-1); a(0) = 1",
        ));
    }
    let Some(name) = name.map(str::trim) else {
        return Ok(0);
    };
    let bare = name.strip_suffix("(n)").unwrap_or(name);
    solved
        .iter()
        .position(|equation| equation.name == bare)
        .ok_or_else(|| {
            let known: Vec<_> = solved
                .iter()
                .take(10)
                .map(|equation| quote(equation.name))
                .collect();
            Error::bad_input(format!(
                "no equation defines {}; choose one of {}",
                quote(name),
                known.join(", ")
            ))
        })
}

/// A topological order of the sequences along their `chosen` links, or else one on a cycle.
fn ordered(
    sequences: &[Sequence<'_, '_>],
    chosen: impl Fn(&Link) -> bool,
) -> Result<Vec<usize>, usize> {
    let needs = |sequence: &Sequence<'_, '_>| {
        let links = sequence.links.iter().filter(|(link, _)| chosen(link));
        links.map(|(link, _)| link.sequence).collect()
    };
    equations::dependency_order(&sequences.iter().map(needs).collect::<Vec<_>>())
}

/// Gives a first index to each sequence with no stated value or range, such as s(n) = a(n) + b(n).
/// It starts as soon as its terms exist. If they always do, it starts where it is needed, or at 0.
fn place_unstated(sequences: &mut [Sequence<'_, '_>], target: usize) -> Result<()> {
    let order =
        ordered(sequences, |link| sequences[link.sequence].first.is_none()).map_err(|i| {
            let Solved { name, at, .. } = sequences[i].equation;
            Error::bad_input_at(
                at,
                format!(
                    "{} has no initial value; state one, such as {} = 1",
                    quote(name),
                    term(name, &BigInt::ZERO)
                ),
            )
        })?;
    for &i in &order {
        if sequences[i].first.is_none() {
            let ready = |(link, _): &(Link, usize)| {
                Some(sequences[link.sequence].first.as_ref()? + link.lag)
            };
            sequences[i].first = sequences[i].links.iter().filter_map(ready).max();
        }
    }
    let mut needed: Vec<Option<BigInt>> = vec![None; sequences.len()];
    needed[target] = Some(BigInt::ZERO);
    let (placed, free): (Vec<usize>, _) = order
        .iter()
        .rev()
        .partition(|&&i| sequences[i].first.is_some());
    for i in placed.into_iter().chain(free) {
        let sequence = &mut sequences[i];
        sequence
            .first
            .get_or_insert_with(|| needed[i].take().unwrap_or_default());
        let start = sequence.start();
        for (link, _) in &sequence.links {
            let (index, lowest) = (&start - link.lag, &mut needed[link.sequence]);
            *lowest = lowest.take().into_iter().chain([index]).min();
        }
    }
    Ok(())
}

impl Sequence<'_, '_> {
    fn first(&self) -> BigInt {
        self.first.clone().unwrap_or_default()
    }

    /// The first index at which the equation applies.
    fn start(&self) -> BigInt {
        self.first() + self.stated.len()
    }

    /// Refuses an equation whose first use needs a term that does not exist.
    fn check_start(&self, all: &[Self]) -> Result<()> {
        let (name, start) = (self.equation.name, self.start());
        if let Some((from, at)) = self
            .equation
            .from
            .as_ref()
            .filter(|(from, _)| *from > start)
        {
            let message = format!(
                "the initial value {} is missing, since this range starts at {}; state it",
                term(name, &start),
                term(name, from)
            );
            return Err(Error::bad_input_at(*at, message));
        }
        let lacking = |(link, _): &&(Link, usize)| &start - link.lag < all[link.sequence].first();
        let Some((link, at)) = self.links.iter().find(lacking) else {
            return Ok(());
        };
        let needed = term(all[link.sequence].equation.name, &(&start - link.lag));
        let own = term(name, &start);
        let message =
            format!("an initial value is missing: {own} needs {needed}; state one of them");
        Err(Error::bad_input_at(*at, message))
    }

    /// Where a stated range covers stated values, they must obey the equation.
    fn check_range(&self, all: &[Self]) -> Result<()> {
        let Some((from, at)) = &self.equation.from else {
            return Ok(());
        };
        let ready = self
            .links
            .iter()
            .map(|(link, _)| all[link.sequence].first() + link.lag);
        let (mut index, start) = (
            ready.fold(self.first().max(from.clone()), BigInt::max),
            self.start(),
        );
        let count = usize::try_from(&start - &index).unwrap_or(0);
        let seconds = count as f64 * self.links.len() as f64 * SECONDS_PER_PRODUCT;
        Cost::time(seconds).admit(|| "checking the stated values".into())?;
        for value in &self.stated[self.stated.len() - count..] {
            progress::checkpoint()?;
            let product = |(link, _): &(Link, usize)| {
                let other = &all[link.sequence];
                let position = usize::try_from(&index - link.lag - other.first()).ok()?;
                Some(&link.coefficient * other.stated.get(position)?)
            };
            let sum = self.links.iter().map(product).sum::<Option<BigInt>>();
            let due = sum
                .map(|sum| self.equation.forcing(&index).map(|f| f + sum))
                .transpose()?;
            if due.as_ref() != Some(value) {
                let by_equation = due.map_or("another".into(), |due| format::integer(&due));
                let message = format!(
                    "{} has two values: it is stated as {}, and this range gives it {by_equation} \
                     by the equation; start the range after the stated values",
                    term(self.equation.name, &index),
                    format::integer(value),
                );
                return Err(Error::bad_input_at(*at, message));
            }
            index += 1;
        }
        Ok(())
    }

    /// The forcing term as the sequence with number `own`.
    ///
    /// Its annihilator is monic with integer coefficients, so if its initial values are integers,
    /// all later ones are.
    fn forcing(&self, own: usize) -> Result<Rule> {
        let (roots, first) = (&self.equation.roots, self.start());
        let order: usize = roots.values().sum();
        limits::admit_order(order)?;
        let highest = roots
            .values()
            .max()
            .map_or(0, |multiplicity| multiplicity - 1);
        let root_bits = roots
            .keys()
            .map(|root| root.bits().saturating_sub(1))
            .max()
            .unwrap_or(0);
        let index_bits = (first.magnitude() + order).bits();
        let bytes = order as f64
            * (highest as f64 * index_bits as f64 + order as f64 * root_bits as f64)
            / 8.0;
        Cost {
            bytes: 4.0 * bytes,
            seconds: bytes * 100.0 * WORD_OP,
        }
        .admit(|| format!("a forcing term of order {order}"))?;
        let stated = (0..order)
            .map(|i| self.equation.forcing(&(&first + i)))
            .collect::<Result<_>>()?;
        Ok(Rule {
            first,
            stated,
            links: equations::annihilator(roots, own)?,
        })
    }
}

/// The sequences, and after them one for each forcing term.
fn rules(sequences: Vec<Sequence<'_, '_>>) -> Result<Vec<Rule>> {
    let (count, mut rules, mut forcings) = (sequences.len(), Vec::new(), Vec::new());
    for mut sequence in sequences {
        let mut links: Vec<Link> = sequence.links.drain(..).map(|(link, _)| link).collect();
        if !sequence.equation.roots.is_empty() {
            let own = count + forcings.len();
            forcings.push(sequence.forcing(own).at(sequence.equation.at)?);
            links.push(Link {
                sequence: own,
                lag: 0,
                coefficient: BigInt::one(),
            });
        }
        rules.push(Rule {
            first: sequence.first(),
            stated: sequence.stated,
            links,
        });
    }
    rules.append(&mut forcings);
    Ok(rules)
}
