//! The library's results as text: answers, explanations and drawings.

mod answers;
pub mod explain;
pub mod format;
pub mod graph;

pub use answers::{Answers, DigitsForm, Form};
