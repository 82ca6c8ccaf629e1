//! Square matrices, their powers and their recurrences.

mod binomial;
mod bounds;
mod cayley_hamilton;
pub(crate) mod charpoly;
pub(crate) mod dense;
mod elimination;
mod frobenius;
mod growth;
mod inverse;
mod krylov;
pub(crate) mod power;
pub(crate) mod representation;
pub(crate) mod sparse;
pub(crate) mod squaring;
#[cfg(test)]
mod tests;
pub(crate) mod wiedemann;
