//! Bulk products by their definitions: the route for small operands, and the oracle for the rest.

use super::{Form, Ring, Term};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// Products between two chances to cancel.
const PRODUCTS_PER_CHECKPOINT: usize = 1 << 16;

/// [`Ring::forms`], one product at a time.
pub(crate) fn forms<R: Ring>(
    ring: &R,
    operands: &[&R::Element],
    forms: &[Form],
) -> Vec<R::Element> {
    let value = |form: &Form| {
        let mut sum = ring.zero();
        for term in form {
            let product = ring.mul(operands[term.left], operands[term.right]);
            add_multiple(ring, &mut sum, term.weight, &product);
        }
        sum
    };
    forms.iter().map(value).collect()
}

/// [`Ring::polynomial_forms`], one coefficient at a time.
pub(crate) fn polynomial_forms<R: Ring>(
    ring: &R,
    operands: &[&[R::Element]],
    forms: &[Form],
) -> Result<Vec<Vec<R::Element>>> {
    let mut products = 0;
    let value = |form: &Form| {
        let mut sum = vec![ring.zero(); form_len(form, |i| operands[i].len())];
        for term in form {
            let (a, b) = (operands[term.left], operands[term.right]);
            let slots = sum.iter_mut().skip(usize::from(term.shifted));
            for (k, slot) in slots.take(product_len(a.len(), b.len())).enumerate() {
                let first = (k + 1).saturating_sub(b.len());
                let coefficient = ring.dot(a[first..].iter().zip(b[..=k - first].iter().rev()));
                add_multiple(ring, slot, term.weight, &coefficient);
                products += a.len().min(b.len());
                if products >= PRODUCTS_PER_CHECKPOINT {
                    products = 0;
                    progress::checkpoint()?;
                }
            }
        }
        Ok(sum)
    };
    forms.iter().map(value).collect()
}

/// The number of coefficients of a form whose operands have the given lengths.
pub(super) fn form_len(form: &[Term], len: impl Fn(usize) -> usize) -> usize {
    let term_len = |term: &Term| match product_len(len(term.left), len(term.right)) {
        0 => 0,
        product => product + usize::from(term.shifted),
    };
    form.iter().map(term_len).max().unwrap_or(0)
}

fn product_len(a: usize, b: usize) -> usize {
    if a == 0 || b == 0 { 0 } else { a + b - 1 }
}

fn add_multiple<R: Ring>(ring: &R, sum: &mut R::Element, weight: i32, value: &R::Element) {
    match weight {
        1 => ring.add_assign(sum, value),
        -1 => ring.sub_assign(sum, value),
        _ => ring.add_product(sum, &ring.small(weight.into()), value),
    }
}
