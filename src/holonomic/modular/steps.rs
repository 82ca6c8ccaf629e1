//! Single steps by a matrix of polynomials, whose values come from finite differences.
//!
//! With Δf(k) = f(k + 1) − f(k), a polynomial of degree d moves to the next k in d additions, and
//! to any k as f(k) = Σ C(k, i)·Δⁱf(0) (Newton 1687). Neither divides, so any modulus will do.

use num_bigint::{BigInt, BigUint};

use super::plan::StepShape;
use crate::holonomic::chain::Step;
use crate::ring::Residues;
use crate::runtime::error::Result;

/// A vector or a matrix, column by column, over a denominator.
#[derive(Clone)]
pub(super) struct ResidueMatrix<E> {
    pub entries: Vec<E>,
    pub denominator: E,
}

impl<E: Clone> ResidueMatrix<E> {
    pub fn identity<R: Residues<Element = E>>(ring: &R, size: usize) -> Self {
        let mut entries = vec![ring.zero(); size * size];
        (entries.iter_mut().step_by(size + 1)).for_each(|entry| *entry = ring.one());
        let denominator = ring.one();
        Self {
            entries,
            denominator,
        }
    }

    /// This square matrix times `other`.
    pub fn times<R: Residues<Element = E>>(&self, ring: &R, other: &Self) -> Result<Self> {
        let size = self.entries.len().isqrt();
        Ok(Self {
            entries: ring.matrix_product(&other.entries, &self.entries, size)?,
            denominator: ring.mul(&self.denominator, &other.denominator),
        })
    }
}

/// The step at some k, which [`ResidueStepper::step`] takes and moves on from.
#[derive(Clone)]
pub(super) struct ResidueStepper<R: Residues> {
    pub ring: R,
    /// The end of each row among the entries, and the column of each entry.
    ends: Vec<usize>,
    columns: Vec<usize>,
    /// The entries and then the denominator, followed by their differences of each order.
    differences: Vec<R::Element>,
    spare: Vec<R::Element>,
}

impl<R: Residues> ResidueStepper<R> {
    pub fn new(ring: &R, step: &Step) -> Self {
        let entries = step.entries.iter().map(|entry| &entry.polynomial);
        let polynomials = entries.chain([&step.denominator]);
        let polynomials = Vec::from_iter(polynomials.map(|p| ring.embed_all(p)));
        let mut values = Vec::new();
        for k in 0..=StepShape::of(step).degree {
            let k = ring.small(k as i64);
            values.extend(polynomials.iter().map(|polynomial| {
                polynomial.iter().rev().fold(ring.zero(), |high, low| {
                    let mut sum = ring.mul(&high, &k);
                    ring.add_assign(&mut sum, low);
                    sum
                })
            }));
        }
        let end = |row| step.entries.partition_point(|entry| entry.row <= row);
        let columns = step.entries.iter().map(|entry| entry.column).collect();
        Self::from_values(ring, (0..step.size).map(end).collect(), columns, values)
    }

    /// The step of least degree that starts with these `matrices`.
    pub fn through(ring: &R, size: usize, matrices: &[ResidueMatrix<R::Element>]) -> Self {
        let mut values = Vec::new();
        for matrix in matrices {
            for row in 0..size {
                values.extend(matrix.entries[row..].iter().step_by(size).cloned());
            }
            values.push(matrix.denominator.clone());
        }
        let ends = (1..=size).map(|row| row * size).collect();
        let columns = (0..size * size).map(|entry| entry % size).collect();
        Self::from_values(ring, ends, columns, values)
    }

    fn from_values(
        ring: &R,
        ends: Vec<usize>,
        columns: Vec<usize>,
        mut values: Vec<R::Element>,
    ) -> Self {
        let width = columns.len() + 1;
        for start in (width..values.len()).step_by(width) {
            for i in (start..values.len()).rev() {
                let (lower, higher) = values.split_at_mut(i);
                ring.sub_assign(&mut higher[0], &lower[i - width]);
            }
        }
        Self {
            ring: ring.clone(),
            ends,
            columns,
            differences: values,
            spare: Vec::new(),
        }
    }

    pub fn shape(&self) -> StepShape {
        let width = self.columns.len() + 1;
        let denominator = self.differences[width - 1..].iter().step_by(width);
        StepShape {
            size: self.ends.len(),
            entries: self.columns.len(),
            degree: self.differences.len() / width - 1,
            divides: denominator.skip(1).any(|c| !self.ring.is_zero(c)),
        }
    }

    /// Applies the step to `state`, and moves to the next.
    pub fn step(&mut self, state: &mut ResidueMatrix<R::Element>) {
        let (ring, size, width) = (&self.ring, self.ends.len(), self.columns.len() + 1);
        let (values, mut column) = (&mut self.differences[..], &state.entries[..]);
        self.spare.clear();
        while !column.is_empty() {
            let mut start = 0;
            for &end in &self.ends {
                let old = self.columns[start..end].iter().map(|&at| &column[at]);
                self.spare
                    .push(ring.dot(values[start..end].iter().zip(old)));
                start = end;
            }
            column = &column[size..];
        }
        std::mem::swap(&mut state.entries, &mut self.spare);
        state.denominator = ring.mul(&state.denominator, &values[width - 1]);
        for i in width..values.len() {
            let (lower, higher) = values.split_at_mut(i);
            ring.add_assign(&mut lower[i - width], &higher[0]);
        }
    }

    /// Moves on by `count` steps without taking them.
    pub fn skip(&mut self, count: &BigUint) {
        let (ring, width) = (&self.ring, self.columns.len() + 1);
        let (count, mut binomial) = (BigInt::from(count.clone()), BigInt::from(1));
        let old = self.differences.clone();
        for (order, higher) in (1u64..).zip((width..old.len()).step_by(width)) {
            binomial = binomial * (&count - (order - 1)) / order;
            let factor = ring.embed(&binomial);
            for (sum, difference) in self.differences.iter_mut().zip(&old[higher..]) {
                ring.add_product(sum, &factor, difference);
            }
        }
    }

    /// The step as a dense matrix, after which it moves to the next.
    pub fn next_matrix(&mut self) -> ResidueMatrix<R::Element> {
        let mut matrix = ResidueMatrix::identity(&self.ring, self.ends.len());
        self.step(&mut matrix);
        matrix
    }
}
