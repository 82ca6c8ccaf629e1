//! A system of equations and initial values, checked and handed on as one sequence.
//!
//! A *form* is an expression multiplied out, and a *weight* is a coefficient in it: a rational
//! function of n. A *link* is a weight times one term at n + k. A *fold* is a sum or a product over
//! a variable.
//!
//! | step | files |
//! | --- | --- |
//! | the text becomes statements | `statement`, `values`, `meaning`, `modulus` |
//! | values are stated, and equations multiplied out | `initial`, `stated`, `expander`, `expand`, `folds`, `functions`, `form`, `weight` |
//! | each equation gets the term that it defines, and a start | `matching`, `start`, `system` |
//! | what is said twice is compared | `checks` |
//! | the sequence that is asked for becomes a recurrence | `simplify`, `rules`, `forcing`, `scaling` |

mod checks;
mod expand;
mod expander;
mod folds;
mod forcing;
mod form;
mod functions;
mod initial;
mod matching;
mod meaning;
mod modulus;
mod rules;
mod scaling;
mod simplify;
mod start;
mod stated;
mod statement;
mod system;
mod values;
mod weight;

use expander::{Expander, Unsolved};
use form::Summand;
pub(crate) use initial::Options;
use statement::{Equalities, Statements};
use system::{Equation, System};

use super::surroundings::{self, Subject};
use crate::any_sequence::DefinedSequence;
use crate::parse::expr::depth::with_stack_for;
use crate::parse::text::excerpt::quote;
use crate::runtime::error::{At, Error, Result};

/// Equations that are left over, each with the sequence that it is about.
type Seconds = Vec<(usize, Equation)>;

pub(crate) fn read(
    text: &str,
    options: Options<'_>,
    notes: &mut Vec<String>,
) -> Result<DefinedSequence> {
    let text = surroundings::stripped(text, Subject::Equations, notes)?;
    with_stack_for(&text, || {
        let statements = statement::read(&text, notes)?;
        let (expander, unknown_function) = meaning::expander(&statements);
        // An unknown function fails in many ways, none of which names the cause.
        solve(&text, statements, expander, options, notes)
            .map_err(|error| unknown_function.unwrap_or(error))
    })
}

fn solve<'t>(
    text: &str,
    mut statements: Statements<'t>,
    mut expander: Expander<'t>,
    options: Options<'_>,
    notes: &mut Vec<String>,
) -> Result<DefinedSequence> {
    let modulus = expander.take_modulus(&mut statements)?;
    let asked = expander.state_all(&statements, options, notes)?;
    let mut unsolved = Vec::new();
    for Equalities { sides, range } in &statements.equations {
        let (last, others) = (&sides[sides.len() - 1], &sides[..sides.len() - 1]);
        for side in others {
            // Two closed forms in a chain are each compared with its start.
            let has_term = |side| expander.has_term(side);
            let pair = if has_term(side) || has_term(last) {
                [side, last]
            } else {
                [&sides[0], side]
            };
            let variable = range.as_ref().map(|range| (range.variable, range.at));
            let mut given = expander.equation(pair, variable)?;
            given.equation.from = range
                .as_ref()
                .and_then(|range| Some((range.lowest.clone()?, range.at)));
            unsolved.push(given);
        }
    }
    unsolved.append(&mut expander.folds);
    let (mut system, default, seconds) = system(text, unsolved, &mut expander)?;
    let target = target(&system, asked, default)?;
    let valued = expander.stated.names();
    if let Some(&(at, other)) = valued.first().filter(|_| asked.is_none())
        && at < statements.equations[0].sides[0].at
        && other != system.0[target].name
    {
        notes.push(format!(
            "the answer is about {}, which has the first equation",
            quote(system.0[target].name)
        ));
    }

    expander.fill(&mut system, target, &statements.runs, options.offset)?;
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
    system.simplify(target)?;
    if let Some(at) = options
        .is_constant
        .then(|| system.varying(target))
        .flatten()
    {
        let message = "this depends on n, and a `Recurrence` has constant coefficients; read the \
                       equations as an `AnySequence`";
        return Err(Error::bad_input_at(at, message));
    }
    let (sequence, name) = (system.sequence(target)?, system.0[target].name.into());
    Ok(DefinedSequence {
        sequence,
        name,
        modulus,
    })
}

/// The sequences with their equations, and the one that the first equation is about.
fn system<'t>(
    text: &str,
    unsolved: Vec<Unsolved>,
    expander: &mut Expander<'t>,
) -> Result<(System<'t>, usize, Seconds)> {
    let mut system = System(std::mem::take(&mut expander.sequences));
    let matched = matching::matched(&unsolved, system.0.len())?;
    let default = unsolved[0].subject.or(matched[0].1).unwrap_or(matched[0].0);
    let mut seconds = Vec::new();
    for (given, (likeliest, defined)) in unsolved.into_iter().zip(matched) {
        let equation = given.solved_for(defined.unwrap_or(likeliest), text)?;
        match defined {
            Some(i) => system.0[i].equation = equation,
            None => seconds.push((likeliest, equation)),
        }
    }
    // With no stated value, a closed form defines the sequence, and a recurrence is checked.
    for (i, second) in &mut seconds {
        let (own, is_own) = (&mut system.0[*i], |summand: &&Summand| {
            summand.terms().any(|(j, _)| j == *i)
        });
        if expander.stated.ends(own.name).is_none()
            && second.form.0.iter().filter(is_own).count()
                < own.equation.form.0.iter().filter(is_own).count()
        {
            std::mem::swap(second, &mut own.equation);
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
