//! The entry points: where text comes from, and what it should hold.

mod reader;
mod sequences;
mod values;

pub use reader::Input;
