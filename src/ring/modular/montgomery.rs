//! Residues of N words in Montgomery form, with no allocation.
//!
//! a is stored as a·R mod m, so a product is reduced by adding a multiple of m and dividing by
//! R = 2^(64·N). That takes 2N² + N word products and no division (Montgomery 1985).

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::words::{add, from_words, multiply_add, subtract, to_words};
use crate::ring::{Form, Residues, Ring, Semiring, plain};
use crate::runtime::error::Result;

/// The integers modulo an odd m < R.
#[derive(Clone, Debug)]
pub(crate) struct Montgomery<const N: usize> {
    modulus: [u64; N],
    /// −1/m modulo 2⁶⁴.
    inverse: u64,
}

impl<const N: usize> Montgomery<N> {
    /// The modulus must be odd, and fit `N` words.
    pub fn new(modulus: &BigUint) -> Self {
        let modulus = to_words(modulus);
        // An odd m is its own inverse to 3 bits, and each of Newton's steps doubles that.
        let refine = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(x.wrapping_mul(modulus[0])));
        let inverse = (0..5).fold(modulus[0], refine).wrapping_neg();
        Self { modulus, inverse }
    }

    /// Brings `a` + `carry`·R from below 2m to below m.
    #[inline(always)]
    fn reduce_once(&self, a: &mut [u64; N], carry: bool) {
        let mut reduced = *a;
        let borrowed = subtract(&mut reduced, &self.modulus);
        for i in 0..N {
            a[i] = std::hint::select_unpredictable(borrowed & !carry, a[i], reduced[i]);
        }
    }
}

impl<const N: usize> Semiring for Montgomery<N> {
    type Element = [u64; N];

    fn zero(&self) -> [u64; N] {
        [0; N]
    }

    fn one(&self) -> [u64; N] {
        self.small(1)
    }

    fn is_zero(&self, a: &[u64; N]) -> bool {
        *a == [0; N]
    }

    #[inline(always)]
    fn add_assign(&self, a: &mut [u64; N], b: &[u64; N]) {
        let carry = add(a, b);
        self.reduce_once(a, carry);
    }

    /// a·b/R, a word of b at a time: each round adds the multiple of m that clears the low word.
    #[inline]
    fn mul(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (mut sum, mut top) = ([0; N], false);
        for &word in b {
            let (low, mut carry) = multiply_add(a[0], word, sum[0], 0);
            let multiple = low.wrapping_mul(self.inverse);
            let (_, mut spill) = multiply_add(self.modulus[0], multiple, low, 0);
            for i in 1..N {
                let partial;
                (partial, carry) = multiply_add(a[i], word, sum[i], carry);
                (sum[i - 1], spill) = multiply_add(self.modulus[i], multiple, partial, spill);
            }
            let high = u128::from(carry) + u128::from(spill) + u128::from(top);
            (sum[N - 1], top) = (high as u64, high >> 64 != 0);
        }
        self.reduce_once(&mut sum, top);
        sum
    }

    fn matrix_product(
        &self,
        a: &[[u64; N]],
        b: &[[u64; N]],
        inner: usize,
    ) -> Result<Vec<[u64; N]>> {
        plain::matrix_product(self, a, b, inner)
    }
}

impl<const N: usize> Ring for Montgomery<N> {
    fn embed(&self, value: &BigInt) -> [u64; N] {
        let residue = (value << (64 * N)).mod_floor(&self.modulus().into());
        to_words(residue.magnitude())
    }

    #[inline(always)]
    fn sub_assign(&self, a: &mut [u64; N], b: &[u64; N]) {
        let mask = u64::from(subtract(a, b)).wrapping_neg();
        add(a, &self.modulus.map(|word| word & mask));
    }

    fn forms(&self, operands: Vec<[u64; N]>, forms: &[Form]) -> Result<Vec<[u64; N]>> {
        Ok(plain::forms(self, &operands, forms))
    }

    fn polynomial_forms(
        &self,
        operands: &[&[[u64; N]]],
        forms: &[Form],
    ) -> Result<Vec<Vec<[u64; N]>>> {
        plain::polynomial_forms(self, operands, forms)
    }
}

impl<const N: usize> Residues for Montgomery<N> {
    fn modulus(&self) -> BigUint {
        from_words(&self.modulus)
    }

    fn lift(&self, a: &[u64; N]) -> BigUint {
        from_words(&self.mul(a, &std::array::from_fn(|i| u64::from(i == 0))))
    }

    fn inverse(&self, a: &[u64; N]) -> Option<[u64; N]> {
        Some(self.embed(&self.lift(a).modinv(&self.modulus())?.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_plain_remainders<const N: usize>(rng: &mut fastrand::Rng) {
        let mut draw = || {
            let word = |_| [0, u64::MAX, rng.u64(..)][rng.usize(..3)];
            from_words(&std::array::from_fn::<_, N, _>(word))
        };
        for _ in 0..300 {
            let m = draw() | BigUint::from(1u8);
            let ring = Montgomery::<N>::new(&m);
            let (a, b) = (draw() % &m, draw() % &m);
            let [x, y] = [&a, &b].map(|value| ring.embed(&value.clone().into()));
            assert_eq!(ring.lift(&ring.mul(&x, &y)), &a * &b % &m);
            let (mut sum, mut difference) = (x, x);
            ring.add_assign(&mut sum, &y);
            ring.sub_assign(&mut difference, &y);
            assert_eq!(sum, ring.embed(&(&a + &b).into()));
            assert_eq!(difference, ring.embed(&(&a + &m - &b).into()));
            if let Some(inverse) = ring.inverse(&x) {
                assert_eq!(ring.mul(&inverse, &x), ring.one());
            }
        }
    }

    #[test]
    fn each_width_agrees_with_plain_remainders() {
        let mut rng = fastrand::Rng::with_seed(1);
        agrees_with_plain_remainders::<1>(&mut rng);
        agrees_with_plain_remainders::<2>(&mut rng);
        agrees_with_plain_remainders::<3>(&mut rng);
        agrees_with_plain_remainders::<8>(&mut rng);
    }
}
