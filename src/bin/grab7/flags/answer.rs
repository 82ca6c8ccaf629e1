//! ANSWER: which form of a term or sum is printed, and by which route it is found.

use std::io::Write;

use clap::{Args, ValueEnum};
use grab7::parse::Span;
use grab7::{Method, Modular, Recurrence};

use crate::failure::{Failure, OVER_BUDGET, Result};
use crate::input::Argument;
use crate::output::{Counter, Number, Output};

const HEADING: &str = "Answer";

/// The form of an answer, and the route to it.
#[derive(Args, Default)]
pub struct AnswerFlags {
    /// Print the residue modulo M, for any M of 1 or more
    #[arg(long = "mod", value_name = "M", help_heading = HEADING, group = "form")]
    modulus: Option<Argument>,

    /// Print one sum for a range, in place of its terms
    #[arg(long, help_heading = HEADING)]
    sum: bool,

    /// The route to the answer; all agree
    #[arg(long, value_enum, default_value_t, help_heading = HEADING)]
    method: Route,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Route {
    #[default]
    Auto,
    Matrix,
    ClosedForm,
    Dp,
}

/// A sequence, ready to answer one INDEX after another in the form that the flags ask for.
pub struct Answers {
    sequence: Recurrence,
    form: Form,
    sum: bool,
}

enum Form {
    Exact,
    Residue(Modular),
}

impl AnswerFlags {
    pub fn answers(&self, sequence: Recurrence) -> Result<Answers> {
        let sequence = sequence.with_method(match self.method {
            Route::Auto => Method::Auto,
            Route::Matrix => Method::Matrix,
            Route::ClosedForm => Method::ClosedForm,
            Route::Dp => Method::Dp,
        });
        let form = match &self.modulus {
            Some(modulus) => Form::Residue(sequence.modulo(modulus.number("--mod")?)?),
            None => Form::Exact,
        };
        Ok(Answers {
            sequence,
            form,
            sum: self.sum,
        })
    }
}

impl Answers {
    /// Prints the answer for a number, or those for a range.
    pub fn print(&self, span: &Span, out: &mut Output) -> Result<()> {
        if self.sum && !span.is_range() {
            return Err(Failure::bad_input("--sum needs a range, such as 7..100"));
        }
        match &self.form {
            Form::Exact => self.exact(span, out).map_err(|failure| {
                failure.hint(
                    OVER_BUDGET,
                    "ask for a part of it, with --mod M, --digits, --first K or --last K",
                )
            }),
            Form::Residue(modular) => self.residue(modular, span, out),
        }
    }

    fn exact(&self, span: &Span, out: &mut Output) -> Result<()> {
        if self.sum {
            single(span, self.sequence.sum(span.to_range())?, out)
        } else if span.is_range() {
            stream(span, self.sequence.terms(span.to_range())?, out)
        } else {
            single(span, self.sequence.term(span.first().clone())?, out)
        }
    }

    fn residue(&self, modular: &Modular, span: &Span, out: &mut Output) -> Result<()> {
        if self.sum {
            single(span, modular.sum(span.to_range())?, out)
        } else if span.is_range() {
            stream(span, modular.terms(span.to_range())?, out)
        } else {
            single(span, modular.term(span.first().clone())?, out)
        }
    }
}

fn single(index: impl Number, value: impl Number, out: &mut Output) -> Result<()> {
    if out.is_json() {
        out.object()
            .number("index", index)?
            .number("value", value)?
            .end()?;
    } else {
        out.number(value)?;
        out.end_line()?;
    }
    Ok(())
}

/// The lines of a b-file.
fn stream(
    span: &Span,
    values: impl Iterator<Item = grab7::Result<impl Number>>,
    out: &mut Output,
) -> Result<()> {
    let mut index = Counter::new(span.first());
    for value in values {
        let value = value?;
        if !out.is_json() {
            out.number(&index)?;
            out.write_all(b" ")?;
        }
        single(&index, value, out)?;
        index.step();
    }
    Ok(())
}
