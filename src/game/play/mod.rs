//! Best play for two: who can force a win, however few of the lines of play they win.
//!
//! The player to move loses exactly where the Grundy value is 0 (Sprague 1935, Grundy 1939). With
//! finitely many steps the values are eventually periodic, so a finite table answers every M.

mod convention;
mod cycle;
mod sieve;
mod sliding;
mod values;

use convention::Convention;
use cycle::Cycle;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use values::Table;

use super::{Game, Player};
use crate::integer::convert::IntoInteger;
use crate::integer::norms::float;
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::sequence::Period;

/// A cycle is sought in the values of this many distances.
const SEARCH_LENGTH: usize = 1_000_000;
/// Each table of the search is this many times as long as the one before, so that all before the
/// last cost a third as much as that.
const SEARCH_GROWTH: usize = 4;

/// A game for two under best play, after A has said M and with B to move.
///
/// It keeps a table of values, which grows as it is asked about larger M, until the table is proven
/// to repeat. From then on any M is answered at once. If it does not repeat within 1,000,000
/// entries, an answer needs M − target entries of 4 bytes, or is refused. An entry takes the time
/// of a few operations for each run of consecutive steps, or for each 128 numbers up to the largest
/// step, whichever is less.
///
/// ```
/// use grab7::{Game, Player};
///
/// let mut play = Game::default().best_play()?;
/// assert_eq!(play.winner(10)?, Player::A); // although B wins the line 10 9 8 7
/// assert_eq!(play.winner(10u64.pow(18) + 7)?, Player::B);
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BestPlay {
    game: Game,
    convention: Convention,
    /// By distance: the Grundy value, or in misère play 1 for a win of the mover and 0 for a loss.
    values: Vec<u32>,
    cycle: Option<Cycle>,
}

impl Game {
    /// Best play when whoever cannot move loses. The game must be for two.
    ///
    /// ```
    /// assert_eq!(grab7::Game::default().best_play()?.winning_moves(12)?, [10.into()]);
    /// assert!(grab7::Game::default().with_players(3)?.best_play().is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn best_play(&self) -> Result<BestPlay> {
        BestPlay::new(self, Convention::Normal)
    }

    /// Best play when whoever cannot move wins. The game must be for two.
    ///
    /// ```
    /// let mut play = grab7::Game::default().best_misere_play()?;
    /// assert_eq!(play.winning_moves(10)?, [8.into()]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn best_misere_play(&self) -> Result<BestPlay> {
        BestPlay::new(self, Convention::Misere)
    }
}

impl BestPlay {
    fn new(game: &Game, convention: Convention) -> Result<Self> {
        let players = game.players().len();
        if players != 2 {
            return Err(Error::bad_input(format!(
                "best play is defined for 2 players, not {players}"
            )));
        }
        Ok(Self {
            game: game.clone(),
            convention,
            values: Vec::new(),
            cycle: None,
        })
    }

    /// Who can force a win after A says `m`. The cost is that of the table.
    ///
    /// ```
    /// let mut play = grab7::Game::new(0, [1, 3, 4])?.best_play()?;
    /// assert_eq!(play.winner(700)?, grab7::Player::A);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn winner<M>(&mut self, m: impl IntoInteger<M>) -> Result<Player> {
        Ok(Player::at((self.value_of(&m.into_integer())? != 0).into()))
    }

    /// Each number that B can say after `m` and still win, highest first. The cost is that of the
    /// table, and of a look-up for each step.
    ///
    /// ```
    /// let mut play = grab7::Game::new(7, [1, 3, 4])?.best_play()?;
    /// assert_eq!(play.winning_moves(10)?, [9.into(), 7.into()]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn winning_moves<M>(&mut self, m: impl IntoInteger<M>) -> Result<Vec<BigInt>> {
        self.winning_moves_from(&m.into_integer())
    }

    fn winning_moves_from(&mut self, m: &BigInt) -> Result<Vec<BigInt>> {
        let distance = self.cover(m)?;
        let steps = self.game.steps_within(&distance.clone().into());
        // The values a step below repeat too, so a small distance has the same winning steps.
        let distance = self.cycle.map_or(distance.clone(), |cycle| {
            let longest = steps.last().and_then(ToPrimitive::to_usize);
            cycle.fold(&distance, longest.unwrap_or(0)).into()
        });
        let wins = |step: &&BigInt| self.value(&(&distance - step.magnitude())) == 0;
        let winning: Vec<&BigInt> = steps.iter().filter(wins).collect();
        let bytes = winning.len() as f64 * self.game.number_bytes(m);
        Cost::memory(bytes).admit(|| format!("a list of {} winning moves", winning.len()))?;
        Ok(winning.into_iter().map(|step| m - step).collect())
    }

    /// The Grundy value of `m`, which is 0 exactly if A wins; `None` in misère play. The cost is
    /// that of the table.
    ///
    /// ```
    /// let game = grab7::Game::new(0, 1..=1000)?;
    /// assert_eq!(game.best_play()?.grundy(2000)?, Some(999));
    /// assert_eq!(game.best_misere_play()?.grundy(2000)?, None);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn grundy<M>(&mut self, m: impl IntoInteger<M>) -> Result<Option<u64>> {
        let value = self.value_of(&m.into_integer())?;
        Ok((self.convention == Convention::Normal).then_some(value.into()))
    }

    /// The least preperiod and period of the Grundy values, or in misère play of the winners,
    /// counted from the target.
    ///
    /// They are proven by a repeated window as long as the largest step, and found exactly if they
    /// and that step add up to 1,000,000 or less. The cost is that of a table of that length.
    ///
    /// ```
    /// let period = grab7::Game::new(0, [2, 4, 7])?.best_play()?.period()?.unwrap();
    /// assert_eq!((period.preperiod(), period.length()), (8, &3u8.into()));
    /// assert_eq!(grab7::Game::new(0, [500_000])?.best_play()?.period()?, None);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn period(&mut self) -> Result<Option<Period>> {
        while self.search_further()? {}
        Ok(self.cycle.map(Cycle::to_period))
    }

    /// The distance of `m`, once its value and all below it are known.
    fn cover(&mut self, m: &BigInt) -> Result<BigUint> {
        let distance = self.game.distance(m)?;
        let needed = distance.to_usize().map(|last| last.saturating_add(1));
        while self.cycle.is_none() && needed.is_none_or(|needed| needed > self.values.len()) {
            let short = needed
                .zip(self.window())
                .is_some_and(|(needed, window)| needed <= window);
            if short || !self.search_further()? {
                self.tabulate(m, &distance)?;
            }
        }
        Ok(distance)
    }

    fn value_of(&mut self, m: &BigInt) -> Result<u32> {
        let distance = self.cover(m)?;
        Ok(self.value(&distance))
    }

    fn value(&self, distance: &BigUint) -> u32 {
        let place = match self.cycle {
            Some(cycle) => cycle.fold(distance, 0),
            None => distance.to_usize().unwrap_or(usize::MAX),
        };
        self.values[place]
    }

    /// The largest step, if a cycle can be proven with it.
    fn window(&self) -> Option<usize> {
        let longest = self.game.steps().last()?.to_usize()?;
        (longest < SEARCH_LENGTH).then_some(longest)
    }

    /// Looks for the cycle in a longer table. Returns whether there was anything left to try.
    fn search_further(&mut self) -> Result<bool> {
        let (None, Some(window)) = (self.cycle, self.window()) else {
            return Ok(false);
        };
        let known = self.values.len().max(window);
        let lengths = std::iter::successors(Some(SEARCH_LENGTH), |len| Some(len / SEARCH_GROWTH));
        let Some(len) = lengths.take_while(|&len| len > known).last() else {
            return Ok(false);
        };
        let table = Table::new(&self.game, self.convention, len);
        table
            .cost()
            .admit(|| format!("a search for the period in {len} positions"))?;
        self.keep(table.values()?);
        Ok(true)
    }

    /// Extends the table beyond `distance`, the distance of `m`.
    fn tabulate(&mut self, m: &BigInt, distance: &BigUint) -> Result<()> {
        let needed = distance.to_usize().unwrap_or(usize::MAX).saturating_add(1);
        // A rising range of M must not pay for a new table each time.
        let len = needed.max(self.values.len() + self.values.len() / 2);
        let table = Table::new(&self.game, self.convention, len);
        // A length past a machine word is refused at its true size.
        let excess = (float(distance) / len as f64).max(1.0);
        let mut cost = table.cost();
        cost.bytes *= excess;
        cost.admit(|| {
            let table = format!("the table of values up to M = {}", format::integer(m));
            if needed <= SEARCH_LENGTH {
                return table;
            }
            format!("no period shows within the limit of {SEARCH_LENGTH} positions, and {table}")
        })?;
        self.keep(table.values()?);
        Ok(())
    }

    /// Takes a longer table, and looks for the cycle in it.
    fn keep(&mut self, values: Vec<u32>) {
        if let Some(window) = self.window().filter(|_| self.values.len() < SEARCH_LENGTH) {
            self.cycle = Cycle::find(&values[..values.len().min(SEARCH_LENGTH)], window);
        }
        self.values = values;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;
    use crate::game::rules::{random_game, word_steps};

    fn play(steps: impl IntoIterator<Item = u64>, convention: Convention) -> BestPlay {
        BestPlay::new(&Game::new(0, steps).unwrap(), convention).unwrap()
    }

    fn cycle(steps: impl IntoIterator<Item = u64>, convention: Convention) -> Option<(u64, u64)> {
        let period = play(steps, convention).period().unwrap()?;
        Some((period.preperiod(), period.length().to_u64().unwrap()))
    }

    #[test]
    fn winners_and_moves_match_minimax() {
        let mut rng = fastrand::Rng::with_seed(6);
        for _ in 0..60 {
            let game = random_game(&mut rng, 14).with_players(2).unwrap();
            let steps = word_steps(game.steps());
            for convention in [Convention::Normal, Convention::Misere] {
                let mut play = BestPlay::new(&game, convention).unwrap();
                let mut mover_wins: Vec<bool> = Vec::new();
                for distance in 0..400usize {
                    let options = steps.iter().map_while(|&step| distance.checked_sub(step));
                    let good = options.filter(|&next| !mover_wins[next]);
                    let good: Vec<BigInt> = good.map(|next| game.target() + next).collect();
                    let wins = !good.is_empty()
                        || (distance < steps[0] && convention == Convention::Misere);
                    mover_wins.push(wins);
                    let m = game.target() + distance;
                    assert_eq!(
                        play.winner(m.clone()).unwrap() == Player::B,
                        wins,
                        "{game:?} {m}"
                    );
                    assert_eq!(play.winning_moves(m).unwrap(), good, "{game:?} {distance}");
                }
            }
        }
    }

    #[test]
    fn the_cycle_is_the_least_one() {
        let mut rng = fastrand::Rng::with_seed(5);
        for round in 0..120 {
            let game = random_game(&mut rng, 12).with_players(2).unwrap();
            let convention = [Convention::Normal, Convention::Misere][round % 2];
            let values = values::by_definition(&word_steps(game.steps()), convention, 2000);
            let holds_from = |period: usize| {
                let breaks = (0..2000 - period).rfind(|&i| values[i] != values[i + period]);
                breaks.map_or(0, |last| last + 1)
            };
            let period = (1..500).find(|&period| holds_from(period) < 1000).unwrap();
            let found = BestPlay::new(&game, convention).unwrap().period().unwrap();
            let expected = Period::new(holds_from(period) as u64, period.into());
            assert_eq!(found, Some(expected), "{game:?} {convention:?}");
        }
    }

    #[test]
    #[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
    fn a_cycle_is_found_up_to_the_end_of_the_search() {
        // The steps a..=b have the period a + b.
        assert_eq!(cycle(2..=499_999, Convention::Normal), Some((0, 500_001)));
        assert_eq!(cycle(3..=499_999, Convention::Normal), None);
        assert_eq!(cycle([333_333], Convention::Misere), Some((0, 666_666)));
    }

    #[test]
    fn without_a_cycle_only_a_small_number_is_answered() {
        let mut play = play([1, 1_500_000, 1 << 60], Convention::Normal);
        assert_eq!(play.grundy(1_499_999).unwrap(), Some(1));
        assert_eq!(play.grundy(1_500_000).unwrap(), Some(2));
        assert_eq!(play.period().unwrap(), None);
        for huge in [BigInt::from(10).pow(18), BigInt::from(10).pow(400)] {
            assert_eq!(
                play.winner(huge).unwrap_err().kind(),
                ErrorKind::MemoryLimit
            );
        }
        assert_eq!(play.winner(-1).unwrap_err().kind(), ErrorKind::BadInput);
    }
}
