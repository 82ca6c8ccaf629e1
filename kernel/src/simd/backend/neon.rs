//! Two lanes, on NEON.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use crate::simd::lanewise::Lanewise;
use crate::simd::vector::{Job, Square, Vector};

/// Proof that the CPU has the instructions, and the only way to this back end's vectors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detected(());

pub(super) fn detect() -> Option<Detected> {
    std::arch::is_aarch64_feature_detected!("neon").then_some(Detected(()))
}

impl Detected {
    pub fn run<J: Job>(self, job: J) -> J::Output {
        job.run::<Neon>()
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Neon(float64x2_t);

arithmetic!(Neon: Add::add = vaddq_f64, Sub::sub = vsubq_f64, Mul::mul = vmulq_f64);

impl Lanewise for Neon {
    #[inline(always)]
    fn splat(value: f64) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { vdupq_n_f64(value) })
    }

    #[inline(always)]
    fn mul_add(self, b: Self, c: Self) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { vfmaq_f64(c.0, self.0, b.0) })
    }

    #[inline(always)]
    fn neg_mul_add(self, b: Self, c: Self) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { vfmsq_f64(c.0, self.0, b.0) })
    }
}

impl Vector for Neon {
    const LANES: usize = 2;

    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "neon")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `Detected` vouches for the instructions.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn load_halves(words: &[u64]) -> (Self, Self) {
        let words = &words[..Self::LANES];
        // SAFETY: `Detected` vouches for the instructions, and `words` is a vector long.
        unsafe {
            let words = vld1q_u64(words.as_ptr());
            let low = vandq_u64(words, vdupq_n_u64(u32::MAX.into()));
            (
                Self(vcvtq_f64_u64(low)),
                Self(vcvtq_f64_u64(vshrq_n_u64::<32>(words))),
            )
        }
    }

    #[inline(always)]
    fn store_halves(low: Self, high: Self, radix: u64, words: &mut [u64]) {
        let words = &mut words[..Self::LANES];
        // A factor must fit 32 bits, so this computes (low + high) + high·(radix − 1).
        let low = low + high;
        // SAFETY: `Detected` vouches for the instructions, and `words` is a vector long.
        unsafe {
            let (low, high) = (vcvtq_u64_f64(low.0), vmovn_u64(vcvtq_u64_f64(high.0)));
            vst1q_u64(
                words.as_mut_ptr(),
                vmlal_n_u32(low, high, (radix - 1) as u32),
            );
        }
    }

    #[inline(always)]
    fn transpose(square: &mut Square<Self>) {
        let [a, b, ..] = square;
        (*a, *b) = a.unzip(*b);
    }

    #[inline(always)]
    fn after(self, previous: Self) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { vextq_f64::<1>(previous.0, self.0) })
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> (Self, Self) {
        // SAFETY: `Detected` vouches for the instructions.
        unsafe {
            (
                Self(vuzp1q_f64(self.0, next.0)),
                Self(vuzp2q_f64(self.0, next.0)),
            )
        }
    }

    #[inline(always)]
    fn min_plus(self, a: Self, b: Self) -> Self {
        // SAFETY: `Detected` vouches for the instruction.
        Self(unsafe { vminq_f64(self.0, (a + b).0) })
    }

    #[inline(always)]
    fn min_plus_halves(self, a: Self, b: Self) -> Self {
        // SAFETY: `Detected` vouches for the instructions.
        Self(unsafe {
            let sum = vaddq_u32(vreinterpretq_u32_f64(a.0), vreinterpretq_u32_f64(b.0));
            vreinterpretq_f64_u32(vminq_u32(vreinterpretq_u32_f64(self.0), sum))
        })
    }
}
