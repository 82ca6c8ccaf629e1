//! The short products at the foot of the tree, one in each lane of a vector.
//!
//! Neighbouring blocks of steps have the same shape, so they are evaluated, multiplied and carried
//! side by side, with no shuffles. An integer is held in signed digits of radix 10⁶, whose sums of
//! products are exact in floats. Schoolbook products then beat the NTT up to about a thousand digits.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::Signed;

use super::matrix::FractionMatrix;
use crate::holonomic::chain::Step;
use crate::ntt::Product;
use crate::poly::evaluate;
use crate::ring::{Decimal, Decimals, Exact};
use crate::simd::backend::rounding;
use crate::simd::modulus::ROUNDER;
use crate::simd::vector::{Job, Vector};
use crate::simd::{Backend, DECIMAL_LIMB};

const RADIX: i64 = 1_000_000;
const DIGITS_PER_LIMB: usize = 3;
/// A digit is at most half the radix, so this many products of two stay below 2⁵¹.
const MAX_LOAD: u64 = 8000;
/// A digit times a step's number below this does too.
pub const MAX_STEP: u64 = 1 << 31;
/// The digits of one factor that go through the other together.
const ROWS: usize = 4;
/// The zeros on either side of an integer, which fill up the rows.
const PAD: usize = ROWS - 1;

/// The polynomials of a step, in digits.
pub struct Polynomials {
    size: usize,
    /// For each entry, row by row and then the denominator, the coefficients from the top down.
    entries: Vec<Vec<Vec<f64>>>,
    /// The most steps in a block whose sums are sure to be exact.
    pub most_steps: u64,
}

impl Polynomials {
    /// For the first `count` steps.
    pub fn new(step: &Step, count: u64) -> Self {
        let (size, end) = (step.size, BigInt::from(count));
        let in_digits = |polynomial: &[BigInt]| polynomial.iter().rev().map(digits).collect();
        let mut entries = vec![Vec::new(); size * size];
        for entry in &step.entries {
            entries[entry.row * size + entry.column] = in_digits(&entry.polynomial);
        }
        entries.push(in_digits(&step.denominator));
        let bound = |polynomial: &[BigInt]| {
            evaluate(&Vec::from_iter(polynomial.iter().map(BigInt::abs)), &end)
        };
        let row = |row| step.row(row).iter().map(|e| bound(&e.polynomial)).sum();
        let norms = (0..size).map(row).chain([bound(&step.denominator)]);
        let bits = norms.map(|norm: BigInt| norm.bits()).max().unwrap_or(0);
        // The shorter factor has at most half of the steps, and a digit holds over 19 bits.
        let most_bits = 19 * (MAX_LOAD / size as u64).saturating_sub(2);
        Self {
            size,
            entries,
            most_steps: (most_bits / bits.max(1)).max(1),
        }
    }

    /// The products of consecutive blocks of `range`, which ends by [`MAX_STEP`]. Each has at most
    /// `steps` ≤ [`Polynomials::most_steps`] steps, and most are of one length.
    pub fn blocks(&self, backend: Backend, range: Range<u64>, steps: u64) -> Vec<FractionMatrix> {
        let mut blocks = Vec::new();
        rounding::to_nearest(|| blocks = backend.run(BlockProducts(self, range, steps)));
        blocks
    }
}

/// The digits of `value` from the lowest up, each at most half the radix.
fn digits(value: &BigInt) -> Vec<f64> {
    let (decimal, mut digits, mut rest) = (Decimal::from(value), Vec::new(), 0);
    let (negative, limbs) = Decimals.limbs(&decimal);
    for &limb in limbs.iter().chain(&[0]) {
        rest += if negative {
            -(limb as i64)
        } else {
            limb as i64
        };
        for _ in 0..DIGITS_PER_LIMB {
            let digit = (rest + RADIX / 2).rem_euclid(RADIX) - RADIX / 2;
            digits.push(digit as f64);
            rest = (rest - digit) / RADIX;
        }
    }
    while digits.pop_if(|top| *top == 0.0).is_some() {}
    digits
}

/// A matrix over a denominator in each lane.
struct LaneMatrix<V> {
    /// The entries, with [`PAD`] zeros around each that is not empty.
    digits: Vec<V>,
    entries: Vec<Range<usize>>,
    /// The digits in use.
    len: usize,
}

impl<V: Vector> LaneMatrix<V> {
    fn new() -> Self {
        Self {
            digits: vec![V::zeroed(); PAD],
            entries: Vec::new(),
            len: PAD,
        }
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.entries.clear();
        self.len = PAD;
    }

    /// Room for the next entry, of arbitrary contents.
    #[inline(always)]
    fn room(&mut self, len: usize) -> &mut [V] {
        if self.digits.len() < self.len + len + PAD {
            self.digits.resize(2 * (self.len + len + PAD), V::zeroed());
        }
        &mut self.digits[self.len..][..len]
    }

    /// Ends the next entry, which has at most `len` digits.
    #[inline(always)]
    fn push(&mut self, len: usize) {
        let len = trimmed(&self.digits[self.len..][..len]);
        self.entries.push(self.len..self.len + len);
        if len > 0 {
            self.digits[self.len + len..][..PAD].copy_from_slice(&[V::zeroed(); PAD]);
            self.len += len + PAD;
        }
    }

    /// Becomes the matrices of the steps `k[0]` + lane·`k[1]`, by Horner's rule.
    fn evaluate(&mut self, polynomials: &Polynomials, k: [u64; 2]) {
        V::enter(
            #[inline(always)]
            || {
                self.clear();
                let [first, stride] = k.map(|k| V::splat(k as i64 as f64));
                let k = V::from_fn(|lane| lane as f64).mul_add(stride, first);
                for polynomial in &polynomials.entries {
                    let mut len = 0;
                    for coefficient in polynomial {
                        // A step's number adds up to two digits.
                        let digits = self.room(coefficient.len().max(len + 1) + 1);
                        let mut carry = V::zeroed();
                        for (i, digit) in digits.iter_mut().enumerate() {
                            let low = V::splat(coefficient.get(i).copied().unwrap_or(0.0));
                            let sum = if i < len { digit.mul_add(k, low) } else { low };
                            (carry, *digit) = split(sum + carry);
                        }
                        len = trimmed(digits);
                    }
                    self.push(len);
                }
            },
        );
    }

    /// Becomes `left`·`right`, which have `size` rows.
    fn multiply(&mut self, left: &Self, right: &Self, size: usize) {
        V::enter(
            #[inline(always)]
            || {
                self.clear();
                for i in 0..size {
                    for j in 0..size {
                        self.push_sum([left, right], [i * size, j], size);
                    }
                }
                self.push_sum([left, right], [size * size; 2], 1);
            },
        );
    }

    /// Adds as the next entry the sum of `count` products, along a row and down a column from the
    /// `first` places.
    #[inline(always)]
    fn push_sum(&mut self, [left, right]: [&Self; 2], first: [usize; 2], count: usize) {
        let (row, column) = (
            &left.entries[first[0]..][..count],
            &right.entries[first[1]..],
        );
        // The columns that have been written, and the digits that the sum can have.
        let (mut filled, mut len) = (0, 0);
        for (k, a) in row.iter().enumerate() {
            let b = &column[k * count];
            if a.is_empty() || b.is_empty() {
                continue;
            }
            let (rows, total) = (a.len().next_multiple_of(ROWS), a.len() + b.len());
            let sums = self.room(filled.max(rows + b.len() + 1));
            sums[filled..].fill(V::zeroed());
            (filled, len) = (sums.len(), len.max(total + 1));
            let span = b.len() + PAD;
            let y = &right.digits[b.start - PAD..][..span + PAD];
            // By indices, since a build that leaves a zip out of line is three times as slow.
            for i in 0..rows / ROWS {
                let x = &left.digits[a.start + ROWS * i..][..ROWS];
                let (x, sums) = ([x[0], x[1], x[2], x[3]], &mut sums[ROWS * i..][..span]);
                for j in 0..span {
                    let low = x[1].mul_add(y[j + 2], x[0].mul_add(y[j + 3], sums[j]));
                    sums[j] = x[3].mul_add(y[j], x[2].mul_add(y[j + 1], low));
                }
            }
        }
        let mut carry = V::zeroed();
        for digit in &mut self.digits[self.len..][..len] {
            (carry, *digit) = split(*digit + carry);
        }
        self.push(len);
    }

    /// Becomes the product of `count` ≥ 1 steps, from `k[0]` + lane·`k[1]` on. `spare` has two blocks
    /// for each level below.
    fn product(&mut self, polynomials: &Polynomials, k: [u64; 2], count: u64, spare: &mut [Self]) {
        let ([right, left, spare @ ..], 2..) = (spare, count) else {
            return self.evaluate(polynomials, k);
        };
        right.product(polynomials, k, count / 2, spare);
        left.product(
            polynomials,
            [k[0] + count / 2, k[1]],
            count - count / 2,
            spare,
        );
        self.multiply(left, right, polynomials.size);
    }

    /// The matrix in one `lane`.
    fn matrix(&self, lane: usize, columns: usize) -> FractionMatrix {
        let entry = |entry: &Range<usize>| {
            let digit = |i: usize| self.digits[i].lanes()[lane] as i64;
            let top = entry.clone().rev().map(digit).find(|&digit| digit != 0);
            let (sign, mut borrow) = (top.unwrap_or(0).signum(), 0);
            let limbs = entry.clone().step_by(DIGITS_PER_LIMB).map(|i| {
                let limb =
                    sign * (digit(i) + RADIX * (digit(i + 1) + RADIX * digit(i + 2))) + borrow;
                borrow = limb >> 63;
                (limb - borrow * DECIMAL_LIMB as i64) as u64
            });
            let (negative, limbs) = (sign < 0, limbs.collect());
            Decimals.assemble(Product { negative, limbs })
        };
        let entries = self.entries.iter().map(entry).collect();
        FractionMatrix { columns, entries }
    }
}

/// The nearest quotient by the radix, and the remainder, for an integer below 2⁵¹.
#[inline(always)]
fn split<V: Vector>(value: V) -> (V, V) {
    let (radix, rounder) = (RADIX as f64, V::splat(ROUNDER));
    let quotient = value.mul_add(V::splat(1.0 / radix), rounder) - rounder;
    (quotient, quotient.neg_mul_add(V::splat(radix), value))
}

/// The length without the leading digits that are 0 in all lanes.
#[inline(always)]
fn trimmed<V: Vector>(digits: &[V]) -> usize {
    let mut len = digits.len();
    while len > 0
        && digits[len - 1]
            .lanes()
            .iter()
            .fold(0, |all, x| all | x.to_bits())
            << 1
            == 0
    {
        len -= 1;
    }
    len
}

struct BlockProducts<'a>(&'a Polynomials, Range<u64>, u64);

impl Job for BlockProducts<'_> {
    type Output = Vec<FractionMatrix>;

    fn run<V: Vector>(self) -> Vec<FractionMatrix> {
        let (Self(polynomials, mut range, steps), lanes) = (self, V::LANES as u64);
        let mut batches = (range.end - range.start)
            .div_ceil(lanes * steps)
            .next_power_of_two();
        let (mut block, mut spare, mut blocks) = (LaneMatrix::<V>::new(), Vec::new(), Vec::new());
        spare.resize_with(
            2 * steps.next_power_of_two().ilog2() as usize,
            LaneMatrix::new,
        );
        while !range.is_empty() {
            // The few steps that are left over take a lane each.
            let left = range.end - range.start;
            let count = (left / lanes).div_ceil(batches.max(1)).max(1);
            let used = lanes.min(left);
            block.product(polynomials, [range.start, count], count, &mut spare);
            blocks.extend((0..used as usize).map(|lane| block.matrix(lane, polynomials.size)));
            (range.start, batches) = (range.start + used * count, batches.saturating_sub(1));
        }
        blocks
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::holonomic::chain::Entry;
    use crate::ring::ProductSum;
    use crate::ring::tests::integer;

    #[test]
    #[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
    fn blocks_agree_with_single_steps_on_each_back_end() {
        let mut rng = fastrand::Rng::with_seed(1);
        // Every digit of this is at its largest, so that the sums are too.
        let full: BigInt = "499999".repeat(300).parse().unwrap();
        for (size, bits, end) in [(1, 5, 70), (2, 19, MAX_STEP), (3, 130, 40), (2, 0, 37)] {
            let mut polynomial = || match bits {
                0 => vec![full.clone()],
                _ => Vec::from_iter((0..rng.usize(..4)).map(|_| integer(&mut rng, bits))),
            };
            let entry = |at| Entry {
                row: at / size,
                column: at % size,
                polynomial: polynomial(),
            };
            let entries: Vec<Entry> = (0..size * size).map(entry).collect();
            let step = Step {
                size,
                entries,
                denominator: polynomial(),
            };
            let single = |k: u64| {
                let all = step.entries.iter().map(|entry| &entry.polynomial);
                let all = all.chain([&step.denominator]);
                let entries = all.map(|p| evaluate(p, &k.into()).into()).collect();
                FractionMatrix {
                    columns: size,
                    entries,
                }
            };
            let product = |all: Vec<FractionMatrix>| {
                let sum = &mut ProductSum::default();
                let times = |a, b: FractionMatrix| b.times(a, sum, &|_| Ok(())).unwrap();
                all.into_iter().reduce(times).unwrap().entries
            };
            let (polynomials, range) = (Polynomials::new(&step, end), end - 37..end);
            let expected = product(range.clone().map(single).collect());
            for backend in Backend::available() {
                let steps = polynomials.most_steps.min(9);
                assert_eq!(
                    product(polynomials.blocks(backend, range.clone(), steps)),
                    expected
                );
            }
        }
    }
}
