//! Tells the budget's callback how far the work has come, and lets it cancel.
//!
//! Work is measured in the estimated seconds of [`Cost`](super::cost::Cost).

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::budget::{self, Budget, Progress};
use super::error::{Error, ErrorKind, Result};

#[derive(Clone, Copy)]
struct Meter {
    done: f64,
    total: f64,
}

thread_local! {
    static METER: Cell<Option<Meter>> = const { Cell::new(None) };
}

/// Runs `work`, which will [`advance`] by about `seconds` in all. Nested calls add to the
/// progress of the outermost.
pub fn track<T>(seconds: f64, work: impl FnOnce() -> T) -> T {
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
/// millisecond or so. On a helper thread it records nothing, and only checks for cancellation.
pub fn advance(seconds: f64) -> Result<()> {
    let Some(callback) = budget::current(|budget| budget.callback.clone()) else {
        return Ok(());
    };
    let meter = METER.get().map(|meter| Meter {
        done: meter.done + seconds,
        ..meter
    });
    METER.set(meter);
    let fraction = meter.map_or(0.0, |meter| {
        (meter.done / meter.total.max(f64::MIN_POSITIVE)).min(1.0)
    });
    if callback(Progress { fraction }).is_break() {
        return Err(Error::new(ErrorKind::Cancelled, "the work was cancelled"));
    }
    Ok(())
}

/// A chance to cancel work of unknown length.
pub fn checkpoint() -> Result<()> {
    advance(0.0)
}

/// A [`checkpoint`] at each part of a long product.
pub const POLL: &dyn Fn(f64) -> Result<()> = &|_| checkpoint();

/// Runs long arithmetic for a caller that cannot fail, and so cannot be cancelled.
pub fn unpolled<T>(work: impl FnOnce(&dyn Fn(f64) -> Result<()>) -> Result<T>) -> T {
    work(&|_| Ok(())).expect("no memory holds factors too long for the NTT")
}

/// Reports progress from a loop whose rounds are too short to report one by one.
pub struct Ticker {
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

/// Carries a cancellation to the helper threads of one pass. The callback itself runs only on the
/// calling thread.
#[derive(Default)]
pub(super) struct Cancellation(Arc<Flags>);

#[derive(Default)]
struct Flags {
    /// A helper's task checks for cancellation.
    wanted: AtomicBool,
    /// The callback has cancelled.
    cancelled: AtomicBool,
    /// A task has got the error, and will return it.
    delivered: AtomicBool,
}

impl Cancellation {
    /// The current budget, for the tasks of the calling thread and for those of the helpers.
    pub fn budgets(&self) -> [Budget; 2] {
        let budget = Budget::current();
        let Some(callback) = budget.callback.clone() else {
            return [budget.clone(), budget];
        };
        let (flags, same) = (Arc::clone(&self.0), Arc::clone(&self.0));
        let own = budget.clone().with_progress(move |progress| {
            if flags.deliver().is_continue() && callback(progress).is_break() {
                flags.cancelled.store(true, Ordering::Relaxed);
            }
            flags.deliver()
        });
        let helper = budget.with_progress(move |_| {
            same.wanted.store(true, Ordering::Relaxed);
            same.deliver()
        });
        [own, helper]
    }

    /// Asks the callback on behalf of the helpers, while the calling thread has no task.
    pub fn poll(&self) {
        let Flags {
            wanted, cancelled, ..
        } = &*self.0;
        if wanted.load(Ordering::Relaxed)
            && !cancelled.load(Ordering::Relaxed)
            && checkpoint().is_err()
        {
            cancelled.store(true, Ordering::Relaxed);
        }
    }

    /// Ends the pass. A cancellation that came too late for its tasks ends the work after it.
    pub fn finish(self) {
        if self.0.cancelled.load(Ordering::Relaxed) && !self.0.delivered.load(Ordering::Relaxed) {
            budget::cancel();
        }
    }
}

impl Flags {
    fn deliver(&self) -> ControlFlow<()> {
        if !self.cancelled.load(Ordering::Relaxed) {
            return ControlFlow::Continue(());
        }
        self.delivered.store(true, Ordering::Relaxed);
        ControlFlow::Break(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn nested_work_adds_to_one_fraction_that_stops_at_one() {
        let (sender, fractions) = mpsc::channel();
        let budget = Budget::new().with_progress(move |progress| {
            sender.send(progress.fraction).unwrap();
            ControlFlow::Continue(())
        });
        budget.run(|| {
            track(4.0, || {
                advance(1.0).unwrap();
                track(1.0, || advance(1.0)).unwrap();
                Ticker::new(9.0).tick().unwrap();
            });
            checkpoint().unwrap();
        });
        assert_eq!(Vec::from_iter(fractions.try_iter()), [0.25, 0.5, 1.0, 0.0]);
    }
}
