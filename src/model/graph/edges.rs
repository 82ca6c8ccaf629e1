//! A graph as its list of edges.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

use super::labels::Labels;
use crate::integer::rational::{IntoRational, Rational, common_denominator};
use crate::matrix::dense::Matrix;
use crate::ring::cost;
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};

const MAX_EDGES: usize = 10_000_000;

/// A graph with labelled vertices, and edges whose weights are integers or fractions.
///
/// It holds up to 1,000,000 vertices and 10,000,000 edges, in 20 bytes an edge, and is cheap to
/// clone. Loops and repeated edges are allowed. A label is any text, and `1` and `"1"` are the same.
///
/// ```
/// let triangle = grab7::Graph::from_edges([("a", "b"), ("b", "c"), ("c", "a")])?.undirected();
/// assert_eq!(triangle.walks(Some("a"), Some("b"))?.counts()?.term(10)?, 341);
/// assert_eq!(triangle.closed_walks().counts()?.term(3)?, 6);
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Graph {
    pub(super) labels: Arc<Labels>,
    edges: Arc<Edges>,
    is_undirected: bool,
}

#[derive(Clone, Default)]
struct Edges {
    list: Vec<Edge>,
    /// The weights that do not fit an [`Edge`].
    long_weights: Vec<Rational>,
}

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Edge {
    from: u32,
    to: u32,
    /// If the denominator is 0, this is a place in [`Edges::long_weights`].
    numerator: i64,
    denominator: u32,
}

/// Making one.
impl Graph {
    /// A directed graph with no vertices.
    pub fn new() -> Self {
        Self::default()
    }

    /// A directed graph with these `edges`, each of weight 1.
    pub fn from_edges(
        edges: impl IntoIterator<Item = (impl fmt::Display, impl fmt::Display)>,
    ) -> Result<Self> {
        let mut graph = Self::new();
        (edges.into_iter()).try_for_each(|(from, to)| graph.add_edge(from, to))?;
        Ok(graph)
    }

    /// The graph with the vertices 1 to n, and an edge from i to j for each entry. An entry of 0 is
    /// an edge too, which matters only to shortest and longest walks.
    pub fn from_matrix<T: Clone + Into<Rational>>(matrix: &Matrix<T>) -> Result<Self> {
        let mut entries = matrix.entries().iter().map(|x| Some(x.clone().into()));
        Self::from_entries(matrix.size(), &mut entries)
    }

    /// The same graph, with each edge going both ways. A loop still counts once.
    #[must_use]
    pub fn undirected(mut self) -> Self {
        self.is_undirected = true;
        self
    }

    /// Adds a vertex, unless it is there. Only a vertex without edges needs this.
    pub fn add_vertex(&mut self, label: impl fmt::Display) -> Result<()> {
        self.vertex(&label.to_string()).map(drop)
    }

    /// Adds an edge of weight 1, and its ends if they are new.
    pub fn add_edge(&mut self, from: impl fmt::Display, to: impl fmt::Display) -> Result<()> {
        self.add_weighted_edge(from, to, 1)
    }

    /// Adds an edge, and its ends if they are new.
    pub fn add_weighted_edge<M>(
        &mut self,
        from: impl fmt::Display,
        to: impl fmt::Display,
        weight: impl IntoRational<M>,
    ) -> Result<()> {
        let weight = weight.into_rational()?;
        let from = self.vertex(&from.to_string())?;
        let to = self.vertex(&to.to_string())?;
        self.connect(from, to, weight)
    }

    /// The graph with the labels 1 to `count`, whose vertices are 0 to `count` − 1, and no edges.
    pub(crate) fn numbered(count: usize) -> Result<Self> {
        let mut graph = Self::new();
        (1..=count).try_for_each(|label| graph.add_vertex(label))?;
        Ok(graph)
    }

    /// The vertex with this label, which is added if it is new. Vertices count from 0.
    pub(crate) fn vertex(&mut self, label: &str) -> Result<u32> {
        match self.labels.find(label) {
            Some(vertex) => Ok(vertex),
            None => Arc::make_mut(&mut self.labels).push(label),
        }
    }

    /// Adds an edge between two results of [`Graph::vertex`], with a weight in lowest terms.
    pub(crate) fn connect(&mut self, from: u32, to: u32, weight: Rational) -> Result<()> {
        let Edges { list, long_weights } = Arc::make_mut(&mut self.edges);
        let count = list.len();
        if count == MAX_EDGES {
            return Err(Error::limit(format!(
                "the graph has more than {MAX_EDGES} edges, which is the limit"
            )));
        }
        if count == list.capacity() {
            let long = long_weights.len() * 2 * size_of::<Rational>();
            Cost::memory((count.min(MAX_EDGES - count) * size_of::<Edge>() + long) as f64)
                .admit(|| format!("a graph of more than {count} edges"))?;
        }
        let short = weight.numer().to_i64().zip(weight.denom().to_u32());
        let (numerator, denominator) = short.unwrap_or_else(|| {
            long_weights.push(weight);
            (long_weights.len() as i64 - 1, 0)
        });
        list.push(Edge {
            from,
            to,
            numerator,
            denominator,
        });
        Ok(())
    }

    /// The same with an edge for each of the `entries`, row by row, that is not `None`.
    pub(crate) fn from_entries(
        size: usize,
        entries: &mut dyn Iterator<Item = Option<Rational>>,
    ) -> Result<Self> {
        let mut graph = Self::numbered(size)?;
        for (i, entry) in entries.enumerate() {
            if let Some(weight) = entry {
                graph.connect((i / size) as u32, (i % size) as u32, weight)?;
            }
        }
        Ok(graph)
    }
}

/// Its parts.
impl Graph {
    /// The labels of the vertices, in the order in which they were first named.
    pub fn vertices(&self) -> Vec<String> {
        self.labels.to_vec()
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.labels.count()
    }

    /// The number of edges that were added.
    pub fn edge_count(&self) -> usize {
        self.edges.list.len()
    }

    /// The subject of a refusal.
    pub(super) fn describe(&self) -> String {
        let (vertices, edges) = (self.vertex_count(), self.edge_count());
        format!("a graph of {vertices} vertices and {edges} edges")
    }

    /// The *arcs*: each edge, and its reverse too if the graph is undirected.
    fn directed(&self) -> impl Iterator<Item = Edge> {
        self.edges.list.iter().flat_map(|&edge| {
            let (to, from) = (edge.from, edge.to);
            let reverse = (self.is_undirected && from != to).then_some(Edge { from, to, ..edge });
            std::iter::once(edge).chain(reverse)
        })
    }

    /// The start and the end of each arc.
    pub(super) fn arc_ends(&self) -> impl Iterator<Item = (u32, u32)> {
        self.directed().map(|edge| (edge.from, edge.to))
    }

    /// Each arc with its weight.
    pub(crate) fn arcs(&self) -> impl Iterator<Item = (u32, u32, Rational)> {
        self.directed().map(|edge| {
            let weight = match edge.denominator {
                0 => self.edges.long_weights[edge.numerator as usize].clone(),
                denominator => Rational::new_raw(edge.numerator.into(), denominator.into()),
            };
            (edge.from, edge.to, weight)
        })
    }

    /// Each arc with its weight times `scale`, which is a multiple of every denominator.
    pub(super) fn scaled_arcs(&self, scale: &BigInt) -> impl Iterator<Item = (u32, u32, BigInt)> {
        self.arcs().map(move |(from, to, weight)| {
            let (numerator, denominator) = weight.into_raw();
            match denominator == *scale {
                true => (from, to, numerator),
                false => (from, to, scale / denominator * numerator),
            }
        })
    }

    /// The least common denominator of the weights, if the weights times it fit the budget.
    pub(super) fn denominator(&self) -> Result<BigInt> {
        let Edges { list, long_weights } = &*self.edges;
        let short = list.iter().map(|edge| edge.denominator);
        let short: HashSet<u32> = short.filter(|&denominator| denominator > 1).collect();
        let unit = |denominator: u32| Rational::new_raw(BigInt::one(), denominator.into());
        let short = common_denominator(&Vec::from_iter(short.into_iter().map(unit)))?;
        let both = [short, common_denominator(long_weights)?];
        let common = common_denominator(&both.map(|q| Rational::new_raw(BigInt::one(), q)))?;
        if common.bits() > 64 {
            let arcs = (list.len() << u8::from(self.is_undirected)) as f64;
            cost::on_integers(common.bits() as f64, 0.0, 10.0 * arcs, arcs)
                .admit(|| format!("a common denominator of {} weights", list.len()))?;
        }
        Ok(common)
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Graph({})", self.describe())
    }
}
