//! The summands of a closed form, and their exact values.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::integer::gcd::scalar_gcd;
use crate::poly;
use crate::poly::quotient::Quotient;
use crate::poly::{content, derivative, divide_series};
use crate::ring::{Integers, cost};
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::runtime::progress;

/// `expression`·`base`ᵐ/`denominator` for m = 0, 1, 2, …, in lowest terms.
#[derive(Clone, Debug)]
pub(super) struct Summand {
    pub expression: Expression,
    /// Positive.
    pub denominator: BigInt,
    pub base: BigInt,
}

/// ⌊(`weight` + c)/`divisor`⌋, which is the same for each c from 0 to `slack`.
#[derive(Clone, Debug)]
pub(super) struct Floor {
    pub weight: Vec<BigInt>,
    pub divisor: BigInt,
    pub slack: BigInt,
}

/// A factor of a [`Summand`]. A `weight` is a polynomial in m, from the constant term up.
#[derive(Clone, Debug)]
pub(super) enum Expression {
    /// A weight alone.
    Polynomial(Vec<BigInt>),
    /// m^power·table\[m mod the table's length\].
    Periodic {
        power: usize,
        table: Vec<BigInt>,
    },
    /// table\[m mod k\]·growth^⌊m/k⌋, for the table's length k.
    Geometric {
        table: Vec<BigInt>,
        growth: BigInt,
    },
    /// (u + v·√d)·((a + b·√d)/2)ᵐ plus its conjugate, for `weights` \[u, v\] and `root` \[a, b\].
    Radical {
        weights: [Vec<BigInt>; 2],
        root: [BigInt; 2],
        radicand: BigInt,
    },
    /// weight·F(stride·m + shift), or the same with L.
    Golden {
        weight: Vec<BigInt>,
        numbers: Golden,
        stride: usize,
        shift: i32,
    },
    RootSum(RootSum),
}

/// The sum of αᵐ·Σ mʲ·Aⱼ(α) over the roots α of a monic f, each divided by f′(α) if
/// `over_derivative`.
#[derive(Clone, Debug)]
pub(super) struct RootSum {
    pub polynomial: Vec<BigInt>,
    /// The Aⱼ, each with as many coefficients as f has roots.
    pub numerators: Vec<Vec<BigInt>>,
    pub over_derivative: bool,
}

/// The two named solutions of G(k + 1) = G(k) + G(k − 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Golden {
    Fibonacci,
    Lucas,
}

impl Golden {
    /// G(k) from k = `first` on.
    pub fn starting_at(self, first: i32) -> impl Iterator<Item = BigInt> {
        let [mut a, mut b] = match self {
            Self::Fibonacci => [0, 1],
            Self::Lucas => [2, 1],
        }
        .map(BigInt::from);
        for _ in first..0 {
            (a, b) = (b - &a, a);
        }
        let next = move || {
            a += &b;
            std::mem::swap(&mut a, &mut b);
            &b - &a
        };
        std::iter::repeat_with(next).skip(first.max(0) as usize)
    }
}

impl Expression {
    /// The coefficients: scaling all of them scales the value.
    fn coefficients_mut(&mut self) -> &mut [Vec<BigInt>] {
        match self {
            Self::Polynomial(one)
            | Self::Geometric { table: one, .. }
            | Self::Golden { weight: one, .. }
            | Self::Periodic { table: one, .. } => std::slice::from_mut(one),
            Self::Radical { weights, .. } => weights,
            Self::RootSum(sum) => &mut sum.numerators,
        }
    }

    /// The order of a recurrence that the values obey.
    pub fn order(&self) -> usize {
        match self {
            Self::Polynomial(one) | Self::Geometric { table: one, .. } => one.len(),
            Self::Periodic { power, table } => (power + 1) * table.len(),
            Self::Radical {
                weights: [u, v], ..
            } => 2 * u.len().max(v.len()),
            Self::Golden { weight, .. } => 2 * weight.len(),
            Self::RootSum(sum) => sum.numerators.len() * (sum.polynomial.len() - 1),
        }
    }

    /// The values at m = 0, 1, …, `count` − 1.
    fn values(&self, count: usize) -> Result<Vec<BigInt>> {
        let mut values = Vec::with_capacity(count);
        match self {
            Self::Polynomial(weight) => {
                for m in 0..count {
                    progress::checkpoint()?;
                    values.push(poly::evaluate(weight, &m.into()));
                }
            }
            Self::Geometric { table, growth } => {
                for m in 0..count {
                    let earlier = m.checked_sub(table.len()).map(|m| &values[m] * growth);
                    values.push(earlier.unwrap_or_else(|| table[m].clone()));
                }
            }
            Self::Periodic { power, table } => {
                let entries = table.iter().cycle().zip(0..count);
                values.extend(entries.map(|(c, m)| c * BigInt::from(m).pow(*power as u32)));
            }
            Self::Radical {
                weights: [u, v],
                root: [a, b],
                radicand,
            } => {
                // The power is (x + y·√d)/2, and a conjugate doubles the rational part.
                let (mut x, mut y) = (BigInt::from(2), BigInt::ZERO);
                for m in 0..count {
                    progress::checkpoint()?;
                    let surd = &y * radicand;
                    values.push(
                        poly::evaluate(u, &m.into()) * &x + poly::evaluate(v, &m.into()) * &surd,
                    );
                    (x, y) = ((&x * a + surd * b) / 2, (x * b + y * a) / 2);
                }
            }
            Self::Golden {
                weight,
                numbers,
                stride,
                shift,
            } => {
                for (number, m) in numbers.starting_at(*shift).step_by(*stride).zip(0..count) {
                    values.push(poly::evaluate(weight, &m.into()) * number);
                }
            }
            Self::RootSum(sum) => {
                values.resize(count, BigInt::ZERO);
                for numerator in sum.numerators.iter().rev() {
                    let traces = sum.traces(numerator, count)?;
                    for (m, (value, trace)) in values.iter_mut().zip(traces).enumerate() {
                        *value = &*value * m + trace;
                    }
                }
            }
        }
        Ok(values)
    }
}

impl RootSum {
    /// The sums over the roots with `numerator` alone, for m = 0, 1, …, `count` − 1.
    pub fn traces(&self, numerator: &[BigInt], count: usize) -> Result<Vec<BigInt>> {
        let f = &self.polynomial;
        let numerator = match self.over_derivative {
            true => numerator.to_vec(),
            false => Quotient::new(&Integers, f)?.mul(numerator, &derivative(&Integers, f))?,
        };
        // A/f is the sum of A(α)/(f′(α)·(x − α)), and 1/(x − α) that of αᵐ/x^(m+1).
        let (top, bottom) = (poly::reversed(&numerator), poly::reversed(f));
        divide_series(&Integers, &top, &bottom, count)
    }
}

impl Summand {
    /// `expression`/`denominator`, brought to lowest terms.
    pub fn new(mut expression: Expression, denominator: BigInt, fuel: &mut Fuel) -> Result<Self> {
        let mut all = expression.coefficients_mut().concat();
        all.push(denominator.clone());
        let sizes = all.iter().map(BigInt::bits).filter(|&bits| bits > 0);
        let (least, most) = (sizes.clone().min().unwrap_or(0), sizes.max().unwrap_or(0));
        fuel.spend(cost::products(3 * all.len(), least, most - least))?;
        // Euclid's algorithm is quadratic, unless it ends at once.
        let smallest = all.iter().find(|c| c.bits() == least);
        if smallest.is_some_and(|smallest| all.iter().any(|c| !(c % smallest).is_zero())) {
            fuel.spend(cost::products(2 * least as usize, least, 64))?;
        }
        let common = content(&all) * denominator.signum();
        let integers = expression.coefficients_mut().iter_mut().flatten();
        integers.for_each(|c| *c /= &common);
        let denominator = denominator / common;
        Ok(Self {
            expression,
            denominator,
            base: BigInt::one(),
        })
    }

    /// This summand times `base`ᵐ.
    pub fn times_power(mut self, base: &BigInt) -> Self {
        self.base *= base;
        self
    }

    /// The numerators at m = 0, 1, …, `count` − 1.
    pub fn values(&self, count: usize) -> Result<Vec<BigInt>> {
        Ok(poly::dilated(
            &Integers,
            &self.expression.values(count)?,
            &self.base,
        ))
    }

    /// The coefficients of the numerator, and then the denominator.
    pub fn integers(&self) -> Vec<BigInt> {
        let mut all = self.expression.clone().coefficients_mut().concat();
        all.push(self.denominator.clone());
        all
    }

    pub fn is_zero(&self) -> bool {
        self.integers().iter().rev().skip(1).all(BigInt::is_zero)
    }
}

/// The least common multiple of the denominators.
pub(super) fn common_denominator<'a>(summands: impl IntoIterator<Item = &'a Summand>) -> BigInt {
    summands.into_iter().fold(BigInt::one(), |all, summand| {
        let shared = scalar_gcd(&all, &summand.denominator);
        all * (&summand.denominator / shared)
    })
}
