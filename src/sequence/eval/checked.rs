//! No wrong digit: an answer leaves this floor only through its checks.
//!
//! Every exact answer is compared modulo a 62-bit prime with the *witness*: the sequence computed
//! from its source in that field, which shares nothing that the exact route derived. With a
//! [`Log`], answers are verified by a second route as well.

use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};

use super::evaluator::{Evaluator, Question, only};
use super::exact::ExactEvaluator;
use super::modular::ModularEvaluator;
use super::sequence::{Method, Sequence};
use super::verify::{self, Expectation, Log};
use crate::ring::{
    CHECK_PRIMES, Exact, Integers, Reducer, Residues, WITNESS, WordResidues, with_residues,
};
use crate::runtime::cache::kept;
use crate::runtime::error::Result;
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::source::{Definition, Source};

#[derive(Clone)]
pub(crate) struct Checked {
    pub sequence: Sequence,
    /// Set if answers are to be verified.
    pub log: Option<Log>,
    witness: Arc<OnceLock<ModularEvaluator<WordResidues>>>,
}

impl Checked {
    pub fn new(source: Arc<dyn Source>) -> Self {
        Self {
            sequence: Sequence::new(source, Method::Auto),
            log: None,
            witness: Arc::default(),
        }
    }

    /// The exact answers to `question`.
    pub fn exact<R: Exact>(&self, ring: R, question: &Question) -> Result<Stream<R::Element>> {
        let sequence = self.sequence.clone();
        let evaluator = ExactEvaluator { ring, sequence };
        self.check(&evaluator, question, evaluator.answers(question)?)
    }

    pub(super) fn check<R: Exact>(
        &self,
        evaluator: &ExactEvaluator<R>,
        question: &Question,
        answers: Stream<R::Element>,
    ) -> Result<Stream<R::Element>> {
        let modulo = |prime: WordResidues, mut expected: Expectation<u64>| {
            let reducer = Reducer::new(evaluator.ring(), prime);
            move |answer: &R::Element| expected.check(&reducer.residue(answer))
        };
        let witness = || ModularEvaluator::new(WITNESS, self.sequence.uncached(Method::Auto));
        let residues = kept(&self.witness, witness).answers(question)?;
        let residues = Expectation::new("its residue modulo a prime", residues);
        let mut answers = guarded(answers, modulo(WITNESS, residues));
        let Some(log) = &self.log else {
            return Ok(answers);
        };
        let (sequence, question) = &verify::unshifted(&self.sequence, question);
        if let Some(expected) = verify::by_oracle(&evaluator.on(sequence.clone()), question)? {
            return Ok(verified(answers, expected, log, "exactly"));
        }
        let mut routes = Vec::new();
        for prime in CHECK_PRIMES[1..].iter().copied().map(WordResidues::new) {
            let expected =
                verify::second_route(&ModularEvaluator::new(prime, sequence.clone()), question)?;
            routes.push(expected.route);
            answers = guarded(answers, modulo(prime, expected));
        }
        let log = log.clone();
        Ok(guarded(answers, move |_| {
            let ring = "modulo two more primes of 62 bits";
            routes.drain(..).for_each(|route| log.record(route, ring));
            Ok(())
        }))
    }

    /// This sequence modulo `modulus` ≥ 1.
    pub fn modulo(&self, modulus: &BigUint) -> Arc<dyn ModularAnswers> {
        let (sequence, log) = (self.sequence.clone(), self.log.clone());
        with_residues!(modulus, |ring| Arc::new((
            ModularEvaluator::new(ring, sequence),
            log
        )))
    }
}

/// A sequence modulo m, in whichever ring of residues.
pub(crate) trait ModularAnswers: Send + Sync {
    fn one(&self, question: &Question) -> Result<BigUint>;
    fn many(&self, question: &Question) -> Result<Stream<BigUint>>;
}

impl<R: Residues> ModularAnswers for (ModularEvaluator<R>, Option<Log>) {
    fn one(&self, question: &Question) -> Result<BigUint> {
        match (self, question) {
            // Batches of terms are frequent, and a stream would be a fifth of their time.
            ((evaluator, None), Question::Term(position)) => {
                Ok(evaluator.ring().lift(&evaluator.term(position)?))
            }
            _ => only(self.many(question)?),
        }
    }

    fn many(&self, question: &Question) -> Result<Stream<BigUint>> {
        let (evaluator, log) = self;
        let mut answers = evaluator.answers(question)?;
        if let Some(log) = log {
            let (sequence, question) = verify::unshifted(evaluator.sequence(), question);
            let expected = verify::second_route(&evaluator.on(sequence), &question)?;
            answers = verified(answers, expected, log, "with the same modulus");
        }
        let ring = evaluator.ring().clone();
        Ok(Box::new(
            answers.map(move |residue| Ok(ring.lift(&residue?))),
        ))
    }
}

/// `count` terms from `first` on, exactly or modulo `modulus`: the start of a shifted sequence.
pub(crate) fn far_terms(
    definition: &Arc<Definition>,
    first: &BigInt,
    count: usize,
    modulus: Option<&BigUint>,
) -> Result<Vec<BigInt>> {
    let whole = Checked::new(Arc::new(Arc::clone(definition)));
    let question = Question::Terms(first.clone(), first + count);
    match modulus {
        None => whole.exact(Integers, &question)?.take(count).collect(),
        Some(modulus) => {
            let residues = whole.modulo(modulus).many(&question)?.take(count);
            residues.map(|residue| residue.map(BigInt::from)).collect()
        }
    }
}

fn verified<T: PartialEq + 'static>(
    answers: Stream<T>,
    mut expected: Expectation<T>,
    log: &Log,
    ring: &'static str,
) -> Stream<T> {
    let log = log.clone();
    guarded(answers, move |answer| {
        expected.check(answer)?;
        log.record(expected.route, ring);
        Ok(())
    })
}

/// The `answers` that pass `check`, and its error for the others.
fn guarded<T: 'static>(
    answers: Stream<T>,
    mut check: impl FnMut(&T) -> Result<()> + Send + Sync + 'static,
) -> Stream<T> {
    Box::new(answers.map(move |answer| answer.and_then(|answer| check(&answer).map(|()| answer))))
}
