//! The price of work, and every constant that describes the machine.
//!
//! An algorithm counts its own operations, beside its code, and multiplies by a constant from here.
//! Times are seconds on one core of about 3 GHz with four lanes. No clock is read, so a question
//! takes the same route, and gets the same refusal, on every machine.

use std::iter::Sum;
use std::ops::{Add, Mul};
use std::time::Duration;

/// One operation on machine words, such as a product of limbs, with its loads and stores.
pub const WORD_OP: f64 = 1e-9;
/// One multiply-add in one lane of a vector, in a loop that stays in the registers.
pub const LANE_OP: f64 = 0.07e-9;
/// One point in one layer of a number-theoretic transform.
pub(crate) const TRANSFORM_POINT: f64 = 0.28e-9;
/// The bookkeeping of one operation on integers that live on the heap.
pub const HEAP_OP: f64 = 25e-9;
/// The setup of one convolution.
pub const KERNEL_CALL: f64 = 2e-6;

/// Shorter work ends sooner on one thread than it can be shared out.
pub(super) const SHARE_FROM: f64 = 40e-6;
/// Independent jobs of at least this much work get a thread each.
pub const OWN_THREAD_FROM: f64 = 2e-4;
/// So much work in all repays a second thread. Measured on four lanes, where `count 1e6` loses
/// 0.6 ms by one and `count 2e6` gains.
pub(super) const TWO_THREADS_FROM: f64 = 1.5e-3;
/// So much work in all repays a thread for each core.
pub(super) const ALL_THREADS_FROM: f64 = 4e-3;
/// An idle helper thread spins this long before it sleeps: about twice what it costs to wake it,
/// since a pass may last only tens of microseconds. Zero turns all spinning off, which made
/// `count 1e7` 5% slower, on two cores.
pub(super) const SPIN: Duration = Duration::from_micros(500);

/// The bytes in a cache line.
pub(crate) const CACHE_LINE: usize = 64;
/// The bytes in the first two levels of a core's data cache, at the least.
pub(crate) const L1_CACHE: usize = 32 << 10;
pub const L2_CACHE: usize = 256 << 10;
/// The bytes in a page of memory, and in a huge page.
pub(super) const PAGE: usize = 4 << 10;
pub const HUGE_PAGE: usize = 2 << 20;

/// An estimate of work not yet begun, which [`Cost::admit`] compares with the budget. It is in
/// floats, because a refused size may be astronomical.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// The peak of memory beyond what is held already.
    pub bytes: f64,
    pub seconds: f64,
}

impl Cost {
    /// Work whose time does not matter.
    pub fn memory(bytes: f64) -> Self {
        Self {
            bytes,
            seconds: 0.0,
        }
    }

    /// Work whose memory does not matter.
    pub fn time(seconds: f64) -> Self {
        Self {
            bytes: 0.0,
            seconds,
        }
    }

    /// This work `count` times in the same memory. `*` holds all copies at once.
    pub fn repeated(self, count: f64) -> Self {
        let seconds = self.seconds * count;
        Self { seconds, ..self }
    }

    /// This work, and the `next` in the memory that it has freed. `+` holds both at once.
    pub fn then(self, next: Self) -> Self {
        Self {
            bytes: self.bytes.max(next.bytes),
            seconds: self.seconds + next.seconds,
        }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            bytes: self.bytes + other.bytes,
            seconds: self.seconds + other.seconds,
        }
    }
}

impl Mul<f64> for Cost {
    type Output = Self;

    fn mul(self, count: f64) -> Self {
        Self {
            bytes: self.bytes * count,
            seconds: self.seconds * count,
        }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), Add::add)
    }
}
