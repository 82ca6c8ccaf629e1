//! A sum of terms c·bⁿ·…, written in its shortest way.
//!
//! Powers of b move from c into the exponent, and a factor is taken out of the whole sum if that
//! saves digits.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::notation::{Notation, Text};
use super::scaling::size;
use crate::integer::rational::Rational;
use crate::poly;
use crate::ring::Integers;

/// Longer coefficients are written as they are, since the time grows with the square of the bits.
const MAX_BITS: u64 = 1 << 14;
/// An exponent n + s with a larger s is not tried as n.
pub(super) const MAX_SHIFT: i32 = 64;

/// `coefficient`·`before`·`base`^⌊(n + `shift`)/`period`⌋·`after`/`below`.
pub(super) struct Term {
    pub coefficient: Rational,
    pub base: Rational,
    pub shift: BigInt,
    pub period: usize,
    pub before: Vec<Text>,
    pub after: Vec<Text>,
    pub below: Vec<Text>,
    /// All but the coefficient as a polynomial in a variable, if it is one and does not factor.
    pub expanded: Option<(Vec<BigInt>, Text)>,
}

/// Where a term stands.
#[derive(Clone, Copy)]
struct Setting {
    is_alone: bool,
    is_first: bool,
    /// Whether a factor was taken out of the sum.
    is_inside: bool,
}

pub(super) fn sum(notation: Notation, n: &Text, terms: &[Term]) -> Text {
    let mut outside = vec![Rational::one()];
    let bits: u64 = terms.iter().map(|term| size(&term.coefficient)).sum();
    if terms.len() > 1 && bits <= MAX_BITS && terms.iter().all(|term| term.below.is_empty()) {
        let lcm = |all: BigInt, c: &Rational| all.lcm(c.denom());
        let own = terms.iter().map(|term| &term.coefficient);
        let cancelled = Vec::from_iter(terms.iter().map(|t| t.cancel(&t.coefficient).0));
        let gcd = own.clone().fold(BigInt::ZERO, |all, c| all.gcd(c.numer()));
        let least = cancelled.iter().fold(BigInt::one(), lcm);
        outside.push(Rational::new_raw(BigInt::one(), least));
        outside.push(Rational::new_raw(gcd, own.fold(BigInt::one(), lcm)));
        outside.dedup();
    }
    let texts = outside
        .iter()
        .map(|factor| sum_with(notation, n, terms, factor));
    let digits = |text: &Text| text.string.bytes().filter(u8::is_ascii_digit).count();
    texts.min_by_key(digits).unwrap_or_else(|| Text::atom(0))
}

/// The sum as `factor`·(…).
fn sum_with(notation: Notation, n: &Text, terms: &[Term], factor: &Rational) -> Text {
    let is_inside = !factor.is_one();
    let written = |factor: &Rational, has_first: bool| {
        let write = |(i, term): (usize, &Term)| {
            let place = Setting {
                is_alone: terms.len() == 1,
                is_first: has_first && i == 0,
                is_inside,
            };
            match is_inside {
                true => term.write(notation, n, &(&term.coefficient / factor), place),
                false => term.write(notation, n, &term.coefficient, place),
            }
        };
        Vec::from_iter(terms.iter().enumerate().flat_map(write))
    };
    let (mut factor, mut texts) = (factor.clone(), written(factor, false));
    if texts.iter().all(Text::is_negative) {
        factor = if is_inside { -factor } else { factor };
        texts = written(&factor, true);
    }
    notation.term(&factor, vec![Text::positive_first(texts)], Vec::new())
}

impl Term {
    /// `coefficient`·`base`^(n + `shift`).
    pub fn new(coefficient: Rational, base: Rational, shift: BigInt) -> Self {
        Self {
            coefficient,
            base,
            shift,
            period: 1,
            before: Vec::new(),
            after: Vec::new(),
            below: Vec::new(),
            expanded: None,
        }
    }

    /// The term with another `coefficient`, as one or more texts to be added.
    fn write(
        &self,
        notation: Notation,
        n: &Text,
        coefficient: &Rational,
        place: Setting,
    ) -> Vec<Text> {
        if let Some((f, variable)) = self.expanded.as_ref().filter(|_| coefficient.is_integer()) {
            let f = poly::scale(&Integers, f, coefficient.numer());
            return notation.terms(&f, variable).rev().collect();
        }
        let ((mut c, mut shift), mut base) = (self.cancel(coefficient), self.base.clone());
        let (mut above, mut below, mut stride) = (self.before.clone(), self.below.clone(), 1);
        let exponent = |stride: u32, shift: &BigInt| {
            let linear = notation.polynomial(&[shift.clone(), stride.into()], n);
            match self.period {
                1 => linear,
                period => notation.floor(notation.quotient(linear, Text::atom(period))),
            }
        };
        if self.period == 1 {
            // (−1)ⁿ⁺¹·2ⁿ, where −(−2)ⁿ would come first, or cancelling brought in the minus.
            let is_bare = place.is_first && c.numer().magnitude().is_one();
            let has_turned = coefficient.is_positive() && size(&base) > 2;
            if base.is_negative() && c.is_negative() && (is_bare || has_turned) {
                let parity = exponent(1, &shift.is_even().into());
                above.push(notation.power(Text::integer(&(-1).into()), parity));
                (c, base) = (-c, -base);
            }
            if let Some((root, degree, power)) = common_root(&base, &c) {
                (c, base) = (c.signum(), BigInt::from(root).into());
                (stride, shift) = (degree, shift * degree + power);
            } else if place.is_alone
                && base.is_integer()
                && base.is_positive()
                && !c.is_integer()
                && base.numer().is_multiple_of(c.denom())
            {
                c = (base.numer() / c.denom() * c.numer()).into();
                shift -= 1;
            }
        }
        let exponent = exponent(stride, &shift);
        match base.numer().is_one() && !place.is_inside {
            true => below.push(notation.power(Text::integer(base.denom()), exponent)),
            false => above.push(notation.power(notation.term(&base, vec![], vec![]), exponent)),
        }
        above.extend(self.after.iter().cloned());
        vec![notation.term(&c, above, below)]
    }

    /// The coefficient and the shift, once `c` holds no power of the base.
    fn cancel(&self, c: &Rational) -> (Rational, BigInt) {
        let (p, q) = (self.base.numer(), self.base.denom());
        if size(&self.base) == 2 && self.period == 1 {
            let turns = p.is_negative() && self.shift.is_odd();
            return (if turns { -c } else { c.clone() }, BigInt::ZERO);
        }
        if size(&self.base) == 2 || size(c) > MAX_BITS || c.is_zero() {
            return (c.clone(), self.shift.clone());
        }
        let ((mut top, mut bottom), mut shift) = (c.clone().into_raw(), self.shift.clone());
        for (up, down, step) in [(p, q, 1), (q, p, -1)] {
            while top.is_multiple_of(up) && bottom.is_multiple_of(down) {
                (top, bottom) = (top / up, bottom / down);
                shift += step * self.period as i64;
            }
        }
        let cancelled = Rational::new(top, bottom);
        let is_near = |s: &i32| {
            self.period == 1 && (-MAX_SHIFT..=MAX_SHIFT).contains(s) && size(&self.base) <= 64
        };
        let unshifted = self
            .shift
            .to_i32()
            .filter(is_near)
            .map(|s| c * self.base.pow(s));
        match unshifted.filter(|unshifted| size(unshifted) < size(&cancelled)) {
            Some(unshifted) => (unshifted, BigInt::ZERO),
            None => (cancelled, shift),
        }
    }
}

/// The r, t and j ≠ 0 with `base` = rᵗ and |`c`| = rʲ, so that 4ⁿ/2 is 2²ⁿ⁻¹.
fn common_root(base: &Rational, c: &Rational) -> Option<(u64, u32, i64)> {
    let base = base.numer().to_u64().filter(|_| base.is_integer())?;
    let (other, sign) = match (c.numer().magnitude().to_u64()?, c.denom().to_u64()?) {
        (top @ 2.., 1) => (top, 1),
        (1, bottom @ 2..) => (bottom, -1),
        _ => return None,
    };
    let exponent = |root: u64, power: u64| Some(power.ilog(root)).filter(|&e| root.pow(e) == power);
    (2..=base.ilog2()).rev().find_map(|degree| {
        let root = num_integer::nth_root(base, degree);
        Some((
            root,
            exponent(root, base)?,
            sign * i64::from(exponent(root, other)?),
        ))
    })
}
