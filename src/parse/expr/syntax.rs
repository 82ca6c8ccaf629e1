//! The one grammar of expressions, for numbers, generating functions and equations.
//!
//! ```text
//! sum     = product { ("+" | "-") product }
//! product = signed { ("*" | "/" | nothing) signed }
//! signed  = { "+" | "-" } atom [ ("^" | "**") signed ]
//! atom    = literal | name [ index ] | "(" sum ")"
//! ```

use std::collections::HashSet;

use super::literal;
use super::names::{is_connective, name};
use crate::parse::text::excerpt::quote;
use crate::parse::text::tally::MemoryTally;
use crate::runtime::error::{At, Error, Result};

/// The deepest nesting of brackets and exponents. It bounds every recursion over an [`Expr`].
const MAX_DEPTH: usize = 200;

/// An expression, and the byte at which it starts.
#[derive(Debug)]
pub(crate) struct Expr<'t> {
    pub at: usize,
    pub kind: Kind<'t>,
}

#[derive(Debug)]
pub(crate) enum Kind<'t> {
    Literal(&'t str),
    Name(&'t str),
    /// A sequence at an index.
    Term(&'t str, Box<Expr<'t>>),
    Binomial(Box<[Expr<'t>; 2]>),
    Negative(Box<Expr<'t>>),
    Reciprocal(Box<Expr<'t>>),
    /// Square brackets around a division, which may group it or round it down. The two agree only
    /// if the value is an integer, so any other is refused.
    Whole(Box<Expr<'t>>),
    Sum(Vec<Expr<'t>>),
    Product(Vec<Expr<'t>>),
    Power(Box<[Expr<'t>; 2]>),
}

impl Expr<'_> {
    pub fn has_name(&self) -> bool {
        matches!(self.kind, Kind::Name(_)) || self.parts().iter().any(Self::has_name)
    }

    /// The subexpressions.
    pub fn parts(&self) -> &[Self] {
        match &self.kind {
            Kind::Literal(_) | Kind::Name(_) => &[],
            Kind::Term(_, inner)
            | Kind::Negative(inner)
            | Kind::Reciprocal(inner)
            | Kind::Whole(inner) => std::slice::from_ref(inner),
            Kind::Binomial(parts) | Kind::Power(parts) => &parts[..],
            Kind::Sum(parts) | Kind::Product(parts) => parts,
        }
    }
}

/// What an expression may hold.
pub(crate) enum Dialect<'t> {
    /// Literals only, with thousands commas, and every `*` written.
    Number,
    /// Names too, and `*` may be left out.
    Function,
    /// Terms of sequences too: every name but these `variables` takes an index. A line end
    /// outside brackets ends the expression.
    Equations { variables: HashSet<&'t str> },
}

/// A place in a text, from which expressions are read.
pub(crate) struct Parser<'t> {
    text: &'t str,
    pub at: usize,
    dialect: Dialect<'t>,
    depth: usize,
    tally: MemoryTally,
}

impl<'t> Parser<'t> {
    pub fn new(text: &'t str, at: usize, dialect: Dialect<'t>) -> Self {
        let (depth, tally) = (0, MemoryTally::default());
        Self {
            text,
            at,
            dialect,
            depth,
            tally,
        }
    }

    /// The text from the next token on.
    pub fn rest(&mut self) -> &'t str {
        let mut rest = self.text[self.at..].trim_start_matches([' ', '\t']);
        if rest.starts_with('\n') && !matches!(self.dialect, Dialect::Number) {
            let below = rest.trim_start_matches([' ', '\t', '\n']);
            let goes_on = self.depth > 0 || below.starts_with(['+', '-', '=']);
            if goes_on || matches!(self.dialect, Dialect::Function) {
                rest = below;
            }
        }
        self.at = self.text.len() - rest.len();
        rest
    }

    /// Takes `token` if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        if found {
            self.at += token.len();
        }
        found
    }

    /// The error for the next token, where `wanted` was expected.
    pub fn unexpected(&mut self, wanted: &str) -> Error {
        let rest = self.rest();
        let length = name(rest).len().max(literal::length(rest, false, false));
        let found = match rest.chars().next() {
            None | Some('\n') => "the end".into(),
            Some('\u{fffd}') => "bytes that are not UTF-8, UTF-16 or GBK".into(),
            Some(c) if c.is_control() => format!("the control character {}", quote(&c.to_string())),
            Some(c) => quote(&rest[..length.max(c.len_utf8())]),
        };
        let hint = if rest.starts_with(['–', '—', '~']) {
            "; write a range as 10..20, and a minus as -"
        } else {
            ""
        };
        Error::bad_input_at(
            self.at,
            format!("found {found}, and expected {wanted}{hint}"),
        )
    }

    pub fn sum(&mut self) -> Result<Expr<'t>> {
        let first = self.product()?;
        let mut others = Vec::new();
        // The sign is left for the product to read.
        while self.rest().starts_with(['+', '-']) {
            others.push(self.product()?);
        }
        Ok(join(first, others, Kind::Sum))
    }

    fn product(&mut self) -> Result<Expr<'t>> {
        let first = self.signed()?;
        let mut others: Vec<Expr<'t>> = Vec::new();
        loop {
            let factor = if self.eat("*") {
                self.signed()?
            } else if self.eat("/") {
                wrap(self.signed()?, Kind::Reciprocal)
            } else if self.factor_follows() {
                self.refuse_loose_factor(others.last().unwrap_or(&first))?;
                self.signed()?
            } else {
                return Ok(join(first, others, Kind::Product));
            };
            others.push(factor);
        }
    }

    /// Whether a factor comes next with its `*` left out.
    fn factor_follows(&mut self) -> bool {
        if matches!(self.dialect, Dialect::Number) {
            return false;
        }
        let rest = self.rest();
        match rest.chars().next() {
            Some('(' | '[' | '{') => !self.bound_follows(),
            // `(n+1)2^n` is a product, and `x 2` is a typo.
            Some('0'..='9') => {
                let after = &rest[literal::length(rest, false, false)..];
                let before = self.text[..self.at].trim_end();
                (after.starts_with('^') || after.starts_with("**"))
                    && !before.ends_with(|c: char| c.is_ascii_digit())
            }
            _ => !name(rest).is_empty() && !self.bound_follows(),
        }
    }

    /// Whether words such as `for` or a range such as `(n > 1)` come next, which end a product.
    pub fn bound_follows(&mut self) -> bool {
        let rest = self.rest();
        let rest = rest
            .strip_prefix('(')
            .unwrap_or(rest)
            .trim_start_matches(' ');
        let word = name(rest);
        let after = rest[word.len()..].trim_start_matches(' ');
        is_connective(word) || (!word.is_empty() && after.starts_with(['<', '>']))
    }

    /// Refuses `1/2n` and `2^2n`, which people read in two ways.
    fn refuse_loose_factor(&self, previous: &Expr<'t>) -> Result<()> {
        let touches_digit = self.text[..self.at].ends_with(|c: char| c.is_ascii_digit());
        let is_literal = |node: &Expr<'_>| matches!(node.kind, Kind::Literal(_));
        let message = match &previous.kind {
            Kind::Negative(inner) => return self.refuse_loose_factor(inner),
            Kind::Reciprocal(_) => {
                "this factor may be above or below the `/`; write a/(b*c) or a/b*c"
            }
            Kind::Power(parts)
                if touches_digit
                    && parts
                        .iter()
                        .all(|part| is_literal(part) || matches!(part.kind, Kind::Negative(_)))
                    && name(&self.text[self.at..]) == "n" =>
            {
                "this n may be in the exponent or after the power; write 2^(3n) or 2^3*n"
            }
            _ => return Ok(()),
        };
        Err(Error::bad_input_at(self.at, message))
    }

    fn signed(&mut self) -> Result<Expr<'t>> {
        let mut negative = false;
        loop {
            // An operand must follow, so the expression continues past a line end.
            while self.eat("\n") {}
            if self.eat("-") {
                negative = !negative;
            } else if !self.eat("+") {
                break;
            }
        }
        let mut node = self.atom()?;
        if self.eat("^") || self.eat("**") {
            let (at, exponent) = (node.at, self.nested(Self::signed)?);
            let kind = Kind::Power(Box::new([node, exponent]));
            node = Expr { at, kind };
        }
        Ok(if negative {
            wrap(node, Kind::Negative)
        } else {
            node
        })
    }

    fn atom(&mut self) -> Result<Expr<'t>> {
        let (rest, at) = (self.rest(), self.at);
        let is_number = matches!(self.dialect, Dialect::Number);
        self.tally.add(3 * size_of::<Expr<'_>>())?;
        if rest.starts_with('(') || (!is_number && rest.starts_with(['[', '{'])) {
            let inner = self.bracketed(Self::sum)?;
            let may_be_floor = rest.starts_with('[')
                && matches!(self.dialect, Dialect::Equations { .. })
                && self.text[at..self.at].contains(['/', '.']);
            return Ok(match may_be_floor {
                true => Expr {
                    at,
                    kind: Kind::Whole(Box::new(inner)),
                },
                false => inner,
            });
        }
        let (length, word) = (literal::length(rest, is_number, is_number), name(rest));
        let kind = if length > 0 {
            self.at += length;
            Kind::Literal(&rest[..length])
        } else if is_number {
            return Err(self.unexpected("a number, such as 100, 1e18 or 2^61-1"));
        } else if word.is_empty() || is_connective(word) {
            return Err(self.unexpected("a number, a name or a bracket"));
        } else {
            self.at += word.len();
            self.named(word)?
        };
        Ok(Expr { at, kind })
    }

    /// What the name just read stands for, with its index.
    fn named(&mut self, word: &'t str) -> Result<Kind<'t>> {
        match &self.dialect {
            Dialect::Equations { variables } if !variables.contains(word) => {}
            _ => return Ok(Kind::Name(word)),
        }
        let lowered = self.eat("_");
        let (rest, at) = (self.rest(), self.at);
        if rest.starts_with(['(', '[', '{']) {
            return self.bracketed(|parser| {
                let index = parser.sum()?;
                if ["binomial", "Binomial", "C"].contains(&word) && parser.eat(",") {
                    return Ok(Kind::Binomial(Box::new([index, parser.sum()?])));
                }
                if parser.rest().starts_with(',') {
                    let message = format!(
                        "{} has a second argument; a sequence takes one index, and the only \
                         function is binomial(n, k)",
                        quote(word)
                    );
                    return Err(Error::bad_input_at(parser.at, message));
                }
                Ok(Kind::Term(word, Box::new(index)))
            });
        }
        if !lowered {
            return Ok(Kind::Name(word));
        }
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let (length, kind) = match name(rest) {
            "" if digits == 0 => return Err(self.unexpected("an index, as in a_n, a_0 or a_{n-1}")),
            "" => (digits, Kind::Literal(&rest[..digits])),
            variable => (variable.len(), Kind::Name(variable)),
        };
        self.at += length;
        Ok(Kind::Term(word, Box::new(Expr { at, kind })))
    }

    /// Reads the opening bracket that comes next, its `content`, and its partner.
    fn bracketed<T>(&mut self, content: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let closing = char::from(partner(self.text.as_bytes()[self.at]));
        self.nested(|parser| {
            parser.at += 1;
            let inner = content(parser)?;
            if !parser.rest().starts_with(closing) {
                return Err(parser.unexpected(&format!("an operator or `{closing}`")));
            }
            parser.at += 1;
            Ok(inner)
        })
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        admit_depth(self.depth).at(self.at)?;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }
}

/// Refuses nesting past [`MAX_DEPTH`].
pub(crate) fn admit_depth(depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::limit(format!(
            "this nests {depth} deep or more, and the limit is {MAX_DEPTH}; use fewer brackets"
        )));
    }
    Ok(())
}

/// The bracket that closes `opening`.
pub(crate) fn partner(opening: u8) -> u8 {
    match opening {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    }
}

fn wrap<'t>(inner: Expr<'t>, kind: fn(Box<Expr<'t>>) -> Kind<'t>) -> Expr<'t> {
    Expr {
        at: inner.at,
        kind: kind(Box::new(inner)),
    }
}

fn join<'t>(
    first: Expr<'t>,
    mut others: Vec<Expr<'t>>,
    kind: fn(Vec<Expr<'t>>) -> Kind<'t>,
) -> Expr<'t> {
    if others.is_empty() {
        return first;
    }
    let at = first.at;
    others.insert(0, first);
    others.shrink_to_fit();
    Expr {
        at,
        kind: kind(others),
    }
}
