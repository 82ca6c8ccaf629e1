//! The game graph in Graphviz's language.

use std::io::{self, Write};

use grab7::num_bigint::{BigInt, BigUint};
use grab7::{Game, Node, Winner};
use num_traits::Zero;

use crate::failure::Result;
use crate::output::Output;

const PREAMBLE: &str = r#"digraph game {
  rankdir=LR;
  fontname="sans-serif";
  node [fontname="sans-serif", shape=box, style=rounded];
  edge [fontname="sans-serif", fontsize=10];"#;

/// Draws each number that can be said from `m` on, or lists them as JSON.
pub fn print(game: &Game, m: BigInt, winner: Winner, out: &mut Output) -> Result<()> {
    // Refuses a winner who does not play.
    game.wins(winner)?;
    let nodes = game.graph(m)?;
    if out.is_json() {
        for node in &nodes {
            let object = out.object().number("number", &node.number)?;
            object
                .numbers("ways", &node.ways)?
                .numbers("moves", &node.moves)?
                .end()?;
        }
        return Ok(());
    }
    writeln!(out, "{PREAMBLE}")?;
    for node in &nodes {
        draw(game, node, out)?;
    }
    write!(
        out,
        r#"  label="Under each number, the ways in which each player comes to say it. "#
    )?;
    match winner {
        Winner::Player(player) => write!(out, "Games that {player} wins: ")?,
        _ => write!(out, "Games that anyone wins: ")?,
    }
    let target = nodes.last().filter(|node| node.number == *game.target());
    let ways = game
        .players()
        .zip(target.into_iter().flat_map(|node| &node.ways));
    let counted = ways.filter(|&(player, _)| [Winner::Any, player.into()].contains(&winner));
    out.number(counted.map(|(_, ways)| ways).sum::<BigUint>())?;
    writeln!(out, "\";\n}}")?;
    Ok(())
}

/// One number with its counts, and the moves from it. The target has a double border, and a number
/// at which play is stuck a dashed one.
fn draw(game: &Game, node: &Node, out: &mut Output) -> io::Result<()> {
    let name = |number: &BigInt, out: &mut Output| {
        out.write_all(b"\"")?;
        out.number(number)?;
        out.write_all(b"\"")
    };
    out.write_all(b"  ")?;
    name(&node.number, out)?;
    out.write_all(br#" [label="\N"#)?;
    for (player, ways) in game.players().zip(&node.ways) {
        // Among many players, most cannot say a given number.
        if node.ways.len() <= 3 || !ways.is_zero() {
            write!(out, r"\n{player}: ")?;
            out.number(ways)?;
        }
    }
    out.write_all(match node.moves.is_empty() {
        true if node.number == *game.target() => br#"", peripheries=2];"#,
        true => br#"", style="rounded,dashed"];"#,
        false => br#""];"#,
    })?;
    out.end_line()?;
    for next in &node.moves {
        out.write_all(b"  ")?;
        name(&node.number, out)?;
        out.write_all(b" -> ")?;
        name(next, out)?;
        out.write_all(b" [label=")?;
        name(&(next - &node.number), out)?;
        out.write_all(b"];")?;
        out.end_line()?;
    }
    Ok(())
}
