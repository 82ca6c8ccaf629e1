//! The groups of flags that several commands share, and the reading of their values.
//!
//! A command takes a group with `#[command(flatten)]`. The table of commands adds [`CommonFlags`].

mod answer;
mod common;
mod game;
mod graph;
pub mod input;
mod matrix;
mod model;
pub mod normalize;
mod pairing;
mod sequence;
mod subject;
pub mod terms;
mod units;

pub use answer::AnswerFlags;
pub use common::CommonFlags;
pub use game::{GameFlags, RuleFlags};
pub use sequence::{GameOrSequenceFlags, SequenceFlags};
pub use subject::{Needs, Source};
