//! Questions about a sequence as a whole, and about terms too large to write down.

pub(super) mod digits;
pub(super) mod formula;
pub(super) mod guess;
pub(super) mod period;
