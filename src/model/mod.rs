//! Problems as people state them, each turned into a linear representation.

mod explorer;
mod fault;
mod graph;
mod lazy;
mod tiling;
mod transfer_matrix;
mod words;

pub use graph::{BestWalks, Graph, Walks};
pub use tiling::{Shape, Tiling};
pub use transfer_matrix::TransferMatrix;
pub use words::Words;
