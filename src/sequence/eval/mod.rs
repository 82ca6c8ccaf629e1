//! From a question about a sequence to a checked answer. [`route`] chooses the algorithm.

pub(crate) mod checked;
pub(crate) mod evaluator;
mod exact;
mod matrix_power;
mod modular;
pub(crate) mod route;
pub(crate) mod sequence;
mod shared;
#[cfg(test)]
mod tests;
pub(crate) mod verify;
