//! The number of lines of play that a player wins, as a sequence.
//!
//! With S the sum of x^step over the steps, Sᵏ counts the lines of k moves by the distance they
//! cover. Among P players, the one in seat j makes the moves j, j + P, …, and so wins
//! Sʲ/(1 − Sᴾ) of the lines; all together win 1/(1 − S).

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use super::rules::{below_target, word_steps};
use super::{Game, Player, Winner, bounds, dp_oracle, fibonacci, transfer_matrix};
use crate::integer::convert::IntoInteger;
use crate::matrix::representation::LinearRepresentation;
use crate::poly;
use crate::poly::Polynomial;
use crate::ring::power::power;
use crate::ring::{Decimal, Integers, Residues, Ring, WordResidues};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::{format, limits};
use crate::sequence::Recurrence;
use crate::sequence::source::{
    Decomposition, Definition, Dilation, Naive, Scope, Source, Workload,
};

/// The number of ways in which B wins Grab 7 after A says `m`, which must be 7 or more.
///
/// The answer has about 0.209·`m` digits, and the time is quasi-linear in that.
///
/// ```
/// assert_eq!(grab7::count(10)?.to_string(), "1"); // 10 9 8 7
/// assert_eq!(grab7::count(100)?.to_string(), "9870137109934111583");
/// # Ok::<(), grab7::Error>(())
/// ```
pub fn count<M>(m: impl IntoInteger<M>) -> Result<Decimal> {
    Game::default().wins(Player::B)?.term(m)
}

impl Game {
    /// The number of lines of play that `winner` wins, as a sequence indexed by A's number M.
    ///
    /// Its offset is the target, and an index below that is bad input. Its order is at most the
    /// number of players times the largest step, where steps above M − target do not count.
    /// The work is done when a term is asked for.
    ///
    /// ```
    /// use grab7::{Game, Player};
    ///
    /// let wins = Game::default().wins(Player::B)?;
    /// assert_eq!(wins.term_mod(10u64.pow(18), 1_000_000_007)?, 643_362_874u32.into());
    /// assert!(wins.term(6).is_err());
    /// assert!(Game::default().wins(Player::try_from('C')?).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn wins(&self, winner: impl Into<Winner>) -> Result<Recurrence> {
        let wins = Wins {
            game: self.clone(),
            winner: self.admit_winner(winner.into())?,
        };
        Ok(Recurrence::from_source(wins).with_offset(self.target().clone()))
    }
}

/// A game and a winner, as the source of a sequence whose positions are distances.
struct Wins {
    game: Game,
    winner: Winner,
}

impl Source for Wins {
    fn describe(&self) -> String {
        format!("the wins of {} in a game", self.winner)
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let (seat, round) = self.winner.turn_and_round(self.game.players().len());
        let moves = Moves::new(self.game.steps_in_sight(scope.horizon), round, scope)?;
        let mut denominator = vec![BigInt::one()];
        poly::sub_assign(&Integers, &mut denominator, &moves.power(round)?);
        Ok(Definition::with_numerator(moves.power(seat)?, denominator))
    }

    fn representation(&self, scope: Scope<'_>) -> Result<Option<Arc<LinearRepresentation>>> {
        let wins = transfer_matrix::representation(&self.game, self.winner, scope.horizon)?;
        Ok(Some(Arc::new(wins)))
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        dp_oracle::wins(&self.game, self.winner, scope)
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        let (steps, players) = (
            self.game.steps_in_sight(scope.horizon),
            self.game.players().len() as f64,
        );
        let longest = steps.last().and_then(BigInt::to_f64).unwrap_or(0.0);
        Ok(Workload {
            products: players * steps.len() as f64,
            coefficient_bits: 1.0,
            values: players * longest,
        })
    }

    fn closed_form(&self) -> Option<Decomposition> {
        fibonacci::closed_form(&self.game, self.winner)
    }

    /// Divides the steps by their common factor.
    fn dilation(&self, scope: Scope<'_>) -> Option<Dilation> {
        let steps = self.game.steps_in_sight(scope.horizon);
        let factor = Some(bounds::common_divisor(steps.iter().cloned()));
        let factor = factor.filter(|factor| *factor > BigInt::one())?;
        let game = Game::new(0, steps.iter().map(|step| step / &factor)).ok()?;
        let (game, winner) = (
            game.with_players(self.game.players().len()).ok()?,
            self.winner,
        );
        Some(Dilation {
            base: Arc::new(Self { game, winner }),
            factor: factor.into_parts().1,
            is_filled: false,
        })
    }

    fn full_horizon(&self) -> u64 {
        self.game.order(self.game.players().len())
    }

    fn admit_below_offset(&self, index: &BigInt, offset: &BigInt) -> Result<()> {
        Err(below_target(index, offset))
    }
}

/// The polynomial S, whose powers are wanted up to a degree.
pub(super) struct Moves {
    steps: Vec<usize>,
    degree: usize,
    /// The ring to work in, if the coefficients would outgrow a modulus of one word.
    residues: Option<WordResidues>,
}

impl Moves {
    /// Admits the powers of S up to the `highest`.
    pub fn new(steps: &[BigInt], highest: usize, scope: Scope<'_>) -> Result<Self> {
        let mut order = steps.last().cloned().unwrap_or_default() * highest;
        if let Some(horizon) = scope.horizon {
            // The series up to the horizon depends on no coefficient beyond it.
            order = order.min(horizon.into());
        }
        let degree = order.to_usize().filter(|&d| d <= limits::MAX_ORDER);
        let degree = degree.ok_or_else(|| limits::order_too_high(format::integer(&order)))?;

        // The coefficients of Sᵏ add up to (number of steps)ᵏ.
        let exact_bits = highest as f64 * libm::log2(steps.len().max(1) as f64);
        let modulus = scope.modulus.and_then(BigUint::to_u64);
        let residues = modulus.filter(|_| exact_bits > 64.0).map(WordResidues::new);
        let bits = if residues.is_some() { 64.0 } else { exact_bits };
        // Two results, and the operands and transforms of the last product.
        let bytes = degree as f64 * (4.0 * size_of::<BigInt>() as f64 + bits);
        Cost {
            bytes,
            seconds: bytes * 2.0 * WORD_OP,
        }
        .admit(|| format!("the game's recurrence of order {degree}"))?;
        Ok(Self {
            steps: word_steps(steps),
            degree,
            residues,
        })
    }

    pub fn power(&self, exponent: usize) -> Result<Vec<BigInt>> {
        let Some(ring) = &self.residues else {
            return self.power_in(&Integers, exponent);
        };
        let residues = self.power_in(ring, exponent)?;
        Ok(residues.iter().map(|c| ring.lift(c).into()).collect())
    }

    fn power_in<R: Ring>(&self, ring: &R, exponent: usize) -> Result<Polynomial<R>> {
        let mut base = vec![ring.zero(); self.steps.last().map_or(0, |longest| longest + 1)];
        for &step in &self.steps {
            base[step] = ring.one();
        }
        let times = |a: &[R::Element], b: &[R::Element]| -> Result<Polynomial<R>> {
            let mut product = poly::mul(ring, a, b)?;
            product.truncate(self.degree + 1);
            Ok(poly::trimmed(ring, product))
        };
        power(vec![ring.one()], &exponent.into(), |a, odd| {
            let square = times(&a, &a)?;
            if odd {
                times(&square, &base)
            } else {
                Ok(square)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;
    use crate::game::rules::random_game;

    /// Each player's wins, by visiting every line of play.
    fn walk_the_tree(steps: &[usize], distance: usize, seat: usize, wins: &mut [u64]) {
        wins[seat] += u64::from(distance == 0);
        for step in steps.iter().filter(|&&step| step <= distance) {
            walk_the_tree(steps, distance - step, (seat + 1) % wins.len(), wins);
        }
    }

    /// The terms up to the horizon by the oracle, the generating function and the matrix.
    fn views(game: &Game, winner: Winner, scope: Scope<'_>, count: usize) -> [Vec<BigInt>; 3] {
        let game = game.clone();
        let wins = Wins { game, winner };
        let walks = [
            wins.naive(scope).unwrap(),
            wins.definition(scope).unwrap().naive(scope).unwrap(),
            wins.representation(scope)
                .unwrap()
                .unwrap()
                .naive(scope)
                .unwrap(),
        ];
        walks.map(|walk| walk.take(count).collect())
    }

    #[test]
    fn every_view_counts_the_game_tree() {
        let mut rng = fastrand::Rng::with_seed(7);
        for round in 0..60 {
            let game = if round == 0 {
                Game::default()
            } else {
                random_game(&mut rng, 6)
            };
            let tally = |distance| {
                let mut wins = vec![0; game.players().len()];
                walk_the_tree(&word_steps(game.steps()), distance, 0, &mut wins);
                wins
            };
            let table: Vec<Vec<u64>> = (0..16).map(tally).collect();
            for winner in game.players().map(Winner::from).chain([Winner::Any]) {
                let pick = |wins: &Vec<u64>| match winner {
                    Winner::Player(player) => BigInt::from(wins[player.seat()]),
                    Winner::Any => wins.iter().sum::<u64>().into(),
                };
                let expected: Vec<BigInt> = table.iter().map(pick).collect();
                for view in views(&game, winner, Scope::default(), 16) {
                    assert_eq!(view, expected, "{game:?} {winner}");
                }
                let last = game.wins(winner).unwrap().term_bigint(game.target() + 15);
                assert_eq!(last.unwrap(), expected[15]);
            }
        }
    }

    #[test]
    fn a_scope_changes_nothing_inside_it() {
        let mut rng = fastrand::Rng::with_seed(8);
        for round in 0..120 {
            let game = match round % 20 {
                // Coefficients past a word, which are reduced on the way.
                0 => Game::new(0, 1..=7).unwrap().with_players(26).unwrap(),
                _ => random_game(&mut rng, 20),
            };
            let winner = Player::at(rng.usize(..game.players().len())).into();
            let (horizon, modulus) = (
                rng.u64(..90),
                BigUint::from(rng.u128(1..) >> rng.u32(..128)),
            );
            let modulus = modulus.max(BigUint::one());
            let count = horizon as usize + 1;
            let [exact, ..] = views(&game, winner, Scope::default(), count);
            let expected: Vec<BigInt> = exact
                .iter()
                .map(|t| (t.magnitude() % &modulus).into())
                .collect();
            let scope = Scope {
                modulus: Some(&modulus),
                horizon: Some(horizon),
            };
            for view in views(&game, winner, scope, count) {
                assert_eq!(view, expected, "{game:?} {winner} {scope:?}");
            }
        }
    }

    #[test]
    fn a_huge_step_counts_only_where_it_can_be_taken() {
        let game = Game::new(0, [BigInt::one(), BigInt::from(10).pow(30)]).unwrap();
        let near = Scope {
            modulus: None,
            horizon: Some(3),
        };
        for view in views(&game, Player::B.into(), near, 4) {
            assert_eq!(view, [0, 1, 0, 1].map(BigInt::from));
        }
        let far = game
            .wins(Player::B)
            .unwrap()
            .term_mod(BigInt::from(10).pow(31), 7);
        assert_eq!(far.unwrap_err().kind(), ErrorKind::Limit);
        assert_eq!(game.matrix().unwrap_err().kind(), ErrorKind::Limit);
    }

    #[test]
    fn no_game_starts_below_its_target() {
        assert_eq!(count(7).unwrap().to_string(), "0");
        assert_eq!(count(6).unwrap_err().kind(), ErrorKind::BadInput);
    }
}
