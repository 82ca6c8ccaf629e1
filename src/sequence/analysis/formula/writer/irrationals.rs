//! Summands with irrational roots: in radicals, in Fibonacci numbers, or as a sum over the roots.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::context::Writer;
use crate::integer::rational::Rational;
use crate::poly::{self, derivative};
use crate::ring::Integers;
use crate::sequence::analysis::formula::notation::{Notation, Text};
use crate::sequence::analysis::formula::powers;
use crate::sequence::analysis::formula::scaling::{fraction, length, split_content};
use crate::sequence::analysis::formula::summand::{Golden, RootSum};
use crate::sequence::analysis::formula::term::Term;

/// A polynomial of a higher degree is shown to a person by its name, and so is its derivative.
const WRITTEN_DEGREE: usize = 5;
/// So is one whose [`length`] is greater than this.
const WRITTEN_LENGTH: u64 = 160;

impl Writer<'_> {
    /// (u + v·√d)·αᵐ/`below` and its conjugate, for α = (a + b·√d)/q with `root` \[a, b, q\].
    pub fn radical(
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
    pub fn golden(&mut self, numbers: Golden) -> String {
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

    /// The sum over the roots x = α/ρ of p(x) = f(ρx)/g, at which f′(α) = g·p′(x)/ρ.
    pub fn root_sum(&mut self, sum: &RootSum, below: &BigInt) -> Term {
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
