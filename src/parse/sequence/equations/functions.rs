//! Powers, floors, binomials and the other functions, applied to expressions in n.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::form::{Factor, Form, SECONDS_PER_SUMMAND, Summand, no_terms};
use super::weight::{Affine, Weight};
use crate::integer::norms::float;
use crate::integer::rational::Rational;
use crate::parse::expr::bounded::{self, Bounded};
use crate::parse::expr::syntax::Function;
use crate::ring::product_tree;
use crate::runtime::cost::Cost;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::progress;

/// The highest constant k of `binomial(n, k)`, which is a polynomial of that degree.
const MAX_LOWER_INDEX: i64 = 1000;
/// The cᵏ of c^(sn+k) is multiplied out up to this many bits. 2^(n − 10¹⁸) stays as it is.
const MAX_FOLDED_BITS: f64 = (1 << 16) as f64;

/// The `function` at byte `at`, of as many `arguments` as it takes.
pub(super) fn call(function: Function, arguments: &[Form], at: usize) -> Result<Form> {
    let x = &arguments[0];
    if let Some(summand) = arguments
        .iter()
        .flat_map(|x| &x.0)
        .find(|s| s.terms().next().is_some())
    {
        let message = match function {
            Function::Mod => "this is not linear; `mod` may only stand around a whole right side",
            _ => "this is not linear: a term of a sequence stands inside a function",
        };
        return Err(Error::bad_input_at(summand.at, message));
    }
    let factor = match function {
        Function::Floor => return x.clone().plus(fractional_part(x, at)?.negative()),
        Function::Ceiling => return x.clone().plus(fractional_part(&x.clone().negative(), at)?),
        Function::Round => return rounded(x, at),
        Function::Mod => {
            let modulus = Weight::integer(modulus(arguments[1].constant())?);
            return fractional_part(&x.scaled(modulus.reciprocal()?)?, at)?.scaled(modulus);
        }
        Function::Binomial => return binomial(x, &affine(&arguments[1])?, at),
        Function::Fibonacci => Factor::Fibonacci([0, 1], affine(x)?),
        Function::Lucas => Factor::Fibonacci([2, 1], affine(x)?),
        Function::Factorial if affine(x)?.slope.is_negative() => {
            return Err(Error::bad_input(
                "this argument falls below 0, where a factorial has no value",
            ));
        }
        Function::Factorial => Factor::Factorial(affine(x)?),
    };
    evaluated(factor, x.constant().is_some(), at)
}

/// The `factor`, or its value if it `is_constant`.
fn evaluated(factor: Factor, is_constant: bool, at: usize) -> Result<Form> {
    Ok(match is_constant {
        true => Form::of_weight(factor.at(&BigInt::ZERO, &no_terms)?.into(), at),
        false => Form::of_factor(factor, at),
    })
}

/// An index or an argument s·n + k.
pub(super) fn affine(form: &Form) -> Result<Affine> {
    form.affine().ok_or_else(|| match form.constant() {
        Some(_) => Error::bad_input("this value is not an integer, and must be one"),
        None => Error::bad_input(
            "an index or an argument must have the form s*n+k, for integers s and k",
        ),
    })
}

/// A modulus, from its `value` if that is constant.
pub(super) fn modulus(value: Option<Rational>) -> Result<BigInt> {
    let modulus = value
        .and_then(Rational::into_integer)
        .filter(BigInt::is_positive);
    modulus.ok_or_else(|| Error::bad_input("a modulus must be a constant integer, 1 or more"))
}

fn binomial(upper: &Form, lower: &Affine, at: usize) -> Result<Form> {
    let k = match upper.affine() {
        _ if lower.slope.is_zero() && upper.constant().is_none() => lower.shift.clone(),
        // binomial(n − 1, n) is no polynomial: it is 1 at n = 0, and 0 after that.
        Some(upper)
            if upper.slope == lower.slope
                && upper.slope.is_positive()
                && upper.shift >= lower.shift =>
        {
            upper.shift - &lower.shift
        }
        _ => {
            let linear = upper
                .weight()
                .filter(|w| w.is_polynomial() && w.degree() <= 1);
            let Some(top) = linear.filter(|w| w.coefficient(1).is_ok_and(|s| s.is_integer()))
            else {
                return Err(Error::bad_input(
                    "write a binomial as binomial(s*n+k, t*n+l)",
                ));
            };
            return evaluated(
                Factor::Binomial(top, lower.clone()),
                lower.slope.is_zero(),
                at,
            );
        }
    };
    let Some(k @ 0..=MAX_LOWER_INDEX) = k.to_i64() else {
        return Err(Error::bad_input(format!(
            "a constant k in binomial(n, k) must be from 0 to {MAX_LOWER_INDEX}"
        )));
    };
    let factor = |&i: &i64| match i {
        0 => Ok(Form::of_weight(Weight::integer(1), at)),
        _ => {
            let lowered = upper
                .clone()
                .plus(Form::of_weight(Weight::integer(1 - i), at))?;
            lowered.scaled(Weight::integer(i).reciprocal()?)
        }
    };
    product_tree(&Vec::from_iter(0..=k), &factor, &|a, b, _| a.times(&b))
}

/// If `x` is a polynomial in n whose coefficients repeat: their period, and a common denominator.
fn quasi_polynomial(x: &Form) -> Option<(BigInt, BigInt)> {
    let (mut period, mut common) = (BigInt::one(), BigInt::one());
    for summand in &x.0 {
        if !summand.weight.is_polynomial() || !summand.base.abs().is_one() {
            return None;
        }
        let mut below = summand.weight.below[0].clone();
        period = period.lcm(&(1 + u8::from(summand.base.is_negative())).into());
        for (factor, exponent) in &summand.factors {
            match factor {
                Factor::FractionalPart {
                    period: own,
                    denominator,
                    ..
                } => {
                    below *= bounded::power(denominator, &(*exponent).into()).ok()?;
                    period = period.lcm(&(*own).into());
                }
                Factor::Power {
                    base, period: own, ..
                } if base.abs().is_one() => {
                    period = period.lcm(&(*own).into());
                }
                _ => return None,
            }
        }
        common *= &below / bounded::gcd(&common, &below).ok()?;
    }
    Some((period, common))
}

/// The least common multiple of two periods, unless it is too high an order.
pub(super) fn common_period(a: &BigInt, b: &BigInt) -> Result<usize> {
    bounded::order(&(a / bounded::gcd(a, b)? * b))
}

/// x − ⌊x⌋. An integer polynomial modulo k has the period k.
fn fractional_part(x: &Form, at: usize) -> Result<Form> {
    let Some((period, denominator)) = quasi_polynomial(x) else {
        return Err(Error::bad_input(
            "floor, ceiling and mod take a polynomial in n, as in floor(n^2/4) or (n mod 3); to \
             reduce a whole sequence, ask for its terms modulo a number",
        ));
    };
    if denominator.is_one() {
        return Ok(Form::default());
    }
    let is_constant = x.constant().is_some();
    let period = if is_constant {
        1
    } else {
        common_period(&period, &denominator)?
    };
    let x = x.clone();
    evaluated(
        Factor::FractionalPart {
            x,
            period,
            denominator,
        },
        is_constant,
        at,
    )
}

/// ⌊x + 1/2⌋, if x is never halfway between two integers: programs differ on how to round that.
fn rounded(x: &Form, at: usize) -> Result<Form> {
    let raised = (x.clone()).plus(Form::of_weight(Weight::integer(2).reciprocal()?, at))?;
    let excess = fractional_part(&raised, at)?;
    let period = match excess.0.first().map(|summand| &summand.factors[..]) {
        Some([(Factor::FractionalPart { period, .. }, _)]) => *period,
        _ => 1,
    };
    Cost::time((period * raised.0.len()) as f64 * SECONDS_PER_SUMMAND)
        .admit(|| format!("rounding over a period of {period}"))?;
    for n in 0..period {
        progress::checkpoint()?;
        if excess.at(&n.into(), &no_terms)?.is_zero() {
            return Err(Error::bad_input(
                "this can be halfway between two integers, which programs round in different \
                 ways; write floor(x + 1/2) to round up, or ceiling(x - 1/2) to round down",
            ));
        }
    }
    raised.plus(excess.negative())
}

/// `base` to an `exponent` that depends on n.
pub(super) fn exponential(base: &Form, exponent: Form, at: usize) -> Result<Form> {
    if let Some(summand) = base
        .0
        .iter()
        .chain(&exponent.0)
        .find(|s| s.terms().next().is_some())
    {
        return Err(Error::bad_input_at(
            summand.at,
            "this is not linear: a power holds both n and a term",
        ));
    }
    let Some(base) = base.constant() else {
        return Err(Error::bad_input(
            "n is in both the base and the exponent; write c^(n+k) for a constant c",
        ));
    };
    let bits = (base.bits() as f64 - 2.0).max(0.0);
    if let Some(Affine { slope, shift }) = exponent.affine()
        && !base.is_zero()
        && bits * float(&shift.abs()) <= MAX_FOLDED_BITS
    {
        let mut power = Form::of_weight(base.power(&shift)?.into(), at);
        power.0[0].base = base.power(&slope)?;
        return Ok(power);
    }
    let not_linear =
        || Error::bad_input("an exponent must have the form s*n+k, or be a floor of that");
    let (period, denominator) = quasi_polynomial(&exponent).ok_or_else(not_linear)?;
    let (period, ratio) = if base.abs().is_one() {
        (common_period(&period, &(denominator * 2))?, Rational::one())
    } else {
        // The exponent is a line plus a periodic part, so it rises evenly over a period.
        let is_line =
            |s: &Summand| s.weight.degree() <= usize::from(s.factors.is_empty() && s.base.is_one());
        if !exponent.0.iter().all(is_line) || (base.is_zero() && exponent.affine().is_none()) {
            return Err(not_linear());
        }
        let period = common_period(&period, &denominator)?;
        let [first, next] = [0, period].map(|n| exponent.at(&n.into(), &no_terms));
        (
            period,
            base.power(&next?.plus(&-first?)?.to_integer()).at(at)?,
        )
    };
    Ok(Form::of_factor(
        Factor::Power {
            base,
            exponent,
            period,
            ratio,
        },
        at,
    ))
}
