//! Strings that match some regular expressions and avoid others.

mod alphabet;
mod api;
mod pattern;
mod product;
#[cfg(test)]
mod tests;

pub use api::Words;
