//! What the roots of one irreducible factor add to a sequence.
//!
//! With characteristic polynomial χ, term m is the sum of the residues of xᵐ·P(x)/χ(x), for a P of
//! lower degree. Conjugate roots share one formula, which is worked out in ℤ\[x\] modulo their
//! polynomial (Bronstein and Salvy 1993). A factor of multiplicity e costs one inverse and O(e²)
//! products in that ring.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::scaling::length;
use super::summand::{Expression, RootSum, Summand};
use crate::integer::norms::height;
use crate::poly;
use crate::poly::factor::Factor;
use crate::poly::gcd::{bezout, gcd_mod_cost};
use crate::poly::quotient::Quotient;
use crate::poly::{derivative, exact_div};
use crate::ring::{Integers, cost};
use crate::runtime::cost::WORD_OP;
use crate::runtime::error::{Error, Result};
use crate::runtime::fuel::Fuel;

/// Up to this degree a simple root's coefficient is also tried as a polynomial in the root. Its
/// denominator holds the discriminant, so at a higher degree it is rarely the shorter form.
pub(super) const SMALL_DEGREE: usize = 16;
/// Up to this degree an inverse comes from the adjugate, which is faster than from residues modulo
/// primes, by far if the coefficients are long.
pub(super) const ADJUGATE_DEGREE: usize = 8;

/// The residues of xᵐ·`top`/`bottom` at the roots of `factor`, which divides `bottom`. Up to the
/// degree 2 they are not over the derivative.
pub(super) fn residues(
    top: &[BigInt],
    bottom: &[BigInt],
    factor: &Factor,
    fuel: &mut Fuel,
) -> Result<Summand> {
    let f = &factor.polynomial;
    let field = NumberField {
        polynomial: f,
        ring: Quotient::new(&Integers, f)?,
    };
    if factor.exponent == 1 && f.len() > SMALL_DEGREE + 1 {
        let lost = || Error::check_failed("a factor does not divide its polynomial");
        let cofactor = exact_div(bottom, f)?.ok_or_else(lost)?;
        let (inverse, denominator) = field.inverse(cofactor, fuel)?;
        let numerator = field
            .ring
            .mul(&field.ring.reduce(top.to_vec())?, &inverse)?;
        return field.summand(vec![numerator], denominator, true, fuel);
    }
    let (numerators, denominator) = field.laurent(top, bottom, factor.exponent, fuel)?;
    if f.len() <= 3 {
        return field.summand(numerators, denominator, false, fuel);
    }
    let slope = derivative(&Integers, f);
    let scaled = numerators.iter().map(|a| field.ring.mul(a, &slope));
    let scaled = scaled.collect::<Result<_>>()?;
    let over = field.summand(scaled, denominator.clone(), true, fuel)?;
    let plain = field.summand(numerators, denominator, false, fuel)?;
    let is_shorter = length(&plain.integers()) <= length(&over.integers());
    Ok(if is_shorter { plain } else { over })
}

/// ℚ(α), whose elements are polynomials in α over a denominator that the caller keeps.
struct NumberField<'a> {
    polynomial: &'a [BigInt],
    ring: Quotient<Integers>,
}

impl NumberField<'_> {
    /// The residue at a root of this multiplicity, over αᵐ: a polynomial in m, and its denominator.
    ///
    /// With x = α(1 + t), it is the coefficient of t^(e−1) in (1 + t)ᵐ·c(t), where c is the series
    /// of α·P/(χ/tᵉ). That is the sum of C(m, j)·c_(e−1−j).
    fn laurent(
        &self,
        top: &[BigInt],
        bottom: &[BigInt],
        exponent: usize,
        fuel: &mut Fuel,
    ) -> Result<(Vec<Vec<BigInt>>, BigInt)> {
        let degree = self.polynomial.len() - 1;
        let mut bottom = expansion(bottom).skip(exponent).take(exponent);
        let (inverse, scale) = self.inverse(bottom.next().unwrap_or_default(), fuel)?;
        // Substituting scale·t for t leaves only integers: series[i] = cᵢ·scale^(i+1).
        let bits = exponent as u64 * scale.bits().max(height(&inverse));
        fuel.spend(cost::products(
            exponent.pow(2) * (4 + degree * degree.min(32)),
            bits,
            bits / 4,
        ))?;
        let mut powers = vec![BigInt::one()];
        let (mut series, mut lags) = (Vec::<Vec<BigInt>>::new(), Vec::<Vec<BigInt>>::new());
        for (i, own) in expansion(top).take(exponent).enumerate() {
            let own = self.ring.reduce([vec![BigInt::ZERO], own].concat())?;
            let mut rest = poly::scale(&Integers, &own, &powers[i]);
            for (lag, earlier) in lags.iter().zip(series.iter().rev()) {
                poly::sub_assign(&Integers, &mut rest, &self.ring.mul(lag, earlier)?);
            }
            series.push(self.ring.mul(&rest, &inverse)?);
            if let Some(lag) = bottom.next().filter(|lag| !lag.iter().all(BigInt::is_zero)) {
                lags.push(poly::scale(&Integers, &self.ring.reduce(lag)?, &powers[i]));
            }
            powers.push(&powers[i] * &scale);
        }
        // Horner's rule, as C(m, j + 1) = C(m, j)·(m − j)/(j + 1).
        let (mut sum, mut factorial) = (Vec::<Vec<BigInt>>::new(), BigInt::one());
        for (j, c) in (0..exponent).rev().zip(&series) {
            sum.insert(0, poly::scale(&Integers, c, &(&factorial * &powers[j])));
            for i in 1..sum.len() {
                let lower = poly::scale(&Integers, &sum[i], &j.into());
                poly::sub_assign(&Integers, &mut sum[i - 1], &lower);
            }
            factorial *= j.max(1);
        }
        Ok((sum, factorial * &powers[exponent]))
    }

    /// 1/`a`, as a numerator and a denominator.
    fn inverse(&self, a: Vec<BigInt>, fuel: &mut Fuel) -> Result<(Vec<BigInt>, BigInt)> {
        let (f, degree) = (self.polynomial, self.polynomial.len() - 1);
        let hadamard = |a: &[BigInt]| norm_bits(a) * degree + norm_bits(f) * a.len();
        let unreduced = hadamard(&a);
        let a = poly::trimmed(&Integers, self.ring.reduce(a)?);
        let bits = unreduced.min(hadamard(&a));
        if degree <= ADJUGATE_DEGREE {
            fuel.spend(cost::products(4 * degree.pow(3), bits as u64, height(&a)))?;
            return self.adjugate(&a);
        }
        let primes = bits as f64 / 31.0;
        let remaindering = primes * (4 * f.len() + 1000) as f64 * WORD_OP;
        fuel.spend(primes * (gcd_mod_cost(f.len()).seconds + remaindering))?;
        bezout(&a, f).map(|(inverse, _, denominator)| (inverse, denominator))
    }

    /// ±N/`a` and ±N, for the norm N, by Faddeev and LeVerrier's recursion. It needs no gcd.
    fn adjugate(&self, a: &[BigInt]) -> Result<(Vec<BigInt>, BigInt)> {
        let slope = derivative(&Integers, self.polynomial);
        let trace = |b: &[BigInt]| {
            self.ring
                .mul(b, &slope)
                .map(|mut c| c.pop().unwrap_or_default())
        };
        let mut adjugate = vec![BigInt::one()];
        for k in 1..slope.len() {
            adjugate = self.ring.mul(a, &adjugate)?;
            let coefficient = trace(&adjugate)? / k;
            adjugate[0] -= coefficient;
        }
        let norm = self.ring.mul(a, &adjugate)?.swap_remove(0);
        Ok((adjugate, norm))
    }

    fn summand(
        &self,
        numerators: Vec<Vec<BigInt>>,
        denominator: BigInt,
        over_derivative: bool,
        fuel: &mut Fuel,
    ) -> Result<Summand> {
        let sum = RootSum {
            polynomial: self.polynomial.to_vec(),
            numerators,
            over_derivative,
        };
        Summand::new(Expression::RootSum(sum), denominator, fuel)
    }
}

/// The coefficients of 1, t, t², … in a(x·(1 + t)): each weights aₖ by a binomial C(k, j).
fn expansion(a: &[BigInt]) -> impl Iterator<Item = Vec<BigInt>> {
    let mut weighted = a.to_vec();
    (0usize..).map(move |j| {
        let next = weighted.iter().enumerate();
        let next = next
            .map(|(k, c)| c * k.saturating_sub(j) / (j + 1))
            .collect();
        std::mem::replace(&mut weighted, next)
    })
}

/// About log₂ of the Euclidean norm, rounded up.
fn norm_bits(a: &[BigInt]) -> usize {
    let terms = a.iter().filter(|c| !c.is_zero()).count();
    height(a) as usize + terms.max(1).ilog2() as usize / 2
}
