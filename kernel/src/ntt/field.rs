//! The transform's primes, and their roots of unity.
//!
//! For p = k·2ˢ + 1 and a non-square g, ω = gᵏ has order 2ˢ. A table of n roots takes n products,
//! each with a precomputed quotient (Shoup's method; see Harvey, 2014).

use std::cell::RefCell;
use std::sync::Arc;

use crate::simd::modulus::{MAX_MODULUS, tight};

/// The largest primes of the form k·2³⁶ + 1 below [`MAX_MODULUS`].
pub const PRIMES: [u64; 4] = [
    7165 << 36 | 1,
    7161 << 36 | 1,
    7128 << 36 | 1,
    7120 << 36 | 1,
];

/// The shortest table. Filling it takes no longer than finding ω.
const MIN_TWIDDLES: usize = 128;
/// The search for a non-square ends here. A modulus with none below it is treated as having no
/// roots.
const ROOT_CANDIDATES: u64 = 100;

/// A modulus with a root of unity whose order is a power of two.
///
/// Block j of a transform splits x²ᵐ − w\[j\]² into xᵐ − w\[j\] and xᵐ + w\[j\], which are blocks
/// 2j and 2j + 1. So one table serves every length, and nothing is ever put in bit-reversed order.
#[derive(Debug)]
pub(super) struct Field {
    pub prime: u64,
    pub forward: Roots,
    pub inverse: Roots,
}

/// The roots of one direction.
#[derive(Debug)]
pub(super) struct Roots {
    /// Entry k has order 2ᵏ, and is the square of the next.
    of_order: Vec<u64>,
    /// The table w, tight.
    pub twiddles: Vec<f64>,
}

thread_local! {
    /// The fields that this thread has used. A lock on a shared list might be held across a `fork`.
    static KNOWN: RefCell<Vec<Arc<Field>>> = const { RefCell::new(Vec::new()) };
}

impl Field {
    /// The field of `prime` with at least `twiddles` roots in its tables, if it has transforms of
    /// 2^`log_len` points.
    ///
    /// Primality is not tested, nor needed: a root with ω^(n/2) = −1 makes a transform of length n
    /// invertible modulo any odd number.
    pub fn get(prime: u64, log_len: u32, twiddles: usize) -> Option<Arc<Self>> {
        if !(3..=MAX_MODULUS).contains(&prime) || (prime - 1).trailing_zeros() < log_len {
            return None;
        }
        KNOWN.with_borrow_mut(|known| {
            let serves = |field: &&Arc<Self>| {
                field.prime == prime && field.forward.twiddles.len() >= twiddles
            };
            if let Some(field) = known.iter().find(serves) {
                return Some(Arc::clone(field));
            }
            let field = Arc::new(Self::new(prime, twiddles.max(MIN_TWIDDLES))?);
            // The cache keeps the kernel's own primes, and the latest other modulus.
            let own = |prime| PRIMES.contains(&prime);
            known.retain(|old| old.prime != prime && (own(old.prime) || own(prime)));
            known.push(Arc::clone(&field));
            Some(field)
        })
    }

    fn new(prime: u64, twiddles: usize) -> Option<Self> {
        let two_adicity = (prime - 1).trailing_zeros();
        let non_square = (2..ROOT_CANDIDATES).find(|&g| power(g, prime / 2, prime) == prime - 1)?;
        let root = power(non_square, prime >> two_adicity, prime);
        let inverse = power(root, (1 << two_adicity) - 1, prime);
        let roots = |root| Roots::new(root, two_adicity, twiddles, prime);
        Some(Self {
            prime,
            forward: roots(root),
            inverse: roots(inverse),
        })
    }

    /// 2⁻ᵏ.
    pub fn inverse_of_two_to(&self, k: u32) -> u64 {
        (0..k).fold(1, |x, _| (x + (x & 1) * self.prime) / 2)
    }
}

impl Roots {
    fn new(root: u64, two_adicity: u32, count: usize, prime: u64) -> Self {
        let squares = std::iter::successors(Some(root), |&x| Some(mul(x, x, prime)));
        let mut of_order: Vec<u64> = squares.take(two_adicity as usize + 1).collect();
        of_order.reverse();
        let mut table = vec![1u64];
        // w[2ᵏ] has order 2ᵏ⁺², and w multiplies over the bits of its index.
        for &root in of_order
            .iter()
            .skip(2)
            .take(count.next_power_of_two().ilog2() as usize)
        {
            // With this ratio a quotient is one product, and at most 1 too low.
            let ratio = (u128::from(root) << 64) / u128::from(prime);
            for j in 0..table.len() {
                let quotient = ((u128::from(table[j]) * ratio) >> 64) as u64;
                let rest = root
                    .wrapping_mul(table[j])
                    .wrapping_sub(quotient.wrapping_mul(prime));
                table.push(rest.min(rest.wrapping_sub(prime)));
            }
        }
        let twiddles = table.into_iter().map(|w| tight(w, prime)).collect();
        Self { of_order, twiddles }
    }

    /// w\[`block`\], which may lie past the table.
    pub fn twiddle(&self, block: usize, prime: u64) -> f64 {
        let bits = (0..usize::BITS - block.leading_zeros()).filter(|bit| block >> bit & 1 == 1);
        let roots = bits.map(|bit| self.of_order[bit as usize + 2]);
        tight(roots.reduce(|a, b| mul(a, b, prime)).unwrap_or(1), prime)
    }
}

pub const fn mul(a: u64, b: u64, modulus: u64) -> u64 {
    (a as u128 * b as u128 % modulus as u128) as u64
}

pub(super) const fn power(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
    let mut result = 1;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = mul(result, base, modulus);
        }
        base = mul(base, base, modulus);
        exponent >>= 1;
    }
    result
}
