//! A sequence without its first terms.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::definition::{Definition, Start};
use super::source::{Scope, Source, Walk};
use super::{Recurrence, oracle};
use crate::poly::sparse::SparsePolynomial;
use crate::ring::Integers;
use crate::runtime::error::Result;

/// The oracle steps over at most this many dropped terms. Past that it starts from the jump.
const MAX_STEPPED: usize = 1 << 10;

/// The dropped terms are worked out on first need, and only modulo what is asked, so there may
/// be 10¹⁸ of them.
#[derive(Debug)]
struct Tail {
    whole: Recurrence,
    dropped: BigInt,
}

impl Recurrence {
    /// This sequence, whose offset is 0, without `count` ≥ 0 terms. The offset stays 0.
    pub(crate) fn without_first(self, count: BigInt) -> Self {
        if count.is_zero() {
            return self;
        }
        Self::from_source(Tail {
            whole: self,
            dropped: count,
        })
    }
}

impl Tail {
    fn terms(&self, first: &BigInt, count: usize, scope: Scope<'_>) -> Result<Vec<BigInt>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let range = first.clone()..=first + count - 1;
        let Some(modulus) = scope.modulus else {
            let terms = self.whole.terms(range)?;
            return terms.map(|term| Ok(term?.to_bigint())).collect();
        };
        let terms = self.whole.modulo(modulus.clone())?.terms(range)?;
        terms.map(|term| term.map(BigInt::from)).collect()
    }
}

impl Source for Tail {
    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let whole = self
            .whole
            .source()
            .definition(Scope::default())?
            .fraction(&Integers)?;
        let start = match self
            .dropped
            .to_usize()
            .filter(|&count| count <= whole.order())
        {
            // N/D = head + x^count·N'/D. At a high order, N' can be far smaller than the terms.
            Some(count) => {
                let sparse = |dense: Vec<BigInt>| {
                    dense.into_iter().enumerate().collect::<SparsePolynomial>()
                };
                let head = sparse(self.terms(&BigInt::ZERO, count, scope)?);
                let removed = head.times(&sparse(whole.denominator.clone()))?.negative();
                Start::Numerator(
                    sparse(whole.numerator)
                        .plus(removed)
                        .lowered(count)
                        .to_dense()?,
                )
            }
            None => Start::Terms(self.terms(&self.dropped, whole.denominator.len() - 1, scope)?),
        };
        let denominator = whole.denominator;
        Ok(Arc::new(Definition { denominator, start }))
    }

    fn walk(&self, scope: Scope<'_>) -> Result<Walk> {
        let Some(count) = self
            .dropped
            .to_usize()
            .filter(|&count| count <= MAX_STEPPED)
        else {
            return Ok(oracle::walk(self.definition(scope)?, scope.modulus));
        };
        let scope = Scope {
            horizon: None,
            ..scope
        };
        Ok(Box::new(self.whole.source().walk(scope)?.skip(count)))
    }
}
