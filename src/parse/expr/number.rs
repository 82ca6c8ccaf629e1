//! The value of a constant expression.

use num_bigint::BigInt;

use super::bounded::{Bounded, MAX_BITS};
use super::depth::with_stack_for;
use super::span::Span;
use super::syntax::{Dialect, Expr, Kind, Parser};
use super::{bounded, literal};
use crate::integer::rational::Rational;
use crate::parse::text::excerpt::quote;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::format;

/// A number or a range, parsed and not yet evaluated.
pub(crate) struct SpanExpr<'t> {
    pub first: Expr<'t>,
    pub last: Option<Expr<'t>>,
}

impl<'t> SpanExpr<'t> {
    /// Reads all of `text` from byte `at` on.
    pub fn read(text: &'t str, at: usize, may_be_range: bool) -> Result<Self> {
        let mut parser = Parser::new(text, at, Dialect::Number);
        let (first, mut last) = (parser.sum()?, None);
        if may_be_range
            && !parser.rest().starts_with("...")
            && (parser.eat("..=") || parser.eat(".."))
        {
            last = Some(parser.sum()?);
        }
        let rest = parser.rest();
        let message = match rest.as_bytes() {
            [] => return Ok(Self { first, last }),
            [b',', ..] => {
                "a comma in a number must be followed by three digits, as in 10,000; \
                 give one integer, with no decimal comma"
            }
            [b'.', b'.', b'.', ..] => "three dots are not a range; write a..b",
            [b'.', b'.', ..] => "a range does not belong here; give one number",
            [b'0'..=b'9', ..] if text[..parser.at].ends_with([' ', '\t']) => {
                "a second number starts here; give one, with no space in it"
            }
            _ => {
                return Err(
                    parser.unexpected("a digit, one of + - * / ^, or the end of the number")
                );
            }
        };
        Err(Error::bad_input_at(parser.at, message))
    }

    pub fn span(&self) -> Result<Span> {
        let first = integer(&self.first)?;
        let last = self.last.as_ref().map(integer).transpose()?;
        if let Some(last) = last.as_ref().filter(|&last| *last < first) {
            let (first, last) = (format::integer(&first), format::integer(last));
            let message =
                format!("the range runs down from {first} to {last}; put the smaller end first");
            return Err(Error::bad_input_at(self.first.at, message));
        }
        Ok(Span { first, last })
    }

    /// About how many bits a single number has, at a cost that does not depend on them.
    pub fn bits(&self) -> Option<f64> {
        let bits = magnitude(&self.first);
        (self.last.is_none() && bits <= MAX_BITS as f64).then_some(bits)
    }
}

/// The number or the range that is all of `text` from byte `at` on.
pub(crate) fn span(text: &str, at: usize, may_be_range: bool) -> Result<Span> {
    with_stack_for(&text[at..], || {
        SpanExpr::read(text, at, may_be_range)?.span()
    })
}

/// The integer that a constant expression stands for.
pub(crate) fn integer(node: &Expr<'_>) -> Result<BigInt> {
    whole(value(node, literal::exact, &no_names)?, node)
}

/// The fraction that the constant expression at byte `at` of `text` stands for.
pub(crate) fn fraction(text: &str, at: usize) -> Result<Rational> {
    with_stack_for(&text[at..], || {
        let node = Parser::new(text, at, Dialect::Number).sum()?;
        admitted(evaluate(&node, &no_names)?).at(node.at)
    })
}

/// `value`, unless one of its parts has more than `MAX_DIGITS` digits.
pub(crate) fn admitted(value: Rational) -> Result<Rational> {
    bounded::admit_digits(value.numer())?;
    bounded::admit_digits(value.denom())?;
    Ok(value)
}

/// The `value` of `node` as an integer of at most `MAX_DIGITS` digits, or else an error there.
pub(crate) fn whole(value: Rational, node: &Expr<'_>) -> Result<BigInt> {
    let subject = || match node.kind {
        Kind::Literal(literal) => quote(literal),
        _ => "this value".into(),
    };
    let fraction = || {
        Error::bad_input_at(
            node.at,
            format!("{} is not an integer, and must be one", subject()),
        )
    };
    let value = value.into_integer().ok_or_else(fraction)?;
    bounded::admit_digits(&value).at(node.at)?;
    Ok(value)
}

/// The value of an expression, where `leaf` gives that of all but numbers and their arithmetic.
pub(crate) fn evaluate<'t>(node: &Expr<'t>, leaf: Leaf<'_, 't>) -> Result<Rational> {
    value(node, literal::value, leaf)
}

type Leaf<'a, 't> = &'a dyn Fn(&Expr<'t>) -> Result<Rational>;

fn value<'t>(
    node: &Expr<'t>,
    read: fn(&str) -> Result<Rational>,
    leaf: Leaf<'_, 't>,
) -> Result<Rational> {
    let value = |node: &Expr<'t>| value(node, read, leaf);
    let fold = |parts: &[Expr<'t>], step: fn(&Rational, &Rational) -> Result<Rational>| {
        let next = |so_far, part: &Expr<'t>| step(&so_far, &value(part)?).at(part.at);
        parts[1..].iter().try_fold(value(&parts[0])?, next)
    };
    match &node.kind {
        Kind::Literal(literal) => read(literal).at(node.at),
        Kind::Negative(inner) => Ok(-value(inner)?),
        Kind::Reciprocal(inner) => value(inner)?.reciprocal().at(node.at),
        Kind::Sum(parts) => fold(parts, Rational::plus),
        Kind::Product(parts) => fold(parts, Rational::times),
        Kind::Power(parts) => {
            let [base, exponent] = &**parts;
            let (base, exponent) = (value(base)?, whole(value(exponent)?, exponent)?);
            base.power(&exponent).at(node.at)
        }
        _ => leaf(node),
    }
}

fn no_names(node: &Expr<'_>) -> Result<Rational> {
    Err(Error::bad_input_at(
        node.at,
        "only a constant belongs here; write an integer",
    ))
}

/// About log₂ of the absolute value, or more if terms cancel.
fn magnitude(node: &Expr<'_>) -> f64 {
    match &node.kind {
        Kind::Literal(literal) => {
            let (mantissa, exponent) = literal.split_once(['e', 'E']).unwrap_or((literal, "0"));
            let size = mantissa.parse().ok().filter(|size: &f64| size.is_finite());
            let digits = size.map_or(mantissa.len() as f64, libm::log10);
            (digits + exponent.parse().unwrap_or(0.0)) * std::f64::consts::LOG2_10
        }
        Kind::Negative(inner) => magnitude(inner),
        Kind::Reciprocal(inner) => -magnitude(inner),
        Kind::Sum(parts) => parts.iter().map(magnitude).fold(0.0, f64::max),
        Kind::Product(parts) => parts.iter().map(magnitude).sum(),
        Kind::Power(parts) => magnitude(&parts[0]) * libm::exp2(magnitude(&parts[1])),
        _ => 0.0,
    }
}
