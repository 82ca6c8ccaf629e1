//! Upper bounds, in bits, on what an automaton produces over the integers.
//!
//! The entries of Tᵏ·v are at most ‖|T|ᵏ‖·‖v‖, in the norm of the largest row sum. That is computed
//! in logarithms for the first few k, and is submultiplicative beyond.

use crate::integer::norms::{log2, log2_power_sum};
use crate::matrix::automaton::Automaton;

/// What is added to each logarithm of a sum, to outweigh the rounding of floats.
const ROUNDING: f64 = 1e-6;

pub(super) struct Magnitudes {
    /// On the weights.
    pub entry: f64,
    /// On the sum of the magnitudes of `left`, times that of `right`.
    ends: f64,
    /// On the norms of T⁰, T¹, T², …, never falling.
    norms: Vec<f64>,
    /// On det(1 − xT) and its minors on the unit circle, by Hadamard.
    hadamard: f64,
}

impl Magnitudes {
    /// More `powers` give tighter bounds, and each takes as long as a dozen steps.
    pub fn new(automaton: &Automaton, powers: usize) -> Self {
        let (rows, size) = (&automaton.rows, automaton.size());
        // The logarithm of Σ (|weight|·value)ᵖ over a row.
        let sum = |i: usize, values: &[f64], p: f64| {
            let term = |(j, weight)| match weight {
                1 => p * values[j as usize],
                _ => p * (values[j as usize] + log2(&rows.value(weight))),
            };
            let (mut top, mut scaled) = (f64::MIN, 0.0);
            for term in rows.row(i).map(term) {
                let ratio = libm::exp2(-(term - top).abs());
                scaled = if term > top {
                    scaled * ratio + 1.0
                } else {
                    scaled + ratio
                };
                top = top.max(term);
            }
            top + libm::log2(scaled) + ROUNDING
        };
        let (mut values, mut norms, mut hadamard) = (vec![0.0; size], vec![0.0], 1.0);
        for power in 0..powers.max(1) {
            (size..rows.count()).for_each(|i| values.push(sum(i, &values, 1.0)));
            let next: Vec<f64> = (0..size).map(|i| sum(i, &values, 1.0)).collect();
            for i in (0..size).filter(|_| power == 0) {
                // A row of 1 − xT is at most 1 longer than that of T, and less if T[i][i] = 0.
                let is_hollow = rows.row(i).all(|(j, _)| j as usize != i);
                let (p, length) = match automaton.has_inner_states() {
                    true => (1.0, next[i]),
                    false => (1.0 + f64::from(is_hollow), sum(i, &values, 2.0) / 2.0),
                };
                hadamard += length.max(0.0) + libm::log2(1.0 + libm::exp2(-p * length.abs())) / p;
            }
            norms.push(next.iter().copied().fold(norms[power], f64::max));
            values = next;
        }
        let total = |values| log2_power_sum(values, 1.0).max(0.0);
        Self {
            entry: rows.height() as f64,
            ends: total(&automaton.left) + total(&automaton.right),
            norms,
            hadamard,
        }
    }

    /// On the terms up to `position`, and on the entries of Tⁿ·right and left·Tⁿ as far.
    pub fn term(&self, position: usize) -> f64 {
        let k = self.norms.len() - 1;
        self.ends + (position / k) as f64 * self.norms[k] + self.norms[position % k]
    }

    /// By how many bits the primes must exceed P and Q, of this `order`, to prove that P/Q is the
    /// series S of a matrix of `size` rows, given that it is so modulo each prime.
    ///
    /// With S = P₀/Q₀ by Cramer's rule, it is enough that Q·P₀ − P·Q₀ is too small to be a nonzero
    /// multiple of the primes; or else that the first `size + order` terms of Q·S − P are. If Q
    /// annihilates the same vector modulo each prime, it is enough that this product is too small,
    /// and the first `order` terms: then the `size` counts as 0.
    pub fn margin(&self, size: usize, order: usize) -> f64 {
        let bits = self.term(size + order).min(self.hadamard + self.ends);
        bits + libm::log2(order as f64 + 1.0) + 3.0
    }
}
