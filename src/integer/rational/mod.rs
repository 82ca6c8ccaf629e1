//! Exact fractions: [`Rational`] to compute with, and [`Fraction`] to print.

mod argument;
mod denominator;
mod fraction;
mod places;
mod scale;
#[cfg(test)]
mod tests;

pub use argument::{IntoRational, Rational};
pub(crate) use argument::{common_denominator, over_common_denominator, rationals};
pub(crate) use denominator::Denominator;
pub use fraction::Fraction;
pub(crate) use fraction::no_residue;
pub(crate) use places::Places;
pub(crate) use scale::Scale;
