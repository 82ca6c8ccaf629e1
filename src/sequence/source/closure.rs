//! Sums, termwise products and powers, and subsequences, which have constant coefficients again.
//!
//! For orders d and e, a sum has order at most d + e, a product d·e, a k-th power
//! C(d + k − 1, k) and a subsequence d. A recurrence of order at most r is fixed by 2r terms, so the
//! one that fits them is proven (Kauers and Paule, *The Concrete Tetrahedron*, 2011).

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::interface::{FarTerms, MAX_SKIPPED, Scope, Source, Workload};
use super::signature::{Definition, Naive};
use crate::integer::norms::{float, height};
use crate::poly;
use crate::poly::minimal::integer::{Fit, minimal_recurrence};
use crate::poly::minimal::reeds_sloane;
use crate::ring::{Integers, Residues, Ring, Semiring, cost, with_residues};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::limits;

/// Up to this step, the terms between those of a subsequence cost less than a jump to each.
const MAX_STEPPED: usize = 16;

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Sum,
    Product,
}

/// a(n) + b(n), or a(n)·b(n).
pub(crate) struct Termwise {
    pub operation: Operation,
    pub operands: [Arc<dyn Source>; 2],
    pub far_terms: FarTerms,
}

/// a(n)^`exponent`.
pub(crate) struct Power {
    pub base: Arc<dyn Source>,
    pub exponent: u32,
    pub far_terms: FarTerms,
}

/// a(`start` + `step`·n), for a `step` of 1 or more.
pub(crate) struct Subsequence {
    pub whole: Arc<dyn Source>,
    pub start: BigUint,
    pub step: BigUint,
    pub far_terms: FarTerms,
}

impl Source for Termwise {
    fn describe(&self) -> String {
        match self.operation {
            Operation::Sum => "a sum of sequences".into(),
            Operation::Product => "a product of sequences".into(),
        }
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let [a, b] = &self.operands;
        let (a, b) = (a.definition(scope)?, b.definition(scope)?);
        if let Operation::Sum = self.operation {
            limits::admit_order(a.order() + b.order())?;
            let a = a.generating_function(&Integers)?;
            let b = b.generating_function(&Integers)?;
            let mut numerator = poly::mul(&Integers, &a.numerator, &b.denominator)?;
            let other = poly::mul(&Integers, &b.numerator, &a.denominator)?;
            poly::add_assign(&Integers, &mut numerator, &other);
            let denominator = poly::mul(&Integers, &a.denominator, &b.denominator)?;
            return Ok(Definition::with_numerator(numerator, denominator));
        }
        let degrees = [&a, &b].map(|operand| operand.denominator.len() - 1);
        let preperiod = (a.order() - degrees[0]).max(b.order() - degrees[1]);
        let order = degrees[0].saturating_mul(degrees[1]);
        fitted(order.saturating_add(preperiod), scope, &|first, count| {
            let terms = |operand| (self.far_terms)(operand, &first.into(), count, scope.modulus);
            let pairs = terms(&a)?.into_iter().zip(terms(&b)?);
            Ok(pairs.map(|(a, b)| Integers.mul(&a, &b)).collect())
        })
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        let (operation, modulus) = (self.operation, scope.modulus.cloned().map(BigInt::from));
        let [a, b] = &self.operands;
        let pairs = a.naive(scope)?.zip(b.naive(scope)?);
        Ok(Box::new(pairs.map(move |(a, b)| {
            let term = match operation {
                Operation::Sum => a + b,
                Operation::Product => a * b,
            };
            modulus.as_ref().map(|m| term.mod_floor(m)).unwrap_or(term)
        })))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        let [a, b] = &self.operands;
        let (a, b) = (a.workload(scope)?, b.workload(scope)?);
        Ok(Workload {
            products: a.products + b.products + 1.0,
            coefficient_bits: a.coefficient_bits.max(b.coefficient_bits),
            values: a.values + b.values,
        })
    }

    fn full_horizon(&self) -> u64 {
        let [a, b] = &self.operands;
        let values = |source: &Arc<dyn Source>| {
            let workload = source.workload(Scope::default());
            workload.map_or(0.0, |workload| workload.values)
        };
        let own = match self.operation {
            Operation::Sum => 0,
            Operation::Product => (2.0 * values(a) * values(b)) as u64,
        };
        own.max(a.full_horizon()).max(b.full_horizon())
    }
}

impl Power {
    /// The number of monomials of this degree in so many `roots`. It saturates.
    fn monomials(&self, roots: f64) -> f64 {
        let (degree, others) = (f64::from(self.exponent), roots - 1.0);
        let factors = (1..=degree.min(others).min(64.0) as u32).map(f64::from);
        factors.fold(1.0, |count, i| count * (degree.max(others) + i) / i)
    }

    fn raised(&self, modulus: Option<&BigUint>) -> impl Fn(BigInt) -> BigInt + use<> {
        let (exponent, modulus) = (self.exponent, modulus.cloned().map(BigInt::from));
        move |term| match &modulus {
            Some(modulus) => term.modpow(&exponent.into(), modulus),
            None => term.pow(exponent),
        }
    }
}

impl Source for Power {
    fn describe(&self) -> String {
        format!("a power of {}", self.base.describe())
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let base = self.base.definition(scope)?;
        let degree = base.denominator.len() - 1;
        let order = self.monomials(degree as f64).round() + (base.order() - degree) as f64;
        fitted(order as usize, scope, &|first, count| {
            let terms = (self.far_terms)(&base, &first.into(), count, scope.modulus)?;
            if scope.modulus.is_none() {
                let (bits, count) = (
                    height(&terms) as f64 * f64::from(self.exponent),
                    count as f64,
                );
                let seconds = count * cost::division(bits, bits);
                (Cost::time(seconds) + Cost::memory((count + 4.0) * cost::bytes(bits)))
                    .admit(|| self.describe())?;
            }
            Ok(terms.into_iter().map(self.raised(scope.modulus)).collect())
        })
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        Ok(Box::new(
            self.base.naive(scope)?.map(self.raised(scope.modulus)),
        ))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        let mut workload = self.base.workload(scope)?;
        workload.products += f64::from(self.exponent);
        Ok(workload)
    }

    fn full_horizon(&self) -> u64 {
        let roots = self.base.workload(Scope::default());
        let own = 2.0 * self.monomials(roots.map_or(0.0, |workload| workload.values));
        self.base.full_horizon().max(own as u64)
    }
}

impl Subsequence {
    fn position(&self, n: impl Into<BigUint>) -> BigUint {
        &self.start + &self.step * n.into()
    }

    /// The start and the step, if the oracle steps over the terms that they leave out.
    fn stepped(&self) -> Option<[usize; 2]> {
        let [start, step] = [&self.start, &self.step].map(|n| n.to_usize());
        Some([start?, step?]).filter(|ends| ends.iter().all(|&n| n <= MAX_SKIPPED))
    }

    fn widen<'a>(&self, scope: Scope<'a>) -> Scope<'a> {
        let horizon = scope.horizon.and_then(|n| self.position(n).to_u64());
        Scope { horizon, ..scope }
    }
}

impl Source for Subsequence {
    fn describe(&self) -> String {
        format!("a subsequence of {}", self.whole.describe())
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let whole = self.whole.definition(self.widen(scope))?;
        let from = |n: usize, count| {
            (self.far_terms)(&whole, &self.position(n).into(), count, scope.modulus)
        };
        fitted(whole.order(), scope, &|first, count| {
            if let Some(step @ ..=MAX_STEPPED) = self.step.to_usize() {
                let terms = from(first, (count - 1) * step + 1)?;
                return Ok(terms.into_iter().step_by(step).collect());
            }
            let singles = (first..first + count).map(|n| Ok(from(n, 1)?.remove(0)));
            singles.collect()
        })
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        let Some([start, step]) = self.stepped() else {
            return self.definition(scope)?.naive(scope);
        };
        let terms = self.whole.naive(self.widen(scope))?;
        Ok(Box::new(terms.skip(start).step_by(step)))
    }

    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        let mut workload = self.whole.workload(self.widen(scope))?;
        match self.stepped() {
            Some([_, step]) => workload.products *= step as f64,
            // Its own recurrence is dense, and has the roots of the whole to the power `step`.
            None => {
                let bits = (workload.coefficient_bits + 1.0) * float(&self.step);
                workload.coefficient_bits = scope.modulus.map_or(bits, |m| m.bits() as f64);
                workload.products = workload.values;
            }
        }
        Ok(workload)
    }
}

/// The recurrence of a sequence whose order is at most `order`, from its `terms`: so many from a
/// position on.
fn fitted(
    order: usize,
    scope: Scope<'_>,
    terms: &dyn Fn(usize, usize) -> Result<Vec<BigInt>>,
) -> Result<Arc<Definition>> {
    let enough = order.saturating_mul(2).max(1);
    let wanted = scope
        .horizon
        .and_then(|last| last.checked_add(1)?.to_usize());
    let count = wanted.unwrap_or(enough).min(enough);
    limits::admit_order(count / 2)?;
    let (n, subject) = (count as f64, || format!("a recurrence of order {order}"));
    match scope.modulus {
        Some(modulus) => cost::on_residues(modulus.bits(), n * n, n, 16.0 * n).admit(subject)?,
        None => {
            let bits = terms(count - 1, 1)?[0].bits() as f64;
            cost::on_integers(bits, bits, n, 4.0 * n).admit(subject)?;
        }
    }
    let mut terms = terms(0, count)?;
    let denominator: Vec<BigInt> = match scope.modulus {
        _ if count < enough => vec![BigInt::one()],
        Some(modulus) => with_residues!(modulus, |ring| {
            let found = reeds_sloane::minimal_denominator(&ring, &ring.embed_all(&terms))?;
            found.iter().map(|c| ring.lift(c).into()).collect()
        }),
        None => match minimal_recurrence(&terms, order)? {
            Fit::Integers(signature) => {
                terms.truncate(signature.len());
                return Definition::from_signature(signature, terms);
            }
            _ => return Err(Error::mismatch("the bound on its order")),
        },
    };
    if count == enough {
        terms.truncate(denominator.len() - 1);
    }
    Ok(Definition::with_terms(terms, denominator))
}
