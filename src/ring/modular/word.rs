//! Residues that fit a machine word.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;

use super::slices;
use crate::ntt;
use crate::ring::{Form, Residues, Ring, Semiring, Term, plain};
use crate::runtime::error::Result;
use crate::runtime::progress;
use crate::simd::Divisor;
use crate::simd::{self, Backend};

/// Polynomial products whose shorter factor has this many coefficients use the NTT. Measured
/// against `plain` on equal lengths, modulo 10⁹ + 7.
pub(crate) const KERNEL_LEN: usize = 64;
/// Matrix products with sums this long are taken in floats. Measured against `plain` on squares.
pub(crate) const SLICED_INNER: usize = 8;

/// Sums of this many products of half words are taken in vectors.
pub(crate) const VECTOR_LEN: usize = 32;

/// The integers modulo any m from 1 to 2⁶⁴. Elements lie in `0..m`. Modulo a power of two, sums and
/// products wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WordResidues(Divisor);

impl WordResidues {
    /// 0 stands for 2⁶⁴.
    pub const fn new(modulus: u64) -> Self {
        Self(Divisor::new(modulus))
    }

    /// The modulus, or 0 for 2⁶⁴.
    pub const fn word(&self) -> u64 {
        self.0.value
    }

    /// `value` mod m.
    #[inline]
    pub fn reduce(&self, value: u128) -> u64 {
        self.0.rem(value)
    }

    /// The representative of `residue` with the least magnitude.
    #[inline]
    pub fn signed(&self, residue: u64) -> i64 {
        simd::modulus::signed(residue, self.word())
    }

    /// (`high`·2¹²⁸ + `low`) mod m. Out of line, so that short sums of small residues stay short.
    #[inline(never)]
    fn reduce_long(&self, high: u64, low: u128) -> u64 {
        if high == 0 || self.0.wraps {
            return self.0.rem(low);
        }
        self.append(self.reduce(u128::from(high) << 64 | low >> 64), low as u64)
    }

    /// (`high`·2⁶⁴ + `low`) mod m, for a residue `high`.
    #[inline]
    fn append(&self, high: u64, low: u64) -> u64 {
        match self.0.wraps {
            true => low & self.0.largest(),
            false => self.0.div_rem(u128::from(high) << 64 | u128::from(low)).1,
        }
    }
}

impl Semiring for WordResidues {
    type Element = u64;

    fn zero(&self) -> u64 {
        0
    }

    fn one(&self) -> u64 {
        self.small(1)
    }

    #[inline]
    fn is_zero(&self, a: &u64) -> bool {
        *a == 0
    }

    #[inline]
    fn add_assign(&self, a: &mut u64, b: &u64) {
        self.sub_assign(a, &self.word().wrapping_sub(*b));
    }

    #[inline]
    fn mul(&self, a: &u64, b: &u64) -> u64 {
        self.reduce(u128::from(*a) * u128::from(*b))
    }

    #[inline(always)]
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a u64, &'a u64)>) -> u64 {
        let (mut sum, mut overflows) = (0u128, 0u64);
        for (&a, &b) in pairs {
            let (next, overflowed) = sum.overflowing_add(u128::from(a) * u128::from(b));
            sum = next;
            overflows += u64::from(overflowed);
        }
        match u64::try_from(sum) {
            Ok(word) if overflows == 0 => self.0.rem_word(word),
            _ => self.reduce_long(overflows, sum),
        }
    }

    #[inline]
    fn long_dot(&self, a: &[u64], b: &[u64]) -> u64 {
        if a.len().min(b.len()) >= VECTOR_LEN && self.0.largest() <= u32::MAX.into() {
            return self.reduce(simd::dot_of_halves(Backend::chosen(), a, b));
        }
        self.dot(a.iter().zip(b))
    }

    #[inline(always)]
    fn short_dot(&self, a: &[u64], b: &[u64]) -> u64 {
        // Four products below 2⁶² fit a word, which halves the instructions.
        if a.len() <= 4 && self.word() <= 1 << 31 || self.0.wraps {
            let products = a.iter().zip(b).map(|(a, b)| a.wrapping_mul(*b));
            return self.0.rem_word(products.fold(0, u64::wrapping_add));
        }
        self.dot(a.iter().zip(b))
    }

    fn matrix_product(&self, a: &[u64], b: &[u64], inner: usize) -> Result<Vec<u64>> {
        if inner < SLICED_INNER {
            return Ok(plain::matrix_product_by_sums(self, a, b, inner));
        }
        slices::matrix_product(&self.0, a, b, inner)
    }
}

impl Ring for WordResidues {
    const ON_KERNEL: bool = true;

    fn embed(&self, value: &BigInt) -> u64 {
        let digits = value.iter_u64_digits().rev();
        let residue = digits.fold(0, |high, low| self.append(high, low));
        if value.sign() == Sign::Minus {
            self.neg(&residue)
        } else {
            residue
        }
    }

    fn small(&self, value: i64) -> u64 {
        let residue = self.append(0, value.unsigned_abs());
        if value < 0 {
            self.neg(&residue)
        } else {
            residue
        }
    }

    #[inline]
    fn sub_assign(&self, a: &mut u64, b: &u64) {
        let (difference, borrowed) = a.overflowing_sub(*b);
        *a = difference.wrapping_add(std::hint::select_unpredictable(borrowed, self.word(), 0));
    }

    fn polynomial_forms(&self, operands: &[&[u64]], forms: &[Form]) -> Result<Vec<Vec<u64>>> {
        let shorter = |term: &Term| operands[term.left].len().min(operands[term.right].len());
        if forms
            .iter()
            .flatten()
            .all(|term| shorter(term) < KERNEL_LEN)
        {
            return plain::polynomial_forms(self, operands, forms);
        }
        ntt::residue_forms(
            Backend::chosen(),
            u128::from(self.0.largest()) + 1,
            operands,
            forms,
            &progress::advance,
        )
    }

    fn halved(&self, fraction: [&[u64]; 2], odd: &[bool]) -> Result<Option<Vec<Vec<u64>>>> {
        ntt::halved(
            Backend::chosen(),
            self.word(),
            fraction,
            odd,
            &progress::advance,
        )
    }

    fn forms(&self, operands: Vec<u64>, forms: &[Form]) -> Result<Vec<u64>> {
        Ok(plain::forms(self, &operands, forms))
    }
}

impl Residues for WordResidues {
    fn modulus(&self) -> BigUint {
        (u128::from(self.0.largest()) + 1).into()
    }

    fn lift(&self, a: &u64) -> BigUint {
        (*a).into()
    }

    fn inverse(&self, a: &u64) -> Option<u64> {
        let modulus = i128::from(self.0.largest()) + 1;
        let bezout = i128::from(*a).extended_gcd(&modulus);
        (bezout.gcd == 1).then(|| bezout.x.rem_euclid(modulus) as u64)
    }
}
