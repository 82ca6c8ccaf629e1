//! The helper threads: started on first need, and kept ready between the passes of one job.
//!
//! A pass may last only tens of microseconds. Waking a thread takes longer than that, and Linux
//! may wake it on the caller's own core, where it stays for milliseconds. So a helper that is
//! roused leaves that core, and then looks for work until none has come for a while.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};

use super::cores;

/// Tasks keep their data on the heap, and small stacks leave room under `ulimit -v`.
pub(super) const STACK_BYTES: usize = 1 << 20;
/// A helper sleeps after so long without work: about twice what it costs to bring it back.
const PATIENCE: Duration = Duration::from_micros(500);
/// Polls between two offers of the core to other threads.
const POLLS: usize = 32;
/// The caller waits so long for the last tasks before it sleeps, since the next pass would wait
/// for it to wake. That measured 2% of a run of 0.1 s.
const LAST_TASKS: Duration = Duration::from_millis(2);

pub(super) struct Pool {
    threads: ThreadPool,
    /// The helpers that are looking for work, or have been told to.
    awake: Arc<AtomicUsize>,
}

impl Pool {
    /// A pool of at least `wanted` helpers or as many as the system grants, if it grants any.
    pub fn get(wanted: usize) -> Option<Arc<Self>> {
        static POOL: Mutex<(usize, Option<Arc<Pool>>)> = Mutex::new((0, None));
        let mut guard = POOL.lock().unwrap_or_else(PoisonError::into_inner);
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

    /// Has up to `helpers` threads look for work, and returns their number.
    pub fn rouse(&self, helpers: usize) -> usize {
        let helpers = helpers.min(self.threads.current_num_threads());
        let asleep = helpers.saturating_sub(self.awake.fetch_max(helpers, Ordering::Relaxed));
        if asleep > 0 {
            let core = cores::current();
            for _ in 0..asleep {
                let awake = Arc::clone(&self.awake);
                self.threads.spawn(move || {
                    cores::leave(core);
                    look_for_work();
                    awake.fetch_sub(1, Ordering::Relaxed);
                });
            }
            // A helper that is queued on this core must run before it can leave.
            thread::yield_now();
        }
        helpers
    }

    /// Starts `job` on up to `helpers` threads, runs `first`, and then runs `job` here as well.
    pub fn beside<T>(
        &self,
        helpers: usize,
        job: &(dyn Fn() + Sync),
        first: impl FnOnce() -> T,
    ) -> T {
        let helpers = self.rouse(helpers);
        let running = AtomicUsize::new(helpers);
        self.threads.in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| {
                    job();
                    running.fetch_sub(1, Ordering::Relaxed);
                });
            }
            let result = first();
            job();
            wait_briefly(|| running.load(Ordering::Relaxed) == 0);
            result
        })
    }
}

fn wait_briefly(done: impl Fn() -> bool) {
    let start = Instant::now();
    let poll = |_| {
        std::hint::spin_loop();
        done()
    };
    while !(0..POLLS).any(poll) && start.elapsed() < LAST_TASKS {
        thread::yield_now();
    }
}

fn look_for_work() {
    let mut last_job = Instant::now();
    while last_job.elapsed() < PATIENCE {
        if (0..POLLS).any(|_| rayon_core::yield_now() == Some(Yield::Executed)) {
            last_job = Instant::now();
        } else {
            thread::yield_now();
        }
    }
}
