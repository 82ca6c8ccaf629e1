//! The helper threads, which start on first need and serve all callers in the process.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};

use super::cost::SPIN;

/// Tasks keep their data on the heap, and small stacks leave room under a ulimit.
pub(super) const STACK_BYTES: usize = 1 << 20;
/// A spinning thread polls this often before it offers its core to other threads.
const POLLS: usize = 32;
/// A caller that waits for its helpers wakes this often, to see whether the work is cancelled.
pub(super) const WAIT_INTERVAL: Duration = Duration::from_millis(10);

pub(super) struct Pool {
    threads: ThreadPool,
    /// The number of helpers that are spinning, or have been told to.
    awake: Arc<AtomicUsize>,
}

/// Whether this thread belongs to a rayon pool, ours or the caller's. It must not call
/// [`Pool::run`]: rayon would run that pool's other jobs on its stack while it waits.
pub(super) fn is_worker() -> bool {
    rayon_core::current_thread_index().is_some()
}

impl Pool {
    /// A pool of at least `wanted` helpers or as many as the system grants, if it grants any.
    pub fn get(wanted: usize) -> Option<Arc<Self>> {
        /// The largest size that was asked for, and the pool.
        static POOL: Mutex<(usize, Option<Arc<Pool>>)> = Mutex::new((0, None));
        static PROCESS: AtomicU32 = AtomicU32::new(0);
        let process = std::process::id();
        let mut guard = if PROCESS.load(Ordering::Relaxed) == process {
            POOL.lock().unwrap_or_else(PoisonError::into_inner)
        } else {
            // After `fork` the parent's threads are gone, and the locks that they held stay
            // locked. So this lock is not waited for, and the parent's pool is not shut down.
            let mut guard = POOL.try_lock().ok()?;
            if PROCESS.swap(process, Ordering::Relaxed) != process {
                std::mem::forget(std::mem::take(&mut *guard));
            }
            guard
        };
        let (tried, pool) = &mut *guard;
        if wanted > *tried {
            *tried = wanted;
            let mut sizes =
                std::iter::successors(Some(wanted), |&size| (size > 1).then_some(size / 2));
            *pool = sizes.find_map(Self::start).map(Arc::new).or(pool.take());
        }
        pool.clone()
    }

    fn start(size: usize) -> Option<Self> {
        let builder = ThreadPoolBuilder::new().num_threads(size);
        Some(Self {
            threads: builder.stack_size(STACK_BYTES).build().ok()?,
            awake: Arc::default(),
        })
    }

    /// Has up to `helpers` threads spin for work, and returns their number.
    pub fn wake(&self, helpers: usize) -> usize {
        let helpers = helpers.min(self.threads.current_num_threads());
        for _ in self.awake.fetch_max(helpers, Ordering::Relaxed)..helpers {
            let awake = Arc::clone(&self.awake);
            self.threads.spawn(move || {
                while spin_until(SPIN, || rayon_core::yield_now() == Some(Yield::Executed)) {}
                awake.fetch_sub(1, Ordering::Relaxed);
            });
        }
        helpers
    }

    /// Runs `job` up to `helpers` times on the pool, and `here` on this thread. Then it calls
    /// `waiting` every [`WAIT_INTERVAL`] until all have ended. A panic in any of them reaches
    /// the caller.
    pub fn run(
        &self,
        helpers: usize,
        job: &(dyn Fn() + Sync),
        here: &mut dyn FnMut(),
        waiting: &dyn Fn(),
    ) {
        /// Counts a job as ended, even if it panics.
        struct Running<'a>(&'a AtomicUsize, &'a Thread);
        impl Drop for Running<'_> {
            fn drop(&mut self) {
                if self.0.fetch_sub(1, Ordering::Relaxed) == 1 {
                    self.1.unpark();
                }
            }
        }
        let helpers = self.wake(helpers);
        let (running, caller) = (AtomicUsize::new(helpers), thread::current());
        let ended = || running.load(Ordering::Relaxed) == 0;
        self.threads.in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| {
                    let _running = Running(&running, &caller);
                    job();
                });
            }
            here();
            // If the caller slept, the next pass would wait for it to wake: 2% of a run of 0.1 s.
            spin_until(4 * SPIN, ended);
            while !ended() {
                waiting();
                thread::park_timeout(WAIT_INTERVAL);
            }
        });
    }
}

/// Whether `done` came true within `limit`.
fn spin_until(limit: Duration, done: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while start.elapsed() < limit {
        for _ in 0..POLLS {
            if done() {
                return true;
            }
            std::hint::spin_loop();
        }
        thread::yield_now();
    }
    false
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::Barrier;
    use std::sync::atomic::AtomicBool;

    use super::*;

    #[test]
    fn helpers_run_at_the_same_time_as_the_caller() {
        let (pool, all) = (Pool::start(2).unwrap(), Barrier::new(3));
        let on_helpers = AtomicUsize::new(0);
        let job = || {
            all.wait();
            on_helpers.fetch_add(is_worker().into(), Ordering::Relaxed);
        };
        for _ in 0..3 {
            pool.run(5, &job, &mut || job(), &|| ());
        }
        assert_eq!(on_helpers.into_inner(), 6);
    }

    #[test]
    fn a_panic_on_a_helper_reaches_the_caller_and_spares_the_pool() {
        let (pool, ran) = (Pool::start(1).unwrap(), AtomicBool::new(false));
        let run = |job: &(dyn Fn() + Sync)| pool.run(1, job, &mut || (), &|| ());
        let panic = catch_unwind(AssertUnwindSafe(|| run(&|| panic!("on a helper"))));
        assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"on a helper"));
        run(&|| ran.store(true, Ordering::Relaxed));
        assert!(ran.into_inner());
    }
}
