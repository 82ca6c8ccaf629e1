//! Subtraction games and Stone Game IX.

mod bounds;
mod chance;
mod dp_oracle;
mod fibonacci;
mod graph;
mod lines;
mod play;
mod player;
mod rules;
mod stones;
mod transfer_matrix;
mod wins;

pub use graph::Node;
pub use lines::{Line, LineIter, Lines};
pub use play::BestPlay;
pub use player::{Player, Winner};
pub use rules::Game;
pub use stones::{Stones, Turn};
pub use wins::count;
