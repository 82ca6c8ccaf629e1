//! The cyclotomic factors of a polynomial, by gcds and without factoring.
//!
//! A root ζ of unity has ζ⁻¹, and one of −ζ, ζ² and −ζ², as a conjugate. So gcds of h(x) with its
//! reverse, h(−x) and h(±x²) keep the cyclotomic part (Beukers and Smyth 2002), in O(M(n)·log n)
//! each. They are taken modulo a prime, where no factor is missed, and confirmed by exact division.

mod binomials;
mod lacunary;

use binomials::{Binomials, INDEX_PER_DEGREE, binomials_of, expand, multiplicities};
use num_bigint::BigInt;

use super::gcd::{gcd_mod, gcd_mod_cost};
use super::{div_rem, divide_series, exact_div};
use crate::integer::crt::{fields, out_of_primes};
use crate::poly;
use crate::ring::{Ring, Semiring, WordResidues};
use crate::runtime::error::{Error, Result};
use crate::runtime::fuel::Fuel;

/// A monic polynomial as `cyclotomic · rest`, where no root of `rest` is a root of unity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CyclotomicSplit {
    /// The pairs (k, m), by rising k, such that `cyclotomic` is the product of the Φₖᵐ.
    pub factors: Vec<(usize, usize)>,
    pub cyclotomic: Vec<BigInt>,
    pub rest: Vec<BigInt>,
}

impl CyclotomicSplit {
    /// The least p and m for which the cyclotomic part divides (xᵖ − 1)ᵐ, with m ≥ 1.
    pub fn cycle(&self) -> (num_bigint::BigUint, usize) {
        let widen = |(period, most): (num_bigint::BigUint, usize),
                     &(order, exponent): &(usize, usize)| {
            (num_integer::lcm(period, order.into()), most.max(exponent))
        };
        self.factors.iter().fold((1u8.into(), 1), widen)
    }
}

/// Splits a monic polynomial, or a primitive one. A power of x stays in the rest. The cost is admitted.
pub(crate) fn split(monic: &[BigInt]) -> Result<CyclotomicSplit> {
    let degree = monic.len() - 1;
    let cost = gcd_mod_cost(degree);
    cost.admit(|| format!("finding the periodic part of a recurrence of order {degree}"))?;
    // A product of cyclotomic factors is a palindrome up to signs, and then the gcds cost little.
    let is_palindrome = monic
        .iter()
        .map(BigInt::magnitude)
        .eq(monic.iter().rev().map(BigInt::magnitude));
    let found = if is_palindrome {
        None
    } else {
        lacunary::cyclotomic_factors(monic)?
    };
    let Some(factors) = found else {
        return split_by_gcds(monic);
    };
    let mut binomials = Binomials::new();
    for &(k, m) in &factors {
        for (d, e) in binomials_of(k) {
            *binomials.entry(d).or_default() += e * m as i64;
        }
    }
    confirmed(monic, &binomials)?
        .ok_or_else(|| Error::check_failed("a cyclotomic factor leaves a remainder"))
}

/// [`split`], for any number of terms.
pub(super) fn split_by_gcds(monic: &[BigInt]) -> Result<CyclotomicSplit> {
    let fuel = &mut Fuel::new("finding the periodic part of a recurrence", f64::INFINITY);
    for field in fields() {
        let image = field.embed_all(monic);
        if image.last() == Some(&0) {
            continue;
        }
        // The inverse of a root of unity is a conjugate of it.
        let mirror = poly::trimmed(&field, poly::reversed(&image));
        let Some(binomials) = find(&field, gcd_mod(&field, &image, &mirror)?, fuel)? else {
            continue;
        };
        if let Some(split) = confirmed(monic, &binomials)? {
            return Ok(split);
        }
    }
    Err(out_of_primes())
}

fn confirmed(monic: &[BigInt], binomials: &Binomials) -> Result<Option<CyclotomicSplit>> {
    let cyclotomic = expand(binomials)?;
    let factors = multiplicities(binomials).into_iter();
    let factors = factors.map(|(k, m)| (k, m as usize)).collect();
    Ok(exact_div(monic, &cyclotomic)?.map(|rest| CyclotomicSplit {
        factors,
        cyclotomic,
        rest,
    }))
}

/// Φₖ, for k ≥ 1.
pub(crate) fn polynomial(k: usize) -> Result<Vec<BigInt>> {
    expand(&binomials_of(k))
}

/// The cyclotomic part of a monic `h` with h(0) ≠ 0, or `None` if the prime is seen to be unlucky.
fn find(field: &WordResidues, h: Vec<u64>, fuel: &mut Fuel) -> Result<Option<Binomials>> {
    if let Some(all) = recognize(field, &h)? {
        return Ok(Some(all));
    }
    // The even part is a polynomial in x², and x² is a root of unity exactly if x is.
    fuel.spend(gcd_mod_cost(h.len()).seconds)?;
    let even = gcd_mod(field, &h, &reflected(field, &h))?;
    let Some(halved) = find(field, even.iter().copied().step_by(2).collect(), fuel)? else {
        return Ok(None);
    };
    // Φₖ is even if 4 divides k. For the roots of the others, ζ² or −ζ² is a conjugate of ζ; and
    // a finite set that holds α² or −α² with each α holds only roots of unity.
    let mut h = div_rem(field, &h, &even)?.0;
    loop {
        fuel.spend(gcd_mod_cost(2 * h.len()).seconds)?;
        let both = poly::mul(field, &h, &reflected(field, &h))?;
        let spread = both.iter().flat_map(|&c| [0, c]).skip(1);
        let kept = gcd_mod(field, &spread.collect::<Vec<_>>(), &h)?;
        let found = recognize(field, &kept)?;
        if found.is_some() || kept.len() == h.len() {
            return Ok(found.map(|mut all| {
                for (d, e) in halved {
                    *all.entry(2 * d).or_default() += e;
                }
                all
            }));
        }
        h = kept;
    }
}

/// h(−x).
fn reflected(field: &WordResidues, h: &[u64]) -> Vec<u64> {
    let flip = |(i, c): (usize, &u64)| if i % 2 == 1 { field.neg(c) } else { *c };
    h.iter().enumerate().map(flip).collect()
}

/// A monic `h` as a product of binomials, if all its factors are cyclotomic.
fn recognize(field: &WordResidues, h: &[u64]) -> Result<Option<Binomials>> {
    let (degree, reversed) = (h.len() - 1, poly::reversed(h));
    if poly::scale(field, h, &h[0]) != reversed {
        return Ok(None);
    }
    let derivative = poly::derivative(field, &reversed);
    for count in [1, 2, INDEX_PER_DEGREE].map(|times| times * degree) {
        // The j-th power sum of the roots is the sum of d·e over the divisors d of j. It is
        // negated here, at position j − 1.
        let mut sums = divide_series(field, &derivative, &reversed, count)?;
        let mut binomials = Binomials::new();
        for d in 1..=count {
            let weight = match sums[d - 1] {
                0 => continue,
                residue => -field.signed(residue),
            };
            if weight % d as i64 != 0 || weight.unsigned_abs() as usize / d > degree {
                return Ok(None);
            }
            binomials.insert(d, weight / d as i64);
            let multiples = sums.iter_mut().skip(2 * d - 1).step_by(d);
            multiples.for_each(|sum| field.add_assign(sum, &field.small(weight)));
        }
        // A polynomial of the same degree, with as many equal power sums, is the same.
        let total: i128 = binomials
            .iter()
            .map(|(&d, &e)| d as i128 * i128::from(e))
            .sum();
        if total == degree as i128 && multiplicities(&binomials).values().all(|&m| m > 0) {
            return Ok(Some(binomials));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly::samples::{integers, product};
    use crate::ring::tests::test_size;

    #[test]
    fn the_polynomials_of_the_divisors_multiply_to_a_binomial() {
        for n in [1, 2, 9, 12, 105, 210] {
            let factors: Vec<_> = binomials::divisors(n)
                .map(|k| polynomial(k).unwrap())
                .collect();
            let mut binomial = vec![0; n + 1];
            (binomial[0], binomial[n]) = (-1, 1);
            let factors: Vec<&[BigInt]> = factors.iter().map(Vec::as_slice).collect();
            assert_eq!(product(&factors), integers(&binomial));
        }
        assert_eq!(polynomial(105).unwrap()[7], (-2).into());
    }

    #[test]
    fn planted_factors_are_told_from_lookalikes() {
        let lookalikes: [&[i64]; 9] = [
            &[0, 1],
            &[-1, -1, 1],
            &[-1, 1, 1],
            &[1, -3, 1],
            &[1, -7, 1],
            &[1, 0, -3, 0, 1],
            &[1, 0, 0, 0, 4, 0, 0, 0, 1],
            &[1, 1, 0, -1, -1, -1, -1, -1, 0, 1, 1],
            &[-2, 1],
        ];
        let mut rng = fastrand::Rng::with_seed(6);
        for _ in 0..test_size(200) {
            let (mut factors, mut cyclotomic, mut rest) = (vec![], integers(&[1]), integers(&[1]));
            for k in (1..=32).chain([60, 210]) {
                if rng.u8(..10) == 0 {
                    factors.push((k, rng.usize(1..4)));
                    for _ in 0..factors[factors.len() - 1].1 {
                        cyclotomic = product(&[&cyclotomic, &polynomial(k).unwrap()]);
                    }
                }
            }
            for _ in 0..rng.usize(..5) {
                rest = product(&[&rest, &integers(lookalikes[rng.usize(..9)])]);
            }
            let found = split(&product(&[&cyclotomic, &rest])).unwrap();
            assert_eq!(
                found,
                CyclotomicSplit {
                    factors,
                    cyclotomic,
                    rest
                }
            );
        }
    }

    #[test]
    fn a_factor_that_is_cyclotomic_only_modulo_the_prime_is_not_taken() {
        let prime = fields().next().unwrap().word() as i64;
        let rest = integers(&[1, 1 + prime, 1]);
        let found = split(&product(&[&rest, &integers(&[1, 1])])).unwrap();
        assert_eq!((found.factors, found.rest), (vec![(2, 1)], rest));
    }

    #[test]
    fn high_degrees_and_multiplicities_are_in_reach() {
        let mut binomial = vec![0; 100_001];
        (binomial[0], binomial[100_000]) = (-1, 1);
        assert_eq!(split(&integers(&binomial)).unwrap().factors.len(), 36);
        let root = integers(&[1, 1]);
        assert_eq!(
            split(&product(&[&root[..]; 500])).unwrap().factors,
            [(2, 500)]
        );
    }
}
