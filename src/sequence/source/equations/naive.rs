//! The oracle: the equations evaluated as they were given, one index after the other.

use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;

use super::system::{Equations, Rule};
use crate::integer::norms::height;
use crate::ring::cost;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::progress;
use crate::sequence::source::interface::Scope;
use crate::sequence::source::signature::Naive;

/// The first step at which the growth so far is a guide to the rest.
const FIRST_FORECAST: usize = 1 << 8;

/// The recent values of all sequences.
pub(super) struct Evaluation {
    equations: Arc<Equations>,
    modulus: Option<BigInt>,
    /// For each sequence, a circular buffer that holds the value of time t at t modulo its length.
    recent: Vec<Vec<BigInt>>,
    /// For each sequence, the oracle of its input, if it has one.
    inputs: Vec<Option<Naive>>,
    /// The time of the next step.
    time: usize,
}

impl Evaluation {
    pub fn new(equations: Arc<Equations>, scope: Scope<'_>) -> Result<Self> {
        let depths = equations.depths();
        let bytes = depths.iter().sum::<usize>() as f64 * size_of::<BigInt>() as f64;
        Cost::memory(bytes).admit(|| "the state of the equations".into())?;
        let recent = depths
            .iter()
            .map(|depth| vec![BigInt::ZERO; depth + 1])
            .collect();
        let modulus = scope.modulus.cloned().map(BigInt::from);
        let mut inputs = Vec::from_iter(depths.iter().map(|_| None));
        for (i, input, scope) in equations.inputs(scope) {
            inputs[i] = Some(input.naive(scope)?);
        }
        Ok(Self {
            equations,
            modulus,
            recent,
            inputs,
            time: 0,
        })
    }

    /// The value of a `sequence`, `lag` before the next step. Before its first index it is 0.
    pub fn back(&self, sequence: usize, lag: usize) -> &BigInt {
        let recent = &self.recent[sequence];
        &recent[(self.time + recent.len() - lag) % recent.len()]
    }

    /// Evaluates every sequence once more, and gives the target's value.
    pub fn step(&mut self) -> &BigInt {
        for (i, rule) in self.equations.rules.iter().enumerate() {
            let Some(position) = self.time.checked_sub(rule.first) else {
                continue;
            };
            let input = self.inputs[i].as_mut().and_then(Iterator::next);
            let given = input.or_else(|| rule.stated.get(position).cloned());
            let mut value = given.unwrap_or_else(|| {
                let links = rule.links.iter();
                links
                    .map(|link| &link.coefficient * self.back(link.sequence, link.lag))
                    .sum()
            });
            if let Some(modulus) = &self.modulus {
                value = value.mod_floor(modulus);
            }
            let slot = self.time % self.recent[i].len();
            self.recent[i][slot] = value;
        }
        self.time += 1;
        self.back(self.equations.target, 1)
    }

    /// Steps up to the time `end`, and gives the target's terms on the way.
    pub fn terms_until(&mut self, end: usize) -> Result<Vec<BigInt>> {
        let first = self.equations.rules[self.equations.target].first;
        let mut terms = Vec::new();
        self.admit(end, first, 0.0)?;
        while self.time < end {
            if self.time >= FIRST_FORECAST && self.time.is_power_of_two() {
                self.admit(end, first, self.forecast_bits(end))?;
            }
            progress::checkpoint()?;
            let is_wanted = self.time >= first;
            let term = self.step();
            terms.extend(is_wanted.then(|| term.clone()));
        }
        Ok(terms)
    }

    /// The bits of the largest computed value at the time `end`, if they keep growing as so far.
    fn forecast_bits(&self, end: usize) -> f64 {
        if let Some(modulus) = &self.modulus {
            return modulus.bits() as f64;
        }
        let forecast = |(i, rule): (usize, &Rule<usize>)| {
            let at_start = height(&rule.stated);
            let gained = self.back(i, 1).bits().saturating_sub(at_start);
            gained as f64 * end as f64 / self.time as f64
        };
        self.equations
            .rules
            .iter()
            .enumerate()
            .map(forecast)
            .fold(0.0, f64::max)
    }

    /// Admits the steps up to `end`, on values of so many `bits`, of which those from `first` on
    /// are kept.
    fn admit(&self, end: usize, first: usize, bits: f64) -> Result<()> {
        let links = |rule: &Rule<usize>| {
            let computed = end.saturating_sub(self.time.max(rule.first + rule.stated.len()));
            computed as f64 * rule.links.len() as f64
        };
        let links: f64 = self.equations.rules.iter().map(links).sum();
        let kept = end.saturating_sub(self.time.max(first)) as f64;
        let state = self.recent.iter().map(Vec::len).sum::<usize>() as f64;
        let bytes = kept * 2.0 * size_of::<BigInt>() as f64 + (kept + state) * bits / 16.0;
        let seconds = links * cost::product(bits, 128.0);
        Cost { bytes, seconds }
            .admit(|| format!("evaluating the first {end} steps of the equations"))
    }
}
