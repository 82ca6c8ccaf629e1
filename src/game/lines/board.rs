//! The numbers of one game, as the search for its lines of play sees them.

use std::fmt::Debug;
use std::ops::Range;

use num_bigint::BigInt;

/// Numbers as *nodes*, which count from the lowest number up to the first one said.
pub(super) trait Board: Debug + Send + Sync {
    /// The node of the first number.
    fn top(&self) -> usize;

    /// The node that the step of rank `choice` leads to, if that step can be taken.
    fn below(&self, node: usize, choice: usize) -> Option<usize>;

    /// The turns in which the lines from `node` reach the target.
    fn endings(&self, node: usize) -> Endings;

    fn number(&self, node: usize) -> BigInt;

    /// The runs of the steps, counted in nodes, if each step spans as many nodes from every node.
    fn runs(&self) -> Option<&[Range<usize>]> {
        None
    }
}

/// The length of a round: the number of players, or 1 if it does not matter who wins.
///
/// A *turn* is a number of moves modulo this. It tells who makes the last move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Round(pub usize);

/// A set of turns, with a bit for each.
pub(super) type Endings = u32;

impl Round {
    /// The turn that is left of `turn` after `moves` more moves.
    pub fn after(self, turn: usize, moves: usize) -> usize {
        (turn + self.0 - moves % self.0) % self.0
    }

    /// The `endings` as seen from `moves` moves earlier: a rotation of the bits.
    pub fn delay(self, endings: Endings, moves: usize) -> Endings {
        let shifted = u64::from(endings) << (moves % self.0);
        ((shifted | shifted >> self.0) & ((1 << self.0) - 1)) as Endings
    }
}
