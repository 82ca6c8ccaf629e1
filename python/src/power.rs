//! Powers of matrices.

use grab7::{Matrix, Power};
use pyo3::prelude::*;

use crate::number::{Exact, Int, Value, rationals};
use crate::work::{Result, run};

#[derive(IntoPyObject)]
pub enum Rows {
    Numbers(Value),
    Places(Vec<Vec<String>>),
}

/// A plain power of a matrix of integers, which runs in binary limbs.
#[pyfunction]
pub fn integer_power(
    py: Python<'_>,
    rows: Vec<Vec<Int>>,
    exponent: Int,
    modulus: Option<Int>,
) -> Result<Value> {
    run(py, || {
        let matrix = Matrix::new(rows)?;
        Ok(match modulus {
            Some(modulus) => Value::rows(matrix.power_mod(exponent, modulus)?.rows()),
            None => Value::rows(matrix.power_bigint(exponent)?.rows()),
        })
    })
}

/// left·(Tᵃ + … + Tᵇ)·right for the `exponents` a and b.
#[pyfunction]
pub fn power(
    py: Python<'_>,
    rows: Vec<Vec<Exact>>,
    exponents: (Int, Int),
    left: Option<Vec<Exact>>,
    right: Option<Vec<Exact>>,
    modulus: Option<Int>,
    places: Option<Int>,
) -> Result<Rows> {
    run(py, || {
        let matrix = Matrix::from_rationals(rows.into_iter().map(rationals))?;
        let mut power = Power::sum(matrix, exponents.0..=exponents.1)?;
        if let Some(left) = left {
            power = power.with_left(rationals(left))?;
        }
        if let Some(right) = right {
            power = power.with_right(rationals(right))?;
        }
        Ok(match (modulus, places) {
            (Some(modulus), _) => Rows::Numbers(Value::rows(power.modulo(modulus)?)),
            (_, Some(places)) => Rows::Places(power.places(places)?),
            _ => {
                let row = |row: Vec<_>| row.iter().map(Value::from_decimal).collect();
                let rows: Result<Vec<Vec<_>>> = power.exact()?.into_iter().map(row).collect();
                Rows::Numbers(Value::rows(rows?))
            }
        })
    })
}
