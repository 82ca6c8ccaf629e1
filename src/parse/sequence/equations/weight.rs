//! Rational functions of n, the coefficients in an equation.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::integer::norms::height;
use crate::integer::rational::Rational;
use crate::parse::expr::bounded::{self, Bounded};
use crate::poly::{self, evaluate, shifted, sparse};
use crate::ring::Integers;
use crate::runtime::error::Result;

/// `slope`·n + `shift`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Affine {
    pub slope: BigInt,
    pub shift: BigInt,
}

impl Affine {
    pub fn new(slope: impl Into<BigInt>, shift: impl Into<BigInt>) -> Self {
        let (slope, shift) = (slope.into(), shift.into());
        Self { slope, shift }
    }

    pub fn at(&self, n: &BigInt) -> BigInt {
        &self.slope * n + &self.shift
    }

    /// This function at n + `distance`.
    pub fn shifted(&self, distance: &BigInt) -> Self {
        Self::new(self.slope.clone(), self.at(distance))
    }
}

/// `above`/`below`, from the constant terms up. Only constants are cancelled, so that it stays
/// undefined wherever it is as written. The highest coefficient below is positive.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Weight {
    pub above: Vec<BigInt>,
    pub below: Vec<BigInt>,
}

impl From<Rational> for Weight {
    fn from(value: Rational) -> Self {
        let (above, below) = value.into_raw();
        let (above, below) = (poly::trimmed(&Integers, vec![above]), vec![below]);
        Self { above, below }
    }
}

impl From<Vec<BigInt>> for Weight {
    fn from(polynomial: Vec<BigInt>) -> Self {
        let (above, below) = (poly::trimmed(&Integers, polynomial), vec![BigInt::one()]);
        Self { above, below }
    }
}

impl From<&Affine> for Weight {
    fn from(affine: &Affine) -> Self {
        vec![affine.shift.clone(), affine.slope.clone()].into()
    }
}

impl Weight {
    pub fn integer(value: impl Into<BigInt>) -> Self {
        vec![value.into()].into()
    }

    fn new(above: Vec<BigInt>, below: Vec<BigInt>) -> Result<Self> {
        let mut parts = [poly::trimmed(&Integers, above), below];
        let mut common = BigInt::zero();
        for c in parts.iter().rev().flatten() {
            if !common.is_one() {
                common = bounded::gcd(&common, c)?;
            }
        }
        if parts[1].last().is_some_and(BigInt::is_negative) {
            common = -common;
        }
        if !common.is_one() {
            parts.iter_mut().flatten().for_each(|c| *c /= &common);
        }
        let [above, below] = parts;
        Ok(Self { above, below })
    }

    pub fn is_zero(&self) -> bool {
        self.above.is_empty()
    }

    pub fn is_polynomial(&self) -> bool {
        self.below.len() == 1
    }

    /// The higher of the two degrees.
    pub fn degree(&self) -> usize {
        self.above.len().max(self.below.len()) - 1
    }

    pub fn bytes(&self) -> usize {
        let bytes = |c: &BigInt| 2 * size_of::<BigInt>() + c.bits() as usize / 8;
        self.above.iter().chain(&self.below).map(bytes).sum()
    }

    /// The coefficient of n^`power` in a polynomial.
    pub fn coefficient(&self, power: usize) -> Result<Rational> {
        let above = self.above.get(power).cloned().unwrap_or_default();
        bounded::fraction(above, self.below[0].clone())
    }

    pub fn constant(&self) -> Option<Rational> {
        let above = || self.above.first().cloned().unwrap_or_default();
        (self.degree() == 0).then(|| Rational::new_raw(above(), self.below[0].clone()))
    }

    pub fn at(&self, n: &BigInt) -> Result<Rational> {
        let [above, below] =
            [&self.above, &self.below].map(|part| Rational::from(evaluate(part, n)));
        above.times(&below.reciprocal()?)
    }

    pub fn plus(&self, other: &Self) -> Result<Self> {
        if self.below == other.below {
            let mut above = self.above.clone();
            poly::add_assign(&Integers, &mut above, &other.above);
            return Self::new(above, self.below.clone());
        }
        let [_, own, others] = poly::gcd::gcd(&self.below, &other.below)?;
        let mut above = product(&self.above, &others)?;
        poly::add_assign(&Integers, &mut above, &product(&other.above, &own)?);
        Self::new(above, product(&self.below, &others)?)
    }

    pub fn times(&self, other: &Self) -> Result<Self> {
        Self::new(
            product(&self.above, &other.above)?,
            product(&self.below, &other.below)?,
        )
    }

    pub fn negative(mut self) -> Self {
        self.above.iter_mut().for_each(|c| *c = -std::mem::take(c));
        self
    }

    pub fn reciprocal(&self) -> Result<Self> {
        if self.is_zero() {
            return Err(bounded::division_by_zero());
        }
        Self::new(self.below.clone(), self.above.clone())
    }

    /// The polynomial that is left when all below cancels, if it does.
    pub fn cancelled(&self) -> Result<Option<Self>> {
        let above = poly::exact_div(&self.above, &poly::primitive(&self.below))?;
        above
            .map(|above| Self::new(above, vec![poly::content(&self.below)]))
            .transpose()
    }

    /// This function at n + `distance`.
    pub fn shifted(&self, distance: &BigInt) -> Result<Self> {
        let len = self.degree() as f64;
        sparse::admit(
            self.degree(),
            len * len * len * distance.bits() as f64 / 64.0 / 64.0,
        )?;
        let [above, below] = [&self.above, &self.below].map(|part| shifted(part, distance));
        Ok(Self { above, below })
    }
}

/// The product of two polynomials, if the budget allows it.
pub(super) fn product(a: &[BigInt], b: &[BigInt]) -> Result<Vec<BigInt>> {
    match (a, b) {
        ([], _) | (_, []) => Ok(Vec::new()),
        ([c], all) | (all, [c]) => all.iter().map(|d| bounded::product(c, d)).collect(),
        _ => {
            let (len, bits) = (a.len() + b.len(), height(a) + height(b));
            sparse::admit(len - 2, sparse::dense_bytes(len as f64, bits as f64))?;
            poly::mul(&Integers, a, b)
        }
    }
}

/// The least common multiple of the denominators.
pub(super) fn common_denominator<'a>(
    weights: impl Iterator<Item = &'a Weight>,
) -> Result<Vec<BigInt>> {
    let mut multiple = vec![BigInt::one()];
    for weight in weights {
        if weight.below != multiple && weight.below != [BigInt::one()] {
            multiple = product(&multiple, &poly::gcd::gcd(&multiple, &weight.below)?[2])?;
        }
    }
    Ok(multiple)
}
