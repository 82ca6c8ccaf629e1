//! Upper bounds on the tree of a game, from which its work is priced before any of it is built.
//!
//! `steps` are always those of at most `distance`, rising.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use crate::integer::norms::float;

/// Halvings of the interval that holds the growth rate's logarithm.
const BISECTIONS: usize = 14;
/// The most steps of Euclid's algorithm on a·g and b·g, where a and b fit a word.
const EUCLID_ROUNDS: usize = 96;

/// The most numbers in one line of play.
pub(super) fn longest_line(steps: &[BigInt], distance: &BigInt) -> f64 {
    steps
        .first()
        .map_or(0.0, |least| quotient(distance, least).floor())
        + 1.0
}

/// The most numbers that can be said in all lines together.
pub(super) fn reachable_numbers(steps: &[BigInt], distance: &BigInt) -> f64 {
    let (Some(least), Some(longest)) = (steps.first(), steps.last()) else {
        return 1.0;
    };
    let moves = longest_line(steps, distance) - 1.0;
    let multiples = quotient(distance, &common_divisor(steps.iter().cloned())) + 1.0;
    // A number is fixed by how often each of the k steps was taken: C(moves + k, k) ways.
    let multisets: f64 = (1..=steps.len()).map(|k| 1.0 + moves / k as f64).product();
    // After j moves there are at most 1 + j·spread numbers.
    let spread = match spacing(steps) {
        spacing if spacing.is_zero() => 0.0,
        spacing => quotient(&(longest - least), &spacing),
    };
    let bands = (moves + 1.0) * (1.0 + moves * spread / 2.0);
    multiples.min(multisets).min(bands)
}

/// A common divisor of the differences between steps; 0 for a single step.
pub(super) fn spacing(steps: &[BigInt]) -> BigInt {
    common_divisor(steps.windows(2).map(|pair| &pair[1] - &pair[0]))
}

/// A common divisor of numbers ≥ 0, in linear time. It is the greatest if the numbers divided by
/// that fit a word, which is the only case in which a dense board could use it.
pub(super) fn common_divisor(numbers: impl Iterator<Item = BigInt>) -> BigInt {
    let mut divisor = BigInt::ZERO;
    for mut number in numbers {
        for _ in 0..EUCLID_ROUNDS {
            if number.is_zero() {
                break;
            }
            (number, divisor) = (divisor % &number, number);
        }
        if !number.is_zero() || divisor.is_one() {
            return BigInt::one();
        }
    }
    divisor
}

/// The most bits in a count of lines. With Σ ρ^−step = 1, by induction no count at the distance n
/// exceeds ρⁿ.
pub(super) fn count_bits(steps: &[BigInt], distance: &BigInt) -> f64 {
    let choice = libm::log2(steps.len() as f64);
    let fits: Vec<f64> = steps.iter().map(|step| quotient(distance, step)).collect();
    if steps.len() <= 1 {
        return 1.0;
    }
    let (mut low, mut high) = (choice * fits[fits.len() - 1], choice * fits[0]);
    for _ in 0..BISECTIONS {
        let middle = low.sqrt() * high.sqrt();
        let sum: f64 = fits.iter().map(|fit| libm::exp2(-middle / fit)).sum();
        *(if sum > 1.0 { &mut low } else { &mut high }) = middle;
    }
    1.0 + high
}

/// `a`/`b` for positive numbers of any size, with `a` ≥ `b`.
fn quotient(a: &BigInt, b: &BigInt) -> f64 {
    let dropped = b.bits().saturating_sub(64);
    if a.bits() - dropped > u64::from(f64::MAX_EXP.unsigned_abs()) {
        return f64::INFINITY;
    }
    let leading = |n: &BigInt| float(&(n >> dropped));
    // Rounding must not take a whole move away.
    leading(a) / leading(b) * (1.0 + 4.0 * f64::EPSILON)
}
