//! The one grammar of expressions, for numbers, generating functions and equations.
//!
//! ```text
//! sum     = ( product { ("+" | "-") product } | product ("mod" | "%") signed ) [ "(mod" sum ")" ]
//! product = signed { ("*" | "/" | nothing) signed }
//! signed  = { "+" | "-" } atom [ "!" ] [ ("^" | "**") signed ]
//! atom    = literal | name [ index | arguments ] | "(" sum ")" | "⌊" sum "⌋" | "\frac" atom atom
//!         | ("Sum" | "Product") ( "_{" limits "}" product | "(" sum "," limits ")" )
//! ```

use std::collections::HashSet;

use super::literal;
use super::lookahead::{
    BRACKETS, fold_variable, head, is_numeric_fraction, may_repeat, mod_length, operator,
};
pub(crate) use super::lookahead::{
    admit_depth, bracket_length, holds_statements, membership_length, partner,
};
use super::names::{INDEX_MARKS, connective, is_among, name};
pub(crate) use super::tree::{Expr, Function, Kind, Operator};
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
    text: &'t str,
    pub at: usize,
    dialect: Dialect<'t>,
    /// Whether `a(1) =` ends a product, as it does on the right of `a(0) = 2 a(1) = 1`.
    pub stops_at_values: bool,
    depth: usize,
    open_brackets: usize,
    tally: MemoryTally,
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

    fn reads_equations(&self) -> bool {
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

    /// Whether a `mod` after the `value` that was read from byte `start` on can only bind to all
    /// of it. Within brackets, `2n` and `n + 1` are such values too.
    fn binds_whole(&self, value: &Expr<'t>, start: usize) -> bool {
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

    /// Whether a factor comes next with its `*` left out.
    fn factor_follows(&mut self) -> bool {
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

    /// Reads the opening bracket that comes next, its `content`, and its partner.
    fn bracketed<T>(&mut self, content: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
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

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        admit_depth(self.depth + 1).at(self.at)?;
        self.depth += 1;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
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
