//! `count --explain`: the table, the transfer matrix, its squarings, and the closed form.

use grab7::num_bigint::BigInt;
use grab7::{Game, Matrix, Notation, Player, Recurrence, Winner};
use num_traits::{ToPrimitive, Zero};

use super::page::{Page, ellipsis_row};
use super::values::{self, MAX_EXACT_DISTANCE};
use crate::failure::Result;
use crate::render::format::{alternatives, elided, short};

/// A longer table, or list of squarings, shows only its ends.
const MAX_ROWS: u32 = 32;
const FIRST_ROWS: u32 = 10;
const LAST_ROWS: u32 = 3;
/// With more players, the tables show only the first ones and the winner.
const MAX_COLUMNS: usize = 4;
/// A matrix with more rows is described and not shown.
const MAX_SHOWN_STATES: usize = 12;
/// The first `WHOLE_POWERS` matrices are printed, if they have at most `MAX_SQUARED_STATES` rows.
const WHOLE_POWERS: u64 = 4;
const MAX_SQUARED_STATES: usize = 8;
/// A count at a large distance costs about as much as a residue of the answer. It is left out if the
/// matrix has more rows than this, or the distance more bits.
const MAX_FAR_STATES: u32 = 40;
const MAX_FAR_BITS: u64 = 4_000;
/// A closed form for more states, or of more characters, is too long to read.
const MAX_FORMULA_STATES: u32 = 100;
const MAX_FORMULA_LENGTH: usize = 1_000;

/// Explains the wins of `winner` at `m`, which is not below the target.
pub fn count(game: &Game, winner: Winner, m: &BigInt, modulus: Option<&BigInt>) -> Result<Page> {
    let is_shown = |&(seat, player): &(usize, Player)| {
        game.players().len() <= MAX_COLUMNS || seat < MAX_COLUMNS - 1 || winner == player.into()
    };
    let shown = game
        .players()
        .enumerate()
        .filter(is_shown)
        .map(|(_, player)| player.into());
    let all = (winner == Winner::Any).then_some(winner);
    let columns = shown.chain(all).map(|who| Ok((who, game.wins(who)?)));
    let explanation = Explanation {
        columns: columns.collect::<Result<_>>()?,
        distance: m - game.target(),
        game,
        winner,
        m,
        modulus,
    };
    let mut page = Page::default();
    explanation.rules(&mut page);
    explanation.table(&mut page)?;
    explanation.matrix(&mut page)?;
    explanation.squarings(&mut page)?;
    explanation.closed_form(&mut page)?;
    Ok(page)
}

struct Explanation<'a> {
    game: &'a Game,
    winner: Winner,
    m: &'a BigInt,
    /// M − target.
    distance: BigInt,
    modulus: Option<&'a BigInt>,
    columns: Vec<(Winner, Recurrence)>,
}

impl Explanation<'_> {
    fn rules(&self, page: &mut Page) {
        let (m, target) = (short(self.m), short(self.game.target()));
        let steps = alternatives(self.game.steps(), short);
        let who = match self.winner {
            Winner::Player(player) => format!("{player} wins"),
            _ => "any player wins".into(),
        };
        page.paragraph(format!(
            "A says {m}. Then the {} players take turns, B first, to lower the number by {steps}. \
             Whoever says {target} wins. The question is how many games {who}.",
            self.game.players().len()
        ));
        if let Some(modulus) = self.modulus {
            page.paragraph(format!("All counts here are modulo {}.", short(modulus)));
        }
    }

    fn table(&self, page: &mut Page) -> Result<()> {
        page.paragraph("1. The table");
        page.paragraph(
            "Let A(n) be the number of ways in which A comes to say the number n below the start, \
             and likewise for each player. Only A says the start, so A(0) = 1. Any other number \
             follows one that the player before said a step higher:",
        );
        let players: Vec<Player> = self.game.players().collect();
        let before = players.iter().cycle().skip(players.len() - 1);
        let pairs: Vec<_> = players.iter().zip(before).collect();
        page.verbatim(elided(&pairs, |(player, before)| {
            let terms = elided(self.game.steps(), |step| state(**before, &-step));
            format!("{player}(n) = {}", terms.join(" + "))
        }));

        let row = |n: BigInt| self.row([short(&n), short(&(self.m - &n))], &n);
        let mut rows = vec![self.heading(["n", "number"])];
        match self.distance.to_u32().filter(|&last| last < MAX_ROWS) {
            Some(last) => (0..=last).try_for_each(|n| row(n.into()).map(|row| rows.push(row)))?,
            None => {
                (0..FIRST_ROWS).try_for_each(|n| row(n.into()).map(|row| rows.push(row)))?;
                rows.push(ellipsis_row());
                for back in (0..LAST_ROWS)
                    .rev()
                    .filter(|_| self.is_affordable(&self.distance))
                {
                    rows.push(row(&self.distance - back)?);
                }
            }
        }
        page.table(&rows);
        let last = short(&self.distance);
        page.paragraph(match self.winner {
            Winner::Player(player) => {
                format!("The target is reached at n = {last}, so the answer is {player}({last}).")
            }
            _ => format!(
                "The target is reached at n = {last}, so the answer is the sum of that row."
            ),
        });
        Ok(())
    }

    fn matrix(&self, page: &mut Page) -> Result<()> {
        page.paragraph("2. The transfer matrix");
        let states = self.states(self.game.steps());
        let idea = "Each row of the table follows from the rows before it by the same sums, so one \
                    matrix T takes the latest counts, the states, from n to n+1.";
        if states > MAX_SHOWN_STATES.into() {
            let oldest = 1 - self.game.steps().last().unwrap_or(&BigInt::ZERO);
            page.paragraph(format!(
                "{idea} Here it has {} rows, too many to show: one for each player and each of the \
                 states from A(n) back to {}. The first {} rows are the sums above, and each of the \
                 others copies one state.",
                short(&states),
                state(Player::A, &oldest),
                self.game.players().len()
            ));
            return Ok(());
        }
        page.paragraph(format!(
            "{idea} A row of T says which old states add up to a new one."
        ));
        let matrix = self.game.matrix()?;
        let names = |shift: i32| {
            let lags = (0..).map(move |lag| BigInt::from(shift - lag));
            let all =
                lags.flat_map(|lag| self.game.players().map(move |player| state(player, &lag)));
            all.take(matrix.size())
        };
        let mut rows = vec![["T".into()].into_iter().chain(names(0)).collect()];
        for (name, entries) in names(1).zip(matrix.rows()) {
            rows.push(
                [name]
                    .into_iter()
                    .chain(entries.iter().map(short))
                    .collect(),
            );
        }
        page.table(&rows);
        Ok(())
    }

    fn squarings(&self, page: &mut Page) -> Result<()> {
        page.paragraph("3. The squarings");
        let (last, bits) = (short(&self.distance), self.distance.bits());
        let idea = "At n = 0 the states are 1, 0, 0, ..., so the first column of T^n begins with \
                    row n of the table.";
        if bits <= 1 {
            page.paragraph(format!("{idea} T^{last} needs no squaring."));
            return Ok(());
        }
        let binary = match bits {
            ..=64 => format!("{last} is {:b} in binary", self.distance),
            _ => format!("The exponent has {bits} binary digits"),
        };
        page.paragraph(format!(
            "{idea} {binary}. For each digit after the first, square the matrix, and multiply it by \
             T if the digit is 1. That reaches the power in {} squaring{}.",
            bits - 1,
            if bits == 2 { "" } else { "s" }
        ));
        if self.states(self.game.steps()) <= MAX_SQUARED_STATES.into() {
            self.first_powers(page)?;
            page.paragraph("The first column of each power begins:");
        }
        let mut rows = vec![self.heading(["n", "T^n"])];
        for digits in 1..=bits {
            let is_skipped = digits > FIRST_ROWS.into() && digits + u64::from(LAST_ROWS) <= bits;
            if bits > MAX_ROWS.into() && is_skipped {
                rows.extend((digits == u64::from(FIRST_ROWS) + 1).then(ellipsis_row));
                continue;
            }
            let n = &self.distance >> (bits - digits);
            rows.push(self.row([short(&n), power_step(&n)], &n)?);
        }
        page.table(&rows);
        Ok(())
    }

    /// The matrices that the first few squarings give.
    fn first_powers(&self, page: &mut Page) -> Result<()> {
        let (matrix, bits) = (self.game.matrix()?, self.distance.bits());
        for digits in 2..=bits.min(WHOLE_POWERS + 1) {
            let n = &self.distance >> (bits - digits);
            let rows: Vec<Vec<String>> = match self.modulus {
                Some(modulus) => cells(&matrix.power_mod(&n, modulus)?),
                None => cells(&matrix.power_bigint(&n)?),
            };
            page.paragraph(match power_step(&n) {
                square if n == 2.into() => format!("{square} = T * T ="),
                step => format!("T^{n} = {step} ="),
            });
            page.table(&rows);
        }
        Ok(())
    }

    fn closed_form(&self, page: &mut Page) -> Result<()> {
        page.paragraph("4. The closed form");
        if self.game.players().len() == 2 && self.game.steps() == Game::default().steps() {
            return self.fibonacci(page);
        }
        let mut equations = Vec::new();
        if self.states(self.game.steps()) <= MAX_FORMULA_STATES.into() {
            let found = self.game.wins(self.winner)?.formula();
            match found
                .and_then(|formula| Ok(formula.closed_form()?.equations(Notation::Plain, 'M')))
            {
                Err(error) if values::is_refusal(&error) => {}
                found => equations = found?,
            }
        }
        if (1..=MAX_FORMULA_LENGTH).contains(&equations.iter().map(String::len).sum()) {
            page.paragraph("The counts obey a linear recurrence, whose solution is the exact count a(M) for any start M:");
            page.verbatim(equations);
        } else {
            page.paragraph("For rules of this size, ask `grab7 formula`.");
        }
        Ok(())
    }

    /// The closed form of the game for two with the steps 1 and 2.
    fn fibonacci(&self, page: &mut Page) -> Result<()> {
        page.paragraph(
            "The sum A(n) + B(n) adds up its two previous values, so it is the Fibonacci number \
             F(n+1). The difference e(n) = A(n) - B(n) is minus the sum of its two previous values, \
             so it runs 1, -1, 0, 1, -1, 0, .... Hence",
        );
        // x/2 mod m needs x mod 2m.
        let doubled = self
            .modulus
            .filter(|_| self.winner != Winner::Any)
            .map(|modulus| modulus * 2);
        let modulus = doubled.as_ref().or(self.modulus);
        let (formula, name) = match self.winner {
            Winner::Player(Player::A) => ("A(n) = (F(n+1) + e(n)) / 2", "A(n)"),
            Winner::Player(_) => ("B(n) = (F(n+1) - e(n)) / 2", "B(n)"),
            _ => ("A(n) + B(n) = F(n+1)", "A(n) + B(n)"),
        };
        page.verbatim([formula.into()]);
        if self.is_affordable(&self.distance) {
            let note = |modulus: Option<&BigInt>| {
                modulus
                    .map(|m| format!(" modulo {}", short(m)))
                    .unwrap_or_default()
            };
            let sum = values::term(&Recurrence::new([1, 1], [1, 1])?, &self.distance, modulus)?;
            let difference = Recurrence::new([-1, -1], [1, -1])?.term(&self.distance)?;
            let wins = values::term(&self.game.wins(self.winner)?, &self.distance, self.modulus)?;
            page.paragraph(format!("At n = {}:", short(&self.distance)));
            page.verbatim([
                format!("F(n+1) = {sum}{}", note(modulus)),
                format!("e(n) = {difference}"),
                format!("{name} = {wins}{}", note(self.modulus)),
            ]);
        }
        Ok(())
    }

    fn heading(&self, first: [&str; 2]) -> Vec<String> {
        let names = self.columns.iter().map(|(who, _)| match who {
            Winner::Player(player) => state(*player, &BigInt::ZERO),
            _ => "all".into(),
        });
        first.map(String::from).into_iter().chain(names).collect()
    }

    /// The `first` cells, and the counts at the distance `n` if they are affordable.
    fn row(&self, first: [String; 2], n: &BigInt) -> Result<Vec<String>> {
        let columns = self.columns.iter().filter(|_| self.is_affordable(n));
        let counts = columns.map(|(_, wins)| values::term(wins, n, self.modulus));
        first.map(Ok).into_iter().chain(counts).collect()
    }

    fn is_affordable(&self, n: &BigInt) -> bool {
        let steps = self.game.steps();
        let steps = &steps[..steps.partition_point(|step| step <= n)];
        *n <= MAX_EXACT_DISTANCE.into()
            || (self.states(steps) <= MAX_FAR_STATES.into() && n.bits() <= MAX_FAR_BITS)
    }

    /// The number of rows of the transfer matrix for these `steps`.
    fn states(&self, steps: &[BigInt]) -> BigInt {
        steps.last().unwrap_or(&BigInt::ZERO) * self.game.players().len()
    }
}

fn cells(matrix: &Matrix<impl Clone + Into<BigInt>>) -> Vec<Vec<String>> {
    matrix
        .rows()
        .map(|row| row.iter().map(short).collect())
        .collect()
}

/// `B(n-1)`, for a `shift` of −1.
fn state(player: Player, shift: &BigInt) -> String {
    match short(shift) {
        _ if shift.is_zero() => format!("{player}(n)"),
        negative if negative.starts_with('-') => format!("{player}(n{negative})"),
        positive => format!("{player}(n+{positive})"),
    }
}

/// How binary exponentiation reaches Tⁿ, such as `(T^2)^2 * T`.
fn power_step(n: &BigInt) -> String {
    let square = match (n >> 1u8).to_u32() {
        Some(0) => return "T".into(),
        Some(1) => "T^2".into(),
        Some(half) => format!("(T^{half})^2"),
        None => "(last)^2".into(),
    };
    if n.bit(0) { square + " * T" } else { square }
}
