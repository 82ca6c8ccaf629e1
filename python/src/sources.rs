//! The ways to give a sequence.

use grab7::{Holonomic, Matrix, RationalRecurrence, Shape, Tiling, Words};
use pyo3::prelude::*;

use crate::number::{Exact, Int, rationals};
use crate::sequence::Sequence;
use crate::text::{Noted, read};
use crate::work::{Result, run};

#[pyfunction]
pub fn from_signature(
    py: Python<'_>,
    signature: Vec<Exact>,
    init: Vec<Exact>,
    offset: Int,
) -> Result<Sequence> {
    run(py, || {
        let sequence = RationalRecurrence::new(rationals(signature), rationals(init))?;
        Ok(Sequence::new(sequence.with_offset(offset)))
    })
}

#[pyfunction]
pub fn from_polynomials(
    py: Python<'_>,
    coefficients: Vec<Vec<Int>>,
    init: Vec<Exact>,
    offset: Int,
) -> Result<Sequence> {
    run(py, || {
        Ok(Sequence::new(Holonomic::starting_at(
            offset,
            coefficients,
            rationals(init),
        )?))
    })
}

#[pyfunction]
pub fn from_equations(
    py: Python<'_>,
    text: &str,
    name: Option<&str>,
    init: Option<Vec<Exact>>,
    offset: Option<Int>,
) -> Result<Noted<Sequence>> {
    let init = init.map(|init| Vec::from_iter(rationals(init)));
    read(py, text, |input| {
        let defined = input.any_equations(name, init.as_deref(), offset.map(Into::into))?;
        Sequence::defined(defined.sequence, defined.modulus)
    })
}

#[pyfunction]
pub fn from_gf(py: Python<'_>, numerator: Vec<Exact>, denominator: Vec<Exact>) -> Result<Sequence> {
    run(py, || {
        Ok(Sequence::new(RationalRecurrence::from_gf(
            rationals(numerator),
            rationals(denominator),
        )?))
    })
}

#[pyfunction]
pub fn from_gf_text(py: Python<'_>, text: &str, offset: Option<Int>) -> Result<Noted<Sequence>> {
    read(py, text, |input| {
        Ok(Sequence::new(
            input.any_generating_function(offset.map(Into::into))?,
        ))
    })
}

#[pyfunction]
pub fn from_matrix(
    py: Python<'_>,
    rows: Vec<Vec<Exact>>,
    left: Vec<Exact>,
    right: Vec<Exact>,
) -> Result<Sequence> {
    run(py, || {
        let matrix = Matrix::from_rationals(rows.into_iter().map(rationals))?;
        let sequence = RationalRecurrence::from_matrix(matrix, rationals(left), rationals(right))?;
        Ok(Sequence::new(sequence))
    })
}

#[pyfunction]
pub fn words(
    py: Python<'_>,
    matching: Vec<String>,
    avoiding: Vec<String>,
    alphabet: Option<&str>,
) -> Result<Sequence> {
    run(py, || {
        let words = alphabet.map_or_else(|| Ok(Words::new()), Words::over)?;
        let words = matching
            .iter()
            .try_fold(words, |words, p| words.matching(p))?;
        let words = avoiding
            .iter()
            .try_fold(words, |words, p| words.avoiding(p))?;
        Ok(Sequence::new(words.counts()?).with_model(move || words.transfer_matrix()))
    })
}

#[pyfunction]
pub fn tilings(py: Python<'_>, width: Int, shapes: &str, turn: bool) -> Result<Sequence> {
    run(py, || {
        let tiling = Tiling::new(width, Shape::parse_list(shapes)?)?;
        let tiling = if turn {
            tiling
        } else {
            tiling.without_turning()?
        };
        Ok(Sequence::new(tiling.counts()?).with_model(move || tiling.transfer_matrix()))
    })
}
