//! A model's matrix, for people to read.

use num_traits::Zero;

use crate::integer::rational::Rational;

/// The most states that are listed.
pub(super) const SHOWN_STATES: usize = 16;

/// The matrix T of a model, whose counts are a(n) = left·Tⁿ·right. Past 16 states, only `size` is
/// filled in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TransferMatrix {
    /// The number of states.
    pub size: usize,
    /// What each state stands for.
    pub names: Vec<String>,
    /// Entry j of row i is the weight of a step from state i to state j.
    pub rows: Vec<Vec<Rational>>,
    /// The weight of starting in each state.
    pub left: Vec<Rational>,
    /// The weight of ending in each state.
    pub right: Vec<Rational>,
}

impl TransferMatrix {
    /// From the name, left and right of each `state`, and `entries` that add up where they repeat.
    pub(super) fn new(
        size: usize,
        state: &dyn Fn(usize) -> (String, Rational, Rational),
        entries: &mut dyn Iterator<Item = (usize, usize, Rational)>,
    ) -> Self {
        let mut matrix = Self {
            size,
            ..Self::default()
        };
        if size <= SHOWN_STATES {
            (matrix.names, matrix.left, matrix.right) = (0..size).map(state).collect();
            matrix.rows = vec![vec![Rational::zero(); size]; size];
            entries.for_each(|(i, j, value)| matrix.rows[i][j] += value);
        }
        matrix
    }
}
