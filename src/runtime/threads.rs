//! Shares tasks among the caller and a pool that is started on first need.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::{budget, machine, memory};

/// More threads than this only cost memory.
const MAX_THREADS: usize = 256;
/// Tasks keep their data on the heap, and small stacks leave room under `ulimit -v`.
const STACK_BYTES: usize = 1 << 20;
/// Under `ulimit -v`, stacks take at most one part in this many.
const STACK_SHARE: u64 = 64;
/// The caller spins this often for the last tasks before it sleeps: waking costs more than most
/// of them take.
const SPINS: usize = 4_000;

/// Shorter work is done before its passes are shared out.
const WAKE_SECONDS: f64 = 150e-6;
/// With less work in all, one thread is done first: starting a second measured 0.7 ms.
const START_SECONDS: f64 = 2e-3;
/// The items for each thread in one round of [`in_order`].
const ROUND_ITEMS: usize = 4;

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
    .min(most())
}

/// The most threads that the address space has room for.
fn most() -> usize {
    static MOST: OnceLock<usize> = OnceLock::new();
    *MOST.get_or_init(|| match machine::address_limit() {
        None => MAX_THREADS,
        Some(limit) => {
            memory::share_one_arena();
            (limit / STACK_BYTES as u64 / STACK_SHARE + 1).min(MAX_THREADS as u64) as usize
        }
    })
}

/// The threads that work of about `seconds` is worth. The pool is started only once the process
/// has done so much such work that the start is a small part of it.
pub(crate) fn worth(seconds: f64) -> usize {
    static MICROSECONDS: AtomicUsize = AtomicUsize::new(0);
    if seconds < WAKE_SECONDS {
        return 1;
    }
    let total = MICROSECONDS
        .load(Ordering::Relaxed)
        .saturating_add((seconds * 1e6) as usize);
    MICROSECONDS.store(total, Ordering::Relaxed);
    let forced = budget::current(|budget| budget.threads) > 0;
    if forced || total as f64 >= START_SECONDS * 1e6 {
        count()
    } else {
        1
    }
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
    for_each_with(std::iter::repeat_n((), threads), tasks, |(), task| {
        work(task)
    });
}

/// Like [`for_each`], on at most one thread for each of `states`, which is that thread's own.
pub(crate) fn for_each_with<S, I>(states: S, tasks: I, work: impl Fn(&mut S::Item, I::Item) + Sync)
where
    S: ExactSizeIterator + Send,
    I: Iterator + Send,
{
    let threads = states.len();
    let (states, tasks) = (Mutex::new(states), Mutex::new(tasks));
    together(threads, &|| {
        let Some(mut state) = next(&states) else {
            return;
        };
        while let Some(task) = next(&tasks) {
            work(&mut state, task);
        }
    });
}

/// Maps `items` in order, on all threads.
pub(crate) fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let mut results: Vec<Option<U>> = items.iter().map(|_| None).collect();
    for_each(items.iter().zip(&mut results), |(item, result)| {
        *result = Some(work(item))
    });
    results.into_iter().flatten().collect()
}

/// Lets the caller and up to `helpers` threads `make` a buffer from each item, and hands the
/// buffers to `consume` in order, on the caller's thread. Only a few buffers exist at a time.
pub(crate) fn in_order<T: Sync, B: Default + Send, E>(
    helpers: usize,
    items: &[T],
    make: impl Fn(&T, &mut B) + Sync,
    mut consume: impl FnMut(&B) -> Result<(), E>,
) -> Result<(), E> {
    let Some(pool) = (helpers > 0).then(pool).flatten() else {
        let mut buffer = B::default();
        return items.iter().try_for_each(|item| {
            make(item, &mut buffer);
            consume(&buffer)
        });
    };
    // While one round is consumed the next is made, and the caller joins in when it is free.
    let round = ROUND_ITEMS * (helpers + 1).min(8);
    let buffers = || {
        std::iter::repeat_with(B::default)
            .take(round)
            .collect::<Vec<_>>()
    };
    let (mut ready, mut coming, mut made) = (buffers(), buffers(), 0);
    for items in items.chunks(round).chain([&items[..0]]) {
        let tasks = Mutex::new(items.iter().zip(&mut coming));
        let work =
            || std::iter::from_fn(|| next(&tasks)).for_each(|(item, buffer)| make(item, buffer));
        beside(&pool, helpers, &work, || {
            ready[..made].iter().try_for_each(&mut consume)
        })?;
        std::mem::swap(&mut ready, &mut coming);
        made = items.len();
    }
    Ok(())
}

fn next<I: Iterator>(queue: &Mutex<I>) -> Option<I::Item> {
    queue.lock().unwrap_or_else(PoisonError::into_inner).next()
}

/// Runs `job` once on each of up to `threads` threads, the caller's among them.
pub(crate) fn together(threads: usize, job: &(dyn Fn() + Sync)) {
    match (threads > 1).then(pool).flatten() {
        Some(pool) => beside(&pool, threads - 1, job, || ()),
        None => job(),
    }
}

/// Starts `job` on up to `helpers` threads, runs `first`, and then runs `job` here as well.
fn beside<T>(
    pool: &ThreadPool,
    helpers: usize,
    job: &(dyn Fn() + Sync),
    first: impl FnOnce() -> T,
) -> T {
    struct Leave(bool);
    impl Drop for Leave {
        fn drop(&mut self) {
            IN_TASK.set(self.0);
        }
    }
    let helpers = pool.current_num_threads().min(helpers);
    let running = AtomicUsize::new(helpers + 1);
    let run = || {
        let _leave = Leave(IN_TASK.replace(true));
        job();
        running.fetch_sub(1, Ordering::Relaxed);
    };
    pool.in_place_scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| run()));
        let result = first();
        run();
        for _ in (0..SPINS).take_while(|_| running.load(Ordering::Relaxed) > 0) {
            std::hint::spin_loop();
        }
        result
    })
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
