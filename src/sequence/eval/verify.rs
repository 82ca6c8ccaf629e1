//! The second route to an answer, which is taken on request.
//!
//! It reads no value from the route that it checks. It starts again from the source, and where it
//! needs a derived recurrence it first holds that against the source's oracle.

use std::fmt;
use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::evaluator::{Evaluator, Question, Value, naive_cost};
use super::matrix_power::MatrixPower;
use super::modular::ModularEvaluator;
use super::sequence::{Method, Sequence};
use crate::ring::{Residues, Ring};
use crate::runtime::cache::kept;
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::source::{Scope, Source};

/// A plain second route may take this long, however much more time the budget allows.
pub(crate) const AFFORDABLE_SECONDS: f64 = 1.0;
const DP: &str = "the linear DP";

/// A second route that confirmed answers. It displays as a phrase for a person.
///
/// ```
/// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?.with_verification();
/// fibonacci.term(1000)?;
/// assert_eq!(fibonacci.verifications()[0].to_string(), "the linear DP, exactly");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verification {
    route: &'static str,
    ring: &'static str,
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.route, self.ring)
    }
}

/// The routes that have confirmed answers, each once, as a list that grows without a lock. Clones
/// share it.
#[derive(Clone, Default)]
pub(crate) struct Log(Arc<OnceLock<(Verification, Log)>>);

impl Log {
    pub fn entries(&self) -> Vec<Verification> {
        let links = std::iter::successors(self.0.get(), |(_, rest)| rest.0.get());
        links.map(|(entry, _)| entry.clone()).collect()
    }

    /// Notes that `route` confirmed an answer in `ring`.
    pub fn record(&self, route: &'static str, ring: &'static str) {
        let entry = Verification { route, ring };
        let (first, rest) = kept(&self.0, || (entry.clone(), Self::default()));
        if *first != entry {
            rest.record(route, ring);
        }
    }
}

/// What a route expects of each answer, if anything.
pub(super) struct Expectation<T> {
    pub route: &'static str,
    values: Stream<Option<T>>,
}

impl<T: PartialEq + 'static> Expectation<T> {
    pub fn new(route: &'static str, values: Stream<T>) -> Self {
        let values = Box::new(values.map(|value| value.map(Some)));
        Self { route, values }
    }

    /// Holds the next answer against this route.
    pub fn check(&mut self, answer: &T) -> Result<()> {
        match self.values.next().transpose()? {
            Some(expected) if expected.as_ref().is_none_or(|value| value == answer) => Ok(()),
            _ => Err(Error::mismatch(self.route)),
        }
    }
}

/// The `question` as one to a sequence whose oracle owes nothing to a fast route.
pub(super) fn unshifted(sequence: &Sequence, question: &Question) -> (Sequence, Question) {
    match sequence.source.unshifted() {
        Some((source, distance)) => (
            Sequence::new(source, sequence.method),
            question.shifted(&distance),
        ),
        None => (sequence.clone(), question.clone()),
    }
}

/// The oracle's answers, if it is affordable and not the sequence's own method.
pub(super) fn by_oracle<E: Evaluator>(
    evaluator: &E,
    question: &Question,
) -> Result<Option<Expectation<Value<E>>>> {
    by_method(evaluator, question, Method::Dp, DP)
}

/// The answers by the plainest affordable route other than the sequence's own.
pub(super) fn second_route<R: Residues>(
    evaluator: &ModularEvaluator<R>,
    question: &Question,
) -> Result<Expectation<R::Element>> {
    let routes = [
        (Method::Dp, DP),
        (Method::Matrix, "a power of the matrix"),
        (Method::Auto, "the recurrence"),
    ];
    for (method, route) in routes {
        if let Some(expectation) = by_method(evaluator, question, method, route)? {
            return Ok(expectation);
        }
    }
    let mut other = evaluator.on(evaluator.sequence().uncached(Method::Auto));
    let Question::Terms(first, last) = question.clone() else {
        other.other_algorithm = true;
        let route = "a second algorithm on the recurrence";
        return Ok(Expectation::new(route, other.answers(question)?));
    };
    // A range steps from term to term, so a fault anywhere shows at its end.
    let positions = std::iter::successors(Some(first.clone()), |at| Some(at + 1u8));
    let ends = positions.map(move |at| {
        (at == first || at == last)
            .then(|| other.term(&at))
            .transpose()
    });
    Ok(Expectation {
        route: "separate jumps to both ends of the range",
        values: Box::new(ends),
    })
}

fn by_method<E: Evaluator>(
    evaluator: &E,
    question: &Question,
    method: Method,
    route: &'static str,
) -> Result<Option<Expectation<Value<E>>>> {
    let (sequence, modulus) = (evaluator.sequence(), evaluator.modulus());
    if method == sequence.method || !is_affordable(sequence, modulus, question.extent(), method) {
        return Ok(None);
    }
    let other = evaluator.on(sequence.uncached(method));
    if method != Method::Auto
        && question.first().is_negative()
        && !confirm_reversal(&other, question)?
    {
        return Ok(None);
    }
    Ok(Some(Expectation::new(route, other.answers(question)?)))
}

fn is_affordable(
    sequence: &Sequence,
    modulus: Option<&BigUint>,
    extent: &BigUint,
    method: Method,
) -> bool {
    let sequence = &*sequence.truncated(extent);
    let cost = match method {
        Method::Dp => naive_cost(sequence, modulus, extent),
        Method::Matrix => MatrixPower::new(sequence, modulus).and_then(|power| power.cost(extent)),
        _ => Ok(Cost::default()),
    };
    cost.is_ok_and(|cost| cost.seconds <= AFFORDABLE_SECONDS && cost.admit(String::new).is_ok())
}

/// Every route to a negative position works on the reversed generating function. This steps
/// forwards from its terms, and compares with the oracle from position 0 on. It tells whether that
/// was affordable.
fn confirm_reversal(evaluator: &impl Evaluator, question: &Question) -> Result<bool> {
    let (modulus, mut sequence) = (evaluator.modulus(), evaluator.sequence().clone());
    if let Question::Sum(first, _) = question {
        sequence = sequence.prefix_sums(first, modulus)?;
    }
    let scope = Scope::unbounded(modulus);
    let below = 2 * sequence.reversed(modulus)?.1.order() + 1;
    let count = below + sequence.source.workload(scope)?.values as usize;
    if !is_affordable(
        &sequence,
        modulus,
        &(2 * (below + count)).into(),
        Method::Dp,
    ) {
        return Ok(false);
    }
    let expected = sequence.source.naive(scope)?;
    let restarted = evaluator.on(sequence).restarted(&-BigInt::from(below))?;

    let image = |term: BigInt| evaluator.ring().embed(&term);
    let found = restarted.naive(scope)?.skip(below).take(count).map(image);
    match found.eq(expected.take(count).map(image)) {
        true => Ok(true),
        false => Err(Error::mismatch(DP)),
    }
}
