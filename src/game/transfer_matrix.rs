//! The transfer matrix of a game: 4×4 for Grab 7.

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

use super::rules::word_steps;
use super::{Game, Winner};
use crate::matrix::dense::Matrix;
use crate::matrix::representation::LinearRepresentation;
use crate::matrix::sparse::{SparseMatrix, SparseVector};
use crate::ring::Integers;
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, limits};

impl Game {
    /// The transfer matrix, which moves the counts one number further down.
    ///
    /// With P players and largest step s it has P·s rows, at most 2,000. State `lag`·P + i, counted
    /// from 0, holds the ways in which the i-th player says the number n − `lag` below the start.
    /// So the first column of the n-th power begins with each player's wins at M = target + n.
    /// Time and memory are linear in the number of entries.
    ///
    /// ```
    /// // The states are a(n), b(n), a(n−1) and b(n−1).
    /// let matrix = grab7::Game::default().matrix()?;
    /// assert_eq!(matrix.to_string(), "0 1 0 1\n1 0 1 0\n1 0 0 0\n0 1 0 0");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn matrix(&self) -> Result<Matrix> {
        let matrix = matrix(self.steps(), self.players().len())?;
        let size = matrix.size();
        Cost::memory((size * size * size_of::<BigInt>()) as f64)
            .admit(|| format!("a transfer matrix of {size} rows"))?;
        Ok(matrix.to_dense(&Integers))
    }
}

/// The wins of `winner` as left·Tⁿ·right, for n up to `horizon`.
pub(super) fn representation(
    game: &Game,
    winner: Winner,
    horizon: Option<u64>,
) -> Result<LinearRepresentation> {
    let players = game.players().len();
    let matrix = matrix(game.steps_in_sight(horizon), players)?;
    let counted = match winner {
        Winner::Player(player) => player.seat()..player.seat() + 1,
        Winner::Any => 0..players,
    };
    let mut right = vec![BigInt::ZERO; matrix.size()];
    right[0] = BigInt::one();
    let left = SparseVector::from_entries(&Integers, counted.map(|state| (state, BigInt::one())));
    Ok(LinearRepresentation {
        matrix,
        left,
        right,
    })
}

fn matrix(steps: &[BigInt], players: usize) -> Result<SparseMatrix<BigInt>> {
    let rows = steps.last().cloned().unwrap_or_else(BigInt::one) * players;
    let Some(size) = rows.to_usize().filter(|&size| size <= limits::MAX_ROWS) else {
        return Err(Error::limit(format!(
            "the transfer matrix has {} rows, the players times the largest step, and the limit \
             is {}; the other methods need no matrix",
            format::integer(&rows),
            limits::MAX_ROWS
        )));
    };
    // A player says the next number a step below one that the player before has said.
    let said = |seat: usize| {
        let before = (seat + players - 1) % players;
        let states = word_steps(steps)
            .into_iter()
            .map(|step| (step - 1) * players + before);
        SparseVector::from_entries(&Integers, states.map(|state| (state, BigInt::one())))
    };
    // Every other state is one whose lag has grown by 1.
    let aged = (0..size - players).map(|state| SparseVector::unit(&Integers, state));
    let rows = (0..players).map(said).chain(aged).collect();
    Ok(SparseMatrix { rows })
}
