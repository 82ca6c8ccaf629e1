//! A model's matrix, for people to read.

use num_traits::Zero;

use crate::integer::rational::Rational;
use crate::matrix::automaton::Automaton;
use crate::matrix::reduction::simplified;
use crate::runtime::error::Result;

/// The most states that are listed.
const SHOWN_STATES: usize = 16;
/// Up to this many states, inner states are multiplied out, after which more may prove equivalent.
const WRITTEN_STATES: usize = 8 * SHOWN_STATES;

/// The matrix T of a model, whose counts are a(n) = left·Tⁿ·right. It is for people to read: of a
/// large one, at present past 16 states, only `size` is filled in.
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

    /// Without the states that no count passes through, and with equivalent ones merged. `name` takes a state's number.
    pub(super) fn of_automaton(whole: &Automaton, name: &dyn Fn(usize) -> String) -> Result<Self> {
        let automaton = simplified(whole, WRITTEN_STATES)?;
        let Automaton {
            rows,
            left,
            right,
            labels,
        } = &automaton;
        let state = |i: usize| {
            (
                name(labels[i] as usize),
                left[i].clone().into(),
                right[i].clone().into(),
            )
        };
        let entries =
            |i| (rows.row(i)).map(move |(j, w)| (i, j as usize, rows.value(w).into_owned().into()));
        let size = automaton.size();
        Ok(Self::new(size, &state, &mut (0..size).flat_map(entries)))
    }
}
