//! A model as a source. It is built on first need, and only as far as the horizon.

use std::sync::Arc;

use num_bigint::BigUint;

use super::explorer::{Explored, MAX_STATES};
use crate::matrix::representation::LinearRepresentation;
use crate::runtime::cache::Cache;
use crate::runtime::error::Result;
use crate::sequence::Recurrence;
use crate::sequence::source::{Definition, Naive, Scope, Source, Workload};

/// A source, and the last position at which it is right, if there is one.
pub(super) type Built = (Arc<dyn Source>, Option<u64>);

pub(super) trait Model: Send + Sync + 'static {
    /// What it counts, in a few words.
    fn describe(&self) -> String;
    /// A source that is right up to the `horizon` at least.
    fn build(&self, horizon: Option<u64>) -> Result<Built>;
}

impl<T> Explored<T> {
    pub fn built(self, horizon: Option<u64>) -> Built {
        let horizon = horizon.filter(|_| !self.is_complete);
        (Arc::new(Arc::new(self.automaton)), horizon)
    }
}

pub(super) fn counts(model: impl Model) -> Recurrence {
    Recurrence::from_source(Lazy {
        model: Box::new(model),
        latest: Cache::default(),
    })
}

struct Lazy {
    model: Box<dyn Model>,
    latest: Cache<Option<Built>>,
}

impl Lazy {
    fn source(&self, scope: Scope<'_>) -> Result<Arc<dyn Source>> {
        let suffices =
            |(_, last): &Built| last.is_none_or(|last| scope.horizon.is_some_and(|n| n <= last));
        let known = self.latest.read().and_then(|latest| latest.clone());
        if let Some((source, _)) = known.filter(suffices) {
            return Ok(source);
        }
        let built = self.model.build(scope.horizon)?;
        if let Some(mut latest) = self.latest.write() {
            *latest = Some(built.clone());
        }
        Ok(built.0)
    }
}

impl Source for Lazy {
    fn describe(&self) -> String {
        self.model.describe()
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        self.source(scope)?.definition(scope)
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        self.source(scope)?.naive(scope)
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        self.source(scope)?.workload(scope)
    }

    fn representation(&self, scope: Scope<'_>) -> Result<Option<Arc<LinearRepresentation>>> {
        self.source(scope)?.representation(scope)
    }

    fn least_bits(&self, position: &BigUint) -> Result<f64> {
        self.source(Scope::default())?.least_bits(position)
    }

    /// The size is not known yet.
    fn full_horizon(&self) -> u64 {
        2 * MAX_STATES as u64
    }
}
