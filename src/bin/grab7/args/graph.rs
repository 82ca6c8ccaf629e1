//! The flags that count walks: in a graph, or in the graph of a matrix.

use clap::Args;
use grab7::parse::Input;
use grab7::{Graph, Reason, Walks};

use super::input::Argument;
use super::pairing::Flag;
use crate::failure::{Failure, Result};

const HEADING: &str = "Sequence, by the walks of n edges in a graph";

#[derive(Args)]
pub struct GraphFlags {
    /// Edges `u v` or `u v weight`, such as "a b; b c; c a" or @FILE
    #[arg(long, value_name = "EDGES", help_heading = HEADING)]
    graph: Option<Argument>,

    /// Let each edge go both ways
    #[arg(long, help_heading = HEADING)]
    undirected: bool,

    /// The first line says how many vertices and edges there are
    #[arg(long, help_heading = HEADING, conflicts_with = "no_header")]
    header: bool,

    /// The first line is an edge
    #[arg(long, help_heading = HEADING)]
    no_header: bool,

    /// The vertex, or row of --matrix, where walks start [default: any]
    #[arg(long, value_name = "V", help_heading = HEADING)]
    pub(super) from: Option<String>,

    /// The vertex, or column of --matrix, where walks end [default: any]
    #[arg(long, value_name = "V", help_heading = HEADING)]
    pub(super) to: Option<String>,

    /// Count closed walks: the trace of T^n
    #[arg(long, help_heading = HEADING, conflicts_with_all = ["from", "to"])]
    pub(super) trace: bool,
}

impl GraphFlags {
    pub(super) fn flags(&self) -> [Flag; 7] {
        const GRAPH: &[&str] = &["--graph"];
        const EITHER: &[&str] = &["--graph", "--matrix"];
        [
            Flag::new("--graph", self.graph.is_some(), GRAPH),
            Flag::new("--undirected", self.undirected, GRAPH),
            Flag::new("--header", self.header, GRAPH),
            Flag::new("--no-header", self.no_header, GRAPH),
            Flag::new("--from", self.from.is_some(), EITHER),
            Flag::new("--to", self.to.is_some(), EITHER),
            Flag::new("--trace", self.trace, EITHER),
        ]
    }

    /// The walks in `--graph`, if that is given.
    pub(super) fn walks(&self) -> Result<Option<Walks>> {
        let Some(edges) = &self.graph else {
            return Ok(None);
        };
        let header = (self.header || self.no_header).then_some(self.header);
        let mut graph =
            (edges.read("--graph", |input| Input::graph(input, header))).map_err(|failure| {
                failure.hint_for(Reason::HeaderOrEdge, "give --header or --no-header")
            })?;
        if self.undirected {
            graph = graph.undirected();
        }
        let ends = [&self.from, &self.to].map(|end| end.as_deref().map(str::trim));
        self.between(&graph, ends).map(Some)
    }

    /// The closed walks of `graph` under `--trace`, and else those between these vertices.
    pub(super) fn between(&self, graph: &Graph, [from, to]: [Option<&str>; 2]) -> Result<Walks> {
        match self.trace {
            true => Ok(graph.closed_walks()),
            false => graph.walks(from, to).map_err(Failure::from),
        }
    }
}
