//! The floating-point rounding mode, which the host program may have changed.
//!
//! [`Modulus`](crate::simd::modulus::Modulus) is exact only if floats round to nearest. Each thread
//! has a mode of its own, which it inherits from the thread that started it.
#![allow(unsafe_code)]

/// The code for rounding to nearest, in MXCSR and in C's `fenv.h`.
const NEAREST: u32 = 0;

/// Runs `work` with rounding to nearest, and then restores this thread's mode.
pub fn to_nearest(work: impl FnOnce()) {
    struct Restore(u32);
    impl Drop for Restore {
        fn drop(&mut self) {
            if self.0 != NEAREST {
                mode::set(self.0);
            }
        }
    }
    // The compiler assumes one mode throughout, and could move inlined arithmetic past the change.
    #[inline(never)]
    fn call(work: impl FnOnce()) {
        work();
    }
    let host = Restore(mode::get());
    if host.0 != NEAREST {
        mode::set(NEAREST);
    }
    call(work);
}

pub(crate) fn is_nearest() -> bool {
    mode::get() == NEAREST
}

/// Vectors obey MXCSR, whereas glibc's `fegetround` reads the x87 unit.
#[cfg(all(target_arch = "x86_64", not(miri)))]
mod mode {
    use std::arch::asm;

    const ROUNDING_BITS: u32 = 3 << 13;

    fn mxcsr() -> u32 {
        let mut word = 0;
        // SAFETY: this writes the four bytes of `word`, and every x86-64 CPU has the instruction.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word, options(nostack, preserves_flags)) };
        word
    }

    pub fn get() -> u32 {
        mxcsr() & ROUNDING_BITS
    }

    pub fn set(mode: u32) {
        let word = mxcsr() & !ROUNDING_BITS | mode;
        // SAFETY: only the rounding bits change, to the mode that Rust assumes or back to the
        // host's.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const word, options(nostack)) };
    }
}

#[cfg(not(any(target_arch = "x86_64", target_family = "wasm", miri)))]
mod mode {
    use std::ffi::c_int;

    // SAFETY: these are C99's signatures, and `fesetround` refuses a mode that it does not know.
    unsafe extern "C" {
        safe fn fegetround() -> c_int;
        safe fn fesetround(mode: c_int) -> c_int;
    }

    pub fn get() -> u32 {
        fegetround() as u32
    }

    pub fn set(mode: u32) {
        fesetround(mode as c_int);
    }
}

/// These always round to nearest.
#[cfg(any(target_family = "wasm", miri))]
mod mode {
    pub fn get() -> u32 {
        0
    }

    pub fn set(_: u32) {}
}
