//! A weighted automaton: the linear representation a(n) = left·Tⁿ·right in a form that holds
//! millions of edges.
//!
//! A step may pass through *inner* states, which take no time, as a tiling does on its way from one
//! column to the next. T\[s\]\[t\] is then the sum over the paths from s to t through inner states
//! alone. Such a network can have far fewer edges than T has entries.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use super::representation::LinearRepresentation;
use super::rows::Rows;
use super::sparse::{SparseMatrix, SparseVector};
use crate::ring::Integers;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::{limits, progress};

/// The place of a state that is left out.
pub(super) const DROPPED: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Automaton {
    /// The edges from the states of T, and then from the inner states. Those lead only to states
    /// with lower numbers.
    pub rows: Rows,
    pub left: Vec<BigInt>,
    pub right: Vec<BigInt>,
    /// For each state of T, a number that stays with it when others are dropped or merged.
    pub labels: Vec<u32>,
}

impl Automaton {
    /// Each state's label is its number.
    pub fn new(rows: Rows, left: Vec<BigInt>, right: Vec<BigInt>) -> Self {
        let labels = (0..right.len() as u32).collect();
        Self {
            rows,
            left,
            right,
            labels,
        }
    }

    /// From the row, column and value of each entry of T, in any order. Repeated entries add up.
    pub fn from_triples(
        size: usize,
        triples: impl Iterator<Item = (u32, u32, BigInt)>,
        left: Vec<BigInt>,
        right: Vec<BigInt>,
    ) -> Result<Self> {
        let (mut table, mut entries) = (Rows::new(), Vec::new());
        let at_least = triples.size_hint().0;
        for (row, column, value) in triples.filter(|triple| !triple.2.is_zero()) {
            if entries.len() == entries.capacity() {
                let room = at_least.max(2 * entries.len() + 1);
                Cost::memory(20.0 * room as f64).admit(|| format!("a matrix of {size} rows"))?;
                entries.reserve_exact(room - entries.len());
            }
            entries.push((row, (column, table.weight(value))));
        }
        let rows = table.with_entries(size, entries.iter().copied());
        Ok(Self::new(rows, left, right))
    }

    pub fn from_representation(given: &LinearRepresentation) -> Self {
        let (mut rows, mut edges) = (Rows::new(), Vec::new());
        for row in &given.matrix.rows {
            edges.extend((row.entries()).map(|(j, value)| (j as u32, rows.weight(value.clone()))));
            rows.push(&mut edges);
        }
        let left = given.left.to_dense(&Integers, rows.count());
        Self::new(rows, left, given.right.clone())
    }

    /// With T written out. It must be within the limit on rows.
    pub fn to_representation(&self) -> Result<LinearRepresentation> {
        limits::admit_rows(self.size())?;
        let rows = self.inlined(&|_, _| true)?.rows;
        let row = |i| {
            let entries = rows.row(i);
            let entries = entries.map(|(j, weight)| (j as usize, rows.value(weight).into_owned()));
            SparseVector::from_entries(&Integers, entries)
        };
        Ok(LinearRepresentation {
            matrix: SparseMatrix {
                rows: (0..self.size()).map(row).collect(),
            },
            left: SparseVector::new(&Integers, self.left.iter().cloned()),
            right: self.right.clone(),
        })
    }

    /// The rows of T.
    pub fn size(&self) -> usize {
        self.right.len()
    }

    pub fn has_inner_states(&self) -> bool {
        self.rows.count() > self.size()
    }

    /// The edges into each state, with the states renumbered by `place`.
    pub(super) fn incoming(&self, place: impl Fn(u32) -> u32 + Copy) -> Rows {
        let reversed = |from: usize| {
            let edges = self.rows.row(from);
            edges.map(move |(to, weight)| (place(to), (place(from as u32), weight)))
        };
        let count = self.rows.count();
        self.rows.with_entries(count, (0..count).flat_map(reversed))
    }

    /// The same sequence as right·(Tᵀ)ⁿ·left.
    pub(super) fn transposed(&self) -> Self {
        let (size, count) = (self.size() as u32, self.rows.count() as u32);
        let rows = self.incoming(|i| if i < size { i } else { size + (count - 1 - i) });
        Self::new(rows, self.right.clone(), self.left.clone())
    }

    /// The states that are `kept`, in that order, where each state i has become `places[i]`.
    pub(super) fn quotient(&self, kept: &[u32], places: &[u32]) -> Self {
        self.with_rows(&self.rows, 0, kept, places)
    }

    /// [`Self::quotient`] with other edges: those of state i are in row i + `shift`, cyclically.
    fn with_rows(&self, given: &Rows, shift: usize, kept: &[u32], places: &[u32]) -> Self {
        let (mut rows, mut edges) = (given.sibling(), Vec::new());
        for &i in kept {
            let row = given.row((i as usize + shift) % given.count());
            let row = row.map(|(to, weight)| (places[to as usize], weight));
            edges.extend(row.filter(|edge| edge.0 != DROPPED));
            rows.push(&mut edges);
        }
        let states = &kept[..kept.partition_point(|&i| (i as usize) < self.size())];
        let mut left = vec![BigInt::ZERO; states.len()];
        for (value, &place) in self.left.iter().zip(places) {
            if place != DROPPED {
                left[place as usize] += value;
            }
        }
        Self {
            rows,
            left,
            right: Vec::from_iter(states.iter().map(|&i| self.right[i as usize].clone())),
            labels: Vec::from_iter(states.iter().map(|&i| self.labels[i as usize])),
        }
    }

    /// Only the states that are `kept`, in that order.
    pub fn selected(&self, kept: &[u32]) -> Self {
        self.quotient(kept, &places(kept, self.rows.count()))
    }

    /// Bypasses each inner state that is `chosen`, by its number and the weights of its edges.
    pub(super) fn inlined(&self, chosen: &dyn Fn(usize, &[i32]) -> bool) -> Result<Self> {
        let (size, count) = (self.size(), self.rows.count());
        let (mut rows, mut edges) = (self.rows.sibling(), Vec::new());
        let (mut is_gone, mut admitted) = (vec![false; count], 0);
        for i in (size..count).chain(0..size) {
            for (to, weight) in self.rows.row(i) {
                if !is_gone[to as usize] {
                    edges.push((to, weight));
                    continue;
                }
                for k in rows.span(to as usize - size) {
                    edges.push((rows.columns[k], rows.product(weight, rows.weights[k])));
                }
            }
            rows.push(&mut edges);
            is_gone[i] = i >= size && chosen(i, &rows.weights[rows.span(i - size)]);
            if rows.bytes() > admitted {
                admitted = 2 * rows.bytes();
                Cost::memory(admitted as f64).admit(|| format!("a matrix of {size} rows"))?;
                progress::checkpoint()?;
            }
        }
        let kept = Vec::from_iter((0..count as u32).filter(|&i| !is_gone[i as usize]));
        Ok(self.with_rows(&rows, count - size, &kept, &places(&kept, count)))
    }

    /// The oracle: each state's sum for each term, on plain num-bigint arithmetic.
    pub fn step_naively(
        self: Arc<Self>,
        modulus: Option<&BigUint>,
    ) -> impl Iterator<Item = BigInt> + use<> {
        let (modulus, mut values) = (modulus.cloned().map(BigInt::from), self.right.clone());
        let reduced = move |sum: BigInt| modulus.as_ref().map(|m| sum.mod_floor(m)).unwrap_or(sum);
        std::iter::repeat_with(move || {
            let sum = |i: usize, values: &[BigInt]| {
                let edges = self.rows.row(i);
                reduced(
                    edges
                        .map(|(j, w)| &*self.rows.value(w) * &values[j as usize])
                        .sum(),
                )
            };
            let term = reduced(self.left.iter().zip(&values).map(|(a, b)| a * b).sum());
            for i in self.size()..self.rows.count() {
                values.push(sum(i, &values));
            }
            values = (0..self.size()).map(|i| sum(i, &values)).collect();
            term
        })
    }
}

/// For each of `count` states, its place among those that are `kept`.
fn places(kept: &[u32], count: usize) -> Vec<u32> {
    let mut places = vec![DROPPED; count];
    for (place, &i) in (0..).zip(kept) {
        places[i as usize] = place;
    }
    places
}
