//! The library's one error type.

use std::{fmt, io};

/// The result of every call in the library that can fail.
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
    /// One pointer, so that a `Result` is cheap to pass on.
    details: Box<Details>,
}

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    reason: Option<Reason>,
    /// The byte that the error is about, until the parser turns it into a `position`.
    byte: Option<usize>,
    position: Option<Position>,
}

/// A place in a text that was parsed.
///
/// ```
/// let error = grab7::parse::Input::from("1, 2\n3, x").list().unwrap_err();
/// let position = error.position().unwrap();
/// assert_eq!((position.line, position.column), (2, 4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Position {
    /// Counted from 1.
    pub line: u64,
    /// Counted from 1, in characters as they were typed.
    pub column: u64,
}

#[doc(hidden)]
impl Position {
    pub fn new(line: u64, column: u64) -> Self {
        Self { line, column }
    }

    pub fn line_start(line: u64) -> Self {
        Self::new(line, 1)
    }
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
    /// The first line of an edge list could be a header or an edge.
    HeaderOrEdge,
    /// A pattern means nothing without an alphabet.
    NoAlphabet,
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
    /// The work needs more memory than the [`Budget`](super::budget::Budget) or the machine allows.
    MemoryLimit,
    /// The work would take longer than the [`Budget`](super::budget::Budget) allows.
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
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.details.kind
    }

    /// The cause, if it is one that [`Reason`] names.
    pub fn reason(&self) -> Option<Reason> {
        self.details.reason
    }

    /// Where in the input it lies, if the error is about one place in a text.
    pub fn position(&self) -> Option<Position> {
        self.details.position
    }
}

/// How `grab7` makes errors. This is no part of its API.
#[doc(hidden)]
impl Error {
    /// Whether the work was past a budget or a limit, so that another route may still succeed.
    pub fn is_refusal(&self) -> bool {
        use ErrorKind::{Limit, MemoryLimit, TimeLimit};
        matches!(self.kind(), Limit | MemoryLimit | TimeLimit)
    }

    #[cold]
    #[inline(never)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let details = Box::new(Details {
            kind,
            message: message.into(),
            reason: None,
            byte: None,
            position: None,
        });
        Self { details }
    }

    pub fn because(mut self, reason: Reason) -> Self {
        self.details.reason = Some(reason);
        self
    }

    /// The failure of a check against `route`.
    pub fn mismatch(route: &str) -> Self {
        Self::check_failed(format!(
            "the answer disagrees with {route}, and was withheld; this is a fault in grab7 or in the machine"
        ))
    }

    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    pub fn no_answer(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NoAnswer, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub fn check_failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::CheckFailed, message)
    }
}

/// How the parser places an error: first at a byte of the text that it reads, then at a position.
#[doc(hidden)]
impl Error {
    pub fn bad_input_at(byte: usize, message: impl Into<String>) -> Self {
        Self::bad_input(message).or_at(byte)
    }

    /// The same error, at `byte` unless it has a place.
    pub fn or_at(mut self, byte: usize) -> Self {
        if self.details.position.is_none() {
            self.details.byte.get_or_insert(byte);
        }
        self
    }

    pub fn byte(&self) -> Option<usize> {
        self.details.byte
    }

    pub fn with_position(mut self, position: Option<Position>) -> Self {
        (self.details.byte, self.details.position) = (None, position);
        self
    }

    /// The same error at `position`, with the line named in its message.
    pub fn on_line(self, position: Position) -> Self {
        self.within(format_args!("line {}", position.line))
            .with_position(Some(position))
    }

    /// The same error, with `context` before its message.
    pub fn within(self, context: impl fmt::Display) -> Self {
        self.reworded(|message| format!("{context}: {message}"))
    }

    pub fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.details.message = reword(&self.details.message);
        self
    }
}

/// `None` in place of a [refusal](Error::is_refusal).
pub fn unless_refused<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.is_refusal() => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// [`Error::or_at`] on a result.
pub trait At {
    fn at(self, byte: usize) -> Self;
}

impl<T> At for Result<T> {
    fn at(self, byte: usize) -> Self {
        self.map_err(|error| error.or_at(byte))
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
