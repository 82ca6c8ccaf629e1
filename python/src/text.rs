//! Text in, by the library's parser, and decimal text out.

use std::ffi::CString;
use std::io::{self, Write};

use grab7::parse::Input;
use grab7::{Budget, Decimal, Fraction};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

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

    pub fn write_line(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Number(number) => {
                number.numerator().write_to(&mut *out)?;
                if !number.is_integer() {
                    out.write_all(b"/")?;
                    number.denominator().write_to(&mut *out)?;
                }
                writeln!(out)
            }
            Self::NoWalk(infinity) => writeln!(out, "{infinity}"),
        }
    }
}

/// A Python function that takes bytes, and returns how many it has written.
pub struct Sink(pub Py<PyAny>);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = |py: Python<'_>| self.0.bind(py).call1((PyBytes::new(py, bytes),))?.extract();
        // Not by its kind: `write_all` would try again after an `InterruptedError`.
        let written: usize = Python::attach(write).map_err(io::Error::other::<PyErr>)?;
        Ok(written.min(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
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

/// What `reader` finds in `text`. The parser's notes become warnings.
pub fn read<T: Send>(
    py: Python<'_>,
    text: &str,
    reader: impl FnOnce(&mut Input<'_>) -> Result<T> + Send,
) -> Result<T> {
    let (found, notes) = run(py, || {
        let mut input = Input::from(text);
        Ok((reader(&mut input)?, input.take_notes()))
    })?;
    let category = py.import("grab7._errors")?.getattr("InputWarning")?;
    for note in notes {
        let note = CString::new(note.replace('\0', "")).map_err(PyErr::from)?;
        PyErr::warn(py, &category, &note, 2)?;
    }
    Ok(found)
}

/// The terms, and the index of the first if the text gives it.
#[pyfunction]
pub fn read_terms(py: Python<'_>, text: &str) -> Result<(Value, Option<Value>)> {
    let terms = read(py, text, |input| Ok(input.rational_terms()?))?;
    Ok((Value::list(terms.values), terms.offset.map(Value::from)))
}

#[pyfunction]
pub fn read_matrix(py: Python<'_>, text: &str) -> Result<Value> {
    read(py, text, |input| {
        Ok(Value::rows(
            input.rational_matrix()?.into_rationals().rows(),
        ))
    })
}
