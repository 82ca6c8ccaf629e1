//! A lower bound on a far term of an automaton without negative weights, which needs no recurrence.
//!
//! Let walks of i steps lead from `left` to a state, and of j steps from there to `right`, and let
//! c closed walks of k steps pass through it. Then a(i + j + qk) ≥ c^q. Walks are counted in
//! floats, for a few dozen steps.

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::automaton::Automaton;
use crate::integer::norms::float;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::progress;

/// With fewer states, the recurrence is cheap, and gives the size itself.
pub(crate) const PUMPED_STATES: usize = 100;
/// The steps of a walk: as many as visit so many edges, within these bounds.
const EDGES_PER_WALK: usize = 20_000_000;
const STEPS: [usize; 2] = [12, 64];
/// Counts are cut off here, so that no sum of products overflows.
const CEILING: f64 = 1e140;

/// The term at `position` has at least about so many bits. It is 0 if nothing is known.
pub(crate) fn least_bits(automaton: &Automaton, position: &BigUint) -> Result<f64> {
    let (rows, size) = (&automaton.rows, automaton.size());
    let mut weights = rows.weights.iter().map(|&weight| rows.value(weight));
    let mut ends = automaton.left.iter().chain(&automaton.right);
    if weights.any(|weight| weight.is_negative())
        || ends.any(BigInt::is_negative)
        || !Cost::memory(24.0 * rows.entries() as f64 + 128.0 * rows.count() as f64).fits()
    {
        return Ok(0.0);
    }
    let steps = (EDGES_PER_WALK / rows.entries().max(1)).clamp(STEPS[0], STEPS[1]);
    let [left, right] =
        [&automaton.left, &automaton.right].map(|end| Vec::from_iter(end.iter().map(count)));

    // The state that the most walks pass through, and the first steps at which they leave it.
    let (mut before, mut after) = (vec![0.0; size], vec![0.0; size]);
    let mut exits = vec![0u64; size];
    walk(&automaton.transposed(), &left, steps, &mut |_, counts| {
        (before.iter_mut().zip(counts)).for_each(|(sum, count)| *sum += count);
    })?;
    walk(automaton, &right, steps, &mut |j, counts| {
        for ((sum, exits), &count) in after.iter_mut().zip(&mut exits).zip(counts) {
            *sum += count;
            *exits |= u64::from(count > 0.0) << j;
        }
    })?;
    let through = |&state: &usize| before[state] * after[state];
    let Some(state) = (0..size).max_by(|a, b| through(a).total_cmp(&through(b))) else {
        return Ok(0.0);
    };

    let (mut lengths, mut closed) = (0u128, Vec::new());
    let unit = Vec::from_iter((0..size).map(|i| f64::from(i == state)));
    walk(automaton, &unit, steps, &mut |i, counts| {
        if left.iter().zip(counts).any(|(a, b)| a * b > 0.0) {
            lengths |= u128::from(exits[state]) << i;
        }
        closed.push(counts[state]);
    })?;
    let bits = |k: usize| {
        let class = (position % k).to_usize().unwrap_or(0);
        let is_met = (class..2 * steps)
            .step_by(k)
            .any(|length| lengths >> length & 1 == 1);
        let rounds = (float(position) - 2.0 * steps as f64) / k as f64;
        (is_met && closed[k] > 1.0).then(|| rounds * libm::log2(closed[k]))
    };
    Ok((1..steps).filter_map(bits).fold(0.0, f64::max))
}

fn count(value: &BigInt) -> f64 {
    float(value).min(CEILING)
}

/// Shows `visit` each n below `steps`, with Tⁿ·`start`.
fn walk(
    automaton: &Automaton,
    start: &[f64],
    steps: usize,
    visit: &mut dyn FnMut(usize, &[f64]),
) -> Result<()> {
    let (rows, mut counts) = (&automaton.rows, start.to_vec());
    let sum = |i: usize, counts: &[f64]| {
        let terms = rows.row(i).map(|(j, weight)| match weight {
            1 => counts[j as usize],
            _ => counts[j as usize] * count(&rows.value(weight)),
        });
        terms.sum::<f64>().min(CEILING)
    };
    for n in 0..steps {
        progress::checkpoint()?;
        visit(n, &counts);
        (start.len()..rows.count()).for_each(|i| counts.push(sum(i, &counts)));
        counts = (0..start.len()).map(|i| sum(i, &counts)).collect();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn the_bound_is_below_each_term_and_mostly_near_it() {
        let (mut rng, mut near) = (fastrand::Rng::with_seed(21), 0);
        for _ in 0..60 {
            let (size, period) = (rng.u32(1..5), rng.u32(1..4));
            let edge = |_| {
                let from = rng.u32(..size * period);
                (
                    from,
                    rng.u32(..size) * period + (from + 1) % period,
                    rng.u8(1..3).into(),
                )
            };
            let triples = Vec::from_iter((0..2 * size * period).map(edge)).into_iter();
            let [left, right] = [(); 2]
                .map(|()| Vec::from_iter((0..size * period).map(|_| (rng.u8(..3) == 0).into())));
            let automaton =
                Arc::new(Automaton::from_triples(left.len(), triples, left, right).unwrap());
            let terms = Arc::clone(&automaton).step_naively(None);
            for (position, term) in (0..403u32).zip(terms).skip(400) {
                let (least, bits) = (
                    least_bits(&automaton, &position.into()).unwrap(),
                    term.bits() as f64,
                );
                assert!(least <= bits, "{automaton:?}");
                near += usize::from(least > bits / 2.0);
            }
        }
        assert!(near > 40, "{near}");
    }
}
