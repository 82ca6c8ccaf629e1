//! The generating function of one sequence of a system, by fraction-free elimination over ℤ\[x\].
//!
//! Let Uⱼ be the series of sequence j from the time when all have settled, and Lᵢⱼ the polynomial
//! of the links from i to j. Then (I − L)·U = R, where R holds the links that reach back before
//! that time. Links of lag 0 form no cycle, so L(0) is nilpotent, and so is each of its principal
//! parts. Hence every principal minor of I − L starts with 1: no pivot is zero, and Bareiss's
//! divisions need no fractions (E. H. Bareiss, 1968). With s sequences it takes s³/3 steps on
//! polynomials.

use std::sync::Arc;

use num_bigint::BigInt;

use super::naive::Evaluation;
use super::system::Equations;
use crate::poly::sparse::SparsePolynomial;
use crate::runtime::cost::{Cost, HEAP_OP};
use crate::runtime::error::Result;
use crate::runtime::progress;
use crate::sequence::source::signature::Definition;

/// The time of a step on the smallest polynomials, and of each coefficient in a division.
const SECONDS_PER_ENTRY: f64 = 8.0 * HEAP_OP;
const SECONDS_PER_COEFFICIENT: f64 = 40.0 * HEAP_OP;

/// The target's recurrence, from the `values` at the settled time and its `early` terms before it.
pub(super) fn definition(
    equations: &Equations,
    values: &Evaluation,
    early: Vec<BigInt>,
) -> Result<Arc<Definition>> {
    let size = equations.rules.len() as f64;
    let bytes = size * size * size_of::<SparsePolynomial>() as f64;
    admit(equations, bytes, size.powi(3) / 3.0 * SECONDS_PER_ENTRY)?;
    let mut rows = augmented(equations, values)?;
    let mut previous = SparsePolynomial::constant(1);
    // The target is in the first row and column, which are left when the last ones are gone.
    while rows.len() > 1 {
        let last = rows.len() - 1;
        let mut pivot_row = rows.remove(last);
        let pivot = pivot_row.remove(last);
        let degree = (pivot.degree() + previous.degree()) as f64;
        admit(
            equations,
            0.0,
            (last * (last + 1)) as f64 * degree * SECONDS_PER_COEFFICIENT,
        )?;
        for row in &mut rows {
            progress::checkpoint()?;
            let factor = row.remove(last).negative();
            for (entry, other) in row.iter_mut().zip(&pivot_row) {
                *entry = entry
                    .times(&pivot)?
                    .plus(factor.times(other)?)
                    .divided(&previous)?;
            }
        }
        previous = pivot;
    }
    let (numerator, denominator) = (rows[0].remove(1), &rows[0][0]);
    let late = numerator.raised(early.len());
    let early: SparsePolynomial = early.into_iter().enumerate().collect();
    let numerator = early.times(denominator)?.plus(late).to_dense()?;
    Ok(Definition::with_numerator(
        numerator,
        denominator.to_dense()?,
    ))
}

/// The rows of (I − L | R), with the target first.
fn augmented(equations: &Equations, values: &Evaluation) -> Result<Vec<Vec<SparsePolynomial>>> {
    let mut order: Vec<usize> = (0..equations.rules.len()).collect();
    order.swap(0, equations.target);
    let depths = equations.depths();
    let past = |j: usize| -> SparsePolynomial {
        (1..=depths[j])
            .map(|lag| (depths[j] - lag, values.back(j, lag).clone()))
            .collect()
    };
    let pasts: Vec<SparsePolynomial> = (0..order.len()).map(past).collect();
    let row = |&i: &usize| {
        let (mut row, mut right) = (Vec::new(), SparsePolynomial::default());
        for &j in &order {
            let links = equations.rules[i].polynomial(j);
            right = right.plus(links.times(&pasts[j])?.lowered(depths[j]));
            row.push(SparsePolynomial::constant(u8::from(i == j)).plus(links.negative()));
        }
        row.push(right);
        Ok(row)
    };
    order.iter().map(row).collect()
}

fn admit(equations: &Equations, bytes: f64, seconds: f64) -> Result<()> {
    let count = equations.rules.len();
    Cost { bytes, seconds }.admit(|| format!("solving a system of {count} sequences"))
}
