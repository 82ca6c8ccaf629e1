//! From equations with constant fractions to equations in integers.
//!
//! With t for the time since the first index of all, bᵢ(n) = D·Eᵢ·Rᵗ·uᵢ(n) obeys the same links,
//! each times R^lag·Eᵢ/Eⱼ. The Eᵢ make integers of the links of lag 0, R of the others, and D of
//! the stated values.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use crate::integer::rational::{Rational, Scale, common_denominator};
use crate::parse::expr::bounded::{self, Bounded};
use crate::rational::RationalRecurrence;
use crate::runtime::error::Result;
use crate::runtime::sort;
use crate::sequence::{Recurrence, equations};

pub(super) type Link = equations::Link<Rational>;

/// A sequence: its `stated` values from the index `first` on, and then the sum of its `links`.
pub(super) struct Rule {
    pub first: BigInt,
    pub stated: Vec<Rational>,
    pub links: Vec<Link>,
    /// If there is one, the links are all to this rule, and its terms are multiplied by those of
    /// the factor, from position 0 on.
    pub factor: Option<Recurrence>,
}

impl Rule {
    /// Multiplies the term at each position k by `factor`·`ratio`ᵏ. All links must be its own.
    pub fn multiply(&mut self, mut factor: Rational, ratio: &Rational) -> Result<()> {
        for value in &mut self.stated {
            (*value, factor) = (value.times(&factor)?, factor.times(ratio)?);
        }
        for link in &mut self.links {
            link.coefficient = link.coefficient.times(&ratio.power(&link.lag.into())?)?;
        }
        Ok(())
    }

    /// The c of u(n) = c₁·u(n − 1) + …, if all links are its own.
    fn signature(&self) -> Vec<Rational> {
        let mut signature =
            vec![Rational::zero(); self.links.iter().map(|link| link.lag).max().unwrap_or(0)];
        for link in &self.links {
            signature[link.lag - 1] = link.coefficient.clone();
        }
        signature
    }

    /// The same sequence with no factor, by its minimal recurrence. Its own number must be 0.
    pub fn without_factor(self) -> Result<Self> {
        if self.factor.is_none() {
            return Ok(self);
        }
        let (first, sequence) = (self.first.clone(), scaled(vec![self])?);
        let (integers, scale) = sequence.scaled();
        let (signature, stated) = integers.minimal_recurrence()?;
        let link = |(c, lag): (BigInt, usize)| Link {
            sequence: 0,
            lag,
            coefficient: c.into(),
        };
        let mut rule = Self {
            first,
            stated: stated.into_iter().map(Rational::from).collect(),
            links: signature.into_iter().zip(1..).map(link).collect(),
            factor: None,
        };
        let [divisor, ratio] =
            [&scale.divisor, &scale.ratio].map(|part| Rational::from(part.clone()).recip());
        rule.multiply(divisor, &ratio)?;
        Ok(rule)
    }
}

/// The first sequence of the `rules`. Links of lag 0 must form no cycle.
pub(super) fn scaled(mut rules: Vec<Rule>) -> Result<RationalRecurrence> {
    let is_whole = |rule: &Rule| {
        rule.stated
            .iter()
            .chain(rule.links.iter().map(|link| &link.coefficient))
            .all(Rational::is_integer)
    };
    if let [only @ Rule { factor: None, .. }] = &mut rules[..]
        && !is_whole(only)
    {
        let sequence = RationalRecurrence::new(only.signature(), std::mem::take(&mut only.stated))?;
        return Ok(sequence.with_offset(&only.first));
    }
    let extras = extras(&mut rules)?;
    let mut links = Vec::from_iter(rules.iter().flat_map(|rule| &rule.links));
    links.retain(|link| !link.coefficient.is_integer());
    sort::by_key(&mut links, |link| link.lag);
    let mut ratio = BigInt::one();
    for Link {
        lag, coefficient, ..
    } in links
    {
        bounded::cover(&mut ratio, *lag, coefficient.denom())?;
    }
    let origin = rules
        .iter()
        .map(|rule| rule.first.clone())
        .min()
        .unwrap_or_default();
    let (mut scales, mut lacking) = (Vec::new(), Vec::new());
    for (rule, extra) in rules.iter().zip(&extras) {
        let divisor = bounded::product(extra, &bounded::power(&ratio, &(&rule.first - &origin))?)?;
        let least = Scale::covering(ratio.clone(), &rule.stated)?.divisor;
        lacking.push(bounded::fraction(divisor.clone(), least)?);
        scales.push(Scale {
            divisor,
            ratio: ratio.clone(),
        });
    }
    let common = common_denominator(&lacking)?;
    scales.iter_mut().for_each(|scale| scale.divisor *= &common);
    let integers = rules
        .into_iter()
        .zip(&scales)
        .map(|(rule, scale)| in_integers(rule, scale));
    let integers = Recurrence::from_equations(integers.collect::<Result<_>>()?, 0)?;
    Ok(RationalRecurrence::from_scaled(
        integers,
        scales.swap_remove(0),
    ))
}

/// The Eᵢ. Each link is multiplied by its Eᵢ/Eⱼ.
fn extras(rules: &mut [Rule]) -> Result<Vec<BigInt>> {
    let same_index = |rule: &Rule| {
        Vec::from_iter(
            rule.links
                .iter()
                .filter(|link| link.lag == 0)
                .map(|link| link.sequence),
        )
    };
    let order = equations::dependency_order(&Vec::from_iter(rules.iter().map(same_index)));
    let mut extras = vec![BigInt::one(); rules.len()];
    let over = |link: &Link, extras: &[BigInt], own: &BigInt| {
        link.coefficient.times(&bounded::fraction(
            own.clone(),
            extras[link.sequence].clone(),
        )?)
    };
    for i in order.unwrap_or_default() {
        let links = rules[i].links.iter().filter(|link| link.lag == 0);
        let coefficients: Result<Vec<_>> = links
            .map(|link| over(link, &extras, &BigInt::one()))
            .collect();
        extras[i] = common_denominator(&coefficients?)?;
    }
    for (rule, own) in rules.iter_mut().zip(&extras) {
        for link in rule
            .links
            .iter_mut()
            .filter(|link| extras[link.sequence] != *own)
        {
            link.coefficient = over(link, &extras, own)?;
        }
    }
    Ok(extras)
}

fn in_integers(rule: Rule, scale: &Scale) -> Result<equations::Rule> {
    let stated = scale.integers(&rule.stated, None)?;
    let gain = |lag: usize| bounded::power(&scale.ratio, &lag.into()).map(Rational::from);
    let (mut links, first) = (Vec::new(), rule.first);
    for Link {
        sequence,
        lag,
        coefficient,
    } in rule.links
    {
        let coefficient = coefficient.times(&gain(lag)?)?.into_raw().0;
        links.push(equations::Link {
            sequence,
            lag,
            coefficient,
        });
    }
    let mut scaled = equations::Rule {
        first,
        stated,
        links,
        input: None,
    };
    if let Some(factor) = rule.factor {
        let mut alone = scaled.clone();
        alone.links.iter_mut().for_each(|link| link.sequence = 0);
        let product = Recurrence::from_equations(vec![alone], 0)?
            .with_offset(0)
            .times(&factor);
        (scaled.stated, scaled.links) = Default::default();
        scaled.input = Some(product.sequence().source.clone());
    }
    Ok(scaled)
}
