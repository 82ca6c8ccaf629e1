//! PyO3 waits for the GIL inside the lock of a value that it makes on first use, so a fork could
//! leave that lock held. Such values are made at import instead.

use pyo3::prelude::*;

use crate::number::{Exact, Value};
use crate::stream::Batches;
use crate::work::{Result, import_exceptions, run};

/// A `long_fraction` on its way in and out meets every name that the conversions look up.
#[pyfunction]
pub fn warm_up(py: Python<'_>, long_fraction: Exact) -> Result<Value> {
    py.get_type::<Batches>();
    import_exceptions(py);
    run(py, || Ok(long_fraction.0.into()))
}
