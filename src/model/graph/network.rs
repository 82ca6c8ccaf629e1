//! A graph made ready for shortest walks: with integer weights, negated if the longest walks are
//! wanted, and with only the vertices that a wanted walk can visit.

use num_bigint::{BigInt, BigUint};

use super::edges::Graph;
use crate::integer::gcd::scalar_gcd;
use crate::integer::rational::Fraction;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::squaring::Workload;
use crate::ring::Decimal;
use crate::ring::min_plus::{MinPlus, Total};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::format;

/// The first and the last vertex of a walk. `None` is any vertex.
pub(super) type Endpoints = [Option<u32>; 2];

pub(super) struct Network {
    graph: Graph,
    /// The weights are those of the graph times this, which is negative for the longest walks.
    scale: BigInt,
    /// The new number of each vertex that is kept.
    places: Vec<Option<u32>>,
    pub size: usize,
    /// The answer is the best of the walks between any of these.
    pub searches: Vec<Endpoints>,
    pub arc_count: usize,
    weight_bits: u64,
    is_strongly_connected: bool,
}

/// Evaluates `body` with `T` as the narrowest [`Total`] that holds totals of `bits` bits.
macro_rules! with_totals {
    ($bits:expr, |$T:ident| $body:expr) => {{
        use $crate::ring::min_plus::{Long, Total};
        let bits: u64 = $bits;
        if bits <= <i64 as Total>::BITS {
            type $T = i64;
            $body
        } else if bits <= <i128 as Total>::BITS {
            type $T = i128;
            $body
        } else {
            type $T = Long;
            $body
        }
    }};
}

pub(super) use with_totals;

impl Network {
    /// For the walks between `endpoints`, or without them for the closed walks.
    pub fn new(graph: &Graph, endpoints: Option<Endpoints>, is_longest: bool) -> Result<Self> {
        let count = graph.vertex_count();
        Cost::memory(32.0 * graph.edge_count() as f64 + 80.0 * count as f64)
            .admit(|| graph.describe())?;
        let mut neighbours = [(); 2].map(|()| vec![Vec::new(); count]);
        for (from, to) in graph.arc_ends() {
            neighbours[0][from as usize].push(to);
            neighbours[1][to as usize].push(from);
        }
        let between = |ends: Endpoints| {
            let [after, before] = [0, 1].map(|side| reached(&neighbours[side], ends[side]));
            Vec::from_iter((0..count as u32).filter(|&v| after[v as usize] && before[v as usize]))
        };
        let kept = between(endpoints.unwrap_or_default());
        let mut places = vec![None; count];
        for (place, &vertex) in (0..).zip(&kept) {
            places[vertex as usize] = Some(place);
        }
        let searches = match endpoints {
            _ if kept.is_empty() => Vec::new(),
            Some(ends) => vec![ends.map(|end| places[end? as usize])],
            None => kept.iter().map(|&vertex| [Some(vertex); 2]).collect(),
        };
        let mut network = Self {
            graph: graph.clone(),
            scale: graph.denominator()? * if is_longest { -1 } else { 1 },
            is_strongly_connected: between([kept.first().copied(); 2]).len() == kept.len(),
            size: kept.len(),
            places,
            searches,
            arc_count: 0,
            weight_bits: 0,
        };
        let tally = |(count, bits), arc: (_, _, BigInt)| (count + 1, arc.2.bits().max(bits));
        (network.arc_count, network.weight_bits) = network.arcs().fold((0, 0), tally);
        Ok(network)
    }

    pub fn arcs(&self) -> impl Iterator<Item = (u32, u32, BigInt)> {
        let place = |vertex: u32| self.places[vertex as usize];
        let arcs = self.graph.scaled_arcs(&self.scale);
        arcs.filter_map(move |(from, to, weight)| Some((place(from)?, place(to)?, weight)))
    }

    /// A bound on the bits of the total of any walk of up to `length` edges.
    pub fn total_bits(&self, length: &BigUint) -> u64 {
        self.weight_bits + length.bits()
    }

    /// The least weight from each vertex to each other.
    pub fn matrix<T: Total>(&self) -> Result<SparseMatrix<T>> {
        let each = 2.0 * T::cost(self.weight_bits as f64).bytes + 16.0;
        Cost::memory(each * self.arc_count as f64 + 128.0 * self.size as f64)
            .admit(|| self.graph.describe())?;
        let mut arcs = (self.arcs()).map(|(from, to, weight)| (from, to, T::from_bigint(&weight)));
        Ok(SparseMatrix::from_triples(
            &MinPlus::RING,
            self.size,
            &mut arcs,
        ))
    }

    /// The cost of the `matrix` to the power `length`.
    pub fn squaring_cost<T: Total>(&self, matrix: &SparseMatrix<T>, length: &BigUint) -> Cost {
        let (size, bits) = (self.size as f64, self.total_bits(length) as f64);
        // Walks of one length between any two vertices differ by about a path to the best cycle.
        let spread_bits = match self.is_strongly_connected {
            true => bits.min(self.weight_bits as f64 + libm::log2(size)),
            false => bits,
        };
        let product = MinPlus::<T>::product_cost(size, bits, spread_bits + 2.0);
        Workload::new(matrix, length).steady_cost(T::cost(bits), product)
    }

    /// The subject of a refusal.
    pub fn subject(&self, length: &BigUint) -> String {
        let (length, size) = (format::integer(&length.clone().into()), self.size);
        format!("the best walk of {length} edges among {size} vertices")
    }

    /// A `total` of these weights, in those of the graph.
    pub fn unscaled(&self, total: BigInt) -> Fraction {
        let (total, denominator) = match self.scale < BigInt::ZERO {
            true => (-total, -&self.scale),
            false => (total, self.scale.clone()),
        };
        if denominator.bits() == 1 {
            return Decimal::from(total).into();
        }
        let common = scalar_gcd(&total, &denominator);
        Fraction::from_lowest_terms((total / &common).into(), (denominator / common).into())
    }
}

/// For each vertex, whether a walk from `start` reaches it.
fn reached(neighbours: &[Vec<u32>], start: Option<u32>) -> Vec<bool> {
    let (mut seen, mut open) = (
        vec![start.is_none(); neighbours.len()],
        Vec::from_iter(start),
    );
    while let Some(vertex) = open.pop().map(|vertex| vertex as usize) {
        if !std::mem::replace(&mut seen[vertex], true) {
            open.extend(neighbours[vertex].iter().filter(|&&v| !seen[v as usize]));
        }
    }
    seen
}
