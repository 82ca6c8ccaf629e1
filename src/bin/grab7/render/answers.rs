//! Prints terms and sums of a sequence, for `count` and `term` alike.

use std::io::Write;

use grab7::num_bigint::BigInt;
use grab7::parse::Span;
use grab7::{AnySequence, Decimal, Digits, Modular, Reason, Verification};
use num_traits::ToPrimitive;

use crate::failure::{Failure, OVER_BUDGET, Result};
use crate::output::{Counter, Number, Output};

const SMALLER_FORMS: &str = "--mod m, --digits, --first K and --last K do not need the whole value";
const SMALLER_FRACTIONS: &str = "--places K and --mod m do not need the whole value";

/// A sequence, ready to answer one INDEX after another.
pub struct Answers {
    pub sequence: AnySequence,
    pub form: Form,
    /// Whether a range stands for its sum.
    pub sum: bool,
    /// Whether `--method` keeps the library from choosing the cheapest route.
    pub has_fixed_route: bool,
    /// Whether stderr is still to hear that `--method dp` does not step from the first term.
    pub starts_from_a_jump: bool,
    /// How many of the sequence's verifications have been named on stderr.
    pub checks_named: usize,
}

/// What is printed of a value.
pub enum Form {
    Exact,
    Residue { modular: Modular, modulus: BigInt },
    Digits(DigitsForm),
    Places(usize),
}

/// `--digits`, `--first K` or `--last K`, none of which needs the whole value.
#[derive(Clone, Copy)]
pub enum DigitsForm {
    Count,
    First(usize),
    Last(usize),
}

impl Answers {
    /// Prints the answer for a number, or those for a range.
    pub fn print(&mut self, span: &Span, out: &mut Output) -> Result<()> {
        if self.sum && !span.is_range() {
            return Err(Failure::bad_input("--sum needs a range, such as 7..100"));
        }
        match &self.form {
            Form::Exact => self.exact(span, out),
            Form::Residue { modular, .. } => self.residue(modular, span, out),
            Form::Digits(form) => self.digits(*form, span, out),
            Form::Places(count) => self.places(*count, span, out),
        }
        .map_err(|failure| self.with_hints(failure))?;
        if std::mem::take(&mut self.starts_from_a_jump) {
            out.note(format_args!(
                "the DP started from a jump over the terms that --offset drops"
            ))?;
        }
        name_checks(&self.sequence.verifications(), &mut self.checks_named, out)
    }

    /// The modulus, if the answers are residues.
    pub fn modulus(&self) -> Option<&BigInt> {
        match &self.form {
            Form::Residue { modulus, .. } => Some(modulus),
            _ => None,
        }
    }

    fn with_hints(&self, mut failure: Failure) -> Failure {
        if self.has_fixed_route {
            failure = failure.hint(OVER_BUDGET, "--method auto takes the cheapest route");
        }
        match self.form {
            Form::Exact => match self.sequence {
                AnySequence::Integer(_) => (failure.hint(OVER_BUDGET, SMALLER_FORMS))
                    .hint_for(Reason::Fractions, "--fractions gives it as a fraction"),
                AnySequence::Rational(_) => failure.hint(OVER_BUDGET, SMALLER_FRACTIONS),
                _ => failure.hint(OVER_BUDGET, "--mod m does not need the whole value"),
            },
            Form::Residue { .. } => failure.or_hint("try a smaller index, modulus or order"),
            Form::Digits(DigitsForm::Count) => {
                failure.or_hint("try a smaller index or order, or --mod m")
            }
            Form::Digits(_) | Form::Places(_) => {
                failure.or_hint("try a smaller K, index or order, or --mod m")
            }
        }
    }

    fn exact(&self, span: &Span, out: &mut Output) -> Result<()> {
        if self.sum {
            single(span, self.sequence.sum(span.to_range())?, out)
        } else if span.is_range() {
            stream(span, self.sequence.terms(span.to_range())?, out)
        } else {
            single(span, self.sequence.term(span.first())?, out)
        }
    }

    fn residue(&self, modular: &Modular, span: &Span, out: &mut Output) -> Result<()> {
        if self.sum {
            single(span, modular.sum(span.to_range())?, out)
        } else if span.is_range() {
            stream(span, modular.terms(span.to_range())?, out)
        } else {
            single(span, modular.term(span.first())?, out)
        }
    }

    fn places(&self, count: usize, span: &Span, out: &mut Output) -> Result<()> {
        let sequence = &self.sequence;
        if self.sum {
            single(span, sequence.places_of_sum(span.to_range(), count)?, out)
        } else if span.is_range() {
            stream(span, sequence.places_of_terms(span.to_range(), count)?, out)
        } else {
            single(span, sequence.places_of_term(span.first(), count)?, out)
        }
    }

    fn digits(&self, form: DigitsForm, span: &Span, out: &mut Output) -> Result<()> {
        let sequence = &self.sequence;
        if self.sum {
            single(
                span,
                form.of(&sequence.digits_of_sum(span.to_range())?)?,
                out,
            )
        } else if span.is_range() {
            let terms = sequence.digits_of_terms(span.to_range())?;
            stream(span, terms.map(|digits| form.of(&digits?)), out)
        } else {
            single(span, form.of(&sequence.digits_of_term(span.first())?)?, out)
        }
    }
}

impl DigitsForm {
    fn of(self, digits: &Digits) -> grab7::Result<String> {
        match self {
            Self::Count => Ok(Decimal::from(digits.count()?).to_string()),
            Self::First(count) => digits.first(count),
            Self::Last(count) => digits.last(count),
        }
    }
}

/// Names on stderr the `checks` after those that are `named` already.
pub(super) fn name_checks(
    checks: &[Verification],
    named: &mut usize,
    out: &mut Output,
) -> Result<()> {
    for check in checks.iter().skip(*named) {
        out.note(format_args!("verified against {check}"))?;
        *named += 1;
    }
    Ok(())
}

#[inline]
pub(super) fn single(index: impl Number, value: impl Number, out: &mut Output) -> Result<()> {
    if out.is_json() {
        let object = out.object().number("index", index)?;
        object.number("value", value)?.end()?;
    } else {
        out.number(value)?;
        out.end_line()?;
    }
    Ok(())
}

/// The lines of a b-file.
pub(super) fn stream(
    span: &Span,
    values: impl Iterator<Item = Result<impl Number, impl Into<Failure>>>,
    out: &mut Output,
) -> Result<()> {
    out.expect_lines(
        (span.last() - span.first() + 1u8)
            .to_u64()
            .unwrap_or(u64::MAX),
    );
    let mut index = Counter::new(span.first());
    for value in values {
        let value = value.map_err(Into::into)?;
        if !out.is_json() {
            out.number(&index)?;
            out.write_all(b" ")?;
        }
        single(&index, value, out)?;
        index.step();
    }
    Ok(())
}
