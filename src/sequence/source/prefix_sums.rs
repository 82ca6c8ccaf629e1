//! The sums s(n) = a(0) + … + a(n − 1) of another source.
//!
//! Continued backwards, s(−n) is minus the sum of the n terms before the first. So the sum over
//! any range is a difference of two terms.

use std::sync::Arc;

use num_bigint::BigInt;

use super::interface::{Decomposition, Dilation, Scope, Source, Workload};
use super::signature::{Definition, Naive, Start};
use crate::matrix::representation::LinearRepresentation;
use crate::matrix::sparse::SparseVector;
use crate::poly;
use crate::ring::Integers;
use crate::runtime::error::Result;

pub(crate) struct PrefixSums(pub Arc<dyn Source>);

impl Source for PrefixSums {
    fn describe(&self) -> String {
        format!("the sums of {}", self.0.describe())
    }

    /// The generating function times x/(1 − x).
    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let terms = self.0.definition(scope)?;
        let denominator = poly::mul(&Integers, &terms.denominator, &[1.into(), (-1).into()])?;
        let start = match &terms.start {
            Start::Terms(terms) => Start::Terms(sums(terms.iter().cloned(), None).collect()),
            Start::Numerator(top) => Start::Numerator([&[BigInt::ZERO], &top[..]].concat()),
        };
        Ok(Arc::new(Definition { denominator, start }))
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        let modulus = scope.modulus.cloned().map(BigInt::from);
        Ok(Box::new(sums(self.0.naive(scope)?, modulus)))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        self.0.workload(scope)
    }

    /// One more state, which adds up the terms.
    fn representation(&self, scope: Scope<'_>) -> Result<Option<Arc<LinearRepresentation>>> {
        Ok(self.0.representation(scope)?.map(|terms| {
            let mut sums = Arc::unwrap_or_clone(terms);
            let size = sums.matrix.size();
            let mut row = std::mem::replace(&mut sums.left, SparseVector::unit(&Integers, size));
            row.push(&Integers, size, &1.into());
            sums.matrix.rows.push(row);
            sums.right.push(BigInt::ZERO);
            Arc::new(sums)
        }))
    }

    /// The sums of the periodic part are periodic if a period adds up to 0.
    fn closed_form(&self) -> Option<Decomposition> {
        let mut form = self.0.closed_form()?;
        let mut sum = 0;
        for term in &mut form.periodic {
            sum += std::mem::replace(term, sum);
        }
        form.base = Arc::new(Self(form.base));
        (sum == 0).then_some(form)
    }

    fn dilation(&self, scope: Scope<'_>) -> Option<Dilation> {
        let terms = self.0.dilation(scope).filter(|terms| !terms.is_filled)?;
        Some(Dilation {
            base: Arc::new(Self(terms.base)),
            is_filled: true,
            ..terms
        })
    }

    fn full_horizon(&self) -> u64 {
        self.0.full_horizon()
    }
}

/// 0, and then the sum after each term.
fn sums(
    terms: impl Iterator<Item = BigInt>,
    modulus: Option<BigInt>,
) -> impl Iterator<Item = BigInt> {
    let running = terms.scan(BigInt::ZERO, move |sum, term| {
        *sum += term;
        modulus.iter().for_each(|modulus| *sum %= modulus);
        Some(sum.clone())
    });
    std::iter::once(BigInt::ZERO).chain(running)
}
