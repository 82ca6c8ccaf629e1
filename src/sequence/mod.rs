//! Sequences that obey a linear recurrence with constant coefficients, in five floors.
//!
//! | floor | job |
//! | --- | --- |
//! | [`api`] | the public types and methods |
//! | [`analysis`] | questions about a whole sequence: formula, digits, period, guess |
//! | [`eval`] | the choice of a route to a term, its evaluation and its checks |
//! | [`source`] | the ways to give a sequence, each with its oracle |
//! | [`algorithm`] | the terms of a [`generating_function`], in any ring |
//!
//! A *position* counts from a sequence's first term, which has position 0. An *index* is the
//! user's: the position plus the offset.

pub(crate) mod algorithm;
pub(crate) mod analysis;
pub(crate) mod api;
pub(crate) mod eval;
pub(crate) mod generating_function;
pub(crate) mod source;
#[cfg(test)]
mod tests;

pub use analysis::digits::Digits;
pub use analysis::formula::{Asymptotic, ClosedForm, Formula, Notation};
pub use analysis::period::Period;
pub use api::guess::{Guess, guess, guess_mod};
pub use api::modular::Modular;
pub use api::range::{IndexRange, ModularTerms, Terms};
pub use api::recurrence::Recurrence;
pub use eval::sequence::Method;
pub use eval::verify::Verification;
pub(crate) use source::equations;
