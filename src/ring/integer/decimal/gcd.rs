//! The gcd of two integers by the half-gcd (Schönhage 1971), down to Lehmer's steps (1938).
//!
//! The top 2k limbs of a pair fix the Euclidean steps that shorten it by k limbs. Those steps are
//! found recursively and applied as one 2×2 matrix. For a pair of n limbs whose cofactors have k,
//! that takes O(M(k)·log k + M(n)): a long common factor costs little.

use std::borrow::Cow;

use num_integer::Integer;

use super::product_sum::ProductSum;
use super::{Decimal, RADIX};
use crate::ntt::{Observer, Term};
use crate::ring::{Decimals, Exact, Ring, Semiring, cost};
use crate::runtime::cost::HEAP_OP;
use crate::runtime::error::Result;

/// Fewer limbs than this are taken off by Lehmer's steps, one at a time.
pub(super) const LEHMER_LIMBS: usize = 24;
/// The leading parts are reduced to this many limbs more than half, so that what was cut off them
/// stays small beside the remainders.
const GUARD_LIMBS: usize = 2;

/// `[r]` for a remainder r ≥ 0, or `[r, u, v]` with its cofactors: r = u·a + v·b.
type Row = Vec<Decimal>;
type Matrix = [[Decimal; 2]; 2];

impl Decimal {
    /// The gcd, which is not negative. The `observer` hears of each long product, and may cancel.
    pub(crate) fn gcd(&self, other: &Self, observer: Observer<'_>) -> Result<Self> {
        let [mut large, small] = reduce([vec![self.abs()], vec![other.abs()]], 2, observer)?;
        if small[0].limbs.is_empty() {
            return Ok(large.swap_remove(0));
        }
        let rest = large[0].div_rem(&small[0]).1;
        Ok(two_limbs(&small[0], 0).gcd(&two_limbs(&rest, 0)).into())
    }

    /// The time of [`Decimal::gcd`] for a pair of `bits` bits, whose quotients by it have `left`.
    pub(crate) fn gcd_seconds(bits: f64, left: f64) -> f64 {
        let levels = libm::log2(1.0 + cost::limbs(left) / LEHMER_LIMBS as f64);
        let steps = 200.0 * cost::limbs(left) * HEAP_OP;
        steps + 5.0 * (levels * cost::product(left, left) + 2.0 * cost::product(bits, left))
    }
}

/// The limbs number `at` and `at` + 1, as one number.
fn two_limbs(value: &Decimal, at: usize) -> u128 {
    let limb = |at| u128::from(value.limbs.get(at).copied().unwrap_or(0));
    limb(at + 1) * u128::from(RADIX) + limb(at)
}

/// Combines the rows until the smaller remainder, which comes last, has at most `limbs` ≥ 2 limbs.
///
/// Each step has determinant ±1, so the gcd is kept even if the top limbs give a wrong quotient.
fn reduce(mut rows: [Row; 2], limbs: usize, observer: Observer<'_>) -> Result<[Row; 2]> {
    loop {
        rows.sort_by(|a, b| b[0].cmp(&a[0]));
        let [large, small] = &mut rows;
        let (size, short) = (large[0].limbs.len(), small[0].limbs.len());
        if short <= limbs {
            return Ok(rows);
        }
        let room = size - limbs;
        let step = GUARD_LIMBS + if 5 * room <= 2 * size { room } else { size / 4 };
        let matrix = if step < LEHMER_LIMBS + size - short {
            lehmer(&large[0], &small[0])
        } else {
            let top = |row: &Row, u: u8| {
                vec![
                    row[0].shifted_down(size - 2 * step),
                    u.into(),
                    (1 - u).into(),
                ]
            };
            let tops = reduce([top(large, 1), top(small, 0)], step + GUARD_LIMBS, observer)?;
            Some(tops.map(|mut row| [1, 2].map(|at| std::mem::take(&mut row[at]))))
        };
        let combined = matrix.map(|by| combine(&by, [large, small], observer));
        match combined.transpose()? {
            Some(combined) if combined.iter().all(|row| row[0] < large[0]) => rows = combined,
            _ => {
                let quotient;
                (quotient, large[0]) = large[0].div_rem(&small[0]);
                for (a, b) in large.iter_mut().zip(small).skip(1) {
                    Decimals.sub_assign(a, &Decimals.mul(&quotient, b));
                }
            }
        }
    }
}

/// Euclid's steps on the leading 36 digits of a pair of three limbs or more, if those show any.
fn lehmer(large: &Decimal, small: &Decimal) -> Option<Matrix> {
    let at = large.limbs.len() - 2;
    let scale = 10u64.pow(large.limbs[at + 1].ilog10() + 1);
    let [mut x, mut y] = [large, small].map(|value| {
        let below = value.limbs.get(at - 1).map_or(0, |limb| limb / scale);
        two_limbs(value, at) * u128::from(RADIX / scale) + u128::from(below)
    });
    let (mut rows, mut steps) = ([[1, 0], [0, 1]], 0);
    while y > u128::from(2 * RADIX) {
        let quotient = if x - y < y { 1 } else { x / y };
        (x, y) = (y, x - quotient * y);
        let next = [0, 1].map(|i| rows[0][i] - quotient as i64 * rows[1][i]);
        (rows, steps) = ([rows[1], next], steps + 1);
    }
    (steps > 0).then(|| rows.map(|row| row.map(|entry| Decimals.small(entry))))
}

/// The matrix `by` times the `rows`, with the signs that make the remainders positive.
fn combine(by: &Matrix, rows: [&Row; 2], observer: Observer<'_>) -> Result<[Row; 2]> {
    let mut combined = [Row::new(), Row::new()];
    let (entries, mut sum) = (by.as_flattened(), ProductSum::default());
    let is_short = |entry: &Decimal| 2 * entry.limbs.len() < Decimals::KERNEL_LIMBS;
    for pair in rows[0].iter().zip(rows[1]).map(<[_; 2]>::from) {
        if entries.iter().all(is_short) || pair.into_iter().all(is_short) {
            for (row, by) in combined.iter_mut().zip(by) {
                row.push(sum.of(by.iter().zip(pair)));
            }
            continue;
        }
        let operands = entries.iter().chain(pair).map(Cow::Borrowed).collect();
        let forms = [0, 2].map(|at| vec![Term::new(1, at, 4), Term::new(1, at + 1, 5)]);
        let products = Decimal::long_forms(operands, &forms, observer)?;
        (combined.iter_mut().zip(products)).for_each(|(row, product)| row.push(product));
    }
    for row in combined.iter_mut().filter(|row| row[0].negative) {
        row.iter_mut().for_each(Decimal::negate);
    }
    Ok(combined)
}
