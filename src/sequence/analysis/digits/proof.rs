//! Narrows a ball around a value until a question about its digits has only one answer.
//!
//! More precision settles almost everything. What it cannot settle is removed exactly: terms that
//! cancel, by rewriting the [`Part`]s, and a value that sits on the border between two answers, by
//! subtracting the border and asking for the sign of what is left.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::cell::Cell;
use super::part::Part;
use crate::ring::{Ball, Balls, Decimal, Decimals, Interval, Ring, Semiring, WordResidues, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::runtime::fuel::Fuel;
use crate::runtime::limits::MAX_DIGITS;
use crate::sequence::algorithm::fiduccia::Fiduccia;

/// The estimated time for rewriting and for retries, beyond a multiple of the first try.
const FUEL_SECONDS: f64 = 2.0;
const RETRIES: f64 = 3.0;
/// When the balls give up, an exact value is still taken if it costs no more than this.
const LAST_RESORT_SECONDS: f64 = 12.0;
/// Digits beyond those asked for, on the first try.
const MARGIN: f64 = 24.0;
/// For more digits than this, a cheap try comes first, to find the loss and what cancels.
const MANY_DIGITS: usize = 2000;

/// The exact value, if its estimated time is at most so many seconds.
pub(super) type Shortcut<'a> = &'a dyn Fn(f64) -> Result<Option<Decimal>>;

/// An integer, as a sum of parts, with what has been learnt about enclosing it.
pub(super) struct Proof<'a> {
    parts: Vec<Part>,
    shortcut: Shortcut<'a>,
    fuel: Fuel,
    /// The digits that enclosing the present parts loses, once that is known.
    loss: Option<f64>,
}

impl<'a> Proof<'a> {
    pub fn new(parts: Vec<Part>, shortcut: Shortcut<'a>) -> Self {
        Self {
            parts,
            shortcut,
            fuel: Fuel::new("proving the digits", FUEL_SECONDS),
            loss: None,
        }
    }

    /// Bounds on the value that show its sign.
    fn bounds(&mut self) -> Result<Interval> {
        self.decide(0, |_, interval| Ok(Some(interval)))
    }

    /// Whether the value is negative, and whether it has `count` digits or more.
    pub fn has_digits(&mut self, count: usize) -> Result<(bool, bool)> {
        let bounds = self.bounds()?;
        let long = bounds.zeros + bounds.low.digit_count() >= count.into();
        Ok((
            bounds.negative,
            long || self.leading(0)?.1.length >= count.into(),
        ))
    }

    /// Whether the value is negative, and its length and first `count` digits.
    pub fn leading(&mut self, mut count: usize) -> Result<(bool, Cell)> {
        if count > MANY_DIGITS {
            let bounds = self.bounds()?;
            let length = bounds.zeros + bounds.high.digit_count();
            count = count.min(length.to_usize().unwrap_or(usize::MAX));
        }
        self.decide(count, |proof, interval| {
            let ends = [&interval.low, &interval.high];
            let [low, high] = ends.map(|end| Cell::around(end, &interval.zeros, count));
            let reached = match high.border_with(&low) {
                _ if low == high => Some(true),
                Some((digits, zeros)) => proof.reaches(interval.negative, digits, &zeros)?,
                None => None,
            };
            Ok(reached.map(|reached| (interval.negative, if reached { high } else { low })))
        })
    }

    /// The value of the parts, as they have been rewritten, as a fraction of residues.
    pub fn residue(&self, ring: &WordResidues) -> Result<(u64, u64)> {
        self.parts.iter().try_fold((0, 1), |(top, bottom), part| {
            let fraction = part.fraction.embed(ring);
            let term = Fiduccia::after_preperiod(ring, &fraction)?.term(&part.position)?;
            let divisor = ring.embed(&part.divisor);
            let top = ring.dot([(&top, &divisor), (&term, &bottom)].into_iter());
            Ok((top, ring.mul(&bottom, &divisor)))
        })
    }

    /// A proof about the same value that shares no number with this one, if it is affordable.
    pub fn for_subsequences(&self) -> Result<Option<Self>> {
        let mut fuel = Fuel::new("proving the digits", FUEL_SECONDS);
        // Halving a position would leave the same chain of squarings.
        let thirds = self.parts.iter().map(|part| part.with_stride(3, &mut fuel));
        let parts = thirds.collect::<Result<Option<_>>>()?;
        Ok(parts.map(|parts| Self::new(parts, self.shortcut)))
    }

    /// The answer that `read` finds in an interval, which starts out with a few more than `count`
    /// right digits. It must find one in a single number.
    fn decide<T>(
        &mut self,
        count: usize,
        read: impl Fn(&mut Self, Interval) -> Result<Option<T>>,
    ) -> Result<T> {
        let (count, mut margin) = (count as f64, MARGIN);
        let (mut first_try, mut simplest) = (true, false);
        let mut reached = 0.0;
        let exact = loop {
            self.parts.retain(|part| part.order() > 0);
            self.pay_for_conversion()?;
            if self.loss.is_none() {
                // The trial that finds the loss may itself cost more than the exact value.
                if let Some(exact) = (self.shortcut)(self.cost(count).seconds)? {
                    break Some(exact);
                }
                let losses = self.parts.iter().map(Part::loss);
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
                    self.parts
                        .iter()
                        .take(1)
                        .map(|part| part.describe(digits))
                        .collect()
                })?;
                self.fuel.top_up(RETRIES * cost.seconds);
            } else if !(cost.fits() && self.fuel.affords(cost.seconds)?) {
                break (self.shortcut)(LAST_RESORT_SECONDS)?;
            }

            let (ball, accuracy) = self.enclose(digits)?;
            reached = digits;
            if let Some(interval) = ball.integers()
                && let Some(answer) = read(self, interval)?
            {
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
                while self.rewrite(Part::with_simpler_roots)? {}
            } else if simplest || !self.simplify()? {
                (margin, simplest) = (4.0 * margin, true);
            }
        };
        let answer = exact.map(|exact| read(self, exact.into())).transpose()?;
        answer.flatten().ok_or_else(|| {
            Error::limit(format!(
                "the answer is still open at a precision of {} digits, which is the limit of \
                 fuel: the value lies too near a digit boundary, or its leading parts cancel; \
                 a residue needs no such proof",
                format::roughly(f64::ceil(reached))
            ))
        })
    }

    /// Each try converts the coefficients to decimal. That counts against the time limit, and
    /// leaves the fixed budget to the precision.
    fn pay_for_conversion(&mut self) -> Result<()> {
        let fractions = self.parts.iter().map(|part| &part.fraction);
        let all = fractions.flat_map(|f| f.numerator.iter().chain(&f.denominator));
        let seconds: f64 = all.map(|c| cost::radix_conversion(c.bits() as f64)).sum();
        self.fuel.top_up(self.fuel.left() + seconds);
        self.fuel.affords(seconds).map(drop)
    }

    /// The cost of enclosing the value with this many `digits`.
    pub fn cost(&self, digits: f64) -> Cost {
        let costs = self.parts.iter().map(|part| part.cost(digits));
        costs.fold(Cost::default(), |sum, cost| sum + cost)
    }

    /// A ball around the value, and the least accuracy of a part's power of x.
    fn enclose(&self, digits: f64) -> Result<(Ball, f64)> {
        let ring = Balls::new(digits as usize);
        let (mut sum, mut accuracy) = (ring.zero(), f64::INFINITY);
        for part in &self.parts {
            let enclosure = part.enclose(digits)?;
            ring.add_assign(&mut sum, &enclosure.ball);
            accuracy = accuracy.min(enclosure.accuracy);
        }
        Ok((sum, accuracy))
    }

    /// Removes one way in which the leading terms could cancel, if there is one left.
    fn simplify(&mut self) -> Result<bool> {
        if let [first, second] = &self.parts[..]
            && let Some(merged) = first.merged(second, &mut self.fuel)?
        {
            (self.parts, self.loss) = (vec![merged], None);
            return Ok(true);
        }
        if self.rewrite(Part::with_simpler_roots)? {
            while self.rewrite(Part::with_simpler_roots)? {}
            return Ok(true);
        }
        self.rewrite(Part::in_subsequence)
    }

    /// Applies a `rule` to each part, and says whether any changed.
    fn rewrite(&mut self, rule: fn(&Part, &mut Fuel) -> Result<Option<Part>>) -> Result<bool> {
        let mut changed = false;
        for part in self.parts.iter_mut().filter(|part| part.order() > 1) {
            if let Some(simpler) = rule(part, &mut self.fuel)? {
                (*part, self.loss, changed) = (simpler, None, true);
            }
        }
        Ok(changed)
    }

    /// Whether the absolute value is at least the border `digits`·10^`zeros`, if that border is
    /// exactly what some root ±10ᵗ contributes. The sign of all the rest then decides.
    fn reaches(&mut self, negative: bool, digits: &str, zeros: &BigUint) -> Result<Option<bool>> {
        for (i, part) in self.parts.iter().enumerate() {
            let Some((t, shift)) = part.tens_in(&(zeros + digits.len()), zeros) else {
                continue;
            };
            let ten = BigInt::from(10);
            let factor = Decimal::from_digits(digits.as_bytes()).to_bigint();
            let factor = factor * ten.pow(shift.max(0).unsigned_abs());
            let divisor = ten.pow(shift.min(0).unsigned_abs());
            for (root, flips) in [(ten.pow(t), false), (-ten.pow(t), part.position.is_odd())] {
                let factor = if negative == flips {
                    -&factor
                } else {
                    factor.clone()
                };
                let border = Part::power(factor, root, part.position.clone(), divisor.clone())?;
                let rest = part.merged(&border, &mut self.fuel)?;
                let Some(rest) = rest.filter(|rest| rest.order() < part.order()) else {
                    continue;
                };
                let mut parts = self.parts.clone();
                parts[i] = rest;
                let mut excess = Proof::new(parts, &|_| Ok(None));
                std::mem::swap(&mut excess.fuel, &mut self.fuel);
                let bounds = excess.bounds();
                self.fuel = excess.fuel;
                return match bounds {
                    Ok(bounds) if Decimals.is_zero(&bounds.high) => Ok(Some(true)),
                    Ok(bounds) => Ok(Some(bounds.negative == negative)),
                    Err(error) if error.kind() == crate::ErrorKind::Limit => Ok(None),
                    Err(error) => Err(error),
                };
            }
        }
        Ok(None)
    }
}

impl Part {
    /// The t for which a root ±10ᵗ would give about `length` digits at the position n, if the
    /// recurrence can have that root, and `zeros` − t·n.
    fn tens_in(&self, length: &BigUint, zeros: &BigUint) -> Option<(u32, i32)> {
        let (n, last) = (&self.position, self.fraction.denominator.last()?);
        let t = (!n.is_zero())
            .then(|| (length + (n >> 1u8)) / n)?
            .to_u32()?;
        let shift = (BigInt::from(zeros.clone()) - BigInt::from(n * t)).to_i32()?;
        let possible = last.trailing_zeros() >= Some(t.into());
        (possible && shift.unsigned_abs() as usize <= 2 * MAX_DIGITS).then_some((t, shift))
    }
}
