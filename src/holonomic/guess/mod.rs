//! Recurrences from their first terms, with fractions and with coefficients that depend on n.
//!
//! A fit is Σ pᵢ(n)·a(n − i) = 0 for i up to the *order*, with polynomials pᵢ up to a *degree*.
//! [`search`] finds its order and degree modulo one prime, by [`interpolation`]. Then [`lifting`]
//! finds its integers modulo more primes, and confirms them exactly.

mod constant;
mod equations;
mod interpolation;
mod lifting;
mod search;
#[cfg(test)]
mod tests;
mod varying;

pub use constant::RationalGuess;
pub use varying::HolonomicGuess;
