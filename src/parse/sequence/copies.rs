//! The budget for writing out sums, products and runs of values, which may nest.

use crate::runtime::cost::HEAP_OP;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::runtime::limits::MAX_ORDER;

/// The time to write out one summand, factor or value.
const SECONDS_PER_COPY: f64 = 200.0 * HEAP_OP;

pub(super) struct Copies(Fuel);

impl Default for Copies {
    fn default() -> Self {
        let seconds = 4.0 * MAX_ORDER as f64 * SECONDS_PER_COPY;
        Self(Fuel::new(
            "writing out the sums, products and runs",
            seconds,
        ))
    }
}

impl Copies {
    /// Pays for one more.
    pub fn add(&mut self) -> Result<()> {
        self.0.spend(SECONDS_PER_COPY)
    }
}
