//! A fixed allowance of work, counted and not timed, so that every machine gives up at one place.

use crate::runtime::error::{Error, Result};
use crate::runtime::progress;

/// The word operations in one allowance: several seconds.
const ALLOWANCE: f64 = 8e9;

/// What is left of the allowance for one task.
pub(crate) struct Effort {
    task: &'static str,
    left: f64,
}

impl Effort {
    /// `task` is the subject of the refusal's sentence.
    pub fn new(task: &'static str) -> Self {
        let left = ALLOWANCE;
        Self { task, left }
    }

    /// Pays for work before it is done.
    pub fn spend(&mut self, operations: f64) -> Result<()> {
        self.left -= operations;
        if self.left < 0.0 {
            return Err(self.exhausted());
        }
        progress::checkpoint()
    }

    /// Pays for `count` products of integers with `a` and `b` bits.
    pub fn spend_products(&mut self, count: usize, a: u64, b: u64) -> Result<()> {
        let (short, long) = ((a.min(b) / 64 + 1) as f64, (a.max(b) / 64 + 1) as f64);
        self.spend(count as f64 * (40.0 + long * short.min(4.0 * short.powf(0.6))))
    }

    pub fn exhausted(&self) -> Error {
        let task = self.task;
        Error::limit(format!(
            "{task} is past its budget of {ALLOWANCE:e} word operations"
        ))
    }
}
