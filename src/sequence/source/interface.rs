//! What a source of a sequence provides. Each method of evaluation asks the source for a form of
//! its own, so that the methods check each other from the input on.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::signature::{Definition, Naive};
use crate::matrix::representation::LinearRepresentation;
use crate::poly::factored::Factored;
use crate::runtime::error::Result;

/// What is asked of a source need be right only modulo this, and only this far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scope<'a> {
    pub modulus: Option<&'a BigUint>,
    /// The last position that will be asked for, if it is known.
    pub horizon: Option<u64>,
}

impl<'a> Scope<'a> {
    /// All terms, exactly or modulo `modulus`.
    pub fn unbounded(modulus: Option<&'a BigUint>) -> Self {
        let horizon = None;
        Self { modulus, horizon }
    }
}

/// An oracle steps over this many terms that its sequence leaves out. Past that it starts from
/// [`FarTerms`].
pub(super) const MAX_SKIPPED: usize = 1 << 10;

/// So many terms of a sequence from a position on, exactly or modulo a number, by a fast route.
pub(crate) type FarTerms =
    fn(&Arc<Definition>, &BigInt, usize, Option<&BigUint>) -> Result<Vec<BigInt>>;

/// What one step of an oracle takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Workload {
    /// The products, or plain additions.
    pub products: f64,
    /// The size of the largest constant in them.
    pub coefficient_bits: f64,
    /// The values that are kept from step to step.
    pub values: f64,
}

impl Workload {
    /// One product for each of `coefficients` that is not zero.
    pub fn of<'a>(coefficients: impl Iterator<Item = &'a BigInt> + Clone, values: usize) -> Self {
        let bits = coefficients.map(BigInt::bits);
        Self {
            products: bits.clone().filter(|&bits| bits > 0).count() as f64,
            coefficient_bits: bits.max().unwrap_or(0) as f64,
            values: values as f64,
        }
    }
}

/// A closed form a(n) = (`base`(n) + `periodic`\[n mod its length\]) / `divisor`.
#[derive(Clone)]
pub(crate) struct Decomposition {
    pub base: Arc<dyn Source>,
    pub periodic: Vec<i64>,
    pub divisor: u32,
}

/// A sequence stretched by a `factor` above 1: a(n·`factor`) = `base`(n).
#[derive(Clone)]
pub(crate) struct Dilation {
    pub base: Arc<dyn Source>,
    pub factor: BigUint,
    /// Whether a term between two multiples equals that at the next, as in prefix sums. Otherwise
    /// it is zero.
    pub is_filled: bool,
}

/// A sequence as the user gave it.
pub(crate) trait Source: Send + Sync {
    /// What it is, in a few words: "a matrix of 4 rows".
    fn describe(&self) -> String;

    /// A recurrence for the sequence, not necessarily the minimal one.
    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>>;

    /// The oracle: the terms straight from what was given, on plain num-bigint arithmetic.
    fn naive(&self, scope: Scope<'_>) -> Result<Naive>;

    fn workload(&self, scope: Scope<'_>) -> Result<Workload>;

    /// The source's own transfer matrix, if it has one.
    fn representation(&self, _scope: Scope<'_>) -> Result<Option<Arc<LinearRepresentation>>> {
        Ok(None)
    }

    /// The closed form that the source knows of itself, if any.
    fn closed_form(&self) -> Option<Decomposition> {
        None
    }

    /// The denominator of [`Source::definition`] as a product, as far as the horizon, if it was
    /// given as one.
    fn factors(&self, _scope: Scope<'_>) -> Option<Factored> {
        None
    }

    /// The sequence as a stretched one, if the source knows that without its recurrence.
    fn dilation(&self, _scope: Scope<'_>) -> Option<Dilation> {
        None
    }

    /// A lower estimate of the bits of a far term, if one costs far less than the recurrence.
    fn least_bits(&self, _position: &BigUint) -> Result<f64> {
        Ok(0.0)
    }

    /// A horizon at this position or later saves no work.
    fn full_horizon(&self) -> u64 {
        0
    }

    /// If the oracle starts from terms that a fast route gave: a source whose oracle does not, and
    /// the position there of this one's first term.
    fn unshifted(&self) -> Option<(Arc<dyn Source>, BigInt)> {
        None
    }

    /// Refuses an `index` below the `offset` if the source gives it no meaning.
    fn admit_below_offset(&self, _index: &BigInt, _offset: &BigInt) -> Result<()> {
        Ok(())
    }
}

impl Source for Arc<Definition> {
    fn describe(&self) -> String {
        format!("a recurrence of order {}", self.order())
    }

    fn definition(&self, _scope: Scope<'_>) -> Result<Arc<Definition>> {
        Ok(Arc::clone(self))
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        Ok(Arc::clone(self).step_naively(scope.modulus))
    }

    fn workload(&self, _scope: Scope<'_>) -> Result<Workload> {
        let denominator = &self.denominator;
        Ok(Workload::of(denominator[1..].iter(), denominator.len()))
    }
}
