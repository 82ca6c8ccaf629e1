//! The integers, in binary and in decimal limbs.

pub(super) mod binary;
pub(super) mod decimal;
mod digits;
pub(super) mod exact;
pub(super) mod kernel;
pub(super) mod kronecker;
pub(super) mod matrix;
pub(super) mod multimodular;
pub(super) mod reciprocal;
