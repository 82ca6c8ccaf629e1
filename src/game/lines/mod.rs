//! The lines of play themselves: all in order, the K-th, or one at random.
//!
//! The K-th is found by unranking (Nijenhuis and Wilf 1978): from each number, take the first step
//! whose count of lines is at least K, and subtract the counts of the steps before it from K.

mod board;
mod counts;
mod dense;
mod line;
mod random;
mod sparse;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use board::{Board, Round};
use counts::Counts;
use dense::DenseBoard;
use line::Cursor;
pub use line::{Line, LineIter};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};
use sparse::SparseBoard;

use super::rules::word_steps;
use super::{Game, Winner, bounds};
use crate::integer::convert::IntoInteger;
use crate::ring::Decimal;
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::{format, progress};

/// A move on a sparse board costs about as much as this many nodes of a dense board.
const SPARSE_OVERHEAD: f64 = 16.0;
/// A number of a line takes a node and a choice in the cursor, and a node in the copy it yields.
const BYTES_PER_NUMBER: f64 = 20.0;
const SECONDS_PER_NUMBER: f64 = 50.0 * WORD_OP;
/// If counting by additions would take longer than this, the game's recurrence counts instead.
const MAX_ADDING_SECONDS: f64 = 0.05;

/// The lines of play that one winner wins from one M, in order: smaller steps first.
///
/// Below, n is M − target, P the number of players, and r the number of runs of consecutive steps.
///
/// ```
/// let lines = grab7::Game::default().lines(12, grab7::Player::B)?;
/// let all: Vec<String> = lines.iter().map(|line| line.to_string()).collect();
/// assert_eq!(all, ["12 11 10 9 8 7", "12 11 9 7", "12 10 9 7", "12 10 8 7"]);
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Lines {
    /// `None` if there are no lines.
    board: Option<Arc<dyn Board>>,
    players: usize,
    winner: Winner,
    round: Round,
    /// The turn in which a line must end.
    turn: usize,
    /// Upper bounds on the numbers in a line, and on the bits of a count of lines.
    longest: f64,
    bits: f64,
}

impl Game {
    /// The lines of play that `winner` wins after A says `m`.
    ///
    /// This finds the dead ends, in a time that depends on the steps and does not grow with a large
    /// `m`. It refuses an `m` whose longest line would not fit in memory.
    ///
    /// ```
    /// use grab7::{Game, Player};
    ///
    /// let huge = 10u64.pow(18);
    /// assert_eq!(Game::new(7, [2, 4])?.lines(huge, Player::B)?.iter().count(), 0);
    /// assert_eq!(Game::new(0, [huge / 2, huge])?.lines(huge, Player::B)?.iter().count(), 1);
    /// assert!(Game::default().lines(huge, Player::B).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn lines<M>(&self, m: impl IntoInteger<M>, winner: impl Into<Winner>) -> Result<Lines> {
        Lines::new(self, m.into_integer(), winner.into(), SPARSE_OVERHEAD)
    }
}

impl Lines {
    fn new(game: &Game, m: BigInt, winner: Winner, sparse_overhead: f64) -> Result<Self> {
        let (turn, round) = game
            .admit_winner(winner)?
            .turn_and_round(game.players().len());
        let distance = game.distance(&m)?.into();
        let steps = game.steps_within(&distance);
        let mut lines = Self {
            board: None,
            players: game.players().len(),
            winner,
            round: Round(round),
            turn,
            longest: bounds::longest_line(steps, &distance),
            bits: bounds::count_bits(steps, &distance),
        };
        if let Some(least) = steps.first() {
            // Every line that ends in `turn` has distance ≡ turn·least modulo this.
            let modulus =
                bounds::common_divisor([least * round, bounds::spacing(steps)].into_iter());
            if !(&distance - least * turn).is_multiple_of(&modulus) {
                return Ok(lines);
            }
        }
        let (line, numbers) = (lines.longest, bounds::reachable_numbers(steps, &distance));
        let cost = Cost {
            bytes: line * BYTES_PER_NUMBER,
            seconds: line * SECONDS_PER_NUMBER,
        };
        cost.admit(|| format!("a line of play of {} numbers", format::roughly(line)))?;

        let unit = bounds::common_divisor(steps.iter().cloned());
        let top = (!unit.is_zero())
            .then(|| (&distance / &unit).to_isize())
            .flatten();
        let moves = numbers * steps.len() as f64;
        let board: Arc<dyn Board> = match top.filter(|&top| top as f64 <= moves * sparse_overhead) {
            Some(top) => {
                let units: Vec<BigInt> = steps.iter().map(|step| step / &unit).collect();
                let (target, top) = (game.target().clone(), top.unsigned_abs());
                Arc::new(DenseBoard::new(
                    target,
                    unit,
                    word_steps(&units),
                    top,
                    lines.round,
                )?)
            }
            None => Arc::new(SparseBoard::new(
                game,
                m,
                lines.round,
                numbers,
                steps.len(),
            )?),
        };
        lines.board = (board.endings(board.top()) >> turn & 1 == 1).then_some(board);
        Ok(lines)
    }

    /// All the lines, lazily. No dead end is entered: each line takes time linear in its length
    /// and the steps that it passes over, and the memory is that of one line.
    ///
    /// ```
    /// let lines = grab7::Game::default().lines(10_000, grab7::Player::B)?;
    /// assert!(lines.iter().nth(1).unwrap().to_string().ends_with("12 11 9 7"));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn iter(&self) -> LineIter {
        let longest = self.longest as usize;
        let first = |board| Cursor::first(board, self.players, self.round, self.turn, longest);
        LineIter(self.board.clone().map(first))
    }

    /// The number of lines, at no more than the cost of a term of [`Game::wins`].
    ///
    /// ```
    /// let lines = grab7::Game::default().lines(100, grab7::Player::B)?;
    /// assert_eq!(lines.total()?, grab7::count(100)?);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn total(&self) -> Result<Decimal> {
        let Some(board) = self.board.as_deref() else {
            return Ok(Decimal::default());
        };
        let mut counts = Counts::new(board, self.round);
        let cost = counts.cost(board.top() as f64, self.bits);
        if board.runs().is_some() && cost.seconds > MAX_ADDING_SECONDS {
            match self.in_nodes(board)?.wins(self.winner)?.term(board.top()) {
                // Additions have no limit on the order, and need less memory.
                Err(error) if matches!(error.kind(), ErrorKind::Limit | ErrorKind::MemoryLimit) => {
                }
                answer => return answer,
            }
        }
        cost.admit(|| "counting the lines".into())?;
        progress::track(cost.seconds, || {
            counts.ways(board.top(), self.turn).map(Decimal::from)
        })
    }

    /// Line number `k`, counted from 1, for `k` of any size. Past the last there is no answer.
    ///
    /// It takes O(n) steps and O(P·r) additions for each number at which the lines are fewer than
    /// `k`, so at most quadratic time. Memory holds the line, and P counts for each number up to
    /// the largest step.
    ///
    /// ```
    /// let lines = grab7::Game::default().lines(100, grab7::Player::B)?;
    /// assert!(lines.kth(9_870_137_109_934_111_583u64)?.to_string().starts_with("100 98 96"));
    /// assert!(lines.kth(9_870_137_109_934_111_584u64).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn kth<M>(&self, k: impl IntoInteger<M>) -> Result<Line> {
        self.unrank(k.into_integer())
    }

    fn unrank(&self, k: BigInt) -> Result<Line> {
        if !k.is_positive() {
            return Err(Error::bad_input(format!(
                "there is no line number {}; lines are counted from 1",
                format::integer(&k)
            )));
        }
        let share = (k.bits() as f64 / self.bits).min(1.0);
        self.pick(share, &mut |counts, line| {
            // The first lines differ only near their ends. So the K-th leaves the very first one at
            // the lowest node from which there are K lines, and nothing above that is counted.
            loop {
                let moves = line.nodes.len() - 1;
                let ways = counts.ways(line.nodes[moves], self.round.after(self.turn, moves))?;
                if *ways >= k {
                    return Ok(k.clone());
                }
                if moves == 0 {
                    let (k, total) = (format::integer(&k), format::integer(ways));
                    return Err(Error::no_answer(format!(
                        "line number {k} is past the last; the number of lines is {total}"
                    )));
                }
                line.nodes.pop();
            }
        })
    }

    /// A line drawn by a `seed` of any size, which gives the same line in every release.
    ///
    /// This is [`Lines::random_with`] on the words of SplitMix64, whose first state is the seed
    /// if that lies in 0..2⁶⁴, and otherwise a hash of it.
    ///
    /// ```
    /// let lines = grab7::Game::default().lines(20, grab7::Player::B)?;
    /// assert_eq!(lines.random(1)?.to_string(), "20 19 17 15 14 13 12 10 8 7");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn random<M>(&self, seed: impl IntoInteger<M>) -> Result<Line> {
        self.draw(&mut random::split_mix(&seed.into_integer()))
    }

    /// A line drawn exactly uniformly, if `source` gives uniform words. With no lines there is no
    /// answer.
    ///
    /// The line's rank is drawn by rejection, and the cost is that of [`Lines::kth`] for the last.
    ///
    /// ```
    /// let lines = grab7::Game::default().lines(20, grab7::Player::B)?;
    /// assert_eq!(lines.random_with(|| 41)?, lines.kth(42)?);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn random_with(&self, mut source: impl FnMut() -> u64) -> Result<Line> {
        self.draw(&mut source)
    }

    fn draw(&self, source: &mut dyn FnMut() -> u64) -> Result<Line> {
        self.pick(1.0, &mut |counts, line| {
            line.nodes.truncate(1);
            let total = counts.ways(line.nodes[0], self.turn)?;
            Ok(BigInt::from(random::below(total.magnitude(), &mut *source)?) + 1)
        })
    }

    /// Finds a line by its rank. `choose` truncates the first line to a prefix, and returns a rank
    /// from 1 among the lines with that prefix. It needs the counts of about `share` of the nodes.
    fn pick(
        &self,
        share: f64,
        choose: &mut dyn FnMut(&mut Counts<'_>, &mut Line) -> Result<BigInt>,
    ) -> Result<Line> {
        let no_line = || {
            Error::no_answer(match self.winner {
                Winner::Player(player) => format!("{player} wins no line of play from this M"),
                Winner::Any => "no line of play reaches the target from this M".into(),
            })
        };
        let board = self.board.as_deref().ok_or_else(no_line)?;
        let mut counts = Counts::new(board, self.round);
        let mut cost = counts.cost(share * board.top() as f64, share * self.bits);
        cost.seconds *= 2.0;
        cost.admit(|| "finding a line by its rank".into())?;
        let Cursor { mut line, .. } = self.iter().0.ok_or_else(no_line)?;
        progress::track(cost.seconds, || {
            let lowest = counts.jump((share * board.top() as f64) as usize, || {
                let game = self.in_nodes(board)?;
                match self.winner {
                    Winner::Any => Ok(vec![game.wins(Winner::Any)?]),
                    Winner::Player(_) => game.players().map(|player| game.wins(player)).collect(),
                }
            })?;
            // A shorter prefix of the first line keeps the ranks: its lines also come first.
            while line.nodes.pop_if(|node| *node < lowest).is_some() {}
            let mut rank = choose(&mut counts, &mut line)?;
            let mut choice = 0;
            while let Some(next) = board.below(line.nodes[line.nodes.len() - 1], choice) {
                let ways = counts.ways(next, self.round.after(self.turn, line.nodes.len()))?;
                if rank <= *ways {
                    line.nodes.push(next);
                    choice = 0;
                } else {
                    rank -= ways;
                    choice += 1;
                }
            }
            Ok(line)
        })
    }

    /// The game whose numbers are the nodes of a dense board.
    fn in_nodes(&self, board: &dyn Board) -> Result<Game> {
        let steps = board.runs().into_iter().flatten().cloned().flatten();
        Game::new(0, steps)?.with_players(self.players)
    }
}

impl IntoIterator for &Lines {
    type Item = Line;
    type IntoIter = LineIter;

    fn into_iter(self) -> LineIter {
        self.iter()
    }
}
