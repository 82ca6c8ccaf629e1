//! Expressions as text, with no more brackets than they need.

use num_bigint::BigInt;
use num_traits::Zero;

use crate::ring::Decimal;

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
            true => Self::new(format!("-{}", self.string), Binding::Product),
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
        let (mut negative, mut kept) = (false, Vec::new());
        for (sign, factor) in factors.into_iter().map(Text::unsigned) {
            negative ^= sign;
            kept.extend((factor.string != "1").then_some(factor));
        }
        if kept.len() <= 1 && !negative {
            return kept.pop().unwrap_or_else(|| Text::atom(1));
        }
        let factors = kept.into_iter().map(|f| self.bound(f, Binding::Product));
        let joined = factors.reduce(|left, right| {
            let sign = self.times(&left, &right);
            left + sign + &right
        });
        Text::new(joined.unwrap_or_else(|| "1".into()), Binding::Product).signed(negative)
    }

    fn times(self, left: &str, right: &str) -> &'static str {
        let before_digit = right.starts_with(|c: char| c.is_ascii_digit());
        let after_number = left.bytes().all(|c| c.is_ascii_digit());
        match self {
            Self::Latex if before_digit => r" \cdot ",
            Self::Latex => " ",
            Self::Plain if after_number && !before_digit => "",
            Self::Plain if left.ends_with(')') && right.starts_with('(') => "",
            _ => "*",
        }
    }

    /// The denominator must not be negative.
    pub(super) fn quotient(self, top: Text, bottom: Text) -> Text {
        if bottom.string == "1" {
            return top;
        }
        let (negative, top) = top.unsigned();
        let string = match self {
            Self::Latex => format!(r"\frac{{{}}}{{{}}}", top.string, bottom.string),
            _ => self.bound(top, Binding::Product) + "/" + &self.bound(bottom, Binding::Power),
        };
        Text::new(string, Binding::Product).signed(negative)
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
        let [open, close] = self.pick([r"\left(", r"\right)"], ["(", ")"]);
        [open, &text.string, close].concat()
    }
}
