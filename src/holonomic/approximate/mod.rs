//! What a few leading digits settle: the length and the ends of a term, its decimal places, and the
//! first index at which it reaches a bound. Each answer is proven, by balls or by the exact value.

mod enclosure;
mod reach;
mod reader;

pub(super) use reach::first_position;
pub(super) use reader::{Reader, SharedReader};
