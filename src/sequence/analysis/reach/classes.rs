//! A sequence after its preperiod, cut into residue classes that do not oscillate.
//!
//! If the even number p is a multiple of the order of each root of unity, then in every p-th term
//! those roots are 1, and real roots are positive. All classes obey one recurrence.

use std::f64::consts::LOG10_2;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive};

use crate::integer::norms::{float, height};
use crate::integer::rational::{Rational, Scale};
use crate::poly::{self, cyclotomic};
use crate::ring::power::element_power;
use crate::ring::{Ball, Balls, Integers, cost};
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::sequence::analysis::digits::dominant_root::{DominantRoot, guard_digits};
use crate::sequence::eval::checked::Checked;
use crate::sequence::eval::evaluator::Question;
use crate::sequence::generating_function::GeneratingFunction;

/// A search takes about this many leaps.
const USUAL_LEAPS: f64 = 60.0;
/// Exact steps reach this position in seconds.
const MAX_NEAR: usize = 1 << 17;

/// How a sequence would be cut.
pub(super) struct Cut {
    preperiod: usize,
    period: BigUint,
    /// The highest multiplicity of a root of unity, and at least 1.
    multiplicity: usize,
    /// The factor of the integers' denominator that has the other roots.
    rest: Vec<BigInt>,
}

/// The terms b(`start` + c + p·t)/(`divisor`·`ratio`^(c + p·t)) for each class c below p.
pub(super) struct Classes {
    pub start: usize,
    /// For each class, as many of the integers b as the order.
    pub terms: Vec<Vec<BigInt>>,
    /// The characteristic polynomial of each class of b. It has the root `ratio`ᵖ.
    pub monic: Vec<BigInt>,
    pub divisor: BigInt,
    pub ratio: BigInt,
    /// An integer: the terms are scaled by the denominator that it had.
    pub bound: BigInt,
}

/// A `t` from which on every class stays below the bound.
pub(super) struct Horizon {
    pub t: BigUint,
    /// The same as a position, if a class tends to the bound itself and the position is near.
    pub near_limit: Option<usize>,
}

impl Cut {
    /// For the terms of `minimal`, in lowest terms, divided by the powers of `ratio`.
    pub fn new(minimal: &GeneratingFunction, ratio: &BigInt) -> Result<Self> {
        let monic = poly::reversed(&minimal.denominator);
        let roots = cyclotomic::split(&poly::primitive(&poly::dilated(&Integers, &monic, ratio)))?;
        let (period, multiplicity) = roots.cycle();
        let rest = poly::dilated(&Integers, &poly::reversed(&roots.rest), ratio);
        Ok(Self {
            preperiod: minimal.preperiod(),
            period: period.lcm(&2u8.into()),
            multiplicity,
            rest: rest.iter().map(|c| c / &rest[0]).collect(),
        })
    }

    fn order(&self) -> usize {
        self.multiplicity + self.rest.len() - 1
    }

    /// The usual time of a search.
    pub fn seconds(&self) -> f64 {
        let products = (float(&self.period) + 3.0) * (self.order() as f64).powi(2);
        let leaps = if self.order() == 1 { 10.0 } else { USUAL_LEAPS };
        leaps * products * Balls::new(guard_digits(self.order())).product_seconds()
    }
}

impl Classes {
    pub fn new(cut: &Cut, checked: &Checked, scale: &Scale, bound: &Rational) -> Result<Self> {
        let period = cut.period.to_usize().unwrap_or(usize::MAX);
        let (start, count) = (cut.preperiod, period.saturating_mul(cut.order()));
        let last = BigUint::from(start) + count;
        let bits = checked.sequence.bits(&last)? + float(&last) * (scale.ratio.bits() - 1) as f64;
        let held = 3.0 * count as f64;
        cost::on_integers(bits, 0.0, held * cut.order() as f64, held)
            .admit(|| format!("cutting the sequence into {period} classes"))?;

        let mut terms = vec![Vec::new(); period];
        let all = checked.exact(Integers, &Question::Terms(start.into(), last.into()))?;
        for (position, term) in all.take(count).enumerate() {
            terms[position % period].push(term? * bound.denom());
        }
        let root = element_power(&Integers, &scale.ratio, &cut.period)?;
        let mut monic = poly::reversed(&poly::with_roots_raised(&cut.rest, period)?);
        for _ in 0..cut.multiplicity {
            monic = poly::mul(&Integers, &monic, &[-&root, BigInt::one()])?;
        }
        Ok(Self {
            start,
            terms,
            monic,
            divisor: &scale.divisor * element_power(&Integers, &scale.ratio, &start.into())?,
            ratio: scale.ratio.clone(),
            bound: bound.numer().clone(),
        })
    }

    /// `ratio`ᵖ.
    pub fn root(&self) -> Result<BigInt> {
        element_power(&Integers, &self.ratio, &self.terms.len().into())
    }

    /// The horizon, if one can be proven: bound − a(t) and bound + a(t) are positive from there on.
    pub fn horizon(&self, fuel: &mut Fuel) -> Result<Option<Horizon>> {
        // Integers that are bounded are periodic.
        if self.ratio.is_one() && self.monic.len() > 2 {
            return Ok(None);
        }
        let (root, denominator) = (self.root()?, poly::reversed(&self.monic));
        let (mut horizon, mut first) = (BigUint::ZERO, &self.bound * &self.divisor);
        let mut is_limit = false;
        for terms in &self.terms {
            let is_open = !circles_below(&self.monic, &root, terms, &first);
            for sign in [1, -1].into_iter().filter(|_| is_open) {
                let bounds = std::iter::successors(Some(first.clone()), |last| Some(last * &root));
                let gaps = Vec::from_iter(bounds.zip(terms).map(|(bound, b)| bound - b * sign));
                let numerator = poly::mul_low(&Integers, &gaps, &denominator, gaps.len())?;
                let series = GeneratingFunction::new(&Integers, numerator, denominator.clone());
                let series = series.in_lowest_terms()?;
                is_limit |= poly::evaluate(&series.characteristic(&Integers), &root).bits() > 0;
                match positive_from(&series, fuel)? {
                    Some(position) => horizon = horizon.max(position),
                    None => return Ok(None),
                }
            }
            first *= &self.ratio;
        }
        let position = (&horizon * self.terms.len() + self.start).to_usize();
        Ok(Some(Horizon {
            t: horizon,
            near_limit: position.filter(|&position| is_limit && position <= MAX_NEAR),
        }))
    }
}

/// Whether b(t)/`root`ᵗ, for the `terms` b of `monic`, is C + A·cos(tθ + φ) with |C| + A < `bound`.
///
/// Then `monic` is (x − root)(x² + βx + root²) with β = −2·root·cos θ, and any two consecutive terms
/// less C have v₀² − 2·cos θ·v₀v₁ + v₁² = A²·sin²θ.
fn circles_below(monic: &[BigInt], root: &BigInt, terms: &[BigInt], bound: &BigInt) -> bool {
    let ([last, _, second, _], [b0, b1, b2]) = (monic, terms) else {
        return false;
    };
    let (beta, square) = (second + root, root * root);
    // 4·root²·sin²θ
    let sine: BigInt = &square * 4 - &beta * &beta;
    if !sine.is_positive() || *last != -(&square * root) {
        return false;
    }
    // C, v and the gap from |C| to the bound, each times `unit`·root.
    let unit = root + root + &beta;
    let centre = b2 + &beta * b1 + &square * b0;
    let (v0, v1) = (&unit * root * b0 - &centre, &unit * b1 - &centre);
    let gap = bound * &unit * root - centre.abs();
    let form = root * (&v0 * &v0 + &v1 * &v1) + beta * v0 * v1;
    gap.is_positive() && &gap * &gap * sine > form * root * 4
}

/// A position from which on all terms of `series` are positive, if one root dominates and shows so.
fn positive_from(series: &GeneratingFunction, fuel: &mut Fuel) -> Result<Option<BigUint>> {
    match (&series.numerator[..], &series.denominator[..]) {
        ([], _) => return Ok(None),
        ([first], [_, c]) => {
            return Ok((first.is_positive() && c.is_negative()).then_some(BigUint::ZERO));
        }
        _ => {}
    }
    let Some(dominant) = DominantRoot::find(series, fuel)? else {
        return Ok(None);
    };
    let digits = 40.0 + height(&series.numerator) as f64 * LOG10_2;
    let ring = Balls::new(guard_digits(series.degree()) + digits as usize);
    let is_positive = |x: &Ball| ring.is_smaller(&ring.sub(x, &x.magnitude()), &x.magnitude());
    // The bound on the other roots' share only falls, so the exponent can be bisected.
    let (mut open, mut proven) = (0..63, None);
    while !open.is_empty() {
        fuel.charge(30.0 * (series.degree() + 10) as f64 * ring.product_seconds())?;
        let exponent = (open.start + open.end) / 2;
        let position = BigUint::one() << exponent;
        let (term, root) = dominant.term(&ring, series, &position)?;
        match is_positive(&term) && is_positive(&root) {
            true => (open.end, proven) = (exponent, Some(position)),
            false => open.start = exponent + 1,
        }
    }
    Ok(proven)
}
