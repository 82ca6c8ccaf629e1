//! The gcd of two integers by the half-gcd (Schönhage 1971). num-bigint's gcd is quadratic.
//!
//! The top 2k bits of a pair fix the Euclidean steps that shorten it by k bits. Those steps are
//! found recursively and applied as one 2×2 matrix, in O(M(n)·log n) for n bits.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::ring::{Integers, Semiring, cost};

/// Fewer bits than this are taken off by Euclid's steps.
const EUCLID_BITS: u64 = 128;
/// The leading parts are reduced to this many bits more than half, so that what was cut off them
/// stays small beside the remainders.
const GUARD_BITS: u64 = 8;

/// `[r]` for a remainder r, or `[r, u, v]` with its cofactors: r = u·a + v·b.
type Row = Vec<BigInt>;

/// The gcd, which is not negative.
pub(crate) fn scalar_gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let [mut gcd, _] = reduce([vec![a.abs()], vec![b.abs()]], 0);
    gcd.swap_remove(0)
}

/// The time of [`scalar_gcd`] for two coprime integers of `bits` bits.
pub(crate) fn scalar_gcd_seconds(bits: u64) -> f64 {
    let (bits, levels) = (
        bits as f64,
        libm::log2(1.0 + bits as f64 / EUCLID_BITS as f64),
    );
    6.0 * bits * cost::product(0.0, 0.0) + 3.0 * levels * cost::product(bits, bits)
}

/// Combines the rows until the smaller remainder has at most `bits` bits.
///
/// Each step has determinant ±1, so the gcd is kept even if the top bits give a wrong quotient.
fn reduce(mut rows: [Row; 2], bits: u64) -> [Row; 2] {
    let mut is_stuck = false;
    loop {
        rows.sort_by(|a, b| b[0].cmp(&a[0]));
        let [large, small] = &mut rows;
        let (size, gap) = (large[0].bits(), large[0].bits() - small[0].bits());
        if small[0].bits() <= bits {
            return rows;
        }
        let step = (size - bits).min(size / 4);
        if is_stuck || step < EUCLID_BITS + gap {
            let quotient;
            (quotient, large[0]) = large[0].div_rem(&small[0]);
            for (a, b) in large.iter_mut().zip(small).skip(1) {
                *a -= Integers.mul(&quotient, b);
            }
            is_stuck = false;
            continue;
        }
        let top = |row: &Row| &row[0] >> (size - 2 * step);
        let tops = [
            vec![top(large), BigInt::one(), BigInt::zero()],
            vec![top(small), BigInt::zero(), BigInt::one()],
        ];
        let combined = reduce(tops, step + GUARD_BITS).map(|by| {
            let entry = |(a, b)| Integers.mul(&by[1], a) + Integers.mul(&by[2], b);
            let row: Row = large.iter().zip(&*small).map(entry).collect();
            let sign = if row[0].is_negative() { -1 } else { 1 };
            row.into_iter().map(|entry| entry * sign).collect::<Row>()
        });
        is_stuck = combined.iter().any(|row| row[0] >= large[0]);
        if !is_stuck {
            rows = combined;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::tests::integer;

    #[test]
    fn the_half_gcd_agrees_with_the_binary_gcd() {
        let mut rng = fastrand::Rng::with_seed(1);
        let edge = 4 * EUCLID_BITS;
        for bits in [1, 64, edge - 1, edge, edge + 1, 3_000, 20_000].repeat(12) {
            let sizes = [
                bits,
                [bits, rng.u64(..=bits)][rng.usize(..2)],
                rng.u64(..=bits),
            ];
            let [a, b, common] = sizes.map(|bits| integer(&mut rng, bits));
            for (a, b) in [
                (&a * &common, &b * &common),
                (&a + &common, a.clone()),
                (a, b),
            ] {
                assert_eq!(scalar_gcd(&a, &b), a.gcd(&b), "{a} {b}");
            }
        }
    }
}
