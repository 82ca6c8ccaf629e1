//! `grab7 play`: who wins under best play.

use std::io::Write;

use clap::Args;
use grab7::num_bigint::BigInt;
use grab7::parse::Span;
use grab7::{BestPlay, Player};
use num_traits::ToPrimitive;

use super::traits::Run;
use crate::args::RuleFlags;
use crate::args::input::{self, Argument};
use crate::failure::{Failure, OVER_BUDGET, Result};
use crate::output::{Counter, Output};
use crate::render::format;

/// Find who wins under best play, and by which moves
///
/// A has said M, and B is to move. Whoever cannot move loses, at the target or stuck above it.
///
/// Best play ignores how many lines of play each side wins, which is what `count` tells: one side
/// can force a win even where the other wins most of the lines.
#[derive(Args)]
pub struct Play {
    /// The start M, or a range a..b [default: read from stdin]
    #[arg(value_name = "INDEX")]
    indices: Vec<Argument>,

    /// Let whoever cannot move win
    #[arg(long)]
    misere: bool,

    #[command(flatten)]
    rules: RuleFlags,
}

impl Run for Play {
    const EXAMPLES: &str = "
        grab7 play 12
        grab7 play 7..16 --misere
        grab7 play 1e18 --target 0 --steps 2,4,7 --json";
    const HIDDEN: &[&str] = &["threads"];

    fn run(self, out: &mut Output) -> Result<()> {
        let game = self.rules.game()?;
        let mut play = match self.misere {
            true => game.best_misere_play()?,
            false => game.best_play()?,
        };
        input::for_each_index(&self.indices, out, &mut |span, out| {
            let printed = match span.is_range() || out.is_json() {
                true => stream(&mut play, span, out),
                false => describe(&mut play, span.first(), out),
            };
            printed.map_err(|failure: Failure| {
                failure.hint(OVER_BUDGET, "a smaller M needs no period")
            })
        })
    }
}

/// `index winner` lines, or an object for each index.
fn stream(play: &mut BestPlay, span: &Span, out: &mut Output) -> Result<()> {
    let (mut m, mut index) = (span.first().clone(), Counter::new(span.first()));
    out.expect_lines((span.last() - &m + 1u8).to_u64().unwrap_or(u64::MAX));
    while m <= *span.last() {
        let winner = play.winner(&m)?;
        if out.is_json() {
            let (moves, grundy, period) =
                (play.winning_moves(&m)?, play.grundy(&m)?, play.period()?);
            let object = out
                .object()
                .number("index", &index)?
                .text("winner", winner)?;
            let mut object = object.numbers("moves", moves)?;
            if let Some(grundy) = grundy {
                object = object.number("grundy", grundy)?;
            }
            match period {
                Some(period) => object
                    .number("preperiod", period.preperiod())?
                    .number("period", period.length())?,
                None => object.null("preperiod")?.null("period")?,
            }
            .end()?;
        } else {
            out.number(&index)?;
            out.write_all(if winner == Player::A { b" A" } else { b" B" })?;
            out.end_line()?;
        }
        m += 1u8;
        index.step();
    }
    Ok(())
}

/// One line that begins with the winner.
fn describe(play: &mut BestPlay, m: &BigInt, out: &mut Output) -> Result<()> {
    let (winner, moves) = (play.winner(m)?, play.winning_moves(m)?);
    let (grundy, period) = (play.grundy(m)?, play.period()?);
    match (winner, moves.as_slice()) {
        (Player::B, []) => write!(out, "B wins, having no move")?,
        (Player::B, moves) => {
            let digits = |number: &BigInt| grab7::Decimal::from(number).to_string();
            write!(
                out,
                "B wins by saying {}",
                format::alternatives(moves, digits)
            )?;
        }
        _ => write!(out, "A wins: B has no winning move")?,
    }
    write!(out, " (")?;
    if let Some(grundy) = grundy {
        write!(out, "Grundy value {grundy}, ")?;
    }
    match period {
        Some(period) => write!(
            out,
            "preperiod {}, period {})",
            period.preperiod(),
            period.length()
        )?,
        None => write!(out, "no period found)")?,
    }
    Ok(out.end_line()?)
}
