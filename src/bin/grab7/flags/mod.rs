//! The groups of flags that several commands share. A command takes a group with
//! `#[command(flatten)]`; [`Common`] is added to each by the table of commands.

mod answer;
mod common;
mod game;
mod sequence;
mod units;

pub use answer::AnswerFlags;
pub use common::Common;
pub use game::{GameFlags, RuleFlags};
pub use sequence::{GameOrSequenceFlags, SequenceFlags, Spelling};
