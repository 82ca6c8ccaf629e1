//! Tells the budget's callback how far the work has come, and lets it cancel.
//!
//! Work is measured in the estimated seconds of [`Cost`](super::cost::Cost).

use std::cell::Cell;

use super::budget::{self, Progress};
use super::error::{Error, ErrorKind, Result};

#[derive(Clone, Copy)]
struct Meter {
    done: f64,
    total: f64,
}

thread_local! {
    static METER: Cell<Option<Meter>> = const { Cell::new(None) };
}

/// Runs `work`, which will [`advance`] by about `seconds` in all. Inside other tracked work it is
/// a part of that.
pub(crate) fn track<T>(seconds: f64, work: impl FnOnce() -> T) -> T {
    struct Clear;
    impl Drop for Clear {
        fn drop(&mut self) {
            METER.set(None);
        }
    }
    if METER.get().is_some() {
        return work();
    }
    METER.set(Some(Meter {
        done: 0.0,
        total: seconds,
    }));
    let _clear = Clear;
    work()
}

/// Records finished work, and fails if the callback cancels. Long loops call this every
/// millisecond or so, on the thread that the user called.
pub(crate) fn advance(seconds: f64) -> Result<()> {
    let Some(callback) = budget::current(|budget| budget.callback.clone()) else {
        return Ok(());
    };
    let meter = METER.get().map(|meter| Meter {
        done: meter.done + seconds,
        ..meter
    });
    METER.set(meter);
    let fraction = meter.map_or(0.0, |meter| (meter.done / meter.total.max(1e-9)).min(1.0));
    if callback(Progress { fraction }).is_break() {
        return Err(Error::new(ErrorKind::Cancelled, "the work was cancelled"));
    }
    Ok(())
}

/// A chance to cancel work of unknown length.
pub(crate) fn checkpoint() -> Result<()> {
    advance(0.0)
}

/// Reports progress from a loop whose rounds are too short to report one by one.
pub(crate) struct Ticker {
    seconds_per_round: f64,
    unreported: f64,
}

impl Ticker {
    pub fn new(seconds_per_round: f64) -> Self {
        Self {
            seconds_per_round,
            unreported: 0.0,
        }
    }

    /// Records one round, and fails if the work is cancelled.
    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        const SECONDS_PER_REPORT: f64 = 1e-3;
        self.unreported += self.seconds_per_round;
        if self.unreported < SECONDS_PER_REPORT {
            return Ok(());
        }
        advance(std::mem::take(&mut self.unreported))
    }
}
