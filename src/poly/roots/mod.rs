//! The largest modulus of a root: estimated, or proven.

pub(crate) mod growth;
pub(crate) mod radius;
