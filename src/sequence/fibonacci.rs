//! Closed forms in Fibonacci numbers, which [`Method::ClosedForm`](super::Method) evaluates.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Recurrence;
use crate::runtime::error::Result;

/// The sequence (F(n + `shift`) + `periodic`\[n mod 3\]) / `divisor`, by position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FibonacciForm {
    pub shift: u32,
    pub periodic: [i64; 3],
    pub divisor: u32,
}

impl FibonacciForm {
    /// The sequence F(n + `shift`).
    pub(super) fn fibonacci(&self) -> Result<Recurrence> {
        Recurrence::new([1, 1], pair_at(self.shift))
    }

    pub(super) fn periodic_at(&self, position: &BigUint) -> i64 {
        self.periodic[(position % 3u8).to_usize().unwrap_or_default()]
    }

    /// The form of the sums of the first n terms, if a period adds up to nothing. The sums of F
    /// telescope, since F(k) = F(k + 2) − F(k + 1).
    pub(super) fn summed(self) -> Option<Self> {
        let ([a, b, c], [_, start]) = (self.periodic, pair_at(self.shift));
        let periodic = [0, a, a + b].map(|sum| sum - start);
        (a + b + c == 0).then_some(Self {
            shift: self.shift + 1,
            periodic,
            ..self
        })
    }
}

/// F(k) and F(k + 1).
fn pair_at(k: u32) -> [i64; 2] {
    (0..k).fold([0, 1], |[a, b], _| [b, a + b])
}
