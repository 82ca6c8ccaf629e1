//! The closed form of Grab 7 itself.
//!
//! The lines of play over a distance n number F(n + 1). A wins 1, −1 or 0 more of them than B, as
//! n is 0, 1 or 2 modulo 3. So each wins half of F(n + 1) plus or minus that.

use std::sync::Arc;

use num_bigint::BigInt;

use super::player::{Player, Winner};
use super::rules::Game;
use crate::sequence::source::{Decomposition, Definition};

/// The wins of `winner`, if two players take steps of 1 and 2.
pub(super) fn closed_form(game: &Game, winner: Winner) -> Option<Decomposition> {
    let (periodic, divisor) = match winner {
        Winner::Any => (vec![0], 1),
        Winner::Player(Player::A) => (vec![1, -1, 0], 2),
        Winner::Player(_) => (vec![-1, 1, 0], 2),
    };
    let is_grab7 = game.players().len() == 2 && game.steps() == [1.into(), 2.into()];
    let lines = Definition::with_numerator(vec![1.into()], [1, -1, -1].map(BigInt::from).into());
    is_grab7.then(|| Decomposition {
        base: Arc::new(lines),
        periodic,
        divisor,
    })
}
