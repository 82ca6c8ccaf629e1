//! Walks against brute force, and the routes to shortest walks against each other.

use std::time::Duration;

use fastrand::Rng;
use num_bigint::BigInt;
use num_traits::One;

use super::naive::{self, Jump};
use super::network::Network;
use super::{Graph, Walks, best};
use crate::ring::tests::test_size;
use crate::sequence::eval::verify::Log;
use crate::{Budget, ErrorKind, Fraction, Matrix, Method, Rational, Reason, Result};

/// A graph, the ends of its walks, and the same as plain lists.
struct Sample {
    graph: Graph,
    walks: Walks,
    arcs: Vec<(usize, usize, Rational)>,
    ends: Option<[Option<usize>; 2]>,
}

impl Sample {
    fn new(rng: &mut Rng, most_vertices: usize, most_edges: usize) -> Self {
        let (size, is_undirected) = (rng.usize(1..=most_vertices), rng.u8(..4) == 0);
        // Around the widths of the lanes and of the totals.
        let unit = BigInt::one() << [0, 0, 0, 26, 48, 55, 119, 200][rng.usize(..8)];
        let most_denominator = [1, 1, 4][rng.usize(..3)];
        let label = |vertex: usize| {
            ["0", "00", "Zürich"]
                .get(vertex)
                .map_or(vertex.to_string(), |s| s.to_string())
        };
        let (mut graph, mut arcs) = (Graph::new(), Vec::new());
        (0..size).for_each(|vertex| graph.add_vertex(label(vertex)).unwrap());
        for _ in 0..rng.usize(..=most_edges) {
            let (from, to) = (rng.usize(..size), rng.usize(..size));
            let numerator = &unit * rng.i8(-3..8) + rng.u8(..2);
            let weight = Rational::new(numerator, rng.u8(1..=most_denominator).into());
            graph
                .add_weighted_edge(label(from), label(to), &weight)
                .unwrap();
            arcs.extend((is_undirected && from != to).then(|| (to, from, weight.clone())));
            arcs.push((from, to, weight));
        }
        let graph = if is_undirected {
            graph.undirected()
        } else {
            graph
        };
        let ends = [(); 2].map(|()| (rng.u8(..3) > 0).then(|| rng.usize(..size)));
        let ends = (rng.u8(..4) > 0).then_some(ends);
        let walks = match ends.map(|ends| ends.map(|end| end.map(label))) {
            Some([from, to]) => graph.walks(from.as_deref(), to.as_deref()).unwrap(),
            None => graph.closed_walks(),
        };
        Self {
            graph,
            walks,
            arcs,
            ends,
        }
    }

    /// The weights along each walk of `length` edges.
    fn brute_force(&self, length: usize) -> Vec<Vec<&Rational>> {
        let mut walks = Vec::from_iter((0..self.graph.vertex_count()).map(|v| (v, v, Vec::new())));
        for _ in 0..length {
            let mut longer = Vec::new();
            for (start, end, weights) in &walks {
                for (_, to, weight) in self.arcs.iter().filter(|arc| arc.0 == *end) {
                    longer.push((*start, *to, [&weights[..], &[weight]].concat()));
                }
            }
            walks = longer;
        }
        let is_wanted = |start, end| match self.ends {
            Some([from, to]) => from.is_none_or(|v| v == start) && to.is_none_or(|v| v == end),
            None => start == end,
        };
        let wanted = walks.into_iter().filter(|walk| is_wanted(walk.0, walk.1));
        wanted.map(|walk| walk.2).collect()
    }
}

#[test]
fn counts_and_best_totals_match_brute_force() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..test_size(150) {
        let sample = Sample::new(&mut rng, 5, 6);
        let all = Vec::from_iter((0..4).map(|length| sample.brute_force(length)));
        let counts = sample.walks.rational_counts().unwrap();
        for (length, walks) in all.iter().enumerate() {
            let product = |walk: &Vec<&Rational>| walk.iter().copied().product::<Rational>();
            let expected: Rational = walks.iter().map(product).sum();
            assert_eq!(counts.term(length).unwrap(), Fraction::from(expected));
        }
        let are_integers = sample.arcs.iter().all(|arc| arc.2.is_integer());
        let refusal = sample.walks.counts().err().and_then(|error| error.reason());
        assert_eq!(refusal, (!are_integers).then_some(Reason::Fractions));

        let total = |walk: &Vec<&Rational>| Fraction::from(walk.iter().copied().sum::<Rational>());
        let least = Vec::from_iter(all.iter().map(|walks| walks.iter().map(total).min()));
        let greatest = Vec::from_iter(all.iter().map(|walks| walks.iter().map(total).max()));
        for (best, expected) in [
            (sample.walks.shortest(), least),
            (sample.walks.longest(), greatest),
        ] {
            for method in [Method::Auto, Method::Matrix, Method::Dp] {
                let (best, first) = (best.clone().unwrap().with_method(method), rng.usize(..4));
                let range: Result<Vec<_>> = best.terms(first..4).unwrap().collect();
                assert_eq!(range.unwrap(), expected[first..], "{method:?}");
                assert_eq!(best.term(3).unwrap(), expected[3], "{method:?}");
            }
        }
    }
}

#[test]
fn every_route_gives_the_same_far_totals() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..test_size(200) {
        let sample = Sample::new(&mut rng, 12, 30);
        let first = BigInt::from(rng.u128(..) >> rng.u8(..128));
        let last = &first + 2u8;
        let network = Network::new(
            &sample.graph,
            sample
                .ends
                .map(|ends| ends.map(|end| end.map(|v| v as u32))),
            false,
        )
        .unwrap();
        let oracle = |jump| {
            let totals = naive::totals(&network, [first.magnitude(), last.magnitude()], jump)?;
            let totals = totals
                .take(3)
                .map(|total| Ok(total?.map(|total| network.unscaled(total))));
            totals.collect::<Result<Vec<_>>>()
        };
        let expected = oracle(Jump::Squares).unwrap();
        // With several components there may be no period.
        let hasty = Budget::new().with_max_time(Some(Duration::from_micros(300)));
        match hasty.run(|| oracle(Jump::Period)) {
            Ok(found) => assert_eq!(found, expected),
            Err(error) => assert_eq!(error.kind(), ErrorKind::TimeLimit),
        }
        for method in [Method::Auto, Method::Matrix] {
            let best = sample.walks.shortest().unwrap().with_method(method);
            let found: Result<Vec<_>> = best.terms(&first..=&last).unwrap().collect();
            assert_eq!(found.unwrap(), expected, "{method:?} at {first}");
        }
        if let Some([Some(from), Some(to)]) = sample.ends {
            assert_eq!(
                sample.graph.shortest_walks(&first).unwrap()[(from, to)],
                expected[0]
            );
        }
    }
}

#[test]
fn a_graph_too_large_to_square_is_answered_from_its_period() {
    let (mut graph, size) = (Graph::new(), 30_000u64);
    for vertex in 0..size {
        graph
            .add_weighted_edge(vertex, (vertex + 1) % size, vertex % 3)
            .unwrap();
    }
    let small = Budget::new().with_max_memory(1 << 32);
    let best = graph
        .walks(Some("0"), None)
        .unwrap()
        .longest()
        .unwrap()
        .with_verification();
    let far = 3 * 10u64.pow(18);
    assert_eq!(
        small.run(|| best.term(far + 2)).unwrap(),
        Some((far + 1).into())
    );
    assert_eq!(
        best.verifications()[0].to_string(),
        "the linear DP up to its period, exactly"
    );
    let refusal = small.run(|| best.with_method(Method::Matrix).term(far));
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::MemoryLimit);
}

#[test]
fn a_wrong_total_fails_verification() {
    for (claimed, is_right) in [(Some(7), true), (Some(8), false), (None, false)] {
        let [totals, expected] =
            [claimed, Some(7)].map(|total| std::iter::once(Ok(total.map(BigInt::from))));
        let mut checked = best::verified(Box::new(totals), Box::new(expected), "", Log::default());
        assert_eq!(checked.next().unwrap().is_ok(), is_right);
    }
}

#[test]
fn a_matrix_has_vertices_from_one_and_edges_of_weight_zero() {
    let graph = Graph::from_matrix(&Matrix::new([[0, 5], [2, 9]]).unwrap()).unwrap();
    let walks = graph.walks(Some("1"), Some("2")).unwrap();
    assert_eq!(walks.counts().unwrap().term(2).unwrap(), 45);
    let shortest = walks.shortest().unwrap();
    assert_eq!(shortest.term(2).unwrap(), Some(5.into()));
    assert_eq!(shortest.term(-1).unwrap_err().kind(), ErrorKind::NoAnswer);
    let missing = graph.walks(Some("0"), None).unwrap_err();
    assert_eq!(
        missing.to_string(),
        r#"the graph has no vertex "0"; its vertices are "1", "2""#
    );
}
