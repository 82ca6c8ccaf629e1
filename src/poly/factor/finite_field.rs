//! Factoring over F_p: square-free parts, then equal degrees, then Cantor and Zassenhaus's split.
//!
//! Every polynomial here is monic, and the field's modulus is prime. The Frobenius map a ↦ aᵖ is
//! the composition a(xᵖ), so the size of p costs only one power for each step.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::poly;
use crate::poly::gcd::gcd_mod;
use crate::poly::quotient::Quotient;
use crate::poly::{Polynomial, derivative, div_rem};
use crate::ring::{Residues, Ring};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// Pairwise coprime square-free polynomials, each with its exponent in `f`.
pub(crate) fn square_free<R: Residues>(
    field: &R,
    f: &[R::Element],
) -> Result<Vec<(Polynomial<R>, usize)>> {
    let (mut parts, mut rest, mut scale) = (Vec::new(), f.to_vec(), 1);
    while rest.len() > 1 {
        let common = gcd_mod(field, &rest, &derivative(field, &rest))?;
        // The factors whose exponents p does not divide, once each.
        let mut active = div_rem(field, &rest, &common)?.0;
        rest = common;
        let mut exponent = scale;
        while active.len() > 1 {
            let repeated = gcd_mod(field, &active, &rest)?;
            if repeated.len() < active.len() {
                parts.push((div_rem(field, &active, &repeated)?.0, exponent));
            }
            rest = div_rem(field, &rest, &repeated)?.0;
            (active, exponent) = (repeated, exponent + scale);
        }
        // What is left is g(xᵖ) = g(x)ᵖ, which is constant if p is past any degree.
        let Some(p) = field.modulus().to_usize().filter(|&p| p < rest.len()) else {
            break;
        };
        (rest, scale) = (rest.into_iter().step_by(p).collect(), scale * p);
    }
    Ok(parts)
}

/// For each degree d that occurs in the square-free `f`, rising: the product of the irreducible
/// factors of degree d, and d. Kaltofen and Shoup's baby and giant steps.
pub(crate) fn distinct_degree<R: Residues>(
    field: &R,
    f: &[R::Element],
) -> Result<Vec<(Polynomial<R>, usize)>> {
    let (mut parts, mut rest) = (Vec::new(), f.to_vec());
    if f.len() > 2 {
        let ring = Quotient::new(field, f)?;
        let stride = (f.len() / 2).isqrt();
        let frobenius = Substitution::new(field, &ring, &ring.x_power(&field.modulus())?)?;
        let mut babies = Vec::new();
        let mut giant = ring.reduce(vec![field.zero(), field.one()])?;
        for _ in 0..stride {
            let next = frobenius.apply(&giant)?;
            babies.push(std::mem::replace(&mut giant, next));
        }
        let leap = Substitution::new(field, &ring, &giant)?;
        // All factors of degree up to `done` are out of `rest`, and giant = x^(p^(done + stride)).
        let mut done = 0;
        while rest.len() > 2 * (done + 1) {
            // An irreducible divides x^(p^i) − x^(p^j) exactly if its degree divides i − j.
            let gaps = babies.iter().rev().map(|baby| {
                let mut gap = giant.clone();
                poly::sub_assign(field, &mut gap, baby);
                gap
            });
            let product = (gaps.clone()).try_fold(ring.one()?, |all, gap| ring.mul(&all, &gap))?;
            let mut block = gcd_mod(field, &rest, &poly::trimmed(field, product))?;
            rest = div_rem(field, &rest, &block)?.0;
            for (degree, gap) in (done + 1..).zip(gaps) {
                let part = gcd_mod(field, &block, &poly::trimmed(field, gap))?;
                if part.len() > 1 {
                    block = div_rem(field, &block, &part)?.0;
                    parts.push((part, degree));
                }
                if block.len() == 1 {
                    break;
                }
            }
            (giant, done) = (leap.apply(&giant)?, done + stride);
        }
    }
    if let degree @ 1.. = rest.len() - 1 {
        parts.push((rest, degree));
    }
    Ok(parts)
}

/// The factors of a product of distinct irreducibles, all of this `degree`.
pub(crate) fn equal_degree<R: Residues>(
    field: &R,
    product: &[R::Element],
    degree: usize,
) -> Result<Vec<Polynomial<R>>> {
    if product.len() == degree + 1 {
        return Ok(vec![product.to_vec()]);
    }
    let p = field.modulus();
    let x_to_p = Quotient::new(field, product)?.x_power(&p)?;
    let (mut factors, mut pending) = (Vec::new(), vec![(product.to_vec(), x_to_p)]);
    let mut noise = Noise(0);
    while let Some((f, x_to_p)) = pending.pop() {
        if f.len() == degree + 1 {
            factors.push(f);
            continue;
        }
        let ring = Quotient::new(field, &f)?;
        let x_to_p = ring.reduce(x_to_p)?;
        // Modulo each factor, the trace of a random element is a random member of F_p. About half
        // of those are squares, and for p = 2 half are zero.
        let random = (1..f.len()).map(|_| noise.element(field)).collect();
        let mut test = trace(field, &ring, random, &x_to_p, degree)?;
        if p.bit(0) {
            test = ring.power(&test, &(&p >> 1))?;
            poly::sub_assign(field, &mut test, &[field.one()]);
        }
        let half = gcd_mod(field, &f, &poly::trimmed(field, test))?;
        let halves = [div_rem(field, &f, &half)?.0, half];
        let proper = halves.into_iter().filter(|half| half.len() > 1);
        pending.extend(proper.map(|half| (half, x_to_p.clone())));
        progress::checkpoint()?;
    }
    Ok(factors)
}

/// a + aᵖ + … + a^(p^(count − 1)), by doubling the number of terms.
fn trace<R: Ring>(
    field: &R,
    ring: &Quotient<R>,
    a: Polynomial<R>,
    x_to_p: &[R::Element],
    count: usize,
) -> Result<Polynomial<R>> {
    if count == 1 {
        return Ok(a);
    }
    let frobenius = Substitution::new(field, ring, x_to_p)?;
    // With k terms in `sum`, image = x^(p^k).
    let (mut sum, mut image) = (a.clone(), x_to_p.to_vec());
    for bit in (0..count.ilog2()).rev() {
        let leap = Substitution::new(field, ring, &image)?;
        let later = leap.apply(&sum)?;
        poly::add_assign(field, &mut sum, &later);
        image = leap.apply(&image)?;
        if count >> bit & 1 == 1 {
            (sum, image) = (frobenius.apply(&sum)?, frobenius.apply(&image)?);
            poly::add_assign(field, &mut sum, &a);
        }
    }
    Ok(sum)
}

/// The map a ↦ a(h) in a quotient of degree n, by Brent and Kung's method: √n products, and n²
/// scalar ones.
struct Substitution<'a, R: Ring> {
    field: &'a R,
    ring: &'a Quotient<R>,
    /// Row i holds the coefficients of xⁱ in 1, h, …, h^(stride − 1).
    rows: Vec<Polynomial<R>>,
    stride: usize,
    /// h^stride.
    leap: Polynomial<R>,
}

impl<'a, R: Ring> Substitution<'a, R> {
    fn new(field: &'a R, ring: &'a Quotient<R>, h: &[R::Element]) -> Result<Self> {
        let stride = h.len().isqrt() + 1;
        let (mut rows, mut leap) = (vec![Vec::new(); h.len()], ring.one()?);
        for _ in 0..stride {
            let next = ring.mul(&leap, h)?;
            rows.iter_mut().zip(leap).for_each(|(row, c)| row.push(c));
            leap = next;
        }
        Ok(Self {
            field,
            ring,
            rows,
            stride,
            leap,
        })
    }

    fn apply(&self, a: &[R::Element]) -> Result<Polynomial<R>> {
        progress::checkpoint()?;
        let mut value = Vec::new();
        for block in a.chunks(self.stride).rev() {
            value = self.ring.mul(&value, &self.leap)?;
            for (c, row) in value.iter_mut().zip(&self.rows) {
                let term = self.field.dot(row.iter().zip(block));
                self.field.add_assign(c, &term);
            }
        }
        Ok(value)
    }
}

/// A fixed stream of well-mixed words, so that each run takes the same steps.
struct Noise(u64);

impl Noise {
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        (0..3).fold(self.0, |z, _| {
            (z ^ z >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
        }) >> 1
    }

    fn element<R: Residues>(&mut self, field: &R) -> R::Element {
        let words = field.modulus().bits() / 63 + 1;
        let value = (0..words).fold(BigUint::ZERO, |high, _| (high << 63) + self.word());
        field.embed(&BigInt::from(value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::{WideResidues, WordResidues};

    fn factor<R: Residues>(field: &R, f: &[R::Element]) -> Vec<(Polynomial<R>, usize)> {
        let mut factors = Vec::new();
        for (part, exponent) in square_free(field, f).unwrap() {
            for (product, degree) in distinct_degree(field, &part).unwrap() {
                let split = equal_degree(field, &product, degree).unwrap();
                assert!(split.iter().all(|factor| factor.len() == degree + 1));
                factors.extend(split.into_iter().map(|factor| (factor, exponent)));
            }
        }
        factors
    }

    /// No factor of up to half the degree, tried by one plain power for each degree.
    fn is_irreducible<R: Residues>(field: &R, f: &[R::Element]) -> bool {
        let (ring, x) = (
            Quotient::new(field, f).unwrap(),
            [field.zero(), field.one()],
        );
        let mut image = x.to_vec();
        (0..(f.len() - 1) / 2).all(|_| {
            image = ring.power(&image, &field.modulus()).unwrap();
            let mut gap = image.clone();
            poly::sub_assign(field, &mut gap, &x);
            gcd_mod(field, f, &poly::trimmed(field, gap)).unwrap().len() == 1
        })
    }

    fn check_random_products<R: Residues>(field: &R, rounds: usize, longest: usize) {
        let mut rng = fastrand::Rng::with_seed(5);
        let times = |a: Polynomial<R>, b: &Polynomial<R>| poly::mul(field, &a, b).unwrap();
        for _ in 0..rounds {
            let mut f = vec![field.one()];
            for _ in 0..rng.usize(0..5) {
                let lower = (0..rng.usize(1..=longest)).map(|_| field.small(rng.i64(..)));
                let piece: Polynomial<R> = lower.chain([field.one()]).collect();
                f = std::iter::repeat_n(&piece, rng.usize(1..=6)).fold(f, times);
            }
            let (factors, mut product) = (factor(field, &f), vec![field.one()]);
            for (i, (factor, exponent)) in factors.iter().enumerate() {
                assert!(is_irreducible(field, factor));
                assert!(factors[..i].iter().all(|(other, _)| other != factor));
                product = std::iter::repeat_n(factor, *exponent).fold(product, times);
            }
            assert_eq!(product, f);
        }
    }

    #[test]
    fn factors_are_irreducible_and_multiply_back() {
        for p in [2, 3, 5, 101, u64::MAX - 58] {
            check_random_products(&WordResidues::new(p), 30, 14);
        }
        let mersenne = (BigUint::from(1u8) << 89) - 1u8;
        check_random_products(&WideResidues::new(mersenne), 5, 5);
    }

    #[test]
    fn the_field_of_256_elements_has_its_known_irreducibles() {
        let mut f = vec![0; 257];
        (f[1], f[256]) = (1, 1);
        let factors = factor(&WordResidues::new(2), &f);
        let count = |degree: usize| factors.iter().filter(|f| f.0.len() == degree + 1).count();
        assert_eq!([1, 2, 4, 8].map(count), [2, 1, 3, 30]);
    }
}
