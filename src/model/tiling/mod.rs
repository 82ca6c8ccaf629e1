//! Tilings of a strip by polyominoes.

mod api;
mod board;
mod profile;
mod shape;
#[cfg(test)]
mod tests;

pub use api::Tiling;
pub use shape::Shape;
