//! One line of play, and the depth-first search from each line to the next.

use std::fmt;
use std::iter::FusedIterator;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::board::{Board, Round};
use crate::game::Player;
use crate::ring::Decimal;

/// One line of play, from A's number down to the target. It displays as its numbers.
///
/// ```
/// let line = grab7::Game::default().lines(10, grab7::Player::B)?.kth(1)?;
/// assert_eq!(line.to_string(), "10 9 8 7");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone)]
pub struct Line {
    pub(super) board: Arc<dyn Board>,
    pub(super) nodes: Vec<usize>,
    pub(super) players: usize,
}

impl Line {
    /// The numbers that are said, in order.
    ///
    /// ```
    /// let line = grab7::Game::default().lines(10, grab7::Player::A)?.kth(2)?;
    /// assert!(line.numbers().eq([10, 8, 7].map(Into::into)));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn numbers(&self) -> impl ExactSizeIterator<Item = BigInt> {
        self.nodes.iter().map(|&node| self.board.number(node))
    }

    /// Who says the target.
    ///
    /// ```
    /// let line = grab7::Game::default().lines(10, grab7::Winner::Any)?.kth(3)?;
    /// assert_eq!(line.winner(), grab7::Player::A);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn winner(&self) -> Player {
        Player::at((self.nodes.len() - 1) % self.players)
    }
}

impl PartialEq for Line {
    fn eq(&self, other: &Self) -> bool {
        self.winner() == other.winner() && self.numbers().eq(other.numbers())
    }
}

impl Eq for Line {}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (i, number) in self.numbers().enumerate() {
            if i > 0 {
                f.write_str(" ")?;
            }
            match number.to_i64() {
                Some(small) => small.fmt(f)?,
                None => Decimal::from(number).fmt(f)?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Line({self})")
    }
}

/// A place in the list of lines. Each move of its line was made only once it was known to lead on
/// to the target in the right turn, so no dead end is ever entered.
#[derive(Clone, Debug)]
pub(super) struct Cursor {
    pub line: Line,
    /// The rank of the step of each move.
    choices: Vec<u32>,
    round: Round,
    /// The turn in which the whole line must end.
    turn: usize,
}

impl Cursor {
    /// The first line, of at most `longest` numbers. There must be one.
    pub fn first(
        board: Arc<dyn Board>,
        players: usize,
        round: Round,
        turn: usize,
        longest: usize,
    ) -> Self {
        let mut nodes = Vec::with_capacity(longest);
        nodes.push(board.top());
        let mut cursor = Self {
            line: Line {
                board,
                nodes,
                players,
            },
            choices: Vec::with_capacity(longest),
            round,
            turn,
        };
        while cursor.extend(0) {}
        cursor
    }

    /// Makes the first move of rank `from` or later that can still win, if there is one.
    fn extend(&mut self, from: usize) -> bool {
        let Line { board, nodes, .. } = &mut self.line;
        let (node, turn) = (
            nodes[nodes.len() - 1],
            self.round.after(self.turn, nodes.len()),
        );
        let mut moves = (from..).map_while(|choice| Some((choice, board.below(node, choice)?)));
        let Some((choice, next)) = moves.find(|&(_, next)| board.endings(next) >> turn & 1 == 1)
        else {
            return false;
        };
        nodes.push(next);
        self.choices.push(choice as u32);
        true
    }

    /// Goes on to the next line, if there is one.
    fn advance(&mut self) -> bool {
        while let Some(choice) = self.choices.pop() {
            self.line.nodes.pop();
            if self.extend(choice as usize + 1) {
                while self.extend(0) {}
                return true;
            }
        }
        false
    }
}

/// The lines of play in order. See [`Lines::iter`](super::Lines::iter).
///
/// ```
/// let mut lines = grab7::Game::default().lines(10, grab7::Player::B)?.iter();
/// assert!(lines.next().is_some() && lines.next().is_none());
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LineIter(pub(super) Option<Cursor>);

impl Iterator for LineIter {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let cursor = self.0.as_mut()?;
        let line = cursor.line.clone();
        if !cursor.advance() {
            self.0 = None;
        }
        Some(line)
    }
}

impl FusedIterator for LineIter {}
