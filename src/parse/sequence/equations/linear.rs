//! An expression as constant multiples of terms, plus a forcing term.
//!
//! A forcing term f(n) = Σ p_c(n)·cⁿ is annihilated by Π (E − c)^(1 + deg p_c), where E is the
//! shift. Only those roots c and their multiplicities are tracked, as an upper bound. The initial
//! values that then determine f come from evaluating the expression itself.

use std::cell::Cell;

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::stated::Stated;
use crate::integer::rational::Rational;
use crate::parse::expr::bounded::Bounded;
use crate::parse::expr::syntax::{Expr, Kind};
use crate::parse::expr::{bounded, literal, number};
use crate::parse::text::excerpt::quote;
use crate::ring::power::power;
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{At, Error, Result};
use crate::runtime::{format, limits};
use crate::sequence::equations::Roots;

/// The most different bases c in a forcing term. A product tries all pairs of them.
const MAX_BASES: usize = 500;

/// `coefficient`·`name`(n + `shift`).
pub(super) struct Reference<'t> {
    pub name: &'t str,
    pub shift: BigInt,
    pub coefficient: Rational,
    pub at: usize,
}

pub(super) struct Linear<'t> {
    pub references: Vec<Reference<'t>>,
    pub forcing: Forcing,
}

/// The part of an expression that holds no term of a sequence.
pub(super) enum Forcing {
    Constant(Rational),
    Varying(Roots),
}

impl Forcing {
    pub fn roots(self) -> Roots {
        match self {
            Self::Constant(value) if value.is_zero() => Roots::new(),
            Self::Constant(_) => Roots::from([(BigInt::one(), 1)]),
            Self::Varying(roots) => roots,
        }
    }
}

impl From<Forcing> for Linear<'_> {
    fn from(forcing: Forcing) -> Self {
        let references = Vec::new();
        Self {
            references,
            forcing,
        }
    }
}

/// What the names in one equation mean.
pub(super) struct Context<'a, 't> {
    pub stated: &'a Stated<'t>,
    /// The first variable that was met, which all others must equal.
    pub variable: Cell<Option<&'t str>>,
}

impl<'t> Context<'_, 't> {
    pub fn linear(&self, node: &Expr<'t>) -> Result<Linear<'t>> {
        let constant = |value: Rational| Linear::from(Forcing::Constant(value));
        Ok(match &node.kind {
            Kind::Literal(literal) => constant(literal::value(literal).at(node.at)?),
            Kind::Name(name) => {
                self.expect_variable(name, node.at)?;
                Forcing::Varying(Roots::from([(BigInt::one(), 2)])).into()
            }
            Kind::Term(name, index) => match self.affine(index)? {
                (slope, _) if slope.is_zero() => constant(self.stated.constant(node)?),
                (slope, shift) if slope.is_one() => {
                    let (coefficient, at) = (BigInt::one().into(), node.at);
                    let references = vec![Reference {
                        name,
                        shift,
                        coefficient,
                        at,
                    }];
                    Linear {
                        references,
                        forcing: Forcing::Constant(BigInt::ZERO.into()),
                    }
                }
                _ => {
                    return Err(Error::bad_input_at(
                        index.at,
                        "an index must be n plus or minus a constant",
                    ));
                }
            },
            Kind::Negative(inner) => scale(self.linear(inner)?, &BigInt::from(-1).into())?,
            Kind::Reciprocal(inner) => match self.plain(inner)? {
                Forcing::Constant(value) => constant(value.reciprocal().at(node.at)?),
                Forcing::Varying(_) => {
                    return Err(Error::bad_input_at(
                        node.at,
                        "this divides by a function of n; divide by constants only",
                    ));
                }
            },
            // A varying forcing term is checked when it is evaluated.
            Kind::Whole(inner) => {
                let linear = self.linear(inner)?;
                for reference in &linear.references {
                    number::refuse_floor(reference.coefficient.clone(), node.at)?;
                }
                if let Forcing::Constant(value) = &linear.forcing {
                    number::refuse_floor(value.clone(), node.at)?;
                }
                linear
            }
            Kind::Sum(parts) | Kind::Product(parts) => {
                let step = if matches!(node.kind, Kind::Sum(_)) {
                    add
                } else {
                    multiply
                };
                let next = |so_far, part: &Expr<'t>| step(so_far, self.linear(part)?).at(part.at);
                parts[1..].iter().try_fold(self.linear(&parts[0])?, next)?
            }
            Kind::Power(parts) => self.power(&parts[0], &parts[1]).at(node.at)?.into(),
            Kind::Binomial(parts) => match self.plain(&parts[0])? {
                Forcing::Constant(_) => constant(self.value(node, &BigInt::ZERO)?),
                // A polynomial of degree k in its argument.
                Forcing::Varying(mut roots) => {
                    roots.entry(BigInt::one()).or_insert(1);
                    Forcing::Varying(
                        raise(&roots, &number::lower_index(&parts[1])?.into()).at(node.at)?,
                    )
                    .into()
                }
            },
        })
    }

    /// The value at `n` of a [`Linear`] expression without its references.
    pub fn value(&self, node: &Expr<'t>, n: &BigInt) -> Result<Rational> {
        number::evaluate(node, &|leaf| match &leaf.kind {
            Kind::Term(_, index) if self.affine(index)?.0.is_zero() => self.stated.constant(leaf),
            Kind::Term(..) => Ok(BigInt::ZERO.into()),
            _ => Ok(n.clone().into()),
        })
    }

    pub fn expect_variable(&self, name: &'t str, at: usize) -> Result<()> {
        let variable = self.variable.get().unwrap_or(name);
        self.variable.set(Some(variable));
        if name == variable {
            return Ok(());
        }
        let message = format!(
            "{} is unknown; use integers, {variable}, and terms such as a({variable}-1)",
            quote(name)
        );
        Err(Error::bad_input_at(at, message))
    }

    /// An expression in which no term of a sequence may stand.
    fn plain(&self, node: &Expr<'t>) -> Result<Forcing> {
        let linear = self.linear(node)?;
        match linear.references.first() {
            Some(reference) => Err(not_linear().or_at(reference.at)),
            None => Ok(linear.forcing),
        }
    }

    fn power(&self, base: &Expr<'t>, exponent: &Expr<'t>) -> Result<Forcing> {
        let bad = |message: &str| Err(Error::bad_input_at(exponent.at, message));
        match (self.plain(base)?, self.plain(exponent)?) {
            (Forcing::Constant(c), Forcing::Constant(k)) => {
                Ok(Forcing::Constant(c.power(&number::whole(k, exponent)?)?))
            }
            (Forcing::Varying(roots), Forcing::Constant(k)) => match number::whole(k, exponent)? {
                k if k.is_negative() => {
                    bad("this divides by a function of n; use an exponent of 0 or more")
                }
                k => Ok(Forcing::Varying(raise(&roots, &k)?)),
            },
            (Forcing::Constant(c), Forcing::Varying(_)) => {
                match c.power(&self.affine(exponent)?.0)?.into_integer() {
                    Some(root) => Ok(Forcing::Varying(Roots::from([(root, 1)]))),
                    None => bad("this is a power of a fraction; write c^(n+k) for an integer c"),
                }
            }
            _ => bad("n is in both the base and the exponent; write c^(n+k) for an integer c"),
        }
    }

    /// The s and k of an index or exponent s·n + k.
    fn affine(&self, node: &Expr<'t>) -> Result<(BigInt, BigInt)> {
        let mut parts = node.parts().iter().map(|part| self.affine(part));
        match &node.kind {
            Kind::Name(name) => self
                .expect_variable(name, node.at)
                .map(|()| (1.into(), 0.into())),
            Kind::Negative(inner) => self.affine(inner).map(|(s, k)| (-s, -k)),
            Kind::Sum(_) => parts
                .try_fold((0.into(), 0.into()), |(s, k): (BigInt, BigInt), part| {
                    part.map(|(slope, shift)| (s + slope, k + shift))
                }),
            Kind::Product(factors)
                if factors
                    .iter()
                    .all(|f| !matches!(f.kind, Kind::Reciprocal(_))) =>
            {
                let times = |a: &BigInt, b: &BigInt| bounded::product(a, b).at(node.at);
                parts.try_fold((0.into(), 1.into()), |(s, k): (BigInt, BigInt), part| {
                    let (slope, shift) = part?;
                    if !s.is_zero() && !slope.is_zero() {
                        return Err(not_affine(node));
                    }
                    Ok((times(&s, &shift)? + times(&k, &slope)?, times(&k, &shift)?))
                })
            }
            _ if node.has_name() => Err(not_affine(node)),
            _ => Ok((0.into(), number::integer(node)?)),
        }
    }
}

fn add<'t>(mut a: Linear<'t>, b: Linear<'t>) -> Result<Linear<'t>> {
    a.references.extend(b.references);
    a.forcing = match (a.forcing, b.forcing) {
        (Forcing::Constant(x), Forcing::Constant(y)) => Forcing::Constant(x.plus(&y)?),
        (x, y) => Forcing::Varying(union(x.roots(), y.roots())?),
    };
    Ok(a)
}

fn multiply<'t>(a: Linear<'t>, b: Linear<'t>) -> Result<Linear<'t>> {
    let (a, b) = if a.references.is_empty() {
        (b, a)
    } else {
        (a, b)
    };
    match (b.references.is_empty(), b.forcing) {
        (false, _) => Err(not_linear()),
        (true, Forcing::Constant(factor)) => scale(a, &factor),
        (true, Forcing::Varying(roots)) if a.references.is_empty() => {
            Ok(Forcing::Varying(product(&a.forcing.roots(), &roots)?).into())
        }
        _ => Err(Error::bad_input(
            "this coefficient depends on n; multiply terms by constant integers only",
        )),
    }
}

fn scale<'t>(mut a: Linear<'t>, factor: &Rational) -> Result<Linear<'t>> {
    for reference in &mut a.references {
        reference.coefficient = factor.times(&reference.coefficient)?;
    }
    if let Forcing::Constant(value) = a.forcing {
        a.forcing = Forcing::Constant(value.times(factor)?);
    }
    Ok(a)
}

/// The roots of a sum.
pub(super) fn union(mut a: Roots, b: impl IntoIterator<Item = (BigInt, usize)>) -> Result<Roots> {
    for (root, multiplicity) in b {
        // 0^(n+k) is nonzero at one index, whatever multiplies it.
        let multiplicity = if root.is_zero() { 1 } else { multiplicity };
        limits::admit_order(multiplicity)?;
        let known = a.entry(root).or_default();
        *known = multiplicity.max(*known);
    }
    if a.len() > MAX_BASES {
        return Err(Error::limit(format!(
            "the forcing term has {} different bases or more, and the limit is {MAX_BASES}; use fewer",
            a.len()
        )));
    }
    Ok(a)
}

/// The roots of a product: bases multiply, and degrees add.
fn product(a: &Roots, b: &Roots) -> Result<Roots> {
    let bits = |roots: &Roots| roots.keys().map(BigInt::bits).sum::<u64>() as f64;
    let bytes = (bits(a) * b.len() as f64 + bits(b) * a.len() as f64) / 8.0;
    Cost {
        bytes,
        seconds: bytes * 30.0 * WORD_OP,
    }
    .admit(|| "expanding the forcing term".into())?;
    a.iter().try_fold(Roots::new(), |so_far, (c, m)| {
        let row = b
            .iter()
            .map(|(d, k)| Ok((bounded::product(c, d)?, m + k - 1)));
        union(so_far, row.collect::<Result<Vec<_>>>()?)
    })
}

fn raise(roots: &Roots, exponent: &BigInt) -> Result<Roots> {
    let highest = roots
        .values()
        .max()
        .map_or(0, |multiplicity| multiplicity - 1);
    let order: BigInt = exponent * highest + 1;
    if order
        .to_usize()
        .is_none_or(|order| order > limits::MAX_ORDER)
    {
        return Err(limits::order_too_high(format::integer(&order)));
    }
    power(
        Roots::from([(BigInt::one(), 1)]),
        exponent.magnitude(),
        |so_far, odd| {
            let square = product(&so_far, &so_far)?;
            if odd {
                product(&square, roots)
            } else {
                Ok(square)
            }
        },
    )
}

fn not_linear() -> Error {
    Error::bad_input("this is not linear; multiply terms by constant integers only, and add them")
}

fn not_affine(node: &Expr<'_>) -> Error {
    Error::bad_input_at(
        node.at,
        "an index or an exponent must have the form n+k, for an integer k",
    )
}
