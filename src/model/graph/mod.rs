//! Walks in a graph: how many there are, and the shortest and the longest.

mod best;
mod edges;
mod labels;
mod naive;
mod network;
mod relaxation;
#[cfg(test)]
mod tests;
mod walks;

pub use best::BestWalks;
pub use edges::Graph;
pub use walks::Walks;
