//! Sequences and matrices of fractions, which run on the integer engine by scaling.

mod power;

#[allow(unused_imports)]
pub use power::*;
