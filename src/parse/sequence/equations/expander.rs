//! What the names in an expression mean, and the sequences that have been met.

use std::collections::{HashMap, HashSet};

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::form::{Factor, Form, Summand};
use super::stated::{Stated, term};
use super::system::{Equation, NamedSequence};
use super::weight::Affine;
use crate::parse::expr::syntax::{Expr, Function, Kind};
use crate::parse::sequence::copies::Copies;
use crate::parse::text::excerpt::quote;
use crate::parse::text::tally::MemoryTally;
use crate::runtime::error::{Error, Result};

/// A term at n + `shift`, as it is written.
pub(super) struct Mention {
    pub sequence: usize,
    pub shift: BigInt,
    pub at: usize,
}

/// An equation, before it is known which term it defines.
pub(super) struct Unsolved {
    pub equation: Equation,
    pub mentions: Vec<Mention>,
    /// The sequence whose term is all of the left side.
    pub subject: Option<usize>,
}

/// What a name that is no bound variable means.
#[derive(Clone, Copy, Default)]
pub(super) enum Variable<'t> {
    /// It is refused, since a constant is wanted.
    #[default]
    None,
    /// The first that is met is the index, and all others must equal it.
    Free(Option<&'t str>),
    /// It is refused, as is all that varies before this binding: the body of a sum up to n.
    Hidden(usize),
}

/// What is known while the expressions of one text are [expanded](super::expand).
pub(super) struct Expander<'t> {
    pub stated: Stated<'t>,
    /// All sequences that were met, whose equations hold only that place so far.
    pub sequences: Vec<NamedSequence<'t>>,
    pub numbers: HashMap<&'t str, usize>,
    /// The equations of the sums and products up to n.
    pub folds: Vec<Unsolved>,
    /// The names that are sequences, even if a function has that name.
    pub own_names: HashSet<&'t str>,
    /// The names such as `na` that mean n times a term.
    glued_names: HashSet<&'t str>,
    pub variable: Variable<'t>,
    pub bindings: Vec<(&'t str, Affine)>,
    pub mentions: Vec<Mention>,
    pub wholes: Vec<(Form, usize)>,
    pub tally: MemoryTally,
    pub copies: Copies,
}

impl<'t> Expander<'t> {
    pub fn new(own_names: HashSet<&'t str>, glued_names: HashSet<&'t str>) -> Self {
        Self {
            stated: Stated::default(),
            sequences: Vec::new(),
            numbers: HashMap::new(),
            folds: Vec::new(),
            own_names,
            glued_names,
            variable: Variable::None,
            bindings: Vec::new(),
            mentions: Vec::new(),
            wholes: Vec::new(),
            tally: MemoryTally::default(),
            copies: Copies::default(),
        }
    }

    /// The function that a term with this `name` is a call of.
    pub fn function(&self, name: &str) -> Option<Function> {
        Function::named(name, 1).filter(|_| !self.own_names.contains(name))
    }

    /// Whether `node` is a term of a sequence, at an index that varies.
    pub fn is_term(&self, node: &Expr<'t>) -> bool {
        matches!(&node.kind, Kind::Term(name, index) if index.has_name() && self.function(name).is_none())
    }

    pub fn has_term(&self, node: &Expr<'t>) -> bool {
        node.holds(&|part| self.is_term(part))
    }

    /// The sequence that a term with this `name` belongs to.
    pub fn unglued(&self, name: &'t str) -> &'t str {
        &name[usize::from(self.glued_names.contains(name))..]
    }

    pub fn take_equation(&mut self, form: Form, subject: Option<usize>, at: usize) -> Unsolved {
        let (from, wholes) = (None, std::mem::take(&mut self.wholes));
        Unsolved {
            equation: Equation {
                form,
                from,
                wholes,
                at,
            },
            mentions: std::mem::take(&mut self.mentions),
            subject,
        }
    }

    pub fn name(&mut self, name: &'t str, at: usize) -> Result<Form> {
        let bound = self.bindings.iter().rposition(|(own, _)| *own == name);
        let value = match (bound, self.variable) {
            (Some(i), Variable::Hidden(seen))
                if i < seen && !self.bindings[i].1.slope.is_zero() =>
            {
                None
            }
            (Some(i), _) => Some(self.bindings[i].1.clone()),
            (None, Variable::Hidden(_)) => None,
            (None, Variable::None) => return Err(not_constant(at)),
            (None, Variable::Free(Some(variable))) if variable != name => {
                let message = format!(
                    "{} is unknown; use numbers, {variable}, and terms such as a({variable}-1)",
                    quote(name)
                );
                return Err(Error::bad_input_at(at, message));
            }
            (None, Variable::Free(_)) => {
                self.variable = Variable::Free(Some(name));
                Some(Affine::new(1, 0))
            }
        };
        let hidden = || {
            let message = format!(
                "{} stands inside a sum whose length varies; write that with its own variable \
                 alone, as in Sum_{{k=0..n-1}} a(k)",
                quote(name)
            );
            Error::bad_input_at(at, message)
        };
        Ok(Form::of_weight((&value.ok_or_else(hidden)?).into(), at))
    }

    pub fn term_at(&mut self, name: &'t str, index: Affine, at: usize) -> Result<Form> {
        if index.slope.is_zero() {
            let missing = || {
                Error::bad_input(format!(
                    "{} has no value yet; state it first",
                    term(name, &index.shift)
                ))
            };
            let value = self.stated.get(name, &index.shift).ok_or_else(missing)?;
            return Ok(Form::of_weight(value.clone().into(), at));
        }
        if index.slope.is_negative() {
            return Err(Error::bad_input(
                "this index falls as n rises; write it as n plus or minus a constant",
            ));
        }
        let sequence = *self.numbers.entry(name).or_insert(self.sequences.len());
        if sequence == self.sequences.len() {
            let equation = Equation {
                at,
                ..Equation::default()
            };
            self.sequences.push(NamedSequence {
                name,
                equation,
                ..NamedSequence::default()
            });
        }
        self.mention(sequence, index, at)
    }

    pub fn mention(&mut self, sequence: usize, index: Affine, at: usize) -> Result<Form> {
        self.tally
            .add(6 * size_of::<Summand>() + index.shift.bits() as usize / 4)?;
        if index.slope.is_one() {
            let shift = index.shift.clone();
            self.mentions.push(Mention {
                sequence,
                shift,
                at,
            });
        }
        Ok(Form::of_factor(Factor::Term(sequence, index), at))
    }
}

pub(super) fn not_constant(at: usize) -> Error {
    Error::bad_input_at(at, "only a constant belongs here; write a number")
}
