//! A sequence without its first terms: a(n + k).

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::interface::{FarTerms, MAX_SKIPPED, Scope, Source, Workload};
use super::signature::{Definition, Naive};
use crate::ring::Integers;
use crate::runtime::error::Result;

/// The dropped terms are worked out on first need, and only modulo what is asked, so there may
/// be 10¹⁸ of them.
#[derive(Clone)]
pub(crate) struct Shift {
    pub whole: Arc<Definition>,
    pub dropped: BigInt,
    pub far_terms: FarTerms,
}

impl Shift {
    /// A bound on the preperiod of the whole.
    fn preperiod(&self) -> usize {
        self.whole.order() + 1 - self.whole.denominator.len()
    }

    /// The number of dropped terms, if the oracle steps over them.
    fn stepped(&self) -> Option<usize> {
        let count = self.dropped.to_usize()?;
        (count <= MAX_SKIPPED.max(self.preperiod())).then_some(count)
    }
}

impl Source for Shift {
    fn describe(&self) -> String {
        self.whole.describe()
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let whole = self.whole.generating_function(&Integers)?;
        let terms = |first, count| (self.far_terms)(&self.whole, first, count, scope.modulus);
        Ok(match self.dropped.to_usize() {
            // At a high order, the numerator can be far smaller than the terms.
            Some(count) if count <= whole.order() => {
                let rest = whole.after(&Integers, &terms(&BigInt::ZERO, count)?)?;
                Definition::with_numerator(rest.numerator, rest.denominator)
            }
            _ => Definition::with_terms(terms(&self.dropped, whole.degree())?, whole.denominator),
        })
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        match self.stepped() {
            Some(count) => Ok(Box::new(self.whole.naive(scope)?.skip(count))),
            None => self.definition(scope)?.naive(scope),
        }
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        self.whole.workload(scope)
    }

    /// The preperiod stays dropped, so that both run backwards in the same way.
    fn unshifted(&self) -> Option<(Arc<dyn Source>, BigInt)> {
        let near = Self {
            dropped: self.preperiod().into(),
            ..self.clone()
        };
        let distance = &self.dropped - &near.dropped;
        match self.stepped() {
            Some(_) => None,
            None => Some((Arc::new(near), distance)),
        }
    }
}
