//! Stone Game IX: the rule that decides it, a line of best play, and a search as the oracle.
//!
//! Only a stone's residue modulo 3 matters. Say A opens with residue r, 1 or 2, and call the other
//! one r′. From then on a safe stone is a 0, or the next of the *chain* r, r′, r, r′, …. Nobody
//! gives up while there is one, so the number of safe moves does not depend on their order, and
//! the opening decides the game.

mod line;
mod pile;
mod search;

pub use line::Turn;
pub use pile::Stones;
