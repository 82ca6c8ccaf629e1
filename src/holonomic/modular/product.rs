//! The product of n steps modulo pᵉ, with no division.
//!
//! The product of the i-th block of pʲ steps is a polynomial in pʲ·i with integer coefficients, so
//! modulo pᵉ its degree in i is below e/j. Joining p blocks at a time therefore gives steps of ever
//! lower degree, and from j = e on one matrix, whose power is taken. That is the period pᵉ, reached
//! in O(p·e²) steps. Granville (1997) treats the factorial so.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::plan::PrimePower;
use super::sampling;
use super::steps::{ResidueMatrix, ResidueStepper};
use crate::ring::Residues;
use crate::ring::power::power_by;
use crate::runtime::error::{Error, Result};
use crate::runtime::progress::{self, Ticker};

/// Takes `count` steps by the cheapest route. The ring is that of the `modulus`.
pub(super) fn apply<R: Residues>(
    mut stepper: ResidueStepper<R>,
    state: &mut ResidueMatrix<R::Element>,
    mut count: BigUint,
    modulus: &PrimePower,
) -> Result<()> {
    let (ring, size) = (stepper.ring.clone(), stepper.shape().size);
    let ((levels, is_power), _) =
        (stepper.shape()).plan(&count, state.entries.len() / size, modulus);
    for level in 1..=levels {
        let rest;
        (count, rest) = count.div_rem(&modulus.base);
        direct(&mut stepper, state, &rest, modulus)?;
        let degree = stepper.shape().coarser(level, modulus).degree;
        let mut blocks = vec![ResidueMatrix::identity(&ring, size); degree + 1];
        for block in &mut blocks {
            direct(&mut stepper, block, &modulus.base, modulus)?;
        }
        stepper = ResidueStepper::through(&ring, size, &blocks);
    }
    if !is_power {
        return direct(&mut stepper, state, &count, modulus);
    }
    let seconds = stepper.shape().product(modulus).seconds;
    let times = |a: &ResidueMatrix<_>, b: &ResidueMatrix<_>| {
        progress::advance(seconds).and(a.times(&ring, b))
    };
    let power = power_by(
        ResidueMatrix::identity(&ring, size),
        &stepper.next_matrix(),
        &count,
        times,
    )?;
    *state = power.times(&ring, state)?;
    Ok(())
}

/// Takes `count` steps by sampling, or one by one, and leaves the `stepper` after them.
fn direct<R: Residues>(
    stepper: &mut ResidueStepper<R>,
    state: &mut ResidueMatrix<R::Element>,
    count: &BigUint,
    modulus: &PrimePower,
) -> Result<()> {
    let too_many = || Error::limit("the answer takes more than 2^64 steps");
    let (shape, mut count) = (stepper.shape(), count.to_u64().ok_or_else(too_many)?);
    let columns = state.entries.len() / shape.size;
    while let (Some(block), _) = shape.direct(count as f64, columns, modulus) {
        let blocks = usize::try_from(count / block).map_err(|_| too_many())?;
        sampling::apply(stepper, state, block as usize, blocks)?;
        stepper.skip(&(count - count % block).into());
        count %= block;
    }
    let mut ticker = Ticker::new(shape.step(columns, modulus).seconds);
    for _ in 0..count {
        stepper.step(state);
        ticker.tick()?;
    }
    Ok(())
}
