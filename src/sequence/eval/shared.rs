//! What the questions to one sequence in one ring have in common: passes over the terms that lie
//! near each other, and the evaluators of the sequences that routes lead to.
//!
//! Nothing is known of the questions to come. So a pass is made once single terms in its range
//! have cost as much as it will, which at most doubles the time, in any order of arrival. This is
//! the rule for renting or buying (Karlin, Manasse, Rudolph and Sleator, 1988).

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::route::{PASS_AFTER, PASS_BYTES};
use crate::runtime::cache::Cache;
use crate::runtime::error::Result;

/// The most that is remembered of each kind.
const MAX_SINGLES: usize = 4096;
const MAX_PASSES: usize = 256;
const MAX_RELATED: usize = 1024;

/// How another sequence derives from this one.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Relation {
    Reversal,
    /// With its horizon.
    Truncation(u64),
    Contraction,
    /// With its residue class.
    Multisection(usize),
    Sums,
}

/// The state of an evaluator `E` with values `T`.
pub(super) struct Shared<E, T> {
    related: Cache<HashMap<Relation, Arc<E>>>,
    /// The horizon of the latest truncation.
    pub horizon: AtomicU64,
    /// The position and the seconds of each term that came alone, and lies in no pass.
    singles: Cache<Vec<(u128, f64)>>,
    /// The oldest first.
    passes: Cache<VecDeque<Pass<T>>>,
    /// Saves the lock.
    has_passes: AtomicBool,
}

pub(super) struct Pass<T> {
    pub first: u128,
    pub terms: Vec<T>,
    pub bytes: f64,
}

impl<T> Pass<T> {
    fn get(&self, position: u128) -> Option<&T> {
        let place = usize::try_from(position.checked_sub(self.first)?);
        self.terms.get(place.ok()?)
    }
}

impl<E, T> Default for Shared<E, T> {
    fn default() -> Self {
        Self {
            related: Cache::default(),
            horizon: AtomicU64::default(),
            singles: Cache::default(),
            passes: Cache::default(),
            has_passes: AtomicBool::default(),
        }
    }
}

impl<E, T: Clone> Shared<E, T> {
    /// The evaluator for `relation`, which is made on first need.
    pub fn related(&self, relation: Relation, make: impl FnOnce() -> Result<E>) -> Result<Arc<E>> {
        if let Some(related) = self.related.read()
            && let Some(known) = related.get(&relation)
        {
            return Ok(Arc::clone(known));
        }
        let made = Arc::new(make()?);
        if let Some(mut related) = self.related.write()
            && related.len() < MAX_RELATED
        {
            related.insert(relation, Arc::clone(&made));
        }
        Ok(made)
    }

    /// The term at `position`, if a pass holds it.
    pub fn lookup(&self, position: u128) -> Option<T> {
        if !self.has_passes.load(Ordering::Relaxed) {
            return None;
        }
        let passes = self.passes.read()?;
        passes
            .iter()
            .rev()
            .find_map(|pass| pass.get(position).cloned())
    }

    /// Notes a single term. Returns all of them if they have grown by enough for another look.
    pub fn note(&self, position: u128, seconds: f64) -> Option<Vec<(u128, f64)>> {
        let mut singles = self.singles.write()?;
        if singles.len() == MAX_SINGLES {
            singles.drain(..MAX_SINGLES / 2);
        }
        singles.push((position, seconds));
        let interval = PASS_AFTER.max(singles.len().next_power_of_two() / 16);
        singles
            .len()
            .is_multiple_of(interval)
            .then(|| singles.clone())
    }

    /// Keeps `pass`, and drops the oldest ones if there are too many.
    pub fn keep(&self, pass: Pass<T>) {
        if let Some(mut singles) = self.singles.write() {
            singles.retain(|single| pass.get(single.0).is_none());
        }
        let Some(mut passes) = self.passes.write() else {
            return;
        };
        passes.push_back(pass);
        while passes.len() > MAX_PASSES || passes.iter().map(|p| p.bytes).sum::<f64>() > PASS_BYTES
        {
            passes.pop_front();
        }
        self.has_passes.store(true, Ordering::Relaxed);
    }
}
