//! Holds memory that grows with the input against the budget.

use crate::runtime::cost::Cost;
use crate::runtime::error::Result;

/// Memory is asked for in steps of at least this many bytes.
const STEP: usize = 2 << 20;

/// Memory that is taken a little at a time, with no total known beforehand.
#[derive(Default)]
pub(crate) struct MemoryTally {
    taken: usize,
    admitted: usize,
}

impl MemoryTally {
    pub fn add(&mut self, bytes: usize) -> Result<()> {
        self.taken += bytes;
        if self.taken > self.admitted.max(STEP / 2) {
            let step = STEP.max(self.taken / 8).max(bytes);
            admit_bytes(step)?;
            self.admitted = self.taken + step;
        }
        Ok(())
    }
}

/// Refuses to take `bytes` more for the input if the budget does not allow it.
pub(crate) fn admit_bytes(bytes: usize) -> Result<()> {
    Cost::memory(bytes as f64).admit(|| "reading more of the input".into())
}
