//! A generating function: a rational function of one letter, and the sequence of its coefficients.

use std::cell::{Cell, RefCell};

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive};

use super::copies::Copies;
use super::laurent::{Laurent, degree};
use super::series::series;
use super::surroundings::{self, Subject, other_kind};
use crate::integer::rational::Rational;
use crate::parse::expr::depth::with_stack_for;
use crate::parse::expr::syntax::{Dialect, Expr, Kind, Operator, Parser};
use crate::parse::expr::{bounded, literal, names, number};
use crate::parse::text::excerpt::quote;
use crate::parse::text::label;
use crate::parse::text::slices::unquote;
use crate::parse::text::tally::MemoryTally;
use crate::poly::factored::Factored;
use crate::rational::RationalRecurrence;
use crate::ring::product_tree;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::{format, limits};

/// The note for a comment that names another kind, in a text that was read as the ordinary one.
pub(crate) fn comment_note(typed: &str) -> Option<String> {
    let mut comments = typed.lines().filter_map(|line| line.split_once('#'));
    let kind = comments.find_map(|(_, comment)| other_kind(comment.trim_end_matches('!')))?;
    Some(format!(
        "a comment speaks of {kind} generating function, but this is read as an ordinary one"
    ))
}

/// The coefficients from the `offset` on.
pub(crate) fn read(
    text: &str,
    offset: Option<BigInt>,
    allows_fractions: bool,
    notes: &mut Vec<String>,
) -> Result<RationalRecurrence> {
    let text = surroundings::stripped(text, Subject::Series, notes)?;
    let refuse_label = |label: &str| match other_kind(label) {
        Some(kind) => Err(Error::bad_input_at(
            0,
            format!(
                "this is labelled as {kind} generating function; give an ordinary one, in which \
                 a(n) is the coefficient of x^n"
            ),
        )),
        None => Ok(()),
    };
    let labels = text
        .match_indices(['=', ':'])
        .filter(|(at, _)| is_balanced(&text[..*at]));
    refuse_label(&text[..labels.take(label::MAX_LABEL).last().map_or(0, |(at, _)| at)])?;
    let (laurent, at) = with_stack_for(&text, || function(&text, notes)).or_else(|error| {
        let prose = ["exp", "log", "ln", "!"]
            .iter()
            .fold(text.to_lowercase(), |text, call| {
                text.replace(&format!("{call}("), "")
            });
        refuse_label(&prose.replace('!', "")).and(Err(error))
    })?;
    let Laurent {
        mut valuation,
        numerator,
        denominator,
    } = laurent;
    if offset.is_none() && valuation.is_negative() {
        let lowest = format::integer(&valuation);
        let message = format!(
            "the series starts at x^{lowest}; give a function with no pole at 0, or the offset {lowest}"
        );
        return Err(Error::bad_input_at(at, message));
    }
    let offset = offset.unwrap_or_default();
    if numerator.is_zero() {
        valuation.clone_from(&offset);
    }
    let zeros = degree(&(&valuation - &offset).max(BigInt::ZERO)).at(at)?;
    let (integers, mut scale) = series(zeros, numerator, denominator, allows_fractions).at(at)?;
    let dropped = (&offset - &valuation).max(BigInt::ZERO);
    if dropped.is_positive() {
        let (lowest, offset) = (format::integer(&valuation), format::integer(&offset));
        notes.push(format!(
            "the series starts at x^{lowest}, so the offset {offset} drops nonzero terms and moves \
             none: a(n) is the coefficient of x^n"
        ));
    }
    scale.divisor *= bounded::power(&scale.ratio, &dropped).at(at)?;
    let integers = integers.without_first(dropped).at(at)?.with_offset(offset);
    Ok(RationalRecurrence::from_scaled(integers, scale))
}

/// Whether the end of `text` closes the brackets that it opens, so that it can be a label.
fn is_balanced(text: &str) -> bool {
    let tail = text.bytes().rev().take(label::MAX_LABEL);
    tail.map(|byte| i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte)))
        .sum::<i32>()
        <= 0
}

/// Whether the label `head(argument)` is another series than the one that it names, as `A(2x)`,
/// `x A(x)`, `A(x)A(x)` and `sqrt(A(x))` are.
fn transforms(head: &str, argument: &str) -> bool {
    let head = head.rsplit(':').next().unwrap_or(head).trim();
    let factor = head.strip_prefix(argument).map(str::trim_start);
    (argument.starts_with(char::is_numeric) && argument.ends_with(char::is_alphabetic))
        || (argument.len() == 1 && factor.is_some_and(|name| name.starts_with(char::is_uppercase)))
        || head.contains(&format!("({argument})"))
        || head.to_lowercase().starts_with("sqrt(")
}

/// The function that `text` states, once or in several ways, and its place.
fn function(text: &str, notes: &mut Vec<String>) -> Result<(Laurent, usize)> {
    let place = unquote(text, 0..text.len());
    let text = &text[..place.end];
    let label = &text[place.start..][..label::length(&text[place.start..])];
    let label = if is_balanced(label) { label } else { "" };
    let mut parser = Parser::new(text, place.start + label.len(), Dialect::Function);
    let mut sides = vec![parser.sum()?];
    while parser.eat("=") {
        sides.push(parser.sum()?);
    }
    if parser.rest().starts_with('!') {
        return Err(parser.unexpected("a rational function, with no factorial"));
    }
    let expander = SeriesExpander {
        variable: Cell::new(None),
        work: RefCell::default(),
    };
    let function = expander.expand(&sides[0], &[])?;
    let argument = label
        .trim_end_matches([' ', ':', '='])
        .strip_suffix(')')
        .and_then(|call| call.rsplit_once('('));
    if argument.is_some_and(|(head, argument)| transforms(head, argument)) {
        let message = "this left side is more than the name of the series; solve for that, as in \
                       A(x) = 1/(1-x)";
        return Err(Error::bad_input_at(place.start, message));
    }
    if let Some((_, letter)) = argument.filter(|_| expander.variable.get() != Some("x"))
        && letter.chars().count() == 1
    {
        expander.variable(letter, place.start)?;
    }
    if parser.eat("in powers of ") {
        let letter = names::name(parser.rest());
        expander.variable(letter, parser.at)?;
        parser.at += letter.len();
    }
    while [".", ";", ",", ":"].iter().any(|end| parser.eat(end)) {}
    if !parser.rest().is_empty() {
        return Err(parser.unexpected("one of + - * / ^, or the end of the function"));
    }
    for side in &sides[1..] {
        expander.compare(&sides[0], side)?;
    }
    if expander.variable.get() == Some("n") {
        notes.push("`n` is taken as the variable of the series, and not as an index".into());
    }
    Ok((function, sides[0].at))
}

/// The values of the variables of the sums and products around an expression.
type Bindings<'a, 't> = &'a [(&'t str, BigInt)];

struct SeriesExpander<'t> {
    /// The first letter that was met, which all others must equal.
    variable: Cell<Option<&'t str>>,
    work: RefCell<(Copies, MemoryTally)>,
}

impl<'t> SeriesExpander<'t> {
    fn variable(&self, name: &'t str, at: usize) -> Result<()> {
        let is_letter = name.chars().count() == 1;
        let variable = self
            .variable
            .get()
            .unwrap_or(if is_letter { name } else { "x" });
        self.variable.set(Some(variable));
        if name == variable {
            return Ok(());
        }
        let message = format!(
            "{} is unknown, or not rational; write a rational function of {variable} alone, such as \
             {variable}/(1-{variable}-{variable}^2)",
            quote(name)
        );
        Err(Error::bad_input_at(at, message))
    }

    fn expand(&self, node: &Expr<'t>, bindings: Bindings<'_, 't>) -> Result<Laurent> {
        let expand = |node: &Expr<'t>| self.expand(node, bindings);
        match &node.kind {
            Kind::Literal(literal) => literal::value(literal)
                .and_then(number::admitted)
                .map(|c| Laurent::monomial(c, 0)),
            Kind::Name(name) => match bound(name, bindings) {
                Some(value) => Ok(Laurent::monomial(value, 0)),
                None => self
                    .variable(name, node.at)
                    .map(|()| Laurent::monomial(Rational::one(), 1)),
            },
            Kind::Negative(inner) => expand(inner).map(Laurent::negative),
            Kind::Reciprocal(inner) => expand(inner)?.reciprocal(),
            Kind::Sum(parts) => product_tree(parts, &expand, &|a, b, part| a.plus(b).at(part.at)),
            Kind::Product(parts) => product_tree(parts, &expand, &|a, b, _| Ok(a.times(b))),
            Kind::Power(parts) => expand(&parts[0])?.power(&integer(&parts[1], bindings)?),
            Kind::Fold(operator, variable, parts) => {
                self.fold(*operator, variable, parts, bindings)
            }
            _ => Err(Error::bad_input(
                "write a rational function in full, with sums such as Sum_{k=1..6} x^k for `...`",
            )),
        }
        .at(node.at)
    }

    fn fold(
        &self,
        operator: Operator,
        variable: &'t str,
        [first, last, body]: &[Expr<'t>; 3],
        bindings: Bindings<'_, 't>,
    ) -> Result<Laurent> {
        let (first, last) = (integer(first, bindings)?, integer(last, bindings)?);
        let count = (last - &first + 1u8).max(BigInt::ZERO);
        let short = count
            .to_usize()
            .filter(|&count| count <= limits::MAX_ORDER)
            .ok_or_else(|| {
                let (count, limit) = (format::integer(&count), limits::MAX_ORDER);
                Error::limit(format!(
                    "this has {count} factors or summands, and the limit is {limit}; use fewer"
                ))
            })?;
        if short == 0 {
            return Ok(Laurent::monomial(
                BigInt::from(operator == Operator::Product).into(),
                0,
            ));
        }
        let copy = |i: &usize| {
            let copy = self.expand(body, &[bindings, &[(variable, &first + i)]].concat())?;
            let (copies, tally) = &mut *self.work.borrow_mut();
            let bytes = |product: &Factored| {
                (product.weight() + product.0.len()).min(1 << 20)
                    * (160 + product.height() as usize / 8)
            };
            tally.add(bytes(&copy.numerator) + bytes(&copy.denominator))?;
            copies.add().map(|()| copy)
        };
        product_tree(
            &Vec::from_iter(0..short),
            &copy,
            &|a, b, _| match operator {
                Operator::Sum => a.plus(b),
                Operator::Product => Ok(a.times(b)),
            },
        )
    }

    /// Refuses a `second` side that is not the `first`, or its start, as in `1 + x + 2x^2 + ...`.
    fn compare(&self, first: &Expr<'t>, second: &Expr<'t>) -> Result<()> {
        let is_tail = |part: &Expr<'_>| matches!(part.kind, Kind::Ellipsis) || part.mentions("O");
        let (other, known) = match &second.kind {
            Kind::Sum(parts) if parts.last().is_some_and(is_tail) => {
                let (at, kind) = (second.at, Kind::Sum(parts[..parts.len() - 1].to_vec()));
                let start = self.expand(&Expr { at, kind }, &[])?;
                let degree = &start.valuation + start.numerator.degree();
                (start, Some(degree))
            }
            _ => (self.expand(second, &[])?, None),
        };
        let difference = self
            .expand(first, &[])?
            .plus(other.negative())
            .at(second.at)?;
        if difference.numerator.is_zero() || known.is_some_and(|known| difference.valuation > known)
        {
            return Ok(());
        }
        let power = format::integer(&difference.valuation);
        let message =
            format!("this disagrees with the first formula at the power {power}; give one of them");
        Err(Error::bad_input_at(second.at, message))
    }
}

fn bound(name: &str, bindings: Bindings<'_, '_>) -> Option<Rational> {
    let (_, value) = bindings.iter().rfind(|(own, _)| *own == name)?;
    Some(value.clone().into())
}

/// An exponent, or an end of a sum or product.
fn integer(node: &Expr<'_>, bindings: Bindings<'_, '_>) -> Result<BigInt> {
    let leaf = |leaf: &Expr<'_>| {
        let value = if let Kind::Name(name) = leaf.kind {
            bound(name, bindings)
        } else {
            None
        };
        let message = "only a finite constant belongs here, or the function is not rational";
        value.ok_or_else(|| Error::bad_input_at(leaf.at, message))
    };
    let value = number::evaluate(node, &leaf)?;
    if !value.is_integer() {
        return Err(Error::bad_input_at(
            node.at,
            "this is not an integer, so the function is not rational",
        ));
    }
    number::whole(value, node)
}
