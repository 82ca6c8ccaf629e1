//! The recurrence of left·Tⁿ·right in one ring, from the Krylov vectors Tⁿ·right.
//!
//! For r rows, at most 2r terms determine it, and each takes one product of T with a vector.

use super::representation::LinearRepresentation;
use super::sparse::{is_wide, map_rows};
use crate::poly;
use crate::poly::Polynomial;
use crate::ring::Ring;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::progress;

/// The terms that are taken before the first look for a recurrence.
const FIRST_LOOK: usize = 12;
/// A recurrence that this many more terms confirm is worth an attempt to prove it.
const SPARE_TERMS: usize = 4;
/// A dense matrix of this many rows of words is first raised to the power [`STRIDE`]: a product of
/// matrices runs on the kernel, and one with a vector waits for memory.
pub(super) const STRIDED_ROWS: usize = 96;
const STRIDE: usize = 8;
/// What a product of matrices holds for each entry: both operands, the result, and their slices.
const BYTES_PER_SQUARED_ENTRY: f64 = 64.0;

pub(super) struct Krylov<'a, R: Ring> {
    pub ring: &'a R,
    pub sequence: &'a LinearRepresentation<R::Element>,
}

/// What a search ends with.
pub(super) struct Found<R: Ring> {
    pub terms: Polynomial<R>,
    /// A denominator of order + 1 coefficients that holds for all terms, if one was proven.
    pub denominator: Option<Polynomial<R>>,
    /// Whether the vectors Tⁿ·right are known to obey it too.
    pub holds_for_states: bool,
}

impl<R: Ring> Krylov<'_, R> {
    /// T·`state`.
    fn apply(&self, state: &[R::Element]) -> Result<Polynomial<R>> {
        progress::checkpoint()?;
        if state.iter().all(|entry| self.ring.is_zero(entry)) {
            return Ok(state.to_vec());
        }
        Ok(self.sequence.matrix.apply(self.ring, state))
    }

    /// Lengthens `terms` to `count`. `state` belongs to the last term, or to the first if there
    /// are none yet.
    fn extend(
        &self,
        terms: &mut Polynomial<R>,
        state: &mut Polynomial<R>,
        count: usize,
    ) -> Result<()> {
        while terms.len() < count {
            if !terms.is_empty() {
                *state = self.apply(state)?;
            }
            terms.push(self.sequence.left.dot(self.ring, 0, state));
            if self.strides_pay(count - terms.len()) {
                self.stride(terms, state, (count - terms.len()) / STRIDE)?;
            }
        }
        Ok(())
    }

    fn strides_pay(&self, steps: usize) -> bool {
        let size = self.sequence.matrix.size();
        let bytes = BYTES_PER_SQUARED_ENTRY * (size * size) as f64;
        (STRIDED_ROWS..=steps).contains(&size)
            && !is_wide::<R::Element>()
            && 3 * self.sequence.matrix.weight() > 2 * size * size
            && Cost::memory(bytes).fits()
    }

    /// Takes [`STRIDE`] terms at once, `count` times: the products of the vectors left·Tⁱ with one state.
    fn stride(
        &self,
        terms: &mut Polynomial<R>,
        state: &mut Polynomial<R>,
        count: usize,
    ) -> Result<()> {
        let (ring, size) = (self.ring, self.sequence.matrix.size());
        let mut power = self.sequence.matrix.to_dense(ring).into_entries();
        let left = self.sequence.left.to_dense(ring, size);
        let mut lefts = ring.matrix_product(&left, &power, size)?;
        for _ in 0..STRIDE.ilog2() {
            lefts.extend(ring.matrix_product(&lefts, &power, size)?);
            power = ring.matrix_product(&power, &power, size)?;
        }
        let rows: Vec<&[R::Element]> = lefts.chunks(size).chain(power.chunks(size)).collect();
        for _ in 0..count {
            progress::checkpoint()?;
            let mut products = map_rows(&rows, size * size, |row| ring.long_dot(row, state));
            *state = products.split_off(STRIDE);
            terms.extend(products);
        }
        Ok(())
    }

    /// The first `count` terms.
    pub fn terms(&self, count: usize) -> Result<Polynomial<R>> {
        let mut terms = Vec::new();
        self.extend(&mut terms, &mut self.sequence.right.clone(), count)?;
        Ok(terms)
    }

    /// Whether the vectors Tⁿ·right obey the recurrence, by Horner's rule. Then so do the terms.
    pub fn states_obey(&self, denominator: &[R::Element]) -> Result<bool> {
        let mut sum = vec![self.ring.zero(); self.sequence.matrix.size()];
        for c in denominator {
            sum = self.apply(&sum)?;
            poly::add_assign(
                self.ring,
                &mut sum,
                &poly::scale(self.ring, &self.sequence.right, c),
            );
        }
        Ok(sum.iter().all(|entry| self.ring.is_zero(entry)))
    }

    /// Takes terms until their `minimal` recurrence is proven, or until there are `limit`.
    /// `admit` is asked before the count of terms is raised.
    pub fn search(
        &self,
        limit: usize,
        minimal: impl Fn(&R, &[R::Element]) -> Result<Polynomial<R>>,
        admit: impl Fn(usize) -> Result<()>,
    ) -> Result<Found<R>> {
        let size = self.sequence.matrix.size();
        let (mut terms, mut state) = (Vec::new(), self.sequence.right.clone());
        let mut count = FIRST_LOOK.min(2 * size);
        loop {
            admit(count.min(limit))?;
            self.extend(&mut terms, &mut state, count.min(limit))?;
            if count >= limit {
                return Ok(Found {
                    terms,
                    denominator: None,
                    holds_for_states: false,
                });
            }
            let denominator = minimal(self.ring, &terms)?;
            let order = denominator.len() - 1;
            // The error of the recurrence is a sequence of the same matrix. By Cayley–Hamilton
            // it is zero if its first `size` terms are.
            let enough = size + order;
            let likely = count >= 2 * order + SPARE_TERMS;
            let holds_for_states =
                likely && count + order < enough && self.states_obey(&denominator)?;
            if count >= enough || holds_for_states {
                return Ok(Found {
                    terms,
                    denominator: Some(denominator),
                    holds_for_states,
                });
            }
            count = match likely {
                true => enough,
                false if 16 * count <= size => 4 * count,
                false => (2 * size).max(count + 1),
            };
        }
    }
}
