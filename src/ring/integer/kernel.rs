//! Products of signed integers by the number-theoretic transform (NTT), in either radix.
//!
//! A product of n limbs takes O(n log n) (Pollard 1971). In a batch of forms, each
//! operand is transformed once and each result once.

use super::exact::{Exact, SignedLimbs};
use crate::ntt;
use crate::ntt::{Observer, Product, Radix};
use crate::ring::{Form, Term, plain};
use crate::runtime::error::Result;
use crate::runtime::progress;
use crate::simd::Backend;

/// Products that share their transforms use the NTT from `KERNEL_LIMBS` divided by this.
const SHARED_DISCOUNT: usize = 2;

/// Larger weights would soon make the NTT need another prime.
pub(crate) const MAX_WEIGHT: u64 = 1 << 20;

/// [`Ring::forms`](crate::ring::Ring::forms): by the NTT if any product is large.
pub(crate) fn forms<R: Exact>(
    ring: &R,
    operands: Vec<R::Element>,
    forms: &[Form],
) -> Result<Vec<R::Element>> {
    let terms = || forms.iter().flatten();
    let limbs = R::KERNEL_LIMBS / terms().count().clamp(1, SHARED_DISCOUNT);
    let large = |i: usize| ring.bits(&operands[i]) as f64 >= limbs as f64 * R::RADIX.bits();
    if !terms().any(|term| large(term.left) && large(term.right)) {
        return Ok(plain::forms(ring, &operands, forms));
    }
    assembled(
        ring,
        operands.into_iter().map(|a| ring.disassemble(a)).collect(),
        forms,
    )
}

/// The value of each form, by the NTT.
pub(super) fn assembled<R: Exact>(
    ring: &R,
    operands: Vec<SignedLimbs<'_>>,
    forms: &[Form],
) -> Result<Vec<R::Element>> {
    let products = signed_forms(R::RADIX, operands, forms, &progress::advance)?;
    Ok(products
        .into_iter()
        .map(|product| ring.assemble(product))
        .collect())
}

/// `a · b`, which the `observer` may cancel if it is long.
pub(crate) fn observed<R: Exact>(
    ring: &R,
    a: &R::Element,
    b: &R::Element,
    observer: Observer<'_>,
) -> Result<R::Element> {
    match ring.bits(a).min(ring.bits(b)) < 64 * R::KERNEL_LIMBS as u64 {
        true => Ok(ring.mul(a, b)),
        false => product(ring, a, b, observer),
    }
}

/// `a · b` by the NTT.
pub(crate) fn product<R: Exact>(
    ring: &R,
    a: &R::Element,
    b: &R::Element,
    observer: Observer<'_>,
) -> Result<R::Element> {
    let mut operands = vec![ring.limbs(a)];
    if !std::ptr::eq(a, b) {
        operands.push(ring.limbs(b));
    }
    let product = [vec![Term::new(1, 0, operands.len() - 1)]];
    Ok(ring.assemble(signed_forms(R::RADIX, operands, &product, observer)?.remove(0)))
}

/// Forms of signed integers: the NTT takes magnitudes, so the signs go into the weights.
pub(crate) fn signed_forms(
    radix: Radix,
    operands: Vec<SignedLimbs<'_>>,
    forms: &[Form],
    observer: Observer<'_>,
) -> Result<Vec<Product>> {
    let signed = |term: &Term| {
        let ((left_sign, left), (right_sign, right)) =
            (&operands[term.left], &operands[term.right]);
        let weight = if left_sign == right_sign {
            term.weight
        } else {
            -term.weight
        };
        (!left.is_empty() && !right.is_empty()).then_some(Term { weight, ..*term })
    };
    let forms: Vec<Form> = forms
        .iter()
        .map(|form| form.iter().filter_map(signed).collect())
        .collect();
    let magnitudes = operands.into_iter().map(|(_, limbs)| limbs).collect();
    ntt::limb_forms(Backend::chosen(), radix, magnitudes, &forms, observer)
}

/// An upper bound on the bits of each of `values`.
pub(super) fn max_bits<R: Exact>(ring: &R, values: &[R::Element]) -> u64 {
    values.iter().map(|c| ring.bits(c)).max().unwrap_or(0)
}
