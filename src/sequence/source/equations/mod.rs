//! A system of linear equations between sequences, as the source of one of them.
//!
//! A forcing term is a sequence like the others, with the equation of its own roots, so every
//! system here is homogeneous. A product of sequences is an input, whose recurrence is found on
//! need, and only modulo what is asked.

mod elimination;
mod naive;
mod system;
mod transfer;

use std::sync::Arc;

use naive::Evaluation;
use system::Equations;
pub(crate) use system::{Link, Rule, dependency_order};

use super::interface::{Scope, Source, Workload};
use super::signature::{Definition, Naive};
use crate::poly::sparse::SparsePolynomial;
use crate::runtime::error::Result;
use crate::runtime::limits::{self, MAX_ROWS};

/// Elimination is cubic in the number of sequences and hardly minds long lags. A transfer matrix
/// is the opposite, and takes over above this many.
const MAX_ELIMINATED: usize = 12;

/// The sequence number `target` of a system. No link may reach below the first index of its
/// sequence, and links of lag 0 may form no cycle.
pub(crate) fn source(rules: Vec<Rule>, target: usize) -> Result<Arc<dyn Source>> {
    let mut equations = Equations::new(rules, target)?;
    let [only] = &mut equations.rules[..] else {
        return Ok(Arc::new(Arc::new(equations)));
    };
    if let Some(input) = only.input.take() {
        return Ok(input);
    }
    // One equation is a recurrence as it stands, at any order.
    limits::admit_order(only.stated.len())?;
    let denominator = SparsePolynomial::constant(1).plus(only.polynomial(0).negative());
    let terms = std::mem::take(&mut only.stated);
    Ok(Arc::new(Definition::with_terms(
        terms,
        denominator.to_dense()?,
    )))
}

impl Source for Arc<Equations> {
    fn describe(&self) -> String {
        format!("a system of {} sequences", self.rules.len())
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let equations = &self.resolved(scope)?;
        let mut values = Evaluation::new(Arc::clone(equations), scope)?;
        let early = values.terms_until(equations.settled())?;
        let state_size: usize = equations.depths().iter().sum();
        let definition = if self.rules.len() > MAX_ELIMINATED && state_size <= MAX_ROWS {
            transfer::definition(equations, values, early, scope.modulus)?
        } else {
            elimination::definition(equations, &values, early)?
        };
        limits::admit_order(definition.order())?;
        Ok(definition)
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        let mut values = Evaluation::new(Arc::clone(self), scope)?;
        values.terms_until(self.rules[self.target].first)?;
        Ok(Box::new(std::iter::repeat_with(move || {
            values.step().clone()
        })))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        let links = self.rules.iter().flat_map(|rule| &rule.links);
        let coefficients = links.map(|link| &link.coefficient);
        let mut workload = Workload::of(coefficients, self.depths().iter().sum());
        for (_, input, scope) in self.inputs(scope) {
            let more = input.workload(scope)?;
            workload.products += more.products;
            workload.coefficient_bits = workload.coefficient_bits.max(more.coefficient_bits);
            workload.values += more.values;
        }
        Ok(workload)
    }

    fn full_horizon(&self) -> u64 {
        let horizons = self
            .inputs(Scope::default())
            .map(|(_, input, _)| input.full_horizon());
        horizons.max().unwrap_or(0)
    }
}
