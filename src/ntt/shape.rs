//! How a transform is laid out as a table, so that each pass over it stays in the cache.
//!
//! Coefficient i stands in row i / `columns`. The columns are transformed first, a *tile* of
//! neighbours at a time, and then the rows, a *group* of them at a time. Either way the lanes of a
//! vector are independent transforms, so no butterfly ever crosses lanes. A *strip* is the
//! run of tiles that one task takes. Sources: Bailey (1990); with truncation, Harvey (2009).

use std::ops::RangeInclusive;

use crate::runtime::cost::{L2_CACHE, TRANSFORM_POINT};
use crate::runtime::threads;
use crate::simd::backend::Backend;
use crate::simd::vector::{Job, MAX_LANES, Vector};

/// A large table is at most this many times as long as its coefficients.
pub(crate) const PADDING: f64 = 1.07;

// The constants below were measured on products of 3·10⁴ to 10⁷ limbs, where the time hardly
// changes between neighbouring values.

/// A table has up to 2⁷ rows: enough to make truncation fine, and few enough for wide tiles.
const LOG_ROWS: u32 = 7;
/// Up to this length it has half as many, since short rows are mostly overhead.
const SHORT_LOG_LEN: u32 = 14;
/// Past 2¹⁵ columns, a group of rows would leave the cache, so the rows grow instead.
const MAX_LOG_COLUMNS: u32 = 15;
/// At these lengths, eight lanes take rows of half the length. A group then fits the cache as it
/// does at four, and there are as many to share out. That measured 4% to 7% faster.
const HALVED_LOG_LENS: RangeInclusive<u32> = 18..=25;
/// A row must hold four iterations of the pointwise loop, and a square of lanes.
const MIN_LOG_COLUMNS: u32 = 4;
const TILE_BYTES: usize = L2_CACHE / 4;
/// A tile reads at least four cache lines of each row.
const MIN_TILE_COLUMNS: usize = 32;
/// Vectors left between groups, so that they do not all fall into the same sets of the cache.
const GAP: usize = 8;
/// Up to this length, a prime is one task. See [`Shape::unsplit_primes`].
const UNSPLIT_LOG_LEN: u32 = 15;
const STRIPS_PER_THREAD: usize = 4;

/// The estimated time for `transforms` transforms of `len` points, each modulo one prime.
pub(crate) fn seconds(len: f64, transforms: f64) -> f64 {
    transforms * len * libm::log2(len.max(256.0)) * TRANSFORM_POINT
}

/// Starts the threads for `seconds` of transforms ahead of them.
pub(crate) fn expect(backend: Backend, seconds: f64) {
    struct Expect(f64);
    impl Job for Expect {
        type Output = ();

        fn run<V: Vector>(self) {
            threads::wake_for(on_lanes::<V>(self.0));
        }
    }
    backend.run(Expect(seconds));
}

/// Estimates are for four lanes. With eight, a second thread measured no gain below twice the work.
fn on_lanes<V: Vector>(seconds: f64) -> f64 {
    seconds * 4.0 / V::LANES as f64
}

/// An upper bound on the scratch that the threads need beside the tables, for `len` coefficients.
pub(crate) fn tile_bytes(len: f64) -> f64 {
    let whole = 2.0 * len * size_of::<f64>() as f64;
    let tile =
        (whole * MIN_TILE_COLUMNS as f64 / f64::from(1 << MAX_LOG_COLUMNS)).max(TILE_BYTES as f64);
    let threads = if len > f64::from(1 << SHORT_LOG_LEN) {
        threads::count()
    } else {
        2
    };
    // A thread holds a tile for each prime, or a vector for each column.
    let columns = (len / f64::from(1 << (LOG_ROWS - 1))).min(f64::from(1 << MAX_LOG_COLUMNS));
    (4.0 * tile.min(whole)).max(columns * (MAX_LANES * size_of::<f64>()) as f64) * threads as f64
}

/// Whether the operands' tables may exist for all primes at once, for `len` coefficients.
pub(crate) fn primes_at_once(len: f64) -> bool {
    len <= f64::from(1 << UNSPLIT_LOG_LEN)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    /// A power of two.
    pub columns: usize,
    /// A multiple of the lanes.
    pub rows: usize,
    /// The number of groups of rows.
    pub groups: usize,
    /// The vectors from one group to the next.
    pub stride: usize,
    /// The vectors in one row of a tile.
    pub width: usize,
    pub threads: usize,
}

impl Shape {
    /// The table for `len` coefficients. The number of `transforms` decides the number of threads.
    pub fn new<V: Vector>(len: usize, transforms: usize) -> Self {
        let log_len = len.next_power_of_two().ilog2();
        let log_rows = LOG_ROWS - u32::from(log_len <= SHORT_LOG_LEN);
        let log_columns = log_len
            .saturating_sub(log_rows)
            .clamp(MIN_LOG_COLUMNS, MAX_LOG_COLUMNS);
        let halved = V::LANES == MAX_LANES && HALVED_LOG_LENS.contains(&log_len);
        let columns = 1 << (log_columns - u32::from(halved));
        let groups = len.div_ceil(columns * V::LANES).max(1);
        let rows = groups * V::LANES;
        let work = on_lanes::<V>(seconds(len as f64, transforms as f64));
        let threads = threads::threads_for(work).min(groups);
        let tile = TILE_BYTES / size_of::<f64>() / rows.next_power_of_two();
        let tile_columns = tile
            .max(MIN_TILE_COLUMNS)
            .min(columns / threads.next_power_of_two())
            .max(V::LANES);
        Self {
            columns,
            rows,
            groups,
            stride: columns + GAP,
            width: tile_columns / V::LANES,
            threads,
        }
    }

    /// log₂ of the length before truncation.
    pub fn log_len(&self) -> u32 {
        (self.rows.next_power_of_two() * self.columns).ilog2()
    }

    /// The number of roots that the butterflies read.
    pub fn twiddles(&self) -> usize {
        self.rows.next_power_of_two().max(self.columns) / 2
    }

    /// The vectors in one transform.
    pub fn table_len(&self) -> usize {
        self.groups * self.stride
    }

    /// The vectors in one tile, with room for the rows that truncation drops.
    pub fn tile_len(&self) -> usize {
        self.rows.next_power_of_two() * self.width
    }

    /// How many of the `primes` are each transformed by a single thread. Moving a short table from
    /// one core to another takes about as long as transforming it.
    pub fn unsplit_primes(&self, primes: usize) -> usize {
        if self.threads == 1 || self.log_len() > UNSPLIT_LOG_LEN {
            return 0;
        }
        primes - primes % self.threads
    }

    /// The columns in one tile.
    pub fn tile_columns(&self) -> usize {
        self.width * (self.rows / self.groups)
    }

    /// The columns in one task of a pass over columns: a few tasks for each thread.
    pub fn strip_columns(&self) -> usize {
        let strips = if self.threads == 1 {
            1
        } else {
            (STRIPS_PER_THREAD * self.threads).next_power_of_two()
        };
        (self.columns / strips).max(self.tile_columns())
    }
}
