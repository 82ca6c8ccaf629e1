//! Exact values and their residues. With a common denominator q, Tⁿ = (qT)ⁿ/qⁿ.

use std::collections::HashMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;

use super::problem::{Problem, denominator, rational_inverse, scaled};
use crate::integer::rational::{Denominator, Fraction, Rational, common_denominator};
use crate::matrix::dense::Matrix;
use crate::ring::{Decimal, Decimals, Exact, Ring, Semiring, cost};
use crate::runtime::error::{ErrorKind, Result};
use crate::runtime::threads;

/// The fractions that are brought to lowest terms on all threads at a time.
const BATCH: usize = 1 << 10;

impl Problem<'_> {
    /// The values over one denominator.
    pub fn quotients(&self) -> Result<(Vec<Decimal>, Denominator)> {
        let of_vector = common_denominator(self.vector.unwrap_or_default())?;
        let mut terms = Vec::new();
        for part in self.parts(self.matrix, &rational_inverse)? {
            let scale = denominator(&part.base)?;
            // C is scaled too, unless it is the identity; and in a sum V is a block of M.
            let in_v = if self.is_sum() {
                &scale * &of_vector
            } else {
                of_vector.clone()
            };
            let action = self.action(&part.base, &|x| scaled(x, &scale), &|x| scaled(x, &in_v));
            for (n, is_subtracted) in part.exponents {
                let (values, mut powers) = action.exact(&n, &scale)?;
                powers.push((in_v.clone(), BigUint::one()));
                terms.push((values, powers, is_subtracted));
            }
        }
        let mut common: Vec<(BigInt, BigUint)> = Vec::new();
        for (_, powers, _) in &terms {
            for (base, _) in powers {
                let own = exponent(powers, base);
                match common.iter_mut().find(|known| known.0 == *base) {
                    Some((_, highest)) => *highest = own.max(highest.clone()),
                    None if own.bits() > 0 => common.push((base.clone(), own)),
                    None => {}
                }
            }
        }
        let denominator = Denominator::new(&common)?;
        if let [(values, ..)] = &mut terms[..] {
            return Ok((std::mem::take(values), denominator));
        }
        let mut sums = vec![Decimals.zero(); self.len()];
        for (values, own, is_subtracted) in terms {
            let missing =
                |(base, all): &(BigInt, BigUint)| (base.clone(), all - exponent(&own, base));
            let factor = Denominator::new(&Vec::from_iter(common.iter().map(missing)))?.value;
            let factor = if is_subtracted {
                Decimals.neg(&factor)
            } else {
                factor
            };
            let pairs = sums.iter_mut().zip(values);
            pairs.for_each(|(sum, value)| Decimals.add_product(sum, &value, &factor));
        }
        Ok((sums, denominator))
    }

    pub fn fractions(&self) -> Result<Vec<Fraction>> {
        let (mut values, denominator) = self.quotients()?;
        if denominator.value == 1 {
            return Ok(values.into_iter().map(Fraction::from).collect());
        }
        let (bits, count) = (Decimals.bits(&denominator.value) as f64, self.len() as f64);
        cost::on_integers(bits, 64.0, 40.0 * count, count)
            .admit(|| format!("the denominators of {} fractions", self.len()))?;
        let mut fractions = Vec::with_capacity(values.len());
        for batch in values.chunks_mut(BATCH) {
            let reduce = |value: &Decimal| denominator.fraction(value.clone());
            let seconds = 40.0 * batch.len() as f64 * cost::product(bits, 64.0);
            let reduced = match threads::threads_for(seconds) {
                1 => batch.iter().map(reduce).collect(),
                _ => threads::map(batch, reduce),
            };
            batch.fill(Decimals.zero());
            fractions.append(&mut reduced.into_iter().collect::<Result<_>>()?);
        }
        Ok(fractions)
    }

    /// The residues of the exact values.
    pub fn residues(&self, modulus: &BigUint) -> Result<Vec<BigUint>> {
        if let Some(residues) = self.residues_of_units(modulus)? {
            return Ok(residues);
        }
        let fractions = self.fractions().map_err(|error| match error.kind() {
            ErrorKind::MemoryLimit | ErrorKind::TimeLimit => error.within(
                "a divisor on the way shares a factor with the modulus, so the exact value is needed",
            ),
            _ => error,
        })?;
        fractions.iter().map(|x| x.residue(modulus)).collect()
    }

    /// The same, unless that needs a division by a non-unit which may cancel.
    fn residues_of_units(&self, modulus: &BigUint) -> Result<Option<Vec<BigUint>>> {
        let wide = BigInt::from(modulus.clone());
        let vector = self.vector.unwrap_or_default();
        let (Some(entries), Some(vector)) =
            (images(self.matrix.entries(), &wide), images(vector, &wide))
        else {
            return Ok(None);
        };
        let matrix = Matrix::from_entries(self.matrix.size(), entries);
        let problem = Problem {
            vector: self.vector.map(|_| &vector[..]),
            ..*self
        };
        let numerator = |x: &Rational| x.numer().clone();
        let invert = |matrix: &Matrix<Rational>| {
            let inverse = matrix.map(numerator).power_mod(-1, modulus)?;
            Ok(inverse.map(|entry| BigInt::from(entry.clone()).into()))
        };
        let parts = match problem.parts(&matrix, &invert) {
            // If a whole power of the inverse had a residue, the determinant would be a unit.
            Err(error)
                if error.kind() == ErrorKind::NoAnswer
                    && (self.is_sum() || self.vector.is_some()) =>
            {
                return Ok(None);
            }
            parts => parts?,
        };
        let mut sums = vec![BigUint::ZERO; self.len()];
        for part in parts {
            let action = problem.action(&part.base, &numerator, &numerator);
            for (n, is_subtracted) in part.exponents {
                for (sum, value) in sums.iter_mut().zip(action.modular(&n, modulus)?) {
                    *sum += if is_subtracted {
                        modulus - value
                    } else {
                        value
                    };
                    *sum %= modulus;
                }
            }
        }
        Ok(Some(sums))
    }
}

/// The exponent of `base` in a product of `powers`, in which it may occur several times.
fn exponent(powers: &[(BigInt, BigUint)], base: &BigInt) -> BigUint {
    let same = powers.iter().filter(|power| power.0 == *base);
    same.map(|power| &power.1).sum()
}

/// The residues of `values`, as integers, if all denominators are units.
fn images(values: &[Rational], modulus: &BigInt) -> Option<Vec<Rational>> {
    let mut inverses = HashMap::new();
    let image = |value| {
        let denominator = Rational::denom(value);
        if denominator.is_one() {
            return Some(value.clone());
        }
        let inverse = inverses.entry(denominator);
        let inverse = inverse
            .or_insert_with(|| denominator.modinv(modulus))
            .as_ref()?;
        Some((value.numer() * inverse).mod_floor(modulus).into())
    };
    values.iter().map(image).collect()
}
