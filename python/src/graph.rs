//! Graphs, and the sequences of their walks.

use grab7::Walks;
use grab7::parse::NoEdge;
use pyo3::prelude::*;

use crate::number::{Exact, Int, Value};
use crate::sequence::Sequence;
use crate::text::{Noted, Printable, read};
use crate::work::{Result, run};

/// The labels of the first and of the last vertex; or no pair at all, for closed walks.
type Ends = Option<(Option<String>, Option<String>)>;

#[pyclass(frozen)]
pub struct Graph(grab7::Graph);

impl Graph {
    fn of(graph: grab7::Graph, directed: bool) -> Self {
        Self(if directed { graph } else { graph.undirected() })
    }

    fn between(&self, ends: Ends) -> Result<Walks> {
        Ok(match ends {
            Some((from, to)) => self.0.walks(from.as_deref(), to.as_deref())?,
            None => self.0.closed_walks(),
        })
    }
}

#[pymethods]
impl Graph {
    /// The vertices are labelled from 0 up to `size`.
    #[new]
    fn new(
        py: Python<'_>,
        size: u32,
        edges: Vec<(u32, u32, Exact)>,
        directed: bool,
    ) -> Result<Self> {
        run(py, || {
            let mut graph = grab7::Graph::new();
            (0..size).try_for_each(|vertex| graph.add_vertex(vertex))?;
            for (from, to, weight) in edges {
                graph.add_weighted_edge(from, to, weight.0)?;
            }
            Ok(Self::of(graph, directed))
        })
    }

    #[staticmethod]
    fn parse(
        py: Python<'_>,
        text: &str,
        header: Option<bool>,
        directed: bool,
    ) -> Result<Noted<Self>> {
        read(py, text, |input| {
            Ok(Self::of(input.graph(header)?, directed))
        })
    }

    /// A matrix in which `inf` is no edge, or `-inf` if the walks are not the `shortest`.
    #[staticmethod]
    fn parse_matrix(py: Python<'_>, text: &str, shortest: bool) -> Result<Noted<Self>> {
        let no_edge = match shortest {
            true => NoEdge::Infinity,
            false => NoEdge::NegativeInfinity,
        };
        read(py, text, |input| Ok(Self(input.matrix_graph(no_edge)?)))
    }

    fn labels(&self) -> Vec<String> {
        self.0.vertices()
    }

    fn counts(&self, py: Python<'_>, ends: Ends) -> Result<Sequence> {
        run(py, || {
            Ok(Sequence::new(self.between(ends)?.rational_counts()?))
        })
    }

    fn best(&self, py: Python<'_>, ends: Ends, shortest: bool) -> Result<Sequence> {
        run(py, || {
            let walks = self.between(ends)?;
            Ok(match shortest {
                true => Sequence::best(walks.shortest()?, f64::INFINITY),
                false => Sequence::best(walks.longest()?, f64::NEG_INFINITY),
            })
        })
    }

    fn all_pairs(&self, py: Python<'_>, length: Int, shortest: bool) -> Result<Value> {
        run(py, || {
            let (totals, no_walk) = match shortest {
                true => (self.0.shortest_walks(length)?, f64::INFINITY),
                false => (self.0.longest_walks(length)?, f64::NEG_INFINITY),
            };
            let value = |total: &Option<_>| Printable::of_walk(total.clone(), no_walk).to_value();
            let rows = totals.rows().map(|row| row.iter().map(value).collect());
            Ok(Value::rows(rows.collect::<Result<Vec<Vec<_>>>>()?))
        })
    }
}
