//! A system of equations and initial values, checked and handed on as one sequence.
//!
//! | step | files |
//! | --- | --- |
//! | the text becomes statements | `statement`, `values` |
//! | values are stated, and equations multiplied out | `initial`, `stated`, `expand`, `functions`, `form`, `weight` |
//! | each equation gets the term that it defines, and a start | `matching`, `start`, `system` |
//! | what is said twice is compared | `checks` |
//! | the sequence that is asked for becomes a recurrence | `rules`, `forcing`, `scaling` |

mod checks;
mod expand;
mod forcing;
mod form;
mod functions;
mod initial;
mod matching;
mod rules;
mod scaling;
mod start;
mod stated;
mod statement;
mod system;
mod values;
mod weight;

use std::collections::HashSet;

use expand::{Draft, Expander};
use form::Form;
use num_bigint::BigInt;
use statement::{Chain, Statements};
use system::System;

use super::surroundings::{self, Subject};
use crate::any_sequence::DefinedSequence;
use crate::integer::rational::Rational;
use crate::parse::expr::syntax::{Expr, Function, Kind};
use crate::parse::text::excerpt::quote;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::format;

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

pub(crate) fn read(
    text: &str,
    options: Options<'_>,
    notes: &mut Vec<String>,
) -> Result<DefinedSequence> {
    let text = surroundings::stripped(text, Subject::Equations, notes)?;
    let statements = statement::read(&text, notes)?;
    let (expander, unknown_function) = names(&statements);
    // An unknown function fails in many ways, none of which names the cause.
    solve(&text, statements, expander, options, notes)
        .map_err(|error| unknown_function.unwrap_or(error))
}

/// An expander that knows what the names mean, and the refusal of the first call such as
/// `sqrt(n)`: a word with an index that has neither a value nor an equation.
fn names<'t>(statements: &Statements<'t>) -> (Expander<'t>, Option<Error>) {
    let places = statements.values.iter().flat_map(|values| &values.places);
    let valued: HashSet<&str> = places.map(|place| place.name).collect();
    let (mut own, mut left, mut all, mut count) = (valued.clone(), Vec::new(), Vec::new(), 0);
    for Chain { sides, .. } in &statements.equations {
        count += sides.len() - 1;
        // The term that is defined may also stand alone on the right.
        let is_reversed = !matches!(sides[0].kind, Kind::Term(..));
        for (i, side) in sides.iter().enumerate() {
            let alone = if let Kind::Term(name, _) = side.kind {
                Some(name)
            } else {
                None
            };
            own.extend(alone.filter(|_| i == 0));
            if i + 1 < sides.len() || (is_reversed && alone.is_some()) {
                side.gather_terms(&mut left);
            }
            side.gather_terms(&mut all);
        }
    }
    let used: HashSet<&str> = all.iter().map(|term| term.0).collect();
    let is_glued = |name: &&str| {
        let is_known = |rest| used.contains(rest) || valued.contains(rest);
        used.len() > count
            && !valued.contains(name)
            && name.strip_prefix(['n', 'k']).is_some_and(is_known)
    };
    let glued: HashSet<&str> = used.iter().copied().filter(is_glued).collect();
    let values = statements.values.iter().flat_map(|values| &values.values);
    values.for_each(|value| value.gather_terms(&mut all));
    let mut known: HashSet<&str> = left.into_iter().map(|term| term.0).chain(valued).collect();
    known.extend(&glued);
    let is_unknown = |name: &str| {
        name.chars().nth(1).is_some_and(char::is_alphabetic)
            && !known.contains(name)
            && Function::named(name, 1).is_none()
    };
    let unknown = all
        .into_iter()
        .filter(|term| is_unknown(term.0))
        .min_by_key(|term| term.2);
    let refusal = unknown.map(|(name, _, at)| {
        let message = format!(
            "{} is an unknown function, and has no equation as a sequence; the functions are \
             binomial, floor, ceiling, mod, n!, Fibonacci and Lucas",
            quote(name)
        );
        Error::bad_input_at(at, message)
    });
    (Expander::new(own, glued), refusal)
}

fn solve<'t>(
    text: &str,
    mut statements: Statements<'t>,
    mut expander: Expander<'t>,
    options: Options<'_>,
    notes: &mut Vec<String>,
) -> Result<DefinedSequence> {
    let has_end = |chain: &Chain<'_>| {
        chain
            .range
            .as_ref()
            .is_some_and(|range| range.highest.is_some())
    };
    let (runs, mut chains): (Vec<_>, Vec<_>) = std::mem::take(&mut statements.equations)
        .into_iter()
        .partition(has_end);
    if chains.is_empty() {
        return Err(match runs.first().and_then(|run| run.range.as_ref()) {
            Some(range) => Error::bad_input_at(
                range.at,
                "a range with an end only states values; add an equation with no end, such as one for n >= 2",
            ),
            None => Error::bad_input("there is no equation; write as in a(n) = 2a(n-1); a(0) = 1"),
        });
    }
    let modulus = modulus(&mut chains, &statements, &mut expander)?;
    let offset = options.offset.cloned().unwrap_or_default();
    let mut asked = options
        .name
        .map(|name| name.trim().strip_suffix("(n)").unwrap_or(name.trim()));
    let mut terms = Vec::new();
    chains
        .iter()
        .flat_map(|chain| &chain.sides)
        .for_each(|side| side.gather_terms(&mut terms));
    let names = terms
        .iter()
        .filter(|term| expander.function(term.0).is_none());
    let names = Vec::from_iter(names.map(|term| expander.unglued(term.0)));
    asked = asked.or(statements
        .unknowns
        .iter()
        .copied()
        .find(|unknown| names.contains(unknown)));
    if let Some((values, at)) = first_values(&statements, &mut expander, options, notes)?
        && let Some(&name) = names
            .iter()
            .find(|&&name| asked.is_none_or(|asked| asked == name))
    {
        if let Some(place) = statements
            .values
            .iter()
            .flat_map(|values| &values.places)
            .find(|place| place.name == name)
        {
            let message = format!(
                "{} has a list of first values too; give one or the other",
                quote(name)
            );
            return Err(Error::bad_input_at(place.at, message));
        }
        expander.state_list(name, &offset, values.into_iter(), at)?;
        asked = Some(name);
    }
    expander.state_all(&statements.values, &runs, &offset)?;

    let mut drafts = Vec::new();
    for Chain { sides, range } in &chains {
        for left in &sides[..sides.len() - 1] {
            let variable = range.as_ref().map(|range| (range.variable, range.at));
            let mut draft = expander.draft([left, &sides[sides.len() - 1]], variable)?;
            draft.equation.from = range
                .as_ref()
                .and_then(|range| Some((range.lowest.clone()?, range.at)));
            drafts.push(draft);
        }
    }
    drafts.append(&mut expander.folds);
    let (mut system, default, seconds) = system(text, drafts, &mut expander)?;
    let target = target(&system, asked, default)?;
    let valued = expander.stated.names();
    if let Some(&(at, other)) = valued.first().filter(|_| asked.is_none())
        && at < chains[0].sides[0].at
        && other != system.0[target].name
    {
        notes.push(format!(
            "the answer is about {}, which has the first equation",
            quote(system.0[target].name)
        ));
    }

    let is_open = |run: &&Chain<'_>| {
        run.range
            .as_ref()
            .is_some_and(|range| range.lowest.is_none())
    };
    for run in runs.iter().filter(is_open) {
        let lowest = lowest_needed(&system, run, &expander)
            .into_iter()
            .fold(offset.clone(), BigInt::min);
        expander.state_run(run, &lowest)?;
    }
    for sequence in system.0.iter_mut().filter(|sequence| !sequence.is_fold) {
        let (first, stated) = expander.stated.run(sequence.name)?.unzip();
        (sequence.first, sequence.stated) = (first, stated.unwrap_or_default());
    }
    let own = &mut system.0[target];
    match (&own.first, options.offset) {
        (None, offset) => own.first = offset.cloned(),
        (Some(first), Some(offset)) if first != offset && !runs.iter().any(|run| is_open(&run)) => {
            return Err(Error::bad_input(format!(
                "the offset is {}, but the stated values start at {}; leave the offset out",
                format::integer(offset),
                own.term(first)
            )));
        }
        _ => {}
    }

    system.check_linear()?;
    system.untie()?;
    system.place(target)?;
    (0..system.0.len()).try_for_each(|i| system.prepare(i).at(system.0[i].equation.at))?;
    for i in 0..system.0.len() {
        system.check_wholes(i)?;
        system.check_range(i)?;
    }
    for (i, equation) in seconds {
        system.check_second(i, equation)?;
    }
    if let Some(at) = options
        .is_constant
        .then(|| system.varying(target))
        .flatten()
    {
        let message = "this coefficient or forcing term depends on n as no `Recurrence` does; read it as an `AnySequence`";
        return Err(Error::bad_input_at(at, message));
    }
    let (sequence, name) = (system.sequence(target)?, system.0[target].name.into());
    Ok(DefinedSequence {
        sequence,
        name,
        modulus,
    })
}

/// The m of a `(…) mod m` around each right side that holds a sequence, which is taken off.
fn modulus<'t>(
    chains: &mut [Chain<'t>],
    statements: &Statements<'t>,
    expander: &mut Expander<'t>,
) -> Result<Option<BigInt>> {
    let mut moduli = Vec::new();
    for Chain { sides, .. } in chains {
        let is_term = |node: &Expr<'_>| matches!(&node.kind, Kind::Term(name, index) if index.has_name() && expander.function(name).is_none());
        let (modulus, at) = match &mut sides[..] {
            [left, right]
                if is_term(left)
                    && operands(right).is_some_and(|[value, _]| value.holds(&is_term)) =>
            {
                let [value, modulus] = [0, 1].map(|i| right.parts()[i].clone());
                let at = std::mem::replace(right, value).at;
                (
                    Some(
                        functions::modulus(&Form::of_weight(
                            expander.constant(&modulus)?.into(),
                            at,
                        ))
                        .at(modulus.at)?,
                    ),
                    at,
                )
            }
            sides => (None, sides[0].at),
        };
        if moduli.first().is_some_and(|first| *first != modulus) {
            return Err(Error::bad_input_at(
                at,
                "either all equations have the same `mod m` around their right side, or none has",
            ));
        }
        moduli.push(modulus);
    }
    // After the last value, a `(mod m)` may be meant for all that stands before it.
    for value in statements.values.iter().flat_map(|values| &values.values) {
        if let Some([_, modulus]) = operands(value)
            && Some(expander.constant(modulus)?) != moduli[0].clone().map(Rational::from)
        {
            return Err(Error::bad_input_at(
                value.at,
                "this `mod` could bind to one value or to the equations; put it around each right side",
            ));
        }
    }
    Ok(moduli.swap_remove(0))
}

/// The value and the modulus, if `node` is one `mod` the other.
fn operands<'a, 't>(node: &'a Expr<'t>) -> Option<&'a [Expr<'t>; 2]> {
    match &node.kind {
        Kind::Call(Function::Mod, operands) => operands[..].try_into().ok(),
        _ => None,
    }
}

/// The first values that have no indices, from the text or the caller, and their place.
fn first_values<'t>(
    statements: &Statements<'t>,
    expander: &mut Expander<'t>,
    options: Options<'_>,
    notes: &mut Vec<String>,
) -> Result<Option<(Vec<Rational>, usize)>> {
    let Some(list) = &statements.list else {
        return Ok(options.init.map(|init| (init.to_vec(), usize::MAX)));
    };
    if options.init.is_some() {
        return Err(Error::bad_input_at(
            list[0].at,
            "the first values are given twice; keep one list",
        ));
    }
    if options.offset.is_none() {
        notes.push(
            "the first values have no indices, and are taken to start at 0; an offset moves them"
                .into(),
        );
    }
    let values: Result<_> = list.iter().map(|value| expander.constant(value)).collect();
    Ok(Some((values?, list[0].at)))
}

/// The sequences with their equations, the one that the first equation is about, and the equations
/// that are left over, each with the sequence that it is about.
fn system<'t>(
    text: &str,
    drafts: Vec<Draft>,
    expander: &mut Expander<'t>,
) -> Result<(System<'t>, usize, Vec<(usize, system::Equation)>)> {
    let mut system = System(std::mem::take(&mut expander.sequences));
    let matched = matching::matched(&drafts, system.0.len())?;
    let default = drafts[0].subject.or(matched[0].1).unwrap_or(matched[0].0);
    let mut seconds = Vec::new();
    for (draft, (likeliest, defined)) in drafts.into_iter().zip(matched) {
        let equation = draft.solved_for(defined.unwrap_or(likeliest), text)?;
        match defined {
            Some(i) => system.0[i].equation = equation,
            None => seconds.push((likeliest, equation)),
        }
    }
    let undefined = system
        .0
        .iter()
        .filter(|sequence| sequence.equation.form.0.is_empty());
    let only_valued = expander
        .stated
        .names()
        .into_iter()
        .filter(|(_, name)| !expander.numbers.contains_key(name));
    if let Some((at, name)) = only_valued
        .chain(undefined.map(|sequence| (sequence.equation.at, sequence.name)))
        .next()
    {
        let hint = match name {
            "F" => "write Fibonacci(n), or give one",
            "L" => "write Lucas(n), or give one",
            _ => "give one, such as a(n) = 2a(n-1)",
        };
        return Err(Error::bad_input_at(
            at,
            format!(
                "{} has no equation, and is no known function; {hint}",
                quote(name)
            ),
        ));
    }
    Ok((system, default, seconds))
}

/// The number of the sequence that is `asked` for, or else the `default`.
fn target(system: &System<'_>, asked: Option<&str>, default: usize) -> Result<usize> {
    let mut named = system
        .0
        .iter()
        .enumerate()
        .filter(|(_, sequence)| !sequence.is_fold);
    let known = Vec::from_iter(
        named
            .clone()
            .take(10)
            .map(|(_, sequence)| quote(sequence.name)),
    );
    let found = match asked {
        None if !system.0[default].is_fold => return Ok(default),
        _ => named.find(|(_, sequence)| asked.is_none_or(|asked| asked == sequence.name)),
    };
    found.map(|(i, _)| i).ok_or_else(|| {
        Error::bad_input(format!(
            "no equation defines {}; choose one of {}",
            quote(asked.unwrap_or("")),
            known.join(", ")
        ))
    })
}

/// The lowest index at which the equations look at the sequence of a `run` such as
/// `a(n) = 0 for n < 0`.
fn lowest_needed(system: &System<'_>, run: &Chain<'_>, expander: &Expander<'_>) -> Option<BigInt> {
    let is_own =
        |j: usize| matches!(run.sides[0].kind, Kind::Term(name, _) if name == system.0[j].name);
    let needed = |i: usize| {
        let start = expander.stated.ends(system.0[i].name)?[1] + 1;
        system
            .uses(i)
            .filter(|(j, _)| is_own(*j))
            .map(|(_, index)| index.at(&start))
            .min()
    };
    (0..system.0.len()).filter_map(needed).min()
}
