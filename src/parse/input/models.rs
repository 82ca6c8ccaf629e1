//! The methods that read graphs and patterns.

use num_traits::Zero;

use super::reader::Input;
use crate::integer::rational::Rational;
use crate::model::Graph;
use crate::parse::tabular::cell::Domain;
use crate::parse::tabular::{edges, market, matrix};
use crate::parse::text::verbatim;
use crate::runtime::error::Result;

/// The entry by which a matrix says that there is no edge, for [`Input::matrix_graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NoEdge {
    /// 0, where walks are counted.
    Zero,
    /// `inf`, for shortest walks.
    Infinity,
    /// `-inf`, for longest walks.
    NegativeInfinity,
}

/// Graphs and patterns.
impl Input<'_> {
    /// A directed graph from rows `u v` or `u v weight`, or from a Matrix Market file.
    ///
    /// The first row may name the columns, or be a contest's `n m`. If it could be an edge as well,
    /// it is refused, unless `header` says whether it is a header. A symmetric Matrix Market file
    /// gives an undirected graph.
    ///
    /// ```
    /// use grab7::parse::Input;
    ///
    /// let roads = Input::from("from,to,weight\nBern,Zürich,2\nZürich,Chur,0.5").graph(None)?;
    /// assert_eq!(roads.vertices(), ["Bern", "Zürich", "Chur"]);
    /// assert!(Input::from("3 1\n1 2").graph(None).is_err());
    /// assert_eq!(Input::from("3 1\n1 2").graph(Some(true))?.edge_count(), 1);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn graph(&mut self, header: Option<bool>) -> Result<Graph> {
        match self.is_matrix_market()? {
            true => market::graph(
                &mut self.lines,
                Domain::Fractions,
                |_| true,
                &mut self.notes,
            ),
            false => edges::read(&mut self.lines, header, &mut self.notes),
        }
    }

    /// A [matrix](Input::rational_matrix) as the graph with the vertices 1 to n. Each entry is an
    /// edge, except `no_edge` and those that Matrix Market leaves out. Such a file may have as many
    /// rows as a graph has vertices.
    ///
    /// ```
    /// use grab7::parse::{Input, NoEdge};
    ///
    /// let graph = Input::from("inf,5;0,inf").matrix_graph(NoEdge::Infinity)?;
    /// assert_eq!(graph.edge_count(), 2);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn matrix_graph(&mut self, no_edge: NoEdge) -> Result<Graph> {
        let is_finite = |weight: &Rational| !weight.denom().is_zero();
        let (domain, is_edge): (_, fn(&Rational) -> bool) = match no_edge {
            NoEdge::Zero => (Domain::Fractions, |weight| !weight.is_zero()),
            NoEdge::Infinity => (Domain::WithInfinity, is_finite),
            NoEdge::NegativeInfinity => (Domain::WithNegativeInfinity, is_finite),
        };
        if self.is_matrix_market()? {
            return market::graph(&mut self.lines, domain, is_edge, &mut self.notes);
        }
        let matrix = matrix::read(self.lines.rest()?, domain, &mut self.notes)?;
        let entries = matrix.entries.into_iter();
        Graph::from_entries(matrix.size, &mut entries.map(|x| Some(x).filter(is_edge)))
    }

    /// Each line that is not blank, just as it stands: a regular expression or a picture has no
    /// comments or titles, and each character counts. A text without one is refused.
    ///
    /// ```
    /// let patterns = grab7::parse::Input::from("#+\r\n\r\nx²\r\n").patterns()?;
    /// assert_eq!(patterns, ["#+", "x²"]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn patterns(&mut self) -> Result<Vec<String>> {
        verbatim::read(&mut self.lines, &mut self.notes)
    }
}
