//! The first term that is as large as a bound.
//!
//! Terms are compared one by one, in balls. From time to time the exact state is tried for one of
//! two proofs, each an inequality between polynomials in the step, shown coefficient by coefficient:
//! that the terms never fall, so that the search may stride; or that they stay below the bound.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::enclosure::{self, Enclosure};
use crate::holonomic::chain::Step;
use crate::holonomic::checked::Checked;
use crate::holonomic::exact::Plan;
use crate::holonomic::system::{System, is_naive};
use crate::integer::rational::{Rational, over_common_denominator};
use crate::poly::{add_assign, mul, sub_assign};
use crate::ring::Decimal;
use crate::ring::{Ball, Integers, Semiring};
use crate::runtime::error::{Error, Result};
use crate::runtime::fuel::Fuel;
use crate::sequence::analysis::reach::never_reached;
use crate::sequence::eval::evaluator::Question;

/// The fixed budget of a search, and of one that is known never to fall.
const FUEL_SECONDS: f64 = 10.0;
const RISING_SECONDS: f64 = 100.0;
/// An exact state may take this share of the time spent, or of the whole budget at first.
const PROOF_SHARES: [f64; 2] = [0.1, 1e-3];
const FIRST_DIGITS: usize = 36;

/// The least position whose term is `bound` or more in absolute value.
pub fn first_position(checked: &Checked, bound: &Rational) -> Result<BigInt> {
    let search = BoundSearch {
        checked,
        system: &checked.system,
        bound,
    };
    let is_checked = is_naive(checked.method)? || checked.log.is_some();
    if !bound.is_positive() {
        return checked
            .system
            .require(&BigInt::ZERO, &BigInt::ZERO)
            .map(|()| BigInt::ZERO);
    }
    let found = search.run()?;
    if is_checked {
        search.check(&found)?;
    }
    Ok(found)
}

struct BoundSearch<'a> {
    checked: &'a Checked,
    system: &'a System,
    bound: &'a Rational,
}

impl BoundSearch<'_> {
    /// Holds a position that was `found` against the exact terms there and before.
    fn check(&self, found: &BigInt) -> Result<()> {
        for (position, expected) in [(found - 1u8, false), (found.clone(), true)] {
            let fuel = &mut Fuel::new("the check of the index", FUEL_SECONDS);
            if !position.is_negative() && self.exactly(&position, fuel)? == Some(!expected) {
                return Err(Error::mismatch("the exact terms beside it"));
            }
        }
        Ok(())
    }

    fn run(&self) -> Result<BigInt> {
        let system = self.system;
        let gap = system.first_gap(&BigInt::ZERO, &u128::MAX.into())?;
        let is_open = |position: &BigInt| match &gap {
            Some((at, error)) if at <= position => Err(error.clone()),
            _ => Ok(()),
        };
        for (position, term) in system.head().iter().enumerate() {
            is_open(&position.into())?;
            if self.is_reached(term) {
                return Ok(position.into());
            }
        }
        // No term up to `low` reaches the bound, and that at `high` does.
        let (mut low, mut high) = (BigInt::from(system.head().len()) - 1u8, None::<BigInt>);
        let mut state = Enclosure::new(&system.state(&low), FIRST_DIGITS)?;
        let mut bound = self.ball(&state)?;
        let (mut next_proof, mut rises, mut doubted) = (low.clone(), false, None);
        let mut fuel = Fuel::new("the search for the index", FUEL_SECONDS);
        let step = enclosure::cost(&system.runs(&low, &(&low + 1u8)), FIRST_DIGITS).seconds;
        // Terms that gain a bit in each step get as far as the bound.
        fuel.top_up(FUEL_SECONDS + 2.0 * step * self.bound.numer().bits() as f64);
        let mut whole = fuel.left();
        loop {
            if low >= next_proof && high.is_none() && gap.is_none() {
                next_proof = 2u8 * &low + 4u8;
                let spent = whole - fuel.left();
                let seconds = (PROOF_SHARES[0] * spent).max(PROOF_SHARES[1] * FUEL_SECONDS);
                if self.try_proofs(&low, seconds)? && !std::mem::replace(&mut rises, true) {
                    fuel.top_up(RISING_SECONDS);
                    whole = spent + fuel.left();
                }
            }
            let stride = match &high {
                Some(high) if *high == &low + 1u8 => return Ok(high.clone()),
                Some(high) => (high - &low) / 2u8,
                None if rises => low.abs() / 8u8 + 1u8,
                None => 1u8.into(),
            };
            let position = &low + stride;
            is_open(&position)?;
            let runs = system.runs(&(&low + 1u8), &position);
            fuel.spend(2.0 * step + enclosure::cost(&runs, state.digits).seconds)?;
            let next = state.after(&runs)?;
            let verdict = match compare(&next, &bound) {
                None if doubted.as_ref() == Some(&position) => {
                    self.exactly(&position, &mut fuel)?
                }
                verdict => verdict,
            };
            match verdict {
                Some(true) => high = Some(position),
                Some(false) => (low, state) = (position, next),
                None => {
                    let (chain, digits) = (system.state(&low), 2 * state.digits);
                    fuel.spend(enclosure::cost(&chain.runs, digits).seconds)?;
                    state = Enclosure::new(&chain, digits)?;
                    (bound, doubted) = (self.ball(&state)?, Some(position));
                }
            }
        }
    }

    fn is_reached(&self, term: &Rational) -> bool {
        let product = |a: &Rational, b: &Rational| Integers.mul(a.numer(), b.denom()).abs();
        product(term, self.bound) >= product(self.bound, term)
    }

    /// The numerator and the denominator of the bound, at the precision of a `state`.
    fn ball(&self, state: &Enclosure) -> Result<[Ball; 2]> {
        let ball = |part| Decimal::try_from_bigint(part).map(|part| state.ring.of_decimal(part));
        Ok([ball(self.bound.numer())?, ball(self.bound.denom())?])
    }

    /// Whether the exact term at `position` reaches the bound, if the `fuel` pays for it.
    fn exactly(&self, position: &BigInt, fuel: &mut Fuel) -> Result<Option<bool>> {
        let question = Question::Term(position.clone());
        let cost = self.checked.cost(&question)?;
        if !cost.fits() || !fuel.affords(cost.seconds)? {
            return Ok(None);
        }
        Ok(Some(
            self.is_reached(&(&self.checked.value(&question)?).into()),
        ))
    }

    /// Whether the terms after `position` are proven never to fall. It fails if they are proven to
    /// stay below the bound. Nothing is proven if the state there takes more than `seconds`.
    fn try_proofs(&self, position: &BigInt, seconds: f64) -> Result<bool> {
        let system = self.system;
        let plan = Plan::new(system.state(position), true)?;
        let step = system.regular_step(&(position + 1u8));
        let Some(mut step) = step.filter(|_| plan.cost.seconds <= seconds) else {
            return Ok(false);
        };
        if step.denominator.iter().any(BigInt::is_negative) {
            let all = step.entries.iter_mut().map(|entry| &mut entry.polynomial);
            all.chain([&mut step.denominator])
                .flatten()
                .for_each(|c| *c = -&*c);
        }
        let state = plan.state()?;
        let mut values: Vec<Rational> = state
            .iter()
            .map(|x| Rational::new_raw(x[0].to_bigint(), x[1].to_bigint()))
            .collect();
        values.push(self.bound.clone());
        let (mut values, _) = over_common_denominator(&values)?;
        let (bound, depth) = (values.pop(), system.rules.depths[system.rules.target]);
        let (bound, span) = (bound.unwrap_or_default(), position.abs() + 1u8);
        let is_settled = is_positive(&step.denominator);
        if values.iter().all(BigInt::is_zero)
            || is_settled && stays_below(&step, &values, depth, &bound, &span)?
        {
            return Err(never_reached(&system.offset));
        }
        Ok(is_settled && never_falls(&step, &values))
    }
}

/// Whether the output of `state` reaches the `bound`, if their balls tell.
fn compare(state: &Enclosure, bound: &[Ball; 2]) -> Option<bool> {
    let ([p, q], ring) = (state.quotient(), &state.ring);
    let (term, bound) = (ring.mul(p, &bound[1]), ring.mul(q, &bound[0]));
    match ring.is_smaller(&term, &bound) {
        true => Some(false),
        false => ring.is_smaller(&bound, &term).then_some(true),
    }
}

/// Whether no coefficient is negative.
fn is_positive(polynomial: &[BigInt]) -> bool {
    !polynomial.iter().any(BigInt::is_negative)
}

/// The state has one sign, no entry of the matrix is negative, and the term keeps at least itself.
fn never_falls(step: &Step, state: &[BigInt]) -> bool {
    let own = step.row(0).first().filter(|entry| entry.column == 0);
    let mut gain = own.map_or(Vec::new(), |entry| entry.polynomial.clone());
    sub_assign(&Integers, &mut gain, &step.denominator);
    let has_one_sign = is_positive(state) || !state.iter().any(BigInt::is_positive);
    has_one_sign && is_positive(&gain) && step.entries.iter().all(|e| is_positive(&e.polynomial))
}

/// Whether the first `depth` entries of the `state`, which are below the `bound`, stay so.
///
/// After k steps, entry i is shown to be at most (K·sᵢ + k·Lᵢ)/(K + k) in absolute value, for the
/// `span` K. That starts at its size sᵢ and tends to a limit Lᵢ: the bound for the terms, and for
/// the other entries 0 if that can be shown, else their size.
fn stays_below(
    step: &Step,
    state: &[BigInt],
    depth: usize,
    bound: &BigInt,
    span: &BigInt,
) -> Result<bool> {
    // All is doubled, so that the terms may be taken to start at half of the bound or more.
    let mut sizes: Vec<BigInt> = state.iter().map(|value| 2u8 * value.abs()).collect();
    let largest = sizes[..depth].iter().fold(bound, |a, b| a.max(b)).clone();
    let mut limits = vec![BigInt::ZERO; sizes.len()];
    sizes[..depth].fill(largest);
    limits[..depth].fill(2u8 * bound);
    let holds = |row: usize, limits: &[BigInt]| {
        let envelope =
            |i: usize, ahead: u8| [span * &sizes[i] + ahead * &limits[i], limits[i].clone()];
        let mut sum = Vec::new();
        for entry in step.row(row) {
            let magnitude: Vec<BigInt> = entry.polynomial.iter().map(BigInt::abs).collect();
            add_assign(
                &Integers,
                &mut sum,
                &mul(&Integers, &magnitude, &envelope(entry.column, 0))?,
            );
        }
        let allowed = mul(&Integers, &step.denominator, &envelope(row, 1))?;
        let mut margin = mul(&Integers, &allowed, &[span.clone(), 1.into()])?;
        sub_assign(
            &Integers,
            &mut margin,
            &mul(&Integers, &sum, &[span + 1u8, 1.into()])?,
        );
        Ok::<_, Error>(is_positive(&margin))
    };
    let mut row = 0;
    while row < sizes.len() {
        if holds(row, &limits)? {
            row += 1;
        } else if limits[row].is_zero() && !sizes[row].is_zero() {
            (limits[row], row) = (sizes[row].clone(), 0);
        } else {
            return Ok(false);
        }
    }
    Ok(sizes[0] < limits[0])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Holonomic;
    use crate::ring::tests::assert_withheld;

    #[test]
    fn an_index_that_is_too_early_or_too_late_is_withheld() {
        let factorials = Holonomic::new([[1, 0], [0, -1]], [1]).unwrap();
        let search = BoundSearch {
            checked: &factorials.0,
            system: &factorials.0.system,
            bound: &BigInt::from(100).into(),
        };
        assert!(search.check(&5.into()).is_ok());
        assert_withheld(search.check(&4.into()));
        assert_withheld(search.check(&6.into()));
    }
}
