//! Sequences whose recurrence has coefficients that depend on n.
#![allow(dead_code)]

mod api;
mod chain;
mod checked;
mod exact;
mod guess;
mod linear_factors;
mod modular;
mod naive;
mod rule;
mod system;
mod witness;

pub use api::Holonomic;
#[allow(unused_imports)]
pub use guess::*;
#[allow(unused_imports)]
pub(crate) use {
    linear_factors::roots_from,
    rule::{Link, Rule, evaluate, shifted},
};
