//! A rational function of x, as a power of x times one fraction of two products.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::integer::rational::Rational;
use crate::parse::expr::bounded;
use crate::poly::factored::Factored;
use crate::poly::sparse::SparsePolynomial;
use crate::runtime::error::Result;
use crate::runtime::{format, limits};

/// The highest degree of a factor. It is expanded only as far as a question needs.
const MAX_SPARSE_DEGREE: usize = usize::MAX / 4;

/// x^valuation · numerator/denominator, where neither has the factor x. Zero has valuation 0.
///
/// The power of x is kept separate, so that even x^(10^18) takes no memory.
pub(super) struct Laurent {
    pub valuation: BigInt,
    pub numerator: Factored,
    pub denominator: Factored,
}

impl Laurent {
    fn new(valuation: BigInt, numerator: SparsePolynomial, denominator: Factored) -> Self {
        let (valuation, lowest, denominator) = match numerator.terms().first() {
            Some(&(lowest, _)) => (valuation + lowest, lowest, denominator),
            None => (BigInt::ZERO, 0, Factored::default()),
        };
        Self {
            valuation,
            numerator: numerator.lowered(lowest).into(),
            denominator,
        }
    }

    /// `coefficient`·x^`exponent`.
    pub fn monomial(coefficient: Rational, exponent: u8) -> Self {
        let (above, below) = coefficient.into_raw();
        let below = SparsePolynomial::constant(below).into();
        Self::new(exponent.into(), SparsePolynomial::constant(above), below)
    }

    pub fn negative(self) -> Self {
        self.times(Self::monomial(BigInt::from(-1).into(), 0))
    }

    pub fn plus(self, other: Self) -> Result<Self> {
        if self.numerator.is_zero() || other.numerator.is_zero() {
            return Ok(if self.numerator.is_zero() {
                other
            } else {
                self
            });
        }
        let (mut low, high) = if self.valuation <= other.valuation {
            (self, other)
        } else {
            (other, self)
        };
        let shift = high.valuation - &low.valuation;
        degree(&(&shift + high.numerator.degree()))?;
        let shift = degree(&shift)?;
        let mut tops = [
            low.numerator.to_sparse()?,
            high.numerator.to_sparse()?.raised(shift),
        ];
        let bottoms = [low.denominator.to_sparse()?, high.denominator.to_sparse()?];
        if bottoms[0] != bottoms[1] {
            tops = [tops[0].times(&bottoms[1])?, tops[1].times(&bottoms[0])?];
            low.denominator.0.extend(high.denominator.0);
        }
        let [first, second] = tops;
        Ok(Self::new(
            low.valuation,
            first.plus(second),
            low.denominator,
        ))
    }

    pub fn times(mut self, other: Self) -> Self {
        if self.numerator.is_zero() || other.numerator.is_zero() {
            return if self.numerator.is_zero() {
                self
            } else {
                other
            };
        }
        self.valuation += other.valuation;
        self.numerator.0.extend(other.numerator.0);
        self.denominator.0.extend(other.denominator.0);
        self
    }

    pub fn reciprocal(self) -> Result<Self> {
        if self.numerator.is_zero() {
            return Err(bounded::division_by_zero());
        }
        Ok(Self {
            valuation: -self.valuation,
            numerator: self.denominator,
            denominator: self.numerator,
        })
    }

    pub fn power(self, exponent: &BigInt) -> Result<Self> {
        let mut base = if exponent.is_negative() {
            self.reciprocal()?
        } else {
            self
        };
        let exponent = exponent.abs();
        for product in [&mut base.numerator, &mut base.denominator] {
            product.0.retain(|_| !exponent.is_zero());
            for (factor, times) in &mut product.0 {
                if let [(_, constant)] = factor.terms() {
                    let power = bounded::power(constant, &exponent)?;
                    bounded::admit_digits(&power)?;
                    *factor = SparsePolynomial::constant(power);
                } else if !factor.is_zero() {
                    let total = &exponent * *times;
                    let too_high =
                        || limits::order_too_high(format::integer(&(&total * factor.degree())));
                    *times = total.to_usize().ok_or_else(too_high)?;
                }
            }
        }
        base.valuation = bounded::product(&base.valuation, &exponent)?;
        Ok(base)
    }
}

/// A degree ≥ 0, unless it is too high.
pub(super) fn degree(value: &BigInt) -> Result<usize> {
    let degree = value
        .to_usize()
        .filter(|&degree| degree <= MAX_SPARSE_DEGREE);
    degree.ok_or_else(|| limits::order_too_high(format::integer(value)))
}
