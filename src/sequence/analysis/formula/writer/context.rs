//! What all summands are written with: the index, the names defined so far, and polynomials.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::integer::rational::Rational;
use crate::poly;
use crate::ring::Integers;
use crate::runtime::sort;
use crate::sequence::analysis::formula::closed_form::ClosedForm;
use crate::sequence::analysis::formula::notation::{Notation, Text};
use crate::sequence::analysis::formula::product_form::ProductForm;
use crate::sequence::analysis::formula::scaling::{fraction, length};
use crate::sequence::analysis::formula::term::Term;

/// A polynomial in n − origin is not tried in n, if a power of the origin has more bits.
const MAX_ORIGIN_BITS: u64 = 4096;

/// Subscripts for a name that several summands need.
#[derive(Default)]
pub(super) struct Subscripts {
    pub several: bool,
    used: usize,
}

impl Subscripts {
    pub fn next(&mut self, notation: Notation) -> String {
        self.used += 1;
        match self.several {
            true => notation.pick(format!("_{{{}}}", self.used), self.used.to_string()),
            false => String::new(),
        }
    }
}

pub(super) struct Writer<'a> {
    pub form: &'a ClosedForm,
    pub notation: Notation,
    /// The summands are functions of m = `n` − `origin`.
    pub n: Text,
    pub origin: BigInt,
    /// The definitions so far. Without them, everything is written in place, for SymPy.
    pub names: Option<Vec<String>>,
    /// Whether there is one summand, which then needs no name.
    pub is_alone: bool,
    /// Whether the value is a list of cases.
    pub has_cases: bool,
    pub tables: Subscripts,
    pub sums: Subscripts,
}

impl<'a> Writer<'a> {
    pub fn new(form: &'a ClosedForm, notation: Notation, variable: char, origin: BigInt) -> Self {
        Self {
            form,
            notation,
            n: Text::atom(variable),
            origin,
            names: None,
            is_alone: false,
            has_cases: false,
            tables: Subscripts::default(),
            sums: Subscripts::default(),
        }
    }

    /// The `usual` name for a definition, unless the sequence has it.
    pub fn free(&self, usual: &str, other: &str) -> String {
        let taken = self
            .form
            .name
            .trim_end_matches(|c: char| c.is_ascii_digit());
        self.notation
            .name(if taken == usual { other } else { usual })
    }

    pub fn define(&mut self, line: String) {
        if let Some(names) = self.names.as_mut().filter(|names| !names.contains(&line)) {
            names.push(line);
        }
    }

    /// m + `shift`.
    pub fn m(&self, shift: impl Into<BigInt>) -> Text {
        Text::sum([
            self.n.clone(),
            Text::integer(&(shift.into() - &self.origin)),
        ])
    }

    pub fn bare(text: Text) -> Term {
        let mut term = Term::new(Rational::one(), Rational::one(), BigInt::ZERO);
        term.after.push(text);
        term
    }

    /// A polynomial in m, as one in n unless that is longer; and its variable.
    pub fn in_index(&self, f: &[BigInt]) -> (Vec<BigInt>, Text) {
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
    pub fn weighted(&self, weight: &[BigInt], below: &BigInt, base: Rational) -> Term {
        let (notation, whole) = (self.notation, self.in_index(weight).0);
        let terms = whole.iter().filter(|c| !c.is_zero()).count();
        let mut weight = match whole.len() > 3 && terms == 2 && !whole[0].is_zero() {
            true => ProductForm::whole(weight),
            false => ProductForm::factored(weight),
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
}
