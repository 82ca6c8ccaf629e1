//! Numbers in rows and columns: streams of indices, lists, first terms, matrices and graphs.

mod call;
pub(super) mod cell;
mod commas;
pub(super) mod edges;
pub(super) mod entries;
mod fraction;
mod groups;
pub(super) mod heading;
pub(super) mod index;
mod labels;
mod layout;
pub(super) mod list;
pub(super) mod market;
pub(super) mod matrix;
mod oeis;
pub(super) mod rationals;
mod records;
mod table;
pub(super) mod terms;
mod weights;
pub(super) mod whole_list;
