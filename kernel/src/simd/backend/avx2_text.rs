//! Decimal limbs as text, four at a time, in linear time.
//!
//! A limb is split as a·10¹⁶ + b·10⁸ + c in floats. Then b and c are halved in integer lanes, into
//! groups of 4, 2 and 1 digits, by ⌊x/d⌋ = ⌊x·(⌊2ᵏ/d⌋ + 1)/2ᵏ⌋.
//! Source: Granlund and Montgomery (1994).

use std::arch::x86_64::*;

use crate::simd::limb;
use crate::simd::limb::LimbText;
use crate::simd::modulus::Modulus;
use crate::simd::vector::{INTEGER_BIAS, Vector};

/// The vectors that go through one stage before the next. In a single loop, the chain of
/// dependent instructions would be too long for the CPU to overlap two iterations.
const BLOCK: usize = 16;

/// [`limb::to_ascii`] for a `V` of four lanes.
#[target_feature(enable = "avx2,fma")]
pub(super) fn to_ascii<V: Vector>(limbs: &[u64], text: &mut [LimbText]) {
    let (lowest, fours) = limbs.as_rchunks::<4>();
    let (texts, rest) = text.as_chunks_mut::<4>();
    limb::to_ascii(lowest, rest);
    if fours.is_empty() {
        return;
    }
    let (eight, two_to_32) = (Modulus::new(10u64.pow(8)), V::splat(2f64.powi(32)));
    let mut floats = [[V::splat(0.0); 2]; BLOCK];
    let mut groups = [[_mm256_setzero_si256(); 3]; BLOCK];
    for (fours, texts) in fours.rchunks(BLOCK).zip(texts.chunks_mut(BLOCK)) {
        let groups = &mut groups[..fours.len()];
        for (floats, limbs) in floats.iter_mut().zip(fours.iter().rev()) {
            let (low, high) = V::load_halves(limbs);
            let (upper, rest) = eight.div_rem_product(high, two_to_32);
            *floats = [upper, rest + low];
        }
        for (groups, &[upper, rest]) in groups.iter_mut().zip(&floats) {
            let (carry, last) = eight.div_rem_floor(rest);
            let (first, middle) = eight.div_rem_floor(upper + carry);
            *groups = [integers(first), integers(middle), integers(last)];
        }
        for [_, middle, last] in &mut *groups {
            *middle = quads(*middle, *last);
        }
        for (&[first, quads, _], texts) in groups.iter().zip(texts) {
            let [even, odd] = pairs(quads);
            let first: [[u8; 8]; 4] = bytemuck::cast(digits(first));
            let rest: [[[u8; 16]; 2]; 2] = bytemuck::cast([digits(even), digits(odd)]);
            for (lane, text) in texts.iter_mut().rev().enumerate() {
                text[..8].copy_from_slice(&first[lane]);
                text[2..].copy_from_slice(&rest[lane % 2][lane / 2]);
            }
        }
    }
}

/// Naturals below 2³², in the low half of each lane. The high half is arbitrary.
#[inline]
#[target_feature(enable = "avx2")]
fn integers<V: Vector>(values: V) -> __m256i {
    bytemuck::cast(values + V::splat(INTEGER_BIAS))
}

// Each quotient below is a product with a reciprocal that is rounded up, by so little that the
// largest dividend gains less than 1/divisor.

/// Two numbers of eight digits as four of four digits, in the order of reading.
#[inline]
#[target_feature(enable = "avx2")]
fn quads(first: __m256i, second: __m256i) -> __m256i {
    let both = |a, b| _mm256_blend_epi32::<0b1010_1010>(a, _mm256_slli_epi64::<32>(b));
    let reciprocal = _mm256_set1_epi64x((1 << 40) / 10_000 + 1);
    let quotient = |a| _mm256_srli_epi64::<40>(_mm256_mul_epu32(a, reciprocal));
    let high = both(quotient(first), quotient(second));
    let taken = _mm256_madd_epi16(high, _mm256_set1_epi32(10_000));
    let low = _mm256_sub_epi32(both(first, second), taken);
    _mm256_or_si256(high, _mm256_slli_epi32::<16>(low))
}

/// Numbers of four digits as numbers of two: those of the even lanes, and those of the odd.
#[inline]
#[target_feature(enable = "avx2")]
fn pairs(quads: __m256i) -> [__m256i; 2] {
    let reciprocal = _mm256_set1_epi16(((1 << 19) / 100 + 1) as i16);
    let high = _mm256_srli_epi16::<3>(_mm256_mulhi_epu16(quads, reciprocal));
    let low = _mm256_sub_epi16(quads, _mm256_mullo_epi16(high, _mm256_set1_epi16(100)));
    [
        _mm256_unpacklo_epi16(high, low),
        _mm256_unpackhi_epi16(high, low),
    ]
}

/// Numbers of two digits as text: tens + 256·(pair − 10·tens), and two zeros.
#[inline]
#[target_feature(enable = "avx2")]
fn digits(pairs: __m256i) -> __m256i {
    let tens = _mm256_mulhi_epu16(pairs, _mm256_set1_epi16(((1 << 16) / 10 + 1) as i16));
    let moved = _mm256_mullo_epi16(tens, _mm256_set1_epi16(1 - 2560));
    let values = _mm256_add_epi16(_mm256_slli_epi16::<8>(pairs), moved);
    _mm256_or_si256(values, _mm256_set1_epi8(b'0' as i8))
}
