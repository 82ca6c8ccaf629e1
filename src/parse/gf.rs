//! A generating function: a rational function of x, expanded to one fraction.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::fault::{At, Fault, Parsed, quote};
use super::syntax::{Dialect, Kind, Node, Parser};
use super::{cell, heading, literal, number, rational};
use crate::poly::sparse::{MAX_DEGREE, SparsePolynomial};
use crate::ring::product_tree;
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, limits};
use crate::sequence::Recurrence;

pub(super) fn read(text: &str, offset: Option<BigInt>) -> Parsed<Recurrence> {
    let place = cell::unquote(text, 0..text.len());
    let (text, start) = (&text[..place.end], place.start);
    let mut parser = Parser::new(
        text,
        start + label_length(&text[start..]),
        Dialect::Function,
    );
    let node = parser.sum()?;
    parser.eat(".");
    if !parser.rest().is_empty() {
        return Err(parser.unexpected("one of + - * / ^, or the end of the function"));
    }
    let Laurent {
        mut valuation,
        top,
        bottom,
    } = expand(&node)?;
    if offset.is_none() && valuation.is_negative() {
        let lowest = format::integer(&valuation);
        let message = format!(
            "the series starts at x^{lowest}; give a function with no pole at 0, or the offset {lowest}"
        );
        return Err(Fault::new(node.at, message));
    }
    let offset = offset.unwrap_or_default();
    if top.is_zero() {
        valuation.clone_from(&offset);
    }
    let zeros = degree(&(&valuation - &offset).max(BigInt::ZERO)).at(node.at)?;
    let series =
        Recurrence::from_gf(top.raised(zeros).to_dense()?, bottom.to_dense()?).at(node.at)?;
    let dropped = (&offset - valuation).max(BigInt::ZERO);
    Ok(series.without_first(dropped).with_offset(offset))
}

/// The length of `G.f.:` or `A(x) =`, as the OEIS writes them.
fn label_length(text: &str) -> usize {
    let is_caption = |caption: &&str| {
        text.get(..caption.len())
            .is_some_and(|t| t.eq_ignore_ascii_case(caption))
    };
    let caption = ["g.f.:", "o.g.f.:", "gf:"]
        .into_iter()
        .find(is_caption)
        .map_or(0, str::len);
    let label = heading::label_length(&text[caption..]);
    // An exponential generating function is another series.
    let is_exponential = text[caption..][..label]
        .to_ascii_lowercase()
        .replace('.', "")
        .contains("egf");
    caption + if is_exponential { 0 } else { label }
}

/// x^valuation · top/bottom, where neither has the factor x. Zero has valuation 0.
///
/// The power of x stands apart because it costs nothing, even when it is x^(10^18).
struct Laurent {
    valuation: BigInt,
    top: SparsePolynomial,
    bottom: SparsePolynomial,
}

fn expand(node: &Node<'_>) -> Parsed<Laurent> {
    let monomial = |valuation: u8, top, bottom| {
        Laurent::new(
            valuation.into(),
            SparsePolynomial::constant(top),
            SparsePolynomial::constant(bottom),
        )
    };
    match &node.kind {
        Kind::Literal(literal) => {
            let (top, bottom) = literal::value(literal).at(node.at)?.into_parts();
            rational::admit_digits(&top).at(node.at)?;
            Ok(monomial(0, top, bottom))
        }
        Kind::Name("x") => Ok(monomial(1, 1.into(), 1.into())),
        Kind::Negative(inner) => {
            let inner = expand(inner)?;
            Ok(Laurent {
                top: inner.top.negative(),
                ..inner
            })
        }
        Kind::Reciprocal(inner) => expand(inner)?.reciprocal().at(node.at),
        Kind::Sum(parts) => product_tree(parts, &expand, &|a, b, part| a.plus(b).at(part.at)),
        Kind::Product(parts) => product_tree(parts, &expand, &|a, b, part| a.times(b).at(part.at)),
        Kind::Power(parts) => expand(&parts[0])?
            .power(&number::integer(&parts[1])?)
            .at(node.at),
        Kind::Name(name) | Kind::Term(name, _) => {
            let message = format!(
                "{} is unknown; write a rational function of x, such as x/(1-x-x^2)",
                quote(name)
            );
            Err(Fault::new(node.at, message))
        }
        Kind::Binomial(_) => Err(Fault::new(node.at, "write a rational function of x")),
    }
}

impl Laurent {
    fn new(valuation: BigInt, top: SparsePolynomial, bottom: SparsePolynomial) -> Self {
        match top.terms().first() {
            Some(&(lowest, _)) => Self {
                valuation: valuation + lowest,
                top: top.lowered(lowest),
                bottom,
            },
            None => Self {
                valuation: BigInt::ZERO,
                top,
                bottom: SparsePolynomial::constant(1),
            },
        }
    }

    fn plus(self, other: Self) -> Result<Self> {
        if self.top.is_zero() || other.top.is_zero() {
            return Ok(if self.top.is_zero() { other } else { self });
        }
        let (low, high) = if self.valuation <= other.valuation {
            (self, other)
        } else {
            (other, self)
        };
        let raised = high.top.raised(degree(&(high.valuation - &low.valuation))?);
        if low.bottom == high.bottom {
            return Ok(Self::new(low.valuation, low.top.plus(raised), low.bottom));
        }
        let top = low
            .top
            .times(&high.bottom)?
            .plus(raised.times(&low.bottom)?);
        Ok(Self::new(
            low.valuation,
            top,
            low.bottom.times(&high.bottom)?,
        ))
    }

    fn times(self, other: Self) -> Result<Self> {
        let (top, bottom) = (
            self.top.times(&other.top)?,
            self.bottom.times(&other.bottom)?,
        );
        Ok(Self::new(self.valuation + other.valuation, top, bottom))
    }

    fn reciprocal(self) -> Result<Self> {
        if self.top.is_zero() {
            return Err(Error::bad_input("this divides by zero"));
        }
        Ok(Self::new(-self.valuation, self.bottom, self.top))
    }

    fn power(self, exponent: &BigInt) -> Result<Self> {
        let base = if exponent.is_negative() {
            self.reciprocal()?
        } else {
            self
        };
        let exponent = exponent.abs();
        let raise = |polynomial: &SparsePolynomial| match polynomial.terms() {
            [] => Ok(SparsePolynomial::constant(u8::from(exponent.is_zero()))),
            [(_, constant)] => {
                let power = rational::power(constant, &exponent)?;
                rational::admit_digits(&power)?;
                Ok(SparsePolynomial::constant(power))
            }
            _ => {
                polynomial.power(degree(&(&exponent * polynomial.degree()))? / polynomial.degree())
            }
        };
        let valuation = rational::product(&base.valuation, &exponent)?;
        Ok(Self::new(
            valuation,
            raise(&base.top)?,
            raise(&base.bottom)?,
        ))
    }
}

/// A degree ≥ 0, unless it is too high.
fn degree(value: &BigInt) -> Result<usize> {
    let degree = value.to_usize().filter(|&degree| degree <= MAX_DEGREE);
    degree.ok_or_else(|| limits::order_too_high(format::integer(value)))
}
