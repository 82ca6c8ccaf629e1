//! A term left·Tⁿ·right from a true power of the transfer matrix.
//!
//! With k = ⌊n/2⌋ it is (left·Tᵏ)·(Tⁿ⁻ᵏ·right), so the last squaring is one sum of products.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::sequence::Sequence;
use crate::matrix::dense::Matrix;
use crate::matrix::representation::LinearRepresentation;
use crate::matrix::sparse::{SparseMatrix, SparseVector};
use crate::matrix::{power, squaring};
use crate::ring::{Integers, Ring, Term};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::{limits, memory, progress};
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::source::{Scope, Source};

pub(super) struct MatrixPower<'a> {
    sequence: &'a Sequence,
    scope: Scope<'a>,
    representation: Arc<LinearRepresentation>,
    /// Whether the source has no matrix, so that this one is made from its recurrence.
    is_companion: bool,
}

impl<'a> MatrixPower<'a> {
    pub fn new(sequence: &'a Sequence, modulus: Option<&'a BigUint>) -> Result<Self> {
        let scope = Scope::unbounded(modulus);
        let own = sequence.source.representation(scope)?;
        Ok(Self {
            sequence,
            scope,
            is_companion: own.is_none(),
            representation: own.map_or_else(|| companion(&*sequence.source, scope), Ok)?,
        })
    }

    pub fn cost(&self, position: &BigUint) -> Result<Cost> {
        power::squaring_cost(
            &self.representation.matrix,
            &(position >> 1),
            self.scope.modulus,
        )
    }

    /// Admits the work. A companion matrix shares its coefficients with the fast routes, so it
    /// must first reproduce the oracle's terms, as many as both have states.
    fn admit(&self, position: &BigUint) -> Result<Cost> {
        let (cost, size) = (self.cost(position)?, self.representation.matrix.size());
        cost.admit(|| power::subject(size, &position.clone().into()))?;
        if self.is_companion {
            let (source, scope) = (&self.sequence.source, self.scope);
            let count = size + source.workload(scope)?.values as usize;
            let count = usize::try_from(position + 1u8).map_or(count, |end| end.min(count));
            if (self.representation.naive(scope)?.take(count)).ne(source.naive(scope)?.take(count))
            {
                return Err(Error::mismatch("the linear DP"));
            }
        }
        Ok(cost)
    }

    /// Gives `finish` Tᵏ and the column Tⁿ⁻ᵏ·right.
    fn halfway<R: Ring, T>(
        &self,
        ring: &R,
        position: &BigUint,
        finish: impl FnOnce(Matrix<R::Element>, Vec<R::Element>) -> Result<T>,
    ) -> Result<T> {
        let cost = self.admit(position)?;
        let LinearRepresentation {
            matrix, mut right, ..
        } = self.representation.embed(ring);
        if position.bit(0) {
            right = matrix.apply(ring, &right);
        }
        let work = || {
            let half = squaring::power(ring, &matrix, &(position >> 1))?;
            let column = ring.matrix_product(half.entries(), &right, half.size())?;
            finish(half, column)
        };
        progress::track(cost.seconds, || memory::reusing(Default::default(), work))
    }

    pub fn term<R: Ring>(&self, ring: &R, position: &BigUint) -> Result<R::Element> {
        self.halfway(ring, position, |half, column| {
            let size = half.size();
            let left = self.representation.left.embed(ring).to_dense(ring, size);
            let row = ring.matrix_product(&left, half.entries(), size)?;
            drop(half);
            let form = (0..size).map(|i| Term::new(1, i, size + i)).collect();
            let operands = row.into_iter().chain(column).collect();
            Ok(ring.forms(operands, &[form])?.remove(0))
        })
    }

    /// One power, and then the matrix times a vector for each term.
    pub fn terms<R: Ring>(&self, ring: &R, first: &BigUint) -> Result<Stream<R::Element>> {
        let mut state = self.halfway(ring, first, |half, column| {
            ring.matrix_product(half.entries(), &column, half.size())
        })?;
        let (ring, step) = (ring.clone(), self.representation.embed(ring));
        Ok(Box::new(std::iter::repeat_with(move || {
            let term = step.left.dot(&ring, 0, &state);
            state = step.matrix.apply(&ring, &state);
            Ok(term)
        })))
    }
}

/// The companion matrix of the recurrence as given, whose state is a window of terms.
fn companion(source: &dyn Source, scope: Scope<'_>) -> Result<Arc<LinearRepresentation>> {
    let definition = source.definition(scope)?;
    let size = definition.order().max(1);
    limits::admit_rows(size)?;
    let lags = definition.denominator.iter().enumerate().skip(1).rev();
    let last = SparseVector::from_entries(&Integers, lags.map(|(lag, c)| (size - lag, -c)));
    let shifts = (1..size).map(|column| SparseVector::unit(&Integers, column));
    let rows: Vec<SparseVector<BigInt>> = shifts.chain([last]).collect();
    Ok(Arc::new(LinearRepresentation {
        matrix: SparseMatrix { rows },
        left: SparseVector::unit(&Integers, 0),
        right: definition.naive(scope)?.take(size).collect(),
    }))
}
