//! Sequences that are given by equations or by a generating function.

mod copies;
pub(super) mod equations;
pub(super) mod generating_function;
mod latex;
mod laurent;
mod series;
mod surroundings;
