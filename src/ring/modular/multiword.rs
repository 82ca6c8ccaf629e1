//! Residues of two to four words, with no allocation, for any modulus.
//!
//! A sum of products is held in 2N + 1 words and reduced once: by Knuth's algorithm D, in N² + N
//! products of words, or by a mask if the modulus is a power of two.

use num_bigint::{BigInt, BigUint};

use super::residues::MULTIWORD_BITS;
use super::wide::WideResidues;
use super::words::{add, from_words, multiply_add, subtract, to_words};
use crate::ring::{Form, Integers, Residues, Ring, Semiring, Term, plain};
use crate::runtime::error::Result;
use crate::simd::Divisor;

const WORDS: usize = MULTIWORD_BITS as usize / 64;
/// Products of polynomials, and of matrices, with sums this long are taken over the integers.
pub(crate) const LIFTED_LEN: usize = 128;
pub(crate) const LIFTED_INNER: usize = 24;

type Element = [u64; WORDS];
type Sum = [u64; 2 * WORDS + 1];

/// The integers modulo any m with 2⁶⁴ < m ≤ 2²⁵⁶. Elements lie in `0..m`.
#[derive(Clone, Debug)]
pub(crate) struct MultiwordResidues {
    /// m modulo 2²⁵⁶.
    modulus: Element,
    /// The words in m − 1.
    len: usize,
    reduction: Reduction,
    wide: WideResidues,
}

#[derive(Clone, Debug)]
enum Reduction {
    Mask(Element),
    /// m shifted left until its top bit is set, the shift, and its top word.
    Division(Element, u32, Divisor),
}

impl MultiwordResidues {
    pub fn new(modulus: &BigUint) -> Self {
        let largest = modulus - 1u8;
        let len = largest.bits().div_ceil(64) as usize;
        let reduction = if modulus.count_ones() == 1 {
            Reduction::Mask(to_words(&largest))
        } else {
            let shift = (64 * len as u64 - modulus.bits()) as u32;
            let shifted: Element = to_words(&(modulus << shift));
            Reduction::Division(shifted, shift, Divisor::new(shifted[len - 1]))
        };
        let (modulus, wide) = (to_words(modulus), WideResidues::new(modulus.clone()));
        Self {
            modulus,
            len,
            reduction,
            wide,
        }
    }

    fn accumulate(&self, sum: &mut Sum, a: &Element, b: &Element) {
        match self.len {
            2 => accumulate::<2>(sum, a, b),
            3 => accumulate::<3>(sum, a, b),
            _ => accumulate::<4>(sum, a, b),
        }
    }

    /// The residue of a `sum` below 2⁶⁴·m².
    fn reduce(&self, sum: Sum) -> Element {
        match (&self.reduction, self.len) {
            (Reduction::Mask(mask), _) => std::array::from_fn(|i| sum[i] & mask[i]),
            (Reduction::Division(m, shift, top), 2) => remainder::<2>(sum, m, *shift, top),
            (Reduction::Division(m, shift, top), 3) => remainder::<3>(sum, m, *shift, top),
            (Reduction::Division(m, shift, top), _) => remainder::<4>(sum, m, *shift, top),
        }
    }

    fn lift_all(&self, values: &[Element]) -> Vec<BigInt> {
        values.iter().map(|value| self.lift(value).into()).collect()
    }
}

/// `sum += a · b` for factors of `N` words.
#[inline(always)]
fn accumulate<const N: usize>(sum: &mut Sum, a: &Element, b: &Element) {
    let mut spill = 0;
    for i in 0..N {
        let mut carry = 0;
        for j in 0..N {
            (sum[i + j], carry) = multiply_add(a[i], b[j], sum[i + j], carry);
        }
        (sum[i + N], spill) = multiply_add(carry, 1, sum[i + N], spill);
    }
    sum[2 * N] += spill;
}

/// `sum` modulo `divisor` >> `shift`. The divisor has `N` words, of which `top` is the highest.
#[inline(always)]
fn remainder<const N: usize>(
    mut sum: Sum,
    divisor: &Element,
    shift: u32,
    top: &Divisor,
) -> Element {
    let pair = |high: u64, low: u64| u128::from(high) << 64 | u128::from(low);
    for i in (0..=2 * N).rev() {
        let below = if i == 0 { 0 } else { sum[i - 1] };
        sum[i] = (pair(sum[i], below) << (shift % 64) >> 64) as u64;
    }
    for j in (0..=N).rev() {
        // The estimate from the top words is at most 2 too high.
        let quotient = match sum[j + N] < top.value {
            true => top.div_rem(pair(sum[j + N], sum[j + N - 1])).0,
            false => u64::MAX,
        };
        let (mut multiple, mut carry) = ([0; N], 0);
        for i in 0..N {
            (multiple[i], carry) = multiply_add(quotient, divisor[i], carry, 0);
        }
        let mut rest: [u64; N] = std::array::from_fn(|i| sum[j + i]);
        let borrow = u64::from(subtract(&mut rest, &multiple));
        let mut excess = sum[j + N].wrapping_sub(carry).wrapping_sub(borrow);
        while excess != 0 {
            excess =
                excess.wrapping_add(add(&mut rest, &std::array::from_fn(|i| divisor[i])).into());
        }
        sum[j..j + N].copy_from_slice(&rest);
    }
    let word = |i: usize| if i < N { sum[i] } else { 0 };
    std::array::from_fn(|i| (pair(word(i + 1), word(i)) >> (shift % 64)) as u64)
}

impl Semiring for MultiwordResidues {
    type Element = Element;

    fn zero(&self) -> Element {
        [0; WORDS]
    }

    fn one(&self) -> Element {
        [1, 0, 0, 0]
    }

    fn is_zero(&self, a: &Element) -> bool {
        *a == [0; WORDS]
    }

    fn add_assign(&self, a: &mut Element, b: &Element) {
        let mut complement = self.modulus;
        subtract(&mut complement, b);
        // Modulo 2²⁵⁶, the complement of 0 wraps to 0, which is as good.
        self.sub_assign(a, &complement);
    }

    fn mul(&self, a: &Element, b: &Element) -> Element {
        self.dot(std::iter::once((a, b)))
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a Element, &'a Element)>) -> Element {
        let mut sum = Sum::default();
        pairs.for_each(|(a, b)| self.accumulate(&mut sum, a, b));
        self.reduce(sum)
    }

    fn matrix_product(&self, a: &[Element], b: &[Element], inner: usize) -> Result<Vec<Element>> {
        let columns = b.len() / inner;
        if inner.min(columns).min(a.len() / inner) >= LIFTED_INNER {
            let product = Integers.matrix_product(&self.lift_all(a), &self.lift_all(b), inner)?;
            return Ok(self.embed_all(&product));
        }
        Ok(plain::matrix_product_by_sums(self, a, b, inner))
    }
}

impl Ring for MultiwordResidues {
    const ON_KERNEL: bool = true;

    fn embed(&self, value: &BigInt) -> Element {
        // Horner's rule, in digits of as many words as a residue.
        let (mut words, mut residue) = (value.iter_u64_digits(), self.zero());
        while words.len() > 0 {
            let (mut sum, count) = (Sum::default(), (words.len() - 1) % self.len + 1);
            sum[..count]
                .iter_mut()
                .rev()
                .for_each(|word| *word = words.next_back().unwrap_or(0));
            sum[count..count + WORDS].copy_from_slice(&residue);
            residue = self.reduce(sum);
        }
        if *value < BigInt::ZERO {
            self.neg(&residue)
        } else {
            residue
        }
    }

    fn sub_assign(&self, a: &mut Element, b: &Element) {
        let mask = u64::from(subtract(a, b)).wrapping_neg();
        add(a, &self.modulus.map(|word| word & mask));
    }

    fn forms(&self, operands: Vec<Element>, forms: &[Form]) -> Result<Vec<Element>> {
        Ok(plain::forms(self, &operands, forms))
    }

    fn polynomial_forms(
        &self,
        operands: &[&[Element]],
        forms: &[Form],
    ) -> Result<Vec<Vec<Element>>> {
        let shorter = |term: &Term| operands[term.left].len().min(operands[term.right].len());
        if forms
            .iter()
            .flatten()
            .all(|term| shorter(term) < LIFTED_LEN)
        {
            return plain::polynomial_forms(self, operands, forms);
        }
        let lifted = Vec::from_iter(operands.iter().map(|a| self.lift_all(a)));
        let results =
            Integers.polynomial_forms(&Vec::from_iter(lifted.iter().map(Vec::as_slice)), forms)?;
        Ok(results
            .iter()
            .map(|result| self.embed_all(result))
            .collect())
    }
}

impl Residues for MultiwordResidues {
    fn modulus(&self) -> BigUint {
        self.wide.modulus()
    }

    fn lift(&self, a: &Element) -> BigUint {
        from_words(a)
    }

    fn inverse(&self, a: &Element) -> Option<Element> {
        let inverse = self.wide.inverse(&self.lift(a).into())?;
        Some(to_words(inverse.magnitude()))
    }
}
