//! Square matrices, their powers and their recurrences.

pub(crate) mod action;
pub(crate) mod automaton;
mod binomial;
mod bounds;
mod cayley_hamilton;
pub(crate) mod charpoly;
pub(crate) mod dense;
mod elimination;
pub(crate) mod fixed_point;
mod frobenius;
mod growth;
pub(crate) mod inverse;
mod lumping;
pub(crate) mod power;
pub(crate) mod pumping;
pub(crate) mod reduction;
pub(crate) mod representation;
pub(crate) mod rows;
pub(crate) mod sparse;
pub(crate) mod squaring;
mod stepper;
#[cfg(test)]
mod tests;
pub(crate) mod wiedemann;
