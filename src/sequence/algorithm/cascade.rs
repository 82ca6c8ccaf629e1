//! The division of P by a product Q₁·Q₂·…, by one factor after another.
//!
//! A term costs one product for each nonzero coefficient of a factor: k additions for k coins,
//! where the expanded product has up to k²/2 coefficients. This is the cascade form of a recursive
//! filter, and for Π 1/(1 − xᶜ) it is Euler's table of partitions (1748).

use std::collections::VecDeque;

use crate::poly::Polynomial;
use crate::poly::factored::Factored;
use crate::poly::sparse::SparseTerms;
use crate::ring::Ring;

pub(crate) struct Cascade<R: Ring> {
    ring: R,
    numerator: std::vec::IntoIter<R::Element>,
    stages: Vec<Stage<R>>,
}

/// The division by one factor of degree d.
struct Stage<R: Ring> {
    /// The signature, which is 1 minus the factor.
    lags: SparseTerms<R>,
    degree: usize,
    /// Up to d quotients, the newest first.
    recent: VecDeque<R::Element>,
}

impl<R: Ring> Cascade<R> {
    /// Each of the `factors` must start with 1, and be no constant.
    pub fn new(ring: &R, numerator: Polynomial<R>, factors: &Factored) -> Self {
        let mut stages = Vec::new();
        for (factor, exponent) in &factors.0 {
            let signature = factor.clone().negative();
            stages.extend((0..*exponent).map(|_| Stage {
                lags: SparseTerms::new(ring, &signature.terms()[1..]),
                degree: factor.degree(),
                recent: VecDeque::new(),
            }));
        }
        Self {
            ring: ring.clone(),
            numerator: numerator.into_iter(),
            stages,
        }
    }
}

impl<R: Ring> Iterator for Cascade<R> {
    type Item = R::Element;

    fn next(&mut self) -> Option<R::Element> {
        let ring = &self.ring;
        let mut term = &self.numerator.next().unwrap_or_else(|| ring.zero());
        for Stage {
            lags,
            degree,
            recent,
        } in &mut self.stages
        {
            // The oldest quotient lends its memory to the newest.
            let mut sum = ring.zero();
            if recent.len() == *degree {
                sum = lags.times_last(ring, recent.pop_back()?);
            }
            ring.add_assign(&mut sum, term);
            lags.add_products(ring, &mut sum, |lag| recent.get(lag - 1));
            recent.push_front(sum);
            term = &recent[0];
        }
        Some(term.clone())
    }
}
