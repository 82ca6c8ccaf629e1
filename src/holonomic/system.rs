//! Equations as one first-order system, whose state is the latest values of all their sequences.
//!
//! The oracle goes as far as any value is stated. From there on one [`Step`] serves all indices,
//! but for the few at which a leading coefficient is 0. A term that such an index leaves open is
//! set to 0, and [`System::first_gap`] finds the terms that depend on it.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};

use super::chain::{Chain, Entry, Run, Step};
use super::linear_factors::roots_from;
use super::naive::{self, Gap, Naive};
use super::rule::{Link, Rule, Rules};
use crate::integer::gcd::scalar_gcd;
use crate::integer::norms::float;
use crate::integer::rational::Rational;
use crate::poly::gcd::gcd;
use crate::poly::{add_assign, evaluate, mul, trimmed};
use crate::ring::{Integers, cost};
use crate::runtime::cost::{Cost, HEAP_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::fuel::Fuel;
use crate::runtime::{format, sort};
use crate::sequence::api::range::Indexed;
use crate::sequence::eval::evaluator::Question;
use crate::sequence::eval::sequence::Method;

/// The fixed budget for following a gap through the equations.
const GAP_SECONDS: f64 = 2e8 * HEAP_OP;

/// A sequence whose recurrence has polynomial coefficients.
#[derive(Clone, Debug)]
pub(crate) struct System {
    /// The user's index of position 0.
    pub offset: BigInt,
    pub rules: Rules,
    /// Where the newest value of each sequence stands in the state. The target's is at 0.
    slots: Vec<usize>,
    /// The terms before the first step, and the state after them, each with the gap that it needs.
    head: (Vec<Rational>, Vec<Option<Gap>>),
    start: (Vec<Rational>, Vec<Option<Gap>>),
    /// The step to the index n, in n.
    pub step: Step,
    /// The later indices at which a leading coefficient is 0, rising, with their own steps.
    singular: Vec<(BigInt, Step)>,
}

impl Indexed for System {
    fn offset(&self) -> &BigInt {
        &self.offset
    }

    fn position(&self, index: &BigInt) -> Result<BigInt> {
        if *index < self.offset {
            let (index, offset) = (format::integer(index), format::integer(&self.offset));
            return Err(Error::bad_input(format!(
                "index {index} is below the first index, {offset}; with coefficients that depend on n, a sequence only runs forwards"
            )));
        }
        Ok(index - &self.offset)
    }
}

impl System {
    pub fn new(rules: Vec<Rule>, target: usize) -> Result<Self> {
        let rules = Rules::new(rules, target)?;
        let (target, mut slots) = (rules.target, vec![0; rules.list.len()]);
        let sequences = || std::iter::once(target).chain((0..slots.len()).filter(|&i| i != target));
        let sequences: Vec<usize> = sequences().collect();
        let stepped_from = rules.list.iter().map(Rule::applies_from).max();
        let stepped_from = stepped_from.unwrap_or_default();
        let (mut oracle, mut head, mut start) = (Naive::new(&rules), Vec::new(), Vec::new());
        let known = |value: Result<&Rational, Gap>| match value {
            Ok(value) => (value.clone(), None),
            Err(gap) => (Rational::zero(), Some(gap)),
        };
        let mut fuel = Fuel::new("stepping to the last stated value", 0.0);
        while oracle.index < stepped_from {
            let left = float(&(&stepped_from - &oracle.index));
            let values = sequences.iter().flat_map(|&i| oracle.recent(i, 0));
            let bits = values
                .map(|x| x.numer().bits() + x.denom().bits())
                .sum::<u64>();
            let step = cost::on_integers(bits as f64, 64.0, 8.0 * slots.len() as f64, 0.0);
            Cost::time(left * step.seconds).admit(|| "stepping to the last stated value".into())?;
            fuel.charge(step.seconds)?;
            oracle.step();
            if oracle.index > rules.list[target].first {
                head.push(known(oracle.recent(target, 0)));
            }
        }
        for sequence in sequences {
            slots[sequence] = start.len();
            let depth = rules.depths[sequence];
            start.extend((0..depth).map(|back| known(oracle.recent(sequence, back))));
        }
        let mut singular = Vec::new();
        for rule in &rules.list {
            for n in roots_from(&rule.leading, &stepped_from)? {
                singular.push((n.clone(), step(&rules, &slots, Some(&n))?));
            }
        }
        sort::by(&mut singular, |a, b| a.0.cmp(&b.0));
        singular.dedup_by(|later, first| later.0 == first.0);
        Ok(Self {
            offset: rules.list[target].first.clone(),
            step: step(&rules, &slots, None)?,
            head: head.into_iter().unzip(),
            start: start.into_iter().unzip(),
            rules,
            slots,
            singular,
        })
    }

    /// The n of the equations at position 0.
    pub fn origin(&self) -> &BigInt {
        &self.rules.list[self.rules.target].first
    }

    /// The terms that come before the first step. Those that are not determined are 0.
    pub fn head(&self) -> &[Rational] {
        &self.head.0
    }

    /// The oracle's terms from position 0 on. Those that are not determined are 0.
    pub fn naive(&self) -> impl Iterator<Item = Rational> + use<> {
        let (mut oracle, target) = (Naive::new(&self.rules), self.rules.target);
        let origin = self.origin().clone();
        std::iter::repeat_with(move || {
            oracle.step();
            while oracle.index <= origin {
                oracle.step();
            }
            oracle.recent(target, 0).cloned().unwrap_or_default()
        })
    }

    /// The steps that give the terms after the head from position `first` to `last`, each as the
    /// entry 0 of the state.
    pub fn runs(&self, first: &BigInt, last: &BigInt) -> Vec<Run> {
        let mut next = self.origin() + first.max(&self.head().len().into());
        let (end, mut runs) = (self.origin() + last + 1u8, Vec::new());
        while next < end {
            let (step, until) = match self.singular_from(&next).filter(|s| s.0 < end) {
                Some((n, step)) if *n == next => (step.clone(), n + 1u8),
                stop => (
                    self.step.shifted(&next),
                    stop.map_or(&end, |s| &s.0).clone(),
                ),
            };
            let count = (&until - next).into_parts().1;
            runs.push(Run { step, count });
            next = until;
        }
        runs
    }

    /// The first singular index from `n` on, with its step.
    fn singular_from(&self, n: &BigInt) -> Option<&(BigInt, Step)> {
        let before = self.singular.partition_point(|(index, _)| index < n);
        self.singular.get(before)
    }

    /// The step to `position` + k, if it serves for all k ≥ 0. The position is past the head.
    pub fn regular_step(&self, position: &BigInt) -> Option<Step> {
        let n = self.origin() + position;
        self.singular_from(&n)
            .is_none()
            .then(|| self.step.shifted(&n))
    }

    /// The state whose entry 0 is the term at `position`, or the last of the head if that is later.
    pub fn state(&self, position: &BigInt) -> Chain {
        chain(&self.start.0, self.runs(&BigInt::ZERO, position), 0)
    }

    /// The term or the sum in `question`, or the error of a gap. Of a range, it is the first term.
    pub fn chain(&self, question: &Question) -> Result<Chain> {
        let first = question.first();
        let Question::Sum(_, last) = question else {
            self.require(first, first)?;
            return Ok(match first.to_usize().and_then(|at| self.head().get(at)) {
                Some(term) => chain(std::slice::from_ref(term), Vec::new(), 0),
                None => self.state(first),
            });
        };
        self.require(first, last)?;
        let in_head = |position: &BigInt| position.to_usize().unwrap_or(usize::MAX);
        let terms = self.head().iter().take(in_head(&(last + 1u8)));
        let sum = (terms.skip(in_head(first))).fold(Rational::zero(), |a, b| naive::add(&a, b));
        let (counted, mut runs) = (self.runs(first, last), Vec::new());
        if counted.is_empty() {
            return Ok(chain(&[sum], runs, 0));
        }
        for (part, counts) in [
            (self.runs(&BigInt::ZERO, &(first - 1u8)), false),
            (counted, true),
        ] {
            runs.extend(part.into_iter().map(|run| Run {
                step: run.step.with_sum(counts),
                count: run.count,
            }));
        }
        let start = [&self.start.0[..], &[sum]].concat();
        Ok(chain(&start, runs, self.step.size))
    }

    /// Fails unless the terms from position `first` to `last` are all determined.
    pub fn require(&self, first: &BigInt, last: &BigInt) -> Result<()> {
        self.first_gap(first, last)?
            .map_or(Ok(()), |gap| Err(gap.1))
    }

    /// The first position from `first` to `last` whose term is not determined, and the reason.
    pub fn first_gap(&self, first: &BigInt, last: &BigInt) -> Result<Option<(BigInt, Error)>> {
        let mut in_head = (self.head.1.iter().enumerate())
            .filter_map(|(at, gap)| gap.as_ref().map(|gap| (BigInt::from(at), gap.clone())));
        let found = match in_head.find(|(at, _)| first <= at && at <= last) {
            None => self.later_gap(&(self.origin() + first), &(self.origin() + last))?,
            found => found,
        };
        Ok(found.map(|(position, gap)| (position, self.explain(&gap))))
    }

    /// [`System::first_gap`] after the head, for n from `first` to `last`.
    ///
    /// Between two roots of coefficients, gaps spread by a fixed rule, and so come to repeat. The
    /// period is found as Brent (1980) does, and its multiples are skipped.
    fn later_gap(&self, first: &BigInt, last: &BigInt) -> Result<Option<(BigInt, Gap)>> {
        let mut gaps = self.start.1.clone();
        let mut n = self.origin() + self.head().len();
        if gaps.iter().all(Option::is_none) && self.singular.iter().all(|(n, _)| n > last) {
            return Ok(None);
        }
        let mut roots: Vec<BigInt> = self.singular.iter().map(|s| s.0.clone()).collect();
        for link in self.rules.list.iter().flat_map(|rule| &rule.links) {
            roots.extend(roots_from(&link.coefficient, &n)?);
        }
        // A cycle says nothing about the range unless it lies in it.
        roots.extend([first - 1u8, last.clone()]);
        let mut fuel = Fuel::new("finding the terms that a gap leaves open", GAP_SECONDS);
        let (mut saved, mut since, mut patience) = (gaps.clone(), 0u64, 1);
        while n <= *last {
            fuel.spend(4.0 * (gaps.len() + self.step.entries.len()) as f64 * HEAP_OP)?;
            gaps = self.spread(&gaps, &n);
            if let Some(gap) = gaps[0].clone().filter(|_| n >= *first) {
                return Ok(Some((n - self.origin(), gap)));
            }
            let stop = roots.iter().filter(|&root| *root >= n).min();
            let ahead = stop.map_or(BigInt::ZERO, |stop| stop - &n);
            since += 1;
            if ahead.is_zero() || since == patience {
                patience = if ahead.is_zero() { 1 } else { 2 * patience };
                (saved, since) = (gaps.clone(), 0);
            } else if gaps == saved {
                n += (ahead - 1u8) / since * since;
            }
            n += 1u8;
        }
        Ok(None)
    }

    /// The gaps of the state after the step to `n`.
    fn spread(&self, gaps: &[Option<Gap>], n: &BigInt) -> Vec<Option<Gap>> {
        let (mut now, mut next) = (Vec::<Option<Gap>>::new(), gaps.to_vec());
        next.rotate_right(1);
        for (sequence, rule) in self.rules.list.iter().enumerate() {
            let is_used = |link: &&Link| !evaluate(&link.coefficient, n).is_zero();
            let inherited = rule
                .links
                .iter()
                .filter(is_used)
                .flat_map(|link| match link.lag {
                    0 => &now[link.sequence],
                    lag => &gaps[self.slots[link.sequence] + lag - 1],
                });
            let index = n.clone();
            let gap = match evaluate(&rule.leading, n).is_zero() {
                true => Some(Gap { index, sequence }),
                false => inherited.min().cloned(),
            };
            if self.rules.depths[sequence] > 0 {
                next[self.slots[sequence]] = gap.clone();
            }
            now.push(gap);
        }
        next
    }

    fn explain(&self, gap: &Gap) -> Error {
        let Rule { name, first, .. } = &self.rules.list[gap.sequence];
        let index = format::integer(&(&gap.index - self.origin() + &self.offset));
        if name.is_empty() {
            return Error::no_answer(format!(
                "a sum or product has no value from index {index} on; start it where nothing in it divides by zero"
            ));
        }
        if gap.index < *first {
            return Error::bad_input(format!(
                "the equation needs {name}({index}), which has no value; state more initial values"
            ));
        }
        Error::no_answer(format!(
            "the equation does not determine {name}({index}), whose coefficient is 0; state the values up to {name}({index})"
        ))
    }
}

/// Whether `method` is the oracle. Those that need constant coefficients are bad input.
pub(crate) fn is_naive(method: Method) -> Result<bool> {
    match method {
        Method::Auto | Method::Dp => Ok(method == Method::Dp),
        _ => Err(Error::bad_input(
            "this method needs constant coefficients; where they depend on n, the methods are auto and dp",
        )),
    }
}

/// The chain that starts from fractions.
fn chain(start: &[Rational], runs: Vec<Run>, output: usize) -> Chain {
    let lcm = |a: BigInt, b: &BigInt| b / scalar_gcd(&a, b) * a;
    let divisor = start.iter().map(Rational::denom).fold(BigInt::one(), lcm);
    let scaled = |value: &Rational| &divisor / value.denom() * value.numer();
    Chain {
        start: start.iter().map(scaled).collect(),
        divisor,
        runs,
        output,
    }
}

/// A new value in terms of the old state: a polynomial for some of its entries, over a denominator.
#[derive(Clone)]
struct Combination(BTreeMap<usize, Vec<BigInt>>, Vec<BigInt>);

impl Combination {
    fn unit(column: Option<usize>) -> Self {
        let one = vec![BigInt::one()];
        Self(
            column.map(|at| (at, one.clone())).into_iter().collect(),
            one,
        )
    }

    /// Adds `factor`·`other`.
    fn add(&mut self, factor: &[BigInt], other: &Self) -> Result<()> {
        let [_, own_only, other_only] = gcd(&self.1, &other.1)?;
        if other_only != [BigInt::one()] {
            for polynomial in self.0.values_mut().chain([&mut self.1]) {
                *polynomial = mul(&Integers, polynomial, &other_only)?;
            }
        }
        let factor = mul(&Integers, factor, &own_only)?;
        for (&column, polynomial) in &other.0 {
            let mut sum = self.0.remove(&column).unwrap_or_default();
            add_assign(&Integers, &mut sum, &mul(&Integers, polynomial, &factor)?);
            let sum = Some(trimmed(&Integers, sum)).filter(|sum| !sum.is_empty());
            self.0.extend(sum.map(|sum| (column, sum)));
        }
        Ok(())
    }

    /// Divides by `divisor`, and cancels what all polynomials have in common.
    fn divide(&mut self, divisor: &[BigInt]) -> Result<()> {
        self.1 = mul(&Integers, &self.1, divisor)?;
        let mut common = self.1.clone();
        for polynomial in self.0.values() {
            [common, _, _] = gcd(&common, polynomial)?;
        }
        if common != [BigInt::one()] {
            for polynomial in self.0.values_mut().chain([&mut self.1]) {
                [_, *polynomial, _] = gcd(polynomial, &common)?;
            }
        }
        Ok(())
    }
}

/// The step for all indices, or the constant one `at` an index.
fn step(rules: &Rules, slots: &[usize], at: Option<&BigInt>) -> Result<Step> {
    let taken = |polynomial: &[BigInt]| match at {
        Some(n) => trimmed(&Integers, vec![evaluate(polynomial, n)]),
        None => polynomial.to_vec(),
    };
    let (mut rows, mut common) = (Vec::<Combination>::new(), Combination::unit(None));
    for (rule, &depth) in rules.list.iter().zip(&rules.depths) {
        let (mut row, leading) = (Combination::unit(None), taken(&rule.leading));
        if !leading.is_empty() {
            for link in &rule.links {
                let value = match link.lag {
                    0 => &rows[link.sequence],
                    lag => &Combination::unit(Some(slots[link.sequence] + lag - 1)),
                };
                row.add(&taken(&link.coefficient), value)?;
            }
            row.divide(&leading)?;
        }
        if depth > 0 {
            common.add(&[], &row)?;
        }
        rows.push(row);
    }
    let (Combination(_, denominator), mut entries) = (common, Vec::new());
    for ((row, &slot), &depth) in rows.iter().zip(slots).zip(&rules.depths) {
        // The common denominator is a multiple of the row's, whose cofactor is therefore ±1.
        let ([_, factor, sign], mut whole) = (gcd(&denominator, &row.1)?, Combination::unit(None));
        if depth > 0 {
            let numerators = Combination(row.0.clone(), vec![BigInt::one()]);
            whole.add(&mul(&Integers, &factor, &sign)?, &numerators)?;
        }
        let newest = whole.0.into_iter().map(|(column, p)| (slot, column, p));
        let older = (slot + 1..slot + depth).map(|row| (row, row - 1, denominator.clone()));
        entries.extend(newest.chain(older).map(|(row, column, polynomial)| Entry {
            row,
            column,
            polynomial,
        }));
    }
    sort::by_key(&mut entries, |entry| entry.row);
    Ok(Step {
        size: rules.depths.iter().sum(),
        entries,
        denominator,
    })
}
