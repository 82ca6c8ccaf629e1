//! The back ends, and the choice among them at run time.

/// Implements `+`, `-` and `*` for a wrapped register by three intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! arithmetic {
    ($vector:ident: $($trait:ident::$method:ident = $intrinsic:ident),*) => {
        // SAFETY: the type is a transparent wrapper of floats, for which all bits are valid.
        unsafe impl bytemuck::Zeroable for $vector {}
        // SAFETY: as above, and it has no padding.
        unsafe impl bytemuck::Pod for $vector {}

        $(impl std::ops::$trait for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: this type is used only on a CPU that has its instructions.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        })*
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx2_text;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
pub mod rounding;

use std::sync::OnceLock;

use super::vector::{Job, Vector};
use crate::runtime::cache::kept;

/// The environment variable that names a back end to use instead of the fastest.
const VARIABLE: &str = "GRAB7_BACKEND";

/// A back end that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Backend(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Detected),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Detected),
    Portable,
    /// The portable code at the widest width, so that any CPU tests what depends on the width.
    #[cfg(feature = "wide")]
    Wide,
}

impl Backend {
    /// The back end that [`VARIABLE`] names if the CPU has it, else the fastest.
    pub fn chosen() -> Self {
        static CHOSEN: OnceLock<Backend> = OnceLock::new();
        *kept(&CHOSEN, || {
            let wanted = std::env::var(VARIABLE).unwrap_or_default();
            let named =
                Self::available().find(|backend| backend.name().eq_ignore_ascii_case(&wanted));
            named
                .or(Self::available().next())
                .unwrap_or(Self(Kind::Portable))
        })
    }

    /// All that this CPU has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kinds = [
            #[cfg(target_arch = "x86_64")]
            avx512::detect().map(Kind::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::detect().map(Kind::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::detect().map(Kind::Neon),
            Some(Kind::Portable),
            #[cfg(feature = "wide")]
            Some(Kind::Wide),
        ];
        kinds.into_iter().flatten().map(Self)
    }

    fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Kind::Neon(_) => "neon",
            Kind::Portable => "portable",
            #[cfg(feature = "wide")]
            Kind::Wide => "wide",
        }
    }

    /// The floats in one of its vectors.
    pub fn lanes(self) -> usize {
        struct Lanes;
        impl Job for Lanes {
            type Output = usize;

            fn run<V: Vector>(self) -> usize {
                V::LANES
            }
        }
        self.run(Lanes)
    }

    pub fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512(detected) => detected.run(job),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(detected) => detected.run(job),
            #[cfg(target_arch = "aarch64")]
            Kind::Neon(detected) => detected.run(job),
            Kind::Portable => job.run::<portable::Lanes<2>>(),
            #[cfg(feature = "wide")]
            Kind::Wide => job.run::<portable::Lanes<8>>(),
        }
    }
}
