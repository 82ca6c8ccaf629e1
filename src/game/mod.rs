//! Subtraction games and Stone Game IX.

mod oracle;
mod player;
mod rules;
mod transfer;
mod wins;

pub use player::{Player, Winner};
pub use rules::Game;
pub use wins::count;
