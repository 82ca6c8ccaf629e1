//! A place in a text: its tokens, brackets and depth. The grammar is in [`syntax`](super::syntax).

use std::collections::HashSet;

use super::depth::admit_depth;
use super::literal;
use super::lookahead::partner;
use super::names::name;
use crate::parse::text::excerpt::quote;
use crate::parse::text::tally::MemoryTally;
use crate::runtime::error::{At, Error, Result};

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
    pub(super) text: &'t str,
    pub at: usize,
    pub(super) dialect: Dialect<'t>,
    /// Whether `a(1) =` ends a product, as it does on the right of `a(0) = 2 a(1) = 1`.
    pub stops_at_values: bool,
    depth: usize,
    pub(super) open_brackets: usize,
    pub(super) tally: MemoryTally,
}

impl<'t> Parser<'t> {
    pub fn new(text: &'t str, at: usize, dialect: Dialect<'t>) -> Self {
        Self {
            text,
            at,
            dialect,
            stops_at_values: false,
            depth: 0,
            open_brackets: 0,
            tally: MemoryTally::default(),
        }
    }

    /// The text from the next token on.
    pub fn rest(&mut self) -> &'t str {
        let mut rest = self.text[self.at..].trim_start_matches([' ', '\t']);
        if rest.starts_with('\n') && !matches!(self.dialect, Dialect::Number) {
            let below = rest.trim_start_matches([' ', '\t', '\n']);
            let goes_on = self.open_brackets > 0 || below.starts_with(['+', '-', '=']);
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

    /// Takes `token`, which must come next.
    pub fn expect(&mut self, token: &str) -> Result<()> {
        match self.eat(token) {
            true => Ok(()),
            false => Err(self.unexpected(&format!("`{token}`"))),
        }
    }

    /// Whether `word` is an index variable of the equations.
    pub fn is_variable(&self, word: &str) -> bool {
        matches!(&self.dialect, Dialect::Equations { variables } if variables.contains(word))
    }

    pub(super) fn reads_equations(&self) -> bool {
        matches!(self.dialect, Dialect::Equations { .. })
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

    /// Reads the opening bracket that comes next, its `content`, and its partner.
    pub(super) fn bracketed<T>(
        &mut self,
        content: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let closing = match self.text[self.at..].chars().next() {
            Some('⌊') => '⌋',
            Some('⌈') => '⌉',
            _ => char::from(partner(self.text.as_bytes()[self.at])),
        };
        self.nested(|parser| {
            parser.at += closing.len_utf8();
            parser.open_brackets += 1;
            let inner =
                content(parser).and_then(|inner| match parser.rest().starts_with(closing) {
                    true => Ok(inner),
                    false => Err(parser.unexpected(&format!("an operator or `{closing}`"))),
                });
            parser.open_brackets -= 1;
            inner.inspect(|_| parser.at += closing.len_utf8())
        })
    }

    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        admit_depth(self.depth + 1).at(self.at)?;
        self.depth += 1;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }
}
