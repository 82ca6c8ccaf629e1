//! All that goes to stderr: notes, errors, and the progress bar, which they must not overwrite.
//!
//! A failed write is ignored here, since the answer may still get through.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_secs(1);
const BAR_LENGTH: u64 = 1 << 32;

static QUIET: AtomicBool = AtomicBool::new(false);
/// `None` unless progress is enabled. Dropping a bar clears it from the screen.
static PROGRESS: Mutex<Option<Progress>> = Mutex::new(None);

struct Progress {
    bar: ProgressBar,
    /// The fraction of a long output that is written. It overrides that of the current answer.
    written: Option<f64>,
    /// Whether the bar's style shows a fraction; `None` until it is first drawn.
    has_fraction: Option<bool>,
}

impl Progress {
    fn new() -> Self {
        Self {
            bar: ProgressBar::with_draw_target(Some(BAR_LENGTH), ProgressDrawTarget::hidden()),
            written: None,
            has_fraction: None,
        }
    }

    fn update(&mut self, fraction: f64) {
        let fraction = self.written.unwrap_or(fraction);
        let has_fraction = Some(fraction > 0.0);
        if self.has_fraction != has_fraction && self.bar.elapsed() >= BAR_DELAY {
            let style = ProgressStyle::with_template(match fraction > 0.0 {
                true => "[{bar:24}] {percent:>3}%, {eta} left",
                false => "working, {elapsed} so far",
            });
            let style = style.expect("the templates are valid").progress_chars("#-");
            self.bar.set_style(style);
            if self.has_fraction.is_none() {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.has_fraction = has_fraction;
        }
        self.bar.set_position((fraction * BAR_LENGTH as f64) as u64);
    }
}

fn progress() -> MutexGuard<'static, Option<Progress>> {
    PROGRESS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Prints a line, even under `--quiet`. Control characters are escaped, so that a file name cannot
/// send commands to the terminal.
pub fn line(text: impl Display) {
    restart_bar();
    let mut line = String::new();
    for c in text.to_string().chars() {
        match c.is_control() && c != '\n' && c != '\t' {
            true => line.extend(c.escape_default()),
            false => line.push(c),
        }
    }
    let _ = io::stderr().write_all((line + "\n").as_bytes());
}

/// Prints a remark or a warning, unless `--quiet` was given.
pub fn note(text: impl Display) {
    if !QUIET.load(Ordering::Relaxed) {
        line(format_args!("note: {text}"));
    }
}

/// Drops all later notes.
pub fn set_quiet() {
    QUIET.store(true, Ordering::Relaxed);
}

/// Turns the progress bar on if stderr is a terminal, and returns whether it is.
pub fn enable_progress() -> bool {
    let is_terminal = io::stderr().is_terminal();
    *progress() = is_terminal.then(Progress::new);
    is_terminal
}

/// Clears the bar. The next one appears after another [`BAR_DELAY`] of work.
pub fn restart_bar() {
    if let Some(progress) = &mut *progress() {
        *progress = Progress::new();
    }
}

/// Shows that this fraction of the current computation is done; 0 if its length is unknown.
pub fn report_computed(fraction: f64) {
    if let Some(progress) = &mut *progress() {
        progress.update(fraction);
    }
}

/// Shows that this fraction of a long output is written, or with `None` that it has ended.
pub fn report_written(fraction: Option<f64>) {
    if let Some(progress) = &mut *progress() {
        progress.written = fraction;
        if let Some(fraction) = fraction {
            progress.update(fraction);
        }
    }
}
