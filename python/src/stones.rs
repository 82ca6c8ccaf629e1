//! Stone Game IX.

use pyo3::prelude::*;

use crate::number::{Int, Value};
use crate::work::{Result, run};

#[pyclass(frozen)]
pub struct Stones(grab7::Stones);

#[pymethods]
impl Stones {
    #[new]
    fn new(counts: [Int; 3]) -> Result<Self> {
        Ok(Self(grab7::Stones::from_counts(counts)?))
    }

    /// How many of the `values` have each residue.
    #[staticmethod]
    fn count(py: Python<'_>, values: Vec<Int>) -> Result<Value> {
        run(py, || Ok(Value::list(grab7::Stones::new(values)?.counts())))
    }

    fn moves(&self, py: Python<'_>, search: bool) -> Result<Vec<u32>> {
        let moves = match search {
            true => run(py, || Ok(self.0.winning_moves_by_search()?))?,
            false => self.0.winning_moves(),
        };
        Ok(moves.into_iter().map(u32::from).collect())
    }

    /// The residue that is taken in this turn of best play, if the game lasts so long.
    fn turn(&self, number: Int) -> Option<u8> {
        self.0.best_turn(number).map(|turn| turn.residue)
    }
}
