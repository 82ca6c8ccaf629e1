//! `--explain`: why an answer is what it is, for a learner.

mod count;
mod page;
mod stones;
mod values;

pub use count::count;
pub use stones::stones;
