//! ANSWER: which form of a term or sum is printed, and by which route it is found.

use clap::{Args, ValueEnum};
use grab7::{Method, Recurrence};

use super::input::Argument;
use crate::failure::{Failure, Result};
use crate::render::{Answers, DigitsForm, Form};

const HEADING: &str = "Answer";

/// The form of an answer, and the route to it.
#[derive(Args)]
pub struct AnswerFlags {
    /// Print the residue modulo m, for any m of 1 or more
    #[arg(long = "mod", value_name = "m", help_heading = HEADING, group = "form")]
    modulus: Option<Argument>,

    /// Print the number of digits, proven
    #[arg(long, help_heading = HEADING, group = "form")]
    digits: bool,

    /// Print the first K digits, proven and not rounded
    #[arg(long, value_name = "K", help_heading = HEADING, group = "form")]
    first: Option<Argument>,

    /// Print the last K digits
    #[arg(long, value_name = "K", help_heading = HEADING, group = "form")]
    last: Option<Argument>,

    /// Print one sum for a range, in place of its terms
    #[arg(long, help_heading = HEADING)]
    sum: bool,

    /// The route to the answer; all agree
    #[arg(long, value_enum, default_value_t, help_heading = HEADING)]
    method: MethodName,

    /// Check the answer by an independent route too, and name that on stderr
    #[arg(long, help_heading = HEADING)]
    verify: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum MethodName {
    #[default]
    Auto,
    Matrix,
    ClosedForm,
    Dp,
}

impl AnswerFlags {
    /// `sequence`, ready to answer as these flags ask.
    pub fn answers(&self, sequence: Recurrence) -> Result<Answers> {
        let mut sequence = sequence.with_method(match self.method {
            MethodName::Auto => Method::Auto,
            MethodName::Matrix => Method::Matrix,
            MethodName::ClosedForm => Method::ClosedForm,
            MethodName::Dp => Method::Dp,
        });
        if self.verify {
            sequence = sequence.with_verification();
        }
        Ok(Answers {
            starts_from_a_jump: matches!(self.method, MethodName::Dp)
                && sequence.dp_starts_from_a_jump(),
            form: self.form(&sequence)?,
            sequence,
            sum: self.sum,
            has_fixed_route: !matches!(self.method, MethodName::Auto),
            checks_named: 0,
        })
    }

    fn form(&self, sequence: &Recurrence) -> Result<Form> {
        Ok(if let Some(modulus) = &self.modulus {
            let modulus = modulus.number("--mod")?;
            let modular = sequence.modulo(modulus.clone());
            let modular = modular.map_err(|error| Failure::from(error).at("--mod"))?;
            Form::Residue { modular, modulus }
        } else if let Some(count) = &self.first {
            Form::Digits(DigitsForm::First(count.count("--first", 1)?))
        } else if let Some(count) = &self.last {
            Form::Digits(DigitsForm::Last(count.count("--last", 1)?))
        } else if self.digits {
            Form::Digits(DigitsForm::Count)
        } else {
            Form::Exact
        })
    }
}
