//! Square matrices, their powers and their recurrences.

pub(crate) mod bounds;
pub(crate) mod charpoly;
pub(crate) mod dense;
pub(crate) mod inverse;
pub(crate) mod power;
pub(crate) mod sparse;
