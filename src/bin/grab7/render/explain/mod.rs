//! `--explain`: why an answer is what it is, for a learner.

mod count;
mod figures;
mod page;
mod stones;

pub use count::count;
pub use stones::stones;
