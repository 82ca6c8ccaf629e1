//! `grab7 stones`: Stone Game IX.

use std::io::Write;

use clap::{Args, ValueEnum};
use grab7::Player;
use grab7::num_bigint::BigInt;
use grab7::parse::{Input, Span};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::traits::Run;
use crate::args::input::{self, Argument};
use crate::failure::{Failure, PAST_A_LIMIT, Result};
use crate::output::Output;
use crate::render::{explain, format};

/// Decide Stone Game IX: print true if A wins, else false
///
/// A and B take stones in turn, A first. Whoever makes the sum of the stones taken a multiple of 3
/// loses. If the stones run out first, B wins.
#[derive(Args)]
pub struct Stones {
    /// The values of the stones, each 0 or more [default: read from stdin]
    #[arg(value_name = "VALUE")]
    values: Vec<Argument>,

    /// In place of the values, how many are 0, 1 and 2 modulo 3
    #[arg(long, value_name = "c0,c1,c2", conflicts_with = "values")]
    counts: Option<Argument>,

    /// Apply the `rule`, or `search` the game tree
    #[arg(long, value_enum, default_value_t, hide_possible_values = true)]
    method: Method,

    /// Also show the counts, the deciding case and a line of best play
    #[arg(long)]
    explain: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Method {
    #[default]
    Rule,
    Search,
}

impl Run for Stones {
    const EXAMPLES: &str = "
        grab7 stones 2 1
        grab7 stones 5 1 2 4 3 --explain
        grab7 stones --counts 1e18+1,5,1e17
        grab7 stones --counts 3,4,1 --method search --json";
    const HIDDEN: &[&str] = &["threads"];

    fn run(self, out: &mut Output) -> Result<()> {
        let stones = self.pile()?;
        let moves = match self.method {
            Method::Rule => stones.winning_moves(),
            Method::Search => stones.winning_moves_by_search().map_err(|error| {
                Failure::from(error).hint(PAST_A_LIMIT, "--method rule answers at any size")
            })?,
        };
        if out.is_json() {
            let winner = if moves.is_empty() {
                Player::B
            } else {
                Player::A
            };
            out.object()
                .text("winner", winner)?
                .numbers("moves", moves)?
                .end()?;
        } else {
            writeln!(out, "{}", !moves.is_empty())?;
        }
        if self.explain {
            explain::stones(&stones).print(out)?;
        }
        Ok(())
    }
}

impl Stones {
    fn pile(&self) -> Result<grab7::Stones> {
        let Some(counts) = &self.counts else {
            let counts = input::read_list(&self.values, "VALUE", |input| Ok(tally(input)))??;
            return Ok(grab7::Stones::from_counts(counts)?);
        };
        let counts = counts.read("--counts", Input::list)?;
        let counts: [BigInt; 3] = counts.try_into().map_err(|counts: Vec<_>| {
            let given = counts.len();
            Failure::bad_input(format!(
                "--counts takes three numbers c0,c1,c2, and has {given}"
            ))
        })?;
        grab7::Stones::from_counts(counts).map_err(|error| Failure::from(error).at("--counts"))
    }
}

/// How many values of the list have each residue modulo 3, in constant memory.
fn tally(input: &mut Input<'_>) -> Result<[BigInt; 3]> {
    let (mut singles, mut counts) = ([0u64; 3], [BigInt::ZERO; 3]);
    for entry in 1u64.. {
        let Some(span) = input.next_entry()? else {
            break;
        };
        match span.first().to_u64() {
            Some(value) if !span.is_range() => singles[(value % 3) as usize] += 1,
            _ if span.first().is_negative() => {
                return Err(Failure::bad_input(format!(
                    "line {}: entry {entry} is {}; the value of a stone must be 0 or more",
                    input.line(),
                    format::short(span.first())
                )));
            }
            _ => add_run(&span, &mut counts),
        }
    }
    counts
        .iter_mut()
        .zip(singles)
        .for_each(|(count, singles)| *count += singles);
    Ok(counts)
}

/// Adds a range of values in constant time: whole cycles of the three residues, then the rest.
fn add_run(span: &Span, counts: &mut [BigInt; 3]) {
    let (cycles, rest) = (span.last() - span.first() + 1u8).div_rem(&3.into());
    let first = (span.first() % 3u8).to_usize().unwrap_or(0);
    for i in 0..3 {
        counts[(first + i) % 3] += &cycles + u8::from(rest > i.into());
    }
}
