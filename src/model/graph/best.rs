//! The shortest or the longest walks of exactly n edges.

use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::edges::Graph;
use super::naive::{self, Jump};
use super::network::{Network, with_totals};
use super::relaxation;
use crate::integer::convert::IntoInteger;
use crate::integer::rational::Fraction;
use crate::matrix::dense::Matrix;
use crate::matrix::squaring;
use crate::ring::cost;
use crate::ring::min_plus::{MinPlus, Total};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, progress};
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::api::range::{Ends, Indexed};
use crate::sequence::eval::evaluator::only;
use crate::sequence::eval::verify::{AFFORDABLE_SECONDS, Log};
use crate::sequence::{IndexRange, Method, Terms, Verification};

/// The least, or the greatest, total weight of a walk of exactly n edges, for each n.
///
/// Weights add along a walk, and of repeated edges the best counts. A term is `None` if there is
/// no walk of that length. Totals may have any size.
///
/// ```
/// let mut graph = grab7::Graph::new();
/// for (from, to, weight) in [(1, 2, 5), (2, 3, 4), (3, 1, 1), (3, 2, 2)] {
///     graph.add_weighted_edge(from, to, weight)?;
/// }
/// let shortest = graph.walks(Some("1"), Some("3"))?.shortest()?;
/// assert_eq!(shortest.term(8)?.unwrap().to_string(), "27");
/// assert_eq!(shortest.term(3)?, None);
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone)]
pub struct BestWalks {
    network: Arc<Network>,
    method: Method,
    log: Option<Log>,
}

impl BestWalks {
    pub(super) fn new(network: Network) -> Self {
        Self {
            network: Arc::new(network),
            method: Method::Auto,
            log: None,
        }
    }

    /// The same terms, computed by `method`. There is no [`Method::ClosedForm`].
    #[must_use]
    pub fn with_method(mut self, method: Method) -> Self {
        self.method = method;
        self
    }

    /// The same terms, each also computed by an independent route on plain integers. A mismatch is
    /// an [`ErrorKind::CheckFailed`](crate::ErrorKind).
    #[must_use]
    pub fn with_verification(mut self) -> Self {
        self.log = Some(Log::default());
        self
    }

    /// The routes that have confirmed answers since [`BestWalks::with_verification`], each once.
    pub fn verifications(&self) -> Vec<Verification> {
        self.log.as_ref().map(Log::entries).unwrap_or_default()
    }

    /// The best total at `index`.
    ///
    /// It takes one pass over the edges for each edge of the walk, until the totals turn periodic;
    /// or O(r³·log n) for r vertices, if that is less.
    pub fn term<M>(&self, index: impl IntoInteger<M>) -> Result<Option<Fraction>> {
        let length = edge_count(index.into_integer())?;
        only(self.totals(&length, &length)?)
    }

    /// The best totals at the indices of `range`, lazily: each after the first takes one pass over
    /// the edges.
    pub fn terms<M>(&self, range: impl IndexRange<M>) -> Result<Terms<Option<Fraction>>> {
        self.range(range.ends())
    }

    fn range(&self, range: Ends) -> Result<Terms<Option<Fraction>>> {
        range.terms(self, &|range| self.totals(range.first(), range.last()))
    }

    fn totals(&self, first: &BigInt, last: &BigInt) -> Result<Stream<Option<Fraction>>> {
        let (network, lengths) = (
            Arc::clone(&self.network),
            [first, last].map(BigInt::magnitude),
        );
        let fast = |method| {
            with_totals!(network.total_bits(lengths[1]), |T| {
                relaxation::totals::<T>(&network, lengths, method)
            })
        };
        let (mut totals, is_squared) = match self.method {
            Method::Dp => (naive::totals(&network, lengths, Jump::Steps)?, false),
            Method::ClosedForm => {
                return Err(Error::bad_input(
                    "shortest and longest walks have no closed form; use another method",
                ));
            }
            method => fast(method)?,
        };
        if let Some(log) = self.log.clone() {
            let [steps, squares] =
                [Jump::Steps, Jump::Squares].map(|jump| jump.cost(&network, lengths[0]).seconds);
            let jump = match () {
                _ if steps <= AFFORDABLE_SECONDS => Jump::Steps,
                _ if !is_squared && squares > AFFORDABLE_SECONDS => Jump::Period,
                _ if steps <= squares => Jump::Steps,
                _ => Jump::Squares,
            };
            let (route, expected) = match self.method {
                Method::Dp => ("the fast route", fast(Method::Auto)?.0),
                _ => (jump.describe(), naive::totals(&network, lengths, jump)?),
            };
            totals = verified(totals, expected, route, log);
        }
        let unscaled = move |total: Option<BigInt>| total.map(|total| network.unscaled(total));
        Ok(Box::new(totals.map(move |total| total.map(&unscaled))))
    }
}

pub(super) fn verified(
    totals: Stream<Option<BigInt>>,
    expected: Stream<Option<BigInt>>,
    route: &'static str,
    log: Log,
) -> Stream<Option<BigInt>> {
    Box::new(totals.zip(expected).map(move |(total, expected)| {
        let total = total?;
        if total != expected? {
            return Err(Error::mismatch(route));
        }
        log.record(route, "exactly");
        Ok(total)
    }))
}

impl Indexed for BestWalks {
    fn offset(&self) -> &BigInt {
        const { &BigInt::ZERO }
    }

    fn position(&self, index: &BigInt) -> Result<BigInt> {
        edge_count(index.clone())
    }
}

fn edge_count(length: BigInt) -> Result<BigInt> {
    match length.is_negative() {
        true => Err(Error::no_answer(format!(
            "no walk has {} edges: shortest and longest walks do not run backwards",
            format::integer(&length)
        ))),
        false => Ok(length),
    }
}

impl fmt::Debug for BestWalks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BestWalks({} vertices)", self.network.size)
    }
}

/// The best walks between all pairs.
impl Graph {
    /// The least total of a walk of exactly `length` edges from each vertex to each, in the order
    /// of [`Graph::vertices`]: the min-plus power. It takes O(r³·log n) time for r vertices.
    ///
    /// ```
    /// let mut graph = grab7::Graph::new();
    /// graph.add_weighted_edge(1, 2, 5)?;
    /// graph.add_weighted_edge(2, 1, 2)?;
    /// assert_eq!(format!("{:?}", &graph.shortest_walks(3)?[0]), "[None, Some(12)]");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn shortest_walks<M>(
        &self,
        length: impl IntoInteger<M>,
    ) -> Result<Matrix<Option<Fraction>>> {
        self.best_walks(length.into_integer(), false)
    }

    /// [`Graph::shortest_walks`] for the greatest totals: the max-plus power.
    pub fn longest_walks<M>(
        &self,
        length: impl IntoInteger<M>,
    ) -> Result<Matrix<Option<Fraction>>> {
        self.best_walks(length.into_integer(), true)
    }

    fn best_walks(&self, length: BigInt, is_longest: bool) -> Result<Matrix<Option<Fraction>>> {
        let length = edge_count(length)?.into_parts().1;
        if self.vertex_count() == 0 {
            return Err(Error::bad_input("the graph has no vertices"));
        }
        let network = Network::new(self, Some([None; 2]), is_longest)?;
        with_totals!(network.total_bits(&length), |T| power::<T>(
            &network, &length
        ))
    }
}

fn power<T: Total>(network: &Network, length: &BigUint) -> Result<Matrix<Option<Fraction>>> {
    let (matrix, size) = (network.matrix::<T>()?, network.size as f64);
    let answer = size * size * (32.0 + cost::bytes(network.total_bits(length) as f64));
    let cost = network.squaring_cost(&matrix, length) + Cost::memory(answer);
    cost.admit(|| network.subject(length))?;
    let power = progress::track(cost.seconds, || {
        squaring::power(&MinPlus::RING, &matrix, length)
    })?;
    Ok(power.map(|total| Some(network.unscaled(total.to_bigint()?))))
}
