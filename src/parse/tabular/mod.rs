//! Numbers in rows and columns: streams of indices, lists, first terms and matrices.

pub(super) mod cell;
pub(super) mod entries;
mod groups;
pub(super) mod heading;
pub(super) mod index;
mod labels;
mod layout;
pub(super) mod list;
pub(super) mod matrix;
mod records;
mod table;
pub(super) mod terms;
