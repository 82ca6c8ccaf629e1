//! Exact terms, ranges and sums. Each is checked modulo a prime before it is returned.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::exact::Plan;
use super::exact::steps::{self, FractionStepper, State};
use super::naive;
use super::system::{System, is_naive};
use super::witness::{self, Witness};
use crate::integer::euclidean::{Euclidean, Parts};
use crate::integer::norms::float;
use crate::integer::rational::{Fraction, Rational};
use crate::ring::{CHECK_PRIMES, Decimals};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::progress::{self, Ticker};
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::eval::evaluator::{Question, only};
use crate::sequence::eval::sequence::Method;
use crate::sequence::eval::verify::{AFFORDABLE_SECONDS, Log};

const DP: &str = "the linear DP";

/// A sequence, with the way in which its answers are to be found.
#[derive(Clone)]
pub(crate) struct Checked {
    pub system: Arc<System>,
    pub method: Method,
    /// Set if answers are to be verified.
    pub log: Option<Log>,
}

impl Checked {
    /// The answer to a `question` that is no range.
    pub fn value(&self, question: &Question) -> Result<Fraction> {
        only(self.answers(question)?)
    }

    /// The exact answers to `question`. A range ends with the error of its first gap.
    pub fn answers(&self, question: &Question) -> Result<Stream<Fraction>> {
        let parts = self.parts(Decimals, question)?;
        Ok(Box::new(parts.map(|parts| parts.map(Fraction::from_parts))))
    }

    /// The same in the radix of a `ring`, in which a range takes its steps.
    pub fn parts<R: Euclidean>(&self, ring: R, question: &Question) -> Result<Stream<Parts<R>>> {
        let by_oracle = is_naive(self.method)?;
        let plan = self.plan(question)?;
        let cost = self.first_cost(&plan, by_oracle)?;
        plan.admit(cost)?;
        let mut checks = Checks::new(ring, self, question)?;
        let (mut question, mut gap) = (question.clone(), None);
        if let Question::Terms(first, last) = &mut question {
            gap = self.system.first_gap(first, last)?;
            *last = gap.as_ref().map_or(last.clone(), |gap| &gap.0 - 1u8);
        }
        progress::track(cost.seconds, || {
            let answers = match &question {
                _ if by_oracle => self.naive(ring, &question, cost.seconds),
                Question::Terms(first, last) => self.range(ring, &plan, first, last)?,
                _ => Box::new(std::iter::once(converted(ring, plan.value()?.into_parts()))),
            };
            let mut checked = answers.map(move |answer| checks.check(answer?));
            let first = checked.next().transpose()?.map(Ok);
            let all = first.into_iter().chain(checked);
            Ok(Box::new(all.chain(gap.map(|gap| Err(gap.1)))) as Stream<Parts<R>>)
        })
    }

    /// The cost of all answers to `question`.
    pub fn cost(&self, question: &Question) -> Result<Cost> {
        let mut cost = self.first_cost(&self.plan(question)?, is_naive(self.method)?)?;
        if let Question::Terms(first, last) = question {
            let at_end = Plan::new(self.system.state(last), true)?.oracle_cost()?;
            let share = float(&(last - first)) / float(&(last + 1u8));
            cost.bytes = cost.bytes.max(at_end.bytes);
            cost.seconds += at_end.seconds * share * (2.0 - share);
        }
        Ok(cost)
    }

    /// The way to the first answer.
    fn plan(&self, question: &Question) -> Result<Plan> {
        let Question::Terms(first, _) = question else {
            return Plan::new(self.system.chain(question)?, false);
        };
        self.system.require(first, first)?;
        Plan::new(self.system.state(first), true)
    }

    /// The cost of the first answer, with its checks.
    fn first_cost(&self, plan: &Plan, by_oracle: bool) -> Result<Cost> {
        let witnesses = if self.log.is_some() {
            CHECK_PRIMES.len()
        } else {
            1
        };
        let steps = witnesses as f64 * float(&plan.chain.count());
        let check = Cost::time(witness::seconds(&self.system.rules, steps));
        Ok(match by_oracle {
            true => plan.oracle_cost()? + check,
            false if plan.is_zero() => plan.cost,
            false => plan.cost + check,
        })
    }

    /// The terms from `first` to `last`, by steps from the state of a `plan`.
    fn range<R: Euclidean>(
        &self,
        ring: R,
        plan: &Plan,
        first: &BigInt,
        last: &BigInt,
    ) -> Result<Stream<Parts<R>>> {
        let in_head = |position: &BigInt| position.to_usize().unwrap_or(usize::MAX);
        let head = self.system.head().iter().take(in_head(&(last + 1u8)));
        let mut known = Vec::from_iter(head.skip(in_head(first)).map(|x| embedded(ring, x)));
        let entry = |entry| converted(ring, Arc::unwrap_or_clone(entry)).map(Arc::new);
        let state: State<R> = plan
            .state()?
            .into_iter()
            .map(entry)
            .collect::<Result<_>>()?;
        known.extend(known.is_empty().then(|| (*state[0]).clone()));
        let mut stepper = FractionStepper::new(ring, state, self.system.runs(&(first + 1u8), last));
        let (system, mut admitted) = (Arc::clone(&self.system), 0.0);
        let mut next = move || {
            progress::checkpoint()?;
            let bits = stepper.state[0].each_ref().map(|x| ring.bits(x) as f64);
            if bits[0] + bits[1] > admitted {
                admitted = 1.25 * (bits[0] + bits[1]);
                steps::cost(&system.step, bits).admit(|| "the next term of the range".into())?;
            }
            Ok(stepper.step()?.then(|| (*stepper.state[0]).clone()))
        };
        let later = std::iter::from_fn(move || next().transpose());
        Ok(Box::new(known.into_iter().map(Ok).chain(later)))
    }

    /// The oracle's answers, of which the first takes about `seconds`.
    fn naive<R: Euclidean>(&self, ring: R, question: &Question, seconds: f64) -> Stream<Parts<R>> {
        let count = |count: BigInt| count.to_usize().unwrap_or(usize::MAX);
        let (first, is_sum) = (question.first(), matches!(question, Question::Sum(..)));
        let (Question::Term(last) | Question::Terms(_, last) | Question::Sum(_, last)) = question;
        let mut ticker = Ticker::new(seconds / float(if is_sum { last } else { first }).max(1.0));
        let (mut skipped, terms) = (count(first.clone()), self.system.naive());
        let terms = terms.take(count(last + 1u8)).filter_map(move |term| {
            let term = ticker.tick().map(|()| term);
            let is_wanted = skipped == 0 || term.is_err();
            skipped = skipped.saturating_sub(1);
            is_wanted.then_some(term)
        });
        if !is_sum {
            return Box::new(terms.map(move |term| Ok(embedded(ring, &term?))));
        }
        Box::new(std::iter::once_with(move || {
            let add = |sum, term: Result<Rational>| Ok::<_, Error>(naive::add(&sum, &term?));
            Ok(embedded(ring, &{ terms }.try_fold(Rational::zero(), add)?))
        }))
    }
}

fn embedded<R: Euclidean>(ring: R, value: &Rational) -> Parts<R> {
    [value.numer(), value.denom()].map(|part| ring.embed(part))
}

fn converted<R: Euclidean>(ring: R, [p, q]: Parts<Decimals>) -> Result<Parts<R>> {
    Ok([ring.of_decimal(p)?, ring.of_decimal(q)?])
}

/// What each answer to a question is held against, in order.
pub(super) struct Checks<R: Euclidean> {
    /// The question of the next answer.
    question: Question,
    witnesses: Vec<Witness<R>>,
    oracle: Option<Stream<Parts<R>>>,
    log: Option<Log>,
}

impl<R: Euclidean> Checks<R> {
    pub fn new(ring: R, checked: &Checked, question: &Question) -> Result<Self> {
        let mut oracle = None;
        if checked.log.is_some() && !is_naive(checked.method)? {
            let extent = BigInt::from(question.extent().clone());
            let cost = Plan::new(checked.system.state(&extent), true)?.oracle_cost()?;
            if cost.seconds <= AFFORDABLE_SECONDS && cost.admit(String::new).is_ok() {
                oracle = Some(checked.naive(ring, question, 0.0));
            }
        }
        let count = if checked.log.is_some() && oracle.is_none() {
            CHECK_PRIMES.len()
        } else {
            1
        };
        let witness = |&prime| Witness::new(&ring, &checked.system.rules, prime);
        Ok(Self {
            question: question.clone(),
            witnesses: CHECK_PRIMES[..count].iter().map(witness).collect(),
            oracle,
            log: checked.log.clone(),
        })
    }

    /// The next `answer`, if it passes.
    pub fn check(&mut self, answer: Parts<R>) -> Result<Parts<R>> {
        for witness in &mut self.witnesses {
            if !witness.confirms(&self.question, &answer)? {
                return Err(Error::mismatch("its residue modulo a prime"));
            }
        }
        let mut ring = "modulo two more primes of 62 bits";
        if let Some(oracle) = &mut self.oracle {
            if oracle.next().transpose()?.as_ref() != Some(&answer) {
                return Err(Error::mismatch(DP));
            }
            ring = "exactly";
        }
        self.log.iter().for_each(|log| log.record(DP, ring));
        self.question = Question::Term(self.question.first() + 1u8);
        Ok(answer)
    }
}
