//! What the integers in decimal and in binary limbs share: their ways into the kernel.

use super::exact::{Exact, Signed};
use crate::ntt;
use crate::ntt::{Observer, Product, Radix};
use crate::ring::modular::word::SLICED_INNER;
use crate::ring::{Form, Reducer, Semiring, Term, WordResidues, plain};
use crate::runtime::error::Result;
use crate::runtime::progress;
use crate::simd::Backend;

/// A matrix product with more terms than this is not worth listing for the kernel.
pub(crate) const MAX_MATRIX_TERMS: usize = 1 << 18;
/// Products that share their transforms repay them at this fraction of `KERNEL_LIMBS`.
pub(crate) const SHARED_DISCOUNT: usize = 2;

/// Larger weights would soon cost the kernel another prime.
pub(crate) const MAX_WEIGHT: u64 = 1 << 20;

/// [`Ring::forms`]: on the kernel if any product is large.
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

fn assembled<R: Exact>(
    ring: &R,
    operands: Vec<Signed<'_>>,
    forms: &[Form],
) -> Result<Vec<R::Element>> {
    let products = signed_forms(R::RADIX, operands, forms, &progress::advance)?;
    Ok(products
        .into_iter()
        .map(|product| ring.assemble(product))
        .collect())
}

/// `a · b` on the kernel, with no chance to cancel.
pub(crate) fn product<R: Exact>(ring: &R, a: &R::Element, b: &R::Element) -> R::Element {
    let mut operands = vec![ring.limbs(a)];
    if !std::ptr::eq(a, b) {
        operands.push(ring.limbs(b));
    }
    let product = [vec![Term::new(1, 0, operands.len() - 1)]];
    let products = signed_forms(R::RADIX, operands, &product, &|_| Ok(()));
    ring.assemble(
        products
            .expect("no memory holds factors that are past the kernel's length")
            .remove(0),
    )
}

/// Forms of signed integers: the kernel takes sizes, so the signs go into the weights.
pub(crate) fn signed_forms(
    radix: Radix,
    operands: Vec<Signed<'_>>,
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
    let sizes = operands.into_iter().map(|(_, limbs)| limbs).collect();
    ntt::limb_forms(Backend::chosen(), radix, sizes, &forms, observer)
}

/// [`Semiring::matrix_product`]: large entries are transformed once each.
pub(crate) fn matrix_product<R: Exact>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    inner: usize,
) -> Result<Vec<R::Element>> {
    let (rows, columns) = (a.len() / inner, b.len() / inner);
    let [a_bits, b_bits] = [a, b].map(|entries| {
        entries
            .iter()
            .map(|entry| ring.bits(entry))
            .max()
            .unwrap_or(0)
    });
    let bits = a_bits + b_bits + u64::from(inner.ilog2()) + 2;
    if bits < 64 && inner >= SLICED_INNER {
        // The entries are known from their residues modulo a word that is twice as large.
        let words = WordResidues::new((1 << bits) - 1);
        let reducer = Reducer::new(ring, words);
        let [a, b] = [a, b].map(|entries| {
            entries
                .iter()
                .map(|entry| reducer.residue(entry))
                .collect::<Vec<_>>()
        });
        let signed = |residue: u64| {
            residue as i64
                - if residue > words.word() / 2 {
                    words.word() as i64
                } else {
                    0
                }
        };
        return Ok(words
            .matrix_product(&a, &b, inner)?
            .into_iter()
            .map(|residue| ring.small(signed(residue)))
            .collect());
    }
    let least = (R::KERNEL_LIMBS / SHARED_DISCOUNT) as f64 * R::RADIX.bits();
    if a.len() * columns > MAX_MATRIX_TERMS || (a_bits.min(b_bits) as f64) < least {
        return plain::matrix_product(ring, a, b, inner);
    }
    let b_start = if std::ptr::eq(a, b) { 0 } else { a.len() };
    let operands = a[..b_start]
        .iter()
        .chain(b)
        .map(|entry| ring.limbs(entry))
        .collect();
    let entry = |at: usize| {
        let (i, j) = (at / columns, at % columns);
        (0..inner)
            .map(|k| Term::new(1, i * inner + k, b_start + k * columns + j))
            .collect()
    };
    assembled(
        ring,
        operands,
        &(0..rows * columns).map(entry).collect::<Vec<Form>>(),
    )
}
