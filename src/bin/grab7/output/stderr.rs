//! All that goes to stderr: notes, errors, and the progress bar that they must not run into.
//!
//! A failed write is ignored here, since the answer may still get through.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
const BAR_CELLS: usize = 24;

struct State {
    quiet: bool,
    /// The work in hand, if a terminal watches it.
    work: Option<Work>,
    /// The columns that the bar covers now.
    drawn: usize,
}

struct Work {
    began: Instant,
    /// When the share done last started from zero: an answer may take several computations.
    stage_began: Instant,
    last_drawn: Instant,
    done: f64,
    /// The share of a long output that is written. It outranks that of the answer in hand.
    written: Option<f64>,
}

static STATE: Mutex<State> = Mutex::new(State {
    quiet: false,
    work: None,
    drawn: 0,
});

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Prints a line, even under `--quiet`. A file name in it cannot send commands to the terminal.
pub fn line(text: impl Display) {
    erase_bar();
    let mut line = String::new();
    for c in text.to_string().chars() {
        match c.is_control() && c != '\n' && c != '\t' {
            true => line.extend(c.escape_default()),
            false => line.push(c),
        }
    }
    write(&(line + "\n"));
}

/// Prints a remark or a warning, unless `--quiet` was given.
pub fn note(text: impl Display) {
    if !state().quiet {
        line(format_args!("note: {text}"));
    }
}

/// Drops all later notes and progress.
pub fn silence() {
    state().quiet = true;
}

/// Turns the progress bar on if there is a terminal to show it, and says whether there is.
pub fn watch() -> bool {
    let mut state = state();
    let shown = !state.quiet && io::stderr().is_terminal();
    state.work = shown.then(Work::new);
    shown
}

/// Takes the bar away, and counts the time of the next one from now.
pub fn restart_bar() {
    erase_bar();
    if let Some(work) = &mut state().work {
        *work = Work::new();
    }
}

/// Shows that the share `done` of the work in hand is finished; 0 if its length is unknown.
pub fn progress(done: f64) {
    let mut state = state();
    let Some(text) = state.work.as_mut().and_then(|work| work.advance(done)) else {
        return;
    };
    state.drawn = state.drawn.max(text.len());
    write(&format!("\r{text:0$}", state.drawn));
}

/// Shows that this share of a long output is written, or with `None` that it has ended.
pub fn written(share: Option<f64>) {
    if let Some(work) = &mut state().work {
        work.written = share;
    }
    if let Some(share) = share {
        progress(share);
    }
}

/// Blanks the bar with spaces, which every terminal understands.
pub fn erase_bar() {
    let columns = std::mem::take(&mut state().drawn);
    if columns > 0 {
        write(&format!("\r{:columns$}\r", ""));
    }
}

fn write(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

impl Work {
    fn new() -> Self {
        let now = Instant::now();
        Self {
            began: now,
            stage_began: now,
            last_drawn: now,
            done: 0.0,
            written: None,
        }
    }

    /// The bar, if it is time to draw it.
    fn advance(&mut self, done: f64) -> Option<String> {
        let now = Instant::now();
        let done = self.written.unwrap_or(done).min(1.0);
        // An estimate may slip back a little; a new stage starts far below the last one's end.
        if done < self.done / 2.0 {
            self.stage_began = now;
        }
        self.done = done;
        if now - self.began < PATIENCE || now - self.last_drawn < REDRAW {
            return None;
        }
        self.last_drawn = now;
        let stage = now - self.stage_began;
        Some(if done > 0.0 && stage >= REDRAW {
            bar(done, stage.as_secs_f64())
        } else {
            format!("working, {} so far", span((now - self.began).as_secs_f64()))
        })
    }
}

fn bar(done: f64, seconds_spent: f64) -> String {
    let filled = "#".repeat((done * BAR_CELLS as f64) as usize);
    let left = span((seconds_spent * (1.0 - done) / done).ceil());
    let percent = (done * 100.0).floor();
    format!("[{filled:-<BAR_CELLS$}] {percent:3}%, {left} left")
}

fn span(seconds: f64) -> String {
    match seconds as u64 {
        s @ ..60 => format!("{s} s"),
        s @ ..3600 => format!("{} min {:02} s", s / 60, s % 60),
        s @ ..360_000 => format!("{} h {:02} min", s / 3600, s / 60 % 60),
        _ => "over 100 h".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_extrapolates_the_time_left() {
        let quarter = "[######------------------]  25%, 1 min 30 s left";
        assert_eq!(bar(0.25, 30.0), quarter);
        assert!(bar(1e-300, 2.0).ends_with("0%, over 100 h left"));
    }

    #[test]
    fn short_work_draws_nothing() {
        let mut work = Work::new();
        work.last_drawn -= REDRAW;
        assert_eq!(work.advance(0.0), None);
        work.began -= PATIENCE;
        assert!(work.advance(0.0).unwrap().starts_with("working"));
    }
}
