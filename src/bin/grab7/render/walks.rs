//! Prints the least or greatest totals of walks, for `term --min` and `--max`.

use grab7::parse::Span;
use grab7::{BestWalks, ErrorKind, Fraction};

use super::answers::{DigitsForm, Form, name_checks, single, stream};
use crate::failure::{Failure, Result};
use crate::output::{Number, Output};

/// The best walks, ready to answer one INDEX after another.
pub struct WalkAnswers {
    pub walks: BestWalks,
    pub form: Form,
    /// `inf` or `-inf`.
    pub no_walk: &'static str,
    pub checks_named: usize,
}

impl WalkAnswers {
    /// Prints the answer for a number, or those for a range.
    pub fn print(&mut self, span: &Span, out: &mut Output) -> Result<()> {
        let shown = |total: grab7::Result<_>| self.shown(total?);
        if span.is_range() {
            stream(span, self.walks.terms(span.to_range())?.map(shown), out)?;
        } else {
            single(span, shown(self.walks.term(span.first()))?, out)?;
        }
        name_checks(&self.walks.verifications(), &mut self.checks_named, out)
    }

    fn shown(&self, total: Option<Fraction>) -> Result<Box<dyn Number>> {
        Ok(match (total, &self.form) {
            (Some(total), Form::Digits(form)) if total.is_integer() => {
                Box::new(digits(*form, &total))
            }
            (_, Form::Digits(_)) => {
                let message = "the total is no integer, and so has no digits to count";
                return Err(Failure::new(ErrorKind::NoAnswer, message));
            }
            (Some(total), Form::Places(count)) => Box::new(total.places(*count)?),
            (Some(total), _) => Box::new(total),
            (None, _) => Box::new(self.no_walk.to_string()),
        })
    }
}

fn digits(form: DigitsForm, integer: &Fraction) -> String {
    let text = integer.to_string();
    let len = text.trim_start_matches('-').len();
    match form {
        DigitsForm::Count => len.to_string(),
        DigitsForm::First(count) => text[..text.len() - len.saturating_sub(count)].into(),
        DigitsForm::Last(count) => text[text.len() - len.min(count)..].into(),
    }
}
