//! The roots of the characteristic polynomial, factor by factor.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};

use crate::poly::factor::{Factor, factor};
use crate::poly::gcd::square_free;
use crate::poly::roots::radius::Radius;
use crate::poly::{self, cyclotomic};
use crate::ring::Integers;
use crate::runtime::error::{Error, ErrorKind, Result};

/// The highest degree that is factored. The preperiod does not count.
pub(super) const MAX_FACTORED_DEGREE: usize = 2_000;
/// No integer root is taken of a longer constant term.
const MAX_ROOTED_BITS: u64 = 1 << 16;

pub(super) struct Roots {
    /// They are coprime, and their product is the polynomial.
    pub parts: Vec<FactorRoots>,
    /// Why the parts need not be irreducible.
    pub refusal: Option<Error>,
}

/// A factor, whose roots are `scale` times those of `unit`.
pub(super) struct FactorRoots {
    pub factor: Factor,
    /// Above 1 only if that makes `unit` cyclotomic, or a quadratic with the constant term ±1.
    pub scale: BigInt,
    /// Only if that differs from the factor.
    unit: Option<Factor>,
    /// The largest modulus of a root, unless its proof is past the budget.
    pub radius: Option<Radius>,
}

impl Roots {
    /// Those of the polynomial with this `denominator`. The caller divides them by `ratio`.
    pub fn new(denominator: &[BigInt], ratio: &BigInt) -> Result<Self> {
        let (degree, monic) = (denominator.len() - 1, poly::reversed(denominator));
        let aperiodic = |(polynomial, exponent)| Factor {
            polynomial,
            exponent,
            period: None,
        };
        let mut refusal = (degree > MAX_FACTORED_DEGREE).then(|| {
            Error::limit(format!(
                "the characteristic polynomial has degree {degree}, and the factoring budget is \
                 degree {MAX_FACTORED_DEGREE}"
            ))
        });
        if refusal.is_some()
            && let Some(radius) = Radius::of_sparse(denominator)?
        {
            let parts = vec![FactorRoots::unscaled(aperiodic((monic, 1)), Some(radius))];
            return Ok(Self { parts, refusal });
        }
        let split = cyclotomic::split(&monic)?;
        let mut factors = Vec::new();
        if refusal.is_none() {
            match keep_refusal(factor(&split))? {
                Ok(found) => factors = found,
                Err(why) => refusal = Some(why),
            }
        }
        if refusal.is_some() {
            factors.extend(square_free(&split.rest)?.into_iter().map(aperiodic));
            factors.extend(Factor::cyclotomic(&split)?);
        }
        let parts = factors
            .into_iter()
            .map(|factor| FactorRoots::new(factor, ratio));
        let parts = parts.collect::<Result<_>>()?;
        Ok(Self { parts, refusal })
    }

    /// The largest modulus of a root, if that of each part is known.
    pub fn radius(&self) -> Option<Radius> {
        let larger = |most: Radius, part: &FactorRoots| Some(most.max(part.radius.clone()?));
        self.parts
            .iter()
            .try_fold(Radius::exactly(BigUint::ZERO), larger)
    }
}

impl FactorRoots {
    fn unscaled(factor: Factor, radius: Option<Radius>) -> Self {
        Self {
            unit: None,
            factor,
            scale: BigInt::one(),
            radius,
        }
    }

    fn new(factor: Factor, ratio: &BigInt) -> Result<Self> {
        let mut part = Self::unscaled(factor, None);
        if let Some((scale, unit)) = unit(&part.factor)? {
            (part.scale, part.unit) = (scale, Some(unit));
        }
        // Scripts read the growth of integers with roots such as ±2i as 2.000…, not as 2.
        part.radius = match part.modulus().filter(|t| t.is_one() || !ratio.is_one()) {
            Some(modulus) => Some(Radius::exactly(modulus.magnitude().clone())),
            None => Radius::of(&poly::reversed(&part.factor.polynomial))?,
        };
        Ok(part)
    }

    pub fn unit(&self) -> &Factor {
        self.unit.as_ref().unwrap_or(&self.factor)
    }

    /// The t for which each root is t times a root of unity.
    pub fn modulus(&self) -> Option<&BigInt> {
        self.unit().period.map(|_| &self.scale)
    }

    pub fn degree(&self) -> usize {
        self.factor.polynomial.len() - 1
    }
}

/// [`FactorRoots::scale`] and [`FactorRoots::unit`], if the first is above 1. Its d-th power is |f(0)|.
fn unit(factor: &Factor) -> Result<Option<(BigInt, Factor)>> {
    let (f, degree) = (&factor.polynomial, factor.polynomial.len() - 1);
    if degree > MAX_FACTORED_DEGREE || degree > 1 && f[0].bits() > MAX_ROOTED_BITS {
        return Ok(None);
    }
    let (size, scale) = (f[0].abs(), f[0].abs().nth_root(degree as u32));
    if scale.is_one() || scale.pow(degree as u32) != size {
        return Ok(None);
    }
    let stretched = poly::dilated(&Integers, f, &scale);
    if stretched.iter().any(|c| !(c % &size).is_zero()) {
        return Ok(None);
    }
    let polynomial = Vec::from_iter(stretched.iter().map(|c| c / &size));
    let split = cyclotomic::split(&polynomial)?;
    let period = match split.factors[..] {
        [(k, 1)] if split.rest.len() == 1 => Some(k),
        _ => None,
    };
    let unit = Factor {
        polynomial,
        exponent: factor.exponent,
        period,
    };
    Ok((period.is_some() || degree == 2).then_some((scale, unit)))
}

/// Moves the refusal of a fixed budget inside: the rest of the formula still stands.
pub(super) fn keep_refusal<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.kind() != ErrorKind::Limit => Err(error),
        kept => Ok(kept),
    }
}
