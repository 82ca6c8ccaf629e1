//! Sequences whose recurrence has coefficients that depend on n.
#![allow(dead_code)]

mod api;
mod chain;
mod exact;
mod guess;
mod linear_factors;
mod modular;
mod naive;
mod rule;
mod system;

pub use api::Holonomic;
#[allow(unused_imports)]
pub(crate) use rule::{Link, Rule};
#[allow(unused_imports)]
pub use {guess::*, modular::*};
