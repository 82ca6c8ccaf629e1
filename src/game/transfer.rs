//! The transfer matrix of a game.

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

use super::rules::word_steps;
use super::{Game, Winner};
use crate::matrix::dense::Matrix;
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, limits};
use crate::sequence::system::{System, zero_entries};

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
        matrix(self.steps(), self.players().len())
    }
}

/// The wins of `winner` as left·Tⁿ·right, for n up to `horizon`.
pub(super) fn system(game: &Game, winner: Winner, horizon: Option<u64>) -> Result<System> {
    let players = game.players().len();
    let matrix = matrix(game.steps_in_sight(horizon), players)?;
    let counted = match winner {
        Winner::Player(player) => player.seat()..player.seat() + 1,
        Winner::Any => 0..players,
    };
    let indicator = |states: std::ops::Range<usize>| {
        let entries = (0..matrix.size()).map(|state| u8::from(states.contains(&state)).into());
        entries.collect()
    };
    Ok(System {
        left: indicator(counted),
        right: indicator(0..1),
        matrix,
    })
}

fn matrix(steps: &[BigInt], players: usize) -> Result<Matrix> {
    let rows = steps.last().cloned().unwrap_or_else(BigInt::one) * players;
    let Some(size) = rows.to_usize().filter(|&size| size <= limits::MAX_ROWS) else {
        return Err(Error::limit(format!(
            "the transfer matrix has {} rows, the players times the largest step, and the limit \
             is {}; the other methods need no matrix",
            format::integer(&rows),
            limits::MAX_ROWS
        )));
    };
    let mut entries = zero_entries(size)?;
    // The next player says the next number, a step below one that was said before.
    for step in word_steps(steps) {
        for seat in 0..players {
            let (row, column) = ((seat + 1) % players, (step - 1) * players + seat);
            entries[row * size + column] = BigInt::one();
        }
    }
    // Every other state is one that has grown older by a number.
    for row in players..size {
        entries[row * size + row - players] = BigInt::one();
    }
    Ok(Matrix::from_entries(size, entries))
}
