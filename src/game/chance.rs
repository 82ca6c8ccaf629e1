//! The chance that a player wins if every move is drawn evenly from the steps that are allowed.
//!
//! Let qₜ(n) be the chance to go from the distance n to the target in t moves, modulo the length P
//! of a round. With k(n) steps of at most n, qₜ(n) = Σ qₜ₋₁(n − step)/k(n), and it is 0 if k(n) is.
//! From P times the largest step on, all K steps are allowed in each move of a round, so the
//! denominator of the generating function is 1 − (S/K)ᴾ, with S as in [`wins`](super::wins).
//!
//! The terms before that take O(P) additions each, for each run of consecutive steps.

use std::collections::VecDeque;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::rules::{below_target, runs, word_steps};
use super::wins::Moves;
use super::{Game, Winner};
use crate::integer::norms::{float, log2};
use crate::integer::rational::{Rational, Scale};
use crate::rational::RationalRecurrence;
use crate::ring::power::element_power;
use crate::ring::{Integers, Semiring, cost, product_tree};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::{format, limits, progress};
use crate::sequence::Recurrence;
use crate::sequence::source::{Definition, Naive, Scope, Source, Workload};

/// A stretch of distances with one k(n) is long if it goes on this far after two rounds.
const LONG_STRETCH: usize = 1000;

impl Game {
    /// The probability that `winner` wins, as a sequence indexed by A's number M, if each move is
    /// drawn evenly from the steps that do not pass the target. A player without such a step is
    /// stuck, and nobody wins.
    ///
    /// ```
    /// let chance = grab7::Game::default().chance(grab7::Player::B)?;
    /// assert_eq!(chance.term(11)?.to_string(), "5/8");
    /// assert_eq!(chance.places_of_term(10u64.pow(18), 3)?, "0.500");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn chance(&self, winner: impl Into<Winner>) -> Result<RationalRecurrence> {
        self.chance_of(winner.into())
    }

    fn chance_of(&self, winner: Winner) -> Result<RationalRecurrence> {
        if self.steps().len() == 1 {
            return self.wins(winner).map(Into::into);
        }
        let (seat, round) = self
            .admit_winner(winner)?
            .turn_and_round(self.players().len());
        let mut chance = Chance {
            game: self.clone(),
            seat,
            round,
            scale: Scale::default(),
        };
        let scale = chance.common_scale()?;
        chance.scale = scale.clone();
        let integers = Recurrence::from_source(chance).with_offset(self.target());
        Ok(RationalRecurrence::from_scaled(integers, scale))
    }
}

/// The chances times their scale, as the source of a sequence whose positions are distances.
struct Chance {
    game: Game,
    seat: usize,
    round: usize,
    scale: Scale,
}

impl Chance {
    /// Whether k(n) = `count` over a long stretch of distances, or from some distance on.
    fn lasts_long(&self, count: usize) -> bool {
        let steps = self.game.steps();
        let is_far = |next: &BigInt| *next > &steps[count - 1] * 2u8 * self.round + LONG_STRETCH;
        steps.get(count).is_none_or(is_far)
    }

    /// Each move divides by k(n). The ratio covers the long stretches, and the divisor as many
    /// moves as fit into the others. What lies past the limit on the order is never asked for.
    fn common_scale(&self) -> Result<Scale> {
        let steps = self.game.steps();
        let end = |step: &BigInt| {
            step.to_usize()
                .unwrap_or(usize::MAX)
                .min(limits::MAX_ORDER + 1)
        };
        let (mut ratio, mut powers) = (BigInt::one(), vec![(1, 0)]);
        for count in 2..=self.game.steps_within(&limits::MAX_ORDER.into()).len() {
            if self.lasts_long(count) {
                ratio = ratio.lcm(&count.into());
            } else {
                let length = end(&steps[count]) - end(&steps[count - 1]);
                powers.push((count, length.div_ceil(end(&steps[0]))));
            }
        }
        let power = |&(count, moves): &(usize, usize)| {
            element_power(&Integers, &count.into(), &moves.into())
        };
        let divisor = product_tree(&powers, &power, &|a, b, _| Ok(Integers.mul(&a, &b)))?;
        Ok(Scale { divisor, ratio })
    }

    /// `unit` times the first `len` chances: exactly, or modulo a number that is prime to the scale.
    fn first_chances(
        &self,
        len: usize,
        unit: BigInt,
        modulus: Option<&BigInt>,
    ) -> Result<Vec<BigInt>> {
        let steps = word_steps(self.game.steps_within(&(len - 1).into()));
        let (runs, bits) = (runs(&steps), modulus.unwrap_or(&unit).bits() as f64);
        let values = (len * self.round) as f64;
        let cost = cost::on_integers(
            bits,
            0.0,
            values * (2 * runs.len() + 8) as f64,
            values + len as f64,
        );
        cost.admit(|| format!("a table of the chances at {len} distances"))?;
        // sums[n][t] is the sum of qₜ below n.
        let (mut sums, mut chances) = (vec![vec![BigInt::ZERO; self.round]], Vec::new());
        let (mut allowed, mut inverse) = (0, None);
        for n in 0..len {
            progress::checkpoint()?;
            if steps.get(allowed) == Some(&n) {
                allowed += 1;
                inverse = modulus.and_then(|modulus| BigInt::from(allowed).modinv(modulus));
            }
            let mut row = vec![BigInt::ZERO; self.round];
            for run in runs.iter().take_while(|run| run.start <= n) {
                let (high, low) = (
                    &sums[n + 1 - run.start],
                    &sums[(n + 1).saturating_sub(run.end)],
                );
                for t in 0..self.round {
                    row[(t + 1) % self.round] += &high[t];
                    row[(t + 1) % self.round] -= &low[t];
                }
            }
            for chance in &mut row {
                match inverse.as_ref().zip(modulus) {
                    Some((inverse, modulus)) => *chance = (&*chance * inverse).mod_floor(modulus),
                    None => *chance /= allowed.max(1),
                }
            }
            if n == 0 {
                row[0].clone_from(&unit);
            }
            chances.push(row[self.seat].clone());
            sums.push(row.into_iter().zip(&sums[n]).map(|(a, b)| a + b).collect());
        }
        Ok(chances)
    }
}

impl Source for Chance {
    fn describe(&self) -> String {
        "the chances in a game".into()
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let (steps, Scale { divisor, ratio }) =
            (self.game.steps_in_sight(scope.horizon), &self.scale);
        let order = steps.last().cloned().unwrap_or_default() * self.round;
        let end = scope.horizon.map(|last| BigInt::from(last) + 1u8);
        let recurs = !steps.is_empty()
            && self.lasts_long(steps.len())
            && end.as_ref().is_none_or(|end| *end > order);
        let needed = match end {
            _ if steps.is_empty() => BigInt::one(),
            Some(end) if !recurs => end,
            _ => order,
        };
        let len = needed.to_usize().filter(|&len| len <= limits::MAX_ORDER);
        let len = len.ok_or_else(|| limits::order_too_high(format::integer(&needed)))?;

        let modulus = scope.modulus.cloned().map(BigInt::from);
        let is_unit = |n: &BigInt, modulus: &BigInt| (n % modulus).modinv(modulus).is_some();
        let units = modulus.filter(|modulus| is_unit(divisor, modulus) && is_unit(ratio, modulus));
        let moves = steps
            .first()
            .and_then(BigInt::to_usize)
            .map_or(0, |step| len / step);
        let power = match units {
            Some(_) => BigInt::one(),
            None => element_power(&Integers, ratio, &moves.into())?,
        };
        let unit = units
            .as_ref()
            .map_or_else(|| Integers.mul(divisor, &power), |m| divisor % m);
        let chances = self.first_chances(len, unit, units.as_ref())?;
        let over = |values: Vec<BigInt>, denominator: &BigInt| {
            let fraction = |value| Rational::new_raw(value, denominator.clone());
            let fractions = Vec::from_iter(values.into_iter().map(fraction));
            Scale::of_ratio(ratio.clone()).integers(&fractions, scope.modulus)
        };
        let terms = over(chances, &power)?;
        let mut denominator = vec![BigInt::ZERO];
        if recurs {
            // A residue of Sᴾ serves, as each term of it has a lag of P or more, and K divides the ratio.
            let lines = Moves::new(steps, self.round, scope)?.power(self.round)?;
            let choices = BigInt::from(steps.len()).pow(self.round as u32);
            denominator = over(lines.into_iter().map(|c| -c).collect(), &choices)?;
            denominator.resize(denominator.len().max(1), BigInt::ZERO);
        }
        denominator[0] = BigInt::one();
        Ok(Definition::with_terms(terms, denominator))
    }

    /// The rule itself, with a factor of the ratio for each unit of a step. It is exact up to the
    /// last k(n) that is no unit.
    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        let (steps, load) = (
            self.game.steps_in_sight(scope.horizon),
            self.workload(scope)?,
        );
        Cost::memory(load.values * cost::bytes(load.coefficient_bits))
            .admit(|| "the table of the chances".into())?;
        let (steps, modulus) = (word_steps(steps), scope.modulus.cloned().map(BigInt::from));
        let inverse = |count: usize| BigInt::from(count).modinv(modulus.as_ref()?);
        let mut inverses = Vec::from_iter((1..=steps.len()).rev().map_while(inverse));
        inverses.reverse();
        let exact_counts = steps.len() - inverses.len();
        let weight = |&step: &usize| match &modulus {
            Some(modulus) if exact_counts == 0 => self.scale.ratio.modpow(&step.into(), modulus),
            _ => self.scale.ratio.pow(step as u32),
        };
        let (weights, seat) = (Vec::from_iter(steps.iter().map(weight)), self.seat);
        // The latest rows of the table, newest first, with one value for each t.
        let mut recent: VecDeque<Vec<BigInt>> = VecDeque::new();
        let mut row = vec![BigInt::ZERO; self.round];
        row[0].clone_from(&self.scale.divisor);
        Ok(Box::new(std::iter::repeat_with(move || {
            let (round, allowed) = (
                row.len(),
                steps.partition_point(|&step| step <= recent.len()),
            );
            for (step, weight) in steps[..allowed].iter().zip(&weights) {
                for (t, value) in recent[step - 1].iter().enumerate() {
                    row[(t + 1) % round] += value * weight;
                }
            }
            for value in &mut row {
                *value = match (allowed.checked_sub(exact_counts + 1), &modulus) {
                    (Some(i), Some(modulus)) => &*value * &inverses[i] % modulus,
                    _ => &*value / allowed.max(1),
                };
            }
            let term = modulus
                .iter()
                .fold(row[seat].clone(), |term, modulus| term % modulus);
            recent.push_front(std::mem::replace(&mut row, vec![BigInt::ZERO; round]));
            recent.truncate(steps.last().copied().unwrap_or(0));
            term
        })))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        let steps = self.game.steps_in_sight(scope.horizon);
        let longest = steps.last().map_or(0.0, float);
        let bits = (longest * log2(&self.scale.ratio)).max(1.0);
        Ok(Workload {
            products: (self.round * (steps.len() + 2)) as f64,
            coefficient_bits: scope.modulus.map_or(bits, |m: &BigUint| m.bits() as f64),
            values: self.round as f64 * longest,
        })
    }

    fn full_horizon(&self) -> u64 {
        self.game.order(self.round)
    }

    fn admit_below_offset(&self, index: &BigInt, offset: &BigInt) -> Result<()> {
        Err(below_target(index, offset))
    }
}

#[cfg(test)]
mod tests {
    use num_traits::Zero;

    use super::*;
    use crate::game::rules::random_game;
    use crate::{ErrorKind, Fraction, Method, Player};

    /// The chances at the first distances, by following all moves down from each start.
    fn by_the_rules(game: &Game, winner: Winner, count: usize) -> Vec<Rational> {
        let (steps, players) = (word_steps(game.steps()), game.players().len());
        // wins[n][seat] is the chance after that seat has said the number at the distance n.
        let has_won = |seat| [Winner::Any, Player::at(seat).into()].contains(&winner);
        let first = (0..players).map(|seat| BigInt::from(u8::from(has_won(seat))).into());
        let mut wins: Vec<Vec<Rational>> = vec![first.collect()];
        for n in 1..count {
            let allowed = Vec::from_iter(steps.iter().filter(|&&step| step <= n));
            let mean = |seat: usize| {
                let chances = allowed
                    .iter()
                    .map(|&step| &wins[n - step][(seat + 1) % players]);
                chances.fold(Rational::zero(), |sum, chance| {
                    sum + chance / BigInt::from(allowed.len())
                })
            };
            wins.push((0..players).map(mean).collect());
        }
        wins.into_iter().map(|row| row[0].clone()).collect()
    }

    #[test]
    fn every_method_follows_the_rules() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..90 {
            let mut game = random_game(&mut rng, 7);
            if round % 4 == 0 {
                let far = [BigInt::from(2000), BigInt::from(10).pow(30)];
                game = Game::new(0, [game.steps(), &far].concat()).unwrap();
            }
            let player = Player::at(rng.usize(..game.players().len()));
            let winner = [player.into(), player.into(), Winner::Any][rng.usize(..3)];
            let method = [Method::Auto, Method::Dp, Method::Matrix][round % 3];
            let chance = game.chance(winner).unwrap().with_method(method);
            let expected =
                Vec::from_iter(by_the_rules(&game, winner, 45).iter().map(Fraction::from));
            let found: Result<Vec<_>> = chance.terms(..game.target() + 45).unwrap().collect();
            assert_eq!(found.unwrap(), expected, "{game:?} {winner}");
            for modulus in [2, 9, 1_000_000_007] {
                let n = rng.usize(..45);
                let found = chance
                    .term_mod(game.target() + n, modulus)
                    .map_err(|error| error.kind());
                let expected = expected[n].modulo(modulus).map_err(|error| error.kind());
                assert_eq!(found, expected, "{game:?} {winner} {n} {modulus}");
            }
        }
    }

    #[test]
    fn far_chances_need_only_the_steps_in_sight() {
        let game = Game::new(7, [1.into(), 2.into(), BigInt::from(10).pow(30)]).unwrap();
        let [long, plain] = [game, Game::default()].map(|game| game.chance(Player::B).unwrap());
        assert_eq!(long.term(5000).unwrap(), plain.term(5000).unwrap());
        let far = 10u64.pow(18);
        assert_eq!(long.places_of_term(far, 4).unwrap(), "0.5000");
        assert_eq!(
            long.term_mod(far, 9).unwrap(),
            plain.term_mod(far, 9).unwrap()
        );
        assert_eq!(plain.term(6).unwrap_err().kind(), ErrorKind::BadInput);
        assert_eq!(
            Game::default()
                .chance(Winner::Any)
                .unwrap()
                .term(far)
                .unwrap(),
            1
        );
    }
}
