//! The minimal recurrence that fits the first terms of a sequence.
//!
//! 2d terms determine a recurrence of order d, so only a further term confirms it. The algorithms
//! are in [`minimal`].

use num_bigint::BigInt;

use crate::integer::primes;
use crate::poly::gcd::gcd_mod_cost;
use crate::poly::minimal;
use crate::poly::minimal::integer::Fit;
use crate::poly::minimal::pade;
use crate::ring::{Residues, cost, with_residues};
use crate::runtime::cost::WORD_OP;
use crate::runtime::error::{Error, Reason, Result};
use crate::runtime::format;

/// A signature, and the terms that it fits. Modulo a prime, both are residues.
pub(crate) type Fitted = [Vec<BigInt>; 2];

pub(crate) fn require_terms(count: usize) -> Result<()> {
    if count == 0 {
        return Err(Error::bad_input(
            "there are no terms to guess from; give at least one",
        ));
    }
    Ok(())
}

pub(crate) fn max_order(count: usize, forced: bool) -> usize {
    if forced { count } else { (count - 1) / 2 }
}

pub(crate) fn unconfirmed(count: usize, order: usize) -> Error {
    let terms = if count == 1 { "term" } else { "terms" };
    Error::no_answer(format!(
        "no recurrence is confirmed: to fit {count} {terms} takes order {order} or more, which \
         leaves no term to test it"
    ))
    .because(Reason::TooFewTerms)
}

pub(crate) fn over_integers(terms: Vec<BigInt>, forced: bool) -> Result<Fitted> {
    if terms.is_empty() {
        return Ok(Fitted::default());
    }
    match minimal::integer::minimal_recurrence(&terms, max_order(terms.len(), forced))? {
        Fit::Integers(signature) => Ok([signature, terms]),
        Fit::TooLong(order) => Err(unconfirmed(terms.len(), order)),
        Fit::Fractions(order) => Err(Error::no_answer(format!(
            "the minimal recurrence that fits has order {order}, and coefficients that are not \
             integers, so it does not go on in integers"
        ))
        .because(Reason::Fractions)),
    }
}

pub(crate) fn modulo(terms: &[BigInt], prime: &BigInt, forced: bool) -> Result<Fitted> {
    let (bits, count) = (prime.bits(), terms.len() as f64);
    let gcd_products = gcd_mod_cost(terms.len()).seconds / WORD_OP;
    // Wide products share their transforms, and so cost less in bulk than alone.
    let bulk = if bits <= 64 { 1.0 } else { 0.05 };
    let products = 5.0 * bits as f64 + bulk * gcd_products;
    let cost = cost::on_residues(bits, products, count / 2.0, 25.0 * count);
    cost.admit(|| {
        format!(
            "fitting a recurrence to {count} terms modulo {}",
            format::integer(prime)
        )
    })?;
    let Some(modulus) = prime.to_biguint().filter(primes::is_prime) else {
        return Err(Error::bad_input(format!(
            "the modulus {} is not prime; a guess needs a prime, such as 998244353",
            format::integer(prime)
        )));
    };
    if terms.is_empty() {
        return Ok(Fitted::default());
    }
    with_residues!(&modulus, |field| in_field(&field, terms, forced))
}

fn in_field<R: Residues>(field: &R, terms: &[BigInt], forced: bool) -> Result<Fitted> {
    let terms = field.embed_all(terms);
    let denominator = pade::minimal_denominator(field, &terms)?;
    let order = denominator.len() - 1;
    if order > max_order(terms.len(), forced) {
        return Err(unconfirmed(terms.len(), order));
    }
    let signature = denominator[1..]
        .iter()
        .map(|c| field.lift(&field.neg(c)).into());
    let terms = terms.iter().map(|term| field.lift(term).into());
    Ok([signature.collect(), terms.collect()])
}

#[cfg(test)]
mod tests {
    use num_integer::Integer;

    use super::*;
    use crate::integer::crt::fields;
    use crate::poly::samples::{integers, random};
    use crate::sequence::source::Definition;
    use crate::{ErrorKind, Guess, guess, guess_mod};

    fn extended(signature: &[BigInt], init: &[BigInt], count: usize) -> Vec<BigInt> {
        let definition = Definition::from_signature(signature.to_vec(), init.to_vec()).unwrap();
        definition.step_naively(None).take(count).collect()
    }

    #[test]
    fn random_recurrences_are_recovered() {
        let mut rng = fastrand::Rng::with_seed(17);
        let wide = (BigInt::from(1) << 127) - 1;
        for order in (1..12).flat_map(|order| [order; 3]).chain([47, 48, 70]) {
            let bits = [2, 61, 200][rng.usize(..if order < 12 { 3 } else { 1 })];
            let mut signature = random(&mut rng, order - 1, bits);
            signature.resize(order + rng.usize(..3), BigInt::ZERO);
            let init = random(&mut rng, signature.len() - 1, 40);
            let spare = [1, 2, 3, 300][rng.usize(..if bits == 2 { 4 } else { 3 })];
            let terms = extended(&signature, &init, 2 * signature.len() + spare);
            let found = guess(terms.clone()).unwrap();
            assert_eq!(
                (found.signature(), found.init()),
                (&signature[..], &init[..])
            );
            assert_eq!(found.spare(), spare as i64);
            for prime in [&BigInt::from(998_244_353), &wide] {
                let residues: Vec<_> = signature.iter().map(|c| c.mod_floor(prime)).collect();
                assert_eq!(
                    guess_mod(terms.clone(), prime.clone()).unwrap().signature(),
                    residues
                );
            }
        }
    }

    #[test]
    fn unlucky_primes_do_not_shorten_the_answer() {
        let primes: Vec<BigInt> = fields().take(3).map(|field| field.word().into()).collect();
        for hidden in [&primes[0] * &primes[1], &primes[1] * &primes[2]] {
            let huge = BigInt::from(7).pow(60);
            let terms = (0..7).map(|n| &hidden * huge.pow(n) + 1);
            assert_eq!(guess(terms).unwrap().signature(), [&huge + 1, -&huge]);
        }
        let delayed = [0.into(), primes[0].clone(), 0.into()];
        assert_eq!(Guess::forced(delayed).unwrap().order(), 2);
    }

    #[test]
    fn fractions_and_unconfirmed_fits_are_no_answer() {
        let ratio = |n: u32| BigInt::from(3).pow(90 * n) << (200 * (5 - n));
        let mut spoiled = extended(&integers(&[1, 1]), &integers(&[0, 1]), 600);
        spoiled[599] += fields().next().unwrap().word();
        for terms in [
            integers(&[16, 8, 4, 2, 1]),
            (0..6).map(ratio).collect(),
            integers(&[1, 2]),
            spoiled,
        ] {
            assert_eq!(guess(terms).unwrap_err().kind(), ErrorKind::NoAnswer);
        }
        for terms in [&[2, 3][..], &[2, 4, 7], &[16, 8, 4, 2, 1]] {
            assert_eq!(
                Guess::forced(integers(terms)).unwrap_err().kind(),
                ErrorKind::NoAnswer
            );
        }
        for modulus in [-7, 0, 1, 10] {
            assert_eq!(
                guess_mod([1, 1, 1], modulus).unwrap_err().kind(),
                ErrorKind::BadInput
            );
        }
        assert_eq!(
            guess(integers(&[])).unwrap_err().kind(),
            ErrorKind::BadInput
        );
    }

    #[test]
    fn a_forced_guess_has_integer_coefficients_if_any_minimal_one_has() {
        let mut rng = fastrand::Rng::with_seed(18);
        let mut typo = extended(&integers(&[1, 1]), &integers(&[0, 1]), 200);
        typo[199] += 1;
        let mut cases = vec![
            (typo, 198),
            (integers(&[2, 3, 5]), 2),
            (integers(&[0, 0, 4]), 3),
        ];
        for order in 1..12 {
            let [signature, init] = [(); 2].map(|()| random(&mut rng, order - 1, 20));
            cases.extend([0, 1].map(|less| (extended(&signature, &init, 2 * order - less), order)));
        }
        for (terms, order) in cases {
            let found = Guess::forced(terms.clone()).unwrap();
            assert_eq!(found.order(), order);
            assert_eq!(
                extended(found.signature(), found.init(), terms.len()),
                terms
            );
        }
    }
}
