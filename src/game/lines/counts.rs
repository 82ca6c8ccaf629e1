//! The number of lines from each node to the target, by the turn in which they arrive.
//!
//! ways(v, t) = Σ ways(v − step, t − 1). Unranking needs these counts from the top down, and
//! keeping all would take memory quadratic in M. But on a dense board the oldest row of the
//! recurrence has coefficient ±1, so it also runs backwards, exactly, and a window as long as the
//! largest step is enough. A row takes O(players·runs) additions.

use std::collections::VecDeque;
use std::ops::Range;

use num_bigint::BigInt;

use super::board::{Board, Round};
use crate::game::graph::SECONDS_PER_MOVE;
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::progress::Ticker;
use crate::sequence::Recurrence;

/// A recurrence's term costs about as much as the additions for this many nodes, for each unit of
/// its order.
pub(super) const JUMP_RATIO: usize = 2_000;

/// A node's counts, by turn.
type Row = Vec<BigInt>;

/// One term of a row's recurrence: the row `lag` nodes below, added or subtracted.
#[derive(Clone, Copy)]
struct Tap {
    lag: usize,
    /// The moves between the two rows: 1, or 0 for the row that a running sum continues.
    moves: usize,
    negative: bool,
}

/// A tap for each step; or, if that is fewer, two for each run and one for the running sum. The
/// last tap has the greatest lag, and no other has that.
fn taps(runs: &[Range<usize>]) -> Vec<Tap> {
    let tap = |lag, moves, negative| Tap {
        lag,
        moves,
        negative,
    };
    if runs.iter().map(Range::len).sum::<usize>() <= 2 * runs.len() + 1 {
        return runs
            .iter()
            .cloned()
            .flatten()
            .map(|step| tap(step, 1, false))
            .collect();
    }
    let ends = runs
        .iter()
        .flat_map(|run| [tap(run.start, 1, false), tap(run.end, 1, true)]);
    std::iter::once(tap(1, 0, false)).chain(ends).collect()
}

/// The rows of some consecutive nodes.
pub(super) struct Counts<'a> {
    board: &'a dyn Board,
    round: Round,
    /// Empty if the board has no recurrence. Then every row is kept.
    taps: Vec<Tap>,
    rows: VecDeque<Row>,
    /// The node of the first row.
    lowest: usize,
    ticker: Ticker,
}

impl<'a> Counts<'a> {
    /// The target must be node 0 of the board.
    pub fn new(board: &'a dyn Board, round: Round) -> Self {
        let mut target = vec![BigInt::ZERO; round.0];
        target[0] = 1.into();
        Self {
            board,
            round,
            taps: board.runs().map(taps).unwrap_or_default(),
            rows: VecDeque::from([target]),
            lowest: 0,
            ticker: Ticker::new(0.0),
        }
    }

    /// The cost of one pass over `nodes` nodes, in which the counts grow to `bits` bits. Progress
    /// is reported at that rate from now on.
    pub fn cost(&mut self, nodes: f64, bits: f64) -> Cost {
        let (kept, terms, seconds_per_term) = match self.taps.last() {
            Some(last) => (nodes.min(last.lag as f64), self.taps.len(), 0.0),
            None => {
                let choices = (0..).map_while(|choice| self.board.below(self.board.top(), choice));
                (nodes, choices.count(), SECONDS_PER_MOVE)
            }
        };
        let entries = self.round.0 as f64;
        let seconds_per_row =
            terms as f64 * (seconds_per_term + entries * (10.0 + 0.003 * bits) * WORD_OP);
        self.ticker = Ticker::new(seconds_per_row);
        let entry_bytes = size_of::<BigInt>() as f64 + bits / 8.0;
        Cost {
            bytes: (kept + 2.0) * (2.0 * size_of::<Row>() as f64 + entries * entry_bytes),
            seconds: nodes * seconds_per_row,
        }
    }

    /// Moves the window up to end at `node`, if that is so far that the game's recurrences are the
    /// quicker way there. `wins` has one for each turn, indexed by node. Returns the lowest node
    /// of the window.
    pub fn jump(
        &mut self,
        node: usize,
        wins: impl FnOnce() -> Result<Vec<Recurrence>>,
    ) -> Result<usize> {
        let far = |last: &&Tap| node / JUMP_RATIO / self.round.0 >= last.lag;
        if let Some(window) = self.taps.last().filter(far).map(|last| last.lag) {
            let nodes = node + 1 - window..=node;
            let mut rows = VecDeque::from(vec![Row::new(); window]);
            for sequence in wins()? {
                for (row, ways) in rows.iter_mut().zip(sequence.terms(nodes.clone())?) {
                    row.push(ways?.to_bigint());
                }
            }
            (self.rows, self.lowest) = (rows, *nodes.start());
        }
        Ok(self.lowest)
    }

    /// The lines from `node` that reach the target in `turn`. The time is that of moving there.
    pub fn ways(&mut self, node: usize, turn: usize) -> Result<&BigInt> {
        while node >= self.lowest + self.rows.len() {
            self.rise();
            self.ticker.tick()?;
        }
        while node < self.lowest {
            self.sink();
            self.ticker.tick()?;
        }
        Ok(&self.rows[node - self.lowest][turn])
    }

    /// Adds the next row at the top. A full window gives up its lowest row, whose memory is reused.
    fn rise(&mut self) {
        let node = self.lowest + self.rows.len();
        let mut row = Row::new();
        if let Some(last) = self.taps.last().filter(|last| last.lag == self.rows.len()) {
            row = self.rows.pop_front().unwrap_or_default();
            self.lowest += 1;
            row.rotate_right(last.moves);
            negate_if(last.negative, &mut row);
        }
        row.resize(self.round.0, BigInt::ZERO);
        if self.taps.is_empty() {
            for next in (0..).map_while(|choice| self.board.below(node, choice)) {
                let tap = Tap {
                    lag: node - next,
                    moves: 1,
                    negative: false,
                };
                self.apply(tap, node, &mut row);
            }
        }
        // Node 1 continues no running sum: the target's own line is no sum over steps.
        let taps = self.taps.iter().filter(|tap| tap.moves == 1 || node > 1);
        for &tap in taps.take_while(|tap| tap.lag <= self.rows.len()) {
            self.apply(tap, node, &mut row);
        }
        self.rows.push_back(row);
    }

    /// Undoes [`Counts::rise`] on a full window.
    fn sink(&mut self) {
        let (Some((last, others)), Some(mut row)) = (self.taps.split_last(), self.rows.pop_back())
        else {
            return;
        };
        let node = self.lowest + self.rows.len();
        for &tap in others {
            let negative = !tap.negative;
            self.apply(Tap { negative, ..tap }, node, &mut row);
        }
        negate_if(last.negative, &mut row);
        row.rotate_left(last.moves);
        self.rows.push_front(row);
        self.lowest -= 1;
    }

    /// Adds one term to the `row` of `node`.
    fn apply(&self, tap: Tap, node: usize, row: &mut Row) {
        let lower = &self.rows[node - tap.lag - self.lowest];
        let (wrapped, rest) = row.split_at_mut(tap.moves);
        for (sum, ways) in rest.iter_mut().chain(wrapped).zip(lower) {
            if tap.negative {
                *sum -= ways
            } else {
                *sum += ways
            }
        }
    }
}

fn negate_if(negative: bool, row: &mut Row) {
    if negative {
        row.iter_mut()
            .for_each(|ways| *ways = -std::mem::take(ways));
    }
}
