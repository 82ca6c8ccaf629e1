//! Shares tasks among the caller and a pool that is started on first need.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::budget;

/// More threads than this only cost memory.
const MAX_THREADS: usize = 256;
/// Tasks keep their data on the heap, and small stacks leave room under `ulimit -v`.
const STACK_BYTES: usize = 1 << 20;
/// The caller spins this often for the last tasks before it sleeps: waking costs more than most
/// of them take.
const SPINS: usize = 20_000;

thread_local! {
    static IN_TASK: Cell<bool> = const { Cell::new(false) };
}

/// The number of threads that work started here may use.
pub(crate) fn count() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    if IN_TASK.get() {
        return 1;
    }
    match budget::current(|budget| budget.threads) {
        0 => *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from)),
        asked => asked,
    }
    .min(MAX_THREADS)
}

/// Runs `work` on each task, on all threads. A task sees no budget, and starts no threads.
pub(crate) fn for_each<I>(tasks: I, work: impl Fn(I::Item) + Sync)
where
    I: Iterator + Send,
{
    let threads = match tasks.size_hint().1 {
        Some(0 | 1) => 1,
        most => count().min(most.unwrap_or(usize::MAX)),
    };
    let tasks = Mutex::new(tasks);
    let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
    together(threads, &|| std::iter::from_fn(next).for_each(&work));
}

/// Maps `items` in order, on all threads.
pub(crate) fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let mut results: Vec<Option<U>> = items.iter().map(|_| None).collect();
    for_each(items.iter().zip(&mut results), |(item, result)| {
        *result = Some(work(item))
    });
    results.into_iter().flatten().collect()
}

/// Runs `job` once on each of up to `threads` threads, the caller's among them.
pub(crate) fn together(threads: usize, job: &(dyn Fn() + Sync)) {
    struct Leave(bool);
    impl Drop for Leave {
        fn drop(&mut self) {
            IN_TASK.set(self.0);
        }
    }
    let Some(pool) = (threads > 1).then(pool).flatten() else {
        return job();
    };
    let helpers = pool.current_num_threads().min(threads - 1);
    let running = AtomicUsize::new(helpers + 1);
    let run = || {
        let _leave = Leave(IN_TASK.replace(true));
        job();
        running.fetch_sub(1, Ordering::Relaxed);
    };
    pool.in_place_scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| run()));
        run();
        for _ in (0..SPINS).take_while(|_| running.load(Ordering::Relaxed) > 0) {
            std::hint::spin_loop();
        }
    });
}

/// A pool of as many helpers as the budget asks for and the system grants, if it grants any.
fn pool() -> Option<Arc<ThreadPool>> {
    static POOL: Mutex<(usize, Option<Arc<ThreadPool>>)> = Mutex::new((0, None));
    let wanted = count() - 1;
    let mut guard = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let (tried, pool) = &mut *guard;
    if wanted > *tried {
        *tried = wanted;
        let start = |size| {
            ThreadPoolBuilder::new()
                .num_threads(size)
                .stack_size(STACK_BYTES)
                .build()
        };
        let sizes = std::iter::successors(Some(wanted), |&size| (size > 1).then_some(size / 2));
        *pool = sizes
            .map(start)
            .find_map(Result::ok)
            .map(Arc::new)
            .or(pool.take());
    }
    pool.clone()
}
