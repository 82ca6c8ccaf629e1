//! Matrix products modulo a word, by floating-point matrix products.
//!
//! Each factor is split as A = Σ Aᵢ·2^(i·b), with slices so narrow that every Aᵢ·Bⱼ is exact in
//! `f64`. The cost is one O(n³) float product for each pair of slices (Dumas, Giorgi and Pernet
//! 2008).

use crate::runtime::cost::LANE_OP;
use crate::runtime::error::Result;
use crate::runtime::{progress, threads};
use crate::simd;
use crate::simd::Backend;
use crate::simd::Divisor;

/// The rows of the left matrix in one thread's task.
const TASK_ROWS: usize = 24;
/// The products of residues between two chances to cancel.
const BATCH_PRODUCTS: usize = 1 << 28;
/// The fewest products of floats that are worth threads: about a millisecond.
const PARALLEL_PRODUCTS: usize = 1 << 24;

/// How a residue is cut: into `count` signed slices of `bits` each.
#[derive(Clone, Copy)]
struct Slicing {
    count: u32,
    bits: u32,
}

/// The slicings of the two factors with the fewest pairs of slices, and then the fewest panels to
/// pack. A slice is at most 2^(bits − 1) in magnitude, so `inner` products of two stay within 2⁵³.
fn slicings(modulus: u64, inner: usize) -> (Slicing, Slicing) {
    let width = u64::BITS - (modulus.wrapping_sub(1) | 1).leading_zeros();
    let room = f64::MANTISSA_DIGITS + 2 - inner.next_power_of_two().ilog2();
    let slicing = |count: u32| Slicing {
        count,
        bits: width.div_ceil(count),
    };
    let fitting = (1..=width).map(slicing).filter(|left| left.bits < room);
    let pairs = fitting.map(|left| (left, slicing(width.div_ceil(room - left.bits))));
    pairs
        .min_by_key(|(left, right)| (left.count * right.count, right.count))
        .unwrap_or((slicing(width), slicing(width)))
}

/// The float matrix products that one product modulo `modulus` takes.
pub(crate) fn float_products(modulus: u64, inner: usize) -> u32 {
    let (left, right) = slicings(modulus, inner);
    left.count * right.count
}

impl Slicing {
    /// Slice number `index` of each residue, taken between −m/2 and m/2.
    fn slice(self, residues: &[u64], modulus: u64, index: u32) -> impl Iterator<Item = f64> {
        // With half a unit added to each lower slice, a slice is a bit field less that half.
        let (half, shift) = (1 << (self.bits - 1), index * self.bits);
        let (low, is_top) = ((1u64 << shift) - 1, index + 1 == self.count);
        let halves: u64 = (0..index).map(|i| (half as u64) << (i * self.bits)).sum();
        let (mask, bias) = if is_top {
            (-1, 0)
        } else {
            (2 * half - 1, half)
        };
        residues.iter().map(move |&residue| {
            let signed = simd::modulus::signed(residue, modulus);
            let carry = (((signed as u64 & low) + halves) >> shift) as i64;
            let shifted = (signed >> shift).wrapping_add(carry + bias);
            ((shifted & mask) - bias) as f64
        })
    }
}

/// a·b modulo `divisor`, where `a` has `inner` columns.
pub(super) fn matrix_product(
    divisor: &Divisor,
    a: &[u64],
    b: &[u64],
    inner: usize,
) -> Result<Vec<u64>> {
    let (modulus, columns) = (divisor.value, b.len() / inner);
    let (left, right) = slicings(modulus, inner);
    let panels = |j| {
        simd::Panels::new(
            Backend::chosen(),
            right.slice(b, modulus, j),
            inner,
            columns,
        )
    };
    let panels: Vec<_> = (0..right.count).map(panels).collect();
    let two_to = |exponent: u32| u128::from(divisor.rem(1 << exponent));
    let task = |(a, product): (&[u64], &mut [u64])| {
        let mut floats = vec![0.0; (left.count * right.count) as usize * product.len()];
        let (mut rows, mut summands) = (floats.chunks_exact_mut(product.len()), Vec::new());
        for i in 0..left.count {
            let slice: Vec<f64> = left.slice(a, modulus, i).collect();
            for ((j, panels), row) in (0..).zip(&panels).zip(&mut rows) {
                let place = divisor.rem(two_to(i * left.bits) * two_to(j * right.bits));
                // Modulo a power of two, the high pairs vanish.
                if place != 0 {
                    panels.multiply(&slice, row);
                    summands.push((place, &*row));
                }
            }
        }
        simd::combine(Backend::chosen(), divisor, &summands, product);
    };
    let mut product = vec![0; a.len() / inner * columns];
    let batch = (BATCH_PRODUCTS / b.len())
        .next_multiple_of(TASK_ROWS)
        .max(TASK_ROWS * threads::count());
    for (a, product) in a
        .chunks(batch * inner)
        .zip(product.chunks_mut(batch * columns))
    {
        let products = a.len() * columns * (left.count * right.count) as usize;
        let tasks = a
            .chunks(TASK_ROWS * inner)
            .zip(product.chunks_mut(TASK_ROWS * columns));
        if products < PARALLEL_PRODUCTS {
            tasks.for_each(task)
        } else {
            threads::for_each(tasks, task)
        }
        progress::advance(products as f64 * LANE_OP)?;
    }
    Ok(product)
}
