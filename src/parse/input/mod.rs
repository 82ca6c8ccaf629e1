//! The entry points: where text comes from, and what it should hold.

mod models;
mod reader;
mod sequences;
mod values;

pub use models::NoEdge;
pub use reader::Input;
