//! The syntax of stated values, one by one or in runs, and of ranges.

use num_bigint::BigInt;

use crate::parse::expr::names::{self, is_among};
use crate::parse::expr::number;
use crate::parse::expr::syntax::{self, Expr, Kind, Parser};
use crate::runtime::error::{Error, Result};

/// The terms of a sequence from the index `first` to `last`.
pub(super) struct TermRange<'t> {
    pub name: &'t str,
    pub first: BigInt,
    pub last: BigInt,
    pub at: usize,
}

/// Terms with one value for all, or one for each.
pub(super) struct Values<'t> {
    pub places: Vec<TermRange<'t>>,
    pub values: Vec<Expr<'t>>,
}

/// `lowest` ≤ `variable` ≤ `highest`.
pub(super) struct Range<'t> {
    pub variable: &'t str,
    pub lowest: Option<BigInt>,
    pub highest: Option<BigInt>,
    pub at: usize,
}

pub(super) fn is_fixed_term(node: &Expr<'_>) -> bool {
    matches!(&node.kind, Kind::Term(_, index) if !index.has_name())
}

fn is_ellipsis(node: &Expr<'_>) -> bool {
    matches!(node.kind, Kind::Ellipsis)
}

/// An expression, or `...`.
pub(super) fn member<'t>(parser: &mut Parser<'t>) -> Result<Expr<'t>> {
    let (_, at, kind) = (parser.rest(), parser.at, Kind::Ellipsis);
    match parser.eat("...") || parser.eat("..") {
        true => Ok(Expr { at, kind }),
        false => parser.sum(),
    }
}

/// Numbers and `...` between commas, as far as they go. What starts a statement is none of them.
fn numbers<'t>(parser: &mut Parser<'t>) -> Result<Vec<Expr<'t>>> {
    let number = |parser: &mut Parser<'t>| {
        let (rest, node) = (parser.rest(), member(parser)?);
        let is_symbolic = node.holds(&|part| matches!(part.kind, Kind::Name(_) | Kind::Term(..)));
        if is_symbolic || parser.rest().starts_with(['=', '<', '>']) {
            return Err(Error::bad_input_at(node.at, "a number belongs here"));
        }
        match rest.as_bytes() {
            [b'0', b'0'..=b'9', ..] => Err(Error::bad_input_at(
                node.at,
                "write numbers with no comma in them",
            )),
            _ => Ok(node),
        }
    };
    let mut numbers = vec![number(parser)?];
    loop {
        let at = parser.at;
        match (parser.eat(",") | parser.eat("and ")).then(|| number(parser)) {
            Some(Ok(next)) => numbers.push(next),
            _ => {
                parser.at = at;
                return Ok(numbers);
            }
        }
    }
}

/// `1, 2, 4` or `[1, 2, 4, ...]`.
pub(super) fn list<'t>(parser: &mut Parser<'t>) -> Result<Vec<Expr<'t>>> {
    let rest = parser.rest();
    let is_bracketed = syntax::holds_statements(rest);
    parser.at += usize::from(is_bracketed);
    let mut list = numbers(parser)?;
    if is_bracketed {
        parser.expect(&char::from(syntax::partner(rest.as_bytes()[0])).to_string())?;
    }
    if list.len() > 1 {
        list.pop_if(|last| is_ellipsis(last));
    }
    Ok(list)
}

/// Reads `a(0..3) = 1, 2, 2, 3`, if that comes next.
pub(super) fn span<'t>(parser: &mut Parser<'t>) -> Result<Option<Values<'t>>> {
    let (rest, at) = (parser.rest(), parser.at);
    let name = names::name(rest);
    let index = rest[name.len()..].trim_start_matches('_');
    let Some(inner) = index.strip_prefix(['(', '[', '{']) else {
        return Ok(None);
    };
    let dots = inner.trim_start_matches(|c: char| c.is_ascii_digit() || "- ".contains(c));
    if name.is_empty() || !dots.starts_with("..") {
        return Ok(None);
    }
    parser.at += rest.len() - inner.len();
    let first = number::integer(&parser.sum()?)?;
    _ = parser.eat("...") || parser.eat("..");
    let last = number::integer(&parser.sum()?)?;
    parser.expect(&char::from(syntax::partner(index.as_bytes()[0])).to_string())?;
    if last < first {
        return Err(Error::bad_input_at(
            at,
            "these indices run down; put the smaller first",
        ));
    }
    assigned(
        parser,
        vec![TermRange {
            name,
            first,
            last,
            at,
        }],
    )
    .map(Some)
}

/// Reads the rest of `a(0), ..., a(3) = 1, 2, 4, 8`, after its `first` term.
pub(super) fn listed<'t>(parser: &mut Parser<'t>, first: Expr<'t>) -> Result<Values<'t>> {
    let mut terms = vec![first];
    while parser.eat(",") {
        terms.push(member(parser)?);
    }
    assigned(parser, places(&terms)?)
}

fn assigned<'t>(parser: &mut Parser<'t>, places: Vec<TermRange<'t>>) -> Result<Values<'t>> {
    if !(parser.eat(":=") || parser.eat("==")) {
        parser.expect("=")?;
    }
    let values = list(parser)?;
    Ok(Values { places, values })
}

/// `a(0) = a(1) = 1`, `a(0) = 1 = a(1)` or `a(0) = ... = a(4) = 1`.
pub(super) fn chained(mut sides: Vec<Expr<'_>>) -> Result<Values<'_>> {
    let is_value = |side: &Expr<'_>| !is_fixed_term(side) && !is_ellipsis(side);
    let value = sides.iter().rposition(is_value).filter(|&i| i > 0);
    let values = vec![sides.remove(value.unwrap_or(sides.len() - 1))];
    let places = places(&sides)?;
    Ok(Values { places, values })
}

/// The places of `terms`, in which `...` stands for all between its neighbours.
fn places<'t>(terms: &[Expr<'t>]) -> Result<Vec<TermRange<'t>>> {
    let mut places: Vec<TermRange<'t>> = Vec::new();
    for (i, node) in terms.iter().enumerate() {
        let (name, index, at) = match &node.kind {
            Kind::Term(name, index) => (*name, number::integer(index)?, node.at),
            Kind::Ellipsis if i + 1 < terms.len() => continue,
            _ => {
                let message = "a term belongs here, as in a(0) = 1 or a(n) = 2a(n-1); \
                               put `;` between equations";
                return Err(Error::bad_input_at(node.at, message));
            }
        };
        let (first, last) = (index.clone(), index);
        if i == 0 || !is_ellipsis(&terms[i - 1]) {
            places.push(TermRange {
                name,
                first,
                last,
                at,
            });
            continue;
        }
        let skips = matches!(&places[..], [.., a, b] if a.name == b.name && &a.last + 1 != b.first);
        match places.last_mut() {
            Some(run) if run.name == name && run.last < last && !skips => run.last = last,
            _ => {
                let message = "`...` must stand for all terms between two of one sequence, as in \
                               a(0) = ... = a(4) = 1";
                return Err(Error::bad_input_at(terms[i - 1].at, message));
            }
        }
    }
    Ok(places)
}

/// Reads the rest of a range, if its `first` expression is followed by one: `n >= 2`,
/// `0 <= k < 9`, `n = 0..4` or `n = 2, 3, ...`.
pub(super) fn range<'t>(parser: &mut Parser<'t>, first: &Expr<'t>) -> Result<Option<Range<'t>>> {
    let (mut variable, mut ends, at) = (None, [None, None], first.at);
    let refusal = || {
        let message = "a range must be written as n >= 2, 0 <= n <= 9 or n = 0..9, with no gaps";
        Error::bad_input_at(at, message)
    };
    let mut left = parser.rest().starts_with(['<', '>']).then(|| first.clone());
    while let Some(own) = left.take()
        && let Some(sign) = [">=", "<=", ">", "<"]
            .into_iter()
            .find(|sign| parser.eat(sign))
    {
        let right = parser.sum()?;
        let (name, end, is_upper) = match (&own.kind, &right.kind) {
            (Kind::Name(name), _) => (*name, &right, sign.starts_with('<')),
            (_, Kind::Name(name)) => (*name, &own, sign.starts_with('>')),
            _ => return Err(refusal()),
        };
        let inwards = i8::from(sign.len() == 1) * if is_upper { -1 } else { 1 };
        if ends[usize::from(is_upper)]
            .replace(number::integer(end)? + inwards)
            .is_some()
        {
            return Err(refusal());
        }
        (variable, left) = (Some(name), Some(right));
    }
    if let (Kind::Name(name), None) = (&first.kind, variable)
        && parser.is_variable(name)
        && ["==", "=", "in "].iter().any(|sign| parser.eat(sign))
    {
        let mut items = numbers(parser)?;
        if parser.eat("...") || parser.eat("..") || parser.eat("to ") {
            let kind = Kind::Ellipsis;
            items.push(Expr { at, kind });
            let rest = parser.rest();
            if is_among(names::name(rest), "oo inf infinity") {
                parser.at += names::name(rest).len();
            } else if rest.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
                items.push(parser.sum()?);
            }
        }
        (variable, ends) = (Some(*name), consecutive(&items)?.ok_or_else(refusal)?);
    }
    let [lowest, highest] = ends;
    Ok(variable.map(|variable| Range {
        variable,
        lowest,
        highest,
        at,
    }))
}

/// The first and the last of `items`, if they count up. After a closing `...` there is no last.
fn consecutive(items: &[Expr<'_>]) -> Result<Option<[Option<BigInt>; 2]>> {
    let (first, mut is_open) = (number::integer(&items[0])?, false);
    let mut last = first.clone();
    for item in &items[1..] {
        if !is_ellipsis(item) {
            let next = number::integer(item)?;
            if next < last || (!is_open && next != last + 1) {
                return Ok(None);
            }
            last = next;
        }
        is_open = is_ellipsis(item);
    }
    Ok(Some([Some(first), (!is_open).then_some(last)]))
}
