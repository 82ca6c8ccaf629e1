//! The linear DP: the counts straight from the rules. This shares no arithmetic with the fast routes.

use std::collections::VecDeque;

use num_bigint::{BigInt, BigUint};

use super::rules::word_steps;
use super::{Game, Winner};
use crate::integer::norms::float;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::format;
use crate::sequence::source::{Naive, Scope};

/// For n = 0, 1, 2, …, the ways in which `winner` says the number n below the start.
///
/// A says the start in one way. After that, a player's ways to say a number are the sum of the
/// previous player's ways to say each number one step higher.
pub(super) fn wins(game: &Game, winner: Winner, scope: Scope<'_>) -> Result<Naive> {
    let (steps, players) = (game.steps_in_sight(scope.horizon), game.players().len());
    let longest = steps.last().cloned().unwrap_or_default();
    let row_bytes = size_of::<Vec<BigUint>>() + players * size_of::<BigUint>();
    let bytes = float(&longest) * row_bytes as f64;
    Cost::memory(bytes)
        .admit(|| format!("the table for a step of {}", format::integer(&longest)))?;

    let (steps, modulus) = (word_steps(steps), scope.modulus.cloned());
    let window = steps.last().copied().unwrap_or(1);
    // The latest rows of the table, newest first, with one count for each player.
    let mut recent: VecDeque<Vec<BigUint>> = VecDeque::new();
    let mut row = vec![BigUint::ZERO; players];
    row[0] = 1u8.into();
    Ok(Box::new(std::iter::repeat_with(move || {
        for higher in steps.iter().map_while(|step| recent.get(step - 1)) {
            for (seat, ways) in higher.iter().enumerate() {
                row[(seat + 1) % players] += ways;
            }
        }
        let reduce = |ways: &mut BigUint| match &modulus {
            Some(modulus) if *ways >= *modulus => *ways %= modulus,
            _ => {}
        };
        row.iter_mut().for_each(reduce);
        let mut term = match winner {
            Winner::Player(player) => row[player.seat()].clone(),
            Winner::Any => row.iter().sum(),
        };
        reduce(&mut term);

        // The row that leaves the window lends its memory to the next.
        let spent = recent.len() == window;
        let mut next = spent
            .then(|| recent.pop_back())
            .flatten()
            .unwrap_or_default();
        next.resize(players, BigUint::ZERO);
        next.iter_mut().for_each(num_traits::Zero::set_zero);
        recent.push_front(std::mem::replace(&mut row, next));
        BigInt::from(term)
    })))
}
