//! Text in, by the library's parser, and decimal text out.

use grab7::parse::Input;
use grab7::{Budget, Decimal, Fraction};
use pyo3::prelude::*;

use crate::number::{Exact, Value};
use crate::work::{Result, run};

/// An answer in decimal limbs.
pub enum Printable {
    Number(Fraction),
    /// `inf` or `-inf`.
    NoWalk(f64),
}

impl Printable {
    pub fn of_walk(total: Option<Fraction>, no_walk: f64) -> Self {
        total.map_or(Self::NoWalk(no_walk), Self::Number)
    }

    pub fn to_value(&self) -> Result<Value> {
        match self {
            Self::Number(number) => Value::from_decimal(number),
            Self::NoWalk(infinity) => Ok(Value::NoWalk(*infinity)),
        }
    }

    pub fn to_text(&self) -> Result<String> {
        match self {
            Self::Number(number) => {
                let digits = number.numerator().digit_count() + number.denominator().digit_count();
                // Python makes a copy.
                Budget::check_memory(2 * digits, "the text")?;
                Ok(number.to_string())
            }
            Self::NoWalk(infinity) => Ok(infinity.to_string()),
        }
    }
}

#[pyfunction]
pub fn text(py: Python<'_>, value: Exact) -> Result<String> {
    run(py, || {
        let digits = |part| Printable::Number(Decimal::try_from_bigint(part)?.into()).to_text();
        Ok(match value.0.is_integer() {
            true => digits(value.0.numer())?,
            false => digits(value.0.numer())? + "/" + &digits(value.0.denom())?,
        })
    })
}

/// What was found in a text, with the parser's notes on how it was read.
pub type Noted<T> = (T, Vec<String>);

pub fn read<T: Send>(
    py: Python<'_>,
    text: &str,
    reader: impl FnOnce(&mut Input<'_>) -> Result<T> + Send,
) -> Result<Noted<T>> {
    run(py, || {
        let mut input = Input::from(text);
        Ok((reader(&mut input)?, input.take_notes()))
    })
}

/// The terms, and the index of the first if the text gives it.
#[pyfunction]
pub fn read_terms(py: Python<'_>, text: &str) -> Result<Noted<(Value, Option<Value>)>> {
    read(py, text, |input| {
        let terms = input.rational_terms()?;
        Ok((Value::list(terms.values), terms.offset.map(Value::from)))
    })
}

#[pyfunction]
pub fn read_matrix(py: Python<'_>, text: &str) -> Result<Noted<Value>> {
    read(py, text, |input| {
        Ok(Value::rows(
            input.rational_matrix()?.into_rationals().rows(),
        ))
    })
}
