//! Why a run ended early, as a message and an exit code.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use grab7::{ErrorKind, Reason};

use crate::output::stderr;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Why a run gave no answer, or not all of them.
#[derive(Debug)]
pub enum Failure {
    /// The reader has closed the pipe, as `head` does. This is a success.
    BrokenPipe,
    /// The command line was refused by clap.
    Usage(clap::Error),
    /// Anything else, with the library's kinds of error.
    Error {
        kind: ErrorKind,
        reason: Option<Reason>,
        message: String,
        hint: Option<String>,
    },
}

impl Failure {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self::Error {
            kind,
            reason: None,
            message: message.into(),
            hint: None,
        }
    }

    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    /// Names the flag, file or line that the message is about.
    pub fn at(mut self, place: impl Display) -> Self {
        if let Self::Error { message, .. } = &mut self {
            *message = format!("{place}: {message}");
        }
        self
    }

    /// Adds a hint, if the failure is of one of these kinds. Hints may name flags, which the
    /// library's messages never do.
    pub fn hint(mut self, kinds: &[ErrorKind], advice: impl Display) -> Self {
        if let Self::Error { kind, hint, .. } = &mut self
            && kinds.contains(kind)
        {
            *hint = Some(match hint.take() {
                Some(first) => format!("{first}; {advice}"),
                None => advice.to_string(),
            });
        }
        self
    }

    /// Adds a hint, if the failure has this cause.
    pub fn hint_for(self, cause: Reason, advice: impl Display) -> Self {
        match self {
            Self::Error { kind, reason, .. } if reason == Some(cause) => self.hint(&[kind], advice),
            _ => self,
        }
    }

    /// Adds a hint, if the failure is past a limit and has none yet.
    pub fn or_hint(self, advice: impl Display) -> Self {
        match self {
            Self::Error { hint: None, .. } => self.hint(PAST_A_LIMIT, advice),
            _ => self,
        }
    }

    /// Prints the message, and returns the exit code.
    pub fn report(self) -> ExitCode {
        match self {
            Self::BrokenPipe => ExitCode::SUCCESS,
            Self::Usage(error) => {
                // A stderr that cannot be written leaves nowhere to say so.
                let _ = error.print();
                ExitCode::from(exit_code(ErrorKind::BadInput))
            }
            Self::Error {
                kind,
                message,
                hint,
                ..
            } => {
                stderr::line(format_args!("error: {message}"));
                if let Some(hint) = hint {
                    stderr::line(format_args!("hint: {hint}"));
                }
                ExitCode::from(exit_code(kind))
            }
        }
    }
}

/// The kinds that a smaller question, or a larger budget, would avoid.
pub const OVER_BUDGET: &[ErrorKind] = &[ErrorKind::MemoryLimit, ErrorKind::TimeLimit];

/// The kinds that exit with 3.
pub const PAST_A_LIMIT: &[ErrorKind] = &[
    ErrorKind::MemoryLimit,
    ErrorKind::TimeLimit,
    ErrorKind::Limit,
];

pub fn exit_code(kind: ErrorKind) -> u8 {
    match kind {
        ErrorKind::BadInput => 2,
        _ if PAST_A_LIMIT.contains(&kind) => 3,
        _ => 1,
    }
}

impl From<grab7::Error> for Failure {
    fn from(error: grab7::Error) -> Self {
        Self::Error {
            kind: error.kind(),
            reason: error.reason(),
            message: error.to_string(),
            hint: None,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::BrokenPipe,
            _ => Self::new(ErrorKind::Io, error.to_string()),
        }
    }
}
