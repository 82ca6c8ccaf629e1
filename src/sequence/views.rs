//! Sequences derived from a given one, so that sums, negative indices and small indices are
//! questions about plain terms.

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, ToPrimitive};

use super::Recurrence;
use super::definition::{Definition, Fraction, Start};
use super::fibonacci::FibonacciForm;
use super::source::{Scope, Source, Walk, Workload};
use super::system::System;
use crate::matrix::dense::Matrix;
use crate::poly;
use crate::ring::{Integers, Ring, WideResidues};
use crate::runtime::error::{Error, Result};
use crate::runtime::format;

impl Recurrence {
    /// A sequence that agrees with this one up to `last`, without the parts that come into play
    /// only later.
    pub(crate) fn up_to(&self, last: &BigUint) -> Cow<'_, Self> {
        match last.to_u64().filter(|&last| last < self.shared.reach) {
            Some(horizon) => Cow::Owned(self.derived(Early {
                whole: self.shared_source(),
                horizon,
            })),
            None => Cow::Borrowed(self),
        }
    }

    /// The sums of the first n terms. Continued backwards, the sum at −n is minus that of the n
    /// terms before the first, so any sum over a range is a difference of two.
    pub(crate) fn running_sums(&self) -> Self {
        let sums = self
            .shared
            .sums
            .get_or_init(|| self.derived(RunningSums(self.shared_source())));
        sums.clone().with_method(self.method)
    }

    /// The terms at positions −1, −2, …, exactly or modulo `modulus`, if they exist.
    pub(super) fn backwards(&self, modulus: Option<&BigUint>) -> Result<Self> {
        let (fraction, inverse) = self.invertible(modulus)?;
        // Σ a(−1−n)·xⁿ is −F(1/x)/x, which turns both polynomials around.
        let turned =
            |a: &[BigInt], factor: &BigInt| poly::scale(&Integers, &poly::reversed(a), factor);
        let mut numerator = fraction.numerator.clone();
        numerator.resize(fraction.order(), BigInt::ZERO);
        let mut denominator = turned(&fraction.denominator, &inverse);
        denominator[0] = BigInt::one();
        let start = Start::Numerator(turned(&numerator, &-inverse));
        Ok(self.derived(Arc::new(Definition { denominator, start })))
    }

    /// A generating function whose recurrence runs backwards too, and the inverse of the top
    /// coefficient of its denominator.
    pub(super) fn invertible(&self, modulus: Option<&BigUint>) -> Result<(&Fraction, BigInt)> {
        let last = |fraction: &Fraction| {
            fraction
                .denominator
                .get(fraction.order())
                .cloned()
                .unwrap_or_default()
        };
        let invert = |last: BigInt| match modulus {
            None => last.abs().is_one().then_some(last),
            Some(modulus) => WideResidues::new(modulus.clone())
                .embed(&last)
                .modinv(&modulus.clone().into()),
        };
        // The shortest recurrence's last coefficient divides that of any other.
        if let Some(inverse) = invert(last(self.given()?)) {
            return Ok((self.given()?, inverse));
        }
        let shortest = self.shortest()?;
        let inverse = invert(last(shortest)).ok_or_else(|| {
            let unit = modulus.map_or("1 or -1".into(), |m| format!("a unit modulo {}", format::integer(&m.clone().into())));
            Error::no_answer(format!(
                "there is no term below index {}: the shortest recurrence ends in the coefficient {}, and only {unit} lets it run backwards",
                format::integer(self.offset()),
                format::integer(&-last(shortest)),
            ))
        })?;
        Ok((shortest, inverse))
    }
}

/// A source that is never asked past `horizon`.
#[derive(Debug)]
struct Early {
    whole: Arc<dyn Source>,
    horizon: u64,
}

impl Early {
    fn narrow<'a>(&self, scope: Scope<'a>) -> Scope<'a> {
        Scope {
            horizon: Some(self.horizon),
            ..scope
        }
    }
}

impl Source for Early {
    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        self.whole.definition(self.narrow(scope))
    }

    fn system(&self, scope: Scope<'_>) -> Result<Option<Arc<System>>> {
        self.whole.system(self.narrow(scope))
    }

    fn walk(&self, scope: Scope<'_>) -> Result<Walk> {
        self.whole.walk(self.narrow(scope))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        self.whole.workload(self.narrow(scope))
    }

    fn closed_form(&self) -> Option<FibonacciForm> {
        self.whole.closed_form()
    }
}

#[derive(Debug)]
struct RunningSums(Arc<dyn Source>);

impl Source for RunningSums {
    /// The generating function times x/(1 − x).
    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let terms = self.0.definition(scope)?;
        let denominator = poly::mul(&Integers, &terms.denominator, &[1.into(), (-1).into()])?;
        let start = match &terms.start {
            Start::Terms(terms) => Start::Terms(sums(terms.iter().cloned(), None).collect()),
            Start::Numerator(numerator) => {
                Start::Numerator([&[BigInt::ZERO], &numerator[..]].concat())
            }
        };
        Ok(Arc::new(Definition { denominator, start }))
    }

    /// One more state, which adds up the terms.
    fn system(&self, scope: Scope<'_>) -> Result<Option<Arc<System>>> {
        let Some(System {
            matrix,
            left,
            right,
        }) = self.0.system(scope)?.as_deref().cloned()
        else {
            return Ok(None);
        };
        let longer = |row: &[BigInt], last: u8| [row, &[last.into()]].concat();
        let entries = matrix
            .rows()
            .flat_map(|row| longer(row, 0))
            .chain(longer(&left, 1));
        Ok(Some(Arc::new(System {
            matrix: Matrix::from_entries(matrix.size() + 1, entries.collect()),
            left: longer(&vec![BigInt::ZERO; matrix.size()], 1),
            right: longer(&right, 0),
        })))
    }

    fn walk(&self, scope: Scope<'_>) -> Result<Walk> {
        Ok(Box::new(sums(
            self.0.walk(scope)?,
            scope.modulus.cloned().map(BigInt::from),
        )))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        self.0.workload(scope)
    }

    fn closed_form(&self) -> Option<FibonacciForm> {
        self.0.closed_form()?.summed()
    }

    fn reach(&self) -> u64 {
        self.0.reach()
    }
}

/// 0, and then the sum after each term.
fn sums(
    terms: impl Iterator<Item = BigInt>,
    modulus: Option<BigInt>,
) -> impl Iterator<Item = BigInt> {
    let running = terms.scan(BigInt::ZERO, move |sum, term| {
        *sum += term;
        modulus.iter().for_each(|modulus| *sum %= modulus);
        Some(sum.clone())
    });
    std::iter::once(BigInt::ZERO).chain(running)
}
