//! `grab7 games`: the lines of play themselves.

use std::io::Write;

use clap::Args;
use grab7::{Decimal, Line, Lines, Winner};

use super::traits::Run;
use crate::args::GameFlags;
use crate::args::input::{self, Argument, Optional};
use crate::failure::{Failure, OVER_BUDGET, Result};
use crate::output::Output;
use crate::render::{format, graph};

const DEFAULT_LIMIT: usize = 100;
/// A count of remaining games with more digits than this is abbreviated.
const MAX_DIGITS_IN_NOTE: u64 = 10_000;

/// List the games that a player wins, pick one, or draw them
///
/// Each game is a line of the numbers that are said, and smaller steps come first.
#[derive(Args)]
pub struct Games {
    /// The number that A says first [default: read from stdin]
    #[arg(value_name = "M")]
    start: Option<Argument>,

    /// Stop after K games; 0 for all [default: 100]
    #[arg(long, value_name = "K", group = "choice")]
    limit: Option<Argument>,

    /// Print only the K-th game, counted from 1
    #[arg(long, value_name = "K", group = "choice")]
    nth: Option<Argument>,

    /// Print one game, chosen uniformly at random
    #[arg(long, group = "choice")]
    random: bool,

    /// Seed the choice; a seed gives the same game in every release
    #[arg(long, value_name = "S", requires = "random", conflicts_with_all = ["limit", "nth", "dot"])]
    seed: Option<Argument>,

    /// Draw the game graph for Graphviz, with the ways to each number
    #[arg(long, group = "choice")]
    dot: bool,

    #[command(flatten)]
    game: GameFlags,
}

impl Run for Games {
    const EXAMPLES: &str = "
        grab7 games 12
        grab7 games 20 --winner any --limit 5
        grab7 games 100 --nth 1e18
        grab7 games 30 --random --seed 1
        grab7 games 12 --dot";

    fn run(self, out: &mut Output) -> Result<()> {
        let advice = "take a smaller M, or let `grab7 count` say how many games there are";
        self.print(out)
            .map_err(|failure| failure.hint(OVER_BUDGET, advice))
    }
}

impl Games {
    fn print(&self, out: &mut Output) -> Result<()> {
        let (game, winner) = (self.game.game()?, self.game.winner());
        let m = input::read_list(self.start.as_slice(), "M", |input| input.number())?;
        let (nth, seed) = (self.nth.number("--nth")?, self.seed.number("--seed")?);
        let limit = self.limit.count("--limit", 0)?.unwrap_or(DEFAULT_LIMIT);
        if self.dot {
            return graph::print(&game, m, winner, out);
        }
        let lines = game.lines(m, winner)?;
        let line = match (nth, seed) {
            (Some(k), _) => lines
                .kth(k)
                .map_err(|error| Failure::from(error).at("--nth"))?,
            (_, Some(seed)) => lines.random(seed)?,
            _ if self.random => lines.random_with(|| fastrand::u64(..))?,
            _ => return list(&lines, limit, winner, out),
        };
        print_line(&line, out)
    }
}

fn list(lines: &Lines, limit: usize, winner: Winner, out: &mut Output) -> Result<()> {
    let mut is_empty = true;
    for (printed, line) in lines.iter().enumerate() {
        if printed == limit && limit != 0 {
            out.flush()?;
            return Ok(out.note(remaining(lines, printed))?);
        }
        print_line(&line, out)?;
        is_empty = false;
    }
    match winner {
        _ if !is_empty => {}
        Winner::Player(player) => out.note(format_args!("{player} wins no game from this M"))?,
        _ => out.note("no game reaches the target from this M")?,
    }
    Ok(())
}

/// The note that says how many games follow the first `printed`.
fn remaining(lines: &Lines, printed: usize) -> String {
    let left = match lines.total() {
        Ok(total) if total.digit_count() <= MAX_DIGITS_IN_NOTE => {
            match Decimal::from(total.to_bigint() - printed).to_string() {
                one if one == "1" => "1 game is left".into(),
                many => format!("{many} games are left"),
            }
        }
        Ok(total) => format!(
            "all but {printed} of {} games are left",
            format::shorten(total.to_string())
        ),
        Err(error) => format!("more games are left, but {error}"),
    };
    format!("{left}; --limit K prints K games, and --limit 0 all")
}

fn print_line(line: &Line, out: &mut Output) -> Result<()> {
    if out.is_json() {
        let object = out.object().numbers("game", line.numbers())?;
        return Ok(object.text("winner", line.winner())?.end()?);
    }
    out.numbers(line.numbers(), " ")?;
    Ok(out.end_line()?)
}
