//! Expressions as text, with no more brackets than they need.

use num_bigint::BigInt;
use num_traits::Zero;

use crate::integer::rational::Rational;
use crate::ring::Decimal;

/// LaTeX breaks no line in a fraction or in brackets that grow, so wider text goes in neither.
const MAX_UNBROKEN_WIDTH: usize = 48;

/// How a [`Formula`](super::Formula) is written.
///
/// ```
/// use grab7::{Notation, Recurrence};
///
/// let formula = Recurrence::new([2], [1])?.formula()?;
/// assert_eq!(formula.generating_function(Notation::Plain), "1/(1 - 2x)");
/// assert_eq!(formula.generating_function(Notation::SymPy), "1/(1 - 2*x)");
/// assert_eq!(formula.generating_function(Notation::Latex), r"\frac{1}{1 - 2 x}");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// ASCII for a person, with `*` only where it is needed.
    #[default]
    Plain,
    /// What SymPy's `sympify` reads, with each `*` written.
    SymPy,
    /// LaTeX's math mode, with no delimiters around it.
    Latex,
}

/// How tightly the outermost operation binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Sum,
    Product,
    /// A sum in brackets, with a minus before them or with none.
    Bracketed,
    Power,
    Atom,
}

/// A written expression. A leading minus belongs to its first term.
#[derive(Clone)]
pub(super) struct Text {
    pub string: String,
    binding: Binding,
}

impl Text {
    /// A name, or anything else that needs no brackets.
    pub fn atom(string: impl ToString) -> Self {
        Self::new(string.to_string(), Binding::Atom)
    }

    pub fn integer(value: &BigInt) -> Self {
        let string = Decimal::from(value).to_string();
        match string.starts_with('-') {
            true => Self::new(string, Binding::Product),
            false => Self::atom(string),
        }
    }

    /// Terms that are 0 are left out.
    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        let terms = terms.into_iter().filter(|term| term.string != "0");
        let add = |Self { mut string, .. }, term: Self| {
            string.extend(match term.string.strip_prefix('-') {
                Some(rest) => [" - ", rest],
                None => [" + ", &term.string],
            });
            Self::new(string, Binding::Sum)
        };
        terms.reduce(add).unwrap_or_else(|| Self::atom(0))
    }

    /// The same sum with no minus in front, if some term has none: 5 − n, not −n + 5.
    pub fn positive_first(mut terms: Vec<Self>) -> Self {
        if let Some(first @ 1..) = terms.iter().position(|term| !term.is_negative()) {
            match terms.last().is_some_and(Self::is_negative) {
                true => terms[..=first].rotate_right(1),
                false => terms.reverse(),
            }
        }
        Self::sum(terms)
    }

    /// Whether it starts with a minus.
    pub fn is_negative(&self) -> bool {
        self.string.starts_with('-')
    }

    /// Whether its digits, signs and powers are too many for one line.
    fn is_wide(&self) -> bool {
        let width = |c: u8| match c {
            b'+' | b'-' => 2,
            _ => usize::from(c.is_ascii_digit() || c == b'^'),
        };
        self.string.bytes().map(width).sum::<usize>() > MAX_UNBROKEN_WIDTH
    }

    fn new(string: String, binding: Binding) -> Self {
        Self { string, binding }
    }

    /// Whether a minus stands before the whole, and the whole without it.
    fn unsigned(self) -> (bool, Self) {
        match self.string.strip_prefix('-') {
            Some(rest) if self.binding > Binding::Sum => {
                (true, Self::new(rest.into(), self.binding))
            }
            _ => (false, self),
        }
    }

    fn signed(self, negative: bool) -> Self {
        match negative {
            true => Self::new(
                format!("-{}", self.string),
                if self.binding == Binding::Bracketed {
                    self.binding
                } else {
                    Binding::Product
                },
            ),
            false => self,
        }
    }
}

impl Notation {
    /// The first for LaTeX, else the second.
    pub(super) fn pick<T>(self, latex: T, other: T) -> T {
        if self == Self::Latex { latex } else { other }
    }

    /// Factors that are 1 are left out, and signs move to the front.
    pub(super) fn product(self, factors: impl IntoIterator<Item = Text>) -> Text {
        self.product_of(factors.into_iter().collect())
    }

    /// Compiled once, and not for each iterator.
    fn product_of(self, factors: Vec<Text>) -> Text {
        let (mut negative, mut kept) = (false, Vec::new());
        for (sign, factor) in factors.into_iter().map(Text::unsigned) {
            negative ^= sign;
            kept.extend((factor.string != "1").then_some(factor));
        }
        if kept.len() <= 1 && !negative {
            return kept.pop().unwrap_or_else(|| Text::atom(1));
        }
        let binding = match &kept[..] {
            [one] if matches!(one.binding, Binding::Sum | Binding::Bracketed) => Binding::Bracketed,
            _ => Binding::Product,
        };
        let (mut joined, mut previous) = (String::new(), None::<Text>);
        for factor in kept {
            let string = self.bound(factor.clone(), Binding::Product);
            joined.extend(previous.map(|left| self.times(&left, &string)));
            joined += &string;
            previous = Some(factor);
        }
        let joined = previous.map_or_else(|| "1".into(), |_| joined);
        Text::new(joined, binding).signed(negative)
    }

    /// The sign between two factors. A person leaves it out in 2n, n(n + 1) and (n + 1)(n + 2).
    fn times(self, left: &Text, right: &str) -> &'static str {
        let before_digit = right.starts_with(|c: char| c.is_ascii_digit());
        let after_number = left.string.bytes().all(|c| c.is_ascii_digit());
        let bracket = right
            .strip_prefix('(')
            .and_then(|rest| rest.split(['(', ')']).next());
        let follows = |inside: &str| {
            matches!(left.binding, Binding::Sum | Binding::Bracketed)
                || left.string.len() == 1 && inside.contains(&left.string)
        };
        match self {
            Self::Latex if before_digit => r" \cdot ",
            Self::Latex => " ",
            Self::Plain if after_number && !before_digit || bracket.is_some_and(follows) => "",
            _ => "*",
        }
    }

    pub(super) fn negative(self, text: &Text) -> Text {
        self.product([Text::integer(&(-1).into()), text.clone()])
    }

    /// A sum to be multiplied. If each term has a minus, one stands before the whole.
    pub(super) fn signed_sum(self, terms: Vec<Text>) -> Text {
        match terms.len() > 1 && terms.iter().all(Text::is_negative) {
            true => self.negative(&Text::sum(terms.iter().map(|term| self.negative(term)))),
            false => Text::positive_first(terms),
        }
    }

    /// `coefficient` times the factors `above`, over those `below`.
    pub(super) fn term(self, coefficient: &Rational, above: Vec<Text>, below: Vec<Text>) -> Text {
        let side = |number, rest| self.product([Text::integer(number)].into_iter().chain(rest));
        self.quotient(
            side(coefficient.numer(), above),
            side(coefficient.denom(), below),
        )
    }

    /// A number that is written already: `-3`, `1/2`, `0.25` or `1.5e-7`.
    pub(super) fn numeral(self, number: &str) -> Text {
        let size = number.trim_start_matches('-');
        let text = match (size.split_once('/'), size.split_once('e')) {
            (Some((p, q)), _) => self.quotient(Text::atom(p), Text::atom(q)),
            (_, Some((digits, exponent))) => {
                let latex = format!(r"{digits} \cdot 10^{{{exponent}}}");
                Text::new(self.pick(latex, size.into()), Binding::Product)
            }
            _ => Text::atom(size),
        };
        text.signed(number.starts_with('-'))
    }

    /// The denominator must not be negative.
    pub(super) fn quotient(self, top: Text, bottom: Text) -> Text {
        if bottom.string == "1" {
            return top;
        }
        let (negative, top) = top.unsigned();
        let string = match self {
            Self::Latex if !bottom.is_wide() && !top.is_wide() => {
                format!(r"\frac{{{}}}{{{}}}", top.string, bottom.string)
            }
            _ => {
                let (top, bottom) = (
                    self.bound(top, Binding::Product),
                    self.bound(bottom, Binding::Power),
                );
                top + self.pick(r" \big/ ", "/") + &bottom
            }
        };
        Text::new(string, Binding::Product).signed(negative)
    }

    pub(super) fn floor(self, text: Text) -> Text {
        Text::atom(self.enclosed(&text, [r"\lfloor ", r"\rfloor"], ["floor(", ")"]))
    }

    pub(super) fn binomial(self, top: Text, bottom: usize) -> Text {
        Text::atom(match self {
            Self::Latex => format!(r"\binom{{{}}}{{{bottom}}}", top.string),
            _ => format!("binomial({}, {bottom})", top.string),
        })
    }

    pub(super) fn power(self, base: Text, exponent: Text) -> Text {
        let string = match (&*base.string, &*exponent.string) {
            ("1", _) | (_, "0") => return Text::atom(1),
            (_, "1") => return base,
            _ => match self {
                Self::Latex => format!(
                    "{}^{{{}}}",
                    self.bound(base, Binding::Atom),
                    exponent.string
                ),
                _ => self.bound(base, Binding::Atom) + "^" + &self.bound(exponent, Binding::Atom),
            },
        };
        Text::new(string, Binding::Power)
    }

    /// The root of a negative number is i times a real one.
    pub(super) fn square_root(self, radicand: &BigInt) -> Text {
        let (negative, size) = Text::integer(radicand).unsigned();
        let real = match (&*size.string, self) {
            ("1", _) => size,
            (_, Self::Latex) if size.is_wide() => self.power(size, Text::atom("1/2")),
            (size, Self::Latex) => Text::new(format!(r"\sqrt{{{size}}}"), Binding::Power),
            (size, _) => Text::atom(format!("sqrt({size})")),
        };
        let unit = Text::atom(if self == Self::SymPy { "I" } else { "i" });
        self.product(negative.then_some(unit).into_iter().chain([real]))
    }

    /// The nonzero terms of a polynomial, from the constant one up.
    pub(super) fn terms(
        self,
        coefficients: &[BigInt],
        variable: &Text,
    ) -> impl DoubleEndedIterator<Item = Text> {
        let nonzero = coefficients
            .iter()
            .enumerate()
            .filter(|(_, c)| !c.is_zero());
        nonzero.map(move |(k, c)| {
            self.product([
                Text::integer(c),
                self.power(variable.clone(), Text::atom(k)),
            ])
        })
    }

    /// From the highest term down.
    pub(super) fn polynomial(self, coefficients: &[BigInt], variable: &Text) -> Text {
        Text::sum(self.terms(coefficients, variable).rev())
    }

    /// `text`, in brackets if it binds more loosely than `least`.
    fn bound(self, text: Text, least: Binding) -> String {
        if text.binding >= least {
            return text.string;
        }
        self.enclosed(&text, ["(", ")"], ["(", ")"])
    }

    fn enclosed(self, text: &Text, latex: [&str; 2], other: [&str; 2]) -> String {
        let [left, right] = match self {
            Self::Latex if text.is_wide() => [r"\bigl", r"\bigr"],
            Self::Latex => [r"\left", r"\right"],
            _ => ["", ""],
        };
        let [open, close] = self.pick(latex, other);
        [left, open, &text.string, right, close].concat()
    }

    /// Text between two formulas.
    pub(super) fn text(self, words: &str) -> String {
        self.pick(format!(r" \quad \text{{{words} }} "), format!(" {words} "))
    }

    /// The name of a sequence. LaTeX would set several letters as a product.
    pub(super) fn name(self, name: &str) -> String {
        match name.chars().count() {
            1 => name.into(),
            _ => self.pick(
                format!(r"\mathrm{{{}}}", name.replace('_', r"\_")),
                name.into(),
            ),
        }
    }

    /// ` for n >= 7`, with any `word` in front.
    pub(super) fn range(self, word: &str, index: char, first: &BigInt) -> String {
        let (sign, first) = (self.pick(r"\ge", ">="), Text::integer(first).string);
        format!("{}{index} {sign} {first}", self.text(word))
    }
}
