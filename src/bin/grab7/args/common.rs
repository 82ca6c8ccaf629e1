//! The flags of every computing command, and the budget and output that they set up.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use grab7::{Budget, ErrorKind};

use super::input::Argument;
use super::units;
use crate::failure::Result;
use crate::host;
use crate::output::{Output, stderr};

#[derive(Args, Default)]
#[command(next_help_heading = "Output and resources")]
pub struct CommonFlags {
    /// Print each answer as one line of JSON, with every number a string
    #[arg(long)]
    json: bool,

    /// Write to FILE, which is replaced only if the whole run succeeds
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<Argument>,

    /// Refuse larger work, such as 500M or 2G [default: the free memory]
    #[arg(long, value_name = "SIZE")]
    max_memory: Option<String>,

    /// Refuse longer work, such as 90s or 2h; 0 for no limit [default: 1h]
    #[arg(long, value_name = "SPAN")]
    max_time: Option<String>,

    /// Say on stderr how long the run took
    #[arg(long)]
    time: bool,

    /// Show no progress and no notes; errors still go to stderr
    #[arg(short, long)]
    quiet: bool,
}

type Command<'a> = dyn FnOnce(&mut Output) -> Result<()> + 'a;

impl CommonFlags {
    /// Runs `command` under the budget, and then completes its output.
    pub fn run(&self, command: impl FnOnce(&mut Output) -> Result<()>) -> Result<()> {
        self.run_boxed(Box::new(command))
    }

    /// Compiled once, and not for each command.
    fn run_boxed(&self, command: Box<Command<'_>>) -> Result<()> {
        let began = Instant::now();
        if self.quiet {
            stderr::set_quiet();
        }
        host::tune_malloc(self.max_memory.is_some());
        let budget = self.budget()?;
        let mut out = Output::open(self.output.as_deref(), self.json)?;
        if let Err(mut failure) = budget.run(|| command(&mut out)) {
            // Earlier answers are still printed, but `-o FILE` keeps its old contents.
            out.flush()?;
            failure = failure.or_hint("try smaller numbers, or a smaller game, sequence or model");
            if self.max_memory.is_some() {
                failure = failure.hint(&[ErrorKind::MemoryLimit], "raise --max-memory");
            }
            return Err(failure.hint(&[ErrorKind::TimeLimit], "--max-time 0 lifts the time limit"));
        }
        out.finish()?;
        if self.time {
            stderr::line(format_args!("time: {:.6} s", began.elapsed().as_secs_f64()));
        }
        Ok(())
    }

    fn budget(&self) -> Result<Budget> {
        let mut budget = Budget::new();
        if let Some(threads) = &self.threads {
            budget = budget.with_threads(threads.count("--threads", 0)?);
        }
        if let Some(size) = &self.max_memory {
            budget = budget.with_max_memory(units::size(size).map_err(|e| e.at("--max-memory"))?);
        }
        if let Some(span) = &self.max_time {
            let span = units::duration(span).map_err(|e| e.at("--max-time"))?;
            budget = budget.with_max_time((!span.is_zero()).then_some(span));
        }
        if !self.quiet && stderr::enable_progress() {
            budget = budget.with_progress(|progress| {
                stderr::report_computed(progress.fraction);
                ControlFlow::Continue(())
            });
        }
        Ok(budget)
    }
}
