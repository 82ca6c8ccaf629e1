//! Terms of a quasi-polynomial: a sequence whose roots are all roots of unity.
//!
//! If p is their common order and m their highest multiplicity, a(r + q·p) is a polynomial in q of
//! degree below m. Newton's forward-difference formula gives it as Σ C(q, j)·Δʲa(r), from m
//! samples. That takes 2m products of the answer's size, whatever the position.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::fiduccia::Fiduccia;
use super::fiduccia_cost::Jump;
use crate::poly::cyclotomic::CyclotomicSplit;
use crate::ring::{Integers, Semiring, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::progress;

/// Samples up to this many orders apart come from one series, and others from a jump each.
const SERIES_PERIOD: usize = 4;

/// The characteristic polynomial divides (x^`period` − 1)^`multiplicity`.
#[derive(Clone, Debug)]
pub(crate) struct Cycle {
    period: BigUint,
    multiplicity: usize,
}

impl Cycle {
    pub fn new(roots: &CyclotomicSplit) -> Self {
        let (period, multiplicity) = roots.cycle();
        Self {
            period,
            multiplicity,
        }
    }

    /// The cost of a [`term`] of `bits` bits at `position`, for a state of `order` coefficients of
    /// `state_bits`: short jumps to the samples, their differences, and one long sum.
    pub fn cost(
        &self,
        jump: &Jump,
        (order, state_bits): (usize, u64),
        position: &BigUint,
        bits: f64,
    ) -> Cost {
        let count = self.multiplicity as f64;
        let squarings = (&self.period * self.multiplicity).bits();
        let sample_bits = bits.min(count * squarings as f64 + state_bits as f64);
        let sample = jump.rising_evenly(sample_bits, squarings).cost;
        let is_series = self.period <= (SERIES_PERIOD * order).into();
        let jumps = if is_series { 1.0 } else { count };
        let differences = count * count * cost::product(sample_bits, 0.0);
        let sum = 2.0 * count * cost::product(bits, sample_bits.max(position.bits() as f64));
        let conversion = cost::transforms(3.0 * libm::log2(cost::limbs(bits)), bits);
        Cost {
            bytes: sample.bytes + 12.0 * cost::bytes(bits),
            seconds: jumps * sample.seconds + differences + sum + conversion,
        }
    }
}

/// The term of `sequence` at `position`.
pub(crate) fn term(
    sequence: &Fiduccia<Integers>,
    cycle: &Cycle,
    position: &BigUint,
) -> Result<BigInt> {
    let Cycle {
        period,
        multiplicity,
    } = cycle;
    let (periods, first) = position.div_rem(period);
    if periods < BigUint::from(*multiplicity) {
        return sequence.term(position);
    }
    let near = period
        .to_usize()
        .filter(|&period| period <= SERIES_PERIOD * sequence.quotient.degree());
    let mut differences: Vec<BigInt> = match near.zip(first.to_usize()) {
        Some((period, first)) => {
            let terms = sequence.first_terms(first + (multiplicity - 1) * period + 1)?;
            terms.into_iter().skip(first).step_by(period).collect()
        }
        None => (0..*multiplicity)
            .map(|j| sequence.term(&(&first + period * j)))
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
