//! A pile of stones, and the rule that decides who wins it.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::game::Player;
use crate::integer::convert::IntoInteger;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;

/// A pile of stones for Stone Game IX.
///
/// A and B take stones in turn, A first. Whoever makes the sum of the stones taken a multiple of 3
/// loses. If the stones run out first, B wins.
///
/// ```
/// use grab7::{Player, Stones};
///
/// assert_eq!(Stones::new([2, 1])?.winner(), Player::A);
/// assert_eq!(Stones::new([5, 1, 2, 4, 3])?.winner(), Player::B);
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stones {
    pub(super) counts: [BigUint; 3],
}

impl Stones {
    /// The pile with these `values`: integers ≥ 0 of any size, at least one. Linear time and
    /// constant memory.
    ///
    /// ```
    /// use grab7::Stones;
    ///
    /// assert_eq!(Stones::new([5, 1, 2, 4, 3])?, Stones::from_counts([1, 2, 2])?);
    /// assert!(Stones::new([1, -2]).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn new<M>(values: impl IntoIterator<Item = impl IntoInteger<M>>) -> Result<Self> {
        Self::from_values(&mut values.into_iter().map(IntoInteger::into_integer))
    }

    fn from_values(values: &mut dyn Iterator<Item = BigInt>) -> Result<Self> {
        let mut counts = [0u64; 3];
        for value in values {
            if value.is_negative() {
                return Err(Error::bad_input(format!(
                    "stone {} is {}; a value must be 0 or more",
                    counts.iter().sum::<u64>() + 1,
                    format::integer(&value)
                )));
            }
            counts[(value % 3u8).to_usize().unwrap_or(0)] += 1;
        }
        Self::from_counts(counts)
    }

    /// The pile with these numbers of stones of residue 0, 1 and 2 modulo 3: counts ≥ 0 of any
    /// size, not all 0.
    ///
    /// ```
    /// use grab7::{Player, Stones};
    ///
    /// assert_eq!(Stones::from_counts([1, 5, u128::MAX])?.winner(), Player::A);
    /// assert!(Stones::from_counts([0, 0, 0]).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn from_counts<M>(counts: [impl IntoInteger<M>; 3]) -> Result<Self> {
        Self::checked(counts.map(IntoInteger::into_integer))
    }

    fn checked(counts: [BigInt; 3]) -> Result<Self> {
        if let Some(residue) = counts.iter().position(Signed::is_negative) {
            return Err(Error::bad_input(format!(
                "the count of residue {residue} is {}; a count must be 0 or more",
                format::integer(&counts[residue])
            )));
        }
        if counts.iter().all(Zero::is_zero) {
            return Err(Error::bad_input("there are no stones; give at least one"));
        }
        let counts = counts.map(|count| count.into_parts().1);
        Ok(Self { counts })
    }

    /// The numbers of stones of residue 0, 1 and 2 modulo 3.
    ///
    /// ```
    /// let stones = grab7::Stones::new([3, 6, 4])?;
    /// assert_eq!(*stones.counts(), [2u8, 1, 0].map(Into::into));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn counts(&self) -> &[BigUint; 3] {
        &self.counts
    }

    /// Who wins under best play. The time is linear in the digits of the counts.
    ///
    /// With counts c₀, c₁ and c₂, A wins if c₀ is even and c₁, c₂ ≥ 1, or if c₀ is odd and
    /// |c₁ − c₂| ≥ 3.
    ///
    /// ```
    /// assert_eq!(grab7::Stones::new([2])?.winner(), grab7::Player::B);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn winner(&self) -> Player {
        Player::at(self.winning_moves().is_empty().into())
    }

    /// The residues, rising, with which A can open and win. The time is linear in the digits of
    /// the counts.
    ///
    /// ```
    /// assert_eq!(grab7::Stones::from_counts([2, 3, 1])?.winning_moves(), [2]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn winning_moves(&self) -> Vec<u8> {
        let wins = |&opening: &u8| {
            let (own, other) = self.own_and_other(opening);
            if self.counts[0].is_even() {
                // B must supply the chain's stones of residue r, and they run out while an r′ is
                // left.
                !own.is_zero() && own <= other
            } else {
                // The odd 0 swaps the roles: B supplies the r′, and they run out while an r is
                // left.
                *own >= other + 3u8
            }
        };
        [1, 2].into_iter().filter(wins).collect()
    }

    /// The counts of the residue `opening`, which is 1 or 2, and of the other one of those.
    pub(super) fn own_and_other(&self, opening: u8) -> (&BigUint, &BigUint) {
        let opening = usize::from(opening);
        (&self.counts[opening], &self.counts[3 - opening])
    }
}

/// Every pile with at most `most` stones of each residue.
#[cfg(test)]
pub(super) fn piles(most: u32) -> impl Iterator<Item = ([u32; 3], Stones)> {
    let side = most + 1;
    let counts = (1..side.pow(3)).map(move |i| [i % side, i / side % side, i / side / side]);
    counts.map(|counts| (counts, Stones::from_counts(counts).unwrap()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::stones::search;

    #[test]
    fn the_rule_matches_the_search_on_all_counts_up_to_30() {
        let mut search = search::Search::default();
        for (counts, stones) in piles(30) {
            let found = search.winning_moves(counts).unwrap();
            assert_eq!(stones.winning_moves(), found, "{counts:?}");
        }
    }

    #[test]
    fn a_search_is_as_large_as_its_game_is_long() {
        let long = Stones::from_counts([1_000_000_000u64; 3]).unwrap();
        assert_eq!(
            long.winning_moves_by_search().unwrap_err().kind(),
            crate::ErrorKind::Limit
        );
        for counts in [[3, 5, u128::MAX], [2, u128::MAX, 7], [20_001, 4, 1]] {
            let short = Stones::from_counts(counts).unwrap();
            assert_eq!(
                short.winning_moves_by_search().unwrap(),
                short.winning_moves()
            );
        }
    }
}
