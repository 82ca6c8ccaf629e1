//! How large an exact answer is, and what the routes to it cost.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::definition::Fraction;
use super::orbit::{Orbit, SHORTCUT_ORDER};
use super::plan::Part;
use crate::integer::norms::{float, height};
use crate::ntt::{self, Radix};
use crate::poly::quotient::{BARRETT_TERMS, FOLDED_DEGREE};
use crate::ring::{Integers, cost, plain};
use crate::runtime::cost::Cost;
use crate::runtime::format;
use crate::runtime::memory::Expected;

/// Up to this size a crude bound serves, and the true growth is not worked out.
pub(super) const CRUDE_BITS: f64 = 2048.0;

/// The decimal digits in `bits` bits, in words.
pub(super) fn digits(bits: f64) -> String {
    format::roughly((bits * std::f64::consts::LOG10_2).ceil())
}

/// The bits of `factor` to the power `position`.
pub(super) fn crude_bits(factor: &BigUint, position: &BigUint) -> f64 {
    match factor.to_u64() {
        Some(0 | 1) => 1.0,
        Some(word) => libm::log2(word as f64) * float(position),
        None => factor.bits() as f64 * float(position),
    }
}

impl Fraction {
    /// A bound on the size of the terms up to `position`, as if no signs cancelled.
    pub(super) fn crude_bits(&self, position: &BigUint) -> f64 {
        let sum = |a: &[num_bigint::BigInt]| a.iter().map(|c| c.magnitude()).sum::<BigUint>();
        crude_bits(&sum(&self.denominator[1..]), position) + sum(&self.numerator).bits() as f64
    }

    /// The nonzero coefficients of the signature.
    pub(super) fn products(&self) -> usize {
        plain::nonzero(&Integers, &self.denominator).count() - 1
    }

    pub(super) fn coefficient_bits(&self) -> f64 {
        height(&self.denominator) as f64
    }

    /// Stepping to a term of `bits` bits at `position`.
    pub(super) fn steps_cost(&self, position: &BigUint, bits: f64) -> Cost {
        let step =
            self.products() as f64 * cost::product(bits / 2.0, self.coefficient_bits()) + 1e-8;
        let (order, steps) = (self.order() as f64, float(position));
        let alive = (self.denominator.len() as f64).min(steps * self.products() as f64) + 2.0;
        Cost {
            bytes: alive * cost::bytes(bits) + order * cost::bytes(0.0),
            seconds: steps * step.min(1e300) + order * cost::product(0.0, 0.0),
        }
    }
}

/// What a jump wants at its end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Landing {
    Term,
    /// Enough terms to go on by steps.
    Window,
}

/// What the cost of a jump depends on, besides the size of its numbers.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    order: usize,
    /// The nonzero coefficients of the polynomial, below the top one.
    products: usize,
    /// The weight of a square's heaviest form, if its reduction is folded in.
    folded: Option<f64>,
    /// The weight of the last form, if it needs no operands but the power's.
    landing: Option<f64>,
}

impl Outline {
    /// For a jump by `distance` to a term of `bits` bits.
    pub fn new(part: &Part, distance: &BigUint, bits: f64) -> Self {
        /// A shorter term takes too little memory to be worth a look at the weights.
        const LONG_BITS: f64 = (1 << 21) as f64;
        let order = part.monic.len() - 1;
        let (folded, landing) = if bits < LONG_BITS || order > SHORTCUT_ORDER {
            let usual = 4.0 * order as f64;
            ((order <= FOLDED_DEGREE).then_some(usual), Some(usual))
        } else {
            // Long numbers are no weights, and would be slow to try.
            let is_short = |values: &[BigInt]| height(values) <= 64;
            let state = is_short(&part.state).then(|| part.state.clone());
            let has_state = state.is_some();
            let orbit = is_short(&part.monic)
                .then(|| Orbit::new(&Integers, &part.monic, state.unwrap_or_default()));
            match orbit {
                Some(Ok(orbit)) => (
                    orbit.quotient.folded_weight(),
                    has_state.then(|| orbit.landing_weight(distance)).flatten(),
                ),
                _ => (None, None),
            }
        };
        Self {
            order,
            products: plain::nonzero(&Integers, &part.monic).count() - 1,
            // A single coefficient is squared in the same way whatever multiplies it afterwards.
            folded: folded.or((order == 1).then_some(1.0)),
            landing,
        }
    }
}

/// The cost of a jump, and the buffers to lay out for it.
#[derive(Clone, Copy, Default)]
pub(super) struct Jump {
    pub cost: Cost,
    pub expected: Expected,
}

impl Jump {
    /// A power of x with coefficients of `bits` bits. Sizes double with each of the `squarings`, so
    /// all before the last cost as much as the last.
    pub fn new(
        radix: Radix,
        outline: Outline,
        bits: f64,
        squarings: u64,
        landing: Landing,
    ) -> Self {
        let Outline {
            order, products, ..
        } = outline;
        let (d, limbs) = (order as f64, (bits / radix.bits()).max(1.0));
        let shortcut = landing == Landing::Term && order <= SHORTCUT_ORDER;
        // The size of the coefficients after the last whole squaring.
        let share = if shortcut { 0.5 } else { 1.0 };
        let primes = |len: f64| ntt::primes(radix, len).unwrap_or(4) as f64;
        // Tables and values are counted in lengths of the answer.
        let (mut tables, mut values, transforms) = if let Some(weight) = outline.folded {
            (
                primes(weight * share * limbs / 2.0) * d * share,
                d * share,
                4.0 * d * share,
            )
        } else {
            let division = if products >= BARRETT_TERMS {
                12.0
            } else {
                products as f64 / 10.0
            };
            (
                primes(d * share * limbs) * 2.0 * d * share,
                4.5 * d * share,
                (8.0 + division) * d * share,
            )
        };
        let mut seconds = cost::transforms(transforms, bits);
        if shortcut {
            let (weight, operands) = outline.landing.map_or((d, 2.0 * d), |weight| (weight, d));
            let primes = primes(weight * limbs / 2.0);
            let at_once = if ntt::primes_at_once(limbs) {
                primes
            } else {
                1.0
            };
            tables = tables.max(primes + at_once * (operands - 1.0));
            // Operands that are made from the power's need room to grow in.
            values = values.max((2.0 * operands - d + 1.0) / 2.0);
            seconds += cost::transforms(operands + 1.0, bits);
        }
        if landing == Landing::Window {
            // The power times the start, and the term that is being written.
            values += d + 2.0;
        }
        // num-bigint's limbs are copied on their way in and out.
        let copies = if radix == Radix::Binary { 2.0 } else { 1.0 };
        let in_place = radix == Radix::Decimal && outline.folded.is_some();
        let overhead = squarings as f64
            * d
            * (products.min(BARRETT_TERMS) as f64 + 8.0)
            * cost::product(0.0, 0.0);
        let scratch = 8.0 * limbs * tables * ntt::PADDING + ntt::tile_bytes(limbs);
        let bytes = scratch + 8.0 * limbs * values * copies + 8.0 * d * cost::bytes(0.0);
        Self {
            cost: Cost {
                bytes,
                seconds: seconds + overhead,
            },
            expected: Expected {
                scratch_bytes: scratch as usize,
                answer_bytes: if in_place {
                    (8.0 * limbs * ntt::PADDING) as usize
                } else {
                    0
                },
            },
        }
    }
}
