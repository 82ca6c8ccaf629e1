//! Decimal places of terms, sums and ranges: from the exact value where that is cheap, and else
//! from a ball around it.
//!
//! A range steps exactly while its denominators are short, and then in balls. A term whose ball
//! cannot be rounded is proven on its own.

use std::f64::consts::LOG2_10;

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, One};

use super::scaled::{Scaled, Summand};
use crate::integer::norms::log2;
use crate::integer::rational::{Denominator, Fraction, Places};
use crate::ring::Decimals;
use crate::ring::{Ball, Decimal};
use crate::runtime::error::Result;
use crate::runtime::{budget, limits};
use crate::sequence::Method;
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::analysis::digits::proof::{Proof, SECOND_PROOFS, exact_preferred_up_to};
use crate::sequence::analysis::digits::scaled_term::ScaledTerm;
use crate::sequence::eval::evaluator::Question;

/// Up to this length of the denominator, an exact step is faster than one in balls.
const SHORT_BITS: f64 = 8000.0;
/// Up to this length, an exact step is faster than a proof.
const LONG_BITS: f64 = 1e6;
/// Steps widen a ball, and this many digits are there to be lost.
const GUARD_DIGITS: f64 = 120.0;
/// If a ball cannot be rounded though it is this many digits narrower than the last place, it lies
/// on a tie, and needs no fresh start.
const SPARE_DIGITS: f64 = 12.0;

type Balls = Box<dyn Iterator<Item = Ball> + Send + Sync>;

impl Scaled {
    /// A term or a sum.
    pub fn places(&self, question: &Question, places: Places) -> Result<String> {
        Ok(places.text(&self.rounded(question, places)?))
    }

    /// The integer nearest to 10^`places` times a term or a sum.
    fn rounded(&self, question: &Question, places: Places) -> Result<Decimal> {
        let summands = self.summands(question)?;
        let exact = || {
            let (numerator, denominator) = self.quotient(question)?;
            self.check(question, &numerator, &denominator.value)?;
            places.rounded(&numerator, &denominator.value)
        };
        let shortcut = |seconds| {
            budget::within(seconds, || {
                for Summand {
                    sequence, position, ..
                } in &summands
                {
                    Denominator::admit(&sequence.scale.powers(position))?;
                }
                exact()
            })
        };
        let is_near = |summand: &Summand| summand.position < summand.sequence.stepped();
        let preferred = match exact_preferred_up_to(self.checked()) {
            Some(seconds) if !summands.iter().all(is_near) => shortcut(seconds)?,
            _ => Some(exact()?),
        };
        if let Some(rounded) = preferred {
            return Ok(rounded);
        }
        let mut proof = Proof::new(terms(&summands, false)?, &shortcut);
        let rounded = proof.rounded(places)?;
        // The exact value has been verified on its way.
        if let Some(log) = self.checked().log.as_ref().filter(|_| !proof.was_exact) {
            let (residue, terms) = (self.witness_residue(question)?, terms(&summands, true)?);
            let agrees = |second: &mut Proof<'_>| Ok(second.rounded(places)? == rounded);
            proof.verify(residue, &terms, &SECOND_PROOFS, log, &agrees)?;
        }
        Ok(rounded)
    }

    /// Below this position, exact steps cost less than finding the recurrence that a ball needs.
    fn stepped(&self) -> BigUint {
        let horizon = self.checked().sequence.source.full_horizon();
        let is_within_reach = horizon <= 2 * limits::MAX_ORDER as u64;
        if is_within_reach {
            horizon.into()
        } else {
            BigUint::ZERO
        }
    }

    /// The terms of a range.
    pub fn places_of_range(&self, question: &Question, places: Places) -> Result<Stream<String>> {
        let batch = self.batch(question, 8.0 * places.0 as f64)?;
        self.range(question, batch, move |part, first, last| {
            part.texts(first, last, places)
        })
    }

    fn texts(&self, first: &BigUint, last: &BigUint, places: Places) -> Result<Stream<String>> {
        let (method, ratio) = (self.checked().sequence.method, &self.scale.ratio);
        // Balls step by one method only, and have no second route.
        let is_plain = method == Method::Auto && self.checked().log.is_none();
        let bits = if is_plain { SHORT_BITS } else { LONG_BITS } + places.0 as f64 * LOG2_10;
        let mut end = last + 1u8;
        if method != Method::Dp && !ratio.is_one() {
            let short = BigUint::from_f64(bits / log2(ratio)).unwrap_or_default();
            end = short.max(self.stepped()).clamp(first.clone(), end);
        }
        let mut exact: Stream<_> = Box::new(std::iter::empty());
        if *first < end {
            let parts = self.checked_fractions(Decimals, first, &(&end - 1u8))?;
            exact = Box::new(parts.map(|parts| parts.map(Fraction::from_parts)));
        }
        let (own, last, mut next) = (self.clone(), last.clone(), first.clone());
        let mut balls: Option<Balls> = None;
        let text = move || {
            let position = next.clone();
            next += 1u8;
            if let Some(value) = (position < end)
                .then(|| exact.next())
                .flatten()
                .transpose()?
            {
                return places.of_quotient(value.numerator(), value.denominator());
            }
            let ball = balls.as_mut().and_then(Iterator::next);
            if let Some(text) = ball.as_ref().and_then(|ball| places.of_ball(ball)) {
                return Ok(text);
            }
            let text = own.places(&Question::Term(position.into()), places)?;
            let radius = |ball: Ball| ball.log10() - Ball::accuracy(&[ball]);
            let is_wide = ball.is_none_or(|ball| radius(ball) + places.0 as f64 > -SPARE_DIGITS);
            if is_plain && is_wide && next <= last {
                balls = own.balls(&next, &last, text.len() as f64 * 1.125 + GUARD_DIGITS)?;
            }
            Ok(text)
        };
        Ok(Box::new(std::iter::repeat_with(text)))
    }

    /// Balls around the terms from `first` to `last`, which start with so many right `digits`.
    fn balls(&self, first: &BigUint, last: &BigUint, digits: f64) -> Result<Option<Balls>> {
        let sequence = self.checked().sequence.truncated(last);
        let term = ScaledTerm::first_of_range(sequence.minimal()?, &self.scale, first)?;
        let balls = || term.map(|term| term.enclose_range(digits)).transpose();
        Ok(budget::within(f64::INFINITY, balls)?.flatten())
    }
}

/// The `summands` for a proof. If `is_uncached`, their recurrences are worked out again.
fn terms(summands: &[Summand], is_uncached: bool) -> Result<Vec<ScaledTerm>> {
    let term = |summand: &Summand| {
        let Summand {
            sequence,
            position,
            is_negated,
        } = summand;
        let (known, position) = (&sequence.checked().sequence, BigInt::from(position.clone()));
        let uncached = is_uncached.then(|| known.uncached(known.method));
        let term = ScaledTerm::at(
            uncached.as_ref().unwrap_or(known),
            &sequence.scale,
            &position,
        )?;
        Ok(if *is_negated { term.negated() } else { term })
    };
    summands.iter().map(term).collect()
}
