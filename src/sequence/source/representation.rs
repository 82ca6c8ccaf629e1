//! The sequence left·Tⁿ·right of a matrix T, as a source.

use std::sync::Arc;

use num_bigint::BigUint;

use super::interface::{Scope, Source, Workload};
use super::signature::{Definition, Naive};
use crate::matrix::automaton::Automaton;
use crate::matrix::pumping::{self, PUMPED_STATES};
use crate::matrix::representation::LinearRepresentation;
use crate::matrix::wiedemann;
use crate::runtime::error::Result;

impl Source for Arc<LinearRepresentation> {
    fn describe(&self) -> String {
        format!("a matrix of {} rows", self.matrix.size())
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let [numerator, denominator] =
            wiedemann::generating_function(self, scope.modulus, scope.horizon)?;
        Ok(Definition::with_numerator(numerator, denominator))
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        Ok(Box::new(Arc::clone(self).step_naively(scope.modulus)))
    }

    fn workload(&self, _scope: Scope<'_>) -> Result<Workload> {
        let entries = self.matrix.rows.iter().flat_map(|row| row.values());
        Ok(Workload::of(entries, 2 * self.matrix.size()))
    }

    fn representation(&self, _scope: Scope<'_>) -> Result<Option<Arc<LinearRepresentation>>> {
        Ok(Some(Arc::clone(self)))
    }

    fn least_bits(&self, position: &BigUint) -> Result<f64> {
        Arc::new(Automaton::from_representation(self)).least_bits(position)
    }

    /// Finding the recurrence takes twice as many terms as there are rows.
    fn full_horizon(&self) -> u64 {
        2 * self.matrix.size() as u64
    }
}

impl Source for Arc<Automaton> {
    fn describe(&self) -> String {
        format!("a matrix of {} rows", self.size())
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let [numerator, denominator] = wiedemann::of_automaton(self, scope.modulus, scope.horizon)?;
        Ok(Definition::with_numerator(numerator, denominator))
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        Ok(Box::new(Arc::clone(self).step_naively(scope.modulus)))
    }

    fn workload(&self, _scope: Scope<'_>) -> Result<Workload> {
        Ok(Workload {
            products: (self.rows.entries() + self.rows.count()) as f64,
            coefficient_bits: self.rows.height() as f64,
            values: (self.size() + self.rows.count()) as f64,
        })
    }

    fn representation(&self, _scope: Scope<'_>) -> Result<Option<Arc<LinearRepresentation>>> {
        Ok(Some(Arc::new(self.to_representation()?)))
    }

    fn least_bits(&self, position: &BigUint) -> Result<f64> {
        match self.size() < PUMPED_STATES {
            true => Ok(0.0),
            false => pumping::least_bits(self, position),
        }
    }

    fn full_horizon(&self) -> u64 {
        2 * self.size() as u64
    }
}
