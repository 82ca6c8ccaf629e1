//! Recurrences from their terms.

use grab7::{Fraction, Guess, HolonomicGuess, RationalGuess};
use pyo3::prelude::*;

use crate::number::{Exact, Int, Value, rationals};
use crate::work::{Result, run};

/// The signature, the initial terms, and the number of spare terms.
#[pyfunction]
pub fn guess(
    py: Python<'_>,
    terms: Vec<Exact>,
    prime: Option<Int>,
    force: bool,
) -> Result<(Value, Value, i64)> {
    run(py, || {
        let terms = rationals(terms);
        let it = match prime {
            None if force => RationalGuess::forced(terms)?,
            None => RationalGuess::new(terms)?,
            Some(Int(prime)) => {
                let residues = terms.map(|term| Fraction::from(term).modulo(&prime));
                let residues = residues.collect::<grab7::Result<Vec<_>>>()?;
                match force {
                    true => Guess::forced_mod(residues, prime)?.into(),
                    false => grab7::guess_mod(residues, prime)?.into(),
                }
            }
        };
        Ok((
            Value::list(it.signature()),
            Value::list(it.init()),
            it.spare(),
        ))
    })
}

#[derive(IntoPyObject)]
pub struct Varying {
    coefficients: Value,
    init: Value,
    spare: i64,
    equations: String,
    undetermined: Option<Value>,
}

/// The fields of `grab7.HolonomicGuess`, and whether constant coefficients give the same sequence.
#[pyfunction]
pub fn guess_holonomic(
    py: Python<'_>,
    terms: Vec<Exact>,
    offset: Int,
    max_degree: Option<usize>,
) -> Result<(Varying, bool)> {
    run(py, || {
        let guess = HolonomicGuess::new(rationals(terms), offset, max_degree)?;
        let fields = Varying {
            coefficients: Value::rows(guess.coefficients()),
            init: Value::list(guess.init()),
            spare: guess.spare(),
            equations: guess.equations(),
            undetermined: guess.undetermined().map(Value::from),
        };
        Ok((fields, guess.constant_recurrence().is_some()))
    })
}
