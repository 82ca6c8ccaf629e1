//! The integers modulo m.

pub(super) mod dispatch;
pub(super) mod montgomery;
pub(super) mod multiword;
pub(super) mod reducer;
pub(super) mod residues;
pub(super) mod slices;
pub(super) mod wide;
pub(super) mod witness;
pub(super) mod word;
mod words;
