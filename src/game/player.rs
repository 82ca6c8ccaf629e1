//! Who plays, and whose wins are asked for.

use std::fmt;
use std::str::FromStr;

use crate::runtime::error::{Error, Result};

/// Players are named by letters, so there are no more than this.
pub(super) const MAX_PLAYERS: usize = 26;

/// One of the players A to Z, in the order of their turns.
///
/// ```
/// use grab7::Player;
///
/// assert_eq!(Player::try_from('b')?, Player::B);
/// assert_eq!(Player::try_from('C')?.to_string(), "C");
/// assert!(Player::try_from('7').is_err());
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Player(u8);

impl Player {
    /// The player who opens, by saying M or by taking the first stone.
    pub const A: Self = Self(0);
    /// The player after A.
    pub const B: Self = Self(1);

    /// The player who has `seat` players before them. `seat` is below [`MAX_PLAYERS`].
    pub(super) fn at(seat: usize) -> Self {
        debug_assert!(seat < MAX_PLAYERS);
        Self(seat as u8)
    }

    /// The number of turns before this player's first.
    pub(super) fn seat(self) -> usize {
        self.0.into()
    }
}

impl TryFrom<char> for Player {
    type Error = Error;

    fn try_from(letter: char) -> Result<Self> {
        if !letter.is_ascii_alphabetic() {
            return Err(Error::bad_input(format!(
                "{letter:?} is no player; players are the letters A to Z"
            )));
        }
        Ok(Self(letter.to_ascii_uppercase() as u8 - b'A'))
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&char::from(b'A' + self.0), f)
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Whose wins are meant. A [`Player`] converts to it.
///
/// ```
/// use grab7::{Game, Player, Winner};
///
/// assert_eq!("B".parse::<Winner>()?, Player::B.into());
/// assert_eq!(Game::default().wins(Winner::Any)?.term(10)?.to_string(), "3");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Winner {
    /// The lines of play in which this player says the target.
    Player(Player),
    /// All lines of play that reach the target.
    Any,
}

impl Winner {
    /// (j, r) such that this winner, in a game of `players`, wins the lines of j moves modulo r.
    pub(super) fn turn_and_round(self, players: usize) -> (usize, usize) {
        match self {
            Self::Player(player) => (player.seat(), players),
            Self::Any => (0, 1),
        }
    }
}

impl From<Player> for Winner {
    fn from(player: Player) -> Self {
        Self::Player(player)
    }
}

impl FromStr for Winner {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut letters = text.chars();
        match (letters.next().map(Player::try_from), letters.next()) {
            (Some(Ok(player)), None) => Ok(player.into()),
            _ if text.eq_ignore_ascii_case("any") => Ok(Self::Any),
            _ => Err(Error::bad_input(
                "a winner is a player's letter, from A to Z, or `any`",
            )),
        }
    }
}

impl fmt::Display for Winner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(player) => player.fmt(f),
            Self::Any => f.pad("any"),
        }
    }
}
