//! One equation, solved for the term that it defines.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::linear;
use super::linear::{Context, Reference};
use super::stated::Stated;
use super::statement::Bound;
use crate::integer::rational::Rational;
use crate::parse::expr::bounded;
use crate::parse::expr::bounded::Bounded;
use crate::parse::expr::syntax::{Expr, Kind};
use crate::parse::text::excerpt::quote;
use crate::parse::text::tally::MemoryTally;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::limits::MAX_ORDER;
use crate::runtime::{format, limits};
use crate::sequence::equations::{Link, Roots};

/// name(n) = Σ `uses` + a forcing term.
pub(super) struct Solved<'a, 't> {
    pub name: &'t str,
    pub at: usize,
    uses: Vec<Dependency<'t>>,
    /// The lowest index that the stated range covers, and the place of that range.
    pub from: Option<(BigInt, usize)>,
    /// The characteristic roots of the forcing term; empty if there is none.
    pub roots: Roots,
    /// The forcing term is the sum of these multiples, evaluated at n = index − `shift`.
    forcing: Vec<(Rational, &'a Expr<'t>)>,
    shift: BigInt,
    context: Context<'a, 't>,
}

struct Dependency<'t> {
    name: &'t str,
    lag: usize,
    coefficient: BigInt,
    at: usize,
}

impl<'a, 't> Solved<'a, 't> {
    pub fn new(
        sides: [&'a Expr<'t>; 2],
        bound: Option<&Bound<'t>>,
        stated: &'a Stated<'t>,
    ) -> Result<Self> {
        let context = Context {
            stated,
            variable: Cell::new(None),
        };
        // Everything moves to the left: Σ references + Σ forcing = 0.
        let (mut references, mut forcing, mut roots) = (Vec::new(), Vec::new(), Roots::new());
        let mut tally = MemoryTally::default();
        for (side, sign) in sides.into_iter().zip([1, -1]) {
            let sign = Rational::from(BigInt::from(sign));
            let is_sum = matches!(side.kind, Kind::Sum(_));
            for summand in if is_sum {
                side.parts()
            } else {
                std::slice::from_ref(side)
            } {
                let linear = context.linear(summand)?;
                for mut reference in linear.references {
                    reference.coefficient = reference.coefficient.times(&sign)?;
                    let bits = reference.coefficient.bits() + reference.shift.bits();
                    tally.add(4 * size_of::<Reference<'_>>() + bits as usize / 4)?;
                    references.push(reference);
                }
                let own = linear.forcing.roots();
                if !own.is_empty() {
                    forcing.push((sign.clone(), summand));
                    roots = linear::union(roots, own).at(summand.at)?;
                }
            }
        }
        let defined = take_defined(&mut references, sides)?;
        let factor = (-defined.coefficient).reciprocal();
        let factor = factor.map_err(|_| {
            Error::bad_input_at(defined.at, "this term has the coefficient 0; give it 1")
        })?;
        for (weight, _) in &mut forcing {
            *weight = factor.times(weight)?;
        }
        if let Some(bound) = bound {
            context.expect_variable(bound.variable, bound.at)?;
        }
        Ok(Self {
            name: defined.name,
            at: defined.at,
            uses: uses(references, &defined.shift, &factor)?,
            from: bound.map(|bound| (&bound.lowest + &defined.shift, bound.at)),
            roots,
            forcing,
            shift: defined.shift,
            context,
        })
    }

    /// The terms on the right, with sequences by their `numbers`, and the place of each.
    pub fn links(&mut self, numbers: &HashMap<&str, usize>) -> Result<Vec<(Link, usize)>> {
        let link = |Dependency {
                        name,
                        lag,
                        coefficient,
                        at,
                    }| match numbers.get(name) {
            Some(&sequence) => Ok((
                Link {
                    sequence,
                    lag,
                    coefficient,
                },
                at,
            )),
            None => Err(undefined(name, at)),
        };
        std::mem::take(&mut self.uses)
            .into_iter()
            .map(link)
            .collect()
    }

    /// The forcing term in the equation for `index`.
    pub fn forcing(&self, index: &BigInt) -> Result<BigInt> {
        let n = index - &self.shift;
        let mut sum = Rational::from(BigInt::ZERO);
        let at_n = |error: Error| error.within(format_args!("at n = {}", format::integer(&n)));
        for (weight, node) in &self.forcing {
            sum = sum.plus(&self.context.value(node, &n).map_err(at_n)?.times(weight)?)?;
        }
        sum.into_integer().ok_or_else(|| {
            let fraction = |(weight, node): &&(Rational, &Expr<'t>)| {
                let value = self
                    .context
                    .value(node, &n)
                    .ok()
                    .and_then(|v| v.times(weight).ok());
                value.and_then(Rational::into_integer).is_none()
            };
            let at = self
                .forcing
                .iter()
                .find(fraction)
                .map_or(self.at, |(_, node)| node.at);
            at_n(Error::bad_input_at(
                at,
                "this is not an integer, and must be one wherever the equation applies",
            ))
        })
    }
}

/// The error for a sequence that is used and not defined.
pub(super) fn undefined(name: &str, at: usize) -> Error {
    let message = format!(
        "{} has no equation, and is no known function; give one, such as a(n) = 2a(n-1)",
        quote(name)
    );
    Error::bad_input_at(at, message)
}

/// Removes the term that the equation defines: the one that is its left side, or else the latest.
fn take_defined<'t>(
    references: &mut Vec<Reference<'t>>,
    sides: [&Expr<'t>; 2],
) -> Result<Reference<'t>> {
    let latest = references
        .iter()
        .enumerate()
        .rev()
        .max_by_key(|(_, r)| &r.shift);
    let Some((latest, _)) = latest else {
        return Err(Error::bad_input_at(
            sides[0].at,
            "this defines no term; write as in a(n) = 2a(n-1)",
        ));
    };
    let stands_alone = matches!(sides[0].kind, Kind::Term(..)) && references[0].at == sides[0].at;
    let defined = references.remove(if stands_alone { 0 } else { latest });
    match references
        .iter()
        .find(|r| r.name == defined.name && r.shift == defined.shift)
    {
        Some(again) => Err(cycle(again.at)),
        None => Ok(defined),
    }
}

/// The error for a term that needs its own value.
pub(super) fn cycle(at: usize) -> Error {
    let message = "this term depends on itself at the same index; refer to an earlier one, \
                   such as a(n-1) or a_{n-1}";
    Error::bad_input_at(at, message)
}

/// The `references` times `factor`, gathered by name and lag.
fn uses<'t>(
    references: Vec<Reference<'t>>,
    latest: &BigInt,
    factor: &Rational,
) -> Result<Vec<Dependency<'t>>> {
    let mut gathered = BTreeMap::new();
    for Reference {
        name,
        shift,
        coefficient,
        at,
    } in references
    {
        let lag = latest - shift;
        if lag.is_negative() {
            let message = "this index is later than the one that the equation defines; \
                           put the latest term on the left";
            return Err(Error::bad_input_at(at, message));
        }
        let short = lag.to_usize().filter(|&lag| lag <= MAX_ORDER);
        let lag = short
            .ok_or_else(|| limits::order_too_high(format::integer(&lag)))
            .at(at)?;
        let (sum, _) = gathered
            .entry((lag, name))
            .or_insert((Rational::from(BigInt::ZERO), at));
        *sum = coefficient.plus(sum).at(at)?;
    }
    let mut uses = Vec::new();
    for ((lag, name), (sum, at)) in gathered {
        let fraction = || {
            Error::bad_input_at(
                at,
                "the coefficient of this term is a fraction; it must be an integer",
            )
        };
        let coefficient = sum
            .times(factor)
            .at(at)?
            .into_integer()
            .ok_or_else(fraction)?;
        bounded::admit_digits(&coefficient).at(at)?;
        if !coefficient.is_zero() {
            uses.push(Dependency {
                name,
                lag,
                coefficient,
                at,
            });
        }
    }
    Ok(uses)
}
