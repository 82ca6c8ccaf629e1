//! An expression in n, multiplied out: a sum of rational functions times cⁿ times other factors.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::weight::{Affine, Weight};
use crate::integer::norms::{float, log2};
use crate::integer::rational::Rational;
use crate::parse::expr::bounded::{self, Bounded};
use crate::parse::text::tally::MemoryTally;
use crate::ring::power::power_by;
use crate::ring::product_tree;
use crate::runtime::cost::HEAP_OP;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::{format, limits, progress, sort};
use crate::sequence::Recurrence;

/// The most summands in a product of two sums, which tries all pairs of them.
const MAX_SUMMANDS: usize = 500;
/// A power of a polynomial is not multiplied out past this degree.
const MAX_EXPANDED: usize = 1000;
/// The time to evaluate one summand on short numbers, or to add a multiple of it to another.
pub(super) const SECONDS_PER_SUMMAND: f64 = 100.0 * HEAP_OP;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Factor {
    /// The sequence with this number, at an index that rises.
    Term(usize, Affine),
    /// The sequence that starts with these two values and goes on as Fibonacci's does.
    Fibonacci([u8; 2], Affine),
    Factorial(Affine),
    /// The upper argument is linear, with an integer slope.
    Binomial(Weight, Affine),
    /// A polynomial whose power is too high to multiply out.
    Polynomial(Weight),
    /// x − ⌊x⌋, which repeats with the `period`, and is a multiple of 1/`denominator`.
    FractionalPart {
        x: Form,
        period: usize,
        denominator: BigInt,
    },
    /// A power that is multiplied by the `ratio` over each `period`.
    Power {
        base: Rational,
        exponent: Form,
        period: usize,
        ratio: Rational,
    },
}

/// Factors in rising order, each with its exponent, which is not 0.
pub(super) type Factors = Vec<(Factor, i64)>;

/// `weight`(n)·`base`ⁿ·`factors`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Summand {
    pub factors: Factors,
    pub base: Rational,
    pub weight: Weight,
    /// The byte that an error points to.
    pub at: usize,
}

/// Summands in rising order. None is zero, and no two differ in their weights alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Form(pub Vec<Summand>);

/// Gives the value of a sequence, by its number, at an index.
pub(super) type Lookup<'a> = &'a dyn Fn(usize, &BigInt) -> Result<Rational>;

impl Factor {
    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::Term(..) | Self::Fibonacci(..))
    }

    pub fn is_hypergeometric(&self) -> bool {
        matches!(self, Self::Factorial(_) | Self::Binomial(..))
    }

    pub fn at(&self, n: &BigInt, lookup: Lookup<'_>) -> Result<Rational> {
        match self {
            Self::Term(sequence, index) => lookup(*sequence, &index.at(n)),
            Self::Fibonacci(start, index) => {
                let index = index.at(n);
                bounded::admit_bits(float(&index.abs()) * 0.7)?;
                Ok(Recurrence::new([1, 1], *start)?.term_bigint(index)?.into())
            }
            Self::Factorial(argument) => match argument.at(n) {
                k if k.is_negative() => Err(Error::bad_input(format!(
                    "this is the factorial of {}, which has no value; start later, with a range such \
                     as `for n >= 1`",
                    format::integer(&k)
                ))),
                k => falling(&k.clone().into(), &k),
            },
            Self::Binomial(upper, lower) => binomial(&upper.at(n)?, lower.at(n)),
            Self::Polynomial(polynomial) => polynomial.at(n),
            Self::FractionalPart { x, .. } => {
                let x = x.at(n, lookup)?;
                x.plus(&-x.floor())
            }
            Self::Power { base, exponent, .. } => match exponent.at(n, lookup)?.into_integer() {
                Some(exponent) => base.power(&exponent),
                None => Err(Error::bad_input(
                    "this exponent is not an integer, and must be one",
                )),
            },
        }
    }

    fn shifted(mut self, distance: &BigInt) -> Result<Self> {
        match &mut self {
            Self::Term(_, index) | Self::Fibonacci(_, index) | Self::Factorial(index) => {
                *index = index.shifted(distance);
            }
            Self::Binomial(upper, lower) => {
                (*upper, *lower) = (upper.shifted(distance)?, lower.shifted(distance));
            }
            Self::Polynomial(polynomial) => *polynomial = polynomial.shifted(distance)?,
            Self::FractionalPart { x, .. } | Self::Power { exponent: x, .. } => {
                *x = std::mem::take(x).shifted(distance)?;
            }
        }
        Ok(self)
    }
}

/// x·(x − 1)⋯, with `count` ≥ 0 factors.
fn falling(x: &Rational, count: &BigInt) -> Result<Rational> {
    let largest = x.numer().abs() + x.denom() * count;
    bounded::admit_bits(float(count) * (log2(&largest) - 2.0).max(1.0))?;
    let steps = Vec::from_iter(0..count.to_u64().unwrap_or(0));
    if steps.is_empty() {
        return Ok(Rational::one());
    }
    let factor = |i: &u64| Ok(x.numer() - x.denom() * i);
    let above = product_tree(&steps, &factor, &|a, b, _| bounded::product(&a, &b))?;
    Ok(Rational::new_raw(above, bounded::power(x.denom(), count)?))
}

/// The binomial coefficient of any `upper` argument, which is 0 if the `lower` one is negative.
fn binomial(upper: &Rational, mut lower: BigInt) -> Result<Rational> {
    if upper.is_integer() && !upper.is_negative() {
        lower = (upper.numer() - &lower).min(lower);
    }
    if lower.is_negative() {
        return Ok(Rational::zero());
    }
    falling(upper, &lower)?.times(&falling(&lower.clone().into(), &lower)?.reciprocal()?)
}

impl Summand {
    /// The sequence and the k, if this is a weight times one term at n + k.
    pub fn link(&self) -> Option<(usize, &BigInt)> {
        match &self.factors[..] {
            [(Factor::Term(sequence, index), 1)] if index.slope.is_one() && self.base.is_one() => {
                Some((*sequence, &index.shift))
            }
            _ => None,
        }
    }

    /// The sequence and the index of each term among the factors.
    pub fn terms(&self) -> impl Iterator<Item = (usize, &Affine)> {
        self.factors.iter().filter_map(|(factor, _)| match factor {
            Factor::Term(sequence, index) => Some((*sequence, index)),
            _ => None,
        })
    }

    pub fn has(&self, kind: fn(&Factor) -> bool) -> bool {
        self.factors.iter().any(|(factor, _)| kind(factor))
    }

    /// Removes the factors of one `kind`, and returns them.
    pub fn take(&mut self, kind: fn(&Factor) -> bool) -> Factors {
        self.factors
            .extract_if(.., |(factor, _)| kind(factor))
            .collect()
    }

    pub fn at(&self, n: &BigInt, lookup: Lookup<'_>) -> Result<Rational> {
        let evaluate = || {
            let mut value = self.weight.at(n)?;
            if value.is_zero() && self.link().is_some() {
                return Ok(value);
            }
            for (factor, exponent) in &self.factors {
                value = value.times(&factor.at(n, lookup)?.power(&(*exponent).into())?)?;
            }
            value.times(&self.base.power(n)?)
        };
        evaluate().at(self.at)
    }

    fn times(&self, other: &Self) -> Result<Self> {
        let mut factors = self.factors.clone();
        for (factor, exponent) in &other.factors {
            match factors.binary_search_by(|(own, _)| own.cmp(factor)) {
                Ok(i) => factors[i].1 += exponent,
                Err(i) => factors.insert(i, (factor.clone(), *exponent)),
            }
        }
        factors.retain(|(_, exponent)| *exponent != 0);
        let highest = factors
            .iter()
            .map(|(_, exponent)| exponent.unsigned_abs())
            .max();
        limits::admit_order(highest.unwrap_or(0) as usize)?;
        let is_later = other.terms().next().is_some()
            || (self.factors.is_empty() && !other.factors.is_empty());
        Ok(Self {
            factors,
            base: self.base.times(&other.base)?,
            weight: self.weight.times(&other.weight)?,
            at: if is_later { other.at } else { self.at },
        })
    }
}

impl Form {
    pub fn of_weight(weight: Weight, at: usize) -> Self {
        let (factors, base) = (Vec::new(), Rational::one());
        let summand = (!weight.is_zero()).then_some(Summand {
            factors,
            base,
            weight,
            at,
        });
        Self(Vec::from_iter(summand))
    }

    pub fn of_factor(factor: Factor, at: usize) -> Self {
        let mut form = Self::of_weight(Weight::integer(1), at);
        form.0[0].factors.push((factor, 1));
        form
    }

    /// The sum of any `summands`.
    pub fn sum(mut summands: Vec<Summand>) -> Result<Self> {
        sort::by(&mut summands, |a, b| {
            (&a.factors, &a.base).cmp(&(&b.factors, &b.base))
        });
        let mut merged: Vec<Summand> = Vec::new();
        for summand in summands {
            match merged.last_mut() {
                Some(last) if last.factors == summand.factors && last.base == summand.base => {
                    last.weight = last.weight.plus(&summand.weight).at(summand.at)?;
                }
                _ => merged.push(summand),
            }
        }
        merged.retain(|summand| !summand.weight.is_zero());
        Ok(Self(merged))
    }

    pub fn plus(mut self, other: Self) -> Result<Self> {
        self.0.extend(other.0);
        Self::sum(self.0)
    }

    pub fn negative(self) -> Self {
        let negative = |summand: Summand| Summand {
            weight: summand.weight.negative(),
            ..summand
        };
        Self(self.0.into_iter().map(negative).collect())
    }

    pub fn scaled(&self, weight: Weight) -> Result<Self> {
        self.times(&Self::of_weight(weight, 0))
    }

    pub fn times(&self, other: &Self) -> Result<Self> {
        let (mut product, mut tally) = (Self::default(), MemoryTally::default());
        let is_wide = self.0.len() > 1 && other.0.len() > 1;
        for a in &self.0 {
            progress::checkpoint()?;
            for b in &other.0 {
                let summand = a.times(b)?;
                tally.add(
                    size_of::<Summand>()
                        + summand.weight.bytes()
                        + summand.base.bits() as usize / 8,
                )?;
                product.0.push(summand);
            }
            if is_wide {
                product = Self::sum(product.0)?;
                let count = product
                    .0
                    .iter()
                    .filter(|summand| summand.link().is_none())
                    .count();
                if count > MAX_SUMMANDS {
                    return Err(Error::limit(format!(
                        "multiplied out, this has {count} different bases and products or more, and \
                         the limit is {MAX_SUMMANDS}; use fewer"
                    )));
                }
            }
        }
        Self::sum(product.0)
    }

    pub fn reciprocal(&self) -> Result<Self> {
        if let Some(summand) = self
            .0
            .iter()
            .find(|summand| summand.has(Factor::is_sequence))
        {
            let message = "this is not linear: it divides by a term of a sequence";
            return Err(Error::bad_input_at(summand.at, message));
        }
        let divides = |(factor, _): &(Factor, i64)| match factor {
            Factor::Power { ratio, .. } => !ratio.is_zero(),
            _ => factor.is_hypergeometric(),
        };
        match &self.0[..] {
            [] => Err(bounded::division_by_zero()),
            [only] if only.factors.iter().all(divides) => Ok(Self(vec![Summand {
                factors: only
                    .factors
                    .iter()
                    .map(|(factor, e)| (factor.clone(), -e))
                    .collect(),
                base: only.base.reciprocal()?,
                weight: only.weight.reciprocal()?,
                at: only.at,
            }])),
            _ => Err(Error::bad_input(
                "no linear recurrence allows this divisor; divide by polynomials, powers c^n, \
                 factorials and binomials, and by their products",
            )),
        }
    }

    pub fn power(&self, exponent: &BigInt, at: usize) -> Result<Self> {
        if let Some(constant) = self.constant() {
            return Ok(Self::of_weight(constant.power(exponent)?.into(), at));
        }
        if exponent.is_negative() {
            return self.reciprocal()?.power(&-exponent, at);
        }
        let degree = exponent * self.0.iter().map(|s| s.weight.degree()).max().unwrap_or(0);
        if degree >= limits::MAX_ORDER.into() {
            return Err(limits::order_too_high(format::integer(&(degree + 1))));
        }
        let unexpanded = match self.weight() {
            Some(base) if base.is_polynomial() && degree > MAX_EXPANDED.into() => {
                Self::of_factor(Factor::Polynomial(base), at)
            }
            _ => self.clone(),
        };
        let one = Self::of_weight(Weight::integer(1), at);
        power_by(one, &unexpanded, exponent.magnitude(), Self::times)
    }

    /// This expression at n + `distance`.
    pub fn shifted(self, distance: &BigInt) -> Result<Self> {
        if distance.is_zero() {
            return Ok(self);
        }
        let shifted = |mut summand: Summand| {
            let factors = summand.factors.into_iter();
            summand.factors = factors
                .map(|(f, e)| Ok((f.shifted(distance)?, e)))
                .collect::<Result<_>>()?;
            sort::by(&mut summand.factors, Ord::cmp);
            let gain = summand.base.power(distance)?.into();
            summand.weight = summand.weight.shifted(distance)?.times(&gain)?;
            Ok(summand)
        };
        Self::sum(self.0.into_iter().map(shifted).collect::<Result<_>>()?)
    }

    pub fn at(&self, n: &BigInt, lookup: Lookup<'_>) -> Result<Rational> {
        let add = |sum: Rational, summand: &Summand| sum.plus(&summand.at(n, lookup)?);
        self.0.iter().try_fold(Rational::zero(), add)
    }

    /// The weight of the term of `sequence` at n.
    pub fn weight_of(&self, sequence: usize) -> Option<&Weight> {
        let wanted = Some((sequence, &BigInt::ZERO));
        Some(
            &self
                .0
                .iter()
                .find(|summand| summand.link() == wanted)?
                .weight,
        )
    }

    /// The rational function that this is, if it is one.
    pub fn weight(&self) -> Option<Weight> {
        match &self.0[..] {
            [] => Some(Weight::integer(0)),
            [only] if only.factors.is_empty() && only.base.is_one() => Some(only.weight.clone()),
            _ => None,
        }
    }

    pub fn constant(&self) -> Option<Rational> {
        self.weight()?.constant()
    }

    /// The s·n + k that this is, if s and k are integers.
    pub fn affine(&self) -> Option<Affine> {
        let weight = self
            .weight()
            .filter(|w| w.degree() <= 1 && w.below == [BigInt::one()])?;
        let coefficient = |power: usize| weight.above.get(power).cloned().unwrap_or(BigInt::ZERO);
        Some(Affine::new(coefficient(1), coefficient(0)))
    }
}

/// The [`Lookup`] for an expression that holds no term.
pub(super) fn no_terms(_: usize, _: &BigInt) -> Result<Rational> {
    Err(Error::bad_input("no term of a sequence belongs here"))
}
