//! How a transform is laid out as a table, so that each pass over it stays in the cache.
//!
//! Coefficient i stands in row i / `columns`. The columns are transformed first, a *tile* of
//! neighbours at a time, and then the rows. A *strip* is the run of tiles that one task takes.
//! Sources: Bailey (1990); with truncation, Harvey (2009).

use std::ops::Range;

use crate::runtime::cost::{L2_CACHE, TRANSFORM_POINT};
use crate::runtime::threads;
use crate::simd::backend::{Backend, rounding};
use crate::simd::vector::{MAX_LANES, Vector};

/// A large table is at most this many times as long as its coefficients.
pub const PADDING: f64 = 1.04;

// The constants below were measured on products of 10² to 10⁷ limbs, where the time hardly
// changes between neighbouring values.

/// Up to these lengths a table has 2³ and 2⁵ rows before truncation, and beyond them 2⁶; or twice
/// as many. More rows make the truncation finer, but each has its roots to prepare.
const SHORT_LOG_LEN: u32 = 14;
const MEDIUM_LOG_LEN: u32 = 18;
/// A row holds a square of lanes.
const MIN_COLUMNS: usize = MAX_LANES * MAX_LANES;
/// A longer row of two operands would leave the cache, so the rows grow in number instead.
const MAX_COLUMNS: usize = 1 << 14;
/// Beyond this length a tile of so many rows would leave the cache too, which costs more. Rows of
/// four times [`MAX_COLUMNS`] then measured 8% faster.
pub const LONG_LOG_LEN: u32 = 23;
const TILE_BYTES: usize = L2_CACHE / 2;
/// A narrower tile is mostly the overhead of its loops.
const MIN_TILE_COLUMNS: usize = 128;
/// Rows have gaps between them, so that a tile does not fall into a few sets of the cache. A row is
/// at least this many times as long as its gap.
const GAP_SHARE: usize = 128;
/// Up to this length, a prime is one task. See [`Shape::unsplit_primes`].
const UNSPLIT_LOG_LEN: u32 = 15;
const STRIPS_PER_THREAD: usize = 8;
/// A thread gets several strips only if they are this wide. Two threads on narrower ones measured
/// up to a fifth slower.
const WIDE_STRIP_COLUMNS: usize = 1 << 10;

/// The estimated time for `transforms` transforms of `len` points, each modulo one prime.
pub fn seconds(len: f64, transforms: f64) -> f64 {
    transforms * len * libm::log2(len.max(256.0)) * TRANSFORM_POINT
}

/// Starts the threads for `seconds` of transforms ahead of them.
pub fn expect(backend: Backend, seconds: f64) {
    threads::wake_for(on_lanes(backend.lanes(), seconds));
}

/// Estimates are for four lanes. With eight, a second thread measured no gain below twice the work.
fn on_lanes(lanes: usize, seconds: f64) -> f64 {
    seconds * 4.0 / lanes as f64
}

/// An upper bound on the scratch that the threads need beside the tables, for `len` coefficients.
pub fn tile_bytes(len: f64) -> f64 {
    let threads = if len > f64::from(1 << SHORT_LOG_LEN) {
        threads::count()
    } else {
        2
    };
    // A thread holds the rows that truncation drops from a tile, or the roots of a row.
    let dropped = len / (MAX_COLUMNS / MIN_TILE_COLUMNS) as f64;
    let roots = (8.0 * len).min((2 * MAX_COLUMNS) as f64);
    (dropped + roots) * (size_of::<f64>() * threads) as f64
}

/// Whether the operands' tables may exist for all primes at once, for `len` coefficients.
pub fn primes_at_once(len: f64) -> bool {
    len <= f64::from(1 << UNSPLIT_LOG_LEN)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    /// A power of two.
    pub columns: usize,
    pub rows: usize,
    /// The vectors in one row.
    pub vectors: usize,
    /// The vectors from one row to the next.
    pub stride: usize,
    /// The vectors in one row of a tile.
    pub width: usize,
    /// The number of strips, a power of two.
    pub strips: usize,
    pub threads: usize,
}

impl Shape {
    /// The table for `len` coefficients. The number of `transforms` decides the number of threads.
    pub fn new<V: Vector>(len: usize, transforms: usize) -> Self {
        let log_len = len.next_power_of_two().ilog2();
        let log_rows = match log_len {
            ..=SHORT_LOG_LEN => 3,
            _ => 5 + u32::from(log_len > MEDIUM_LOG_LEN),
        };
        // A power of four takes no radix-2 layer.
        let most = MAX_COLUMNS * if log_len > LONG_LOG_LEN { 4 } else { 1 };
        let columns = (1 << (log_len.saturating_sub(log_rows) / 2 * 2)).clamp(MIN_COLUMNS, most);
        let (rows, vectors) = (len.div_ceil(columns).max(1), columns / V::LANES);
        let work = on_lanes(V::LANES, seconds(len as f64, transforms as f64));
        let threads = threads::threads_for(work).min(rows);
        let strips = match threads {
            1 => 1,
            _ => (columns / WIDE_STRIP_COLUMNS)
                .clamp(threads, STRIPS_PER_THREAD * threads)
                .next_power_of_two()
                .min(columns / MIN_COLUMNS),
        };
        let tile = TILE_BYTES / size_of::<f64>() / rows.next_power_of_two();
        let width = tile.max(MIN_TILE_COLUMNS).min(columns / strips) / V::LANES;
        Self {
            columns,
            rows,
            vectors,
            stride: vectors + width.min(vectors / GAP_SHARE),
            width,
            strips,
            threads,
        }
    }

    /// The same table for one thread.
    pub fn alone(self) -> Self {
        Self {
            threads: 1,
            strips: 1,
            ..self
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
        self.rows * self.stride
    }

    /// The vectors in the rows of a tile that truncation drops.
    pub fn spare_len(&self) -> usize {
        (self.rows.next_power_of_two() - self.rows) * self.width
    }

    /// How many of the `primes` are each transformed by a single thread. Moving a short table from
    /// one core to another takes about as long as transforming it.
    pub fn unsplit_primes(&self, primes: usize) -> usize {
        if self.threads == 1 || self.log_len() > UNSPLIT_LOG_LEN {
            return 0;
        }
        primes - primes % self.threads
    }

    /// The vectors of each tile, counted from the start of its strip.
    pub fn tiles(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (width, end) = (self.width, self.vectors / self.strips);
        (0..end)
            .step_by(width)
            .map(move |start| start..start + width)
    }

    /// The tasks of a pass over rows. A long run prefetches well, and short ones at the end let the
    /// threads finish together.
    pub fn runs_of_rows(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (rows, shares, mut end) = (self.rows, 2 * self.threads - 1, 0);
        std::iter::from_fn(move || {
            let start = end;
            end += (rows - start).div_ceil(shares);
            (start < rows).then_some(start..end)
        })
    }

    /// Runs `work` on each task, with a part of `scratch` for each thread. All of the transform's
    /// floating-point arithmetic happens in here.
    pub fn share<V: Vector, I: Iterator + Send>(
        &self,
        scratch: &mut [V],
        tasks: I,
        work: impl Fn(&mut [V], I::Item) + Sync,
    ) {
        let shares = scratch.chunks_exact_mut(scratch.len() / self.threads);
        threads::for_each_with(shares, tasks, |scratch, task| {
            rounding::to_nearest(|| work(scratch, task))
        });
    }
}
