//! How large the tree of a game is, estimated before any of it is built.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use crate::integer::norms::float;

/// Halvings of the interval that holds the growth rate's logarithm.
const BISECTIONS: usize = 14;
/// Euclid needs no more rounds on two words, or on the same multiple of both.
const EUCLID_ROUNDS: usize = 96;

/// Upper bounds for the game from one distance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    /// The numbers in one line of play.
    pub line: f64,
    /// The numbers that can be said in any line.
    pub numbers: f64,
    /// The bits in a count of lines.
    pub bits: f64,
}

impl Size {
    /// `steps` are those of at most `distance`.
    pub fn new(steps: &[BigInt], distance: &BigInt) -> Self {
        let (Some(least), Some(longest)) = (steps.first(), steps.last()) else {
            return Self {
                line: 1.0,
                numbers: 1.0,
                bits: 1.0,
            };
        };
        let moves = quotient(distance, least).floor();
        let multiples = quotient(distance, &common_divisor(steps.iter().cloned())) + 1.0;
        // A number is fixed by how often each step was taken: (moves + k choose k) ways.
        let tallies: f64 = (1..=steps.len()).map(|k| 1.0 + moves / k as f64).product();
        // After j moves, the numbers lie within j spreads of each other.
        let spread = match spacing(steps) {
            spacing if spacing.is_zero() => 0.0,
            spacing => quotient(&(longest - least), &spacing),
        };
        let bands = (moves + 1.0) * (1.0 + moves * spread / 2.0);
        Self {
            line: moves + 1.0,
            numbers: multiples.min(tallies).min(bands),
            bits: 1.0 + bits(steps, distance),
        }
    }
}

/// A common divisor of the differences between steps; 0 for a single step.
pub(super) fn spacing(steps: &[BigInt]) -> BigInt {
    common_divisor(steps.windows(2).map(|pair| &pair[1] - &pair[0]))
}

/// The greatest common divisor of numbers ≥ 0, if dividing by it brings them within a word.
/// Otherwise it is of no use here, and the result may be 1.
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

/// log₂ ρⁿ for the distance n, where ρ^−step sums to 1. By induction, no count passes ρⁿ.
fn bits(steps: &[BigInt], distance: &BigInt) -> f64 {
    let choice = libm::log2(steps.len() as f64);
    let fits: Vec<f64> = steps.iter().map(|step| quotient(distance, step)).collect();
    if steps.len() == 1 {
        return 0.0;
    }
    let (mut low, mut high) = (choice * fits[fits.len() - 1], choice * fits[0]);
    for _ in 0..BISECTIONS {
        let middle = low.sqrt() * high.sqrt();
        let sum: f64 = fits.iter().map(|fit| libm::exp2(-middle / fit)).sum();
        *(if sum > 1.0 { &mut low } else { &mut high }) = middle;
    }
    high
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
