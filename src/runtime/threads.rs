//! How many threads a job gets, and how its tasks are shared among them.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::pool::{Pool, STACK_BYTES};
use super::{budget, cores, machine};

/// More threads than this only cost memory.
const MAX_THREADS: usize = 256;
/// Under `ulimit -v`, stacks take at most one part in this many.
const STACK_SHARE: u64 = 64;

/// Shorter work is done before its passes are shared out.
const SHARE_SECONDS: f64 = 40e-6;
/// So much work in all repays a second thread, whose start and end measured 0.2 ms.
const PAIR_SECONDS: f64 = 0.7e-3;
/// So much repays all of them, and the reading of the cgroup's quota.
const ALL_SECONDS: f64 = 4e-3;
/// The items for each thread in one round of [`in_order`].
const ROUND_ITEMS: usize = 4;

thread_local! {
    static IN_TASK: Cell<bool> = const { Cell::new(false) };
}

/// The number of threads that work started here may use.
pub(crate) fn count() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    allowed(|| *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from)))
}

/// The threads that the budget names, or else the `default`.
fn allowed(default: impl FnOnce() -> usize) -> usize {
    if IN_TASK.get() {
        return 1;
    }
    match budget::current(|budget| budget.threads) {
        0 => default(),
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
            (limit / STACK_BYTES as u64 / STACK_SHARE + 1).min(MAX_THREADS as u64) as usize
        }
    })
}

/// The threads that work of about `seconds` is worth. They are started only once the process has
/// so much such work that their start is a small part of it.
pub(crate) fn worth(seconds: f64) -> usize {
    static MICROSECONDS: AtomicUsize = AtomicUsize::new(0);
    if seconds < SHARE_SECONDS {
        return 1;
    }
    let total = MICROSECONDS
        .load(Ordering::Relaxed)
        .saturating_add((seconds * 1e6) as usize);
    MICROSECONDS.store(total, Ordering::Relaxed);
    match total as f64 / 1e6 {
        ALL_SECONDS.. => count(),
        PAIR_SECONDS.. => allowed(|| cores::permitted().min(2)),
        _ => allowed(|| 1),
    }
}

/// Tells of `seconds` of work whose first steps are short, so that the helpers start meanwhile.
pub(crate) fn expect(seconds: f64) {
    if seconds >= PAIR_SECONDS {
        let helpers = worth(seconds) - 1;
        pool(helpers).inspect(|pool| _ = pool.rouse(helpers));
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
    let Some(pool) = pool(helpers) else {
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
        pool.beside(helpers, &|| as_task(&work), || {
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
fn together(threads: usize, job: &(dyn Fn() + Sync)) {
    match pool(threads.saturating_sub(1)) {
        Some(pool) => pool.beside(threads - 1, &|| as_task(job), || ()),
        None => job(),
    }
}

fn as_task(job: &dyn Fn()) {
    struct Leave(bool);
    impl Drop for Leave {
        fn drop(&mut self) {
            IN_TASK.set(self.0);
        }
    }
    let _leave = Leave(IN_TASK.replace(true));
    job();
}

/// The pool grows in two steps, to one helper and then to all, since growing starts it anew.
fn pool(helpers: usize) -> Option<Arc<Pool>> {
    match helpers {
        0 => None,
        1 => Pool::get(1),
        _ => Pool::get(count() - 1),
    }
}
