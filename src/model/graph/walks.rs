//! The walks in a graph between chosen ends, by their number of edges.
//!
//! For the adjacency matrix A they number left·Aⁿ·right, and the closed ones tr Aⁿ. With a common
//! denominator q of the weights, that is the same for qA, over qⁿ.

use std::cell::LazyCell;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::One;

use super::best::BestWalks;
use super::edges::Graph;
use super::network::{Endpoints, Network};
use crate::integer::rational::Scale;
use crate::matrix::automaton::Automaton;
use crate::matrix::sparse::SparseMatrix;
use crate::model::transfer_matrix::TransferMatrix;
use crate::rational::RationalRecurrence;
use crate::ring::Integers;
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Reason, Result};
use crate::sequence::Recurrence;

/// The walks in a [`Graph`] that start and end as asked. A walk may repeat vertices and edges.
#[derive(Clone, Debug)]
pub struct Walks {
    graph: Graph,
    /// `None` for the closed walks.
    endpoints: Option<Endpoints>,
}

/// Its walks.
impl Graph {
    /// The walks `from` one vertex `to` another, given by their labels. `None` is any vertex.
    pub fn walks(&self, from: Option<&str>, to: Option<&str>) -> Result<Walks> {
        let vertex =
            |label: Option<&str>| label.map(|label| self.labels.require(label)).transpose();
        Ok(Walks {
            graph: self.clone(),
            endpoints: Some([vertex(from)?, vertex(to)?]),
        })
    }

    /// The walks that end where they start, which may be at any vertex.
    pub fn closed_walks(&self) -> Walks {
        Walks {
            graph: self.clone(),
            endpoints: None,
        }
    }
}

impl Walks {
    /// a(n), the number of walks of n edges. A walk counts as the product of its weights, which
    /// must be integers, and repeated edges add up.
    pub fn counts(&self) -> Result<Recurrence> {
        let denominator = self.graph.denominator()?;
        if !denominator.is_one() {
            let message = "the graph has a weight that is no integer, so its counts are fractions";
            return Err(Error::no_answer(message).because(Reason::Fractions));
        }
        self.scaled_counts(&denominator)
    }

    /// [`Walks::counts`] for weights that may be fractions, such as probabilities.
    ///
    /// ```
    /// let mut chain = grab7::Graph::new();
    /// chain.add_weighted_edge("play", "play", (5, 6))?;
    /// chain.add_weighted_edge("play", "six", (1, 6))?;
    /// let first_six = chain.walks(Some("play"), Some("six"))?.rational_counts()?;
    /// assert_eq!(first_six.term(3)?.to_string(), "25/216");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn rational_counts(&self) -> Result<RationalRecurrence> {
        let ratio = self.graph.denominator()?;
        let counts = self.scaled_counts(&ratio)?;
        Ok(RationalRecurrence::from_scaled(
            counts,
            Scale::of_ratio(ratio),
        ))
    }

    /// The least total weight of a walk of each length.
    pub fn shortest(&self) -> Result<BestWalks> {
        Network::new(&self.graph, self.endpoints, false).map(BestWalks::new)
    }

    /// The greatest total weight of a walk of each length.
    pub fn longest(&self) -> Result<BestWalks> {
        Network::new(&self.graph, self.endpoints, true).map(BestWalks::new)
    }

    /// The adjacency matrix, with the labels as the names of its states. For closed walks, which
    /// its trace counts, `left` and `right` are empty.
    pub fn transfer_matrix(&self) -> TransferMatrix {
        let (labels, ends) = (
            LazyCell::new(|| self.graph.vertices()),
            self.endpoints.unwrap_or_default(),
        );
        let state = |vertex: usize| {
            let [left, right] = ends.map(|end| indicator(end, vertex).into());
            (labels[vertex].clone(), left, right)
        };
        let mut arcs =
            (self.graph.arcs()).map(|(from, to, weight)| (from as usize, to as usize, weight));
        let mut matrix = TransferMatrix::new(self.graph.vertex_count(), &state, &mut arcs);
        if self.endpoints.is_none() {
            (matrix.left, matrix.right) = Default::default();
        }
        matrix
    }

    fn scaled_counts(&self, scale: &BigInt) -> Result<Recurrence> {
        let (size, mut arcs) = (self.graph.vertex_count(), self.graph.scaled_arcs(scale));
        let Some(endpoints) = self.endpoints else {
            let bytes = 80.0 * self.graph.arc_ends().count() as f64 + 128.0 * size as f64;
            Cost::memory(bytes).admit(|| self.graph.describe())?;
            return Ok(Recurrence::from_trace(SparseMatrix::from_triples(
                &Integers, size, &mut arcs,
            )));
        };
        let [left, right] = endpoints.map(|end| (0..size).map(|v| indicator(end, v)).collect());
        let automaton = Automaton::from_triples(size, arcs, left, right)?;
        Ok(Recurrence::from_source(Arc::new(automaton)))
    }
}

/// 1 if a walk may have this `vertex` as that `end`, and else 0.
fn indicator(end: Option<u32>, vertex: usize) -> BigInt {
    end.is_none_or(|end| end as usize == vertex).into()
}
