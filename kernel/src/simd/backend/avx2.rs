//! Four lanes, on AVX2 with FMA.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use crate::simd::lanewise::Lanewise;
use crate::simd::limb::LimbText;
use crate::simd::vector::{INTEGER_BIAS, Job, Square, Vector};

/// Proof that the CPU has the instructions, and the only way to this back end's vectors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detected(());

pub(super) fn detect() -> Option<Detected> {
    (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")).then_some(Detected(()))
}

impl Detected {
    pub fn run<J: Job>(self, job: J) -> J::Output {
        job.run::<Avx2>()
    }
}

/// [`Vector::to_ascii`] on four lanes, which AVX-512 uses too.
#[target_feature(enable = "avx2,fma")]
pub(super) fn to_ascii(limbs: &[u64], text: &mut [LimbText]) {
    super::avx2_text::to_ascii::<Avx2>(limbs, text);
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx2(__m256d);

arithmetic!(Avx2: Add::add = _mm256_add_pd, Sub::sub = _mm256_sub_pd, Mul::mul = _mm256_mul_pd);

impl Lanewise for Avx2 {
    #[inline(always)]
    fn splat(value: f64) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { _mm256_set1_pd(value) })
    }

    #[inline(always)]
    fn mul_add(self, b: Self, c: Self) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { _mm256_fmadd_pd(self.0, b.0, c.0) })
    }

    #[inline(always)]
    fn neg_mul_add(self, b: Self, c: Self) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { _mm256_fnmadd_pd(self.0, b.0, c.0) })
    }
}

impl Vector for Avx2 {
    const LANES: usize = 4;
    const REGISTERS: usize = 16;

    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,fma")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `Detected` vouches for the instructions.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn load_halves(words: &[u64]) -> (Self, Self) {
        let (words, bias) = (&words[..Self::LANES], Self::splat(INTEGER_BIAS));
        // SAFETY: `Detected` vouches for the instructions, and `words` is a vector long.
        let (low, high) = unsafe {
            let words = _mm256_loadu_si256(words.as_ptr().cast());
            let exponent = _mm256_castpd_si256(bias.0);
            let low = _mm256_blend_epi32::<0b1010_1010>(words, exponent);
            let high = _mm256_or_si256(_mm256_srli_epi64::<32>(words), exponent);
            (_mm256_castsi256_pd(low), _mm256_castsi256_pd(high))
        };
        (Self(low) - bias, Self(high) - bias)
    }

    #[inline(always)]
    fn store_halves(low: Self, high: Self, radix: u64, words: &mut [u64]) {
        let (words, bias) = (&mut words[..Self::LANES], Self::splat(INTEGER_BIAS));
        // A factor must fit 32 bits, so this computes (low + high) + high·(radix − 1).
        let (low, high) = (low + high + bias, high + bias);
        // SAFETY: `Detected` vouches for the instructions, and `words` is a vector long.
        unsafe {
            let low = _mm256_castpd_si256(_mm256_xor_pd(low.0, bias.0));
            let factor = _mm256_set1_epi64x(radix as i64 - 1);
            let high = _mm256_mul_epu32(_mm256_castpd_si256(high.0), factor);
            _mm256_storeu_si256(words.as_mut_ptr().cast(), _mm256_add_epi64(low, high));
        }
    }

    #[inline(always)]
    fn transpose(square: &mut Square<Self>) {
        let [a, b, c, d, ..] = square;
        // SAFETY: `Detected` vouches for the instructions.
        unsafe {
            let (even_ab, odd_ab) = (_mm256_unpacklo_pd(a.0, b.0), _mm256_unpackhi_pd(a.0, b.0));
            let (even_cd, odd_cd) = (_mm256_unpacklo_pd(c.0, d.0), _mm256_unpackhi_pd(c.0, d.0));
            a.0 = _mm256_permute2f128_pd::<0x20>(even_ab, even_cd);
            b.0 = _mm256_permute2f128_pd::<0x20>(odd_ab, odd_cd);
            c.0 = _mm256_permute2f128_pd::<0x31>(even_ab, even_cd);
            d.0 = _mm256_permute2f128_pd::<0x31>(odd_ab, odd_cd);
        }
    }

    #[inline(always)]
    fn after(self, previous: Self) -> Self {
        // SAFETY: `Detected` vouches for the instructions.
        Self(unsafe {
            let middle = _mm256_permute2f128_pd::<0x21>(previous.0, self.0);
            _mm256_shuffle_pd::<0b0101>(middle, self.0)
        })
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> (Self, Self) {
        // SAFETY: `Detected` vouches for the instructions.
        unsafe {
            let low = _mm256_permute2f128_pd::<0x20>(self.0, next.0);
            let high = _mm256_permute2f128_pd::<0x31>(self.0, next.0);
            (
                Self(_mm256_unpacklo_pd(low, high)),
                Self(_mm256_unpackhi_pd(low, high)),
            )
        }
    }

    #[inline(always)]
    fn min_plus(self, a: Self, b: Self) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { _mm256_min_pd(self.0, (a + b).0) })
    }

    #[inline(always)]
    fn min_plus_halves(self, a: Self, b: Self) -> Self {
        // SAFETY: `Detected` vouches for the instructions.
        Self(unsafe {
            let sum = _mm256_add_epi32(_mm256_castpd_si256(a.0), _mm256_castpd_si256(b.0));
            _mm256_castsi256_pd(_mm256_min_epu32(_mm256_castpd_si256(self.0), sum))
        })
    }

    fn to_ascii(limbs: &[u64], text: &mut [LimbText]) {
        // SAFETY: `Detected` vouches for the instructions.
        unsafe { to_ascii(limbs, text) }
    }

    #[inline(always)]
    fn prefetch<T>(at: *const T) {
        // SAFETY: a prefetch reads nothing, and every x86-64 CPU has it.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(at.cast()) }
    }
}
