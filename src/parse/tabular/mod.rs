//! Numbers in rows and columns: streams of indices, lists, first terms and matrices.

pub(super) mod cell;
mod columns;
pub(super) mod entries;
pub(super) mod heading;
pub(super) mod index;
pub(super) mod list;
pub(super) mod matrix;
mod table;
pub(super) mod terms;
