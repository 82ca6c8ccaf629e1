//! A recurrence followed term by term. It shares no arithmetic with the fast routes.

use std::collections::VecDeque;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use super::definition::{Definition, Start};
use super::source::Walk;

/// All terms of `definition`, keeping only the last few.
pub(crate) fn walk(definition: Arc<Definition>, modulus: Option<&BigUint>) -> Walk {
    let modulus = modulus.cloned().map(BigInt::from);
    let order = definition.denominator.len() - 1;
    let lags: Vec<usize> = (1..=order)
        .filter(|&i| !definition.denominator[i].is_zero())
        .collect();
    let mut recent: VecDeque<BigInt> = VecDeque::new();
    Box::new((0..).map(move |position: usize| {
        let recur = |mut term: BigInt| {
            for &lag in lags.iter().take_while(|&&lag| lag <= position) {
                term -= &definition.denominator[lag] * &recent[lag - 1];
            }
            term
        };
        let mut term = match &definition.start {
            Start::Terms(terms) => terms
                .get(position)
                .cloned()
                .unwrap_or_else(|| recur(BigInt::ZERO)),
            Start::Numerator(top) => recur(top.get(position).cloned().unwrap_or_default()),
        };
        if let Some(modulus) = &modulus {
            term = term.mod_floor(modulus);
        }
        recent.push_front(term.clone());
        recent.truncate(order);
        term
    }))
}
