//! Many values, computed in batches so that the GIL seldom changes hands.

use std::iter::{Peekable, successors};
use std::sync::{Mutex, PoisonError};

use grab7::Budget;
use grab7::num_bigint::BigInt;
use num_traits::ToPrimitive;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::number::{Int, Value};
use crate::work::{Result, count_copy, run};

const BATCH_BYTES: u64 = 256 << 10;
/// A list of this size shows how its values grow.
const TREND_BYTES: f64 = 64e6;
/// Values that grow by less may do so as a logarithm does.
const SLOW_GROWTH_BYTES: f64 = 16.0;

pub type Values<T = Value> = Box<dyn Iterator<Item = Result<T>> + Send>;

/// A `range` that rises and is not empty.
#[derive(FromPyObject)]
pub struct Indices {
    pub start: Int,
    pub stop: Int,
    pub step: Int,
}

impl Indices {
    pub fn count(&self) -> f64 {
        let count = (&self.stop.0 - &self.start.0 - 1u8) / &self.step.0 + 1u8;
        count.to_f64().unwrap_or(f64::INFINITY)
    }

    pub fn iter(&self) -> impl Iterator<Item = BigInt> + use<> {
        let [start, stop, step] = [&self.start, &self.stop, &self.step].map(|int| int.0.clone());
        successors(Some(start), move |index| Some(index + &step)).take_while(move |i| *i < stop)
    }
}

/// An iterator over lists of the values. These start short, in case only a few are wanted.
#[pyclass]
pub struct Batches {
    /// Never locked: the mutex is only for `Sync`.
    values: Mutex<Peekable<Values>>,
    length: usize,
}

impl Batches {
    pub fn new(values: Values) -> Self {
        let values = Mutex::new(values.peekable());
        Self { values, length: 1 }
    }

    /// An error waits until the values before it have been delivered.
    fn batch(&mut self) -> Result<Vec<Value>> {
        let values = (self.values.get_mut()).unwrap_or_else(PoisonError::into_inner);
        let mut batch = Vec::from_iter(values.next().transpose()?);
        let mut bytes = batch.iter().map(Value::bytes).sum::<u64>();
        while batch.len() < self.length
            && bytes < BATCH_BYTES
            && let Some(Ok(value)) = values.next_if(Result::is_ok)
        {
            bytes += value.bytes();
            batch.push(value);
        }
        self.length = 2 * batch.len();
        count_copy(bytes).map(|()| batch)
    }

    /// All `count` values. The list is refused as soon as the rest of it would not fit.
    pub fn into_list(mut self, py: Python<'_>, count: f64) -> Result<Bound<'_, PyList>> {
        let (list, mut held) = (PyList::empty(py), 0.0);
        while let left @ 1.0.. = count - list.len() as f64 {
            py.check_signals()?;
            let done = list.len() as f64;
            let batch = run(py, || {
                let batch = self.batch()?;
                let bytes = batch.iter().map(Value::bytes).sum::<u64>() as f64;
                let mut size = bytes / batch.len().max(1) as f64;
                if held > TREND_BYTES {
                    // If sizes grow linearly, the latest exceeds their mean by slope·done/2.
                    size += (size - held / done - SLOW_GROWTH_BYTES).max(0.0) * left / done;
                }
                held += bytes;
                Budget::check_memory((left * size) as u64, "the list")?;
                Ok(batch)
            })?;
            if batch.is_empty() {
                break;
            }
            batch.into_iter().try_for_each(|value| list.append(value))?;
        }
        Ok(list)
    }
}

#[pymethods]
impl Batches {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> Result<Option<Vec<Value>>> {
        Ok(Some(run(py, || self.batch())?).filter(|batch| !batch.is_empty()))
    }
}
