//! Deep recursion, on a thread of its own: the caller's may have a small stack.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::pool::WAIT_INTERVAL;
use super::progress::Cancellation;
use super::threads;

/// Only the pages that are used take memory.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` under the caller's budget, while the caller waits and can cancel. If the system
/// grants no thread, `work` is not run.
pub fn on_large_stack(work: &mut (dyn FnMut() + Send)) {
    let (cancellation, caller) = (Cancellation::default(), thread::current());
    let [_, budget] = cancellation.budgets();
    let (budget, has_ended) = (
        budget.with_threads(threads::count()),
        AtomicBool::new(false),
    );
    let job = || {
        budget.run(work);
        has_ended.store(true, Ordering::Relaxed);
        caller.unpark();
    };
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let helper = builder.spawn_scoped(scope, job);
        // A helper that panics only finishes.
        let is_running = || helper.as_ref().is_ok_and(|helper| !helper.is_finished());
        while !has_ended.load(Ordering::Relaxed) && is_running() {
            thread::park_timeout(WAIT_INTERVAL);
            cancellation.poll();
        }
    });
    cancellation.finish();
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::runtime::budget::Budget;
    use crate::runtime::cost::Cost;
    use crate::runtime::error::ErrorKind;
    use crate::runtime::progress::checkpoint;

    #[test]
    fn the_work_keeps_the_callers_limits_and_is_cancelled_from_its_thread() {
        let (caller, mut seen) = (thread::current().id(), None);
        let budget = Budget::new().with_max_memory(1000).with_progress(move |_| {
            assert_eq!(thread::current().id(), caller);
            ControlFlow::Break(())
        });
        budget.run(|| {
            on_large_stack(&mut || {
                let end = std::iter::repeat_with(checkpoint).find_map(Result::err);
                seen = end.map(|error| (Cost::memory(2000.0).fits(), error.kind()));
            })
        });
        assert_eq!(seen, Some((false, ErrorKind::Cancelled)));
    }
}
