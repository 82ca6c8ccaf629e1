//! ANSWER: which form of a term or sum is printed, and by which route it is found.

use clap::{Args, ValueEnum};
use grab7::num_bigint::BigInt;
use grab7::{AnySequence, BestWalks, Method};

use super::input::{Argument, Optional};
use super::pairing::first_given;
use crate::failure::{Failure, Result};
use crate::render::{Answers, DigitsForm, Form, WalkAnswers};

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

    /// Print the value with K decimal places, proven and rounded
    #[arg(long, value_name = "K", help_heading = HEADING, group = "form")]
    places: Option<Argument>,

    /// Print one sum for a range, in place of its terms
    #[arg(long, help_heading = HEADING)]
    sum: bool,

    /// The route: auto, matrix or dp; all give the same answer
    #[arg(long, value_enum, default_value_t, hide_possible_values = true, help_heading = HEADING)]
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
    /// Call this only once: `--mod @-` consumes stdin.
    pub fn modulus(&self) -> Result<Option<BigInt>> {
        self.modulus.number("--mod")
    }

    /// A flag that is given, and that equations modulo m leave without meaning.
    pub fn needs_whole_terms(&self) -> Option<&'static str> {
        first_given(&[
            ("--sum", self.sum),
            ("--digits", self.digits),
            ("--first", self.first.is_some()),
            ("--last", self.last.is_some()),
            ("--places", self.places.is_some()),
        ])
    }

    /// `sequence`, ready to answer as these flags ask, modulo `modulus` if there is one.
    pub fn answers(&self, sequence: AnySequence, modulus: Option<BigInt>) -> Result<Answers> {
        let method = self.method();
        let starts_from_a_jump = method == Method::Dp
            && matches!(&sequence, AnySequence::Integer(terms) if terms.dp_starts_from_a_jump());
        let mut sequence = sequence.with_method(method);
        if self.places.is_some() {
            sequence = sequence.with_fractions();
        }
        if self.verify {
            sequence = sequence.with_verification();
        }
        let form = match modulus {
            Some(modulus) => {
                let modular = sequence.modulo(&modulus);
                let modular = modular.map_err(|error| Failure::from(error).at("--mod"))?;
                Form::Residue { modular, modulus }
            }
            None => self.form()?,
        };
        Ok(Answers {
            starts_from_a_jump,
            form,
            sequence,
            sum: self.sum,
            has_fixed_route: method != Method::Auto,
            checks_named: 0,
        })
    }

    /// The same for the best `walks`, where `no_walk` stands for none.
    pub fn walk_answers(&self, walks: BestWalks, no_walk: &'static str) -> Result<WalkAnswers> {
        let mut walks = walks.with_method(self.method());
        if self.verify {
            walks = walks.with_verification();
        }
        Ok(WalkAnswers {
            walks,
            form: self.form()?,
            no_walk,
            checks_named: 0,
        })
    }

    fn method(&self) -> Method {
        match self.method {
            MethodName::Auto => Method::Auto,
            MethodName::Matrix => Method::Matrix,
            MethodName::ClosedForm => Method::ClosedForm,
            MethodName::Dp => Method::Dp,
        }
    }

    /// The form of an answer that is no residue.
    fn form(&self) -> Result<Form> {
        Ok(if let Some(count) = &self.places {
            Form::Places(count.count("--places", 0)?)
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
