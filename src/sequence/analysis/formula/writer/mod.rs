//! A closed form as text: one expression for SymPy, or a few equations for a person.

mod context;
mod irrationals;
mod tables;

use std::fmt;

use context::Writer;
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::closed_form::ClosedForm;
use super::notation::{Notation, Text};
use super::scaling::fraction;
use super::summand::{Expression, Floor, Summand};
use super::term::{self, Term};
use crate::integer::rational::Rational;
use crate::poly::primitive;

impl fmt::Display for ClosedForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut writer = Writer::new(self, Notation::SymPy, 'n', self.origin.clone());
        f.pad(&writer.value(&self.summands).string)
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
        let summands = self.golden.as_ref().unwrap_or(&self.summands);
        let lines = |variable, origin| {
            let mut writer = Writer::new(self, notation, variable, origin);
            writer.names = Some(Vec::new());
            let value = writer.value(summands).string;
            let word = if writer.has_cases { "and" } else { "for" };
            let range = notation.range(word, index, &self.start);
            let first = format!("{}({index}) = {value}{range}", notation.name(&self.name));
            [vec![first], writer.names.unwrap_or_default()].concat()
        };
        let direct = lines(index, self.origin.clone());
        let varies = |s: &&Summand| s.expression.order() > 1 || s.base != self.ratio;
        if self.origin.is_zero()
            || summands.iter().filter(varies).count() < 2
            || self.floor.is_some()
        {
            return direct;
        }
        // The distance from the origin gets a name if that pays. In a game it is n anyway.
        let alias = match index {
            'n' if self.name == "k" => 'm',
            'n' => 'k',
            _ => 'n',
        };
        let distance = Text::sum([Text::atom(index), Text::integer(&-&self.origin)]);
        let definition = format!("{alias} = {}", distance.string);
        let mut named = lines(alias, BigInt::ZERO);
        let room = |lines: &[String]| lines.iter().map(String::len).sum::<usize>();
        if room(&named) + if alias == 'n' { 0 } else { definition.len() } > room(&direct) {
            return direct;
        }
        named.insert(1, definition);
        named
    }
}

impl Writer<'_> {
    fn value(&mut self, summands: &[Summand]) -> Text {
        if let Some(floor) = &self.form.floor {
            return self.floor(floor);
        }
        let count =
            |kind: fn(&Expression) -> bool| summands.iter().filter(|s| kind(&s.expression)).count();
        self.is_alone = summands.len() == 1;
        self.tables.several = count(|e| {
            matches!(
                e,
                Expression::Periodic { .. } | Expression::Geometric { .. }
            )
        }) > 1;
        self.sums.several = count(|e| matches!(e, Expression::RootSum(_))) > 1;
        let terms = Vec::from_iter(summands.iter().map(|summand| self.term(summand)));
        term::sum(self.notation, &self.n, &terms)
    }

    /// With no constant term, if the slack allows that.
    fn floor(&mut self, floor: &Floor) -> Text {
        let mut weight = floor.weight.clone();
        let missing = -self.in_index(&weight).0.swap_remove(0);
        if !missing.is_negative() && missing <= floor.slack {
            weight[0] += missing;
        }
        self.is_alone = true;
        let term = self.weighted(&weight, &floor.divisor, Rational::one());
        self.notation
            .floor(term::sum(self.notation, &self.n, &[term]))
    }

    fn term(&mut self, summand: &Summand) -> Term {
        let (base, below) = (
            fraction(&summand.base, &self.form.ratio),
            &summand.denominator,
        );
        match &summand.expression {
            Expression::Polynomial(weight) => self.weighted(weight, below, base),
            Expression::Periodic { power: 0, table } if self.is_alone && base.is_one() => {
                self.has_cases = true;
                let cases = self.cases(table, below);
                Self::bare(cases)
            }
            Expression::Periodic { power, table } => {
                let (content, table) = self.table(table);
                let monomial = [vec![BigInt::ZERO; *power], vec![content]].concat();
                let mut term = self.weighted(&monomial, below, base);
                (term.after, term.expanded) = (vec![table], None);
                term
            }
            Expression::Geometric { table, growth } => self.geometric(table, growth, below),
            Expression::Radical {
                weights,
                root: [a, b],
                radicand,
            } => {
                let root = [a * base.numer(), b * base.numer(), 2 * base.denom()];
                self.radical(weights, below, primitive(&root), radicand)
            }
            Expression::Golden {
                weight,
                numbers,
                stride,
                shift,
            } => {
                let name = self.golden(*numbers);
                let place = [*shift - &self.origin * stride, (*stride).into()];
                let place = self.notation.polynomial(&place, &self.n).string;
                let mut term = self.weighted(weight, below, base);
                (term.after, term.expanded) = (vec![Text::atom(format!("{name}({place})"))], None);
                term
            }
            Expression::RootSum(sum) => self.root_sum(sum, below),
        }
    }
}
