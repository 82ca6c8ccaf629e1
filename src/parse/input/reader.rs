//! Where text comes from.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::parse::expr::literal;
use crate::parse::tabular::index::Indices;
use crate::parse::tabular::list::List;
use crate::parse::text::clean::Text;
use crate::parse::text::lines::{LineReader, MAX_INPUT};
use crate::parse::text::{excerpt, lines};
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::format;

/// Text to be read: `Input::from(&str)`, [`Input::from_reader`] or [`Input::open`].
///
/// One input holds one thing, so call one reading method on it, and stop at the first error.
/// Errors give the line and show it. They do not name the input, since the caller knows its name.
/// Time and memory are about linear in the text and its values, and count against the
/// [`Budget`](crate::Budget). It is not `Send`, so that any reader will do, a locked stdin too.
///
/// ```
/// use grab7::parse::Input;
///
/// assert_eq!(Input::from("M = １０⁴").number()?, 10_000.into());
/// let error = Input::from("1O").number().unwrap_err();
/// assert!(error.to_string().ends_with("\n  1O\n   ^"));
/// # Ok::<(), grab7::Error>(())
/// ```
pub struct Input<'a> {
    pub(super) lines: LineReader<'a>,
    pub(super) indices: Indices,
    pub(super) list: List,
    pub(super) notes: Vec<String>,
}

impl<'a> From<&'a str> for Input<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(LineReader::from_argument(text))
    }
}

impl<'a> Input<'a> {
    /// Bytes in UTF-8, UTF-16 or GBK. `reader` needs no buffer, and is asked for more only when
    /// all that it gave is used up, so each line of a terminal is answered as it is typed.
    ///
    /// ```
    /// let utf16 = b"\xff\xfe4\x002\x00\r\x00\n\x00";
    /// assert_eq!(grab7::parse::Input::from_reader(&utf16[..]).number()?, 42.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn from_reader(reader: impl Read + 'a) -> Self {
        Self::new(LineReader::from_reader(Box::new(reader)))
    }

    /// The file at `path`, of at most 1 GiB. A failure to open it names the path.
    ///
    /// ```
    /// let error = grab7::parse::Input::open("absent.csv").unwrap_err();
    /// assert_eq!(error.kind(), grab7::ErrorKind::Io);
    /// assert!(error.to_string().contains("absent.csv"));
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = || excerpt::escape(&path.to_string_lossy());
        let failure =
            |e: io::Error| Error::new(ErrorKind::Io, format!("cannot read {}: {e}", name()));
        let file = File::open(path).map_err(failure)?;
        let metadata = file.metadata().map_err(failure)?;
        if metadata.is_dir() {
            return Err(failure(io::ErrorKind::IsADirectory.into()));
        }
        if metadata.len() > MAX_INPUT {
            let size = format::bytes(metadata.len() as f64);
            return Err(lines::too_large(&format!("{} has {size}", name())));
        }
        Ok(Self::from_reader(file))
    }

    fn new(lines: LineReader<'a>) -> Self {
        let (indices, list, notes) = Default::default();
        Self {
            lines,
            indices,
            list,
            notes,
        }
    }

    /// The line, from 1, of the index or entry that was returned last.
    ///
    /// ```
    /// let mut input = grab7::parse::Input::from("# sizes\n\n10\n");
    /// input.next_index()?;
    /// assert_eq!(input.line(), 3);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn line(&self) -> u64 {
        self.lines.number
    }

    /// Notes for the user on how the text was read, since the last call, a sentence each: a header
    /// that was skipped, or how `100,200` was read.
    ///
    /// ```
    /// let mut input = grab7::parse::Input::from("steps\n1\n2");
    /// assert_eq!(input.list()?.len(), 2);
    /// assert!(input.take_notes()[0].starts_with("line 1"));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }
}

/// Runs `parser` on the cleaned text, and notes a number in it that may be a printed float.
pub(super) fn parse<T>(
    text: Text<'_>,
    notes: &mut Vec<String>,
    parser: impl FnOnce(&str, &mut Vec<String>) -> Result<T>,
) -> Result<T> {
    text.parse(|clean| {
        let value = parser(clean, notes)?;
        notes.extend(literal::float_note(clean));
        notes.extend(literal::fraction_note(clean));
        Ok(value)
    })
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input")
            .field("line", &self.line())
            .finish_non_exhaustive()
    }
}
