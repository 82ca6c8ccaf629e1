//! Sequences whose recurrence has coefficients that depend on n.

mod guess;
mod modular;

#[allow(unused_imports)]
pub use {guess::*, modular::*};
