//! Schoolbook products of forms, polynomials and matrices, in any ring: the route for small or
//! sparse operands, and the oracle for the rest.

use super::{Form, Ring, Semiring};
use crate::ntt::form;
use crate::runtime::error::Result;
use crate::runtime::{progress, threads};

/// Products between two chances to cancel.
const BATCH_PRODUCTS: usize = 1 << 16;
/// An operand is walked by its nonzero entries if at most one in this many is.
const SPARSE: usize = 4;

/// [`Ring::forms`], one product at a time.
pub(crate) fn forms<R: Ring>(ring: &R, operands: &[R::Element], forms: &[Form]) -> Vec<R::Element> {
    let value = |form: &Form| {
        let mut sum = ring.zero();
        for term in form {
            let product = ring.mul(&operands[term.left], &operands[term.right]);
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
    let value = |form: &Form| {
        let mut sum = vec![ring.zero(); form::len(form, |i| operands[i].len())];
        for term in form {
            let (a, b) = (operands[term.left], operands[term.right]);
            if !a.is_empty() && !b.is_empty() {
                add_polynomial_product(
                    ring,
                    &mut sum[usize::from(term.shifted)..],
                    term.weight,
                    a,
                    b,
                )?;
            }
        }
        Ok(sum)
    };
    forms.iter().map(value).collect()
}

fn add_polynomial_product<R: Ring>(
    ring: &R,
    sum: &mut [R::Element],
    weight: i32,
    a: &[R::Element],
    b: &[R::Element],
) -> Result<()> {
    let is_sparse = |a: &[R::Element]| {
        a.len() > SPARSE * SPARSE && nonzero(ring, a).count() <= a.len() / SPARSE
    };
    if let Some((sparse, other)) = [(a, b), (b, a)].into_iter().find(|(a, _)| is_sparse(a)) {
        for (i, c) in nonzero(ring, sparse) {
            let c = ring.mul(c, &ring.small(weight.into()));
            nonzero(ring, other).for_each(|(j, x)| ring.add_product(&mut sum[i + j], &c, x));
            progress::checkpoint()?;
        }
        return Ok(());
    }
    let batch = BATCH_PRODUCTS
        .div_ceil(a.len().min(b.len()))
        .next_power_of_two();
    for (k, slot) in sum.iter_mut().take(a.len() + b.len() - 1).enumerate() {
        add_multiple(ring, slot, weight, &coefficient(ring, a, b, k));
        if (k + 1) & (batch - 1) == 0 {
            progress::checkpoint()?;
        }
    }
    Ok(())
}

/// The coefficient of xᵏ in `a · b`, for k up to its degree.
#[inline]
pub(crate) fn coefficient<R: Semiring>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    k: usize,
) -> R::Element {
    let first = (k + 1).saturating_sub(b.len());
    ring.dot(a[first..].iter().zip(b[..=k - first].iter().rev()))
}

/// [`Semiring::matrix_product`], row by row. A zero entry on either side costs nothing.
pub(crate) fn matrix_product<R: Semiring>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    inner: usize,
) -> Result<Vec<R::Element>> {
    let columns = b.len() / inner;
    let rows_of_b: Vec<Vec<_>> = b
        .chunks(columns)
        .map(|row| nonzero(ring, row).collect())
        .collect();
    let task = |(row, sums): (&[R::Element], &mut [R::Element])| {
        for (k, x) in nonzero(ring, row) {
            rows_of_b[k]
                .iter()
                .for_each(|&(j, y)| ring.add_product(&mut sums[j], x, y));
        }
    };
    let mut product = vec![ring.zero(); a.len() / inner * columns];
    if a.len() * columns < BATCH_PRODUCTS {
        a.chunks(inner)
            .zip(product.chunks_mut(columns))
            .for_each(task);
        return Ok(product);
    }
    let batch = SPARSE * threads::count();
    for (a, product) in a
        .chunks(batch * inner)
        .zip(product.chunks_mut(batch * columns))
    {
        threads::for_each(a.chunks(inner).zip(product.chunks_mut(columns)), task);
        progress::checkpoint()?;
    }
    Ok(product)
}

/// The same, entry by entry, for a ring that reduces a sum of products once.
pub(crate) fn matrix_product_by_sums<R: Semiring>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    inner: usize,
) -> Vec<R::Element> {
    let (columns, mut product) = (b.len() / inner, Vec::new());
    for row in a.chunks(inner) {
        let entry = |j| ring.dot(row.iter().zip((0..inner).map(|k| &b[k * columns + j])));
        product.extend((0..columns).map(entry));
    }
    product
}

/// The nonzero entries, with their indices.
pub(crate) fn nonzero<'a, R: Semiring>(
    ring: &R,
    entries: &'a [R::Element],
) -> impl Iterator<Item = (usize, &'a R::Element)> {
    entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| !ring.is_zero(entry))
}

fn add_multiple<R: Ring>(ring: &R, sum: &mut R::Element, weight: i32, value: &R::Element) {
    match weight {
        1 => ring.add_assign(sum, value),
        -1 => ring.sub_assign(sum, value),
        _ => ring.add_product(sum, &ring.small(weight.into()), value),
    }
}

/// `a -= factor · b`, over the length of the shorter.
pub(crate) fn subtract_multiple<R: Ring>(
    ring: &R,
    a: &mut [R::Element],
    factor: &R::Element,
    b: &[R::Element],
) {
    if !ring.is_zero(factor) {
        let negative = ring.neg(factor);
        let pairs = a.iter_mut().zip(b);
        pairs.for_each(|(a, b)| ring.add_product(a, &negative, b));
    }
}
