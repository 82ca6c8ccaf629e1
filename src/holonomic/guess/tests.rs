use num_bigint::BigInt;
use num_traits::Zero;

use super::{HolonomicGuess, RationalGuess, interpolation};
use crate::integer::primes::word_primes;
use crate::poly::evaluate;
use crate::poly::samples::{integers, random};
use crate::{ErrorKind, Rational};

/// `count` terms from the index `offset` on, by plain steps in fractions.
fn iterated(fit: &[Vec<BigInt>], init: &[BigInt], offset: i64, count: usize) -> Vec<Rational> {
    let mut terms = Vec::from_iter(init.iter().cloned().map(Rational::from));
    while terms.len() < count {
        let n = BigInt::from(offset) + terms.len();
        let products = (fit[1..].iter().zip(terms.iter().rev())).map(|(p, a)| a * evaluate(p, &n));
        terms.push(-products.sum::<Rational>() / evaluate(&fit[0], &n));
    }
    terms
}

fn continued(guess: &HolonomicGuess, offset: i64, count: usize) -> Vec<Rational> {
    let sequence = guess.recurrence().unwrap();
    let terms = sequence.terms(offset..offset + count as i64).unwrap();
    terms.map(|term| (&term.unwrap()).into()).collect()
}

fn any_degree(terms: impl IntoIterator<Item = i64>) -> Result<HolonomicGuess, ErrorKind> {
    HolonomicGuess::new(terms, 0, None).map_err(|error| error.kind())
}

#[test]
fn random_recurrences_with_polynomials_are_recovered() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (order, degree) in [(1, 1), (1, 6), (2, 2), (3, 1), (9, 1), (2, 4), (4, 3)] {
        for (spare, bits) in [(1, 6), (2, 40), (9, 6)] {
            let mut fit = Vec::from_iter((0..=order).map(|_| random(&mut rng, degree, bits)));
            // An odd p₀ has no integer root, and a monic one leaves no common factor.
            fit[0].iter_mut().for_each(|c| *c *= 2);
            fit[0][degree] = 1.into();
            (fit[0][0], fit[0][1]) = (&fit[0][0] + 1, &fit[0][1] + 1);
            let (init, offset) = (random(&mut rng, order - 1, 20), rng.i64(-9..9));
            let count = order + (order + 1) * (degree + 1) - 1 + spare;
            let terms = iterated(&fit, &init, offset, count + 3);
            let guess = HolonomicGuess::new(&terms[..count], offset, None).unwrap();
            assert_eq!(
                (guess.coefficients(), guess.spare()),
                (&fit[..], spare as i64)
            );
            assert_eq!(continued(&guess, offset, count + 3), terms);
            assert!(HolonomicGuess::new(&terms[..count - spare], offset, None).is_err());
            assert!(HolonomicGuess::new(&terms[..count], offset, Some(degree - 1)).is_err());
        }
    }
}

#[test]
fn random_recurrences_with_fractions_are_recovered() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (order, bits) in [(1, 200), (2, 3), (3, 70), (8, 5), (20, 2)] {
        let fit = Vec::from_iter((0..=order).map(|_| random(&mut rng, 0, bits)));
        let terms = iterated(&fit, &random(&mut rng, order - 1, 30), 0, 2 * order + 70);
        let guess = RationalGuess::new(&terms[..2 * order + 1]).unwrap();
        let ratio = |p: &Vec<BigInt>| -Rational::new(p[0].clone(), fit[0][0].clone());
        assert!(
            guess
                .signature()
                .iter()
                .cloned()
                .eq(fit[1..].iter().map(ratio))
        );
        assert_eq!(RationalGuess::new(&terms).unwrap().spare(), 70);
        assert!(RationalGuess::new(&terms[..2 * order]).is_err());
        for count in [2 * order - 1, 2 * order] {
            let forced = RationalGuess::forced(&terms[..count]).unwrap().recurrence();
            let last = forced.term(count - 1).unwrap();
            assert_eq!(Rational::from(&last), terms[count - 1]);
        }
    }
}

#[test]
fn the_fewest_unknowns_win_and_then_the_lowest_order() {
    let size = |term: fn(i64) -> i64| {
        let guess = any_degree((0..30).map(term)).unwrap();
        (
            guess.order(),
            guess.degree(),
            guess.constant_recurrence().is_some(),
        )
    };
    assert_eq!(size(|_| 0), (0, 0, true));
    assert_eq!(size(|n| n + 1), (2, 0, true));
    assert_eq!(size(|n| (n + 1) * (n + 2)), (1, 1, true));
    assert_eq!(size(|n| (n + 1) * (n + 1)), (3, 0, true));
    assert_eq!(size(|n| (n + 1).pow(9)), (10, 0, true));
}

#[test]
fn a_root_of_the_leading_coefficient_is_stated_or_named() {
    let terms = |root: i64, count: i64| {
        let factorial = |n| (1..=n).product::<i64>();
        Vec::from_iter((0..count).map(|n| (n - root) * factorial(n)))
    };
    let among = any_degree(terms(9, 14)).unwrap();
    assert_eq!((among.order(), among.init().len()), (1, 11));
    let expected = integers(&terms(9, 17)).into_iter().map(Rational::from);
    assert!(continued(&among, 0, 17).into_iter().eq(expected));
    let later = any_degree(terms(1000, 14)).unwrap();
    assert_eq!(later.undetermined(), Some(&1001.into()));
}

#[test]
fn zeros_and_exceptions_confirm_nothing() {
    let refused = |terms: Vec<i64>| assert_eq!(any_degree(terms).unwrap_err(), ErrorKind::NoAnswer);
    refused(Vec::from_iter(
        (0..110i64).map(|n| (n.isqrt().pow(2) == n).into()),
    ));
    refused(Vec::from_iter((1..100i64).map(|n| n.ilog2().into())));
    refused(vec![3, 0, 1, 0, 4, 0, 15, 0]);
    refused([vec![0; 30], vec![2, 3, 7]].concat());
    let aerated = any_degree([1, 0, 1, 0, 2, 0, 5, 0, 14, 0, 42]).unwrap();
    assert!(aerated.coefficients()[1].iter().all(BigInt::is_zero));
    let row = any_degree([1, 6, 15, 20, 15, 6, 1, 0, 0, 0]).unwrap();
    assert_eq!(row.equations(), "n*a(n) = -(n-7)*a(n-1); a(0) = 1");
}

#[test]
fn unlucky_primes_change_nothing() {
    let unlucky = [interpolation::primes().next(), word_primes().next()];
    for prime in unlucky.map(|prime| BigInt::from(prime.unwrap())) {
        // Modulo the prime, these are powers of 2, or have no residues.
        let fit = [integers(&[1, 0]), vec![(-2).into(), prime.clone()]];
        let terms = iterated(&fit, &integers(&[1]), 0, 12);
        assert_eq!(
            HolonomicGuess::new(&terms, 0, None).unwrap().coefficients(),
            fit
        );
        let falling = Vec::from_iter((0..5).rev().map(|n| prime.pow(n)));
        let guess = RationalGuess::new(&falling).unwrap();
        assert_eq!(guess.signature(), [Rational::new(1.into(), prime.clone())]);
        // Modulo the prime, these are factorials.
        let spoiled = (1..12).map(|n| (1..=n).product::<BigInt>() + &prime * n % (&prime * 7));
        assert!(HolonomicGuess::new(spoiled, 1, None).is_err());
    }
}
