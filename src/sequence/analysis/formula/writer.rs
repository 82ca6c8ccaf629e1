//! A closed form as text: one expression for SymPy, or a few equations for a person.

use std::fmt;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::closed_form::ClosedForm;
use super::notation::{Notation, Text};
use super::summand::{Expression, Golden, RootSum, Summand, common_denominator};
use crate::poly;
use crate::poly::derivative;
use crate::ring::Integers;

/// A derivative of a higher degree is shown to a person by its name.
const WRITTEN_DEGREE: usize = 4;

impl fmt::Display for ClosedForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let distance = Text::sum([Text::atom('n'), Text::integer(&-&self.origin)]);
        f.pad(
            &Writer::new(Notation::SymPy, distance)
                .sum(&self.summands)
                .string,
        )
    }
}

impl ClosedForm {
    /// The closed form for a person, one equation to a line: first a(`index`), then what each name
    /// in it means. Fibonacci and Lucas numbers are named where they fit.
    ///
    /// ```
    /// use grab7::{Game, Notation, Player};
    ///
    /// let formula = Game::default().wins(Player::B)?.formula()?;
    /// let lines = formula.closed_form()?.equations(Notation::Plain, 'M');
    /// assert_eq!(lines[0], "a(M) = (F(n + 1) - e(n))/2 for M >= 7");
    /// assert_eq!(lines[1], "n = M - 7");
    /// assert_eq!(lines[3], "e(n) = 1, -1, 0 for n mod 3 = 0, 1, 2");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn equations(&self, notation: Notation, index: char) -> Vec<String> {
        let variable = match index {
            _ if self.origin.is_zero() => index,
            'n' if self.name == "k" => 'm',
            'n' => 'k',
            _ => 'n',
        };
        let mut writer = Writer::new(notation, Text::atom(variable));
        writer.names = Some(Vec::new());
        writer.taken = self
            .name
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .into();
        if variable != index {
            let distance = Text::sum([Text::atom(index), Text::integer(&-&self.origin)]);
            writer.define(format!("{variable} = {}", distance.string));
        }
        let summands = self.golden.as_ref().unwrap_or(&self.summands);
        let count =
            |kind: fn(&Expression) -> bool| summands.iter().filter(|p| kind(&p.expression)).count();
        writer.tables.several =
            count(|expression| matches!(expression, Expression::Periodic { .. })) > 1;
        writer.sums.several = count(|expression| matches!(expression, Expression::RootSum(_))) > 1;
        let value = writer.sum(summands).string;
        let range = notation.range(index, &self.start);
        let first = format!("{}({index}) = {value}{range}", notation.name(&self.name));
        [vec![first], writer.names.unwrap_or_default()].concat()
    }
}

impl Notation {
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

    /// ` for n >= 7`
    pub(super) fn range(self, index: char, first: &BigInt) -> String {
        let (sign, first) = (self.pick(r"\ge", ">="), Text::integer(first).string);
        format!("{}{index} {sign} {first}", self.text("for"))
    }
}

/// Subscripts for a name that several summands need.
#[derive(Default)]
struct Counter {
    several: bool,
    used: usize,
}

impl Counter {
    fn next(&mut self, notation: Notation) -> String {
        self.used += 1;
        match self.several {
            true => notation.pick(format!("_{{{}}}", self.used), self.used.to_string()),
            false => String::new(),
        }
    }
}

struct Writer {
    notation: Notation,
    /// What stands for m.
    variable: Text,
    /// The definitions so far. Without them, everything is written in place, for SymPy.
    names: Option<Vec<String>>,
    /// The name of the sequence, without a number at its end. No definition may use it.
    taken: String,
    tables: Counter,
    sums: Counter,
}

impl Writer {
    fn new(notation: Notation, variable: Text) -> Self {
        Self {
            notation,
            variable,
            names: None,
            taken: String::new(),
            tables: Counter::default(),
            sums: Counter::default(),
        }
    }

    /// The `usual` name for a definition, unless the sequence has it.
    fn free(&self, usual: &str, other: &str) -> String {
        self.notation
            .name(if self.taken == usual { other } else { usual })
    }

    fn define(&mut self, line: String) {
        if let Some(names) = self.names.as_mut().filter(|names| !names.contains(&line)) {
            names.push(line);
        }
    }

    /// Over one denominator, if that is a short one.
    fn sum(&mut self, summands: &[Summand]) -> Text {
        let (notation, common) = (self.notation, common_denominator(summands));
        if common.bits() <= 16 {
            let top = Text::sum(
                summands
                    .iter()
                    .map(|summand| self.expression(&summand.over(&common))),
            );
            return notation.quotient(top, Text::integer(&common));
        }
        let quotient = |summand: &Summand| {
            notation.quotient(
                self.expression(&summand.expression),
                Text::integer(&summand.denominator),
            )
        };
        Text::sum(summands.iter().map(quotient))
    }

    fn expression(&mut self, expression: &Expression) -> Text {
        let (notation, m) = (self.notation, self.variable.clone());
        let power = |base: Text| notation.power(base, m.clone());
        match expression {
            Expression::Power { weight, base } if base.is_one() => notation.polynomial(weight, &m),
            Expression::Power { weight, base } => {
                self.weighted(weight, [power(Text::integer(base))])
            }
            Expression::Periodic { power, table } => {
                let [sign, table] = self.table(table);
                notation.product([sign, notation.power(m, Text::atom(power)), table])
            }
            Expression::Radical {
                weights: [u, v],
                root: [a, b],
                radicand,
            } => Text::sum([1, -1].map(|sign| {
                let surd = || [notation.square_root(radicand), Text::integer(&sign.into())];
                let halved = a.is_even() && b.is_even();
                let [a, b] = [a, b].map(|c| Text::integer(&if halved { c / 2 } else { c.clone() }));
                let root = Text::sum([a, notation.product([b].into_iter().chain(surd()))]);
                let root = power(notation.quotient(root, Text::atom(if halved { 1 } else { 2 })));
                let weight = Text::sum([notation.polynomial(u, &m), self.weighted(v, surd())]);
                notation.product([weight, root])
            })),
            Expression::Golden {
                weight,
                numbers,
                stride,
                shift,
                alternates,
            } => {
                let name = self.golden(*numbers);
                let place = notation.polynomial(&[(*shift).into(), (*stride).into()], &m);
                let sign = power(Text::integer(&if *alternates { -1 } else { 1 }.into()));
                self.weighted(
                    weight,
                    [sign, Text::atom(format!("{name}({})", place.string))],
                )
            }
            Expression::RootSum(sum) => self.root_sum(sum),
        }
    }

    /// A polynomial in m times `factors`, with its sign in front.
    fn weighted(&self, weight: &[BigInt], factors: impl IntoIterator<Item = Text>) -> Text {
        let Some(sign) = weight.last().map(BigInt::signum) else {
            return Text::atom(0);
        };
        let positive = poly::scale(&Integers, weight, &sign);
        let front = [
            Text::integer(&sign),
            self.notation.polynomial(&positive, &self.variable),
        ];
        self.notation.product(front.into_iter().chain(factors))
    }

    /// Defines the numbers, and returns their letter.
    fn golden(&mut self, numbers: Golden) -> String {
        let (letter, name, first) = match numbers {
            Golden::Fibonacci => (self.free("F", "Fib"), "Fibonacci", "0, 1, 1, 2, 3"),
            Golden::Lucas => (self.free("L", "Luc"), "Lucas", "2, 1, 3, 4, 7"),
        };
        let (notation, m) = (self.notation, self.variable.clone());
        let [big, small] = [1, -1].map(|sign| {
            let surd =
                notation.product([Text::integer(&sign.into()), notation.square_root(&5.into())]);
            let root = notation.quotient(Text::sum([Text::atom(1), surd]), Text::atom(2));
            notation.power(root, m.clone())
        });
        let binet = match numbers {
            Golden::Fibonacci => {
                let gap = Text::sum([big, notation.product([Text::integer(&(-1).into()), small])]);
                notation.quotient(gap, notation.square_root(&5.into()))
            }
            Golden::Lucas => Text::sum([big, small]),
        };
        let (words, dots) = (
            notation.text(&format!("the {name} numbers")),
            notation.pick(r"\ldots", "..."),
        );
        self.define(format!(
            "{letter}({}) = {},{words}{first}, {dots}",
            m.string, binet.string
        ));
        letter
    }

    /// A sign, and the table with that sign taken out.
    fn table(&mut self, table: &[BigInt]) -> [Text; 2] {
        let (notation, m, period) = (self.notation, self.variable.string.clone(), table.len());
        if self.names.is_none() {
            let nonzero = table.iter().enumerate().filter(|(_, c)| !c.is_zero());
            let case = |(i, c)| {
                format!(
                    "({}, Eq(Mod({m}, {period}), {i})), ",
                    Text::integer(c).string
                )
            };
            let cases: String = nonzero.map(case).collect();
            return [
                Text::atom(1),
                Text::atom(format!("Piecewise({cases}(0, True))")),
            ];
        }
        // A table of mean zero is written with its first nonzero entry positive.
        let has_mean_zero = table.iter().sum::<BigInt>().is_zero();
        let first = table.iter().find(|c| has_mean_zero && !c.is_zero());
        let sign = first.map_or_else(BigInt::one, BigInt::signum);
        let entries: Vec<_> = table
            .iter()
            .map(|c| Text::integer(&(c * &sign)).string)
            .collect();
        let residues = match period {
            ..=4 => Vec::from_iter((0..period).map(|i| i.to_string())).join(", "),
            _ => format!("0, {}, {}", notation.pick(r"\ldots", "..."), period - 1),
        };
        let name = format!("{}{}({m})", self.free("e", "w"), self.tables.next(notation));
        let (words, modulo) = (notation.text("for"), notation.pick(r"\bmod", "mod"));
        let entries = entries.join(", ");
        self.define(format!(
            "{name} = {entries}{words}{m} {modulo} {period} = {residues}"
        ));
        [Text::integer(&sign), Text::atom(name)]
    }

    fn root_sum(&mut self, sum: &RootSum) -> Text {
        let (notation, m, x) = (self.notation, self.variable.clone(), Text::atom('x'));
        let term = |(j, a): (usize, &Vec<BigInt>)| match a.iter().all(BigInt::is_zero) {
            true => Text::atom(0),
            false => notation.product([
                notation.polynomial(a, &x),
                notation.power(m.clone(), Text::atom(j)),
            ]),
        };
        let weight = Text::sum(sum.numerators.iter().enumerate().rev().map(term));
        let top = notation.product([weight, notation.power(x.clone(), m.clone())]);
        let (mark, is_named) = (self.sums.next(notation), self.names.is_some());
        let (s, p) = (self.free("s", "t"), self.free("p", "q"));
        let bottom = match sum.over_derivative {
            false => Text::atom(1),
            true if is_named && sum.polynomial.len() > WRITTEN_DEGREE + 2 => {
                Text::atom(format!("{p}{mark}'(x)"))
            }
            true => notation.polynomial(&derivative(&Integers, &sum.polynomial), &x),
        };
        let body = notation.quotient(top, bottom).string;
        let polynomial = notation.polynomial(&sum.polynomial, &x).string;
        if !is_named {
            return Text::atom(format!("RootSum({polynomial}, Lambda(x, {body}))"));
        }
        let (name, p) = (format!("{s}{mark}({})", m.string), format!("{p}{mark}(x)"));
        self.define(match notation {
            Notation::Latex => format!(r"{name} = \sum_{{{p} = 0}} {body}"),
            _ => format!("{name} = the sum of {body} over the roots x of {p}"),
        });
        self.define(format!("{p} = {polynomial}"));
        Text::atom(name)
    }
}
