//! Powers of a matrix of fractions, their sums, and their products with vectors.

mod builder;
mod exact;
mod places;
mod problem;
#[cfg(test)]
mod tests;

pub use builder::Power;
