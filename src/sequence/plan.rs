//! The shortest recurrence, taken apart for exact answers: the part that grows exponentially, and
//! the part whose roots are roots of unity, which is periodic or polynomial.

use std::sync::OnceLock;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;

use super::definition::Fraction;
use super::opening::Opening;
use super::orbit::Orbit;
use super::{Recurrence, once, size};
use crate::integer::norms::float;
use crate::poly;
use crate::poly::roots::growth;
use crate::poly::{cyclotomic, gcd};
use crate::ring::{Integers, plain};
use crate::runtime::error::Result;
use crate::runtime::format;

/// Below this size, an answer is done sooner than its recurrence is split.
pub(super) const SPLIT_BITS: f64 = 16_384.0;
/// The largest orders of the two parts that are split. The split divides by a resultant, whose
/// size is their product.
const SPLIT_ORDERS: (usize, usize) = (64, 4096);

/// What is known of the shortest recurrence. Its parts start after its lead.
#[derive(Debug)]
pub(super) struct Plan {
    /// The bits that each position adds.
    growth: f64,
    /// The bits of the start and of the coefficients.
    start_bits: f64,
    roots_of_unity: cyclotomic::CyclotomicSplit,
    pub opening: Opening,
    whole: Parts,
    split: OnceLock<Option<Parts>>,
}

/// A sequence as a sum of orbits, divided by a constant. One that grows comes first.
#[derive(Debug)]
pub(super) struct Parts {
    pub parts: Vec<Part>,
    pub divisor: BigInt,
}

/// The makings of an [`Orbit`].
#[derive(Debug)]
pub(super) struct Part {
    pub monic: Vec<BigInt>,
    pub state: Vec<BigInt>,
    /// Set if all roots are roots of unity.
    pub cycle: Option<Cycle>,
}

/// The polynomial divides (x^`period` − 1)^`multiplicity`.
#[derive(Clone, Debug)]
pub(super) struct Cycle {
    pub period: BigUint,
    pub multiplicity: usize,
}

impl Recurrence {
    pub(super) fn plan(&self) -> Result<&Plan> {
        once(&self.shared.plan, || Plan::new(self.shortest()?))
    }
}

impl Plan {
    fn new(shortest: &Fraction) -> Result<Self> {
        let monic = poly::reversed(&shortest.denominator);
        let roots_of_unity = cyclotomic::split(&monic)?;
        // Both have the same growth if either has any, and the sparser shows it sooner.
        let rest = &roots_of_unity.rest;
        let terms = |a: &[BigInt]| plain::nonzero(&Integers, a).count();
        let growth = growth::log2_radius(if terms(rest) <= terms(&monic) {
            rest
        } else {
            &monic
        })?;
        let cycle = (roots_of_unity.rest.len() == 1).then(|| Cycle::new(&roots_of_unity));
        let whole = Part {
            monic,
            state: shortest.state(&Integers),
            cycle,
        };
        Ok(Self {
            growth,
            start_bits: shortest.crude_bits(&BigUint::ZERO) + shortest.coefficient_bits(),
            roots_of_unity,
            opening: Opening::of(shortest),
            whole: Parts {
                parts: vec![whole],
                divisor: BigInt::one(),
            },
            split: OnceLock::new(),
        })
    }

    /// About the size of the term at `position`.
    pub fn bits(&self, position: &BigUint) -> f64 {
        let exponential = if self.growth > 0.0 {
            self.growth * float(position)
        } else {
            0.0
        };
        self.cycle_bits(position) + exponential
    }

    /// The same without the exponential part. A root of multiplicity m + 1 gives C(n + m, m),
    /// which is below (e·(n + m)/m)ᵐ.
    pub fn cycle_bits(&self, position: &BigUint) -> f64 {
        let most = self
            .roots_of_unity
            .factors
            .iter()
            .map(|&(_, multiplicity)| multiplicity)
            .max();
        let degree = most.unwrap_or(1) - 1;
        let each = (position + degree).bits() as f64
            - libm::log2(degree.max(1) as f64 / std::f64::consts::E);
        self.start_bits + degree as f64 * each
    }

    /// The digits of the term at `position`, in words, even if its `bits` are past the floats.
    pub fn digits(&self, position: &BigUint, bits: f64) -> String {
        const SCALE: u32 = 40;
        if bits.is_finite() {
            return format!("about {}", size::digits(bits));
        }
        let each = self.growth * std::f64::consts::LOG10_2 * (1u64 << SCALE) as f64;
        format::integer(&((position * each as u64) >> SCALE).into())
    }

    /// The parts that give the term at `position` soonest.
    pub fn parts(&self, position: &BigUint) -> Result<&Parts> {
        if self.bits(position) < SPLIT_BITS {
            return Ok(&self.whole);
        }
        Ok(once(&self.split, || self.partial_fractions())?
            .as_ref()
            .unwrap_or(&self.whole))
    }

    /// With u·c + v·g = d for the cyclotomic c and the rest g, d·w/(c·g) is u·w/g + v·w/c.
    fn partial_fractions(&self) -> Result<Option<Parts>> {
        let cyclotomic::CyclotomicSplit {
            cyclotomic, rest, ..
        } = &self.roots_of_unity;
        let (growing, cyclic) = (rest.len() - 1, cyclotomic.len() - 1);
        if !(1..=SPLIT_ORDERS.0).contains(&growing)
            || !(growing.div_ceil(4)..=SPLIT_ORDERS.1).contains(&cyclic)
        {
            return Ok(None);
        }
        let (u, v, mut divisor) = gcd::bezout(cyclotomic, rest)?;
        let part = |monic: &[BigInt], cofactor: &[BigInt], cycle| -> Result<Part> {
            let state = poly::mul(&Integers, &self.whole.parts[0].state, cofactor)?;
            Ok(Part {
                state: Orbit::new(&Integers, monic, state)?.state,
                monic: monic.to_vec(),
                cycle,
            })
        };
        let mut parts = vec![
            part(rest, &u, None)?,
            part(cyclotomic, &v, Some(Cycle::new(&self.roots_of_unity)))?,
        ];
        let common = parts.iter().fold(divisor.clone(), |common, part| {
            common.gcd(&poly::content(&part.state))
        });
        parts
            .iter_mut()
            .flat_map(|part| &mut part.state)
            .chain([&mut divisor])
            .for_each(|c| *c /= &common);
        // Division by more than a word costs as much as several more orders.
        Ok((divisor.bits() <= 64 || cyclic >= 8).then_some(Parts { parts, divisor }))
    }
}

impl Cycle {
    fn new(split: &cyclotomic::CyclotomicSplit) -> Self {
        let widen = |cycle: Self, &(k, multiplicity): &(usize, usize)| Self {
            period: cycle.period.lcm(&k.into()),
            multiplicity: cycle.multiplicity.max(multiplicity),
        };
        split.factors.iter().fold(
            Self {
                period: BigUint::one(),
                multiplicity: 1,
            },
            widen,
        )
    }
}
