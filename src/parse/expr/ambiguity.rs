//! Where a product with no `*` ends, and the spellings that people read in two ways.

use super::literal;
use super::lookahead::{
    bracket_length, holds_statements, is_numeric_fraction, may_repeat, membership_length,
    mod_length,
};
use super::names::{INDEX_MARKS, connective, name};
use super::parser::{Dialect, Parser};
use super::tree::{Expr, Kind};
use crate::runtime::error::{Error, Result};

impl<'t> Parser<'t> {
    /// Whether a `mod` after the `value` that was read from byte `start` on can only bind to all
    /// of it. Within brackets, `2n` and `n + 1` are such values too.
    pub(super) fn binds_whole(&self, value: &Expr<'t>, start: usize) -> bool {
        let typed = self.text[start..self.at].trim_end();
        let is_inner =
            self.open_brackets > 0 && !value.holds(&|part| matches!(part.kind, Kind::Term(..)));
        match &value.kind {
            _ if bracket_length(typed) + 1 == typed.len() => true,
            Kind::Sum(parts) => {
                is_inner
                    && !parts[1..].iter().any(Expr::has_name)
                    && !self.text[self.at..].starts_with('%')
            }
            Kind::Product(_) | Kind::Negative(_) | Kind::Fold(..) => is_inner,
            _ => true,
        }
    }

    /// Whether a factor comes next with its `*` left out.
    pub(super) fn factor_follows(&mut self) -> bool {
        if matches!(self.dialect, Dialect::Number) {
            return false;
        }
        let rest = self.rest();
        match rest.chars().next() {
            Some('(' | '[' | '{') => !holds_statements(rest) && mod_length(&rest[1..]).is_none(),
            Some('\\' | '⌊' | '⌈' | '∑' | '∏') => true,
            // `(n+1)2^n` is a product, and `x 2` is a typo.
            Some('0'..='9') => {
                let after = &rest[literal::length(rest, false, false)..];
                let before = self.text[..self.at].trim_end();
                (after.starts_with('^') || after.starts_with("**"))
                    && !before.ends_with(|c: char| c.is_ascii_digit())
            }
            _ => !name(rest).is_empty() && mod_length(rest).is_none() && !self.statement_follows(),
        }
    }

    /// Whether what comes next starts a statement, and so ends a product: a word such as `for`, a
    /// range such as `n > 1`, or a stated value.
    pub fn statement_follows(&mut self) -> bool {
        let rest = self.rest();
        let word = name(rest);
        let after = rest[word.len()..].trim_start_matches(' ');
        let states_value = || {
            let end =
                after.trim_start_matches(|c: char| "([{_}]) ".contains(c) || c.is_ascii_digit());
            after.starts_with(INDEX_MARKS)
                && end.starts_with('=')
                && self.text[..self.at].ends_with(' ')
        };
        let is_range = after.starts_with(['<', '>']) || membership_length(rest).is_some();
        connective(rest).is_some()
            || (!word.is_empty() && (is_range || (self.stops_at_values && states_value())))
    }

    /// Refuses `1/2n`, `2^2n` and `0.1(6)`, which people read in two ways.
    pub(super) fn refuse_loose_factor(&self, previous: &Expr<'t>) -> Result<()> {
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
            Kind::Literal(_) if is_numeric_fraction(&self.text[self.at..]) => {
                "this may be a product or a mixed number; write a `*` or a `+` before the fraction"
            }
            Kind::Literal(literal)
                if touches_digit && may_repeat(literal, &self.text[self.at..]) =>
            {
                "this may be a factor or digits that repeat; write a `*` before it, or a fraction"
            }
            _ => return Ok(()),
        };
        Err(Error::bad_input_at(self.at, message))
    }
}
