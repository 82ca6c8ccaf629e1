//! A generating function: a rational function of x, brought to one fraction of two products.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::parse::expr::syntax::{Dialect, Expr, Kind, Parser};
use crate::parse::expr::{bounded, literal, number};
use crate::parse::text::excerpt::quote;
use crate::parse::text::label;
use crate::parse::text::slices::unquote;
use crate::poly::factored::Factored;
use crate::poly::sparse::{MAX_DEGREE, SparsePolynomial};
use crate::ring::product_tree;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::{format, limits};
use crate::sequence::Recurrence;
use crate::sequence::source::Product;

/// The other kinds of generating function, each with the starts of the words that name it.
const OTHER_KINDS: [(&str, &[&str]); 4] = [
    (
        "an exponential",
        &["egf", " e gf", " exponential", " exp ", "!", "指数"],
    ),
    (
        "a logarithmic",
        &[" lgf", " l gf", " logarithmic", " log ", " ln ", "对数"],
    ),
    ("a Dirichlet", &[" dgf", " d gf", " dirichlet", "狄利克雷"]),
    ("a Lambert", &[" lambert"]),
];

/// The kind of generating function that `words` name, unless it is the ordinary one.
fn other_kind(words: &str) -> Option<&'static str> {
    let words = words.to_lowercase();
    let words = words.split(|c: char| !c.is_alphabetic() && c != '!');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    let words = format!(" {words} ")
        .replace(" g f ", " gf ")
        .replace(" generating f", " gf");
    let is_named = |(_, signs): &(_, &[&str])| signs.iter().any(|sign| words.contains(sign));
    OTHER_KINDS.into_iter().find(is_named).map(|(kind, _)| kind)
}

/// The note for a comment that names another kind, in a text that was read as the ordinary one.
pub(crate) fn comment_note(typed: &str) -> Option<String> {
    let mut comments = typed.lines().filter_map(|line| line.split_once('#'));
    let kind = comments.find_map(|(_, comment)| other_kind(comment.trim_end_matches('!')))?;
    Some(format!(
        "a comment speaks of {kind} generating function, but this is read as an ordinary one"
    ))
}

pub(crate) fn read(
    text: &str,
    offset: Option<BigInt>,
    notes: &mut Vec<String>,
) -> Result<Recurrence> {
    if let Some(kind) = text
        .rfind(['=', ':'])
        .and_then(|end| other_kind(&text[..end]))
    {
        let message = format!(
            "this is labelled as {kind} generating function; give an ordinary one, in which a(n) \
             is the coefficient of x^n"
        );
        return Err(Error::bad_input_at(0, message));
    }
    let place = unquote(text, 0..text.len());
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
        numerator,
        denominator,
    } = expand(&node)?;
    if offset.is_none() && valuation.is_negative() {
        let lowest = format::integer(&valuation);
        let message = format!(
            "the series starts at x^{lowest}; give a function with no pole at 0, or the offset {lowest}"
        );
        return Err(Error::bad_input_at(node.at, message));
    }
    let offset = offset.unwrap_or_default();
    if numerator.is_zero() {
        valuation.clone_from(&offset);
    }
    let zeros = degree(&(&valuation - &offset).max(BigInt::ZERO)).at(node.at)?;
    let series = series(zeros, numerator, denominator).at(node.at)?;
    let dropped = (&offset - &valuation).max(BigInt::ZERO);
    if dropped.is_positive() {
        let (lowest, offset) = (format::integer(&valuation), format::integer(&offset));
        notes.push(format!(
            "the series starts at x^{lowest}, so the offset {offset} drops nonzero terms and moves \
             none: a(n) is the coefficient of x^n"
        ));
    }
    Ok(series
        .without_first(dropped)
        .at(node.at)?
        .with_offset(offset))
}

/// x^`zeros`·`numerator`/`denominator`. They are expanded at once only if that is needed to tell
/// whether the series has integer coefficients.
fn series(zeros: usize, mut numerator: Factored, mut denominator: Factored) -> Result<Recurrence> {
    let is_unit = |(factor, _): &(SparsePolynomial, _)| factor.terms()[0].1.magnitude().is_one();
    if numerator.is_zero() || !denominator.0.iter().all(is_unit) {
        let top = numerator.to_sparse()?.raised(zeros);
        return Recurrence::from_gf(top.to_dense()?, denominator.to_sparse()?.to_dense()?);
    }
    for (factor, exponent) in &mut denominator.0 {
        if factor.terms()[0].1.is_negative() {
            *factor = std::mem::take(factor).negative();
            numerator
                .0
                .push((SparsePolynomial::constant(-1), *exponent % 2));
        }
    }
    Ok(Recurrence::from_source(Product {
        zeros,
        numerator,
        denominator,
    }))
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
    caption + label::length(&text[caption..])
}

/// x^valuation · numerator/denominator, where neither has the factor x. Zero has valuation 0.
///
/// The power of x is kept separate, so that even x^(10^18) takes no memory.
struct Laurent {
    valuation: BigInt,
    numerator: Factored,
    denominator: Factored,
}

fn expand(node: &Expr<'_>) -> Result<Laurent> {
    let monomial = |valuation: u8, numerator, denominator| {
        Laurent::new(
            valuation.into(),
            SparsePolynomial::constant(numerator),
            SparsePolynomial::constant(denominator).into(),
        )
    };
    match &node.kind {
        Kind::Literal(literal) => {
            let (numerator, denominator) = literal::value(literal).at(node.at)?.into_raw();
            bounded::admit_digits(&numerator).at(node.at)?;
            Ok(monomial(0, numerator, denominator))
        }
        Kind::Name("x") => Ok(monomial(1, 1.into(), 1.into())),
        Kind::Negative(inner) => Ok(expand(inner)?.times(monomial(0, (-1).into(), 1.into()))),
        Kind::Whole(inner) => expand(inner),
        Kind::Reciprocal(inner) => expand(inner)?.reciprocal().at(node.at),
        Kind::Sum(parts) => product_tree(parts, &expand, &|a, b, part| a.plus(b).at(part.at)),
        Kind::Product(parts) => product_tree(parts, &expand, &|a, b, _| Ok(a.times(b))),
        Kind::Power(parts) => expand(&parts[0])?
            .power(&number::integer(&parts[1])?)
            .at(node.at),
        Kind::Name(name) | Kind::Term(name, _) => {
            let message = format!(
                "{} is unknown; write a rational function of x, such as x/(1-x-x^2)",
                quote(name)
            );
            Err(Error::bad_input_at(node.at, message))
        }
        Kind::Binomial(_) => Err(Error::bad_input_at(
            node.at,
            "write a rational function of x",
        )),
    }
}

impl Laurent {
    fn new(valuation: BigInt, numerator: SparsePolynomial, denominator: Factored) -> Self {
        let (valuation, lowest, denominator) = match numerator.terms().first() {
            Some(&(lowest, _)) => (valuation + lowest, lowest, denominator),
            None => (BigInt::ZERO, 0, Factored::default()),
        };
        Self {
            valuation,
            numerator: numerator.lowered(lowest).into(),
            denominator,
        }
    }

    fn plus(self, other: Self) -> Result<Self> {
        if self.numerator.is_zero() || other.numerator.is_zero() {
            return Ok(if self.numerator.is_zero() {
                other
            } else {
                self
            });
        }
        let (mut low, high) = if self.valuation <= other.valuation {
            (self, other)
        } else {
            (other, self)
        };
        let shift = degree(&(high.valuation - &low.valuation))?;
        let mut tops = [
            low.numerator.to_sparse()?,
            high.numerator.to_sparse()?.raised(shift),
        ];
        let bottoms = [low.denominator.to_sparse()?, high.denominator.to_sparse()?];
        if bottoms[0] != bottoms[1] {
            tops = [tops[0].times(&bottoms[1])?, tops[1].times(&bottoms[0])?];
            low.denominator.0.extend(high.denominator.0);
        }
        let [first, second] = tops;
        Ok(Self::new(
            low.valuation,
            first.plus(second),
            low.denominator,
        ))
    }

    fn times(mut self, other: Self) -> Self {
        if self.numerator.is_zero() || other.numerator.is_zero() {
            return if self.numerator.is_zero() {
                self
            } else {
                other
            };
        }
        self.valuation += other.valuation;
        self.numerator.0.extend(other.numerator.0);
        self.denominator.0.extend(other.denominator.0);
        self
    }

    fn reciprocal(self) -> Result<Self> {
        if self.numerator.is_zero() {
            return Err(bounded::division_by_zero());
        }
        Ok(Self {
            valuation: -self.valuation,
            numerator: self.denominator,
            denominator: self.numerator,
        })
    }

    fn power(self, exponent: &BigInt) -> Result<Self> {
        let mut base = if exponent.is_negative() {
            self.reciprocal()?
        } else {
            self
        };
        let exponent = exponent.abs();
        for product in [&mut base.numerator, &mut base.denominator] {
            product.0.retain(|_| !exponent.is_zero());
            for (factor, times) in &mut product.0 {
                if let [(_, constant)] = factor.terms() {
                    let power = bounded::power(constant, &exponent)?;
                    bounded::admit_digits(&power)?;
                    *factor = SparsePolynomial::constant(power);
                } else if !factor.is_zero() {
                    let total = &exponent * *times;
                    let too_high =
                        || limits::order_too_high(format::integer(&(&total * factor.degree())));
                    *times = total.to_usize().ok_or_else(too_high)?;
                }
            }
        }
        base.valuation = bounded::product(&base.valuation, &exponent)?;
        Ok(base)
    }
}

/// A degree ≥ 0, unless it is too high.
fn degree(value: &BigInt) -> Result<usize> {
    let degree = value.to_usize().filter(|&degree| degree <= MAX_DEGREE);
    degree.ok_or_else(|| limits::order_too_high(format::integer(value)))
}
