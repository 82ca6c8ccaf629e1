//! Sequences and matrices of fractions, which run on the integer engine by scaling.

mod coefficients;
mod digits;
mod exact;
mod modular;
mod places;
mod power;
mod recurrence;
mod residues;
mod scaled;
mod slopes;
#[cfg(test)]
mod tests;
mod unscaled;

pub(crate) use digits::no_digits;
pub use power::Power;
pub use recurrence::RationalRecurrence;
