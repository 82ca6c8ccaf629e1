//! What a computation may spend, and the refusal of work that would spend more.

use std::cell::RefCell;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::cost::Cost;
use super::error::{Error, ErrorKind, Result};
use super::{format, machine};

/// Work below this many bytes is admitted without asking the machine, which would cost more.
const NEGLIGIBLE_BYTES: f64 = (2 << 20) as f64;

type Callback = Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>;

/// The threads, memory and time that calls may use, and the callback for their progress.
///
/// A budget governs every call of the library that is made inside [`Budget::run`]. Outside, calls
/// use all cores, the memory that is free, and refuse work of more than an hour.
///
/// ```
/// use grab7::{Budget, ErrorKind};
///
/// let small = Budget::new().with_max_memory(50 << 20);
/// let refused = small.run(|| grab7::count(1_000_000_000)).unwrap_err();
/// assert_eq!(refused.kind(), ErrorKind::MemoryLimit);
/// ```
#[derive(Clone)]
pub struct Budget {
    pub(super) threads: usize,
    max_memory: Option<u64>,
    max_time: Option<Duration>,
    pub(super) callback: Option<Callback>,
}

/// How far a long call has come. See [`Budget::with_progress`].
///
/// ```
/// use std::ops::ControlFlow;
///
/// let watched = grab7::Budget::new().with_progress(|progress| {
///     assert!((0.0..=1.0).contains(&progress.fraction));
///     ControlFlow::Continue(())
/// });
/// assert!(watched.run(|| grab7::count(1_000_000)).is_ok());
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The estimated share of the current computation that is done, from 0 to 1. It stays at 0 in
    /// a search of unknown length.
    pub fraction: f64,
}

thread_local! {
    static CURRENT: RefCell<Budget> = const { RefCell::new(Budget::new()) };
}

impl Budget {
    /// The default budget: all cores, the free memory, and an hour for each answer.
    ///
    /// ```
    /// assert_eq!(grab7::Budget::new().run(|| grab7::count(10))?.to_string(), "1");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub const fn new() -> Self {
        Self {
            threads: 0,
            max_memory: None,
            max_time: Some(Duration::from_secs(3600)),
            callback: None,
        }
    }

    /// Uses at most `count` threads, the caller's included; 0 means one for each core.
    ///
    /// A call from inside a rayon pool uses only its own thread, and leaves the cores to that pool.
    ///
    /// ```
    /// let alone = grab7::Budget::new().with_threads(1);
    /// assert_eq!(alone.run(|| grab7::count(1_000_000))?, grab7::count(1_000_000)?);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn with_threads(mut self, count: usize) -> Self {
        self.threads = count;
        self
    }

    /// Refuses work that would take the process's working set past `bytes`. What the machine,
    /// the cgroup and the ulimit leave is a bound in any case.
    ///
    /// ```
    /// let small = grab7::Budget::new().with_max_memory(1 << 20);
    /// assert!(small.run(|| grab7::count(100)).is_ok());
    /// assert!(small.run(|| grab7::count(100_000_000)).is_err());
    /// ```
    #[must_use]
    pub fn with_max_memory(mut self, bytes: u64) -> Self {
        self.max_memory = Some(bytes);
        self
    }

    /// Refuses an answer whose rough estimate is longer than `span`; `None` refuses none. This is
    /// no timer: work that was admitted runs to its end.
    ///
    /// ```
    /// let hasty = grab7::Budget::new().with_max_time(Some(std::time::Duration::from_millis(1)));
    /// let refused = hasty.run(|| grab7::count(100_000_000)).unwrap_err();
    /// assert_eq!(refused.kind(), grab7::ErrorKind::TimeLimit);
    /// ```
    #[must_use]
    pub fn with_max_time(mut self, span: Option<Duration>) -> Self {
        self.max_time = span;
        self
    }

    /// Calls `callback` on the calling thread as long work advances. If it breaks, the work ends
    /// on all threads, with [`ErrorKind::Cancelled`].
    ///
    /// ```
    /// let impatient = grab7::Budget::new().with_progress(|_| std::ops::ControlFlow::Break(()));
    /// let stopped = impatient.run(|| grab7::count(100_000_000)).unwrap_err();
    /// assert_eq!(stopped.kind(), grab7::ErrorKind::Cancelled);
    /// ```
    #[must_use]
    pub fn with_progress(
        mut self,
        callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.callback = Some(Arc::new(callback));
        self
    }

    /// Runs `work` on this thread under this budget, and then restores the one before.
    ///
    /// ```
    /// let count = grab7::Budget::new().with_threads(2).run(|| grab7::count(12))?;
    /// assert_eq!(count.to_string(), "4");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Budget);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(std::mem::take(&mut self.0));
            }
        }
        let _restore = Restore(CURRENT.replace(self.clone()));
        work()
    }

    /// Refuses the caller's own work if its `bytes` are past the memory that the current budget
    /// leaves. `what` is the subject of the refusal's sentence.
    ///
    /// ```
    /// use grab7::Budget;
    ///
    /// let small = Budget::new().with_max_memory(1 << 20);
    /// let refused = small.run(|| Budget::check_memory(1 << 30, "the list")).unwrap_err();
    /// assert!(refused.to_string().starts_with("the list needs about 1"));
    /// ```
    pub fn check_memory(bytes: u64, what: &str) -> Result<()> {
        Cost::memory(bytes as f64).admit(|| what.into())
    }

    /// The budget that governs this thread. An iterator keeps it, to [`run`](Self::run) its steps.
    #[doc(hidden)]
    pub fn current() -> Self {
        current(Self::clone)
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("threads", &self.threads)
            .field("max_memory", &self.max_memory)
            .field("max_time", &self.max_time)
            .finish_non_exhaustive()
    }
}

/// Reads the budget that governs this thread.
pub(super) fn current<T>(read: impl FnOnce(&Budget) -> T) -> T {
    CURRENT.with_borrow(read)
}

/// Cancels the rest of the innermost [`Budget::run`] on this thread.
pub(super) fn cancel() {
    CURRENT.set(Budget::current().with_progress(|_| ControlFlow::Break(())));
}

/// Runs `work` under a time limit of at most `seconds`. A refusal for time or memory gives `None`.
pub fn within<T>(seconds: f64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let budget = Budget::current();
    let spans = Duration::try_from_secs_f64(seconds)
        .into_iter()
        .chain(budget.max_time);
    match budget.with_max_time(spans.min()).run(work) {
        Err(error) if matches!(error.kind(), ErrorKind::TimeLimit | ErrorKind::MemoryLimit) => {
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

impl Cost {
    /// Refuses this work if it is past the budget. `what` is the subject of the refusal's
    /// sentence, such as "an answer of 2.1e17 digits".
    pub fn admit(self, what: impl Fn() -> String) -> Result<()> {
        self.admit_as(&what)
    }

    /// Compiled once, and not for each closure.
    fn admit_as(self, what: &dyn Fn() -> String) -> Result<()> {
        let (max_memory, max_time) = current(|budget| (budget.max_memory, budget.max_time));
        if let Some(bound) = self.memory_bound(max_memory) {
            let message = format!(
                "{} needs {} of memory, and {bound}",
                what(),
                about(self.bytes, format::bytes)
            );
            return Err(Error::new(ErrorKind::MemoryLimit, message));
        }
        match max_time.map(|span| span.as_secs_f64()) {
            Some(limit) if self.seconds > limit || self.seconds.is_nan() => {
                let (span, limit) = (about(self.seconds, format::seconds), format::seconds(limit));
                let message = format!(
                    "{} would take {span}, and the time limit is {limit}",
                    what()
                );
                Err(Error::new(ErrorKind::TimeLimit, message))
            }
            _ => Ok(()),
        }
    }

    /// Whether [`Cost::admit`] would find enough memory.
    pub fn fits(self) -> bool {
        self.memory_bound(current(|budget| budget.max_memory))
            .is_none()
    }

    /// The bound on memory that this work would exceed, in words.
    fn memory_bound(self, max_memory: Option<u64>) -> Option<String> {
        let negligible = self.bytes < NEGLIGIBLE_BYTES;
        if let Some(limit) = max_memory.map(|bytes| bytes as f64) {
            let held = if negligible {
                0.0
            } else {
                machine::resident_memory() as f64
            };
            if self.bytes > limit {
                return Some(format!("the memory limit is {}", format::bytes(limit)));
            }
            if self.bytes + held > limit {
                let (limit, held) = (format::bytes(limit), format::bytes(held));
                return Some(format!("the memory limit is {limit}, with {held} in use"));
            }
        }
        if negligible {
            return None;
        }
        let (free, bound) = machine::free_memory();
        (self.bytes > free as f64).then(|| format!("{bound} leaves {}", format::bytes(free as f64)))
    }
}

/// "about 3 GiB". An infinite estimate is worded as a bound instead.
fn about(estimate: f64, format: fn(f64) -> String) -> String {
    let about = if estimate.is_finite() { "about " } else { "" };
    format!("{about}{}", format(estimate))
}
