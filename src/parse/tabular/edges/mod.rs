//! A graph from its list of edges, read a line at a time.

mod columns;
mod contest;
mod reader;
mod row;

pub(crate) use reader::read;
