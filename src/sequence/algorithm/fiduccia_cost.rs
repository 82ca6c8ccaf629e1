//! The time and the memory of Fiduccia's algorithm over the integers.

use num_bigint::{BigInt, BigUint};

use super::fiduccia::{Fiduccia, SHORTCUT_ORDER};
use crate::integer::norms::height;
use crate::ntt::{self, Radix};
use crate::poly::quotient::{BARRETT_TERMS, FOLDED_DEGREE};
use crate::ring::{Integers, cost, plain};
use crate::runtime::cost::{Cost, HUGE_PAGE};
use crate::runtime::memory::{self, Expected};
use crate::runtime::progress;
use crate::simd::Backend;

/// What is wanted at the end of a jump.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Term,
    /// Enough terms to go on by steps.
    Range,
}

/// A cost, and the buffers to lay out for the work.
#[derive(Clone, Copy, Default)]
pub(crate) struct Estimate {
    pub cost: Cost,
    pub buffers: Expected,
}

impl From<Cost> for Estimate {
    fn from(cost: Cost) -> Self {
        let buffers = Expected::default();
        Self { cost, buffers }
    }
}

impl Estimate {
    /// Runs the `work` with its progress tracked and its buffers laid out once.
    pub fn during<T>(self, work: impl FnOnce() -> T) -> T {
        ntt::expect(Backend::chosen(), self.cost.seconds);
        progress::track(self.cost.seconds, || memory::reusing(self.buffers, work))
    }
}

/// What the cost of a jump depends on, besides the size of its numbers.
pub(crate) struct Jump {
    radix: Radix,
    goal: Goal,
    order: usize,
    /// The nonzero coefficients of the polynomial, below the top one.
    weight: usize,
    /// The weight of a square's heaviest form, if the reduction is folded into it.
    folded: Option<f64>,
    /// The weight of the last form, if it needs no operands but the power's coefficients.
    last_form: Option<f64>,
}

impl Jump {
    /// For a jump by `distance` to a term of `bits` bits, with the `monic` polynomial and the
    /// `state` of a [`Fiduccia`].
    pub fn new(
        (radix, goal): (Radix, Goal),
        [monic, state]: [&[BigInt]; 2],
        distance: &BigUint,
        bits: f64,
    ) -> Self {
        /// A shorter term takes too little memory to be worth a look at the weights.
        const LONG_BITS: f64 = (1 << 21) as f64;
        let order = monic.len() - 1;
        // Long numbers are no weights, and would be slow to try.
        let is_short = |values: &[BigInt]| height(values) <= 64;
        let (folded, last_form) = if bits < LONG_BITS || order > SHORTCUT_ORDER {
            let usual = 4.0 * order as f64;
            ((order <= FOLDED_DEGREE).then_some(usual), Some(usual))
        } else {
            let tried = if is_short(state) { state } else { &[] };
            match is_short(monic).then(|| Fiduccia::new(&Integers, monic, tried.to_vec())) {
                Some(Ok(jump)) => (
                    jump.quotient.folded_weight(),
                    jump.last_form_weight(distance).filter(|_| is_short(state)),
                ),
                _ => (None, None),
            }
        };
        Self {
            radix,
            goal,
            order,
            weight: plain::nonzero(&Integers, monic).count() - 1,
            // A single coefficient is squared in the same way whatever multiplies it afterwards.
            folded: folded.or((order == 1).then_some(1.0)),
            last_form,
        }
    }

    /// For a term of `bits` bits, if the size doubles with each of the `squarings`.
    pub fn doubling(&self, bits: f64, squarings: u64) -> Estimate {
        let (radix, weight) = (self.radix, self.weight);
        let (d, limbs) = (self.order as f64, (bits / radix.bits()).max(1.0));
        let shortcut = self.goal == Goal::Term && self.order <= SHORTCUT_ORDER;
        // All coefficients after the last whole squaring. This, `tables` and `values` are counted
        // in lengths of the answer.
        let power = if shortcut { d / 2.0 } else { d };
        let primes = |len: f64| ntt::primes(radix, len).unwrap_or(4) as f64;
        let (mut tables, mut values, transforms) = if let Some(form) = self.folded {
            let primes = primes(form * power / d * limbs / 2.0);
            (primes * power, power, 4.0 * power)
        } else {
            let division = match weight >= BARRETT_TERMS {
                true => 12.0,
                false => weight as f64 / 10.0,
            };
            let tables = primes(power * limbs) * 2.0 * power;
            (tables, 4.5 * power, (8.0 + division) * power)
        };
        let mut seconds = cost::transforms(transforms, bits);
        if shortcut {
            let (form, operands) = self.last_form.map_or((d, 2.0 * d), |form| (form, d));
            let primes = primes(form * limbs / 2.0);
            let at_once = match ntt::primes_at_once(limbs) {
                true => primes,
                false => 1.0,
            };
            tables = tables.max(primes + at_once * (operands - 1.0));
            // Operands that are made from the power's need room to grow in.
            values = values.max((2.0 * operands - d + 1.0) / 2.0);
            seconds += cost::transforms(operands + 1.0, bits);
        }
        if self.goal == Goal::Range {
            // The power times the state, and the term that is being written.
            values += d + 2.0;
        }
        let small_products = squarings as f64 * d * (weight.min(BARRETT_TERMS) as f64 + 8.0);
        seconds += small_products * cost::product(0.0, 0.0);
        // num-bigint's limbs are copied on their way in and out.
        let copies = if radix == Radix::Binary { 2.0 } else { 1.0 };
        let in_place = radix == Radix::Decimal && self.folded.is_some();
        let answer = if in_place { 8.0 * limbs } else { 0.0 };
        let scratch = 8.0 * limbs * tables * ntt::PADDING + ntt::tile_bytes(limbs);
        let bytes = scratch + 8.0 * limbs * values * copies + 8.0 * d * cost::bytes(0.0);
        // Large buffers are rounded up to huge pages, which counts in a jump of a few of them.
        let bytes = bytes + (bytes / 3.0).min(2.0 * HUGE_PAGE as f64);
        Estimate {
            cost: Cost { bytes, seconds },
            buffers: Expected {
                scratch_bytes: scratch as usize,
                answer_bytes: (answer * ntt::PADDING) as usize,
            },
        }
    }

    /// The same if the terms grow like a polynomial, so that the size rises evenly.
    pub fn rising_evenly(&self, bits: f64, squarings: u64) -> Estimate {
        let mut estimate = self.doubling(bits, 1);
        estimate.cost.seconds *= 1.0 + squarings as f64 / 4.0;
        estimate
    }
}
