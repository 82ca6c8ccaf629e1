//! A sequence of fractions as integers over a scale, and the sequences that are derived from it:
//! its reversal, its sums, and those with less to cancel.
//!
//! Everything here is asked by position.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::coefficients::Coefficients;
use super::unscaled::Unscaled;
use crate::integer::norms::{float, log2};
use crate::integer::rational::{Rational, Scale};
use crate::poly;
use crate::poly::roots::term_size::CRUDE_BITS;
use crate::ring::{CHECK_PRIMES, Integers, cost};
use crate::runtime::cache::{kept, once};
use crate::runtime::error::{Error, Result};
use crate::runtime::fuel::Fuel;
use crate::runtime::{budget, format};
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::analysis::digits::subsequence::{ratio_order, sections};
use crate::sequence::eval::checked::Checked;
use crate::sequence::eval::evaluator::Question;
use crate::sequence::generating_function::GeneratingFunction;
use crate::sequence::source::{PrefixSums, Scope};
use crate::sequence::{Method, Recurrence};

/// The estimated time for finding subsequences, if the terms are out of reach without them.
const RESCUE_SECONDS: f64 = 2.0;
/// The most time for finding them, however long the range that they would speed up.
const MAX_SECONDS: f64 = 20.0;
/// The long products that cancelling a long common factor takes.
const CANCELLING_PRODUCTS: f64 = 30.0;

#[derive(Clone)]
pub(super) struct Scaled {
    pub integers: Recurrence,
    pub scale: Scale,
    known: Arc<Known>,
}

/// Caches that clones share, one for each method of the same name.
#[derive(Default)]
struct Known {
    least: OnceLock<(Scaled, u64)>,
    reversed: OnceLock<Scaled>,
    sums: OnceLock<Scaled>,
    witness: OnceLock<(u64, Unscaled)>,
}

/// A term that is added to an answer, or subtracted.
pub(super) struct Summand {
    pub sequence: Scaled,
    pub position: BigUint,
    pub is_negated: bool,
}

impl Scaled {
    pub fn new(integers: Recurrence, scale: Scale) -> Self {
        let known = Arc::default();
        Self {
            integers,
            scale,
            known,
        }
    }

    pub fn checked(&self) -> &Checked {
        self.integers.checked()
    }

    /// About the bits of the scale at `position`.
    pub fn scale_bits(&self, position: &BigUint) -> f64 {
        match self.scale.ratio.is_one() {
            true => log2(&self.scale.divisor),
            false => log2(&self.scale.divisor) + log2(&self.scale.ratio) * float(position),
        }
    }

    pub fn unscaled(&self, modulus: &BigUint) -> Option<Unscaled> {
        Unscaled::new(self.checked(), &self.scale, modulus)
    }

    /// A prime that is a unit in the scale, and the sequence modulo it, straight from the source.
    pub fn witness(&self) -> Result<&(u64, Unscaled)> {
        once(&self.known.witness, || {
            let plain = Checked::new(Arc::clone(&self.checked().sequence.source));
            let modulo = |prime: u64| {
                let unscaled = Unscaled::new(&plain, &self.scale, &prime.into());
                Some((prime, unscaled?)).filter(|_| !(&self.scale.divisor % prime).is_zero())
            };
            let none = || Error::limit("the denominators hold every prime of the self-check");
            CHECK_PRIMES.into_iter().find_map(modulo).ok_or_else(none)
        })
    }

    /// The sequence `series` over `scale`, but over its least scale; and its [`Coefficients::stride`].
    fn rescaled(&self, series: &GeneratingFunction, scale: &Scale) -> Result<(Self, u64)> {
        let denominator = Scale::of_ratio(scale.ratio.clone()).fractions(&series.denominator)?;
        self.with_series(scale.fractions(&series.numerator)?, denominator)
    }

    fn with_series(&self, top: Vec<Rational>, bottom: Vec<Rational>) -> Result<(Self, u64)> {
        let source = Coefficients::new(top, false, bottom)?;
        let (scale, stride) = (source.scale.clone(), source.stride);
        Ok((
            Self::new(
                Recurrence::from_checked(self.checked().sibling(source)),
                scale,
            ),
            stride,
        ))
    }

    /// The same sequence over the least scale of its minimal recurrence, and its stride.
    /// Each prime of that scale is in
    /// the denominator of some term.
    pub fn least(&self) -> Result<&(Self, u64)> {
        once(&self.known.least, || {
            self.rescaled(self.checked().sequence.minimal()?, &self.scale)
        })
    }

    /// The sums of the first n terms, over the same scale.
    pub fn sums(&self) -> &Self {
        kept(&self.known.sums, || {
            let terms = Arc::clone(&self.checked().sequence.source);
            let sums = self
                .checked()
                .sibling(PrefixSums(terms, self.scale.ratio.clone()));
            Self::new(Recurrence::from_checked(sums), self.scale.clone())
        })
    }

    /// The terms at positions −1, −2, …, whose generating function is −F(1/x)/x.
    pub fn reversed(&self) -> Result<&Self> {
        once(&self.known.reversed, || {
            let (minimal, Scale { divisor, ratio }) =
                (self.checked().sequence.minimal()?, &self.scale);
            if minimal.preperiod() > 0 {
                return Err(Error::no_answer(format!(
                    "there is no term below index {}: the shortest recurrence ends in the \
                     coefficient 0, so it does not run backwards",
                    format::integer(self.integers.offset())
                )));
            }
            // a(−1 − k) = b(−1 − k)·ratioᵏ⁺¹/divisor.
            let monic = minimal.characteristic(&Integers);
            let (last, sign) = (monic[0].abs(), monic[0].signum());
            let over =
                |first: BigInt, values: &[BigInt], denominator: BigInt| -> Result<Vec<Rational>> {
                    let values = Vec::from_iter(values.iter().map(|c| Rational::from(c * &first)));
                    let values = Scale::of_ratio(ratio.clone()).integers(&values, None)?;
                    let fraction = |c| Rational::new_raw(c, denominator.clone());
                    Ok(values.into_iter().map(fraction).collect())
                };
            let top = over(-&sign * ratio, &minimal.state(&Integers), &last * divisor)?;
            let mut bottom = over(sign, &monic, last)?;
            bottom[0] = Rational::one();
            Ok(self.with_series(top, bottom)?.0)
        })
    }

    /// A term or a sum as up to two that add up to it, and have no negative position.
    pub fn parts(&self, question: &Question) -> Result<Vec<(&Self, Question)>> {
        let mirrored = |position: &BigInt| -1 - position;
        Ok(match question {
            Question::Sum(first, last) if last < first => vec![],
            _ if !question.first().is_negative() => vec![(self, question.clone())],
            Question::Sum(first, last) if last.is_negative() => {
                vec![(
                    self.reversed()?,
                    Question::Sum(mirrored(last), mirrored(first)),
                )]
            }
            Question::Sum(first, last) => vec![
                (
                    self.reversed()?,
                    Question::Sum(BigInt::ZERO, mirrored(first)),
                ),
                (self, Question::Sum(BigInt::ZERO, last.clone())),
            ],
            _ => vec![(self.reversed()?, Question::Term(mirrored(question.first())))],
        })
    }

    /// The terms that add up to a term or a sum: up to two.
    pub fn summands(&self, question: &Question) -> Result<Vec<Summand>> {
        let mut summands = Vec::new();
        let mut add = |sequence: &Self, position: BigInt, is_negated| {
            let (sequence, position) = (sequence.clone(), position.into_parts().1);
            summands.push(Summand {
                sequence,
                position,
                is_negated,
            });
        };
        for (part, question) in self.parts(question)? {
            let Question::Sum(first, last) = question else {
                add(part, question.first().clone(), false);
                continue;
            };
            add(part.sums(), last + 1, false);
            if !first.is_zero() {
                add(part.sums(), first, true);
            }
        }
        Ok(summands)
    }

    /// The answers for the positions from `first` to `last`. `forwards` gives those of a range
    /// without negative positions, and negative ones come from the reversal, in batches of at most
    /// `batch_size`, each of which is held and then read backwards.
    pub fn range<T: Send + Sync + 'static>(
        &self,
        question: &Question,
        mut batch_size: usize,
        forwards: impl Fn(&Self, &BigUint, &BigUint) -> Result<Stream<T>> + Send + Sync + 'static,
    ) -> Result<Stream<T>> {
        let (mut next, last) = (question.first().clone(), question.last().clone());
        if !next.is_negative() {
            return forwards(self, next.magnitude(), last.magnitude());
        }
        let own = self.clone();
        let mut batch = move || -> Result<Stream<T>> {
            if !next.is_negative() {
                return forwards(&own, next.magnitude(), last.magnitude());
            }
            loop {
                let count = (last.clone().min((-1).into()) - &next + 1u8).to_usize();
                let (count, far) = (
                    count.unwrap_or(batch_size).min(batch_size),
                    next.magnitude() - 1u8,
                );
                let answers = forwards(own.reversed()?, &(&far + 1u8 - count), &far);
                match answers.and_then(|answers| answers.take(count).collect::<Result<Vec<T>>>()) {
                    Ok(answers) => {
                        next += count;
                        return Ok(Box::new(answers.into_iter().rev().map(Ok)));
                    }
                    // The answers before the one that fails are still due.
                    Err(_) if count > 1 => batch_size = count / 2,
                    Err(error) => return Err(error),
                }
            }
        };
        let mut answers = batch()?;
        Ok(Box::new(std::iter::from_fn(move || {
            loop {
                match answers.next().ok_or_else(&mut batch) {
                    Ok(answer) => return Some(answer),
                    Err(Ok(more)) => answers = more,
                    Err(Err(error)) => return Some(Err(error)),
                }
            }
        })))
    }

    /// [`Scaled::least`] for the terms up to `last`, if the scale is long enough to repay it.
    pub fn least_up_to(&self, last: &BigUint) -> Result<Option<(Self, u64)>> {
        let sequence = &self.checked().sequence;
        let is_short = self.scale_bits(last) - log2(&self.scale.divisor) <= CRUDE_BITS;
        if sequence.method != Method::Auto || is_short {
            return Ok(None);
        }
        let least = budget::within(f64::INFINITY, || match sequence.truncated(last) {
            Cow::Borrowed(_) => self.least().cloned().map(Some),
            // Below the order, stepping costs less than finding the minimal recurrence.
            Cow::Owned(early) if float(last) <= early.source.workload(Scope::default())?.values => {
                Ok(None)
            }
            Cow::Owned(early) => self.rescaled(early.minimal()?, &self.scale).map(Some),
        });
        Ok(least?.flatten())
    }

    /// Subsequences over smaller scales, each with its first position, if there are any.
    /// Interleaved, they give the terms from `first` to `last`, with a shorter factor to cancel.
    pub fn split(&self, first: &BigUint, last: &BigUint) -> Result<Option<Vec<(Self, BigUint)>>> {
        let Some((least, stride)) = self.least_up_to(last)? else {
            return Ok(None);
        };
        if let Some(sections) = least.sections(stride, first, last)? {
            return Ok(Some(sections));
        }
        Ok((least.scale.ratio < self.scale.ratio).then(|| vec![(least, first.clone())]))
    }

    /// [`Scaled::split`] into subsequences, for a sequence by its minimal recurrence. A stride
    /// helps if it divides all lags, makes the slopes whole, or lets two roots cancel.
    fn sections(
        &self,
        stride: u64,
        first: &BigUint,
        last: &BigUint,
    ) -> Result<Option<Vec<(Self, BigUint)>>> {
        if self.scale.ratio.is_one() {
            return Ok(None);
        }
        let series = self.checked().sequence.as_given()?;
        let (bits, count) = (self.scale_bits(last), last - first + 1u8);
        let order = series.degree() as f64;
        let cancelling = if stride > 1 {
            CANCELLING_PRODUCTS * float(&count)
        } else {
            0.0
        };
        let plain = cost::on_integers(bits, bits, order + cancelling, 4.0 * order);
        let seconds = if plain.fits() {
            plain.seconds
        } else {
            RESCUE_SECONDS
        };
        let fuel = &mut Fuel::new("finding the denominators", seconds.min(MAX_SECONDS));
        let common = series.stride(&Integers);
        let stride = match usize::try_from(stride) {
            _ if common > 1 => Some(common),
            Ok(1) => ratio_order(&poly::reversed(&series.denominator), fuel)?,
            stride => stride.ok(),
        };
        let Some(stride) = stride else {
            return Ok(None);
        };
        let count = count.to_usize().unwrap_or(stride).min(stride);
        let class = |j: usize| ((first + j) % stride).to_usize().unwrap_or(0);
        if !cost::on_integers(0.0, 0.0, 0.0, 50.0 * count as f64).fits() {
            return Ok(None);
        }
        let classes = Vec::from_iter((0..count).map(class));
        let every = |&class: &usize| series.multisection(&Integers, &class.into()).0;
        let found = match common > 1 {
            true => Some(classes.iter().map(every).collect()),
            false => sections(series, stride, &classes, fuel)?,
        };
        let section = |(j, series): (usize, GeneratingFunction)| {
            let scale = self.scale.section(stride, classes[j])?;
            Ok((
                self.rescaled(&series.in_lowest_terms()?, &scale)?.0,
                (first + j) / stride,
            ))
        };
        found
            .map(|all| all.into_iter().enumerate().map(section).collect())
            .transpose()
    }

    /// The term at `position` as a term of the subsequence with the smallest scale.
    pub fn simplest(&self, position: &BigUint) -> Result<(Self, BigUint)> {
        match self
            .split(position, position)?
            .and_then(|mut one| one.pop())
        {
            Some((simpler, position)) => simpler.simplest(&position),
            None => Ok((self.clone(), position.clone())),
        }
    }

    /// The same for a term or a sum without negative positions.
    pub fn simplified(&self, question: &Question) -> Result<(Self, Question)> {
        if let Question::Term(position) = question {
            let (simplest, position) = self.simplest(position.magnitude())?;
            return Ok((simplest, Question::Term(position.into())));
        }
        let least = self.least_up_to(question.extent())?;
        Ok((
            least.map_or_else(|| self.clone(), |(least, _)| least),
            question.clone(),
        ))
    }
}
