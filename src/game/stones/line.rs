//! One line of best play, any turn of which is known at once: the opening, the chain, the zeros,
//! and last the stone that loses, if one is left.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::Stones;
use crate::game::Player;
use crate::integer::convert::IntoInteger;

/// One turn of Stone Game IX. See [`Stones::best_turn`].
///
/// ```
/// let turn = grab7::Stones::new([2, 1])?.best_turn(2).unwrap();
/// assert_eq!((turn.player, turn.residue, turn.sum), (grab7::Player::B, 2, 0));
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Turn {
    /// Who takes the stone.
    pub player: Player,
    /// The stone's value modulo 3.
    pub residue: u8,
    /// The sum of all stones taken so far, modulo 3. If it is 0, the player has lost.
    pub sum: u8,
}

/// The course of the game after an opening of residue 1 or 2.
struct Course {
    opening: u8,
    /// The length of the chain.
    chain: BigUint,
    /// The number of turns that do not lose.
    safe: BigUint,
    /// Whether a stone is left after those.
    fatal: bool,
}

impl Course {
    fn length(&self) -> BigUint {
        &self.safe + u8::from(self.fatal)
    }
}

impl Stones {
    /// The number of turns in the line of [`Stones::best_turn`]. The time is linear in the digits
    /// of the counts.
    ///
    /// ```
    /// assert_eq!(grab7::Stones::new([5, 1, 2, 4, 3])?.best_length(), 5u8.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn best_length(&self) -> BigUint {
        self.course()
            .map_or(BigUint::one(), |course| course.length())
    }

    /// The turn with this `number`, from 1, in a line of best play; `None` if there is no such
    /// turn.
    ///
    /// In this line the winner never gives the win away, and the loser holds out as long as
    /// possible. The time is linear in the digits of the counts, for any turn.
    ///
    /// ```
    /// let stones = grab7::Stones::new([5, 1, 2, 4, 3])?;
    /// let line: Vec<u8> = (1..).map_while(|k| stones.best_turn(k)).map(|t| t.residue).collect();
    /// assert_eq!(line, [2, 2, 1, 0, 1]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn best_turn<M>(&self, number: impl IntoInteger<M>) -> Option<Turn> {
        self.turn(number.into_integer())
    }

    fn turn(&self, number: BigInt) -> Option<Turn> {
        let number = BigUint::try_from(number).ok()?;
        if number.is_zero() || number > self.best_length() {
            return None;
        }
        let player = Player::at(number.is_even().into());
        let (residue, sum) = self.course().map_or((0, 0), |course| {
            // The sum is r after the opening, and then r′, r, r′, … along the chain.
            let sum_after = |links: &BigUint| match links.is_even() {
                true => course.opening,
                false => 3 - course.opening,
            };
            match &number - 1u8 {
                links if links.is_zero() => (course.opening, course.opening),
                links if links <= course.chain => (3 - sum_after(&links), sum_after(&links)),
                _ if number <= course.safe => (0, sum_after(&course.chain)),
                _ => (3 - sum_after(&course.chain), 0),
            }
        });
        Some(Turn {
            player,
            residue,
            sum,
        })
    }

    /// A winning opening, or else the one that lasts longest. There is none with zeros alone.
    fn course(&self) -> Option<Course> {
        if let Some(&opening) = self.winning_moves().first() {
            return self.course_after(opening);
        }
        let courses = [1, 2]
            .into_iter()
            .filter_map(|opening| self.course_after(opening));
        courses.max_by_key(Course::length)
    }

    fn course_after(&self, opening: u8) -> Option<Course> {
        let (own, other) = self.own_and_other(opening);
        let own = (!own.is_zero()).then(|| own - 1u8)?;
        let chain = (&own * 2u8).min(other * 2u8 + 1u8);
        Some(Course {
            opening,
            safe: &chain + &self.counts[0] + 1u8,
            fatal: own + other > chain,
            chain,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::pile::piles;
    use super::*;

    #[test]
    fn the_line_is_legal_and_ends_in_the_winners_favour() {
        for (mut left, stones) in piles(7) {
            let line: Vec<Turn> = (1..).map_while(|k| stones.best_turn(k)).collect();
            assert_eq!(stones.best_length(), line.len().into());
            let mut sum = 0;
            for (i, turn) in line.iter().enumerate() {
                let could_go_on = (0..3).any(|r| left[usize::from(r)] > 0 && (sum + r) % 3 != 0);
                let count = &mut left[usize::from(turn.residue)];
                *count = count.checked_sub(1).expect("the stone is there");
                sum = (sum + turn.residue) % 3;
                assert_eq!((turn.player, turn.sum), (Player::at(i % 2), sum));
                assert!(
                    sum != 0 || (i + 1 == line.len() && !could_go_on),
                    "{stones:?}"
                );
            }
            assert!(sum == 0 || left == [0; 3], "{stones:?}");
            let b_lost = sum == 0 && line.len().is_even();
            assert_eq!(stones.winner() == Player::A, b_lost, "{stones:?}");
        }
    }
}
