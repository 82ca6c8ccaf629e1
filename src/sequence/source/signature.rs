//! A recurrence given by its coefficients and its start, and its oracle.

use std::collections::VecDeque;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::poly;
use crate::ring::Ring;
use crate::runtime::error::{Error, Result};
use crate::runtime::limits;
use crate::sequence::generating_function::GeneratingFunction;

/// An oracle's terms from position 0 on, without end.
pub(crate) type Naive = Box<dyn Iterator<Item = BigInt> + Send + Sync>;

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    /// 1 − c₁x − c₂x² − …, for the signature c.
    pub denominator: Vec<BigInt>,
    pub start: Start,
}

/// What fixes the first terms. Either may be far smaller than the other, so it stays as given.
#[derive(Clone, Debug)]
pub(crate) enum Start {
    /// The terms themselves, at least as many as the denominator's degree.
    Terms(Vec<BigInt>),
    /// The numerator of the generating function.
    Numerator(Vec<BigInt>),
}

impl Definition {
    pub fn with_terms(terms: Vec<BigInt>, denominator: Vec<BigInt>) -> Arc<Self> {
        let start = Start::Terms(terms);
        Arc::new(Self { denominator, start })
    }

    pub fn with_numerator(numerator: Vec<BigInt>, denominator: Vec<BigInt>) -> Arc<Self> {
        let start = Start::Numerator(numerator);
        Arc::new(Self { denominator, start })
    }

    /// From a user's `signature` and initial terms.
    pub fn from_signature(signature: Vec<BigInt>, init: Vec<BigInt>) -> Result<Arc<Self>> {
        let order = signature.len();
        limits::admit_order(order.max(init.len()))?;
        if init.len() < order {
            return Err(Error::bad_input(format!(
                "a recurrence of order {order} needs {order} initial terms or more, and has {}",
                init.len()
            )));
        }
        let lags = signature.into_iter().map(|c| -c);
        let denominator = std::iter::once(BigInt::one()).chain(lags).collect();
        Ok(Self::with_terms(init, denominator))
    }

    /// The order as given: extra initial terms and trailing zeros count.
    pub fn order(&self) -> usize {
        let (Start::Terms(start) | Start::Numerator(start)) = &self.start;
        start.len().max(self.denominator.len() - 1)
    }

    /// Each input is mapped into `ring` first.
    pub fn generating_function<R: Ring>(&self, ring: &R) -> Result<GeneratingFunction<R>> {
        let denominator = ring.embed_all(&self.denominator);
        let numerator = match &self.start {
            Start::Numerator(numerator) => ring.embed_all(numerator),
            Start::Terms(terms) => {
                poly::mul_low(ring, &ring.embed_all(terms), &denominator, terms.len())?
            }
        };
        Ok(GeneratingFunction::new(ring, numerator, denominator))
    }

    /// The oracle. It shares no arithmetic with the fast routes.
    pub fn step_naively(self: Arc<Self>, modulus: Option<&BigUint>) -> Naive {
        let modulus = modulus.cloned().map(BigInt::from);
        let degree = self.denominator.len() - 1;
        let lags: Vec<usize> = (1..=degree)
            .filter(|&lag| !self.denominator[lag].is_zero())
            .collect();
        let mut recent: VecDeque<BigInt> = VecDeque::new();
        Box::new((0..).map(move |position: usize| {
            let recur = |mut term: BigInt| {
                for &lag in lags.iter().take_while(|&&lag| lag <= position) {
                    term -= &self.denominator[lag] * &recent[lag - 1];
                }
                term
            };
            let mut term = match &self.start {
                Start::Terms(terms) if position < terms.len() => terms[position].clone(),
                Start::Terms(_) => recur(BigInt::ZERO),
                Start::Numerator(top) => recur(top.get(position).cloned().unwrap_or_default()),
            };
            if let Some(modulus) = &modulus {
                term = term.mod_floor(modulus);
            }
            recent.push_front(term.clone());
            recent.truncate(degree);
            term
        }))
    }
}
