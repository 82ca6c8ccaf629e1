//! Square matrices, their powers and their recurrences.

mod bounds;
mod cayley_hamilton;
pub(crate) mod charpoly;
pub(crate) mod dense;
mod inverse;
mod krylov;
pub(crate) mod power;
pub(crate) mod representation;
pub(crate) mod sparse;
pub(crate) mod squaring;
#[cfg(test)]
mod tests;
pub(crate) mod wiedemann;
