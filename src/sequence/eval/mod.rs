//! From a question about a sequence to a checked answer. [`route`] chooses the algorithm.

pub(super) mod checked;
pub(super) mod evaluator;
mod exact;
mod matrix_power;
mod modular;
pub(super) mod route;
pub(super) mod sequence;
mod shared;
#[cfg(test)]
mod tests;
pub(super) mod verify;
