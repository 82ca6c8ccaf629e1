//! Where a sequence comes from. Each method of evaluation asks the source for its own view, so
//! that the methods check each other from the input on.

use std::fmt::Debug;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::definition::Definition;
use super::fibonacci::FibonacciForm;
use super::system::System;
use crate::integer::norms::height;
use crate::runtime::error::Result;

/// What is wanted of a source. A view need be right only this far, and only modulo this.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scope<'a> {
    pub modulus: Option<&'a BigUint>,
    /// The last position that will be asked for, if it is known.
    pub horizon: Option<u64>,
}

/// The terms from position 0 on, without end.
pub(crate) type Walk = Box<dyn Iterator<Item = BigInt> + Send + Sync>;

/// What one step of a [`Walk`] takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Workload {
    /// The products, or plain additions.
    pub products: f64,
    /// The size of the largest constant in them.
    pub coefficient_bits: f64,
    /// The values that are kept from step to step.
    pub values: f64,
}

impl Workload {
    /// One product for each of `coefficients` that is not zero.
    pub fn of(coefficients: &[BigInt], values: usize) -> Self {
        Self {
            products: coefficients.iter().filter(|c| !c.is_zero()).count() as f64,
            coefficient_bits: height(coefficients) as f64,
            values: values as f64,
        }
    }
}

/// A sequence as the user spelled it.
pub(crate) trait Source: Debug + Send + Sync {
    /// A recurrence for the sequence, not necessarily the shortest.
    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>>;

    /// The source's own transfer matrix, if it has one.
    fn system(&self, _scope: Scope<'_>) -> Result<Option<Arc<System>>> {
        Ok(None)
    }

    /// The linear oracle, on plain num-bigint arithmetic.
    fn walk(&self, scope: Scope<'_>) -> Result<Walk> {
        Ok(super::oracle::walk(self.definition(scope)?, scope.modulus))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        let denominator = &self.definition(scope)?.denominator;
        Ok(Workload::of(&denominator[1..], denominator.len()))
    }

    /// The closed form that the source knows of itself, if any.
    fn closed_form(&self) -> Option<FibonacciForm> {
        None
    }

    /// A horizon from here on changes no view.
    fn reach(&self) -> u64 {
        0
    }

    /// Refuses an `index` below the `offset` if the source gives it no meaning.
    fn admit_below_offset(&self, _index: &BigInt, _offset: &BigInt) -> Result<()> {
        Ok(())
    }
}

impl Source for Arc<Definition> {
    fn definition(&self, _scope: Scope<'_>) -> Result<Arc<Definition>> {
        Ok(Arc::clone(self))
    }
}
