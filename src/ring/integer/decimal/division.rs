//! Division with remainder, in blocks of the quotient that are no longer than the divisor.
//!
//! Each block is estimated by one [`Reciprocal`], and corrected by its remainder. A quotient of k
//! limbs by m takes O(M(k) + M(m)), or O(k·m) if one of them is short.

use super::Decimal;
use crate::ring::{Decimals, Reciprocal, Ring, Semiring, cost};
use crate::runtime::cost::WORD_OP;
use crate::runtime::progress::unpolled;
use crate::simd::schoolbook;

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
    let mut quotient = limbs.to_vec();
    let rest = schoolbook::div_rem_assign(&mut quotient, word);
    (quotient, vec![rest])
}

/// For a positive `b` of two limbs or more, and |`a`| ≥ b.
fn by_blocks(a: &Decimal, b: &Decimal) -> (Vec<u64>, Vec<u64>) {
    let (m, k) = (b.limbs.len(), a.limbs.len() + 1 - b.limbs.len());
    // Each block costs a product with b, and a shorter one saves half of the reciprocal's.
    let block = k.div_ceil(k.div_ceil((2 * m / 3).max(LEAST_BLOCK)));
    let inverse = unpolled(|observer| Reciprocal::new(&Decimals, b, block + 1, observer));
    let (mut quotient, mut rest) = (vec![0; k], Decimal::new(false, a.limbs[k..].to_vec()));
    for (limbs, found) in a.limbs[..k]
        .chunks(block)
        .zip(quotient.chunks_mut(block))
        .rev()
    {
        let mut guess;
        let dividend = Decimal::new(false, [limbs, &rest.limbs].concat());
        (guess, rest) = unpolled(|observer| inverse.estimate(&Decimals, dividend, b, observer));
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
