//! The sparse board, for steps so large that few numbers can be said: only those are nodes.

use num_bigint::BigInt;

use super::board::{Board, Endings, Round};
use crate::game::Game;
use crate::game::graph::SECONDS_PER_MOVE;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::format;
use crate::runtime::progress::Ticker;

#[derive(Debug)]
pub(super) struct SparseBoard {
    game: Game,
    /// By node, and so rising.
    numbers: Vec<BigInt>,
    endings: Vec<Endings>,
}

impl SparseBoard {
    /// The board from `start` down, which has at most `nodes` nodes with `choices` moves each.
    pub fn new(
        game: &Game,
        start: BigInt,
        round: Round,
        nodes: f64,
        choices: usize,
    ) -> Result<Self> {
        let seconds_per_node = SECONDS_PER_MOVE * choices as f64;
        let cost = Cost {
            bytes: 3.0 * nodes * game.number_bytes(&start),
            seconds: 2.0 * nodes * seconds_per_node,
        };
        cost.admit(|| format!("a game that passes {} numbers", format::roughly(nodes)))?;

        let ticker = &mut Ticker::new(seconds_per_node);
        let mut board = Self {
            game: game.clone(),
            numbers: game.reachable(start, ticker)?,
            endings: Vec::new(),
        };
        board.numbers.reverse();
        for node in 0..board.numbers.len() {
            let lower = (0..).map_while(|choice| board.below(node, choice));
            let after_a_move = lower.fold(0, |all, next| all | board.endings[next]);
            let at_once = Endings::from(board.numbers[node] == *game.target());
            board.endings.push(at_once | round.delay(after_a_move, 1));
            ticker.tick()?;
        }
        Ok(board)
    }
}

impl Board for SparseBoard {
    fn top(&self) -> usize {
        self.numbers.len() - 1
    }

    fn below(&self, node: usize, choice: usize) -> Option<usize> {
        let next = &self.numbers[node] - self.game.steps().get(choice)?;
        self.numbers.binary_search(&next).ok()
    }

    fn endings(&self, node: usize) -> Endings {
        self.endings[node]
    }

    fn number(&self, node: usize) -> BigInt {
        self.numbers[node].clone()
    }
}
