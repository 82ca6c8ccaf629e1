//! The period of a table of values, proven by a window that repeats.
//!
//! The last window is searched for backwards, in linear time (Knuth, Morris and Pratt 1977).

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::sequence::Period;

/// How the values repeat: from the distance `preperiod` on, with the `period`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cycle {
    preperiod: usize,
    period: usize,
}

impl Cycle {
    pub(super) fn to_period(self) -> Period {
        Period::new(self.preperiod as u64, self.period.into())
    }

    /// The cycle of a sequence in which any `window` values in a row fix the next, if `values`
    /// holds preperiod + period + `window` of it.
    ///
    /// A window that comes back brings back all that followed it. So the last window has an earlier
    /// copy exactly if it lies in the second period or later, and the nearest is one least period
    /// away.
    pub(super) fn find(values: &[u32], window: usize) -> Option<Self> {
        let backwards = |i: usize| values[values.len() - 1 - i];
        // `borders[i]` is the length of the longest proper prefix of the reversed window that ends
        // at i.
        let mut borders = vec![0u32];
        let mut matched = 0;
        let end = (1..values.len()).find(|&i| {
            while matched > 0 && backwards(i) != backwards(matched) {
                matched = borders[matched - 1] as usize;
            }
            matched += usize::from(backwards(i) == backwards(matched));
            if i < window {
                borders.push(matched as u32);
            }
            matched == window
        })?;
        let period = end + 1 - window;
        let last_break = (0..values.len() - period).rfind(|&i| values[i] != values[i + period]);
        let preperiod = last_break.map_or(0, |i| i + 1);
        Some(Self { preperiod, period })
    }

    /// The least distance that has the same value as `distance`, and the same `depth` values below.
    pub(super) fn fold(self, distance: &BigUint, depth: usize) -> usize {
        let floor = self.preperiod + depth;
        match distance.to_usize() {
            Some(near) if near < floor => near,
            Some(near) => floor + (near - floor) % self.period,
            None => floor + ((distance - floor) % self.period).to_usize().unwrap_or(0),
        }
    }
}
