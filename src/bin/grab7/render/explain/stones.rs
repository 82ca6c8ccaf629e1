//! `stones --explain`.

use grab7::num_bigint::BigUint;
use grab7::{Player, Stones};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::page::{Page, ellipsis_row};
use crate::render::format::{alternatives, short};

/// A longer line of play shows only its ends.
const MAX_TURNS: u32 = 20;
const END_TURNS: u32 = 6;

/// The counts, the case that decides, and a line of best play.
pub fn stones(stones: &Stones) -> Page {
    let mut page = Page::default();
    page.paragraph(
        "Only a stone's residue modulo 3 matters. The counts of the residues 0, 1 and 2 are",
    );
    let counts = stones.counts().iter().enumerate();
    page.verbatim(counts.map(|(residue, count)| format!("c{residue} = {}", short(count))));
    page.paragraph(
        "A cannot open with a 0. After the opening, the stones other than 0 are forced: 1, 1, 2, \
         1, 2, ... or 2, 2, 1, 2, 1, .... A stone of residue 0 only passes the turn.",
    );
    page.paragraph(case(stones));
    page.paragraph("A line of best play, with each stone and the sum so far modulo 3:");
    line(stones, &mut page);
    page
}

fn case(stones: &Stones) -> String {
    let [zeros, ones, twos] = stones.counts();
    let a_wins = stones.winner() == Player::A;
    let rule = if zeros.is_even() {
        let finding = if a_wins { "Both are" } else { "They are not" };
        format!(
            "Here c0 is even, so the passes cancel out. Then A wins exactly when c1 and c2 are both at \
             least 1, by opening with the scarcer kind, of which B runs out. {finding}"
        )
    } else {
        format!(
            "Here c0 is odd, so one pass is left and swaps the roles. Then A wins exactly when c1 and c2 \
             differ by at least 3, by opening with the commoner kind. They differ by {}",
            short(&(ones.max(twos) - ones.min(twos)))
        )
    };
    if !a_wins {
        return format!("{rule}, so B wins.");
    }
    let openings = alternatives(&stones.winning_moves(), u8::to_string);
    format!("{rule}, so A wins by opening with residue {openings}.")
}

fn line(stones: &Stones, page: &mut Page) {
    let row = |number: BigUint| {
        let turn = stones.best_turn(&number)?;
        let (residue, sum) = (turn.residue.to_string(), turn.sum.to_string());
        Some(vec![short(&number), turn.player.to_string(), residue, sum])
    };
    let length = stones.best_length();
    let mut rows = vec![
        ["turn", "player", "takes", "sum"]
            .map(String::from)
            .to_vec(),
    ];
    match length.to_u32().filter(|&length| length <= MAX_TURNS) {
        Some(length) => rows.extend((1..=length).filter_map(|k| row(k.into()))),
        None => {
            rows.extend((1..=END_TURNS).filter_map(|k| row(k.into())));
            rows.push(ellipsis_row());
            rows.extend((0..END_TURNS).rev().filter_map(|k| row(&length - k)));
        }
    }
    page.table(&rows);
    page.paragraph(
        match stones.best_turn(length).filter(|last| last.sum == 0) {
            Some(last) => format!(
                "{} had no other kind of stone left, makes the sum a multiple of 3, and loses.",
                last.player
            ),
            None => "The stones have run out, so B wins.".into(),
        },
    );
}
