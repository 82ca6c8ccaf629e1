//! A generating function whose numerator and denominator are products, as in coin change.
//!
//! They are expanded only as far as the horizon, and only modulo what is asked.

use std::collections::VecDeque;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;

use super::interface::{Dilation, Scope, Source, Workload};
use super::signature::{Definition, Naive};
use crate::poly::factored::Factored;
use crate::poly::sparse::{self, MAX_DEGREE};
use crate::ring::{Integers, Residues, cost, with_residues};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::format;
use crate::runtime::limits::{self, MAX_ORDER};

/// x^`zeros`·`numerator`/`denominator`, where each factor of the denominator starts with 1.
pub(crate) struct Product {
    pub zeros: usize,
    pub numerator: Factored,
    pub denominator: Factored,
}

/// The number of terms up to the horizon.
fn terms_in(scope: Scope<'_>) -> usize {
    let horizon = scope.horizon.and_then(|last| usize::try_from(last).ok());
    horizon.map_or(usize::MAX, |last| last.saturating_add(1))
}

fn order(zeros: usize, numerator: &Factored, denominator: &Factored) -> usize {
    let top = numerator.degree().saturating_add(zeros).saturating_add(1);
    top.max(denominator.degree())
}

impl Product {
    /// The numerator and the denominator without the terms that lie past the horizon.
    fn in_sight(&self, scope: Scope<'_>) -> [Factored; 2] {
        [&self.numerator, &self.denominator].map(|product| product.truncated(terms_in(scope)))
    }
}

/// The coefficients of `product` below x^`len`, exactly or modulo the modulus of the `scope`.
fn expand(product: &Factored, len: usize, scope: Scope<'_>) -> Result<Vec<BigInt>> {
    fn lifted<R: Residues>(ring: &R, product: &Factored, len: usize) -> Result<Vec<BigInt>> {
        let residues = product.expand(ring, len)?;
        Ok(residues.iter().map(|c| ring.lift(c).into()).collect())
    }
    let (len, bits) = (
        len.min(product.degree().saturating_add(1)),
        product.bits(len),
    );
    // Short coefficients stay short, and keep their signs.
    let modulus = scope
        .modulus
        .filter(|m| m.bits() <= 64 || m.bits() as f64 <= bits);
    let bits = match modulus {
        Some(modulus) => modulus.bits() as f64,
        // A single factor is only copied.
        None if matches!(product.0[..], [(_, 1)]) => 0.0,
        None => bits,
    };
    sparse::admit(len.saturating_sub(1), sparse::dense_bytes(len as f64, bits))?;
    match modulus {
        Some(modulus) => with_residues!(modulus, |ring| lifted(&ring, product, len)),
        None => product.expand(&Integers, len),
    }
}

impl Source for Product {
    fn describe(&self) -> String {
        format!("a recurrence of order {}", self.full_horizon())
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let [top, bottom] = self.in_sight(scope);
        let (len, order) = (terms_in(scope), order(self.zeros, &top, &bottom));
        if order.min(len) > MAX_DEGREE {
            return Err(limits::order_too_high(format::roughly(order as f64)));
        }
        if order.min(len) > MAX_ORDER {
            // Common factors may still bring the order within the limit.
            let top = top.to_sparse()?.raised(self.zeros);
            return Definition::from_series(top.to_dense()?, bottom.to_sparse()?.to_dense()?);
        }
        let mut numerator = vec![BigInt::ZERO; self.zeros.min(len)];
        numerator.extend(expand(&top, len - numerator.len(), scope)?);
        let mut denominator = expand(&bottom, len, scope)?;
        // Modulo 1, even the constant term was reduced to zero.
        denominator.splice(..denominator.len().min(1), [BigInt::one()]);
        Ok(Definition::with_numerator(numerator, denominator))
    }

    /// Passes the series x^zeros through one factor after another, and expands nothing.
    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        let values = self.workload(scope)?.values;
        Cost::memory(2.0 * values * cost::bytes(0.0))
            .admit(|| format!("a table of {} values", format::roughly(values)))?;
        let (zeros, modulus) = (self.zeros, scope.modulus.cloned().map(BigInt::from));
        // Each factor, whether it divides, and the latest values of each of its copies.
        let mut stages = Vec::new();
        for (product, divides) in self.in_sight(scope).into_iter().zip([false, true]) {
            for (factor, exponent) in product.0 {
                stages.push((factor, divides, vec![VecDeque::<BigInt>::new(); exponent]));
            }
        }
        let reduce = move |value: BigInt| match &modulus {
            Some(modulus) => value.mod_floor(modulus),
            None => value,
        };
        Ok(Box::new((0..).map(move |position: usize| {
            let mut term = reduce(u8::from(position == zeros).into());
            for (factor, divides, copies) in &mut stages {
                for recent in copies {
                    let lags = factor.terms()[1..].iter();
                    let earlier = lags.map_while(|(lag, c)| Some(c * recent.get(lag - 1)?));
                    let earlier: BigInt = earlier.sum();
                    if *divides {
                        term = reduce(term - earlier);
                        recent.push_front(term.clone());
                    } else {
                        recent.push_front(term.clone());
                        term = reduce(term * &factor.terms()[0].1 + earlier);
                    }
                    recent.truncate(factor.degree());
                }
            }
            term
        })))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        let [top, bottom] = self.in_sight(scope);
        Ok(Workload {
            products: 2.0 * (top.weight() as f64 + bottom.weight() as f64),
            coefficient_bits: top.height().max(bottom.height()) as f64,
            values: top.degree() as f64 + bottom.degree() as f64 + 1.0,
        })
    }

    fn factors(&self, scope: Scope<'_>) -> Option<Factored> {
        let [top, bottom] = self.in_sight(scope);
        (order(self.zeros, &top, &bottom).min(terms_in(scope)) <= MAX_ORDER).then_some(bottom)
    }

    /// Within the limit on the order, the routes find a common factor of the exponents themselves.
    fn dilation(&self, scope: Scope<'_>) -> Option<Dilation> {
        let mut parts = self.in_sight(scope);
        if order(self.zeros, &parts[0], &parts[1]) <= MAX_ORDER {
            return None;
        }
        let factors = parts.iter().flat_map(|product| &product.0);
        let terms = factors.flat_map(|(factor, _)| factor.terms());
        let step = terms.fold(self.zeros, |step, term| step.gcd(&term.0));
        if step < 2 {
            return None;
        }
        for (factor, _) in parts.iter_mut().flat_map(|product| &mut product.0) {
            *factor = factor
                .terms()
                .iter()
                .map(|(i, c)| (i / step, c.clone()))
                .collect();
        }
        let ([numerator, denominator], zeros) = (parts, self.zeros / step);
        Some(Dilation {
            base: Arc::new(Self {
                zeros,
                numerator,
                denominator,
            }),
            factor: step.into(),
            is_filled: false,
        })
    }

    fn full_horizon(&self) -> u64 {
        order(self.zeros, &self.numerator, &self.denominator) as u64
    }
}
