//! An allowance for searches whose length cannot be known beforehand.

use super::error::Result;
use super::progress;

/// What a search may still spend, in estimated seconds. No clock is read, so a question gets the
/// same answer or the same refusal on every machine.
#[derive(Debug)]
pub(crate) struct Effort {
    seconds: f64,
}

impl Effort {
    pub fn new(seconds: f64) -> Self {
        Self { seconds }
    }

    /// What is left.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Pays for the next piece of work, if enough is left. It is also a chance to cancel.
    pub fn affords(&mut self, seconds: f64) -> Result<bool> {
        progress::checkpoint()?;
        let enough = seconds <= self.seconds;
        if enough {
            self.seconds -= seconds;
        }
        Ok(enough)
    }
}
