//! [`Method::Matrix`](super::Method): a true power of the transfer matrix.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::engine::Engine;
use super::oracle;
use super::power::power_cost;
use super::stream::Stream;
use super::system::System;
use crate::matrix::dense::Matrix;
use crate::matrix::power;
use crate::matrix::sparse::SparseVector;
use crate::ring::{Ring, Term};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::{format, limits, memory, progress};

/// A system, and the ring to power it in.
pub(super) struct Transfer<R: Ring> {
    ring: R,
    modulus: Option<BigUint>,
    system: Arc<System>,
}

impl<R: Ring> Transfer<R> {
    pub fn new(engine: &impl Engine<Ring = R>) -> Result<Self> {
        let system = match engine.sequence().source().system(engine.scope())? {
            Some(system) => system,
            None => Arc::new(companion(engine)?),
        };
        Ok(Self {
            ring: engine.ring().clone(),
            modulus: engine.modulus().cloned(),
            system,
        })
    }

    /// What the power at half of `position` costs, which is all that a term needs.
    pub fn cost(&self, position: &BigUint) -> Result<Cost> {
        power_cost(&self.system.matrix, &(position >> 1), self.modulus.as_ref())
    }

    /// Gives `finish` Tᵏ and the column Tⁿ⁻ᵏ·right, for k = ⌊n/2⌋.
    fn meet<T>(
        &self,
        position: &BigUint,
        finish: impl FnOnce(Matrix<R::Element>, Vec<R::Element>) -> Result<T>,
    ) -> Result<T> {
        let (ring, System { matrix, right, .. }) = (&self.ring, &*self.system);
        let (size, cost) = (matrix.size(), self.cost(position)?);
        cost.admit(|| {
            format!(
                "a matrix of {size} rows to the power {}",
                format::integer(&position.clone().into())
            )
        })?;
        let (matrix, mut column) = (matrix.map(|entry| ring.embed(entry)), ring.embed_all(right));
        if position.bit(0) {
            column = ring.matrix_product(matrix.entries(), &column, size)?;
        }
        let work = || {
            let half = power::by_squaring(ring, &matrix, &(position >> 1))?;
            let column = ring.matrix_product(half.entries(), &column, size)?;
            finish(half, column)
        };
        progress::track(cost.seconds, || memory::reusing(Default::default(), work))
    }

    /// Of the last squaring, only the one combination of entries that is asked for is computed.
    pub fn term(&self, position: &BigUint) -> Result<R::Element> {
        let (ring, size) = (&self.ring, self.system.matrix.size());
        self.meet(position, |half, column| {
            let row =
                ring.matrix_product(&ring.embed_all(&self.system.left), half.entries(), size)?;
            drop(half);
            let form = (0..size).map(|i| Term::new(1, i, size + i)).collect();
            Ok(ring
                .forms(row.into_iter().chain(column).collect(), &[form])?
                .remove(0))
        })
    }

    /// One power, and then the matrix times a vector for each term.
    pub fn stream(self, first: &BigUint) -> Result<Stream<R::Element>> {
        let size = self.system.matrix.size();
        let mut state = self.meet(first, |half, column| {
            self.ring.matrix_product(half.entries(), &column, size)
        })?;
        let Self { ring, system, .. } = self;
        let sparse = |row: &[BigInt]| SparseVector::new(&ring, ring.embed_all(row));
        let (left, rows): (_, Vec<_>) = (
            sparse(&system.left),
            system.matrix.rows().map(sparse).collect(),
        );
        Ok(Box::new(std::iter::repeat_with(move || {
            let apply = |row: &SparseVector<_>| row.dot(&ring, 0, &state);
            let term = apply(&left);
            state = rows.iter().map(apply).collect();
            Ok(term)
        })))
    }
}

/// The companion matrix of the recurrence as given, whose state is a window of terms.
fn companion(engine: &impl Engine) -> Result<System> {
    let definition = engine.sequence().source().definition(engine.scope())?;
    let size = definition.order().max(1);
    limits::admit_rows(size)?;
    let mut entries = vec![BigInt::ZERO; size * size];
    (1..size).for_each(|row| entries[(row - 1) * size + row] = 1.into());
    for (entry, coefficient) in entries.iter_mut().rev().zip(&definition.denominator[1..]) {
        *entry = -coefficient;
    }
    let mut left = vec![BigInt::ZERO; size];
    left[0] = 1.into();
    let right = oracle::walk(definition, engine.modulus())
        .take(size)
        .collect();
    Ok(System {
        matrix: Matrix::from_entries(size, entries),
        left,
        right,
    })
}
