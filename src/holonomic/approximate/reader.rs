//! The digits and the decimal places of a term, a sum, or the terms of a range.
//!
//! They are read from the exact value if that is cheap, and else from a ball, whose precision rises
//! until only one answer is left. A ball cannot tell an integer from a fraction, so for digits it
//! needs equations that never divide, or a value whose prime powers are known.

use std::f64::consts::LOG10_2;
use std::fmt;
use std::sync::{Arc, Mutex};

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use super::enclosure::{self, Enclosure};
use crate::holonomic::chain::{Chain, Run};
use crate::holonomic::checked::Checked;
use crate::holonomic::exact::prime_powers::PrimePowers;
use crate::holonomic::exact::size::Size;
use crate::holonomic::modular::Reduced;
use crate::holonomic::system::is_naive;
use crate::integer::norms::float;
use crate::integer::rational::{Fraction, Places};
use crate::rational::no_digits;
use crate::ring::{Ball, Balls, Decimal};
use crate::runtime::error::{Error, Result};
use crate::runtime::progress;
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::analysis::digits::proof::{
    CHEAP_SECONDS, HIGHER_PRECISION, PREFERRED_SECONDS,
};
use crate::sequence::analysis::digits::suffix::Suffixes;
use crate::sequence::analysis::digits::{DigitSource, Prefix};
use crate::sequence::api::modular::ModularSequence;
use crate::sequence::eval::evaluator::Question;

/// Higher precisions may take this much longer than the first.
const PATIENCE_SECONDS: f64 = 5.0;
/// The digits that a ball has beyond those that are asked for.
const GUARD_DIGITS: usize = 30;
/// A longer range is priced as if it had this many terms.
const LOOKAHEAD: u32 = 1 << 24;

/// The rest of a range, and the last answer from it, with its position.
struct Cursor<T>(Option<(Stream<T>, BigInt, T)>);

impl<T> Cursor<T> {
    /// The answer at `position`. The range is opened there unless steps can lead to it.
    fn at(&mut self, position: &BigInt, open: impl FnOnce() -> Result<Stream<T>>) -> Result<&T> {
        let behind = self.0.take().filter(|cursor| cursor.1 <= *position);
        let next =
            |rest: &mut Stream<T>| rest.next().ok_or_else(|| Error::mismatch("the question"))?;
        let (mut rest, mut at, mut answer) = match behind {
            Some(cursor) => cursor,
            None => {
                let mut rest = open()?;
                let first = next(&mut rest)?;
                (rest, position.clone(), first)
            }
        };
        while at < *position {
            answer = next(&mut rest)?;
            at += 1u8;
        }
        Ok(&self.0.insert((rest, at, answer)).2)
    }
}

/// What answers a question, and keeps its work for the next term.
pub struct Reader {
    checked: Checked,
    /// The last position, if the terms of a range will be asked for.
    last: Option<BigInt>,
    /// Decided at the first question.
    prefers_exact: Option<bool>,
    exact: Cursor<Fraction>,
    /// With the number of digits that they are taken to.
    residues: (usize, Cursor<BigUint>),
    /// The state at a position, and a second one that verifies it.
    enclosures: [Option<(BigInt, Enclosure)>; 2],
}

/// How an answer is read.
struct Reading<'a, T> {
    /// The significant digits of an integer, or else the decimal places.
    digits: usize,
    is_of_integer: bool,
    of_ball: &'a dyn Fn(&Ball) -> Option<T>,
    of_exact: &'a dyn Fn(&Fraction) -> Result<T>,
}

impl Reader {
    pub fn new(checked: &Checked, last: Option<BigInt>) -> Self {
        Self {
            checked: checked.clone(),
            last,
            prefers_exact: None,
            exact: Cursor(None),
            residues: (0, Cursor(None)),
            enclosures: [None, None],
        }
    }

    /// The term or the sum in `question`, to some decimal `places`.
    pub fn places(&mut self, question: &Question, places: Places) -> Result<String> {
        let reading = Reading {
            digits: places.0,
            is_of_integer: false,
            of_ball: &|ball| places.of_ball(ball),
            of_exact: &|value| places.of_quotient(value.numerator(), value.denominator()),
        };
        self.read(question, &reading)
    }

    fn leading(&mut self, question: &Question, count: usize) -> Result<(bool, Prefix)> {
        let reading = Reading {
            digits: count,
            is_of_integer: true,
            of_ball: &|ball| Prefix::of_ball(ball, count),
            of_exact: &|value| integer(value)?.leading(count),
        };
        self.read(question, &reading)
    }

    fn trailing(&mut self, question: &Question, count: usize) -> Result<String> {
        if self.prefers_exact(question, count, true)? {
            return integer(self.exact(question)?)?.trailing(count);
        }
        let (negative, prefix) = self.leading(question, 0)?;
        if prefix.length <= count.into() {
            return Ok(self.leading(question, count)?.1.digits);
        }
        if self.residues.0 != count {
            self.residues = (count, Cursor(None));
        }
        let (suffixes, rest) = (Suffixes::new(count)?, self.rest(question));
        let open = || {
            let reduced = Reduced::new(self.checked.clone(), suffixes.modulus.clone().into())?;
            match rest {
                Question::Terms(..) => reduced.many(&rest),
                _ => Ok(Box::new(std::iter::once(reduced.one(&rest))) as Stream<_>),
            }
        };
        suffixes.of(self.residues.1.at(question.first(), open)?, negative)
    }

    /// `question`, or the range from it on.
    fn rest(&self, question: &Question) -> Question {
        match self.last.as_ref().filter(|&last| last > question.first()) {
            Some(last) => Question::Terms(question.first().clone(), last.clone()),
            None => question.clone(),
        }
    }

    fn exact(&mut self, question: &Question) -> Result<&Fraction> {
        let rest = self.rest(question);
        (self.exact).at(question.first(), || self.checked.answers(&rest))
    }

    fn prefers_exact(&mut self, question: &Question, digits: usize, whole: bool) -> Result<bool> {
        if let Some(known) = self.prefers_exact {
            return Ok(known);
        }
        let (system, mut rest) = (&self.checked.system, self.rest(question));
        let (mut chain, mut terms) = (system.chain(question)?, 1.0);
        if let Question::Terms(first, last) = &mut rest {
            *last = (&*first + LOOKAHEAD).min(last.clone());
            (chain, terms) = (system.state(last), float(&(&*last - &*first)) + 1.0);
        }
        let digits = precision(&chain, digits, whole);
        let size = system.step.size as f64;
        let each = (size * size + 20.0) * Balls::new(digits).product_seconds();
        let mut balls = enclosure::cost(&chain.runs, digits).seconds + terms * each;
        if whole && divides(&chain) {
            let powers = PrimePowers::of(&chain)?;
            balls += powers.map_or(f64::INFINITY, |powers| terms * powers.sieve_cost().seconds);
        }
        let exact = self.checked.cost(&rest)?;
        let enough = match self.checked.log {
            Some(_) => PREFERRED_SECONDS,
            None => CHEAP_SECONDS,
        };
        let is_cheap = exact.seconds <= balls.max(enough) && exact.fits();
        let is_forced = is_naive(self.checked.method)? || balls.is_infinite();
        Ok(*self.prefers_exact.insert(is_cheap || is_forced))
    }

    fn read<T: PartialEq>(&mut self, question: &Question, reading: &Reading<'_, T>) -> Result<T> {
        let whole = reading.is_of_integer;
        if self.prefers_exact(question, reading.digits, whole)? {
            return (reading.of_exact)(self.exact(question)?);
        }
        let chain = self.checked.system.chain(question)?;
        let mut digits = match &self.enclosures[0] {
            Some((_, known)) => known.digits,
            None => precision(&chain, reading.digits, whole),
        };
        if whole && !is_integer(&chain)? {
            return (reading.of_exact)(&self.checked.value(question)?);
        }
        let mut patience = None;
        loop {
            if let Some(answer) = (reading.of_ball)(&self.ball(0, question, &chain, digits)?) {
                if let Some(log) = self.checked.log.clone() {
                    let second = self.ball(1, question, &chain, 2 * digits)?;
                    if (reading.of_ball)(&second).is_some_and(|other| other != answer) {
                        return Err(Error::mismatch(HIGHER_PRECISION));
                    }
                    log.record(HIGHER_PRECISION, "in intervals");
                }
                return Ok(answer);
            }
            let patience = *patience.get_or_insert_with(|| {
                4.0 * enclosure::cost(&chain.runs, digits).seconds + PATIENCE_SECONDS
            });
            digits = precision(&chain, reading.digits, whole).max(digits.saturating_mul(2));
            let next = enclosure::cost(&chain.runs, digits)
                .seconds
                .max(CHEAP_SECONDS);
            if chain.runs.is_empty() || next >= self.checked.cost(question)?.seconds.min(patience) {
                return (reading.of_exact)(&self.checked.value(question)?);
            }
        }
    }

    /// The value of `question`, whose `chain` is given, from the enclosure number `which`.
    fn ball(
        &mut self,
        which: usize,
        question: &Question,
        chain: &Chain,
        digits: usize,
    ) -> Result<Ball> {
        let (system, position) = (&self.checked.system, question.first());
        let state = match self.enclosures[which].take() {
            Some((at, known))
                if known.digits == digits
                    && at <= *position
                    && at >= system.head().len().into() =>
            {
                known.after(&system.runs(&(at + 1u8), position))?
            }
            _ => Enclosure::new(chain, digits)?,
        };
        self.enclosures[which]
            .insert((position.clone(), state))
            .1
            .value()
    }
}

/// The precision for so many `digits` of a `whole` number, or else for so many decimal places.
fn precision(chain: &Chain, digits: usize, whole: bool) -> usize {
    let length = (Size::of(chain).magnitude() * LOG10_2).max(0.0) * 1.01;
    let digits = match whole {
        true => (digits as f64).min(length + GUARD_DIGITS as f64),
        false => digits as f64 + length,
    };
    (digits.min(f64::from(u32::MAX) * 1e6) as usize) + GUARD_DIGITS
}

/// Whether `chain` has any denominator.
fn divides(chain: &Chain) -> bool {
    let is_unit = |run: &Run| matches!(&run.step.denominator[..], [c] if c.magnitude().is_one());
    !chain.divisor.is_one() || !chain.runs.iter().all(is_unit)
}

/// Whether the value of `chain` is proven to be an integer. It fails if it is proven not to be one.
fn is_integer(chain: &Chain) -> Result<bool> {
    if !divides(chain) {
        return Ok(true);
    }
    let Some(powers) = PrimePowers::of(chain)? else {
        return Ok(false);
    };
    let cost = powers.sieve_cost();
    cost.admit(|| "the proof that the value is an integer".into())?;
    match progress::track(cost.seconds, || powers.is_integer())? {
        Some(false) => Err(no_digits()),
        proof => Ok(proof.is_some()),
    }
}

fn integer(value: &Fraction) -> Result<&Decimal> {
    let whole = Some(value.numerator()).filter(|_| value.is_integer());
    whole.ok_or_else(no_digits)
}

/// A term or a sum, with the reader that it shares with the rest of its range.
pub struct SharedReader(pub Question, pub Checked, pub Arc<Mutex<Reader>>);

impl SharedReader {
    /// A reader that is busy is not waited for.
    fn ask<T>(&self, ask: impl FnOnce(&mut Reader) -> T) -> T {
        match self.2.try_lock() {
            Ok(mut reader) => ask(&mut reader),
            Err(_) => ask(&mut Reader::new(&self.1, None)),
        }
    }
}

impl fmt::Debug for SharedReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of a holonomic sequence", self.0)
    }
}

impl DigitSource for SharedReader {
    fn leading(&self, count: usize) -> Result<(bool, Prefix)> {
        self.ask(|reader| reader.leading(&self.0, count))
    }

    fn trailing(&self, count: usize) -> Result<String> {
        self.ask(|reader| reader.trailing(&self.0, count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Holonomic;
    use crate::holonomic::tests::{random_rules, sequence};
    use crate::ring::tests::assert_withheld;

    /// The places, the first and the last digits of some terms and a sum, by balls or exactly.
    fn answers(sequence: &Holonomic, count: usize, by_balls: bool) -> Vec<String> {
        let reader = |last| Reader {
            prefers_exact: Some(!by_balls),
            ..Reader::new(&sequence.0, last)
        };
        let terms = (990..1000).map(|at| Question::Term(at.into())).collect();
        let sum = vec![Question::Sum(400.into(), 999.into())];
        let mut all = Vec::new();
        for (mut reader, questions) in [(reader(Some(999.into())), terms), (reader(None), sum)] {
            for question in questions {
                all.push(format!("{:?}", reader.leading(&question, count)));
                all.push(format!("{:?}", reader.trailing(&question, count)));
                all.push(format!("{:?}", reader.places(&question, Places(count))));
            }
        }
        all
    }

    #[test]
    fn balls_give_the_digits_and_places_of_the_exact_values() {
        let mut rng = fastrand::Rng::with_seed(1);
        let catalan = Holonomic::new([[1, 1], [2, -4]], [1]);
        let ties = Holonomic::new([[1, 1], [1, 1]], [(1, 8)]);
        // A constant, beside a solution that grows as 3ⁿ.
        let faint = Holonomic::new([[0, 1], [0, -4], [0, 3]], [(1, 3), (1, 3)]);
        let mut all = Vec::from_iter([catalan, ties, faint].map(Result::unwrap));
        all.resize_with(7, || {
            let mut rules = random_rules(&mut rng, 1);
            (rules.iter_mut()).for_each(|rule| rule.leading = vec![1.into()]);
            let stated = rules.iter_mut().flat_map(|rule| &mut rule.stated);
            stated.for_each(|value| *value = value.round());
            sequence(&rules)
        });
        for (sequence, count) in all.iter().zip([30, 2, 5].into_iter().cycle()) {
            assert_eq!(
                answers(sequence, count, true),
                answers(sequence, count, false)
            );
        }
    }

    #[test]
    fn digits_that_a_second_ball_denies_are_withheld() {
        let factorials = Holonomic::new([[1, 0], [0, -1]], [1]).unwrap();
        let mut reader = Reader {
            prefers_exact: Some(false),
            ..Reader::new(&factorials.with_verification().0, None)
        };
        assert!(reader.leading(&Question::Term(500.into()), 5).is_ok());
        // The second state now claims a position that it has not reached.
        reader.enclosures[1].as_mut().unwrap().0 += 1;
        assert_withheld(reader.leading(&Question::Term(502.into()), 5));
    }
}
