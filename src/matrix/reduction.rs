//! Makes an automaton smaller and quicker to step. Its sequence stays the same.
//!
//! It is trimmed to the states on a path from `left` to `right`, by two searches in linear time.
//! Then inner states that save no addition are bypassed, and equivalent states are
//! [lumped](super::lumping).

use num_bigint::BigInt;
use num_traits::Zero;

use super::automaton::Automaton;
use super::lumping::lumped;
use super::rows::Rows;
use crate::runtime::error::Result;

/// An inner state with more edges, or with a larger weight, is never bypassed.
const INLINED_EDGES: usize = 16;
const INLINED_WEIGHT: i32 = 1 << 10;
/// With more edges, a search for idle states waits for memory, and is not worth it for a few steps.
const TRIMMED_EDGES: usize = 1 << 20;

/// The form that the recurrence is sought in. Merging states takes as long as some dozens of steps,
/// and is left out unless `merges`.
pub(super) fn reduced(automaton: &Automaton, merges: bool) -> Result<Automaton> {
    if !merges && !automaton.has_inner_states() && automaton.rows.entries() > TRIMMED_EDGES {
        return Ok(arranged(automaton));
    }
    let mut automaton = shortened(trimmed(automaton))?;
    if merges {
        automaton = lumped(&automaton)?;
        // States with the same past merge in the transpose.
        let transposed = lumped(&automaton.transposed())?;
        if transposed.rows.count() < automaton.rows.count() {
            automaton = transposed.transposed();
        }
        automaton = shortened(automaton)?;
    }
    Ok(arranged(&automaton))
}

/// The form that is shown: the states keep their order and their meaning, and if at most
/// `written_out` are left, there are no inner ones.
pub(crate) fn simplified(automaton: &Automaton, written_out: usize) -> Result<Automaton> {
    let automaton = lumped(&trimmed(automaton))?;
    match automaton.size() <= written_out {
        true => lumped(&automaton.inlined(&|_, _| true)?),
        false => Ok(automaton),
    }
}

/// Only the states that lie on a path from `left` to `right`.
fn trimmed(automaton: &Automaton) -> Automaton {
    let after = reachable(&automaton.rows, &automaton.left);
    let before = reachable(&automaton.incoming(|i| i), &automaton.right);
    let is_kept = |&i: &u32| after[i as usize] && before[i as usize];
    automaton.selected(&Vec::from_iter((0..after.len() as u32).filter(is_kept)))
}

/// For each state, whether a path leads to it from one where `ends` is not zero.
fn reachable(rows: &Rows, ends: &[BigInt]) -> Vec<bool> {
    let mut seen: Vec<bool> = ends.iter().map(|end| !end.is_zero()).collect();
    let mut found: Vec<u32> = (0..ends.len() as u32)
        .filter(|&i| seen[i as usize])
        .collect();
    seen.resize(rows.count(), false);
    let mut done = 0;
    while done < found.len() && found.len() < seen.len() {
        let targets = rows.row(found[done] as usize).map(|edge| edge.0);
        found.extend(targets.filter(|&to| !std::mem::replace(&mut seen[to as usize], true)));
        done += 1;
    }
    seen
}

/// Without the inner states that have one edge in or one edge out, which save no addition.
fn shortened(automaton: Automaton) -> Result<Automaton> {
    if !automaton.has_inner_states() {
        return Ok(automaton);
    }
    let mut uses = vec![0u32; automaton.rows.count()];
    (automaton.rows.columns.iter()).for_each(|&to| uses[to as usize] += 1);
    automaton.inlined(&|state, weights| {
        weights.len() <= if uses[state] == 1 { INLINED_EDGES } else { 1 }
            && weights.iter().all(|weight| weight.abs() <= INLINED_WEIGHT)
    })
}

/// Puts inner states that do not depend on each other side by side, and likewise rows of one kind
/// and length: short loops run several times as fast if their lengths can be predicted.
pub(super) fn arranged(automaton: &Automaton) -> Automaton {
    let (rows, mut levels) = (&automaton.rows, vec![0u32; automaton.size()]);
    for inner in automaton.size()..rows.count() {
        let below = rows.row(inner).map(|(to, _)| levels[to as usize]).max();
        levels.push(below.unwrap_or(0) + 1);
    }
    let mut order: Vec<u32> = (0..rows.count() as u32).collect();
    order.sort_by_cached_key(|&i| {
        let mut row = rows.row(i as usize);
        let len = row.len() as u32;
        (levels[i as usize], row.any(|edge| edge.1 != 1), len)
    });
    automaton.selected(&order)
}
