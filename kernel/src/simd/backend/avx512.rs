//! Eight lanes, on AVX-512F.
//!
//! The 52-bit integer products of IFMA are not used. On Zen 4, a radix-4 butterfly in the L1 cache
//! measured 6.4 ns with them and 6.7 ns in floats, which does not repay a second kernel.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use crate::simd::lanewise::Lanewise;
use crate::simd::limb::LimbText;
use crate::simd::vector::{INTEGER_BIAS, Job, Square, Vector};

/// Proof that the CPU has the instructions, and the only way to this back end's vectors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detected(());

pub(super) fn detect() -> Option<Detected> {
    is_x86_feature_detected!("avx512f").then_some(Detected(()))
}

impl Detected {
    pub fn run<J: Job>(self, job: J) -> J::Output {
        job.run::<Avx512>()
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx512(__m512d);

arithmetic!(Avx512: Add::add = _mm512_add_pd, Sub::sub = _mm512_sub_pd, Mul::mul = _mm512_mul_pd);

impl Lanewise for Avx512 {
    #[inline(always)]
    fn splat(value: f64) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { _mm512_set1_pd(value) })
    }

    #[inline(always)]
    fn mul_add(self, b: Self, c: Self) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { _mm512_fmadd_pd(self.0, b.0, c.0) })
    }

    #[inline(always)]
    fn neg_mul_add(self, b: Self, c: Self) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { _mm512_fnmadd_pd(self.0, b.0, c.0) })
    }
}

impl Vector for Avx512 {
    const LANES: usize = 8;

    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f")]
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
            let words = _mm512_loadu_si512(words.as_ptr().cast());
            let exponent = _mm512_castpd_si512(bias.0);
            let low = _mm512_mask_blend_epi32(0xaaaa, words, exponent);
            let high = _mm512_or_si512(_mm512_srli_epi64::<32>(words), exponent);
            (_mm512_castsi512_pd(low), _mm512_castsi512_pd(high))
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
            let low = _mm512_xor_si512(_mm512_castpd_si512(low.0), _mm512_castpd_si512(bias.0));
            let factor = _mm512_set1_epi64(radix as i64 - 1);
            let high = _mm512_mul_epu32(_mm512_castpd_si512(high.0), factor);
            _mm512_storeu_si512(words.as_mut_ptr().cast(), _mm512_add_epi64(low, high));
        }
    }

    /// Single lanes are exchanged between neighbours, and then pairs of lanes, twice.
    #[inline(always)]
    fn transpose(square: &mut Square<Self>) {
        const EVEN_PAIRS: i32 = 0b10_00_10_00;
        const ODD_PAIRS: i32 = 0b11_01_11_01;
        // SAFETY: `Detected` vouches for the instructions.
        unsafe {
            for i in [0, 2, 4, 6] {
                let (a, b) = (square[i].0, square[i + 1].0);
                square[i].0 = _mm512_unpacklo_pd(a, b);
                square[i + 1].0 = _mm512_unpackhi_pd(a, b);
            }
            for (i, j) in [
                (0, 2),
                (1, 3),
                (4, 6),
                (5, 7),
                (0, 4),
                (1, 5),
                (2, 6),
                (3, 7),
            ] {
                let (a, b) = (square[i].0, square[j].0);
                square[i].0 = _mm512_shuffle_f64x2::<EVEN_PAIRS>(a, b);
                square[j].0 = _mm512_shuffle_f64x2::<ODD_PAIRS>(a, b);
            }
        }
    }

    #[inline(always)]
    fn after(self, previous: Self) -> Self {
        // SAFETY: `Detected` vouches for the instructions.
        Self(unsafe {
            let (high, low) = (_mm512_castpd_si512(self.0), _mm512_castpd_si512(previous.0));
            _mm512_castsi512_pd(_mm512_alignr_epi64::<7>(high, low))
        })
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> (Self, Self) {
        // SAFETY: `Detected` vouches for the instructions.
        unsafe {
            let even = _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14);
            let odd = _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15);
            (
                Self(_mm512_permutex2var_pd(self.0, even, next.0)),
                Self(_mm512_permutex2var_pd(self.0, odd, next.0)),
            )
        }
    }

    #[inline(always)]
    fn min_plus(self, a: Self, b: Self) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { _mm512_min_pd(self.0, (a + b).0) })
    }

    #[inline(always)]
    fn min_plus_halves(self, a: Self, b: Self) -> Self {
        // SAFETY: `Detected` vouches for the instructions.
        Self(unsafe {
            let sum = _mm512_add_epi32(_mm512_castpd_si512(a.0), _mm512_castpd_si512(b.0));
            _mm512_castsi512_pd(_mm512_min_epu32(_mm512_castpd_si512(self.0), sum))
        })
    }

    fn to_ascii(limbs: &[u64], text: &mut [LimbText]) {
        // SAFETY: `Detected` vouches for AVX-512F, which implies AVX2 and FMA.
        unsafe { super::avx2::to_ascii(limbs, text) }
    }

    #[inline(always)]
    fn prefetch<T>(at: *const T) {
        // SAFETY: a prefetch reads nothing, and every x86-64 CPU has it.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(at.cast()) }
    }
}
