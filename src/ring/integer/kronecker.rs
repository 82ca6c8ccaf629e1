//! Kronecker substitution: a product of integer polynomials as one product of integers.
//!
//! a(x)·b(x) is read from a(Bˢ)·b(Bˢ), where B is the radix and a slot of s limbs holds any signed
//! coefficient of the product. Length n takes O(M(n·s)) (Kronecker 1882, Schönhage 1982).

use std::borrow::Cow;

use super::exact::{Exact, SignedLimbs};
use super::kernel::{max_bits, signed_forms};
use crate::ntt::{Product, Radix, form};
use crate::ring::{Form, Term, plain};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::{memory, progress};

/// Products whose shorter factor has fewer nonzero coefficients are schoolbook products, unless
/// the coefficients are large. Measured against `plain` on coefficients of one limb.
pub(crate) const KRONECKER_LEN: usize = 14;

/// A product that needs more memory than this is held against the budget here.
const UNFORESEEN_BYTES: f64 = (64 << 20) as f64;

/// [`Ring::polynomial_forms`](crate::ring::Ring::polynomial_forms) for the integers.
pub(crate) fn polynomial_forms<R: Exact>(
    ring: &R,
    operands: &[&[R::Element]],
    forms: &[Form],
) -> Result<Vec<Vec<R::Element>>> {
    let nonzeros = Vec::from_iter(operands.iter().map(|a| plain::nonzero(ring, a).count()));
    let shorter = |term: &Term| nonzeros[term.left].min(nonzeros[term.right]);
    let bits: Vec<u64> = operands.iter().map(|a| max_bits(ring, a)).collect();
    let large = |i: usize| bits[i] as f64 >= R::KERNEL_LIMBS as f64 * R::RADIX.bits();
    let both_large = |t: &Term| large(t.left) && large(t.right);
    let is_plain = |t: &Term| shorter(t) < if both_large(t) { 2 } else { KRONECKER_LEN };
    if forms.iter().flatten().all(is_plain) {
        return plain::polynomial_forms(ring, operands, forms);
    }
    let form_bits = |form: &Form| {
        let products: f64 = form
            .iter()
            .map(|t| f64::from(t.weight).abs() * shorter(t) as f64)
            .sum();
        let widest = form
            .iter()
            .map(|t| bits[t.left] + bits[t.right])
            .max()
            .unwrap_or(0);
        widest as f64 + libm::log2(products.max(1.0))
    };
    let widest = forms
        .iter()
        .map(form_bits)
        .chain(bits.iter().map(|&b| b as f64))
        .fold(0.0, f64::max);
    // One bit more is the sign's, and another absorbs the rounding here.
    let slot = ((widest + 2.0) / R::RADIX.bits()).ceil() as usize;

    // Every slot is as wide as the widest, which no caller's estimate foresees.
    let slots = operands.iter().map(|a| a.len()).max().unwrap_or(0)
        * (2 * operands.len() + 8 * forms.len());
    let cost = Cost::memory((slots * slot * size_of::<u64>()) as f64 - memory::reserved() as f64);
    if cost.bytes > UNFORESEEN_BYTES {
        cost.admit(|| "a product of polynomials with large coefficients".into())?;
    }
    let mut packed: Vec<_> = operands.iter().map(|a| pack(ring, a, slot, 0)).collect();
    let mut unshifted = forms.to_vec();
    for term in unshifted.iter_mut().flatten().filter(|term| term.shifted) {
        packed.push(pack(ring, operands[term.right], slot, 1));
        *term = Term::new(term.weight, term.left, packed.len() - 1);
    }
    let products = signed_forms(R::RADIX, packed, &unshifted, &progress::advance)?;
    let lens = forms
        .iter()
        .map(|form| form::len(form, |i| operands[i].len()));
    Ok(products
        .into_iter()
        .zip(lens)
        .map(|(product, len)| unpack(ring, &product, slot, len))
        .collect())
}

/// The value of `a`·x^`shift` at x = radix^`slot`, as a sign and limbs.
fn pack<R: Exact>(ring: &R, a: &[R::Element], slot: usize, shift: usize) -> SignedLimbs<'static> {
    let Some(degree) = a.iter().rposition(|c| !ring.is_zero(c)) else {
        return (false, Cow::Borrowed(&[]));
    };
    let negative = ring.limbs(&a[degree]).0;
    let mut packed = memory::zeroed((degree + 1 + shift) * slot);
    let mut borrow = 0;
    for (coefficient, cells) in a.iter().zip(packed.chunks_exact_mut(slot).skip(shift)) {
        let (sign, limbs) = ring.limbs(coefficient);
        cells[..limbs.len()].copy_from_slice(&limbs);
        let opposed = sign != negative && !limbs.is_empty();
        if opposed {
            R::RADIX.complement(cells);
        }
        borrow = R::RADIX.ripple(cells, borrow) - i128::from(opposed);
    }
    (negative, Cow::Owned(packed))
}

/// The `len` coefficients, each less than half a slot in magnitude, of a packed polynomial.
fn unpack<R: Exact>(ring: &R, packed: &Product, slot: usize, len: usize) -> Vec<R::Element> {
    let radix: Radix = R::RADIX;
    let (mut slots, mut carry) = (packed.limbs.chunks(slot), 0);
    let coefficient = |_| {
        let mut limbs = slots.next().unwrap_or_default().to_vec();
        limbs.resize(slot, 0);
        carry = radix.ripple(&mut limbs, carry);
        let opposed = limbs[slot - 1] > radix.largest() / 2;
        if opposed {
            radix.complement(&mut limbs);
            carry = 1;
        }
        ring.assemble(Product {
            negative: packed.negative != opposed,
            limbs,
        })
    };
    (0..len).map(coefficient).collect()
}
