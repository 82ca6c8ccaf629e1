//! Questions about a sequence as a whole, and about terms too large to write down.

pub(crate) mod digits;
pub(crate) mod formula;
pub(crate) mod guess;
pub(crate) mod period;
pub(crate) mod reach;
