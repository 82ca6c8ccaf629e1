//! The price of work, and every constant that describes the machine.
//!
//! An algorithm counts its own operations, beside its code, and multiplies by a constant from here.
//! All are seconds on one core of about 3 GHz with four lanes. No clock is read, so a question
//! takes the same route, and gets the same refusal, on every machine.

use std::iter::Sum;
use std::ops::{Add, Mul};

/// One operation on machine words, such as a product of limbs, with its loads and stores.
pub(crate) const WORD_OP: f64 = 1e-9;
/// One multiply-add in one lane of a vector, in a loop that stays in the registers.
pub(crate) const LANE_OP: f64 = 0.07e-9;
/// One point in one layer of a number-theoretic transform.
pub(crate) const TRANSFORM_POINT: f64 = 0.28e-9;
/// The bookkeeping of one operation on integers that live on the heap.
pub(crate) const HEAP_OP: f64 = 25e-9;
/// The setup of one convolution.
pub(crate) const KERNEL_CALL: f64 = 2e-6;

/// An estimate of work not yet begun, which [`Cost::admit`] holds against the budget. It is in
/// floats, because a refused size may be astronomical.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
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
