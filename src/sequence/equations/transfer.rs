//! The recurrence of one sequence of a large system, from the system's transfer matrix.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::Equations;
use super::steps::Steps;
use crate::matrix::dense::Matrix;
use crate::runtime::error::Result;
use crate::sequence::definition::{Definition, Start};
use crate::sequence::source::{Scope, Source};
use crate::sequence::system::{System, zero_entries};

/// The target's recurrence, from the `steps` to the settled time and its `early` terms before it.
pub(super) fn definition(
    equations: &Equations,
    mut steps: Steps,
    mut early: Vec<BigInt>,
    scope: Scope<'_>,
) -> Result<Definition> {
    let scope = Scope {
        horizon: None,
        ..scope
    };
    let late = Arc::new(system(equations, &steps)?).definition(scope)?;
    let (Start::Terms(start) | Start::Numerator(start)) = &late.start;
    let order = start.len().max(late.denominator.len() - 1);
    early.extend(steps.terms_until(equations.settled() + order)?);
    Ok(Definition {
        denominator: late.denominator.clone(),
        start: Start::Terms(early),
    })
}

/// The state is each sequence's last few values, and position 0 is the last step taken.
fn system(equations: &Equations, steps: &Steps) -> Result<System> {
    let depths = equations.depths();
    let state: Vec<(usize, usize)> = (depths.iter().enumerate())
        .flat_map(|(sequence, &depth)| (1..=depth).map(move |lag| (sequence, lag)))
        .collect();
    let slot = |sequence: usize, lag: usize| state.partition_point(|&s| s < (sequence, lag));
    let size = state.len();
    let mut entries = zero_entries(size)?;
    for (i, &(sequence, lag)) in state.iter().enumerate() {
        let (above, row) = entries[..(i + 1) * size].split_at_mut(i * size);
        if lag > 1 {
            row[i - 1] = BigInt::one();
            continue;
        }
        for link in &equations.rules[sequence].links {
            if link.lag > 0 {
                row[slot(link.sequence, link.lag)] += &link.coefficient;
                continue;
            }
            // A value of the same index is evaluated earlier, so its row is above.
            let known = &above[slot(link.sequence, 1) * size..][..size];
            for (entry, c) in row.iter_mut().zip(known).filter(|(_, c)| !c.is_zero()) {
                *entry += &link.coefficient * c;
            }
        }
    }
    let is_target = |&slot: &(usize, usize)| u8::from(slot == (equations.target, 1)).into();
    Ok(System {
        matrix: Matrix::from_entries(size, entries),
        left: state.iter().map(is_target).collect(),
        right: state
            .iter()
            .map(|&(sequence, lag)| steps.back(sequence, lag).clone())
            .collect(),
    })
}
