//! A closed form as text: one expression for SymPy, or a few equations for a person.

use std::fmt;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::closed_form::ClosedForm;
use super::notation::{Notation, Text};
use super::powers;
use super::scaling::{compress, fraction, length, split_content};
use super::summand::{Expression, Floor, Golden, RootSum, Summand};
use super::term::{self, Term};
use super::weight::Weight;
use crate::integer::rational::Rational;
use crate::poly::{self, derivative, primitive};
use crate::ring::Integers;
use crate::runtime::sort;

/// A polynomial of a higher degree is shown to a person by its name, and so is its derivative.
const WRITTEN_DEGREE: usize = 5;
/// So is one that takes more room, by [`length`].
const WRITTEN_LENGTH: u64 = 160;
/// A polynomial in n − origin is not tried in n, if a power of the origin has more bits.
const MAX_ORIGIN_BITS: u64 = 4096;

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

struct Writer<'a> {
    form: &'a ClosedForm,
    notation: Notation,
    /// The summands are functions of m = `n` − `origin`.
    n: Text,
    origin: BigInt,
    /// The definitions so far. Without them, everything is written in place, for SymPy.
    names: Option<Vec<String>>,
    /// Whether there is one summand, which then needs no name.
    is_alone: bool,
    /// Whether the value is a list of cases.
    has_cases: bool,
    tables: Counter,
    sums: Counter,
}

impl<'a> Writer<'a> {
    fn new(form: &'a ClosedForm, notation: Notation, variable: char, origin: BigInt) -> Self {
        Self {
            form,
            notation,
            n: Text::atom(variable),
            origin,
            names: None,
            is_alone: false,
            has_cases: false,
            tables: Counter::default(),
            sums: Counter::default(),
        }
    }

    /// The `usual` name for a definition, unless the sequence has it.
    fn free(&self, usual: &str, other: &str) -> String {
        let taken = self
            .form
            .name
            .trim_end_matches(|c: char| c.is_ascii_digit());
        self.notation
            .name(if taken == usual { other } else { usual })
    }

    fn define(&mut self, line: String) {
        if let Some(names) = self.names.as_mut().filter(|names| !names.contains(&line)) {
            names.push(line);
        }
    }

    /// m + `shift`.
    fn m(&self, shift: impl Into<BigInt>) -> Text {
        Text::sum([
            self.n.clone(),
            Text::integer(&(shift.into() - &self.origin)),
        ])
    }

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

    fn bare(text: Text) -> Term {
        let mut term = Term::new(Rational::one(), Rational::one(), BigInt::ZERO);
        term.after.push(text);
        term
    }

    /// A polynomial in m, as one in n unless that is longer; and its variable.
    fn in_index(&self, f: &[BigInt]) -> (Vec<BigInt>, Text) {
        let (degree, bits) = (f.len().saturating_sub(1) as u64, self.origin.bits());
        let is_worth_trying = bits > 0 && (degree < 2 || degree * bits <= MAX_ORIGIN_BITS);
        let translated = is_worth_trying.then(|| poly::shifted(f, &-&self.origin));
        let brackets = f.iter().skip(1).filter(|c| !c.is_zero()).count() as u64 * (bits + 24);
        match translated.filter(|g| degree < 2 || length(g) <= length(f) + brackets) {
            Some(g) => (g, self.n.clone()),
            None => (f.to_vec(), self.m(0)),
        }
    }

    /// `weight`·`base`ᵐ/`below`, with the weight factored unless it is like n³ + 1.
    fn weighted(&self, weight: &[BigInt], below: &BigInt, base: Rational) -> Term {
        let (notation, whole) = (self.notation, self.in_index(weight).0);
        let terms = whole.iter().filter(|c| !c.is_zero()).count();
        let mut weight = match whole.len() > 3 && terms == 2 && !whole[0].is_zero() {
            true => Weight::whole(weight),
            false => Weight::factored(weight),
        };
        let factors = weight.factors.iter().map(|(f, e)| (self.in_index(f), *e));
        let mut factors = Vec::from_iter(factors);
        sort::by_key(&mut factors, |((f, _), _)| {
            (f.len(), f.last().cloned(), f[0].abs(), f[0].sign())
        });
        // n(9 − n), not −n(n − 9).
        let turns =
            |((f, _), e): &&mut ((Vec<BigInt>, Text), usize)| e % 2 == 1 && f[0].is_negative();
        if self.is_alone
            && weight.content.is_negative()
            && let Some(((f, _), _)) = factors.iter_mut().rfind(turns)
        {
            (*f, weight.content) = (poly::scale(&Integers, f, &(-1).into()), -weight.content);
        }
        let mut term = Term::new(fraction(&weight.content, below), base, -&self.origin);
        if let ([(single, 1)], None, true) = (&factors[..], weight.binomial, term.base.is_one()) {
            term.expanded = Some(single.clone());
        }
        for ((f, variable), exponent) in &factors {
            let sum = Text::positive_first(notation.terms(f, variable).rev().collect());
            term.before.push(notation.power(sum, Text::atom(exponent)));
        }
        let binomial = |(root, k): (i64, usize)| notation.binomial(self.m(-root), k);
        term.before.extend(weight.binomial.map(binomial));
        term
    }

    /// (u + v·√d)·αᵐ/`below` and its conjugate, for α = (a + b·√d)/q with `root` \[a, b, q\].
    fn radical(
        &self,
        weights: &[Vec<BigInt>; 2],
        below: &BigInt,
        root: Vec<BigInt>,
        d: &BigInt,
    ) -> Term {
        let (notation, surd) = (self.notation, self.notation.square_root(d));
        let absorbed = powers::of_quadratic(weights, below, &root, d, &self.origin);
        let (shift, [u, v], below) =
            absorbed.unwrap_or_else(|| (0, weights.clone(), below.clone()));
        let [first, second] = [1, -1].map(|sign| {
            let b = notation.product([Text::integer(&(&root[1] * sign)), surd.clone()]);
            let top = Text::sum([Text::integer(&root[0]), b]);
            notation.power(
                notation.quotient(top, Text::integer(&root[2])),
                self.m(shift),
            )
        });
        if v.is_empty() || u.is_empty() {
            let weight = if v.is_empty() { &u } else { &v };
            let mut term = self.weighted(weight, &below, Rational::one());
            let mut pair = [first, second];
            if u.is_empty() {
                // √5/5 is 1/√5.
                let (top, bottom) = (term.coefficient.numer(), term.coefficient.denom());
                if bottom.is_multiple_of(d) {
                    term.coefficient = fraction(top, &(bottom / d));
                    term.below.push(surd);
                } else {
                    term.before.push(surd);
                }
                pair.rotate_left(term.coefficient.is_negative().into());
                (term.coefficient, pair[1]) = (term.coefficient.abs(), notation.negative(&pair[1]));
            }
            (term.after, term.expanded) = (vec![Text::sum(pair)], None);
            return term;
        }
        let (content, both) = split_content(&[&u[..], &v[..]].concat(), None);
        let (u, v) = both.split_at(u.len());
        let [rational, irrational] = [u, v].map(|f| {
            let (f, variable) = self.in_index(f);
            Vec::from_iter(notation.terms(&f, &variable).rev())
        });
        let irrational = notation.product([notation.signed_sum(irrational), surd]);
        let pair = [
            (irrational.clone(), first),
            (notation.negative(&irrational), second),
        ];
        let pair = pair.map(|(irrational, power)| {
            let weight = notation.signed_sum([rational.clone(), vec![irrational]].concat());
            notation.product([weight, power])
        });
        let mut term = Self::bare(Text::positive_first(pair.into()));
        term.coefficient = fraction(&content, &below);
        term
    }

    /// Defines the numbers, and returns their letter.
    fn golden(&mut self, numbers: Golden) -> String {
        let (letter, name, first) = match numbers {
            Golden::Fibonacci => (self.free("F", "Fib"), "Fibonacci", "0, 1, 1, 2, 3"),
            Golden::Lucas => (self.free("L", "Luc"), "Lucas", "2, 1, 3, 4, 7"),
        };
        let (notation, n) = (self.notation, self.n.clone());
        let surd = notation.square_root(&5.into());
        let [big, small] = [surd.clone(), notation.negative(&surd)].map(|surd| {
            let root = notation.quotient(Text::sum([Text::atom(1), surd]), Text::atom(2));
            notation.power(root, n.clone())
        });
        let binet = match numbers {
            Golden::Fibonacci => {
                notation.quotient(Text::sum([big, notation.negative(&small)]), surd)
            }
            Golden::Lucas => Text::sum([big, small]),
        };
        let (words, dots) = (
            notation.text(&format!("the {name} numbers")),
            notation.pick(r"\ldots", "..."),
        );
        self.define(format!(
            "{letter}({}) = {},{words}{first}, {dots}",
            n.string, binet.string
        ));
        letter
    }

    /// table\[m mod k\]·growth^⌊m/k⌋/(`below`·ρᵐ), with the power stepping where the table is shortest.
    fn geometric(&mut self, table: &[BigInt], growth: &BigInt, below: &BigInt) -> Term {
        let (period, ratio) = (table.len(), &self.form.ratio);
        let (base, table) = (
            fraction(growth, &ratio.pow(period as u32)),
            compress(table, ratio),
        );
        let in_phase = |phase: usize| {
            let factor = |i| {
                if i + phase < period {
                    base.numer()
                } else {
                    base.denom()
                }
            };
            let entries = Vec::from_iter((0..period).map(|i| &table[i] * factor(i)));
            (phase, split_content(&entries, entries.first()))
        };
        let phases = (0..period).map(in_phase);
        let shortest =
            phases.min_by_key(|(_, (_, table))| (table.iter().any(|c| !c.is_one()), length(table)));
        let (phase, (mut content, table)) = shortest.unwrap_or_default();
        let mut after = Vec::new();
        if !table.iter().all(BigInt::is_one) {
            let (sign, name) = self.table(&table);
            (content, after) = (content * sign, vec![name]);
        }
        let below = below * ratio.pow(period as u32 - 1) * base.numer();
        let mut term = Term::new(fraction(&content, &below), base, phase - &self.origin);
        (term.period, term.after) = (period, after);
        term
    }

    /// A factor, and the table without it. One of mean zero starts with a positive entry.
    fn table(&mut self, table: &[BigInt]) -> (BigInt, Text) {
        let mean: BigInt = table.iter().sum();
        let first = self.rotated(table).find(|c| !c.is_zero());
        let (content, table) =
            split_content(table, first.filter(|_| mean.is_zero()).or(Some(&mean)));
        let cases = self.cases(&table, &BigInt::one());
        if self.names.is_none() {
            return (content, cases);
        }
        let mark = self.tables.next(self.notation);
        let name = format!("{}{mark}({})", self.free("e", "w"), self.n.string);
        self.define(format!("{name} = {}", cases.string));
        (content, Text::atom(name))
    }

    /// The entries for n = 0, 1, 2, …
    fn rotated<'t>(&self, table: &'t [BigInt]) -> impl Iterator<Item = &'t BigInt> + use<'t> {
        let first = (-&self.origin).mod_floor(&table.len().into());
        let (before, after) = table.split_at(first.to_usize().unwrap_or(0));
        after.iter().chain(before)
    }

    /// table\[m mod its length\]/`below`.
    fn cases(&self, table: &[BigInt], below: &BigInt) -> Text {
        let (notation, n, period) = (self.notation, &self.n.string, table.len());
        let entry = |c| notation.term(&fraction(c, below), vec![], vec![]).string;
        let entries = Vec::from_iter(self.rotated(table).map(entry));
        if self.names.is_none() {
            let nonzero = entries.iter().enumerate().filter(|(_, c)| *c != "0");
            let case = |(i, c)| format!("({c}, Eq(Mod({n}, {period}), {i})), ");
            let cases: String = nonzero.map(case).collect();
            return Text::atom(format!("Piecewise({cases}(0, True))"));
        }
        let residues = match period {
            ..=4 => Vec::from_iter((0..period).map(|i| i.to_string())).join(", "),
            _ => format!("0, {}, {}", notation.pick(r"\ldots", "..."), period - 1),
        };
        let (words, modulo) = (notation.text("for"), notation.pick(r"\bmod", "mod"));
        Text::atom(format!(
            "{}{words}{n} {modulo} {period} = {residues}",
            entries.join(", ")
        ))
    }

    /// The sum over the roots x = α/ρ of p(x) = f(ρx)/g, at which f′(α) = g·p′(x)/ρ.
    fn root_sum(&mut self, sum: &RootSum, below: &BigInt) -> Term {
        let (notation, x, ratio) = (self.notation, Text::atom('x'), &self.form.ratio);
        let (g, p) = split_content(&poly::dilated(&Integers, &sum.polynomial, ratio), None);
        let (shift, numerators, factor) = powers::of_root(sum);
        let all = Vec::from_iter(
            numerators
                .iter()
                .flat_map(|a| poly::dilated(&Integers, a, ratio)),
        );
        let (content, all) = split_content(&all, all.iter().filter(|c| !c.is_zero()).max());
        let power = Rational::from(ratio.clone()).pow(shift + i32::from(sum.over_derivative));
        let below = below * factor.denom() * power.denom();
        let below = if sum.over_derivative {
            below * g
        } else {
            below
        };
        let mut coefficient = fraction(&(content * factor.numer() * power.numer()), &below);

        let term = |(j, a): (usize, &[BigInt])| {
            let terms = Vec::from_iter(notation.terms(a, &x).rev());
            let power = notation.power(self.m(0), Text::atom(j));
            (!terms.is_empty()).then(|| notation.product([notation.signed_sum(terms), power]))
        };
        let terms = all
            .chunks(numerators[0].len())
            .enumerate()
            .rev()
            .filter_map(term);
        let weight = Text::positive_first(terms.collect());
        let (mark, is_named) = (self.sums.next(notation), self.names.is_some());
        let is_long = is_named && (p.len() > WRITTEN_DEGREE + 1 || length(&p) > WRITTEN_LENGTH);
        let name = format!("{}{mark}", self.free("p", "q"));
        // What divides all terms of p′ cancels.
        let (mut slope, mut zeros) = (derivative(&Integers, &p), 0);
        if sum.over_derivative && !is_long {
            let (common, rest) = split_content(&slope, None);
            coefficient = fraction(coefficient.numer(), &(coefficient.denom() * common));
            (zeros, slope) = (poly::valuation(&rest), rest);
        }
        let power = notation.power(x.clone(), self.m(shift - zeros as i32));
        let above = vec![weight, power];
        let slope = sum.over_derivative.then(|| match is_long {
            true => Text::atom(format!("{name}'(x)")),
            false => notation.polynomial(&slope[zeros..], &x),
        });
        let inside = match self.is_alone {
            true => std::mem::replace(&mut coefficient, Rational::one()),
            false => Rational::one(),
        };
        let body = notation.term(&inside, above, Vec::from_iter(slope)).string;
        let written = notation.polynomial(&p, &x).string;
        let p = if is_long {
            format!("{name}(x)")
        } else {
            written.clone()
        };
        let mut text = match notation {
            _ if !is_named => format!("RootSum({p}, Lambda(x, {body}))"),
            Notation::Latex => format!(r"\sum_{{{p} = 0}} {body}"),
            _ if self.is_alone => format!("the sum of {body} over the roots x of {p},"),
            _ => format!("the sum of {body} over the roots x of {p}"),
        };
        if is_named && !self.is_alone {
            let name = format!("{}{mark}({})", self.free("s", "t"), self.n.string);
            self.define(format!("{name} = {text}"));
            text = name;
        }
        if is_long {
            self.define(format!("{p} = {written}"));
        }
        Term {
            coefficient,
            ..Self::bare(Text::atom(text))
        }
    }
}
