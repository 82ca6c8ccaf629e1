//! A term of a sequence over a scale, and the exact rewritings that make it easier to enclose.
//!
//! A rewriting keeps the value at the one position that is asked for, and may change all others.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::dominant_root::DominantRoot;
use crate::integer::norms::log2;
use crate::integer::rational::{Rational, Scale};
use crate::poly;
use crate::poly::gcd::{bezout, square_free};
use crate::poly::roots::growth::log2_radius;
use crate::poly::{content, exact_div};
use crate::ring::power::element_power;
use crate::ring::{Integers, cost};
use crate::runtime::cost::{HEAP_OP, WORD_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::fuel::Fuel;
use crate::sequence::algorithm::fiduccia::Fiduccia;
use crate::sequence::eval::evaluator::Question;
use crate::sequence::eval::sequence::Sequence;
use crate::sequence::generating_function::GeneratingFunction;

/// The coefficient of x^`position` in `series`, over the `scale` there. The series is in
/// lowest terms and has no preperiod, so each of its roots shows in the sequence, and none is 0.
#[derive(Clone, Debug)]
pub(crate) struct ScaledTerm {
    pub series: GeneratingFunction,
    pub position: BigUint,
    pub scale: Scale,
    /// Set if the value is to be enclosed by way of this root.
    pub dominant: Option<DominantRoot>,
}

/// A term of at most this many bits is computed exactly, and taken out as a constant.
const SHORT_BITS: f64 = 1e4;

impl ScaledTerm {
    /// Terms that add up to the answer to `question`: one, or two prefix sums for a sum.
    pub fn summands(
        sequence: &Sequence,
        divisor: &BigInt,
        question: &Question,
    ) -> Result<Vec<Self>> {
        let (first, scale) = (question.first(), &Scale::of_divisor(divisor.clone()));
        let Question::Sum(_, last) = question else {
            return Ok(vec![Self::at(sequence, scale, first)?]);
        };
        let sums = sequence.prefix_sums(first, None)?;
        let mut terms = vec![Self::at(&sums, scale, &(last + 1))?];
        if !first.is_zero() {
            terms.push(Self::at(&sums, scale, first)?.negated());
        }
        Ok(terms)
    }

    /// The term at `position` of a `series` in lowest terms, not rewritten, so that the later terms
    /// stay as well. There is none in the preperiod, or if only zeros follow it.
    pub fn first_of_range(
        series: &GeneratingFunction,
        scale: &Scale,
        position: &BigUint,
    ) -> Result<Option<Self>> {
        if series.degree() == 0 || *position < series.preperiod().into() {
            return Ok(None);
        }
        Ok(Some(Self {
            position: position - series.preperiod(),
            series: after_preperiod(series.clone())?,
            scale: scale.section(1, series.preperiod())?,
            dominant: None,
        }))
    }

    /// At a negative `position`, the ratio must be 1.
    pub fn at(sequence: &Sequence, scale: &Scale, position: &BigInt) -> Result<Self> {
        if position.is_negative() {
            return Self::at(&sequence.reversed(None)?.0, scale, &(-1 - position));
        }
        let position = position.magnitude();
        let series = sequence.truncated(position).minimal()?.clone();
        Self::new(series, position.clone(), scale.clone())
    }

    pub fn negated(mut self) -> Self {
        self.series.numerator.iter_mut().for_each(|c| *c *= -1);
        self
    }

    /// For a `series` in lowest terms.
    fn new(mut series: GeneratingFunction, position: BigUint, scale: Scale) -> Result<Self> {
        let preperiod = series.preperiod();
        if let Some(n) = position.to_usize().filter(|&n| n < preperiod) {
            // The numerator's coefficients past xⁿ have no effect on the term.
            series.numerator.truncate(n + 1);
            return match series.degree() {
                0 => Self::power(series.numerator.remove(n), 1.into(), position, scale),
                _ => Self::of(series.numerator, series.denominator, position, scale),
            };
        }
        let (series, position) = (after_preperiod(series)?, position - preperiod);
        let scale = scale.section(1, preperiod)?;
        // If Q is a polynomial in xᵏ, only the terms in the position's class modulo k matter.
        if let stride @ 2.. = series.stride(&Integers) {
            let scale = scale.section(stride, (&position % stride).to_usize().unwrap_or(0))?;
            let (section, place) = series.multisection(&Integers, &position);
            return Self::of(section.numerator, section.denominator, place, scale);
        }
        Ok(Self {
            series,
            position,
            scale,
            dominant: None,
        })
    }

    /// The same for any series whose denominator starts with 1.
    pub fn of(
        mut numerator: Vec<BigInt>,
        denominator: Vec<BigInt>,
        position: BigUint,
        mut scale: Scale,
    ) -> Result<Self> {
        if !scale.divisor.is_one() {
            numerator.push(scale.divisor);
            let common = content(&numerator);
            numerator.iter_mut().for_each(|c| *c /= &common);
            scale.divisor = numerator.pop().unwrap_or_default();
        }
        let series =
            GeneratingFunction::new(&Integers, numerator, denominator).in_lowest_terms()?;
        Self::new(series, position, scale)
    }

    /// `factor`·`base`^`position` over the `scale`.
    pub fn power(factor: BigInt, base: BigInt, position: BigUint, scale: Scale) -> Result<Self> {
        Self::of(vec![factor], vec![BigInt::one(), -base], position, scale)
    }

    /// The order of the recurrence, which is 0 only for the value 0.
    pub fn order(&self) -> usize {
        self.series.order()
    }

    /// The time to convert the coefficients to decimal.
    pub fn conversion_seconds(&self) -> f64 {
        let all = self.series.numerator.iter().chain(&self.series.denominator);
        all.map(|c| cost::radix_conversion(c.bits() as f64)).sum()
    }

    /// About log₂ of the largest modulus of a root.
    pub fn growth(&self) -> Result<f64> {
        log2_radius(&self.series.characteristic(&Integers))
    }

    /// The sum with `other` as one term, if their positions are near enough. Whatever cancels
    /// between the two then does so exactly.
    pub fn merged(&self, other: &Self, fuel: &mut Fuel) -> Result<Option<Self>> {
        if self.scale.ratio != other.scale.ratio {
            return Ok(None);
        }
        if self.position > other.position {
            return other.merged(self, fuel);
        }
        let gap = &other.position - &self.position;
        let order = other.order() as f64;
        let bits =
            gap.to_f64().unwrap_or(f64::MAX) * other.step_bits()? + order * gap.bits() as f64;
        if !fuel.affords(50.0 * order * bits * WORD_OP)? {
            return Ok(None);
        }
        let earlier = &self.series;
        let later = Fiduccia::after_preperiod(&Integers, &other.series)?.shifted(&gap)?;
        let divisor = &other.scale.divisor * element_power(&Integers, &other.scale.ratio, &gap)?;
        let mut top = poly::scale(&Integers, &earlier.numerator, &divisor);
        let mut added = poly::scale(&Integers, &later.numerator, &self.scale.divisor);
        let mut bottom = later.denominator;
        if bottom != earlier.denominator {
            top = poly::mul(&Integers, &top, &bottom)?;
            added = poly::mul(&Integers, &added, &earlier.denominator)?;
            bottom = poly::mul(&Integers, &bottom, &earlier.denominator)?;
        }
        poly::add_assign(&Integers, &mut top, &added);
        Self::of(
            top,
            bottom,
            self.position.clone(),
            self.scale.times(&divisor),
        )
        .map(Some)
    }

    /// The bits that the longer of the coefficient and the scale gains with each position.
    fn step_bits(&self) -> Result<f64> {
        Ok(self.growth()?.max(log2(&self.scale.ratio)))
    }

    /// Takes an exact constant out of the value, and returns it: all of a short value, or else what
    /// the simple roots ±ratio contribute. For Q = (1 − αx)·R, that is αⁿ·P(1/α)/R(1/α).
    pub fn take_constant(&mut self) -> Result<Rational> {
        let ratio = self.scale.ratio.clone();
        let bits = self.position.to_f64().unwrap_or(f64::MAX) * self.step_bits()?;
        if self.order() > 0 && bits <= SHORT_BITS && !ratio.is_one() {
            let top = Fiduccia::after_preperiod(&Integers, &self.series)?.term(&self.position)?;
            let bottom = &self.scale.divisor * element_power(&Integers, &ratio, &self.position)?;
            self.series = GeneratingFunction::new(&Integers, vec![], vec![]);
            return Ok(Rational::new_raw(top, bottom));
        }
        let (mut sum, mut divisor) = (BigInt::ZERO, BigInt::one());
        for root in [-&ratio, ratio] {
            let Some(rest) = exact_div(&self.series.denominator, &[BigInt::one(), -&root])? else {
                continue;
            };
            let value = |a: &[BigInt]| {
                let padded = (0..rest.len()).map(|i| a.get(i).unwrap_or(&BigInt::ZERO));
                padded.fold(BigInt::ZERO, |high, c| high * &root + c)
            };
            let (top, bottom) = (value(&self.series.numerator), value(&rest));
            if bottom.is_zero() {
                continue;
            }
            let (top, bottom) = (top * bottom.signum(), bottom.abs());
            let mut left = poly::scale(&Integers, &self.series.numerator, &bottom);
            poly::sub_assign(&Integers, &mut left, &poly::scale(&Integers, &rest, &top));
            let left = exact_div(&poly::trimmed(&Integers, left), &[BigInt::one(), -&root])?;
            let left = left.ok_or_else(|| Error::check_failed("a factor does not divide"))?;
            (self.series, self.scale) = (
                GeneratingFunction::new(&Integers, left, rest),
                self.scale.times(&bottom),
            );
            let sign = if root.is_negative() && self.position.is_odd() {
                -1
            } else {
                1
            };
            sum = sum * &self.scale.divisor + top * sign * &divisor;
            (divisor, self.dominant) = (divisor * &self.scale.divisor, None);
        }
        Ok(Rational::new_raw(sum, divisor))
    }

    /// The same value from a recurrence whose highest multiplicity of a root is lower, if that is
    /// above 1. A repeated root widens a ball by a power of n at every squaring.
    ///
    /// This is Hermite's reduction (1872). The operator θ = x·d/dx multiplies the n-th term by n, so at
    /// the one position asked for it can be replaced with that number. For N/(U·Vᵐ), take
    /// s·U·θV + t·V = D and B = −N·s. Then
    /// (m − 1)·D·N/(U·Vᵐ) = θ(B/Vᵐ⁻¹) + ((m − 1)·N·t − U·θB)/(U·Vᵐ⁻¹).
    pub fn with_simpler_roots(&self, fuel: &mut Fuel) -> Result<Option<Self>> {
        let GeneratingFunction {
            numerator,
            denominator,
        } = &self.series;
        let bits: u64 = numerator.iter().chain(denominator).map(BigInt::bits).sum();
        if !fuel.affords(400.0 * self.order() as f64 * HEAP_OP + bits as f64 * WORD_OP)? {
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
        let weighted: Vec<BigInt> = minus_b.zip(0usize..).map(|(c, i)| c * (i - &n)).collect();
        let mut top = poly::mul(&Integers, &u, &weighted)?;
        let t = poly::scale(&Integers, &t, &(m - 1).into());
        poly::add_assign(&Integers, &mut top, &poly::mul(&Integers, numerator, &t)?);
        let scale = self.scale.times(&(d * (m - 1)));
        Self::of(top, bottom, self.position.clone(), scale).map(Some)
    }
}

/// The generating function of the terms that follow the preperiod.
fn after_preperiod(series: GeneratingFunction) -> Result<GeneratingFunction> {
    let (count, length) = (series.preperiod(), series.denominator.len());
    if count == 0 {
        return Ok(series);
    }
    let bits = count as f64 * log2_radius(&poly::reversed(&series.denominator))?;
    let products = count as f64 * series.weight(&Integers) as f64;
    cost::on_integers(bits, 0.0, products, 3.0 * length as f64)
        .admit(|| format!("stepping over a preperiod of {count} terms"))?;
    if count >= length {
        return Fiduccia::after_preperiod(&Integers, &series)?.shifted(&BigUint::ZERO);
    }
    // A jump would expand 1/Q as far as the degree, to numbers far longer than these few terms.
    series.after(&Integers, &series.terms(&Integers, count)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_preperiod_is_dropped_whether_short_or_long() {
        for preperiod in 1..6 {
            let numerator = (1..=preperiod + 3).map(BigInt::from).collect();
            let denominator = [1, -2, 3, -5].map(BigInt::from).to_vec();
            let series = GeneratingFunction::new(&Integers, numerator, denominator);
            let terms = series.terms(&Integers, preperiod + 8).unwrap();
            let rest = after_preperiod(series).unwrap();
            assert_eq!(rest.terms(&Integers, 8).unwrap(), terms[preperiod..]);
        }
    }
}
