//! The shortest recurrence that fits the first terms of a sequence.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Recurrence;
use crate::integer::primes;
use crate::poly::gcd::gcd_mod_cost;
use crate::poly::minimal;
use crate::poly::minimal::integer::Fit;
use crate::poly::minimal::pade;
use crate::ring::{Residues, WideResidues, WordResidues, cost};
use crate::runtime::cost::WORD_OP;
use crate::runtime::error::{Error, Reason, Result};
use crate::runtime::{format, limits};

/// A shortest recurrence that fits some terms. For the terms after them it is a conjecture.
///
/// ```
/// let guess = grab7::guess([0, 1, 1, 2, 3, 5, 8])?;
/// assert_eq!((guess.order(), guess.spare()), (2, 3));
/// assert_eq!(guess.recurrence().term(50)?.to_string(), "12586269025");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Guess {
    signature: Vec<BigInt>,
    init: Vec<BigInt>,
    spare: i64,
    recurrence: Recurrence,
}

/// The shortest recurrence that gives `terms`, confirmed in exact arithmetic.
///
/// There is no answer unless its coefficients are integers and at least one term is
/// [spare](Guess::spare). For n terms, O(n log² n) for each word of the largest coefficient.
///
/// ```
/// let squares = grab7::guess([0, 1, 4, 9, 16, 25, 36])?;
/// assert_eq!(squares.signature(), [3.into(), (-3).into(), 1.into()]);
///
/// let catalan = grab7::guess([1, 1, 2, 5, 14, 42, 132, 429]).unwrap_err();
/// assert_eq!(catalan.kind(), grab7::ErrorKind::NoAnswer);
/// # Ok::<(), grab7::Error>(())
/// ```
pub fn guess(terms: impl IntoIterator<Item = impl Into<BigInt>>) -> Result<Guess> {
    over_integers(collect(terms)?, false)
}

/// The shortest recurrence that gives `terms` modulo a `prime` of any size, in residues.
///
/// There is no answer unless at least one term is [spare](Guess::spare). For n terms,
/// O(n log² n) products modulo the prime.
///
/// ```
/// let halves = grab7::guess_mod([8, 4, 2, 1], 7)?;
/// assert_eq!(halves.signature(), [4.into()]);
/// assert!(grab7::guess_mod([8, 4, 2, 1], 9).is_err());
/// # Ok::<(), grab7::Error>(())
/// ```
pub fn guess_mod(
    terms: impl IntoIterator<Item = impl Into<BigInt>>,
    prime: impl Into<BigInt>,
) -> Result<Guess> {
    modulo(&collect(terms)?, &prime.into(), false)
}

impl Guess {
    /// As [`guess`], but with an answer also if no term is spare: any of the shortest recurrences
    /// that has integer coefficients. If several are shortest, finding one takes time that grows
    /// like the fifth power of the order.
    ///
    /// ```
    /// let catalan = grab7::Guess::forced([1, 1, 2, 5, 14, 42, 132, 429])?;
    /// assert_eq!((catalan.order(), catalan.spare()), (4, 0));
    /// assert_eq!(catalan.recurrence().term(8)?.to_string(), "1429"); // and not 1430
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn forced(terms: impl IntoIterator<Item = impl Into<BigInt>>) -> Result<Self> {
        over_integers(collect(terms)?, true)
    }

    /// As [`guess_mod`], and at its cost, but with an answer also if no term is spare.
    ///
    /// ```
    /// assert_eq!(grab7::Guess::forced_mod([0, 0, 1], 7)?.spare(), -3);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn forced_mod(
        terms: impl IntoIterator<Item = impl Into<BigInt>>,
        prime: impl Into<BigInt>,
    ) -> Result<Self> {
        modulo(&collect(terms)?, &prime.into(), true)
    }

    /// The length of the signature. A late start counts. Constant time.
    ///
    /// ```
    /// assert_eq!(grab7::guess([5, 1, 2, 4, 8])?.order(), 2);
    /// assert_eq!(grab7::guess([0, 0, 0])?.order(), 0);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn order(&self) -> usize {
        self.signature.len()
    }

    /// The c of a(n) = c₁·a(n−1) + c₂·a(n−2) + …; a late start shows as trailing zeros.
    /// Constant time.
    ///
    /// ```
    /// assert_eq!(grab7::guess([5, 1, 2, 4, 8])?.signature(), [2.into(), 0.into()]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn signature(&self) -> &[BigInt] {
        &self.signature
    }

    /// The first terms, as many as the order. Constant time.
    ///
    /// ```
    /// assert_eq!(grab7::guess([5, 1, 2, 4, 8])?.init(), [5.into(), 1.into()]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn init(&self) -> &[BigInt] {
        &self.init
    }

    /// The number of terms less twice the order: those that confirm the recurrence, and were not
    /// needed to find it. Fewer than 3 may be chance. Constant time.
    ///
    /// ```
    /// assert_eq!(grab7::guess([2, 3, 5, 7, 11, 13, 17])?.spare(), 1);
    /// assert!(grab7::guess([2, 3, 5, 7, 11, 13, 17, 19]).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn spare(&self) -> i64 {
        self.spare
    }

    /// The conjectured sequence, with offset 0. If it was guessed modulo a prime, only its
    /// residues mean anything. Constant time.
    ///
    /// ```
    /// let powers = grab7::guess([3, 9, 27, 81])?.recurrence().with_offset(1);
    /// assert_eq!(powers.term(5)?.to_string(), "243");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn recurrence(&self) -> Recurrence {
        self.recurrence.clone()
    }

    fn new(signature: Vec<BigInt>, mut terms: Vec<BigInt>) -> Result<Self> {
        limits::admit_order(signature.len())?;
        let spare = terms.len() as i64 - 2 * signature.len() as i64;
        terms.truncate(signature.len());
        let recurrence = Recurrence::new(signature.clone(), terms.clone())?;
        Ok(Self {
            signature,
            init: terms,
            spare,
            recurrence,
        })
    }
}

fn collect(terms: impl IntoIterator<Item = impl Into<BigInt>>) -> Result<Vec<BigInt>> {
    let terms = limits::integers(terms)?;
    if terms.is_empty() {
        return Err(Error::bad_input(
            "there are no terms to guess from; give at least one",
        ));
    }
    Ok(terms)
}

fn max_order(count: usize, forced: bool) -> usize {
    if forced { count } else { (count - 1) / 2 }
}

fn unconfirmed(count: usize, order: usize) -> Error {
    let terms = if count == 1 { "term" } else { "terms" };
    Error::no_answer(format!(
        "no recurrence is confirmed: to fit {count} {terms} takes order {order} or more, and to \
         confirm that order takes {} terms",
        2 * order + 1
    ))
    .because(Reason::TooFewTerms)
}

fn over_integers(terms: Vec<BigInt>, forced: bool) -> Result<Guess> {
    match minimal::integer::minimal_recurrence(&terms, max_order(terms.len(), forced))? {
        Fit::Integers(signature) => Guess::new(signature, terms),
        Fit::TooLong(order) => Err(unconfirmed(terms.len(), order)),
        Fit::Fractions(order) => Err(Error::no_answer(format!(
            "the shortest recurrence that fits has order {order}, and coefficients that are not \
             integers, so it does not go on in integers"
        ))
        .because(Reason::Fractions)),
    }
}

fn modulo(terms: &[BigInt], prime: &BigInt, forced: bool) -> Result<Guess> {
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
    match modulus.to_u64() {
        Some(word) => in_field(&WordResidues::new(word), terms, forced),
        None => in_field(&WideResidues::new(modulus), terms, forced),
    }
}

fn in_field<R: Residues>(field: &R, terms: &[BigInt], forced: bool) -> Result<Guess> {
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
    Guess::new(signature.collect(), terms.collect())
}

#[cfg(test)]
mod tests {
    use num_integer::Integer;

    use super::*;
    use crate::ErrorKind;
    use crate::integer::crt::fields;
    use crate::poly::samples::{integers, random};

    fn extended(signature: &[BigInt], init: &[BigInt], count: usize) -> Vec<BigInt> {
        let mut terms = init.to_vec();
        while terms.len() < count {
            let products = signature.iter().zip(terms.iter().rev()).map(|(c, a)| c * a);
            terms.push(products.sum());
        }
        terms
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
        let late = [0.into(), primes[0].clone(), 0.into()];
        assert_eq!(Guess::forced(late).unwrap().order(), 2);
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
    fn a_forced_guess_has_integer_coefficients_if_any_shortest_one_has() {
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
