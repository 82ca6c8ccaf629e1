//! One term of one sequence, and the exact rewritings that make it easier to enclose.
//!
//! A rewriting keeps the value at the one position that is asked for, and need keep no other.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use crate::poly;
use crate::poly::gcd::{bezout, square_free};
use crate::poly::roots::growth::log2_radius;
use crate::poly::{content, exact_div};
use crate::ring::Integers;
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::fuel::Fuel;
use crate::sequence::algorithm::fiduccia::Fiduccia;
use crate::sequence::generating_function::GeneratingFunction;

/// The coefficient of x^`position` in `fraction`, over a positive `divisor`. The fraction is in
/// lowest terms and has no late start, so each of its roots shows in the sequence, and none is 0.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub fraction: GeneratingFunction,
    pub position: BigUint,
    pub divisor: BigInt,
}

impl Part {
    /// For a `fraction` in lowest terms.
    pub fn new(
        mut fraction: GeneratingFunction,
        mut position: BigUint,
        divisor: BigInt,
    ) -> Result<Self> {
        let degree = fraction.denominator.len() - 1;
        let late = fraction.preperiod();
        if let Some(early) = position.to_usize().filter(|&early| early < late) {
            // The rest of the numerator comes too late to matter.
            fraction.numerator.truncate(early + 1);
            if degree == 0 {
                return Self::power(
                    fraction.numerator.remove(early),
                    1.into(),
                    position,
                    divisor,
                );
            }
            return Self::of(fraction.numerator, fraction.denominator, position, divisor);
        }
        if late > 0 {
            late_start_cost(&fraction, late)?
                .admit(|| format!("passing a late start of {late} terms"))?;
            fraction = after_lead(fraction)?;
            position -= late;
        }
        // A denominator in x^stride keeps the residue classes apart.
        if fraction.stride(&Integers) > 1 {
            let (section, place) = fraction.multisection(&Integers, &position);
            return Self::of(section.numerator, section.denominator, place, divisor);
        }
        Ok(Self {
            fraction,
            position,
            divisor,
        })
    }

    /// The same for any fraction whose denominator starts with 1.
    pub fn of(
        mut numerator: Vec<BigInt>,
        denominator: Vec<BigInt>,
        position: BigUint,
        mut divisor: BigInt,
    ) -> Result<Self> {
        if !divisor.is_one() {
            numerator.push(divisor.clone());
            let common = content(&numerator);
            numerator.iter_mut().for_each(|c| *c /= &common);
            divisor = numerator.pop().unwrap_or(divisor);
        }
        let fraction =
            GeneratingFunction::new(&Integers, numerator, denominator).in_lowest_terms()?;
        Self::new(fraction, position, divisor)
    }

    /// `factor`·`base`^`position`/`divisor`.
    pub fn power(factor: BigInt, base: BigInt, position: BigUint, divisor: BigInt) -> Result<Self> {
        Self::of(vec![factor], vec![BigInt::one(), -base], position, divisor)
    }

    /// The order of the recurrence, which is 0 only for the value 0.
    pub fn order(&self) -> usize {
        self.fraction.order()
    }

    /// About the bits that a term gains on the one before.
    pub fn growth(&self) -> Result<f64> {
        log2_radius(&self.fraction.characteristic(&Integers))
    }

    /// The sum with `other` as one part, if their positions are near enough. What cancels between
    /// the two is then gone exactly.
    pub fn merged(&self, other: &Self, fuel: &mut Fuel) -> Result<Option<Self>> {
        if self.position > other.position {
            return other.merged(self, fuel);
        }
        let gap = &other.position - &self.position;
        let order = other.order() as f64;
        let bits = gap.to_f64().unwrap_or(f64::MAX) * other.growth()? + order * gap.bits() as f64;
        if !fuel.affords(order * bits * 5e-8)? {
            return Ok(None);
        }
        let early = &self.fraction;
        let late = Fiduccia::after_preperiod(&Integers, &other.fraction)?.shifted(&gap)?;
        let mut top = poly::scale(&Integers, &early.numerator, &other.divisor);
        let mut added = poly::scale(&Integers, &late.numerator, &self.divisor);
        let mut bottom = late.denominator;
        if bottom != early.denominator {
            top = poly::mul(&Integers, &top, &bottom)?;
            added = poly::mul(&Integers, &added, &early.denominator)?;
            bottom = poly::mul(&Integers, &bottom, &early.denominator)?;
        }
        poly::add_assign(&Integers, &mut top, &added);
        let divisor = &self.divisor * &other.divisor;
        Self::of(top, bottom, self.position.clone(), divisor).map(Some)
    }

    /// The same value from a recurrence whose highest multiplicity of a root is lower, if that is
    /// above 1. A repeated root widens a ball by a power of n at every squaring.
    ///
    /// This is Hermite's reduction. The operator θ = x·d/dx multiplies the n-th term by n, so at
    /// the one position asked for it can be replaced with that number. For N/(U·Vᵐ), take
    /// s·U·θV + t·V = D and B = −N·s. Then
    /// (m − 1)·D·N/(U·Vᵐ) = θ(B/Vᵐ⁻¹) + ((m − 1)·N·t − U·θB)/(U·Vᵐ⁻¹).
    pub fn with_simpler_roots(&self, fuel: &mut Fuel) -> Result<Option<Self>> {
        let GeneratingFunction {
            numerator,
            denominator,
        } = &self.fraction;
        let bits: u64 = numerator.iter().chain(denominator).map(BigInt::bits).sum();
        if !fuel.affords(self.order() as f64 * 1e-5 + bits as f64 * 1e-9)? {
            return Ok(None);
        }
        let Some((repeated, m @ 2..)) = square_free(denominator)?.pop() else {
            return Ok(None);
        };
        let v = poly::scale(&Integers, &repeated, &repeated[0]);
        let lower = |a: &[BigInt]| {
            exact_div(a, &v)?.ok_or_else(|| Error::check_failed("a factor does not divide"))
        };
        let bottom = lower(denominator)?;
        let u = (1..m).try_fold(bottom.clone(), |u, _| lower(&u))?;
        let theta_v: Vec<BigInt> = v.iter().zip(0usize..).map(|(c, i)| c * i).collect();
        let (s, t, d) = bezout(&poly::mul(&Integers, &u, &theta_v)?, &v)?;

        let n = BigInt::from(self.position.clone());
        let minus_b = poly::mul(&Integers, numerator, &s)?.into_iter();
        let frozen: Vec<BigInt> = minus_b.zip(0usize..).map(|(c, i)| c * (i - &n)).collect();
        let mut top = poly::mul(&Integers, &u, &frozen)?;
        let t = poly::scale(&Integers, &t, &(m - 1).into());
        poly::add_assign(&Integers, &mut top, &poly::mul(&Integers, numerator, &t)?);
        let divisor = &self.divisor * d * (m - 1);
        Self::of(top, bottom, self.position.clone(), divisor).map(Some)
    }
}

/// The generating function of the terms that follow the late start.
fn after_lead(fraction: GeneratingFunction) -> Result<GeneratingFunction> {
    let late = fraction.preperiod();
    if late >= fraction.denominator.len() {
        return Fiduccia::after_preperiod(&Integers, &fraction)?.shifted(&BigUint::ZERO);
    }
    // A jump would expand 1/Q as far as the degree, to numbers far longer than these few terms.
    fraction.after(&Integers, &fraction.terms(&Integers, late)?)
}

/// The cost of running through the `late` terms.
fn late_start_cost(fraction: &GeneratingFunction, late: usize) -> Result<Cost> {
    let growth = log2_radius(&poly::reversed(&fraction.denominator))?;
    let bytes = late as f64 * growth / 8.0;
    let lags = fraction.denominator.iter().filter(|c| !c.is_zero()).count();
    Ok(Cost {
        bytes: 3.0 * bytes * fraction.denominator.len() as f64,
        seconds: 1e-10 * bytes * (late as f64) * lags as f64,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_start_is_dropped_whether_short_or_long() {
        for late in 1..6 {
            let numerator = (1..=late + 3).map(BigInt::from).collect();
            let denominator = [1, -2, 3, -5].map(BigInt::from).to_vec();
            let fraction = GeneratingFunction::new(&Integers, numerator, denominator);
            let terms = fraction.terms(&Integers, late + 8).unwrap();
            let rest = after_lead(fraction).unwrap();
            assert_eq!(rest.terms(&Integers, 8).unwrap(), terms[late..]);
        }
    }
}
