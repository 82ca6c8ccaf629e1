//! A source that is never asked past a horizon, and so can leave out what comes into play later.

use std::sync::Arc;

use super::interface::{Decomposition, Dilation, Scope, Source, Workload};
use super::signature::{Definition, Naive};
use crate::matrix::representation::LinearRepresentation;
use crate::poly::factored::Factored;
use crate::runtime::error::Result;

pub(crate) struct Truncation {
    pub whole: Arc<dyn Source>,
    pub horizon: u64,
}

impl Truncation {
    fn narrow<'a>(&self, scope: Scope<'a>) -> Scope<'a> {
        let horizon = Some(self.horizon);
        Scope { horizon, ..scope }
    }
}

impl Source for Truncation {
    fn describe(&self) -> String {
        self.whole.describe()
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        self.whole.definition(self.narrow(scope))
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        self.whole.naive(self.narrow(scope))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        self.whole.workload(self.narrow(scope))
    }

    fn representation(&self, scope: Scope<'_>) -> Result<Option<Arc<LinearRepresentation>>> {
        self.whole.representation(self.narrow(scope))
    }

    fn factors(&self, scope: Scope<'_>) -> Option<Factored> {
        self.whole.factors(self.narrow(scope))
    }

    fn dilation(&self, scope: Scope<'_>) -> Option<Dilation> {
        self.whole.dilation(self.narrow(scope))
    }

    fn closed_form(&self) -> Option<Decomposition> {
        self.whole.closed_form()
    }
}
