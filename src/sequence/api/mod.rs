//! The public types. A generic method converts its arguments and calls a plain function, so that
//! the engines are compiled once, in this crate.

pub(super) mod guess;
pub(super) mod modular;
pub(super) mod range;
pub(super) mod recurrence;
mod text;
