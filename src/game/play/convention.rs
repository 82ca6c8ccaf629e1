//! The two ways to end an impartial game.

/// What becomes of the player who cannot move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Convention {
    /// That player loses.
    Normal,
    /// That player wins.
    Misere,
}
