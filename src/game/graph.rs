//! The numbers that can be said in a game, and the moves between them.

use std::collections::BinaryHeap;

use num_bigint::{BigInt, BigUint};

use super::{Game, bounds};
use crate::integer::convert::IntoInteger;
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::progress::Ticker;
use crate::runtime::{format, progress};

/// One move between numbers of any size: a subtraction and a binary search.
pub(super) const SECONDS_PER_MOVE: f64 = 200.0 * WORD_OP;

/// A number that can be said in a game. See [`Game::graph`].
///
/// ```
/// let nine = &grab7::Game::default().graph(10)?[1];
/// assert_eq!(nine.number, 9.into());
/// assert_eq!(nine.moves, [8.into(), 7.into()]);
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Node {
    /// The number itself.
    pub number: BigInt,
    /// For each player, from A on, the ways in which play leads to that player saying the number.
    pub ways: Vec<BigUint>,
    /// The numbers that can be said next, highest first.
    pub moves: Vec<BigInt>,
}

impl Game {
    /// Every number that can be said after A says `m`, from `m` down, dead ends included.
    ///
    /// The ways of the target, if it is reached, are the players' wins. Time and memory are linear
    /// in the size of the graph with its counts, which for most games is quadratic in `m` − target.
    ///
    /// ```
    /// let graph = grab7::Game::default().graph(10)?;
    /// assert_eq!(graph[3].ways, [2u8.into(), 1u8.into()]);
    /// assert!(grab7::Game::default().graph(10u64.pow(18)).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn graph<M>(&self, m: impl IntoInteger<M>) -> Result<Vec<Node>> {
        self.graph_from(m.into_integer())
    }

    fn graph_from(&self, m: BigInt) -> Result<Vec<Node>> {
        let players = self.players().len();
        let distance = self.distance(&m)?.into();
        let steps = self.steps_within(&distance);
        let numbers = bounds::reachable_numbers(steps, &distance);
        let bits = bounds::count_bits(steps, &distance);
        // The counts grow evenly, so on average they have half their final size.
        let counts = players as f64 * (size_of::<BigUint>() as f64 + bits / 16.0);
        let moves = numbers * (steps.len() as f64).min(numbers / 2.0);
        let cost = Cost {
            bytes: numbers * (size_of::<Node>() as f64 + counts)
                + (moves + 3.0 * numbers) * self.number_bytes(&m),
            seconds: moves * (2.0 * SECONDS_PER_MOVE + counts * WORD_OP / 10.0),
        };
        cost.admit(|| {
            format!(
                "a graph of {} numbers with their counts",
                format::roughly(numbers)
            )
        })?;

        let ticker = &mut Ticker::new(cost.seconds / numbers / 2.0);
        progress::track(cost.seconds, || {
            let node = |number| Node {
                moves: self.moves_from(&number).collect(),
                ways: vec![BigUint::ZERO; players],
                number,
            };
            let mut nodes: Vec<Node> = self.reachable(m, ticker)?.into_iter().map(node).collect();
            nodes[0].ways[0] = 1u8.into();
            let mut rest = &mut nodes[..];
            while let Some((node, lower)) = rest.split_first_mut() {
                for next in &node.moves {
                    let place = lower.partition_point(|other| other.number > *next);
                    for (seat, ways) in node.ways.iter().enumerate() {
                        lower[place].ways[(seat + 1) % players] += ways;
                    }
                }
                rest = lower;
                ticker.tick()?;
            }
            Ok(nodes)
        })
    }

    /// The numbers that can be said from `start` on, falling. They are the merge of their own list
    /// less each step, so the heap holds one number for each step, and the place that it came from.
    pub(super) fn reachable(&self, start: BigInt, ticker: &mut Ticker) -> Result<Vec<BigInt>> {
        let steps = self.steps_within(&(&start - self.target()));
        let mut waiting = BinaryHeap::from_iter(steps.iter().map(|step| (&start - step, step, 0)));
        let mut numbers = vec![start];
        while let Some((number, step, place)) = waiting.pop() {
            if numbers.last() != Some(&number) {
                numbers.push(number);
                ticker.tick()?;
            }
            let next = &numbers[place + 1] - step;
            if next >= *self.target() {
                waiting.push((next, step, place + 1));
            }
        }
        Ok(numbers)
    }

    /// The memory of any number from `start` down to the target.
    pub(super) fn number_bytes(&self, start: &BigInt) -> f64 {
        size_of::<BigInt>() as f64 + start.bits().max(self.target().bits()) as f64 / 8.0
    }

    fn moves_from(&self, number: &BigInt) -> impl Iterator<Item = BigInt> {
        let steps = self.steps_within(&(number - self.target()));
        steps.iter().map(move |step| number - step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::rules::random_game;

    #[test]
    fn the_graph_holds_the_counts_and_keeps_within_its_estimate() {
        let mut rng = fastrand::Rng::with_seed(9);
        for _ in 0..60 {
            let (game, distance) = (random_game(&mut rng, 20), BigInt::from(rng.u8(..70)));
            let m = game.target() + &distance;
            let graph = game.graph(m.clone()).unwrap();
            let steps = game.steps_within(&distance);
            let bits = bounds::count_bits(steps, &distance);
            assert!(
                graph.len() as f64 <= bounds::reachable_numbers(steps, &distance),
                "{game:?} {m}"
            );
            for node in &graph {
                assert!(node.ways.iter().sum::<BigUint>().bits() as f64 <= bits);
            }
            for (seat, player) in game.players().enumerate() {
                let terms = game.wins(player).unwrap().with_method(crate::Method::Dp);
                let terms = terms.terms(game.target().clone()..=m.clone()).unwrap();
                for (below, term) in terms.enumerate() {
                    let node = graph.iter().find(|node| node.number == &m - below);
                    let ways = node.map_or(BigUint::ZERO, |node| node.ways[seat].clone());
                    assert_eq!(term.unwrap().to_string(), ways.to_string(), "{game:?} {m}");
                }
            }
        }
    }
}
