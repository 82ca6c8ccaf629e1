//! Narrows a ball around a value until a question about its digits has only one answer.
//!
//! More precision settles almost everything. What it cannot settle is removed exactly: terms that
//! cancel, by rewriting the [`ScaledTerm`]s, and a value that sits on the border between two answers, by
//! subtracting the border and asking for the sign of what is left.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::prefix::Prefix;
use super::scaled_term::ScaledTerm;
use crate::integer::rational::Scale;
use crate::ring::power::element_power;
use crate::ring::{Ball, Balls, Decimal, Interval, Ring, Semiring, WordResidues};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::runtime::fuel::Fuel;
use crate::runtime::limits::MAX_DIGITS;
use crate::sequence::algorithm::fiduccia::Fiduccia;
use crate::sequence::eval::checked::Checked;
use crate::sequence::eval::sequence::Method;
use crate::sequence::eval::verify::Log;

/// The estimated time for rewriting and for retries, beyond a multiple of the first try.
const FUEL_SECONDS: f64 = 2.0;
const RETRIES: f64 = 3.0;
/// When the balls give up, an exact value is still taken if it costs no more than this.
const LAST_RESORT_SECONDS: f64 = 12.0;
/// The usual [`Proof::margin`].
const MARGIN: f64 = 24.0;
/// For more digits than this, a cheap try comes first, to find the loss and what cancels.
pub(super) const MANY_DIGITS: usize = 2000;
/// An exact value that takes no longer than this is not worth enclosing.
pub(crate) const CHEAP_SECONDS: f64 = 1e-3;
/// Under a chosen method, or with verification, the exact value is preferred up to this time.
pub(crate) const PREFERRED_SECONDS: f64 = 5.0;
/// The `in_thirds` of [`Proof::second`], and the name of that route. The first affordable one is taken.
pub(crate) const SECOND_PROOFS: [(bool, &str); 2] = [
    (true, "the recurrence of a subsequence"),
    (false, HIGHER_PRECISION),
];
pub(crate) const HIGHER_PRECISION: &str = "a second proof at a higher precision";

/// The time up to which the exact value is taken without a try at intervals. None is no limit.
pub(crate) fn exact_preferred_up_to(checked: &Checked) -> Option<f64> {
    match checked.sequence.method {
        Method::Auto if checked.log.is_none() => Some(CHEAP_SECONDS),
        Method::Dp => None,
        _ => Some(PREFERRED_SECONDS),
    }
}

/// The exact value, rounded to an integer, if its estimated time is at most so many seconds.
pub(super) type Shortcut<'a> = &'a dyn Fn(f64) -> Result<Option<Decimal>>;

/// A sum of terms, with what has been learnt about enclosing it.
pub(crate) struct Proof<'a> {
    pub(super) terms: Vec<ScaledTerm>,
    /// The value is the sum times 10 to this power.
    pub(super) places: usize,
    shortcut: Shortcut<'a>,
    fuel: Fuel,
    /// The digits that enclosing the present terms loses, once that is known.
    loss: Option<f64>,
    /// Digits beyond those asked for, on the first try.
    margin: f64,
    /// Whether far terms are to be enclosed by way of their dominant roots.
    pub by_roots: bool,
    /// Whether the last answer was read from the exact value.
    pub was_exact: bool,
}

impl<'a> Proof<'a> {
    pub fn new(terms: Vec<ScaledTerm>, shortcut: Shortcut<'a>) -> Self {
        Self {
            terms,
            places: 0,
            shortcut,
            fuel: Fuel::new("proving the digits", FUEL_SECONDS),
            loss: None,
            margin: MARGIN,
            by_roots: true,
            was_exact: false,
        }
    }

    /// Bounds on the value that show its sign.
    fn bounds(&mut self) -> Result<Interval> {
        self.decide(0, |_, ball| Ok(ball.integers()))
    }

    /// Whether the value is negative, and whether it has `count` digits or more.
    pub fn has_digits(&mut self, count: usize) -> Result<(bool, bool)> {
        if let ([term], true) = (&mut self.terms[..], self.by_roots) {
            term.find_dominant_root(&mut self.fuel)?;
            let bounds = term.nearer_zero()?.and_then(|ball| ball.integers());
            if let Some(bounds) = bounds.filter(|bounds| bounds.zeros >= count.into()) {
                return Ok((bounds.negative, true));
            }
        }
        let bounds = self.bounds()?;
        if bounds.has_digits(count) {
            return Ok((bounds.negative, true));
        }
        let (negative, prefix) = self.leading(0)?;
        Ok((negative, prefix.length >= count.into()))
    }

    /// Whether the value is negative, and its length and first `count` digits.
    pub fn leading(&mut self, count: usize) -> Result<(bool, Prefix)> {
        let mut digits = count;
        if count > MANY_DIGITS {
            let bounds = self.bounds()?;
            let length = bounds.zeros + bounds.high.digit_count();
            digits = count.min(length.to_usize().unwrap_or(usize::MAX));
        }
        self.decide(digits, |proof, ball| {
            let Some(interval) = ball.integers() else {
                return Ok(None);
            };
            let ends = [&interval.low, &interval.high];
            let [low, high] = ends.map(|end| Prefix::of(end, &interval.zeros, count));
            let reached = match high.border_with(&low) {
                _ if low == high => Some(true),
                Some((digits, zeros)) => proof.reaches(interval.negative, digits, &zeros)?,
                None => None,
            };
            Ok(reached.map(|reached| (interval.negative, if reached { high } else { low })))
        })
    }

    /// The value of the terms, as they have been rewritten, as a quotient of residues.
    fn residue(&self, ring: &WordResidues) -> Result<(u64, u64)> {
        self.terms.iter().try_fold((0, 1), |(top, bottom), term| {
            let series = term.series.embed(ring);
            let value = Fiduccia::after_preperiod(ring, &series)?.term(&term.position)?;
            let power = element_power(ring, &ring.embed(&term.scale.ratio), &term.position)?;
            let divisor = ring.mul(&ring.embed(&term.scale.divisor), &power);
            let top = ring.dot([(&top, &divisor), (&value, &bottom)].into_iter());
            Ok((top, ring.mul(&bottom, &divisor)))
        })
    }

    /// Compares the terms, as they have been rewritten, with their `residue` in a prime field, and
    /// asks whether a second proof about the same `terms` `agrees`. Both must come from the source.
    pub fn verify(
        &self,
        (field, residue): (WordResidues, u64),
        terms: &[ScaledTerm],
        routes: &[(bool, &'static str)],
        log: &Log,
        agrees: &dyn Fn(&mut Proof<'_>) -> Result<bool>,
    ) -> Result<()> {
        let (rewritten, divisor) = self.residue(&field)?;
        if rewritten != field.mul(&residue, &divisor) {
            return Err(Error::mismatch("its residue modulo a prime"));
        }
        for &(in_thirds, route) in routes {
            if let Some(mut second) = Proof::second(terms, in_thirds)? {
                if !agrees(&mut second)? {
                    return Err(Error::mismatch(route));
                }
                log.record(route, "in intervals");
                break;
            }
        }
        Ok(())
    }

    /// A proof about the sum of `terms` that checks another: it never reads the exact value, and
    /// rounds at other places. With `in_thirds` it works on every third term, whose recurrence has
    /// other roots, if that is affordable. So too, it takes powers of x in place of logarithms.
    fn second(terms: &[ScaledTerm], in_thirds: bool) -> Result<Option<Self>> {
        let mut proof = Self::new(terms.to_vec(), &|_| Ok(None));
        proof.margin *= 2.0;
        // Halving a position would leave the same chain of squarings.
        for term in proof.terms.iter_mut().filter(|_| in_thirds) {
            match term.with_stride(3, &mut proof.fuel)? {
                Some(third) => *term = third,
                None => return Ok(None),
            }
        }
        proof.fuel.top_up(FUEL_SECONDS);
        let squarings = terms.iter().map(|term| term.position.bits()).max();
        let powers = proof.cost(squarings.unwrap_or(0) as f64);
        proof.by_roots = powers.seconds > FUEL_SECONDS || powers.admit(String::new).is_err();
        Ok(Some(proof))
    }

    /// The answer that `read` finds in a ball, which starts out with a few more than `count`
    /// right digits. `read` must find one if the ball is a single number.
    pub(super) fn decide<T>(
        &mut self,
        count: usize,
        read: impl Fn(&mut Self, &Ball) -> Result<Option<T>>,
    ) -> Result<T> {
        let (count, mut margin) = (count as f64, self.margin);
        let (mut first_try, mut simplest) = (true, false);
        let mut reached = 0.0;
        let exact = loop {
            self.terms.retain(|term| term.order() > 0);
            if self.loss.is_none() {
                // The trial that finds the loss may itself cost more than the exact value.
                if let Some(exact) = (self.shortcut)(self.cost(count).seconds)? {
                    break Some(exact);
                }
                // A root may be dominant once it is simple, or in a subsequence.
                if self.by_roots && self.lacks_dominant_root()? && !simplest {
                    simplest = !self.simplify()?;
                    if !simplest {
                        continue;
                    }
                }
                self.pay_for_conversion()?;
                let losses = self.terms.iter().map(ScaledTerm::loss);
                let losses: Vec<f64> = losses.collect::<Result<_>>()?;
                (self.loss, first_try) = (losses.into_iter().reduce(f64::max), true);
            }
            // A sixty-fourth more costs little, and a second try at many digits costs much.
            let digits = count + count / 64.0 + margin + self.loss.unwrap_or(0.0);
            let cost = self.cost(digits);
            if let Some(exact) = (self.shortcut)(cost.seconds)? {
                break Some(exact);
            }
            if std::mem::take(&mut first_try) {
                cost.admit(|| {
                    self.terms
                        .first()
                        .map_or_else(String::new, |term| term.describe(digits))
                })?;
                self.fuel.top_up(RETRIES * cost.seconds);
            } else if !(cost.fits() && self.fuel.affords(cost.seconds)?) {
                break (self.shortcut)(LAST_RESORT_SECONDS)?;
            }

            self.pay_for_conversion()?;
            let (ball, accuracy) = self.enclose(digits)?;
            reached = digits;
            if let Some(answer) = read(self, &ball)? {
                self.was_exact = false;
                return Ok(answer);
            }
            if accuracy < count + margin / 2.0 {
                // If nothing was left, the loss is unknown, but more than expected.
                let lost = digits - accuracy;
                self.loss = Some(if accuracy > 0.0 {
                    lost + MARGIN
                } else {
                    2.0 * lost
                });
                while self.rewrite(ScaledTerm::with_simpler_roots)? {}
            } else if simplest || !self.simplify()? {
                (margin, simplest) = (4.0 * margin, true);
            }
        };
        self.was_exact = true;
        let answer = exact.map(|exact| read(self, &exact.into())).transpose()?;
        answer.flatten().ok_or_else(|| {
            Error::limit(format!(
                "the answer is still open at a precision of {} digits, where its fixed budget \
                 ends: the value lies too near a digit boundary, or its leading terms cancel; \
                 a residue needs no such proof",
                format::roughly(f64::ceil(reached))
            ))
        })
    }

    /// Each try converts the coefficients to decimal.
    fn pay_for_conversion(&mut self) -> Result<()> {
        self.fuel
            .charge(self.terms.iter().map(ScaledTerm::conversion_seconds).sum())
    }

    /// Looks for each term's dominant root, and says whether a search failed.
    fn lacks_dominant_root(&mut self) -> Result<bool> {
        let mut terms = self.terms.iter_mut();
        terms.try_fold(false, |failed, term| {
            Ok(failed | term.find_dominant_root(&mut self.fuel)?)
        })
    }

    /// The cost of enclosing the value with this many `digits`.
    pub fn cost(&self, digits: f64) -> Cost {
        self.terms.iter().map(|term| term.cost(digits)).sum()
    }

    /// A ball around the value, and the least accuracy of a term's power of x.
    fn enclose(&self, digits: f64) -> Result<(Ball, f64)> {
        let ring = Balls::new(digits as usize);
        let (mut sum, mut accuracy) = (ring.zero(), f64::INFINITY);
        for term in &self.terms {
            let (ball, own) = term.enclose(digits)?;
            ring.add_assign(&mut sum, &ball);
            accuracy = accuracy.min(own);
        }
        Ok((sum.times_power_of_ten(self.places), accuracy))
    }

    /// Removes one way in which the leading terms could cancel, if there is one left.
    fn simplify(&mut self) -> Result<bool> {
        if let [first, second] = &self.terms[..]
            && let Some(merged) = first.merged(second, &mut self.fuel)?
        {
            (self.terms, self.loss) = (vec![merged], None);
            return Ok(true);
        }
        if self.rewrite(ScaledTerm::with_simpler_roots)? {
            while self.rewrite(ScaledTerm::with_simpler_roots)? {}
            return Ok(true);
        }
        self.rewrite(ScaledTerm::in_subsequence)
    }

    /// Applies a `rule` to each term, and says whether any changed.
    fn rewrite(
        &mut self,
        rule: fn(&ScaledTerm, &mut Fuel) -> Result<Option<ScaledTerm>>,
    ) -> Result<bool> {
        let mut changed = false;
        for term in self.terms.iter_mut().filter(|term| term.order() > 1) {
            if let Some(simpler) = rule(term, &mut self.fuel)? {
                (*term, self.loss, changed) = (simpler, None, true);
            }
        }
        Ok(changed)
    }

    /// Whether the absolute value is at least the border `digits`·10^`zeros`, if that border is
    /// exactly what some root ±10ᵗ contributes. The sign of all the rest then decides.
    fn reaches(&mut self, negative: bool, digits: &str, zeros: &BigUint) -> Result<Option<bool>> {
        for (i, term) in self.terms.iter().enumerate() {
            let Some((t, shift)) = term.power_of_ten_root(&(zeros + digits.len()), zeros) else {
                continue;
            };
            let ten = BigInt::from(10);
            let factor = Decimal::from_digits(digits.as_bytes()).to_bigint();
            let factor = factor * ten.pow(shift.max(0).unsigned_abs());
            let divisor = ten.pow(shift.min(0).unsigned_abs());
            for (root, flips) in [(ten.pow(t), false), (-ten.pow(t), term.position.is_odd())] {
                let factor = if negative == flips {
                    -&factor
                } else {
                    factor.clone()
                };
                let border = ScaledTerm::power(
                    factor,
                    root,
                    term.position.clone(),
                    Scale::of_divisor(divisor.clone()),
                )?;
                let rest = term.merged(&border, &mut self.fuel)?;
                let Some(rest) = rest.filter(|rest| rest.order() < term.order()) else {
                    continue;
                };
                let mut terms = self.terms.clone();
                terms[i] = rest;
                let outwards = if negative {
                    Ordering::Less
                } else {
                    Ordering::Greater
                };
                return Ok(self.sign_of(terms)?.map(|sign| sign != outwards.reverse()));
            }
        }
        Ok(None)
    }

    /// The sign of the sum of other `terms`, if this proof's fuel settles it.
    pub(super) fn sign_of(&mut self, terms: Vec<ScaledTerm>) -> Result<Option<Ordering>> {
        let mut excess = Proof::new(terms, &|_| Ok(None));
        excess.by_roots = self.by_roots;
        std::mem::swap(&mut excess.fuel, &mut self.fuel);
        let sign = excess.decide(0, |_, ball| Ok(ball.sign()));
        self.fuel = excess.fuel;
        match sign {
            Err(error) if error.kind() == crate::ErrorKind::Limit => Ok(None),
            sign => sign.map(Some),
        }
    }
}

impl ScaledTerm {
    /// The t for which a root ±10ᵗ would give about `length` digits at the position n, if the
    /// recurrence can have that root, and `zeros` − t·n.
    fn power_of_ten_root(&self, length: &BigUint, zeros: &BigUint) -> Option<(u32, i32)> {
        let (n, last) = (&self.position, self.series.denominator.last()?);
        let t = (!n.is_zero())
            .then(|| (length + (n >> 1u8)) / n)?
            .to_u32()?;
        let shift = (BigInt::from(zeros.clone()) - BigInt::from(n * t)).to_i32()?;
        let possible = last.trailing_zeros() >= Some(t.into());
        (possible && shift.unsigned_abs() as usize <= 2 * MAX_DIGITS).then_some((t, shift))
    }
}
