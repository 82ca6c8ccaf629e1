//! The bound on a search whose length cannot be known beforehand.

use super::cost::Cost;
use super::error::{Error, Result};
use super::{format, progress};

/// What a task may spend, in the estimated seconds of [`Cost`]. Each step is paid for before it
/// is taken, and the total must also stay within the budget's time limit.
#[derive(Debug)]
pub struct Fuel {
    /// The subject of a refusal's sentence.
    task: &'static str,
    limit: f64,
    spent: f64,
}

impl Fuel {
    pub fn new(task: &'static str, seconds: f64) -> Self {
        Self {
            task,
            limit: seconds,
            spent: 0.0,
        }
    }

    /// Raises what is left to at least `seconds`.
    pub fn top_up(&mut self, seconds: f64) {
        self.limit = self.limit.max(self.spent + seconds);
    }

    /// The seconds that are left.
    pub fn left(&self) -> f64 {
        self.limit - self.spent
    }

    /// Pays for the next step if enough is left, and says whether it was. It fails if the work is
    /// cancelled, or exceeds the budget's time limit.
    pub fn affords(&mut self, seconds: f64) -> Result<bool> {
        progress::checkpoint()?;
        let enough = seconds <= self.left();
        if enough {
            self.spent += seconds;
            Cost::time(self.spent).admit(|| format!("{}, up to its next step,", self.task))?;
        }
        Ok(enough)
    }

    /// Pays for the next step, or fails with [`Fuel::exhausted`].
    pub fn spend(&mut self, seconds: f64) -> Result<()> {
        let enough = self.affords(seconds)?;
        if enough {
            Ok(())
        } else {
            Err(self.exhausted())
        }
    }

    /// Counts work of a known length against the budget's time limit, and leaves what is left.
    pub fn charge(&mut self, seconds: f64) -> Result<()> {
        progress::checkpoint()?;
        (self.limit, self.spent) = (self.limit + seconds, self.spent + seconds);
        Cost::time(self.spent).admit(|| self.task.into())
    }

    pub fn exhausted(&self) -> Error {
        let (task, limit) = (self.task, format::seconds(self.limit));
        Error::limit(format!(
            "{task} is past its fixed budget, an estimated {limit}"
        ))
    }
}
