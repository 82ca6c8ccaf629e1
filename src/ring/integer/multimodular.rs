//! Products of matrices of integers of medium length, modulo many primes of about 23 bits.
//!
//! All three steps are exact products of matrices of floats. The digits of the entries times the
//! powers of the radix give their residues; the residues are multiplied modulo each prime p; and
//! the results times the digits of each M/p, for the product M of the primes, give the integers.
//! With k primes, an entry of a product of r rows takes about k·(r + 2k) multiply-adds.
//! (Doliskani, Giorgi, Lebreton and Schost, 2018.)

use num_integer::Integer;

use super::digits::{DIGIT_BITS, carried, digit_radix, digits, tasks, width};
use super::exact::Exact;
use crate::ntt::Radix;
use crate::runtime::cost::{Cost, HEAP_OP, KERNEL_CALL, LANE_OP, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::threads;
use crate::simd::Divisor;
use crate::simd::backend::rounding;
use crate::simd::modulus::ROUNDER;
use crate::simd::{Backend, Panels};

/// The entries in one task of a conversion.
const TASK_ENTRIES: usize = 48;
/// Longer products would run out of primes that keep the sums exact.
const MAX_BITS: f64 = 100_000.0;

/// The bits of the primes for a product of `bits` bits. Residues are below 2^(that − 1) in
/// magnitude, so that `inner` products of two, and as many with digits as a number has, stay below 2⁵³.
fn prime_bits(inner: usize, bits: f64) -> u32 {
    let log2 = |count: usize| count.next_power_of_two().ilog2();
    let terms = bits as usize / 16 + 8;
    ((55 - log2(inner)) / 2)
        .min(54 - DIGIT_BITS - log2(terms))
        .min(24)
}

/// The cost of a `rows`×`inner` by `inner`×`columns` product, for entries of these bits.
pub(crate) fn cost([rows, inner, columns]: [usize; 3], a_bits: f64, b_bits: f64) -> Cost {
    let bits = a_bits + b_bits + 64.0;
    if bits > MAX_BITS {
        return Cost::time(f64::INFINITY);
    }
    let primes = bits / f64::from(prime_bits(inner, bits) - 1);
    let [a, b, c] = [rows * inner, inner * columns, rows * columns].map(|count| count as f64);
    // Factors that are alike are one matrix, as a rule, and are reduced once.
    let b = if a == b && a_bits == b_bits { 0.0 } else { b };
    let digits = (a * a_bits + b * b_bits + c * bits) / 20.0;
    let tables = primes * bits / 12.0;
    let scalars = 4.0 * primes * (a + b + c) + 4.0 * digits + 5.0 * tables;
    let per_thread = 8.0 * (3.0 * a + b + c) + 16.0 * TASK_ENTRIES as f64 * (primes + bits / 16.0);
    Cost {
        bytes: 4.0 * primes * (a + b + c) + 8.0 * tables + threads::count() as f64 * per_thread,
        seconds: primes * (digits + c * inner as f64) * LANE_OP
            + scalars * WORD_OP
            + c * 2.0 * HEAP_OP
            + (20.0 + primes) * KERNEL_CALL,
    }
}

#[derive(Clone, Copy)]
struct Prime {
    value: f64,
    reciprocal: f64,
}

impl Prime {
    /// A residue of at most p/2 + 8 in magnitude, which an `f32` holds, of an integer that is at
    /// most 2⁵³ − p. Floats must round to nearest.
    #[inline]
    fn reduce(self, x: f64) -> f64 {
        x - ((x * self.reciprocal + ROUNDER) - ROUNDER) * self.value
    }
}

/// The largest primes below 2^`width` − 16 whose product has more than `bits` bits, from a sieve.
fn primes(width: u32, bits: u64) -> Vec<Prime> {
    let (end, count) = (
        (1usize << width) - 16,
        bits as usize / (width as usize - 1) + 1,
    );
    let start = end - 32 * (count + 8);
    let mut is_prime = vec![true; end - start];
    for factor in std::iter::once(2).chain((3..=end.isqrt()).step_by(2)) {
        let multiples = (start.next_multiple_of(factor)..end).step_by(factor);
        multiples.for_each(|multiple| is_prime[multiple - start] = false);
    }
    let found = (start..end).rev().filter(|&n| is_prime[n - start]);
    let mut left = bits as f64 + 1.0;
    let needed = found.take_while(|&p| {
        let is_needed = left > 0.0;
        left -= libm::log2(p as f64);
        is_needed
    });
    let prime = |p: usize| Prime {
        value: p as f64,
        reciprocal: 1.0 / p as f64,
    };
    needed.map(prime).collect()
}

/// a·b, where `a` has `inner` columns, and no sum exceeds `bits` bits. The [`cost`] must be finite.
pub(super) fn matrix_product<R: Exact>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    inner: usize,
    bits: u64,
) -> Result<Vec<R::Element>> {
    let columns = b.len() / inner;
    let primes = &primes(prime_bits(inner, bits as f64), bits + 2);
    let (cofactors, weights) = cofactors(R::RADIX, primes);
    let left = residues(ring, a, primes)?;
    let right = (!std::ptr::eq(a, b))
        .then(|| residues(ring, b, primes))
        .transpose()?;
    let len = a.len() / inner * columns;
    let products = tasks(primes.len(), (len * inner) as f64, &|i| {
        let image = |tasks: &[Vec<f32>]| {
            let mut image = Vec::with_capacity(tasks.len() * TASK_ENTRIES);
            for task in tasks {
                let count = task.len() / primes.len();
                image.extend(task[i * count..][..count].iter().map(|&r| f64::from(r)));
            }
            image
        };
        let (left, right) = (image(&left), right.as_deref().map(image));
        let right = right.as_ref().unwrap_or(&left).iter().copied();
        let mut product = vec![0.0; len];
        Panels::new(Backend::chosen(), right, inner, columns).multiply(&left, &mut product);
        let (prime, weight) = (primes[i], weights[i]);
        let weighted = move |&x: &f64| prime.reduce(prime.reduce(x) * weight) as f32;
        Vec::from_iter(product.iter().map(weighted))
    })?;
    drop((left, right));

    // An entry is Σ rₚ·M/p − q·M, and below M/4 in magnitude, so q is the nearest integer to Σ rₚ/p.
    let (terms, width) = (primes.len() + 1, cofactors.columns());
    let entries = tasks(
        len.div_ceil(TASK_ENTRIES),
        (TASK_ENTRIES * terms * width) as f64,
        &|task| {
            let first = task * TASK_ENTRIES;
            let count = TASK_ENTRIES.min(len - first);
            let mut rows = vec![0.0; count * terms];
            for (i, (prime, product)) in primes.iter().zip(&products).enumerate() {
                for (row, &r) in rows.chunks_exact_mut(terms).zip(&product[first..]) {
                    row[i] = r.into();
                    row[terms - 1] -= row[i] * prime.reciprocal;
                }
            }
            let quotients = rows[terms - 1..].iter_mut().step_by(terms);
            quotients.for_each(|q| *q = (*q + ROUNDER) - ROUNDER);
            let mut sums = vec![0.0; count * width];
            cofactors.multiply(&rows, &mut sums);
            Vec::from_iter(sums.chunks_exact(width).map(|sums| carried(ring, sums)))
        },
    )?;
    Ok(entries.into_iter().flatten().collect())
}

/// For each task of `entries`, their residues, prime by prime.
fn residues<R: Exact>(ring: &R, entries: &[R::Element], primes: &[Prime]) -> Result<Vec<Vec<f32>>> {
    let (width, count) = (width(ring, entries), primes.len());
    let mut powers = vec![1.0; width * count];
    rounding::to_nearest(|| {
        for (at, prime) in (count..powers.len()).zip(primes.iter().cycle()) {
            powers[at] = prime.reduce(powers[at - count] * digit_radix(R::RADIX).0 as f64);
        }
    });
    let powers = Panels::new(Backend::chosen(), powers.into_iter(), width, count);
    tasks(
        entries.len().div_ceil(TASK_ENTRIES),
        (TASK_ENTRIES * width * count) as f64,
        &|task| {
            let entries = entries.chunks(TASK_ENTRIES).nth(task).unwrap_or_default();
            let mut sums = vec![0.0; entries.len() * count];
            powers.multiply(&digits(ring, entries.iter(), width), &mut sums);
            let mut residues = vec![0.0; sums.len()];
            for (j, sums) in sums.chunks_exact(count).enumerate() {
                for (i, (&sum, prime)) in sums.iter().zip(primes).enumerate() {
                    residues[i * entries.len() + j] = prime.reduce(sum) as f32;
                }
            }
            residues
        },
    )
}

/// The digits of each M/p and then of M, as rows, and the inverse of M/p modulo each p.
fn cofactors(radix: Radix, primes: &[Prime]) -> (Panels, Vec<f64>) {
    let (radix, per_limb) = digit_radix(radix);
    let (by_radix, mut product) = (Divisor::new(radix as u64), vec![1u64]);
    for prime in primes {
        let mut carry = 0;
        product.extend([0, 0]);
        for digit in &mut product {
            (carry, *digit) = by_radix.div_rem((*digit * prime.value as u64 + carry).into());
        }
        while product.pop_if(|top| *top == 0).is_some() {}
    }
    product.resize(product.len().next_multiple_of(per_limb), 0);
    let over = |divisor: f64| {
        let (by, mut rest, mut digits) = (Divisor::new(divisor as u64), 0, product.clone());
        for digit in digits.iter_mut().rev() {
            (*digit, rest) = by.div_rem((rest * radix as u64 + *digit).into());
        }
        digits.into_iter().map(|digit| digit as i32 as f64)
    };
    let rows = primes
        .iter()
        .map(|prime| prime.value)
        .chain([1.0])
        .flat_map(over);
    let cofactors = Panels::new(Backend::chosen(), rows, primes.len() + 1, product.len());

    let mut others = vec![1.0; primes.len()];
    rounding::to_nearest(|| {
        for factor in primes {
            for (other, prime) in others.iter_mut().zip(primes) {
                let is_own = prime.value == factor.value;
                *other = prime.reduce(*other * if is_own { 1.0 } else { factor.value });
            }
        }
    });
    let inverse = |(other, prime): (f64, &Prime)| {
        let p = prime.value as i64;
        (other as i64).rem_euclid(p).extended_gcd(&p).x as f64
    };
    (
        cofactors,
        others.into_iter().zip(primes).map(inverse).collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::integer::primes::is_word_prime;

    #[test]
    #[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
    fn there_are_enough_primes_of_each_width() {
        for inner in [1, 128, 129, 2000, 1 << 14] {
            for bits in [1, 60, 8000, 16_300, 32_700, 65_500, MAX_BITS as u64] {
                let found = primes(prime_bits(inner, bits as f64), bits + 2);
                assert!(found.iter().all(|prime| is_word_prime(prime.value as u64)));
                let product: num_bigint::BigInt =
                    found.iter().map(|prime| prime.value as u64).product();
                assert!(product.bits() > bits + 2, "{inner} {bits}");
            }
        }
    }
}
