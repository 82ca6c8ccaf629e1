//! The oracle: the equations as written, one index after another, in fractions on num-bigint.

use std::collections::VecDeque;

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};

use super::rule::{Rule, Rules};
use crate::integer::gcd::scalar_gcd;
use crate::integer::rational::Rational;
use crate::poly::evaluate;

/// A value that is neither stated nor determined: that of the rule number `sequence` at `index`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Gap {
    pub index: BigInt,
    pub sequence: usize,
}

/// A term, or the earliest gap that it depends on.
pub(crate) type Value = Result<Rational, Gap>;

/// All sequences at once.
pub(crate) struct Naive {
    rules: Rules,
    /// The index of the next step.
    pub index: BigInt,
    /// The latest values of each sequence, from the newest back.
    latest: Vec<VecDeque<Value>>,
}

impl Naive {
    pub fn new(rules: &Rules) -> Self {
        Self {
            index: rules.earliest(),
            latest: vec![VecDeque::new(); rules.list.len()],
            rules: rules.clone(),
        }
    }

    /// The value of a `sequence`, `back` places before its newest.
    pub fn recent(&self, sequence: usize, back: usize) -> Result<&Rational, Gap> {
        match self.latest[sequence].get(back) {
            Some(value) => value.as_ref().map_err(Gap::clone),
            None => Err(Gap {
                index: &self.index - back - 1u8,
                sequence,
            }),
        }
    }

    /// Takes all sequences one index further.
    pub fn step(&mut self) {
        let mut now: Vec<Value> = Vec::new();
        for rule in &self.rules.list {
            now.push(self.value(rule, &now));
        }
        for ((latest, value), &depth) in self.latest.iter_mut().zip(now).zip(&self.rules.depths) {
            latest.push_front(value);
            latest.truncate(depth);
        }
        self.index += 1u8;
    }

    /// The value of the `rule` that comes after those whose values are known `now`.
    fn value(&self, rule: &Rule, now: &[Value]) -> Value {
        let (n, leading) = (&self.index, evaluate(&rule.leading, &self.index));
        let position = (n - &rule.first).to_usize();
        if let Some(stated) = position.and_then(|at| rule.stated.get(at)) {
            return Ok(stated.clone());
        }
        if *n < rule.first || leading.is_zero() {
            let (index, sequence) = (n.clone(), now.len());
            return Err(Gap { index, sequence });
        }
        let (mut sum, mut gaps) = (Rational::zero(), Vec::new());
        for link in &rule.links {
            let value = match link.lag {
                0 => now[link.sequence].as_ref().map_err(Gap::clone),
                lag => self.recent(link.sequence, lag - 1),
            };
            match (value, evaluate(&link.coefficient, n)) {
                (_, factor) if factor.is_zero() => {}
                (Ok(value), factor) => sum = add(&sum, &scaled(value, &factor, &BigInt::one())),
                (Err(gap), _) => gaps.push(gap),
            }
        }
        let value = || Ok(scaled(&sum, &BigInt::one(), &leading));
        gaps.into_iter().min().map_or_else(value, Err)
    }
}

/// The two without their common factor.
fn cancelled(a: &BigInt, b: &BigInt) -> (BigInt, BigInt) {
    if a.is_one() || b.is_one() {
        return (a.clone(), b.clone());
    }
    let common = scalar_gcd(a, b);
    (a / &common, b / common)
}

/// `value`·`up`/`down`, for coprime `up` and `down`.
fn scaled(value: &Rational, up: &BigInt, down: &BigInt) -> Rational {
    let ((p, down), (q, up)) = (cancelled(value.numer(), down), cancelled(value.denom(), up));
    match down < BigInt::ZERO {
        true => Rational::new_raw(p * -up, q * -down),
        false => Rational::new_raw(p * up, q * down),
    }
}

/// `a` + `b`. Only a factor of both denominators can cancel (Knuth 1969, section 4.5.1), which
/// saves the quadratic gcd of `Rational`'s own sum.
pub(crate) fn add(a: &Rational, b: &Rational) -> Rational {
    if a.is_integer() && b.is_integer() {
        return Rational::from_integer(a.numer() + b.numer());
    }
    let common = scalar_gcd(a.denom(), b.denom());
    let (a_only, b_only) = (a.denom() / &common, b.denom() / &common);
    let (sum, common) = cancelled(&(a.numer() * &b_only + b.numer() * &a_only), &common);
    Rational::new_raw(sum, a_only * b_only * common)
}
