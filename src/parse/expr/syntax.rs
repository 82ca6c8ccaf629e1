//! The one grammar of expressions, for numbers, generating functions and equations.
//!
//! ```text
//! sum     = ( product { ("+" | "-") product } | product ("mod" | "%") signed ) [ "(mod" sum ")" ]
//! product = signed { ("*" | "/" | nothing) signed }
//! signed  = { "+" | "-" } atom [ "!" ] [ ("^" | "**") signed ]
//! atom    = literal | name [ index | arguments ] | "(" sum ")" | "⌊" sum "⌋" | "\frac" atom atom
//!         | ("Sum" | "Product") ( "_{" limits "}" product | "(" sum "," limits ")" )
//! ```

use super::literal;
use super::lookahead::{BRACKETS, fold_variable, head, mod_length, operator};
pub(crate) use super::lookahead::{bracket_length, holds_statements, membership_length, partner};
use super::names::{connective, is_among, name};
pub(crate) use super::parser::{Dialect, Parser};
pub(crate) use super::tree::{Expr, Function, Kind, Operator};
use crate::parse::text::excerpt::quote;
use crate::runtime::error::{Error, Result};

impl<'t> Parser<'t> {
    pub fn sum(&mut self) -> Result<Expr<'t>> {
        let (_, start) = (self.rest(), self.at);
        let first = self.product(None)?;
        let mut others = Vec::new();
        while self.rest().starts_with(['+', '-']) {
            let at = self.at;
            let after = self.text[at..].strip_prefix('+').map(str::trim_start);
            match after.filter(|after| after.starts_with("...")) {
                Some(dots) if !matches!(self.dialect, Dialect::Number) => {
                    self.at = self.text.len() - dots.len() + 3;
                    let kind = Kind::Ellipsis;
                    others.push(Expr { at, kind });
                }
                // The sign is left for the product to read.
                _ => others.push(self.product(None)?),
            }
        }
        let sum = first.joined(others, Kind::Sum);
        match self.reads_equations() {
            true => self.reduced(sum, start),
            false => Ok(sum),
        }
    }

    /// The `value` that was read from byte `start` on, with the `mod m` or `(mod m)` that follows.
    fn reduced(&mut self, value: Expr<'t>, start: usize) -> Result<Expr<'t>> {
        let (rest, at) = (self.rest(), self.at);
        let two_ways = || {
            let message = "this `mod` could bind in two ways; bracket both of its sides, as in \
                           (a(n-1) + n) mod (10^9+7) or a(n-1) + (n mod 2)";
            Err(Error::bad_input_at(at, message))
        };
        let closing = rest.trim_start_matches([',', ' ']);
        let modulus = if let Some(length) = mod_length(rest) {
            let binds_whole = self.binds_whole(&value, start);
            self.at += length;
            if !binds_whole || self.rest().starts_with(['+', '-']) {
                return two_ways();
            }
            let modulus = self.signed()?;
            if self.rest().starts_with(['+', '-', '*', '/']) || self.factor_follows() {
                return two_ways();
            }
            modulus
        } else if let Some(length) = closing.strip_prefix('(').and_then(mod_length) {
            self.at += rest.len() - closing.len();
            self.bracketed(|parser| {
                parser.at += length;
                parser.sum()
            })?
        } else {
            return Ok(value);
        };
        let kind = Kind::Call(Function::Mod, vec![value, modulus]);
        Ok(Expr { at, kind })
    }

    /// A product. As the body of a sum or product `over` a variable, it ends before the next one
    /// over the same variable.
    fn product(&mut self, over: Option<&str>) -> Result<Expr<'t>> {
        let first = self.signed()?;
        let mut others: Vec<Expr<'t>> = Vec::new();
        while over.is_none()
            || over != fold_variable(self.rest().trim_start_matches(['*', '/', ' ']))
        {
            others.push(if self.eat("*") {
                self.signed()?
            } else if self.eat("/") {
                self.signed()?.wrapped(Kind::Reciprocal)
            } else if self.factor_follows() {
                self.refuse_loose_factor(others.last().unwrap_or(&first))?;
                self.signed()?
            } else {
                break;
            });
        }
        Ok(first.joined(others, Kind::Product))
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
        if self.reads_equations() && !self.rest().starts_with("!=") && self.eat("!") {
            if self.eat("!") {
                let message =
                    "a double factorial is not supported; write (2n-1)!! as (2n)!/(2^n*n!)";
                return Err(Error::bad_input_at(self.at - 2, message));
            }
            node = node.wrapped(|inner| Kind::Call(Function::Factorial, vec![*inner]));
        }
        if self.eat("^") || self.eat("**") {
            let (at, exponent) = (node.at, self.nested(Self::signed)?);
            let kind = Kind::Power(Box::new([node, exponent]));
            node = Expr { at, kind };
        }
        Ok(if negative {
            node.wrapped(Kind::Negative)
        } else {
            node
        })
    }

    fn atom(&mut self) -> Result<Expr<'t>> {
        let (rest, at) = (self.rest(), self.at);
        let is_number = matches!(self.dialect, Dialect::Number);
        self.tally.add(3 * size_of::<Expr<'_>>())?;
        let length = literal::length(rest, is_number, is_number);
        let kind = if rest.starts_with('(') || (!is_number && rest.starts_with(BRACKETS)) {
            let inner = self.bracketed(Self::sum)?;
            let text = &self.text[at..self.at];
            let divides = || text.replace("..", "").contains(['/', '.']) || text.contains("frac");
            if !(rest.starts_with('[') && self.reads_equations() && divides()) {
                return Ok(inner);
            }
            Kind::Whole(Box::new(inner))
        } else if length > 0 {
            self.at += length;
            Kind::Literal(&rest[..length])
        } else if is_number {
            return Err(self.unexpected("a number, such as 100, 1e18 or 2^61-1"));
        } else {
            self.symbolic(rest)?
        };
        Ok(Expr { at, kind })
    }

    /// An atom that starts with a name or a symbol.
    fn symbolic(&mut self, rest: &'t str) -> Result<Kind<'t>> {
        let word = head(rest);
        if let Some(operator) = operator(word).filter(|_| fold_variable(rest).is_some()) {
            self.at += word.len();
            return self.nested(|parser| parser.big_operator(operator));
        }
        if rest.starts_with(['⌊', '⌈']) {
            let is_floor = rest.starts_with('⌊');
            let function = if is_floor {
                Function::Floor
            } else {
                Function::Ceiling
            };
            return Ok(Kind::Call(function, vec![self.bracketed(Self::sum)?]));
        }
        if let Some(command) = rest.strip_prefix('\\') {
            return self.command(command);
        }
        if word.is_empty() || connective(rest).is_some() {
            return Err(self.unexpected("a number, a name or a bracket"));
        }
        self.at += word.len();
        self.named(word)
    }

    /// LaTeX's `\frac` or `\binom`, from the text after the backslash.
    fn command(&mut self, rest: &'t str) -> Result<Kind<'t>> {
        let word = &rest[..rest.bytes().take_while(u8::is_ascii_alphabetic).count()];
        if !is_among(word, "frac dfrac tfrac binom dbinom tbinom") {
            let message = format!("{} is not understood", quote(&format!("\\{word}")));
            return Err(Error::bad_input_at(self.at, message));
        }
        self.at += 1 + word.len();
        let (upper, lower) = (self.argument()?, self.argument()?);
        Ok(match word.ends_with("frac") {
            true => Kind::Product(vec![upper, lower.wrapped(Kind::Reciprocal)]),
            false => Kind::Call(Function::Binomial, vec![upper, lower]),
        })
    }

    /// An argument in LaTeX: a bracket, or one character.
    fn argument(&mut self) -> Result<Expr<'t>> {
        let (rest, at) = (self.rest(), self.at);
        let kind = match rest.bytes().next() {
            Some(b'{' | b'(') => return self.bracketed(Self::sum),
            Some(b'0'..=b'9') => Kind::Literal(&rest[..1]),
            Some(letter) if letter.is_ascii_alphabetic() => Kind::Name(&rest[..1]),
            _ => return Err(self.unexpected("`{`")),
        };
        self.at += 1;
        Ok(Expr { at, kind })
    }

    /// What the name just read stands for, with its index or arguments.
    fn named(&mut self, word: &'t str) -> Result<Kind<'t>> {
        let takes_index = self.reads_equations() && !self.is_variable(word);
        if !takes_index && operator(word).is_none() {
            return Ok(Kind::Name(word));
        }
        let lowered = self.eat("_");
        let (rest, at) = (self.rest(), self.at);
        if rest.starts_with(BRACKETS) {
            return self.bracketed(|parser| parser.arguments(word));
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

    /// What the brackets after `word` hold.
    fn arguments(&mut self, word: &'t str) -> Result<Kind<'t>> {
        let rest = self.rest();
        // PARI/GP puts the limits first.
        if let Some(operator) = operator(word)
            && rest[name(rest).len()..].trim_start().starts_with('=')
        {
            let (variable, [first, last]) = self.limits()?;
            self.expect(",")?;
            return Ok(Kind::Fold(
                operator,
                variable,
                Box::new([first, last, self.sum()?]),
            ));
        }
        let (body, at) = (self.sum()?, self.at);
        if !self.eat(",") {
            return Ok(Kind::Term(word, Box::new(body)));
        }
        if let Some(operator) = operator(word) {
            let (variable, [first, last]) = match self.rest().starts_with(BRACKETS) {
                true => self.bracketed(Self::limits)?,
                false => self.limits()?,
            };
            return Ok(Kind::Fold(
                operator,
                variable,
                Box::new([first, last, body]),
            ));
        }
        if word == "Rational" {
            return Ok(Kind::Product(vec![
                body,
                self.sum()?.wrapped(Kind::Reciprocal),
            ]));
        }
        let Some(function) = Function::named(word, 2) else {
            let message = format!(
                "{} has a second argument; a sequence takes one index, and only binomial(n, k) and \
                 mod(n, k) take two",
                quote(word)
            );
            return Err(Error::bad_input_at(at, message));
        };
        Ok(Kind::Call(function, vec![body, self.sum()?]))
    }

    /// What follows `Sum` or `Product`: `_{k=0..n}` or `_{k=0}^{n}`, and the body.
    fn big_operator(&mut self, operator: Operator) -> Result<Kind<'t>> {
        self.eat("_");
        self.rest();
        let (variable, first, last) = self.bracketed(Self::open_limits)?;
        let last = match last {
            Some(last) => last,
            None if self.eat("^") => match self.rest().starts_with(|c: char| c.is_ascii_digit()) {
                true => self.atom()?,
                false => self.argument()?,
            },
            None => return Err(self.unexpected("the last value, as in _{k=0..n} or _{k=0}^{n}")),
        };
        let is_bracket = self.rest().starts_with(BRACKETS);
        let (start, body) = (self.at, self.product(Some(variable))?);
        if let (Operator::Product, Kind::Product(parts)) = (operator, &body.kind)
            && let Some(loose) = parts.last().filter(|last| !last.mentions(variable))
            && !(is_bracket && bracket_length(&self.text[start..]) >= loose.at - start)
        {
            let message = "this factor may be inside the product or outside; put it before the \
                           product, or bracket all that is inside";
            return Err(Error::bad_input_at(loose.at, message));
        }
        Ok(Kind::Fold(
            operator,
            variable,
            Box::new([first, last, body]),
        ))
    }

    /// A variable with its first and last value.
    fn limits(&mut self) -> Result<(&'t str, [Expr<'t>; 2])> {
        match self.open_limits()? {
            (variable, first, Some(last)) => Ok((variable, [first, last])),
            _ => Err(self.unexpected("the last value, as in k=0..n or {k, 0, n}")),
        }
    }

    /// `k=a..b`, `k=a,b`, `k,a,b`, `a<=k<=b` or `a<k<b`; or `k=a`, with no last value.
    fn open_limits(&mut self) -> Result<(&'t str, Expr<'t>, Option<Expr<'t>>)> {
        let rest = self.rest();
        let mut variable = name(rest);
        let is_first =
            !variable.is_empty() && !rest[variable.len()..].trim_start().starts_with('<');
        let (at, first) = if is_first {
            self.at += variable.len();
            let at = self.at;
            if !(self.eat("=") || self.eat(",")) {
                return Err(not_finite(at));
            }
            (at, self.sum()?)
        } else {
            let mut first = self.sum()?;
            if !self.eat("<=") {
                self.expect("<")?;
                first = first.joined(vec![one(self.at)], Kind::Sum);
            }
            variable = name(self.rest());
            self.at += variable.len();
            (self.at, first)
        };
        if is_first && !(self.eat("...") || self.eat("..") || self.eat(",")) {
            return Ok((variable, first, None));
        }
        if is_first || self.eat("<=") {
            return Ok((variable, first, Some(self.sum()?)));
        }
        self.expect("<").map_err(|_| not_finite(at))?;
        let one_less = vec![one(at).wrapped(Kind::Negative)];
        Ok((
            variable,
            first,
            Some(self.sum()?.joined(one_less, Kind::Sum)),
        ))
    }
}

fn one<'t>(at: usize) -> Expr<'t> {
    let kind = Kind::Literal("1");
    Expr { at, kind }
}

fn not_finite(at: usize) -> Error {
    let message = "an endless sum or product is not rational, as a rule; give its first and last \
                   value, as in k=1..100";
    Error::bad_input_at(at, message)
}
