//! Products of matrices of integers of medium length, modulo many primes of about 23 bits.
//!
//! All three steps are exact products of matrices of floats. The digits of the entries times the
//! powers of the radix give their residues; the residues are multiplied modulo each prime p; and
//! the results times the digits of each M/p, for the product M of the primes, give the integers.
//! With k primes, an entry of a product of r rows takes about k·(r + 2k) multiply-adds.
//! (Doliskani, Giorgi, Lebreton and Schost, 2018.)

use super::exact::Exact;
use crate::ntt::{Product, Radix};
use crate::ring::modular::divisor::Divisor;
use crate::runtime::cost::{Cost, HEAP_OP, KERNEL_CALL, LANE_OP, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::{progress, threads};
use crate::simd::{Backend, Panels};

/// The entries in one task of a conversion.
const TASK_ENTRIES: usize = 48;
/// Digits are below 2²⁰.
const DIGIT_BITS: u32 = 20;
/// Longer products would run out of primes that keep the sums exact.
const MAX_BITS: f64 = 100_000.0;

/// The radix of a digit, and the digits in a limb.
const fn digits(radix: Radix) -> (i64, usize) {
    match radix {
        Radix::Decimal => (1_000_000, 3),
        Radix::Binary => (1 << 16, 4),
    }
}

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
    let digits = (a * a_bits + b * b_bits + c * bits) / 18.0;
    let tables = primes * bits / 12.0;
    let scalars = 8.0 * primes * (a + b + c) + 4.0 * digits + 5.0 * tables;
    let per_thread = 8.0 * (2.0 * a + b + c) + 16.0 * TASK_ENTRIES as f64 * (primes + bits / 16.0);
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
    value: i64,
    reciprocal: f64,
}

impl Prime {
    /// A residue of the integer `x` below 2⁵³ in magnitude. In any rounding mode, it is at most
    /// p/2 + 8 in magnitude.
    #[inline]
    fn reduce(self, x: f64) -> i32 {
        let quotient = (x * self.reciprocal + 0.5f64.copysign(x)) as i64;
        (x as i64 - quotient * self.value) as i32
    }

    fn mul(self, a: i32, b: i64) -> i32 {
        self.reduce(f64::from(a) * b as f64)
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
        value: p as i64,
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
        let image = |tasks: &'_ [Vec<i32>]| {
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
        let weighted = |&x: &f64| primes[i].mul(primes[i].reduce(x), weights[i]);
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
            quotients.for_each(|q| *q = libm::round(*q));
            let mut sums = vec![0.0; count * width];
            cofactors.multiply(&rows, &mut sums);
            Vec::from_iter(sums.chunks_exact(width).map(|sums| carried(ring, sums)))
        },
    )?;
    Ok(entries.into_iter().flatten().collect())
}

/// The results of `count` tasks of so many `multiply_adds` each, on all threads if that pays.
fn tasks<T: Send>(
    count: usize,
    multiply_adds: f64,
    task: &(dyn Fn(usize) -> T + Sync),
) -> Result<Vec<T>> {
    let (indices, seconds) = (Vec::from_iter(0..count), multiply_adds * LANE_OP);
    let run = |&i: &usize| progress::advance(seconds).map(|()| task(i));
    match threads::threads_for(4.0 * seconds * count as f64) {
        1 => indices.iter().map(run).collect(),
        _ => threads::map(&indices, run).into_iter().collect(),
    }
}

/// For each task of `entries`, their residues, prime by prime.
fn residues<R: Exact>(ring: &R, entries: &[R::Element], primes: &[Prime]) -> Result<Vec<Vec<i32>>> {
    let (radix, per_limb) = digits(R::RADIX);
    let limbs = entries.iter().map(|entry| ring.limbs(entry).1.len()).max();
    let (len, count) = (limbs.unwrap_or(0).max(1) * per_limb, primes.len());
    let mut row = vec![1; count];
    let powers = (0..len * count).map(|at| {
        let (power, prime) = (row[at % count], primes[at % count]);
        row[at % count] = prime.mul(power, radix);
        f64::from(power)
    });
    let powers = Panels::new(Backend::chosen(), powers, len, count);
    let multiply_adds = (TASK_ENTRIES * len * count) as f64;
    tasks(
        entries.len().div_ceil(TASK_ENTRIES),
        multiply_adds,
        &|task| {
            let entries = entries.chunks(TASK_ENTRIES).nth(task).unwrap_or_default();
            let mut rows = vec![0.0; entries.len() * len];
            for (entry, row) in entries.iter().zip(rows.chunks_exact_mut(len)) {
                let (negative, limbs) = ring.limbs(entry);
                let (radix, sign) = (digits(R::RADIX).0 as u64, if negative { -1.0 } else { 1.0 });
                for (&limb, digits) in limbs.iter().zip(row.chunks_exact_mut(digits(R::RADIX).1)) {
                    digits.iter_mut().fold(limb, |rest, digit| {
                        *digit = sign * (rest % radix) as i32 as f64;
                        rest / radix
                    });
                }
            }
            let mut sums = vec![0.0; entries.len() * count];
            powers.multiply(&rows, &mut sums);
            let mut residues = Vec::with_capacity(sums.len());
            for (i, prime) in primes.iter().enumerate() {
                residues.extend(sums[i..].iter().step_by(count).map(|&x| prime.reduce(x)));
            }
            residues
        },
    )
}

/// The digits of each M/p and then of M, as rows, and the inverse of M/p modulo each p.
fn cofactors(radix: Radix, primes: &[Prime]) -> (Panels, Vec<i64>) {
    let (radix, per_limb) = digits(radix);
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
    let over = |divisor: i64| {
        let (by, mut rest, mut digits) = (Divisor::new(divisor as u64), 0, product.clone());
        for digit in digits.iter_mut().rev() {
            (*digit, rest) = by.div_rem((rest * radix as u64 + *digit).into());
        }
        digits.into_iter().map(|digit| digit as i32 as f64)
    };
    let rows = primes
        .iter()
        .map(|prime| prime.value)
        .chain([1])
        .flat_map(over);
    let cofactors = Panels::new(Backend::chosen(), rows, primes.len() + 1, product.len());

    let mut others = vec![1; primes.len()];
    for factor in primes {
        let rest = others
            .iter_mut()
            .zip(primes)
            .filter(|(_, prime)| prime.value != factor.value);
        rest.for_each(|(other, prime)| *other = prime.mul(*other, factor.value));
    }
    let inverse = |(other, prime): (i32, &Prime)| {
        num_integer::Integer::extended_gcd(&i64::from(other).rem_euclid(prime.value), &prime.value)
            .x
    };
    (
        cofactors,
        others.into_iter().zip(primes).map(inverse).collect(),
    )
}

/// The integer Σ `sums`ᵢ·radixⁱ, which has no more digits than there are sums.
fn carried<R: Exact>(ring: &R, sums: &[f64]) -> R::Element {
    let (radix, per_limb) = const { digits(R::RADIX) };
    let mut carry = 0;
    let limb = |sums: &[f64]| {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::integer::primes::is_word_prime;

    #[test]
    fn there_are_enough_primes_of_each_width() {
        for inner in [1, 128, 129, 2000, 1 << 14] {
            for bits in [1, 60, 8000, 16_300, 32_700, 65_500, MAX_BITS as u64] {
                let found = primes(prime_bits(inner, bits as f64), bits + 2);
                assert!(found.iter().all(|prime| is_word_prime(prime.value as u64)));
                let product: num_bigint::BigInt = found.iter().map(|prime| prime.value).product();
                assert!(product.bits() > bits + 2, "{inner} {bits}");
            }
        }
    }
}
