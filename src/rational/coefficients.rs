//! A recurrence with fractions, as the source of the integers b(k) = a(k)·divisor·ratioᵏ.
//!
//! If a has the generating function F(x), b has divisor·F(ratio·x). At order d its coefficients
//! have O(d²) bits in all, so they are worked out only on need, and modulo what is asked.

use std::sync::Arc;

use num_traits::Zero;

use super::slopes::least_ratio;
use crate::integer::norms::log2;
use crate::integer::rational::{Rational, Scale};
use crate::runtime::error::Result;
use crate::sequence::source::{Definition, Naive, Scope, Source, Workload};

/// The fractions need not be in lowest terms.
pub(super) struct Coefficients {
    /// The first terms, or the numerator of the generating function.
    start: Vec<Rational>,
    starts_with_terms: bool,
    /// 1 − c₁x − c₂x² − …, for the signature c.
    denominator: Vec<Rational>,
    /// The least scale that makes all terms integers.
    pub scale: Scale,
    /// See [`least_ratio`].
    pub stride: u64,
}

impl Coefficients {
    pub fn new(
        start: Vec<Rational>,
        starts_with_terms: bool,
        denominator: Vec<Rational>,
    ) -> Result<Self> {
        let (ratio, stride) = least_ratio(&denominator)?;
        Ok(Self {
            scale: Scale::covering(ratio, &start)?,
            start,
            starts_with_terms,
            denominator,
            stride,
        })
    }

    fn order(&self) -> usize {
        self.start.len().max(self.denominator.len() - 1)
    }
}

/// The coefficients that can matter up to the horizon.
fn in_sight<'a>(values: &'a [Rational], scope: Scope<'_>) -> &'a [Rational] {
    let count = scope.horizon.and_then(|last| usize::try_from(last).ok());
    count.and_then(|last| values.get(..=last)).unwrap_or(values)
}

impl Source for Coefficients {
    fn describe(&self) -> String {
        format!("a recurrence of order {}", self.order())
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let start = self
            .scale
            .integers(in_sight(&self.start, scope), scope.modulus)?;
        let scale = Scale::of_ratio(self.scale.ratio.clone());
        let mut denominator = scale.integers(in_sight(&self.denominator, scope), scope.modulus)?;
        denominator[0] = 1.into();
        Ok(match self.starts_with_terms {
            true => Definition::with_terms(start, denominator),
            false => Definition::with_numerator(start, denominator),
        })
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        self.definition(scope)?.naive(scope)
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        let denominator = in_sight(&self.denominator, scope);
        let load = Workload::of(
            denominator[1..].iter().map(Rational::numer),
            denominator.len(),
        );
        let degree = denominator.iter().rposition(|c| !c.is_zero()).unwrap_or(0);
        let bits = load.coefficient_bits + degree as f64 * log2(&self.scale.ratio);
        let coefficient_bits = scope.modulus.map_or(bits, |m| bits.min(m.bits() as f64));
        Ok(Workload {
            coefficient_bits,
            ..load
        })
    }

    fn full_horizon(&self) -> u64 {
        self.order() as u64
    }
}
