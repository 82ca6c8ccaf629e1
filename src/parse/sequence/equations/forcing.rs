//! A forcing term as a sequence with an equation of its own.
//!
//! A polynomial of degree d, times a function that is multiplied by c over each period L, is
//! annihilated by (1 − c·x^L)^(d+1). A product of factorials and binomials has a rational function
//! of n as the quotient of its neighbouring terms (Petkovšek, Wilf and Zeilberger, *A = B*, 1996).

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::form::{Factor, Factors, Form, SECONDS_PER_SUMMAND, Summand, no_terms};
use super::functions::common_period;
use super::scaling::{Link, Rule};
use super::weight::{self, Affine, Weight};
use crate::holonomic::{self, roots_from};
use crate::integer::rational::{Rational, over_common_denominator};
use crate::parse::expr::bounded::{self, Bounded};
use crate::poly;
use crate::poly::shifted;
use crate::poly::sparse::SparsePolynomial;
use crate::ring::product_tree;
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, limits, progress, sort};

/// From one index to the next, (sn)! gains s linear factors, and the work on them is cubic in s.
const MAX_SLOPE: i64 = 1000;

/// The L and the c of a summand, and its d.
fn shape(summand: &Summand) -> Result<((usize, Rational), usize)> {
    let (mut period, mut degree) = (1, summand.weight.degree());
    for (factor, exponent) in &summand.factors {
        match factor {
            Factor::FractionalPart { period: own, .. } | Factor::Power { period: own, .. } => {
                period = common_period(&period.into(), &(*own).into())?;
            }
            Factor::Polynomial(polynomial) => degree += polynomial.degree() * *exponent as usize,
            _ => {}
        }
    }
    let mut growth = summand.base.power(&period.into())?;
    for (factor, exponent) in &summand.factors {
        if let Factor::Power {
            period: own, ratio, ..
        } = factor
        {
            growth = growth.times(&ratio.power(&((period / own) as i64 * exponent).into())?)?;
        }
    }
    // 0^(n+k) is nonzero at one index, whatever multiplies it.
    Ok(if growth.is_zero() {
        ((1, growth), 0)
    } else {
        ((period, growth), degree)
    })
}

/// The rule number `own` for a `form` with no factorial, term or denominator, from n = `first` on.
pub(super) fn rule(form: &Form, first: &BigInt, own: usize) -> Result<Rule> {
    // The highest degree for each L and c.
    let mut degrees = Vec::new();
    for summand in &form.0 {
        degrees.push(shape(summand)?);
    }
    sort::by(&mut degrees, |a, b| a.0.cmp(&b.0).then(b.1.cmp(&a.1)));
    degrees.dedup_by(|later, first| later.0 == first.0);
    let orders = degrees
        .iter()
        .map(|((period, _), degree)| period.saturating_mul(degree + 1));
    let order = orders.fold(0, usize::saturating_add);
    limits::admit_order(order)?;
    let index_bits = (first.magnitude() + order).bits() as f64;
    let bits = degrees.iter().map(|&((period, ref growth), degree)| {
        degree as f64 * index_bits
            + (order / period) as f64 * growth.bits().saturating_sub(2) as f64
    });
    let bytes = order as f64 * bits.fold(0.0, f64::max) / 8.0;
    let seconds = bytes * 100.0 * WORD_OP + (order * form.0.len()) as f64 * SECONDS_PER_SUMMAND;
    Cost {
        bytes: 4.0 * bytes,
        seconds,
    }
    .admit(|| format!("a forcing term of order {order}"))?;

    let factor = |((period, growth), degree): &((usize, Rational), usize)| {
        SparsePolynomial::from_iter([(0, growth.denom().clone()), (*period, -growth.numer())])
            .power(degree + 1)
    };
    let annihilator = product_tree(&degrees, &factor, &|a, b, _| a.times(&b))?;
    let (leading, lags) = (&annihilator.terms()[0].1, &annihilator.terms()[1..]);
    let link = |(lag, c): &(usize, BigInt)| {
        let (sequence, lag, coefficient) = (own, *lag, bounded::fraction(-c, leading.clone())?);
        Ok(Link {
            sequence,
            lag,
            coefficient,
        })
    };
    Ok(Rule {
        first: first.clone(),
        stated: (0..order)
            .map(|i| value(form, &(first + i)))
            .collect::<Result<_>>()?,
        links: lags.iter().map(link).collect::<Result<_>>()?,
        factor: None,
    })
}

fn value(form: &Form, n: &BigInt) -> Result<Rational> {
    progress::checkpoint()?;
    let at_n = |error: Error| error.within(format_args!("for the term at {}", format::integer(n)));
    form.at(n, &no_terms).map_err(at_n)
}

/// p and q with q(n)·h(n) = p(n)·h(n − 1) at every n, for the product h of the `factors`.
fn quotient(factors: &Factors) -> Result<[Vec<BigInt>; 2]> {
    let mut quotient = Weight::integer(1);
    for (factor, exponent) in factors {
        let factorials = match factor {
            Factor::Binomial(upper, lower) => {
                let (upper, lower) = (upper.clone(), Weight::from(lower));
                vec![
                    (upper.plus(&lower.clone().negative())?, -exponent),
                    (upper, *exponent),
                    (lower, -exponent),
                ]
            }
            Factor::Factorial(argument) => vec![(argument.into(), *exponent)],
            _ => Vec::new(),
        };
        for (x, exponent) in factorials {
            // x!/(x − s)! has the factors x − i for 0 ≤ i < s, or divides by those for s ≤ i < 0.
            let slope = x.coefficient(1)?.to_integer();
            let Ok(count @ ..=MAX_SLOPE) = i64::try_from((&slope * exponent).abs()) else {
                return Err(Error::limit(format!(
                    "in (sn + k)! and in a binomial, s times the exponent may be {MAX_SLOPE} at most"
                )));
            };
            let (lowest, repeats) = (slope.clone().min(BigInt::ZERO), exponent.abs());
            let linear = |i: &i64| x.plus(&(&Affine::new(0, -(&lowest + i / repeats))).into());
            if count > 0 {
                let product =
                    product_tree(&Vec::from_iter(0..count), &linear, &|a, b, _| a.times(&b))?;
                let is_above = slope.is_positive() == (exponent > 0);
                quotient = quotient.times(&if is_above {
                    product
                } else {
                    product.reciprocal()?
                })?;
            }
        }
    }
    Ok([quotient.above, quotient.below])
}

/// The rule number `own` for h(n)·g(n). h is the product of the factorials and binomials in
/// `factors`, and g has constant coefficients and the `rule`.
///
/// With g(n) = Σ cᵢ·g(n − i), the product u has u(n) = Σ cᵢ·(h(n)/h(n − i))·u(n − i).
pub(super) fn hypergeometric(
    factors: Factors,
    mut rule: Rule,
    own: usize,
    at: usize,
) -> Result<holonomic::Rule> {
    let [above, below] = quotient(&factors)?;
    let depth = rule.links.iter().map(|link| link.lag).max().unwrap_or(0);
    // Where q is 0 the equation says nothing, so the values are stated until it is past.
    let last_root = roots_from(&below, &rule.first)?.into_iter().max();
    let count = bounded::order(&last_root.map_or(BigInt::ZERO, |root| root - &rule.first + depth))?;
    let size = count.max(depth) as f64 * (above.len() + below.len() - 2) as f64;
    Cost::time(size * size * SECONDS_PER_SUMMAND / 100.0)
        .admit(|| "the first values of a forcing term".into())?;
    let [_, above, below] = poly::gcd::gcd(&above, &below)?;
    while rule.stated.len() < count {
        let earlier = |link: &Link| {
            link.coefficient
                .times(&rule.stated[rule.stated.len() - link.lag])
        };
        let next = rule
            .links
            .iter()
            .try_fold(Rational::zero(), |sum, link| sum.plus(&earlier(link)?))?;
        rule.stated.push(next);
    }
    let (base, weight) = (Rational::one(), Weight::integer(1));
    let h = Form(vec![Summand {
        factors,
        base,
        weight,
        at,
    }]);
    let stated = rule
        .stated
        .iter()
        .enumerate()
        .map(|(i, g)| g.times(&value(&h, &(&rule.first + i))?));

    // The products of p(n − j) for j < i, and of q(n − j) for i ≤ j < depth.
    let (mut rising, mut falling) = (vec![vec![BigInt::one()]], vec![vec![BigInt::one()]]);
    for j in 0..depth {
        rising.push(weight::product(
            &rising[j],
            &shifted(&above, &-BigInt::from(j)),
        )?);
        falling.push(weight::product(
            &falling[j],
            &shifted(&below, &(BigInt::from(j + 1) - depth)),
        )?);
    }
    let coefficients = Vec::from_iter(rule.links.iter().map(|link| link.coefficient.clone()));
    let (numerators, denominator) = over_common_denominator(&coefficients)?;
    let link = |(link, c): (&Link, BigInt)| {
        let coefficient = weight::product(
            &weight::product(&rising[link.lag], &falling[depth - link.lag])?,
            &[c],
        )?;
        Ok(holonomic::Link {
            sequence: own,
            lag: link.lag,
            coefficient,
        })
    };
    Ok(holonomic::Rule {
        name: "the forcing term".into(),
        first: rule.first.clone(),
        stated: stated.collect::<Result<_>>()?,
        leading: weight::product(&falling[depth], &[denominator])?,
        links: rule
            .links
            .iter()
            .zip(numerators)
            .map(link)
            .collect::<Result<_>>()?,
    })
}
