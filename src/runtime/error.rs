//! The crate's one error type.

use std::{fmt, io};

/// The result of every call in this crate that can fail.
///
/// ```
/// let answer: grab7::Result<grab7::Decimal> = grab7::count(6);
/// assert!(answer.is_err());
/// ```
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question got no answer. Its [`Display`](fmt::Display) form is written for a person.
///
/// ```
/// let error = grab7::count(10u64.pow(18)).unwrap_err();
/// assert_eq!(error.kind(), grab7::ErrorKind::MemoryLimit);
/// ```
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    details: Box<Details>,
}

#[derive(Clone, Debug)]
struct Details {
    message: String,
    reason: Option<Reason>,
}

/// The cause of an [`Error`], where its [`ErrorKind`] leaves several that call for different remedies.
///
/// ```
/// let halves = grab7::guess([16, 8, 4, 2, 1]).unwrap_err();
/// assert_eq!(halves.reason(), Some(grab7::Reason::Fractions));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The answer has numbers that are not integers.
    Fractions,
    /// No term is left to confirm a recurrence that fits.
    TooFewTerms,
}

/// The class of an [`Error`], for programs that react to it.
///
/// ```
/// assert_eq!(grab7::count(6).unwrap_err().kind(), grab7::ErrorKind::BadInput);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The question is malformed.
    BadInput,
    /// The question is well formed, and what it asks for does not exist.
    NoAnswer,
    /// The work needs more memory than the [`Budget`](crate::Budget) or the machine allows.
    MemoryLimit,
    /// The work would take longer than the [`Budget`](crate::Budget) allows.
    TimeLimit,
    /// The question is past a fixed limit, or its answer could not be proven with bounded effort.
    Limit,
    /// Two independent routes disagreed, so the answer was withheld.
    CheckFailed,
    /// The progress callback asked to stop.
    Cancelled,
    /// Reading or writing failed.
    Io,
}

impl Error {
    /// The class of this error. Constant time.
    ///
    /// ```
    /// let halves = grab7::Recurrence::new([2], [1])?;
    /// assert_eq!(halves.term(-1).unwrap_err().kind(), grab7::ErrorKind::NoAnswer);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause, if it is one that [`Reason`] names.
    pub fn reason(&self) -> Option<Reason> {
        self.details.reason
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let details = Box::new(Details {
            message: message.into(),
            reason: None,
        });
        Self { kind, details }
    }

    pub(crate) fn because(mut self, reason: Reason) -> Self {
        self.details.reason = Some(reason);
        self
    }

    /// The failure of a check against `route`.
    pub(crate) fn mismatch(route: &str) -> Self {
        Self::check_failed(format!(
            "the answer disagrees with {route}, and was withheld; this is a fault in grab7 or in the machine"
        ))
    }

    pub(crate) fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    pub(crate) fn no_answer(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NoAnswer, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn check_failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::CheckFailed, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.details.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io, error.to_string())
    }
}
