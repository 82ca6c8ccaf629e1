//! Where text goes: answers to stdout or `-o FILE`, and notes and progress to stderr.

mod atomic_file;
mod buffer;
mod destination;
mod extent;
mod json;
mod number;
mod signals;
pub mod stderr;

pub use buffer::Output;
pub use number::{Counter, Number};
