//! The minimal recurrence of n terms modulo any m, which need not be factored, in O(n²) products.
//!
//! This is Reeds and Sloane's algorithm (1985) for a prime power, with two changes. They keep one
//! connection polynomial for each valuation; here those that are multiples of a better one are
//! dropped, so a high power costs little more than a prime. And m is treated as a prime power until
//! two of its divisors turn up of which neither divides the other; these split it. While all
//! discrepancies are units, this is the Berlekamp–Massey algorithm (Massey 1969).

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;

use crate::poly;
use crate::poly::Polynomial;
use crate::ring::plain::subtract_multiple;
use crate::ring::{Residues, with_residues};
use crate::runtime::error::Result;
use crate::runtime::{progress, sort};

/// 1 − c₁x − … − cₗxˡ for a minimal recurrence that gives all `terms` after the first l. It has
/// l + 1 coefficients, of which the last may be zero.
pub(crate) fn minimal_denominator<R: Residues>(
    ring: &R,
    terms: &[R::Element],
) -> Result<Polynomial<R>> {
    let terms: Vec<BigInt> = terms.iter().map(|term| ring.lift(term).into()).collect();
    let (mut parts, mut solved) = (vec![ring.modulus()], BigUint::one());
    let mut joined = vec![ring.zero()];
    while let Some(part) = parts.pop() {
        let outcome = with_residues!(&part, |ring| search(&ring, &terms))?;
        match outcome {
            Err(Split(divisor)) => {
                let prime_to_it = without_primes_of(divisor, &part);
                parts.extend([&part / &prime_to_it, prime_to_it]);
            }
            Ok(denominator) => {
                // Chinese remaindering. A recurrence stays true when zeros lengthen it.
                let weight = solved.modinv(&part).unwrap_or_default() * &solved;
                let mut gap = ring.embed_all(&denominator);
                poly::sub_assign(ring, &mut gap, &joined);
                let correction = poly::scale(ring, &gap, &ring.embed(&weight.into()));
                poly::add_assign(ring, &mut joined, &correction);
                solved *= part;
            }
        }
    }
    Ok(joined)
}

/// A divisor of the modulus that has some of its primes, and not all.
struct Split(BigUint);

/// The largest divisor of `modulus` that is coprime to `divisor`, which divides it.
fn without_primes_of(mut divisor: BigUint, modulus: &BigUint) -> BigUint {
    let mut rest = modulus.clone();
    while !divisor.is_one() {
        rest /= &divisor;
        divisor = (&divisor * &divisor).gcd(&rest);
    }
    rest
}

/// A connection polynomial: one whose product with the terms so far vanishes from position `length`
/// on.
struct Connection<R: Residues> {
    coefficients: Polynomial<R>,
    length: usize,
    /// The gcd of the constant term and the modulus. If that is 1, so is the constant term.
    constant: BigUint,
}

/// A connection polynomial with a nonzero discrepancy. Shifted along, it cancels any multiple of
/// its discrepancy.
struct Failure<R: Residues> {
    coefficients: Polynomial<R>,
    length: usize,
    position: usize,
    /// The gcd of the discrepancy and the modulus.
    divisor: BigUint,
    /// Turns the discrepancy into `divisor`.
    multiplier: R::Element,
}

impl<R: Residues> Failure<R> {
    fn length_at(&self, position: usize) -> usize {
        self.length + position - self.position
    }
}

fn search<R: Residues>(ring: &R, terms: &[BigInt]) -> Result<Result<Vec<BigInt>, Split>> {
    let terms = ring.embed_all(terms);
    let mut connections = vec![Connection {
        coefficients: vec![ring.one()],
        length: 0,
        constant: BigUint::one(),
    }];
    // The trivial failure: any term can be made an initial term, by lengthening the recurrence.
    let mut failures = vec![Failure {
        coefficients: Vec::new(),
        length: 1,
        position: 0,
        divisor: BigUint::one(),
        multiplier: ring.one(),
    }];
    for position in 0..terms.len() {
        progress::checkpoint()?;
        match advance(ring, &terms[..=position], connections, failures) {
            Ok(next) => (connections, failures) = next,
            Err(divisor) => return Ok(Err(divisor)),
        }
    }
    let recurrence = connections
        .iter()
        .filter(|connection| connection.constant.is_one());
    let padded = recurrence.flat_map(|connection| {
        let lifted = connection.coefficients.iter().map(|c| ring.lift(c).into());
        lifted
            .chain(std::iter::repeat(BigInt::ZERO))
            .take(connection.length + 1)
    });
    Ok(Ok(padded.collect()))
}

/// The best connections and failures once the last of `terms` is taken in.
#[expect(clippy::type_complexity, reason = "the state, as it was passed")]
fn advance<R: Residues>(
    ring: &R,
    terms: &[R::Element],
    connections: Vec<Connection<R>>,
    mut failures: Vec<Failure<R>>,
) -> Result<(Vec<Connection<R>>, Vec<Failure<R>>), Split> {
    let (position, modulus) = (terms.len() - 1, ring.modulus());
    let discrepancy = |connection: &Connection<R>| {
        let value = ring.lift(&ring.dot(connection.coefficients.iter().zip(terms.iter().rev())));
        (value.gcd(&modulus), value)
    };
    let discrepancies: Vec<_> = connections.iter().map(discrepancy).collect();

    // Each connection, scaled until a failure can cancel its discrepancy, or until there is none.
    let mut updates = Vec::new();
    for (connection, (divisor, value)) in connections.iter().zip(&discrepancies) {
        for failure in std::iter::once(None).chain(failures.iter().map(Some)) {
            let needed = failure.map_or(&modulus, |failure| &failure.divisor);
            let scale = needed / needed.gcd(divisor);
            let length = connection
                .length
                .max(failure.map_or(0, |f| f.length_at(position)));
            let constant = &scale * &connection.constant;
            let ideal = constant.gcd(&modulus);
            if ideal != modulus || modulus.is_one() {
                updates.push((length, ideal, (connection, value, scale, failure)));
            }
        }
    }
    let apply = |(length, constant, update): Ranked<Update<'_, R>>| {
        let (connection, value, scale, failure) = update;
        let embed = |value: BigUint| ring.embed(&value.into());
        let mut coefficients = match scale.is_one() {
            true => connection.coefficients.clone(),
            false => poly::scale(ring, &connection.coefficients, &embed(scale.clone())),
        };
        if let Some(failure) = failure {
            let times = embed(value * scale / &failure.divisor);
            let times = ring.mul(&times, &failure.multiplier);
            let (shift, old) = (position - failure.position, &failure.coefficients);
            coefficients.resize(coefficients.len().max(shift + old.len()), ring.zero());
            subtract_multiple(ring, &mut coefficients[shift..], &times, old);
        }
        Connection {
            coefficients,
            length,
            constant,
        }
    };
    let next = best(updates)?.into_iter().map(apply).collect();

    for (connection, (divisor, value)) in connections.into_iter().zip(discrepancies) {
        let dominates = |f: &Failure<R>| {
            f.length_at(position) <= connection.length && divisor.is_multiple_of(&f.divisor)
        };
        if divisor != modulus && !failures.iter().any(dominates) {
            let inverse = (value / &divisor).modinv(&(&modulus / &divisor));
            let multiplier = ring.embed(&inverse.unwrap_or_default().into());
            failures.push(Failure {
                coefficients: connection.coefficients,
                length: connection.length,
                position,
                divisor,
                multiplier,
            });
        }
    }
    let ranked = failures
        .into_iter()
        .map(|f| (f.length_at(position), f.divisor.clone(), f));
    let failures = best(ranked.collect())?.into_iter().map(|(_, _, f)| f);
    Ok((next, failures.collect()))
}

/// A connection, its discrepancy, what to scale it by, and the failure that then cancels it.
type Update<'a, R> = (
    &'a Connection<R>,
    &'a BigUint,
    BigUint,
    Option<&'a Failure<R>>,
);
/// An item with a length and a divisor of the modulus.
type Ranked<T> = (usize, BigUint, T);

/// Drops each item for which another is no longer, and has a divisor of its divisor.
fn best<T>(mut items: Vec<Ranked<T>>) -> Result<Vec<Ranked<T>>, Split> {
    sort::by(&mut items, |a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    let mut kept: Vec<Ranked<T>> = Vec::new();
    for item in items {
        match kept.last() {
            Some((_, last, _)) if item.1.is_multiple_of(last) => {}
            Some((_, last, _)) if !last.is_multiple_of(&item.1) => {
                return Err(Split(last / last.gcd(&item.1)));
            }
            _ => kept.push(item),
        }
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly::minimal::pade;
    use crate::ring::{Ring, Semiring, WordResidues};

    fn fits(ring: &WordResidues, denominator: &[u64], terms: &[u64]) -> bool {
        let vanishes = |run: &[u64]| ring.dot(denominator.iter().zip(run.iter().rev())) == 0;
        denominator[0] == ring.one() && terms.windows(denominator.len()).all(vanishes)
    }

    #[test]
    fn no_shorter_recurrence_fits() {
        let mut rng = fastrand::Rng::with_seed(8);
        for modulus in [1u64, 2, 3, 4, 6, 8, 9, 12, 16] {
            let ring = WordResidues::new(modulus);
            for _ in 0..300 {
                let draw = |_| rng.u64(..modulus) * rng.u64(1..5) % modulus;
                let terms: Vec<u64> = (0..6).map(draw).collect();
                let found = minimal_denominator(&ring, &terms).unwrap();
                assert!(fits(&ring, &found, &terms));
                let Some(shorter @ ..=3) = (found.len() as u32).checked_sub(2) else {
                    continue;
                };
                for code in 0..modulus.pow(shorter) {
                    let digits = (0..shorter).map(|i| code / modulus.pow(i) % modulus);
                    let rival: Vec<u64> = std::iter::once(1).chain(digits).collect();
                    assert!(!fits(&ring, &rival, &terms), "{terms:?} mod {modulus}");
                }
            }
        }
    }

    #[test]
    fn a_planted_order_is_never_exceeded() {
        let mut rng = fastrand::Rng::with_seed(9);
        for modulus in [1 << 63, 1_000_000_000, 720_720, 3u64.pow(40), u64::MAX, 49] {
            let ring = WordResidues::new(modulus);
            for order in (0..30).chain([100]) {
                let mut draw =
                    |_| ring.small(rng.i64(-99..99) * [1, 2, 6, 70, 1 << 20][rng.usize(..5)]);
                let signature: Vec<u64> = (0..order).map(&mut draw).collect();
                let mut terms: Vec<u64> = (0..order).map(draw).collect();
                for _ in 0..order + 9 {
                    terms.push(ring.dot(signature.iter().zip(terms.iter().rev())));
                }
                let found = minimal_denominator(&ring, &terms[..2 * order]).unwrap();
                assert!(found.len() <= order + 1 && fits(&ring, &found, &terms));
            }
        }
    }

    #[test]
    fn modulo_a_prime_the_half_gcd_finds_the_same_order() {
        let mut rng = fastrand::Rng::with_seed(10);
        for prime in [2, 3, 998_244_353] {
            let field = WordResidues::new(prime);
            for len in (0..40).chain([95, 96, 97, 400]).flat_map(|len| [len; 4]) {
                let zeros = rng.usize(..=len) * rng.usize(..2);
                let mut terms: Vec<u64> = (0..len).map(|_| rng.u64(..prime)).collect();
                terms[..zeros].fill(0);
                terms.rotate_left(zeros * rng.usize(..2));
                let fast = pade::minimal_denominator(&field, &terms).unwrap();
                assert!(fits(&field, &fast, &terms));
                assert_eq!(
                    fast.len(),
                    minimal_denominator(&field, &terms).unwrap().len()
                );
            }
        }
    }
}
