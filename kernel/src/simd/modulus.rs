//! Exact modular arithmetic in `f64` lanes.
//!
//! a·b mod p is a·b − q·p, with q = round(a·b/p) from a rounded reciprocal. A fused multiply-add
//! gives the difference exactly, so a product takes six instructions. Floats must round
//! [to nearest](rounding::to_nearest). Source: van der Hoeven, Lecerf and Quintin (2016).
//!
//! Residues are signed and not unique. Bounds here and in `ntt` are multiples of the modulus p, for
//! p ≤ [`MAX_MODULUS`]: a *tight* value has |x| ≤ p/2, up to a rounding error, and a *loose* one
//! |x| ≤ 2p. Transforms take and give loose values, and their roots are nearly tight.

use super::backend::rounding;
use super::lanewise::{Lanewise, Many};

/// 7·2⁴⁶, a little under 2⁴⁹. The bounds in the comments of each butterfly assume it.
pub const MAX_MODULUS: u64 = 7 << 46;

/// 1.5·2⁵²: adding it rounds a float below 2⁵¹ to an integer.
pub const ROUNDER: f64 = (3u64 << 51) as f64;

/// The representative with the least magnitude of a residue in `0..modulus`.
#[inline]
pub fn signed(residue: u64, modulus: u64) -> i64 {
    residue.wrapping_sub(if residue > modulus / 2 { modulus } else { 0 }) as i64
}

/// The tight form of a residue in `0..modulus`.
#[inline]
pub fn tight(residue: u64, modulus: u64) -> f64 {
    signed(residue, modulus) as f64
}

/// A modulus in every lane.
#[derive(Clone, Copy)]
pub(crate) struct Modulus<V> {
    value: V,
    reciprocal: V,
}

/// A value, and its ratio to the modulus.
#[derive(Clone, Copy)]
pub(crate) struct Factor<V> {
    value: V,
    ratio: V,
}

impl<V: Lanewise> Modulus<V> {
    #[inline(always)]
    pub fn new(modulus: u64) -> Self {
        debug_assert!((1..=MAX_MODULUS).contains(&modulus));
        debug_assert!(rounding::is_nearest());
        let value = modulus as f64;
        Self {
            value: V::splat(value),
            reciprocal: V::splat(1.0 / value),
        }
    }

    /// The same modulus for `N` vectors at once.
    #[inline(always)]
    pub fn many<const N: usize>(self) -> Modulus<Many<V, N>> {
        Modulus {
            value: Many([self.value; N]),
            reciprocal: Many([self.reciprocal; N]),
        }
    }

    #[inline(always)]
    fn nearest_quotient(self, a: V) -> V {
        a.mul_add(self.reciprocal, V::splat(ROUNDER)) - V::splat(ROUNDER)
    }

    /// The tight residue of a value of at most 15p.
    #[inline(always)]
    pub fn reduce(self, a: V) -> V {
        self.div_rem_nearest(a).1
    }

    /// A quotient q, and the `a − q·p` that [`Modulus::reduce`] gives.
    #[inline(always)]
    pub fn div_rem_nearest(self, a: V) -> (V, V) {
        let quotient = self.nearest_quotient(a);
        (quotient, quotient.neg_mul_add(self.value, a))
    }

    /// A residue of `a·b`. If |a·b| ≤ k·p² with k ≤ 4.5, it is at most (0.5 + 0.165k)·p.
    ///
    /// The quotient is below 4.5p < 2⁵¹, so it can be rounded. Before that it suffers at most three
    /// relative errors of 2⁻⁵³, which move it by 3·2⁻⁵³·k·p < 0.165k. The remainder is exact.
    #[inline(always)]
    pub fn mul(self, a: V, b: V) -> V {
        self.div_rem_product(a, b).1
    }

    /// `root`, prepared for [`Modulus::mul_by`].
    #[inline(always)]
    pub fn factor(self, root: V) -> Factor<V> {
        Factor {
            value: root,
            ratio: root * self.reciprocal,
        }
    }

    /// [`Modulus::mul`] within the same bounds, where the quotient need not wait for the product.
    #[inline(always)]
    pub fn mul_by(self, a: V, b: Factor<V>) -> V {
        let quotient = a.mul_add(b.ratio, V::splat(ROUNDER)) - V::splat(ROUNDER);
        V::difference_of_products(a, b.value, quotient, self.value)
    }

    /// A quotient q, and the `a·b − q·p` that [`Modulus::mul`] gives.
    #[inline(always)]
    pub fn div_rem_product(self, a: V, b: V) -> (V, V) {
        let quotient = self.nearest_quotient(a * b);
        (
            quotient,
            V::difference_of_products(a, b, quotient, self.value),
        )
    }

    /// ⌊a/p⌋ and the remainder in `0..p`, for |a| + p/2 < 2⁵¹.
    ///
    /// (a − (p − 1)/2)/p lies at least 1/(2p) from a tie, and two roundings move it by less.
    #[inline(always)]
    pub fn div_rem_floor(self, a: V) -> (V, V) {
        let half = (self.value - V::splat(1.0)) * V::splat(0.5);
        let quotient = self.nearest_quotient(a - half);
        (quotient, quotient.neg_mul_add(self.value, a))
    }

    /// An integer q near the floor of (`high` + `low`/p)/p, and `high − q·p` exactly, for values
    /// as in [`Modulus::div_rem_floor`].
    #[inline(always)]
    pub fn div_rem_pair(self, high: V, low: V) -> (V, V) {
        let (quotient, _) = self.div_rem_floor(low.mul_add(self.reciprocal, high));
        (quotient, quotient.neg_mul_add(self.value, high))
    }
}
