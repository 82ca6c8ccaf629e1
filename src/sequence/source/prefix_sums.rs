//! The sums s(n) = a(0) + … + a(n − 1) of another source.
//!
//! Continued backwards, s(−n) is minus the sum of the n terms before the first. So the sum over
//! any range is a difference of two terms.
//!
//! With a ratio r, s(n + 1) = r·(s(n) + a(n)). Then s(n)/rⁿ are the sums of a(n)/rⁿ.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use super::interface::{Decomposition, Dilation, Scope, Source, Workload};
use super::signature::{Definition, Naive, Start};
use crate::matrix::representation::LinearRepresentation;
use crate::matrix::sparse::SparseVector;
use crate::poly;
use crate::ring::Integers;
use crate::runtime::error::Result;

/// The source and the ratio.
pub(crate) struct PrefixSums(pub Arc<dyn Source>, pub BigInt);

impl Source for PrefixSums {
    fn describe(&self) -> String {
        format!("the sums of {}", self.0.describe())
    }

    /// The generating function times r·x/(1 − r·x).
    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let terms = self.0.definition(scope)?;
        let denominator = poly::mul(&Integers, &terms.denominator, &[1.into(), -&self.1])?;
        let start = match &terms.start {
            Start::Terms(terms) => {
                let modulus = scope.modulus.filter(|_| !self.1.is_one());
                Start::Terms(self.sums(terms.iter().cloned(), modulus).collect())
            }
            Start::Numerator(top) => Start::Numerator(
                [vec![BigInt::ZERO], poly::scale(&Integers, top, &self.1)].concat(),
            ),
        };
        Ok(Arc::new(Definition { denominator, start }))
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        Ok(Box::new(self.sums(self.0.naive(scope)?, scope.modulus)))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        self.0.workload(scope)
    }

    /// One more state, which adds up the terms.
    fn representation(&self, scope: Scope<'_>) -> Result<Option<Arc<LinearRepresentation>>> {
        Ok(self.0.representation(scope)?.map(|terms| {
            let mut sums = Arc::unwrap_or_clone(terms);
            let size = sums.matrix.size();
            let left = std::mem::replace(&mut sums.left, SparseVector::unit(&Integers, size));
            let row = left.entries().map(|(i, entry)| (i, entry * &self.1));
            let row = row.chain([(size, self.1.clone())]);
            sums.matrix
                .rows
                .push(SparseVector::from_entries(&Integers, row));
            sums.right.push(BigInt::ZERO);
            Arc::new(sums)
        }))
    }

    /// The sums of the periodic part are periodic if a period adds up to 0.
    fn closed_form(&self) -> Option<Decomposition> {
        let mut form = self.0.closed_form().filter(|_| self.1.is_one())?;
        let mut sum = 0;
        for term in &mut form.periodic {
            sum += std::mem::replace(term, sum);
        }
        form.base = Arc::new(Self(form.base, BigInt::one()));
        (sum == 0).then_some(form)
    }

    fn dilation(&self, scope: Scope<'_>) -> Option<Dilation> {
        let terms = self.0.dilation(scope);
        let terms = terms.filter(|terms| !terms.is_filled && self.1.is_one())?;
        Some(Dilation {
            base: Arc::new(Self(terms.base, BigInt::one())),
            is_filled: true,
            ..terms
        })
    }

    /// A source has this estimate only if no term is negative. The last term may be 0 by parity.
    fn least_bits(&self, position: &BigUint) -> Result<f64> {
        let before = |gap: u8| self.0.least_bits(&(position.max(&gap.into()) - gap));
        Ok(before(1)?.max(before(2)?))
    }

    fn full_horizon(&self) -> u64 {
        self.0.full_horizon()
    }
}

impl PrefixSums {
    /// 0, and then the sum after each term.
    fn sums<I: Iterator<Item = BigInt>>(
        &self,
        terms: I,
        modulus: Option<&BigUint>,
    ) -> impl Iterator<Item = BigInt> + use<I> {
        let modulus = modulus.cloned().map(BigInt::from);
        let ratio = Some(self.1.clone()).filter(|ratio| !ratio.is_one());
        let running = terms.scan(BigInt::ZERO, move |sum, term| {
            *sum += term;
            ratio.iter().for_each(|ratio| *sum *= ratio);
            modulus.iter().for_each(|modulus| *sum %= modulus);
            Some(sum.clone())
        });
        std::iter::once(BigInt::ZERO).chain(running)
    }
}
