//! The library's results as text: answers, explanations and drawings.

mod answers;
pub mod explain;
pub mod format;
pub mod graph;
mod walks;

pub use answers::{Answers, DigitsForm, Form};
pub use walks::WalkAnswers;
