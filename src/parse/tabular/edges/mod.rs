//! A graph from its list of edges, read a line at a time.

mod columns;
mod contest;
mod lookalikes;
mod pairs;
mod reader;
mod row;
mod weighted;

pub(crate) use reader::read;
