//! Integers as short digits in floats, for exact products of matrices of floats.

use super::exact::Exact;
use crate::ntt::{Product, Radix};
use crate::runtime::cost::{Cost, HEAP_OP, KERNEL_CALL, LANE_OP, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::{progress, threads};
use crate::simd::backend::rounding;
use crate::simd::{Backend, Panels};

/// Digits are below 2²⁰.
pub(super) const DIGIT_BITS: u32 = 20;

/// The radix of a digit, and the digits in a limb.
pub(super) const fn digit_radix(radix: Radix) -> (i64, usize) {
    match radix {
        Radix::Decimal => (1_000_000, 3),
        Radix::Binary => (1 << 16, 4),
    }
}

/// The digits in the longest of `entries`, in whole limbs.
pub(super) fn width<R: Exact>(ring: &R, entries: &[R::Element]) -> usize {
    let limbs = entries.iter().map(|entry| ring.limbs(entry).1.len()).max();
    limbs.unwrap_or(0).max(1) * digit_radix(R::RADIX).1
}

/// A row of `width` digits for each of `entries`, all with the entry's sign.
pub(super) fn digits<'a, R: Exact>(
    ring: &R,
    entries: impl ExactSizeIterator<Item = &'a R::Element>,
    width: usize,
) -> Vec<f64> {
    let (radix, per_limb) = const { digit_radix(R::RADIX) };
    let mut rows = vec![0.0; entries.len() * width];
    for (entry, row) in entries.zip(rows.chunks_exact_mut(width)) {
        let (negative, limbs) = ring.limbs(entry);
        let sign = if negative { -1 } else { 1 };
        for (&limb, digits) in limbs.iter().zip(row.chunks_exact_mut(per_limb)) {
            let mut rest = limb;
            for digit in digits {
                *digit = f64::from(sign * (rest % radix as u64) as i32);
                rest /= radix as u64;
            }
        }
    }
    rows
}

/// The results of `count` tasks of so many `multiply_adds` each, on all threads if that pays.
/// Floats round to nearest in them.
pub(super) fn tasks<T: Send>(
    count: usize,
    multiply_adds: f64,
    task: &(dyn Fn(usize) -> Vec<T> + Sync),
) -> Result<Vec<Vec<T>>> {
    let (indices, seconds) = (Vec::from_iter(0..count), multiply_adds * LANE_OP);
    let run = |&i: &usize| {
        let mut result = Vec::new();
        rounding::to_nearest(|| result = task(i));
        progress::advance(seconds).map(|()| result)
    };
    match threads::threads_for(4.0 * seconds * count as f64) {
        1 => indices.iter().map(run).collect(),
        _ => threads::map(&indices, run).into_iter().collect(),
    }
}

/// The cost of [`small_times_long`], which is infinite if its sums could be inexact.
pub(super) fn cost([rows, inner, columns]: [usize; 3], a_bits: f64, b_bits: f64) -> Cost {
    if a_bits + f64::from(inner.ilog2() + 1 + DIGIT_BITS) > f64::from(f64::MANTISSA_DIGITS) {
        return Cost::time(f64::INFINITY);
    }
    let (rows, inner, width) = (rows as f64, inner as f64, b_bits / 16.0 + 16.0);
    let column = width * (rows * inner * LANE_OP + 4.0 * (rows + inner) * WORD_OP);
    Cost {
        bytes: 8.0 * (rows * inner + threads::count() as f64 * width * (rows + 2.0 * inner)),
        seconds: columns as f64 * (KERNEL_CALL + column + rows * 2.0 * HEAP_OP),
    }
}

/// a·b for small entries in `a`: `a` times the digits of a column of `b` gives the digits of that
/// column of the product, but for their carries.
pub(super) fn small_times_long<R: Exact>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    inner: usize,
) -> Result<Vec<R::Element>> {
    let (rows, columns) = (a.len() / inner, b.len() / inner);
    let width = width(ring, b) + digit_radix(R::RADIX).1;
    let small = |entry| {
        let (negative, limbs) = ring.limbs(entry);
        limbs.first().map_or(0.0, |&limb| limb as f64) * if negative { -1.0 } else { 1.0 }
    };
    let left: Vec<f64> = a.iter().map(small).collect();
    let products = tasks(columns, (a.len() * width) as f64, &|j| {
        let column = digits(ring, b[j..].iter().step_by(columns), width);
        let mut sums = vec![0.0; rows * width];
        Panels::new(Backend::chosen(), column.into_iter(), inner, width).multiply(&left, &mut sums);
        sums.chunks_exact(width)
            .map(|sums| carried(ring, sums))
            .collect()
    })?;
    let mut products = Vec::from_iter(products.into_iter().map(Vec::into_iter));
    Ok((0..rows * columns)
        .filter_map(|at| products[at % columns].next())
        .collect())
}

/// The integer Σ `sums`ᵢ·radixⁱ, which has no more digits than there are sums.
pub(super) fn carried<R: Exact>(ring: &R, sums: &[f64]) -> R::Element {
    let (mut carry, per_limb) = (0, digit_radix(R::RADIX).1);
    let limb = |sums: &[f64]| {
        // A constant inside the closure, so that dividing by it is a product.
        let radix = const { digit_radix(R::RADIX).0 };
        let (mut limb, mut place) = (0, 1u64);
        for &sum in sums {
            carry += sum as i64;
            limb += carry.rem_euclid(radix) as u64 * place;
            (carry, place) = (carry.div_euclid(radix), place.wrapping_mul(radix as u64));
        }
        limb
    };
    let mut limbs: Vec<u64> = sums.chunks_exact(per_limb).map(limb).collect();
    let negative = carry < 0;
    if negative {
        R::RADIX.complement(&mut limbs);
    }
    ring.assemble(Product { negative, limbs })
}
