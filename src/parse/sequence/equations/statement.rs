//! The sentences of a system: equations, values, and ranges such as `for n >= 2`.

use std::collections::HashSet;

use num_bigint::BigInt;

use crate::parse::expr::syntax::{Dialect, Expr, Kind, Parser};
use crate::parse::expr::{names, number};
use crate::parse::text::excerpt::quote;
use crate::parse::text::slices::unquote;
use crate::runtime::error::{Error, Result};

/// Expressions that are all equal: two, or more in a chain.
pub(super) type Chain<'t> = Vec<Expr<'t>>;

/// `variable >= lowest`.
#[derive(Clone)]
pub(super) struct Bound<'t> {
    pub variable: &'t str,
    pub lowest: BigInt,
    pub at: usize,
}

/// What a text states.
#[derive(Default)]
pub(super) struct Statements<'t> {
    /// Those with no variable on their left, such as `f(1) = f(2) = 1`.
    pub values: Vec<Chain<'t>>,
    pub equations: Vec<(Chain<'t>, Option<Bound<'t>>)>,
}

impl Statements<'_> {
    /// The refusal of the first call such as `sqrt(n)`: a word with an index, which has neither
    /// a value nor an equation. A single letter is taken for a sequence.
    pub fn unknown_function(&self) -> Option<Error> {
        let equations = self.equations.iter().map(|(chain, _)| chain);
        let (mut defined, mut used) = (Vec::new(), Vec::new());
        for chain in equations.chain(&self.values) {
            let (last, left) = chain.split_last()?;
            left.iter()
                .for_each(|side| gather_terms(side, &mut defined));
            // The term that is defined may also stand alone on the right.
            let is_reversed = matches!(&last.kind, Kind::Term(_, index) if index.has_name())
                && !matches!(chain[0].kind, Kind::Term(..));
            gather_terms(last, if is_reversed { &mut defined } else { &mut used });
        }
        let defined: HashSet<&str> = defined.into_iter().map(|(_, name)| name).collect();
        let is_word = |name: &str| name.chars().nth(1).is_some_and(char::is_alphabetic);
        let unknown = used
            .into_iter()
            .filter(|(_, name)| is_word(name) && !defined.contains(name));
        let (at, name) = unknown.min()?;
        let message = format!(
            "{} is an unknown function, and has no equation as a sequence; use polynomials in n, \
             powers c^n and binomial(n, k)",
            quote(name)
        );
        Some(Error::bad_input_at(at, message))
    }
}

/// Adds the place and the name of each term in `node`.
fn gather_terms<'t>(node: &Expr<'t>, terms: &mut Vec<(usize, &'t str)>) {
    if let Kind::Term(name, _) = node.kind {
        terms.push((node.at, name));
    }
    node.parts()
        .iter()
        .for_each(|part| gather_terms(part, terms));
}

pub(super) fn read(text: &str) -> Result<Statements<'_>> {
    let place = unquote(text, 0..text.len());
    let (text, variables) = (&text[..place.end], variables(text));
    let mut parser = Parser::new(text, place.start, Dialect::Equations { variables });
    let mut statements = Statements::default();
    // A range belongs to the equation before it in its sentence, or else to the one after it.
    let (mut waiting, mut sentence_has_equation) = (None, false);
    skip_connectives(&mut parser);
    while !parser.rest().is_empty() {
        if let Some(bound) = bound(&mut parser)? {
            if waiting.is_some() {
                return Err(stray(&bound));
            }
            waiting = Some(bound);
        } else {
            let chain = chain(&mut parser, text)?;
            if is_equation(&chain) {
                statements.equations.push((chain, waiting.take()));
                sentence_has_equation = true;
            } else {
                statements.values.push(chain);
            }
        }
        let unread = parser.rest().len();
        let ends_sentence = skip_connectives(&mut parser);
        if parser.rest().len() == unread && !ends_sentence && !parser.bound_follows() {
            return Err(parser.unexpected("an operator, or `;` before the next equation"));
        }
        if let Some((_, range @ None)) = statements.equations.last_mut()
            && (sentence_has_equation || ends_sentence)
        {
            *range = waiting.take();
        }
        sentence_has_equation &= !ends_sentence;
    }
    waiting.map_or(Ok(statements), |bound| Err(stray(&bound)))
}

/// The index variables: n, and each letter that starts an index and has no index of its own.
/// They tell the product `k(k+1)` from the term `a(k+1)`.
fn variables(text: &str) -> HashSet<&str> {
    let mut variables = HashSet::from(["n"]);
    for (at, _) in text.match_indices(['(', '[', '{', '_']) {
        let rest = text[at + 1..].trim_start_matches(' ');
        let name = names::name(rest);
        let takes_index = rest[name.len()..]
            .trim_start_matches(' ')
            .starts_with(['(', '[', '{', '_']);
        if name.chars().count() == 1 && !takes_index {
            variables.insert(name);
        }
    }
    variables
}

/// Skips punctuation and words such as `with`, and tells whether a sentence has ended.
fn skip_connectives(parser: &mut Parser<'_>) -> bool {
    let mut ends_sentence = false;
    loop {
        let rest = parser.rest();
        let word = names::name(rest);
        if names::is_connective(word) {
            parser.at += word.len();
        } else if !rest.starts_with("..") && [";", ".", "\n"].iter().any(|end| parser.eat(end)) {
            ends_sentence = true;
        } else if !parser.eat(",") && !parser.eat(":") {
            return ends_sentence || rest.is_empty();
        }
    }
}

/// Reads `n >= 2`, `(for n > 1)` or `2 <= n`, if that comes next.
fn bound<'t>(parser: &mut Parser<'t>) -> Result<Option<Bound<'t>>> {
    let start = parser.at;
    let is_bracketed = parser.bound_follows() && parser.eat("(");
    if is_bracketed {
        skip_connectives(parser);
    }
    let rest = parser.rest();
    let sign = rest
        .find(['<', '>', '=', ',', ';', '\n'])
        .map(|i| rest.as_bytes()[i]);
    let at = parser.at;
    if !matches!(sign, Some(b'<' | b'>')) {
        parser.at = start;
        return Ok(None);
    }
    let left = parser.sum()?;
    let Some(relation) = [">=", "<=", ">", "<"]
        .into_iter()
        .find(|sign| parser.eat(sign))
    else {
        return Err(parser.unexpected("a range such as n >= 2"));
    };
    let right = parser.sum()?;
    let (greater, less) = if relation.starts_with('>') {
        (left, right)
    } else {
        (right, left)
    };
    let (Kind::Name(variable), false) = (&greater.kind, parser.rest().starts_with(['<', '>']))
    else {
        return Err(only_lower_bounds(at));
    };
    let lowest = number::integer(&less)? + u8::from(relation.len() == 1);
    if is_bracketed && !parser.eat(")") {
        return Err(parser.unexpected("`)`"));
    }
    Ok(Some(Bound {
        variable,
        lowest,
        at,
    }))
}

fn chain<'t>(parser: &mut Parser<'t>, text: &str) -> Result<Chain<'t>> {
    let start = parser.rest();
    let at = parser.at;
    let mut chain = vec![parser.sum()?];
    while parser.eat("==") || parser.eat(":=") || parser.eat("=") {
        chain.push(parser.sum()?);
    }
    match &chain[..] {
        [_] => Err(match misreading(&text[..at], start) {
            Some(message) => Error::bad_input_at(at, message),
            None => parser.unexpected("`=`, as in a(n) = 2a(n-1); a(0) = 1"),
        }),
        [
            Expr {
                kind: Kind::Name("n"),
                at,
            },
            ..,
        ] => Err(only_lower_bounds(*at)),
        _ => Ok(chain),
    }
}

/// What was probably meant by the start of `rest`, which follows `before` and has no `=`.
fn misreading(before: &str, rest: &str) -> Option<String> {
    let piece = rest.split([';', ',', '.', '\n']).next()?.trim_end();
    let is_digit = |c: char| c.is_ascii_digit();
    let follows_digits = before
        .strip_suffix(',')
        .is_some_and(|text| text.ends_with(is_digit));
    if follows_digits && piece.len() == 3 && piece.chars().all(is_digit) {
        return Some(format!(
            "{} looks like a thousands group; in equations, write numbers with no comma",
            quote(piece)
        ));
    }
    let link = before.split_whitespace().next_back()?;
    let is_condition = ["for", "if", "when", "whenever"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(link));
    is_condition.then(|| {
        format!(
            "the condition {} is not supported; only a range such as n >= 2 is, and (-1)^n tells \
             even n from odd",
            quote(piece)
        )
    })
}

fn only_lower_bounds(at: usize) -> Error {
    let message = "only a range with no end, such as n >= 2, is supported; \
                   state early values one by one, as in a(0) = a(1) = 1";
    Error::bad_input_at(at, message)
}

fn stray(bound: &Bound<'_>) -> Error {
    Error::bad_input_at(
        bound.at,
        "this range has no equation of its own; put one range after each equation",
    )
}

/// Whether a chain holds for a variable index. `a(0) = a(n)` does not, and is refused as a value.
fn is_equation(chain: &Chain<'_>) -> bool {
    let is_value = matches!(&chain[0].kind, Kind::Term(_, index) if !index.has_name());
    !is_value && chain.iter().any(has_variable_index)
}

fn has_variable_index(node: &Expr<'_>) -> bool {
    match &node.kind {
        Kind::Term(_, index) => index.has_name(),
        _ => node.parts().iter().any(has_variable_index),
    }
}
