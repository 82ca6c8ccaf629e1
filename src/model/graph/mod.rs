//! Walks in a graph: how many there are, and the shortest and the longest.

mod edges;
mod labels;

pub use edges::Graph;
