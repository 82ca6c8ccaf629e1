//! Factoring over F_p: square-free, distinct-degree and equal-degree factorization.
//!
//! x^(pᵈ) − x is the product of the irreducibles whose degree divides d, and a random element
//! splits a product of equal degrees (Cantor and Zassenhaus 1981). Degree n takes O(n + log p)
//! products modulo f, and O(n^2.5) operations in the field (Kaltofen and Shoup 1998).
//!
//! Every polynomial here is monic. The Frobenius map a ↦ aᵖ is the composition a(xᵖ).

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::poly;
use crate::poly::gcd::{gcd_mod, gcd_mod_seconds};
use crate::poly::quotient::Quotient;
use crate::poly::series::LONG_DIVISION_TERMS;
use crate::poly::{Polynomial, derivative, div_rem};
use crate::ring::{Residues, Ring, cost};
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::runtime::progress;

/// Pairwise coprime square-free polynomials, each with its exponent in `f`. The cost is admitted.
pub(crate) fn square_free<R: Residues>(
    field: &R,
    f: &[R::Element],
) -> Result<Vec<(Polynomial<R>, usize)>> {
    let (mut parts, mut rest, mut scale) = (Vec::new(), f.to_vec(), 1);
    let bits = field.modulus().bits();
    let mut fuel = Fuel::new("finding the repeated roots modulo a prime", f64::INFINITY);
    while rest.len() > 1 {
        fuel.spend(gcd_mod_seconds(rest.len(), bits))?;
        let common = gcd_mod(field, &rest, &derivative(field, &rest))?;
        // The factors whose exponents p does not divide, once each.
        let mut active = div_rem(field, &rest, &common)?.0;
        rest = common;
        let mut exponent = scale;
        while active.len() > 1 {
            // Two divisions of `rest`, which stays long for as many rounds as the highest exponent.
            let products = 2 * rest.len() * active.len().min(LONG_DIVISION_TERMS);
            let divisions = products as f64 * cost::residue_product(bits as f64);
            fuel.spend(divisions + gcd_mod_seconds(active.len().min(rest.len()), bits))?;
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
/// factors of degree d, and d. It takes baby and giant steps.
pub(crate) fn distinct_degree<R: Residues>(
    field: &R,
    f: &[R::Element],
) -> Result<Vec<(Polynomial<R>, usize)>> {
    let (mut parts, mut rest) = (Vec::new(), f.to_vec());
    if f.len() > 2 {
        let ring = Quotient::new(field, f)?;
        let stride = (f.len() / 2).isqrt();
        let frobenius = Composition::new(field, &ring, &ring.x_power(&field.modulus())?)?;
        let mut babies = Vec::new();
        let mut giant = ring.reduce(vec![field.zero(), field.one()])?;
        for _ in 0..stride {
            let next = frobenius.apply(&giant)?;
            babies.push(std::mem::replace(&mut giant, next));
        }
        let giant_step = Composition::new(field, &ring, &giant)?;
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
            (giant, done) = (giant_step.apply(&giant)?, done + stride);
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
    // A fixed seed, so that each run takes the same steps.
    let mut rng = fastrand::Rng::with_seed(0);
    while let Some((f, x_to_p)) = pending.pop() {
        if f.len() == degree + 1 {
            factors.push(f);
            continue;
        }
        let ring = Quotient::new(field, &f)?;
        let x_to_p = ring.reduce(x_to_p)?;
        // Modulo each factor, the trace of a random element is a random member of F_p. About half
        // of those are squares, and for p = 2 half are zero.
        let random = (1..f.len())
            .map(|_| random_element(field, &mut rng))
            .collect();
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
    let frobenius = Composition::new(field, ring, x_to_p)?;
    // With k terms in `sum`, image = x^(p^k).
    let (mut sum, mut image) = (a.clone(), x_to_p.to_vec());
    for bit in (0..count.ilog2()).rev() {
        let giant_step = Composition::new(field, ring, &image)?;
        let later = giant_step.apply(&sum)?;
        poly::add_assign(field, &mut sum, &later);
        image = giant_step.apply(&image)?;
        if count >> bit & 1 == 1 {
            (sum, image) = (frobenius.apply(&sum)?, frobenius.apply(&image)?);
            poly::add_assign(field, &mut sum, &a);
        }
    }
    Ok(sum)
}

/// The modular composition a ↦ a(h) in a quotient of degree n: √n products there, and n² in the
/// field (Brent and Kung 1978).
struct Composition<'a, R: Ring> {
    field: &'a R,
    ring: &'a Quotient<R>,
    /// Row i holds the coefficients of xⁱ in 1, h, …, h^(stride − 1).
    rows: Vec<Polynomial<R>>,
    stride: usize,
    /// h^stride.
    giant_step: Polynomial<R>,
}

impl<'a, R: Ring> Composition<'a, R> {
    fn new(field: &'a R, ring: &'a Quotient<R>, h: &[R::Element]) -> Result<Self> {
        let stride = h.len().isqrt() + 1;
        let (mut rows, mut giant_step) = (vec![Vec::new(); h.len()], ring.one()?);
        for _ in 0..stride {
            let next = ring.mul(&giant_step, h)?;
            rows.iter_mut()
                .zip(giant_step)
                .for_each(|(row, c)| row.push(c));
            giant_step = next;
        }
        Ok(Self {
            field,
            ring,
            rows,
            stride,
            giant_step,
        })
    }

    fn apply(&self, a: &[R::Element]) -> Result<Polynomial<R>> {
        progress::checkpoint()?;
        let mut value = Vec::new();
        for block in a.chunks(self.stride).rev() {
            value = self.ring.mul(&value, &self.giant_step)?;
            for (c, row) in value.iter_mut().zip(&self.rows) {
                let term = self.field.dot(row.iter().zip(block));
                self.field.add_assign(c, &term);
            }
        }
        Ok(value)
    }
}

fn random_element<R: Residues>(field: &R, rng: &mut fastrand::Rng) -> R::Element {
    let digits = (0..=field.modulus().bits() / 32).map(|_| rng.u32(..));
    field.embed(&BigUint::new(digits.collect()).into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::tests::assert_too_slow;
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

    #[test]
    fn a_high_multiplicity_stays_within_the_time_limit() {
        let field = WordResidues::new(1_000_000_007);
        let f = (0..11).fold(vec![1, 1], |f, _| poly::mul(&field, &f, &f).unwrap());
        assert_too_slow(1.5 * gcd_mod_seconds(f.len(), 30), || {
            square_free(&field, &f)
        });
    }
}
