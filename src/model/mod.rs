//! Problems as people state them, each turned into a linear representation.

mod graph;

#[allow(unused_imports)]
pub use graph::*;
