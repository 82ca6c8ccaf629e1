//! Terms of a periodic or polynomial sequence, by Newton's forward differences.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::orbit::Orbit;
use super::plan::Cycle;
use crate::ring::{Integers, Semiring};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// Samples up to this many orders apart come from one series, and others from a jump each.
pub(super) const SERIES_PERIOD: usize = 4;

/// The term at `position`, in a time that hardly depends on it.
///
/// Every period-th term is a polynomial of degree below the multiplicity, so with position
/// = r + q·period the term is Σ C(q, j)·Δʲ over the differences of the samples from r on.
pub(super) fn term(orbit: &Orbit<Integers>, cycle: &Cycle, position: &BigUint) -> Result<BigInt> {
    let Cycle {
        period,
        multiplicity,
    } = cycle;
    let (periods, first) = position.div_rem(period);
    if periods < BigUint::from(*multiplicity) {
        return orbit.term(position);
    }
    let near = period
        .to_usize()
        .filter(|&period| period <= SERIES_PERIOD * orbit.quotient.degree());
    let mut differences: Vec<BigInt> = match near.zip(first.to_usize()) {
        Some((period, first)) => {
            let terms = orbit.first_terms(first + (multiplicity - 1) * period + 1)?;
            terms.into_iter().skip(first).step_by(period).collect()
        }
        None => (0..*multiplicity)
            .map(|j| orbit.term(&(&first + period * j)))
            .collect::<Result<_>>()?,
    };
    for j in 1..*multiplicity {
        for i in (j..*multiplicity).rev() {
            differences[i] = &differences[i] - &differences[i - 1];
        }
        progress::checkpoint()?;
    }
    let (mut sum, mut binomial, periods) = (BigInt::ZERO, BigInt::from(1), BigInt::from(periods));
    for (j, difference) in differences.iter().enumerate() {
        if j > 0 {
            binomial = Integers.mul(&binomial, &(&periods - (j - 1))) / j;
        }
        Integers.add_product(&mut sum, &binomial, difference);
        progress::checkpoint()?;
    }
    Ok(sum)
}
