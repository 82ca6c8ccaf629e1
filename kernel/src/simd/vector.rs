//! What the kernel asks of a CPU: a vector of `f64` lanes, each of which holds an integer.

use bytemuck::Pod;

use super::lanewise::Lanewise;
use super::limb::{self, LimbText};

/// No back end has more lanes.
pub const MAX_LANES: usize = 8;

/// 2⁵²: the low bits of its sum with a smaller natural number are that number.
#[cfg(target_arch = "x86_64")]
pub(crate) const INTEGER_BIAS: f64 = (1u64 << 52) as f64;

/// A `LANES`×`LANES` matrix, in the first `LANES` vectors.
pub type Square<V> = [V; MAX_LANES];

/// A vector of `LANES` floats.
///
/// A back end's type is private to it, and reaches generic code only once the CPU is known to
/// have its instructions. That is why these methods are safe to call.
pub trait Vector: Lanewise + Pod + Send + Sync {
    const LANES: usize;
    /// The registers that the CPU has for such vectors.
    const REGISTERS: usize = 32;

    /// Runs `work` with this back end's instructions enabled. Every function that computes on
    /// vectors is inlined into a closure that is given to this.
    fn enter<T>(work: impl FnOnce() -> T) -> T;

    /// The low and the high 32 bits of the first `LANES` words.
    fn load_halves(words: &[u64]) -> (Self, Self);

    /// Writes `low + high · radix` to the first `LANES` words, for naturals `low` < 2⁵²,
    /// `high` < 2³² and 1 ≤ `radix` ≤ 2³².
    fn store_halves(low: Self, high: Self, radix: u64, words: &mut [u64]);

    /// Exchanges lane i of vector j with lane j of vector i.
    fn transpose(square: &mut Square<Self>);

    /// Each lane moved up by one, with the last lane of `previous` in the first.
    fn after(self, previous: Self) -> Self;

    /// The even lanes of `self` and then of `next`, and likewise their odd lanes.
    fn unzip(self, next: Self) -> (Self, Self);

    /// The lesser of `self` and `a + b` in each lane, none of which is a NaN.
    fn min_plus(self, a: Self, b: Self) -> Self;

    /// The same for each half of a lane, read as a `u32`. No sum may overflow.
    fn min_plus_halves(self, a: Self, b: Self) -> Self;

    /// [`limb::to_ascii`], which a back end may do in vectors.
    fn to_ascii(limbs: &[u64], text: &mut [LimbText]) {
        limb::to_ascii(limbs, text);
    }

    /// A hint that this memory is wanted soon.
    #[inline(always)]
    fn prefetch<T>(_at: *const T) {}

    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> f64) -> Self {
        let mut lanes = [0.0; MAX_LANES];
        for (i, slot) in lanes.iter_mut().enumerate().take(Self::LANES) {
            *slot = lane(i);
        }
        Self::load(&lanes)
    }

    /// The first `LANES` of `values`.
    #[inline(always)]
    fn load(values: &[f64]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..Self::LANES]))
    }

    #[inline(always)]
    fn lanes(&self) -> &[f64] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }
}

/// Work that is written for any vector type.
pub trait Job {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}
