//! The largest modulus of a root: estimated, or proven.

mod bounds;
pub(crate) mod growth;
pub(crate) mod radius;
pub(crate) mod term_size;
