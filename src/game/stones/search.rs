//! A memoised search of the game tree, which knows only the rules of play: the oracle.

use std::collections::HashMap;

use num_traits::ToPrimitive;

use super::Stones;
use crate::integer::norms::float;
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, progress};

/// The search is a check on the rule, and is kept to what takes seconds.
const MAX_POSITIONS: f64 = 1e7;
/// A position's share of the memo and of the stack.
const BYTES_PER_POSITION: f64 = 48.0;
const SECONDS_PER_POSITION: f64 = 800.0 * WORD_OP;
const POSITIONS_PER_CHECKPOINT: usize = 1 << 12;

impl Stones {
    /// [`Stones::winning_moves`], found by a memoised search that knows nothing of the rule.
    ///
    /// Time and memory are linear in the 4·(c₀ + 1)·(min(c₁, c₂) + 1) positions that play can
    /// reach, for the counts c. More than 10,000,000 are refused.
    ///
    /// ```
    /// let stones = grab7::Stones::from_counts([3, 4, 1])?;
    /// assert_eq!(stones.winning_moves_by_search()?, [1]);
    /// assert!(grab7::Stones::from_counts([u64::MAX; 3])?.winning_moves_by_search().is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn winning_moves_by_search(&self) -> Result<Vec<u8>> {
        let counts = self.counts.each_ref();
        let [zeros, ones, twos] = counts.map(float);
        // Two openings, a place in the chain, and a number of zeros taken.
        let positions = 2.0 * (2.0 * ones.min(twos) + 2.0) * (zeros + 1.0);
        let what = || format!("a search of {} positions", format::roughly(positions));
        if positions > MAX_POSITIONS {
            let limit = format::roughly(MAX_POSITIONS);
            return Err(Error::limit(format!(
                "{} is past the limit of {limit}",
                what()
            )));
        }
        let cost = Cost {
            bytes: positions * BYTES_PER_POSITION,
            seconds: positions * SECONDS_PER_POSITION,
        };
        cost.admit(what)?;
        // No game takes as many stones as there are positions, so a larger count is as good.
        let left = counts.map(|count| count.to_u32().unwrap_or(u32::MAX));
        Search(HashMap::with_capacity(positions as usize)).winning_moves(left)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    left: [u32; 3],
    /// The sum of the stones taken, modulo 3.
    sum: u8,
    a_moves: bool,
}

impl Position {
    /// The position after a stone of this `residue`, if there is one and it does not lose at once.
    fn after(mut self, residue: u8) -> Option<Self> {
        let left = &mut self.left[usize::from(residue)];
        *left = left.checked_sub(1)?;
        self.sum = (self.sum + residue) % 3;
        self.a_moves = !self.a_moves;
        (self.sum != 0).then_some(self)
    }
}

/// Whether the player to move wins, for each position that was solved.
#[derive(Default)]
pub(super) struct Search(HashMap<Position, bool>);

impl Search {
    pub fn winning_moves(&mut self, left: [u32; 3]) -> Result<Vec<u8>> {
        let start = Position {
            left,
            sum: 0,
            a_moves: true,
        };
        let mut moves = Vec::new();
        for residue in 0..3 {
            if let Some(next) = start.after(residue)
                && !self.mover_wins(next)?
            {
                moves.push(residue);
            }
        }
        Ok(moves)
    }

    /// Depth first, on a stack of its own, because a game can be millions of moves long.
    fn mover_wins(&mut self, root: Position) -> Result<bool> {
        let mut stack = vec![root];
        'open: while let Some(&position) = stack.last() {
            // If the stones have run out, B has won.
            let mut wins = position.left == [0; 3] && !position.a_moves;
            for next in (0..3).filter_map(|residue| position.after(residue)) {
                let Some(opponent_wins) = self.0.get(&next) else {
                    stack.push(next);
                    continue 'open;
                };
                wins |= !opponent_wins;
            }
            self.0.insert(position, wins);
            stack.pop();
            if self.0.len().is_multiple_of(POSITIONS_PER_CHECKPOINT) {
                progress::checkpoint()?;
            }
        }
        Ok(self.0[&root])
    }
}
