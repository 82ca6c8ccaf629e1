//! From bytes to clean lines, and from an error back to the line as it was typed.

pub(super) mod clean;
mod decode;
pub(super) mod excerpt;
pub(super) mod label;
pub(super) mod lines;
pub(super) mod markup;
pub(super) mod slices;
pub(super) mod tally;
pub(super) mod verbatim;
