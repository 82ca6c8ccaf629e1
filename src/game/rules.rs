//! The rules of a subtraction game.
//!
//! Throughout this folder, the *distance* of a number is how far it lies above the target.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::player::{MAX_PLAYERS, Player, Winner};
use crate::integer::convert::{IntoInteger, integers};
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, sort};

/// A target, a set of steps, and a number of players. The default is Grab 7.
///
/// A says a number M. Then B, C, … and A again take turns, each lowering the number by one of the
/// steps, never below the target. Whoever says the target wins. A line of play that gets stuck
/// above the target is nobody's win. A game is cheap to clone.
///
/// ```
/// use grab7::{Game, Player};
///
/// assert_eq!(Game::default(), Game::new(7, [1, 2])?);
/// let wins = Game::new(0, [1, 3, 4])?.wins(Player::B)?;
/// assert_eq!(wins.term(3)?.to_string(), "2"); // 3 2 1 0, and 3 0
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    target: BigInt,
    /// Positive, rising, and at least one.
    steps: Arc<Vec<BigInt>>,
    players: usize,
}

impl Default for Game {
    fn default() -> Self {
        Self {
            target: 7.into(),
            steps: Arc::new(vec![1.into(), 2.into()]),
            players: 2,
        }
    }
}

impl Game {
    /// The game for two with this `target` and these `steps`.
    ///
    /// Steps are positive integers of any size, at least one, in any order; a repeated one counts
    /// once. The time is that of sorting them.
    ///
    /// ```
    /// use grab7::Game;
    ///
    /// assert_eq!(Game::new(7, [2, 1, 2])?, Game::default());
    /// assert!(Game::new(7, [0, 1]).is_err());
    /// assert!(Game::new(7, 1..u64::MAX).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn new<M, N>(
        target: impl IntoInteger<M>,
        steps: impl IntoIterator<Item = impl IntoInteger<N>>,
    ) -> Result<Self> {
        Self::from_steps(target.into_integer(), integers(steps)?)
    }

    fn from_steps(target: BigInt, mut steps: Vec<BigInt>) -> Result<Self> {
        if let Some(place) = steps.iter().position(|step| !step.is_positive()) {
            return Err(Error::bad_input(format!(
                "entry {} of the steps is {}; a step must be 1 or more",
                place + 1,
                format::integer(&steps[place])
            )));
        }
        if steps.is_empty() {
            return Err(Error::bad_input(
                "the list of steps is empty; give at least one positive integer",
            ));
        }
        sort::by(&mut steps, Ord::cmp);
        steps.dedup();
        Ok(Self {
            target,
            steps: Arc::new(steps),
            players: 2,
        })
    }

    /// The same game for `count` players, from 2 to 26.
    ///
    /// ```
    /// use grab7::{Game, Player};
    ///
    /// let wins = Game::default().with_players(3)?.wins(Player::try_from('C')?)?;
    /// assert_eq!(wins.term(10)?.to_string(), "2"); // 10 9 7, and 10 8 7
    /// assert!(Game::default().with_players(1).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn with_players(mut self, count: usize) -> Result<Self> {
        if !(2..=MAX_PLAYERS).contains(&count) {
            return Err(Error::bad_input(format!(
                "a game has from 2 to {MAX_PLAYERS} players, not {count}"
            )));
        }
        self.players = count;
        Ok(self)
    }

    /// The number that wins.
    ///
    /// ```
    /// assert_eq!(*grab7::Game::default().target(), 7.into());
    /// ```
    pub fn target(&self) -> &BigInt {
        &self.target
    }

    /// The steps, rising, each once.
    ///
    /// ```
    /// assert_eq!(grab7::Game::new(0, [4, 1, 4])?.steps(), [1.into(), 4.into()]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn steps(&self) -> &[BigInt] {
        &self.steps
    }

    /// The players, in the order of their turns.
    ///
    /// ```
    /// use grab7::{Game, Player};
    ///
    /// assert!(Game::default().players().eq([Player::A, Player::B]));
    /// ```
    pub fn players(&self) -> impl ExactSizeIterator<Item = Player> + use<> {
        (0..self.players).map(Player::at)
    }

    /// The steps of at most `distance`: no other can be taken from there.
    pub(super) fn steps_within(&self, distance: &BigInt) -> &[BigInt] {
        &self.steps[..self.steps.partition_point(|step| step <= distance)]
    }

    /// The steps of at most `horizon`, or all if there is none.
    pub(super) fn steps_in_sight(&self, horizon: Option<u64>) -> &[BigInt] {
        horizon.map_or(self.steps(), |last| self.steps_within(&last.into()))
    }

    /// The order of a recurrence over a `round` of moves: that times the largest step, or `u64::MAX`.
    pub(super) fn order(&self, round: usize) -> u64 {
        let order = &self.steps[self.steps.len() - 1] * round;
        order.to_u64().unwrap_or(u64::MAX)
    }

    /// The distance of the first number, which must not lie below the target.
    pub(super) fn distance(&self, start: &BigInt) -> Result<BigUint> {
        BigUint::try_from(start - &self.target).map_err(|_| below_target(start, &self.target))
    }

    /// Refuses a winner who does not play.
    pub(super) fn admit_winner(&self, winner: Winner) -> Result<Winner> {
        match winner {
            Winner::Player(player) if player.seat() >= self.players => {
                Err(Error::bad_input(format!(
                    "there is no player {player} in a game of {}; the winner is one of A to {}, or any",
                    self.players,
                    Player::at(self.players - 1)
                )))
            }
            _ => Ok(winner),
        }
    }
}

/// The refusal of a game that would begin below its target.
pub(super) fn below_target(start: &BigInt, target: &BigInt) -> Error {
    let (start, target) = (format::integer(start), format::integer(target));
    Error::bad_input(format!(
        "M = {start} is below the target; M must be {target} or more"
    ))
}

/// The rising `steps` as machine words, up to the first that is too large for one.
pub(super) fn word_steps(steps: &[BigInt]) -> Vec<usize> {
    steps.iter().map_while(ToPrimitive::to_usize).collect()
}

/// The rising `steps` as runs of consecutive numbers.
pub(super) fn runs(steps: &[usize]) -> Vec<Range<usize>> {
    let runs = steps.chunk_by(|a, b| a + 1 == *b);
    runs.map(|run| run[0]..run[0] + run.len()).collect()
}

/// Seeded rules with a few steps of at most `largest`.
#[cfg(test)]
pub(super) fn random_game(rng: &mut fastrand::Rng, largest: u32) -> Game {
    let steps: Vec<u32> = (0..rng.usize(1..5)).map(|_| rng.u32(1..=largest)).collect();
    let game = Game::new(rng.i32(-9..10), steps).unwrap();
    game.with_players(rng.usize(2..6)).unwrap()
}
