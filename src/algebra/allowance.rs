//! A fixed [`Effort`] for a task that fails, and says so, when that is spent.

use crate::runtime::effort::Effort;
use crate::runtime::error::{Error, Result};

/// The word operations that a task may take.
const OPERATIONS: f64 = 8e9;
const SECONDS_PER_OPERATION: f64 = 1e-9;

/// What is left for one task.
pub(crate) struct Allowance {
    task: &'static str,
    effort: Effort,
}

impl Allowance {
    /// `task` is the subject of the refusal's sentence.
    pub fn new(task: &'static str) -> Self {
        let effort = Effort::new(OPERATIONS * SECONDS_PER_OPERATION);
        Self { task, effort }
    }

    /// Pays for work before it is done.
    pub fn spend(&mut self, operations: f64) -> Result<()> {
        match self.effort.affords(operations * SECONDS_PER_OPERATION)? {
            true => Ok(()),
            false => Err(self.exhausted()),
        }
    }

    /// Pays for `count` products of integers with `a` and `b` bits.
    pub fn spend_products(&mut self, count: usize, a: u64, b: u64) -> Result<()> {
        let (short, long) = ((a.min(b) / 64 + 1) as f64, (a.max(b) / 64 + 1) as f64);
        // Karatsuba's exponent, by square roots, which round alike on every machine.
        let split = 4.0 * short.sqrt() * short.sqrt().sqrt().sqrt();
        self.spend(count as f64 * (40.0 + long * short.min(split)))
    }

    pub fn exhausted(&self) -> Error {
        let task = self.task;
        Error::limit(format!(
            "{task} is past its budget of {OPERATIONS:e} word operations"
        ))
    }
}
