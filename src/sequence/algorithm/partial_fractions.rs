//! An exact sequence as a sum of two: one that grows exponentially, and a quasi-polynomial.
//!
//! Let the characteristic polynomial be c·g, where c is its cyclotomic part. With Bézout's
//! u·c + v·g = r, the state w splits as r·w/(c·g) = u·w/g + v·w/c. The long numbers of
//! Fiduccia's algorithm then have the order of g only: 2 in place of 4 for Grab 7. So the time
//! is that of Fiduccia's at that order (von zur Gathen and Gerhard 1999, section 5.11, for the split).

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;

use super::fiduccia::Fiduccia;
use super::fiduccia_cost::{Estimate, Goal, Jump};
use super::iterate::Steps;
use super::quasi_polynomial::{self, Cycle};
use super::sliding_sum;
use crate::integer::norms::height;
use crate::ntt::Radix;
use crate::poly::cyclotomic::CyclotomicSplit;
use crate::poly::roots::term_size::TermSize;
use crate::poly::{self, gcd};
use crate::ring::{Exact, Integers, Ring};
use crate::runtime::error::Result;
use crate::sequence::generating_function::GeneratingFunction;

/// The highest degrees of g and c that are split. The resultant r is as long as their product.
const MAX_DEGREES: (usize, usize) = (64, 4096);

/// The terms after the preperiod, as the sum of `summands` over `divisor`. One that grows is first.
#[derive(Debug)]
pub(crate) struct PartialFractions {
    preperiod: usize,
    summands: Vec<Summand>,
    pub divisor: BigInt,
}

/// The arguments of a [`Fiduccia`].
#[derive(Debug)]
struct Summand {
    monic: Vec<BigInt>,
    state: Vec<BigInt>,
    /// Set for a quasi-polynomial.
    cycle: Option<Cycle>,
}

impl Summand {
    fn in_ring<R: Ring>(&self, ring: &R) -> Result<Fiduccia<R>> {
        let [monic, state] = [&self.monic, &self.state].map(|a| ring.embed_all(a));
        Fiduccia::new(ring, &monic, state)
    }
}

impl PartialFractions {
    /// The `series` as one summand.
    pub fn whole(series: &GeneratingFunction, roots: &CyclotomicSplit) -> Self {
        let whole = Summand {
            monic: poly::reversed(&series.denominator),
            state: series.state(&Integers),
            cycle: (roots.rest.len() == 1).then(|| Cycle::new(roots)),
        };
        Self {
            preperiod: series.preperiod(),
            summands: vec![whole],
            divisor: BigInt::one(),
        }
    }

    /// The `series` as two summands, if that saves time.
    pub fn split(series: &GeneratingFunction, roots: &CyclotomicSplit) -> Result<Option<Self>> {
        let (growing, cyclic) = (roots.rest.len() - 1, roots.cyclotomic.len() - 1);
        if !(1..=MAX_DEGREES.0).contains(&growing)
            || !(growing.div_ceil(4)..=MAX_DEGREES.1).contains(&cyclic)
        {
            return Ok(None);
        }
        let (u, v, mut divisor) = gcd::bezout(&roots.cyclotomic, &roots.rest)?;
        let summand = |monic: &[BigInt], cofactor: &[BigInt], cycle| -> Result<Summand> {
            let state = poly::mul(&Integers, &series.state(&Integers), cofactor)?;
            Ok(Summand {
                state: Fiduccia::new(&Integers, monic, state)?.state,
                monic: monic.to_vec(),
                cycle,
            })
        };
        let mut summands = vec![
            summand(&roots.rest, &u, None)?,
            summand(&roots.cyclotomic, &v, Some(Cycle::new(roots)))?,
        ];
        let contents = summands.iter().map(|summand| poly::content(&summand.state));
        let common = contents.fold(divisor.clone(), |common, content| common.gcd(&content));
        let states = summands.iter_mut().flat_map(|summand| &mut summand.state);
        states.chain([&mut divisor]).for_each(|c| *c /= &common);
        // Division by more than a word costs as much as several more orders.
        Ok((divisor.bits() <= 64 || cyclic >= 8).then_some(Self {
            preperiod: series.preperiod(),
            summands,
            divisor,
        }))
    }

    /// The cost of reaching `position`, which is past the preperiod.
    pub fn estimate(
        &self,
        size: &TermSize,
        (radix, goal): (Radix, Goal),
        position: &BigUint,
    ) -> Estimate {
        let distance = &(position - self.preperiod);
        let estimate = |summand: &Summand| {
            let (monic, state) = (&summand.monic[..], &summand.state[..]);
            // A jump also needs the terms as far as twice the order.
            let farthest = BigUint::from(self.preperiod + 2 * monic.len()).max(position.clone());
            let bits = match summand.cycle {
                Some(_) => size.polynomial_bits(&farthest),
                None => size.bits(&farthest),
            };
            let jump = Jump::new((radix, goal), [monic, state], distance, bits);
            match (&summand.cycle, goal) {
                (None, _) => jump.doubling(bits, distance.bits()),
                (Some(_), Goal::Range) => jump.rising_evenly(bits, distance.bits()),
                (Some(cycle), Goal::Term) => cycle
                    .cost(&jump, (monic.len() - 1, height(state)), distance, bits)
                    .into(),
            }
        };
        let add = |first: Estimate, second: Estimate| Estimate {
            cost: first.cost + second.cost,
            ..first
        };
        let estimates = self.summands.iter().map(estimate);
        estimates.reduce(add).unwrap_or_default()
    }

    /// The term at `position`, which is past the preperiod.
    pub fn term<R: Exact>(&self, ring: &R, position: &BigUint) -> Result<R::Element> {
        let distance = &(position - self.preperiod);
        let term = |summand: &Summand| match &summand.cycle {
            Some(cycle) => quasi_polynomial::term(&summand.in_ring(&Integers)?, cycle, distance)
                .map(|term| ring.embed(&term)),
            None => summand.in_ring(ring)?.term(distance),
        };
        let terms: Vec<R::Element> = self.summands.iter().map(term).collect::<Result<_>>()?;
        Ok(sum_over(ring, terms.into_iter(), &self.divisor))
    }

    /// The terms from `first` on, which is past the preperiod.
    pub fn terms<R: Exact>(
        &self,
        ring: &R,
        first: &BigUint,
    ) -> Result<impl Iterator<Item = R::Element> + use<R>> {
        let steps = |summand: &Summand| {
            let series = summand.in_ring(ring)?.shifted(&(first - self.preperiod))?;
            Ok(Steps::new(
                ring,
                sliding_sum::sparser(ring, &series).unwrap_or(series),
            ))
        };
        let mut steps: Vec<Steps<R>> = self.summands.iter().map(steps).collect::<Result<_>>()?;
        let (ring, divisor) = (ring.clone(), self.divisor.clone());
        Ok(std::iter::repeat_with(move || {
            sum_over(&ring, steps.iter_mut().flat_map(Steps::next), &divisor)
        }))
    }
}

/// The sum of `terms` over `divisor`, in the memory of the first.
fn sum_over<R: Exact>(
    ring: &R,
    mut terms: impl Iterator<Item = R::Element>,
    divisor: &BigInt,
) -> R::Element {
    let mut sum = terms.next().unwrap_or_else(|| ring.zero());
    terms.for_each(|term| ring.add_assign(&mut sum, &term));
    ring.divide(sum, divisor)
}
