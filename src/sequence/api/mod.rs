//! The public types. A generic method converts its arguments and calls a plain function, so that
//! the engines are compiled once, in this crate.

mod closure;
pub(crate) mod guess;
pub(crate) mod modular;
pub(crate) mod range;
pub(crate) mod recurrence;
pub(crate) mod text;
