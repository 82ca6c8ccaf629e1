//! No wrong digit: the check that every exact answer passes, and the second route on request.

use std::fmt;
use std::sync::PoisonError;

use num_bigint::{BigInt, BigUint};

use super::engine::{Engine, Question};
use super::exact_engine::ExactEngine;
use super::modular_engine::ModularEngine;
use super::stream::Stream;
use super::transfer::Transfer;
use super::{Method, Recurrence};
use crate::ring::{CHECK_PRIMES, Exact, Reducer, Residues, WITNESS, WordResidues};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};

/// A second route may take this long.
const AFFORDABLE_SECONDS: f64 = 4.0;

/// Tells whether the next answer is right.
type Check<T> = Box<dyn FnMut(&T) -> Result<()> + Send + Sync>;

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

impl Recurrence {
    /// The same sequence, with each term and sum also computed by an independent route. A
    /// mismatch is an [`ErrorKind::CheckFailed`](crate::ErrorKind).
    ///
    /// The route is the linear DP where that takes seconds, exactly or modulo primes; else the
    /// matrix; else a second algorithm on the recurrence. This comes on top of the check modulo a
    /// 62-bit prime that every exact answer passes anyway.
    ///
    /// ```
    /// let wins = grab7::Game::default().wins(grab7::Player::B)?.with_verification();
    /// assert_eq!(wins.term_mod(10u64.pow(18), 1_000_000_007)?, 643_362_874u32.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn with_verification(mut self) -> Self {
        self.verified = Some(Default::default());
        self
    }

    /// The routes that have confirmed answers since [`Recurrence::with_verification`], on this
    /// value and on those made from it, each once. Constant time.
    ///
    /// ```
    /// let powers = grab7::Recurrence::new([2], [1])?.with_verification();
    /// assert!(powers.verifications().is_empty());
    /// powers.term(10)?;
    /// assert_eq!(powers.verifications().len(), 1);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn verifications(&self) -> Vec<Verification> {
        let log = self
            .verified
            .as_ref()
            .map(|log| log.lock().unwrap_or_else(PoisonError::into_inner));
        log.map(|log| log.clone()).unwrap_or_default()
    }

    /// Notes that `route` confirmed an answer in `ring`.
    pub(super) fn record(&self, route: &'static str, ring: &'static str) {
        let Some(log) = &self.verified else { return };
        let (mut log, entry) = (
            log.lock().unwrap_or_else(PoisonError::into_inner),
            Verification { route, ring },
        );
        if !log.contains(&entry) {
            log.push(entry);
        }
    }

    /// The sequence as given, modulo the witness prime. It shares nothing that was derived here.
    fn witness(&self) -> &ModularEngine<WordResidues> {
        self.shared
            .witness
            .get_or_init(|| Box::new(ModularEngine::new(WITNESS, self.afresh(Method::Auto))))
    }
}

/// The exact answers to `question`, each checked before it is given.
pub(super) fn exact<R: Exact>(
    engine: &ExactEngine<R>,
    question: &Question,
) -> Result<Stream<R::Element>> {
    let answers = engine.answers(question)?;
    exact_against(engine, question, answers)
}

fn exact_against<R: Exact>(
    engine: &ExactEngine<R>,
    question: &Question,
    answers: Stream<R::Element>,
) -> Result<Stream<R::Element>> {
    let sequence = engine.sequence();
    let modulo = |prime: WordResidues| {
        let reducer = Reducer::new(engine.ring(), prime);
        move |answer: &R::Element| reducer.residue(answer)
    };
    let residues = sequence.witness().answers(question)?;
    let mut checks = vec![agreement(
        residues,
        modulo(WITNESS),
        "its residue modulo a prime",
    )];
    if sequence.verified.is_some() {
        let oracle = engine.on(sequence.afresh(Method::Dp));
        if sequence.method != Method::Dp && is_affordable(engine, question, Method::Dp) {
            let check = agreement(oracle.answers(question)?, Clone::clone, DP);
            checks.push(recorded(check, sequence, DP, "exactly"));
        } else {
            for prime in CHECK_PRIMES[1..].iter().copied().map(WordResidues::new) {
                let engine = ModularEngine::new(prime, sequence.clone());
                checks.push(second_route(
                    &engine,
                    question,
                    modulo(prime),
                    "modulo two more primes of 62 bits",
                )?);
            }
        }
    }
    Ok(guarded(answers, checks))
}

/// The residues that answer `question`, verified if the sequence asks for that.
pub(super) fn modular<R: Residues>(
    engine: &ModularEngine<R>,
    question: &Question,
) -> Result<Stream<R::Element>> {
    let answers = engine.answers(question)?;
    if engine.sequence().verified.is_none() {
        return Ok(answers);
    }
    Ok(guarded(
        answers,
        vec![second_route(
            engine,
            question,
            Clone::clone,
            "with the same modulus",
        )?],
    ))
}

const DP: &str = "the linear DP";

/// A check by the plainest affordable route other than the sequence's own.
fn second_route<R: Residues, T: 'static>(
    engine: &ModularEngine<R>,
    question: &Question,
    residue: impl Fn(&T) -> R::Element + Send + Sync + 'static,
    ring: &'static str,
) -> Result<Check<T>> {
    let sequence = engine.sequence();
    let routes = [
        (Method::Dp, DP),
        (Method::Matrix, "a power of the matrix"),
        (Method::Auto, "the recurrence"),
    ];
    let usable = |&(method, _): &(Method, &str)| {
        method != sequence.method && is_affordable(engine, question, method)
    };
    if let Some((method, route)) = routes.into_iter().find(usable) {
        let expected = engine.on(sequence.afresh(method)).answers(question)?;
        return Ok(recorded(
            agreement(expected, residue, route),
            sequence,
            route,
            ring,
        ));
    }
    let other = engine.on(sequence.afresh(Method::Auto));
    let Question::Terms(first, last) = question.clone() else {
        let route = "a second algorithm on the recurrence";
        return Ok(recorded(
            agreement(other.contrary().answers(question)?, residue, route),
            sequence,
            route,
            ring,
        ));
    };
    // A range steps from term to term, so a fault anywhere shows at its end.
    let route = "separate jumps to both ends of the range";
    let mut position: BigInt = &first - 1;
    let check = move |answer: &T| {
        position += 1;
        let is_end = position == first || position == last;
        if is_end && other.term(&position)? != residue(answer) {
            Err(Error::mismatch(route))
        } else {
            Ok(())
        }
    };
    Ok(recorded(Box::new(check), sequence, route, ring))
}

fn is_affordable(engine: &impl Engine, question: &Question, method: Method) -> bool {
    let extent: &BigUint = question.extent();
    let engine = engine.on(engine.sequence().up_to(extent).into_owned());
    let cost = match method {
        Method::Dp => engine.walk_cost(extent),
        Method::Matrix => Transfer::new(&engine).and_then(|transfer| transfer.cost(extent)),
        _ => Ok(Cost::default()),
    };
    cost.is_ok_and(|cost| cost.seconds <= AFFORDABLE_SECONDS && cost.admit(String::new).is_ok())
}

/// The check that the image of each answer is the next of `expected`.
fn agreement<T, U: PartialEq + 'static>(
    mut expected: Stream<U>,
    image: impl Fn(&T) -> U + Send + Sync + 'static,
    route: &'static str,
) -> Check<T> {
    Box::new(move |answer| {
        let agrees = expected.next().transpose()? == Some(image(answer));
        if agrees {
            Ok(())
        } else {
            Err(Error::mismatch(route))
        }
    })
}

fn recorded<T: 'static>(
    mut check: Check<T>,
    sequence: &Recurrence,
    route: &'static str,
    ring: &'static str,
) -> Check<T> {
    let sequence = sequence.clone();
    Box::new(move |answer| check(answer).map(|()| sequence.record(route, ring)))
}

fn guarded<T: 'static>(answers: Stream<T>, mut checks: Vec<Check<T>>) -> Stream<T> {
    Box::new(answers.map(move |answer| {
        let answer = answer?;
        checks.iter_mut().try_for_each(|check| check(&answer))?;
        Ok(answer)
    }))
}

/// The one answer of a stream.
pub(super) fn only<T>(mut answers: Stream<T>) -> Result<T> {
    answers
        .next()
        .unwrap_or_else(|| Err(Error::mismatch("the question")))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::ErrorKind;
    use crate::integer::primes::is_prime;
    use crate::ring::{Decimals, Semiring};
    use crate::sequence::definition::{Definition, Fraction};
    use crate::sequence::source::{Scope, Source, Walk};

    fn fibonacci() -> Recurrence {
        Recurrence::new([1, 1], [0, 1]).unwrap()
    }

    #[test]
    fn the_moduli_are_prime() {
        assert!(CHECK_PRIMES.iter().all(|&prime| is_prime(&prime.into())));
    }

    #[test]
    fn one_wrong_digit_is_caught() {
        let (engine, question) = (
            ExactEngine::new(Decimals, fibonacci()),
            Question::Term(100_000.into()),
        );
        for (fault, passes) in [
            (BigInt::ZERO, true),
            (1.into(), false),
            (BigInt::from(10).pow(12_345), false),
        ] {
            let mut answer = engine.term(&100_000.into()).unwrap();
            Decimals.add_assign(&mut answer, &fault.into());
            let mut checked =
                exact_against(&engine, &question, Box::new([Ok(answer)].into_iter())).unwrap();
            let kind = checked.next().unwrap().err().map(|error| error.kind());
            assert_eq!(kind, (!passes).then_some(ErrorKind::CheckFailed));
        }
    }

    #[test]
    fn a_wrong_reduction_is_caught_because_the_residue_comes_from_the_input() {
        let sequence = fibonacci();
        let [numerator, denominator] =
            [vec![0, 1], vec![1, -1, -2]].map(|a| a.into_iter().map(BigInt::from).collect());
        sequence
            .shared
            .shortest
            .set(Fraction {
                numerator,
                denominator,
            })
            .unwrap();
        let kinds = [
            sequence.term(100_000).err(),
            sequence.term_bigint(100_000).err(),
            sequence
                .terms(100_000..=100_001)
                .unwrap()
                .next()
                .unwrap()
                .err(),
        ];
        assert_eq!(
            kinds.map(|error| error.map(|error| error.kind())),
            [Some(ErrorKind::CheckFailed); 3]
        );
    }

    /// A source whose oracle disagrees with its recurrence.
    #[derive(Debug)]
    struct Inconsistent;

    impl Source for Inconsistent {
        fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
            fibonacci().source().definition(scope)
        }

        fn walk(&self, _scope: Scope<'_>) -> Result<Walk> {
            Ok(Box::new(std::iter::repeat(BigInt::ZERO)))
        }
    }

    #[test]
    fn verification_fails_on_a_mismatch() {
        let sequence = Recurrence::from_source(Inconsistent);
        assert!(sequence.term(50).is_ok());
        let sequence = sequence.with_verification();
        assert_eq!(
            sequence.term(50).unwrap_err().kind(),
            ErrorKind::CheckFailed
        );
        assert_eq!(
            sequence.term_mod(50, 1000).unwrap_err().kind(),
            ErrorKind::CheckFailed
        );
        assert!(sequence.verifications().is_empty());
    }

    #[test]
    fn verification_takes_the_plainest_affordable_route() {
        let routes = |sequence: Recurrence, ask: fn(&Recurrence)| {
            let sequence = sequence.with_verification();
            ask(&sequence);
            sequence
                .verifications()
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join("; ")
        };
        let far: fn(&Recurrence) = |sequence| _ = sequence.term_mod(1u64 << 60, 1000).unwrap();
        let far_range: fn(&Recurrence) = |sequence| {
            sequence
                .modulo(1000)
                .unwrap()
                .terms(1u64 << 60..=(1 << 60) + 5)
                .unwrap()
                .for_each(|term| _ = term.unwrap());
        };
        let long = Recurrence::new(vec![1; 2001], vec![1; 2001]).unwrap();
        assert!(
            routes(fibonacci(), |sequence| _ = sequence.term(600_000).unwrap())
                .starts_with("the linear DP, modulo")
        );
        assert!(routes(fibonacci(), far).starts_with("a power of the matrix"));
        assert!(routes(fibonacci().with_method(Method::Matrix), far).starts_with("the recurrence"));
        assert!(routes(long.clone(), far).starts_with("a second algorithm"));
        assert!(routes(long, far_range).starts_with("separate jumps"));
    }
}
