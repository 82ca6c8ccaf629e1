//! Every call into the library: without the GIL, under the caller's budget, and open to signals.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use grab7::{Budget, ErrorKind, Progress};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::{import_exception, intern};

/// Each look for a signal takes the GIL, which a busy thread may hold for 5 ms.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);
/// A thread may have as little as 32 KiB of stack. With less than this left, work gets its own.
const STACK_BYTES: usize = 1 << 20;

/// The memory that must be left whenever a quarter as much has been copied.
const RESERVE_BYTES: u64 = 32 << 20;

macro_rules! exceptions {
    ($($name:ident),*) => {
        $(import_exception!(grab7._errors, $name);)*

        pub fn import_exceptions(py: Python<'_>) {
            $(py.get_type::<$name>();)*
        }
    };
}

exceptions!(
    CheckFailedError,
    Error,
    InputError,
    LimitError,
    MemoryLimitError,
    NoAnswerError,
    TimeLimitError
);

thread_local! {
    static LAST_LOOK: Cell<Instant> = Cell::new(Instant::now());
    static COPIED_BYTES: Cell<u64> = const { Cell::new(0) };
    /// What a signal handler has raised during the current call.
    static INTERRUPT: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

pub type Result<T> = std::result::Result<T, Failure>;

/// An exception, to which `?` converts the library's errors.
pub struct Failure(PyErr);

impl Failure {
    pub fn bad_input(message: &'static str) -> Self {
        Self(InputError::new_err(message))
    }
}

impl From<grab7::Error> for Failure {
    fn from(error: grab7::Error) -> Self {
        let exception = match error.kind() {
            ErrorKind::BadInput => InputError::new_err,
            ErrorKind::NoAnswer => NoAnswerError::new_err,
            ErrorKind::MemoryLimit => MemoryLimitError::new_err,
            ErrorKind::TimeLimit => TimeLimitError::new_err,
            ErrorKind::Limit => LimitError::new_err,
            ErrorKind::CheckFailed => CheckFailedError::new_err,
            _ => Error::new_err,
        };
        Self(exception(error.to_string()))
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

pub fn run<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let budget = budget(py)?.with_progress(look_for_signals);
    let answer = py.detach(|| stacker::maybe_grow(STACK_BYTES, STACK_BYTES, || budget.run(work)));
    INTERRUPT.take().map_or(answer, |raised| Err(raised.into()))
}

/// Counts a copy to or from Python, and fails before many small ones use up the memory.
pub fn count_copy(bytes: u64) -> Result<()> {
    COPIED_BYTES.set(COPIED_BYTES.get() + bytes);
    if COPIED_BYTES.get() >= RESERVE_BYTES / 4 {
        let needed = RESERVE_BYTES + COPIED_BYTES.take();
        Budget::check_memory(needed, "passing on more numbers")?;
    }
    Ok(())
}

/// The budget that `grab7.budget` has set in this context.
fn budget(py: Python<'_>) -> PyResult<Budget> {
    static CURRENT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let current = CURRENT.import(py, "grab7._budget", "CURRENT")?;
    let (seconds, bytes, threads): (Option<f64>, Option<u64>, Option<usize>) =
        current.call_method0(intern!(py, "get"))?.extract()?;
    let mut budget = Budget::new().with_threads(threads.unwrap_or(0));
    if let Some(seconds) = seconds {
        budget = budget.with_max_time(Duration::try_from_secs_f64(seconds).ok());
    }
    Ok(bytes.into_iter().fold(budget, Budget::with_max_memory))
}

/// Its state is the thread's, since an iterator keeps its budget and may move to another thread.
fn look_for_signals(_: Progress) -> ControlFlow<()> {
    let is_interrupted = || INTERRUPT.with_borrow(Option::is_some);
    if !is_interrupted() && LAST_LOOK.get().elapsed() >= SIGNAL_INTERVAL {
        INTERRUPT.set(Python::try_attach(|py| py.check_signals().err()).flatten());
        LAST_LOOK.set(Instant::now());
    }
    match is_interrupted() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}
