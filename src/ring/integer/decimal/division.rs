//! Division with remainder, through a reciprocal by Newton's iteration r ← r + r·(1 − b·r).
//!
//! The quotient is found in blocks no longer than the divisor, each from one product with the
//! reciprocal (Barrett 1986). A quotient of k limbs by m takes O(M(k) + M(m)), or O(k·m) if one of
//! them is short. The remainder corrects each block, so no bound on an error is relied on.

use super::{Decimal, RADIX};
use crate::ring::{Decimals, Ring, Semiring, cost};
use crate::runtime::cost::WORD_OP;
use crate::simd::{Divisor, schoolbook};

/// A reciprocal of up to this many limbs is left to num-bigint.
const SHORT_RECIPROCAL: usize = 12;
/// A block of the quotient may be this long, however short the divisor is.
const LEAST_BLOCK: usize = 10;

impl Decimal {
    /// The quotient, rounded towards zero, and the remainder, for a `divisor` that is not zero.
    pub(crate) fn div_rem(&self, divisor: &Self) -> (Self, Self) {
        let (quotient, rest) = match divisor.limbs[..] {
            _ if schoolbook::compare(&self.limbs, &divisor.limbs).is_lt() => {
                (Vec::new(), self.limbs.clone())
            }
            [1] => (self.limbs.clone(), Vec::new()),
            [word] => by_word(&self.limbs, word),
            _ => by_blocks(self, &divisor.abs()),
        };
        (
            Self::new(self.negative != divisor.negative, quotient),
            Self::new(self.negative, rest),
        )
    }

    /// The time of [`Decimal::div_rem`], for a quotient and a divisor of so many bits.
    pub(crate) fn division_seconds(quotient: f64, divisor: f64) -> f64 {
        let block = quotient.min(divisor);
        let blocks = quotient / block.max(64.0) + 1.0;
        let products = cost::product(block, block) + cost::product(block, divisor);
        8.0 * cost::limbs(quotient) * WORD_OP + blocks * products * f64::from(divisor >= 60.0)
    }
}

fn by_word(limbs: &[u64], word: u64) -> (Vec<u64>, Vec<u64>) {
    let (by, mut quotient, mut rest) = (Divisor::new(word), limbs.to_vec(), 0);
    for limb in quotient.iter_mut().rev() {
        (*limb, rest) = by.div_rem(u128::from(rest) * u128::from(RADIX) + u128::from(*limb));
    }
    (quotient, vec![rest])
}

/// For a positive `b` of two limbs or more, and |`a`| ≥ b.
fn by_blocks(a: &Decimal, b: &Decimal) -> (Vec<u64>, Vec<u64>) {
    let (m, k) = (b.limbs.len(), a.limbs.len() + 1 - b.limbs.len());
    // Each block costs a product with b, and a shorter one saves half of the reciprocal's.
    let block = k.div_ceil(k.div_ceil((2 * m / 3).max(LEAST_BLOCK)));
    let inverse = reciprocal(b, block + 1);
    let (mut quotient, mut rest) = (vec![0; k], Decimal::new(false, a.limbs[k..].to_vec()));
    for (limbs, found) in a.limbs[..k]
        .chunks(block)
        .zip(quotient.chunks_mut(block))
        .rev()
    {
        rest = Decimal::new(false, [limbs, &rest.limbs].concat());
        let mut guess = Decimals
            .mul(&rest.shifted_down(m - 2), &inverse)
            .shifted_down(block + 3);
        Decimals.sub_assign(&mut rest, &Decimals.mul(&guess, b));
        while rest.negative {
            Decimals.add_assign(&mut rest, b);
            Decimals.sub_assign(&mut guess, &Decimals.one());
        }
        while rest >= *b {
            Decimals.sub_assign(&mut rest, b);
            Decimals.add_assign(&mut guess, &Decimals.one());
        }
        found[..guess.limbs.len()].copy_from_slice(&guess.limbs);
    }
    (quotient, rest.limbs)
}

/// B^(m + `places`)/`b`, to a few units, for a positive b of m limbs in the radix B.
fn reciprocal(b: &Decimal, places: usize) -> Decimal {
    let b = b.shifted_down(b.limbs.len().saturating_sub(places + 2));
    let unit = |places| Decimals.one().shifted_up(b.limbs.len() + places);
    if places <= SHORT_RECIPROCAL {
        return (unit(places).to_bigint() / b.to_bigint()).into();
    }
    let half = places / 2 + 2;
    let (rough, mut error) = (reciprocal(&b, half), unit(half));
    Decimals.sub_assign(&mut error, &Decimals.mul(&b, &rough));
    let shift = b.limbs.len() + 2 * half - places;
    let dropped = shift.saturating_sub(half + 2);
    let correction = Decimals.mul(&rough, &error.shifted_down(dropped));
    let mut result = rough.shifted_up(places - half);
    Decimals.add_assign(&mut result, &correction.shifted_down(shift - dropped));
    result
}
