//! Progress reports from loops whose rounds are too short to report one by one.

use crate::runtime::error::Result;
use crate::runtime::progress;

const SECONDS_PER_REPORT: f64 = 1e-3;

/// Counts the rounds of a loop.
pub(super) struct Pace {
    seconds_per_round: f64,
    unreported: f64,
}

impl Pace {
    pub fn new(seconds_per_round: f64) -> Self {
        Self {
            seconds_per_round,
            unreported: 0.0,
        }
    }

    /// Records one round, and fails if the work is cancelled.
    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        self.unreported += self.seconds_per_round;
        if self.unreported < SECONDS_PER_REPORT {
            return Ok(());
        }
        progress::advance(std::mem::take(&mut self.unreported))
    }
}
