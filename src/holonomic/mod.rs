//! Sequences whose recurrence has coefficients that depend on n.
//!
//! | file | job |
//! | --- | --- |
//! | [`rule`], [`naive`] | the equations as written, and their oracle |
//! | [`system`], [`chain`] | the same as a product of matrices of polynomials |
//! | [`exact`], [`witness`], [`checked`] | exact values, and their checks |
//! | [`modular`] | residues |
//! | [`approximate`] | digits, decimal places, and the index that reaches a bound |
//! | [`guess`] | a recurrence from its terms |

mod api;
mod approximate;
mod chain;
mod checked;
mod exact;
mod guess;
mod linear_factors;
mod modular;
mod naive;
mod rule;
mod system;
#[cfg(test)]
mod tests;
mod witness;

pub use api::Holonomic;
pub use guess::{HolonomicGuess, RationalGuess};
pub(crate) use linear_factors::roots_from;
pub(crate) use rule::{Link, Rule};
