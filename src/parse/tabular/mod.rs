//! Numbers in rows and columns: streams of indices, lists, first terms and matrices.

pub(super) mod cell;
mod commas;
pub(super) mod entries;
mod fraction;
mod groups;
pub(super) mod heading;
pub(super) mod index;
mod labels;
mod layout;
pub(super) mod list;
pub(super) mod matrix;
pub(super) mod rationals;
mod records;
mod table;
pub(super) mod terms;
pub(super) mod whole_list;
