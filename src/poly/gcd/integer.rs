//! The gcd of polynomials over the integers, by the modular method (Brown 1971).
//!
//! The gcd and both cofactors are lifted from their images modulo primes, until the smallest of the
//! three is confirmed by division. So the cost is one modular gcd for each word of its
//! coefficients.

use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::euclid::{gcd_mod, gcd_mod_cost};
use crate::integer::crt::{IncrementalCrt, admit_primes, fields, out_of_primes};
use crate::poly;
use crate::poly::content::{common_divisor, divided, primitive};
use crate::poly::division::{div_rem, exact_div};
use crate::ring::Ring;
use crate::runtime::error::Result;

/// `[g, a/g, b/g]` for the gcd g, which has the common content and a positive leading coefficient.
/// For a = b = 0 all three are 0. The cost is admitted.
pub(crate) fn gcd(a: &[BigInt], b: &[BigInt]) -> Result<[Vec<BigInt>; 3]> {
    if a.is_empty() || b.is_empty() {
        let sign = |c: &[BigInt]| Vec::from_iter(c.last().map(BigInt::signum));
        let other = if a.is_empty() { b } else { a };
        let positive = other.iter().map(|c| c * other[other.len() - 1].signum());
        return Ok([positive.collect(), sign(a), sign(b)]);
    }
    let shared = common_divisor(a.iter().chain(b))?;
    let [mut g, a, b] = match primitive_gcd(a, b)? {
        Some(found) => found,
        None => [vec![BigInt::one()], a.to_vec(), b.to_vec()],
    };
    if shared.is_one() {
        return Ok([g, a, b]);
    }
    g.iter_mut().for_each(|c| *c *= &shared);
    Ok([g, divided(&a, &shared), divided(&b, &shared)])
}

/// The primitive gcd and its cofactors, or `None` if it is 1.
fn primitive_gcd(a: &[BigInt], b: &[BigInt]) -> Result<Option<[Vec<BigInt>; 3]>> {
    if a.len() == 1 || b.len() == 1 {
        return Ok(None);
    }
    let leading = [&a[a.len() - 1], &b[b.len() - 1]];
    let lucky = fields().filter(|field| leading.iter().all(|c| field.embed(c) != 0));
    // Multiples of g, a/g and b/g. Whichever has the smallest coefficients gives the others.
    let mut crts: Option<[IncrementalCrt; 3]> = None;
    let mut scale = None;
    for (used, field) in lucky.enumerate() {
        admit_gcds(used + 1, a, b)?;
        let (a_image, b_image) = (field.embed_all(a), field.embed_all(b));
        // The true gcd divides this one, so a common divisor of this degree is the gcd.
        let image = gcd_mod(&field, &a_image, &b_image)?;
        if image.len() == 1 {
            return Ok(None);
        }
        crts.take_if(|crts| crts[0].values().len() > image.len());
        let lengths = [
            image.len(),
            a.len() + 1 - image.len(),
            b.len() + 1 - image.len(),
        ];
        let crts = crts.get_or_insert_with(|| lengths.map(IncrementalCrt::new));
        if crts[0].values().len() < image.len() {
            continue;
        }
        let scale = match &scale {
            Some(known) => known,
            None => &*scale.insert(common_divisor(leading.into_iter())?),
        };
        crts[0].push(&field, &poly::scale(&field, &image, &field.embed(scale)));
        if crts[0].is_settled()
            && let Some(found) = confirmed(primitive(crts[0].values()), a, b)?
        {
            return Ok(Some(found));
        }
        for (crt, (whole, whole_image)) in crts[1..].iter_mut().zip([(a, a_image), (b, b_image)]) {
            crt.push(&field, &div_rem(&field, &whole_image, &image)?.0);
            if crt.is_settled()
                && let Some(multiple) = exact_div(whole, &primitive(crt.values()))?
                && let Some(found) = confirmed(primitive(&multiple), a, b)?
            {
                return Ok(Some(found));
            }
        }
    }
    Err(out_of_primes())
}

fn confirmed(g: Vec<BigInt>, a: &[BigInt], b: &[BigInt]) -> Result<Option<[Vec<BigInt>; 3]>> {
    let Some(a) = exact_div(a, &g)? else {
        return Ok(None);
    };
    Ok(exact_div(b, &g)?.map(|b| [g, a, b]))
}

/// Admits a gcd of `a` and `b` that has reached its `count`-th prime.
pub(super) fn admit_gcds(count: usize, a: &[BigInt], b: &[BigInt]) -> Result<()> {
    let degree = a.len().max(b.len()) - 1;
    let subject = || format!("a gcd of polynomials of degree {degree}");
    admit_primes(
        count,
        gcd_mod_cost(degree),
        &[a, b],
        a.len() + b.len(),
        &subject,
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly::samples::{integers, product, random};
    use crate::ring::tests::assert_too_slow;

    #[test]
    fn a_planted_divisor_is_found_whichever_part_is_small() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..100 {
            let mut draw = || {
                let (degree, bits) = ([0, 1, 5, 60][rng.usize(..4)], [2, 300][rng.usize(..2)]);
                random(&mut rng, degree, bits)
            };
            let (mut g, a) = (draw(), draw());
            if g[g.len() - 1].is_negative() {
                g = product(&[&g, &integers(&[-1])]);
            }
            // a and x·a·c + 1 are coprime.
            let b = [integers(&[1]), product(&[&a, &draw()])].concat();
            let found = gcd(&product(&[&g, &a]), &product(&[&g, &b])).unwrap();
            assert_eq!(found, [g, a, b]);
        }
    }

    #[test]
    fn unlucky_primes_are_passed_over() {
        let primes: Vec<BigInt> = fields().take(3).map(|field| field.word().into()).collect();
        let g = vec![BigInt::from(5).pow(90), 1.into()];
        for gap in [&primes[0] * &primes[1], &primes[1] * &primes[2]] {
            let a = vec![BigInt::from(3).pow(99), 1.into()];
            let b = vec![&a[0] + &gap, 1.into()];
            let found = gcd(&product(&[&g, &a]), &product(&[&g, &b])).unwrap();
            assert_eq!(found, [g.clone(), a, b]);
            let vanishing = vec![1.into(), gap];
            assert_eq!(gcd(&vanishing, &vanishing).unwrap()[0], vanishing);
        }
    }

    #[test]
    fn zero_has_every_divisor() {
        let expected = [integers(&[-4, 2]), vec![], integers(&[-1])];
        assert_eq!(gcd(&[], &integers(&[4, -2])).unwrap(), expected);
    }

    #[test]
    fn a_gcd_of_long_coefficients_stays_within_the_time_limit() {
        let [a, b] = [3, 5].map(|base| [BigInt::from(base).pow(20_000)]);
        assert_too_slow(0.001, || gcd(&a, &b));
    }
}
