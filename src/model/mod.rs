//! Problems as people state them, each turned into a linear representation.

mod graph;
mod transfer_matrix;

#[allow(unused_imports)]
pub use graph::*;
pub use transfer_matrix::TransferMatrix;
