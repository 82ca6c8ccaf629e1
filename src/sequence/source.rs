//! Where a sequence comes from. Each method of evaluation asks the source for its own view, so
//! that the methods check each other from the input on.

use std::fmt::Debug;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::definition::Definition;
use super::system::System;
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
