//! How many threads a job gets, and how its tasks are shared among them.
//!
//! A *pass* is one call that shares out tasks. The calling thread takes tasks too. On any thread,
//! a task runs under the caller's limits, can be cancelled, and starts no threads of its own.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::cache::kept;
use super::cost::{ALL_THREADS_FROM, SHARE_FROM, TWO_THREADS_FROM};
use super::pool::{self, Pool, STACK_BYTES};
use super::progress::Cancellation;
use super::{budget, machine};

/// More threads than this only cost memory.
const MAX_THREADS: usize = 256;
/// The items for each thread in one pass of [`in_order`].
const PASS_ITEMS: usize = 4;

/// The number of threads that work started here may use.
pub fn count() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    static MOST: OnceLock<usize> = OnceLock::new();
    let asked = budget::current(|budget| budget.threads);
    if asked == 1 || pool::is_worker() {
        return 1;
    }
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let most = || machine::max_helpers(STACK_BYTES).min(MAX_THREADS - 1) + 1;
    match asked {
        0 => *kept(&CORES, cores),
        _ => asked,
    }
    .min(*kept(&MOST, most))
}

/// The number of threads for work of about `seconds`. By default, they are started only once the
/// process has had so much such work that their start is a small part of it.
pub fn threads_for(seconds: f64) -> usize {
    static MICROSECONDS: AtomicUsize = AtomicUsize::new(0);
    if seconds < SHARE_FROM {
        return 1;
    }
    let total = MICROSECONDS
        .load(Ordering::Relaxed)
        .saturating_add((seconds * 1e6) as usize);
    MICROSECONDS.store(total, Ordering::Relaxed);
    match total as f64 / 1e6 {
        _ if budget::current(|budget| budget.threads) > 0 => count(),
        ALL_THREADS_FROM.. => count(),
        TWO_THREADS_FROM.. => count().min(2),
        _ => 1,
    }
}

/// Wakes the helpers for `seconds` of work, so that they start during its first, short steps.
pub(crate) fn wake_for(seconds: f64) {
    if seconds >= TWO_THREADS_FROM {
        let helpers = threads_for(seconds) - 1;
        pool(helpers).inspect(|pool| _ = pool.wake(helpers));
    }
}

/// Runs `work` on each task, on all threads.
pub fn for_each<I>(tasks: I, work: impl Fn(I::Item) + Sync)
where
    I: Iterator + Send,
{
    let threads = match tasks.size_hint().1 {
        Some(0 | 1) => 1,
        most => count().min(most.unwrap_or(usize::MAX)),
    };
    let tasks = Mutex::new(tasks);
    run(threads, &|| {
        while let Some(task) = next(&tasks) {
            work(task);
        }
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
    run(threads, &|| {
        let Some(mut state) = next(&states) else {
            return;
        };
        while let Some(task) = next(&tasks) {
            work(&mut state, task);
        }
    });
}

/// Maps `items` in order, on all threads.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    // This is compiled once for each type of result, and not for each closure.
    fn by_index<U: Send>(len: usize, work: &(dyn Fn(usize) -> U + Sync)) -> Vec<U> {
        let mut results: Vec<Option<U>> = (0..len).map(|_| None).collect();
        for_each(results.iter_mut().enumerate(), |(i, result)| {
            *result = Some(work(i))
        });
        results.into_iter().flatten().collect()
    }
    by_index(items.len(), &|i| work(&items[i]))
}

/// Lets the caller and up to `helpers` threads `make` a buffer from each item, and hands the
/// buffers to `consume` in order, on the caller's thread. Only a few buffers exist at a time.
pub fn in_order<T: Sync, B: Default + Send, E>(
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
    // Each pass consumes the buffers of the one before, while the helpers make the next.
    let len = PASS_ITEMS * (helpers + 1).min(8);
    let buffers = || (0..len).map(|_| B::default()).collect::<Vec<_>>();
    let (mut ready, mut coming, mut made) = (buffers(), buffers(), 0);
    for items in items.chunks(len).chain([&items[..0]]) {
        let (tasks, mut consumed) = (Mutex::new(items.iter().zip(&mut coming)), Ok(()));
        let job =
            || std::iter::from_fn(|| next(&tasks)).for_each(|(item, buffer)| make(item, buffer));
        pass(&pool, helpers, &job, &mut || {
            consumed = ready[..made].iter().try_for_each(&mut consume)
        });
        consumed?;
        std::mem::swap(&mut ready, &mut coming);
        made = items.len();
    }
    Ok(())
}

fn next<I: Iterator>(queue: &Mutex<I>) -> Option<I::Item> {
    queue.lock().unwrap_or_else(PoisonError::into_inner).next()
}

/// Runs `job` once on each of up to `threads` threads, the caller's among them.
fn run(threads: usize, job: &(dyn Fn() + Sync)) {
    match pool(threads.saturating_sub(1)) {
        Some(pool) => pass(&pool, threads - 1, job, &mut || ()),
        None => job(),
    }
}

/// Starts `job` on up to `helpers` threads, runs `first`, and then runs `job` here as well.
fn pass(pool: &Pool, helpers: usize, job: &(dyn Fn() + Sync), first: &mut dyn FnMut()) {
    let cancellation = Cancellation::default();
    let [own, helper] = cancellation.budgets().map(|budget| budget.with_threads(1));
    let here = &mut || {
        first();
        own.run(job);
    };
    pool.run(helpers, &|| helper.run(job), here, &|| cancellation.poll());
    cancellation.finish();
}

/// The pool grows in two steps, to one helper and then to all, since growing restarts it.
fn pool(helpers: usize) -> Option<Arc<Pool>> {
    match helpers {
        0 => None,
        1 => Pool::get(1),
        _ => Pool::get(count() - 1),
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;
    use std::sync::Barrier;
    use std::sync::atomic::AtomicBool;
    use std::thread;

    use super::*;
    use crate::runtime::budget::Budget;
    use crate::runtime::cost::Cost;
    use crate::runtime::error::{ErrorKind, Result};
    use crate::runtime::progress::checkpoint;

    /// The results of one task on this thread, and of one on a helper.
    fn on_both<T: Send>(caller: impl Fn() -> T + Sync, helper: impl Fn() -> T + Sync) -> [T; 2] {
        let (results, both) = (Mutex::new([None, None]), Barrier::new(2));
        let job = || {
            both.wait();
            let is_helper = pool::is_worker();
            let result = if is_helper { helper() } else { caller() };
            results.lock().unwrap()[usize::from(is_helper)] = Some(result);
        };
        let pool = std::iter::repeat_with(|| pool(1)).flatten().next();
        pass(&pool.unwrap(), 1, &job, &mut || ());
        results.into_inner().unwrap().map(Option::unwrap)
    }

    /// A budget whose callback cancels at its first call only, which must be on this thread.
    fn cancelling_once() -> Budget {
        let (caller, called) = (thread::current().id(), AtomicBool::new(false));
        Budget::new().with_progress(move |_| {
            assert_eq!(thread::current().id(), caller);
            match called.swap(true, Ordering::Relaxed) {
                false => ControlFlow::Break(()),
                true => ControlFlow::Continue(()),
            }
        })
    }

    fn until_cancelled() -> Option<ErrorKind> {
        let failed = std::iter::repeat_with(checkpoint).find_map(Result::err);
        failed.map(|error| error.kind())
    }

    #[test]
    fn results_keep_their_order_on_any_number_of_threads() {
        let items: Vec<usize> = (0..500).collect();
        for threads in [1, 2, 5] {
            Budget::new().with_threads(threads).run(|| {
                assert_eq!(count(), threads);
                assert_eq!(map(&items, |&item| item), items);
                let (make, mut seen) = (|&item: &usize, to: &mut usize| *to = item, Vec::new());
                let ended = in_order(threads - 1, &items, make, |&item| {
                    seen.push(item);
                    if item < 300 { Ok(()) } else { Err(item) }
                });
                assert_eq!((ended, &seen[..]), (Err(300), &items[..=300]));
            });
        }
    }

    #[test]
    fn a_task_keeps_the_callers_limits_and_starts_no_threads() {
        let task = || (count(), Cost::memory(2000.0).fits());
        let budget = Budget::new().with_threads(4).with_max_memory(1000);
        assert_eq!(budget.run(|| on_both(task, task)), [(1, false); 2]);
    }

    #[test]
    fn cancelling_the_callers_task_ends_the_helpers() {
        cancelling_once().run(|| {
            let ended = on_both(until_cancelled, until_cancelled);
            assert_eq!(ended, [Some(ErrorKind::Cancelled); 2]);
            assert!(checkpoint().is_ok());
        });
    }

    #[test]
    fn a_caller_that_only_waits_can_cancel() {
        cancelling_once().run(|| {
            let ended = on_both(|| None, until_cancelled);
            assert_eq!(ended, [None, Some(ErrorKind::Cancelled)]);
            assert!(checkpoint().is_ok());
        });
    }

    #[test]
    fn a_cancellation_that_no_task_saw_ends_the_next_step() {
        cancelling_once().run(|| {
            let cancellation = Cancellation::default();
            let [_, helper] = cancellation.budgets();
            assert!(helper.run(checkpoint).is_ok());
            cancellation.poll();
            cancellation.finish();
            assert_eq!(checkpoint().unwrap_err().kind(), ErrorKind::Cancelled);
        });
    }
}
