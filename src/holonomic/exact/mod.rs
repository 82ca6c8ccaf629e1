//! The exact value of a chain, and the choice of a route to it.
//!
//! | route | when |
//! | --- | --- |
//! | [`prime_powers`] | the value is a product of linear factors |
//! | [`tree`] | in general |
//! | [`steps`] | there are few steps, or the matrices are large and sparse |

mod fraction;
mod lanes;
pub(super) mod matrix;
pub(super) mod prime_powers;
pub(super) mod size;
pub(super) mod steps;
pub(super) mod tree;

use std::f64::consts::LOG10_2;
use std::ops::Range;
use std::sync::Arc;

use matrix::FractionMatrix;
use num_traits::ToPrimitive;
use prime_powers::PrimePowers;
use size::Size;
use steps::State;
use tree::RunMatrices;

use super::chain::{Chain, Entry, Run, Step};
use crate::integer::norms::float;
use crate::integer::rational::Fraction;
use crate::poly::shifted;
use crate::ring::{Decimal, Decimals, Semiring, cost};
use crate::runtime::cost::{Cost, KERNEL_CALL};
use crate::runtime::error::{Error, Result};
use crate::runtime::format;

/// Shorter work is not worth a closer look at its factors, or at what will cancel.
const FACTOR_FROM: f64 = 50.0 * KERNEL_CALL;
const PROBE_FROM: f64 = 5000.0 * KERNEL_CALL;
/// A product that is mostly common factors is cut into pieces, each of so many times the length of
/// the answer, and cancelled after each. That saves memory, and takes about the same time.
const PIECE_RATIO: f64 = 4.0;
const LEAST_PIECE_BITS: f64 = (1 << 25) as f64;

#[derive(Clone)]
pub(super) enum Route {
    Steps,
    /// With the bits of one piece.
    Tree(f64),
    PrimePowers(PrimePowers),
}

/// A chain, with the cheapest route to its value.
#[derive(Clone)]
pub(crate) struct Plan {
    pub(super) chain: Chain,
    pub(super) route: Route,
    pub(super) size: Size,
    pub cost: Cost,
}

impl Plan {
    /// For the output of `chain`, or for its `whole` state.
    pub fn new(chain: Chain, whole: bool) -> Result<Self> {
        let mut plan = Self {
            size: Size::of(&chain),
            chain,
            route: Route::Steps,
            cost: Cost::default(),
        };
        plan.choose();
        if plan.cost.seconds < FACTOR_FROM {
            return Ok(plan);
        }
        let is_one_value = !whole || plan.chain.start.len() == 1;
        let powers = is_one_value.then(|| PrimePowers::of(&plan.chain));
        if let Some(powers) = powers.transpose()?.flatten() {
            let (cost, bits) = (powers.cost(), powers.bits());
            if cost.seconds < plan.cost.seconds {
                let below = (-plan.size.magnitude()).max(0.0).min(bits);
                plan.size.reduced = [bits - below, below];
                (plan.cost, plan.route) = (cost, Route::PrimePowers(powers));
                return Ok(plan);
            }
        }
        if plan.cost.seconds >= PROBE_FROM {
            plan.size.probe(&plan.chain)?;
            plan.choose();
        }
        Ok(plan)
    }

    /// Takes the tree or the steps.
    fn choose(&mut self) {
        let [top, bottom] = self.size.reduced;
        let piece = LEAST_PIECE_BITS.max(PIECE_RATIO * top.max(bottom));
        let (tree, steps) = (self.tree_cost(piece), self.steps_cost());
        let is_better = steps.seconds < tree.seconds || !tree.fits() && steps.fits();
        (self.cost, self.route) = match is_better {
            true => (steps, Route::Steps),
            false => (tree, Route::Tree(piece)),
        };
    }

    /// The cost of the oracle, which is about that of the steps.
    pub fn oracle_cost(&self) -> Result<Cost> {
        let mut plan = self.clone();
        plan.size.probe(&self.chain)?;
        Ok(plan.steps_cost())
    }

    fn steps_cost(&self) -> Cost {
        let (mut total, bits) = (Cost::default(), self.size.reduced);
        for Run { step, count } in &self.chain.runs {
            let one = steps::cost(step, bits.map(|bits| bits / 2.0));
            total.bytes = 2.0 * one.bytes;
            total.seconds += one.seconds * float(count);
        }
        total
    }

    fn tree_cost(&self, piece: f64) -> Cost {
        let (mut total, [top, bottom]) = (Cost::default(), self.size.reduced);
        for (Run { step, count }, bits) in self.chain.runs.iter().zip(&self.size.runs) {
            let pieces = pieces(bits, piece);
            let bits = bits.map(|bits| bits / pieces);
            let mut one = tree::cost(step, float(count) / pieces, bits);
            let values = if pieces > 1.0 { step.size as f64 } else { 1.0 };
            one.seconds += values * values * cost::product(top, bits[0]);
            if bits[1] + bottom > 64.0 {
                let quotient = self.size.magnitude().max(0.0);
                one.seconds += values * Decimal::division_seconds(quotient, bits[1]);
                one.seconds += Decimal::gcd_seconds(bits[1], bottom) * f64::from(bottom > 64.0);
            }
            let state = step.size as f64 * cost::bytes(top) + 10.0 * cost::bytes(bottom);
            total.bytes = total.bytes.max(one.bytes + state);
            total.seconds += one.seconds * pieces;
        }
        total
    }

    /// Refuses a `cost` that is past the budget, in the name of this answer.
    pub fn admit(&self, cost: Cost) -> Result<()> {
        let digits = (self.size.reduced[0] + self.size.reduced[1]) * LOG10_2;
        let steps = float(&self.chain.count());
        cost.admit(|| match digits < steps / 100.0 {
            true => format!("a product of {} steps", format::roughly(steps)),
            false => format!("an answer of {} digits", format::roughly(digits.ceil())),
        })
    }

    /// Whether the value is 0 for a factor that is, however many steps follow.
    pub fn is_zero(&self) -> bool {
        matches!(&self.route, Route::PrimePowers(powers) if powers.is_zero())
    }

    /// The output.
    pub fn value(&self) -> Result<Fraction> {
        let output = self.chain.output;
        match &self.route {
            Route::PrimePowers(powers) => powers.value(),
            Route::Steps => Ok(Fraction::from_parts(Arc::unwrap_or_clone(
                self.state()?.swap_remove(output),
            ))),
            Route::Tree(piece) => {
                let mut entries = self.product(*piece, Some(output))?.entries;
                let denominator = entries.pop().unwrap_or_default();
                fraction::quotient(Decimals, entries.swap_remove(output), denominator)
                    .map(Fraction::from_parts)
            }
        }
    }

    /// The whole state.
    pub fn state(&self) -> Result<State> {
        match &self.route {
            Route::PrimePowers(powers) => Ok(vec![Arc::new(powers.value()?.into_parts())]),
            Route::Steps => steps::state(&self.chain, self.cost.seconds),
            Route::Tree(piece) => {
                let mut entries = self.product(*piece, None)?.entries;
                let denominator = entries.pop().unwrap_or_default();
                let value =
                    |entry| fraction::quotient(Decimals, entry, denominator.clone()).map(Arc::new);
                entries.into_iter().map(value).collect()
            }
        }
    }

    /// The state by the tree, or one `row` of it, not yet in lowest terms.
    fn product(&self, piece: f64, row: Option<usize>) -> Result<FractionMatrix> {
        let (mut state, runs) = (FractionMatrix::start(&self.chain), &self.chain.runs);
        for (at, (run, bits)) in runs.iter().zip(&self.size.runs).enumerate() {
            let count = count(run)?;
            for range in tree::split(0..count, pieces(bits, piece) as u64) {
                if range.start > 0 {
                    let (numerators, denominator) = state.entries.split_at_mut(run.step.size);
                    fraction::cancel(Decimals, numerators, &mut denominator[0])?;
                }
                let is_last = at + 1 == runs.len() && range.end == count;
                let apart = denominators(&run.step, &range, bits[1] / count as f64)?;
                let mut step = run.step.clone();
                if apart.is_some() {
                    step.denominator = vec![1.into()];
                }
                let factors = RunMatrices::new(&step, count, *bits);
                state = factors.apply(range, state, row.filter(|_| is_last))?;
                if let Some((powers, denominator)) = apart.zip(state.entries.last_mut()) {
                    *denominator = Decimals.try_mul(powers.value()?.numerator(), denominator)?;
                }
            }
        }
        Ok(state)
    }
}

/// The product of the denominators of the steps in `range`, each of about so many `bits`, if it
/// comes sooner from prime powers than in the tree.
pub(super) fn denominators(
    step: &Step,
    range: &Range<u64>,
    bits: f64,
) -> Result<Option<PrimePowers>> {
    let count = range.end - range.start;
    let in_tree = tree::long_seconds(1.0, bits * count as f64);
    if in_tree < FACTOR_FROM {
        return Ok(None);
    }
    let entry = Entry {
        row: 0,
        column: 0,
        polynomial: shifted(&step.denominator, &range.start.into()),
    };
    let step = Step {
        size: 1,
        entries: vec![entry],
        denominator: vec![1.into()],
    };
    let powers = PrimePowers::of(&Chain {
        start: vec![1.into()],
        divisor: 1.into(),
        runs: vec![Run {
            step,
            count: count.into(),
        }],
        output: 0,
    })?;
    Ok(powers.filter(|powers| powers.cost().seconds < in_tree))
}

/// The number of pieces of a run whose product has so many `bits`.
fn pieces(bits: &[f64; 2], piece: f64) -> f64 {
    (bits[0].max(bits[1]) / piece).round().max(1.0)
}

/// The number of steps in a `run`, unless no route could take so many.
pub(super) fn count(run: &Run) -> Result<u64> {
    let count = run.count.to_u64().filter(|&count| count < 1 << 62);
    count.ok_or_else(|| Error::limit("a product of more than 2^62 steps is past the limit"))
}
