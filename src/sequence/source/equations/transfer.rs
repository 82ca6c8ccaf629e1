//! The recurrence of one sequence of a large system, from the system's transfer matrix.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::naive::Evaluation;
use super::system::Equations;
use crate::matrix::representation::LinearRepresentation;
use crate::matrix::sparse::{SparseMatrix, SparseVector};
use crate::matrix::wiedemann;
use crate::ring::Integers;
use crate::runtime::error::Result;
use crate::sequence::source::signature::Definition;

/// The target's recurrence, from the `values` at the settled time and its `early` terms before it.
pub(super) fn definition(
    equations: &Equations,
    mut values: Evaluation,
    mut early: Vec<BigInt>,
    modulus: Option<&BigUint>,
) -> Result<Arc<Definition>> {
    let late = representation(equations, &values);
    let [numerator, denominator] = wiedemann::generating_function(&late, modulus, None)?;
    let order = numerator.len().max(denominator.len() - 1);
    early.extend(values.terms_until(equations.settled() + order)?);
    Ok(Definition::with_terms(early, denominator))
}

/// The state is each sequence's last few values, and position 0 is the last step taken.
fn representation(equations: &Equations, values: &Evaluation) -> LinearRepresentation {
    let depths = equations.depths();
    let state: Vec<(usize, usize)> = (depths.iter().enumerate())
        .flat_map(|(sequence, &depth)| (1..=depth).map(move |lag| (sequence, lag)))
        .collect();
    let slot = |sequence: usize, lag: usize| state.partition_point(|&s| s < (sequence, lag));
    let mut rows: Vec<SparseVector<BigInt>> = Vec::new();
    for &(sequence, lag) in &state {
        if lag > 1 {
            rows.push(SparseVector::unit(&Integers, rows.len() - 1));
            continue;
        }
        let mut row: BTreeMap<usize, BigInt> = BTreeMap::new();
        for link in &equations.rules[sequence].links {
            if link.lag > 0 {
                *row.entry(slot(link.sequence, link.lag)).or_default() += &link.coefficient;
                continue;
            }
            // A value of the same index is evaluated earlier, so its row is above.
            for (column, c) in rows[slot(link.sequence, 1)].entries() {
                *row.entry(column).or_default() += &link.coefficient * c;
            }
        }
        rows.push(SparseVector::from_entries(&Integers, row));
    }
    let value = |&(sequence, lag): &(usize, usize)| values.back(sequence, lag).clone();
    LinearRepresentation {
        matrix: SparseMatrix { rows },
        left: SparseVector::unit(&Integers, slot(equations.target, 1)),
        right: state.iter().map(value).collect(),
    }
}
